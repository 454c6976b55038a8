"""`bpy.ops.physcore`. An operator's docstring is its tooltip."""

from bpy.types import Context, Operator

from .. import baking
from ..errors import BakeError
from ..writing import originals, record


class PHYSCORE_OT_bake(Operator):
    """Simulate the scene's rigid bodies and write the result as keyframes"""

    bl_idname = "physcore.bake"
    bl_label = "Bake"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Leave Edit Mode first")
        return context.mode != "EDIT_MESH"

    def execute(self, context: Context) -> set[str]:
        manager = context.window_manager
        manager.progress_begin(0, 1)
        try:
            summary = baking.bake(context, lambda done, total: manager.progress_update(done / total))
        except BakeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        finally:
            manager.progress_end()
        for warning in summary.warnings:
            self.report({"WARNING"}, warning)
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

    def execute(self, context: Context) -> set[str]:
        if not record.exists(context.scene) and not originals.baked_objects(context.scene):
            self.report({"INFO"}, "There is no bake to clear")
            return {"CANCELLED"}
        try:
            baking.clear(context.scene)
        except BakeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}
