"""Hinges and sliders, read and driven as arrays."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..common import checks
from ..common.arrays import Floats, frozen
from ..common.errors import InvalidIndexError, InvalidTypeError, InvalidValueError
from .axes import Motor
from .coordinates import Coordinates, measure
from .named import HingeJoint, SliderJoint
from .posing import Axial, change_speeds, move

LEEWAY = 0.01  # rad or m past a limit, so that positions that were read can be set again


class Joints:
    """Some hinges and sliders of one world. Each array has a value for each, and one value sets them all.

    Units are rad and N·m for a hinge, and m and N for a slider. Setting `targets`, `target_speeds` or `torques` gives
    each joint a `Motor`, within `max_speeds` and `max_torques`, which acts until it is given another.
    """

    __slots__ = ("_joints", "_max_speeds", "_max_torques", "_turns")

    def __init__(
        self, joints: Iterable[Axial], *, max_speeds: ArrayLike = math.inf, max_torques: ArrayLike = math.inf
    ) -> None:
        self._joints = tuple(joints) if isinstance(joints, Iterable) else (joints,)
        for joint in self._joints:
            if not isinstance(joint, HingeJoint | SliderJoint):
                raise InvalidTypeError(f"Joints: {checks.shown(joint)} has no one axis; give hinges and sliders")
            if joint._storage is None or joint._storage is not self._joints[0]._storage:
                raise InvalidValueError(f"Joints: {joint} is in another world, or in none; add them all to one")
        if len(set(self._joints)) < len(self._joints):
            raise InvalidValueError("Joints: a joint is there twice; give each once")
        self._turns = np.array([isinstance(joint, HingeJoint) for joint in self._joints], bool)
        self.max_speeds, self.max_torques = max_speeds, max_torques

    @property
    def names(self) -> tuple[str | None, ...]:
        return tuple(joint.name for joint in self._joints)

    @property
    def limits(self) -> Floats:
        """(n, 2), and infinite where there are none."""
        return frozen(np.reshape([joint.limits or (-math.inf, math.inf) for joint in self._joints], (-1, 2)))

    @property
    def max_speeds(self) -> Floats:
        """At which they may be driven."""
        return self._max_speeds

    @max_speeds.setter
    def max_speeds(self, value: ArrayLike) -> None:
        self._max_speeds = frozen(self._each(value, "max_speeds", checks.CEILING).copy())

    @property
    def max_torques(self) -> Floats:
        """With which they may be driven."""
        return self._max_torques

    @max_torques.setter
    def max_torques(self, value: ArrayLike) -> None:
        self._max_torques = frozen(self._each(value, "max_torques", checks.CEILING).copy())

    @property
    def positions(self) -> Floats:
        """Setting them teleports whatever hangs on each joint, and turns what is geared to it."""
        return frozen(self._measured().positions)

    @positions.setter
    def positions(self, value: ArrayLike) -> None:
        positions, (lower, upper) = self._each(value, "positions"), self.limits.T
        for place in np.flatnonzero(np.abs(positions - positions.clip(lower, upper)) > LEEWAY):
            joint = self._joints[place]
            raise InvalidValueError(f"Joints: {joint} cannot be at {positions[place]:g}; keep within {joint.limits}")
        move(dict(zip(self._joints, positions - self.positions, strict=True)))

    @property
    def speeds(self) -> Floats:
        """Setting them changes the velocities of those bodies likewise."""
        return frozen(self._measured().speeds)

    @speeds.setter
    def speeds(self, value: ArrayLike) -> None:
        change_speeds(dict(zip(self._joints, self._each(value, "speeds") - self.speeds, strict=True)))

    @property
    def torques(self) -> Floats:
        """That each one's motor gave at the end of the last step. Set them to drive by torque."""
        return frozen(self._measured().torques)

    @torques.setter
    def torques(self, value: ArrayLike) -> None:
        torques = self._each(value, "torques")
        speeds = np.copysign(np.minimum(self._max_speeds, checks.LARGEST), torques)
        forces = np.minimum(np.abs(torques), self._max_torques)
        self._drive(Motor(speed=speed, max_force=force) for speed, force in zip(speeds, forces, strict=True))

    @property
    def targets(self) -> Floats:
        """The positions that their motors go to and hold, or NaN."""
        motors = (joint.motor for joint in self._joints)
        return frozen(np.array([motor and motor.target for motor in motors], float))

    @targets.setter
    def targets(self, value: ArrayLike) -> None:
        limits = zip(self._each(value, "targets"), self._max_speeds, self._max_torques, strict=True)
        self._drive(
            Motor(target=target, speed=speed if speed < checks.LARGEST else None, max_force=force)
            for target, speed, force in limits
        )

    @property
    def target_speeds(self) -> Floats:
        """The speeds that their motors run at, or NaN."""
        motors = (joint.motor for joint in self._joints)
        return frozen(np.array([motor.speed if motor and motor.target is None else None for motor in motors], float))

    @target_speeds.setter
    def target_speeds(self, value: ArrayLike) -> None:
        speeds = self._each(value, "target_speeds").clip(-self._max_speeds, self._max_speeds)
        self._drive(Motor(speed=speed, max_force=force) for speed, force in zip(speeds, self._max_torques, strict=True))

    def _each(self, value: ArrayLike, name: str, quantity: checks.Quantity = checks.NUMBER) -> Floats:
        return quantity.rows(value, "Joints", name, len(self._joints))

    def _require_present(self) -> None:
        for joint in self._joints:
            joint._require_present()

    def _measured(self) -> Coordinates:
        self._require_present()
        if not self._joints or (storage := self._joints[0]._storage) is None:
            return Coordinates(*np.zeros((5, 0)))
        return measure(storage, np.array([joint._row for joint in self._joints]), self._turns)

    def _drive(self, motors: Iterable[Motor]) -> None:
        self._require_present()
        for joint, motor in zip(self._joints, list(motors), strict=True):
            if motor != joint.motor:  # or a robot that is told to stay would never sleep
                joint.motor = motor

    def __len__(self) -> int:
        return len(self._joints)

    def __iter__(self) -> Iterator[Axial]:
        return iter(self._joints)

    def __getitem__(self, which: Any) -> Any:
        """A joint by its name or index, or fewer `Joints` by a slice or a list of those."""
        if isinstance(which, slice | list | tuple | np.ndarray):
            places = list(range(len(self))[which]) if isinstance(which, slice) else list(map(self._place, which))
            limits = {"max_speeds": self._max_speeds[places], "max_torques": self._max_torques[places]}
            return Joints([self._joints[place] for place in places], **limits)
        return self._joints[self._place(which)]

    def _place(self, which: Any) -> int:
        if isinstance(which, str) and which in self.names:
            return self.names.index(which)
        if isinstance(which, int | np.integer) and not isinstance(which, bool) and -len(self) <= which < len(self):
            return int(which)
        advice = checks.nearest(which, [name for name in self.names if name])
        raise InvalidIndexError(f"there is no joint {checks.shown(which)} among these {len(self)}{advice}")

    def __repr__(self) -> str:
        return f"<{len(self)} joints>"
