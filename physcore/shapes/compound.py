"""Several shapes on one body."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from ..common import checks
from ..common.arrays import Floats
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.linalg import det, matmul, svd
from ..geometry import mass, rotations
from ..geometry.materials import OVERRIDES, RULE_FIELDS, RULES, Rule
from ..geometry.surfaces import Surface
from .base import DENSITY, Piece, Shape, require_at_most
from .plane import Plane
from .shapeless import Shapeless
from .visuals import Visual

MAX_PARTS = 100_000
OPTIONAL = {
    "friction": checks.NOT_NEGATIVE,
    "restitution": checks.FRACTION,
    "rolling_resistance": checks.NOT_NEGATIVE,
    "static_friction": checks.NOT_NEGATIVE,
    "density": checks.POSITIVE,
    "layers": checks.BITS,
    "mask": checks.BITS,
}


@dataclass(frozen=True, eq=False)
class Part:
    """A shape and its pose in a `Compound`. A material or a filter that is None is left to the body.

    A rule replaces that of the `Settings`. Of two parts' rules, the one that comes first there wins.
    """

    shape: Shape
    position: Any = (0, 0, 0)
    rotation: Any = (1, 0, 0, 0)
    _: KW_ONLY
    friction: float | None = None
    restitution: float | None = None
    rolling_resistance: float | None = None
    density: float | None = None
    static_friction: float | None = None
    friction_rule: Rule | None = None
    restitution_rule: Rule | None = None
    layers: int | None = None
    mask: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.shape, Shape) or isinstance(self.shape, Plane | Shapeless):
            raise InvalidTypeError(
                f"Part: shape is {checks.shown(self.shape)}; give any shape but a Plane or Shapeless"
            )
        if self.density is not None and self.shape._density is not None:
            raise InvalidValueError(f"Part: the parts of {self.shape!r} have their own densities; leave this one out")
        given = {name: quantity for name, quantity in OPTIONAL.items() if getattr(self, name) is not None}
        for name, quantity in (given | {"position": checks.POINT, "rotation": checks.ROTATION}).items():
            object.__setattr__(self, name, quantity.value(getattr(self, name), f"Part of {self.shape!r}", name))
        for name in RULE_FIELDS:
            if getattr(self, name) is not None:
                checks.choice(getattr(self, name), f"Part of {self.shape!r}", name, RULES)

    def _own(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*OVERRIDES, *RULE_FIELDS) if getattr(self, name) is not None}

    def _placed(self, points: Floats) -> Floats:
        return rotations.rotate(self.rotation, points) + self.position

    def _pieces(self, is_dynamic: bool) -> Iterable[Piece]:
        for geometry, center, rotation, own, _ in self.shape._pieces(is_dynamic):
            turn = rotations.product(self.rotation, rotation)
            yield Piece(geometry, self._placed(center), turn, (*self._own().items(), *own))

    def _mapped(self, matrix: Floats) -> Part:
        """By polar decomposition: the nearest rotation leaves the least to be done to the shape, often a mere scale."""
        whole = matmul(matrix, rotations.matrix(self.rotation))
        left, _, right = svd(whole)
        rotation = matmul(left, right) * np.sign(det(whole))
        shape = self.shape._transformed(matmul(rotation.T, whole))
        return replace(
            self, shape=shape, position=matmul(matrix, self.position), rotation=rotations.from_matrix(rotation)
        )


class Compound(Shape):
    """Shapes that move as one. Give each as a `Part`, or as it is. Where they overlap, mass counts twice."""

    def __init__(self, parts: Iterable[Part | Shape]) -> None:
        items = list(parts) if isinstance(parts, Iterable) else None
        if items is None or not all(isinstance(item, Part | Shape) for item in items):
            raise InvalidTypeError(f"Compound: parts is {checks.shown(parts)}; give a list of pc.Part or shapes")
        if not items:
            raise InvalidValueError("Compound: there are no parts; give at least one")
        self._parts = tuple(item if isinstance(item, Part) else Part(item) for item in items)
        self._count: int = sum(part.shape._count if isinstance(part.shape, Compound) else 1 for part in self._parts)
        require_at_most(range(self._count), MAX_PARTS, "Compound", "parts")
        self._has_mesh = any(part.shape._has_mesh for part in self._parts)

        solids = [mass.transformed(p.shape._solid, rotations.matrix(p.rotation), p.position) for p in self._parts]
        densities = [part.density or part.shape._density for part in self._parts]
        masses = [solid.volume * (density or DENSITY) for solid, density in zip(solids, densities, strict=True)]
        self._combined = mass.combined(solids, masses)
        self._density = math.fsum(masses) / self._combined.volume if any(densities) else None

    @property
    def parts(self) -> tuple[Part, ...]:
        return self._parts

    def outline(self, dynamic: bool = False) -> Floats:
        return np.concatenate([part._placed(part.shape.outline(dynamic)) for part in self._parts])

    def _arguments(self) -> dict[str, Any]:
        return {"parts": self._parts}

    def _surfaces(self) -> list[Surface]:
        return [each.placed(part.position, part.rotation) for part in self._parts for each in part.shape._surfaces()]

    def _shown(self) -> list[Visual]:
        if self._visuals:
            return super()._shown()
        poses = ((part.shape, rotations.matrix(part.rotation), part.position) for part in self._parts)
        return [each._mapped(turn, position) for shape, turn, position in poses for each in shape._shown()]

    @property
    def _solid(self) -> mass.Solid:
        return self._combined

    def _pieces(self, is_dynamic: bool) -> list[Piece]:
        return [piece for part in self._parts for piece in part._pieces(is_dynamic)]

    def _mapped(self, matrix: Floats) -> Shape:
        return Compound(part._mapped(matrix) for part in self._parts)

    def __repr__(self) -> str:
        return f"<Compound of {len(self._parts)} parts>"
