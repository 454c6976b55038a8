"""Torn faces in queries, events, recordings and exports."""

import base64
import re

import numpy as np
import pytest

import physcore as pc

from ..fabrics import rag
from ..kit import space
from .test_exports import assert_valid_glb, parsed, read_glb

FRAMES = 12


def pulled_apart():
    world = space()
    rag(world, 2, position=(0, 9, 0))
    sheet = rag(world, 6, tear_stretch=0.3)
    ends = np.flatnonzero(abs(sheet.vertices[:, 0]) == 0.5)
    sheet.follow(ends, [0, 0.5], [sheet.vertices[ends], sheet.vertices[ends] * (6, 1, 1)])
    return world


@pytest.fixture(scope="module")
def torn():
    world = pulled_apart()
    return world, world.simulate(FRAMES)


def test_queries_find_whole_faces_and_no_torn_ones(torn):
    world, sheet = torn[0], torn[0].soft_bodies[1]
    middles, is_whole = sheet.vertices[sheet.triangles].mean(axis=1), sheet.tear_times == np.inf
    assert 0 < is_whole.mean() < 1
    assert (world.closest_points(middles[is_whole])["distance"] < 0).all()
    assert is_whole[world.closest_points(middles)["triangle"]].all()
    rays = world.ray_casts(middles + np.array([0, 0, 9]), (0, 0, -1))
    assert is_whole[rays["triangle"][rays["soft_body"] == 1]].all()
    assert np.isinf(rays["distance"]).any()


def test_a_soft_body_with_no_face_left_is_infinitely_far():
    world = space()
    ball, scrap = world.add_body(pc.Sphere(0.1), position=(0, 0, 5)), rag(world, 2, tear_stretch=0.1)
    scrap.follow(range(4), [0, 0.1], [scrap.vertices, 3 * scrap.vertices])
    scrap.unpin([0])
    world.simulate(4)
    assert (scrap.tear_times < np.inf).all()
    assert world.closest_point((0, 0, 0)).body == ball
    assert (world.separation(scrap, ball).distance, world.separation(scrap, ball).triangle_a) == (np.inf, None)


def test_a_recording_keeps_when_each_face_tore(torn, tmp_path):
    world, recording = torn

    def interrupt(done, _):
        if done == 6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        pulled_apart().simulate(FRAMES, path=tmp_path / "b.recording", progress=interrupt, checkpoint_interval=0)
    recording.save(tmp_path / "a.recording")
    times = world.soft_bodies[1].tear_times
    tears = sorted((times[face], 1, face) for face in np.flatnonzero(times < np.inf))
    for each in recording, pc.Recording.load(tmp_path / "a.recording"), pc.resume(tmp_path / "b.recording"):
        assert [own.tolist() for own in each.tear_times] == [[np.inf] * 2, times.tolist()]
        assert each.events.tear[["time", "soft_body", "triangle"]].tolist() == tears


def areas(keys, triangles):
    a, b, c = np.moveaxis(keys[:, triangles.reshape(-1, 3)], 2, 0)
    return np.linalg.norm(np.cross(b - a, c - a), axis=-1)


def test_exports_draw_each_face_until_it_tears(torn, tmp_path):
    recording = torn[1]
    is_whole = recording.tear_times[1] > recording.times[:, None] + 1e-9
    expected = areas(recording.vertices[1], recording.triangles[1]) * is_whole
    recording.save(tmp_path / "a.glb")
    assert_valid_glb(tmp_path / "a.glb")
    document, values = read_glb(tmp_path / "a.glb")
    (mesh,) = document["meshes"][1]["primitives"]
    keys = values[mesh["attributes"]["POSITION"]] + np.array([values[each["POSITION"]] for each in mesh["targets"]])
    assert areas(keys, values[mesh["indices"]]) == pytest.approx(expected, abs=1e-5)

    recording.save(tmp_path / "a.html")
    model = parsed(re.search(r'id="data"[^>]*>(.*?)</script>', (tmp_path / "a.html").read_text("utf-8"))[1])["models"][
        1
    ]
    keys = np.frombuffer(base64.b64decode(model["keys"]["vertices"]), "<f4").reshape(FRAMES + 1, -1, 3)
    assert areas(keys, np.frombuffer(base64.b64decode(model["triangles"]), "<u4")) == pytest.approx(expected, abs=1e-5)
