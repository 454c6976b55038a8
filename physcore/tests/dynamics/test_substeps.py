"""Stacks, loads and chains at default settings, and what they cost."""

from itertools import pairwise

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, about, add_pile, center, energy, grid, matrix, run, with_floor


def most_substeps(world):
    return max(world.statistics.substeps)


def worst_drift(world, seconds):
    positions = world.simulate(round(seconds * 12), fps=12).positions
    return np.linalg.norm(positions - positions[0], axis=-1).max()


def add_tower(world, count, size, seed=0, origin=(0, 0, 0), **properties):
    jitter = np.random.default_rng(seed).uniform(-0.02, 0.02, (count, 2))
    places = np.column_stack([jitter, np.arange(count) + 0.5]) * size + origin
    return world.add_bodies(pc.Box(np.broadcast_to(size, 3)), positions=places, **properties)


@pytest.mark.parametrize("seed", range(12))
def test_any_tower_stands_anywhere(seed):
    rng = np.random.default_rng(seed)
    size, count = 10 ** rng.uniform(-3, 3) * np.array([1, rng.uniform(1, 2), rng.uniform(0.2, 1)]), rng.integers(5, 40)
    world, origin = pc.World(sleeping=False), np.array([1e5, -1e5, 1e5]) * (seed % 2)
    world.add_body(pc.Box((9, 9, 1) * size, center=(0, 0, -size[2] / 2)), position=origin, kind="static")
    add_tower(world, count, size, seed, origin, density=10 ** rng.uniform(2, 4))
    assert worst_drift(world, 5) < 0.03 * size[0]
    assert world.statistics.starved_islands == 0


@pytest.mark.parametrize(
    "masses", [(1, 1, 1, 1000), (1, 1e4), (1, 5, 25, 125, 625), (1000, 1, 1000, 1, 1000), (1, 1, 8)]
)
@pytest.mark.parametrize("size", [0.1, 1])
def test_heavy_rests_on_light(masses, size):
    world = with_floor(sleeping=False)
    add_tower(world, len(masses), size, masses=masses)
    assert worst_drift(world, 4) < 0.02 * size


@pytest.mark.parametrize("floor", [lambda: grid(1, 20), lambda: pc.Box((20, 20, 1), center=(0, 0, -0.5))])
@pytest.mark.parametrize("mass", [10, 40, 500, 5000])
@pytest.mark.parametrize("height", [0.1, 2, 3, 5])
def test_heavy_body_dropped_on_a_light_one_does_not_crush_it(floor, height, mass):
    world = pc.World()
    world.add_body(floor(), kind="static")
    world.add_body(pc.Box((0.5, 0.5, 0.25)), position=(0, 0, 0.125), mass=10)
    world.add_body(CUBE, position=(0, 0, 0.75 + height), mass=mass)
    positions = world.simulate(180, fps=60).positions
    assert positions[:, 2, 2].min() > 0.75 - 0.025
    assert positions[-1, 1:, 2] == pytest.approx([0.125, 0.75], abs=0.0025)
    assert np.abs(positions[-1, 1:, :2]).max() < 0.02
    landing = (np.diff(positions[:, 2, 2]) >= 0).argmax()
    assert positions[landing:, 2, 2].max() < 0.75 + 0.01  # a fall of 1% of its size is the threshold for a bounce


def test_light_box_stops_a_heavy_one_against_a_wall():
    world = with_floor(friction=0)
    world.add_body(pc.Box((1, 5, 5)), position=(1, 0, 2), kind="static")
    world.add_body(CUBE, position=(0, 0, 0.5), mass=1)
    ram = world.add_body(CUBE, position=(-3, 0, 0.5), mass=1000, linear_velocity=(5, 0, 0))
    for _ in range(120):
        ram.apply_force((1e4, 0, 0))
        world.step()
        assert ram.position[0] < -0.9
    assert ram.position[0] == pytest.approx(-1, abs=0.02)


def test_brick_wall_and_crossed_planks_stand():
    world = with_floor(sleeping=False)
    bricks = [(0.2 * i + 0.1 * (row % 2), 0, 0.06 * row + 0.03) for row in range(20) for i in range(6 - row % 2)]
    world.add_bodies(pc.Box((0.2, 0.1, 0.06)), positions=bricks)
    for row in range(18):
        places = [(5 + 0.026 * i * (row % 2), 0.026 * i * (1 - row % 2), 0.015 * (row + 0.5)) for i in (-1, 0, 1)]
        world.add_bodies(
            pc.Box((0.075, 0.025, 0.015)), positions=places, rotation=about((0, 0, 1), row % 2 * np.pi / 2)
        )
    assert worst_drift(world, 4) < 0.002


@pytest.mark.parametrize(("step", "falls"), [(0.09, False), (0.102, True)])
def test_leaning_tower_falls_only_if_its_weight_overhangs(step, falls):
    world = with_floor()
    world.add_bodies(CUBE, positions=[(step * i, 0, i + 0.5) for i in range(10)])
    assert (worst_drift(world, 10) > 1) == falls


@pytest.mark.parametrize("left", [990, 1010])
def test_seesaw_tips_by_weight(left):
    world = with_floor()
    plank = world.add_body(pc.Box((6, 1, 0.1)), position=(0, 0, 0.5), mass=2)
    hinge = world.add_joint(pc.HingeJoint(None, plank, axis=(0, 1, 0)))
    world.add_bodies(pc.Box((0.5, 0.5, 0.5)), positions=[(-2, 0, 0.8), (2, 0, 0.8)], masses=[left, 1000])
    run(world, 1)
    inertia = (left + 1000) * (4 + 0.09 + 0.25 / 6) + 6
    topple = (left + 1000) * G * 0.3  # the loads stand above the hinge
    assert hinge.angle == pytest.approx(
        (1000 - left) * G * 2 / topple * (np.cosh((topple / inertia) ** 0.5) - 1), rel=0.06
    )


@pytest.mark.parametrize(("links", "ratio", "pitch"), [(30, 1000, 0.2), (8, 1, 0.5), (20, 50, 0.01), (40, 5000, 0.1)])
def test_chain_neither_stretches_nor_loses_its_swing(links, ratio, pitch):
    world = pc.World()
    bodies = world.add_bodies(
        pc.Box(np.array([0.6, 0.25, 0.25]) * pitch),
        positions=[((i + 0.5) * pitch, 0, 0) for i in range(links)],
        mass=1,
        mask=0,
    )
    bodies[-1].mass = ratio
    joints = [
        world.add_joint(pc.BallJoint(bodies[i - 1] if i else None, bodies[i], anchor=(i * pitch, 0, 0)))
        for i in range(links)
    ]
    for _ in range(round(96 * (links * pitch) ** 0.5)):  # across and nearly back; then it falls slack and jerks
        world.step()
        assert sum(np.linalg.norm(np.subtract(*joint.anchors)) for joint in joints) < 0.005 * links * pitch
    fall = sum(body.mass * G * (body.index + 0.5) * pitch for body in bodies)
    assert -0.05 * fall < energy(bodies, (0, 0, -G)) < 0.005 * fall


@pytest.mark.parametrize(("count", "size"), [(3, 1), (12, 0.5), (25, 1), (10, 0.02)])
def test_beam_of_fixed_joints_stays_straight(count, size):
    world = pc.World(sleeping=False)
    blocks = world.add_bodies(pc.Box((size, size, size)), positions=[((i + 0.5) * size, 0, 0) for i in range(count)])
    for i in range(count):
        world.add_joint(pc.FixedJoint(blocks[i - 1] if i else None, blocks[i], anchor=(i * size, 0, 0)))
    assert worst_drift(world, 3) < 0.003 * count * size


def test_a_tower_stands_without_making_the_pile_beside_it_expensive():
    world = with_floor(sleeping=False)
    for x, y in (3, 0), (-3, 0), (0, 3), (0, -3):
        world.add_body(pc.Box((0.5 + 6 * (x == 0), 0.5 + 6 * (y == 0), 30)), position=(x, y, 15), kind="static")
    places = (np.indices((6, 6, 12)).reshape(3, -1).T - (2.5, 2.5, -1)) * 0.86
    pile = world.add_bodies(
        pc.Box((0.5, 0.5, 0.5)), positions=places, rotations=np.random.default_rng(0).normal(size=(432, 4))
    )
    alone = world.snapshot().world()
    tower = add_tower(world, 30, 1, origin=(10, 0, 0))
    start = tower.positions
    for _ in range(300):
        world.step()
        alone.step()
    of_pile, of_tower = (world.inspect().bodies["substeps"][each.indices].max() for each in (pile, tower))
    assert np.abs(tower.positions - start).max() < 0.01
    assert pile.positions[:, 2].min() > 0.25 - 0.005
    assert of_pile == most_substeps(alone) < of_tower <= 64
    assert np.array_equal(pile.positions, alone.positions[pile.indices])


def test_a_load_costs_substeps_only_while_it_is_there_and_leaves_without_a_recoil():
    world = with_floor(sleeping=False)
    light, heavy = add_tower(world, 2, 1, masses=[1, 1000])
    run(world, 0.5)
    assert heavy.position[2] == pytest.approx(1.5, abs=2e-3)
    assert most_substeps(world) <= 64
    world.remove_body(heavy)
    assert world.simulate(96, fps=60).positions[:, light.index, 2] == pytest.approx(0.5, abs=1e-3)
    assert most_substeps(world) == world.settings.substeps


@pytest.mark.parametrize(
    ("settings", "sag", "ceiling", "is_starved"),
    [
        ({"quality": "draft"}, 0.0048, 64, True),
        ({}, 0.0012, 256, False),
        ({"quality": "high"}, 0.0003, 512, False),
        ({"max_substeps": 16}, 0.0012, 16, True),
    ],
)
def test_a_stack_sags_no_more_than_its_quality_allows_or_is_counted_as_starved(settings, sag, ceiling, is_starved):
    world = with_floor(settings=pc.Settings(**settings))
    add_tower(world, 2, 1, masses=[1, 8000])
    world.step()
    assert world.statistics.starved_islands == is_starved
    assert most_substeps(world) == ceiling if is_starved else most_substeps(world) <= ceiling
    assert (1.5 - world.simulate(30, fps=60).positions[-1, 2, 2] > sag) == is_starved


def test_millimetre_and_kilometre_share_a_world():
    world = with_floor(side=2e4)
    block = world.add_body(pc.Box((1e3, 1e3, 1e3)), position=(0, 0, 500))
    die = world.add_body(pc.Box((1e-3, 1e-3, 1e-3)), position=(400, 400, 1000.005), rotation=about((1, 2, 0), 0.5))
    bead = world.add_body(pc.Sphere(5e-4), position=(-400, 0, 1000.0005), linear_velocity=(0.7, 0, 0))
    run(world, 2)
    top = center(block)[2] + 500
    assert (die.position[2] - top, bead.position[2] - top) == pytest.approx((5e-4, 5e-4), abs=2e-5)
    assert (bead.linear_velocity[0], bead.angular_velocity[1]) == pytest.approx((0.5, 1000), rel=0.01)


@pytest.mark.parametrize("scale", [0.01, 1, 100])
def test_a_pile_at_any_scale_keeps_its_overlaps_small(scale):
    rng = np.random.default_rng(2)
    world = with_floor(side=100 * scale)
    places = (np.indices((3, 3, 10)).reshape(3, -1).T + rng.uniform(-0.05, 0.05, (90, 3)) + (0, 0, 1)) * 1.2 * scale
    radii = rng.uniform(0.25, 0.5, 90) * scale
    for x, y in (-1, 1.2), (3.4, 1.2), (1.2, -1), (1.2, 3.4):
        size = np.array([0.5, 5, 30] if y == 1.2 else [5, 0.5, 30]) * scale
        world.add_body(pc.Box(size), position=np.array([x, y, 15]) * scale, kind="static")
    balls = world.add_bodies([pc.Sphere(r) for r in radii], positions=places, densities=10 ** rng.uniform(2, 4, 90))
    run(world, 4 * scale**0.5)
    gaps = (
        np.linalg.norm(balls.positions[:, None] - balls.positions, axis=-1) - radii - radii[:, None] + np.eye(90) * 1e9
    )
    assert (gaps / np.minimum(radii, radii[:, None])).min() > -0.04
    assert (balls.positions[:, 2] / radii).min() > 0.97


def test_a_tower_s_bits_do_not_depend_on_the_substeps_of_other_islands():
    ends = []
    for crowded in (False, True):
        world = with_floor()
        if crowded:
            add_pile(world, 80, origin=(0, 80, 0), restitution=0.5)
            add_tower(world, 30, 0.9, origin=(0, -80, 0))
        tower = add_tower(world, 30, 1, masses=np.linspace(1, 9, 30))
        world.add_body(pc.Sphere(0.3), position=(-30, 0, 12), linear_velocity=(40, 0, 0), mass=50)
        run(world, 4)
        ends.append(tower.positions.tobytes())
    assert ends[0] == ends[1]


@pytest.mark.parametrize(("radius", "stones"), [(5, 36), (0.2, 21)])
@pytest.mark.parametrize(("thickness", "stands"), [(0.15, True), (0.12, True), (0.1, False)])
def test_an_arch_stands_if_it_is_thicker_than_heyman_s_limit(radius, stones, thickness, stands):
    """That is 0.1075 of its radius."""
    world, faces = with_floor(friction=1), np.linspace(0, np.pi, stones + 1)
    section = [(r, y) for r in (1 - thickness / 2, 1 + thickness / 2) for y in (-0.2, 0.2)]
    for angles in pairwise(faces):
        points = [(r * np.cos(angle), y, r * np.sin(angle)) for r, y in section for angle in angles]
        world.add_body(pc.ConvexHull(np.multiply(points, radius)), friction=1)
    assert not (stands and world.simulate(24).report.problems)
    run(world, 3)
    assert (center(world.bodies[1 + stones // 2])[2] > 0.99 * radius) == stands


@pytest.mark.parametrize(("width", "height"), [(0.5, 2), (0.1, 0.3), (2, 4)])
def test_a_rocking_block_keeps_housner_s_share_of_its_energy(width, height):
    world, slenderness = with_floor(friction=1), np.arctan(width / height)
    turn = about((0, 1, 0), 0.7 * slenderness)
    position = matrix(turn) @ (-width / 2, 0, height / 2)
    block = world.add_body(pc.Box((width, 2 * width, height)), position=position, rotation=turn, friction=1)
    start, highest = position[2] - height / 2, 0
    while block.rotation[2] > 0 or block.angular_velocity[1] < 0:
        world.step()
        highest = max(highest, (block.position[2] - height / 2) * (block.rotation[2] < 0))
    assert highest / start == pytest.approx((1 - 1.5 * np.sin(slenderness) ** 2) ** 2, rel=0.04)


def leap_of_a_deep_pile(seed):
    rng, world = np.random.default_rng(seed), with_floor(sleeping=False, settings=pc.Settings(quality="draft"))
    for x, y in (-1, 0), (1, 0), (0, -1), (0, 1):
        world.add_body(pc.Box((1 if x else 8, 1 if y else 8, 40)), position=(3.3 * x, 3.3 * y, 20), kind="static")
    places = np.array([(i % 5 - 2, i // 5 % 5 - 2, i // 25 + 0.7) for i in range(500)]) * 0.9
    cubes = world.add_bodies(pc.Box((0.5, 0.5, 0.5)), positions=places, rotations=rng.normal(size=(500, 4)))
    heads = []  # m: the mean height, with that which the speed is worth
    for step in range(215):
        if step == 200:  # a grain asks for the most substeps
            top = world.ray_cast((0, 0, 30), (0, 0, -1))
            world.add_body(pc.Sphere(0.002), position=top.point + 0.002 * top.normal, mass=100)
        world.step()
        heads.append(np.mean(cubes.positions[:, 2] + (cubes.linear_velocities**2).sum(axis=1) / (2 * G)))
    return np.diff(heads).max()


def test_a_deep_pile_does_not_leap_when_its_level_rises():
    """One pile's leap varies fourfold with how its cubes happen to lie."""
    assert np.mean([leap_of_a_deep_pile(seed) for seed in range(6)]) < 0.004
