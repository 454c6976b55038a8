"""A two-tonne ball swings through a brick wall, on a chain of loose links that only their meshes hold together."""

from math import cos, pi, radians, sin
from pathlib import Path

import bpy
from mathutils import Euler

from . import studio

HOOK = (-0.8, 0, 5.2)  # m
SWING = radians(70)  # from straight down
LINKS = 12
RING, WIRE = 0.2, 0.05  # m: a link's radius, and its wire's
LINK_PITCH = 2 * (RING - WIRE) - 0.01  # m, with a little slack
BALL_RADIUS = 0.6  # m
BRICK = (0.25, 0.5, 0.2)  # m: through the wall, along it, and up
COURSES, BRICKS_PER_COURSE = 14, 9


def down_chain(distance: float) -> studio.Triple:
    return HOOK[0] - distance * sin(SWING), 0, HOOK[2] - distance * cos(SWING)


def link_rotation(index: int) -> studio.Triple:
    """Local X runs along the chain, and each link is a quarter turn from the last."""
    return tuple(Euler((pi / 2 * (1 - index % 2), pi / 2 + SWING, 0)))


def add_chain_and_ball() -> None:
    iron = studio.material("Iron", (0.08, 0.08, 0.09), roughness=0.35, metallic=1)
    bpy.ops.mesh.primitive_torus_add(major_radius=RING, minor_radius=WIRE, major_segments=20, minor_segments=8)
    bpy.ops.object.shade_smooth()
    link = studio.make_body("Link", iron, collision_shape="MESH", mass=20)
    links = studio.repeat(link, [(down_chain(index * LINK_PITCH), link_rotation(index)) for index in range(LINKS)])
    links[0].rigid_body.type = "PASSIVE"

    eye = (LINKS - 1) * LINK_PITCH
    studio.add_ball(down_chain(eye + RING / 2 + BALL_RADIUS), BALL_RADIUS)
    ball = studio.make_body("Ball", iron, collision_shape="SPHERE", mass=2000)
    studio.join("FIXED", ball, links[-1], down_chain(eye))


def add_gantry() -> None:
    paint, (x, _, z) = studio.material("Paint", (0.85, 0.5, 0.02), roughness=0.5), HOOK
    studio.add_box((x, 1.6, z + 0.3), (0.3, 3.8, 0.3))
    studio.dress("Jib", paint)
    studio.add_box((x, 3.35, (z + 0.15) / 2), (0.3, 0.3, z + 0.15))
    studio.make_body("Mast", paint, type="PASSIVE", collision_shape="BOX")


def add_wall() -> None:
    clays = studio.clays()
    places: list[studio.Triple] = []
    for course in range(COURSES):
        count = BRICKS_PER_COURSE - course % 2
        places += [(0.5, (i - (count - 1) / 2) * (BRICK[1] + 0.01), (course + 0.5) * BRICK[2]) for i in range(count)]
    studio.add_box((0, 0, 0), BRICK)
    brick = studio.make_body("Brick", clays[0], collision_shape="BOX", mass=40, friction=0.7)
    studio.repeat(brick, [(place, (0, 0, 0)) for place in places], [clays[i % 3] for i in range(len(places))])


def build() -> None:
    studio.start(frames=120, picture_frame=44)
    add_chain_and_ball()
    add_gantry()
    add_wall()
    studio.aim_camera(position=(5.5, -10.5, 4.2), target=(0.4, 0, 2.3), lens=32)


if __name__ == "__main__":
    build()
    studio.save(Path(__file__).with_suffix(".blend"))
