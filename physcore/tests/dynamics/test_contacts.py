"""Resting, sliding, rolling and bouncing, against mechanics."""

import dataclasses

import numpy as np
import pytest

import physcore as pc

from ..kit import (
    CUBE,
    G,
    about,
    angular_momentum,
    corners,
    energy,
    grid,
    matrix,
    momentum,
    rock,
    run,
    slope,
    space,
    with_floor,
)

SLAB = pc.Box((1, 1, 0.4))
FLOORS = {
    "box": lambda: pc.Box((20, 20, 1), center=(0, 0, -0.5)),
    "flat hull": lambda: pc.ConvexHull([(x, y, 0) for x in (-10, 10) for y in (-10, 10)]),
    "coarse mesh": lambda: grid(1, 20),
    "fine mesh": lambda: grid(100, 8),
}
DROPPED = {
    "box": lambda: pc.Box((0.3, 0.2, 0.1)),
    "sphere": lambda: pc.Sphere(0.15),
    "rock": lambda: rock(np.random.default_rng(3), 0.2),
    "flat hull": lambda: pc.ConvexHull([(0, 0, 0), (0.3, 0, 0), (0.3, 0.2, 0), (0, 0.2, 0)]),
}


@pytest.mark.parametrize("dropped", DROPPED)
@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("side", [1, -1])
def test_every_shape_comes_to_rest_on_every_floor_with_no_gap(floor, dropped, side):
    world = pc.World(gravity=(0, 0, -G * side))
    world.add_body(FLOORS[floor](), kind="static", position=(0, 0, side < 0 and floor == "box"))
    body = world.add_body(DROPPED[dropped](), position=(0.1, 0.2, 2 * side), rotation=about((1, 2, 0.5), 0.8))
    run(world, 5)
    lowest = body.position[2] * side - 0.15 if dropped == "sphere" else (corners(body)[:, 2] * side).min()
    assert -2e-4 < lowest < 1e-5
    assert body.is_sleeping


@pytest.mark.parametrize("degrees", [10, 26])
def test_slab_holds_below_the_friction_angle(degrees):
    world = with_floor(gravity=slope(degrees), sleeping=False)
    body = world.add_body(SLAB, position=(0, 0, 0.2))
    run(world, 5)
    assert abs(body.position[0]) < 5e-4


@pytest.mark.parametrize("heading", [0, 0.5, np.pi / 4, 2])
def test_plank_slides_straight_down_whichever_way_it_lies(heading):
    world = with_floor(gravity=slope(35))
    body = world.add_body(pc.Box((2, 0.5, 0.3)), position=(0, 0, 0.15), rotation=about((0, 0, 1), heading))
    run(world, 2)
    along, _, down = slope(35)
    assert body.linear_velocity == pytest.approx([2 * (along + 0.5 * down), 0, 0], abs=0.015)


def test_sliding_ball_rolls_on_at_five_sevenths():
    world = with_floor()
    ball = world.add_body(pc.Sphere(0.05), position=(0, 0, 0.05), linear_velocity=(7, 0, 0))
    run(world, 1)
    assert ball.linear_velocity == pytest.approx([5, 0, 0], abs=0.005)
    assert ball.angular_velocity == pytest.approx([0, 100, 0], abs=0.1)


def test_twist_friction_stops_a_spinning_slab_on_time():
    world = with_floor()
    body = world.add_body(SLAB, position=(0, 0, 0.2), angular_velocity=(0, 0, 20))
    run(world, 0.5)
    assert body.angular_velocity[2] == pytest.approx(20 - 0.5 * (0.5 * G * 0.5**0.5 * 6), rel=0.02)
    run(world, 0.6)
    assert body.angular_velocity[2] == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize(
    ("rule", "friction"),
    [("geometric_mean", 0.4), ("mean", 0.5), ("minimum", 0.2), ("maximum", 0.8), ("product", 0.16)],
)
def test_friction_rules(rule, friction):
    world = with_floor(friction=0.8)
    world.settings = dataclasses.replace(world.settings, friction_rule=rule)
    body = world.add_body(SLAB, position=(0, 0, 0.2), friction=0.2, linear_velocity=(10, 0, 0))
    run(world, 1)
    assert body.linear_velocity[0] == pytest.approx(10 - friction * G, abs=0.02)


@pytest.mark.parametrize("shape", [pc.Sphere(0.2), pc.Box((0.4, 0.4, 0.4))])
@pytest.mark.parametrize("restitution", [0.3, 0.8, 1])
def test_rebound_height_is_restitution_squared(shape, restitution):
    world = with_floor(restitution=1)
    body = world.add_body(shape, position=(0, 0, 2.2), restitution=restitution)
    heights = world.simulate(90, fps=60).positions[40:, 1, 2] - 0.2
    assert heights.max() == pytest.approx(2 * restitution**2, rel=0.02)
    assert np.abs(body.angular_velocity).max() < 0.01


@pytest.mark.parametrize("seed", range(20))
def test_free_collision_keeps_momentum_and_gains_no_energy(seed):
    rng = np.random.default_rng(seed)
    world, shapes = space(), [rock(rng), pc.Box(rng.uniform(0.4, 0.8, 3)), pc.Sphere(0.3)]
    bodies = world.add_bodies(
        [shapes[i] for i in rng.integers(0, 3, 2)],
        positions=[(-1, 0, 0), (1, *rng.uniform(-0.1, 0.1, 2))],
        rotations=rng.normal(size=(2, 4)),
        masses=rng.uniform(1, 5, 2),
        linear_velocities=[(3, 0, 0), (-1, 0, 0)],
        restitution=rng.choice([0, 0.5, 1]),
    )
    linear, angular, before = momentum(bodies), angular_momentum(bodies), energy(bodies)
    run(world, 1)
    assert bodies[0].linear_velocity[0] < 2.9
    assert momentum(bodies) == pytest.approx(linear, abs=1e-3)
    assert angular_momentum(bodies) == pytest.approx(angular, abs=0.15)
    assert energy(bodies) < before * 1.001


def test_ten_cubes_stand():
    world = with_floor(sleeping=False)
    places = np.column_stack([np.random.default_rng(0).uniform(-0.02, 0.02, (10, 2)), np.arange(10) + 0.5])
    cubes = world.add_bodies(CUBE, positions=places)
    run(world, 10)
    assert np.abs(cubes.positions - places).max() < 0.05


@pytest.mark.parametrize(("overhang", "falls"), [(0.48, False), (0.52, True)])
def test_cube_tips_only_past_the_edge(overhang, falls):
    world = pc.World()
    world.add_body(CUBE, kind="static")
    top = world.add_body(CUBE, position=(overhang, 0, 1))
    run(world, 4)
    assert (top.position[2] < 0.9) == falls


def fan(count, radius):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    rim = np.stack([radius * np.cos(angles), radius * np.sin(angles), 0 * angles], axis=1)
    return pc.TriangleMesh([*rim, (0, 0, 0)], [(i, count, (i + 1) % count)[:: (-1) ** i] for i in range(count)])


@pytest.mark.parametrize("floor", [lambda: grid(40, 12), lambda: fan(48, 8)], ids=["grid", "fan of mixed winding"])
@pytest.mark.parametrize("shape", [pc.Box((0.5, 0.5, 0.5)), pc.Sphere(0.25)], ids=["box", "ball"])
@pytest.mark.parametrize("speed", [0.5, 4, 30])
def test_no_bumps_at_inner_edges(floor, shape, speed):
    world = pc.World()
    world.add_body(floor(), kind="static", friction=0)
    velocity = np.array([0.8, 0.6, 0]) * speed
    body = world.add_body(shape, position=(-2.4, -1.8, 0.25), rotation=about((0, 0, 1), 0.3), linear_velocity=velocity)
    run(world, 6 / speed)
    assert body.position == pytest.approx([2.4, 1.8, 0.25], abs=1e-3)
    assert np.abs(body.angular_velocity).max() < 1e-3


@pytest.mark.parametrize("speed", [0.3, 5])
def test_box_slides_across_tiles(speed):
    world = pc.World()
    world.add_bodies(CUBE, positions=[(i, 0, -0.5) for i in range(5)], kind="static", friction=0)
    body = world.add_body(pc.Box((0.5, 0.5, 0.5)), position=(0, 0, 0.25), linear_velocity=(speed, 0, 0))
    run(world, 3 / speed)
    assert body.position == pytest.approx([3, 0, 0.25], abs=2e-3)


def test_ball_runs_through_a_mesh_valley_and_keeps_its_energy():
    world = pc.World()
    world.add_body(grid(120, 8, lambda x, y: 0.15 * x * x), kind="static", friction=0)
    ball = world.add_body(pc.Sphere(0.1), position=(-3, 0.01, 1.49), friction=0)
    track = world.simulate(150, fps=60).positions[:, 1]
    assert track[track[:, 0] > 0, 2].max() == pytest.approx(1.49, rel=0.05)
    assert abs(ball.position[1] - 0.01) < 1e-3


def test_box_balances_on_a_mesh_ridge_and_a_spike_holds_it_up():
    world = pc.World()
    world.add_body(grid(2, 2, lambda x, y: -np.abs(x)), kind="static")
    world.add_body(grid(2, 2, lambda x, y: -np.abs(x) - np.abs(y)), position=(5, 0, 0), kind="static")
    planks = world.add_bodies(SLAB, positions=[(0, 0, 0.25), (5, 0, 0.25)], lock_rotation=(True, True, True))
    run(world, 1)
    assert planks.positions == pytest.approx(np.array([(0, 0, 0.2), (5, 0, 0.2)]), abs=1e-3)


@pytest.mark.parametrize("shape", [lambda: pc.Box((6, 6, 1), center=(0, 0, -0.5)), lambda: grid(6, 6)])
def test_kinematic_turntable_carries_a_box(shape):
    world = pc.World()
    table = world.add_body(shape(), kind="kinematic", friction=1)
    box = world.add_body(SLAB, position=(2, 0, 0.2), friction=1)
    run(world, 1.5)
    assert box.is_sleeping
    times = np.linspace(0, 4, 241)
    table.follow(
        times + world.time, [(0, 0, 0.05 * t * t) for t in times], [about((0, 0, 1), t * t / 8) for t in times]
    )
    run(world, 4)
    assert box.position == pytest.approx([2 * np.cos(2), 2 * np.sin(2), 1], abs=0.05)


@pytest.mark.parametrize(("share", "stays"), [(0.9, True), (1.1, False)])
@pytest.mark.parametrize("kind", ["kinematic", "dynamic"])
def test_a_rider_stays_on_a_turntable_while_friction_can_hold_it(kind, share, stays):
    world, radius = pc.World(), share * 0.5 * G / 16
    table = world.add_body(pc.Cylinder(1, 0.1), position=(0, 0, -0.05), kind=kind, angular_velocity=(0, 0, 4))
    world.add_joint(pc.HingeJoint(None, table, axis=(0, 0, 1), motor=pc.Motor(speed=4)))
    riding = {"linear_velocity": (0, 4 * radius, 0), "angular_velocity": (0, 0, 4)}
    box = world.add_body(pc.Box((0.1, 0.1, 0.05)), position=(radius, 0, 0.025), **riding)
    run(world, 0.5)
    start = np.hypot(*box.position[:2])
    run(world, 4)
    assert (np.hypot(*box.position[:2]) < 1.005 * start) == stays


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("shape", [pc.Sphere(0.02), pc.Box((0.04, 0.04, 0.04))], ids=["ball", "die"])
def test_fast_small_body_does_not_pass_through_a_thin_floor(floor, shape):
    world = pc.World()
    world.add_body(FLOORS[floor](), kind="static")
    body = world.add_body(shape, position=(0.3, 0.1, 3), linear_velocity=(0, 0, -80))
    run(world, 0.5)
    assert body.position[2] == pytest.approx(0.02, abs=1e-4)
    assert matrix(body.rotation) == pytest.approx(np.eye(3), abs=0.02)


@pytest.mark.parametrize("gap", [0.5, 0.51])
def test_pushed_box_stays_against_the_pusher_even_if_they_meet_between_substeps(gap):
    world = space()
    world.add_body(CUBE, position=(-1 - gap, 0, 0), kind="kinematic", linear_velocity=(3, 0, 0))
    box = world.add_body(CUBE)
    run(world, 1)
    assert box.position == pytest.approx([3 - gap, 0, 0], abs=2e-3)
