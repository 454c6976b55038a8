"""A weight falls through a plank. It needs the add-on, so it is baked into output/."""

import bpy

from . import studio

LENGTH, WIDTH, DEPTH, TRESTLE = 2.0, 0.24, 0.04, 0.45  # m
FRAMES = 96


def build(pieces: int = 60) -> None:
    scene = studio.start(FRAMES, picture_frame=18)
    for side in (-1, 1):
        studio.add_box((side * 0.85, 0, TRESTLE / 2), (0.2, 0.5, TRESTLE))
        studio.make_body("Block", studio.material("Block", (0.4, 0.4, 0.42)), type="PASSIVE", collision_shape="BOX")
    studio.add_box((0, 0, TRESTLE + DEPTH / 2), (LENGTH, WIDTH, DEPTH))
    plank = studio.make_body("Plank", studio.material("Stain", (0.25, 0.1, 0.03)), friction=0.6)
    scene.cursor.location = plank.location
    bpy.ops.physcore.fracture(pattern="WOOD", pieces=pieces, use_impact=True, impact_radius=0.3)
    bpy.ops.physcore.add_debris(collection="Plank Pieces")

    studio.add_ball((0.03, 0.01, 2.4), 0.15)
    steel = studio.material("Steel", (0.55, 0.57, 0.6), roughness=0.25, metallic=1)
    own = studio.make_body("Weight", steel, collision_shape="SPHERE").physcore
    own.material, own.rolling_resistance = "STEEL", 0.1
    studio.aim_camera(position=(0.9, -2.6, 1.4), target=(0, 0, 0.35), lens=40)


if __name__ == "__main__":
    studio.bake_and_save("plank", build)
