"""The report on a run, against what mechanics and the distance queries say."""

import copy

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, add_pile, run, space, with_floor


def only(report, topic):
    [finding] = report.about(topic)
    return finding


def test_a_sound_scene_has_no_problems_and_times_every_stage():
    world = with_floor()
    world.add_bodies(CUBE, positions=[(0, 0, z + 0.5) for z in range(5)])
    report = world.simulate(24).report
    assert report.problems == ()
    assert report.steps == 72
    assert list(report.seconds) == list(world.statistics.seconds)
    assert report.seconds["solver"] > 0
    assert str(report).startswith("No problems")


def test_the_deepest_penetration_is_the_deepest_of_any_pair_in_any_step():
    world = with_floor()
    pile = add_pile(world, 24)
    one, other = (world.bodies[rows] for rows in np.triu_indices(len(pile) + 1, 1))
    depths = []
    with pc.Monitor(world) as monitor:
        for _ in range(90):
            depths.append(-world.separations(one, other)["distance"])
            world.step()
    step, pair = np.unravel_index(np.argmax(depths), np.shape(depths))
    found = monitor.report().about("penetration")[0]
    assert found.value == pytest.approx(np.max(depths), rel=0.01)
    assert (found.frame, found.bodies) == (step, (one[pair].index, other[pair].index))


def test_a_start_overlap_is_a_problem_and_lifting_the_body_out_gains_energy():
    world = with_floor()
    world.add_body(CUBE, position=(0, 0, 0.1), mass=10, name="crate")
    report = world.simulate(48).report
    sunk, gain = only(report, "penetration"), only(report, "energy")
    assert (sunk.value, sunk.frame, sunk.is_problem) == (pytest.approx(0.4), 0, True)
    assert "400 mm" in sunk.text
    assert "'crate'" in sunk.text
    assert gain.value == pytest.approx(10 * G * 0.4, rel=0.1)  # the first step has no earlier one to compare with
    assert (gain.bodies, gain.is_problem) == ((1,), True)


def test_a_small_bodys_overlap_is_not_hidden_by_a_large_ones():
    world = with_floor()
    world.add_body(pc.Box((10, 10, 10)), position=(0, 0, 4.95))
    world.add_body(pc.Sphere(0.01), position=(20, 0, 0.002))
    large, small = world.simulate(1).report.about("penetration")
    assert (large.bodies, large.is_problem, small.bodies, small.is_problem) == ((0, 1), False, (0, 2), True)


def bouncing(world):
    world.add_body(pc.Sphere(0.2), position=(0, 0, 2), restitution=1)


def swinging(world):
    world.add_joint(pc.BallJoint(None, world.add_body(CUBE, position=(3, 0, 5)), anchor=(0, 0, 5)))


def motor(world):
    wheel = world.add_body(CUBE, position=(0, 0, 5))
    world.add_joint(pc.HingeJoint(None, wheel, axis=(0, 1, 0), motor=pc.Motor(speed=20, max_force=2000)))


def spring(world):
    weight = world.add_body(CUBE, position=(0, 0, 5), mass=1)
    world.add_joint(pc.DistanceJoint(None, weight, anchor_a=(0, 0, 9), length=2, compliance=0.01))


def bat(world):
    world.add_body(CUBE, position=(-3, 0, 0.6), kind="kinematic", linear_velocity=(30, 0, 0), restitution=1)
    world.add_bodies(pc.Sphere(0.3), positions=[(x, 0, 0.3) for x in range(4)], restitution=1)


def conveyor(world):
    world.bodies[0].surface_velocity = (5, 0, 0)
    world.add_body(CUBE, position=(0, 0, 0.5))


def wind(world):
    world.add_field(pc.Wind(strength=30))
    world.add_body(CUBE, position=(0, 0, 0.5), mass=1)


def rising_gravity(world):
    world.add_body(CUBE, position=(0, 0, 0.5))
    world.animate(world, "gravity", [0, 1], [(0, 0, -G), (0, 0, G)])


def late_start(world):
    world.add_body(CUBE, position=(0, 0, 5), linear_velocity=(0, 0, 20), release_time=0.5)


@pytest.mark.parametrize("scene", [bouncing, swinging, motor, spring, bat, conveyor, wind, rising_gravity, late_start])
def test_energy_that_has_a_source_is_no_gain(scene):
    world = with_floor(restitution=1)
    scene(world)
    recording = world.simulate(72)
    assert np.ptp(recording.rotations, axis=0).max() + np.ptp(recording.positions, axis=0).max() > 1
    assert not [finding for finding in recording.report.about("energy") if finding.is_problem]


def test_a_push_from_a_script_is_no_gain():
    world = space()
    cube = world.add_body(CUBE, mass=1)
    with pc.Monitor(world) as monitor:
        for _ in range(30):
            cube.apply_force((100, 0, 0))
            world.step()
    assert monitor.report().findings == ()


def test_the_widest_joint_gap_is_that_of_the_anchors():
    world = pc.World(settings=pc.Settings(max_substeps=4))
    links = [None, *world.add_bodies(pc.Box((1, 0.2, 0.2)), positions=[(x + 0.5, 0, 0) for x in range(8)], mass=1)]
    links[-1].mass = 500
    joints = [world.add_joint(pc.BallJoint(*links[x : x + 2], anchor=(x, 0, 0), name=f"pin {x}")) for x in range(8)]
    winch = world.add_body(links[1].shape, position=(8.5, 0, 0), kind="kinematic", linear_velocity=(0.3, 0, 0))
    joints.append(world.add_joint(pc.BallJoint(links[-1], winch, anchor=(8, 0, 0), name="pin 8")))
    gaps = []
    with pc.Monitor(world) as monitor:
        for _ in range(120):
            world.step()
            gaps.append([np.linalg.norm(np.subtract(*joint.anchors)) for joint in joints])
    step, joint = np.unravel_index(np.argmax(gaps), np.shape(gaps))
    report = monitor.report()
    widest, starved = only(report, "joint_gap"), report.about("starved_island")[0]
    assert (widest.value, widest.frame, widest.joint) == (pytest.approx(np.max(gaps), rel=1e-5), step + 1, joint)
    assert f"'pin {joint}'" in widest.text
    assert widest.is_problem
    assert (starved.value, starved.frame) == (4, 1)
    assert starved.bodies[0] < 7  # a light link, and not the weight


def test_travel_that_a_joint_allows_is_no_gap():
    world = pc.World()
    slider, bob = world.add_bodies(CUBE, positions=[(0, 0, 0), (5, 0, 0)])
    world.add_joint(pc.SliderJoint(None, slider, axis=(0, 0, 1), limits=(-2, 0)))
    world.add_joint(pc.DistanceJoint(None, bob, anchor_a=(5, 0, 1), length=3, rope=True))
    report = world.simulate(48).report
    assert world.positions[:, 2] == pytest.approx([-2, -2], abs=0.01)
    assert max((finding.value for finding in report.about("joint_gap")), default=0) < 0.01
    assert report.problems == ()  # nor have they fallen out, though they hang below where all began


def test_a_broken_joint_and_the_fall_that_follows_are_dated_even_with_no_events_kept():
    world = pc.World()
    lamp = world.add_body(pc.Sphere(0.5), mass=10, name="lamp")
    cord = world.add_joint(pc.BallJoint(None, lamp, anchor=(0, 0, 0.5), name="cord"))
    world.animate(cord, "break_force", [0, 1], [1000, 50], smooth=False)
    report = world.simulate(48, events=False).report
    broken, fallen = only(report, "broken_joint"), only(report, "fallen_body")
    assert (broken.frame, broken.joint, broken.bodies) == (25, 0, (0,))
    assert broken.value == pytest.approx(10 * G, rel=0.01)
    assert fallen.time == pytest.approx(1 + np.sqrt(2 * 1.1 / G), abs=0.04)  # its own height and its padding
    assert f"! Frame {fallen.frame}: Fell out of the scene: 'lamp'" in str(report)


def test_only_the_body_that_misses_the_floor_falls_out():
    world = with_floor(side=10)
    world.add_bodies(CUBE, positions=[(0, 0, 3), (20, 0, 3)])
    world.add_body(CUBE, position=(30, 0, 3), linear_velocity=(0, 0, -20), gravity_scale=-1)  # it dives and returns
    assert only(world.simulate(72).report, "fallen_body").bodies == (2,)


def test_a_long_list_is_cut_short_in_print_only():
    world = pc.World()
    world.add_bodies(CUBE, positions=[(2 * x, 0, 0) for x in range(25)])
    report = world.simulate(24).report
    assert len(report.about("fallen_body")) == 25
    assert str(report).count("Fell out") == 10
    assert "and 15 more" in str(report)


def test_watching_changes_no_bit_and_ends_with_its_block():
    world = with_floor()
    add_pile(world, 20)
    with pc.Monitor(world) as monitor:
        twin = copy.deepcopy(world)
        run(world, 1)
        world.inspect(find_contacts=True)
        world.remove_body(world.bodies[3])
        world.add_body(CUBE, position=(0, 0, 9))
        world.step()
    run(twin, 1)
    twin.remove_body(twin.bodies[3])
    twin.add_body(CUBE, position=(0, 0, 9))
    twin.step()
    assert np.array_equal(world.positions, twin.positions, equal_nan=True)
    world.step()
    assert monitor.report().steps == 61


def test_a_monitor_gathers_the_hits_between_two_inspections():
    world = with_floor(restitution=1)
    world.add_body(pc.Sphere(0.5), position=(0, 0, 1), mass=2, restitution=1)
    with pc.Monitor(world) as monitor:
        monitor.inspect()
        run(world, 0.5)
        [hit] = monitor.inspect().hits
        assert hit["impulse"] == pytest.approx([0, 0, 2 * 2 * np.sqrt(G)], rel=0.02)
        assert not len(world.inspect().hits)
        world.step()
        assert not len(monitor.inspect().hits)


def test_an_empty_run_and_bad_input():
    assert pc.World().simulate(2).report.findings == ()
    assert str(pc.World().simulate(0).report) == "No problems\n  0 steps took 0 s"
    with pytest.raises(pc.InvalidTypeError, match=r"give a pc\.World"):
        pc.Monitor("world")
    with pytest.raises(pc.InvalidValueError, match="each later than the last"):
        pc.Monitor(pc.World()).report([1, 0])
