"""Files that each version of each format wrote. They are never written again, and must always open."""

import shutil

import numpy as np
import pytest

import physcore as pc
from physcore.formats.common import text
from physcore.formats.recording import checkpoints, recordings
from physcore.formats.snapshot import snapshots

from .everything import FOLDER, listed

NEAR = 0.02  # m; a later engine may move things a little differently


def kept(stem, suffix, newest):
    return pytest.mark.parametrize(
        "path", [FOLDER / f"{stem}-{v}{suffix}" for v in range(1, newest + 1)], ids=lambda path: path.name
    )


@pytest.fixture(scope="module")
def motion():
    return pc.Recording.load(FOLDER / "recording-1.recording")


def assert_holds_everything(world):
    counts = map(len, (world.bodies, world.joints, world.fields, world.areas, world.tracks, world.collision_exceptions))
    assert list(counts) == [40, 11, 6, 1, 12, 1]
    odd = world.bodies[33]
    assert (odd.name, odd.mass, odd.layers, odd.gravity_scale) == ("odd", 2, 2**31 + 1, 0.5)
    assert (world.bodies[28].name, world.bodies[16].is_removed) == ("Würfel 1", True)
    assert world.joints[3].twist == pc.Axis((-1, 1), motor=pc.Motor(target=0.3, speed=1, max_force=900))
    assert (world.settings.quality, world.timestep) == ("draft", 1 / 70)


@kept("scene", ".toml", text.VERSION)
def test_scene(path, motion):
    world = pc.load(path)
    assert_holds_everything(world)
    assert np.array_equal(world.rotations, motion.rotations[0], equal_nan=True)
    assert world.simulate(4).positions == pytest.approx(motion.positions[:5], abs=NEAR, nan_ok=True)


@kept("settings", ".toml", text.VERSION)
def test_settings(path):
    assert pc.Settings.load(path) == pc.Settings(quality="high", sleep_time=2, broad_phase="grid")


@kept("snapshot", ".snapshot", snapshots.VERSION)
def test_snapshot(path, motion):
    world = pc.load(path)
    assert_holds_everything(world)
    assert len(world.contacts())
    assert np.array_equal(world.positions, motion.positions[9], equal_nan=True)
    assert world.simulate(2).positions == pytest.approx(motion.positions[9:12], abs=NEAR, nan_ok=True)


@kept("recording", ".recording", recordings.VERSION)
def test_recording(path):
    recording = pc.Recording.load(path)
    assert (recording.positions.shape, recording.fps, recording.names[33]) == ((13, 40, 3), 30, "odd")
    assert recording.positions[-1, 36] == pytest.approx((0.4 / 0.6, 11, 0.5))  # on its track
    assert (recording.events.joint_break["joint"].tolist(), recording.report.steps) == ([4], 36)
    assert recording.shapes[2].radius == 0.3


@kept("checkpoint", ".recording.partial", checkpoints.VERSION)
def test_checkpoint(path, motion, tmp_path):
    shutil.copytree(path, tmp_path / "a.recording.partial")
    recording = pc.resume(tmp_path / "a.recording")
    assert np.array_equal(recording.positions[:10], motion.positions[:10], equal_nan=True)
    assert recording.positions == pytest.approx(motion.positions, abs=NEAR, nan_ok=True)
    assert recording.report.about("broken_joint")


def drop():
    """The world of `soft-1.recording.partial`, which stopped on frame 8 of 12. Its checkpoint has no checksums."""
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    world.add_body(pc.Sphere(0.25), position=(0, 0, 0.5), mass=2)
    world.add_soft_body(pc.SoftBody(*pc.sheet(1, 2), position=(3, 0, 1), mass=1, thickness=0.125))
    return world


@pytest.mark.parametrize("has_world", [False, True])
def test_checkpoint_without_checksums(has_world, tmp_path):
    shutil.copytree(kept := FOLDER / "soft-1.recording.partial", tmp_path / "a.recording.partial")
    path, frames = tmp_path / "a.recording", []

    def progress(done, _):
        frames.append(done)

    recording = drop().simulate(12, path=path, progress=progress) if has_world else pc.resume(path, progress=progress)
    assert (frames, listed(tmp_path)) == ([9, 10, 11, 12], ["a.recording"])
    assert recording.positions[:9].tobytes() == (kept / "positions").read_bytes()
    assert recording.vertices[0][:9].tobytes() == (kept / "vertices").read_bytes()
    assert recording.vertices[0] == pytest.approx(drop().simulate(12).vertices[0], abs=NEAR)
