"""A steel ball rolls down a ramp into a round tower of loose bricks."""

from math import cos, radians, sin, tau
from pathlib import Path

from . import studio

COURSES = 18
BRICKS_PER_COURSE = 12
BRICK = (0.22, 0.42, 0.2)  # m: through the wall, along it, and up
TOWER_RADIUS = 1.0  # m, to the middle of the wall
BALL_RADIUS = 0.7  # m
SLOPE = radians(28)
RAMP_LENGTH = 9.0  # m
RAMP_FOOT = -3.0  # m; the x where it meets the floor


def add_tower() -> None:
    clays = studio.clays()
    poses: list[tuple[studio.Triple, studio.Triple]] = []
    surfaces = []
    for course in range(COURSES):
        for place in range(BRICKS_PER_COURSE):
            angle = tau * (place + course % 2 / 2) / BRICKS_PER_COURSE
            position = (TOWER_RADIUS * cos(angle), TOWER_RADIUS * sin(angle), (course + 0.5) * BRICK[2])
            poses.append((position, (0, 0, angle)))
            surfaces.append(clays[(course + place) % len(clays)])
    studio.add_box((0, 0, 0), BRICK)
    studio.repeat(studio.make_body("Brick", clays[0], collision_shape="BOX", mass=30, friction=0.7), poses, surfaces)


def above_ramp(distance: float, height: float) -> studio.Triple:
    """The point `distance` up the ramp from its foot, and `height` off its surface."""
    return RAMP_FOOT - distance * cos(SLOPE) + height * sin(SLOPE), 0, distance * sin(SLOPE) + height * cos(SLOPE)


def add_ramp_and_ball() -> None:
    thickness = 0.2
    middle = above_ramp(RAMP_LENGTH / 2, -thickness / 2)
    studio.add_box(middle, (RAMP_LENGTH, 2, thickness), (0, SLOPE, 0))
    studio.make_body("Ramp", studio.material("Paint", (0.05, 0.16, 0.3)), type="PASSIVE", collision_shape="BOX")

    studio.add_ball(above_ramp(RAMP_LENGTH - 0.5, BALL_RADIUS), BALL_RADIUS)
    steel = studio.material("Steel", (0.55, 0.57, 0.6), roughness=0.25, metallic=1)
    studio.make_body("Ball", steel, collision_shape="SPHERE", mass=11_000)


def build() -> None:
    studio.start(frames=150, picture_frame=85)
    add_tower()
    add_ramp_and_ball()
    studio.aim_camera(position=(7.5, -9.5, 5.2), target=(0.3, 0, 1.2), lens=46)


if __name__ == "__main__":
    build()
    studio.save(Path(__file__).with_suffix(".blend"))
