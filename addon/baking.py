"""Bake and Clear: scene -> World -> keys -> F-curves, and back."""

from contextlib import ExitStack

import numpy as np
from bpy.types import Context, Scene

import physcore as pc

from .errors import BakeError
from .reading.world import Reading, read_world
from .simulating.process import simulate_in_worker
from .simulating.run import Job, Outcome, Report, simulate
from .slices import Work, counted, finish, labelled
from .writing import originals
from .writing.keyframes import ALTERED, alters_other_animation, check_can_take_keys, write_motion
from .writing.record import Summary
from .writing.transaction import Transaction

READING, WRITING = "Reading the scene", "Writing keys"


def bake(context: Context, report: Report = lambda share: None) -> Summary:
    """Simulate the scene and key the result, in place of any earlier bake. A failure changes nothing."""
    reading = read(context)
    try:
        outcome = simulate(job_of(reading), report)
    except pc.PhyscoreError as error:
        raise BakeError(str(error)) from error
    return finish(write(context.scene, reading, outcome))


def bake_in_slices(context: Context) -> Work[Summary]:
    """`bake`, with the simulation in a worker. Closing the generator ends the worker and leaves the scene as it was."""
    scene = context.scene
    reading = yield from read_in_slices(context)
    with ExitStack() as cleanup:
        try:
            outcome = yield from simulate_in_worker(job_of(reading), cleanup)
        except OSError as error:
            raise BakeError(f"Cannot run the simulation's process: {error}") from error
        return (yield from write(scene, reading, outcome))


def clear(scene: Scene) -> list[str]:
    """Put back everything that a bake changed. Returns warnings about edits made since."""
    with Transaction(scene) as transaction:
        warnings = finish(originals.put_back(transaction, "Clearing"))
        transaction.commit()
    return warnings


def read(context: Context) -> Reading:
    """The scene as its author set it up, whether or not it is baked now."""
    return finish(read_in_slices(context))


def read_in_slices(context: Context) -> Work[Reading]:
    scene = context.scene
    if scene.rigidbody_world is None:
        raise BakeError(f"Scene '{scene.name}' has no rigid bodies. Add some with Object > Rigid Body > Add Active.")
    with Transaction(scene) as transaction:
        yield from originals.put_back(transaction, "Setting the last bake aside")
        scene.rigidbody_world.enabled = False  # or every frame change would run Blender's solver
        try:
            reading = yield from labelled(read_world(context), READING)
        except pc.PhyscoreError as error:
            raise BakeError(str(error)) from error
        for mover in reading.movers:
            check_can_take_keys(mover.obj)
        yield from transaction.roll_back("Starting the engine")
    return reading


def job_of(reading: Reading) -> Job:
    rates = 1 / np.diff(reading.times)
    if np.allclose(rates, reading.fps, rtol=1e-9):  # Speed is not keyed, so every step is alike to the last bit
        rates[:] = reading.fps
    rows = [mover.row for mover in reading.movers]
    return Job(reading.world, rows, reading.frame_start, rates.tolist(), reading.unit)


def write(scene: Scene, reading: Reading, outcome: Outcome) -> Work[Summary]:
    check_still_there(scene, reading)
    with Transaction(scene) as transaction:
        warnings = yield from originals.put_back(transaction, "Removing the last bake")
        warnings += (*reading.warnings, *outcome.warnings)
        if altered := [m.obj for m in reading.movers if alters_other_animation(m.obj, m.inherited_scale)]:
            warnings.append(f"{ALTERED}: {originals.listed(altered)}")
        summary = Summary(len(reading.movers), reading.frame_start, reading.frame_start + reading.frames, warnings)
        originals.keep_scene(scene, summary)
        scene.rigidbody_world.enabled = False
        in_scene = set(scene.objects)
        for (mover, progress), track in zip(counted(reading.movers, WRITING), outcome.tracks, strict=True):
            before = transaction.guard(mover.obj)
            write_motion(mover.obj, track, mover.inherited_scale)
            originals.keep_object(mover.obj, before, reading.frame_start, in_scene)
            yield progress
        transaction.commit()
    return summary


def check_still_there(scene: Scene, reading: Reading) -> None:
    """A script or a second window can delete things while the worker runs."""
    try:
        whole = scene.rigidbody_world is not None and all(mover.obj.rigid_body for mover in reading.movers)
    except ReferenceError:
        whole = False
    if not whole:
        raise BakeError("Rigid bodies were removed during the bake. Bake again.")
