"""Making an armature a ragdoll, and some of its bones a chain."""

import bpy
from bpy.types import Context, Object, PoseBone
from mathutils import Vector

import physcore as pc

from ...bake.read.conventions import Conventions, own_settings
from ...bake.read.rigs import check_usable
from ...bake.read.skeletons import Skeleton
from ...bake.read.skins import meshes_by_rig
from ...common.errors import engine_errors

UPRIGHT = 0.5  # the sine of its slope, from which a chain would topple with the usual stiffness
UPRIGHT_STIFFNESS = 0.6


def add_ragdoll(context: Context, obj: Object) -> int:
    """Returns the number of its limbs. If it cannot be one, nothing changes."""
    limbs = _fit(context, obj)[1].limbs
    own = obj.physcore.ragdoll
    if own.use and own.follow == 1 and any(limb.role == "link" for limb in limbs):  # it was there for its chains
        own.follow = 0
    _take_part(context, obj)
    return len(limbs)


def add_chain(context: Context, obj: Object, bones: list[PoseBone]) -> None:
    """The rest of an armature that is no ragdoll yet plays its animation, for the chain to collide with."""
    check_usable(obj, meshes_by_rig(context.scene).get(obj, []))
    if any(bone.bone.use_deform for bone in obj.pose.bones):
        _fit(context, obj)
    along = obj.matrix_world.to_3x3() @ sum((bone.vector for bone in bones), Vector())
    for bone in bones:
        if along.normalized().z > UPRIGHT and not bone.is_property_set("physcore_stiffness"):
            bone.physcore_stiffness = UPRIGHT_STIFFNESS
        bone.physcore_use_chain = True
    if not own_settings(obj).ragdoll.use:
        obj.physcore.ragdoll.follow = 1
    _take_part(context, obj)


def fitted_limb(context: Context, bone: PoseBone) -> pc.Limb | None:
    """The one that starts at the bone, or at its twin."""
    skeleton, ragdoll = _fit(context, bone.id_data)
    row = skeleton.stand_in(skeleton.rows[bone.name])
    return next((limb for limb in ragdoll.limbs if skeleton.rows[limb.bones[0]] == row), None)


def _fit(context: Context, obj: Object) -> tuple[Skeleton, pc.Ragdoll]:
    check_usable(obj, meshes := meshes_by_rig(context.scene).get(obj, []))
    with engine_errors():
        skeleton = Skeleton(obj, meshes, context.evaluated_depsgraph_get(), Conventions.of(context.scene).unit, {})
        return skeleton, pc.Ragdoll(skeleton.bones, name=obj.name)


def _take_part(context: Context, obj: Object) -> None:
    obj.physcore.ragdoll.use = True
    if context.scene.rigidbody_world is None:
        bpy.ops.rigidbody.world_add()
