"""A streamed recording on a disk that fills up, or that damages what it holds."""

import shutil
from contextlib import ExitStack

import pytest

import physcore as pc

from ..disks import files_limited_to, mode
from ..everything import FOLDER, assert_same_recording, bits, listed
from ..fabrics import rag
from ..kit import CUBE, add_pile, with_floor

FRAMES = 200


def pile():
    world = with_floor(threads=1)
    add_pile(world, 12)
    rag(world, 2, position=(5, 0, 1))
    return world


@pytest.fixture(scope="module")
def whole():
    return pile().simulate(FRAMES)


@pytest.fixture
def path(tmp_path):
    """It holds an older recording."""
    pc.World().simulate(1, path=tmp_path / "a.recording")
    return tmp_path / "a.recording"


def part_of(path, name):
    return path.parent / "a.recording.partial" / name


def stop_at(frame):
    def progress(done, _):
        if done == frame:
            raise KeyboardInterrupt

    return progress


def flip_a_bit(part):
    with part.open("r+b") as file:
        file.seek(20)
        byte = file.read(1)[0]
        file.seek(20)
        file.write(bytes([byte ^ 1]))


@pytest.mark.parametrize(
    ("frame", "size", "interval", "left"),
    [
        pytest.param(0, 0, 1e9, FRAMES, id="first frame"),
        pytest.param(0, 2000, 1e9, FRAMES, id="first checkpoint"),
        pytest.param(1, 30_000, 1e9, FRAMES, id="later frame"),
        pytest.param(5, 10_000, 0, FRAMES - 5, id="later checkpoint"),
        pytest.param(FRAMES, 1000, 1e9, FRAMES, id="recording's manifest"),
        pytest.param(FRAMES, 100_000, 0, 0, id="recording's arrays"),
    ],
)
def test_a_failed_write_keeps_the_old_recording_and_the_run(frame, size, interval, left, path, whole):
    old, world, frames = path.read_bytes(), pile(), []

    def run():
        with ExitStack() as limit:

            def progress(done, _):
                if done == frame:
                    limit.enter_context(files_limited_to(size))

            progress(0, FRAMES)
            world.simulate(FRAMES, path=path, progress=progress, checkpoint_interval=interval)

    with pytest.raises(pc.FileAccessError, match=r"cannot write .*a\.recording.*too large"):
        run()
    assert path.read_bytes() == old
    assert not list(path.parent.rglob(".*"))
    assert part_of(path, "checkpoint").exists() == (frame > 0)
    assert_same_recording(pile().simulate(FRAMES, path=path, progress=lambda done, _: frames.append(done)), whole)
    assert (len(frames), listed(path.parent)) == (left, ["a.recording"])


@pytest.mark.parametrize("name", ["positions", "rotations", "vertices", "contact_begin"])
@pytest.mark.parametrize("damage", [flip_a_bit, lambda part: part.unlink()], ids=["flipped", "deleted"])
def test_damage_is_found_on_resuming(name, damage, path):
    with pytest.raises(KeyboardInterrupt):
        pile().simulate(30, path=path, progress=stop_at(20), checkpoint_interval=0)
    damage(part_of(path, name))
    old, world = path.read_bytes(), pile()
    for resume in (lambda: pc.resume(path)), (lambda: world.simulate(30, path=path)):
        with pytest.raises(pc.InvalidFileError, match=f"{name} is .*damaged.*resume=False"):
            resume()
    assert (path.read_bytes(), bits(world)) == (old, bits(pile()))
    assert_same_recording(world.simulate(30, path=path, resume=False), pile().simulate(30))


def test_damage_during_a_run_is_found_at_its_end(path):
    def progress(done, _):
        if done == 9:
            flip_a_bit(part_of(path, "positions"))

    old = path.read_bytes()
    with pytest.raises(pc.InvalidFileError, match=r"positions is .*damaged"):
        pile().simulate(12, path=path, progress=progress, checkpoint_interval=0)
    assert path.read_bytes() == old


def test_a_run_without_checksums_gains_them(path):
    shutil.copytree(FOLDER / "checkpoint-1.recording.partial", part_of(path, ""))
    with pytest.raises(KeyboardInterrupt):
        pc.resume(path, progress=stop_at(26), checkpoint_interval=0)
    flip_a_bit(part_of(path, "vertices"))
    with pytest.raises(pc.InvalidFileError, match=r"vertices is .*damaged"):
        pc.resume(path)


def test_a_private_recording_behind_a_link_stays_both(path, tmp_path):
    path.chmod(0o600)
    (link := tmp_path / "link.recording").symlink_to(path)
    modes = set()
    pile().simulate(3, path=link, progress=lambda *_: modes.add(mode(tmp_path / "link.recording.partial")))
    assert (modes, mode(path), link.is_symlink(), pc.Recording.load(path).frames) == ({0o700}, 0o600, True, 3)


def test_a_resumed_run_knows_that_its_glue_broke_at_once(path):
    def beam():
        world = pc.World()
        post = world.add_body(CUBE, kind="static")
        world.add_glue(pc.Glue(world.add_bodies(CUBE, positions=[(1, 0, 0), (2, 0, 0)]), 10, anchors=post))
        return world

    with pytest.raises(KeyboardInterrupt):
        beam().simulate(6, path=path, progress=stop_at(3), checkpoint_interval=0)
    assert_same_recording(recording := pc.resume(path), beam().simulate(6))
    assert "at once" in recording.report.about("broken_glue")[0].text
