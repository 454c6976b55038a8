"""The meshes that an armature moves, as points for each of its bones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Collection, Depsgraph, Mesh, Object, Scene

from ...blender.actions import is_keyed
from ...blender.bones import pose_matrices, rest_matrices
from .conventions import is_marked, own_settings
from .members import by_name
from .poses import world_matrix

MAX_VERTICES = 20_000  # of one mesh; of a denser one, an even choice is read


class Patches(NamedTuple):
    """A mesh, cut where one vertex group comes to outweigh another."""

    ends: np.ndarray  # (n, 2): each point lies between two vertices
    shares: np.ndarray  # of the way from the first
    groups: np.ndarray
    seams: np.ndarray  # (m, 2): the groups that meet


class Skin(NamedTuple):
    points: dict[str, np.ndarray]  # by bone: in its own frame, in the armature's units
    props: dict[str, list[np.ndarray]]  # likewise, of each mesh that is its child
    seams: set[tuple[str, str]]


PatchCache = dict[tuple, Patches]


def deformer_of(obj: Object) -> Object | None:
    """Whether or not it shows in the viewport."""
    modifiers = (each for each in obj.modifiers if each.type == "ARMATURE" and each.use_vertex_groups)
    rig = next((each.object for each in modifiers if each.object and (each.show_viewport or each.show_render)), None)
    return rig or (obj.parent if obj.parent_type == "ARMATURE" else None)


def meshes_by_rig(scene: Scene) -> dict[Object, list[Object]]:
    """Those that are skinned to each, and those that are children of its bones and no rigid bodies. None is soft."""
    found = defaultdict(list)
    for obj in by_name(obj for obj in scene.objects if obj.type == "MESH" and not own_settings(obj).soft.use):
        if rig := deformer_of(obj):
            found[rig].append(obj)
        elif obj.parent and obj.parent_type == "BONE" and not (obj.rigid_body or obj.hide_render or is_marked(obj)):
            found[obj.parent].append(obj)
    return found


def read_skin(rig: Object, meshes: list[Object], depsgraph: Depsgraph, cache: PatchCache) -> Skin:
    """As it is shown, with all its modifiers. Each point is taken back from the present pose by its own bone."""
    rows = {name: row for row, name in enumerate(rig.pose.bones.keys())}
    world, posed = world_matrix(rig, depsgraph), pose_matrices(rig.evaluated_get(depsgraph)).astype(float)
    points, props = (defaultdict[str, list[np.ndarray]](list) for _ in range(2))
    seams = set()
    for obj in [obj for obj in meshes if not obj.hide_render] or meshes:
        evaluated = obj.evaluated_get(depsgraph)
        places, matrix = np.empty(3 * len(evaluated.data.vertices), np.float32), world_matrix(obj, depsgraph)
        evaluated.data.vertices.foreach_get("co", places)
        if not evaluated.is_evaluated and obj.parent == rig and obj.parent_type != "BONE":  # so its matrix is stale
            matrix = world @ np.array(obj.matrix_parent_inverse @ obj.matrix_basis)
        matrix = np.linalg.inv(world) @ matrix
        vertices = places.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
        parts, frames = {obj.parent_bone: vertices}, posed
        if deformer_of(obj):
            names = [group.name if _deforms(rig, group.name) else "" for group in obj.vertex_groups]
            key = obj.data, len(vertices), *names
            ends, shares, groups, met = cache[key] = cache.get(key) or _patches(evaluated.data, names)
            cut = vertices[ends[:, 0]] + shares[:, None] * (vertices[ends[:, 1]] - vertices[ends[:, 0]])
            parts = {names[group]: cut[groups == group] for group in np.unique(groups)}
            seams |= {(names[one], names[other]) for one, other in met}
            is_shown = any(each.type == "ARMATURE" and each.show_viewport for each in obj.modifiers)
            if not (evaluated.is_evaluated and (is_shown or obj.parent_type == "ARMATURE")):
                frames = rest_matrices(rig)
        for name in parts.keys() & rows.keys():
            frame = frames[rows[name]]
            if (scales := np.linalg.norm(frame[:3, :3], axis=0)).all():
                own = (parts[name] - frame[:3, 3]) @ (frame[:3, :3] / scales)
                (points if deformer_of(obj) else props)[name].append(own)
    return Skin({name: np.concatenate(parts) for name, parts in points.items()}, dict(props), seams)


def _deforms(rig: Object, name: str) -> bool:
    return name in rig.data.bones and rig.data.bones[name].use_deform


def _patches(mesh: Mesh, names: list[str]) -> Patches:
    stride = -(-len(mesh.vertices) // MAX_VERTICES) or 1
    chosen, vertices = np.arange(0, len(mesh.vertices), stride), mesh.vertices
    weights = np.zeros((len(chosen), len(names) + 1), np.float32)  # in the last column, those of no bone
    columns = dict.fromkeys(range(len(names)), -1) | {group: group for group, name in enumerate(names) if name}
    for row, vertex in zip(
        weights, vertices if stride == 1 else map(vertices.__getitem__, chosen.tolist()), strict=True
    ):
        for element in vertex.groups:
            row[columns.get(element.group, -1)] = element.weight
    weights[:, -1] = 0
    groups, is_weighted = weights.argmax(axis=1), weights.any(axis=1)
    edges = np.empty(2 * len(mesh.edges), np.int32)
    mesh.edges.foreach_get("vertices", edges)
    edges = edges.reshape(-1, 2)
    edges = edges[(edges % stride == 0).all(axis=1)] // stride
    edges = edges[is_weighted[edges].all(axis=1) & (groups[edges[:, 0]] != groups[edges[:, 1]])]
    leads = weights[edges, groups[edges]] - weights[edges, groups[edges[:, ::-1]]]  # of each end's own group
    shares = np.divide(leads[:, 0], leads.sum(axis=1), out=np.full(len(edges), 0.5), where=leads.any(axis=1))
    own = chosen[is_weighted]
    return Patches(
        np.concatenate([np.column_stack([own, own]), edges * stride, edges * stride]),
        np.concatenate([np.zeros(len(own)), shares, shares]),
        np.concatenate([groups[is_weighted], *groups[edges].T]),
        np.unique(np.sort(groups[edges]), axis=0),
    )


@contextmanager
def muted(meshes: Iterable[Object]) -> Iterator[None]:
    """The modifiers of those that nothing else uses, which would only slow each change of frame."""

    def has_a_part(obj: Object) -> bool:
        return any((obj.rigid_body, is_marked(obj), obj.particle_systems, obj.field and obj.field.type != "NONE"))

    idle = [obj for obj in meshes if not (obj.library or has_a_part(obj) or is_keyed(obj, "modifiers["))]
    users = bpy.data.user_map(subset=idle) if idle else {}
    idle = [obj for obj in idle if all(isinstance(user, Collection | Scene) or user == obj for user in users[obj])]
    modifiers = [each for obj in idle for each in obj.modifiers if each.show_viewport and each.type != "COLLISION"]
    try:
        for modifier in modifiers:
            modifier.show_viewport = False
        yield
    finally:
        for modifier in modifiers:
            with suppress(ReferenceError):
                modifier.show_viewport = True
