"""A runner wears a cape, and falls in it. It needs the add-on, so it is baked into output/."""

from math import cos, radians, sin

import bpy
from bpy.types import Object

from . import figure, studio

FRAMES, FALL = 96, 55
SPEED = 3.5  # m/s
# Half its width, its depth and its height, in m; and half its arc, in degrees.
COLLAR, HEM = (0.11, 0.1, 1.535, 75), (0.46, 0.42, 0.55, 62)


def on_cape(across: float, down: float) -> studio.Triple:
    """From shares of the way from its middle to one side, and down. It flares quickly, to clear the shoulders."""
    width, depth, _, arc = (top + (bottom - top) * down**0.5 for top, bottom in zip(COLLAR, HEM, strict=True))
    angle = radians(arc) * across
    return width * sin(angle), depth * cos(angle), COLLAR[2] + (HEM[2] - COLLAR[2]) * down**1.15


def add_cape(rig: Object, columns: int) -> Object:
    """Skinned to the chest, as any other clothing would be, with its collar pinned."""
    rows = 3 * columns // 2
    studio.add_surface([[on_cape(2 * i / columns - 1, j / rows) for i in range(columns + 1)] for j in range(rows + 1)])
    cape = studio.dress("Cape", studio.material("Cape", (0.85, 0.55, 0.03), roughness=0.6))
    cape.vertex_groups.new(name="chest").add(range(len(cape.data.vertices)), 1, "REPLACE")
    cape.vertex_groups.new(name="Collar").add(range(columns + 1), 1, "REPLACE")
    cape.parent, cape.modifiers.new("Armature", "ARMATURE").object = rig, rig
    soft = cape.physcore.soft
    soft.use, soft.preset, soft.pin_group = True, "COTTON", "Collar"
    soft.thickness, soft.air_resistance = 0.015, 10
    return cape


def key_run(rig: Object, fps: int, fall: int) -> None:
    figure.key_gait(rig, range(1, fall + 12), cycle=16, vigour=1)
    for frame in range(1, fall + 12):
        studio.key(rig, "location", {frame: (0, (fall - frame) * SPEED / fps, 0)})
    figure.activate(rig)
    bpy.ops.physcore.add_ragdoll()
    studio.key(rig, "physcore.ragdoll.follow", {fall - 1: 1, fall: 0.4, fall + 6: 0})


def build(columns: int = 24, fall: int = FALL) -> Object:
    scene = studio.start(fall + FRAMES - FALL, picture_frame=44)
    rig, _ = figure.add_person("Runner")
    cape = add_cape(rig, columns)
    key_run(rig, scene.render.fps, fall)
    studio.aim_camera(position=(3.6, 2, 1.5), target=(0, 0.2, 0.85), lens=34)
    follow = scene.camera.constraints.new("COPY_LOCATION")
    follow.target, follow.subtarget, follow.use_offset, follow.use_x, follow.use_z = rig, "hips", True, False, False
    return cape


if __name__ == "__main__":
    studio.bake_and_save("cape", build)
