"""A figure of capsules, with limits on every joint, falls down a flight of stairs."""

from math import radians
from pathlib import Path

import bpy
from bpy.types import Material, Object
from mathutils import Euler, Matrix, Vector

from . import studio

STEPS = 12
DAMPING = 0.8  # Blender's constraints have no friction, so a limb that hangs free would swing on
RISE, TREAD = 0.2, 0.26  # m
# The figure is laid out standing at the origin and facing +X. This tips it over the top step.
PLACE = Matrix.LocRotScale((0.05, 0, STEPS * RISE + 0.15), Euler((radians(8), radians(32), radians(12))), None)


def placed(point: studio.Triple) -> studio.Triple:
    return tuple(PLACE @ Vector(point))


def limb(name: str, surface: Material, start: studio.Triple, end: studio.Triple, radius: float, mass: float) -> Object:
    """A capsule whose tips are at `start` and `end`."""
    first, second = Vector(placed(start)), Vector(placed(end))
    bpy.ops.mesh.primitive_uv_sphere_add(segments=16, ring_count=9, radius=radius, location=(first + second) / 2)
    bpy.ops.object.shade_smooth()
    obj, stretch = bpy.context.object, (second - first).length / 2 - radius
    obj.rotation_euler = (second - first).to_track_quat("Z", "Y").to_euler()
    for vertex in obj.data.vertices:
        vertex.co.z += stretch if vertex.co.z > 0 else -stretch
    return studio.make_body(name, surface, collision_shape="CAPSULE", mass=mass, friction=0.3, angular_damping=DAMPING)


def socket(first: Object, second: Object, point: studio.Triple, sideways: float, forwards: float, twist: float) -> None:
    """A ball joint that turns so many degrees either way."""
    degrees = {"ang_x": sideways, "ang_y": forwards, "ang_z": twist}
    turns = {axis: (-radians(angle), radians(angle)) for axis, angle in degrees.items()}
    settings = studio.limits(lin_x=(0, 0), lin_y=(0, 0), lin_z=(0, 0), **turns)
    studio.join("GENERIC", first, second, placed(point), tuple(PLACE.to_euler()), **settings)


def hinge(first: Object, second: Object, point: studio.Triple, lower: float, upper: float) -> None:
    """Positive degrees fold a hanging limb backwards."""
    rotation = (PLACE @ Matrix.Rotation(radians(90), 4, "X")).to_euler()
    settings = studio.limits(ang_z=(radians(lower), radians(upper)))
    studio.join("HINGE", first, second, placed(point), tuple(rotation), **settings)


def add_figure() -> None:
    skin = studio.material("Skin", (0.75, 0.45, 0.25), roughness=0.5)
    shirt, trousers = studio.material("Shirt", (0.7, 0.06, 0.03)), studio.material("Trousers", (0.03, 0.1, 0.3))
    hips = limb("Hips", trousers, (0, -0.18, 1), (0, 0.18, 1), 0.12, 12)
    chest = limb("Chest", shirt, (0, 0, 1.04), (0, 0, 1.54), 0.15, 24)
    head = limb("Head", skin, (0, 0, 1.53), (0, 0, 1.79), 0.105, 5)
    socket(hips, chest, (0, 0, 1.08), 20, 35, 30)
    socket(chest, head, (0, 0, 1.53), 30, 40, 60)
    for side, y in (("Left", 1), ("Right", -1)):
        thigh = limb(f"{side} thigh", trousers, (0, 0.1 * y, 1), (0, 0.11 * y, 0.46), 0.08, 8)
        shin = limb(f"{side} shin", trousers, (0, 0.11 * y, 0.56), (0, 0.11 * y, 0), 0.06, 4)
        arm = limb(f"{side} arm", shirt, (0, 0.19 * y, 1.5), (0, 0.25 * y, 1.12), 0.052, 2.2)
        forearm = limb(f"{side} forearm", skin, (0, 0.25 * y, 1.2), (0, 0.27 * y, 0.78), 0.042, 1.6)
        socket(hips, thigh, (0, 0.1 * y, 0.94), 35, 70, 25)
        hinge(thigh, shin, (0, 0.11 * y, 0.51), 0, 140)
        socket(chest, arm, (0, 0.19 * y, 1.45), 100, 80, 45)
        hinge(arm, forearm, (0, 0.25 * y, 1.16), -140, 0)


def add_stairs() -> None:
    stones = [
        studio.material(f"Stone {i + 1}", (shade, shade * 0.92, shade * 0.8)) for i, shade in enumerate((0.42, 0.5))
    ]
    for step in range(STEPS):
        length = 1.5 + (STEPS - 1 - step) * TREAD
        studio.add_box((length / 2 - 1.5, 0, (step + 0.5) * RISE), (length, 3, RISE))
        studio.make_body(f"Step {step + 1:02}", stones[step % 2], type="PASSIVE", collision_shape="BOX")


def build() -> None:
    studio.start(frames=144, picture_frame=22)
    add_stairs()
    add_figure()
    studio.aim_camera(position=(4.2, -6.8, 3.6), target=(2.1, 0, 1.75), lens=32)


if __name__ == "__main__":
    build()
    studio.save(Path(__file__).with_suffix(".blend"))
