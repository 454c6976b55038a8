"""Handles to one body and to many. They hold only serial numbers."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any, Generic, Literal, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._engine import state
from ..common import checks
from ..common.arrays import Flags, Floats, Ints, frozen
from ..common.errors import InvalidIndexError, InvalidTypeError, InvalidValueError
from ..geometry import rotations as quaternions
from ..shapes import Plane, Shape, TriangleMesh, Visual
from ..storage.resizing import ScaleKeys
from ..storage.storage import Storage
from . import impulses, properties, support

T = TypeVar("T")
SCALES = checks.Quantity((3,), "one factor or three, each from 1e-4 to 1e4", 1e-4, 1e4)
Kind = Literal["dynamic", "static", "kinematic"]


class _Handle:
    __slots__ = ("_indices", "_storage")  # so that a misspelt property is an error

    def __init__(self, storage: Storage, indices: Ints) -> None:
        self._storage, self._indices = storage, indices

    def apply_force(self, force: ArrayLike, point: ArrayLike | None = None) -> None:
        """Push with `force` (N) throughout the next step, at a world point or else the centre of mass."""
        impulses.add_forces(self._storage, self._present(), *self._wrench(force, "force", point))

    def apply_torque(self, torque: ArrayLike) -> None:
        """Turn with `torque` (N·m, world axes) throughout the next step."""
        impulses.add_forces(self._storage, self._present(), 0.0, self._load(torque, "torque"))

    def apply_impulse(self, impulse: ArrayLike, point: ArrayLike | None = None) -> None:
        """Strike with `impulse` (N·s) now, at a world point or else the centre of mass."""
        impulses.add_impulses(self._storage, self._present(), *self._wrench(impulse, "impulse", point))

    def apply_angular_impulse(self, impulse: ArrayLike) -> None:
        """Add `impulse` (N·m·s, world axes) to the angular momentum now."""
        impulses.add_impulses(self._storage, self._present(), 0.0, self._load(impulse, "angular impulse"))

    def wake(self) -> None:
        """Wake up, along with everything in the same island. A body that is waiting is released, as by any push."""
        self._storage.release(self._present())

    def _load(self, value: ArrayLike, name: str) -> Floats:
        """A checked force, torque or impulse for each body. They must all be dynamic."""
        storage, indices = self._storage, self._present()
        for body in indices[storage.bodies["kind"][indices] != state.DYNAMIC][:1]:
            kind = properties.KIND_NAMES[storage.bodies["kind"][body]]
            raise InvalidValueError(f"{storage.label(body)} is {kind}, so no {name} can move it; make it dynamic")
        return self._vectors(value, name)

    def _wrench(self, value: ArrayLike, name: str, point: ArrayLike | None) -> tuple[Floats, Floats]:
        """A load, and its moment (point − centre of mass) × load."""
        linear = self._load(value, name)
        if point is None:
            return linear, np.zeros_like(linear)
        return linear, np.cross(self._vectors(point, "point") - self._storage.bodies["center"][self._present()], linear)

    def _vectors(self, value: ArrayLike, name: str) -> Floats:
        return checks.VECTOR.rows(
            value, lambda row: self._storage.label_of(self._indices[row]), name, len(self._indices)
        )

    def _present(self) -> Ints:
        """Their rows."""
        return properties.present_rows(self._storage, self._indices)

    def _sleeping(self) -> Flags:
        properties.require_known(self._storage, self._indices)
        rows = self._storage.rows_of(self._indices)
        return self._storage.sleeping(rows) & (rows != state.NONE)


class _Column(Generic[T]):
    """A property as an array, with a row for each body. Assign one value, or one for each."""

    def __init__(self, source: properties.Property, doc: str | None = None) -> None:
        self.source, self.__doc__ = source, doc

    def __get__(self, handle: _Handle | None, owner: type | None = None) -> T:
        return self if handle is None else self.read(handle)  # type: ignore[return-value]

    def __set__(self, handle: _Handle, value: Any) -> None:
        self.source.write(handle._storage, handle._indices, value)

    def read(self, handle: _Handle) -> Any:
        return frozen(self.source.read(handle._storage, handle._indices))


class _Cell(_Column[T]):
    """A property of one body."""

    def read(self, handle: _Handle) -> Any:
        [value] = frozen(self.source.decode(handle._storage.read(self.source.field, handle._present())))
        return value if isinstance(value, np.ndarray) else value.item()


class Body(_Handle):
    """One body of a world. Arrays come as read-only copies: assign a whole value to change one."""

    __slots__ = ()

    position = _Cell[Floats](properties.POSITION, "Of the origin, in m. Setting it teleports the body.")
    rotation = _Cell[Floats](properties.ROTATION, "A unit quaternion (w, x, y, z).")
    kind = _Cell[Kind](properties.KIND, "Forces move a dynamic body, only you a kinematic one, nothing a static one.")
    mass = _Cell[float](properties.MASS, "kg. The inertia follows it.")
    friction = _Cell[float](properties.FRICTION, "Coulomb's coefficient.")
    static_friction = _Cell[float](properties.STATIC_FRICTION, "It applies until a contact slips, if it is higher.")
    restitution = _Cell[float](properties.RESTITUTION, "Rebound speed over impact speed, 0 to 1.")
    bounce_gain = _Cell[float](properties.BOUNCE_GAIN, "Multiplies the restitution of its pairs: a bumper's is over 1.")
    linear_velocity = _Cell[Floats](properties.LINEAR_VELOCITY, "Of the centre of mass, in m/s.")
    angular_velocity = _Cell[Floats](properties.ANGULAR_VELOCITY, "rad/s, about the world's axes.")
    linear_damping = _Cell[float](properties.LINEAR_DAMPING, "1/s: velocity falls as exp(-damping × time).")
    angular_damping = _Cell[float](properties.ANGULAR_DAMPING, "The same for spin.")
    gravity_scale = _Cell[float](properties.GRAVITY_SCALE, "Multiplies the gravity of the world and of areas.")
    field_scale = _Cell[float](properties.FIELD_SCALE, "Multiplies what force fields do to it.")
    rolling_resistance = _Cell[float](properties.ROLLING_RESISTANCE, "Torque against rolling, over load × radius.")
    surface_velocity = _Cell[Floats](properties.SURFACE_VELOCITY, "m/s in its own axes: the belt of a conveyor.")
    absorption = _Cell[float](properties.ABSORPTION, "The share that it stops of a field that has `sheltering`.")
    layers = _Cell[int](properties.LAYERS, "A bit for each of the 32 layers that it is on.")
    mask = _Cell[int](properties.MASK, "The layers that it collides with. Each body must be in the other's mask.")
    lock_position = _Cell[Flags](properties.LOCK_POSITION, "World axes along which the centre of mass cannot move.")
    lock_rotation = _Cell[Flags](properties.LOCK_ROTATION, "World axes about which the body cannot turn.")
    follow_strength = _Cell[float](properties.FOLLOW_STRENGTH, "0 to 1: how firmly it keeps to its track if dynamic.")
    follow_position = _Cell[float](properties.FOLLOW_POSITION, "The share of that strength that holds its position.")
    follow_rotation = _Cell[float](properties.FOLLOW_ROTATION, "And the share that holds its rotation.")
    follow_acceleration = _Cell[float](properties.FOLLOW_ACCELERATION, "m/s²: the hardest that its track pulls it.")
    let_go_distance = _Cell[float](properties.LET_GO_DISTANCE, "m from its track, past which it stops following.")
    let_go_speed = _Cell[float](properties.LET_GO_SPEED, "m/s: so does a hit that is faster than this.")
    tone = _Cell[float](properties.TONE, "0 to 1: of the muscle in each `LimbJoint` whose `body_b` it is.")
    death_time = _Cell[float](properties.DEATH_TIME, "The world's time at which it is removed.")

    @property
    def index(self) -> int:
        """Its row in the world's arrays and in recordings."""
        return int(self._indices[0])

    @property
    def name(self) -> str | None:
        properties.require_known(self._storage, self._indices)
        return self._storage.names[self.index]

    @property
    def shape(self) -> Shape:
        properties.require_known(self._storage, self._indices)
        return self._storage.shapes[self.index]

    @property
    def visuals(self) -> tuple[Visual, ...]:
        """What is shown in place of its shape. Setting them gives it a copy of that shape."""
        return self.shape.visuals

    @visuals.setter
    def visuals(self, value: Iterable[Visual] | Visual) -> None:
        self._storage.shapes[self.index] = self.shape.with_visuals(*value if isinstance(value, Iterable) else [value])

    @property
    def center_of_mass(self) -> Floats:
        """In the body's own frame, in m."""
        return frozen(self._storage.read("local_center", self._present())[0])

    @property
    def inertia(self) -> Floats:
        """The 3 × 3 tensor about the centre of mass, in the body's own axes, in kg·m²."""
        return frozen(impulses.local_inertia(self._storage, self._present())[0])

    @property
    def is_sleeping(self) -> bool:
        self._present()
        return bool(self._sleeping()[0])

    @property
    def is_removed(self) -> bool:
        storage = self._storage
        return self.index >= len(storage.names) or bool(
            properties.is_removed(storage, storage.rows_of(self._indices))[0]
        )

    @property
    def birth_time(self) -> float | None:
        """The world's time at which it will come to exist, if it has yet to."""
        return float(self._storage.read("birth_time", self._present())[0]) or None

    @property
    def has_let_go(self) -> bool:
        """Of its track. It takes hold again with the next `follow`, or once `follow_strength` has been 0."""
        return bool(self._storage.read("has_let_go", self._present())[0])

    @property
    def is_held(self) -> bool:
        """Whether it was added `held`, and nothing has released it yet."""
        return bool(self._storage.read("waits", self._present())[0] & state.UNTIL_RELEASED)

    @property
    def waits_for_touch(self) -> bool:
        """Whether it was added `asleep`, and nothing has released it yet."""
        return bool(self._storage.read("waits", self._present())[0] & state.UNTIL_HIT)

    @property
    def release_time(self) -> float | None:
        """The world's time that it is still waiting for."""
        row = self._storage.bodies[self._present()[0]]
        return float(row["release_time"]) if row["waits"] & state.UNTIL_TIME else None

    @property
    def pose_keys(self) -> tuple[Floats, Floats, Floats] | None:
        """The times, positions and rotations that it follows."""
        if self._storage.read("track", self._present())[0] == state.NONE:
            return None
        keys = frozen(self._storage.pose_keys(self._row).copy())
        return keys["time"], keys["position"], keys["rotation"]

    @property
    def vertex_keys(self) -> tuple[Floats, Floats] | None:
        """The times that it deforms through, and its shape's `vertices` at each."""
        deformation = self._storage.deformations.get(self._row)
        return (deformation.times, frozen(deformation.keys[:, self.shape._geometry.sources])) if deformation else None

    @property
    def parent(self) -> Body | None:
        """The body in whose frame its `pose_keys` are."""
        parent = self._storage.parents.get(self._row) if self.pose_keys else None
        return None if parent is None else body_at(self._storage, parent)

    @property
    def scale_keys(self) -> tuple[Floats, Floats] | None:
        """The times that it resizes through, and its scale (times, 3) at each."""
        return self._storage.scale_keys.get(self._row)

    @property
    def scale(self) -> Floats:
        """Of its `shape` now, along its own axes."""
        keys = self._storage.scale_keys.get(self._row)
        return frozen(keys.at(float(self._storage.tables.head["time"])).copy() if keys else np.ones(3))

    def is_supported(self, max_slope: float = math.pi / 4) -> bool:
        """Whether, in the last step it was awake for, it rested on a surface within `max_slope` (rad) of level."""
        slope = checks.NOT_NEGATIVE.number(max_slope, self._storage.label(self._row), "max_slope")
        return support.is_supported(self._storage, self._row, slope)

    def follow(
        self, times: ArrayLike, positions: ArrayLike, rotations: ArrayLike | None = None, *, parent: Body | None = None
    ) -> None:
        """Move through poses at increasing world `times` (s), holding the first and the last.

        A kinematic body jumps onto the track now, and each time it becomes kinematic. A dynamic one is pulled towards
        it by its `follow_strength`. Setting its pose or velocity takes it off for good. With a `parent`, the poses are
        in that body's frame.
        """
        if self.kind == "static":
            label = self._storage.label_of(self.index)
            raise InvalidValueError(f"{label} is static, so it cannot follow a track; use kind='kinematic'")
        self._follow(times, positions, rotations, parent)

    def deform(self, times: ArrayLike, vertices: ArrayLike) -> None:
        """Move a `TriangleMesh`'s vertices through keys at increasing world `times` (s), holding the ends.

        `vertices` is (times, n, 3), in the body's frame and in the order that the mesh was given.
        """
        label, shape = self._storage.label(self._row), self.shape
        if not isinstance(shape, TriangleMesh) or self.kind == "static":
            raise InvalidValueError(f"{label} cannot deform; give it a TriangleMesh and kind='kinematic' or 'dynamic'")
        if self.scale_keys:
            raise InvalidValueError(f"{label} resizes, so it cannot deform too; scale the vertices instead")
        key_times, count = checks.times(times, label), len(shape._given_vertices)
        advice = f"the mesh's {count} vertices, each three finite coordinates within 1e7 m"
        key = checks.Quantity((count, 3), advice, checks.POINT.low, checks.POINT.high)
        keys = key.rows(vertices, label, "vertices", len(key_times))
        self._storage.deform(self._fixed_row(label), frozen(key_times), frozen(keys))

    def resize(self, times: ArrayLike, scales: ArrayLike) -> None:
        """Scale its shape through keys at increasing world `times` (s), holding the ends. It pushes what it touches.

        `scales` has one factor for each key, or three along its own axes. Its mass and its spin stay as they are.
        """
        label = self._storage.label(self._row)
        if isinstance(self.shape, Plane):
            raise InvalidValueError(f"{label} is a Plane, which has no size to change; give it a Box")
        if self.vertex_keys:
            raise InvalidValueError(f"{label} deforms, so it cannot resize too; scale its vertices instead")
        key_times = checks.times(times, label)
        factors = checks.NUMBER.rows(scales, label, "scales") if np.ndim(np.array(scales, object)) == 1 else None
        keys = SCALES.rows(
            scales if factors is None else np.outer(factors, np.ones(3)), label, "scales", len(key_times)
        )
        self._storage.resize(self._row, ScaleKeys(frozen(key_times), frozen(keys.copy())))

    def _follow(
        self, times: ArrayLike, positions: ArrayLike, rotations: ArrayLike | None = None, parent: Body | None = None
    ) -> None:
        label, held = self._storage.label_of(self.index), self.rotation
        if parent is not None:
            self._require_parent(parent)
            held = quaternions.product(quaternions.inverse(parent.rotation), held)
        key_times = checks.times(times, label)
        places = checks.VECTOR.rows(positions, label, "positions", len(key_times))
        turns = checks.ROTATION.rows(held if rotations is None else rotations, label, "rotations", len(places))
        frame = None if parent is None else parent._fixed_row(label)
        self._storage.set_track(self._row, key_times, places, quaternions.continuous(turns), frame)

    @property
    def _row(self) -> int:
        return int(self._present()[0])

    def _fixed_row(self, owner: str) -> int:
        return int(properties.fixed_rows(self._storage, self._indices, owner)[0])

    def _require_parent(self, parent: Any) -> None:
        label = self._storage.label_of(self.index)
        if not isinstance(parent, Body) or parent._storage is not self._storage:
            raise InvalidTypeError(f"{label}: parent is {checks.shown(parent)}; give a body of the same world")
        ancestor: Body | None = parent
        while ancestor is not None:
            if ancestor == self:
                raise InvalidValueError(f"{label} would be its own ancestor; give another parent")
            ancestor = ancestor.parent

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Body) and other._storage is self._storage and other.index == self.index

    def __hash__(self) -> int:
        return self.index

    def __repr__(self) -> str:
        if self.index >= len(self._storage.names):
            return f"<removed body {self.index}>"
        return f"<{'removed' if self.is_removed else self.kind} {self._storage.label_of(self.index)}: {self.shape}>"


def body_at(storage: Storage, row: Any) -> Body:
    return Body(storage, storage.serials_at(np.array([row], np.int64)))


class Bodies(_Handle):
    """Many bodies, read and written as arrays. Index it as you would an array, for one `Body` or fewer `Bodies`."""

    __slots__ = ()

    positions = _Column[Floats](properties.POSITION)
    rotations = _Column[Floats](properties.ROTATION)
    kinds = _Column[NDArray[np.str_]](properties.KIND)
    masses = _Column[Floats](properties.MASS)
    frictions = _Column[Floats](properties.FRICTION)
    static_frictions = _Column[Floats](properties.STATIC_FRICTION)
    restitutions = _Column[Floats](properties.RESTITUTION)
    bounce_gains = _Column[Floats](properties.BOUNCE_GAIN)
    linear_velocities = _Column[Floats](properties.LINEAR_VELOCITY)
    angular_velocities = _Column[Floats](properties.ANGULAR_VELOCITY)
    linear_dampings = _Column[Floats](properties.LINEAR_DAMPING)
    angular_dampings = _Column[Floats](properties.ANGULAR_DAMPING)
    gravity_scales = _Column[Floats](properties.GRAVITY_SCALE)
    field_scales = _Column[Floats](properties.FIELD_SCALE)
    rolling_resistances = _Column[Floats](properties.ROLLING_RESISTANCE)
    surface_velocities = _Column[Floats](properties.SURFACE_VELOCITY)
    absorptions = _Column[Floats](properties.ABSORPTION)
    layers = _Column[Ints](properties.LAYERS)
    masks = _Column[Ints](properties.MASK)
    follow_strengths = _Column[Floats](properties.FOLLOW_STRENGTH)
    follow_positions = _Column[Floats](properties.FOLLOW_POSITION)
    follow_rotations = _Column[Floats](properties.FOLLOW_ROTATION)
    follow_accelerations = _Column[Floats](properties.FOLLOW_ACCELERATION)
    let_go_distances = _Column[Floats](properties.LET_GO_DISTANCE)
    let_go_speeds = _Column[Floats](properties.LET_GO_SPEED)
    tones = _Column[Floats](properties.TONE)
    death_times = _Column[Floats](properties.DEATH_TIME)

    @property
    def indices(self) -> Ints:
        return frozen(self._indices.copy())

    @property
    def is_sleeping(self) -> Flags:
        return frozen(self._sleeping())

    def __len__(self) -> int:
        return len(self._indices)

    def __iter__(self) -> Iterator[Body]:
        return (Body(self._storage, index) for index in self._indices[:, None])

    @overload
    def __getitem__(self, which: int | np.integer[Any]) -> Body: ...
    @overload
    def __getitem__(self, which: slice | list[int] | Ints | Flags) -> Bodies: ...
    def __getitem__(self, which: Any) -> Body | Bodies:
        try:
            chosen = self._indices[which]
        except (IndexError, ValueError, TypeError):
            chosen = None
        if chosen is None or chosen.ndim > 1:
            raise InvalidIndexError(
                f"there is no body {checks.shown(which)} among these {len(self)}; "
                "give an index in range, a slice, a list of indices or a mask"
            )
        return Bodies(self._storage, chosen) if chosen.ndim else Body(self._storage, np.array([chosen]))

    def __repr__(self) -> str:
        return f"<{len(self)} bodies>"
