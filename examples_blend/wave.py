"""A leaning wall, brought down in a wave by a trigger. It needs the add-on, so it is baked into output/."""

from math import radians, tan

import bpy
from bpy.types import Collection
from mathutils import Matrix

from . import studio

LENGTH, THICKNESS, HEIGHT, LEAN = 12.0, 0.25, 2.6, radians(25)  # m
PIECES, FRAMES = 300, 170
SWEEP = 6, 126  # the frames on which the trigger is at each end


def add_wall() -> Collection:
    studio.add_box((0, 0, HEIGHT / 2), (LENGTH, THICKNESS, HEIGHT))
    shear = Matrix.Identity(4)
    shear[1][2] = -tan(LEAN)
    bpy.context.object.data.transform(shear)
    studio.make_body("Wall", studio.clays()[1], friction=0.7).physcore.material = "CONCRETE"
    bpy.ops.physcore.fracture(pieces=PIECES, seed=1)
    pieces = bpy.data.collections["Wall Pieces"]
    glue = pieces.physcore.glue
    glue.use = glue.to_passive = True
    glue.preset, glue.strength = "CUSTOM", 9  # MPa; with concrete's 3, falling rubble brings the rest down early
    return pieces


def build() -> Collection:
    studio.start(FRAMES, picture_frame=90)
    pieces = add_wall()
    bpy.ops.object.empty_add(type="CUBE")
    trigger = bpy.context.object
    trigger.name, trigger.scale = "Trigger", (0.2, 2, 4)
    trigger.physcore.trigger.use, trigger.physcore.trigger.spread = True, 4
    studio.key(
        trigger, "location", {frame: (x, 0, 0) for frame, x in zip(SWEEP, (-LENGTH / 2 - 0.5, LENGTH / 2), strict=True)}
    )
    studio.aim_camera(position=(-7, -13, 5), target=(0, 0, 0.8), lens=36)
    return pieces


if __name__ == "__main__":
    studio.bake_and_save("wave", build)
