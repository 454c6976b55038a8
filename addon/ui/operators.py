"""`bpy.ops.physcore`. An operator's docstring is its tooltip.

Baking is imported on first use, so that enabling the add-on is quick.
"""

import bpy
from bpy.types import Context, Event, Operator

from ..bake import record
from ..blender.marks import is_locked
from ..common.slices import Work
from ..features.preview import session
from .changes import watcher
from .sliced import Sliced, warn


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


class PHYSCORE_OT_clear(Sliced, Operator):
    """Remove the baked keyframes, and put back everything the bake changed"""

    bl_idname = "physcore.clear"
    bl_label = "Clear"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    def execute(self, context: Context) -> set[str]:
        return super().execute(context) if self._has_bake(context) else {"CANCELLED"}

    def invoke(self, context: Context, event: Event) -> set[str]:
        return super().invoke(context, event) if self._has_bake(context) else {"CANCELLED"}

    def work(self, in_window: bool) -> Work[list[str]]:
        from ..bake import baking

        return baking.clear_in_slices(bpy.context.scene)

    def conclude(self, context: Context, warnings: list[str]) -> None:
        warn(self, warnings)

    def _has_bake(self, context: Context) -> bool:
        """If not, it says so. Either way it ends a preview."""
        from ..bake.restore.originals import baked_objects
        from ..bake.write.instancers import muted_instancers
        from ..bake.write.soft_playback import baked_soft_objects

        session.stop()
        if any(find(context.scene) for find in (record.exists, baked_objects, muted_instancers, baked_soft_objects)):
            return True
        is_kept = any(map(is_locked, context.scene.objects))
        self.report({"INFO"}, "Unlock the bake to clear it" if is_kept else "There is no bake to clear")
        return False
