"""Bodies whose faces are a little out of true, or that are very slender, land and rest as exact ones do."""

import numpy as np
import pytest

import physcore as pc

from .. import flawed
from ..kit import G, about, energy, matrix, with_floor


def lowest(body, points):
    return (points @ matrix(body.rotation)[2]).min() + body.position[2]


@pytest.mark.parametrize("noise", [0, 1e-5, 1e-3, 1e-2])
@pytest.mark.parametrize("ground", flawed.FLOORS)
@pytest.mark.parametrize("name", flawed.FORMS)
def test_dropped_hull_lands_on_the_floor_and_falls_asleep(name, ground, noise):
    rng = np.random.default_rng([flawed.FORMS.index(name), flawed.FLOORS.index(ground), round(noise * 1e5)])
    length = 10 ** rng.uniform(-1.7, 0.5)
    points = flawed.form(name, rng) * (1, rng.uniform(0.5, 0.9), rng.uniform(0.1, 0.45)) * length / 2
    points += rng.normal(size=points.shape) * noise * length
    world = pc.World()
    world.add_body(flawed.floor(ground, 60 * length), kind="static")
    body = world.add_body(
        pc.ConvexHull(points),
        position=(0, 0, rng.uniform(0.8, 3) * length),
        rotation=rng.normal(size=4),
        angular_damping=2,  # or it would truly rock for long
    )
    world.run_until_rest(max_time=20 * max(length, 0.3) ** 0.5)
    assert abs(lowest(body, points)) < 0.01 * max(np.ptp(points[:, 2]), length / 10)
    assert body.is_sleeping


@pytest.mark.parametrize("ground", flawed.FLOORS)
@pytest.mark.parametrize(("sides", "is_mesh"), [(8, False), (16, False), (32, False), (64, False), (64, True)])
def test_puck_a_tenth_of_a_millimetre_out_of_true_lies_flat(sides, is_mesh, ground):
    points = flawed.rings(sides, (0.05, 0.015), (0.05, -0.015))
    points[:, 2] += np.random.default_rng(0).normal(0, 1e-4, len(points))
    shape, world = pc.ConvexHull(points), pc.World()
    world.add_body(flawed.floor(ground, 3), kind="static")
    shape = pc.TriangleMesh(*shape.surface()) if is_mesh else shape
    puck = world.add_body(shape, position=(0, 0, 0.1), rotation=(1, 0.1, 0.05, 0))
    world.run_until_rest(max_time=4)
    assert abs(lowest(puck, points)) < 3e-4
    assert puck.position[2] == pytest.approx(0.015, abs=6e-4)
    assert puck.is_sleeping


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("noise", [0, 1e-5], ids=["boxes", "noisy hulls"])
def test_two_sticks_gain_no_energy(noise, seed):
    rng, world, sides = np.random.default_rng(seed), with_floor(side=50), np.array([0.25, 0.003, 0.003])
    rotations = rng.normal(size=(2, 4))
    shape = pc.ConvexHull(flawed.SIGNS * sides / 2 + rng.normal(0, noise, (8, 3))) if noise else pc.Box(sides)
    sticks = world.add_bodies(shape, positions=[(0, 0, 0.3), (0, 0, 0.6)], rotations=rotations)
    start = energy(sticks, (0, 0, -G))
    for _ in range(64):
        world.step()
        assert energy(sticks, (0, 0, -G)) < 1.02 * start
    assert sticks.positions[:, 2].min() > 0


@pytest.mark.parametrize("tiles", [[(0, 0)], [(-1, 0), (1, 0)], flawed.SIGNS[::2, :2]], ids=["tile", "seam", "corner"])
@pytest.mark.parametrize("seed", range(12))
def test_tall_hull_on_a_narrow_foot_falls_asleep(seed, tiles):
    rng, world = np.random.default_rng(seed), pc.World()
    world.add_bodies(pc.Box((2, 2, 2)), positions=[(x, y, -1) for x, y in tiles], kind="static")
    height, sides = 10 ** rng.uniform(-1.3, 0.3), rng.integers(3, 7)
    foot = flawed.rings(sides, (rng.uniform(0.04, 0.08) * height, 0))
    points = np.concatenate([foot, flawed.rings(7, (0.25 * height, 0.6 * height), (0.1 * height, height))])
    tilt = about((*rng.normal(size=2), 0), 0.005)
    vase = world.add_body(pc.ConvexHull(points), position=(0, 0, 0.002 * height), rotation=tilt)
    assert world.run_until_rest(max_time=5)
    assert matrix(vase.rotation)[2, 2] > np.cos(0.005)


@pytest.mark.parametrize("seed", range(12))
def test_plank_on_narrow_trestles_falls_asleep(seed):
    rng, world = np.random.default_rng(seed), pc.World()
    for x in np.linspace(-0.8, 0.8, 2 + seed % 2):
        world.add_body(pc.Box((rng.uniform(0.01, 0.05), 0.6, 0.5)), position=(x, 0, -0.25), kind="static")
    place = np.array([*rng.uniform(-0.1, 0.1, 2), 0.02])
    plank = world.add_body(pc.Box((2, 0.2, 0.04)), position=place, rotation=about((0, 0, 1), rng.uniform(-0.1, 0.1)))
    assert world.run_until_rest(max_time=2)
    assert plank.position == pytest.approx(place, abs=5e-4)


@pytest.mark.parametrize("seed", range(12))
def test_skewer_that_spins_about_its_length_gains_no_energy(seed):
    rng, world = np.random.default_rng(seed), pc.World()
    world.add_body(flawed.floor("mesh", 20), kind="static")
    rotation = rng.normal(size=4)
    spin = matrix(rotation)[:, 2] * rng.uniform(100, 400) + rng.normal(size=3) * 5
    skewer = world.add_body(pc.Cylinder(0.0015, 0.25), position=(0, 0, 0.6), rotation=rotation, angular_velocity=spin)
    start = energy([skewer], (0, 0, -G))
    for _ in range(90):
        world.step()
        assert energy([skewer], (0, 0, -G)) < 1.02 * start
    assert skewer.position[2] > 0


def test_a_rock_with_a_wide_rough_face_stops_rocking():
    """A point on an edge was kept in place of the corner that came down, which sank in and was lifted out for ever."""
    rng, world = np.random.default_rng(572), pc.World()
    length, count = 10 ** rng.uniform(-1.7, 0.5), 4 * rng.choice((5, 8, 16, 32, 64))
    points = rng.normal(size=(count, 3)).clip(-1.5, 1.5) / 1.5
    points = points * (1, rng.uniform(0.5, 0.9), rng.uniform(0.1, 0.45)) * length / 2
    points += rng.normal(0, rng.choice((0, 1e-5, 1e-3, 1e-2)) * length, points.shape)
    world.add_body(pc.TriangleMesh(*pc.sheet(size=60 * length, resolution=64)), kind="static")
    place = {"position": (0, 0, length * rng.uniform(0.8, 3)), "rotation": rng.normal(size=4)}
    rock = world.add_body(pc.ConvexHull(points), angular_damping=2, **place)
    assert world.run_until_rest(max_time=10)
    assert abs(lowest(rock, points)) < 0.002 * length
