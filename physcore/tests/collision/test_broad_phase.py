"""The pairs, against testing every box with every other."""

import numpy as np
import pytest

import physcore as pc
from physcore._engine import state

from ..kit import CUBE, active_pairs, add_pile, corners, manifolds, rock, run, space, with_floor

METHODS = ("trees", "grid", "sweep")


def check_pairs(world):
    colliders = world._storage.tables["colliders"][: len(world.bodies)]
    kinds, low, high = world.bodies.kinds, colliders["low"], colliders["high"]
    x, y, z = (low[:, None, axis] <= high[:, axis].copy() for axis in range(3))  # contiguous, for speed
    starts_before_end = x & y & z
    overlap = starts_before_end & starts_before_end.T
    present, dynamic = kinds != "removed", kinds == "dynamic"
    a, b = np.nonzero(np.triu(overlap & present & present[:, None] & (dynamic | dynamic[:, None]), 1))
    pairs = active_pairs(world)
    may_be_sunk = dynamic[pairs["body_a"]] != dynamic[pairs["body_b"]]
    outlives = may_be_sunk & ~overlap[pairs["body_a"], pairs["body_b"]]  # until it is lifted back through a thin floor
    assert pairs["key"][~outlives].tolist() == (a << 32 | b).tolist()
    assert outlives.sum() <= 1
    return len(a)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(8))
def test_pairs_match_brute_force_through_random_edits(seed, method):
    rng = np.random.default_rng(seed)
    world = space(sleeping=False, settings=pc.Settings(broad_phase=method))
    shapes = [pc.Sphere(0.3), pc.Box((0.2, 0.5, 1.5)), rock(rng), pc.Box((4, 4, 0.2))]

    def add(count):
        kinds = rng.choice(["dynamic", "static", "kinematic"], count, p=[0.8, 0.1, 0.1])
        world.add_bodies(
            [shapes[i] for i in rng.choice(4, count, p=[0.4, 0.3, 0.28, 0.02])],
            positions=rng.uniform(-5, 5, (count, 3)),
            rotations=rng.normal(size=(count, 4)),
            kinds=kinds,
            linear_velocities=rng.normal(size=(count, 3)) * 2 * (kinds != "static")[:, None],
        )

    add(int(rng.integers(1, 400)))
    seen = 0
    for _ in range(80):
        body = world.bodies[rng.choice(np.flatnonzero(world.bodies.kinds != "removed"))]
        edit = rng.integers(5)
        if edit == 0:
            body.position = rng.uniform(-5, 5, 3)
        elif edit == 1:
            body.kind = str(rng.choice(["dynamic", "static", "kinematic"]))
        elif edit == 2:
            world.remove_body(body)
        add(int(rng.integers(1, 6)))
        world.step()
        seen += check_pairs(world)
    assert seen > 1000


@pytest.mark.parametrize("threads", [1, 2])
def test_every_method_gives_the_same_bits(threads):
    """With sleep, a plane, a compound, a bullet, a body that waits, and a pile beyond the last cell."""

    def outcome(method):
        world = pc.World(threads=threads, settings=pc.Settings(broad_phase=method))
        world.add_body(pc.Plane(), kind="static")
        add_pile(world, 300), add_pile(world, 20, origin=(3e9, 0, 0))
        world.add_body(pc.Compound([CUBE, pc.Part(CUBE, (1, 0, 0))]), position=(0, 0, 12))
        world.add_body(CUBE, position=(8, 0, 0.5), asleep=True)
        world.add_body(CUBE, position=(12, 0, 0.5), kind="kinematic", linear_velocity=(-2, 0, 0))
        world.add_body(pc.Sphere(0.05), position=(0, -9, 0.4), linear_velocity=(0, 200, 0), mass=5, release_time=2)
        recording = world.simulate(72)
        assert len(recording.events.wake) > 0
        return (
            recording.positions.tobytes(),
            recording.events.contact_begin.tobytes(),
            active_pairs(world)["key"].tobytes(),
        )

    assert len(set(map(outcome, METHODS))) == 1


def test_an_unknown_method_is_refused():
    with pytest.raises(pc.InvalidValueError, match="'trees', 'grid', 'sweep'"):
        pc.Settings(broad_phase="octree")


def test_bodies_added_one_by_one_at_one_spot_are_all_found():
    world = space(sleeping=False)
    world.add_bodies(pc.Sphere(0.1), positions=np.indices((15, 15, 5)).reshape(3, -1).T + 10, kind="static")
    world.add_body(pc.Sphere(1), lock_position=(True, True, True))
    for count in range(1, 500):
        world.add_body(pc.Sphere(0.1), position=(0.9, 0.9, 0.9), kind="static")
        world.step()
        assert len(active_pairs(world)) == count


def test_aabbs_hold_the_shape_before_and_after_the_step():
    rng = np.random.default_rng(1)
    world = pc.World()
    bodies = world.add_bodies(
        [rock(rng) for _ in range(50)],
        positions=np.arange(150).reshape(50, 3) * 1e3,
        linear_velocities=rng.normal(size=(50, 3)) * 10,
        angular_velocities=rng.normal(size=(50, 3)) * 10,
    )
    for _ in range(5):
        before = [corners(body) for body in bodies]
        world.step()
        for body, old, box in zip(bodies, before, world._storage.tables["colliders"], strict=False):
            points = np.concatenate([old, corners(body)])
            assert (box["low"] <= points).all()
            assert (points <= box["high"]).all()


def test_no_color_has_a_dynamic_body_twice_and_the_overflow_is_solved():
    world = with_floor(sleeping=False)
    tray = world.add_body(pc.Box((12, 12, 1)), position=(0, 0, 0.5), mass=1e4)
    places = [(x - 4.5, y - 4.5, 1.25) for x in range(10) for y in range(10)]
    boxes = world.add_bodies(pc.Box((0.5, 0.5, 0.5)), positions=places)
    add_pile(world, 200, origin=(30, 0, 0))
    run(world, 2)
    found = list(manifolds(world))
    uses = [(body, color) for a, b, *_, color in found for body in (a, b) if body and color != state.OVERFLOW]
    assert len(uses) == len(set(uses))
    assert sum(color == state.OVERFLOW for *_, color in found) == 101 - state.OVERFLOW
    assert boxes.positions == pytest.approx(np.array(places), abs=2e-3)
    assert tray.position[2] == pytest.approx(0.5, abs=1e-3)
