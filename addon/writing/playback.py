"""Instances that play a simulated motion through Geometry Nodes.

The object's own mesh has a vertex for each instance. A second mesh, in no scene, has one for each body on each frame.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Collection, NodeSocket, NodeTree, Object

from ..attributes import Attribute, point_mesh, write_attribute
from ..nodes import Graph
from .outputs import PLAYER, Product
from .transaction import Transaction

BODY, PROTOTYPE, OFFSET = "physcore_body", "physcore_prototype", "physcore_offset"  # of an instance
MOTION = ("position", "rotation", "turn")  # of a body on a frame; see `Flight.results`


class Cast(NamedTuple):
    """A row for each instance."""

    bodies: np.ndarray  # -1 for one that stands still
    offsets: np.ndarray  # its matrix, from its body's
    prototypes: np.ndarray
    attributes: dict[str, Attribute]


def write_playback(
    transaction: Transaction, source: Object, cast: Cast, shown: list[Object], frames: range, motion: Iterator
) -> Generator[None, None, Product]:
    """`shown` are the prototypes, whose names must be in order. It takes an array from `motion` for each of MOTION."""
    name, columns = f"{source.name} Physcore", int(cast.bodies.max()) + 2
    poses = transaction.adopt(point_mesh(name, len(frames) * columns), f"{name} Motion")
    bodies, places = cast.bodies % columns, cast.offsets[:, :3, 3]
    for attribute in MOTION:
        yield
        values = next(motion)
        write_attribute(poses, attribute, "FLOAT_VECTOR", values)
        if attribute == "position":
            places = np.where(cast.bodies[:, None] < 0, places, values[0, bodies])
    points = transaction.adopt(point_mesh(name, len(bodies)), name)
    own = {
        "position": Attribute("FLOAT_VECTOR", places),
        BODY: Attribute("INT", bodies),
        PROTOTYPE: Attribute("INT", cast.prototypes),
        OFFSET: Attribute("FLOAT4X4", cast.offsets.transpose(0, 2, 1)),
    }
    for attribute, (data_type, values) in (cast.attributes | own).items():
        write_attribute(points, attribute, data_type, values)
    prototypes = transaction.adopt(bpy.data.collections.new(name), f"{name} Prototypes")
    for obj in shown:
        prototypes.objects.link(obj)
    holder = transaction.adopt(bpy.data.objects.new(f"{name} Motion", poses), f"{name} Motion")
    return Product(name, points, transaction.adopt(_player(holder, prototypes, frames, columns), name, PLAYER), source)


def _player(holder: Object, prototypes: Collection, frames: range, columns: int) -> NodeTree:
    graph = Graph("Physcore")
    now = graph.math("SUBTRACT", graph.node("GeometryNodeInputSceneTime")["Frame"], frames.start)
    now = graph.math("MINIMUM", graph.math("MAXIMUM", now, 0), len(frames) - 1)
    before = graph.math("MINIMUM", graph.math("FLOOR", now), len(frames) - 2)
    share = graph.math("SUBTRACT", now, before)
    row = graph.integer_math("ADD", graph.integer_math("MULTIPLY", before, columns), graph.attribute(BODY, "INT"))
    poses = graph.node("GeometryNodeObjectInfo", {"Object": holder})["Geometry"]

    def sample(name: str, index: NodeSocket) -> NodeSocket:
        inputs = {"Geometry": poses, "Value": graph.attribute(name, "FLOAT_VECTOR"), "Index": index}
        return graph.node("GeometryNodeSampleIndex", inputs, data_type="FLOAT_VECTOR", domain="POINT")[0]

    def turned(turn: NodeSocket, part: NodeSocket | None = None) -> NodeSocket:
        angle = graph.vector_math("LENGTH", turn)
        inputs = {"Axis": turn, "Angle": graph.math("MULTIPLY", angle, part) if part else angle}
        return graph.node("FunctionNodeAxisAngleToRotation", inputs)[0]

    start, rotation, turn = (sample(name, row) for name in MOTION)
    step = graph.vector_math("SUBTRACT", sample("position", graph.integer_math("ADD", row, columns)), start)
    position = graph.vector_math("MULTIPLY_ADD", step, share, start)
    [rotation] = graph.node("FunctionNodeRotateRotation", {0: turned(rotation), 1: turned(turn, share)})
    [pose] = graph.node("FunctionNodeCombineTransform", {"Translation": position, "Rotation": rotation})
    [matrix] = graph.node("FunctionNodeMatrixMultiply", {0: pose, 1: graph.attribute(OFFSET, "FLOAT4X4")})

    children = {"Collection": prototypes, "Separate Children": True, "Reset Children": True}
    picks = {
        "Points": graph.geometry,
        "Instance": graph.node("GeometryNodeCollectionInfo", children)[0],
        "Pick Instance": True,
        "Instance Index": graph.attribute(PROTOTYPE, "INT"),
    }
    [instances] = graph.node("GeometryNodeInstanceOnPoints", picks)
    return graph.finish(graph.node("GeometryNodeSetInstanceTransform", {0: instances, "Transform": matrix})[0])
