"""Sources of new bodies."""

from __future__ import annotations

import inspect
import math
from array import array
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..bodies import properties as body_properties
from ..bodies.attachments import Setting, instance_of
from ..bodies.body import Bodies, Body
from ..common import checks
from ..common.arrays import Floats, Ints, Rows, frozen
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.linalg import norm
from ..destruction.glue import Glue
from ..geometry.sampling import hashed
from ..shapes import Box, Plane, Shape
from ..storage.storage import Storage
from .carried import Carried
from .debris import Cracks
from .regions import places_in

SIZES = 9  # of each shape, when they vary
STREAM = 0.25  # s of flight that its outline shows
ROUNDING = 1e-6  # of a birth
RATE = checks.Quantity((), "a number of bodies a second, from 0 to 1e9", 0, 1e9)
CONE = checks.Quantity((), "an angle from 0 to pi radians", 0, math.pi + 1e-6)
VARIATION = checks.Quantity((), "a share from 0 to 0.95", 0, 0.95)
PROPERTIES = (
    *("density", "mass", "friction", "static_friction", "restitution", "bounce_gain", "rolling_resistance"),
    "gravity_scale",
    *("linear_damping", "angular_damping", "layers", "mask", "lock_position", "lock_rotation"),
)
BIRTH = np.dtype([("body", "i8"), ("shape", "i8"), ("scale", "f8")])


class Emitter(Carried):
    """Makes `rate` dynamic bodies a second, each with one of `shapes`. A birth waits while its place is taken.

    They are born at `position`, or anywhere in a `region` about it, or standing on that region's surface. Velocities
    are in the emitter's frame. `properties` are keywords of `add_body`, such as `friction` or `density`.

    Given `glues`, it makes chips on their cracks instead, and `rate` is for each m² that breaks.
    """

    rotation = Setting[Floats](checks.ROTATION.value)
    scale = Setting[Floats](checks.scale, "Of its region, along its own axes.")
    rate = Setting[float](RATE.value)
    lifetime = Setting[float](checks.LIMIT.value, "s from a body's birth until it is removed.")
    limit = Setting[float](checks.CEILING.value, "The most bodies that it makes in all.")
    linear_velocity = Setting[Floats](checks.VECTOR.value)
    normal_speed = Setting[float](checks.NUMBER.value, "m/s away from the surface, on top of that.")
    spread = Setting[float](CONE.value, "rad: the most by which a velocity is turned, at random.")
    speed_variation = Setting[float](checks.FRACTION.value, "The share by which a speed may be more or less.")
    angular_velocity = Setting[Floats](checks.VECTOR.value)
    spin_variation = Setting[float](checks.NOT_NEGATIVE.value, "rad/s: the most that is added, about any axis.")
    random_rotation = Setting[bool](checks.SWITCH.value)

    def __init__(
        self,
        shapes: Shape | Iterable[Shape],
        *,
        position: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = (1, 0, 0, 0),
        scale: ArrayLike = (1, 1, 1),
        rate: float = 10.0,
        lifetime: float = math.inf,
        limit: float = math.inf,
        linear_velocity: ArrayLike = (0, 0, 0),
        normal_speed: float = 0.0,
        spread: float = 0.0,
        speed_variation: float = 0.0,
        angular_velocity: ArrayLike = (0, 0, 0),
        spin_variation: float = 0.0,
        random_rotation: bool = False,
        size_variation: float = 0.0,
        region: Shape | None = None,
        on_surface: bool = False,
        glues: Glue | Iterable[Glue] = (),
        seed: int = 0,
        body: Body | None = None,
        enabled: bool = True,
        name: str | None = None,
        **properties: Any,
    ) -> None:
        given = {key: value for key, value in locals().items() if isinstance(getattr(Emitter, key, None), Setting)}
        super().__init__(name, body)
        label = self._label
        self._shapes = _listed(shapes)
        for key, each in ("shapes", self._shapes), ("region", [region] * (region is not None)):
            if not self._shapes or not all(isinstance(one, Shape) and not isinstance(one, Plane) for one in each):
                raise InvalidTypeError(f"{label}: {key} is {checks.shown(each)}; give any shape but a Plane")
        self._region, self._on_surface = region, checks.SWITCH.value(on_surface, label, "on_surface")
        if self._on_surface and region is None:
            raise InvalidValueError(f"{label} is on_surface, but has no region; give it one")
        self._cracks = Cracks([instance_of(Glue)(each, label, "glues") for each in _listed(glues)])
        if self.glues and (region or body):
            raise InvalidValueError(f"{label} emits at the cracks of its glues; give it no region and no body")
        self._size_variation = VARIATION.number(size_variation, label, "size_variation")
        self._seed, self._properties = checks.seed(seed, label, "seed"), _checked(properties, self._shapes, label)
        self._change(**given)
        self._places = places_in(region, self._on_surface, label)
        self._scales = 1 + self._size_variation * np.linspace(-1, 1, SIZES if self._size_variation else 1)
        self._kinds = [shape if scale == 1 else shape.scaled(scale) for shape in self._shapes for scale in self._scales]
        self._radii = np.array([radius_of(shape) for shape in self._kinds])
        self._bounds = np.array([self._places[0].min(axis=0), self._places[0].max(axis=0)])
        self._born, self._due = array("q"), 0.0  # serial numbers, and how many births have fallen due

    @property
    def shapes(self) -> tuple[Shape, ...]:
        return self._shapes

    @property
    def region(self) -> Shape | None:
        return self._region

    @property
    def on_surface(self) -> bool:
        return self._on_surface

    @property
    def glues(self) -> tuple[Glue, ...]:
        return self._cracks.glues

    @property
    def size_variation(self) -> float:
        """The share by which a body may be larger or smaller than its shape."""
        return self._size_variation

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def properties(self) -> Mapping[str, Any]:
        return MappingProxyType(self._properties)

    @property
    def bodies(self) -> Bodies:
        """All that it has made, in order, removed ones too."""
        return Bodies(self._storage or Storage(), np.array(self._born, np.int64))

    @property
    def births(self) -> Rows:
        """A row for each of those: body, shape (an index into `shapes`) and scale."""
        rows = np.zeros(len(self._born), BIRTH)
        shapes, sizes = np.divmod(self._kinds_of(np.arange(len(rows))), len(self._scales))
        rows["body"], rows["shape"], rows["scale"] = self._born, shapes, self._scales[sizes]
        return frozen(rows)

    @property
    def waiting(self) -> int:
        """The births that are due, but whose place is taken."""
        return max(math.floor(min(self._due + ROUNDING, self.limit)) - len(self._born), 0)

    @property
    def _is_pending(self) -> bool:
        is_running = self.rate > 0 and len(self._born) + 1 <= self.limit and not self.glues
        return self._is_on and (self.waiting > 0 or is_running)

    def _add_row(self, storage: Storage, index: int) -> None:
        super()._add_row(storage, index)
        for glue in (each for each in self.glues if each._storage is not storage):
            raise InvalidValueError(f"{self._label}: {glue._label} is not in this world; add it first")

    def _adopt(self, serials: Ints) -> None:
        self._born.extend(serials.tolist())
        if self.glues and self._storage:
            rows = self._storage.rows_of(serials)
            self._storage.nodes()["is_chip"][rows[rows >= 0]] = True

    def _outline(self) -> Floats:
        """The box around the births, and a line for their velocity."""
        low, high = np.sort(self._bounds * self.scale, axis=0) + np.array([[-1], [1]]) * self._radii.max()
        stream = (low + high) / 2 + np.outer((0, STREAM), self.linear_velocity)
        return np.concatenate([Box(high - low, (low + high) / 2).outline(), stream[None]])

    def _kinds_of(self, numbers: Ints) -> Ints:
        """A birth's shape and size depend only on its number, so that waiting favours none."""
        return (hashed(self._seed, numbers) * len(self._kinds)).astype(np.int64)


KEYWORDS = [name for name in inspect.signature(Emitter).parameters if name != "properties"]


def _listed(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, Iterable) else (given,)


def radius_of(shape: Shape) -> float:
    """About its origin."""
    return max(float(norm(piece.center)) + piece.geometry.radius for piece in shape._pieces(False))


def _checked(given: dict[str, Any], shapes: tuple[Shape, ...], owner: str) -> dict[str, Any]:
    values = {}
    for key, value in given.items():
        checks.choice(key, owner, "a keyword", (*KEYWORDS, *PROPERTIES))
        source = body_properties.BY_NAME.get(key)
        rows = source.decode(source.encode(value, owner, 1)) if source else checks.POSITIVE.rows(value, owner, key, 1)
        values[key] = rows[0].tolist()
    if "density" in values and ("mass" in values or any(shape._density for shape in shapes)):
        raise InvalidValueError(f"{owner} has a density, and also a mass or parts with densities; give only one")
    return values
