"""Gears and pulleys, against mechanics."""

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, about, energy, run, space

X, Y, Z = np.eye(3)


def wheel(world, x, moment=1.0, carrier=None, **options):
    body = world.add_body(position=(x, 0, 0), mass=1, inertia=moment * np.eye(3))
    return world.add_joint(pc.HingeJoint(carrier, body, axis=Z, **options))


@pytest.mark.parametrize("ratio", [-1, 3, -0.02, 50])
def test_a_motor_meets_the_inertia_that_the_gears_reflect(ratio):
    world = space()
    a, b = wheel(world, 0, 2, motor=pc.Motor(speed=1e4, max_force=10)), wheel(world, 1, 0.5)
    gear = world.add_joint(pc.GearJoint(a, b, ratio=ratio))
    run(world, 2)
    rate = 10 / (2 + 0.5 * ratio**2)
    assert a.angle == pytest.approx(2 * rate, rel=0.01)
    assert b.angle == pytest.approx(ratio * a.angle, rel=1e-4)
    assert gear.torque == pytest.approx(0.5 * ratio * rate * Z, rel=0.01, abs=1e-6)


def test_a_train_of_gears_lifts_a_rack_with_the_torque_that_statics_gives():
    world = pc.World()
    shafts = [wheel(world, i, 1e-3) for i in range(4)]
    rack = world.add_joint(pc.SliderJoint(None, world.add_body(CUBE, position=(9, 0, 0), mass=5000), axis=Z))
    for a, b, ratio in zip(shafts, [*shafts[1:], rack], (-0.1, -0.1, 0.2, 0.05), strict=True):
        world.add_joint(pc.GearJoint(a, b, ratio=ratio))
    shafts[0].motor = pc.Motor(speed=100)
    run(world, 2)
    assert rack.offset == pytest.approx(200 * 1e-4, rel=0.02)
    assert shafts[0].torque[2] == pytest.approx(5000 * G * 1e-4, rel=0.01)


def test_a_nut_runs_down_a_screw_as_its_inertia_allows():
    world, lead = pc.World(), 0.05
    carriage = world.add_body(mass=0.5)
    nut = world.add_body(pc.Cylinder(0.1, 0.05), mass=2)
    slide = world.add_joint(pc.SliderJoint(None, carriage, axis=Z))
    turn = world.add_joint(pc.HingeJoint(carriage, nut, axis=Z))
    world.add_joint(pc.GearJoint(turn, slide, ratio=lead))
    run(world, 1)
    assert slide.offset == pytest.approx(-0.5 * G * 2.5 / (2.5 + 0.01 / lead**2), rel=0.01)
    assert turn.angle == pytest.approx(slide.offset / lead, rel=1e-3)


def test_an_animated_wheel_drives_another_and_wakes_it():
    world = pc.World()
    a, b = wheel(world, 0), wheel(world, 1)
    a.body_b.kind = "kinematic"
    world.add_joint(pc.GearJoint(a, b, ratio=-2))
    assert world.run_until_rest(2)
    a.body_b.angular_velocity = 5 * Z
    run(world, 3)
    assert b.angle == pytest.approx(-30, abs=0.01)


def test_gears_engage_change_ratio_and_let_go_without_a_jump():
    world = space()
    a, b = wheel(world, 0, motor=pc.Motor(speed=2)), wheel(world, 1)
    gear = world.add_joint(pc.GearJoint(a, b, enabled=False))
    changes = [(gear, "enabled", True), (gear, "ratio", -3), (a, "enabled", False)]
    run(world, 1)
    for (joint, name, value), turned in zip(changes, (2, -6, -6), strict=True):
        setattr(joint, name, value)
        before = b.angle
        run(world, 1)
        assert b.angle - before == pytest.approx(turned, abs=0.1)
    a.body_b.angular_velocity = 0 * Z
    world.step()
    assert b.body_b.angular_velocity[2] == pytest.approx(-6, abs=0.01)


@pytest.mark.parametrize(("strength", "breaks"), [(4, True), (6, False)])
def test_a_gear_breaks_at_its_rating(strength, breaks):
    world = space()
    a, b = wheel(world, 0, motor=pc.Motor(speed=99, max_force=10)), wheel(world, 1)
    gear = world.add_joint(pc.GearJoint(a, b, break_torque=strength))
    assert world.simulate(12).events.joint_break["joint"].tolist() == [gear.index] * breaks


def test_a_gear_acts_on_a_net_too():
    world, side = space(), 16
    knots = world.add_bodies(CUBE, positions=[(i, j, 0) for i, j in np.ndindex(side, side)], mass=1, mask=0)
    for a, b in [(k, k + step) for k in range(side**2) for step in (1, side)]:
        if b < side**2 and (b - a == side or b % side):
            world.add_joint(pc.BallJoint(knots[a], knots[b], anchor=(knots[a].position + knots[b].position) / 2))
    a, b = wheel(world, 0, 0.1, knots[0], motor=pc.Motor(speed=3, max_force=1)), wheel(world, 1, 0.1, knots[side])
    world.add_joint(pc.GearJoint(a, b, ratio=-2))
    run(world, 2)
    assert a.angle > 3
    assert b.angle == pytest.approx(-2 * a.angle, abs=0.01)


@pytest.mark.parametrize(
    ("masses", "ratio", "friction"), [((2, 3), 1, 0), ((1, 5), 2, 0), ((1e4, 1), 1, 0), ((2, 3), 1, 4)]
)
def test_weights_on_a_pulley_fall_as_atwood_s(masses, ratio, friction):
    world = pc.World()
    a, b = world.add_bodies(CUBE, positions=[(-1, 0, 0), (1, 0, 0)], masses=masses)
    rope = pc.PulleyJoint(a, b, pulley_a=(-1, 0, 9), pulley_b=(1, 0, 7), ratio=ratio, friction=friction)
    world.add_joint(rope)
    run(world, 1)
    fall = (G * (masses[1] - ratio * masses[0]) - friction) / (masses[1] + ratio**2 * masses[0])
    assert world.positions[:, 2] == pytest.approx([ratio * fall / 2, -fall / 2], rel=0.01)
    assert rope.force[2] == pytest.approx(masses[1] * (G - fall), rel=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_swinging_weights_keep_their_energy_and_their_rope(seed):
    rng, world = np.random.default_rng(seed), pc.World()
    places = rng.normal(size=(2, 3)) * 0.8 + ((-3, 0, 0), (3, 0, 0))
    a, b = world.add_bodies(pc.Box((0.4, 0.3, 0.5)), positions=places, masses=rng.uniform(2, 2.2, 2))
    hooks = {"anchor_a": places[0] + 0.25 * Z, "anchor_b": places[1] + 0.25 * Z}
    rope = world.add_joint(pc.PulleyJoint(a, b, pulley_a=(-3, 0, 4), pulley_b=(3, 0, 4), **hooks))
    start, most = energy([a, b], world.gravity), 0
    for _ in range(150):
        world.step()
        most = max(most, energy([a, b]))
        assert rope.spans.sum() == pytest.approx(rope.length, abs=1e-3)
    assert energy([a, b], world.gravity) == pytest.approx(start, abs=0.02 * most)


def test_a_slack_rope_lets_both_fall_until_it_is_taut():
    world = pc.World()
    a, b = world.add_bodies(CUBE, positions=[(-1, 0, 0), (1, 0, 0)], rotations=about(X, 0.3))
    world.add_joint(pc.PulleyJoint(a, b, pulley_a=(-1, 0, 2), pulley_b=(1, 0, 2), length=6, friction=50))
    run(world, 0.4)
    assert world.positions[:, 2] == pytest.approx([-0.08 * G] * 2, rel=0.01)
    assert world.run_until_rest(3)
    assert world.positions[:, 2] == pytest.approx([-1, -1], abs=0.01)


ROPES = {
    "distance": lambda load: pc.DistanceJoint(None, load, anchor_a=9 * Z, rope=True),
    "pulley": lambda load: pc.PulleyJoint(None, load, pulley_a=9 * Z, pulley_b=9 * Z, anchor_a=X),
}


@pytest.mark.parametrize("speed", [2, -1])
@pytest.mark.parametrize("rope", ROPES)
def test_a_keyed_length_is_a_winch(rope, speed):
    world = pc.World()
    load = world.add_body(pc.Box((0.2, 0.2, 0.2)), mass=100)
    joint = world.add_joint(ROPES[rope](load))
    world.animate(joint, "length", [0, 2], [joint.length, joint.length - 2 * speed])
    run(world, 0.5)
    with pc.Monitor(world) as monitor:
        for _ in range(30):
            world.step()
            assert (load.linear_velocity[2], joint.force[2]) == pytest.approx((speed, 100 * G), rel=0.02)
    assert load.position[2] == pytest.approx(speed, abs=0.003)
    assert not monitor.report().problems


@pytest.mark.parametrize("rope", ROPES)
def test_a_rope_that_is_shortened_at_once_throws_nothing(rope):
    world = pc.World()
    load = world.add_body(CUBE)
    world.add_joint(ROPES[rope](load)).length -= 0.5
    assert world.simulate(24).positions[:, 0, 2].max() == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("mass", [3, 100])
def test_a_weight_stops_at_its_pulley(mass):
    world = pc.World()
    a, b = world.add_bodies(pc.Box((0.2, 0.2, 0.2)), positions=[-X, X], masses=(1, mass))
    world.add_joint(pc.PulleyJoint(a, b, pulley_a=Z - X, pulley_b=Z + X))
    assert not world.simulate(72).report.problems
    assert (a.position[2], b.position[2]) == pytest.approx((0.95, -0.95), abs=0.02)
