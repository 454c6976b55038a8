"""glTF keeps the rules of its specification, and a page has only finite numbers, whatever the recording holds."""

import base64
import dataclasses
import json
import re
import struct

import numpy as np
import pytest

import physcore as pc

from ..everything import every_shape
from ..kit import CUBE, grid, space

WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
NUMBERS = {5125: "<u4", 5126: "<f4"}
WILD = [np.nan, np.inf, -np.inf, 1e39, -1e300, 0.0, 1e-300, 7.0]


@pytest.fixture(scope="module")
def shapes():
    return every_shape(np.random.default_rng(0))


def irregular(seed, shapes):
    """Extreme rates and places, keys a hair apart, removals, and for odd seeds numbers that no run would give."""
    rng = np.random.default_rng(seed)
    world, frames = space(timestep=1.0, threads=1), int(rng.integers(0, 9))
    fps = rng.choice([1, 24, 1e7], max(frames, 1)) if rng.random() < 0.5 else rng.choice([1, 23.976, 1e7])
    origin, bodies = rng.choice([0, 9e6]), []
    for place in range(rng.integers(0, 4)):
        turn = rng.normal(size=4) * rng.choice([1, 1e-9], 4)
        spin = {"linear_velocity": (0, rng.choice([0, 1]), 0), "angular_velocity": rng.choice([0, 1], 3)}
        shape = shapes[rng.integers(len(shapes))]
        bodies.append(world.add_body(shape, position=(origin + 9 * place, 0, 0), rotation=turn, **spin))
    if rng.random() < 0.3:
        world.add_body(pc.Plane(), kind="static", position=(0, 0, -50))
    if rng.random() < 0.6:
        mesh = world.add_body(grid(1, 1), kind="kinematic", position=(0, 99, 0), name="\ud800")
        times = rng.choice([-1, 0, 0.1]) + np.cumsum(rng.choice([1e-12, 1e-8, 0.04], rng.choice([1, 5, 300])))
        mesh.deform(times, mesh.shape.vertices * rng.uniform(1, 1.1, (len(times), 1, 1)))
    softs = [
        world.add_soft_body(pc.SoftBody(*pc.sheet(1, 2), position=(9 * i, -99, 0))) for i in range(rng.integers(0, 3))
    ]

    def remove(*_):
        for things, take_out in (bodies, world.remove_body), (softs, world.remove_soft_body):
            if things and rng.random() < 0.2:
                take_out(things.pop())

    remove()
    recording = world.simulate(frames, fps, progress=remove)
    if seed % 2 == 0:
        return recording
    arrays = {name: getattr(recording, name).copy() for name in ("positions", "rotations", "_vertices")}
    for array in arrays.values():
        for _ in range(rng.integers(0, 3) if array.size else 0):
            array[tuple(rng.integers(array.shape[: rng.integers(2, 4)]))] = rng.choice(WILD)
    return dataclasses.replace(recording, **arrays, start_time=rng.choice([0, 1e15]))


def parsed(text):
    return json.loads(text, parse_constant=pytest.fail)


def read_glb(path):
    """Its document, and the values of each accessor."""
    raw = path.read_bytes()
    magic, version, length, text_length = struct.unpack_from("<4sIII", raw)
    assert (magic, version, length, text_length % 4) == (b"glTF", 2, len(raw), 0)
    document, binary, values = parsed(raw[20 : 20 + text_length]), raw[28 + text_length :], []
    for accessor in document.get("accessors", []):
        view = document["bufferViews"][accessor["bufferView"]]
        numbers = np.frombuffer(binary[view["byteOffset"] :][: view["byteLength"]], NUMBERS[accessor["componentType"]])
        values.append(numbers.reshape(accessor["count"], WIDTHS[accessor["type"]]))
    return document, values


def assert_unit(rows):
    assert np.linalg.norm(rows, axis=-1) == pytest.approx(1, abs=1e-6)
    assert np.abs(rows).max() <= 1


def channels(document, values):
    for animation in document.get("animations", []):
        for channel in animation["channels"]:
            sampler = animation["samplers"][channel["sampler"]]
            yield channel["target"]["path"], values[sampler["input"]].ravel(), values[sampler["output"]]


def assert_valid_glb(path):
    document, values = read_glb(path)
    for accessor, rows in zip(document.get("accessors", []), values, strict=True):
        assert rows.size
        assert np.isfinite(rows).all()
        if "min" in accessor:
            assert (accessor["min"], accessor["max"]) == (rows.min(axis=0).tolist(), rows.max(axis=0).tolist())
    for node in document.get("nodes", []):
        assert np.abs(node["translation"]).max() <= np.finfo(np.float32).max
        assert_unit(node["rotation"])
    for mesh in document.get("meshes", []):
        (primitive,) = mesh["primitives"]
        assert values[primitive["indices"]].max() < len(values[primitive["attributes"]["POSITION"]])
    for target, times, outputs in channels(document, values):
        assert times[0] >= 0
        assert (np.diff(times) > 0).all()
        assert len(outputs) == len(times) ** (2 if target == "weights" else 1)
        if target == "rotation":
            assert_unit(outputs)


def assert_finite_page(path):
    data = parsed(re.search(r'id="data"[^>]*>(.*?)</script>', path.read_text("utf-8"))[1])
    packed = [data["start"], data["poses"]]
    for model in data["models"]:
        packed += [model["vertices"], model["normals"] or "", (model["keys"] or {}).get("vertices", "")]
    assert all(np.isfinite(np.frombuffer(base64.b64decode(each), "<f4")).all() for each in packed)
    assert data["reach"] > 0


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::physcore.PhyscoreWarning")
@pytest.mark.parametrize("seed", range(60))
def test_an_irregular_recording_exports_validly(seed, shapes, tmp_path):
    recording = irregular(seed, shapes)
    for name, check in ("a.glb", assert_valid_glb), ("a.html", assert_finite_page):
        recording.save(tmp_path / name, every=1 + seed % 3)
        check(tmp_path / name)


def test_keys_a_hair_apart_are_both_kept(tmp_path):
    world = space()
    mesh = world.add_body(grid(1, 1), kind="kinematic")
    mesh.deform([0, 0.5, 0.5 + 1e-9], [mesh.shape.vertices * size for size in (1, 1, 2)])
    world.simulate(24).save(tmp_path / "a.glb")
    ((_, times, _),) = channels(*read_glb(tmp_path / "a.glb"))
    assert times.tolist() == [0, 0.5, 0.5 + 2**-24]


def test_frames_that_float32_cannot_tell_apart_become_one_key(tmp_path):
    world, frames = space(), 2**24 + 1
    world.add_body(CUBE)
    still = world.simulate(0, fps=1)
    heights = np.arange(frames + 1, dtype=np.float32)[:, None, None]
    positions, rotations = np.broadcast_to(heights, (frames + 1, 1, 3)), still.rotations
    rotations = np.broadcast_to(rotations, (frames + 1, 1, 4))
    dataclasses.replace(still, positions=positions, rotations=rotations).save(tmp_path / "a.glb", every=2**23)
    assert [times.tolist() for _, times, _ in channels(*read_glb(tmp_path / "a.glb"))] == [[0, 2**23, 2**24]] * 2


def test_a_body_goes_at_its_first_pose_that_cannot_be_shown(tmp_path):
    world = space()
    world.add_body(CUBE, linear_velocity=(1, 0, 0))
    recording = world.simulate(4, fps=1)
    recording.positions[2, 0, 1] = np.inf
    recording.save(tmp_path / "a.glb")
    keys = {target: (times, rows) for target, times, rows in channels(*read_glb(tmp_path / "a.glb"))}
    assert keys["translation"][1][:, 0] == pytest.approx([0, 1, 1, 1, 1])
    assert (keys["scale"][0].tolist(), keys["scale"][1][:, 0].tolist()) == ([0, 2], [1, 0])
