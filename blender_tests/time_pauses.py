"""Time what an artist waits for in a large scene, and the longest that the window would be frozen meanwhile.

python tools/blender_launcher.py --python blender_tests/time_pauses.py -- [BODIES]
"""

import sys
import time
from pathlib import Path

import bpy
import numpy as np

import physcore
import physcore_blender
from physcore_blender.bake import baking
from physcore_blender.common.slices import finish
from physcore_blender.features.preview import preview, session

sys.path.insert(0, str(Path(__file__).parent))

from piles import build_pile

FRAMES = 250
KEYED_SHARE = 0.4  # of the bodies, for reading keys and for the preview


def time_slices(title, work):
    times = [time.perf_counter()]
    for progress in work:
        times.append(time.perf_counter())
        time.sleep(0.02 * progress.waiting)
    times.append(time.perf_counter())
    print(f"{title}: {times[-1] - times[0]:.1f} s, and the longest pause is {np.diff(times).max():.2f} s", flush=True)


def time_baking(count):
    build_pile(count, FRAMES)
    bpy.context.scene.physcore.quality = "draft"
    time_slices(f"Baking {count:,} bodies", baking.bake_in_slices(bpy.context))
    time_slices("Baking them again", baking.bake_in_slices(bpy.context))
    time_slices("Clearing them", baking.clear_in_slices(bpy.context.scene))


def time_reading(count):
    for cube in build_pile(count, FRAMES)[1:]:
        cube.rigid_body.kinematic = True
        for frame in (1, FRAMES):
            cube.location.z += 1
            cube.keyframe_insert("location", frame=frame)
    time_slices(f"Reading {count:,} keyed bodies", baking.read_in_slices(bpy.context))


def time_preview(count):
    """Of the frames that show new poses. Blender's own evaluation of them counts, and drawing does not."""
    build_pile(count, FRAMES)
    session.start(bpy.context, finish(preview.read(bpy.context)))
    seconds = []
    while len(seconds) < 60:
        shown, start = session.current.time, time.perf_counter()
        session.tick()
        bpy.context.view_layer.update()
        seconds += [time.perf_counter() - start] * (session.current.time != shown)
        time.sleep(0.005)
    session.stop()
    print(f"A preview frame of {count:,} bodies: {1000 * np.median(seconds):.1f} ms", flush=True)


def main(count):
    physcore_blender.register()
    physcore.warm_up()
    time_reading(int(KEYED_SHARE * count))
    time_preview(int(KEYED_SHARE * count))
    time_baking(count)


if __name__ == "__main__":
    main(int(sys.argv[-1]) if sys.argv[-1].isdigit() else 5000)
