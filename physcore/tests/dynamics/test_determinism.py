import copy
import multiprocessing
import os
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import physcore as pc
from physcore._engine.graph import compaction

from ..kit import CUBE, active_pairs, add_pile, grid, run, with_floor


def busy_world(threads):
    """Large enough for threads, with every kind of shape, two substep levels, bounces, joints and a kinematic body."""
    world = pc.World(threads=threads)
    world.add_body(grid(30, 24, lambda x, y: 0.03 * (x * x + y * y) - 1), kind="static", restitution=1)
    world.add_body(pc.Box((6, 0.3, 1)), kind="kinematic", position=(0, 0, -0.5), angular_velocity=(0, 0, 1))
    pile = add_pile(world, 1000)
    pile[::5].restitutions = 0.6
    world.add_bodies(pc.Sphere(0.08), positions=[(9, y, 3) for y in range(-4, 5)])
    for i in range(300, 900, 2):
        a, b = pile[i], pile[i + 1]
        ball = pc.BallJoint(a, b, anchor=(a.position + b.position) / 2, break_force=2e4)
        world.add_joint(ball if i % 4 else pc.HingeJoint(a, b, axis=(0, 0, 1), motor=pc.Motor(speed=1, max_force=5)))
    world.add_field(pc.Turbulence(20))
    world.add_area(pc.Area(pc.Sphere(3), linear_damping=1))
    return world


def bits(world):
    return np.hstack([world.positions, world.rotations, world.linear_velocities, world.angular_velocities]).tobytes()


def outcome(world):
    """From any time up to 1 s, when the pile has come down."""
    run(world, 1 - world.time)
    world.remove_bodies(world.bodies[10:300:7])
    run(world, 0.5)
    return bits(world)


@pytest.fixture(scope="module")
def expected():
    return outcome(busy_world(1))


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_equal_bits_on_any_number_of_threads(expected, threads):
    before = set(threading.enumerate())
    world = busy_world(threads)
    assert outcome(world) == expected
    started = set(threading.enumerate()) - before
    assert len(started) == threads - 1
    del world
    assert not any(thread.is_alive() for thread in started)


def test_worlds_stepped_at_once_do_not_meet(expected):
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(outcome, [busy_world(2), busy_world(2)])) == [expected] * 2


def test_copied_or_pickled_world_goes_on_bit_for_bit(expected):
    world = busy_world(2)
    run(world, 1)
    twins = [copy.deepcopy(world), pickle.loads(pickle.dumps(world))]
    assert [outcome(each) for each in twins] == [expected] * 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_pool_survives_a_fork():
    world = busy_world(2)
    run(world, 1)
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send((outcome(world), threading.active_count())), daemon=True)
    child.start()
    assert receiver.poll(120)
    assert receiver.recv() == (outcome(world), 2)


def test_a_distant_body_leaves_a_pile_s_bits_alone():
    ends = []
    for strangers in (0, 37):
        world = pc.World()
        world.add_body(pc.Box((400, 400, 1)), position=(0, 0, -0.5), kind="static", restitution=1)
        others = add_pile(world, strangers, seed=5, origin=(100, 0, 0), restitution=0.9) if strangers else None
        pile = add_pile(world, 150)
        run(world, 1)
        if others:
            world.remove_body(others[3])
            others[4].position = (-100, 0, 9)
            world.add_body(pc.Sphere(0.005), position=(0, 100, 1))
            world.add_body(CUBE, position=(50, 50, 3), kind="kinematic", linear_velocity=(1, 0, 0))
        run(world, 5)
        ends.append(np.hstack([pile.positions, pile.rotations]).tobytes())
    assert ends[0] == ends[1]


def test_distant_bullets_overlaps_and_joints_leave_a_violent_scene_s_bits_alone():
    def add_mayhem(world, x, seed):
        pile = add_pile(world, 60, seed, origin=(x, 0, 0), restitution=0.3)
        pile[:8].positions = pile[:8].positions * (1, 1, 0.3)
        pile[40:].linear_velocities = (0, 0, -40)
        world.add_joint(pc.FixedJoint(pile[0], pile[1]))
        return pile

    ends = []
    for has_strangers in (False, True):
        world = pc.World()
        world.add_body(pc.Box((4000, 4000, 1)), position=(0, 0, -0.5), kind="static", restitution=1)
        pile = add_mayhem(world, 0, 0)
        for second in range(4):
            if has_strangers:
                add_mayhem(world, 500 + 300 * second, second)
            run(world, 0.7)
        ends.append(np.hstack([pile.positions, pile.rotations]).tobytes())
    assert ends[0] == ends[1]


def test_compacting_the_manifolds_changes_no_bit(monkeypatch):
    def outcome(worthwhile):
        monkeypatch.setattr(compaction, "MIN_NEW_MANIFOLDS", worthwhile)
        world, cube = with_floor(), pc.Box((1, 1, 1))
        world.add_body(grid(6, 6, lambda x, y: 0.2 * (x * x + y * y)), kind="static")  # several manifolds for a pair
        world.add_bodies(cube, positions=[(9, 0, 0.5), (9, 0, 1.5)])  # asleep meanwhile
        world.add_body(pc.Compound([cube, pc.Part(cube, (1, 0, 0))]), position=(0, 0, 9))
        add_pile(world, 100, origin=(0, 0, 2))
        world.add_body(cube, position=(9, 0, 4), release_time=2)
        return world.simulate(72).positions.tobytes(), active_pairs(world)["manifold"].tobytes()

    (compact, compact_slots), (sparse, sparse_slots) = outcome(1), outcome(10**9)
    assert compact == sparse
    assert compact_slots != sparse_slots
