"""Check's operators and panel. An operator's docstring is its tooltip."""

# mypy: disable-error-code="valid-type"

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import IntProperty
from bpy.types import Context, Object, Operator, Panel

from ..blender.redrawing import redraw
from ..common.errors import BakeError
from ..common.slices import Work
from ..features.preview import session
from .layouts import Tool, paragraph, select_only
from .sliced import Sliced, fail, warn

if TYPE_CHECKING:
    from ..features.check.problems import Problem


def problem_at(context: Context, index: int) -> tuple[Any, list[Object]]:
    """The row, and those of its objects that are left."""
    view = context.window_manager.physcore
    if view.checked_scene != context.scene.session_uid or index >= len(view.problems):
        raise BakeError(f"Check has no row {index} for this scene. Run Check first.")
    ids = set(map(int, view.problems[index].object_ids.split()))
    return view.problems[index], [obj for obj in bpy.data.objects if obj.session_uid in ids]


class PHYSCORE_OT_check(Sliced, Operator):
    """Look for what is likely to spoil a bake"""

    bl_idname = "physcore.check"
    bl_label = "Check"

    def work(self, in_window: bool) -> "Work[list[Problem]]":
        from ..features.check import check
        from ..worker.process import in_blender, in_worker

        session.stop()
        return check(bpy.context, in_worker if in_window else in_blender)

    def conclude(self, context: Context, problems: "list[Problem]") -> None:
        view = context.window_manager.physcore
        view.problems.clear()
        view.checked_scene, view.has_fixed = context.scene.session_uid, False
        for problem in problems:
            row = view.problems.add()
            row.topic, row.text, row.fix = problem.topic, problem.text, problem.fix
            row.object_ids = " ".join(str(obj.session_uid) for obj in problem.objects)
        warn(self, [problem.text for problem in problems])
        self.report({"INFO"}, "Check found problems: see the Physcore panel" if problems else "Check found no problems")
        redraw()


class PHYSCORE_OT_select_problem(Operator):
    """Select the objects that this is about"""

    bl_idname = "physcore.select_problem"
    bl_label = "Select"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012

    index: IntProperty(name="Row", min=0)

    def execute(self, context: Context) -> set[str]:
        try:
            warn(self, select_only(context, problem_at(context, self.index)[1]))
        except BakeError as error:
            return fail(self, error)
        return {"FINISHED"}


class PHYSCORE_OT_fix_problem(Sliced, Operator):
    """Change the scene so that this problem goes away"""

    bl_idname = "physcore.fix_problem"
    bl_label = "Fix"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012

    index: IntProperty(name="Row", min=0)

    def work(self, in_window: bool) -> Work[list[str]]:
        from ..features.check import fix
        from ..worker.process import in_blender, in_worker

        row, objects = problem_at(bpy.context, self.index)
        if not row.fix:
            raise BakeError(f"Row {self.index} has no automatic fix: {row.text}.")
        session.stop()
        return (yield from fix(bpy.context, row.topic, objects, in_worker if in_window else in_blender))

    def conclude(self, context: Context, warnings: list[str]) -> None:
        view = context.window_manager.physcore
        view.problems.remove(self.index)
        view.has_fixed = True
        warn(self, warnings)
        redraw()


class PHYSCORE_PT_check(Tool, Panel):
    bl_label = "Check"

    def draw(self, context: Context) -> None:
        layout, view = self.layout, context.window_manager.physcore
        layout.operator("physcore.check", text="Check the Scene", icon="VIEWZOOM")
        if view.checked_scene != context.scene.session_uid:
            return
        for index, problem in enumerate(view.problems):
            box = layout.box()
            paragraph(box, context, problem.text, "ERROR")
            buttons = box.split(factor=0.33, align=True)
            buttons.operator("physcore.select_problem").index = index
            if problem.fix:
                buttons.operator("physcore.fix_problem", text=problem.fix).index = index
        if not view.problems:
            paragraph(
                layout, context, "Fixed. Check again to be sure" if view.has_fixed else "No problems", "CHECKMARK"
            )
