"""The properties of a body, each declared once for `add_body`, `Body` and `Bodies`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._engine import state
from ..common import checks
from ..common.arrays import Flags, Floats, Ints, Rows
from ..common.errors import InvalidValueError, RemovedError
from ..storage.lives import set_deaths
from ..storage.storage import KINDS, Storage

GAIN = checks.Quantity((), "a number from 1 to 100", low=1, high=100)
KIND_NAMES = np.array(["removed", "static", "kinematic", "dynamic"])


@dataclass(frozen=True)
class Property:
    name: str
    field: str  # of Body or Collider
    quantity: checks.Quantity
    edit: int  # what the engine must do when it changes

    def encode(self, value: Any, owner: checks.Owner, count: int) -> Rows:
        return self.quantity.rows(value, owner, self.name, count)

    def decode(self, rows: Rows) -> Rows:
        return rows

    def read(self, storage: Storage, serials: Ints) -> Rows:
        """A removed body has NaN, or else zero."""
        require_known(storage, serials)
        rows = storage.rows_of(serials)
        values = storage.read(self.field, rows)
        values[is_removed(storage, rows)] = np.nan if values.dtype == np.float64 else 0
        return self.decode(values)

    def write(self, storage: Storage, serials: Ints, value: Any) -> None:
        indices = present_rows(storage, serials)
        self.store(storage, indices, self.encode(value, lambda row: storage.label(indices[row]), len(indices)))

    def store(self, storage: Storage, indices: Ints, rows: Rows) -> None:
        storage.write(self.field, indices, rows, self.edit)


class _Motion(Property):
    """Setting a pose or a velocity takes a body off its track."""

    def store(self, storage: Storage, indices: Ints, rows: Rows) -> None:
        changed = (storage.read(self.field, indices) != rows).any(axis=1)  # only these are woken
        super().store(storage, indices[changed], rows[changed])
        storage.bodies["track"][indices[changed]] = state.NONE


class _Velocity(_Motion):
    def store(self, storage: Storage, indices: Ints, rows: Rows) -> None:
        require_still(storage.read("kind", indices), rows, lambda row: storage.label(indices[row]), self.name)
        super().store(storage, indices, rows)


class _Strength(Property):
    def store(self, storage: Storage, indices: Ints, rows: Rows) -> None:
        super().store(storage, indices, rows)
        storage.bodies["has_let_go"][indices[rows == 0]] = False


class _Death(Property):
    def store(self, storage: Storage, indices: Ints, rows: Rows) -> None:
        set_deaths(storage, indices, rows)


class _Lock(Property):
    def encode(self, value: Any, owner: checks.Owner, count: int) -> Rows:
        return 1 - super().encode([value] * 3 if isinstance(value, bool) else value, owner, count)

    def decode(self, rows: Rows) -> Rows:
        return rows == 0


class _Bits(Property):
    def encode(self, value: Any, owner: checks.Owner, count: int) -> Rows:
        return super().encode(value, owner, count).astype(np.int64).astype(np.uint32).view(np.int32)

    def decode(self, rows: Rows) -> Rows:
        return rows.view(np.uint32)


class _Kind(Property):
    def encode(self, value: Any, owner: checks.Owner, count: int) -> Rows:
        names = np.asarray(value, dtype=object)
        group = owner if isinstance(owner, str) else "bodies"
        label = owner if callable(owner) and names.size <= count else lambda row: group
        codes = [KINDS[checks.choice(name, label(row), "kind", KINDS)] for row, name in enumerate(names.ravel())]
        return super().encode(np.reshape(codes, names.shape), owner, count)

    def decode(self, rows: Rows) -> Rows:
        return KIND_NAMES[rows]

    def store(self, storage: Storage, indices: Ints, rows: Rows) -> None:
        is_plane = storage.read("shape_kind", indices) == state.PLANE
        require_movable(rows, is_plane, lambda row: storage.label(indices[row]))
        changed = storage.read("kind", indices) != rows
        for body in storage.deformations.keys() & indices[changed & (rows == state.STATIC)].tolist():
            raise InvalidValueError(f"{storage.label(body)} deforms, so it cannot be static; use kind='kinematic'")
        storage.set_kinds(indices[changed], rows[changed])
        resumes = changed & (rows == state.KINEMATIC) & (storage.read("track", indices) != state.NONE)
        for body in indices[resumes]:
            storage.jump_to_track(body)
        for field in ("linear_velocity", "angular_velocity"):
            storage.bodies[field][indices[rows == state.STATIC]] = 0


POSITION = _Motion("position", "position", checks.VECTOR, state.PLACED)
ROTATION = _Motion("rotation", "rotation", checks.ROTATION, state.PLACED)
KIND = _Kind("kind", "kind", checks.Quantity((), "'static', 'kinematic' or 'dynamic'"), state.PLACED)
MASS = Property("mass", "mass", checks.POSITIVE, state.WOKEN)
FRICTION = Property("friction", "friction", checks.NOT_NEGATIVE, state.RETUNED)
STATIC_FRICTION = Property("static_friction", "static_friction", checks.NOT_NEGATIVE, state.RETUNED)
RESTITUTION = Property("restitution", "restitution", checks.FRACTION, state.RETUNED)
LINEAR_VELOCITY = _Velocity("linear_velocity", "linear_velocity", checks.VECTOR, state.WOKEN)
ANGULAR_VELOCITY = _Velocity("angular_velocity", "angular_velocity", checks.VECTOR, state.WOKEN)
LINEAR_DAMPING = Property("linear_damping", "linear_damping", checks.NOT_NEGATIVE, state.WOKEN)
ANGULAR_DAMPING = Property("angular_damping", "angular_damping", checks.NOT_NEGATIVE, state.WOKEN)
GRAVITY_SCALE = Property("gravity_scale", "gravity_scale", checks.NUMBER, state.WOKEN)
FIELD_SCALE = Property("field_scale", "field_scale", checks.NOT_NEGATIVE, state.WOKEN)
ROLLING_RESISTANCE = Property("rolling_resistance", "rolling_resistance", checks.NOT_NEGATIVE, state.RETUNED)
BOUNCE_GAIN = Property("bounce_gain", "bounce_gain", GAIN, state.RETUNED)
ABSORPTION = Property("absorption", "absorption", checks.FRACTION, state.WOKEN)
SURFACE_VELOCITY = Property("surface_velocity", "surface_velocity", checks.VECTOR, state.RETUNED)
LAYERS = _Bits("layers", "layers", checks.BITS, state.PLACED)
MASK = _Bits("mask", "mask", checks.BITS, state.PLACED)
LOCK_POSITION = _Lock("lock_position", "linear_freedom", checks.SWITCHES, state.WOKEN)
LOCK_ROTATION = _Lock("lock_rotation", "angular_freedom", checks.SWITCHES, state.WOKEN)
FOLLOW_STRENGTH = _Strength("follow_strength", "follow_strength", checks.FRACTION, state.WOKEN)
FOLLOW_POSITION = Property("follow_position", "follow_position", checks.FRACTION, state.WOKEN)
FOLLOW_ROTATION = Property("follow_rotation", "follow_rotation", checks.FRACTION, state.WOKEN)
FOLLOW_ACCELERATION = Property("follow_acceleration", "follow_acceleration", checks.POSITIVE, state.WOKEN)
LET_GO_DISTANCE = Property("let_go_distance", "let_go_distance", checks.LIMIT, state.WOKEN)
LET_GO_SPEED = Property("let_go_speed", "let_go_speed", checks.CEILING, state.WOKEN)
TONE = Property("tone", "tone", checks.FRACTION, state.WOKEN)
DEATH_TIME = _Death("death_time", "death_time", checks.CEILING, 0)

BY_NAME = {value.name: value for value in list(globals().values()) if isinstance(value, Property)}


def require_known(storage: Storage, serials: Ints) -> None:
    if len(serials) and serials.max() >= len(storage.names):
        raise RemovedError(f"body {serials.max()} was added after the snapshot that was restored; add it again")


def is_removed(storage: Storage, rows: Ints) -> Flags:
    """Of what `Storage.rows_of` gives."""
    return (rows == state.NONE) | (storage.tables["bodies"]["kind"][rows] == state.REMOVED)


def present_rows(storage: Storage, serials: Ints) -> Ints:
    require_known(storage, serials)
    rows = storage.rows_of(serials)
    for serial in serials[is_removed(storage, rows)][:1]:
        raise RemovedError(f"{storage.label_of(serial)} was removed from its world; add a new body in its place")
    return rows


def fixed_rows(storage: Storage, serials: Ints, owner: str) -> Ints:
    """For something that is to hold on to these bodies. Their rows never change again."""
    rows = present_rows(storage, serials)
    for row in rows[storage.bodies["birth_time"][rows] > 0][:1]:
        raise InvalidValueError(f"{owner}: {storage.label(row)} is not born yet; do this after its birth_time")
    storage.fix_rows(rows)
    return rows


def require_still(kinds: Rows, velocities: Floats, label: Any, name: str) -> None:
    for row in np.flatnonzero((kinds == state.STATIC) & velocities.any(axis=1))[:1]:
        raise InvalidValueError(
            f"{label(row)}: {name} is {checks.shown(velocities[row])}, but a static body cannot move; "
            "use kind='kinematic'"
        )


def require_movable(kinds: Rows, is_plane: Flags | bool, label: Any) -> None:
    for row in np.flatnonzero((kinds == state.DYNAMIC) & is_plane)[:1]:
        raise InvalidValueError(f"{label(row)}: a Plane cannot be dynamic; use kind='static' or 'kinematic'")
