"""A stranger can compute digests. Whatever a snapshot or a checkpoint then holds, it is refused or it steps.

PHYSCORE_FUZZ sets the number of files. With PHYSCORE_CHECK_BOUNDS=1, any index out of range aborts the run.
"""

import os
import shutil
from collections import Counter

import numpy as np
import pytest

import physcore as pc

from ..everything import FOLDER
from ..forging import Forgery, corrupt
from ..kept import readings

FILES = int(os.environ.get("PHYSCORE_FUZZ", "40"))
pytestmark = pytest.mark.filterwarnings("ignore::physcore.PhyscoreWarning", "ignore::RuntimeWarning")  # overflows


@pytest.fixture(scope="module")
def current(tmp_path_factory):
    """The kept snapshot as this release writes it, since a cache of another revision is never read."""
    path = tmp_path_factory.mktemp("current") / "a.snapshot"
    world = pc.load(FOLDER / "snapshot-2.snapshot")
    world.step()  # which makes the meshes' trees
    world.snapshot().save(path)
    return path


def outcomes(source, path, use, count):
    tally = Counter()
    for seed in range(count):
        forgery, rng = Forgery(source), np.random.default_rng(seed)
        for _ in range(rng.integers(1, 4)):
            corrupt(forgery, rng)
        try:
            tally[use(forgery, path)] += 1
        except pc.InvalidFileError as error:
            tally["refused" if str(error).startswith(str(path)) else str(error)] += 1
    return set(tally)


def step(forgery, path):
    world = pc.load(forgery.save(path))
    readings(world)
    world.bodies[world.bodies.kinds == "dynamic"][::2].wake()
    world.inspect(find_contacts=True)
    start = world.time
    world.simulate(1)
    return "stepped" if readings(world)["time"] > start else "stood"


@pytest.mark.parametrize("version", [1, 2])
def test_a_forged_snapshot_is_refused_or_steps(version, current, tmp_path):
    source = FOLDER / "snapshot-1.snapshot" if version == 1 else current
    assert outcomes(source, tmp_path / "a.snapshot", step, FILES) == {"refused", "stepped"}


@pytest.mark.parametrize("version", [1, 2])
def test_a_forged_checkpoint_is_refused_or_finishes(version, tmp_path):
    kept, folder = FOLDER / f"checkpoint-{version}.recording.partial", tmp_path / "a.recording.partial"

    def finish(forgery, path):
        shutil.copytree(kept, folder, dirs_exist_ok=True)
        forgery.contents["plan"]["frames"] = forgery.contents["done"] + 1
        forgery.save(path)
        return pc.resume(folder).frames

    assert outcomes(kept / "checkpoint", folder / "checkpoint", finish, FILES // 2) == {"refused", 25}


@pytest.mark.parametrize(
    ("array", "column", "change", "words"),
    [
        ("state/pairs", "bodies", lambda old: old + 1000, "bodies of pairs is not within 0 to 60"),
        ("state/pairs", "parts", lambda old: old + 3, "a part that its body lacks"),
        ("state/pairs", "is_touching", lambda old: True, "touches without a manifold"),
        ("state/manifolds", "point_count", lambda old: 5, "point_count of manifolds is not within 1 to 4"),
        ("state/manifolds", "pair", lambda old: old + 1000, "manifolds are out of order"),
        ("state/bodies", "rotation", lambda old: 0, "not a unit quaternion"),
        ("state/bodies", "was_glued", lambda old: True, "without bonds is glued"),
        ("state/joints", "is_attached", lambda old: True, "not as its scene has it"),
        ("state/parts", "low", lambda old: old + 1e20, "inside out"),
        ("state/events", "a", lambda old: 1000, "something that is not there"),
        ("state/edges", "vertices", lambda old: 1000, "lacks a vertex"),
        ("cache/mesh_nodes", "children", lambda old: 1, "tree is not one"),
    ],
)
def test_a_refusal_says_what_is_wrong(array, column, change, words, current, tmp_path):
    forgery = Forgery(current)
    forgery.arrays[array][column] = change(forgery.arrays[array][column])
    with pytest.raises(pc.InvalidFileError, match=words):
        pc.load(forgery.save(tmp_path / "a.snapshot"))


def test_a_plane_is_never_second_in_a_pair(tmp_path):
    forgery = Forgery(FOLDER / "snapshot-2.snapshot")
    for column in ("bodies", "parts"):
        forgery.arrays["state/pairs"][column] = forgery.arrays["state/pairs"][column][:, ::-1].copy()
    with pytest.raises(pc.InvalidFileError, match="wrong way round"):
        pc.load(forgery.save(tmp_path / "a.snapshot"))


def test_a_field_that_format_1_lacks_is_an_error_and_not_a_zero(tmp_path):
    forgery = Forgery(FOLDER / "snapshot-1.snapshot")
    forgery.arrays["tables/forces"] = forgery.arrays["tables/forces"][["normal", "friction"]]
    with pytest.raises(pc.InvalidFileError, match=r"not those of format 1.*twist"):
        pc.load(forgery.save(tmp_path / "a.snapshot"))
