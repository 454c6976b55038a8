"""A tower of 1,000 glued pieces, felled by a ball. It needs the add-on, so it is baked into output/."""

import argparse
from functools import partial
from math import cos, sin, tau

import bpy
from bpy.types import Collection, Object

from . import studio

RADIUS, WALL, HEIGHT, SIDES = 2.0, 0.35, 14.0, 6  # m
DENSITY = 2400  # kg/m³
STRENGTH = 20  # MPa
BALL_RADIUS, BALL_SPEED = 0.9, 20.0  # m, m/s
THROW = 101  # the frame
FRAMES = 220


def add_tower(pieces: int) -> Collection:
    outline = [(RADIUS, 0), (RADIUS, HEIGHT), (RADIUS - WALL, HEIGHT), (RADIUS - WALL, 0), (RADIUS, 0)]
    angles = [tau * i / SIDES for i in range(SIDES)]
    studio.add_surface([[(r * cos(angle), r * sin(angle), z) for r, z in outline] for angle in angles], closed=True)
    tower = studio.make_body("Tower", studio.material("Paint", (0.6, 0.16, 0.08)), collision_shape="MESH", friction=0.7)
    tower.physcore.material, tower.physcore.density = "CUSTOM", DENSITY
    bpy.ops.physcore.fracture(pieces=pieces, seed=1)
    collection = bpy.data.collections["Tower Pieces"]
    glue = collection.physcore.glue
    glue.use, glue.preset, glue.strength, glue.to_passive = True, "CUSTOM", STRENGTH, True
    return collection


def add_ball() -> Object:
    studio.add_ball((-6.5, 0.4, 3), BALL_RADIUS)
    steel = studio.material("Steel", (0.55, 0.57, 0.6), roughness=0.25, metallic=1)
    own = (ball := studio.make_body("Ball", steel, collision_shape="SPHERE")).physcore
    own.material, own.density, own.rolling_resistance = "CUSTOM", 7800, 0.1
    own.linear_velocity, own.use_release_frame, own.release_frame = (BALL_SPEED, 0, 0), True, THROW
    return ball


def build(pieces: int = 1000, frames: int = FRAMES) -> Collection:
    studio.start(frames, picture_frame=min(THROW + 45, frames))
    collection = add_tower(pieces)
    add_ball()
    studio.aim_camera(position=(6, -30, 12), target=(0, 0, 5.6), lens=33)
    return collection


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pieces", type=int, nargs="?", default=1000)
    studio.bake_and_save("glued_tower", partial(build, parser.parse_args().pieces))
