"""Joints and heavy impacts that are solved directly, against the same mechanics worked out with dense matrices."""

from itertools import pairwise

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, about, energy, matrix, run, space, with_floor


def skew(v):
    return np.cross(np.eye(3), v)


def ball_joint_impulses(bodies, pins):
    """The velocities once ball joints, as (a, b, anchor), have taken out what would open them: Gauss's principle."""
    mass, rows = np.zeros((6 * len(bodies),) * 2), np.zeros((3 * len(pins), 6 * len(bodies)))
    for i, body in enumerate(bodies):
        turn = matrix(body.rotation)
        mass[6 * i : 6 * i + 3, 6 * i : 6 * i + 3] = body.mass * np.eye(3)
        mass[6 * i + 3 : 6 * i + 6, 6 * i + 3 : 6 * i + 6] = turn @ body.inertia @ turn.T
    for k, (a, b, anchor) in enumerate(pins):
        for i, sign in (a, -1), (b, 1):
            rows[3 * k : 3 * k + 3, 6 * i : 6 * i + 6] = sign * np.hstack(
                [np.eye(3), -skew(anchor - bodies[i].position)]
            )
    free, mobility = np.concatenate([[*b.linear_velocity, *b.angular_velocity] for b in bodies]), np.linalg.inv(mass)
    return (free - mobility @ rows.T @ np.linalg.pinv(rows @ mobility @ rows.T) @ rows @ free).reshape(-1, 6), mass


@pytest.mark.parametrize("loops", [0, 3])
@pytest.mark.parametrize("seed", range(6))
def test_a_blow_passes_through_any_tree_or_few_loops_in_one_step(seed, loops):
    rng, world = np.random.default_rng(seed), space(timestep=1e-4)
    bodies = [
        world.add_body(
            pc.Box(rng.uniform(0.3, 1, 3)),
            position=rng.normal(size=3),
            rotation=rng.normal(size=4),
            linear_velocity=rng.normal(size=3),
            mass=10 ** rng.uniform(0, 4),
            mask=0,
        )
        for _ in range(14)
    ]
    ends = [(rng.integers(i), i) for i in range(1, 14)] + [rng.choice(14, 2, replace=False) for _ in range(loops)]
    pins = [(a, b, (bodies[a].position + bodies[b].position) / 2 + rng.normal(size=3) / 4) for a, b in ends]
    for a, b, anchor in pins:
        world.add_joint(pc.BallJoint(bodies[a], bodies[b], anchor=anchor))
    expected, mass = ball_joint_impulses(bodies, pins)
    world.step()
    error = (np.hstack([world.linear_velocities, world.angular_velocities]) - expected).ravel()
    assert error @ mass @ error < 1e-4 * (expected.ravel() @ mass @ expected.ravel())


def test_two_hinges_share_a_door_s_weight_and_let_it_swing():
    world = pc.World(sleeping=False)
    door = world.add_body(pc.Box((0.8, 0.04, 2)), position=(0.4, 0, 0), mass=20)
    door.angular_velocity, door.linear_velocity = (0, 0, 1), (0, 0.4, 0)
    hinges = [world.add_joint(pc.HingeJoint(None, door, anchor=(0, 0, z), axis=(0, 0, 1))) for z in (-0.8, 0.8)]
    for _ in range(120):
        world.step()
        assert [abs(hinge.force[2]) for hinge in hinges] == pytest.approx([10 * G] * 2, rel=0.05)
    assert hinges[0].angle == pytest.approx(2, rel=0.005)


def test_of_a_row_of_joints_a_jerk_breaks_only_the_weakest():
    world = space()
    links = world.add_bodies(pc.Sphere(0.1), positions=[(i, 0, 0) for i in range(1, 7)], masses=[0.1] * 5 + [100])
    joints = [
        world.add_joint(pc.BallJoint(a, b, anchor=b.position - (0.5, 0, 0), break_force=2000 if i == 2 else 3000))
        for i, (a, b) in enumerate(pairwise([None, *links]))
    ]
    links[-1].linear_velocity = (10, 0, 0)
    run(world, 0.2)
    assert [joint.is_broken for joint in joints] == [i == 2 for i in range(6)]


@pytest.mark.parametrize("seed", range(4))
def test_welded_boxes_land_as_dead_as_a_compound(seed):
    turn, shares = np.random.default_rng(seed).normal(size=4), []
    apart = matrix(turn / np.linalg.norm(turn)) @ (1.5, 0, 0)
    for is_welded in (False, True):
        world = with_floor()
        if is_welded:
            a = world.add_body(CUBE, position=(0, 0, 5), rotation=turn, density=900)
            b = world.add_body(CUBE, position=a.position + apart, rotation=turn, density=100)
            world.add_joint(pc.FixedJoint(a, b))
        else:
            parts = [pc.Part(CUBE, density=900), pc.Part(CUBE, position=(1.5, 0, 0), density=100)]
            world.add_body(pc.Compound(parts), position=(0, 0, 5), rotation=turn)
        energies = []
        for _ in range(75):
            energies.append(energy(world.bodies[1:], world.gravity))
            world.step()
        assert np.diff(energies).max() < 0.005 * energies[0]
        shares.append(energies[-1] / energies[0])
    assert shares[1] == pytest.approx(shares[0], abs=0.08)


@pytest.mark.parametrize("between", [1, 3])
@pytest.mark.parametrize("ratio", [10, 1000, 100_000])
@pytest.mark.parametrize("speed", [0.1, 1, 10])
@pytest.mark.parametrize("has_floor", [False, True])
def test_a_heavy_body_stops_dead_against_light_ones_and_a_wall(has_floor, speed, ratio, between):
    world = with_floor(friction=0) if has_floor else space()
    world.add_body(pc.Box((1, 9, 9)), position=(between, 0, 5), kind="static")
    world.add_bodies(CUBE, positions=[(i, 0, 0.5) for i in range(between)], mass=1)
    heavy = world.add_body(CUBE, position=(-1 - 0.07 * speed, 0, 0.5), mass=ratio, linear_velocity=(speed, 0, 0))
    run(world, 0.5)
    assert abs(heavy.linear_velocity[0]) < 0.05 * speed + 0.05 * has_floor
    assert heavy.position[0] < -0.98


@pytest.mark.parametrize("masses", [(2, 3), (9, 6)])
def test_weights_on_a_rope_over_a_pulley_fall_as_atwood_s(masses):
    world, radius, pitch = pc.World(), 0.16 / np.cos(np.pi / 32), 0.32 * np.tan(np.pi / 32)
    wheel = world.add_body(pc.Cylinder(0.15, 0.4), rotation=about((1, 0, 0), np.pi / 2), mass=1, friction=1)
    world.add_joint(pc.HingeJoint(None, wheel, axis=(0, 1, 0)))
    angles, drops = np.linspace(0, np.pi, 17), pitch * np.arange(1, 11)
    arc = radius * np.stack([-np.cos(angles), 0 * angles, np.sin(angles)], axis=1)
    pins = np.concatenate([arc[0] - np.outer(drops[::-1], (0, 0, 1)), arc, arc[-1] - np.outer(drops, (0, 0, 1))])
    weights = [world.add_body(pc.Sphere(0.05), position=pins[-i], mass=masses[i], mask=0) for i in range(2)]
    link, links = pc.Capsule(0.01, pitch + 0.02), []
    for start, end in pairwise(pins):
        turn = about((0, 1, 0), np.arctan2(*(end - start)[::2]))
        links.append(world.add_body(link, position=(start + end) / 2, rotation=turn, mass=0.005, friction=1))
    for (a, b), pin in zip(pairwise([weights[0], *links, weights[1]]), pins, strict=True):
        world.add_joint(pc.BallJoint(a, b, anchor=pin))
    run(world, 0.5)
    rise = 0.125 * G * (masses[1] - masses[0]) / (sum(masses) + 0.18 + 0.5 * (0.15 / 0.16) ** 2)
    assert [weight.position[2] - pins[0, 2] for weight in weights] == pytest.approx([rise, -rise], rel=0.06)


@pytest.mark.parametrize(("friction", "rolling"), [(0.1, 0), (0.15, 0.1), (0.5, 0), (0.5, 0.1)])
def test_a_light_rope_slides_round_a_post_by_the_capstan_equation(friction, rolling):
    world, radius, pitch = pc.World(), 0.212 / np.cos(np.pi / 28), 0.424 * np.tan(np.pi / 28)
    world.add_body(pc.Cylinder(0.2, 0.4), rotation=about((1, 0, 0), np.pi / 2), kind="static", friction=friction)
    angles, drops = np.linspace(0, np.pi, 15), pitch * np.arange(1, 21)
    arc = (radius + 0.002) * np.stack([-np.cos(angles), 0 * angles, np.sin(angles)], axis=1)
    pins = np.concatenate([arc[0] - np.outer(drops[::-1], (0, 0, 1)), arc, arc[-1] - np.outer(drops, (0, 0, 1))])
    weights = [world.add_body(pc.Sphere(0.05), position=pins[-i], mass=(8, 20)[i], mask=0) for i in range(2)]
    link, links, material = pc.Capsule(0.012, pitch + 0.024), [], {"friction": friction, "rolling_resistance": rolling}
    for start, end in pairwise(pins):
        turn = about((0, 1, 0), np.arctan2(*(end - start)[::2]))
        links.append(world.add_body(link, position=(start + end) / 2, rotation=turn, mass=0.015, **material))
    for (a, b), pin in zip(pairwise([weights[0], *links, weights[1]]), pins, strict=True):
        world.add_joint(pc.BallJoint(a, b, anchor=pin))
    run(world, 0.5)
    held = 8 * np.exp(friction * np.pi)
    assert pins[0, 2] - weights[1].position[2] == pytest.approx(0.125 * G * max(20 - held, 0) / (21 + held), abs=0.05)


def test_limbs_that_start_inside_each_other_do_not_fight_their_joints():
    world = with_floor()
    trunk = [world.add_body(pc.Capsule(0.13, 0.42), position=(0.02 * i, 0, 0.5 + 0.16 * i)) for i in range(4)]
    for a, b in pairwise(trunk):
        world.add_joint(pc.BallJoint(a, b, anchor=(a.position + b.position) / 2, cone=0.3, twist=(-0.3, 0.3)))
    start = energy(trunk, world.gravity)
    for _ in range(180):
        world.step()
        assert energy(trunk, world.gravity) < 1.001 * start
    assert max(np.linalg.norm(np.subtract(*joint.anchors)) for joint in world.joints) < 1e-4


@pytest.mark.parametrize("height", [1, 3, 6])
def test_a_table_that_lands_on_all_its_legs_stays_level(height):
    world, legs = with_floor(), [(x, y, -0.4) for x in (-0.7, 0.7) for y in (-0.4, 0.4)]
    parts = [pc.Box((1.6, 1, 0.1)), *(pc.Part(pc.Box((0.1, 0.1, 0.7)), position=leg) for leg in legs)]
    table = world.add_body(pc.Compound(parts), position=(0, 0, 0.75 + height))
    assert np.abs(world.simulate(100, fps=60).rotations[:, table.index, 1:]).max() < np.radians(0.5) / 2


@pytest.mark.parametrize("is_hung", [False, True])
def test_a_heavy_ball_ploughs_through_a_small_wall(is_hung):
    world = with_floor()
    places = [(0, 0.52 * (i - (3 - row) / 2), 0.25 + 0.5 * row) for row in range(4) for i in range(4 - row)]
    world.add_bodies(pc.Box((0.5, 0.5, 0.5)), positions=places, mass=20)
    ball = world.add_body(pc.Sphere(0.45), position=(-1, 0.05, 1.05), mass=200, linear_velocity=(7, 0, 0))
    if is_hung:
        world.add_joint(pc.DistanceJoint(None, ball, anchor_a=(-0.7, 0, 9), rope=True))
    run(world, 0.15)
    assert 0.5 * 7 < ball.linear_velocity[0] < 200 / 240 * 7  # between sticking to all ten and to two


@pytest.mark.parametrize(("mass", "height", "tilt"), [(1000, 0.1, 0.05), (200, 0.7, 0.05), (2000, 1.7, 0.01)])
def test_a_tilted_slab_does_not_shoot_out_the_blocks_that_it_lands_on(mass, height, tilt):
    world, places = with_floor(), [(x, y, 0.05) for x in (-0.3, 0.3) for y in (-0.3, 0.3)]
    blocks = world.add_bodies(pc.Box((0.1, 0.1, 0.1)), positions=places, mass=0.5)
    world.add_body(pc.Box((1, 1, 0.4)), position=(0, 0, 0.33 + height), rotation=about((1, 0.3, 0), tilt), mass=mass)
    run(world, 1)
    assert np.abs(blocks.positions - places).max() < 0.1


@pytest.mark.parametrize("share", [0.99, 0.998])
def test_a_joint_holds_a_load_just_under_its_strength(share):
    world = pc.World(settings=pc.Settings(break_time=0.004))
    lamp = world.add_body(CUBE, mass=100 * share)
    cord = world.add_joint(pc.BallJoint(None, lamp, anchor=(0, 0, 2), break_force=100 * G))
    run(world, 0.4)
    assert not cord.is_broken
