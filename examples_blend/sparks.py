"""Steel bars that strike sparks where they land. It needs the add-on, so it is baked into output/."""

import os
from random import Random

import bpy

from . import studio

BARS = 7


def build() -> None:
    scene, random = studio.start(frames=48, picture_frame=21), Random(2)
    scene.render.use_motion_blur = True
    studio.nodes(scene.world)["Background"].inputs["Strength"].default_value = 0.12
    bpy.data.lights[0].energy = 0.25
    bpy.data.objects["Floor"].rigid_body.restitution = 0.4
    steel = studio.material("Steel", (0.6, 0.62, 0.66), roughness=0.35, metallic=0.7)
    for index in range(BARS):
        place = (0.75 * (index - BARS // 2), random.uniform(-0.6, 0.6), random.uniform(1.6, 3.4))
        studio.add_box(place, (0.6, 0.14, 0.14), (random.uniform(0, 3), random.uniform(0.3, 1), random.uniform(0, 6)))
        studio.make_body(f"Bar {index + 1}", steel, collision_shape="BOX", mass=90, restitution=0.4)
    studio.aim_camera(position=(0.8, -5.4, 1.7), target=(0, 0, 0.4), lens=37)
    scene.physcore.use_impacts, scene.physcore.min_impulse = True, 100
    bpy.ops.physcore.bake()
    bpy.ops.physcore.add_sparks()


if __name__ == "__main__":
    import physcore_blender  # type: ignore[import-not-found, import-untyped]

    physcore_blender.register()
    build()
    studio.save_with_picture("sparks")
    os._exit(0)  # bpy can hang in a normal exit
