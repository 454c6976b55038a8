"""Check: what is likely to spoil a bake, found before it, and the fix for each."""

from collections.abc import Callable
from contextlib import ExitStack

from bpy.types import Context, Object

from ...bake import baking
from ...bake.read.members import world_objects
from ...bake.read.poses import evaluate_frame
from ...bake.read.reading import Reading
from ...bake.read.timing import frame_range, start_frame
from ...bake.read.world import read_current_frame
from ...common.slices import Work
from ...worker.overlaps import FINDING_OVERLAPS, MOVING_APART
from ...worker.process import TaskRunner
from . import bounce, containers, crossings, directing, joints, masses, membership, motion, overlaps, skins
from .problems import Problem, shortened

Fix = Callable[[Context, list[Object]], None]
FIXES: dict[str, Fix] = {
    membership.TOPIC: membership.link,
    joints.TOPIC: joints.complete,
    containers.TOPIC: containers.use_mesh,
    motion.TOPIC: motion.set_animated,
    bounce.TOPIC: bounce.give_bounce,
    masses.TOPIC: masses.give_masses,
}


def check(context: Context, perform: TaskRunner) -> Work[list[Problem]]:
    """It sees the scene as its author set it up, whether or not it is baked, and changes nothing."""
    scene = context.scene
    problems = shortened(membership.find(scene))
    if scene.rigidbody_world is None and problems:
        return problems

    def find_in_scene() -> Work[Reading]:
        reading = yield from _read_start(context)
        problems.extend(shortened(joints.find(scene)))
        problems.extend(shortened((yield from containers.find(context, reading))))
        problems.extend(directing.find(scene, reading))
        problems.extend(shortened(bounce.find(reading)))
        problems.extend(shortened(masses.find(reading)))
        problems.extend(shortened(skins.find(context.scene)))
        problems.extend(shortened((yield from motion.find(context, reading, frame_range(scene)))))
        return reading

    reading = yield from baking.without_bake(scene, find_in_scene())
    with ExitStack() as cleanup:
        contacts, crossed = yield from perform(
            "find_contacts_and_crossings", (reading.world,), FINDING_OVERLAPS, cleanup
        )
    return problems + overlaps.find(reading, contacts) + shortened(crossings.find(reading, crossed))


def fix(context: Context, topic: str, objects: list[Object], perform: TaskRunner) -> Work[list[str]]:
    """Returns warnings."""
    if topic != overlaps.TOPIC:
        FIXES[topic](context, objects)
        return []
    reading = yield from baking.without_bake(context.scene, _read_start(context))
    with ExitStack() as cleanup:
        [result] = yield from perform("move_apart", (reading.world, len(reading.poses)), MOVING_APART, cleanup)
    baking.check_still_there(context.scene, reading)
    return overlaps.place_apart(context, reading, *result)


def _read_start(context: Context) -> Work[Reading]:
    evaluate_frame(context, start_frame(context.scene), world_objects(context.scene))
    return (yield from read_current_frame(context))
