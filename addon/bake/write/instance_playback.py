"""Instances that play a simulated motion through Geometry Nodes.

The nodes read three objects that are in no scene: one makes the instances, one has a vertex for each body on each
frame, and one says where each frame's vertices begin. See `InstanceMotion`.
"""

from collections.abc import Generator

import bpy
import numpy as np
from bpy.types import Mesh, NodeSocket, NodeTree, Object

from ...blender.attributes import Attribute, point_mesh, write_attribute
from ...blender.nodes import Graph
from ...worker.instance_motion import InstanceMotion
from ..instance_table import InstanceTable
from .modifiers import INSTANCE_PLAYER, MODIFIER
from .outputs import OutputContent
from .transaction import Adopt

BODY, PROTOTYPE, OFFSET = "physcore_body", "physcore_prototype", "physcore_offset"  # of an instance
FIRST, LAST = "physcore_first", "physcore_last"  # its frames, counted from the start
MOTION = ("position", "rotation", "turn", "scale")  # of a body on a frame
SHIFT = "shift"  # of a frame


def write_playback(
    adopt: Adopt,
    source: Object,
    table: InstanceTable,
    shown: list[Object],
    frames: range,
    motion: InstanceMotion,
    has_lead_in: bool,
) -> Generator[None, None, OutputContent]:
    """`shown` are the prototypes, whose names must be in order."""
    is_emitted = motion.births is not None
    name = f"{source.name} {'Emitted' if is_emitted else 'Physcore'}"

    def holder(mesh: Mesh, suffix: str) -> Object:
        return adopt(bpy.data.objects.new(f"{name} {suffix}", adopt(mesh, f"{name} {suffix}")), f"{name} {suffix}")

    poses, shifts = holder(point_mesh(name, motion.size), "Motion"), holder(point_mesh(name, len(frames)), "Frames")
    write_attribute(shifts.data, SHIFT, "INT", motion.shifts)
    for attribute, values in zip(MOTION, motion.tables, strict=False):
        write_attribute(poses.data, attribute, "FLOAT_VECTOR", values)
        yield
    offsets, is_moving = table.offsets.copy(), table.bodies >= 0
    offsets[is_moving, :3, 3] -= motion.centers[table.bodies[is_moving]]
    instancer = holder(point_mesh(name, len(offsets)), "Instances")
    write_instances(instancer.data, table._replace(offsets=offsets))
    changing = frames if (table.lives != (0, len(frames) - 1)).any() else None
    instancer.modifiers.new(MODIFIER, "NODES").node_group = instancing_tree(adopt, f"{name} Instances", shown, changing)

    graph = Graph("Physcore")
    instances = graph.node("GeometryNodeObjectInfo", {"Object": instancer})["Geometry"]
    instances = _played(graph, instances, poses, shifts, frames)
    if has_lead_in := has_lead_in and not is_emitted:
        choice = {"Switch": graph.has_reached(frames[0]), "True": instances} | _lead_in(graph, source)
        [instances] = graph.node("GeometryNodeSwitch", choice, input_type="GEOMETRY")
    player, mesh = adopt(graph.finish(instances), name, INSTANCE_PLAYER), adopt(bpy.data.meshes.new(name), name)
    return OutputContent(name, mesh, player, source, frames[0] if has_lead_in else None, is_emitted)


def write_instances(points: Mesh, table: InstanceTable) -> None:
    """For `instancing_tree`. Each keeps its id as others come and go, or motion blur would mistake them."""
    own = {
        "id": Attribute("INT", np.arange(len(table.bodies))),
        BODY: Attribute("INT", table.bodies),
        PROTOTYPE: Attribute("INT", table.prototypes),
        OFFSET: Attribute("FLOAT4X4", table.offsets.transpose(0, 2, 1)),
        FIRST: Attribute("INT", table.lives[:, 0]),
        LAST: Attribute("INT", table.lives[:, 1]),
    }
    for attribute, (data_type, values) in (table.attributes | own).items():
        write_attribute(points, attribute, data_type, values)


def instancing_tree(adopt: Adopt, name: str, shown: list[Object], frames: range | None = None) -> NodeTree:
    """Given `frames`, it shows each only in its life. If not, Blender need make its instances only once."""
    prototypes = adopt(bpy.data.collections.new(name), name)
    for obj in shown:
        prototypes.objects.link(obj)
    graph = Graph(name)
    children = {"Collection": prototypes, "Separate Children": True, "Reset Children": True}
    picks = {
        "Points": _living(graph, frames) if frames else graph.geometry,
        "Instance": graph.node("GeometryNodeCollectionInfo", children)[0],
        "Pick Instance": True,
        "Instance Index": graph.attribute(PROTOTYPE, "INT"),
    }
    placed = {0: graph.node("GeometryNodeInstanceOnPoints", picks)[0], "Transform": graph.attribute(OFFSET, "FLOAT4X4")}
    return adopt(graph.finish(graph.node("GeometryNodeSetInstanceTransform", placed)[0]), name)


def _lead_in(graph: Graph, source: Object) -> dict[str, NodeSocket]:
    """An instancer's nodes go on showing theirs until the start, but its collection is switched off for good."""
    if source.instance_type != "COLLECTION":
        return {}
    placed = {
        0: graph.node("GeometryNodeCollectionInfo", {"Collection": source.instance_collection})[0],
        "Transform": graph.node("GeometryNodeObjectInfo", {"Object": source})["Transform"],
    }
    return {"False": graph.node("GeometryNodeSetInstanceTransform", placed)[0]}


def _living(graph: Graph, frames: range) -> NodeSocket:
    """They come and go halfway between frames, so that no frame's motion blur straddles the change.

    It deletes points: after deleting the last of some shared instances, Blender 4.5 reads stale ids.
    """
    now, first, last = graph.place_in(frames)[0], graph.attribute(FIRST, "INT"), graph.attribute(LAST, "INT")
    outside = graph.math("MAXIMUM", graph.math("SUBTRACT", first, now), graph.math("SUBTRACT", now, last))
    is_absent = graph.math("GREATER_THAN", outside, 0.5)
    return graph.node("GeometryNodeDeleteGeometry", {0: graph.geometry, "Selection": is_absent}, domain="POINT")[0]


def _played(graph: Graph, instances: NodeSocket, holder: Object, shifts: Object, frames: range) -> NodeSocket:
    (_, before, fraction), body = graph.place_in(frames), graph.attribute(BODY, "INT")
    poses, by_frame = (graph.node("GeometryNodeObjectInfo", {"Object": obj})["Geometry"] for obj in (holder, shifts))
    row, next_row = (
        graph.integer_math("ADD", graph.sample(by_frame, SHIFT, frame, "INT"), body)
        for frame in (before, graph.math("ADD", before, 1))
    )

    def turned(turn: NodeSocket, part: NodeSocket | None = None) -> NodeSocket:
        angle = graph.vector_math("LENGTH", turn)
        inputs = {"Axis": turn, "Angle": graph.math("MULTIPLY", angle, part) if part else angle}
        return graph.node("FunctionNodeAxisAngleToRotation", inputs)[0]

    def blended(name: str) -> NodeSocket:
        start, end = (graph.sample(poses, name, index) for index in (row, next_row))
        return graph.vector_math("MULTIPLY_ADD", graph.vector_math("SUBTRACT", end, start), fraction, start)

    rotation, turn = (graph.sample(poses, name, row) for name in MOTION[1:3])
    [rotation] = graph.node("FunctionNodeRotateRotation", {0: turned(rotation), 1: turned(turn, fraction)})
    parts = {"Translation": blended("position"), "Rotation": rotation} | (
        {"Scale": blended("scale")} if "scale" in holder.data.attributes else {}
    )
    [pose] = graph.node("FunctionNodeCombineTransform", parts)
    [matrix] = graph.node("FunctionNodeMatrixMultiply", {0: pose, 1: graph.attribute(OFFSET, "FLOAT4X4")})
    placed = {0: instances, "Selection": graph.math("GREATER_THAN", body, -1), "Transform": matrix}
    return graph.node("GeometryNodeSetInstanceTransform", placed)[0]
