"""A runner is hit by a sack, and falls limp down the stairs. It needs the add-on, so it is baked into output/."""

import bpy
from bpy.types import Object

from . import figure, studio

STEPS, RISE, TREAD = 18, 0.18, 0.27  # m
LANDING = STEPS * RISE
FRAMES, HIT = 144, 28
SPEED = 2.6  # m/s


def add_stairs() -> None:
    """Down along -Y from the origin."""
    stones = [studio.material(f"Stone {i}", (shade, shade * 0.92, shade * 0.8)) for i, shade in enumerate((0.42, 0.5))]
    for step in range(STEPS):
        length = 5 + (STEPS - 1 - step) * TREAD
        studio.add_box((0, 5 - length / 2, (step + 0.5) * RISE), (3, length, RISE))
        studio.make_body(f"Step {step + 1:02}", stones[step % 2], type="PASSIVE", collision_shape="BOX")


def add_sack(scene_fps: int) -> None:
    """Thrown from behind, to meet the runner's back."""
    flight, start = 8, (0.5, 3.4, LANDING + 1.4)
    studio.add_ball(start, 0.2)
    sack = studio.make_body("Sack", studio.material("Canvas", (0.8, 0.6, 0.1)), collision_shape="SPHERE", mass=12)
    seconds = flight / scene_fps
    sack.physcore.use_release_frame, sack.physcore.release_frame = True, HIT - flight
    sack.physcore.linear_velocity = -0.45 / seconds, -2.75 / seconds, 9.81 * seconds / 2
    sack.physcore.rolling_resistance = 0.3


def build() -> Object:
    scene = studio.start(FRAMES, picture_frame=46)
    add_stairs()
    add_sack(scene.render.fps)
    rig, _ = figure.add_person("Runner")
    figure.key_gait(rig, range(1, HIT + 20), cycle=16, vigour=1)
    stride = SPEED / scene.render.fps
    for frame in range(1, HIT + 20):
        studio.key(rig, "location", {frame: (0, 0.5 + (HIT - frame) * stride, LANDING)})
    bpy.ops.physcore.add_ragdoll()
    studio.key(rig, "physcore.ragdoll.follow", {HIT - 2: 1, HIT - 1: 0.4, HIT + 6: 0})
    studio.aim_camera(position=(7, -6.5, 4.4), target=(0, -2, 2.2), lens=36)
    return rig


if __name__ == "__main__":
    studio.bake_and_save("stunt", build)
