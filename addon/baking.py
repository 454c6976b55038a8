"""Bake and Clear: scene -> World -> Recording -> keyframes, and back."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bpy.types import Context, Scene

import physcore as pc

from .errors import BakeError
from .reading.world import Reading, read_world
from .writing import originals
from .writing.keyframes import action_name, check_can_take_keys, write_motion
from .writing.record import Summary


def bake(context: Context, progress: bool | Callable[[int, int], None] = False) -> Summary:
    """Simulate the scene and key the result, in place of any earlier bake. A failure changes nothing."""
    try:
        reading = read(context)
        with warnings.catch_warnings(record=True, action="default", category=pc.PhyscoreWarning) as caught:
            recording = reading.world.simulate(reading.frames, reading.fps, progress=progress, events=False)
    except pc.PhyscoreError as error:
        raise BakeError(str(error)) from error
    reading.warnings.extend(str(w.message) for w in caught if issubclass(w.category, pc.PhyscoreWarning))
    return write(context.scene, reading, recording)


def clear(scene: Scene) -> None:
    """Put back everything that a bake changed."""
    with keeping_frame(scene), originals.transaction(scene):
        originals.put_back(scene)


def read(context: Context) -> Reading:
    """The scene as its author set it up, whether or not it is baked now."""
    scene = context.scene
    if scene.rigidbody_world is None:
        raise BakeError(f"Scene '{scene.name}' has no rigid bodies. Add some with Object > Rigid Body > Add Active.")
    with keeping_frame(scene), originals.transaction(scene, keep=False):
        originals.put_back(scene)
        scene.rigidbody_world.enabled = False  # or every frame change would run Blender's solver
        steps = read_world(context)
        try:
            while True:
                next(steps)
        except StopIteration as stop:
            reading: Reading = stop.value
    for mover in reading.movers:
        check_can_take_keys(mover.obj)
    return reading


def write(scene: Scene, reading: Reading, recording: pc.Recording) -> Summary:
    summary = Summary(len(reading.movers), reading.frame_start, reading.frame_start + reading.frames, reading.warnings)
    with keeping_frame(scene), originals.transaction(scene, [mover.obj for mover in reading.movers]):
        originals.put_back(scene)
        originals.keep_scene(scene, summary)
        scene.rigidbody_world.enabled = False
        for obj, row, inherited_scale in reading.movers:
            originals.keep_object(obj)
            positions, rotations = recording.positions[:, row], recording.rotations[:, row]
            write_motion(obj, reading.frame_start, positions, rotations, inherited_scale)
    for obj, *_ in reading.movers:
        obj.animation_data.action.name = action_name(obj)  # the earlier bake's action had the name until now
    return summary


@contextmanager
def keeping_frame(scene: Scene) -> Iterator[None]:
    """End on the frame the user was on, freshly evaluated."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
