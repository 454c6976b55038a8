"""Triggers, blasts, the pre-roll and loops."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import physcore as pc

CUBE = pc.Box((0.5, 0.5, 0.5))


def release_times(world, seconds):
    times = np.full(len(world.bodies), np.inf)
    while world.time < seconds:
        began = world.time
        world.step()
        times[np.isinf(times) & (world.linear_velocities[:, 2] < 0)] = began
    return times


@pytest.mark.parametrize("speed", [4, 300])
def test_a_thin_trigger_releases_what_it_passes_over(speed):
    world, places = pc.World(), np.sort(np.random.default_rng(0).permutation(8) + 1.0)
    world.add_bodies(CUBE, positions=[(x, 0, 0) for x in places] + [(3, 4, 0)], held=True)
    trigger = world.add_trigger(pc.Trigger(pc.Box((0.05, 2, 2)), delay=0.25))
    world.animate(trigger, "position", [0.1, 0.1 + 12 / speed], [(0, 0, 0), (12, 0, 0)])
    times = release_times(world, 2.5)
    assert times[:8] == pytest.approx(0.1 + (places - 0.275) / speed + 0.25, abs=0.02)
    assert world.bodies[8].is_held


def test_the_spread_is_even_and_a_hit_does_not_release_a_held_body():
    world = pc.World()
    world.add_bodies(CUBE, positions=[(x, y, 0) for x in range(15) for y in range(15)], held=True)
    world.add_body(CUBE, position=(0, 0, 0.51))
    world.add_trigger(pc.Trigger(pc.Box((40, 40, 0.1)), delay=0.5, spread=1))
    times = release_times(world, 1.6)[:-1]
    assert np.quantile(times, [0, 0.25, 0.5, 0.75, 1]) == pytest.approx([0.5, 0.75, 1, 1.25, 1.5], abs=0.08)


def test_a_trigger_on_a_body_breaks_only_the_glue_that_it_reaches():
    world = pc.World()
    ceiling = world.add_body(pc.Box((20, 2, 1)), position=(0, 0, 0.75), kind="static")
    pieces = world.add_bodies(CUBE, positions=[(0.5 * x, 0, 0) for x in range(10)])
    glue = world.add_glue(pc.Glue(pieces, "steel", anchors=ceiling))
    carrier = world.add_body(kind="kinematic")
    carrier.follow([0, 1], [(-2, 0, 0), (1.5, 0, 0)])
    world.add_trigger(pc.Trigger(pc.Sphere(0.1), position=(0.5, 0, 0), body=carrier))
    recording = world.simulate(48)
    assert (pieces.positions[:, 2] < -1).tolist() == [True] * 5 + [False] * 5
    assert len(recording.events.bond_break) == glue.bonds["is_broken"].sum() == 10


@pytest.mark.parametrize("per_mass", [False, True])
def test_a_blast_gives_each_body_its_impulse_once(per_mass):
    world, rng = pc.World(gravity=(0, 0, 0)), np.random.default_rng(2)
    places, masses = rng.uniform(-6, 6, (30, 3)), rng.uniform(5, 20, 30)
    bodies = world.add_bodies(pc.Sphere(0.01), positions=places, masses=masses, asleep=rng.random(30) < 0.5)
    blast = world.add_blast(pc.Blast(3, position=(1, 0, 0), time=2, radius=6, falloff=2, per_mass=per_mass))
    world.simulate(48)
    assert not any((bodies.linear_velocities.any(), blast.has_fired, world.is_at_rest))
    world.simulate(6)
    away = places - (1, 0, 0)
    distances = np.linalg.norm(away, axis=1, keepdims=True)
    expected = 3 * np.maximum(1 - distances / 6, 0) ** 2 * away / distances / (1 if per_mass else masses[:, None])
    assert bodies.linear_velocities == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("impulse", "breaks"), [(0.01, False), (30, True)])
def test_glue_feels_a_blast(impulse, breaks):
    world = pc.World()
    floor = world.add_body(pc.Plane(), kind="static")
    wall = world.add_bodies(CUBE, positions=[(0, 0.5 * y, 0.25 + 0.5 * z) for y in range(4) for z in range(4)])
    glue = world.add_glue(pc.Glue(wall, "mortar", anchors=floor))
    world.add_blast(pc.Blast(impulse, position=(-0.5, 0.7, 1), time=0.1, radius=2, per_mass=True))
    world.simulate(12)
    assert glue.bonds["is_broken"].any() == breaks
    assert (wall.positions[:, 0].max() > 0.5) == breaks


def test_a_pre_roll_settles_the_scene_and_keeps_what_is_to_start(tmp_path):
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    world.add_body(CUBE, position=(0, 0, 2))
    world.add_body(CUBE, position=(3, 0, 9), linear_velocity=(1, 0, 0))
    world.add_body(CUBE, position=(6, 0, 9), linear_velocity=(1, 0, 0), kind="kinematic")
    world.add_body(CUBE, kind="kinematic").follow([0, 1], [(9, 0, 9), (10, 0, 9)])
    world.add_body(CUBE, position=(12, 0, 9), release_time=0)
    world.add_emitter(pc.Emitter(CUBE, position=(0, 9, 90), rate=1.25))
    world.pre_roll = 2
    pc.save(world, tmp_path / "a.toml")
    recording = pc.load(tmp_path / "a.toml").simulate(24)
    assert recording.start_time == 0
    assert recording.positions[0, 1:6, ::2] == pytest.approx(
        np.array([(0, 0.25), (3, 9), (6, 9), (9, 9), (12, 9)]), abs=0.003
    )
    assert recording.positions[-1, 2:6, ::2] == pytest.approx(
        np.array([(4, 4.095), (7, 9), (10, 9), (12, 4.095)]), abs=0.003
    )
    assert np.isfinite(recording.positions[0, 6:, 0]).tolist() == [True, True, False]
    world.step()
    assert (world.time, world.pre_roll) == pytest.approx((1 / 60, 0))
    with pytest.raises(pc.InvalidValueError, match="too late"):
        world.pre_roll = 1


def test_a_loop_has_no_jump_in_pose_or_velocity():
    world = pc.World()
    bob = world.add_body(
        pc.Box((1, 0.3, 0.1)), position=(1, 0, 0), angular_velocity=(2, 0, 1), linear_velocity=(0, 1, 0)
    )
    world.add_joint(pc.BallJoint(None, bob, anchor=(0, 0, 0)))
    world.add_body(CUBE, position=(9, 0, 0), birth_time=1)
    recording = world.simulate(400, 200)
    looped = recording.looped(150)
    assert np.array_equal(looped.positions[:251], recording.positions[:251], equal_nan=True)
    assert np.array_equal(looped.positions[:, 1], recording.positions[:, 1], equal_nan=True)
    positions, turns = looped.positions[:, 0], Rotation.from_quat(np.roll(looped.rotations[:, 0], -1, axis=1))
    assert positions[-1] == pytest.approx(positions[0])
    assert (turns[-1] * turns[0].inv()).magnitude() < 1e-9
    for steps in (np.diff(positions, axis=0), (turns[1:] * turns[:-1].inv()).as_rotvec()):
        assert np.linalg.norm(steps[-1] - steps[0]) < 0.03 * np.linalg.norm(steps, axis=1).max()
    with pytest.raises(pc.InvalidValueError, match="frames is 401"):
        recording.looped(401)


@pytest.mark.parametrize("motion", ["position", "rotation"])
def test_a_thin_fast_trigger_misses_nothing_and_takes_nothing_else(motion):
    world, places = pc.World(), np.random.default_rng(2).uniform((-3, -3, 0), (3, 3, 0), (300, 3))
    bodies = world.add_bodies(pc.Sphere(0.005), positions=places, held=True)
    trigger = world.add_trigger(pc.Trigger(pc.Box((0.002, 2, 1), center=(0, 1, 0)), scale=1))
    if motion == "position":
        world.animate(trigger, motion, [0, 0.1], [(0, 0, 0), (2.5, 0, 0)])
        depths = np.min([places[:, 0], 2.5 - places[:, 0], places[:, 1], 2 - places[:, 1]], axis=0)
    else:
        world.animate(trigger, motion, [0, 0.05], [(1, 0, 0, 0), (1, 0, 0, 1)])
        depths = np.min([-places[:, 0], places[:, 1], 2 - np.hypot(*places.T[:2])], axis=0)
    world.simulate(6)
    is_clear = np.abs(depths) > 0.01
    assert np.array_equal(np.array([body.is_held for body in bodies])[is_clear], depths[is_clear] < 0)


def test_a_bomb_goes_off_as_it_is_removed():
    world = pc.World(gravity=(0, 0, 0))
    bomb, near = world.add_body(pc.Sphere(0.1), death_time=0.5), world.add_body(pc.Sphere(0.1), position=(1, 0, 0))
    world.add_blast(pc.Blast(4, radius=2, time=0.5, per_mass=True, body=bomb))
    world.simulate(24)
    assert near.linear_velocity == pytest.approx((2, 0, 0))


def test_a_world_with_a_pre_roll_is_not_settled_too():
    world = pc.World()
    world.pre_roll = 1
    with pytest.raises(pc.InvalidValueError, match="has a pre_roll"):
        pc.settle(world)


def test_a_motion_that_repeats_already_is_left_nearly_alone():
    angles = np.linspace(0, 2 * np.pi, 25)
    circle = np.stack([np.cos(angles), np.sin(angles), abs(np.sin(angles))], axis=-1)[:, None]
    assert abs(pc.blend_into_loop(circle, 12) - circle)[..., :2].max() < 0.01
    assert pc.blend_into_loop(circle, 12, match_velocity=False) == pytest.approx(circle)
