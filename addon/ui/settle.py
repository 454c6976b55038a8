"""Settle's operators and panel. An operator's docstring is its tooltip."""

# mypy: disable-error-code="valid-type"

import bpy
from bpy.props import FloatProperty
from bpy.types import Context, Operator, Panel

from ..bake import record
from ..common.errors import BakeError
from ..common.slices import Work
from ..features.preview import session
from .layouts import Tool
from .sliced import Sliced, fail, is_ready, require, warn


class PHYSCORE_OT_settle(Sliced, Operator):
    """Drop the selected objects until they rest on whatever is visible. It needs no rigid bodies, and makes no keys"""

    bl_idname = "physcore.settle"
    bl_label = "Settle"
    bl_options = {"UNDO"}  # noqa: RUF012

    max_time: FloatProperty(name="Longest", description="Simulated seconds", default=20, min=0, max=3600)

    @classmethod
    def poll(cls, context: Context) -> bool:
        has_selection = context.mode == "OBJECT" and context.selected_editable_objects
        return is_ready(cls, context) and require(cls, has_selection, "Select some objects in Object Mode")

    def work(self, in_window: bool) -> Work[tuple[int, list[str]]]:
        from ..features.settle.dropping import settle
        from ..worker.process import in_blender, in_worker

        session.stop()
        context = bpy.context
        return settle(context, context.selected_editable_objects, self.max_time, in_worker if in_window else in_blender)

    def conclude(self, context: Context, result: tuple[int, list[str]]) -> None:
        self.report({"INFO"}, f"Settled {result[0]:,} of the selected objects")
        warn(self, result[1])


class PHYSCORE_OT_start_from_frame(Operator):
    """Clear the bake, and make the poses on this frame the start of the next one"""

    bl_idname = "physcore.start_from_frame"
    bl_label = "Start from This Frame"
    bl_options = {"UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context) and require(cls, record.exists(context.scene), "Bake first")

    def execute(self, context: Context) -> set[str]:
        from ..features.settle.restarting import start_from_frame

        session.stop()
        try:
            warn(self, start_from_frame(context))
        except BakeError as error:
            return fail(self, error)
        return {"FINISHED"}


class PHYSCORE_PT_settle(Tool, Panel):
    bl_label = "Settle"

    def draw(self, context: Context) -> None:
        self.layout.operator("physcore.settle", icon="TRIA_DOWN_BAR")
        self.layout.operator("physcore.start_from_frame", icon="REW")
