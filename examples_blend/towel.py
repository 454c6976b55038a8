"""Two rods wring a towel. It needs the add-on, so it is baked into output/."""

from math import tau

import bpy
from bpy.types import Object

from . import studio

LENGTH, WIDTH, HEIGHT = 1.2, 0.4, 0.7  # m
TURNS, SLACK = 2.5, 0.17  # of one end against the other; the m that the ends close in by meanwhile
FRAMES, STRIPES = 120, 5


def add_rod(towel: Object, side: int, last: int) -> list[int]:
    """It turns the towel's end by a Hook. Returns the vertices there."""
    x = side * LENGTH / 2
    bpy.ops.object.empty_add(location=(x, 0, HEIGHT))
    hand = bpy.context.object
    studio.add_rod((x, -0.6 * WIDTH, HEIGHT), (x, 0.6 * WIDTH, HEIGHT), 0.015)
    studio.dress("Rod", studio.material("Wood", (0.35, 0.18, 0.07)), hand)
    end = [vertex.index for vertex in towel.data.vertices if side * vertex.co.x > 0.4999 * LENGTH]
    hook = towel.modifiers.new("Hook", "HOOK")
    hook.object, hook.falloff_type = hand, "NONE"
    hook.vertex_indices_set(end)
    studio.key(hand, "location", {1: (x, 0, HEIGHT), last: (x - side * SLACK / 2, 0, HEIGHT)})
    studio.key(hand, "rotation_euler", {1: (0, 0, 0), last: (side * tau * TURNS / 2, 0, 0)})
    return end


def build(columns: int = 75, frames: int = FRAMES) -> Object:
    scene = studio.start(frames, picture_frame=frames)
    blue, white = studio.material("Blue", (0.04, 0.2, 0.6)), studio.material("White", (0.85, 0.85, 0.8))
    towel = studio.add_cloth("Towel", blue, (LENGTH, WIDTH), columns, location=(0, 0, HEIGHT))
    towel.data.materials.append(white)
    for face in towel.data.polygons:
        face.material_index = int((face.center.y / WIDTH + 0.5) * STRIPES) % 2
    ends = [vertex for side in (-1, 1) for vertex in add_rod(towel, side, 5 * frames // 6)]
    towel.vertex_groups.new(name="Ends").add(ends, 1, "REPLACE")
    soft = towel.physcore.soft
    soft.pin_group, soft.surface_density, soft.thickness = "Ends", 0.4, 0.005
    scene.frame_set(1)
    studio.aim_camera(position=(0.4, -1.7, 1.15), target=(0, 0, 0.65), lens=42)
    return towel


if __name__ == "__main__":
    studio.bake_and_save("towel", build)
