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
TOUCHING = 0.02  # of the extent
ASTRAY = 0.5  # of the way to its child: if most bones' tails miss that by more, they mean nothing
MIN_ASTRAY = 6  # bones, from which that can be told
END_SHARE = 0.5  # of its parent's length, for such a bone that has no child
HELPERS = re.compile(r"\b(root|master|ik|pole|target)\b")


def words_in(name: str) -> str:
    """ "mixamorig:LeftUpLeg.001" has "left up leg"."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name.rpartition(":")[2])).lower()


def distances_to_segments(points: Floats, starts: Floats, ends: Floats) -> Any:
    along = ends - starts
    shares = np.clip(inner(points - starts, along) / inner(along, along), 0, 1)
    return norm(points - starts - along * shares[..., None])


class Skeleton:
    """`solid` lists the bones that fill any space, parents first. Only they are anyone's parents or children.

    `origins` and `rotations` are the bones' own frames. `heads`, `tails` and `frames` run from each one's joint along
    its flesh, which differs for a tail that was rigged from its tip, or for a bone that points across its limb.
    """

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
        self.origins, self.lengths = self.heads.copy(), norm(self.tails - self.heads)
        own_ways = (self.tails - self.heads) / self.lengths[:, None]
        self.rotations = np.array(list(map(_rotation, self.bones, own_ways)))
        is_solid, self.parents = self._find_solid(), [NONE] * len(self.bones)
        for row in (row for row in self.order if self.given_parents[row] != NONE):
            parent = self.given_parents[row]
            self.parents[row] = parent if is_solid[parent] else self.parents[parent]
        self.solid = [row for row in self.order if is_solid[row]]
        self.extent = float(np.ptp([*self.heads[self.solid], *self.tails[self.solid]], axis=0).max())
        self._find_children()
        self._aim_along_limbs()
        self._reverse_tails()
        self._join_loose_bones()
        self._turn_from_parents()
        self._find_children()
        self.lengths = norm(self.tails - self.heads)
        self.directions = (self.tails - self.heads) / self.lengths[:, None]
        self.frames = self.rotations.copy()
        for row in np.flatnonzero(inner(own_ways, self.directions) < 1 - 1e-9):
            turn = rotations.between(own_ways[row], self.directions[row])
            self.frames[row] = rotations.product(turn, self.rotations[row])

    def row_of(self, name: Any, what: str = "the bone") -> int:
        if not isinstance(name, str) or name not in self.rows:
            hint = checks.nearest(name, self.rows)
            raise InvalidValueError(f"{self.label}: {what} is {checks.shown(name)}{hint}; name one of its bones")
        return self.rows[name]

    def joint_on(self, row: int) -> tuple[Floats, Floats]:
        """Its head and its frame, in its bone's own frame."""
        back = rotations.inverse(self.rotations[row])
        return rotations.rotate(back, self.heads[row] - self.origins[row]), rotations.product(back, self.frames[row])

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
        has_flesh = np.array([bool(len(bone.skin) or bone.props or bone.radius) for bone in self.bones])
        if self.lengths[has_flesh].sum() < SKINNED * self.lengths.sum():
            has_flesh |= [not HELPERS.search(words) for words in self.words]
        is_solid = has_flesh | [bone._wants_body for bone in self.bones]
        return (is_solid | ~is_solid.any()).tolist()

    def _find_children(self) -> None:
        is_solid = set(self.solid)
        self.solid = [row for row in _parents_first(self.parents) if row in is_solid]
        self.children: dict[int, list[int]] = {row: [] for row in (NONE, *self.solid)}  # the longest first
        self.reaches = norm(self.tails - self.heads)  # from each head, along the bones, to the farthest tail
        for row in reversed(self.solid):
            self.children[parent := self.parents[row]].insert(0, row)
            if parent != NONE:
                onward = norm(self.heads[row] - self.heads[parent]) + self.reaches[row]
                self.reaches[parent] = max(self.reaches[parent], onward)
        for children in self.children.values():
            children.sort(key=lambda row: -self.reaches[row])

    def _aim_along_limbs(self) -> None:
        """An FBX or glTF file has only joints, so its bones may come pointing any way and of any length."""
        parents = [row for row in self.solid if self.children[row]]
        onward = {row: self.heads[self.children[row][0]] - self.heads[row] for row in parents}
        onward = {row: way for row, way in onward.items() if norm(way) > TOUCHING * self.extent}
        gaps = [norm(self.heads[row] + way - self.tails[row]) / norm(way) for row, way in onward.items()]
        if len(gaps) < MIN_ASTRAY or np.median(gaps) < ASTRAY:
            return
        for row in self.solid:
            children, parent = self.children[row], self.parents[row]
            if len(children) > 2:  # hips, a chest or a hand lead on to their middle child
                ends = self.heads[children]
                spreads = norm(ends[:, None] - ends).std(axis=1, where=~np.eye(len(ends), dtype=bool))
                onward[row] = ends[spreads.argmin()] - self.heads[row]
            if row in onward and norm(onward[row]) > TOUCHING * self.extent:
                self.tails[row] = self.heads[row] + onward[row]
            elif parent != NONE:
                self.tails[row] = self.heads[row] + (self.tails[parent] - self.heads[parent]) * END_SHARE

    def _reverse_tails(self) -> None:
        """A row of bones that starts in the air, and ends on the body or leads into it, hangs from its end."""
        for first in list(self.solid):
            parent, path = self.parents[first], [first]
            if parent != NONE and self._gaps(self.heads[first], [parent])[0] < NEAR * self.extent / 2:
                continue
            is_link = self.bones[first]._is_link
            while len(below := self.children[path[-1]]) == 1 and self.bones[below[0]]._is_link == is_link:
                path += below
            if below and not (parent == NONE and is_link and not self.bones[below[0]]._is_link):
                continue
            if not (body := [row for row in self.solid if row not in path and not self.bones[row]._is_link]):
                continue
            start, end = self._gaps(self.heads[first], body), self._gaps(self.tails[path[-1]], body)
            is_borne = not below or self.reaches[below[0]] > self.lengths[path].sum()
            if is_borne and end.min() < TOUCHING * self.extent < start.min() / 2:
                for row, above in zip(path, [*path[1:], below[0] if below else body[end.argmin()]], strict=True):
                    self.parents[row] = above
                for row in below:
                    self.parents[row] = NONE if row == below[0] else below[0]
                self._find_children()

    def _turn_from_parents(self) -> None:
        """A bone that touches its parent only with its tail hangs from that."""
        for row in (row for row in self.solid if self.parents[row] != NONE):
            [start], [end] = (self._gaps(ends[row], [self.parents[row]]) for ends in (self.heads, self.tails))
            if end < TOUCHING * self.extent < start / 2:
                self.heads[[row]], self.tails[[row]] = self.tails[[row]], self.heads[[row]]

    def _gaps(self, point: Floats, rows: list[int]) -> Floats:
        return distances_to_segments(point, self.heads[rows], self.tails[rows])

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
                gaps = self._gaps(self.heads[root], joined)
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
