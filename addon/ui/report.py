"""The last bake's report. An operator's docstring is its tooltip."""

# mypy: disable-error-code="valid-type"

import bpy
from bpy.props import IntProperty
from bpy.types import Context, Operator, Panel

from ..bake import record
from ..bake.write.report import by_baked_name, object_name, report_of
from ..blender.frames import show_frame
from ..common.errors import BakeError
from ..features.preview import session
from . import running
from .layouts import Tab, paragraph, select_only
from .sliced import fail, is_ready, warn


class PHYSCORE_OT_show_finding(Operator):
    """Go to this frame, and select the objects"""

    bl_idname = "physcore.show_finding"
    bl_label = "Show"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012

    index: IntProperty(name="Row", min=0)

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context)

    def execute(self, context: Context) -> set[str]:
        try:
            rows, _ = report_of(context.scene) or ([], {})
            if self.index >= len(rows):
                raise BakeError(f"The report has no row {self.index}. Bake first.")
        except BakeError as error:
            return fail(self, error)
        session.stop()
        row, found = rows[self.index], by_baked_name(list(context.scene.objects))
        show_frame(context.scene, row.frame)
        names = dict.fromkeys(object_name(name, found) for name in row.names)
        warn(self, select_only(context, [found[name] for name in names if name in found]))
        warn(self, [f"No longer in the scene: {name}" for name in names if name not in found][:1])
        if context.area and context.area.type == "VIEW_3D" and context.selected_objects and not bpy.app.background:
            region = next(region for region in context.area.regions if region.type == "WINDOW")
            if region.data.view_perspective != "CAMERA":  # a camera that is locked to the view would be moved
                region.data.view_location = context.selected_objects[0].matrix_world.translation
        return {"FINISHED"}


class PHYSCORE_PT_report(Tab, Panel):
    bl_label = "Report"
    bl_parent_id = "PHYSCORE_PT_result"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not running.current and record.is_readable(context.scene)

    def draw(self, context: Context) -> None:
        layout, report = self.layout, report_of(context.scene)
        if report is None:
            paragraph(layout, context, "Bake again for a report", "INFO")
            return
        rows, seconds = report
        if not any(row.is_problem for row in rows):
            paragraph(layout, context, "No problems", "CHECKMARK")
        for index, row in enumerate(rows):
            box = layout.box()
            paragraph(box, context, row.text, "ERROR" if row.is_problem else "INFO")
            box.operator("physcore.show_finding", text=f"Go to Frame {row.frame}").index = index
        header, body = layout.panel("physcore_stages", default_closed=True)
        header.label(text=f"Solved in {sum(seconds.values()):.2f} s")
        column = body.column(align=True) if body else None
        for stage, spent in seconds.items() if column else ():
            line = column.row()  # type: ignore[union-attr]
            line.label(text=stage.replace("_", " ").capitalize())
            line.label(text=f"{1000 * spent:,.0f} ms")
