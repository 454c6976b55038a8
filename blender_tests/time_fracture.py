"""Times Fracture into 500 pieces: python tools/blender_launcher.py --python blender_tests/time_fracture.py"""

import time

import bpy

import physcore_blender

MESHES = [("cube", {}), ("torus", {}), ("uv_sphere", {"segments": 128, "ring_count": 64})]
MESHES += [("torus", {"major_segments": 320, "minor_segments": 160})]

if __name__ == "__main__":
    physcore_blender.register()
    for primitive, options in MESHES:
        bpy.ops.wm.read_homefile(use_empty=True)
        getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(**options)
        bpy.ops.object.shade_smooth()
        triangles, start = len(bpy.context.object.data.loop_triangles), time.perf_counter()
        bpy.ops.physcore.fracture(pieces=500)
        print(f"| {primitive} | {triangles:,} | {time.perf_counter() - start:.1f} |", flush=True)
