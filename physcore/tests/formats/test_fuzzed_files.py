"""Whatever a file holds, loading it either works or raises one of the library's own errors."""

import copy
import datetime
import json
import os
import tomllib
import zipfile
from contextlib import suppress

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import physcore as pc
from physcore.formats.recording import checkpoints

from ..everything import FOLDER, bits
from ..forging import Forgery

EXAMPLES = int(os.environ.get("PHYSCORE_FUZZ", "120"))
fuzz = settings(
    max_examples=EXAMPLES, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
WORDS = ["none", "removed", "static", "free", "box", "hinge", "box_1", "odd", "twin", "kind", "motor.speed", "", "a\0b"]
KEYS = [
    *("file", "array", "type", "shape", "shapes", "positions", "names", "kinds", "local", "stiffness", "limits"),
    *("times", "values", "parts", "matrix", "factors", "removed", "paused_until", "follow", "deform", "force", "time"),
]
ATOMS = st.one_of(
    st.sampled_from([*WORDS, True, False, 0, 1, -1, 3, 2**63, 10**400, 1e300, 1e-300, [0, 0, 0], [[1, 0, 0]] * 3]),
    st.floats(),
)
VALUES = st.recursive(
    ATOMS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=6,
)


def mangled(data, document, values):
    """With one value replaced, added or dropped."""
    document = holder = copy.deepcopy(document)
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 5))):
            break
        holder = holder[key]
    action = data.draw(st.sampled_from(["replace", "replace", "add", "drop"]))
    if action == "drop":
        del holder[key]
    else:
        holder[data.draw(st.sampled_from(KEYS)) if action == "add" and isinstance(holder, dict) else key] = data.draw(
            values
        )
    return document


def damaged(data, whole):
    place = data.draw(st.integers(0, len(whole) - 1) | st.integers(max(len(whole) - 3000, 0), len(whole) - 1))
    patch = data.draw(st.binary(min_size=1, max_size=4))
    return whole[:place] + patch + whole[place + len(patch) * data.draw(st.integers(0, 1)) :]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    (folder / "scene-1.arrays.npz").write_bytes((FOLDER / "scene-1.arrays.npz").read_bytes())
    return folder


@fuzz
@given(st.data())
def test_a_scene_with_a_wrong_value(folder, data):
    document = mangled(
        data, tomllib.loads((FOLDER / "scene-1.toml").read_text("utf-8")), VALUES | st.just(datetime.date(2000, 1, 1))
    )
    (folder / "scene.toml").write_text(tomli_w.dumps(document), "utf-8")
    try:
        world = pc.load(folder / "scene.toml")
    except pc.InvalidFileError as error:
        message = str(error)
    else:
        pc.save(world, folder / "again.toml")
        message = None if bits(pc.load(folder / "again.toml")) == bits(world) else "it changed"
    assert message is None or message.startswith(str(folder))


@fuzz
@given(st.data(), st.sampled_from(["scene-1.toml", "scene-1.arrays.npz", "settings-1.toml"]))
def test_a_scene_with_damaged_bytes(tmp_path_factory, data, victim):
    folder = tmp_path_factory.getbasetemp()
    for name in ("scene-1.toml", "scene-1.arrays.npz", "settings-1.toml"):
        whole = (FOLDER / name).read_bytes()
        (folder / name).write_bytes(damaged(data, whole) if name == victim else whole)
    with suppress(pc.InvalidFileError):
        if victim.startswith("settings"):
            assert isinstance(pc.Settings.load(folder / victim), pc.Settings)
        else:
            assert len(pc.load(folder / "scene-1.toml").bodies)


LOADERS = {
    "snapshot-2.snapshot": lambda path: bits(pc.Snapshot.load(path).world()),
    "recording-1.recording": lambda path: pc.Recording.load(path).positions.tobytes(),
}


@fuzz
@given(st.data(), st.sampled_from(list(LOADERS)), st.booleans())
def test_a_damaged_archive_is_refused_or_unharmed(folder, data, name, is_cut):
    whole = (FOLDER / name).read_bytes()
    (folder / name).write_bytes(whole[: data.draw(st.integers(0, len(whole) - 1))] if is_cut else damaged(data, whole))
    with suppress(pc.InvalidFileError):
        loaded = LOADERS[name](folder / name)
        assert not is_cut
        assert loaded == LOADERS[name](FOLDER / name)


@fuzz
@given(st.data(), st.sampled_from(list(LOADERS)))
def test_an_archive_with_a_wrong_value(folder, data, name):
    with zipfile.ZipFile(FOLDER / name) as old, zipfile.ZipFile(folder / name, "w") as new:
        for member in old.namelist():
            content = old.read(member)
            if member == "physcore.json":
                content = json.dumps(mangled(data, json.loads(content), VALUES | st.none()))
            new.writestr(member, content)
    with suppress(pc.InvalidFileError):
        assert LOADERS[name](folder / name) == LOADERS[name](FOLDER / name)


@settings(fuzz, max_examples=EXAMPLES // 3)
@given(st.data(), st.sampled_from([1, 2]))
def test_a_checkpoint_with_a_wrong_value_under_a_good_seal(folder, data, version):
    forgery = Forgery(FOLDER / f"checkpoint-{version}.recording.partial" / "checkpoint")
    forgery.contents = mangled(data, forgery.contents, VALUES | st.none())
    with suppress(pc.InvalidFileError):
        run = checkpoints.load(forgery.save(folder / "checkpoint")).run
        assert run.done == 24
