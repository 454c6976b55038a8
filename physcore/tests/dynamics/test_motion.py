"""Free bodies, against mechanics."""

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, about, center, energy, matrix, run, space, spin_momentum, with_floor


def test_projectile_follows_its_parabola():
    world = pc.World()
    body = world.add_body(CUBE, linear_velocity=(3, 0, 10))
    run(world, 2)
    assert body.linear_velocity == pytest.approx([3, 0, 10 - 2 * G], abs=1e-3)
    assert body.position == pytest.approx([6, 0, 20 - 2 * G], abs=1e-4)
    assert world.time == pytest.approx(2)


def test_damping_is_exponential_and_gives_the_terminal_speed():
    world = pc.World()
    body = world.add_body(
        CUBE, linear_velocity=(10, 0, 0), angular_velocity=(0, 4, 0), linear_damping=3, angular_damping=0.5
    )
    run(world, 1)
    assert body.linear_velocity == pytest.approx([10 * np.exp(-3), 0, -G / 3 * (1 - np.exp(-3))], rel=1e-4)
    assert body.angular_velocity[1] == pytest.approx(4 * np.exp(-0.5), rel=1e-4)


@pytest.mark.parametrize("spin", [0.5, 20, 300])
def test_steady_spin_turns_by_the_true_angle(spin):
    world = space()
    body = world.add_body(pc.Sphere(1), angular_velocity=np.array([2, -1, 2]) * spin / 3)
    run(world, 0.5)
    assert matrix(body.rotation) == pytest.approx(matrix(about((2, -1, 2), spin / 2)), abs=1e-4)


def test_tumbling_keeps_angular_momentum_and_energy():
    world = space()
    body = world.add_body(pc.Box((0.2, 0.6, 1)), angular_velocity=(0.05, 5, 0))
    before, start, lowest = spin_momentum(body), energy([body]), 1
    for _ in range(600):
        world.step()
        lowest = min(lowest, matrix(body.rotation)[1, 1])
    assert lowest < -0.9, "a spin about the middle axis flips"
    assert np.linalg.norm(spin_momentum(body) - before) < 0.003 * np.linalg.norm(before)
    assert energy([body]) == pytest.approx(start, rel=1e-3)


def test_body_turns_about_its_centre_of_mass_not_its_origin():
    world = space()
    body = world.add_body(pc.Box((1, 1, 1), center=(2, 0, 0)), angular_velocity=(0, 0, np.pi))
    run(world, 1)
    assert center(body) == pytest.approx([2, 0, 0], abs=1e-6)
    assert body.position == pytest.approx([4, 0, 0], abs=1e-4)


def test_low_centre_of_mass_rights_a_ball():
    world = with_floor(friction=1)
    ball = world.add_body(
        pc.Sphere(0.5),
        position=(0, 0, 0.5),
        rotation=about((0, 1, 0), 1),
        center_of_mass=(0, 0, -0.2),
        angular_damping=4,
    )
    run(world, 12)
    assert matrix(ball.rotation)[2, 2] == pytest.approx(1, abs=1e-3)
    assert ball.position == pytest.approx([-0.5, 0, 0.5], abs=0.02)


def test_impulse_at_a_point():
    world = space()
    body = world.add_body(pc.Box((1, 2, 3)), mass=12, position=(5, 0, 0), rotation=about((0, 0, 1), np.pi / 2))
    body.apply_impulse((0, 0, 6), point=(6, 0, 0))
    assert body.linear_velocity == pytest.approx([0, 0, 0.5])
    assert body.angular_velocity == pytest.approx([0, -6 / 13, 0])
    body.apply_angular_impulse((0, 6, 10))
    assert body.angular_velocity == pytest.approx([0, 0, 2])


def test_force_acts_for_one_step():
    world = space()
    body = world.add_body(CUBE, mass=6)
    body.apply_force((360, 0, 0), point=(0, 0.5, 0))
    body.apply_torque((0, 0, 120))
    run(world, 0.1)
    assert body.linear_velocity == pytest.approx([1, 0, 0])
    assert body.angular_velocity == pytest.approx([0, 0, -1])


def test_locked_axes_hold_through_a_collision():
    world = with_floor()
    body = world.add_body(
        CUBE,
        position=(0, 0, 2),
        rotation=about((1, 1, 0), 0.5),
        linear_velocity=(1, 1, 0),
        lock_position=(False, True, False),
        lock_rotation=(True, False, True),
    )
    run(world, 3)
    turn = matrix(body.rotation) @ matrix(about((1, 1, 0), 0.5)).T
    assert body.position[1] == 0
    assert turn[1] == pytest.approx([0, 1, 0], abs=1e-6)
    assert abs(turn[0, 2]) > 0.1
    assert 0.5 < body.position[2] < 0.8


def test_one_free_axis_has_the_inertia_about_it():
    world = space()
    body = world.add_body(pc.Box((1, 2, 3)), rotation=about((1, 2, 0), 1), lock_rotation=(True, True, False))
    inertia = matrix(body.rotation) @ body.inertia @ matrix(body.rotation).T
    body.apply_torque((500, 0, 60 * inertia[2, 2]))
    world.step()
    assert body.angular_velocity == pytest.approx([0, 0, 1], abs=1e-5)


def test_speed_limit_acts_and_is_reported_once():
    world = pc.World(settings=pc.Settings(max_speed=5))
    body = world.add_body(CUBE, name="anvil")
    with pytest.warns(pc.PhyscoreWarning, match="'anvil'.*max_speed") as caught:
        run(world, 2)
    assert len(caught) == 1
    assert body.linear_velocity[2] == pytest.approx(-5)


def test_kinematic_body_keeps_its_velocity_and_ignores_gravity():
    world = with_floor()
    body = world.add_body(CUBE, kind="kinematic", linear_velocity=(1, 0, 0), angular_velocity=(0, 0, 2))
    run(world, 1)
    assert body.position == pytest.approx([1, 0, 0])
    assert body.rotation == pytest.approx(about((0, 0, 1), 2))


def test_track_is_followed_and_its_ends_are_held():
    world = space()
    body = world.add_body(pc.Box((1, 1, 1), center=(1, 0, 0)), kind="kinematic")
    body.follow([0.5, 1.5], [(1, 0, 0), (1, 4, 0)], [about((0, 0, 1), 0), -about((0, 0, 1), 2)])
    recording = world.simulate(8, fps=4)
    shares = np.clip(recording.times - 0.5, 0, 1)
    assert recording.positions[:, 0] == pytest.approx(np.array([(1, 4 * s, 0) for s in shares]))
    assert recording.rotations[:, 0] == pytest.approx(np.array([about((0, 0, 1), 2 * s) for s in shares]), abs=1e-6)
    assert not body.linear_velocity.any()
