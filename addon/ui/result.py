"""Keeping a bake: locking it, and exporting it. An operator's docstring is its tooltip."""

# mypy: disable-error-code="valid-type"

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Object, Operator, Panel
from bpy_extras.io_utils import ExportHelper

from ..bake import record
from ..blender.marks import is_locked
from ..common.errors import BakeError
from ..features.preview import session
from . import running
from .layouts import Tab, paragraph
from .sliced import fail, is_ready

FORMATS = [
    (".glb", "glTF Binary (.glb)", "For game engines and the web"),
    (".fbx", "FBX (.fbx)", "For other 3D programs"),
]


class _Locking:
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012
    selected: BoolProperty(name="Selected Only", description="Only the selected objects", options={"SKIP_SAVE"})
    words: tuple[str, str]  # for what it has done, and for finding nothing to do
    report: object

    def perform(self, context: Context, chosen: list[Object]) -> list[Object]:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context)

    def execute(self, context: Context) -> set[str]:
        session.stop()
        try:
            if not (
                done := self.perform(context, context.selected_objects if self.selected else context.scene.objects)
            ):
                raise BakeError(f"No {'selected ' * self.selected}object is {self.words[1]}.")
        except BakeError as error:
            return fail(self, error)
        self.report({"INFO"}, f"{self.words[0]} {len(done):,} of the scene's objects")  # type: ignore[operator]
        return {"FINISHED"}


class PHYSCORE_OT_lock(_Locking, Operator):
    """Keep the baked motion: later bakes treat these objects as animated, and Clear leaves them alone"""

    bl_idname = "physcore.lock"
    bl_label = "Lock"
    words = "Locked", "baked and not yet locked"

    def perform(self, context: Context, chosen: list[Object]) -> list[Object]:
        from ..features.locking import lock

        return lock(context.scene, chosen)


class PHYSCORE_OT_unlock(_Locking, Operator):
    """Let the next Bake or Clear replace the motion of locked objects"""

    bl_idname = "physcore.unlock"
    bl_label = "Unlock"
    words = "Unlocked", "locked"

    def perform(self, context: Context, chosen: list[Object]) -> list[Object]:
        from ..features.locking import unlock

        return unlock(context.scene, chosen)


class PHYSCORE_OT_export_clip(Operator, ExportHelper):
    """Export the visible objects with their baked motion, as one animation in a glTF or an FBX file"""

    bl_idname = "physcore.export_clip"
    bl_label = "Export Bake"
    filepath: StringProperty(name="File Path", subtype="FILE_PATH")
    filter_glob: StringProperty(default="*.glb;*.fbx", options={"HIDDEN"})
    format: EnumProperty(name="Format", items=FORMATS)

    @property
    def filename_ext(self) -> str:
        return self.format

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context)

    def check(self, context: Context) -> bool:
        """In the file browser, the name follows the format."""
        before, path = self.filepath, Path(self.filepath)
        if path.suffix.lower() in (".glb", ".fbx") and path.suffix.lower() != self.format:
            self.filepath = str(path.with_suffix(self.format))
        return bool(ExportHelper.check(self, context)) or self.filepath != before

    def execute(self, context: Context) -> set[str]:
        from ..features.clip_export import export_clip

        session.stop()
        path = Path(bpy.path.abspath(self.filepath))
        try:
            count = export_clip(context, path)
        except BakeError as error:
            return fail(self, error)
        self.report({"INFO"}, f"Exported {count:,} objects to {path}")
        return {"FINISHED"}


class PHYSCORE_PT_result(Tab, Panel):
    bl_label = "Result"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return not running.current and (record.is_readable(context.scene) or any(map(is_locked, context.scene.objects)))

    def draw(self, context: Context) -> None:
        layout, locked = self.layout, sum(map(is_locked, context.scene.objects))
        for operator, is_shown in ("lock", record.is_readable(context.scene)), ("unlock", locked):
            if is_shown:
                row = layout.row(align=True)
                row.operator(f"physcore.{operator}", text=f"{operator.title()} All", icon=f"{operator.upper()}ED")
                row.operator(f"physcore.{operator}", text="Selected").selected = True
        if locked:
            own = context.object is not None and is_locked(context.object)
            paragraph(layout, context, f"{locked:,} locked{', including this one' * own}", "LOCKED")
        layout.operator("physcore.export_clip", text="Export glTF or FBX", icon="EXPORT")
