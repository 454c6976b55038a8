"""Bones as a tree and as arrays."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from .._engine.state import NONE
from ..common import checks
from ..common.arrays import Floats
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.linalg import inner, norm
from ..geometry import rotations
from .bone import Bone

MAX_BONES = 10_000
SKINNED = 0.4  # of the bones' length; if so much has skin, a bone with none has no body either
NEAR = 0.12  # of the extent: a loose bone that is so near the rest is joined to it
HELPERS = re.compile(r"\b(root|master|ik|pole|target)\b")


def words_in(name: str) -> str:
    """ "mixamorig:LeftUpLeg.001" has "left up leg"."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name.rpartition(":")[2])).lower()


def distances_to_segments(points: Floats, starts: Floats, ends: Floats) -> Any:
    along = ends - starts
    shares = np.clip(inner(points - starts, along) / inner(along, along), 0, 1)
    return norm(points - starts - along * shares[..., None])


class Skeleton:
    """`solid` lists the bones that fill any space, parents first. Only they are anyone's parents or children."""

    def __init__(self, bones: Iterable[Bone], label: str) -> None:
        self.bones = tuple(bones) if isinstance(bones, Iterable) else ()
        if not self.bones or not all(isinstance(bone, Bone) for bone in self.bones):
            raise InvalidTypeError(f"{label}: bones is {checks.shown(bones)}; give a list of pc.Bone")
        if len(self.bones) > MAX_BONES:
            raise InvalidValueError(f"{label} has {len(self.bones):,} bones; give at most {MAX_BONES:,}")
        self.label, self.rows = label, {bone.name: row for row, bone in enumerate(self.bones)}
        for bone in (bone for row, bone in enumerate(self.bones) if self.rows[bone.name] != row):
            raise InvalidValueError(f"{label} has two bones named {bone.name!r}; rename one")
        self.given_parents = [self._parent_of(bone) for bone in self.bones]
        self.order = _parents_first(self.given_parents)
        for row in sorted({*range(len(self.bones))} - {*self.order})[:1]:
            raise InvalidValueError(f"{label}: bone {self.bones[row].name!r} has no root above it; end the circle")

        self.words = [words_in(bone.name) for bone in self.bones]
        self.heads, self.tails = (np.array([getattr(bone, end) for bone in self.bones]) for end in ("head", "tail"))
        self.lengths = norm(self.tails - self.heads)
        self.directions = (self.tails - self.heads) / self.lengths[:, None]
        self.rotations = np.array(list(map(_rotation, self.bones, self.directions)))
        is_solid, self.parents = self._find_solid(), [NONE] * len(self.bones)
        for row in (row for row in self.order if self.given_parents[row] != NONE):
            parent = self.given_parents[row]
            self.parents[row] = parent if is_solid[parent] else self.parents[parent]
        self.solid = [row for row in self.order if is_solid[row]]
        self.extent = float(np.ptp([*self.heads[self.solid], *self.tails[self.solid]], axis=0).max())
        self._join_loose_bones()
        self.solid = [row for row in _parents_first(self.parents) if is_solid[row]]

        self.children: dict[int, list[int]] = {row: [] for row in (NONE, *self.solid)}  # the longest first
        self.reaches = self.lengths.copy()  # from each head, along the bones, to the farthest tail
        for row in reversed(self.solid):
            self.children[parent := self.parents[row]].insert(0, row)
            if parent != NONE:
                onward = norm(self.heads[row] - self.heads[parent]) + self.reaches[row]
                self.reaches[parent] = max(self.reaches[parent], onward)
        for children in self.children.values():
            children.sort(key=lambda row: -self.reaches[row])

    def row_of(self, name: Any, what: str = "the bone") -> int:
        if not isinstance(name, str) or name not in self.rows:
            hint = checks.nearest(name, self.rows)
            raise InvalidValueError(f"{self.label}: {what} is {checks.shown(name)}{hint}; name one of its bones")
        return self.rows[name]

    def ancestors(self, row: int) -> Iterator[int]:
        while (row := self.parents[row]) != NONE:
            yield row

    def longest_path(self, row: int) -> list[int]:
        path = [row]
        while children := [child for child in self.children[path[-1]] if not self.bones[child]._is_link]:
            path.append(children[0])
        return path

    def _parent_of(self, bone: Bone) -> int:
        return NONE if bone.parent is None else self.row_of(bone.parent, f"the parent of {bone.name!r}")

    def _find_solid(self) -> list[bool]:
        has_flesh = np.array([len(bone.skin) > 0 or bone.radius is not None for bone in self.bones])
        if self.lengths[has_flesh].sum() < SKINNED * self.lengths.sum():
            has_flesh |= [not HELPERS.search(words) for words in self.words]
        is_solid = has_flesh | [bone._wants_body for bone in self.bones]
        return (is_solid | ~is_solid.any()).tolist()

    def _join_loose_bones(self) -> None:
        """Legs that hang from a bone with no flesh, or feet that hang from their IK targets."""
        trees: dict[int, list[int]] = {}
        roots: dict[int, int] = {}
        for row in self.solid:
            roots[row] = roots.get(self.parents[row], row)
            trees.setdefault(roots[row], []).extend([] if self.bones[row]._is_link else [row])
        joined: list[int] = []
        for root in sorted(trees, key=lambda root: -self.lengths[trees[root]].sum()):
            if joined:
                gaps = distances_to_segments(self.heads[root], self.heads[joined], self.tails[joined])
                nearest = 0 if gaps[0] < NEAR * self.extent else int(gaps.argmin())
                self.parents[root] = joined[nearest] if gaps[nearest] < NEAR * self.extent else NONE
            joined += trees[root]


def _parents_first(parents: list[int]) -> list[int]:
    """Without those that are in a circle."""
    children: dict[int, list[int]] = {}
    for row, parent in enumerate(parents):
        children.setdefault(parent, []).append(row)
    order = list(children.get(NONE, ()))
    for row in order:  # which grows meanwhile
        order += children.get(row, ())
    return order


def _rotation(bone: Bone, along: Floats) -> Floats:
    if bone.x_axis is None:
        return rotations.between(np.array([0, 1.0, 0]), along)
    z = np.cross(bone.x_axis, along)
    z /= norm(z)
    return rotations.from_matrix(np.column_stack([np.cross(along, z), along, z]))
