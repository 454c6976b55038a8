"""Whole scenes on the GPU, against mechanics."""

import numpy as np
import pytest

import physcore as pc

from ..kit import G, add_pile, energy, momentum, run, slope, space, with_floor
from .scenes import QUICK, heap, needs_gpu, net

pytestmark = needs_gpu
CUBE = pc.Box((1, 1, 1))


def test_a_throw_follows_its_parabola():
    world = pc.World(device="gpu")
    ball = world.add_body(pc.Sphere(0.1), linear_velocity=(3, 0, 4))
    run(world, 0.5)
    assert world.statistics.gpu_bodies == 1
    assert ball.position == pytest.approx((1.5, 0, 2 - G / 8), abs=1e-4)


@pytest.mark.parametrize("friction", [0.3, 0.7])
def test_a_box_on_a_slope_obeys_coulomb(friction):
    world = with_floor(friction, gravity=slope(30), device="gpu", sleeping=False)
    box = world.add_body(pc.Box((1, 1, 0.2)), position=(0, 0, 0.1), friction=friction)
    run(world, 0.5)
    assert world.statistics.gpu_bodies == 1
    assert box.linear_velocity[0] == pytest.approx(0.5 * G * max(0.5 - friction * 0.75**0.5, 0), abs=0.01)


def test_a_blow_passes_down_a_row_of_balls():
    """It takes more sweeps than were guessed."""
    world = space(device="gpu")
    balls = world.add_bodies(pc.Sphere(0.5), positions=[(x, 0, 0) for x in (-1.1, *range(14))], restitution=1)
    balls[0].linear_velocity = (2, 0, 0)
    run(world, 0.2)
    assert world.statistics.gpu_bodies == 15
    assert balls.linear_velocities[:, 0] == pytest.approx([0] * 14 + [2], abs=0.01)


def test_a_cloud_keeps_its_momentum_and_gains_no_energy():
    world, rng = space(device="gpu"), np.random.default_rng(3)
    bodies = add_pile(world, 40, restitution=0.5)
    bodies.linear_velocities = 3 * (bodies.positions.mean(axis=0) - bodies.positions) + rng.normal(size=(40, 3))
    before, speeds = (
        (momentum(bodies), energy(bodies)),
        bodies.masses @ np.linalg.norm(bodies.linear_velocities, axis=1),
    )
    run(world, 0.4)
    assert world.statistics.gpu_bodies > 30
    assert momentum(bodies) == pytest.approx(before[0], abs=1e-5 * speeds)
    assert energy(bodies) < 0.8 * before[1]


def test_a_stack_bears_its_weight_reports_its_contacts_and_sleeps():
    world, events = with_floor(device="gpu"), []
    cubes = world.add_bodies(CUBE, positions=[(0.05 * (-1) ** z, 0, 1.01 * z + 0.51) for z in range(4)])
    for _ in range(20):
        world.step()
        events += world.events.contact_begin[["body_a", "body_b"]].tolist()
    assert world.statistics.gpu_bodies == 4
    assert set(events) == {(0, 1), (1, 2), (2, 3), (3, 4)}
    assert world.run_until_rest(3)
    assert cubes.positions[:, 2] == pytest.approx([0.5, 1.5, 2.5, 3.5], abs=0.01)
    assert abs(world.contacts(world.bodies[0])["force"][:, 2].sum()) == pytest.approx(4000 * G, rel=0.01)


def test_start_overlap_is_removed_without_speed():
    world = with_floor(device="gpu", gravity=(0, 0, 0))
    cube = world.add_body(CUBE, position=(0, 0, 0.3))
    run(world, 0.3)
    assert cube.position[2] == pytest.approx(0.5, abs=0.005)
    assert abs(cube.linear_velocity).max() < 1e-3


def test_a_rejected_pass_leaves_no_trace_in_the_contact_cache():
    """A fast block is stopped by a wall, and the wall's contacts report all of its momentum, once."""
    world = space(device="gpu")
    world.add_body(pc.Box((1, 20, 20)), position=(3, 0, 0), kind="static", friction=0)
    cubes = world.add_bodies(CUBE, positions=[(2 - 1.2 * x, 0, 0) for x in range(14)], mass=1, friction=0)
    cubes[1:].linear_velocities = (40, 0, 0)
    impulse, levels = 0.0, []
    for _ in range(8):
        world.step()
        impulse += abs(world.contacts(world.bodies[0])["impulse"][:, 0].sum())
        levels.append(world._storage.tables["body_nodes"]["pass_level"].max())
        assert world.statistics.gpu_bodies == 14
    assert max(levels) > 0
    assert impulse == pytest.approx(13 * 40 - momentum(cubes)[0], rel=0.03)


def test_a_net_hangs_as_it_does_on_the_cpu():
    worlds = net("cpu"), net("gpu")
    for world in worlds:
        run(world, 0.15)
    assert worlds[1].statistics.gpu_bodies == 14 * 14
    assert worlds[0].positions[:, 2].min() < -0.003
    assert worlds[1].positions == pytest.approx(worlds[0].positions, abs=1e-4)


def test_a_nets_joints_break_as_on_the_cpu():
    broken = {}
    for device in ("cpu", "gpu"):
        world = net(device, break_force=60)
        while not len(world.events.joint_break):
            world.step()
            assert world.time < 1
        broken[device] = world.time, world.events.joint_break["joint"].tolist()
    assert world.statistics.gpu_bodies == 14 * 14
    assert broken["gpu"] == broken["cpu"]


@pytest.mark.parametrize(("load", "holds"), [(0.5, True), (2, False)])
def test_glue_breaks_at_its_strength(load, holds):
    """A weight lies on the middle of a bridge. Glue reads its load from the GPU's blocks."""
    outcomes = []
    for device in ("cpu", "gpu"):
        world = with_floor(device=device)
        world.add_bodies(CUBE, positions=[(x, 0, 0.5) for x in (0, 4)], kind="static")
        beam = world.add_bodies(CUBE, positions=[(x, 0, 1.5) for x in range(5)], density=1)
        glue = world.add_glue(pc.Glue(beam, 3e4))
        world.add_body(CUBE, position=(2, 0, 2.5), mass=1000 * load)
        world.step()
        outcomes.append(world.statistics.gpu_bodies)
        run(world, 0.2)
        assert glue.bonds["is_broken"].any() != holds
    assert outcomes[1] > outcomes[0] == 0


def test_a_heap_stays_above_the_floor_and_within_its_overlap():
    world = heap("gpu", 30)
    run(world, 0.6)
    assert world.statistics.gpu_bodies > 20
    assert world.positions[2:, 2].min() > 0.1
    assert world.contacts()["separation"].min() > -0.015


@pytest.mark.parametrize(("count", "on_gpu"), [(70, 71), (100, 0)])
def test_a_tray_with_more_contacts_than_colors_bears_them_all(count, on_gpu):
    world = with_floor(device="gpu", sleeping=False, settings=QUICK)
    tray = world.add_body(pc.Box((12, 12, 1)), position=(0, 0, 0.5), mass=100)
    places = [(1.1 * (i % 10) - 5, 1.1 * (i // 10) - 5, 1.5) for i in range(count)]
    balls = world.add_bodies(pc.Sphere(0.5), positions=places, mass=1)
    run(world, 0.2)
    assert world.statistics.gpu_bodies == on_gpu
    assert balls.positions[:, 2] == pytest.approx(tray.position[2] + 1, abs=0.002)
    assert abs(world.contacts(world.bodies[0])["force"][:, 2].sum()) == pytest.approx((100 + count) * G, rel=0.02)
