"""`bpy.ops.physcore`. An operator's docstring is its tooltip.

Baking is imported on first use, so that enabling the add-on is quick.
"""

import bpy
from bpy.types import Context, Operator

from ..bake import record
from ..blender.marks import is_locked
from ..common.errors import BakeError
from ..common.slices import Work
from ..features.preview import session
from .changes import watcher
from .sliced import Sliced, fail, is_ready, warn


class PHYSCORE_OT_bake(Sliced, Operator):
    """Simulate the scene's rigid bodies and write the result as keyframes"""

    bl_idname = "physcore.bake"
    bl_label = "Bake"
    bl_options = {"UNDO"}  # noqa: RUF012 (no REGISTER: Repeat Last would bake without the worker)

    def work(self, in_window: bool) -> Work[record.Summary]:
        from ..bake import baking

        session.stop()
        return (yield from baking.bake_in_slices(bpy.context)) if in_window else baking.bake(bpy.context)[0]

    def conclude(self, context: Context, summary: record.Summary) -> None:
        watcher.forget()
        warn(self, summary.warnings)
        if summary.warnings:  # the status bar shows only the last report
            self.report({"WARNING"}, f"{summary}, with warnings: see the Physcore panel")
        else:
            self.report({"INFO"}, str(summary))


class PHYSCORE_OT_clear(Operator):
    """Remove the baked keyframes, and put back everything the bake changed"""

    bl_idname = "physcore.clear"
    bl_label = "Clear"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context)

    def execute(self, context: Context) -> set[str]:
        from ..bake import baking
        from ..bake.restore.originals import baked_objects
        from ..bake.write.instancers import muted_instancers
        from ..bake.write.soft_playback import baked_soft_objects

        session.stop()
        try:
            if not any(
                find(context.scene) for find in (record.exists, baked_objects, muted_instancers, baked_soft_objects)
            ):
                is_kept = any(map(is_locked, context.scene.objects))
                self.report({"INFO"}, "Unlock the bake to clear it" if is_kept else "There is no bake to clear")
                return {"CANCELLED"}
            warn(self, baking.clear(context.scene))
        except BakeError as error:
            return fail(self, error)
        return {"FINISHED"}
