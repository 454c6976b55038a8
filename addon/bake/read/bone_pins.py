"""The pins of a soft body that a character wears."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from bpy.types import Mesh, Object

import physcore as pc

from .members import bone_above
from .poses import rotation_matrices
from .skins import deformer_of


class Hold(NamedTuple):
    """The limb that a bone goes with."""

    body: pc.Body
    is_simulated: bool  # so that only the simulation can say where the bone goes
    times: np.ndarray  # of the pre-roll, if the limb moves in that, and then 0
    poses: np.ndarray  # (times, 4, 4), in the world and in metres

    def carried(self, points: np.ndarray, poses: np.ndarray) -> np.ndarray:
        """Where points of the starting frame are when it has that pose, or each of those."""
        moves = poses @ np.linalg.inv(self.poses[-1])
        return points @ moves[..., :3, :3].swapaxes(-1, -2) + moves[..., None, :3, 3]


HoldFinder = Callable[[str], Hold | None]  # by the name of a bone


def wearer_of(obj: Object) -> Object | None:
    """The armature that deforms it, or else the one that it hangs from by a bone."""
    rig, bone = bone_above(obj) or (None, "")
    return deformer_of(obj) or (rig if bone else None)


def bones_of(obj: Object, mesh: Mesh, vertices: np.ndarray) -> np.ndarray:
    """For each vertex, the name of the bone that weighs most on it, or else that the object hangs from, or else ""."""
    rig, (leader, parent) = wearer_of(obj), bone_above(obj) or (None, "")
    deforming = {bone.name for bone in rig.data.bones if bone.use_deform} if rig and deformer_of(obj) else set()
    names = {group.index: group.name for group in obj.vertex_groups if group.name in deforming}

    def bone_of(vertex: int) -> str:
        weights = {names[g.group]: g.weight for g in mesh.vertices[vertex].groups if g.group in names and g.weight}
        return max(weights, key=weights.__getitem__, default=parent if leader == rig else "")

    return np.array([bone_of(vertex) for vertex in vertices.tolist()], str)


def pin_to_bones(
    soft: pc.SoftBody, pins: np.ndarray, bones: np.ndarray, find: HoldFinder, times: np.ndarray, keys: Any
) -> None:
    """A simulated limb holds its pins. The rest follow `keys` (times, pins, 3), after their limb's pre-roll.

    With no keys, the rest stay as they are pinned.
    """
    holds, rest = [(bones == bone, find(bone)) for bone in np.unique(bones).tolist()], soft.rest_vertices
    for is_own, held in holds:
        if held and held.is_simulated:
            soft.vertices = held.carried(rest, body_matrix(held.body))
            soft.pin(pins[is_own], held.body)
        elif keys is not None:
            own, moments = keys[:, is_own], times[: len(keys)]
            if held:
                own = np.concatenate([held.carried(own[0], held.poses[:-1]), own])
                moments = np.append(held.times[:-1], moments)
            soft.vertices = rest
            follow_keys(soft, pins[is_own], moments, own)
    vertices = rest.copy()
    early = [(pins[is_own], held) for is_own, held in holds if held and len(held.times) > 1]
    if early:  # it starts where the pre-roll has the character
        main = max(early, key=lambda each: len(each[0]))[1]
        vertices = main.carried(rest, main.poses[0])
    for own, hold in early:
        vertices[own] = hold.carried(rest[own], hold.poses[0])
    soft.vertices = vertices


def body_matrix(body: pc.Body) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation_matrices(np.array([body.rotation]))[0], body.position
    return matrix


def follow_keys(soft: pc.SoftBody, pins: np.ndarray, times: np.ndarray, keys: np.ndarray) -> None:
    if np.ptp(keys, axis=0).any():
        soft.follow(pins, times, keys)
    else:
        soft.pin(pins)
