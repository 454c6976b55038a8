"""The sliced bake and its worker process, driven as the modal operator drives them."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import bpy
import numpy as np
import pytest
from processes import is_alive, workers
from rigs import moving_parent
from stage import bake, body, describe_file, floor, playback

from physcore_blender.bake import baking, changes
from physcore_blender.common.errors import BakeError
from physcore_blender.common.slices import READING, finish
from physcore_blender.worker import dlls

pytestmark = pytest.mark.skipif(not Path("/proc/self").exists(), reason="the worker is found through Linux's /proc")


def stages(work):
    for progress in work:
        yield progress.stage
        time.sleep(0.01 * progress.waiting)


def run_until(work, stage=None):
    assert stage in stages(work) or stage is None


def python(code):
    if bpy.app.binary_path:
        return [bpy.app.binary_path, "-b", "--factory-startup", "--python-use-system-env", "--python-expr", code]
    return [sys.executable, "-c", code]


@pytest.fixture
def cube():
    floor()
    body("Other", (9, 0, 2))
    made = body("Cube", (0, 0, 2))
    moving_parent(made)
    return made


def test_the_worker_gives_the_same_keys(cube):
    bake()
    expected = playback(cube)
    run_until(baking.bake_in_slices(bpy.context))
    assert np.array_equal(playback(cube), expected)
    assert not workers(os.getpid())
    assert not list(Path(bpy.app.tempdir).glob("physcore-*"))


@pytest.mark.parametrize(
    "stage",
    ["Setting the last bake aside", READING, "Starting the engine", "Removing the last bake", baking.WRITING],
)
def test_a_cancel_at_any_stage_changes_nothing(scene, cube, stage):
    bake()
    scene.frame_set(1)
    cube.location.x += 1
    before = describe_file()
    work = baking.bake_in_slices(bpy.context)
    run_until(work, stage)
    next(work)
    work.close()
    assert describe_file() == before
    assert not workers(os.getpid())


def test_a_cancelled_clear_changes_nothing(scene, cube):
    bake()
    before, work = describe_file(), baking.clear_in_slices(scene)
    assert not any(next(work).is_final for _ in range(3))
    work.close()
    assert describe_file() == before


@pytest.mark.parametrize("is_clearing", [False, True])
def test_a_cancel_that_comes_too_late_leaves_the_work_whole(scene, cube, is_clearing):
    scene.frame_set(1)
    cleared = describe_file()
    bake()
    expected = playback(cube)
    scene.frame_set(1)
    work = baking.clear_in_slices(scene) if is_clearing else baking.bake_in_slices(bpy.context)
    while not (progress := next(work)).is_final:
        time.sleep(0.01 * progress.waiting)
    work.close()
    if not is_clearing:
        assert np.array_equal(playback(cube), expected)
        assert finish(changes.find(scene)) == []
        cube.rigid_body.friction = 0.9
        assert finish(changes.find(scene)) == ["Friction: Cube"]
        cube.rigid_body.friction = 0.5
        scene.frame_set(1)
        baking.clear(scene)
    assert describe_file() == cleared


def test_a_killed_worker_is_reported(scene, cube):
    scene.frame_end = 100_000
    bpy.data.objects.remove(cube.parent)
    before = describe_file()
    work = baking.bake_in_slices(bpy.context)
    run_until(work, "Simulating")
    os.kill(*workers(os.getpid()), signal.SIGKILL)
    with pytest.raises(BakeError, match="killed or crashed"):
        run_until(work)
    assert describe_file() == before


def test_a_body_deleted_meanwhile_is_reported(cube):
    work = baking.bake_in_slices(bpy.context)
    while not next(work).waiting:
        pass
    bpy.data.objects.remove(cube)
    with pytest.raises(BakeError, match="removed during the bake"):
        run_until(work)
    assert not bpy.data.objects["Other"].animation_data


def test_the_dlls_that_blender_leaves_out_of_sight_are_found(tmp_path, monkeypatch):
    hidden = [tmp_path / "blender.crt", tmp_path / "site/manifold3d-4.0.0.data/platlib"]
    for folder in hidden:
        folder.mkdir(parents=True)
    (tmp_path / "site/manifold3d.py").touch()
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.delitem(sys.modules, "manifold3d", raising=False)
    assert dlls.folders(tmp_path) == list(map(str, hidden))


def test_the_worker_ends_with_a_blender_that_is_killed(scene, cube, tmp_path):
    scene.frame_end = 100_000
    bpy.data.objects.remove(cube.parent)
    cube.rigid_body.collision_collections[0] = False  # so that it falls for ever
    path = tmp_path / "scene.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    code = f"""
import sys, time, bpy, physcore_blender
physcore_blender.register()
print("enabling loaded", "physcore" in sys.modules)
from physcore_blender.bake import baking
bpy.ops.wm.open_mainfile(filepath={str(path)!r})
for progress in baking.bake_in_slices(bpy.context):
    if progress.stage.startswith("Simulating"):
        print("the worker loaded its job", flush=True)
        time.sleep(600)
    time.sleep(0.01)
"""
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen(python(code), stdout=subprocess.PIPE, text=True, env=environment) as blender:
        try:
            lines = (line.strip() for line in blender.stdout if " loaded " in line)
            assert (next(lines), next(lines)) == ("enabling loaded False", "the worker loaded its job")
            (worker,) = workers(blender.pid)
        finally:
            blender.kill()
    for _ in range(600):
        if is_alive(worker):
            time.sleep(0.1)
    assert not is_alive(worker)
    assert not list(tmp_path.rglob("physcore-*"))  # a worker that ran to its end would leave its result
