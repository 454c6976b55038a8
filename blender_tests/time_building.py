"""Time a concrete building that is fractured, glued, hit by a ball, and baked for 250 frames, keys included.

python tools/blender_launcher.py --python blender_tests/time_building.py -- [PIECES]
"""

import resource
import sys
import time
from pathlib import Path

import bpy

import physcore
import physcore_blender
from physcore_blender.bake import baking

sys.path.insert(0, str(Path(__file__).parents[1]))

from examples_blend import building, studio

FRAMES, BAYS, STOREYS = 250, 4, 4


def main(pieces):
    physcore_blender.register()
    physcore.warm_up()
    studio.start(FRAMES, 1)
    start = time.perf_counter()
    building.add_building(pieces, BAYS, STOREYS)
    building.add_ball(BAYS)
    print(f"Fractured in {time.perf_counter() - start:.0f} s", flush=True)
    _, report = baking.bake(bpy.context)
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"Baked after {time.perf_counter() - start:.0f} s, in {gigabytes:.1f} GB\n{report}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[-1]) if "--" in sys.argv[:-1] else 10_000)
