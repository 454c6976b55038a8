"""The live preview's operators and panel. An operator's docstring is its tooltip."""

from typing import TYPE_CHECKING

import bpy
from bpy.types import Context, Operator, Panel

from ..common.errors import BakeError
from ..common.slices import Work
from ..features.preview import session
from . import running
from .layouts import Tool, paragraph
from .sliced import Sliced, fail, warn

if TYPE_CHECKING:
    from ..bake.read.reading import Reading


class PHYSCORE_OT_preview_start(Sliced, Operator):
    """Run the scene from its start in real time, without making keys. While it runs, start it again"""

    bl_idname = "physcore.preview_start"
    bl_label = "Live Preview"

    def work(self, in_window: bool) -> "Work[Reading]":
        from ..features.preview.preview import read

        session.suspend()
        try:
            return (yield from read(bpy.context))
        except BaseException:
            session.stop()
            raise

    def conclude(self, context: Context, reading: "Reading") -> None:
        session.start(context, reading)
        warn(self, reading.warnings)


class _WhilePreviewing:
    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("No live preview is running")  # type: ignore[attr-defined]
        return session.current is not None and not running.current


class PHYSCORE_OT_preview_pause(_WhilePreviewing, Operator):
    """Pause the live preview, or let it go on"""

    bl_idname = "physcore.preview_pause"
    bl_label = "Pause"

    def execute(self, context: Context) -> set[str]:
        if session.current and session.current.is_paused:
            session.tick(check_all=True)
        if session.current:
            session.current.pause(not session.current.is_paused)
        return {"FINISHED"}


class PHYSCORE_OT_preview_step(_WhilePreviewing, Operator):
    """Pause, and take one step of the solver"""

    bl_idname = "physcore.preview_step"
    bl_label = "Step"

    def execute(self, context: Context) -> set[str]:
        session.tick(check_all=True)
        if session.current:
            session.current.step()
        return {"FINISHED"}


class PHYSCORE_OT_preview_stop(_WhilePreviewing, Operator):
    """End the live preview, and put the simulated objects back"""

    bl_idname = "physcore.preview_stop"
    bl_label = "Stop"

    def execute(self, context: Context) -> set[str]:
        session.stop()
        return {"FINISHED"}


class PHYSCORE_OT_preview_keep(_WhilePreviewing, Operator):
    """End the live preview, and make the present poses the ones that the simulation starts from"""

    bl_idname = "physcore.preview_keep"
    bl_label = "Keep Poses"
    bl_options = {"UNDO"}  # noqa: RUF012

    def execute(self, context: Context) -> set[str]:
        assert session.current
        keep = session.current.keep(context)
        session.stop()
        try:
            warn(self, keep())
        except BakeError as error:
            return fail(self, error)
        return {"FINISHED"}


class PHYSCORE_PT_preview(Tool, Panel):
    bl_label = "Live Preview"

    def draw(self, context: Context) -> None:
        layout, preview = self.layout, session.current
        if preview is None:
            layout.operator("physcore.preview_start", text="Start", icon="PLAY")
            if session.ended:
                paragraph(layout, context, f"It ended: {session.ended}", "INFO")
            return
        column = layout.column(align=True)
        buttons = column.row(align=True)
        buttons.operator("physcore.preview_start", text="Reset")
        buttons.operator("physcore.preview_pause", text="Resume" if preview.is_paused else "Pause")
        buttons.operator("physcore.preview_step")
        buttons = column.row(align=True)
        buttons.operator("physcore.preview_stop")
        buttons.operator("physcore.preview_keep")
        for text, icon in zip(preview.status(), ("TIME", "ERROR"), strict=False):
            paragraph(layout, context, text, icon)
        self.draw_settings(context)

    def draw_settings(self, context: Context) -> None:
        """The usual ones. Any other setting can be changed in its own panel."""
        self.layout.use_property_decorate = False
        form, scene, body = self.form(), context.scene, context.object and context.object.rigid_body
        form.prop(scene, "gravity")
        if scene.rigidbody_world:
            form.prop(scene.rigidbody_world, "time_scale", text="Speed")
        form.prop(scene.physcore, "quality")
        if body:
            form.label(text=context.object.name, icon="OBJECT_DATA", translate=False)
            form.prop(body, "kinematic", text="Animated")
            form.prop(body, "friction")
            form.prop(body, "restitution", text="Bounciness")
            form.prop(body, "linear_damping", text="Damping")
            form.prop(body, "angular_damping", text="Spin Damping")
