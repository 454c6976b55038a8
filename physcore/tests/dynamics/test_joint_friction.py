"""Friction in joints, against Coulomb's law."""

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, matrix, run, space

X, Y, Z = np.eye(3)
TURNING = {
    "hinge": lambda body, axis: pc.HingeJoint(None, body, axis=axis),
    "ball": lambda body, axis: pc.BallJoint(None, body, anchor=(0, 0, 0)),
    "piston": lambda body, axis: pc.PistonJoint(body, None, axis=axis),
    "motor": lambda body, axis: pc.MotorJoint(None, body, axis=axis),
    "generic": lambda body, axis: pc.GenericJoint(None, body, turn_x="free", turn_y="free", turn_z="free"),
}
SLIDING = {
    "slider": lambda body, axis: pc.SliderJoint(None, body, axis=axis),
    "piston": TURNING["piston"],
    "motor": TURNING["motor"],
    "generic": lambda body, axis: pc.GenericJoint(None, body, x="free", y="free", z="free"),
    "spring": lambda body, axis: pc.DistanceJoint(None, body, anchor_a=-axis, compliance=1e9),
}


def direction(seed):
    axis = np.random.default_rng(seed).normal(size=3)
    return axis / np.linalg.norm(axis)


@pytest.mark.parametrize(
    ("make", "velocity"),
    [(make, "angular_velocity") for make in TURNING.values()]
    + [(make, "linear_velocity") for make in SLIDING.values()],
)
@pytest.mark.parametrize("seed", range(2))
def test_it_slows_a_body_evenly_in_any_direction_and_then_holds_it(make, velocity, seed):
    world, axis = space(), direction(seed)
    body = world.add_body(mass=3, inertia=3 * np.eye(3), **{velocity: 4 * axis})
    joint = world.add_joint(make(body, axis))
    joint.friction = 6
    run(world, 1)
    assert getattr(body, velocity) == pytest.approx(2 * axis, abs=0.02)
    assert np.linalg.norm([joint.force, joint.torque]) == pytest.approx(6, rel=0.01)
    run(world, 1.1)
    assert getattr(body, velocity) == pytest.approx(0 * axis, abs=1e-4)


def test_a_pair_gives_the_force_and_the_torque_apart():
    world = space()
    body = world.add_body(mass=1, inertia=np.eye(3), linear_velocity=5 * Z, angular_velocity=5 * Z)
    world.add_joint(pc.PistonJoint(None, body, axis=Z, friction=(1, 3)))
    run(world, 1)
    assert (body.linear_velocity[2], body.angular_velocity[2]) == pytest.approx((4, 2), abs=0.02)


@pytest.mark.parametrize(("share", "holds"), [(1.05, True), (0.95, False)])
@pytest.mark.parametrize("seed", range(3))
def test_a_bent_arm_holds_its_pose_if_each_joint_can_bear_what_lies_beyond(seed, share, holds):
    rng, world = np.random.default_rng(seed), pc.World(sleeping=False)
    pins = np.cumsum(rng.normal(size=(6, 3)) * 0.3, axis=0)
    links = world.add_bodies(positions=(pins[1:] + pins[:-1]) / 2, masses=rng.uniform(0.5, 9, 5))
    start = world.positions
    for i, (a, b) in enumerate(zip([None, *links], links, strict=False)):
        moment = np.linalg.norm(np.cross(links.masses[i:] @ (start[i:] - pins[i]), G * Z))
        world.add_joint(pc.BallJoint(a, b, anchor=pins[i], friction=share * moment))
    run(world, 2)
    assert (np.abs(world.positions - start).max() < 0.003) == holds


def test_a_pendulum_loses_the_same_angle_in_each_swing():
    world, torque = pc.World(), 0.01 * G
    bob = world.add_body(position=(np.sin(0.2), 0, -np.cos(0.2)), mass=1)
    world.add_joint(pc.BallJoint(None, bob, anchor=(0, 0, 0), friction=torque))
    x = world.simulate(300, fps=60).positions[:, 0, 0]
    assert [x[100:140].max(), x[220:260].max()] == pytest.approx([0.16, 0.12], abs=0.003)
    assert world.run_until_rest(15)


def test_it_stiffens_a_net_too():
    droops = []
    for friction in (0, 200):
        world, side = pc.World(), 16
        knots = world.add_bodies(CUBE, positions=[(i, j, 0) for i, j in np.ndindex(side, side)], mass=0.1, mask=0)
        for a, b in [(k, k + step) for k in range(side**2) for step in (1, side)]:
            if b < side**2 and (b - a == side or b % side):
                middle = (knots[a].position + knots[b].position) / 2
                world.add_joint(pc.BallJoint(knots[a], knots[b], anchor=middle, friction=friction))
        knots[:side].kinds = "static"
        run(world, 1)
        droops.append(abs(matrix(knots[2 * side].rotation)[2, 0]))
    assert droops[1] < droops[0] / 3
