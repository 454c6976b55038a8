"""Stepping a world frame by frame into a recording."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from ..common import checks, timeline
from ..common.arrays import Floats, Rows
from ..common.errors import InvalidValueError
from ..common.linalg import inner
from ..common.progress import Cancel, Progress, reporter
from ..results.events import sort_events, step_events
from ..results.recorded_bodies import RecordedBodies
from ..results.recording import Recording
from ..results.report import Report
from .core import WorldCore
from .monitor import Monitor

MAX_POSES = 500_000_000  # in memory: 28 GB

W = TypeVar("W", bound=WorldCore)


class Plan(NamedTuple):
    """The checked arguments of `World.simulate`. Their order is part of a checkpoint's identity."""

    frames: int
    fps: float | Floats
    events: bool
    until_rest: bool

    @classmethod
    def of(cls, world: WorldCore, frames: Any, fps: Any, events: Any, until_rest: Any) -> Plan:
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


class RecordingRun(Generic[W]):
    """A recording in progress. Whoever plays it keeps the frames."""

    def __init__(self, world: W, plan: Plan) -> None:
        self.world, self.plan, self.monitor = world, plan, Monitor(world)
        self.bodies, self.start_time = RecordedBodies.of(world._storage, world.soft_bodies), world.time
        self.done, self.cancelled = 0, False
        bodies = world._storage.bodies
        self.last = Frame(bodies["position"].copy(), bodies["rotation"].copy(), self._vertices(), [])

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
        return timing | {"report": self.report(), "_bodies": self.bodies}

    def _advance(self, steps: int, seconds: float) -> Frame:
        storage, events = self.world._storage, []
        for _ in range(steps):
            self.world._advance(seconds)
            if self.plan.events and storage.tables.head["event_count"]["value"]:
                events.append(step_events(storage.tables))
        bodies = storage.bodies[: len(self.bodies.names)]
        rotations = bodies["rotation"].copy()
        rotations[inner(rotations, self.last.rotations) < 0] *= -1
        return Frame(bodies["position"].copy(), rotations, self._vertices(), events)

    def _vertices(self) -> Floats:
        soft_bodies = self.world.soft_bodies[: len(self.bodies.soft_meshes)]
        return np.concatenate([np.zeros((0, 3)), *(soft.vertices for soft in soft_bodies)])


def record(world: WorldCore, plan: Plan, progress: Progress, cancel: Cancel) -> Recording:
    rows, count = plan.frames + 1, len(world._storage.names)
    points = sum(len(soft.rest_vertices) for soft in world.soft_bodies)
    if rows * (count + points) > MAX_POSES:
        contents = f"{count:,} bodies and {points:,} vertices" if points else f"{count:,} bodies"
        raise InvalidValueError(
            f"simulate: {plan.frames:,} frames of {contents} are over {MAX_POSES:,} poses; "
            "record fewer at a time, or give a path to stream them to"
        )
    run, positions, rotations = RecordingRun(world, plan), np.empty((rows, count, 3)), np.empty((rows, count, 4))
    vertices = np.empty((rows, points, 3))
    positions[0], rotations[0], vertices[0], events = run.last
    for frame in run.play(progress, cancel):
        positions[run.done], rotations[run.done], vertices[run.done], _ = frame
        events += frame.events
    kept = slice(run.done + 1)
    arrays: dict[str, Any] = {"positions": positions[kept], "rotations": rotations[kept], "_vertices": vertices[kept]}
    return Recording(**arrays, events=sort_events(events), **run.facts())
