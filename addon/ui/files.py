"""Scene files and glTF physics in the File menu. An operator's docstring is its tooltip."""

# mypy: disable-error-code="valid-type"

from typing import Any

import bpy
from bpy.props import StringProperty
from bpy.types import Context, Operator
from bpy_extras.io_utils import ExportHelper, ImportHelper

from ..common.errors import BakeError
from ..features.preview import session
from .sliced import fail, is_ready, warn

LABEL = "Physcore Scene (.toml)"
GLTF_LABEL = "glTF Physics (.glb/.gltf)"


class _SceneFile:
    filename_ext = ".toml"
    report: Any

    def perform(self, context: Context, path: str) -> tuple[str, list[str]]:
        """Returns what was done, and warnings."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context)

    def execute(self, context: Context) -> set[str]:
        session.stop()
        try:
            done, warnings = self.perform(context, bpy.path.abspath(self.filepath))  # type: ignore[attr-defined]
        except BakeError as error:
            return fail(self, error)
        warn(self, warnings)
        if warnings:  # the status bar shows only the last report
            self.report({"WARNING"}, f"{done}, with warnings: see the Info editor")
        else:
            self.report({"INFO"}, done)
        return {"FINISHED"}


class PHYSCORE_OT_export_scene(_SceneFile, Operator, ExportHelper):
    """Write the rigid body world as a file that the physcore command and scripts simulate just as Bake does"""

    bl_idname = "physcore.export_scene"
    bl_label = "Export Physcore Scene"
    filter_glob: StringProperty(default="*.toml", options={"HIDDEN"})

    def perform(self, context: Context, path: str) -> tuple[str, list[str]]:
        from ..features.scene_export import export_scene

        return f"Exported {path}", export_scene(context, path)


class PHYSCORE_OT_export_gltf(_SceneFile, Operator, ExportHelper):
    """Write the rigid bodies, their constraints and their meshes as glTF with KHR_physics_rigid_bodies"""

    bl_idname = "physcore.export_gltf"
    bl_label = "Export glTF Physics"
    filename_ext = ".glb"
    check_extension = None  # so that .gltf is left as typed
    filter_glob: StringProperty(default="*.glb;*.gltf", options={"HIDDEN"})

    def perform(self, context: Context, path: str) -> tuple[str, list[str]]:
        from ..features.scene_export import export_scene

        if not path.lower().endswith((".glb", ".gltf")):
            raise BakeError(f"{path} is not named as glTF. End its name with .glb or .gltf.")
        return f"Exported {path}", export_scene(context, path, has_visuals=True)


class _Import(_SceneFile):
    bl_options = {"UNDO"}  # noqa: RUF012

    def perform(self, context: Context, path: str) -> tuple[str, list[str]]:
        from ..features.scene_import.scene import import_scene

        scene, warnings = import_scene(context, path)
        return f"Imported into scene '{scene.name}'", warnings


class PHYSCORE_OT_import_scene(_Import, Operator, ImportHelper):
    """Make rigid bodies from a scene file, in a new scene if this one has physics or animation of its own"""

    bl_idname = "physcore.import_scene"
    bl_label = "Import Physcore Scene"
    filter_glob: StringProperty(default="*.toml;*.snapshot", options={"HIDDEN"})


class PHYSCORE_OT_import_gltf(_Import, Operator, ImportHelper):
    """Make rigid bodies and constraints from glTF physics, in a new scene if this one has physics or animation"""

    bl_idname = "physcore.import_gltf"
    bl_label = "Import glTF Physics"
    filename_ext = ".glb"
    filter_glob: StringProperty(default="*.glb;*.gltf", options={"HIDDEN"})


def _export_entry(menu: Any, context: Context) -> None:
    menu.layout.operator("physcore.export_clip", text="Physcore Bake (.glb/.fbx)")
    menu.layout.operator(PHYSCORE_OT_export_scene.bl_idname, text=LABEL)
    menu.layout.operator(PHYSCORE_OT_export_gltf.bl_idname, text=GLTF_LABEL)


def _import_entry(menu: Any, context: Context) -> None:
    menu.layout.operator(PHYSCORE_OT_import_scene.bl_idname, text=LABEL)
    menu.layout.operator(PHYSCORE_OT_import_gltf.bl_idname, text=GLTF_LABEL)


MENU_ENTRIES = ((bpy.types.TOPBAR_MT_file_export, _export_entry), (bpy.types.TOPBAR_MT_file_import, _import_entry))
