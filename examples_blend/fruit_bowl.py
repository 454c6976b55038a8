"""A bowl filled by Settle. It needs the add-on to be made, and has nothing to bake, so it is written to output/."""

import os
from math import cos, pi, sin, tau
from random import Random

import bpy
from bpy.types import Object

from . import studio

RADIUS, WALL = 0.2, 0.008  # m
LAYERS, PER_LAYER = 7, 5
FRUITS = {  # a colour, and three radii in m
    "Orange": ((0.9, 0.27, 0.01), (0.04, 0.04, 0.038)),
    "Lemon": ((0.9, 0.7, 0.03), (0.042, 0.029, 0.029)),
    "Lime": ((0.2, 0.45, 0.03), (0.031, 0.026, 0.026)),
    "Plum": ((0.16, 0.02, 0.12), (0.027, 0.025, 0.025)),
}


def add_bowl() -> None:
    angles = [pi / 2 * i / 12 for i in range(13)]
    outside, inside = ([(r * sin(a), RADIUS - r * cos(a)) for a in angles] for r in (RADIUS, RADIUS - WALL))
    studio.add_turned((0, 0, 0), [(r, z) for r, z in outside + inside[::-1] if z < 0.9 * RADIUS])
    studio.dress("Bowl", studio.material("Glaze", (0.05, 0.16, 0.35), roughness=0.2))


def add_fruit() -> list[Object]:
    """In a column above the bowl."""
    random, fruit = Random(1), []
    skins = {name: studio.material(name, color, roughness=0.4) for name, (color, _) in FRUITS.items()}
    for layer in range(LAYERS):
        for place in range(PER_LAYER):
            name, angle = random.choice(list(FRUITS)), tau * place / PER_LAYER + layer
            studio.add_ball((0.08 * cos(angle), 0.08 * sin(angle), 0.12 + 0.09 * layer), 1)
            fruit.append(obj := studio.dress(name, skins[name]))
            obj.scale, obj.rotation_euler = FRUITS[name][1], [random.uniform(0, tau) for _ in range(3)]
    return fruit


def build() -> list[Object]:
    studio.start(frames=1, picture_frame=1)
    add_bowl()
    fruit = add_fruit()
    studio.aim_camera(position=(0.3, -0.62, 0.55), target=(0, 0, 0.1), lens=42)
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in fruit)
    bpy.ops.physcore.settle()
    return fruit


if __name__ == "__main__":
    import physcore_blender  # type: ignore[import-not-found, import-untyped]

    physcore_blender.register()
    build()
    studio.save_with_picture("fruit_bowl")
    os._exit(0)  # bpy can hang in a normal exit
