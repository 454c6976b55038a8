"""A spiral of life-size dominoes. The first leans past its balance."""

from math import atan2, cos, hypot, radians, sin, tau
from pathlib import Path

from . import studio

COUNT = 160
DOMINO = (0.0075, 0.024, 0.048)  # m: along the line, across it, and up
SPACING = 0.027  # m, between middles
OUTER_RADIUS = 0.3  # m
PITCH = 0.055  # m that the spiral closes in each turn
LEAN = radians(14)  # it balances at 9°


def poses() -> list[tuple[studio.Triple, studio.Triple]]:
    result: list[tuple[studio.Triple, studio.Triple]] = []
    angle, inward = 0.0, PITCH / tau
    for index in range(COUNT):
        radius, lean = OUTER_RADIUS - inward * angle, 0 if index else LEAN
        height = (DOMINO[2] * cos(lean) + DOMINO[0] * sin(lean)) / 2
        heading = angle + atan2(radius, -inward)
        result.append(((radius * cos(angle), radius * sin(angle), height), (0, lean, heading)))
        angle += SPACING / hypot(radius, inward)
    return result


def build() -> None:
    studio.start(frames=168, picture_frame=62)
    hues = studio.rainbow(20)
    studio.add_box((0, 0, 0), DOMINO)
    domino = studio.make_body("Domino", hues[0], collision_shape="BOX", mass=0.01, friction=0.3)
    studio.repeat(domino, poses(), [hues[index * len(hues) // COUNT] for index in range(COUNT)])
    studio.aim_camera(position=(0.3, -0.8, 0.52), target=(0.01, -0.02, 0), lens=48)


if __name__ == "__main__":
    build()
    studio.save(Path(__file__).with_suffix(".blend"))
