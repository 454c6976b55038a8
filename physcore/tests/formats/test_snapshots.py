"""A restored world goes on bit for bit, and worlds come to rest."""

import copy
import json
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import physcore as pc

from ..everything import bits, everything
from ..forging import Forgery
from ..golden import SCENES, digest
from ..kept import edit, kept_world, readings
from ..kit import CUBE, add_pile, grid, with_floor


def through_a_file(world, folder):
    world.snapshot().save(folder / "a.snapshot")
    return pc.load(folder / "a.snapshot")


def into_another(world, folder):
    other = with_floor()
    add_pile(other, 60)
    other.step()
    other.restore(world.snapshot())
    return other


COPIERS = {
    "file": through_a_file,
    "restore": into_another,
    "world": lambda world, _: world.snapshot().world(),
    "copy": lambda world, _: copy.copy(world),
    "pickle": lambda world, _: pickle.loads(pickle.dumps(world)),
}


def meddle(world):
    """Edits of every kind, which go astray if the objects have lost their rows."""
    world.joints[1].cone = 0.5
    world.joints[4].mend()
    world.remove_body(world.joints[6].body_b)
    world.set_collision(*world.collision_exceptions[0], True)
    world.bodies[10].kind = "static"
    world.add_body(world.bodies[6].shape, position=(0, 0, 2))
    world.fields[0].strength = 3
    return bits(world, 20), world.contacts().tobytes(), world.inspect().colliders["body"].tobytes()


@pytest.mark.parametrize("steps", [0, 37])
@pytest.mark.parametrize("how", COPIERS)
def test_a_copy_goes_on_bit_for_bit(how, steps, tmp_path):
    world = everything()
    bits(world, steps)
    world.bodies[2].apply_force((0, 500, 0))
    twin = COPIERS[how](world, tmp_path)
    assert bits(twin, 40) == bits(world, 40)
    assert meddle(twin) == meddle(world)


def all_bits(world):
    return digest(map(np.atleast_1d, readings(world).values()))


@pytest.mark.parametrize("name", ["pairs", "bullets", "glue", "soft", "rest"])
def test_a_file_goes_on_bit_for_bit_from_any_step(name, tmp_path):
    """The twin is replaced again and again, so whatever one file lost would show."""
    make, frames = SCENES[name]
    world, twin = make(1), make(1)
    for step in range(2 * frames):
        if step % (frames // 3) == 1:
            twin = through_a_file(twin, tmp_path)
            assert all_bits(twin) == all_bits(world)
        assert bits(twin, 1) == bits(world, 1)
    assert all_bits(twin) == all_bits(world)
    standing = [each.inspect(find_contacts=True).contacts for each in (world, through_a_file(twin, tmp_path))]
    assert digest(standing[:1]) == digest(standing[1:])


def test_edits_of_every_kind_wait_in_a_file_and_may_follow_it(tmp_path):
    def edit_more(world):
        world.remove_body(world.soft_bodies[2].holders[0])
        world.set_collision(*world.collision_exceptions[0], True)
        world.glues[1].enabled = False
        world.bodies[47].position = (0, -25, 3)
        world.bodies[10].kind = "static"

    bits(world := kept_world(), 45)
    early = through_a_file(world, tmp_path)
    for each in (world, early):
        edit(each), edit_more(each)
    twins = [early, through_a_file(world, tmp_path), through_a_file(early, tmp_path)]
    for steps in (0, 1, 20):
        assert len({(bits(each, steps), all_bits(each)) for each in (world, *twins)}) == 1


def test_a_file_holds_glue_without_bonds_and_a_warning_that_was_given(tmp_path):
    world = pc.World(settings=pc.Settings(max_speed=1))
    world.add_glue(pc.Glue(world.add_bodies(CUBE, positions=[(0, 0, 0), (5, 0, 0)])))
    assert not len(through_a_file(world, tmp_path).glues[0].bonds)
    with pytest.warns(pc.PhyscoreWarning, match="speed limit"):
        bits(world, 10)
    assert bits(through_a_file(world, tmp_path), 5) == bits(world, 5)  # a second warning would be an error


def test_a_snapshot_without_its_cache_is_whole(tmp_path):
    bits(world := kept_world(), 60)
    world.snapshot().save(tmp_path / "a.snapshot")
    del (forgery := Forgery(tmp_path / "a.snapshot")).contents["cache"]
    twin = pc.load(forgery.save(tmp_path / "b.snapshot"))
    assert all_bits(twin) == all_bits(world)
    for each in (world, twin):
        each.add_body(pc.Sphere(0.1), position=(3, -30, 2.3), linear_velocity=(0, 0, -2), mass=1)
        assert each.soft_bodies[0].is_sleeping
        bits(each, 10)
        assert not each.soft_bodies[0].is_sleeping
    rocking = np.isin(
        np.arange(len(world.bodies)), (48, 50)
    )  # from corner to corner, which the cache's contact points steer
    assert twin.positions[rocking] == pytest.approx(world.positions[rocking], abs=0.04)
    assert twin.positions[~rocking] == pytest.approx(world.positions[~rocking], abs=1e-3, nan_ok=True)


def test_the_contact_caches_are_what_a_scene_file_lacks(tmp_path):
    world = everything()
    bits(world, 37)
    pc.save(world, tmp_path / "scene.toml")
    assert bits(pc.load(tmp_path / "scene.toml"), 5) != bits(world, 5)


def test_another_process_goes_on_from_a_file_on_other_threads(tmp_path):
    world = with_floor(threads=2)
    add_pile(world, 400)
    bits(world, 50)
    world.snapshot().save(tmp_path / "a.snapshot")
    script = "import physcore as pc, sys; w = pc.load(sys.argv[1]); w.threads = 1; w.simulate(8, path=sys.argv[2])"
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.snapshot", tmp_path / "a.recording"], check=True)
    assert np.array_equal(pc.Recording.load(tmp_path / "a.recording").positions, world.simulate(8).positions)


def test_sleepers_stay_asleep(tmp_path):
    world = with_floor()
    world.add_bodies(CUBE, positions=[(0, 0, 0.5), (0, 0, 1.5)])
    assert world.run_until_rest()
    twin = through_a_file(world, tmp_path)
    assert twin.is_at_rest
    for each in (world, twin):
        each.add_body(pc.Sphere(0.5), position=(-3, 0, 1.5), linear_velocity=(9, 0, 0))
    assert bits(twin, 40) == bits(world, 40)


def test_handles_survive_a_restore_and_later_ones_say_so():
    world = everything()
    bits(world, 10)
    ball, hinge, snapshot = world.bodies[2], world.joints[0], world.snapshot()
    place, motor, hit = ball.position, hinge.motor, world.ray_cast((8, 1, 5), (0, 0, -1)).distance
    future = bits(world, 30)
    for _ in range(2):
        late = world.add_body(CUBE, position=(8, 1, 3))
        rope = world.add_joint(pc.DistanceJoint(ball, late))
        world.remove_joint(hinge)
        assert world.ray_cast((8, 1, 5), (0, 0, -1)).body == late
        world.restore(snapshot)
        assert (ball.position.tolist(), hinge.motor, hinge.is_removed) == (place.tolist(), motor, False)
        assert world.joints[0] is hinge
        assert world.ray_cast((8, 1, 5), (0, 0, -1)).distance == hit
        assert late.is_removed
        assert rope.is_removed
        with pytest.raises(pc.RemovedError, match="after the snapshot"):
            late.position = (0, 0, 0)
        assert bits(world, 30) == future


def test_an_edited_snapshot_is_refused(tmp_path):
    through_a_file(everything(), tmp_path)
    edits = {
        "physcore.json": lambda data: data.replace(b'"revision": ', b'"revision": 9'),
        "state/parts.npy": lambda data: data[:-64] + b"\x7f" * 64,
    }
    for member, change in edits.items():
        with zipfile.ZipFile(tmp_path / "a.snapshot") as old, zipfile.ZipFile(tmp_path / "b.snapshot", "w") as new:
            for name in old.namelist():
                new.writestr(name, change(old.read(name)) if name == member else old.read(name))
        with pytest.raises(pc.InvalidFileError, match="changed after it was saved"):
            pc.load(tmp_path / "b.snapshot")


def test_a_newer_snapshot_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.snapshot", "w") as archive:
        archive.writestr("physcore.json", json.dumps({"format": "snapshot", "version": 99}))
    with pytest.raises(pc.InvalidFileError, match="version 99"):
        pc.Snapshot.load(tmp_path / "a.snapshot")


def test_a_dropped_cube_comes_to_rest_and_a_falling_one_does_not():
    world = with_floor()
    cube = world.add_body(CUBE, position=(0, 0, 2))
    assert not world.is_at_rest
    assert world.run_until_rest()
    assert cube.position[2] == pytest.approx(0.5, abs=2e-3)
    assert 0.55 < world.time < 2

    world.remove_body(world.bodies[0])
    start = world.time
    assert not world.run_until_rest(max_time=1)
    assert world.time - start == pytest.approx(1)


def deforming(world):
    sheet = world.add_body(grid(1, 1), position=(9, 0, 1), kind="kinematic")
    sheet.deform([2.9, 3], [sheet.shape.vertices, sheet.shape.vertices * 2])


@pytest.mark.parametrize(
    "plan",
    [
        lambda world: world.add_body(CUBE, position=(5, 0, 0.5), release_time=3),
        lambda world: world.add_body(CUBE, kind="kinematic").follow([2.9, 3], [(9, 0, 5), (9, 0, 6)]),
        lambda world: world.animate(world.bodies[1], "friction", [0, 3], [0.5, 0.1], smooth=False),
        deforming,
    ],
)
def test_rest_waits_for_what_lies_ahead(plan):
    world = with_floor()
    world.add_body(CUBE, position=(0, 0, 0.5))
    plan(world)
    recording = world.simulate(500, until_rest=True)
    assert 3 <= recording.times[-1] < 4.5
    assert not recording.cancelled


def test_rest_needs_sleep():
    with pytest.raises(pc.InvalidValueError, match="sleeping is off"):
        pc.World(sleeping=False).run_until_rest()


def test_a_handle_follows_its_own_joint_back_and_forth(tmp_path):
    world = pc.World()
    cube, early = world.add_body(CUBE), world.snapshot()
    first = world.add_joint(pc.HingeJoint(None, cube, axis=(0, 0, 1)))
    late = world.snapshot()
    world.restore(early)
    second = world.add_joint(pc.HingeJoint(None, cube, axis=(1, 0, 0)))
    world.restore(late)
    assert (list(world.joints), first.is_removed, second.is_removed) == ([first], False, True)
    late.save(tmp_path / "a.snapshot")
    world.restore(pc.Snapshot.load(tmp_path / "a.snapshot"))
    world.restore(late)
    assert (list(world.joints), first.is_removed) == ([first], False)


def test_a_watched_world_is_not_restored():
    world = pc.World()
    with pc.Monitor(world), pytest.raises(pc.InvalidValueError, match="watching"):
        world.restore(world.snapshot())
