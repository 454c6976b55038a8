"""A file with one value or some bytes changed loads, or is refused with one of Physcore's errors."""

import json
import os
import re
from contextlib import suppress

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, rock
from . import robots
from .test_round_trips import joints_between

pytestmark = pytest.mark.filterwarnings("ignore::physcore.PhyscoreWarning", "error::RuntimeWarning")
JSON_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    3,
    10**30,
    1e-30,
    0.5,
    -1e300,
    "",
    "x",
    [],
    {},
    [0],
    [0, 0, 0],
    [[1]],
    [0, 0, 0, 0],
]
WORDS = ["", "0", "-1", "1e300", "1e-300", "nan", "inf", "x", "0 0 0", "1 2", "link1", "fixed", "planar"]
TRIES = int(os.environ.get("PHYSCORE_FUZZ", "60"))


def sample():
    rng, world = np.random.default_rng(0), pc.World()
    shown = pc.Compound([pc.Part(rock(rng), mask=2), pc.Capsule(0.1, 0.5)]).with_visuals(
        pc.Visual(*CUBE.surface(), color=(1, 0, 0))
    )
    a, b = world.add_bodies(
        [shown, CUBE], positions=[(0, 0, 0), (2, 0, 0)], center_of_mass=(0, 0.1, 0), linear_damping=1
    )
    world.add_body(pc.Plane(), kind="kinematic").follow([0, 1], [(0, 0, -5), (0, 0, -4)])
    for which in 4, 6, 10:
        world.add_joint(joints_between(a, b, rng)[which])
    return world


def survives(path, contents):
    path.write_bytes(contents)
    with suppress(pc.InvalidFileError, pc.MissingFileError):
        pc.load(path)
        return True
    return False


def places(value):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield value, key
        yield from places(item)


def test_gltf_with_a_wrong_value(tmp_path):
    pc.save(sample(), path := tmp_path / "a.gltf")
    rng, text, outcomes = np.random.default_rng(0), path.read_text(), set()
    for _ in range(TRIES):
        every = list(places(document := json.loads(text)))
        holder, key = every[rng.integers(len(every))]
        holder[key] = JSON_VALUES[rng.integers(len(JSON_VALUES))]
        outcomes.add(survives(path, json.dumps(document).encode()))
    assert outcomes == {True, False}


@pytest.mark.parametrize(("suffix", "pattern"), [(".urdf", r'(?<==")[^"]*'), (".usda", r"(?<![\w.])-?\d[\d.e-]*")])
def test_text_with_a_wrong_value(suffix, pattern, tmp_path):
    rng, path, outcomes = np.random.default_rng(1), tmp_path / f"a{suffix}", set()
    path.write_text(robots.urdf(rng, 4)) if suffix == ".urdf" else pc.save(sample(), path)
    text = path.read_text()
    spans = [match.span() for match in re.finditer(pattern, text)]
    for _ in range(TRIES):
        start, end = spans[rng.integers(len(spans))]
        word = WORDS[rng.integers(len(WORDS) if suffix == ".urdf" else 7)]
        outcomes.add(survives(path, (text[:start] + word + text[end:]).encode()))
    assert outcomes == {True, False}


def test_a_glb_with_damaged_bytes(tmp_path):
    pc.save(sample(), path := tmp_path / "a.glb")
    rng, whole, outcomes = np.random.default_rng(2), np.frombuffer(path.read_bytes(), np.uint8), set()
    for turn in range(TRIES):
        damaged = whole[: rng.integers(len(whole))] if turn % 10 == 0 else whole.copy()
        if turn % 10:
            damaged[rng.integers(24 if turn % 10 == 1 else len(whole))] = rng.integers(256)
        outcomes.add(survives(path, damaged.tobytes()))
    assert outcomes == {True, False}
