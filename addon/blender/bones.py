"""Bones: their matrices in bulk, their data paths, and what moves them."""

import re
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from bpy.types import Constraint, Object, PoseBone

QUOTED = r'\["(?:[^"\\]|\\.)*"\]'
BONE_PATH = re.compile(rf"pose\.bones{QUOTED}")
CHAIN_SOLVERS = ("IK", "SPLINE_IK")


def path_of(name: str) -> str:
    return f'pose.bones["{bpy.utils.escape_identifier(name)}"]'


def split_path(path: str) -> tuple[str, str]:
    """That of its bone, which is empty if it has none, and the rest."""
    found = BONE_PATH.match(path)
    return (found[0], path[found.end() :].lstrip(".")) if found else ("", path)


def pose_matrices(obj: Object) -> np.ndarray:
    """(bones, 4, 4) in the armature's space, in the order of its pose."""
    return _matrices(obj.pose.bones, "matrix")


def rest_matrices(obj: Object) -> np.ndarray:
    """Likewise."""
    rows = {name: row for row, name in enumerate(obj.data.bones.keys())}
    return _matrices(obj.data.bones, "matrix_local")[[rows[name] for name in obj.pose.bones.keys()]].astype(float)  # noqa: SIM118


def _matrices(bones: Any, name: str) -> np.ndarray:
    values = np.empty(16 * len(bones), np.float32)
    bones.foreach_get(name, values)
    return values.reshape(-1, 4, 4).transpose(0, 2, 1)


def targets_of(constraint: Constraint, obj: Object) -> Iterator[str]:
    """Its bones in that armature."""
    pairs = [(constraint, "target", "subtarget"), (constraint, "pole_target", "pole_subtarget")]
    for holder, target, name in (*pairs, *((each, *pairs[0][1:]) for each in getattr(constraint, "targets", ()))):
        if getattr(holder, target, None) == obj and getattr(holder, name, "") in obj.pose.bones:
            yield getattr(holder, name)


def solved_chains(obj: Object) -> Iterator[list[PoseBone]]:
    """The bones that each IK constraint moves, from its owner up."""
    for bone in obj.pose.bones:
        for constraint in (each for each in bone.constraints if each.type in CHAIN_SOLVERS):
            count = constraint.chain_count and constraint.chain_count + (not getattr(constraint, "use_tail", True))
            yield [bone, *bone.parent_recursive][: count or None]
