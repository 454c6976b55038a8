"""Steps that are taken again in passes: overlaps stay small, and nothing else can tell."""

import math
from itertools import pairwise

import numpy as np
import pytest

import physcore as pc

from .. import passive
from ..kit import CUBE, G, about, corners, energy, matrix, run, space, spin_momentum, with_floor

SIDES = {  # m
    "dice": (0.016, 0.016, 0.016),
    "tokens": (0.022, 0.02, 0.002),
    "matches": (0.045, 0.0022, 0.0022),
    "cards": (0.088, 0.063, 0.0003),
    "planks": (2, 0.15, 0.025),
}


def pour(world, sides, count, seed=0, origin=(0, 0, 0), **properties):
    """Boxes, turned at random, in a column of four that falls on the origin."""
    rng, pitch = np.random.default_rng(seed), 1.05 * np.linalg.norm(sides)
    cells = np.array([(i % 2 - 0.5, i // 2 % 2 - 0.5, i // 4 + 2) for i in range(count)])
    places = cells * pitch + origin
    return world.add_bodies(pc.Box(sides), positions=places, rotations=rng.normal(size=(count, 4)), **properties)


def deepest(boxes, sides):
    """Of any two boxes, along the best of their 15 axes, or of one in the floor. In sizes."""
    axes, half = matrix(boxes.rotations).transpose(0, 2, 1), np.divide(sides, 2)
    a, b = np.triu_indices(len(boxes), 1)
    crossed = np.cross(axes[a, :, None], axes[b, None]).reshape(-1, 9, 3)
    lines = np.concatenate([axes[a], axes[b], crossed + 1e-12], axis=1)
    lines /= np.linalg.norm(lines, axis=2, keepdims=True)
    reach = sum(np.abs(lines @ axes[each].transpose(0, 2, 1)) @ half for each in (a, b))
    depths = reach - np.abs(np.einsum("pla,pa->pl", lines, boxes.positions[b] - boxes.positions[a]))
    sunk = np.abs(axes[:, :, 2]) @ half - boxes.positions[:, 2]
    return max(depths.min(axis=1).max(), sunk.max()) / max(min(sides), np.linalg.norm(sides) / 10)


def bits(bodies):
    return np.hstack([bodies.positions, bodies.rotations, bodies.linear_velocities]).tobytes()


def count_split_steps(world, steps):
    head, count = world._storage.tables.head, 0
    for _ in range(steps):
        before = int(head["pass_number"])
        world.step()
        count += head["pass_number"] - before > 1
    return count


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", SIDES)
def test_a_poured_heap_never_cuts_into_itself_gains_no_energy_and_rests(name, seed):
    world = with_floor()
    heap = pour(world, SIDES[name], 40, seed)
    start = energy(heap, world.gravity)
    while not world.is_at_rest and world.time < 20:
        world.step()
        assert deepest(heap, SIDES[name]) < 0.05
        if world._storage.tables.head["step"] % 10 == 0:
            assert energy(heap, world.gravity) < 1.001 * start
    assert deepest(heap, SIDES[name]) < 0.02
    rest = world.simulate(60, fps=60)  # a card that hangs by two corners swings on by microns, and does not sleep
    assert np.ptp(rest.positions, axis=0).max() < 1e-4 * max(SIDES[name])
    assert np.ptp(rest.rotations, axis=0).max() < 1e-4


def test_a_draft_takes_whole_steps_and_max_overlap_sets_the_limit():
    worst = {}
    for limit in (None, 0.02):
        world = with_floor(settings=pc.Settings(quality="draft", max_overlap=limit, max_substeps=1024))
        heap, worst[limit] = pour(world, SIDES["tokens"], 60), 0
        for _ in range(30):
            assert not count_split_steps(world, 1) or limit
            worst[limit] = max(worst[limit], deepest(heap, SIDES["tokens"]))
    assert worst[0.02] < 0.03 < 0.05 < worst[None]


def test_passes_stay_within_max_substeps():
    world = with_floor(settings=pc.Settings(max_substeps=16))
    pour(world, SIDES["tokens"], 60)
    for _ in range(30):
        world.step()
        assert max(world.statistics.substeps) <= 16
        assert sum(world.statistics.substeps.values()) == 60


def test_a_distant_heap_s_passes_change_no_bit_of_anything():
    ends = []
    for has_heap in (False, True):
        world = with_floor()
        world.add_body(pc.Box((1, 1, 0.1)), kind="kinematic", position=(5, 0, 0.2), angular_velocity=(0, 0.2, 2))
        world.add_body(CUBE, position=(-9, 0, 0.5))
        pour(world, SIDES["dice"], 12, origin=(5.2, 0, 0.3))
        pour(world, (0.3, 0.2, 0.1), 12, origin=(0, 7, 0))
        world.add_body(pc.Sphere(0.1), position=(-5, 0, 0.5), linear_velocity=(-40, 0, 0), restitution=0.5)
        hanging = world.add_body(CUBE, position=(1, -8, 4))
        world.add_joint(pc.BallJoint(None, hanging, anchor=(0, -8, 4)))
        own = world.bodies[1:]
        if has_heap:
            pour(world, SIDES["tokens"], 60, origin=(40, 0, 0))
        assert count_split_steps(world, 50) > 10 * has_heap
        ends.append(bits(own))
    assert ends[0] == ends[1]


@pytest.mark.parametrize("floor", ["velocity", "track", "deforming"])
def test_a_rising_floor_carries_a_heap_through_its_passes(floor):
    world, (vertices, triangles) = pc.World(), pc.sheet(2, 3)
    lift = world.add_body(pc.TriangleMesh(vertices, triangles), kind="kinematic")
    if floor == "velocity":
        lift.linear_velocity = (0, 0, 0.5)
    elif floor == "track":
        lift.follow(times=[0, 4], positions=[(0, 0, 0), (0, 0, 2)])
    else:
        lift.deform(times=[0, 4], vertices=[vertices, vertices + np.array((0, 0, 2))])
    heap = pour(world, SIDES["dice"], 40)
    assert count_split_steps(world, 90) > 3
    assert lift.position[2] == pytest.approx(0 if floor == "deforming" else 0.75, abs=1e-12)
    assert heap.linear_velocities[:, 2] == pytest.approx(0.5, abs=0.01)
    assert heap.positions[:, 2].min() == pytest.approx(0.758, abs=0.0005)


@pytest.mark.parametrize("velocity", [{"linear_velocity": (0, 0, 0.2)}, {"angular_velocity": (0, 0, 1)}])
def test_a_shelf_that_is_glued_to_a_moving_body_stays_on_it_through_passes(velocity):
    world = with_floor()
    post = world.add_body(pc.Box((0.02, 0.1, 0.1)), position=(-0.2, 0, 0.1), kind="kinematic", **velocity)
    places = np.array([(0.02 * (x + 1), 0.02 * y, 0) for x in range(12) for y in range(2)])
    shelf = world.add_bodies(pc.Box((0.02, 0.02, 0.02)), positions=places + post.position)
    world.add_glue(pc.Glue(shelf, math.inf, anchors=post))
    pour(world, SIDES["tokens"], 24, origin=(-0.08, 0.02, 0.2))
    assert count_split_steps(world, 40) > 3
    assert (shelf.positions - post.position) @ matrix(post.rotation) == pytest.approx(places, abs=1e-6)


def test_matches_that_land_on_a_heavy_bridge_do_not_shake_it():
    world, x = with_floor(sleeping=False), np.linspace(-1, 1, 21)
    pins, planks = np.stack([x, 0 * x, 0.8 + 0.2 * x * x], axis=1), [None]
    for start, end in pairwise(pins):
        pose = {"position": (start + end) / 2, "rotation": about((0, 1, 0), -np.arctan2(*(end - start)[::-2]))}
        planks.append(world.add_body(pc.Box((0.09, 0.5, 0.02)), linear_damping=1, **pose))
    for (one, other), pin in zip(pairwise([*planks, None]), pins, strict=True):
        world.add_joint(pc.HingeJoint(one, other, anchor=pin, axis=(0, 1, 0)))
    run(world, 4)
    pour(world, SIDES["matches"], 4, origin=(0, 0, 1.1))
    splits = 0
    for _ in range(40):
        splits += count_split_steps(world, 1)
        assert np.linalg.norm(world.linear_velocities[1:21], axis=1).max() < 0.4
    assert splits


def test_a_force_lasts_through_every_pass_and_momentum_is_kept():
    world = space()
    cloud = pour(world, SIDES["dice"], 32, masses=0.004)
    cloud.linear_velocities = (cloud.positions.mean(axis=0) - cloud.positions) * 40
    splits = 0
    for _ in range(10):
        cloud[3].apply_force((0.06, 0, 0))
        splits += count_split_steps(world, 1)
    assert splits
    assert cloud.linear_velocities.sum(axis=0) * 0.004 == pytest.approx([0.01, 0, 0], abs=1e-5)


def test_events_pair_up_across_passes():
    world = with_floor(sleeping=False)
    world.add_area(pc.Area(pc.Box((4, 4, 4))))
    heap = pour(world, SIDES["tokens"], 40)
    recording = world.simulate(20, fps=60)
    begun, ended = (len(rows) for rows in (recording.events.contact_begin, recording.events.contact_end))
    assert begun - ended == np.count_nonzero(world._storage.tables["pairs"]["touching"])
    assert (len(recording.events.area_enter), len(recording.events.area_exit)) == (len(heap), 0)


def test_a_file_saved_between_split_steps_goes_on_bit_for_bit(tmp_path):
    world = with_floor()
    pour(world, SIDES["matches"], 40)
    run(world, 0.25)
    assert world._storage.tables["body_nodes"]["next_pass_level"].any()
    world.snapshot().save(tmp_path / "a.snapshot")
    twin = pc.load(tmp_path / "a.snapshot")
    run(world, 0.25)
    run(twin, 0.25)
    assert bits(twin.bodies) == bits(world.bodies)


def test_euler_s_disc_precesses_at_its_true_rate():
    """With its centre still, a thin disc that is tilted by a precesses at √(4 g / (r sin a))."""
    world, radius, tilt = with_floor(friction=1), 0.04, 0.4
    rate, axis = math.sqrt(4 * G / (radius * math.sin(tilt))), np.array([math.sin(tilt), 0, math.cos(tilt)])
    position, rotation = (0, 0, radius * axis[0] + 2e-4 * axis[2]), about((0, 1, 0), tilt)
    disc = world.add_body(pc.Cylinder(radius, 4e-4), position=position, rotation=rotation, friction=1)
    disc.angular_velocity = rate * (np.array([0, 0, 1]) - axis * axis[2])
    axes = matrix(world.simulate(30, fps=60).rotations[:, disc.index])[:, :, 2]
    assert np.unwrap(np.arctan2(axes[:, 1], axes[:, 0]))[-1] == pytest.approx(rate / 2, rel=0.03)
    assert axes[-1, 2] == pytest.approx(axis[2], abs=0.01)
    assert count_split_steps(world, 1)
    assert world.contacts(disc)["impulse"][:, 2].sum() == pytest.approx(disc.mass * G * world.timestep, rel=0.02)


@pytest.mark.parametrize("seed", range(4))
def test_a_tumbling_body_keeps_its_angular_momentum_and_its_energy(seed):
    rng, world = np.random.default_rng(seed), space()
    body = world.add_body(pc.Box(rng.uniform(0.1, 1, 3)), angular_velocity=rng.normal(size=3) * 6)
    momentum, start = spin_momentum(body), energy([body])
    run(world, 20)
    assert np.linalg.norm(spin_momentum(body) - momentum) < 2e-3 * np.linalg.norm(momentum)
    assert energy([body]) == pytest.approx(start, rel=1e-3)


@pytest.mark.parametrize("crates", [0, 60])
def test_a_leaning_stack_stands_whatever_touches_its_foot(crates):
    world = with_floor()
    for i in range(crates):
        world.add_body(CUBE, position=(0, 0.9995 * (i + 1), 0.5))
    stack = world.add_bodies(CUBE, positions=[(i / 15, 0, 0.5 + i) for i in range(12)])
    start = stack.positions
    run(world, 6)
    assert stack.positions == pytest.approx(start, abs=0.05)


@pytest.mark.parametrize("seed", [*range(10), 34, 59, 212])
def test_a_passive_world_gains_no_energy(seed):
    assert passive.energies(seed).max() < 1 + passive.MAX_GAIN


def test_the_report_names_a_body_whose_cluster_ran_out_of_passes():
    for max_substeps, is_named in (8, True), (None, False):
        world = with_floor(settings=pc.Settings(max_substeps=max_substeps))
        pour(world, SIDES["tokens"], 16)
        starved = world.simulate(24).report.about("starved_island")
        assert any("more passes" in finding.text and finding.bodies[0] > 0 for finding in starved) == is_named


STICK = (0.25, 0.03, 0.02)  # m


def sticks_under_a_cannonball(world, seed):
    rng = np.random.default_rng(seed)
    places = np.column_stack([rng.uniform(-0.08, 0.08, (20, 2)), 0.011 + 0.021 * np.arange(20)])
    turns = [about((0, 0, 1), angle) for angle in rng.uniform(0, math.pi, 20)]
    sticks = world.add_bodies(pc.Box(STICK), positions=places, rotations=turns, density=400)
    run(world, 0.6)
    return sticks, world.add_body(pc.Sphere(0.15), position=(0, 0, 0.55), density=7800, linear_velocity=(0, 0, -6))


def test_a_hinge_that_has_gone_to_sleep_far_away_changes_no_bit_of_such_a_blow():
    ends = []
    for has_hinge in False, True:
        world = pc.World()
        leaves = world.add_bodies(CUBE, positions=[(9, 0, 0.5), (9, 1.5, 0.5)])  # first, as a new row's assembly is 0
        world.add_body(pc.Plane(), kind="static")
        if has_hinge:
            world.add_joint(pc.HingeJoint(*leaves, anchor=(9, 0.75, 0.5), axis=(0, 0, 1)))
        sticks, _ = sticks_under_a_cannonball(world, 0)
        run(world, 0.2)
        ends.append(bits(sticks))
    assert ends[0] == ends[1]


@pytest.mark.parametrize("seed", [0, 3, 5])
def test_a_cannonball_drives_no_stick_of_a_heap_into_the_floor(seed):
    world = with_floor()
    sticks, ball = sticks_under_a_cannonball(world, seed)
    before = energy([ball, *sticks], (0, 0, -G))
    for _ in range(10):
        world.step()
        assert deepest(sticks, STICK) < 0.07
    assert ball.linear_velocity[2] > -2
    assert energy([ball, *sticks], (0, 0, -G)) < before


@pytest.mark.parametrize("spin", [150, 300])
def test_a_plate_that_a_twist_has_wedged_in_a_slot_is_eased_and_needs_few_substeps(spin):
    world, sides = pc.World(), np.array([0.03, 0.02, 0.006])
    world.add_bodies(pc.Box((0.1, 0.1, 0.1)), positions=[(-0.06505, 0, 0), (0.06505, 0, 0)], kind="static", friction=1)
    plate = world.add_body(pc.Box(sides), density=2500, friction=1, angular_velocity=(0, spin, 0))
    for _ in range(40):
        plate.apply_torque((0, 2 * (world.time < 0.1), 0))
        world.step()
    assert world.statistics.starved_islands == 0
    assert abs(plate.position[2]) > 0.06 or abs(corners(plate)[:, 0]).max() - 0.01505 < 0.01 * sides[2]


def test_thin_shards_that_skid_and_whirl_stay_out_of_the_floor():
    rng, world = np.random.default_rng(3), with_floor()
    for i in range(40):
        outline = rng.uniform(-1, 1, (4, 2)) * (0.02, 0.004)
        shape = pc.ConvexHull([(*point, z) for point in outline for z in (-0.003, 0.003)])
        motion = {"linear_velocity": (0, 6, -2), "angular_velocity": rng.normal(size=3) * 150}
        world.add_body(shape, position=(i, 0, 0.05), rotation=rng.normal(size=4), density=2500, **motion)
    for _ in range(60):
        world.step()
        assert min(corners(shard)[:, 2].min() for shard in world.bodies[1:]) > -0.0003
