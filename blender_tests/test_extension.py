"""The add-on's folder as a Blender extension."""

import shutil
import tomllib
from pathlib import Path

import bpy
from stage import bake, body, matrix

import physcore_blender

ROOT = Path(__file__).parents[1]


def test_it_enables_bakes_and_disables_without_a_trace(tmp_path, request):
    physcore_blender.unregister()
    request.addfinalizer(physcore_blender.register)
    shutil.copytree(ROOT / "addon", tmp_path / "physcore")
    repositories = bpy.context.preferences.extensions.repos
    repository = repositories.new(name="Test", module="test", custom_directory=str(tmp_path))
    request.addfinalizer(lambda: repositories.remove(repository))
    cube = body("Cube")

    bpy.ops.preferences.addon_enable(module="bl_ext.test.physcore")
    bake()
    bpy.ops.preferences.addon_disable(module="bl_ext.test.physcore")

    assert matrix(cube, 25)[2, 3] < -4
    assert not dir(bpy.ops.physcore)
    assert not hasattr(bpy.context.window_manager, "physcore")


def test_the_manifest_has_the_projects_version():
    manifest = tomllib.loads((ROOT / "addon" / "blender_manifest.toml").read_text())
    assert manifest["version"] == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
