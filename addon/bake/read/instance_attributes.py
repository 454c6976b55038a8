"""The attributes of instances. Python cannot see them in every Blender, so a temporary object makes them points."""

import bpy
import numpy as np
from bpy.types import Context, NodeTree, Object
from mathutils.kdtree import KDTree

from ...blender.attributes import Attribute, read_attributes
from ...blender.nodes import Graph
from .instance_history import InstanceHistory
from .instance_tree import FlatInstances
from .poses import world_matrix

NAME = "Physcore probe"
NEAR = 1e-5  # of the largest coordinate


def instance_attributes(context: Context, owner: Object, instances: FlatInstances) -> dict[str, Attribute]:
    """A row for each instance, with the attributes of those that it is nested in too. The innermost counts."""
    found = _probe(context, owner)
    places = found.pop("position").values if "position" in found else np.zeros((0, 3))
    found.pop("id", None)  # Realize Instances makes new ones
    if not found or not len(places):
        return {}
    to_world = world_matrix(owner, context.evaluated_depsgraph_get())
    has_point = np.array([mesh is not None for mesh in instances.meshes])
    firsts = np.ones((len(has_point), 4))
    firsts[has_point, :3] = np.reshape([mesh.vertices[0] for mesh in instances.meshes if mesh], (-1, 3))
    chosen = has_point[instances.prototypes]
    wanted = np.einsum("nij,nj->ni", instances.matrices[chosen, :3], firsts[instances.prototypes[chosen]])
    rows = _matches(wanted, places @ to_world[:3, :3].T + to_world[:3, 3])
    for name, (data_type, values) in found.items():
        spread = np.zeros((len(chosen), values.shape[1]), values.dtype)
        spread[chosen] = values[rows]
        found[name] = Attribute(data_type, spread)
    return found


class AttributeHistory:
    """Each instance's attributes as they are at its birth, and its `follow` on every frame if that is wanted."""

    def __init__(self, owner: Object, with_follow: bool) -> None:
        self._owner, self._with_follow = owner, with_follow
        self._at_birth: list[dict[str, Attribute]] = []
        self._counts = [0]  # of all instances, after each of those
        self._follows: list[tuple[int, np.ndarray, np.ndarray]] = []  # a frame, rows and their values

    def sample(self, context: Context, history: InstanceHistory) -> None:
        """After the history has. New instances get its next rows, in the order in which they are present."""
        is_new = history.present >= self._counts[-1]
        if not (is_new.any() or (self._follows and len(is_new))):
            return
        found = instance_attributes(context, self._owner, history.as_now())
        self._at_birth.append({name: each._replace(values=each.values[is_new]) for name, each in found.items()})
        self._counts.append(len(history))
        if self._with_follow and "follow" in found:
            self._follows.append((history.frames - 1, history.present, found["follow"].values[:, 0]))

    def at_birth(self) -> dict[str, Attribute]:
        whole: dict[str, Attribute] = {}
        for found, rows in zip(self._at_birth, map(slice, self._counts, self._counts[1:]), strict=False):
            for name, (data_type, values) in found.items():
                if name not in whole:
                    whole[name] = Attribute(data_type, np.zeros((self._counts[-1], values.shape[1]), values.dtype))
                if whole[name].data_type == data_type:
                    whole[name].values[rows] = values
        return whole

    def follows(self, frames: int) -> np.ndarray | None:
        """(frames, instances), from 0 to 1; or None if they have no such attribute."""
        if not self._follows:
            return None
        table = np.zeros((frames, self._counts[-1]), np.float32)
        for frame, rows, values in self._follows:
            table[frame, rows] = np.clip(np.nan_to_num(values), 0, 1)
        return table


def _probe(context: Context, owner: Object) -> dict[str, Attribute]:
    mesh, tree = bpy.data.meshes.new(NAME), _tree(owner)
    probe = bpy.data.objects.new(NAME, mesh)
    try:
        probe.modifiers.new(NAME, "NODES").node_group = tree
        context.scene.collection.objects.link(probe)
        return read_attributes(probe.evaluated_get(context.evaluated_depsgraph_get()).data)
    finally:
        bpy.data.batch_remove([probe, mesh, tree])


def _tree(owner: Object) -> NodeTree:
    """Realizes the first vertex of each instance."""
    graph = Graph(NAME)
    whole = graph.node("GeometryNodeObjectInfo", {"Object": owner})["Geometry"]
    instances = graph.node("GeometryNodeSeparateComponents", {0: whole})["Instances"]
    [index] = graph.node("GeometryNodeInputIndex")
    [points] = graph.node("GeometryNodeDeleteGeometry", {0: instances, "Selection": index}, domain="POINT")
    bare = graph.node("GeometryNodeBoundBox", {0: points})[0]  # which has none of the mesh's own attributes
    [points] = graph.node("GeometryNodeDeleteGeometry", {0: bare, "Selection": index}, domain="POINT")
    [real] = graph.node("GeometryNodeRealizeInstances", {0: points})
    return graph.finish(graph.node("GeometryNodeSeparateComponents", {0: real})["Mesh"])


def _matches(wanted: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The row of `places` for each of `wanted`. They are in step unless nodes see instances that are hidden."""
    if wanted.shape == places.shape and np.abs(wanted - places).max() <= NEAR * np.abs(wanted).max():
        return np.arange(len(places))
    tree = KDTree(len(places))
    for row, place in enumerate(places.tolist()):
        tree.insert(place, row)
    tree.balance()
    return np.array([tree.find(place)[1] for place in wanted.tolist()], int)
