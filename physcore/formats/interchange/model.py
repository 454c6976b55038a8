"""A scene in the terms that physics formats share: bodies with colliders, and joints with six axes."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...common import checks
from ...common.arrays import Floats
from ...common.errors import InvalidFileError, MissingExtraError, PhyscoreError, PhyscoreWarning
from ...joints.axes import FREE, Axis
from ...shapes import Shape, Visual
from ..common.documents import Table
from . import transforms

MAX_NAMED = 5  # for each cause
MAX_PIECES, MAX_VERTICES = 1_000_000, 30_000_000  # colliders and visuals in a file, and what is copied to place them
DIGITS = 12  # to which two matrices agree if they may share a shape


class Collider(NamedTuple):
    shape: Shape
    pose: Floats  # rigid, on its body
    own: Table  # keywords of `Part`


@dataclass(eq=False)
class BodyDef:
    name: str | None
    pose: Floats  # rigid
    keywords: Table = field(default_factory=dict)  # of `World.add_body`
    colliders: list[Collider] = field(default_factory=list)
    visuals: list[Visual] = field(default_factory=list)
    keys: tuple[Floats, list[Floats]] | None = None  # times, and the poses that it follows


@dataclass(eq=False)
class Constraint:
    name: str | None
    bodies: tuple[int | None, int | None]  # None is the world
    frames: tuple[Floats, Floats]  # rigid, on each
    axes: list[Axis] = field(default_factory=lambda: [FREE] * 6)  # along x, y and z, then about them
    cone: tuple[int, float] | None = None  # an axis, and the most that it may swing
    distance: Table | None = None  # keywords of `DistanceJoint`
    per_mass: set[int] = field(default_factory=set)  # the axes whose springs give an acceleration
    options: Table = field(default_factory=dict)  # keywords of `Joint`


class Gear(NamedTuple):
    name: str | None
    constraints: tuple[int, int]
    ratio: float


@dataclass(eq=False)
class Model:
    """SI units, and Z up."""

    path: Path
    world: Table = field(default_factory=dict)  # as in a scene file, as is the next
    settings: Table = field(default_factory=dict)
    bodies: list[BodyDef] = field(default_factory=list)
    constraints: list[Constraint] = field(default_factory=list)
    gears: list[Gear] = field(default_factory=list)
    exceptions: list[tuple[int, int]] = field(default_factory=list)  # bodies that do not collide
    areas: list[tuple[str | None, Collider]] = field(default_factory=list)  # with poses in the world
    omitted: dict[str, dict[str, None]] = field(default_factory=dict)  # what each cause applies to

    def omit(self, cause: str, name: object = None) -> None:
        self.omitted.setdefault(cause, {}).update({} if name is None else {checks.shown(name): None})

    def warn(self) -> None:
        """Once for each cause."""
        for cause, names in self.omitted.items():
            more = f" and {len(names) - MAX_NAMED:,} more" * (len(names) > MAX_NAMED)
            listed = f": {', '.join(list(names)[:MAX_NAMED])}{more}" * bool(names)
            warnings.warn(f"{self.path}: {cause}{listed}", PhyscoreWarning, stacklevel=4)

    def error(self, message: str) -> InvalidFileError:
        return InvalidFileError(f"{self.path}: {message}")

    @contextmanager
    def blamed(self, place: str = "") -> Iterator[None]:
        """Give the library's own refusals this file, and a place in it."""
        try:
            with np.errstate(all="ignore"):  # what overflows is refused by the checks that follow
                yield
        except (InvalidFileError, MissingExtraError, OSError):
            raise
        except PhyscoreError as error:
            raise InvalidFileError(f"{self.path}{place and ', ' + place}: {error}") from error


class Placer:
    """Puts shapes and visuals on bodies by any matrix. Equal ones are shared, and a file may ask for only so many."""

    def __init__(self, model: Model) -> None:
        self._model, self._pieces, self._vertices = model, 0, 0
        self._shapes: dict[tuple[Shape, bytes], tuple[Shape, Floats]] = {}
        self._visuals: dict[tuple[Visual, bytes], Visual] = {}

    def collider(self, shape: Shape, matrix: Floats, own: Table) -> Collider:
        if (key := (shape, _rounded(matrix))) not in self._shapes:
            pose = transforms.rigid_part(matrix)
            if ((stretch := transforms.stretch_of(matrix, pose)) != np.eye(3)).any():
                self.spend(0, len(getattr(shape, "vertices", ())))
                shape = shape._transformed(stretch)
            self._shapes[key] = shape, pose
        self.spend(1, 0)
        return Collider(*self._shapes[key], own)

    def visual(self, visual: Visual, matrix: Floats) -> Visual:
        if (key := (visual, _rounded(matrix))) not in self._visuals:
            self.spend(0, 0 if visual.vertices is None else len(visual.vertices) + len(visual.triangles))
            self._visuals[key] = visual._mapped(matrix[:3, :3], matrix[:3, 3])
        self.spend(1, 0)
        return self._visuals[key]

    def spend(self, pieces: int, vertices: int) -> None:
        self._pieces, self._vertices = self._pieces + pieces, self._vertices + vertices
        if self._pieces > MAX_PIECES or self._vertices > MAX_VERTICES:
            raise self._model.error(f"it comes to over {MAX_PIECES:,} shapes or {MAX_VERTICES:,} vertices; split it")


def _rounded(matrix: Floats) -> bytes:
    return (matrix.round(DIGITS) + 0.0).tobytes()
