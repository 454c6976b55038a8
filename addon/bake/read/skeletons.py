"""An armature's bones as Physcore's.

In a rig such as Rigify's, a bone that deforms often hangs from a twin of the one that it seems to hang from, and is
worked by another. Twins start at one point and run one way, or are each other's reverse.
"""

from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, PoseBone

import physcore as pc

from ...blender.bones import pose_matrices, rest_matrices, targets_of
from ...common.errors import BakeError
from .conventions import BoneSettings
from .poses import world_matrix
from .skins import PatchCache, Skin, read_skin

UNEVEN = 1.02  # the most that an armature's scales may differ by
SAME_PLACE, SAME_WAY = 0.01, 0.999  # of twins: a share of their length, and a cosine
Y_UP = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


def is_set_up(bone: PoseBone) -> bool:
    """Whether its settings ask for a body."""
    own = BoneSettings(bone)
    return own.use_chain or own.shape in ("HULL", "CAPSULE") or own.pin is not None


class Skeleton:
    """Of one armature, on the present frame. A bone is known by its row in the pose."""

    def __init__(self, obj: Object, meshes: list[Object], depsgraph: Depsgraph, unit: float, cache: PatchCache) -> None:
        self.obj, self._bones = obj, list(obj.pose.bones)
        self.names, self.rest = obj.pose.bones.keys(), rest_matrices(obj)
        self.rows = {name: row for row, name in enumerate(self.names)}
        self._lengths = np.array([bone.bone.length for bone in self._bones])
        scale = _even_scale(obj, world := world_matrix(obj, depsgraph)) * unit
        skin = read_skin(obj, meshes, depsgraph, cache)
        self.chosen = self._choose(skin)  # those that Physcore gets
        self._twins = self._find_twins()
        self.parents = self._find_parents()
        self.sources = {row: row for row in self.chosen}  # whose settings each has
        for row, twin in self._twins.items():
            if not _has_settings(self._bones[self.sources[twin]]) and _has_settings(self._bones[row]):
                self.sources[twin] = row

        posed = pose_matrices(obj.evaluated_get(depsgraph))[self.chosen, :3, :3]
        size = float(np.median(np.cbrt(abs(np.linalg.det(posed))))) or 1.0  # a root bone may scale the whole figure
        spans = np.ptp(self.rest[self.chosen, :3, 3], axis=0)
        is_y_up = spans[1] > spans[2] and world[2, 1] > 0.9 * np.linalg.norm(world[:3, 1])  # as FBX files come
        turn, ties = Y_UP if is_y_up else np.eye(3), self._find_ties(skin)
        self.bones = [self._bone(row, turn, scale, size, skin, ties) for row in self.chosen]

    def settings(self, row: int) -> Any:
        return BoneSettings(self._bones[self.sources[row]])

    def stand_in(self, row: int) -> int | None:
        """Of any bone: the chosen one that it goes with."""
        return row if row in self.sources else self._twins.get(row, self.parents[row])

    def _choose(self, skin: Skin) -> list[int]:
        fleshed = {*skin.points, *skin.props}
        solvers = (each for bone in self._bones for each in bone.constraints if each.type == "IK")
        goals = {name for solver in solvers for name in targets_of(solver, self.obj)} - fleshed
        self.chosen = [
            row
            for row, bone in enumerate(self._bones)
            if (bone.bone.use_deform and bone.name not in goals) or bone.name in fleshed
        ]
        twins = self._find_twins()
        chosen = {*self.chosen, *(row for row, bone in enumerate(self._bones) if row not in twins and is_set_up(bone))}
        if not chosen:
            raise BakeError(f"'{self.obj.name}' has no bone that deforms. Tick Deform on those that move its mesh.")
        return sorted(chosen)

    def _find_twins(self) -> dict[int, int]:
        """Of the bones that are not chosen."""
        heads, ways, twins = self.rest[self.chosen, :3, 3], self.rest[self.chosen, :3, 1], {}
        ends = np.stack([heads, heads + ways * self._lengths[self.chosen, None]])
        for row in sorted({*range(len(self._bones))} - {*self.chosen}):
            is_there = np.linalg.norm(ends - self.rest[row, :3, 3], axis=2) < SAME_PLACE * self._lengths[row]
            cosines, misfits = ways @ self.rest[row, :3, 1], abs(self._lengths[self.chosen] - self._lengths[row])
            is_reversed = is_there[1] & (cosines < -SAME_WAY) & (misfits < SAME_PLACE * self._lengths[row])
            if len(found := np.flatnonzero((is_there[0] & (cosines > SAME_WAY)) | is_reversed)):
                twins[row] = self.chosen[found[misfits[found].argmin()]]
        return twins

    def _find_parents(self) -> list[int | None]:
        """The nearest ancestor of each bone that is chosen, or that has a twin that is."""
        parents: list[int | None] = [None] * len(self._bones)
        chosen = {row: row for row in self.chosen} | self._twins

        def hangs_from(row: int | None, other: int) -> bool:
            while row is not None and row != other:
                row = parents[row]
            return row == other

        for row, bone in enumerate(self._bones):
            found = (chosen.get(self.rows[ancestor.name]) for ancestor in _ancestors(bone))
            parents[row] = next((each for each in found if each is not None and not hangs_from(each, row)), None)
        return parents

    def _find_ties(self, skin: Skin) -> dict[int, list[str]]:
        """From each link, to the nearest of each other chain that its skin runs on to."""
        links = {row for row in self.chosen if self.settings(row).use_chain}
        tails = self.rest[:, :3, 3] + self.rest[:, :3, 1] * self._lengths[:, None]

        def first_link(row: int) -> int:
            while (parent := self.parents[row]) in links:
                row = parent
            return row

        nearest: dict[tuple[int, int], tuple[float, int]] = {}
        for pair in ([self.rows[name] for name in seam] for seam in sorted(skin.seams)):
            for one, other in (pair, pair[::-1]) if links >= {*pair} and len({*map(first_link, pair)}) > 1 else ():
                found = float(np.linalg.norm(tails[one] - tails[other])), other
                nearest[one, first_link(other)] = min(nearest.get((one, first_link(other)), found), found)
        ties: dict[int, list[str]] = {}
        for (one, _), (_, other) in nearest.items():
            ties.setdefault(one, []).append(self.names[other])
        return ties

    def _bone(
        self, row: int, turn: np.ndarray, scale: float, size: float, skin: Skin, ties: dict[int, list[str]]
    ) -> pc.Bone:
        bone, own, parent = self._bones[row], self.settings(row), self.parents[row]
        axes, head = turn @ self.rest[row, :3, :3], turn @ self.rest[row, :3, 3] * scale * size
        return pc.Bone(
            bone.name,
            head,
            head + axes[:, 1] * max(self._lengths[row] * scale * size, 1e-5),
            None if parent is None else self.names[parent],
            x_axis=axes[:, 0],
            skin=head + skin.points.get(bone.name, np.zeros((0, 3))) @ axes.T * scale,
            props=tuple(head + prop @ axes.T * scale for prop in skin.props.get(bone.name, ())),
            shape=own.shape.lower(),
            scale=own.size[:],
            limits=_limits(self._bones[self.sources[row]], bone),
            roll=own.roll * own.use_limits,
            stiffness=own.stiffness if own.use_chain else None,
            damping=own.damping,
            ties=tuple(ties.get(row, ())),
        )


def _ancestors(bone: PoseBone) -> Any:
    while bone := bone.parent:
        yield bone


def _has_settings(bone: PoseBone) -> bool:
    own = BoneSettings(bone)
    is_keyed = bone.is_property_set("physcore_follow")
    return is_set_up(bone) or is_keyed or own.use_limits or own.shape != "AUTO" or own.size[:] != (1, 1, 1)


def _limits(source: PoseBone, bone: PoseBone) -> tuple:
    if (own := BoneSettings(source)).use_limits and any(source.is_property_set(f"physcore_limit_{a}") for a in "xyz"):
        return tuple(tuple(sorted(getattr(own, f"limit_{axis}"))) for axis in "xyz")

    def ik_limits(axis: str) -> tuple[float, float] | None:
        if getattr(bone, f"lock_ik_{axis}"):
            return 0.0, 0.0
        is_limited = getattr(bone, f"use_ik_limit_{axis}")
        return (getattr(bone, f"ik_min_{axis}"), getattr(bone, f"ik_max_{axis}")) if is_limited else None

    return tuple(map(ik_limits, "xyz"))


def _even_scale(obj: Object, matrix: np.ndarray) -> float:
    scales = np.linalg.svd(matrix[:3, :3], compute_uv=False)
    if not scales[2] * UNEVEN > scales[0] or np.linalg.det(matrix[:3, :3]) < 0:
        raise BakeError(
            f"The armature '{obj.name}' has a scale that is uneven, negative or zero, so its bones would change shape "
            "as they turn. Select it with its meshes, and use Object > Apply > Scale."
        )
    return float(scales[1])
