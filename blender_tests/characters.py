"""Armatures as artists get them: made by hand, from Mixamo, from Rigify and from a library."""

import math

import addon_utils
import bpy
import numpy as np
from mathutils import Matrix
from stage import assign, key

from examples_blend import figure

MIXAMO = {
    "hips": "Hips", "spine": "Spine", "chest": "Spine1", "neck": "Neck", "head": "Head", "shoulder": "Shoulder",
    "upper_arm": "Arm", "forearm": "ForeArm", "hand": "Hand", "thigh": "UpLeg", "shin": "Leg", "foot": "Foot",
}  # fmt: skip


def bare():
    """With no mesh."""
    return figure.add_armature("Bare", (bone for bone, *_ in figure.parts()))


def skin_with_tubes(rig, radius_of, prefix=""):
    """A few vertices round each bone that deforms. It is far quicker than `figure.add_person`."""
    vertices, groups, faces = [], {}, []
    for bone in (each for each in rig.data.bones if each.use_deform and each.name.startswith(prefix)):
        first, radius = len(vertices), radius_of(bone)
        for along in (0.05, 0.95):
            ring = [
                (radius * math.cos(a), along * bone.length, radius * math.sin(a)) for a in np.arange(8) * math.tau / 8
            ]
            vertices += [bone.matrix_local @ Matrix.Translation(point).translation for point in ring]
        faces += [(first + i, first + (i + 1) % 8, first + 8 + (i + 1) % 8, first + 8 + i) for i in range(8)]
        groups[bone.name] = range(first, len(vertices))
    skin = bpy.data.objects.new(f"{rig.name} Skin", bpy.data.meshes.new("Skin"))
    skin.data.from_pydata(vertices, [], faces)
    for name, own in groups.items():
        skin.vertex_groups.new(name=name).add(own, 1, "REPLACE")
    bpy.context.collection.objects.link(skin)
    skin.parent, skin.modifiers.new("Armature", "ARMATURE").object = rig, rig
    figure.activate(rig)
    return skin


def by_hand():
    rig = bare()
    radii = {bone[0]: (one + other) / 2 for bone, one, other in figure.parts()}
    skin_with_tubes(rig, lambda bone: radii[bone.name])
    return rig


def unnamed():
    """With rolls and rotation modes at random, too."""
    rig, rng = bare(), np.random.default_rng(0)
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in rig.data.edit_bones:
        bone.roll = rng.uniform(-3, 3)
    bpy.ops.object.mode_set(mode="OBJECT")
    for bone in rig.pose.bones:
        assign(bone, rotation_mode=rng.choice(["XYZ", "ZXY", "QUATERNION", "AXIS_ANGLE"]), name="Bone")
    return rig


def mixamo():
    """In centimetres with Y up, under an object that is turned and scaled by 0.01."""
    rig = by_hand()
    for block in rig.data, rig.children[0].data:
        block.transform(Matrix.Scale(100, 4) @ Matrix.Rotation(-math.pi / 2, 4, "X"))
    for bone in rig.data.bones:
        name, _, side = bone.name.partition(".")
        bone.name = "mixamorig:" + {"L": "Left", "R": "Right", "": ""}[side] + MIXAMO[name]
    return assign(rig, scale=(0.01,) * 3, rotation_euler=(math.pi / 2, 0, 0))


def rigify(kind="armature_basic_human_metarig_add"):
    addon_utils.enable("rigify", default_set=True)
    getattr(bpy.ops.object, kind)()
    metarig = bpy.context.object
    bpy.ops.pose.rigify_generate()
    rig = bpy.data.objects["rig"]
    bpy.data.objects.remove(metarig)
    radii = {"spine": 0.09, "thigh": 0.07, "shin": 0.05, "upper_arm": 0.045, "forearm": 0.035, "foot": 0.035}
    skin_with_tubes(rig, lambda bone: min(radii.get(bone.name[4:].partition(".")[0], 0.03), bone.length), "DEF-")
    return rig


def overridden(folder):
    by_hand()
    cast = bpy.data.collections.new("Cast")
    for obj in bpy.context.scene.objects:
        cast.objects.link(obj)
    bpy.data.libraries.write(str(folder / "cast.blend"), {cast})
    bpy.data.batch_remove([cast, *cast.objects])
    with bpy.data.libraries.load(str(folder / "cast.blend"), link=True) as (_, wanted):
        wanted.collections = ["Cast"]
    wanted.collections[0].override_hierarchy_create(bpy.context.scene, bpy.context.view_layer, do_fully_editable=True)
    figure.activate(rig := bpy.data.objects["Bare", None])
    return rig


def add_ragdoll(rig, follow=None):
    figure.activate(rig)
    assert bpy.ops.physcore.add_ragdoll() == {"FINISHED"}
    if follow:
        key(rig, "physcore.ragdoll.follow", follow)
    return rig


def add_chain(rig, prefix, **settings):
    figure.activate(rig)
    for bone in rig.pose.bones:
        (bone if hasattr(bone, "select") else bone.bone).select = bone.name.startswith(prefix)
    assert bpy.ops.physcore.add_bone_chain() == {"FINISHED"}
    for bone in (each for each in rig.pose.bones if each.name.startswith(prefix)):
        assign(bone, **{f"physcore_{name}": value for name, value in settings.items()})


def ends(rig, frames, names=None):
    """(frames, bones, 2, 3): the heads and tails in the world, of those bones or of all that deform."""
    bones, found = (
        [b for b in rig.pose.bones if b.bone.use_deform] if names is None else [rig.pose.bones[n] for n in names],
        [],
    )
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        found.append([[rig.matrix_world @ bone.head, rig.matrix_world @ bone.tail] for bone in bones])
    return np.array(found)
