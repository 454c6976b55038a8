"""A scene's rigid body world as a Physcore World."""

from dataclasses import replace

from bpy.types import Context

from ...blender.evaluation import run_up_to
from ...blender.marks import is_locked
from ...common.errors import BakeError
from ...common.slices import Work
from .authored import read_authored
from .colliders import ShapeCache
from .drivers import require_drivers_run
from .members import world_objects
from .poses import evaluate_frame
from .reading import Reading
from .scene_reader import SceneReader
from .skins import muted
from .timing import frame_range


def read_world(context: Context) -> Work[Reading]:
    """Read the scene from its starting frame on. Moves the playhead, so Blender's solver must be muted."""
    scene, frames = context.scene, frame_range(context.scene)
    run_up_to(scene, frames[0])
    reader = SceneReader(context, frames, evaluate_frame(context, frames[0], world_objects(scene)))
    yield from reader.read_start()
    yield from reader.read_soft_bodies()
    reader.read_instancers()
    yield from reader.read_cues()
    yield from reader.read_props()
    yield from reader.read_rigs()
    with muted(reader.skins):
        yield from reader.sample_frames()
        yield from reader.sample_earlier_frames()
    require_drivers_run(scene, reader.sources())
    reading = yield from reader.build()
    if not (reading.simulated or reading.instanced or reading.soft_bodies or reading.posed):
        cause = f"Scene '{scene.name}' has nothing to simulate. Add a body with Object > Rigid Body > Add Active."
        if any(map(is_locked, scene.objects)):
            cause = f"All that would move in scene '{scene.name}' is locked. Unlock some of it, or add a body."
        elif reading.rigs:
            cause = f"Nothing in scene '{scene.name}' is simulated. Lower a ragdoll's Follow, or add a body or a chain."
        raise BakeError("\n".join([cause, *reading.warnings]))
    return reading


def with_authored(context: Context, reading: Reading) -> Work[Reading]:
    """Moves the playhead, so Blender's solver must be muted."""
    frames = range(reading.frame_start, reading.frame_start + reading.frames + 1)
    found = yield from read_authored(context, {each.obj: each.authored for each in reading.simulated}, frames)
    return replace(reading, simulated=[each._replace(authored=found[each.obj]) for each in reading.simulated])


def read_current_frame(context: Context, known: ShapeCache | None = None, as_shown: bool = False) -> Work[Reading]:
    """The present frame alone. It may have no bodies.

    `as_shown` takes in baked instances, and does not touch the scene.
    """
    frame = round(context.scene.frame_current_final)
    reader = SceneReader(context, range(frame, frame + 1), context.evaluated_depsgraph_get(), known)
    yield from reader.read_start()
    yield from reader.read_soft_bodies()
    reader.read_instancers(as_shown)
    yield from reader.read_cues()
    yield from reader.read_rigs()
    yield from reader.sample_frames()
    return (yield from reader.build())
