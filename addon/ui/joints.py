"""What Blender's constraints lack: friction, gears, pulleys, and frames of their own on each body."""

# mypy: disable-error-code="valid-type"

from typing import Any

from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, PointerProperty
from bpy.types import Context, Object, Panel, PropertyGroup

from .layouts import NOT_ANIMATABLE, Section, switched

GEARED = ("HINGE", "SLIDER")


def _can_drive(settings: PropertyGroup, obj: Object) -> bool:
    return obj != settings.id_data and bool(obj.rigid_body_constraint) and obj.rigid_body_constraint.type in GEARED


def _frame_property(body: str, subtype: str) -> Any:
    description = f"Of the joint on the {body} body, from this object. Limits and springs count from where both agree"
    name = f"{body} {'Rotation' if subtype == 'EULER' else 'Location'}"
    return FloatVectorProperty(name=name, description=description, subtype=subtype, options=NOT_ANIMATABLE)


def _pulley_property(body: str) -> Any:
    description = f"The rope from the {body} body runs over where this object starts, or else over the constraint"
    return PointerProperty(name=f"Over {body}", description=description, type=Object)


class PhyscoreJoint(PropertyGroup):
    friction_torque: FloatProperty(name="Turn Friction", description="Resists turning, in N·m", min=0, max=1e12)
    friction_force: FloatProperty(name="Slide Friction", description="Resists sliding, in N", min=0, max=1e12)
    geared_to: PointerProperty(
        name="Geared To", description="Another Hinge or Slider, that this one moves with", type=Object, poll=_can_drive
    )
    gear_ratio: FloatProperty(
        name="Ratio",
        description="How far this moves for each radian or unit of the other. Wheels that mesh have a negative one",
        default=-1,
        min=-1e6,
        max=1e6,
        precision=4,
    )
    use_pulley: BoolProperty(
        name="Pulley",
        description="Be a rope between the two bodies' centers, in place of its Type",
        options=NOT_ANIMATABLE,
    )
    pulley_a: _pulley_property("First")
    pulley_b: _pulley_property("Second")
    pulley_ratio: FloatProperty(
        name="Falls", description="On which the Second body hangs", default=1, min=1e-3, max=1e3, options=NOT_ANIMATABLE
    )
    location_a: _frame_property("First", "TRANSLATION")
    rotation_a: _frame_property("First", "EULER")
    location_b: _frame_property("Second", "TRANSLATION")
    rotation_b: _frame_property("Second", "EULER")


class PHYSCORE_PT_joint(Section, Panel):
    bl_label = "Constraint"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object is not None and context.object.rigid_body_constraint is not None

    def draw(self, context: Context) -> None:
        form, settings = self.form(), context.object.physcore.joint
        kind = "PULLEY" if settings.use_pulley else context.object.rigid_body_constraint.type
        if kind not in ("FIXED", "SLIDER", "PULLEY"):
            form.prop(settings, "friction_torque")
        if kind not in ("FIXED", "POINT", "HINGE"):
            form.prop(settings, "friction_force")
        if kind in GEARED:
            switched(form, settings, "geared_to", "gear_ratio")
        switched(form, settings, "use_pulley", "pulley_a", "pulley_b", "pulley_ratio")


class PHYSCORE_PT_joint_frames(Section, Panel):
    bl_label = "Frames"
    bl_parent_id = "PHYSCORE_PT_joint"

    def draw(self, context: Context) -> None:
        form, settings = self.form(), context.object.physcore.joint
        form.active = not settings.use_pulley
        for name in ("location_a", "rotation_a", "location_b", "rotation_b"):
            form.prop(settings, name)
