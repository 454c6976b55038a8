import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, about, add_pile, run, slope, space, with_floor


@pytest.fixture
def world():
    """Two sleeping stacks of three cubes: bodies 1 to 3, and 4 to 6."""
    world = with_floor()
    world.add_bodies(CUBE, positions=[(x, 0, z + 0.5) for x in (0, 5) for z in range(3)])
    run(world, 3)
    assert world.bodies[1:].is_sleeping.all()
    return world


def test_sleepers_cost_nothing_and_stay_put(world):
    before = world.positions
    run(world, 1)
    assert (world.positions == before).all()
    assert (world.statistics.awake_bodies, world.statistics.pairs) == (0, 0)


DISTURBANCES = {
    "impulse": lambda world: world.bodies[3].apply_impulse((1, 0, 0)),
    "force": lambda world: world.bodies[1].apply_force((1, 0, 0)),
    "velocity": lambda world: setattr(world.bodies[2], "linear_velocity", (0, 0, 0.1)),
    "friction": lambda world: setattr(world.bodies[2], "friction", 0),
    "contact": lambda world: world.add_body(pc.Sphere(0.2), position=(-0.8, 0, 2.5), linear_velocity=(5, 0, 0)),
    "new static": lambda world: world.add_body(CUBE, position=(-0.99, 0, 2.5), kind="static"),
    "kinematic": lambda world: world.add_body(
        CUBE, position=(-1.1, 0, 2.5), kind="kinematic", linear_velocity=(4, 0, 0)
    ),
}


@pytest.mark.parametrize("name", DISTURBANCES)
def test_an_island_wakes_as_a_whole_and_alone(world, name):
    DISTURBANCES[name](world)
    run(world, 3 / 60)
    assert world.bodies[1:7].is_sleeping.tolist() == [False] * 3 + [True] * 3


@pytest.mark.parametrize("loss", ["removed", "teleported"])
def test_stack_falls_when_its_base_is_gone(world, loss):
    if loss == "removed":
        world.remove_body(world.bodies[1])
    else:
        world.bodies[1].position = (-9, 0, 0.5)
    run(world, 2)
    assert world.positions[2:4, 2] == pytest.approx([0.5, 1.5], abs=2e-3)


@pytest.mark.parametrize("loss", ["removed", "teleported", "lowered"])
def test_everything_falls_when_the_floor_is_gone(world, loss):
    floor = world.bodies[0]
    if loss == "removed":
        world.remove_body(floor)
    elif loss == "teleported":
        floor.position = (0, 0, -100)
    else:
        floor.kind, floor.linear_velocity = "kinematic", (0, 0, -20)
    run(world, 1)
    assert world.linear_velocities[1:, 2] == pytest.approx(-G, abs=0.05)


def test_new_gravity_or_no_sleeping_wakes_all(world):
    world.sleeping = False
    run(world, 2)
    assert world.statistics.awake_bodies == 6
    world.sleeping = True
    run(world, 2)
    world.gravity = (0, 0, 1)
    run(world, 1)
    assert world.linear_velocities[1:, 2] == pytest.approx(1, abs=0.05)


def test_bulk_write_wakes_only_what_it_moves(world):
    positions = world.positions.copy()
    positions[6, 2] += 1
    world.positions = positions
    world.step()
    assert world.bodies[1:].is_sleeping.tolist() == [True] * 3 + [False] * 3


@pytest.mark.parametrize("radius", [0.01, 0.5, 20])
@pytest.mark.parametrize("degrees", [1, 0.1])
def test_ball_keeps_rolling_down_a_gentle_slope(radius, degrees):
    world = with_floor(gravity=slope(degrees))
    ball = world.add_body(pc.Sphere(radius), position=(0, 0, radius))
    run(world, 6)
    assert ball.linear_velocity[0] == pytest.approx(6 * 5 / 7 * slope(degrees)[0], rel=0.01)


def test_ball_rolled_uphill_comes_back():
    world = with_floor(gravity=slope(1))
    ball = world.add_body(
        pc.Sphere(0.5), position=(0, 0, 0.5), linear_velocity=(-0.1, 0, 0), angular_velocity=(0, -0.2, 0)
    )
    run(world, 4)
    assert ball.position[0] > 0.5


@pytest.mark.parametrize("lean", [0, 1e-7, 1e-4, 1e-2])
def test_box_never_sleeps_on_an_edge(lean):
    world = with_floor()
    box = world.add_body(CUBE, position=(0, 0, 0.5**0.5), rotation=about((0, 1, 0), np.pi / 4 + lean))
    for _ in range(600):
        world.step()
        assert not (box.is_sleeping and box.position[2] > 0.51)
    assert lean < 1e-4 or box.is_sleeping


def test_slow_drift_in_space_goes_on():
    world = space()
    drifter, still = world.add_bodies(
        CUBE, positions=[(0, 0, 0), (5, 0, 0)], linear_velocities=[(0, 1e-3, 0), (0, 0, 0)]
    )
    run(world, 5)
    assert drifter.position[1] == pytest.approx(5e-3)
    assert still.is_sleeping


def test_sleep_does_not_change_where_a_pile_ends():
    ends = []
    for sleeping in (True, False):
        world = with_floor(sleeping=sleeping)
        pile = add_pile(world, 60, angular_damping=3, rolling_resistance=0.01)  # or a ball may roll on for ever
        run(world, 15)
        assert pile.is_sleeping.mean() > 0.9 if sleeping else not pile.is_sleeping.any()
        ends.append(pile.positions)
    assert np.median(np.linalg.norm(ends[0] - ends[1], axis=1)) < 1e-3


def test_writing_back_what_was_read_wakes_nothing():
    world = space()
    world.add_bodies(
        CUBE, positions=np.arange(90).reshape(30, 3), rotations=np.random.default_rng(0).normal(size=(30, 4))
    )
    run(world, 2)
    world.positions, world.rotations = world.positions, world.rotations
    assert world.bodies.is_sleeping.all()
