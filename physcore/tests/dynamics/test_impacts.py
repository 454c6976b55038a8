"""Bounces, chains of impacts and fast bodies."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull

import physcore as pc

from ..kit import CUBE, G, about, angular_momentum, corners, energy, grid, momentum, rock, run, space, with_floor

BALL = pc.Sphere(0.1)
ELASTIC = {"restitution": 1, "friction": 0}


@pytest.mark.parametrize("seed", range(15))
def test_rebound_height_at_any_size_and_speed(seed):
    rng = np.random.default_rng(seed)
    radius, restitution = 10 ** rng.uniform(-2.5, 0.5), rng.uniform(0.3, 1)
    height = radius * 10 ** rng.uniform(0.5, 2)
    world = with_floor(restitution=1)
    ball = world.add_body(pc.Sphere(radius), position=(0, 0, height + radius), restitution=restitution)
    while ball.linear_velocity[2] <= 0:
        world.step()
    apex = ball.position[2] - radius + ball.linear_velocity[2] ** 2 / (2 * G)
    assert apex == pytest.approx(restitution**2 * height, rel=0.01)


def test_elastic_ball_neither_gains_nor_loses_height():
    world = with_floor(restitution=1)
    world.add_body(pc.Sphere(0.02), position=(0, 0, 1.02), restitution=1)
    assert world.simulate(1800, fps=60).positions[-60:, 1, 2].max() == pytest.approx(1.02, abs=0.02)


@pytest.mark.parametrize(("count", "moving"), [(5, 1), (5, 2), (5, 3), (7, 4), (60, 1)])
@pytest.mark.parametrize("gap", [0, 1e-3, 0.02])
@pytest.mark.parametrize("speed", [0.5, 30])
def test_cradle_sends_out_as_many_as_came_in(count, moving, gap, speed):
    world, is_moving = space(), np.arange(count) < moving
    places = np.outer(np.arange(count) * (0.2 + gap) - 0.05 * is_moving, (1, 0, 0))
    balls = world.add_bodies(
        BALL, positions=places, linear_velocities=np.outer(is_moving * speed, (1, 0, 0)), **ELASTIC
    )
    run(world, 0.3 + count * gap / speed)
    assert balls.linear_velocities[:, 0] == pytest.approx(is_moving[::-1] * speed, abs=0.01 * speed)


@pytest.mark.parametrize("moving", [1, 2, 3])
@pytest.mark.parametrize("gap", [0, 2e-4])
def test_hanging_cradle_keeps_swinging(moving, gap):
    world, angle = pc.World(), 0.6
    for i in range(5):
        top = np.array([i * (0.04 + gap), 0, 0])
        hang = 0.2 * np.array([-np.sin(angle), 0, -np.cos(angle)] if i < moving else [0, 0, -1])
        ball = world.add_body(pc.Sphere(0.02), position=top + hang, **ELASTIC)
        world.add_joint(pc.HingeJoint(None, ball, anchor=top, axis=(0, 1, 0)))
    swing = world.simulate(300, fps=60).positions[..., 0] - np.arange(5) * (0.04 + gap)
    reach = 0.2 * np.sin(angle)
    assert swing[:35].max(axis=0) == pytest.approx(reach * (np.arange(5) >= 5 - moving), abs=0.03 * reach)
    assert swing[-60:, -1].max() == pytest.approx(reach, rel=0.1)


def add_cell(world, walls, side=1.0, thickness=0.002, **properties):
    if walls == "mesh":
        cube = pc.ConvexHull((np.indices((2, 2, 2)).reshape(3, -1).T - 0.5) * side).vertices
        return [world.add_body(pc.TriangleMesh(cube, ConvexHull(cube).simplices), **properties)]
    return [
        world.add_body(
            pc.Box(np.where(axis, thickness, 1.1 * side), center=axis * sign * (side + thickness) / 2), **properties
        )
        for axis in np.eye(3)
        for sign in (1, -1)
    ]


@pytest.mark.parametrize("walls", ["boxes", "mesh"])
def test_ball_makes_many_bounces_in_one_step(walls):
    world, velocity = space(), np.array([310.0, 170, 53])
    add_cell(world, walls, kind="static", **ELASTIC)
    ball = world.add_body(pc.Sphere(0.02), linear_velocity=velocity, **ELASTIC)
    run(world, 0.25)
    unfolded = (velocity * 0.25 + 0.48) % 1.92
    assert ball.position == pytest.approx(np.minimum(unfolded, 1.92 - unfolded) - 0.48, abs=0.02)
    assert np.abs(ball.linear_velocity) == pytest.approx(velocity, rel=1e-3)


@pytest.mark.parametrize("walls", ["boxes", "mesh"])
@pytest.mark.parametrize("seed", range(8))
def test_nothing_leaves_a_cell_and_no_impact_adds_energy(walls, seed):
    rng = np.random.default_rng(seed)
    world, scale, speed = space(), 10 ** rng.uniform(-1.5, 1.5), 10 ** rng.uniform(0, 2)
    material = {"restitution": rng.choice([0, 0.6, 1]), "friction": rng.choice([0, 0.5])}
    add_cell(world, walls, scale, 0.002 * scale, kind="static", **material)
    shapes = [pc.Sphere(0.05 * scale), pc.Box(np.array([0.06, 0.1, 0.14]) * scale), rock(rng, 0.08 * scale)]
    bodies = world.add_bodies(
        [shapes[i] for i in rng.integers(0, 3, 27)],
        positions=(np.indices((3, 3, 3)).reshape(3, -1).T - 1) * 0.3 * scale,
        masses=rng.uniform(1, 10, 27),
        linear_velocities=rng.normal(size=(27, 3)) * speed * scale,
        **material,
    )
    start = energy(bodies)
    for _ in range(20):
        run(world, 0.05)
        assert np.abs(bodies.positions).max() < 0.5 * scale
        assert energy(bodies) < start * 1.01


@pytest.mark.parametrize("seed", range(10))
def test_fast_bodies_in_space_keep_momentum(seed):
    rng = np.random.default_rng(seed)
    world, places = space(), np.indices((3, 3, 3)).reshape(3, -1).T - 1.0
    shapes = [pc.Sphere(0.3), pc.Box((0.3, 0.4, 0.5)), rock(rng)]
    bodies = world.add_bodies(
        [shapes[i] for i in rng.integers(0, 3, 27)],
        positions=places,
        masses=10 ** rng.uniform(0, 2, 27),
        linear_velocities=(rng.normal(size=(27, 3)) * 0.2 - places + (1, 0, 0)) * 10 ** rng.uniform(0, 2),
        restitution=rng.uniform(),
    )
    linear, before = momentum(bodies), energy(bodies)
    run(world, 1)
    assert np.linalg.norm(momentum(bodies) - linear) < 1e-4 * np.linalg.norm(linear)
    assert energy(bodies) < before


@pytest.mark.parametrize("asleep", [False, True])
def test_momentum_is_handed_down_a_line_within_one_step(asleep):
    world = space()
    world.add_bodies(BALL, positions=[(x, 0, 0) for x in (1, 2, 3)], asleep=asleep, **ELASTIC)
    world.add_body(BALL, linear_velocity=(300, 0, 0), **ELASTIC)
    world.step()
    assert world.positions[:, 0] == pytest.approx([1.8, 2.8, 5.6, 0.8], abs=0.01)
    assert world.linear_velocities[:, 0] == pytest.approx([0, 0, 300, 0], abs=0.01)
    assert world.events.contact_begin[["body_a", "body_b"]].tolist() == [(0, 1), (0, 3), (1, 2)]


def test_the_earlier_of_two_hits_wins():
    world = space()
    world.add_body(BALL, position=(3, 0, 0), **ELASTIC)
    world.add_body(BALL, position=(1, 0, 0), **ELASTIC)
    world.add_body(BALL, position=(-1, 0, 0), linear_velocity=(400, 0, 0), **ELASTIC)
    world.step()
    assert world.positions[:, 0] == pytest.approx([400 / 60 - 0.6, 2.8, 0.8], abs=0.01)


def test_a_plate_shot_at_a_thin_wall_stays_on_its_side():
    world = space()
    world.add_body(grid(4, 4), position=(0, 0, -0.3), kind="static")
    plate = world.add_body(pc.Box((0.5, 0.5, 0.01)), mass=0.2)
    bullet = world.add_body(pc.Sphere(0.02), position=(0, 0, 2), mass=1, linear_velocity=(0, 0, -300))
    run(world, 0.3)
    assert -0.3 < plate.position[2] < bullet.position[2]


@pytest.mark.parametrize("spin", [20, 100, 250])
@pytest.mark.parametrize("angle", [0.5, 1.2, 2.5])
def test_spinning_blade_hits_a_small_ball(spin, angle):
    world = space()
    world.add_body(pc.Box((2, 0.02, 0.2)), kind="kinematic", angular_velocity=(0, 0, spin), **ELASTIC)
    ball = world.add_body(pc.Sphere(0.01), position=0.9 * np.array([np.cos(angle), np.sin(angle), 0]), **ELASTIC)
    run(world, np.ceil(60 * angle / spin) / 60)
    assert ball.linear_velocity == pytest.approx(
        1.8 * spin * np.array([-np.sin(angle), np.cos(angle), 0]), abs=0.06 * spin
    )


@pytest.mark.parametrize("spin", [30, 120])
@pytest.mark.parametrize("floor", [lambda: grid(8, 200), lambda: pc.Box((200, 200, 0.01), center=(0, 0, -0.005))])
def test_spinning_rod_does_not_cut_into_the_floor(spin, floor):
    world = pc.World()
    world.add_body(floor(), kind="static")
    rod = world.add_body(pc.Box((1, 0.05, 0.05)), position=(0, 0, 0.7), angular_velocity=(0, spin, 0))
    start = energy([rod], (0, 0, -G))
    for _ in range(180):
        world.step()
        assert corners(rod)[:, 2].min() > -0.03
        assert energy([rod], (0, 0, -G)) < start * 1.01


@pytest.mark.parametrize("shape", [pc.Sphere(0.05), pc.Box((0.1, 0.1, 0.1))])
@pytest.mark.parametrize(
    "obstacle", [CUBE, pc.Sphere(0.5), pc.TriangleMesh([(0, 0.5, -1), (0, 0.5, 1), (0, -2, 0)], [(0, 1, 2)])]
)
@pytest.mark.parametrize("speed", [0.5, 3, 40, 900])
def test_near_miss_stays_a_miss(shape, obstacle, speed):
    world = space()
    world.add_body(obstacle, kind="static")
    body = world.add_body(shape, position=(-1.03, 0.551, 0), linear_velocity=(speed, 0, 0))
    run(world, 0.1 + 2 / speed)
    assert body.linear_velocity == pytest.approx([speed, 0, 0], abs=1e-5)


@pytest.mark.parametrize("speed", [0.5, 3, 12])
def test_ball_rolls_across_tiles_without_a_hop(speed):
    world = pc.World()
    world.add_bodies(CUBE, positions=[(i, 0, -0.5) for i in range(8)], kind="static")
    ball = world.add_body(
        BALL, position=(0, 0, 0.1), linear_velocity=(speed, 0, 0), angular_velocity=(0, 10 * speed, 0)
    )
    assert world.simulate(round(360 / speed), fps=60).positions[:, -1, 2].max() < 0.1005
    assert ball.linear_velocity[0] == pytest.approx(speed, rel=0.01)


@pytest.mark.parametrize("walls", ["boxes", "mesh"])
def test_shaken_jar_keeps_its_marbles(walls):
    world, times = pc.World(), np.arange(73) / 24
    for wall in add_cell(world, walls, 0.1, kind="kinematic"):
        wall.follow(times, np.outer(np.sin(times * 8 * np.pi), (0.15, 0, 0.05)))
    marbles = world.add_bodies(pc.Sphere(0.006), positions=(np.indices((3, 3, 3)).reshape(3, -1).T - 1) * 0.02)
    positions = world.simulate(72).positions
    farthest = np.abs(positions[:, marbles.indices] - positions[:, :1]).max(axis=(1, 2))
    assert farthest.max() < 0.056  # none is ever outside
    assert np.median(farthest) < 0.045


def test_glancing_spheres_keep_angular_momentum():
    world = space()
    balls = world.add_bodies(
        BALL, positions=[(-2, 0.1, 0), (0, 0, 0)], linear_velocities=[(200, 0, 0), (0, 0, 0)], restitution=0.5
    )
    before = angular_momentum(balls)
    world.step()
    assert angular_momentum(balls) == pytest.approx(before, abs=1e-3 * np.linalg.norm(before))
    assert balls[1].linear_velocity[0] > 100


def test_impulse_clamp_limits_what_a_contact_can_do():
    world = with_floor(gravity=(0, 0, 0), settings=pc.Settings(max_impulse=0.4))
    ball = world.add_body(
        pc.Sphere(0.5), position=(0, 0, 0.5), linear_velocity=(0, 0, -1), rotation=about((1, 0, 0), 1), mass=1
    )
    world.step()
    assert ball.linear_velocity[2] == pytest.approx(-0.6, abs=1e-4)


@pytest.mark.parametrize("speed", [1, 2.5, 8])
@pytest.mark.parametrize("sunk", [0, 0.001])
def test_marble_racing_round_a_faceted_jar_stays_inside(speed, sunk):
    world, angles = space(), np.linspace(0, 2 * np.pi, 24, endpoint=False)
    rim = [(0.05 * np.cos(a), 0.05 * np.sin(a), z) for a in angles for z in (-1, 1)]
    wall = pc.TriangleMesh(rim, [(i, (i + 1) % 48, (i + 2) % 48) for i in range(48)])
    world.add_body(wall, kind="static", friction=0)
    marble = world.add_body(pc.Sphere(0.01), position=(0.0395 + sunk, 0, 0), linear_velocity=(0, speed, 0))
    for _ in range(60):
        world.step()
        assert np.linalg.norm(marble.position) < 0.045
