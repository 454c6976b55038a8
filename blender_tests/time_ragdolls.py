"""Time a bake of 250 frames, keys included, of skinned characters who run and then go limp.

python tools/blender_launcher.py --python blender_tests/time_ragdolls.py -- [CHARACTERS ...]
"""

import math
import sys
import time
from pathlib import Path

import bpy

import physcore
import physcore_blender
from physcore_blender.bake import baking

sys.path.insert(0, str(Path(__file__).parents[1]))

from examples_blend import figure, studio

FRAMES, SPACING = 250, 2.5  # m


def build_crowd(count):
    """Each has its own action, and goes limp on another frame. Those behind may fall on those in front."""
    scene = studio.start(FRAMES, 1)
    first, skin = figure.add_person()
    figure.key_gait(first, range(1, 81), cycle=16, vigour=1)
    bpy.ops.physcore.add_ragdoll()
    rigs, side = [first], math.ceil(math.sqrt(count))
    for _ in range(count - 1):
        rig, own = first.copy(), skin.copy()
        rig.animation_data.action = first.animation_data.action.copy()
        own.parent = own.modifiers[0].object = rig
        for obj in rig, own:
            scene.collection.objects.link(obj)
        rigs.append(rig)
    for i, rig in enumerate(rigs):
        x, y, limp = SPACING * (i % side), SPACING * (i // side), 20 + i * 7 % 30
        studio.key(rig, "location", {frame: (x, y - frame / 8, 0) for frame in (1, 2, 79, 80)})
        studio.key(rig, "physcore.ragdoll.follow", {limp: 1, limp + 1: 0})
    return rigs


def main(counts):
    physcore_blender.register()
    physcore.warm_up()
    for count in counts:
        rigs, start = build_crowd(count), time.perf_counter()
        _, report = baking.bake(bpy.context)
        seconds = time.perf_counter() - start
        bpy.context.scene.frame_set(FRAMES)
        lying = sum(0 < (rig.matrix_world @ rig.pose.bones["hips"].head).z < 0.7 for rig in rigs)
        print(f"{count} in {seconds:.1f} s; {lying} end lying down\n{report}", flush=True)


if __name__ == "__main__":
    main([int(each) for each in sys.argv[sys.argv.index("--") + 1 :]] if "--" in sys.argv[:-1] else [1, 100])
