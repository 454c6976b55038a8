"""Stepping a world frame by frame into a recording."""

from __future__ import annotations

import os
from collections.abc import Generator
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._engine.runtime import cache
from ..common import checks, timeline
from ..common.arrays import Floats, Rows
from ..common.errors import InvalidValueError
from ..common.progress import Cancel, Progress, check_callbacks, reporter
from ..results.events import sort_events, step_events
from ..results.recorded_bodies import RecordedBodies
from ..results.recording import Recording
from ..results.report import Report
from . import resting
from .monitor import Monitor

if TYPE_CHECKING:
    from .world import World

MOST_POSES = 500_000_000  # in memory: 28 GB
most_threads = ContextVar("most_threads", default=8)  # of a world that names no number; more rarely pay


class Plan(NamedTuple):
    frames: int
    fps: float | Floats
    events: bool
    until_rest: bool

    @classmethod
    def of(cls, world: World, frames: Any, fps: Any, events: Any, until_rest: Any) -> Plan:
        if checks.SWITCH.value(until_rest, "simulate", "until_rest"):
            resting.require_sleep(world, "simulate")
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


class RecordingRun:
    """A recording in progress. Whoever plays it keeps the frames."""

    def __init__(self, world: World, plan: Plan) -> None:
        self.world, self.plan, self.monitor = world, plan, Monitor(world)
        self.cast, self.start_time, self.done, self.cancelled = (
            RecordedBodies.of(world._storage, world.soft_bodies),
            world.time,
            0,
            False,
        )
        self.last = Frame(world.positions, world.rotations, self._vertices(), [])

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

    def moved_to(self, world: World) -> RecordingRun:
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
        return timing | {"report": self.report(), "_cast": self.cast}

    def _advance(self, steps: int, seconds: float) -> Frame:
        storage, events = self.world._storage, []
        for _ in range(steps):
            self.world._advance(seconds)
            if self.plan.events and storage.tables.head["event_count"]["value"]:
                events.append(step_events(storage.tables))
        bodies = storage.bodies[: len(self.cast.names)]
        rotations = bodies["rotation"].copy()
        rotations[np.einsum("nq,nq->n", rotations, self.last.rotations) < 0] *= -1
        return Frame(bodies["position"].copy(), rotations, self._vertices(), events)

    def _vertices(self) -> Floats:
        soft_bodies = self.world.soft_bodies[: len(self.cast.soft_meshes)]
        return np.concatenate([np.zeros((0, 3)), *(soft.vertices for soft in soft_bodies)])


def record(world: World, plan: Plan, progress: Progress, cancel: Cancel) -> Recording:
    rows, count = plan.frames + 1, len(world._storage.names)
    points = sum(len(soft.rest_vertices) for soft in world.soft_bodies)
    if rows * (count + points) > MOST_POSES:
        cast = f"{count:,} bodies" + f" and {points:,} vertices" * bool(points)
        raise InvalidValueError(
            f"simulate: {plan.frames:,} frames of {cast} are over {MOST_POSES:,} poses; "
            "record fewer at a time, or give a path to stream them to"
        )
    check_callbacks(progress, cancel)
    take, positions, rotations = RecordingRun(world, plan), np.empty((rows, count, 3)), np.empty((rows, count, 4))
    vertices = np.empty((rows, points, 3))
    positions[0], rotations[0], vertices[0], events = take.last
    for frame in take.play(progress, cancel):
        positions[take.done], rotations[take.done], vertices[take.done], _ = frame
        events += frame.events
    kept = slice(take.done + 1)
    arrays: dict[str, Any] = {"positions": positions[kept], "rotations": rotations[kept], "_vertices": vertices[kept]}
    return Recording(**arrays, events=sort_events(events), **take.facts())


def warm_up(progress: Progress = False) -> None:
    """Compile or load every kernel now instead of on first use, on every core. Compiled kernels are cached on disk."""
    from .._engine.runtime.warming import compile_missing
    from .._engine.step import all_kernels

    kernels = all_kernels()
    with reporter(progress, len(kernels), "kernel") as report:
        compile_missing(kernels, cores(), report)
        for kernel in kernels:
            kernel.load()
        report(len(kernels))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_threads() -> int:
    return min(cores(), most_threads.get())


def cache_folder() -> Path:
    """Where compiled kernels are kept: the user's cache folder, or PHYSCORE_CACHE_DIR. It is safe to delete."""
    return cache.folder()
