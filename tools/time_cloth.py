"""Time a sheet that falls and folds on itself, in Physcore and in Blender's own cloth with self-collision on.

python -m tools.time_cloth [--side 100] [--frames 60]
"""

import argparse
import os
import sys
import time
from math import radians
from typing import NamedTuple

import bpy
from bpy.types import Object

import physcore
import physcore_blender  # type: ignore[import-not-found, import-untyped]

from .crossings import crossings

SIZE, THICKNESS = 2.0, 0.006  # m
LEAN = radians(4)  # from upright, so that it lands on its edge and buckles


class Result(NamedTuple):
    seconds: float
    crossed: list[int]  # pairs of triangles, on each frame
    height: float  # m, of the heap at the end

    def __str__(self) -> str:
        frames = f"{sum(map(bool, self.crossed))} of {len(self.crossed)} frames"
        crossed = f"crossings on {frames}: at most {max(self.crossed):,}, {self.crossed[-1]:,} at the end"
        return f"{self.seconds:7.2f} s; {crossed}; a heap of {self.height:.2f} m"


def build(side: int, frames: int) -> tuple[Object, Object]:
    """The floor and the sheet, with no physics."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.frame_end = frames
    bpy.ops.mesh.primitive_plane_add(size=10 * SIZE)
    floor, cuts = bpy.context.object, {"x_subdivisions": side - 1, "y_subdivisions": side - 1}
    placing = {"location": (0, 0, 0.6 * SIZE), "rotation": (radians(90) - LEAN, LEAN, 0)}
    bpy.ops.mesh.primitive_grid_add(size=SIZE, **cuts, **placing)
    return floor, bpy.context.object


def in_physcore(side: int, frames: int) -> Result:
    floor, sheet = build(side, frames)
    with bpy.context.temp_override(object=floor, active_object=floor):
        bpy.ops.rigidbody.object_add(type="PASSIVE")
    sheet.physcore.soft.use, sheet.physcore.soft.thickness = True, THICKNESS
    physcore.warm_up()
    start = time.perf_counter()
    bpy.ops.physcore.bake()
    return judged(sheet, time.perf_counter() - start)


def in_blender(side: int, frames: int) -> Result:
    floor, sheet = build(side, frames)
    floor.modifiers.new("Collision", "COLLISION")
    floor.collision.thickness_outer = 0.001  # the least
    cloth = sheet.modifiers.new("Cloth", "CLOTH")
    collisions, cloth.point_cache.frame_end = cloth.collision_settings, frames
    collisions.use_self_collision = True
    collisions.distance_min = collisions.self_distance_min = THICKNESS / 2  # on each side
    start = time.perf_counter()
    for frame in range(1, frames + 1):  # which fills its cache
        bpy.context.scene.frame_set(frame)
    return judged(sheet, time.perf_counter() - start)


def judged(sheet: Object, seconds: float) -> Result:
    crossed = []
    for frame in range(1, bpy.context.scene.frame_end + 1):
        bpy.context.scene.frame_set(frame)
        crossed.append(crossings([sheet]))
    shown = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return Result(seconds, crossed, max((shown.matrix_world @ vertex.co).z for vertex in shown.data.vertices))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--side", type=int, default=100, help="vertices along each side (default: %(default)s)")
    parser.add_argument("--frames", type=int, default=60, help="at 24 a second (default: %(default)s)")
    arguments = parser.parse_args()
    if min(arguments.side, arguments.frames) < 2:
        parser.error("--side and --frames must be at least 2")
    physcore_blender.register()
    print(f"{arguments.side**2:,} vertices, {arguments.frames} frames, Blender {bpy.app.version_string}", flush=True)
    print("Physcore", ours := in_physcore(arguments.side, arguments.frames), flush=True)
    print("Blender ", theirs := in_blender(arguments.side, arguments.frames), flush=True)
    print(f"Physcore is {theirs.seconds / ours.seconds:.2f} times as fast")


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # bpy can hang in a normal exit
