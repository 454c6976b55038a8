"""What every joint has: two bodies with a frame on each, a switch, a strength and a load."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from .._engine.runtime.elementary import atan2
from ..bodies.attachments import Attachment, Setting, instance_of
from ..bodies.body import Body
from ..common import checks
from ..common.arrays import Floats, frozen
from ..common.errors import InvalidTypeError, InvalidValueError
from ..geometry import rotations
from ..geometry.rotations import IDENTITY
from ..storage.storage import Storage
from . import rows
from .axes import Axis, Friction, check_friction
from .frames import Frame

X, Z = np.array([1.0, 0, 0]), np.array([0, 0, 1.0])
TWIST_FRAMES = IDENTITY, np.array([0.5, 0.5, 0.5, 0.5]), np.array([0.5, -0.5, -0.5, -0.5])  # whose x is x, y or z


class Options(TypedDict, total=False):
    collide: bool
    enabled: bool
    break_force: float
    break_torque: float
    friction: Friction
    frame_a: Frame | None
    frame_b: Frame | None
    name: str | None


class JointDef(NamedTuple):
    """A joint as the engine's one six-axis joint."""

    axes: tuple[Axis, ...]  # along x, y and z, then about them
    twist_axis: int = 0  # which of the frame's axes is the engine's x
    angles: int = state.SWING_TWIST
    is_radial: bool = False
    has_cone: bool = False
    only_pulls: bool = False
    rubbing: tuple[int, ...] = tuple(range(state.AXES))  # the axes that have friction, unless they are locked


class Joint(Attachment):
    """Base of every joint. Either body may be None, for the world.

    Anchors and axes are given in world space, as the bodies stand when the joint is made. Offsets, angles and
    speeds are those of `body_b` relative to `body_a`, and start at zero.

    Or give `frame_a` and `frame_b`, each on its own body. Offsets and angles are then zero where those coincide.
    """

    collide = Setting[bool](checks.SWITCH.value, "Whether the two bodies still collide with each other.")
    break_force = Setting[float](checks.LIMIT.value, "N, averaged over `Settings.break_time`.")
    break_torque = Setting[float](checks.LIMIT.value, "N·m about the anchor, likewise.")
    friction = Setting[Friction](check_friction, "N against sliding and N·m against turning, or (force, torque).")

    def __init__(
        self,
        body_a: Body | None,
        body_b: Body | None,
        *,
        collide: bool = False,
        enabled: bool = True,
        break_force: float = math.inf,
        break_torque: float = math.inf,
        friction: Friction = 0.0,
        frame_a: Frame | None = None,
        frame_b: Frame | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(name)
        if type(self) is Joint:
            raise InvalidTypeError("Joint is only a base; use one of its kinds, such as pc.HingeJoint")
        for body in (body_a, body_b):
            if not isinstance(body, Body | None):
                raise InvalidTypeError(f"{self._label}: {checks.shown(body)} is not a body; give a pc.Body or None")
        if body_a == body_b:
            raise InvalidValueError(f"{self._label} joins {body_a or 'the world'} to itself; give two different bodies")
        if body_a and body_b and body_a._storage is not body_b._storage:
            raise InvalidValueError(f"{self._label}: {body_a} and {body_b} are in different worlds; use one world")
        self._bodies, self._row = (body_a, body_b), 0
        self._placement: dict[str, Floats] = {}  # the arguments that placed it, while its bodies had these poses
        self._placed_on = self._poses()
        self._given_frames: dict[str, Frame] = {}
        if frame_a is not None or frame_b is not None:
            self._place_by_frames(frame_a=frame_a, frame_b=frame_b)
        self._change(
            collide=collide, enabled=enabled, break_force=break_force, break_torque=break_torque, friction=friction
        )

    @property
    def body_a(self) -> Body | None:
        return self._bodies[0]

    @property
    def body_b(self) -> Body | None:
        return self._bodies[1]

    @property
    def anchors(self) -> Floats:
        """Where the anchors on the two bodies are now (2, 3), in world space."""
        self._require_present()
        ends = zip(map(_pose, self._bodies), self._local_anchors, strict=True)
        return frozen(np.array([center + rotations.rotate(q, anchor) for (center, q), anchor in ends]))

    @property
    def frames(self) -> Floats:
        """The rotations of its frames on the two bodies now (2, 4), in world space. An `axis` is their x."""
        self._require_present()
        return frozen(np.array([self._world_frame(0), self._world_frame(1)]))

    @property
    def force(self) -> Floats:
        """What it put on `body_b` at the end of the last step, in N along the world's axes."""
        return self._load("force")

    @property
    def torque(self) -> Floats:
        """The same in N·m, about the anchor."""
        return self._load("torque")

    @property
    def is_broken(self) -> bool:
        return self._storage is not None and bool(self._storage.tables["joints"]["broken"][self._row])

    def mend(self) -> None:
        """Make a broken joint whole. It pulls its anchors together again."""
        self._require_present()
        if self._storage is not None and self.is_broken:
            rows.clear_loads(self._storage, self._row)
            rows.write(self._storage, self._row, broken=False)

    def _definition(self) -> JointDef:
        raise NotImplementedError

    def _poses(self) -> bytes:
        rows = [body._storage.bodies[body._row] for body in self._bodies if body and not body.is_removed]
        return b"".join(row[field].tobytes() for row in rows for field in ("position", "rotation", "center"))

    def _given(self, name: str, value: ArrayLike, quantity: checks.Quantity) -> Floats:
        self._placement[name] = quantity.one(value, self._label, name)
        return self._placement[name]

    def _point(self, value: ArrayLike | None, body: Body | None, name: str = "anchor") -> Floats:
        """A given world point, or else a body's centre of mass."""
        return self._given(name, _pose(body)[0] if value is None else value, checks.VECTOR)

    def _place_by_frames(self, **frames: Frame | None) -> None:
        self._given_frames = {name: instance_of(Frame)(frame, self._label, name) for name, frame in frames.items()}
        ends = list(zip(self._bodies, self._given_frames.values(), strict=True))
        self._local_anchors = [np.array(frame.position) - (body.center_of_mass if body else 0) for body, frame in ends]
        self._local_frames = [np.array(frame.rotation) for _, frame in ends]

    def _needs_placing(self, required: str | None = None, **given: ArrayLike | None) -> bool:
        """Whether it has no frames. It must have either those or the argument that is `required`."""
        names = [name for name, value in given.items() if value is not None]
        if self._given_frames and names:
            raise InvalidValueError(f"{self._label} has both frames and {names[0]}; give one or the other")
        if not self._given_frames and required and required not in names:
            raise InvalidTypeError(f"{self._label} has no {required}; give one, or else frame_a and frame_b")
        return not self._given_frames

    def _place(self, anchor: ArrayLike | None, frame: Floats = IDENTITY) -> None:
        point = self._point(anchor, self.body_b or self.body_a)
        self._place_ends(point, point, frame)

    def _place_along(self, anchor: ArrayLike | None, axis: ArrayLike | None, required: str = "axis") -> None:
        if self._needs_placing(required, anchor=anchor, axis=axis):
            direction = Z if axis is None else self._given("axis", axis, checks.DIRECTION)
            self._place(anchor, rotations.between(X, direction))

    def _place_turned(self, anchor: ArrayLike | None, rotation: ArrayLike | None, required: str | None = None) -> None:
        if self._needs_placing(required, anchor=anchor, rotation=rotation):
            self._place(anchor, IDENTITY if rotation is None else self._given("rotation", rotation, checks.ROTATION))

    def _place_ends(self, on_a: Floats, on_b: Floats, frame: Floats) -> None:
        self._local_anchors, self._local_frames = [], []
        for body, point in zip(self._bodies, (on_a, on_b), strict=True):
            center, rotation = _pose(body)
            self._local_anchors.append(rotations.rotate(rotations.inverse(rotation), point - center))
            self._local_frames.append(rotations.product(rotations.inverse(rotation), frame))

    def _world_frame(self, side: int) -> Floats:
        return rotations.product(_pose(self._bodies[side])[1], self._local_frames[side])

    def _offset(self) -> float:
        """Along the frame's x."""
        on_a, on_b = self.anchors
        return float(rotations.rotate(rotations.inverse(self._world_frame(0)), on_b - on_a)[0])

    def _angle(self) -> float:
        """About the frame's x, with the whole turns that the engine has counted."""
        self._require_present()
        w, x, _, _ = rotations.product(rotations.inverse(self._world_frame(0)), self._world_frame(1))
        counted = 0.0
        if self._storage is not None:
            load = self._storage.tables["joint_loads"][self._row]
            counted = float(load["twist"]) + math.tau * float(load["turns"])
        return counted + math.remainder(2 * atan2(x, w) - counted, math.tau)

    def _load(self, field: str) -> Floats:
        self._require_present()
        is_active = self.enabled and not self.is_broken
        if self._storage is None or not is_active or not any(body and body.kind == "dynamic" for body in self._bodies):
            return frozen(np.zeros(3))
        return frozen(self._storage.tables["joint_loads"][field][self._row].astype(np.float64))

    def _add_row(self, storage: Storage, index: int) -> None:
        present = [body for body in self._bodies if body]
        for body in present:
            if body._storage is not storage:
                raise InvalidValueError(f"{self._label}: {body} is in another world; add the joint to that one")
        self._row = rows.add(storage, present[0]._fixed_row(self._label), present[-1]._fixed_row(self._label))
        grounded, (arm_a, arm_b) = [body is None for body in self._bodies], self._local_anchors
        rows.write(storage, self._row, serial=index, constrains=True, grounded=grounded, anchor_a=arm_a, anchor_b=arm_b)
        if self._given_frames:
            self._count_turns(storage)

    def _set_rate(self, name: str, rate: float) -> None:
        if name == "length" and self._storage is not None:
            rows.write(self._storage, self._row, winch_speed=rate, winch_step=self._storage.tables.head["step"] + 1)

    def _count_turns(self, storage: Storage) -> None:
        """Frames do not tell how many turns apart they are, so it starts with as many as are nearest its limits."""
        definition = self._definition()
        on_a, on_b = (rotations.product(frame, TWIST_FRAMES[definition.twist_axis]) for frame in self.frames)
        w, x, _, _ = rotations.product(rotations.inverse(on_a), on_b)
        twist, limits = math.remainder(2 * atan2(x, w), math.tau), definition.axes[state.TWIST].limits
        if limits:
            near = round((float(np.clip(twist, *limits)) - twist) / math.tau)
            angles = twist + math.tau * np.array([near, near - 1, near + 1])
            turns = near + (0, -1, 1)[np.abs(angles - np.clip(angles, *limits)).argmin()]
            storage.tables["joint_loads"]["turns"][self._row] = turns

    def _write(self, storage: Storage, before: dict[str, Any]) -> None:
        definition = self._definition()
        if self.enabled != before["enabled"]:
            rows.clear_loads(storage, self._row)
        if self.collide != before["collide"]:
            storage.mark_edited(storage.tables["joints"]["bodies"][self._row], state.RETUNED)
        frictions = rows.frictions(definition.axes, definition.rubbing, self.friction)
        rows.write_axes(storage, self._row, definition.axes, definition.only_pulls, frictions)
        rows.write(
            storage,
            self._row,
            frame_a=rotations.product(self._local_frames[0], TWIST_FRAMES[definition.twist_axis]),
            frame_b=rotations.product(self._local_frames[1], TWIST_FRAMES[definition.twist_axis]),
            angles=definition.angles,
            is_radial=definition.is_radial,
            has_cone=definition.has_cone,
            collides=self.collide,
            enabled=self.enabled,
            break_force=self.break_force,
            break_torque=self.break_torque,
        )


def _pose(body: Body | None) -> tuple[Floats, Floats]:
    """The centre of mass and the rotation."""
    if body is None:
        return np.zeros(3), IDENTITY
    row = body._storage.bodies[body._present()[0]]
    return row["center"].copy(), row["rotation"].copy()
