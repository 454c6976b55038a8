"""Joints that are given by a frame on each body, and bodies that are given by their inertia."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import physcore as pc

from ..kit import CUBE, G, about, energy, matrix, run, space, spin_momentum, with_floor

X, Y, Z = np.eye(3)


def posed(rng, angle, offset=0.0):
    """Two bodies and their frames, the second turned and moved along the first's x."""
    world, turns, points = space(), Rotation.random(3, rng.integers(99)), rng.normal(size=(3, 3))
    a = world.add_body(CUBE, kind="static", position=points[0], rotation=turns[0].as_quat(scalar_first=True))
    frame = turns[0] * turns[1]
    turn = frame * Rotation.from_rotvec(angle * X) * turns[2].inv()
    position = points[0] + turns[0].apply(points[1]) + frame.apply(offset * X) - turn.apply(points[2])
    b = world.add_body(CUBE, position=position, rotation=turn.as_quat(scalar_first=True), center_of_mass=(0.1, 0.2, 0))
    frames = [pc.Frame(points[i], turns[i].as_quat(scalar_first=True)) for i in (1, 2)]
    return world, a, b, dict(zip(("frame_a", "frame_b"), frames, strict=True))


@pytest.mark.parametrize("angle", [-2, 0.4, 3.5, 5])
def test_a_hinge_s_limits_stay_where_they_were_defined(angle):
    world, a, b, frames = posed(np.random.default_rng(round(angle + 2)), angle)
    limits = (-2.5, 1) if angle < 1 else (2, 6)
    hinge = world.add_joint(pc.HingeJoint(a, b, limits=limits, motor=pc.Motor(speed=3), **frames))
    assert hinge.angle == pytest.approx(angle)
    run(world, 1.5)
    assert hinge.angle == pytest.approx(limits[1], abs=0.01)


def test_a_spring_rests_where_the_frames_agree():
    world, a, b, frames = posed(np.random.default_rng(0), 0, 0.7)
    slider = world.add_joint(pc.SliderJoint(a, b, spring=pc.Spring(1e5, 2e4), **frames))
    assert slider.offset == pytest.approx(0.7)
    run(world, 2)
    assert slider.offset == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", [pc.FixedJoint, pc.BallJoint, pc.HingeJoint, pc.GenericJoint])
def test_frames_that_start_apart_come_together_and_leave_no_speed(kind, seed):
    rng = np.random.default_rng(seed)
    world, a, b, frames = posed(rng, 0)
    b.position, b.rotation = b.position + rng.normal(size=3), rng.normal(size=4)
    joint = world.add_joint(kind(a, b, **frames))
    with pc.Monitor(world) as monitor:
        run(world, 2)
    assert joint.anchors[1] == pytest.approx(joint.anchors[0], abs=1e-3)
    assert energy([b]) < 1e-3 * b.mass
    assert kind is pc.BallJoint or matrix(joint.frames[0])[:, 0] == pytest.approx(
        matrix(joint.frames[1])[:, 0], abs=1e-3
    )
    assert not monitor.report().about("jam")


@pytest.mark.parametrize("shape", [None, CUBE])
def test_a_given_inertia_is_the_one_that_turns(shape):
    world, turn = space(), matrix(about((1, 2, 3), 1))
    inertia = turn @ np.diag((2, 3, 4.5)) @ turn.T
    body = world.add_body(shape, mass=7, inertia=inertia)
    assert body.inertia == pytest.approx(inertia)
    body.apply_angular_impulse((3, -1, 2))
    assert body.angular_velocity == pytest.approx(np.linalg.solve(inertia, (3, -1, 2)))
    run(world, 3)
    assert spin_momentum(body) == pytest.approx((3, -1, 2), abs=1e-3)


def test_a_body_with_no_shape_touches_nothing_and_is_found_by_nothing():
    world = with_floor()
    body = world.add_body(mass=2, position=(0, 0, 1))
    body.mask = -1
    assert world.ray_cast((0, 0, 5), -Z).body == world.bodies[0]
    run(world, 1)
    assert body.position[2] == pytest.approx(1 - G / 2, abs=1e-3)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda w, a, b: w.add_body(name="lamp"), "'lamp' has neither a shape nor a mass"),
        (lambda w, a, b: w.add_body(CUBE, inertia=(1, 1, 1)), "3 × 3 tensor"),
        (lambda w, a, b: w.add_body(CUBE, inertia=np.diag((1, 1, 0))), "principal moment"),
        (lambda w, a, b: w.add_body(CUBE, inertia=np.tri(3)), "not symmetric"),
        (lambda w, a, b: pc.HingeJoint(a, b), "has no axis"),
        (lambda w, a, b: pc.BallJoint(a, b, axis=X), "has no anchor"),
        (lambda w, a, b: pc.HingeJoint(a, b, frame_a=pc.Frame()), "frame_b is None"),
        (lambda w, a, b: pc.HingeJoint(a, b, axis=X, frame_a=pc.Frame(), frame_b=pc.Frame()), "both frames and axis"),
        (lambda w, a, b: pc.FixedJoint(a, b, friction=-1), "friction is -1"),
        (lambda w, a, b: pc.GearJoint(a, b), "give a HingeJoint or a SliderJoint"),
        (lambda w, a, b: pc.GearJoint(*[pc.HingeJoint(None, a, axis=X)] * 2), "to itself"),
        (lambda w, a, b: pc.GearJoint(*[pc.HingeJoint(None, c, axis=X) for c in (a, b)], ratio=0), "ratio is 0"),
        (lambda w, a, b: w.add_joint(pc.GearJoint(*[pc.HingeJoint(None, c, axis=X) for c in (a, b)])), "add it first"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(make, message):
    world = space()
    bodies = world.add_bodies(CUBE, positions=[X, -X])
    with pytest.raises(pc.PhyscoreError, match=message):
        make(world, *bodies)
    assert (len(world.bodies), len(world.joints)) == (2, 0)
