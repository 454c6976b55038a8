"""Instances that play a simulated motion through Geometry Nodes.

The nodes read two objects that are in no scene: one makes the instances, and one has a vertex for each body on each
frame.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import NodeSocket, Object

from ...blender.attributes import Attribute, point_mesh, write_attribute
from ...blender.nodes import Graph
from .modifiers import INSTANCE_PLAYER, MODIFIER
from .outputs import OutputContent
from .transaction import Transaction

BODY, PROTOTYPE, OFFSET = "physcore_body", "physcore_prototype", "physcore_offset"  # of an instance
SCALE = "scale"  # of a body on a frame
MOTION = ("position", "rotation", "turn")  # of a body on a frame; see `InstanceRecorder.results`


class InstanceTable(NamedTuple):
    """A row for each instance."""

    bodies: np.ndarray  # -1 for one that stands still
    offsets: np.ndarray  # its matrix, from its body's
    prototypes: np.ndarray
    attributes: dict[str, Attribute]
    scales: np.ndarray | None  # of each body on each frame, if any changes


def write_playback(
    transaction: Transaction,
    source: Object,
    table: InstanceTable,
    shown: list[Object],
    frames: range,
    motion: Iterator,
    has_lead_in: bool,
) -> Generator[None, None, OutputContent]:
    """`shown` are the prototypes, whose names must be in order. It takes an array from `motion` for each of MOTION."""
    name, columns = f"{source.name} Physcore", int(table.bodies.max()) + 2
    poses = transaction.adopt(point_mesh(name, len(frames) * columns), f"{name} Motion")
    for attribute in MOTION:
        yield
        write_attribute(poses, attribute, "FLOAT_VECTOR", next(motion))
    if table.scales is not None:
        write_attribute(poses, SCALE, "FLOAT_VECTOR", np.pad(table.scales, [(0, 0), (0, 1), (0, 0)], constant_values=1))
    holder = transaction.adopt(bpy.data.objects.new(f"{name} Motion", poses), f"{name} Motion")
    instancer = _instancer(transaction, f"{name} Instances", table._replace(bodies=table.bodies % columns), shown)
    graph = Graph("Physcore")
    instances = _played(graph, instancer, holder, frames, columns, table.scales is not None)
    if has_lead_in:
        choice = {"Switch": graph.has_reached(frames[0]), "True": instances} | _lead_in(graph, source)
        [instances] = graph.node("GeometryNodeSwitch", choice, input_type="GEOMETRY")
    player = transaction.adopt(graph.finish(instances), name, INSTANCE_PLAYER)
    mesh = transaction.adopt(bpy.data.meshes.new(name), name)
    return OutputContent(name, mesh, player, source, frames[0] if has_lead_in else None)


def _lead_in(graph: Graph, source: Object) -> dict[str, NodeSocket]:
    """An instancer's nodes go on showing theirs until the start, but its collection is switched off for good."""
    if source.instance_type != "COLLECTION":
        return {}
    placed = {
        0: graph.node("GeometryNodeCollectionInfo", {"Collection": source.instance_collection})[0],
        "Transform": graph.node("GeometryNodeObjectInfo", {"Object": source})["Transform"],
    }
    return {"False": graph.node("GeometryNodeSetInstanceTransform", placed)[0]}


def _instancer(transaction: Transaction, name: str, table: InstanceTable, shown: list[Object]) -> Object:
    """It does not depend on the frame, so Blender makes its instances only once."""
    points = transaction.adopt(point_mesh(name, len(table.bodies)), name)
    own = {
        BODY: Attribute("INT", table.bodies),
        PROTOTYPE: Attribute("INT", table.prototypes),
        OFFSET: Attribute("FLOAT4X4", table.offsets.transpose(0, 2, 1)),
    }
    for attribute, (data_type, values) in (table.attributes | own).items():
        write_attribute(points, attribute, data_type, values)
    prototypes = transaction.adopt(bpy.data.collections.new(name), name)
    for obj in shown:
        prototypes.objects.link(obj)

    graph = Graph(name)
    children = {"Collection": prototypes, "Separate Children": True, "Reset Children": True}
    picks = {
        "Points": graph.geometry,
        "Instance": graph.node("GeometryNodeCollectionInfo", children)[0],
        "Pick Instance": True,
        "Instance Index": graph.attribute(PROTOTYPE, "INT"),
    }
    tree = transaction.adopt(graph.finish(graph.node("GeometryNodeInstanceOnPoints", picks)[0]), name)
    instancer = transaction.adopt(bpy.data.objects.new(name, points), name)
    instancer.modifiers.new(MODIFIER, "NODES").node_group = tree
    return instancer


def _played(
    graph: Graph, instancer: Object, holder: Object, frames: range, columns: int, is_scaled: bool
) -> NodeSocket:
    _, before, fraction = graph.place_in(frames)
    row = graph.integer_math("ADD", graph.integer_math("MULTIPLY", before, columns), graph.attribute(BODY, "INT"))
    poses = graph.node("GeometryNodeObjectInfo", {"Object": holder})["Geometry"]

    def turned(turn: NodeSocket, part: NodeSocket | None = None) -> NodeSocket:
        angle = graph.vector_math("LENGTH", turn)
        inputs = {"Axis": turn, "Angle": graph.math("MULTIPLY", angle, part) if part else angle}
        return graph.node("FunctionNodeAxisAngleToRotation", inputs)[0]

    def blended(name: str) -> NodeSocket:
        start, end = (graph.sample(poses, name, index) for index in (row, graph.integer_math("ADD", row, columns)))
        return graph.vector_math("MULTIPLY_ADD", graph.vector_math("SUBTRACT", end, start), fraction, start)

    rotation, turn = (graph.sample(poses, name, row) for name in MOTION[1:])
    [rotation] = graph.node("FunctionNodeRotateRotation", {0: turned(rotation), 1: turned(turn, fraction)})
    parts = {"Translation": blended("position"), "Rotation": rotation} | (
        {"Scale": blended(SCALE)} if is_scaled else {}
    )
    [pose] = graph.node("FunctionNodeCombineTransform", parts)
    [matrix] = graph.node("FunctionNodeMatrixMultiply", {0: pose, 1: graph.attribute(OFFSET, "FLOAT4X4")})
    instances = graph.node("GeometryNodeObjectInfo", {"Object": instancer})["Geometry"]
    return graph.node("GeometryNodeSetInstanceTransform", {0: instances, "Transform": matrix})[0]
