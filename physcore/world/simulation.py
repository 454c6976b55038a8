"""Stepping a world frame by frame into a recording."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from ..common import checks, timeline
from ..common.arrays import Floats, Rows
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.linalg import inner
from ..common.progress import Cancel, Progress, reporter
from ..results.events import soft_step_events, sort_events, step_events
from ..results.recorded_bodies import CONTACT_FORCES, JOINT_VALUES, RecordedBodies
from ..results.recording import Recording
from ..results.report import Report
from .directed import DirectedWorld
from .monitor import Monitor
from .series import contact_impulses, joint_values

MAX_POSES = 500_000_000  # in memory: 28 GB

LATER = np.dtype([("body", "i8"), ("positions", "f8", 3), ("rotations", "f8", 4)])

W = TypeVar("W", bound=DirectedWorld)


class Plan(NamedTuple):
    """The checked arguments of `World.simulate`. Their order is part of a checkpoint's identity."""

    frames: int
    fps: float | Floats
    events: bool
    until_rest: bool
    series: tuple[str, ...] = ()
    on_step: Callable[[Any], object] | None = None

    def with_extras(self, on_step: Any, joints: Any, contact_forces: Any) -> Plan:
        if not (on_step is None or callable(on_step)):
            raise InvalidTypeError(f"simulate: on_step is {checks.shown(on_step)}; give a function of the world")
        wanted = {
            JOINT_VALUES: checks.SWITCH.value(joints, "simulate", "joints"),
            CONTACT_FORCES: checks.SWITCH.value(contact_forces, "simulate", "contact_forces"),
        }
        return self._replace(series=tuple(name for name in wanted if wanted[name]), on_step=on_step)

    @classmethod
    def of(cls, world: DirectedWorld, frames: Any, fps: Any, events: Any, until_rest: Any) -> Plan:
        if checks.SWITCH.value(until_rest, "simulate", "until_rest"):
            world._require_sleep("simulate")
        return cls(
            world.frames if frames is None else timeline.checked_frames(frames, "simulate"),
            world.fps if fps is None else timeline.checked_fps(fps, "simulate"),
            bool(events),
            bool(until_rest),
        )


class Frame(NamedTuple):
    positions: Floats
    rotations: Floats
    vertices: Floats  # of all the soft bodies
    events: list[tuple[float, Rows]]
    later: Rows = np.zeros(0, LATER)  # the poses of bodies that were added since the start, and that exist
    series: Mapping[str, Floats] = {}


class RecordingRun(Generic[W]):
    """A recording in progress. Whoever plays it keeps the frames."""

    def __init__(self, world: W, plan: Plan) -> None:
        world.run_pre_roll()
        self.world, self.plan, self.monitor = world, plan, Monitor(world)
        self.bodies, self.start_time = RecordedBodies.of(world._storage, world.soft_bodies), world.time
        widths = {JOINT_VALUES: len(world.joints), CONTACT_FORCES: len(self.bodies.names)}
        self.bodies = self.bodies._replace(series={name: widths[name] for name in plan.series})
        self.done, self.cancelled = 0, False
        self.last = self._frame([], np.zeros((self.bodies.series.get(CONTACT_FORCES, 0), 3)))

    def play(self, progress: Progress, cancel: Cancel) -> Generator[Frame, None, None]:
        world, plan, timestep = self.world, self.plan, self.world.timestep
        with reporter(progress, plan.frames, "frame", self.done) as report, self.monitor:
            while self.done < plan.frames and not (plan.until_rest and world.is_at_rest):
                if cancel and cancel():
                    self.cancelled = True
                    return
                self.last = self._advance(*timeline.steps_of(plan.fps, self.done, timestep))
                self.done += 1
                yield self.last
                report(self.done)

    def moved_to(self, world: W) -> Self:
        """For going on in another world that is in the same state."""
        self.world = self.monitor._world = world
        self.monitor._tables = world._storage.tables
        return self

    def report(self) -> Report:
        frames = np.arange(self.done + 1) if np.ndim(self.plan.fps) else np.array([0, self.done])
        return self.monitor._report(self.start_time + timeline.elapsed(self.plan.fps, frames), frames)

    def facts(self) -> dict[str, Any]:
        """All of its recording but the frames."""
        timing = {"fps": self.plan.fps, "start_time": self.start_time, "cancelled": self.cancelled}
        bodies = self.bodies.with_later(self.world._storage, self.world.soft_bodies)
        return timing | {"report": self.report(), "_bodies": bodies}

    def _advance(self, steps: int, seconds: float) -> Frame:
        storage, events = self.world._storage, []
        impulses = np.zeros((self.bodies.series.get(CONTACT_FORCES, 0), 3))
        for _ in range(steps):
            if self.plan.on_step:
                self.plan.on_step(self.world)
            self.world._advance(seconds)
            if len(impulses):
                impulses += contact_impulses(self.world)[: len(impulses)]
            if self.plan.events and storage.tables.head["event_count"]["value"]:
                events.append(step_events(storage.tables))
            if self.plan.events and storage.has_softs:
                events += soft_step_events(storage, self.world.soft_bodies)
        frame = self._frame(events, impulses / (steps * seconds))
        frame.rotations[inner(frame.rotations, self.last.rotations) < 0] *= -1
        return frame

    def _frame(self, events: list[tuple[float, Rows]], forces: Floats) -> Frame:
        storage, count, widths = self.world._storage, len(self.bodies.names), self.bodies.series
        rows = np.flatnonzero(storage.existing())
        serials = storage.serials_at(rows)
        split = int(np.searchsorted(serials, count))
        frame = Frame(
            np.full((count, 3), np.nan),
            np.full((count, 4), np.nan),
            self._vertices(),
            events,
            np.zeros(len(rows) - split, LATER),
            {name: forces if name == CONTACT_FORCES else joint_values(self.world, widths[name]) for name in widths},
        )
        frame.later["body"] = serials[split:]
        for name in ("positions", "rotations"):
            getattr(frame, name)[serials[:split]], frame.later[name] = np.split(
                storage.bodies[name[:-1]][rows], [split]
            )
        return frame

    def _vertices(self) -> Floats:
        soft_bodies = self.world.soft_bodies[: len(self.bodies.soft_meshes)]
        return np.concatenate([np.zeros((0, 3)), *(soft.vertices for soft in soft_bodies)])


def with_later(name: str, poses: Iterable[Floats], later: Iterable[Rows], count: int) -> Iterator[Floats]:
    """Each frame's positions or rotations, for all `count` bodies that there were in the end."""
    last = np.full((count, *LATER[name].shape), np.nan)
    for own, added in zip(poses, later, strict=True):
        row, values = np.full_like(last, np.nan), added[name].copy()
        if name == "rotations":
            values[inner(values, last[added["body"]]) < 0] *= -1
        row[: len(own)], row[added["body"]], last = own, values, row
        yield row


def expected_bodies(world: DirectedWorld, plan: Plan) -> int:
    """At the end of a run."""
    return len(world._storage.names) + world._births_within(
        float(timeline.elapsed(plan.fps, np.array([plan.frames]))[0])
    )


def record(world: DirectedWorld, plan: Plan, progress: Progress, cancel: Cancel) -> Recording:
    rows, count = plan.frames + 1, expected_bodies(world, plan)
    points = sum(len(soft.rest_vertices) for soft in world.soft_bodies)
    if rows * (count + points) > MAX_POSES:
        contents = f"{count:,} bodies and {points:,} vertices" if points else f"{count:,} bodies"
        raise InvalidValueError(
            f"simulate: {plan.frames:,} frames of {contents} are over {MAX_POSES:,} poses; "
            "record fewer at a time, or give a path to stream them to"
        )
    run = RecordingRun(world, plan)
    positions, rotations, vertices = (np.empty((rows, *first.shape)) for first in run.last[:3])  # type: ignore[union-attr]
    positions[0], rotations[0], vertices[0], events, *_ = run.last
    later, series = [run.last.later], [run.last.series]
    for frame in run.play(progress, cancel):
        positions[run.done], rotations[run.done], vertices[run.done], *_ = frame
        events += frame.events
        later.append(frame.later)
        series.append(frame.series)
    kept, count = slice(run.done + 1), len(world._storage.names)
    arrays: dict[str, Any] = {"positions": positions[kept], "rotations": rotations[kept]}
    for name, poses in arrays.items() if count > positions.shape[1] else ():
        arrays[name] = np.fromiter(with_later(name, poses, later, count), (float, (count, poses.shape[2])), len(poses))
    arrays["_series"] = {name: np.array([row[name] for row in series]) for name in plan.series}
    return Recording(**arrays, _vertices=vertices[kept], events=sort_events(events), **run.facts())
