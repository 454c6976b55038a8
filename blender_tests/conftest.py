import contextlib
import os

import pytest

import physcore_blender

with contextlib.suppress(ModuleNotFoundError):  # the pytest that only starts a real Blender loads this file too
    import bpy


@pytest.fixture(scope="session", autouse=True)
def addon(tmp_path_factory):
    os.environ["PHYSCORE_TRACE_DIR"] = str(tmp_path_factory.mktemp("traces"))
    physcore_blender.register()
    yield
    physcore_blender.unregister()


@pytest.fixture(autouse=True)
def scene():
    """An empty file with a rigid body world, one second long."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.rigidbody.world_add()
    bpy.context.scene.render.fps, bpy.context.scene.frame_end = 24, 25
    return bpy.context.scene


@pytest.fixture
def reopen(tmp_path):
    """Save the file and open it again. Every reference into the old one goes stale."""

    def save_and_open():
        path = str(tmp_path / "saved.blend")
        bpy.ops.wm.save_as_mainfile(filepath=path)
        bpy.ops.wm.open_mainfile(filepath=path)

    return save_and_open
