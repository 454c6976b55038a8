"""No writer loses the file that it replaces, its links or its permissions."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import physcore as pc
from physcore.formats.common import drafts

from ..disks import contents, files_limited_to, mode
from ..everything import listed
from ..kit import CUBE, grid


def terrain(cells):
    """Its mesh goes into the file of arrays, and its text is longer than that."""
    world = pc.World()
    world.add_body(grid(cells, 10), kind="static")
    world.add_body(CUBE, position=(0, 0, 5), name="long" * 2000)
    return world


def cells_in(path):
    return round((len(pc.load(path).bodies[0].shape.triangles) / 2) ** 0.5)


def writer(name, cells):
    """Something to call with a path. What it writes differs with `cells`."""
    world = terrain(cells)
    if name == "scene.toml":
        return lambda path: pc.save(world, path)
    if name == "settings.toml":
        return pc.Settings(max_substeps=10 * cells).save
    return world.snapshot().save if name == "a.snapshot" else world.simulate(3).save


every_writer = pytest.mark.parametrize(
    "name", ["scene.toml", "settings.toml", "a.snapshot", "a.recording", "a.glb", "a.html"]
)


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@every_writer
@pytest.mark.parametrize("has_old", [False, True])
def test_a_write_that_fails_anywhere_changes_nothing(name, has_old, tmp_path, tmp_path_factory):
    save, whole = writer(name, 12), tmp_path_factory.mktemp("whole")
    save(whole / name)
    sizes = [len(each) for each in contents(whole).values()]
    if has_old:
        writer(name, 11)(tmp_path / name)
    before = contents(tmp_path)
    for size in {*range(0, max(sizes), max(sizes) // 24), *(each - 1 for each in sizes)}:
        with pytest.raises(pc.FileAccessError, match=rf"cannot write .*/{Path(name).stem}\..*too large"):  # noqa: SIM117
            with files_limited_to(size):
                save(tmp_path / name)
        assert contents(tmp_path) == before, size


@every_writer
@pytest.mark.parametrize("fault", ["cut", "changed"])
def test_a_draft_that_does_not_read_back_replaces_nothing(name, fault, tmp_path, monkeypatch):
    """No sound disk loses what it has accepted, so the sync does."""
    writer(name, 11)(tmp_path / name)
    before = contents(tmp_path)

    def sync(descriptor):
        middle = os.fstat(descriptor).st_size // 2
        os.ftruncate(descriptor, middle) if fault == "cut" else os.pwrite(descriptor, b"\xfe" * 99, middle)

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(pc.FileAccessError, match="does not read back"):
        writer(name, 12)(tmp_path / name)
    assert contents(tmp_path) == before


@every_writer
def test_a_link_and_a_mode_are_kept(name, tmp_path):
    (real := tmp_path / "real").mkdir()
    (link := tmp_path / f"link{Path(name).suffix}").symlink_to(real / name)
    writer(name, 11)(link)
    assert mode(real / name) == 0o644
    (real / name).chmod(0o640)
    old = link.read_bytes()
    writer(name, 12)(link)
    assert (link.is_symlink(), mode(real / name), listed(tmp_path)) == (True, 0o640, [link.name, "real"])
    assert (real / name).read_bytes() != old


def test_a_draft_is_private_and_goes_after_an_interrupt(tmp_path):
    (path := tmp_path / "a").write_text("old")

    def write():
        with drafts.Drafts() as own, own.open(path, bool):
            assert [mode(draft) for draft in tmp_path.glob(".*")] == [0o600]
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write()
    assert contents(tmp_path) == {"a": b"old"}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_and_the_group_are_kept(tmp_path):
    pc.Settings().save(path := tmp_path / "a.toml")
    os.chown(path, 1234, 5678)
    pc.Settings().save(path)
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


@pytest.mark.parametrize(("target", "words"), [("a.toml", "not a plain file"), ("no/b.toml", "there is no folder")])
def test_a_link_that_leads_nowhere_is_refused(target, words, tmp_path):
    (tmp_path / "a.toml").symlink_to(target)
    with pytest.raises(pc.FileAccessError, match=words):
        pc.save(pc.World(), tmp_path / "a.toml")


@pytest.mark.parametrize("name", ["a.toml", "a.snapshot"])
def test_a_world_that_would_not_load_again_replaces_nothing(name, tmp_path):
    world, path = pc.World(), tmp_path / name
    world.add_soft_body(pc.SoftBody(*pc.sheet(1, 2), position=(0, 0, 1 - 1e7)))

    def save():
        pc.save(world, path) if name == "a.toml" else world.snapshot().save(path)

    save()
    before = contents(tmp_path)
    world.simulate(24)
    with pytest.raises(pc.InvalidValueError, match=f"would not load again: .*{name}"):
        save()
    assert contents(tmp_path) == before


def test_a_scene_loads_between_any_two_of_its_renames(tmp_path, monkeypatch):
    pc.save(terrain(11), path := tmp_path / "scene.toml")
    replace, seen = Path.replace, []

    def watched(draft, target):
        replace(draft, target)
        seen.append(cells_in(path))

    monkeypatch.setattr(Path, "replace", watched)
    pc.save(terrain(12), path)
    assert seen == [11, 12, 12]


def test_a_rename_that_fails_leaves_no_draft(tmp_path):
    def write():
        with drafts.Drafts() as own:
            for name in "ab":
                own.write(tmp_path / name, [b"new"])
            (tmp_path / "a").mkdir()

    with pytest.raises(pc.FileAccessError, match=r"cannot write .*/a: "):
        write()
    assert listed(tmp_path) == ["a"]


@pytest.mark.parametrize("name", ["link.toml", "scene.toml"])
def test_a_scene_saved_through_a_link_loads_by_both_names(name, tmp_path):
    """It starts with its arrays beside the link."""
    (real := tmp_path / "real" / "scene.toml").parent.mkdir()
    pc.save(terrain(11), link := tmp_path / name)
    link.symlink_to(shutil.move(link, real))
    assert cells_in(link) == 11
    pc.save(terrain(12), link)
    assert (cells_in(link), cells_in(real)) == (12, 12)


def test_new_arrays_are_as_private_as_their_scene(tmp_path):
    pc.save(pc.World(), path := tmp_path / "scene.toml")
    path.chmod(0o600)
    pc.save(terrain(11), path)
    assert mode(tmp_path / "scene.arrays.npz") == 0o600


def test_scenes_whose_names_differ_by_the_ending_keep_each_others_arrays(tmp_path):
    for name, cells in ("scene", 11), ("scene.toml", 12), ("scene", 13):
        pc.save(terrain(cells), tmp_path / name)
        assert cells_in(tmp_path / name) == cells
    assert cells_in(tmp_path / "scene.toml") == 12


def test_arrays_that_cannot_be_kept_are_not_replaced(tmp_path):
    np.savez(tmp_path / "scene.arrays.npz", mine=np.array([{}]))
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "scene.arrays.npz").symlink_to(tmp_path / "outside.npz")
    before = contents(tmp_path)
    for name, words in ("scene.toml", "would be lost"), ("inner/scene.toml", "leads out of the scene's folder"):
        with pytest.raises(pc.FileAccessError, match=words):
            pc.save(terrain(11), tmp_path / name)
    assert contents(tmp_path) == before
