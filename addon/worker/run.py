"""Stepping a world through the frames, and keeping what the keys need."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

import physcore as pc

from .breakage import BreakCollector, OpeningWatch
from .impact_collector import ImpactCollector
from .instance_motion import InstanceRecorder
from .progress import ProgressCallback
from .soft_motion import SoftRecorder
from .subframes import fill_frame, moved_with, turn_limits
from .trace import Names, TraceWriter
from .tracks import Track, tracks_of

KEY_TOLERANCE = 2e-6  # of the scene's size, and of a quaternion; less than this is no reason for a key
ROUNDING = 1e-9  # as World.simulate counts its steps

Device = Literal["cpu", "gpu", "auto"]


class Job(NamedTuple):
    world: pc.World
    rows: list[int]  # of the bodies to key
    frame_start: int
    rates: list[float]  # for each frame after the start: how many of its length make a second
    unit: float  # metres in a Blender unit
    trace: Path
    instance_sets: Sequence[tuple] = ()  # the last arguments of each `InstanceRecorder`
    impacts: tuple[float, float] | None = None  # the least impulse and speed, if they are wanted
    loop: int = 0  # the frames at the end that are blended into the start
    limbs: Sequence[int] = ()  # the rows whose pose on each frame is wanted as it is
    has_breaks: bool = False  # whether they are wanted
    wholes: Sequence[Sequence[int]] = ()  # the rows of the pieces of each whose opening is wanted
    device: Device = "cpu"


class Outcome(NamedTuple):
    warnings: list[str]
    adapter: str  # empty unless a GPU has solved anything
    report: pc.Report
    names: Names  # of all that the world held in the end
    impacts: np.ndarray | None
    breaks: np.ndarray | None
    openings: np.ndarray  # the frame of each of `wholes`
    limbs: np.ndarray  # (frames, limbs, 7)
    tracks: Iterator[Track]  # in the order of `rows`
    motion: Iterator[Any]  # after `tracks`: the results of each `InstanceRecorder`, then of each `SoftRecorder`

    @classmethod
    def of(cls, results: Iterator[Any]) -> "Outcome":
        warnings, adapter, report, names, impacts, breaks, openings, limbs, count = next(results)
        tracks = islice(results, count)
        return cls(warnings, adapter, report, Names(*names), impacts, breaks, openings, limbs, tracks, results)


def bake(progress: ProgressCallback, *fields: Any) -> Iterator[Any]:
    """Takes the fields of a `Job`, and yields what `Outcome.of` takes."""
    job = Job(*fields)
    job.world.device = job.device
    trace = TraceWriter(job.trace, len(job.rates) + 1)
    collector = ImpactCollector(*job.impacts, job.frame_start) if job.impacts else None
    soft_recorders = [SoftRecorder(soft, job.unit) for soft in job.world.soft_bodies]
    limbs, limb_poses = job.world.bodies[np.array(job.limbs, int)], list[np.ndarray]()
    openings = OpeningWatch(job.world, job.wholes)

    def on_frame() -> None:
        trace.add(monitor)
        openings.add_frame(frame := job.frame_start + len(limb_poses))
        if breaks:
            breaks.add_frame(frame)
        limb_poses.append(np.hstack([limbs.positions, limbs.rotations]))
        for each in soft_recorders:
            each.add_frame()

    with warnings.catch_warnings(record=True, action="default", category=pc.PhyscoreWarning) as caught:
        job.world.run_pre_roll()
        breaks = BreakCollector(job.world) if job.has_breaks else None
        recorders = [InstanceRecorder(job.world, job.unit, *each) for each in job.instance_sets]
        with pc.Monitor(job.world) as monitor:
            tracks = record(job, progress, on_frame, recorders, collector)
    trace.finish(names := Names.of(job.world), job.frame_start, job.unit)
    notes = [str(w.message) for w in caught if issubclass(w.category, pc.PhyscoreWarning)]
    if trace.failure:
        notes.append(f"Overlays cannot show this bake's contacts, as they could not be saved: {trace.failure}")
    report = monitor.report(np.cumsum([0, *np.reciprocal(job.rates)]), job.frame_start)
    notes += collector.notes() if collector else []
    points = collector and collector.strongest(), breaks and breaks.breaks()
    adapter = job.world.adapter if job.world.statistics.gpu_steps else ""
    yield notes, adapter, report, tuple(names), *points, openings.frames, np.array(limb_poses), len(job.rows)
    yield from tracks
    for recorder in recorders:
        yield from recorder.results(job.loop)
    while soft_recorders:
        yield soft_recorders.pop(0).results(job.loop)


def record(
    job: Job,
    progress: ProgressCallback,
    on_frame: Callable[[], object],
    recorders: Sequence[InstanceRecorder] = (),
    collector: ImpactCollector | None = None,
) -> Iterator[Track]:
    world, rows, longest_step = job.world, np.array(job.rows, int), job.world.timestep
    bodies = list(world.bodies[rows])
    centers = np.reshape([body.center_of_mass for body in bodies], (-1, 3))
    sizes = np.array([size_of(body) for body in bodies])
    limits = turn_limits(centers, sizes)
    poses = np.empty((len(job.rates) + 1, len(rows), 7))
    poses[0] = np.hstack([world.positions[rows], world.rotations[rows]])
    extent = np.ptp(poses[0, :, :3], axis=0).max() + sizes.max() if bodies else 0
    tolerance = KEY_TOLERANCE * np.repeat([extent, 1], [3, 4])

    subframes, states, keyed = [], [], world.bodies[rows]

    def keep_state() -> None:
        states.append((keyed.positions, keyed.rotations, keyed.angular_velocities))

    def on_step() -> None:
        keep_state()
        for recorder in recorders:
            recorder.add_step()

    keep_state()
    on_frame()
    for frame, fps in enumerate(job.rates):
        step_frame(world, fps, longest_step, on_step, collector)
        for recorder in recorders:
            recorder.add_frame()
        positions, rotations, spins = map(np.array, zip(*states, strict=True))
        del states[:-1]
        subframes.append(fill_frame(frame, positions, rotations, spins * world.timestep, centers, limits))
        pose = np.hstack([positions[-1], rotations[-1]])
        pose[np.einsum("nq,nq->n", pose[:, 3:], poses[frame, :, 3:]) < 0, 3:] *= -1
        poses[frame + 1] = np.where(abs(pose - poses[frame]) > tolerance, pose, poses[frame])
        on_frame()
        progress((frame + 1) / len(job.rates))
    if job.loop:
        looped = np.concatenate([pc.blend_into_loop(part, job.loop) for part in np.split(poses, [3], axis=2)], axis=2)
        subframes[-job.loop :], poses = [moved_with(each, poses, looped) for each in subframes[-job.loop :]], looped
    return tracks_of(poses, subframes, job.frame_start, job.unit) if bodies else iter(())


def size_of(body: pc.Body) -> float:
    """About its radius, in m."""
    size = math.sqrt(np.trace(body.inertia) / body.mass) if body.mass else 0
    return size if 0 < size < math.inf else 1e-3  # a body may have no inertia while it is still Animated


def step_frame(
    world: pc.World, fps: float, longest_step: float, on_step: Callable[[], object], collector: ImpactCollector | None
) -> None:
    """Take the very steps of `world.simulate(1, fps)`."""
    steps = math.ceil((1 - ROUNDING) / (fps * longest_step))
    world.timestep = 1 / (fps * steps)
    if collector:
        collector.step_frame(world, fps, steps, on_step)
    else:
        for _ in range(steps):
            world.step()
            on_step()
