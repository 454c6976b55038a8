"""Operators whose work runs in slices in a window, where Esc cancels it, and all at once from a script."""

from typing import Any

import bpy
from bpy.types import Context, Event, Operator

from ..common.errors import BakeError
from ..common.slices import Work, finish
from . import running

# Looking around is allowed meanwhile. Editing is not: the scene is at times half read or half written.
NAVIGATION = (
    "MIDDLEMOUSE", "WHEEL", "TRACKPAD", "MOUSEMOVE", "INBETWEEN_MOUSEMOVE", "MOUSEROTATE", "MOUSESMARTZOOM",
    "NDOF_MOTION", "TIMER", "WINDOW_DEACTIVATE",
)  # fmt: skip


def require(operator: type[Operator], condition: object, message: str) -> bool:
    """For a `poll`. Blender shows the message if it fails."""
    operator.poll_message_set(message)
    return bool(condition)


def is_ready(operator: type[Operator], context: Context) -> bool:
    message = "Physcore is busy" if running.current else "Leave Edit Mode first"
    return require(operator, not running.current and context.mode != "EDIT_MESH", message)


def warn(operator: Operator, warnings: list[str]) -> None:
    for warning in warnings:
        operator.report({"WARNING"}, warning)


def fail(operator: Operator, error: BakeError) -> set[str]:
    operator.report({"ERROR"}, str(error))
    return {"CANCELLED"}


class Sliced:
    bl_label: str
    report: Any

    def work(self, in_window: bool) -> Work[Any]:
        """It must use `bpy.context`, as an operator's own ends with its call."""
        raise NotImplementedError

    def conclude(self, context: Context, result: Any) -> None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context)

    def execute(self, context: Context) -> set[str]:
        try:
            self.conclude(context, finish(self.work(in_window=False)))
        except BakeError as error:
            return fail(self, error)
        return {"FINISHED"}

    def invoke(self, context: Context, event: Event) -> set[str]:
        if bpy.app.background or context.window is None:
            return self.execute(context)
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self.job = running.begin(self.work(in_window=True), context)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        if event.type == "ESC" and event.value == "PRESS":
            self.job.stop("Esc was pressed")
        elif event.type == "TIMER" and not self.job.stopped:
            try:
                if self.job.advance():
                    running.end("it is done")
                    self.conclude(context, self.job.result)
                    return {"FINISHED"}
            except BakeError as error:
                self.cancel(context)
                return fail(self, error)
            except BaseException:
                self.cancel(context)
                raise
        if self.job.stopped:
            self.cancel(context)
            self.report({"WARNING"}, f"{self.bl_label} cancelled, as {self.job.stopped}. Nothing was changed")
            return {"CANCELLED"}
        edits = event.type.startswith(("WHEEL", "TRACKPAD")) and (event.ctrl or event.alt)  # a value, or the frame
        return {"PASS_THROUGH"} if event.type.startswith(NAVIGATION) and not edits else {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        """Blender calls this too, when the window closes."""
        if running.current is self.job:
            running.end("its window was closed")
