"""Files that each version of each format wrote, and what their writers read from them. They must always open whole.

Those numbered 1 are from release 0.1.0. `kept.py` wrote them all, and none is ever written again.
"""

import shutil

import numpy as np
import pytest

import physcore as pc
from physcore.formats.common import text
from physcore.formats.recording import checkpoints, recordings
from physcore.formats.snapshot import layouts, snapshots

from ..everything import FOLDER, listed
from ..forging import Forgery
from ..kept import LAST, SAVED, SETTINGS, kept_events, readings, recording_readings

NEAR = 1e-3  # m
AHEAD = 2e-2  # m/s: g h / 2, at which free fall ran ahead of its parabola when they were written
STRUCK = [1, 9, 13, 14, 15, 17, 18, 19, 42]  # bodies that hit something after the save
LINKS = list(range(25, 33))  # a chain that a crank whirls; its joints gave under that when the files were written
CRACKED = range(45, 54)  # pieces that were left overlapping; they now ease apart, which is a new contact
HANDLE, KITE = 59, 2  # a body, and the soft one that it hangs from, which had no stretch limit then
LINK_PLAY = 0.1  # m
BEFORE_IMPACTS = 1  # frames
ROUNDING = 1e-9  # in what is worked out from stored numbers, on another system


def versions(module):
    return pytest.mark.parametrize("version", range(1, module.VERSION + 1))


def stored(part):
    with np.load(FOLDER / "readings-1.npz") as archive:
        return {name.partition("/")[2]: archive[name] for name in archive if name.startswith(f"{part}/")}


@pytest.fixture(params=["with its cache", "in a later release"])
def _any_release(request, monkeypatch):
    if request.param == "in a later release":
        monkeypatch.setattr(layouts, "REVISION", layouts.REVISION + 1)


def assert_reads(found, expected, tolerance=0):
    assert found.keys() == expected.keys()
    for name, values in expected.items():
        for column in values.dtype.names or [...]:
            if values[column].dtype.kind == "f":
                np.testing.assert_allclose(found[name][column], values[column], tolerance, tolerance, err_msg=name)
            else:
                assert found[name][column].tolist() == values[column].tolist(), name


def assert_near(found, expected, frames):
    loose = [*LINKS, HANDLE]
    assert found[:, loose] == pytest.approx(expected[:, loose], abs=LINK_PLAY)
    found, expected = (np.delete(each, loose, axis=1) for each in (found, expected))
    assert found == pytest.approx(expected, abs=NEAR + AHEAD * frames / 30, nan_ok=True)


def assert_goes_on(recording, expected):
    """With the same events at the same times, so none is repeated or lost.

    How a body leaves an impact depends on its contact points, which later releases improve. Such a body is judged only
    until the impact.
    """
    found, first_impact = recording_readings(recording), SAVED - LAST + BEFORE_IMPACTS
    found["positions"] = found["positions"].copy()
    found["positions"][first_impact:, STRUCK] = expected["positions"][first_impact:, STRUCK]
    assert_near(found["positions"], expected["positions"], LAST - SAVED)
    assert found["times"] == pytest.approx(expected["times"], abs=NEAR)
    ends = np.cumsum([each.shape[1] for each in recording.vertices])[:-1]
    for index, (own, kept) in enumerate(zip(recording.vertices, np.split(expected["vertices"], ends, 1), strict=True)):
        assert own == pytest.approx(kept, abs=LINK_PLAY if index == KITE else NEAR, nan_ok=True)
    for name, rows in kept_events(recording.events):
        keys = [column for column in rows.dtype.names if column == "time" or rows[column].dtype.kind == "i"]
        listings = [each[keys].tolist() for each in (rows, expected[f"events.{name}"])]
        if name.startswith("contact"):
            until = expected["times"][first_impact - 1]
            listings = [
                [row for row in each if row[0] <= until or not {*row[1:3]} <= {0, *STRUCK, *LINKS}] for each in listings
            ]
            listings[0] = [row for row in listings[0] if row in listings[1] or not {*row[1:3]} <= {*CRACKED}]
        assert listings[0] == listings[1], name


def test_the_kept_snapshot_has_every_kind_of_state():
    arrays = Forgery(FOLDER / "snapshot-2.snapshot").arrays
    assert all(
        len(arrays[f"state/{name}"]) for name in layouts.STATE.keys() - {"chambers", "self_contacts"}
    )  # added since
    world, sequel = pc.load(FOLDER / "snapshot-1.snapshot"), stored("sequel")
    assert world.bodies[41:44].is_sleeping.all()
    assert world.soft_bodies[0].is_sleeping
    assert world.joints[4].is_broken
    assert 0 < world.glues[0].bonds["is_broken"].mean() < 1
    assert all(arrays["state/bodies"][f"was_{edit}"].any() for edit in ("woken", "retuned", "placed"))
    assert sequel["events.wake"]["body"].tolist() == [41, 42]


@versions(text)
def test_scene(version):
    world = pc.load(FOLDER / f"scene-{version}.toml")
    assert_reads(readings(world), stored("scene"), ROUNDING)
    counts = map(len, (world.bodies, world.joints, world.fields, world.areas, world.tracks, world.collision_exceptions))
    assert list(counts) == [60, 11, 6, 2, 11, 1]
    odd = world.bodies[33]
    assert (odd.name, odd.mass, odd.layers, odd.gravity_scale) == ("odd", 2, 2**31 + 1, 0.5)
    assert (world.bodies[28].name, world.bodies[16].is_removed) == ("Würfel 1", True)
    assert world.joints[3].twist == pc.Axis((-1, 1), motor=pc.Motor(target=0.3, speed=1, max_force=900))
    assert (world.settings.quality, world.timestep) == ("draft", 1 / 70)
    assert world.soft_bodies[2].holders[0].name == "handle"
    assert_near(world.simulate(4).positions, stored("recording")["positions"][:5], 4)


@versions(text)
def test_settings(version):
    assert pc.Settings.load(FOLDER / f"settings-{version}.toml") == SETTINGS


@versions(recordings)
def test_recording(version):
    recording = pc.Recording.load(FOLDER / f"recording-{version}.recording")
    assert_reads(recording_readings(recording), stored("recording"))
    assert (recording.fps, recording.shapes[2].radius, len(recording.triangles[1])) == (30, 0.3, 18)


@pytest.mark.usefixtures("_any_release")
@versions(snapshots)
def test_snapshot(version):
    world = pc.load(FOLDER / f"snapshot-{version}.snapshot")
    assert_reads(readings(world), stored("snapshot"), ROUNDING)
    assert_goes_on(world.simulate(LAST - SAVED), stored("sequel"))


@pytest.mark.usefixtures("_any_release")
@pytest.mark.parametrize("has_world", [False, True])
@versions(checkpoints)
def test_checkpoint(version, has_world, tmp_path):
    shutil.copytree(FOLDER / f"checkpoint-{version}.recording.partial", tmp_path / "a.recording.partial")
    frames, expected = [], stored("recording")
    keywords = {"path": tmp_path / "a.recording", "progress": lambda done, _: frames.append(done)}
    recording = pc.load(FOLDER / "scene-1.toml").simulate(**keywords) if has_world else pc.resume(**keywords)
    assert (frames, listed(tmp_path)) == (list(range(SAVED + 1, LAST + 1)), ["a.recording"])
    for name in ("positions", "rotations", "vertices"):
        assert recording_readings(recording)[name][: SAVED + 1].tobytes() == expected[name][: SAVED + 1].tobytes()
    assert_goes_on(recording, expected)
    assert [repr(each) for each in recording.report.findings] == expected["findings"].tolist()
    assert recording.report.steps == expected["steps"]
