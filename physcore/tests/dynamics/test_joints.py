"""Joints, against mechanics."""

import math

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, about, angular_momentum, energy, matrix, momentum, run, space, with_floor

BALL = pc.Sphere(0.1)
BAR = pc.Box((1, 0.1, 0.1))
X, Y, Z = np.eye(3)


def trace(world, seconds, read):
    values = []
    for _ in range(round(seconds / world.timestep)):
        world.step()
        values.append(read())
    return np.array(values)


def period(values, timestep):
    rising = np.flatnonzero((values[:-1] < 0) & (values[1:] >= 0))
    return np.diff(rising + values[rising] / (values[rising] - values[rising + 1])).mean() * timestep


PIVOTS = {
    "ball": lambda bob: pc.BallJoint(None, bob, anchor=(0, 0, 0)),
    "hinge": lambda bob: pc.HingeJoint(bob, None, anchor=(0, 0, 0), axis=Y),
    "generic": lambda bob: pc.GenericJoint(None, bob, anchor=(0, 0, 0), turn_y="free"),
    "rod": lambda bob: pc.DistanceJoint(None, bob),
    "rope": lambda bob: pc.DistanceJoint(None, bob, rope=True),
}


@pytest.mark.parametrize("pivot", PIVOTS)
def test_pendulum_period(pivot):
    world = pc.World()
    bob = world.add_body(BALL, position=(2 * np.sin(0.1), 0, -2 * np.cos(0.1)))
    world.add_joint(PIVOTS[pivot](bob))
    swing = trace(world, 12, lambda: bob.position[0])
    assert period(swing, world.timestep) == pytest.approx(2 * np.pi * np.sqrt(2 / G), rel=0.003)


@pytest.mark.parametrize("pivot", PIVOTS)
def test_wide_swing_keeps_its_height(pivot):
    world = pc.World()
    bob = world.add_body(BALL, position=(np.sin(1.4), 0, -np.cos(1.4)))
    world.add_joint(PIVOTS[pivot](bob))
    heights = trace(world, 20, lambda: bob.position[2])
    assert heights[-150:].max() == pytest.approx(-np.cos(1.4), abs=0.01)


SPRINGS = {
    "distance": lambda load: pc.DistanceJoint(None, load, length=1.5, compliance=1 / 200),
    "slider": lambda load: pc.SliderJoint(None, load, axis=Z, spring=pc.Spring(200, rest=0.5)),
    "generic": lambda load: pc.GenericJoint(None, load, z=pc.Axis(spring=pc.Spring(200, rest=0.5)), turn_y="free"),
}


@pytest.mark.parametrize("spring", SPRINGS)
@pytest.mark.parametrize("timestep", [1 / 60, 1 / 240])
def test_spring_rest_length_frequency_and_amplitude(spring, timestep):
    world = space(timestep=timestep)
    load = world.add_body(BALL, position=(0, 0, -2), mass=2)
    world.add_joint(SPRINGS[spring](load))
    stretch = trace(world, 4, lambda: -1.5 - load.position[2])
    assert period(stretch, timestep) == pytest.approx(2 * np.pi / 10, rel=0.002)
    assert stretch[-round(0.7 / timestep) :].max() == pytest.approx(0.5, rel=0.01)
    load.linear_damping = 10
    run(world, 4)
    assert load.position[2] == pytest.approx(-1.5, abs=1e-3)


@pytest.mark.parametrize("stiffness", [500, 1e9])
def test_damped_spring_sags_by_weight_over_stiffness(stiffness):
    world = pc.World()
    load = world.add_body(BALL, position=(0, 0, -1), mass=3)
    joint = world.add_joint(pc.DistanceJoint(None, load, compliance=1 / stiffness, damping=60))
    run(world, 4)
    assert joint.distance - 1 == pytest.approx(3 * G / stiffness, rel=0.01, abs=1e-6)


def test_torsion_spring_acts_on_the_inertia_about_the_hinge():
    world = space()
    bar = world.add_body(BAR, position=(0.5, 0, 0), mass=3)
    hinge = world.add_joint(pc.HingeJoint(None, bar, anchor=(0, 0, 0), axis=Z, spring=pc.Spring(25, rest=0.2)))
    inertia = bar.inertia[2, 2] + 3 / 4
    assert period(trace(world, 6, lambda: hinge.angle - 0.2), 1 / 60) == pytest.approx(
        2 * np.pi * np.sqrt(inertia / 25), rel=0.005
    )


def test_slack_rope_and_bungee_do_not_push():
    for compliance in (0, 1e-3):
        world = space()
        ball = world.add_body(BALL, position=(1, 0, 0), linear_velocity=(-1, 0, 0), mass=1)
        rope = world.add_joint(pc.DistanceJoint(None, ball, rope=True, compliance=compliance))
        run(world, 1.5)
        assert ball.position == pytest.approx([-0.5, 0, 0], abs=1e-4)
        assert trace(world, 1, lambda rope=rope: rope.distance).max() == pytest.approx(1 + compliance**0.5, abs=2e-3)


def test_each_link_of_a_hanging_chain_reports_the_weight_below():
    world = pc.World()
    links = world.add_bodies(BALL, positions=[(0, 0, -0.3 * i - 0.15) for i in range(4)], masses=[1, 2, 3, 4])
    joints = [
        world.add_joint(pc.BallJoint(links[i - 1] if i else None, links[i], anchor=(0, 0, -0.3 * i))) for i in range(4)
    ]
    run(world, 3)
    assert np.array([joint.force for joint in joints]) == pytest.approx(
        np.outer([10, 9, 7, 4], G * Z), rel=0.01, abs=1e-3
    )
    assert links.is_sleeping.all()


def test_fixed_joint_reports_the_bending_moment():
    world = pc.World()
    bar = world.add_body(BAR, position=(0.5, 0, 0), mass=4)
    joint = world.add_joint(pc.FixedJoint(None, bar, anchor=(0, 0, 0)))
    run(world, 1)
    assert joint.force == pytest.approx(4 * G * Z, abs=0.01)
    assert joint.torque == pytest.approx(-2 * G * Y, abs=0.01)
    assert bar.position == pytest.approx([0.5, 0, 0], abs=2e-4)


@pytest.mark.parametrize(("share", "lifts"), [(1.01, True), (0.99, False)])
def test_motor_stalls_at_its_torque(share, lifts):
    world = pc.World()
    bar = world.add_body(BAR, position=(0.5, 0, 0), mass=4)
    hinge = world.add_joint(
        pc.HingeJoint(None, bar, anchor=(0, 0, 0), axis=-Y, motor=pc.Motor(speed=1, max_force=2 * G * share))
    )
    run(world, 0.5)
    assert (hinge.angle > 0) == lifts
    assert hinge.torque @ -Y == pytest.approx(2 * G * share, rel=1e-3)


def test_hinge_counts_whole_turns_up_to_a_far_limit():
    world = space()
    frame, wheel = world.add_body(CUBE, kind="static", rotation=about((1, 2, 3), 1)), world.add_body(CUBE)
    hinge = world.add_joint(
        pc.HingeJoint(frame, wheel, axis=(1, 1, 0), motor=pc.Motor(speed=-20, max_force=1e6), limits=(-50, 1))
    )
    run(world, 2)
    assert hinge.angle == pytest.approx(-40, abs=0.1)
    assert wheel.angular_velocity == pytest.approx(-20 * np.array([1, 1, 0]) / 2**0.5, abs=1e-3)
    hinge.motor = pc.Motor(speed=-20, max_force=1e4)
    run(world, 1)
    assert hinge.angle == pytest.approx(-50, abs=0.01)


@pytest.mark.parametrize("max_force", [20, math.inf])
def test_position_motor_arrives_and_holds_a_load(max_force):
    world = pc.World()
    lift = world.add_body(CUBE, mass=1)
    slider = world.add_joint(pc.SliderJoint(None, lift, axis=Z, motor=pc.Motor(target=2, speed=3, max_force=max_force)))
    path = trace(world, 3, lambda: slider.offset)
    assert np.diff(path).max() == pytest.approx(3 / 60, rel=0.01)
    assert (path.max(), path[-1]) == pytest.approx((2, 2), abs=0.01)


def test_slider_runs_down_its_rail_to_the_limit():
    world = pc.World()
    block = world.add_body(CUBE)
    slider = world.add_joint(pc.SliderJoint(None, block, axis=(3, 0, -4), anchor=(0, 2, 0), limits=(-1, 5)))
    run(world, 1)
    assert block.linear_velocity == pytest.approx(0.8 * G * np.array([0.6, 0, -0.8]), abs=0.01)
    run(world, 1)
    assert slider.offset == pytest.approx(5, abs=2e-3)
    assert matrix(block.rotation) == pytest.approx(np.eye(3), abs=5e-3)


def test_bead_on_a_turning_rod_flies_out_as_cosh():
    world = space()
    rod, bead = world.add_body(BAR, kind="kinematic", angular_velocity=2 * Z), world.add_body(BALL, position=X)
    bead.linear_velocity, bead.angular_velocity = 2 * Y, 2 * Z
    slider = world.add_joint(pc.SliderJoint(rod, bead, axis=X))
    run(world, 1)
    assert 1 + slider.offset == pytest.approx(np.cosh(2), rel=0.01)


def test_piston_slides_and_turns_but_does_not_tilt():
    world = space()
    rod = world.add_body(CUBE, linear_velocity=(1, 2, 3), angular_velocity=(4, 5, 6))
    piston = world.add_joint(pc.PistonJoint(None, rod, axis=Y, twist=(-1, 8)))
    run(world, 1)
    assert (piston.offset, piston.angle) == pytest.approx((2, 5), abs=0.01)
    run(world, 1)
    assert (piston.offset, piston.angle) == pytest.approx((4, 8), abs=0.01)
    assert matrix(rod.rotation) @ Y == pytest.approx(Y, abs=1e-3)


def test_motor_joint_drives_a_hinge_and_the_body_it_pushes_against():
    world = space()
    a, b = world.add_bodies(CUBE, positions=[(0, 0, 0), (0, 0, 1)], masses=[3, 1])
    world.add_joint(pc.HingeJoint(a, b, axis=Z))
    world.add_joint(pc.MotorJoint(a, b, axis=Z, angular=pc.Motor(speed=4, max_force=10)))
    run(world, 1)
    assert world.angular_velocities == pytest.approx(np.outer([-1, 3], Z), abs=1e-3)


@pytest.mark.parametrize("heading", [0, 1, 2.5, 4])
def test_cone_and_twist_limits(heading):
    world = pc.World(gravity=(G * np.cos(heading), G * np.sin(heading), 0))
    limb = world.add_body(pc.Box((0.2, 0.2, 1)), position=(0, 0, -0.5), angular_damping=3)
    world.add_joint(pc.BallJoint(None, limb, anchor=(0, 0, 0), cone=0.6, twist=(-0.2, 0.3)))
    for _ in range(300):
        limb.apply_torque(matrix(limb.rotation) @ Z)
        world.step()
    swing = about((np.sin(heading), -np.cos(heading), 0), 0.6)
    assert matrix(limb.rotation) == pytest.approx(matrix(swing) @ matrix(about(Z, 0.3)), abs=0.01)


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("sign", [1, -1])
def test_generic_joint_limits_each_axis_of_its_own_frame(axis, sign):
    world, frame = space(), about((1, 2, 3), 0.9)
    body, direction = world.add_body(CUBE, mass=1), matrix(frame)[:, axis] * sign
    limits = dict.fromkeys(["x", "y", "z", "turn_x", "turn_y", "turn_z"], (-0.2, 0.5))
    world.add_joint(pc.GenericJoint(None, body, rotation=frame, **limits))
    for _ in range(90):
        body.apply_force(direction)
        body.apply_torque(direction)
        world.step()
    reach = 0.5 if sign > 0 else 0.2
    assert body.position == pytest.approx(direction * reach, abs=2e-3)
    assert matrix(body.rotation) == pytest.approx(matrix(about(direction, reach)), abs=2e-3)


@pytest.mark.parametrize("seed", range(6))
def test_free_jointed_system_keeps_momentum_and_gains_no_energy(seed):
    rng = np.random.default_rng(seed)
    world = space()
    bodies = world.add_bodies(
        pc.Box((0.8, 0.4, 0.3)),
        positions=np.outer(range(6), X),
        masses=rng.uniform(1, 3, 6),
        linear_velocities=rng.normal(size=(6, 3)) + Y,
        angular_velocities=rng.normal(size=(6, 3)),
        mask=0,
    )
    world.add_joint(pc.BallJoint(bodies[0], bodies[1], anchor=0.5 * X, cone=1, axis=X))
    world.add_joint(pc.HingeJoint(bodies[1], bodies[2], anchor=1.5 * X, axis=rng.normal(size=3)))
    world.add_joint(pc.SliderJoint(bodies[2], bodies[3], axis=rng.normal(size=3), limits=(-0.3, 0.3)))
    world.add_joint(pc.FixedJoint(bodies[3], bodies[4]))
    world.add_joint(pc.DistanceJoint(bodies[4], bodies[5], anchor_a=4.3 * X))
    linear, angular, before = momentum(bodies), angular_momentum(bodies), energy(bodies)
    run(world, 5)
    assert np.linalg.norm(momentum(bodies) - linear) < 1e-3 * np.linalg.norm(linear)
    assert np.linalg.norm(angular_momentum(bodies) - angular) < 0.01 * np.linalg.norm(angular)
    assert energy(bodies) < before


@pytest.mark.parametrize("timestep", [1 / 60, 1 / 240])
@pytest.mark.parametrize("substeps", [4, 16])
@pytest.mark.parametrize(("rating", "breaks"), [(1.05, False), (0.95, True)])
@pytest.mark.parametrize("by", ["force", "torque"])
def test_joint_breaks_at_its_rating(timestep, substeps, rating, breaks, by):
    world = pc.World(timestep=timestep, settings=pc.Settings(substeps=substeps))
    bar = world.add_body(BAR, position=(0.5, 0, 0), mass=4)
    if by == "force":
        joint = pc.BallJoint(None, bar, anchor=(0.5, 0, 0.2), break_force=4 * G * rating)
    else:
        joint = pc.FixedJoint(None, bar, anchor=(0, 0, 0), break_torque=2 * G * rating)
    world.add_joint(joint)
    events = world.simulate(60, fps=60).events.joint_break
    assert (joint.is_broken, bar.position[2] < -1, len(events)) == (breaks, breaks, breaks)
    if breaks:
        assert events["joint"][0] == joint.index
        assert np.linalg.norm(events[by][0]) == pytest.approx(getattr(joint, f"break_{by}"), rel=0.02)


@pytest.mark.parametrize("timestep", [1 / 60, 1 / 240])
def test_a_blow_loses_only_what_the_joint_could_bear(timestep):
    world = space(timestep=timestep)
    body = world.add_body(CUBE, mass=1)
    joint = world.add_joint(pc.FixedJoint(None, body, break_force=100))
    body.apply_impulse(10 * X)
    run(world, 0.1)
    assert body.linear_velocity[0] == pytest.approx(10 - 100 * world.settings.break_time, abs=0.25)
    joint.break_force = math.inf
    joint.mend()
    run(world, 1)
    assert body.position == pytest.approx([0, 0, 0], abs=1e-3)


def test_switching_retuning_and_removing():
    world = with_floor()
    ball = world.add_body(BALL, position=(0, 0, 3))
    rope = world.add_joint(pc.DistanceJoint(None, ball, anchor_a=(0, 0, 4), rope=True))
    run(world, 2)
    assert ball.is_sleeping
    rope.length = 2
    run(world, 2)
    assert ball.position[2] == pytest.approx(2, abs=1e-3)
    rope.enabled = False
    run(world, 0.2)
    assert ball.linear_velocity[2] == pytest.approx(-0.2 * G, abs=1e-3)
    rope.enabled = True
    run(world, 2)
    assert ball.position[2] == pytest.approx(2, abs=1e-3)
    world.remove_joint(rope)
    run(world, 1)
    assert ball.position[2] == pytest.approx(0.1, abs=1e-3)


def test_a_motor_that_is_taken_off_stops_pushing():
    world = space()
    wheel = world.add_body(CUBE, mass=6)
    hinge = world.add_joint(pc.HingeJoint(None, wheel, axis=Z, motor=pc.Motor(speed=100, max_force=1)))
    run(world, 1)
    hinge.motor = None
    run(world, 1)
    assert wheel.angular_velocity[2] == pytest.approx(1, abs=1e-3)


def test_removing_a_body_removes_its_joints():
    world = pc.World()
    hook, load = world.add_body(CUBE, kind="static"), world.add_body(CUBE, position=-Z)
    joint = world.add_joint(pc.FixedJoint(hook, load, name="glue"))
    run(world, 2)
    world.remove_body(hook)
    run(world, 1)
    assert load.linear_velocity[2] == pytest.approx(-G, abs=1e-3)
    with pytest.raises(pc.RemovedError, match="FixedJoint 'glue'"):
        joint.enabled = True


def test_kinematic_body_wakes_and_pulls_a_sleeper():
    world = pc.World()
    crane, load = world.add_body(CUBE, kind="kinematic"), world.add_body(CUBE, position=-3 * Z)
    world.add_joint(pc.DistanceJoint(crane, load))
    crane.follow([2, 3], [0 * Z, Z])
    run(world, 1.9)
    assert load.is_sleeping
    run(world, 2)
    assert load.position[2] == pytest.approx(-2, abs=1e-3)


def test_collision_between_the_two_bodies_is_optional():
    world = pc.World()
    base, top = world.add_body(CUBE, kind="static"), world.add_body(CUBE, position=Z)
    slider = world.add_joint(pc.SliderJoint(base, top, axis=Z, limits=(-0.5, 0), collide=True))
    run(world, 2)
    assert slider.offset == pytest.approx(0, abs=1e-3)
    slider.collide = False
    run(world, 1)
    assert slider.offset == pytest.approx(-0.5, abs=1e-3)


def test_body_with_more_joints_than_colors():
    world = pc.World()
    platform = world.add_body(pc.Box((20, 20, 1)), mass=1e4)
    mount = world.add_joint(pc.FixedJoint(None, platform))
    for i in range(100):
        ball = world.add_body(BALL, position=(i % 10 - 4.5, i // 10 - 4.5, -2), mass=10)
        world.add_joint(pc.BallJoint(platform, ball, anchor=ball.position + Z))
    run(world, 2)
    assert mount.force[2] == pytest.approx(1.1e4 * G, rel=1e-3)


@pytest.mark.parametrize("motor", [pc.Motor(speed=2), pc.Motor(speed=2, max_force=1e4), pc.Motor(target=2)])
def test_a_motor_however_strong_stops_at_its_limit(motor):
    world = pc.World()
    hinge = world.add_joint(pc.HingeJoint(None, world.add_body(CUBE, mass=1), axis=Z, limits=(-1, 1), motor=motor))
    run(world, 2)
    assert hinge.angle == pytest.approx(1, abs=1e-3)


def test_a_strong_press_does_not_push_through_the_floor():
    world = with_floor()
    press = world.add_body(CUBE, position=Z)
    world.add_joint(pc.SliderJoint(None, press, axis=Z, motor=pc.Motor(speed=-1, max_force=1e7)))
    run(world, 3)
    assert press.position[2] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("locks", ["position", "rotation", "both"])
def test_locks_that_a_hinge_makes_redundant_change_nothing(axis, locks):
    along, arm, down = np.roll(np.eye(3), -axis, axis=0)
    angles = []
    for is_locked in (False, True):
        world = pc.World(gravity=G * down)
        body = world.add_body(CUBE, position=2 * arm)
        body.lock_position = along * (is_locked and locks != "rotation")
        body.lock_rotation = (1 - along) * (is_locked and locks != "position")
        hinge = world.add_joint(pc.HingeJoint(None, body, axis=along, anchor=(0, 0, 0)))
        run(world, 1)
        angles.append(hinge.angle)
    assert angles == pytest.approx([2.03, 2.03], abs=0.1)
    assert angles[1] == pytest.approx(angles[0], abs=0.01)


def test_generic_wheel_steers_while_it_spins():
    world = space()
    wheel = world.add_body(pc.Sphere(0.4), angular_velocity=10 * Y)
    world.add_joint(
        pc.GenericJoint(None, wheel, turn_y="free", turn_z=pc.Axis((-0.6, 0.6), motor=pc.Motor(target=0.3, speed=1)))
    )
    run(world, 2)
    assert wheel.angular_velocity == pytest.approx(10 * matrix(about(Z, 0.3)) @ Y, abs=0.05)


def test_joint_recovers_from_half_a_turn():
    world = space()
    a, b = world.add_bodies(CUBE, positions=[0 * X, 2 * X])
    world.add_joint(pc.SliderJoint(a, b, axis=Y))
    world.step()
    b.rotation = about(Z, np.pi)
    run(world, 2)
    assert matrix(a.rotation) == pytest.approx(matrix(b.rotation), abs=1e-3)
    assert np.abs(world.linear_velocities).max() < 5
