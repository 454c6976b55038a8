"""`bpy.ops.physcore`. An operator's docstring is its tooltip.

Baking is imported on first use, so that enabling the add-on is quick.
"""

import bpy
from bpy.types import Context, Event, Operator

from ..errors import BakeError
from ..writing import record
from . import running

# Looking around is allowed during a bake. Editing is not: the scene is at times half read or half written.
NAVIGATION = (
    "MIDDLEMOUSE", "WHEEL", "TRACKPAD", "MOUSEMOVE", "INBETWEEN_MOUSEMOVE", "MOUSEROTATE", "MOUSESMARTZOOM",
    "NDOF_MOTION", "TIMER", "WINDOW_DEACTIVATE",
)  # fmt: skip


def is_ready(operator: type[Operator], context: Context) -> bool:
    operator.poll_message_set("A bake is running" if running.current else "Leave Edit Mode first")
    return not running.current and context.mode != "EDIT_MESH"


def warn(operator: Operator, warnings: list[str]) -> None:
    for warning in warnings:
        operator.report({"WARNING"}, warning)


class PHYSCORE_OT_bake(Operator):
    """Simulate the scene's rigid bodies and write the result as keyframes"""

    bl_idname = "physcore.bake"
    bl_label = "Bake"
    bl_options = {"UNDO"}  # noqa: RUF012 (no REGISTER: Repeat Last would bake without the worker)

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context)

    def execute(self, context: Context) -> set[str]:
        from .. import baking

        try:
            return self.announce(baking.bake(context))
        except BakeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}

    def invoke(self, context: Context, event: Event) -> set[str]:
        if bpy.app.background or context.window is None:
            return self.execute(context)
        from .. import baking

        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self.bake = running.begin(baking.bake_in_slices(bpy.context), context)  # `context` ends with this call
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type == "ESC" and event.value == "PRESS":
            self.bake.stop("Esc was pressed")
        elif event.type == "TIMER" and not self.bake.stopped:
            try:
                summary = self.bake.advance()
            except BakeError as error:
                self.cancel(context)
                self.report({"ERROR"}, str(error))
                return {"CANCELLED"}
            except BaseException:
                self.cancel(context)
                raise
            if summary:
                self.cancel(context)
                return self.announce(summary)
        if self.bake.stopped:
            self.cancel(context)
            self.report({"WARNING"}, f"Bake cancelled, as {self.bake.stopped}. Nothing was changed")
            return {"CANCELLED"}
        edits = event.type.startswith(("WHEEL", "TRACKPAD")) and (event.ctrl or event.alt)  # a value, or the frame
        return {"PASS_THROUGH"} if event.type.startswith(NAVIGATION) and not edits else {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        """Blender calls this too, when the window closes."""
        if running.current is self.bake:
            running.end("its window was closed")

    def announce(self, summary: record.Summary) -> set[str]:
        warn(self, summary.warnings)
        if summary.warnings:  # the status bar shows only the last report
            self.report({"WARNING"}, f"{summary}, with warnings: see the Physcore panel")
        else:
            self.report({"INFO"}, str(summary))
        return {"FINISHED"}


class PHYSCORE_OT_clear(Operator):
    """Remove the baked keyframes, and put back everything the bake changed"""

    bl_idname = "physcore.clear"
    bl_label = "Clear"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context)

    def execute(self, context: Context) -> set[str]:
        from .. import baking
        from ..writing.originals import baked_objects

        if not record.exists(context.scene) and not baked_objects(context.scene):
            self.report({"INFO"}, "There is no bake to clear")
            return {"CANCELLED"}
        try:
            warn(self, baking.clear(context.scene))
        except BakeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}
