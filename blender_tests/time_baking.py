"""Time a bake of 250 frames, keys included, against Blender's own Bake to Keyframes.

python tools/blender_launcher.py --python blender_tests/time_baking.py -- [BODIES]
"""

import sys
import time
from pathlib import Path

import bpy

import physcore
import physcore_blender
from physcore_blender.blender.actions import curves_of

sys.path.insert(0, str(Path(__file__).parent))

from piles import build_pile

FRAMES = 250


def blenders_own():
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    with bpy.context.temp_override(window=window, area=area):
        bpy.ops.rigidbody.bake_to_keyframes(frame_start=1, frame_end=FRAMES)


def seconds_for(bake, count):
    cubes = build_pile(count, FRAMES)
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in cubes)
    start = time.perf_counter()
    bake()
    seconds = time.perf_counter() - start
    bpy.context.scene.frame_set(FRAMES)
    in_the_bin = sum(0 < cube.matrix_world.translation.z < 20 for cube in cubes if curves_of(cube.animation_data))
    print(f"{seconds:.1f} s, and {in_the_bin:,} of {count:,} keyed cubes end in the bin", flush=True)
    return seconds


def main(count):
    physcore_blender.register()
    physcore.warm_up()
    ours, theirs = seconds_for(bpy.ops.physcore.bake, count), seconds_for(blenders_own, count)
    print(f"Physcore is {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main(int(sys.argv[-1]) if sys.argv[-1].isdigit() else 1000)
