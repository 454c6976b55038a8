"""Joints as arrays, controllers, recorded values and scattering."""

import pickle
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

import physcore as pc

from ..kit import CUBE, G, about, corners, matrix, rock, run, space, with_floor


def lift(world, mass=2):
    load = world.add_body(CUBE, mass=mass, position=(9, 0, 9))
    return pc.Joints([world.add_joint(pc.SliderJoint(None, load, axis=(0, 0, 1), name="lift"))])


@pytest.mark.parametrize("streams", [False, True])
def test_a_controller_runs_before_each_step_and_its_values_are_recorded(streams, tmp_path):
    world, times = pc.World(), []
    world.add_joint(pc.FixedJoint(None, world.add_body(CUBE)))
    joints = lift(world)

    def control(world):
        times.append(world.time)
        joints.torques = 2 * G + 50 * (1 - joints.positions) - 20 * joints.speeds

    recording = world.simulate(48, on_step=control, joints=True, path=tmp_path / "a.recording" if streams else None)
    recording.save(tmp_path / "b.recording")
    recording, t = pc.Recording.load(tmp_path / "b.recording"), recording.times
    assert times == pytest.approx(np.arange(144) / 72)
    assert recording.joint_positions[:, 1] == pytest.approx(
        1 - (1 + 5 * t) * np.exp(-5 * t), abs=0.02
    )  # critically damped
    assert recording.joint_speeds[:, 1] == pytest.approx(25 * t * np.exp(-5 * t), abs=0.1)
    assert recording.joint_torques[-1, 1] == pytest.approx(2 * G, rel=0.01)
    assert np.isnan(recording.joint_positions[:, 0]).all()
    with pytest.raises(pc.InvalidValueError, match="contact_forces=True"):
        recording.contact_forces  # noqa: B018


def test_a_killed_run_keeps_its_values_but_never_goes_on_without_its_controller(tmp_path):
    def run_until(frame, **keywords):
        lift(world := with_floor())
        world.add_body(CUBE, position=(0, 0, 0.6))
        progress = lambda done, _: 1 / (done - frame)  # noqa: E731
        return world.simulate(9, joints=True, contact_forces=True, progress=progress, checkpoint_interval=0, **keywords)

    for name, on_step in ("plain", None), ("controlled", id):
        with pytest.raises(ZeroDivisionError):
            run_until(5, path=tmp_path / name, on_step=on_step)
    resumed, whole = pc.resume(tmp_path / "plain"), run_until(-1)
    assert np.array_equal(resumed.joint_speeds, whole.joint_speeds)
    assert np.array_equal(resumed.contact_forces, whole.contact_forces)
    with pytest.raises(pc.MissingFileError):
        pc.resume(tmp_path / "controlled")


@pytest.mark.parametrize("restitution", [0, 0.7])
def test_contact_forces_add_up_to_the_change_of_momentum(restitution):
    world = with_floor(restitution=1)
    bodies = world.add_bodies(
        [CUBE, pc.Sphere(0.3)], positions=[(0, 0, 1), (3, 0, 2)], masses=[5, 2], restitution=restitution
    )
    forces = world.simulate(72, contact_forces=True).contact_forces
    assert forces[:, 1:, 2].sum(axis=0) / 24 == pytest.approx(
        bodies.masses * (bodies.linear_velocities[:, 2] + 3 * G), rel=0.02
    )
    assert np.abs(forces.sum(axis=1)).max() < 1e-6


def test_targets_and_speeds_keep_to_their_limits_and_let_it_sleep():
    joints = lift(world := pc.World())
    joints.max_speeds, joints.target_speeds = 2, 5
    run(world, 1)
    assert (joints.speeds, joints.target_speeds, np.isnan(joints.targets)) == (pytest.approx([2]), [2], [True])
    world.simulate(96, on_step=lambda _: setattr(joints, "targets", 0.5))
    assert (joints["lift"].offset, world.is_at_rest) == (pytest.approx(0.5, abs=1e-3), True)


def test_setting_a_position_moves_the_side_that_is_free_or_is_refused():
    world = space()
    a, b = world.add_bodies(CUBE, positions=[(2, 0, 0), (4, 0, 0)])
    first = world.add_joint(pc.HingeJoint(a, None, axis=(0, 0, 1), anchor=(0, 0, 0)))
    joints = pc.Joints([first, world.add_joint(pc.SliderJoint(b, a, axis=(1, 0, 0)))])
    joints.positions = 4.5 * np.pi, -1
    world.step()
    assert (*b.position, *joints.positions) == pytest.approx((0, -5, 0, 4.5 * np.pi, -1), abs=1e-5)
    world.add_joint(pc.BallJoint(b, None, anchor=b.position))
    before = pickle.dumps(world)
    with pytest.raises(pc.InvalidValueError, match="in a loop"):
        joints.positions = 0
    assert pickle.dumps(world) == before


def overlap(one, other):
    """Whether some point is within both hulls."""
    planes = np.vstack([ConvexHull(corners(body)).equations for body in (one, other)])
    return linprog(np.zeros(3), planes[:, :3], -planes[:, 3], bounds=(None, None)).success


def test_scattered_bodies_are_inside_apart_and_the_same_for_a_seed():
    def scattered(seed):
        world = pc.World()
        world.add_body(pc.Box((9, 0.3, 9)), kind="static", position=(5, 0, 0))
        shapes = [pc.Box((0.9, 0.1, 0.1)), rock(np.random.default_rng(0), 0.3)]
        world.scatter(
            shapes, 36, pc.Box((3, 2, 1)), position=(5, 0, 0), rotation=about((1, 0, 0), 1), seed=seed, mass=2
        )
        return world.bodies

    bodies = scattered(1)
    local = (np.vstack([corners(body) for body in bodies[1:]]) - (5, 0, 0)) @ matrix(about((1, 0, 0), 1))
    assert (np.abs(local).max(axis=0) <= (1.5, 1, 0.5)).all()
    assert (np.abs(local).max(axis=0) > (1.3, 0.8, 0.4)).all()
    near = [(a, b) for a, b in combinations(bodies, 2) if a.index == 0 or np.linalg.norm(a.position - b.position) < 1]
    assert len(near) > 100
    assert not any(overlap(*pair) for pair in near)
    assert np.array_equal(scattered(1).positions, bodies.positions)
    assert not np.array_equal(scattered(2).positions, bodies.positions)


def test_too_many_to_scatter_adds_none():
    with pytest.raises(pc.InvalidValueError, match=r"only \d of 30 bodies fit"):
        (world := pc.World()).scatter(CUBE, 30, pc.Box((2.2, 2.2, 2.2)))
    assert not world.bodies
