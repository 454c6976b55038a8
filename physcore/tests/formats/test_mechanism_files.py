"""Gears, pulleys, friction, frames and given inertias, through scene files, snapshots and exports."""

import numpy as np
import pytest

import physcore as pc

from ..everything import bits
from ..kit import CUBE, about

TYPED = """
[[bodies]]
name = "wheel"
shape = { type = "shapeless" }
mass = 1
inertia = [[2, 0, 0], [0, 2, 0], [0, 0, 2]]

[[bodies]]
name = "rack"
shape = { type = "box", size = [1, 1, 1] }
mass = 2

[[joints]]
type = "hinge"
name = "axle"
body_b = "wheel"
frame_a = { rotation = [1, 0, 0, 0] }
frame_b = {}
friction = 4

[[joints]]
type = "slider"
name = "rail"
body_b = "rack"
axis = [0, 0, 1]

[[joints]]
type = "gear"
joint_a = "axle"
joint_b = "rail"
ratio = 0.5
"""


def machine():
    world, rng = pc.World(), np.random.default_rng(0)
    turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    carrier = world.add_body(mass=3, inertia=turn @ np.diag((1, 2, 2.5)) @ turn.T, angular_velocity=(1, 2, 0))
    wheel, rack, weight = world.add_bodies(CUBE, positions=rng.normal(size=(3, 3)) * 3, mass=2, mask=0)
    frames = {"frame_a": pc.Frame((1, 0, 0), about((1, 2, 3), 1)), "frame_b": pc.Frame((0, 0.5, 0))}
    world.add_joint(pc.BallJoint(None, carrier, anchor=(0, 0, 1), friction=0.5))
    axle = world.add_joint(pc.HingeJoint(carrier, wheel, limits=(4, 40), friction=(1, 0.2), **frames))
    rail = world.add_joint(pc.SliderJoint(rack, carrier, axis=(1, 1, 0), name="rail"))
    gear = world.add_joint(pc.GearJoint(axle, rail, ratio=-0.3, friction=0.1))
    world.add_joint(pc.PulleyJoint(weight, rack, pulley_a=(0, 0, 9), pulley_b=(1, 0, 9), ratio=2, friction=0.3))
    world.animate(gear, "ratio", [0, 1], [-0.3, -0.5])
    return world


@pytest.mark.parametrize("steps", [0, 20])
def test_a_snapshot_goes_on_to_the_bit(steps, tmp_path):
    world = machine()
    bits(world, steps)
    world.bodies[0].mass = 3.7
    world.snapshot().save(tmp_path / "a.snapshot")
    assert bits(pc.Snapshot.load(tmp_path / "a.snapshot").world(), 30) == bits(world, 30)


def test_a_scene_simulates_to_the_same_bits(tmp_path):
    pc.save(world := machine(), tmp_path / "a.toml")
    assert bits(pc.load(tmp_path / "a.toml"), 30) == bits(world, 30)


def test_a_restored_gear_keeps_its_joints():
    world = machine()
    snapshot, joints = world.snapshot(), list(world.joints)
    expected = bits(world, 10)
    world.restore(snapshot)
    assert (joints[3].joint_a, joints[3].joint_b) == (joints[1], joints[2])
    assert bits(world, 10) == expected


def test_a_gear_outlives_the_bodies_of_its_joints(tmp_path):
    world = machine()
    world.remove_body(world.bodies[2])
    bits(world, 5)
    pc.save(world, tmp_path / "a.toml")
    assert [joint.is_removed for joint in pc.load(tmp_path / "a.toml").joints] == [j.is_removed for j in world.joints]


def test_a_typed_rack_falls_as_its_pinion_lets_it(tmp_path):
    (tmp_path / "a.toml").write_text(TYPED)
    recording = pc.load(tmp_path / "a.toml").simulate(24)
    assert recording.positions[-1, 1, 2] == pytest.approx(-0.5 * (2 * 9.81 - 4 / 0.5) / (2 + 2 / 0.25), rel=0.01)
    recording.save(tmp_path / "a.glb")
    assert b"rack" in (tmp_path / "a.glb").read_bytes()
    assert b"wheel" not in (tmp_path / "a.glb").read_bytes()


def test_a_gear_before_its_joint_is_refused(tmp_path):
    bodies, axle, rail, gear = TYPED.split("[[joints]]")
    (tmp_path / "a.toml").write_text("[[joints]]".join([bodies, axle, gear, rail]))
    with pytest.raises(pc.InvalidFileError, match="joint_b is 'rail', which comes later"):
        pc.load(tmp_path / "a.toml")
