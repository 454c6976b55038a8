"""Bakes and plays instances: python tools/blender_launcher.py --python blender_tests/time_instances.py -- COUNT"""

import sys
import tempfile
import time
from pathlib import Path

import bpy
import numpy as np

import physcore_blender

FRAMES = 250


def build(count):
    """Rocks of three kinds and random sizes, which spin and fly apart."""
    sys.path.append(str(Path(__file__).parent))
    from scattering import collection, prototype, scatter, simulated

    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.frame_end, bpy.context.scene.use_gravity, random = FRAMES, False, np.random.default_rng(1)
    places = 4.0 * np.column_stack(np.unravel_index(np.arange(count), (int(count ** (1 / 3)) + 1,) * 3))
    kit = collection(prototype(), prototype("cone", vertices=7), prototype("ico_sphere", subdivisions=1))
    sizes, spins = np.outer(random.uniform(0.5, 1, count), np.ones(3)), random.normal(size=(count, 3))
    simulated(scatter(kit, places, size=sizes, turn=spins, velocity=places / 50, angular_velocity=3 * spins))


def seconds(action, *arguments, **options):
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def main(count):
    physcore_blender.register()
    build(count)
    print(f"Bake: {seconds(bpy.ops.physcore.bake):.0f} s")
    physcore_blender.unregister()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "baked.blend")
        for compress in (True, False):
            bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=compress)
            print(f"File, {'compressed' if compress else 'plain'}: {path.stat().st_size / 1e6:.0f} MB")
        bpy.ops.wm.open_mainfile(filepath=str(path))
    for subframe in (0, 0.5):
        times = [1000 * seconds(bpy.context.scene.frame_set, 1 + i, subframe=subframe) for i in range(FRAMES)]
        print(f"Subframe {subframe}: median {np.median(times):.1f} ms, 95% within {np.percentile(times, 95):.1f} ms")
    print(sum(each.is_instance for each in bpy.context.evaluated_depsgraph_get().object_instances), "instances")


if __name__ == "__main__":
    main(int(sys.argv[-1]))
