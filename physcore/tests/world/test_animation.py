"""Keyed properties, and bodies that wait."""

import copy

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, about, run, space, with_floor


def test_released_kinematic_body_keeps_its_velocity_and_can_be_caught_again():
    world = space()
    body = world.add_body(CUBE, kind="kinematic")
    body.follow([0, 0.5], [(0, 0, 0), (2.5, 0, 0)], [about((0, 0, 1), 0), about((0, 0, 1), 3)])
    world.animate(body, "kind", [0, 0.5, 2], ["kinematic", "dynamic", "kinematic"])
    recording = world.simulate(48)
    assert recording.positions[:, 0, 0] == pytest.approx(5 * recording.times, abs=1e-4)
    assert body.angular_velocity == pytest.approx([0, 0, 6], abs=1e-3)
    world.step()
    assert (body.position.tolist(), body.linear_velocity.any()) == ([2.5, 0, 0], False)


@pytest.mark.parametrize(("smooth", "speed"), [(True, 5 + 10), (False, 10)])
def test_keyed_gravity(smooth, speed):
    world = pc.World()
    body = world.add_body(CUBE)
    world.animate(world, "gravity", [0, 1], [(0, 0, 0), (10, 0, 0)], smooth=smooth)
    run(world, 2)
    assert body.linear_velocity == pytest.approx([speed, 0, 0], abs=1e-3)


def test_keyed_friction_wakes_a_sleeper_and_keyed_mass_takes_effect():
    world = with_floor(gravity=(1, 0, -G))
    box, load = world.add_bodies(CUBE, positions=[(0, 0, 0.5), (0, 5, 5)], mass=1)
    joint = world.add_joint(pc.FixedJoint(None, load))
    world.animate(box, "friction", [0, 2], [0.5, 0], smooth=False)
    world.animate(load, "mass", [0, 4], [1, 5])
    run(world, 3)
    assert box.linear_velocity[0] == pytest.approx(1, abs=0.01)
    assert joint.force[2] == pytest.approx(4 * G, rel=0.01)


def test_keyed_field_pose_and_strength():
    world = space()
    body = world.add_body(CUBE, mass=1)
    wind = world.add_field(pc.Wind(0))
    world.animate(wind, "rotation", [0, 1], [(1, 0, 0, 0), -about((0, 1, 0), np.pi / 2)])
    world.animate(wind, "strength", [0, 1], [np.pi / 2, 0], smooth=False)
    run(world, 2)
    assert body.linear_velocity == pytest.approx([1, 0, 1], abs=1e-3)


def test_keyed_motor_limits_and_switch():
    world = pc.World()
    wheel = world.add_body(CUBE, mass=1)
    hinge = world.add_joint(pc.HingeJoint(None, wheel, axis=(0, 0, 1), motor=pc.Motor(max_force=5)))
    world.animate(hinge, "motor.speed", [0, 2], [0, 4])
    world.animate(hinge, "limits", [0, 2, 3], [(-np.inf, np.inf), (0, 4.5), (0, 3.5)])
    world.animate(hinge, "enabled", [0, 4], [True, False])
    run(world, 1)
    assert hinge.angle == pytest.approx(1, abs=0.02)
    twin = copy.deepcopy(world)
    run(world, 3)
    assert hinge.angle == pytest.approx(3.5, abs=0.01)
    run(world, 1)
    run(twin, 4)
    assert wheel.linear_velocity[2] == pytest.approx(-G, abs=1e-3)
    assert (twin.positions == world.positions).all()


def test_keys_can_be_dropped_and_lapse_with_their_target():
    world = space()
    first, second = world.add_bodies(CUBE, positions=[(0, 0, 0), (5, 0, 0)])
    for body in (first, second):
        world.animate(body, "mass", [0, 2], [1, 3])
    run(world, 1)
    world.stop_animating(first, "mass")
    world.remove_body(second)
    run(world, 1)
    assert first.mass == pytest.approx(2, abs=0.01)


def test_body_is_held_until_its_time_and_then_sets_off():
    world = pc.World()
    bodies = world.add_bodies(CUBE, positions=[(0, 0, 0), (0, 5, 0)], linear_velocity=(2, 0, 0), release_times=[1, 1.5])
    world.add_body(pc.Sphere(0.2), position=(0, 0, 1))
    run(world, 1)
    assert bodies.positions.tolist() == [[0, 0, 0], [0, 5, 0]]
    world.remove_body(world.bodies[2])
    run(world, 1)
    assert bodies.linear_velocities == pytest.approx(np.array([(2, 0, -G), (2, 0, -G / 2)]), abs=1e-3)


@pytest.mark.parametrize("kind", ["dynamic", "kinematic"])
def test_unsound_wall_stands_asleep_until_hit_and_then_wakes_as_far_as_it_touches(kind):
    world = with_floor(sleeping=False)
    wall = world.add_bodies(CUBE, positions=[(0, 0.45 * z, z + 0.5) for z in range(5)], asleep=True)
    lamp = world.add_body(CUBE, position=(0, 9, 9), asleep=True)
    shade = world.add_body(CUBE, position=(0, -9, 9), asleep=True)
    world.add_joint(pc.DistanceJoint(wall[4], shade, rope=True))
    world.add_body(pc.Sphere(0.3), position=(-5, 0, 0.5), linear_velocity=(4, 0, 0), gravity_scale=0, kind=kind)
    start = world.positions
    run(world, 1)
    assert (world.positions[1:8] == start[1:8]).all()
    events = world.simulate(24).events
    assert events.wake["body"].tolist() == [1, 2, 3, 4, 5, shade.index]
    assert np.ptp(events.wake["time"]) == 0
    assert wall[4].position[2] < 4
    assert lamp.is_sleeping
    lamp.apply_impulse((1, 0, 0))
    run(world, 1)
    assert lamp.linear_velocity[2] == pytest.approx(-G, abs=1e-3)


def test_keys_towards_an_infinite_limit_hold_and_a_motor_may_come_and_go():
    world = space()
    hinge = world.add_joint(pc.HingeJoint(None, world.add_body(CUBE), axis=(0, 0, 1), motor=pc.Motor()))
    world.animate(hinge, "limits", [0, 1], [(0, 1), (5, np.inf)])
    world.animate(hinge, "motor", [0, 0.2, 0.4], [pc.Motor(), None, pc.Motor()])
    world.animate(hinge, "motor.speed", [0, 1], [0, 1])
    run(world, 0.8)
    assert (hinge.limits, hinge.motor.speed) == ((0, 1), pytest.approx(0.8, abs=0.01))


def test_timed_release_is_a_wake_event():
    world = pc.World()
    world.add_body(CUBE, release_time=0.5)
    assert world.simulate(24).events.wake.tolist() == [(pytest.approx(0.5 + 1 / 72), 0)]
