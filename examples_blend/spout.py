"""A spout that fills a jar with sweets. It needs the add-on, so it is baked into output/."""

from math import cos, radians, sin, tau

import bpy
from bpy.types import Collection, Object

from . import studio

JAR_RADIUS, JAR_HEIGHT, GLASS = 0.06, 0.13, 0.003  # m
SWEET, FLATNESS = 0.009, 0.62  # m, its radius; and its height over its width
RATE, LAST_FRAME, FRAMES = 80, 84, 120  # sweets a second, until that frame


def add_jar() -> None:
    outside = JAR_RADIUS + GLASS
    studio.add_turned(
        (0, 0, 0),
        [
            (0, 0.0002),
            (outside, 0.0002),
            (outside, JAR_HEIGHT),
            (JAR_RADIUS, JAR_HEIGHT),
            (JAR_RADIUS, GLASS),
            (0, GLASS),
        ],
    )
    glass = studio.material("Glass", (0.85, 0.95, 1), roughness=0.05)
    studio.nodes(glass)["Principled BSDF"].inputs["Alpha"].default_value = 0.15
    studio.make_body("Jar", glass, type="PASSIVE", collision_shape="MESH", friction=0.3)


def sweets() -> Collection:
    """One of each colour, in no scene."""
    kit = bpy.data.collections.new("Sweets")
    for material in studio.rainbow(6, roughness=0.25):
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=2, radius=SWEET)
        bpy.ops.object.shade_smooth()
        kit.objects.link(sweet := studio.dress("Sweet", material))
        sweet.scale.z = FLATNESS
        bpy.context.collection.objects.unlink(sweet)
    return kit


def add_spout() -> Object:
    """A disc at the mouth of a pipe. The sweets stand on its face as they are born."""
    mouth, tilt = (-0.045, 0, 0.24), radians(30)
    way = (sin(tilt), 0, -cos(tilt))
    ends = [tuple(m + reach * w for m, w in zip(mouth, way, strict=True)) for reach in (0.02, -0.3)]
    bpy.ops.mesh.primitive_cylinder_add(radius=0.029, depth=0.32, end_fill_type="NOTHING", rotation=(0, -tilt, 0))
    bpy.ops.object.shade_smooth()
    studio.dress("Pipe", studio.material("Steel", (0.6, 0.6, 0.62), 0.3, 1)).location = [
        sum(e) / 2 for e in zip(*ends, strict=True)
    ]
    bpy.ops.mesh.primitive_circle_add(radius=0.018, fill_type="NGON", location=mouth, rotation=(0, tau / 2 - tilt, 0))
    spout = bpy.context.object
    spout.name, spout.hide_render = "Spout", True
    return spout


def build() -> Object:
    scene = studio.start(FRAMES, picture_frame=72)
    scene.render.use_motion_blur, scene.render.motion_blur_shutter = True, 0.1
    add_jar()
    kit, spout = sweets(), add_spout()
    settings = spout.physcore.emitter
    settings.use, settings.collection, settings.normal_speed, settings.spread = True, kit, 0.35, radians(6)
    settings.density, settings.friction, settings.size_variation = 1300, 0.35, 0.1
    studio.key(spout, "physcore.emitter.rate", {LAST_FRAME: RATE, LAST_FRAME + 1: 0})
    studio.aim_camera(position=(0.12, -0.72, 0.3), target=(0, 0, 0.14), lens=45)
    return spout


if __name__ == "__main__":
    studio.bake_and_save("spout", build)
