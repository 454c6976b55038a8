"""A skinned person who faces -Y, and a gait for it."""

from collections.abc import Iterable, Sequence
from math import cos, radians, sin, tau

import bmesh
import bpy
from bpy.types import Object
from mathutils import Matrix, Quaternion, Vector

from . import studio
from .studio import Triple

Bone = tuple[str, str | None, Triple, Triple]  # name, parent, head and tail
TRUNK: list[tuple[Bone, float, float]] = [  # with the radius of its flesh at each end, in m
    (("hips", None, (0, 0, 0.93), (0, 0, 1.07)), 0.11, 0.1),
    (("spine", "hips", (0, 0, 1.07), (0, 0, 1.24)), 0.1, 0.1),
    (("chest", "spine", (0, 0, 1.24), (0, 0, 1.46)), 0.11, 0.085),
    (("neck", "chest", (0, 0, 1.46), (0, -0.01, 1.57)), 0.05, 0.045),
    (("head", "neck", (0, -0.01, 1.57), (0, -0.01, 1.79)), 0.08, 0.1),
]
LEFT: list[tuple[Bone, float, float]] = [
    (("shoulder", "chest", (0.03, 0, 1.42), (0.19, 0, 1.42)), 0.06, 0.06),
    (("upper_arm", "shoulder", (0.19, 0, 1.42), (0.41, 0.01, 1.24)), 0.055, 0.043),
    (("forearm", "upper_arm", (0.41, 0.01, 1.24), (0.61, 0, 1.08)), 0.043, 0.03),
    (("hand", "forearm", (0.61, 0, 1.08), (0.73, 0, 0.98)), 0.033, 0.037),
    (("thigh", "hips", (0.095, 0, 0.92), (0.11, -0.01, 0.51)), 0.085, 0.06),
    (("shin", "thigh", (0.11, -0.01, 0.51), (0.115, 0.01, 0.09)), 0.06, 0.04),
    (("foot", "shin", (0.115, 0.01, 0.09), (0.115, -0.19, 0.035)), 0.045, 0.035),
]
SOLE = 0.04  # m, below the bone of a foot
TRUNK_WIDTH = 1.45  # over its depth
CLOTHES = {
    "shirt": ("spine", "chest", "shoulder", "upper_arm"),
    "trousers": ("hips", "thigh", "shin"),
    "shoes": ("foot",),
}
COLORS = {"skin": (0.75, 0.45, 0.28), "shirt": (0.7, 0.06, 0.03), "trousers": (0.03, 0.1, 0.3), "shoes": (0.03,) * 3}


def parts() -> list[tuple[Bone, float, float]]:
    found, trunk = list(TRUNK), [bone[0] for bone, *_ in TRUNK]
    for side, sign in ("L", 1), ("R", -1):
        for (name, parent, *ends), *radii in LEFT:
            head, tail = ((sign * x, y, z) for x, y, z in ends)
            bone = f"{name}.{side}", parent if parent in trunk else f"{parent}.{side}", head, tail
            found.append((bone, radii[0], radii[1]))
    return found


def activate(*objects: Object) -> None:
    """The last is the active one."""
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def add_bones(rig: Object, bones: Iterable[Bone]) -> None:
    activate(rig)
    bpy.ops.object.mode_set(mode="EDIT")
    for name, parent, head, tail in bones:
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent = head, tail, rig.data.edit_bones.get(parent or "")
        bone.use_connect = bool(bone.parent and (bone.parent.tail - bone.head).length < 1e-6)
    bpy.ops.object.mode_set(mode="OBJECT")


def add_armature(name: str, bones: Iterable[Bone]) -> Object:
    rig = bpy.data.objects.new(name, bpy.data.armatures.new(name))
    bpy.context.collection.objects.link(rig)
    add_bones(rig, bones)
    return rig


def add_flesh(name: str, limbs: Iterable[tuple[Sequence[float], Sequence[float], float, float, float]]) -> Object:
    """One surface round rows of balls. Each limb has two ends, a radius at each, and a width over its depth."""
    balls = bmesh.new()
    for head, tail, first, last, width in limbs:
        start, end = Vector(head), Vector(tail)
        if first < (end - start).length / 2 and end.z > 1.7:  # the head stays within its bone
            start.z, end.z = start.z + first / 2, end.z - last
        for share in (i / 16 for i in range(17)):
            matrix = Matrix.LocRotScale(start.lerp(end, share), None, (width, 1, 1))
            bmesh.ops.create_icosphere(balls, subdivisions=2, radius=first + share * (last - first), matrix=matrix)
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    balls.to_mesh(obj.data)
    bpy.context.collection.objects.link(obj)
    obj.modifiers.new("Remesh", "REMESH").voxel_size = 0.018
    obj.modifiers.new("Smooth", "SMOOTH").iterations = 4
    activate(obj)
    bpy.ops.object.convert(target="MESH")
    obj.data.shade_smooth()
    return obj


def bind(skin: Object, rig: Object) -> None:
    activate(skin, rig)
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")


def add_person(name: str = "Person") -> tuple[Object, Object]:
    """The armature, which is left active, and its mesh."""
    rig = add_armature(name, (bone for bone, *_ in parts()))
    wide = ("hips", "spine", "chest")
    skin = add_flesh(
        f"{name} Skin", ((*b[2:], one, other, TRUNK_WIDTH if b[0] in wide else 1) for b, one, other in parts())
    )
    bind(skin, rig)
    for material, color in COLORS.items():
        skin.data.materials.append(studio.material(material.title(), color))  # type: ignore[arg-type]
    worn = {bone: list(COLORS).index(material) for material, bones in CLOTHES.items() for bone in bones}
    for face in skin.data.polygons:
        group = max(skin.data.vertices[face.vertices[0]].groups, key=lambda each: each.weight).group
        face.material_index = worn.get(skin.vertex_groups[group].name.partition(".")[0], 0)
    return rig, skin


def turn(rig: Object, name: str, frame: int, forward: float = 0, side: float = 0, about: float = 0) -> None:
    """Key a bone, in degrees about the armature's axes. Forward lifts what hangs down."""
    bone = rig.pose.bones[name]
    whole = Quaternion((0, 0, 1), radians(about)) @ Quaternion((1, 0, 0), radians(-forward))
    rest = bone.bone.matrix_local.to_quaternion()
    bone.rotation_quaternion = rest.inverted() @ whole @ Quaternion((0, 1, 0), radians(side)) @ rest
    bone.keyframe_insert("rotation_quaternion", frame=frame, group=name)


def key_gait(rig: Object, frames: range, cycle: int, vigour: float) -> None:
    """On the spot, with two steps in a `cycle` of frames. A `vigour` of 0 is a walk, and 1 a run."""
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        phase = tau * (frame - frames[0]) / cycle
        for side, sign in ("L", 1), ("R", -1):
            swing, lift = sign * sin(phase), max(sign * cos(phase + 0.5), 0) ** 2
            turn(rig, f"thigh.{side}", frame, (6 + 14 * vigour) + (20 + 20 * vigour) * swing)
            turn(rig, f"shin.{side}", frame, -(6 + 20 * vigour) - (45 + 35 * vigour) * lift)
            turn(rig, f"foot.{side}", frame, 12 * lift - 10 * swing)
            turn(rig, f"upper_arm.{side}", frame, -(18 + 25 * vigour) * swing, sign * 32)
            bend = Quaternion(Vector((-0.62, 0, -0.78 * sign)), radians(20 + 60 * vigour))
            rest = (bone := rig.pose.bones[f"forearm.{side}"]).bone.matrix_local.to_quaternion()
            bone.rotation_quaternion = rest.inverted() @ bend @ rest
            bone.keyframe_insert("rotation_quaternion", frame=frame, group=bone.name)
        turn(rig, "hips", frame, -8 * vigour, about=-6 * sin(phase))
        turn(rig, "chest", frame, -4 * vigour, about=12 * sin(phase))
        turn(rig, "head", frame, 8 * vigour + 2 * sin(2 * phase), about=-4 * sin(phase))
        hips, feet = rig.pose.bones["hips"], [rig.pose.bones[f"foot.{side}"] for side in "LR"]
        hips.location = 0, 0, 0
        bpy.context.view_layer.update()
        clearance = min(end.z for foot in feet for end in (foot.head, foot.tail)) - SOLE
        hips.location = 0.015 * cos(phase), 0.16 * vigour * sin(phase) ** 2 - clearance, 0
        hips.keyframe_insert("location", frame=frame, group="hips")
    bpy.context.scene.frame_set(frames[0])
