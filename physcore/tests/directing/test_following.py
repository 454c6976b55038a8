"""Dynamic bodies that follow tracks."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

import physcore as pc

from ..kit import rock

CUBE = pc.Box((0.5, 0.5, 0.5))


def with_floor():
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    return world


def on_line(world, start, end, seconds, shape=CUBE, **keywords):
    body = world.add_body(shape, position=start, **{"follow_strength": 1} | keywords)
    body.follow([0, seconds], [start, end])
    return body


@pytest.mark.parametrize("seed", range(6))
def test_a_body_of_any_mass_keeps_to_a_track_with_sharp_corners(seed):
    rng, world = np.random.default_rng(seed), pc.World(timestep=[1 / 60, 1 / 24, 1 / 200][seed % 3])
    times = np.cumsum([0, *rng.uniform(0.2, 0.6, 6)])
    places, turns = (
        np.cumsum(rng.uniform(-1.5, 1.5, (7, 3)), axis=0),
        Rotation.from_rotvec(rng.uniform(-0.8, 0.8, (7, 3))),
    )
    quaternions = np.roll(turns.as_quat(), 1, axis=1)
    shape = pc.Compound([pc.Part(rock(rng), (0.3, 0, 0)), pc.Part(pc.Box((1, 0.1, 0.2)))])
    body = world.add_body(
        shape, position=places[0], rotation=quaternions[0], mass=10.0 ** (2 * seed - 4), linear_damping=2
    )
    body.follow(times, places, quaternions)
    body.follow_strength = 1
    while world.time < times[-1] + 0.5:
        world.step()
        now = min(world.time, times[-1])
        assert np.linalg.norm(body.position - [np.interp(now, times, axis) for axis in places.T]) < 0.005
        assert (Slerp(times, turns)(now).inv() * Rotation.from_quat(np.roll(body.rotation, -1))).magnitude() < 0.02
    assert world.run_until_rest(3)


def test_at_no_strength_it_is_free_and_keeps_its_velocity():
    world = pc.World()
    body = on_line(world, (0, 0, 0), (30, 0, 0), 10)
    world.animate(body, "follow_strength", [0, 1], [1, 0], smooth=False)
    world.simulate(48)
    assert body.position == pytest.approx((6, 0, -9.81 / 2), abs=0.01)


def test_a_weaker_pull_leaves_the_sag_of_its_spring():
    world = pc.World()
    body = on_line(world, (0, 0, 0), (0, 0, 0), 1, follow_strength=0.5)
    assert world.run_until_rest()
    assert body.position[2] == pytest.approx(-0.5 * 9.81 / 7.5**2, rel=0.15)


@pytest.mark.parametrize("shape", [CUBE, pc.Sphere(0.25), pc.Box((0.5, 0.02, 0.02))])
@pytest.mark.parametrize("restitution", [0, 0.6])
def test_it_stops_at_a_thin_wall_without_jitter(shape, restitution):
    world = with_floor()
    world.add_body(pc.Box((0.02, 9, 9)), position=(2.01, 0, 0), kind="static", restitution=restitution)
    body = on_line(world, (0, 0, 1), (20, 0, 1), 5, shape, restitution=restitution)
    recording = world.simulate(96)
    assert recording.positions[:, body.index, 0].max() < 2
    assert np.ptp(recording.positions[60:, body.index], axis=0).max() < 1e-3
    assert not recording.report.problems
    if shape is CUBE:
        assert body.position == pytest.approx((1.75, 0, 1), abs=0.02)


def test_a_far_body_closes_on_its_goal_and_does_not_overshoot():
    world = pc.World()
    body = world.add_body(CUBE, position=(-8, 0, 0), rotation=(0.1, 1, 0.3, 0), follow_strength=1)
    body.follow([0], [(0, 0, 0)], [(1, 0, 0, 0)])
    assert world.simulate(48).positions[:, 0, 0].max() < 1e-3
    assert np.abs(body.position).max() < 1e-3
    assert abs(body.rotation[0]) > 0.9999


def test_position_and_rotation_are_set_apart():
    world = pc.World()
    keywords = {"angular_velocity": (0, 0, 2), "follow_strength": 1}
    spinner = world.add_body(CUBE, follow_rotation=0, **keywords)
    faller = world.add_body(CUBE, position=(5, 0, 0), follow_position=0, **keywords)
    for body in (spinner, faller):
        body.follow([0], [body.position])
    world.simulate(24)
    assert (spinner.position[2], spinner.angular_velocity[2]) == pytest.approx((0, 2), abs=1e-3)
    assert (faller.position[2], faller.angular_velocity[2]) == pytest.approx((-9.81 / 2, 0), abs=1e-3)


def test_it_pushes_a_crate_along_the_floor():
    world = with_floor()
    pusher, crate = on_line(world, (0, 0, 0.25), (3, 0, 0.25), 3), world.add_body(CUBE, position=(1, 0, 0.25))
    world.simulate(96)
    assert pusher.position[0] == pytest.approx(3, abs=0.02)
    assert crate.position[0] == pytest.approx(3.55, abs=0.1)


def test_it_sleeps_until_its_track_moves():
    world = pc.World()
    body = world.add_body(CUBE, follow_strength=1)
    body.follow([3, 4], [(0, 0, 0), (1, 0, 0)])
    world.simulate(48)
    assert body.is_sleeping
    assert not world.is_at_rest
    assert world.run_until_rest()
    assert body.position == pytest.approx((1, 0, 0), abs=1e-3)


def test_many_follow_a_guide_with_one_keyed_strength():
    world, rng = pc.World(), np.random.default_rng(1)
    guide = world.add_body(kind="kinematic")
    guide.follow([0, 2], [(0, 0, 0), (6, 0, 0)], [(1, 0, 0, 0), (1, 0, 0, 1)])
    places = np.array([(x, y, 0) for x in range(3) for y in range(3)], float)
    bodies = world.add_bodies(CUBE, positions=places + rng.uniform(-0.2, 0.2, (9, 3)))
    for body, place in zip(bodies, places, strict=True):
        body.follow([0], [place], parent=guide)
    world.animate(bodies, "follow_strength", [0, 0.5], [0, 1])
    world.remove_body(bodies[0])
    world.simulate(24)
    expected = Rotation.from_rotvec((0, 0, math.pi / 4)).apply(places) + np.array([3, 0, 0])
    assert bodies.positions[1:] == pytest.approx(expected[1:], abs=0.005)


@pytest.mark.parametrize("cause", ["distance", "hit", "area", None])
def test_it_lets_go(cause):
    world = with_floor()
    world.add_body(pc.Box((0.2, 9, 9)), position=(2, 0, 0), kind="static")
    keywords = {"distance": {"let_go_distance": 0.3}, "hit": {"let_go_speed": 1}}.get(cause, {"let_go_speed": 2.5})
    body = on_line(world, (0, 0, 2), (4, 0, 2), 2, **keywords)
    world.add_area(pc.Area(pc.Sphere(0.1), position=(1, 0, 2), lets_go=cause == "area"))
    world.simulate(72)
    assert body.has_let_go == bool(cause)
    assert body.position[2] == pytest.approx(0.25 if cause else 2, abs=0.02)
    body.follow_strength = 0
    assert not body.has_let_go


def test_glued_pieces_follow_as_one():
    world = pc.World()
    pieces = world.add_bodies(CUBE, positions=[(0.5 * i, 0, 0) for i in range(4)], follow_strength=1)
    world.add_glue(pc.Glue(pieces, "steel"))
    for body in pieces:
        body.follow([0, 1], [body.position, body.position + np.array([0, 2, 1])])
    world.simulate(12)
    assert pieces.positions[:, 1:] == pytest.approx(np.tile((1, 0.5), (4, 1)), abs=0.01)
    assert "goals" in {lines.layer for lines in world.inspect().draw("goals").lines}


def test_a_body_that_is_born_on_a_moving_track_does_not_lag():
    world = pc.World()
    body = world.add_body(CUBE, position=(15, 0, 0), birth_time=0.5, follow_strength=1)
    body.follow([0, 2], [(0, 0, 0), (60, 0, 0)])
    assert world.simulate(24).positions[12:, 0, 0] == pytest.approx(30 * np.arange(12, 25) / 24, abs=1e-3)
