"""The manual's examples that need Blender."""

import runpy
from pathlib import Path

import bpy
import pytest
from stage import body, floor

import physcore_blender

doc_blocks = runpy.run_path(str(Path(__file__).parents[1] / "tools" / "doc_blocks.py"))
BLOCKS = [block for page in doc_blocks["PAGES"] for block in doc_blocks["blocks_of"](page) if block.needs_blender]


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: f"{block.page.name}:{block.line}")
def test_an_example_runs_and_leaves_no_bake(block, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PWD", str(tmp_path))  # which Blender prefers
    floor()
    body("Sunken", (0, 0, 0.5))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    if "physcore_blender.register()" in block.text:
        physcore_blender.unregister()
        request.addfinalizer(physcore_blender.register)
    block.execute({})
    assert bpy.data.objects["Sunken"].animation_data is None
