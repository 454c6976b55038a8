"""The panels for instances and for impacts. An operator's docstring is its tooltip."""

from bpy.types import Context, Operator, Panel

from ..blender import marks
from ..common.errors import BakeError
from .layouts import Section, Tab, paragraph
from .sliced import fail, is_ready


class PHYSCORE_PT_instances(Tab, Panel):
    bl_label = "Instances"
    bl_parent_id = "PHYSCORE_PT_setup"

    @classmethod
    def poll(cls, context: Context) -> bool:
        from ..bake.read.conventions import can_instance, own_settings

        obj = context.object
        return obj is not None and marks.OUTPUT not in obj and (can_instance(obj) or own_settings(obj).instances.use)

    def draw_header(self, context: Context) -> None:
        self.layout.prop(context.object.physcore.instances, "use", text="")

    def draw(self, context: Context) -> None:
        self.layout.use_property_decorate = False
        form, settings = self.form(), context.object.physcore.instances
        form.active = settings.use
        for name in ("shape", "whole", "density", "friction", "restitution", "rolling_resistance", "linear_velocity"):
            form.prop(settings, name)
        header, body = form.panel("physcore_instances", default_closed=True)
        header.label(text="More")
        for name in ("linear_damping", "angular_damping", "most_shapes", "collision_collections") if body else ():
            body.prop(settings, name)
        paragraph(form, context, "Attributes: mass, velocity, angular_velocity, release_frame", "INFO")


class PHYSCORE_OT_add_sparks(Operator):
    """Give the baked impacts a Geometry Nodes modifier that throws sparks"""

    bl_idname = "physcore.add_sparks"
    bl_label = "Add Sparks"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context)

    def execute(self, context: Context) -> set[str]:
        from ..bake.read.conventions import Conventions
        from ..bake.write.outputs import outputs_of
        from ..features.sparks import add_sparks
        from .layouts import select_only

        try:
            found = [obj for obj in outputs_of(context.scene) if not marks.read(obj, marks.OUTPUT)["source"]]
            if not found:
                raise BakeError("There are no impacts yet. Tick Impacts, and Bake.")
            if found[0].modifiers:
                raise BakeError(f"'{found[0].name}' has a modifier already. Change that one, or remove it first.")
        except BakeError as error:
            return fail(self, error)
        add_sparks(context.scene, found[0], Conventions.of(context.scene).unit)
        select_only(context, found[:1])
        return {"FINISHED"}


class PHYSCORE_PT_impacts(Section, Panel):
    bl_label = "Impacts"

    def draw_header(self, context: Context) -> None:
        self.layout.prop(context.scene.physcore, "use_impacts", text="")

    def draw(self, context: Context) -> None:
        self.layout.use_property_decorate = False
        form, settings = self.form(), context.scene.physcore
        form.active = settings.use_impacts
        form.prop(settings, "min_impulse")
        form.prop(settings, "min_speed")
        form.operator("physcore.add_sparks", icon="PARTICLES")
