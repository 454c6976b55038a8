"""A heavy ball lands on a trampoline, among toys. It needs the add-on, so it is baked into output/."""

from math import cos, sin, tau
from random import Random

import bpy
from bpy.types import Object

from . import studio

RADIUS, HEIGHT, BALL = 1.6, 0.9, 0.28  # m
LEGS, TOYS = 6, 9
FRAMES = 120


def add_frame() -> None:
    steel = studio.material("Frame", (0.05, 0.25, 0.6), roughness=0.35)
    bpy.ops.mesh.primitive_torus_add(major_radius=RADIUS + 0.05, minor_radius=0.055, location=(0, 0, HEIGHT))
    bpy.ops.object.shade_smooth()
    studio.make_body("Frame", steel, type="PASSIVE", collision_shape="MESH")
    for angle in (tau * (i + 0.3) / LEGS for i in range(LEGS)):
        x, y = (RADIUS + 0.05) * cos(angle), (RADIUS + 0.05) * sin(angle)
        studio.add_rod((x, y, 0), (x, y, HEIGHT), 0.035)
        studio.dress("Leg", steel)


def add_mat(rings: int) -> Object:
    """A square grid, drawn in to a disc."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=2 * rings, y_subdivisions=2 * rings, location=(0, 0, HEIGHT))
    bpy.ops.object.shade_smooth()
    mat = studio.dress("Mat", studio.material("Mat", (0.75, 0.6, 0.25)))
    rim = [vertex.index for vertex in mat.data.vertices if max(map(abs, vertex.co)) > 0.999]
    for vertex in mat.data.vertices:
        x, y, _ = vertex.co
        vertex.co.xy = RADIUS * x * (1 - y * y / 2) ** 0.5, RADIUS * y * (1 - x * x / 2) ** 0.5
    mat.vertex_groups.new(name="Rim").add(rim, 1, "REPLACE")
    soft = mat.physcore.soft
    soft.use, soft.preset, soft.pin_group = True, "RUBBER", "Rim"
    soft.mass, soft.stiffness, soft.bending, soft.damping = 15, 0.7, 0.1, 0.02
    return mat


def add_toys() -> list[Object]:
    """The ball is the first."""
    studio.add_ball((0.05, 0, 3.4), BALL)
    toys = [
        studio.make_body("Ball", studio.material("Ball", (0.7, 0.08, 0.05), 0.4), collision_shape="SPHERE", mass=35)
    ]
    random = Random(1)
    for i, paint in enumerate(studio.rainbow(TOYS)):
        reach, angle = random.uniform(0.6, 1.1), tau * i / TOYS
        studio.add_box(
            (reach * cos(angle), reach * sin(angle), HEIGHT + 0.11), (0.2, 0.2, 0.2), (0, 0, random.uniform(0, tau))
        )
        toys.append(studio.make_body(f"Block {i + 1}", paint, collision_shape="BOX", mass=0.6))
    return toys


def build(rings: int = 16) -> tuple[Object, list[Object]]:
    studio.start(FRAMES, picture_frame=19)
    add_frame()
    mat, toys = add_mat(rings), add_toys()
    studio.aim_camera(position=(2.5, -7, 2.6), target=(0, 0, 1.3), lens=42)
    return mat, toys


if __name__ == "__main__":
    studio.bake_and_save("trampoline", build)
