"""Five steel balls on hinges, just touching. One is let go."""

from math import cos, pi, radians, sin
from pathlib import Path

from bpy.types import Material, Object

from . import studio

BALLS = 5
RADIUS = 0.0125  # m
STRING = 0.12  # m, from the rails' height down to a ball's middle
RAILS = (0.09, 0.04, 0.16)  # m: half their length, half the distance between them, and their height
LIFT = radians(40)


def add_frame(chrome: Material) -> Object:
    x, y, z = RAILS
    studio.add_box((0, 0, 0.006), (2 * x + 0.03, 2 * y + 0.03, 0.012))
    wood = studio.material("Wood", (0.12, 0.04, 0.015), roughness=0.4)
    base = studio.make_body("Base", wood, type="PASSIVE", collision_shape="BOX")
    for side in (-y, y):
        studio.add_rod((-x, side, z), (x, side, z), 0.0025)
        studio.dress("Rail", chrome, base)
        for end in (-x, x):
            studio.add_rod((end, side, 0), (end, side, z + 0.0025), 0.0025)
            studio.dress("Post", chrome, base)
    return base


def build() -> None:
    studio.start(frames=144, picture_frame=9)
    chrome = studio.material("Chrome", (0.5, 0.52, 0.55), roughness=0.12, metallic=1)
    thread = studio.material("Thread", (0.02, 0.02, 0.02))
    base = add_frame(chrome)
    for index in range(BALLS):
        x, lift = (index - (BALLS - 1) / 2) * 2 * RADIUS, 0 if index else LIFT
        middle = (x - STRING * sin(lift), 0, RAILS[2] - STRING * cos(lift))
        studio.add_ball(middle, RADIUS)
        ball = studio.make_body(f"Ball {index + 1}", chrome, collision_shape="SPHERE", mass=0.064, restitution=1)
        for side in (-RAILS[1], RAILS[1]):
            studio.add_rod(middle, (x, side, RAILS[2]), 0.0003)
            studio.dress("String", thread, ball)
        studio.join("HINGE", base, ball, (x, 0, RAILS[2]), (pi / 2, 0, 0))
    studio.aim_camera(position=(0.16, -0.5, 0.2), target=(0.005, 0, 0.078), lens=50)


if __name__ == "__main__":
    build()
    studio.save(Path(__file__).with_suffix(".blend"))
