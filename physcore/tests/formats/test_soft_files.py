"""Soft bodies in scene files, snapshots, recordings and drawings."""

import copy
import pickle

import numpy as np
import pytest

import physcore as pc
from physcore.formats.scene.scenes import fingerprint

from ..fabrics import fair, globe, hammock, rag, soft_bits


def test_a_scene_file_runs_to_the_same_bits(tmp_path):
    pc.save(world := fair(), tmp_path / "fair.toml")
    assert soft_bits(pc.load(tmp_path / "fair.toml"), 20) == soft_bits(world, 20)


def test_a_scene_saved_on_the_way_keeps_its_shapes_and_pins(tmp_path):
    soft_bits(world := fair(), 20)
    pc.save(world, tmp_path / "fair.toml")
    loaded = pc.load(tmp_path / "fair.toml")
    assert (soft_bits(loaded), fingerprint(loaded)) == (soft_bits(world), fingerprint(world))
    assert loaded.simulate().vertices[1] == pytest.approx(world.simulate().vertices[1], abs=0.01)


def test_a_balloon_that_is_saved_blown_up_stays_so(tmp_path):
    world, (vertices, triangles) = pc.World(gravity=(0, 0, 0)), globe(levels=0)
    balloon = world.add_soft_body(pc.SoftBody(vertices, triangles, volume=8, stiffness=0))
    balloon.vertices = 2 * vertices
    full = balloon.enclosed_volume
    pc.save(world, tmp_path / "balloon.toml")
    for each in (world, pc.load(tmp_path / "balloon.toml")):
        each.simulate(3)
        assert each.soft_bodies[0].enclosed_volume == pytest.approx(full, rel=0.02)


def test_copies_and_snapshots_go_on_bit_for_bit(tmp_path):
    soft_bits(world := fair(), 20)
    (snapshot := world.snapshot()).save(tmp_path / "fair.snapshot")
    twins = [copy.deepcopy(world), pickle.loads(pickle.dumps(world)), pc.load(tmp_path / "fair.snapshot")]
    net, expected = world.soft_bodies[0], soft_bits(world, 20)
    later = rag(world)
    world.restore(snapshot)
    assert [soft_bits(each, 20) for each in (world, *twins)] == [expected] * 4
    assert net is world.soft_bodies[0]
    with pytest.raises(pc.RemovedError):
        later.pin([0])


def test_a_recording_holds_each_frame_in_memory_on_disk_and_after_a_kill(tmp_path):
    world = fair()
    recording = world.simulate()
    assert [each.shape for each in recording.vertices] == [(7, 16, 3), (7, 9, 3), (7, 5, 3), (7, 4, 3)]
    assert recording.vertices[0][-1].tolist() == world.soft_bodies[0].vertices.tolist()
    assert np.isnan(recording.vertices[3]).all()

    def interrupt(done, _):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fair().simulate(path=tmp_path / "b.recording", progress=interrupt, checkpoint_interval=0)
    recording.save(tmp_path / "a.recording")
    for other in pc.Recording.load(tmp_path / "a.recording"), pc.resume(tmp_path / "b.recording"):
        assert [each.tobytes() for each in other.vertices] == [each.tobytes() for each in recording.vertices]
        assert other.triangles[2].tolist() == world.soft_bodies[2].triangles.tolist()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sheet = {}\nstifness = 1", "line 3.*did you mean 'stiffness'"),
        ("sheet = {}\npressure = 1\nname = 'bag'", "line 3.*'bag': pressure needs a closed mesh"),
        ("sheet = {resolution = 1}", "resolution is 1"),
        ("sheet = {}\nvertices = []", "both a sheet and a mesh"),
        ("mass = 1", "vertices is missing"),
        ("sheet = {}\nbody_pins = [{body = 'post', vertices = [0]}]", "no body named 'post'"),
    ],
)
def test_a_bad_entry_is_refused_with_its_place(tmp_path, text, words):
    (tmp_path / "a.toml").write_text(f"[[soft_bodies]]\n{text}\n")
    with pytest.raises(pc.InvalidFileError, match=words):
        pc.load(tmp_path / "a.toml")


def test_the_drawing_has_its_edges_its_pins_and_its_greatest_stretch():
    world = pc.World()
    sheet, _ = hammock(world, 3), rag(world, 2)
    sheet.vertices = sheet.vertices * (1.2, 1, 1)
    drawing = world.inspect().draw("soft_bodies", soft_bodies=[0])
    assert (len(drawing.lines[0].segments), len(drawing.points[0].positions)) == (16, 8)
    assert drawing.labels[0].text == "stretched by 20%"
    assert len(world.inspect().draw("soft_bodies").lines[0].segments) == 16 + 5
