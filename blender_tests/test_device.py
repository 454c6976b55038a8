"""Baking on a GPU."""

import os
import sys
from importlib.util import find_spec

import bpy
import pytest
from stage import bake, body, floor

import physcore as pc
from physcore._engine.gpu import adapter
from physcore_blender.bake import baking
from physcore_blender.bake.record import summary_of
from physcore_blender.common.errors import BakeError


def card():
    try:
        return pc.World(device="gpu").adapter
    except pc.PhyscoreError as error:
        if os.environ.get("CI") and find_spec("wgpu"):
            raise
        pytest.skip(f"the GPU is not tested: {error}")


def drop(device):
    floor()
    bpy.context.scene.frame_end, bpy.context.scene.physcore.device = 12, device
    return body("Cube", (0, 0, 1.2))


@pytest.mark.parametrize("is_in_worker", [False, True])
def test_a_bake_on_the_gpu_lands_and_records_its_adapter(is_in_worker):
    name, cube = card(), drop("gpu")
    list(baking.bake_in_slices(bpy.context)) if is_in_worker else bake()
    bpy.context.scene.frame_set(12)
    assert cube.matrix_world.translation.z == pytest.approx(1, abs=0.01)
    assert str(summary_of(bpy.context.scene)).endswith(f"frames 1 to 12, on {name}")


def test_with_no_gpu_a_bake_says_so_and_changes_nothing(monkeypatch):
    cube = drop("gpu")
    adapter.forget_gpu()
    monkeypatch.setitem(sys.modules, "wgpu", None)
    with pytest.raises(BakeError, match="needs wgpu"):
        baking.bake(bpy.context)
    assert cube.animation_data is None
    bpy.context.scene.physcore.device = "auto"
    bake()
    assert summary_of(bpy.context.scene).adapter == ""


def test_the_device_goes_through_a_scene_file_on_a_machine_without_it(monkeypatch, tmp_path):
    drop("gpu")
    adapter.forget_gpu()
    monkeypatch.setitem(sys.modules, "wgpu", None)
    assert bpy.ops.physcore.export_scene(filepath=str(tmp_path / "a.toml")) == {"FINISHED"}
    bpy.ops.wm.read_homefile(use_empty=True)
    assert bpy.ops.physcore.import_scene(filepath=str(tmp_path / "a.toml")) == {"FINISHED"}
    assert bpy.context.scene.physcore.device == "gpu"
