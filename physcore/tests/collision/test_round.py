"""Capsules, cylinders and cones roll, stand and stack as mechanics says."""

import numpy as np
import pytest

import physcore as pc

from ..kit import G, about, energy, grid, matrix, run, slope, with_floor

LYING = about((1, 0, 0), np.pi / 2)  # with the axis along Y


def on(ground, **options):
    if ground == "box":
        return with_floor(friction=1, **options)
    world = pc.World(**options)
    if ground == "tiles":
        places = [(x, 0, -0.5) for x in range(-2, 30)]
        world.add_bodies(pc.Box((1, 20, 1)), positions=places, kind="static", friction=1)
    else:
        world.add_body(pc.Plane() if ground == "plane" else grid(120, 60), kind="static", friction=1)
    return world


GROUNDS = pytest.mark.parametrize("ground", ["box", "plane", "mesh", "tiles"])


@GROUNDS
@pytest.mark.parametrize("shape", [pc.Cylinder(0.3, 1), pc.Cylinder(0.3, 0.05), pc.Capsule(0.3, 1.2)], ids=repr)
def test_rolls_down_a_slope_without_a_bump(shape, ground):
    world = on(ground, gravity=slope(10))
    body = world.add_body(shape, position=(0.1, 0.13, 0.3), rotation=LYING, friction=1)
    path = world.simulate(frames=180, fps=60).positions[:, body.index]
    speed = 3 * G * np.sin(np.radians(10)) / (1 + shape.unit_inertia[2, 2] / 0.3**2)
    assert body.linear_velocity == pytest.approx((speed, 0, 0), abs=0.005 * speed)
    assert np.abs(path[:, 2] - 0.3).max() < 3e-4


@GROUNDS
def test_fast_wheel_keeps_its_speed(ground):
    world = on(ground)
    motion = {"linear_velocity": (25, 0, 0), "angular_velocity": (0, 25 / 0.3, 0)}
    wheel = world.add_body(pc.Cylinder(0.3, 0.2), position=(0, 0.13, 0.3), rotation=LYING, **motion)
    path = world.simulate(frames=60, fps=60).positions[:, wheel.index]
    assert wheel.linear_velocity == pytest.approx((25, 0, 0), abs=0.1)
    assert np.abs(path[:, 2] - 0.3).max() < 1e-3


@pytest.mark.parametrize("ground", ["box", "plane", "mesh"])
def test_cone_rolls_around_its_tip(ground):
    world, half_angle = on(ground), np.arctan(0.3)
    rotation = about((0, 1, 0), np.pi / 2 + half_angle)
    tip = matrix(rotation) @ (0, 0, 0.5)
    cone = world.add_body(pc.Cone(0.3, 1), position=-tip, rotation=rotation, friction=1, angular_velocity=(3, 0, 0))
    cone.linear_velocity = np.cross((3, 0, 0), matrix(rotation) @ cone.center_of_mass - tip)
    before = energy([cone])
    run(world, 5)
    assert cone.position + matrix(cone.rotation) @ (0, 0, 0.5) == pytest.approx((0, 0, 0), abs=0.02)
    assert energy([cone]) == pytest.approx(before, rel=0.05)


@pytest.mark.parametrize("ground", ["box", "plane", "mesh"])
@pytest.mark.parametrize(("radius", "height", "count"), [(0.012, 0.002, 30), (0.3, 0.9, 6)], ids=["coins", "drums"])
def test_stack_of_cylinders_stands(radius, height, count, ground):
    world, rng = on(ground), np.random.default_rng(0)
    places = np.column_stack([rng.uniform(-0.05, 0.05, (count, 2)) * radius, (np.arange(count) + 0.5) * height])
    turns = [about((0, 0, 1), angle) for angle in rng.uniform(0, 6, count)]
    stack = world.add_bodies(pc.Cylinder(radius, height), positions=places, rotations=turns)
    run(world, 4)
    assert stack.is_sleeping.all()
    assert np.abs(stack.positions - places)[:, :2].max() < 0.02 * radius
    assert stack.positions[-1, 2] == pytest.approx(places[-1, 2], rel=0.005)


@pytest.mark.parametrize("heading", [0, 0.26, 2])
@pytest.mark.parametrize(("shape", "rise"), [(pc.Cylinder(0.2, 1), 0.5), (pc.Cone(0.1, 1), 0.25)], ids=repr)
@pytest.mark.parametrize(("share", "stands"), [(0.9, True), (1.05, False)])
def test_tips_at_the_angle_of_its_rim(share, stands, shape, rise, heading):
    angle = share * np.degrees(np.arctan(shape.radius / rise))
    world = on("plane", gravity=matrix(about((0, 0, 1), heading)) @ slope(angle))
    body = world.add_body(shape, position=(0, 0, 0.5), friction=1)
    run(world, 2)
    assert (matrix(body.rotation)[2, 2] > 0.999) == stands


@pytest.mark.parametrize("shape", [pc.Cylinder(0.2, 2), pc.Capsule(0.2, 2)], ids=repr)
def test_logs_lie_still_between_chocks(shape):
    world = with_floor(friction=1)
    places = np.array([(0.4 * i + 0.2 * row, 0, 0.2 + row * 0.12**0.5) for row in range(4) for i in range(4 - row)])
    world.add_bodies(pc.Box((0.2, 3, 0.6)), positions=[(-0.3, 0, 0.3), (1.5, 0, 0.3)], kind="static")
    logs = world.add_bodies(shape, positions=places, rotation=LYING)
    run(world, 3)
    assert logs.is_sleeping.all()
    assert np.abs(logs.positions - places).max() < 0.01 * 0.4


@pytest.mark.parametrize("ground", ["plane", "mesh"])
def test_spun_coin_never_gains_energy_and_ends_flat(ground):
    world = on(ground)
    tilt, spin = about((1, 0, 0), 1), (0, 0, 25)
    coin = world.add_body(
        pc.Cylinder(0.012, 0.002), position=(0, 0, 0.011), rotation=tilt, angular_velocity=spin, angular_damping=0.5
    )
    energies = []
    while not coin.is_sleeping and world.time < 20:
        energies.append(energy([coin], world.gravity))
        world.step()
    assert (energies - np.minimum.accumulate(energies)).max() < 0.02 * energies[0]
    assert coin.is_sleeping
    assert coin.position[2] == pytest.approx(0.001, abs=2e-5)


@pytest.mark.parametrize("ground", ["plane", "mesh"])
def test_caps_that_lie_flat_keep_their_contact_points(ground):
    """Points that were found afresh would wander round the rim, and jolt a coin that is loaded off centre."""
    world = on(ground, sleeping=False)
    places = np.column_stack([np.random.default_rng(0).uniform(-0.4, 0.4, (8, 2)), 0.1 + 0.2 * np.arange(8)])
    world.add_bodies(pc.Cylinder(1.2, 0.2), positions=places)
    run(world, 2)
    before = world.contacts()["point"]
    run(world, 0.5)
    assert world.statistics.examined_pairs == 0
    assert world.contacts()["point"] == pytest.approx(before, abs=1e-4)
