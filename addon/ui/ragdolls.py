"""Ragdolls and bone chains: their settings, operators and panels. An operator's docstring is its tooltip."""
# mypy: disable-error-code="valid-type"

import math
from contextlib import suppress
from typing import Any

import bpy
from bpy.app import handlers
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, PointerProperty
from bpy.types import Context, Object, Operator, Panel, PoseBone, PropertyGroup

from ..bake.read.conventions import BoneSettings
from ..common.errors import BakeError
from .layouts import NOT_ANIMATABLE, Tab, add_world, collision_collections, factor_property, switched
from .sliced import fail, is_ready, require

OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}
SHAPES = [
    ("AUTO", "Automatic", "A hull of its skin, or a capsule if it has none. A small bone is merged", 0),
    ("HULL", "Convex Hull", "A body of its own, around its skin", 1),
    ("CAPSULE", "Capsule", "A body of its own, as thick as its skin", 2),
    ("MERGED", "Merged", "A part of its parent's body", 3),
]
LIMITS = ("physcore_roll", "physcore_limit_x", "physcore_limit_y", "physcore_limit_z")


def _overridable(group: Any) -> Any:
    for definition in group.__annotations__.values():
        definition.keywords["override"] = OVERRIDABLE
    return group


def _limit(name: str) -> Any:
    angles = {"min": -math.pi, "max": math.pi, "default": (-0.5, 0.5), "unit": "ROTATION", "step": 100}
    return FloatVectorProperty(name=name, description="From the rest pose", size=2, options=NOT_ANIMATABLE, **angles)


def _start_from_fit(bone: PoseBone, context: Context) -> None:
    """Custom limits start as the automatic ones."""
    from ..features.adding.ragdolls import fitted_limb

    if bone.physcore_use_limits and not any(map(bone.is_property_set, LIMITS)):
        with suppress(BakeError):
            if limb := fitted_limb(context, bone):
                for name, value in zip(LIMITS, (limb.roll, *limb.limits), strict=True):
                    setattr(bone, name, value)


@_overridable
class PhyscoreRagdoll(PropertyGroup):
    use: BoolProperty(name="Ragdoll", description="Simulate its bones", options=NOT_ANIMATABLE, update=add_world)
    follow: factor_property("Follow", "At 1 it plays its animation, at 0 it is limp, and between it has muscle tone", 0)
    friction: FloatProperty(name="Friction", default=0.5, min=0, soft_max=1, max=1e3, options=NOT_ANIMATABLE)
    use_mass: BoolProperty(name="Mass", description="Or else it is as dense as water", options=NOT_ANIMATABLE)
    mass: FloatProperty(name="Mass", default=70, min=1e-6, max=1e12, unit="MASS", options=NOT_ANIMATABLE)
    collision_collections: collision_collections()


@_overridable
class _Bone:
    """Each is registered on `PoseBone`, with `BoneSettings.PREFIX` before its name."""

    follow: factor_property("Follow", "Multiplies the armature's Follow, for this bone and all that hang from it", 1)
    pin: PointerProperty(name="Pin", description="The object that it is held to", type=Object)
    use_pin: BoolProperty(name="Hold", description="Key this to take hold and to let go", default=True)
    shape: EnumProperty(name="Shape", items=SHAPES, options=NOT_ANIMATABLE)
    size: FloatVectorProperty(
        name="Size",
        description="Scales the fitted shape along the bone's axes",
        default=(1, 1, 1),
        min=0.05,
        max=20,
        subtype="XYZ",
        options=NOT_ANIMATABLE,
    )
    use_limits: BoolProperty(
        name="Custom Limits",
        description="Or else they are the bone's IK limits, or those of anatomy",
        options=NOT_ANIMATABLE,
        update=_start_from_fit,
    )
    roll: FloatProperty(
        name="Roll", description="Turns the limits about the bone", subtype="ANGLE", options=NOT_ANIMATABLE
    )
    limit_x: _limit("Bend X")
    limit_y: _limit("Twist Y")
    limit_z: _limit("Bend Z")
    use_chain: BoolProperty(name="Chain", description="It swings from its parent", options=NOT_ANIMATABLE)
    stiffness: factor_property("Stiffness", "At 0 it hangs like a rope, and at 1 it is nearly rigid", 0.3)
    damping: factor_property("Damping", "How soon a swing dies out", 0.3, options=NOT_ANIMATABLE)
    gravity: FloatProperty(name="Gravity", description="The share that it feels", default=1, min=-100, max=100)
    wind: FloatProperty(
        name="Wind", description="At 1, force fields move it as they do a body of 1 kg", default=1, min=0, max=1e4
    )


@handlers.persistent
def _keep_overrides(*_: object) -> None:
    """Blender saves an override's settings only if its library's copy of them has been looked at."""
    for obj in (each for each in bpy.data.objects if each.override_library and each.pose):
        if obj.is_property_set("physcore"):
            getattr(obj.override_library.reference.physcore, "ragdoll")  # noqa: B009


def register() -> None:
    for name, definition in _Bone.__annotations__.items():
        setattr(PoseBone, BoneSettings.PREFIX + name, definition)
    handlers.save_pre.append(_keep_overrides)


def unregister() -> None:
    handlers.save_pre.remove(_keep_overrides)
    for name in _Bone.__annotations__:
        delattr(PoseBone, BoneSettings.PREFIX + name)


def _is_armature(context: Context) -> bool:
    return context.object is not None and context.object.type == "ARMATURE"


def _show_shapes(context: Context) -> None:
    view = context.window_manager.physcore
    view.show_colliders = view.show_joints = True


class PHYSCORE_OT_add_ragdoll(Operator):
    """Simulate the active armature as a body, with shapes from its skin and limits from anatomy"""

    bl_idname = "physcore.add_ragdoll"
    bl_label = "Add Ragdoll"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context) and require(cls, _is_armature(context), "Make an armature the active object")

    def execute(self, context: Context) -> set[str]:
        from ..features.adding.ragdolls import add_ragdoll

        try:
            limbs = add_ragdoll(context, context.object)
        except BakeError as error:
            return fail(self, error)
        _show_shapes(context)
        self.report({"INFO"}, f"Fitted {limbs:,} {'limb' if limbs == 1 else 'limbs'}")
        return {"FINISHED"}


class PHYSCORE_OT_add_bone_chain(Operator):
    """Let the selected bones swing from their parents, as a tail, hair, a skirt or an antenna"""

    bl_idname = "physcore.add_bone_chain"
    bl_label = "Add Bone Chain"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context) and require(cls, _selected_bones(context), "Select some bones in Pose Mode")

    def execute(self, context: Context) -> set[str]:
        from ..features.adding.ragdolls import add_chain

        try:
            add_chain(context, context.object, _selected_bones(context))
        except BakeError as error:
            return fail(self, error)
        _show_shapes(context)
        return {"FINISHED"}


def _selected_bones(context: Context) -> list[Any]:
    """From Blender 5 on, it is the pose that knows."""
    bones = context.object.pose.bones if _is_armature(context) and context.object.pose else ()
    return [bone for bone in bones if getattr(bone, "select", None) or getattr(bone.bone, "select", None)]


class PHYSCORE_PT_ragdoll(Tab, Panel):
    bl_label = "Ragdoll"
    bl_parent_id = "PHYSCORE_PT_setup"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return _is_armature(context) and context.object.is_property_set("physcore")

    def draw_header(self, context: Context) -> None:
        self.layout.prop(context.object.physcore.ragdoll, "use", text="")

    def draw(self, context: Context) -> None:
        form, settings = self.form(), context.object.physcore.ragdoll
        form.active = settings.use
        form.prop(settings, "follow")
        form.prop(settings, "friction")
        switched(form, settings, "use_mass", "mass")
        form.prop(settings, "collision_collections")


class PHYSCORE_PT_bone(Tab, Panel):
    bl_label = "Bone"
    bl_parent_id = "PHYSCORE_PT_ragdoll"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.active_pose_bone is not None

    def draw(self, context: Context) -> None:
        form, bone = self.form(), context.active_pose_bone
        chain = ("stiffness", "damping", "gravity", "wind") if bone.physcore_use_chain else ("follow",)
        for name in ("use_chain", *chain, "pin", *["use_pin"] * bool(bone.physcore_pin), "shape", "size"):
            form.prop(bone, BoneSettings.PREFIX + name)
        switched(form, bone, "physcore_use_limits", *LIMITS)
