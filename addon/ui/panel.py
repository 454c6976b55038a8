"""The Physcore tab in the 3D viewport's sidebar, in the order of work."""

from bpy.types import Context, Panel, UILayout

from ..bake.read.conventions import own_settings
from ..bake.record import summary_of
from ..common.errors import BakeError
from . import running
from .changes import watcher
from .layouts import Tab, paragraph

MAX_CHANGES = 5  # lines


class PHYSCORE_PT_setup(Tab, Panel):
    bl_label = "Set Up"

    def draw(self, context: Context) -> None:
        layout, obj = self.layout, context.object
        if obj is not None and obj.type == "CURVE":
            row = layout.row(align=True)
            row.operator("physcore.add_rope", text="Add Rope").kind = "ROPE"
            row.operator("physcore.add_rope", text="Add Chain").kind = "CHAIN"
            return
        if obj is not None and obj.type == "ARMATURE":
            row = layout.row(align=True)
            row.operator("physcore.add_ragdoll")
            row.operator("physcore.add_bone_chain")
            return
        buttons = layout.column(align=True)
        row = buttons.row(align=True)
        row.operator("physcore.add_active")
        row.operator("physcore.add_passive")
        if obj is not None and not own_settings(obj).use_children and obj.children:
            buttons.operator("physcore.join_children")
        if obj is not None and obj.rigid_body:
            form, body = self.form(), obj.rigid_body
            form.prop(body, "collision_shape", text="Shape")
            if body.type == "PASSIVE":
                form.prop(body, "kinematic", text="Animated")
            elif own_settings(obj).material == "MASS":
                form.prop(body, "mass")
            form.prop(body, "friction")
            form.prop(body, "restitution", text="Bounciness")


class PHYSCORE_PT_more(Tab, Panel):
    bl_label = "More Settings"
    bl_parent_id = "PHYSCORE_PT_setup"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def draw(self, context: Context) -> None:
        """It only holds other panels."""


class PHYSCORE_PT_bake(Tab, Panel):
    bl_label = "Bake"

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.row().prop(context.scene.physcore, "quality", expand=True)
        buttons = layout.row(align=True)
        buttons.scale_y = 1.5
        buttons.operator("physcore.bake", icon="PHYSICS")
        buttons.operator("physcore.clear", icon="LOOP_BACK")
        if running.current:
            draw_progress(layout, context, running.current)
        else:
            for text, icon in status(context):
                paragraph(layout, context, text, icon)


class PHYSCORE_PT_tools(Tab, Panel):
    bl_label = "Tools"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    def draw(self, context: Context) -> None:
        """It only holds other panels."""


def draw_progress(layout: UILayout, context: Context, job: running.Job) -> None:
    if job.progress.fraction is None:
        paragraph(layout, context, str(job), "TIME")
    else:
        layout.progress(text=str(job), factor=job.progress.fraction)
    paragraph(layout, context, ", ".join(filter(None, (job.time_left(), "Esc to cancel"))), "CANCEL")


def status(context: Context) -> list[tuple[str, str]]:
    """Messages about the scene's bake, each with its icon."""
    scene = context.scene
    try:
        summary = summary_of(scene)
    except BakeError as error:
        return [(str(error), "ERROR")]
    if summary:
        changes = watcher.lines(scene)
        lines = [(str(summary), "INFO" if changes else "CHECKMARK"), *((each, "ERROR") for each in summary.warnings)]
        more = [f"and {len(changes) - MAX_CHANGES} more"] * (len(changes) > MAX_CHANGES)
        lines += [("Changed since then, so bake again:", "FILE_REFRESH")] * bool(changes)
        return lines + [(line, "DOT") for line in (*changes[:MAX_CHANGES], *more)]
    if scene.rigidbody_world is None:
        return [("Select meshes, and press Add Active or Add Passive", "INFO")]
    return [("Not baked", "INFO")]
