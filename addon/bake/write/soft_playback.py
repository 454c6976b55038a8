"""A soft body that plays its simulated shapes through Geometry Nodes.

The nodes read an object that is in no scene, and has a vertex for each of the body's on each frame, in the world.
"""

from collections.abc import Sequence
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import NodeTree, Object, Scene

from ...blender import marks
from ...blender.attributes import point_mesh, write_attribute
from ...blender.nodes import Graph
from ..soft_object import SoftObject
from .modifiers import MODIFIER, SOFT_PLAYER, modifiers_with_role, remove_modifiers
from .split_faces import NEVER, corner_points, split_and_torn, warped_triangles
from .transaction import Adopt


class SoftPlayer(NamedTuple):
    """The modifier that plays a soft body's baked shapes."""

    obj: Object
    player: NodeTree
    modifier_index: int


def write_soft_player(
    adopt: Adopt, soft: SoftObject, frames: range, shapes: np.ndarray, lives: np.ndarray, has_pre_roll: bool
) -> SoftPlayer:
    """`shapes` is (frames, vertices, 3). `lives` has the number of frames on which each triangle is whole."""
    name, is_torn, faces = f"{soft.obj.name} Physcore", lives < len(frames), None
    is_split = warped_triangles(soft.faces, soft.triangles, shapes, soft.max_warp)
    if is_torn.any() or is_split.any():
        tear_frames = np.where(is_torn, np.where(lives, frames.start + lives, -NEVER), NEVER)
        faces = point_holder(adopt, f"{name} Faces", corner_points(soft.faces, tear_frames, is_split))
    tree = shape_tree(point_holder(adopt, f"{name} Shapes", shapes), shapes.shape[1], faces, frames, has_pre_roll)
    return SoftPlayer(soft.obj, adopt(tree, name, SOFT_PLAYER), soft.modifier_index)


def point_holder(adopt: Adopt, name: str, points: np.ndarray) -> Object:
    mesh = adopt(point_mesh(name, points.size // 3), name)
    write_attribute(mesh, "position", "FLOAT_VECTOR", points)
    return adopt(bpy.data.objects.new(name, mesh), name)


def baked_soft_objects(scene: Scene) -> list[Object]:
    baked = (obj for obj in scene.objects if obj.library is None and modifiers_with_role(obj, SOFT_PLAYER))
    return [obj for obj in baked if not marks.is_locked(obj)]


def replace_soft_players(scene: Scene, soft_players: Sequence[SoftPlayer]) -> None:
    for obj in baked_soft_objects(scene):
        remove_modifiers(obj, SOFT_PLAYER)
    for each in soft_players:
        add_player(each)


def add_player(soft_player: SoftPlayer) -> None:
    obj, player, modifier_index = soft_player
    active, modifier = obj.modifiers.active, obj.modifiers.new(MODIFIER, "NODES")
    modifier.node_group = player
    obj.modifiers.move(obj.modifiers.find(modifier.name), min(modifier_index, len(obj.modifiers) - 1))
    obj.modifiers.active = active


def shape_tree(
    holder: Object, count: int, faces: Object | None, frames: range | None = None, has_pre_roll: bool = False
) -> NodeTree:
    """It shows the holder's `count` points for the present frame, or with no `frames` its only ones.

    The mesh shows as it is if it has other vertices or has lost its shapes, and until the simulation begins.
    """
    graph = Graph("Physcore")
    index = graph.node("GeometryNodeInputIndex")[0]
    shapes = graph.node("GeometryNodeObjectInfo", {"Object": holder})["Geometry"]
    kept = graph.node("GeometryNodeAttributeDomainSize", {0: shapes})["Point Count"]
    if frames is None:
        position = graph.sample(shapes, "position", index)
    else:
        now, before, fraction = graph.place_in(frames)
        row = graph.integer_math("ADD", graph.integer_math("MULTIPLY", before, count), index)
        start, end = (graph.sample(shapes, "position", each) for each in (row, graph.integer_math("ADD", row, count)))
        position = graph.vector_math("MULTIPLY_ADD", graph.vector_math("SUBTRACT", end, start), fraction, start)
        kept = kept if has_pre_roll else graph.math("MINIMUM", now, kept)
    own = graph.node("GeometryNodeObjectInfo", {"Object": graph.node("GeometryNodeSelfObject")[0]})["Transform"]
    inputs = {0: position, 1: graph.node("FunctionNodeInvertMatrix", {0: own})[0]}
    size = graph.node("GeometryNodeAttributeDomainSize", {0: graph.geometry})["Point Count"]
    plays = graph.math("MULTIPLY", graph.math("COMPARE", size, count, 0.5), graph.math("GREATER_THAN", kept, 0))
    geometry = split_and_torn(graph, graph.geometry, faces, plays) if faces else graph.geometry
    placed = {0: geometry, "Selection": plays, "Position": graph.node("FunctionNodeTransformPoint", inputs)[0]}
    return graph.finish(graph.node("GeometryNodeSetPosition", placed)[0])
