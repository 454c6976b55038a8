"""Recordings on disk: saved, streamed, and resumed after a kill."""

import os
import signal
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

import physcore as pc
from physcore.formats.common import archives

from ..everything import assert_same_recording, bits, everything, listed
from ..kit import CUBE, G, space

DIES = """
import os, signal, sys
from physcore.tests.everything import everything
def progress(done, total):
    if done == 17:
        os.kill(os.getpid(), signal.SIGKILL)
everything().simulate(30, path=sys.argv[1], progress=progress, checkpoint_interval=float(sys.argv[2]))
"""


@pytest.fixture(scope="module")
def whole():
    world = everything()
    return world.simulate(30), bits(world)


def test_a_saved_recording_loads_whole(whole, tmp_path):
    whole[0].save(tmp_path / "a.recording")
    loaded = pc.Recording.load(tmp_path / "a.recording")
    assert_same_recording(loaded, whole[0])
    assert loaded.report.about("broken_joint")
    assert [shape.volume for shape in loaded.shapes] == [shape.volume for shape in whole[0].shapes]
    with np.load(tmp_path / "a.recording") as arrays:
        assert np.array_equal(arrays["positions"], loaded.positions, equal_nan=True)


@pytest.mark.parametrize("mapped_from", [0, archives.MAPPED_FROM])
def test_streaming_records_the_same(mapped_from, whole, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAPPED_FROM", mapped_from)
    assert_same_recording(everything().simulate(30, path=tmp_path / "a.recording"), whole[0])
    assert listed(tmp_path) == ["a.recording"]


def test_a_loaded_recording_leaves_its_file_free_where_mapping_would_lock_it(whole, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAPPED_FROM", 0)
    monkeypatch.setattr(archives, "MAPS_A_COPY", True)
    loaded = everything().simulate(30, path=tmp_path / "a.recording")
    with (tmp_path / "a.recording").open("r+b") as file:
        file.write(bytes((tmp_path / "a.recording").stat().st_size))
    assert_same_recording(loaded, whole[0])


def test_memory_does_not_grow_with_the_length(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAPPED_FROM", 0)

    def peak(frames):
        world = space()
        world.add_bodies(CUBE, positions=[(2 * i, 0, 0) for i in range(500)], linear_velocity=(0, 1, 0))
        world.step()
        tracemalloc.start()
        try:
            recording = world.simulate(frames, fps=60, path=tmp_path / f"{frames}.recording")
            assert recording.positions[-1, 7, 1] == pytest.approx((frames + 1) / 60)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(1500) < peak(150) + 1e6  # the longer has 38 MB more of poses


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
@pytest.mark.parametrize(("interval", "first"), [(0, 18), (1e9, 1)])
def test_a_killed_run_resumes_from_its_last_checkpoint(interval, first, whole, tmp_path):
    path, frames, world = tmp_path / "a.recording", [], everything(threads=1)
    ball = world.bodies[2]
    assert subprocess.run([sys.executable, "-c", DIES, path, str(interval)], check=False).returncode == -signal.SIGKILL
    assert not path.exists()
    assert_same_recording(world.simulate(30, path=path, progress=lambda done, _: frames.append(done)), whole[0])
    assert frames == list(range(first, 31))
    assert bits(world) == whole[1]
    assert np.array_equal(ball.position, whole[0].positions[-1, 2])
    assert listed(tmp_path) == ["a.recording"]


@pytest.fixture
def interrupted(tmp_path):
    def progress(done, total):
        if done == 9:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        everything().simulate(30, path=tmp_path / "a.recording", progress=progress, checkpoint_interval=0)
    return tmp_path / "a.recording"


def test_resume_needs_only_the_path_and_drops_a_half_written_frame(interrupted, whole):
    with (interrupted.parent / "a.recording.partial" / "positions").open("ab") as part:
        part.write(b"\xff" * 100_000)
    assert_same_recording(pc.resume(interrupted), whole[0])
    with pytest.raises(FileNotFoundError, match="no unfinished run"):
        pc.resume(interrupted)


def test_an_unfinished_run_is_not_lost_to_another(interrupted):
    other = everything()
    other.bodies[2].friction = 0.4
    for world, frames in (other, 30), (everything(), 31):
        with pytest.raises(pc.InvalidValueError, match="unfinished run of another world"):
            world.simulate(frames, path=interrupted)
    assert other.time == 0
    assert other.simulate(3, path=interrupted, resume=False).frames == 3


def test_frames_lost_from_an_unfinished_run_are_noticed(interrupted):
    os.truncate(interrupted.parent / "a.recording.partial" / "rotations", 100)
    with pytest.raises(pc.InvalidFileError, match="cut short"):
        pc.resume(interrupted)


def test_a_cancelled_stream_holds_the_frames_so_far(tmp_path):
    world = everything()
    recording = world.simulate(30, path=tmp_path / "a.recording", cancel=lambda: world.time > 0.09)
    assert (recording.frames, recording.cancelled) == (3, True)


def test_an_empty_world_streams(tmp_path):
    assert pc.World().simulate(2, path=tmp_path / "a.recording").positions.shape == (3, 0, 3)


def test_a_stream_that_cannot_be_written_is_refused_before_the_first_step(tmp_path):
    world = pc.World()
    world.add_bodies(CUBE, positions=[(2 * i, 0, 0) for i in range(20_000)])
    with pytest.raises(pc.FileAccessError, match="are free"):
        world.simulate(400_000_000, path=tmp_path / "a.recording")
    with pytest.raises(pc.InvalidValueError, match="cannot stream"):
        world.simulate(1, path=tmp_path / "a.glb")
    assert (world.time, listed(tmp_path)) == (0, [])


def test_each_frame_may_have_its_own_rate(tmp_path):
    world = pc.World()
    world.add_body(CUBE)
    world.frames, world.fps = 4, [10, 100, 20]
    recording = world.simulate(path=tmp_path / "a.recording")
    assert recording.times == pytest.approx([0, 0.1, 0.11, 0.16, 0.21])
    assert recording.positions[:, 0, 2] == pytest.approx(-G / 2 * recording.times**2, abs=5e-3)


def test_one_kind_of_file_is_not_taken_for_another(whole, tmp_path):
    whole[0].save(tmp_path / "a.recording")
    pc.save(pc.World(), tmp_path / "a.toml")
    with pytest.raises(pc.InvalidFileError, match="is a recording; give a snapshot"):
        pc.load(tmp_path / "a.recording")
    with pytest.raises(pc.InvalidFileError, match="of another kind"):
        pc.Recording.load(tmp_path / "a.toml")


def test_a_second_run_to_the_same_path_is_refused(whole, tmp_path):
    def progress(done, total):
        with pytest.raises(pc.FileAccessError, match="another run is writing"):
            pc.World().simulate(1, path=tmp_path / "a.recording", resume=False)

    assert_same_recording(everything().simulate(30, path=tmp_path / "a.recording", progress=progress), whole[0])


def test_an_unfinished_run_is_pointed_out_and_its_draft_tidied(interrupted):
    with pytest.raises(FileNotFoundError, match="not finished"):
        pc.Recording.load(interrupted)
    folder = interrupted.parent / "a.recording.partial"
    (folder / ".physcore-draft").touch()
    assert pc.resume(folder).frames == 30
    assert listed(interrupted.parent) == ["a.recording"]


def test_a_name_that_promises_another_kind_of_file_is_refused(whole, tmp_path):
    savers = {"a.mp4": whole[0].save, "a.toml": pc.World().snapshot().save, "a.snapshot": pc.Settings().save}
    for name, save in savers.items():
        with pytest.raises(pc.InvalidValueError, match=f"cannot be saved as {name}"):
            save(tmp_path / name)
