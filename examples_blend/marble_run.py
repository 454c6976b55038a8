"""Glass marbles roll down a spiral gutter, a single sheet of faces, and drop into a dish."""

from math import cos, radians, sin, tau
from pathlib import Path

from . import studio

MARBLES = 10
RADIUS = 0.008  # m
GUTTER = 0.014  # m: the radius of its section
TURNS = 3
TOP, BOTTOM = (0.05, 0.2), (0.17, 0.065)  # m: the distance from the axis, and the height, of the section's centre
DISH_RADIUS = 0.075  # m


def gutter_point(share: float, around: float = 0, distance: float = GUTTER) -> studio.Triple:
    """`share` of the way down, and at an angle round the section from its bottom, positive outwards."""
    radius, height = (top + share * (bottom - top) for top, bottom in zip(TOP, BOTTOM, strict=True))
    radius, angle = radius + distance * sin(around), tau * TURNS * share
    return radius * sin(angle), -radius * cos(angle), height - distance * cos(around)


def add_run() -> None:
    wood = studio.material("Wood", (0.6, 0.36, 0.15), roughness=0.5)
    section = [radians(angle) for angle in range(-60, 121, 15)]  # the outer wall takes the bends
    steps = 48 * TURNS
    studio.add_surface([[gutter_point(step / steps, around) for around in section] for step in range(steps + 1)])
    gutter = studio.make_body("Gutter", wood, type="PASSIVE", collision_shape="MESH")
    for post in range(4 * TURNS + 1):
        x, y, z = gutter_point(post / (4 * TURNS), distance=GUTTER + 0.001)
        studio.add_rod((x, y, 0), (x, y, z), 0.0025)
        studio.dress("Post", wood, gutter)

    x, y, _ = gutter_point(1)
    r = DISH_RADIUS  # its rim curls inwards, to keep the marbles in
    profile = [(r - 0.03, 0), (r, 0.01), (r + 0.004, 0.03), (r - 0.008, 0.045), (r - 0.01, 0.043), (r, 0.029)]
    profile += [(r - 0.003, 0.013), (r - 0.03, 0.005), (0, 0.002)]
    studio.add_turned((x + 0.06, y - 0.045, 0), profile)
    glaze = studio.material("Glaze", (0.05, 0.16, 0.3), roughness=0.3)
    studio.make_body("Dish", glaze, type="PASSIVE", collision_shape="MESH")


def build() -> None:
    studio.start(frames=168, picture_frame=70)
    add_run()
    hues = studio.rainbow(MARBLES, roughness=0.1)
    studio.add_ball((0, 0, 0), RADIUS)
    marble = studio.make_body("Marble", hues[0], collision_shape="SPHERE", mass=0.005)
    places = [gutter_point(0.01 + 0.033 * index, distance=GUTTER - RADIUS - 0.001) for index in range(MARBLES)]
    studio.repeat(marble, [(place, (0, 0, 0)) for place in places], hues)
    studio.aim_camera(position=(0.47, -0.58, 0.64), target=(0.02, -0.06, 0.06), lens=47)


if __name__ == "__main__":
    build()
    studio.save(Path(__file__).with_suffix(".blend"))
