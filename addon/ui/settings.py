"""The panels for Physcore's own settings."""

from bpy.types import Context, Panel

from .layouts import Section, switched


class PHYSCORE_PT_scene(Section, Panel):
    bl_label = "Scene"

    def draw(self, context: Context) -> None:
        self.layout.use_property_decorate = False
        form, settings = self.form(), context.scene.physcore
        form.prop(settings, "device")
        form.prop(settings, "match_blender")
        switched(form, settings, "use_range", "frame_start", "frame_end")
        form.prop(settings, "pre_roll")
        switched(form, settings, "use_loop", "loop_frames")


class PHYSCORE_PT_body(Section, Panel):
    bl_label = "Body"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object is not None and context.object.rigid_body is not None

    def draw(self, context: Context) -> None:
        form, settings = self.form(), context.object.physcore
        form.prop(settings, "use_children")
        if context.object.rigid_body.type == "ACTIVE":
            form.prop(settings, "material")
            if settings.material == "CUSTOM":
                form.prop(settings, "density")
            form.prop(settings, "center")
            if settings.center == "CUSTOM":
                form.prop(settings, "center_of_mass")
            switched(form, settings, "use_inertia", "inertia", "inertia_products")
            form.prop(settings, "linear_velocity", text="Velocity")
            form.prop(settings, "angular_velocity", text="Spin")
            switched(form, settings, "use_release_frame", "release_frame")
            form.prop(settings, "held")
        form.prop(settings, "rolling_resistance", text="Roll Friction")
        form.prop(settings, "surface_velocity", text="Conveyor")


class PHYSCORE_PT_area(Section, Panel):
    bl_label = "Area"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object is not None and context.object.type in ("MESH", "EMPTY")

    def draw_header(self, context: Context) -> None:
        self.layout.prop(context.object.physcore.area, "use", text="")

    def draw(self, context: Context) -> None:
        form, settings = self.form(), context.object.physcore.area
        form.active = settings.use
        for name in ("enabled", "shape", "mode", "priority", "lets_go"):
            form.prop(settings, name)
        switched(form, settings, "use_gravity", "gravity", "attraction")
        switched(form, settings, "use_damping", "linear_damping", "angular_damping")
