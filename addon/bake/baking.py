"""Bake and Clear: scene -> World -> keys -> F-curves, and back."""

import uuid
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

import numpy as np
from bpy.types import Context, Object, Scene

import physcore as pc

from ..blender.evaluation import kept_evaluated
from ..blender.marks import is_locked
from ..common.errors import BakeError, engine_errors
from ..common.slices import Progress, Work, at_progress, counted, finish, to_the_end
from ..common.wording import name_objects
from ..worker import trace
from ..worker.instance_motion import InstanceMotion
from ..worker.process import STARTING, in_worker
from ..worker.progress import ProgressCallback
from ..worker.run import Device, Job, Outcome
from ..worker.tasks import TASKS
from ..worker.tracks import Track, track_of, with_lead_in
from . import changes
from .prototypes import copy_prototypes
from .read.authored import shown_frames
from .read.conventions import own_settings
from .read.emitters import EmitterSet, emitters
from .read.helpers import helper_objects
from .read.instance_tree import instancers
from .read.members import world_objects
from .read.meshes import modifiers_past_deform
from .read.reading import Reading, SimulatedObject
from .read.rigs import rigs
from .read.soft_bodies import later_modifiers, soft_objects
from .read.world import read_world, with_authored
from .record import Record, Summary
from .restore import applied, originals
from .restore.clearing import undo_bake
from .restore.edits import describe_bake
from .restore.rigs import keep_rig
from .write import cracks, outputs
from .write.bone_keys import write_bones
from .write.field_collection import hide_fields
from .write.instance_ids import keep_randoms
from .write.instance_playback import write_playback
from .write.keyframes import ALTERED, alters_other_animation, check_can_take_keys, write_motion
from .write.points import write_breaks, write_impacts
from .write.report import stored_report
from .write.soft_playback import write_soft_player
from .write.transaction import Transaction

T = TypeVar("T")
STILL_LOCKED = "Locked, so they keep their bake"
NO_LOOP = "Bodies that come or go are not blended into the loop"
WRITING = "Writing keys"


def bake(context: Context, progress: ProgressCallback = lambda fraction: None) -> tuple[Summary, pc.Report]:
    """Simulate the scene and key the result, in place of any earlier bake. A failure changes nothing."""
    reading = read(context)
    with job_of(reading, own_settings(context.scene).device) as job:
        with engine_errors():
            outcome = Outcome.of(TASKS["bake"](progress, *job))
        return finish(write(context.scene, reading, outcome, job.trace.stem)), outcome.report


def bake_in_slices(context: Context) -> Work[Summary]:
    """`bake`, with the simulation in a worker. Closing the generator ends the worker and leaves the scene as it was."""
    scene = context.scene
    reading = yield from read_in_slices(context)
    with job_of(reading, own_settings(scene).device) as job, ExitStack() as cleanup:
        results = yield from in_worker("bake", tuple(job), "Simulating", cleanup)
        return (yield from write(scene, reading, Outcome.of(results), job.trace.stem))


def clear(scene: Scene) -> list[str]:
    """Put back everything that a bake changed. Returns warnings about edits made since."""
    return finish(clear_in_slices(scene))


def clear_in_slices(scene: Scene) -> Work[list[str]]:
    with Transaction(scene) as transaction:
        warnings = yield from undo_bake(transaction, "Clearing")
        cracks.time_cracks(transaction, {})
        warnings += outputs.replace(transaction, [])
        yield from to_the_end(transaction.commit())
    return warnings + name_objects(STILL_LOCKED, [obj for obj in scene.objects if is_locked(obj)])


def read(context: Context) -> Reading:
    """The scene as its author set it up, whether or not it is baked now."""
    return finish(read_in_slices(context))


def read_in_slices(context: Context) -> Work[Reading]:
    def read_and_check() -> Work[Reading]:
        reading = yield from read_world(context)
        for each in reading.simulated:
            check_can_take_keys(each.obj)
        for rig in reading.posed:
            check_can_take_keys(rig.obj)
        return (yield from with_authored(context, reading))

    return (yield from without_bake(context.scene, read_and_check()))


def without_bake(scene: Scene, work: Work[T]) -> Work[T]:
    """Let `work` see the scene as its author set it up, and move the playhead. Afterwards all is as it was."""
    if scene.rigidbody_world is None:
        if instancers(scene) or soft_objects(scene) or emitters(scene) or rigs(scene):
            raise BakeError(f"Scene '{scene.name}' has no rigid body world. Add one under Scene > Rigid Body World.")
        raise BakeError(f"Scene '{scene.name}' has no rigid bodies. Add some with Object > Rigid Body > Add Active.")
    with Transaction(scene) as transaction:
        yield from undo_bake(transaction, "Setting the last bake aside")
        scene.rigidbody_world.enabled = False  # or every frame change would run Blender's solver
        hide_fields(transaction)
        for obj in (each for each in soft_objects(scene) if each.hide_viewport and each.library is None):
            transaction.set_temporarily(obj, "hide_viewport", False)  # or Blender would not evaluate it
        for modifier in (*later_modifiers(scene), *modifiers_past_deform(world_objects(scene))):
            transaction.set_temporarily(modifier, "show_viewport", False)
        with engine_errors(), kept_evaluated(scene, helper_objects(scene)):
            result = yield from work
        yield from transaction.roll_back(STARTING)
    return result


@contextmanager
def job_of(reading: Reading, device: Device = "cpu") -> Iterator[Job]:
    """Its trace is kept only if the block succeeds."""
    rows, path = [each.row for each in reading.simulated], trace.path_of(uuid.uuid4().hex)
    try:
        sets: list[tuple] = [(each.rows, each.births, each.scales) for each in reading.instance_sets]
        sets += [(each.row,) for each in reading.emitters]
        timing = reading.frame_start, reading.rates.tolist(), reading.unit
        limbs = [row for rig in reading.posed for row in rig.recorded]
        breakage = reading.has_breaks, list(cracks.wholes_of(reading.objects("bodies")).values())
        job = Job(reading.world, rows, *timing, path, sets, reading.impacts, reading.loop, limbs, *breakage)
        yield job._replace(device=device)
        trace.keep(path)
    finally:
        trace.discard_draft(path)


def write(scene: Scene, reading: Reading, outcome: Outcome, trace_name: str) -> Work[Summary]:
    check_still_there(scene, reading)
    with Transaction(scene) as transaction:
        warnings = yield from undo_bake(transaction, "Removing the last bake")
        warnings += (*reading.warnings, *outcome.warnings)
        warnings += name_objects(ALTERED, [each.obj for each in reading.simulated if alters_other_animation(each.obj)])
        stored = {"report": stored_report(outcome.report, outcome.names), "trace": trace_name}
        warnings += name_objects(NO_LOOP, _changing(reading) if reading.loop else [])
        instances = (
            sum(len(each.rows) for each in reading.instance_sets) + len(outcome.names.bodies) - len(reading.owners)
        )
        bodies = len(reading.simulated) + len(reading.soft_bodies) + instances
        bodies += sum(len({*rig.carriers.values()}) for rig in reading.posed)
        summary = Summary(bodies, reading.frame_start, reading.frame_start + reading.frames, warnings, outcome.adapter)
        originals.keep_scene(scene, summary.to_record() | stored)
        scene.rigidbody_world.enabled = False
        hide_fields(transaction)
        in_scene, before = set(scene.objects), {}
        for each, progress in counted(reading.simulated, WRITING, 0, 0.1):
            before[each.obj] = transaction.guard(each.obj)
            yield progress
        shapes = applied.describe_parents(scene, list(before), reading.frame_start)
        for (each, progress), track in zip(counted(reading.simulated, WRITING, 0.1), outcome.tracks, strict=True):
            baked = write_object(each, track, reading.frame_start) | shapes.get(each.obj, {})
            originals.keep_object(each.obj, before[each.obj], baked, in_scene)
            yield progress
        yield from write_rigs(transaction, reading, outcome.limbs)
        contents = yield from write_instances(transaction, reading, outcome.motion)
        if outcome.impacts is not None:
            contents.append(write_impacts(transaction, outcome.impacts, reading.unit))
        if outcome.breaks is not None:
            contents.append(write_breaks(transaction, outcome.breaks, reading.unit))
        wholes = cracks.wholes_of(reading.objects("bodies"))
        cracks.time_cracks(transaction, dict(zip(wholes, outcome.openings, strict=False)))
        frames, soft_players = range(summary.frame_start, summary.frame_end + 1), []
        for soft, progress in counted(reading.soft_bodies, "Writing soft bodies"):
            (vertices, lives), has_pre_roll = next(outcome.motion), own_settings(scene).pre_roll > 0
            soft_players.append(write_soft_player(transaction.adopt, soft, frames, vertices, lives, has_pre_roll))
            yield progress
        outputs.replace(transaction, contents, trace_name, soft_players)
        yield from to_the_end(_conclude(transaction, reading))
    return summary


def _conclude(transaction: Transaction, reading: Reading) -> Generator[object]:
    yield from transaction.commit()
    for instance_set in reading.instance_sets:
        keep_randoms(transaction.scene, instance_set.obj, instance_set.randoms)
    yield from changes.remember(transaction.scene)


def write_object(simulated: SimulatedObject, track: Track, frame_start: int) -> Record:
    """Returns how it has left the object."""
    lead_in, delta_scales = simulated.authored
    track, scale = with_lead_in(track, lead_in), track_of(delta_scales) if len(delta_scales) else []
    write_motion(simulated.obj, track, scale, frame_start)
    return describe_bake(simulated.obj, track, scale, frame_start)


def write_rigs(transaction: Transaction, reading: Reading, poses: np.ndarray) -> Work[None]:
    for rig, progress in counted(reading.posed, "Writing bones"):
        own, poses = np.split(poses, [len(rig.recorded)], axis=1)
        before = transaction.guard(rig.obj)
        write_bones(rig.obj, rig.tracks(own, reading.unit, reading.loop), reading.frame_start)
        keep_rig(rig.obj, before, {*rig.keyed}, reading.frame_start)
        yield progress


def write_instances(transaction: Transaction, reading: Reading, results: Iterator) -> Work[list[outputs.OutputContent]]:
    frames = range(reading.frame_start, reading.frame_start + reading.frames + 1)
    contents: list[outputs.OutputContent] = []
    with kept_evaluated(transaction.scene, (piece for each in reading.emitters for piece in each.pieces)):
        prototypes = yield from copy_prototypes(transaction.scene, reading, transaction.adopt)
    has_lead_in = shown_frames(transaction.scene, frames)[0] < frames[0]
    for each, shown in zip(reading.instanced, prototypes, strict=True):
        motion = InstanceMotion.of(results)
        table = each.table(motion.births, motion.lives) if isinstance(each, EmitterSet) else each.table
        steps = write_playback(transaction.adopt, each.obj, table, shown, frames, motion, has_lead_in)
        contents.append((yield from at_progress(Progress("Writing instances", len(contents) / len(prototypes)), steps)))
    return contents


def _changing(reading: Reading) -> list[Object]:
    """The objects whose bodies come or go."""
    instancers = (each for each in reading.instance_sets if (each.table.lives != (0, reading.frames)).any())
    return [each.obj for each in instancers] + [each.obj for each in reading.emitters]


def check_still_there(scene: Scene, reading: Reading) -> None:
    """A script or a second window can delete things while the worker runs."""
    try:
        whole = scene.rigidbody_world is not None and all(each.obj.rigid_body for each in reading.simulated)
        whole = whole and all(instance_set.obj.users_scene for instance_set in reading.instance_sets)
        whole = whole and all(
            each.obj.users_scene and all(obj.name for obj in each.pieces) for each in reading.emitters
        )
        whole = whole and all(soft.obj.users_scene for soft in reading.soft_bodies)
        whole = whole and all(rig.obj.pose.bones.keys() == rig.names for rig in reading.posed)
    except ReferenceError:
        whole = False
    if not whole:
        raise BakeError("Rigid bodies were removed during the bake. Bake again.")
