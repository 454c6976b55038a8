"""Fields from surfaces, points and grids, on bodies and behind shelters, against brute force."""

import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

import physcore as pc

from ..kit import CUBE, grid, matrix, run, space

INSTANT = 1e-5  # s


def forces_at(places, field, world=None):
    """On bodies of 1 kg that touch nothing."""
    world = world or space()
    world.timestep = INSTANT
    probes = world.add_bodies(pc.Sphere(0.01), positions=places, mass=1, mask=0)
    world.add_field(field)
    world.step()
    return probes.linear_velocities / INSTANT


def posed(rng):
    return {"position": rng.normal(size=3), "rotation": rng.normal(size=4)}


def in_world(points, pose):
    return points @ matrix(pose["rotation"]).T + pose["position"]


@pytest.mark.parametrize("corners", [2, 3])
@pytest.mark.parametrize("seed", range(3))
def test_a_surface_pulls_to_its_nearest_point(seed, corners):
    rng = np.random.default_rng(seed)
    surface, pose, places = rng.normal(size=(40, 1, 3)) * 2, posed(rng), rng.normal(size=(20, 3)) * 3
    surface = surface + rng.normal(size=(40, corners, 3)) * 0.4
    surface[0] = surface[0, 0]  # one with no extent
    pulls = forces_at(places, pc.Harmonic(1, source="surface", surface=surface, **pose))
    steps = [(i, j, 60 - i - j) for i in range(61) for j in range(61 - i)]
    blends = np.array([step[:corners] for step in steps if sum(step[:corners]) == 60]) / 60
    cloud = in_world(np.einsum("bc,nca->nba", blends, surface[1:]).reshape(-1, 3), pose)
    nearest = np.linalg.norm(cloud - places[:, None], axis=2).min(axis=1)
    assert np.linalg.norm(pulls, axis=1) == pytest.approx(nearest, abs=3e-3)
    assert np.linalg.norm(cloud - (places + pulls)[:, None], axis=2).min(axis=1).max() < 0.02


@pytest.mark.parametrize("seed", range(3))
def test_points_add_up_by_their_weights(seed):
    rng = np.random.default_rng(seed)
    points, weights, pose, places = rng.normal(size=(9, 6)), rng.uniform(0, 2, 9), posed(rng), rng.normal(size=(20, 3))
    away = places[:, None] - in_world(points[:, :3], pose)
    distances = np.linalg.norm(away, axis=2, keepdims=True)
    shares = 3 * weights[:, None] / (1 + distances) ** 2
    normals = points[:, 3:] @ matrix(pose["rotation"]).T / np.linalg.norm(points[:, 3:], axis=1, keepdims=True)
    options = {"source": "points", "points": np.c_[points, weights], "falloff": 2, **pose}
    assert forces_at(places, pc.Radial(3, **options)) == pytest.approx((away / distances * shares).sum(1), abs=1e-4)
    assert forces_at(places, pc.Wind(3, **options)) == pytest.approx((normals * shares).sum(1), abs=1e-4)


def test_a_keyed_surface_moves_its_pull():
    world, line = space(), np.array([[(-9.0, 0, 0), (9, 0, 0)]])
    field = world.add_field(pc.Harmonic(50, drag=15, source="surface", surface=line))
    world.animate(field, "surface", [0, 1], [line, line + (0, 0, 2)])  # noqa: RUF005
    ball = world.add_body(pc.Sphere(0.1), position=(3, 1, 0), mass=1)
    run(world, 3)
    assert ball.position == pytest.approx((3, 0, 2), abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_a_grid_is_interpolated_inside_and_mirrored_or_empty_outside(seed):
    rng = np.random.default_rng(seed)
    vectors, placement, inside = rng.normal(size=(3, 5, 2, 3)), np.eye(4), rng.uniform(size=(20, 3))
    placement[:3] = rng.normal(size=(3, 4))
    wanted = 2 * RegularGridInterpolator([np.linspace(0, 1, n) for n in (3, 5, 2)], vectors)(inside)
    mirrored = inside * (-1, 1, -1) + (0, 4, 2)
    places = np.r_[inside, mirrored] @ placement[:3, :3].T + placement[:3, 3]
    for repeat in False, True:
        found = forces_at(places, pc.Sampled(2, vectors=vectors, placement=placement, repeat=repeat))
        assert found == pytest.approx(np.r_[wanted, wanted * repeat], abs=1e-4)


@pytest.mark.parametrize("strength", [2, 30, 1000])
def test_a_magnetic_field_bends_a_path_and_does_no_work(strength):
    world = space()
    world.add_field(pc.Magnetic(strength))
    ball = world.add_body(pc.Sphere(0.1), linear_velocity=(3, 0, 0), mass=1)
    path = world.simulate(96, 48).positions[:, 0]
    assert np.linalg.norm(ball.linear_velocity) == pytest.approx(3, rel=1e-3)
    assert np.linalg.norm(path - (0, -3 / strength, 0), axis=1) == pytest.approx(3 / strength, rel=0.02, abs=1e-3)


def test_lennard_jones_is_at_rest_at_its_length():
    found = forces_at([(1.9, 0, 0), (2, 0, 0), (3, 0, 0)], pc.LennardJones(5, rest_length=2))
    assert found[:, 0] == pytest.approx([5 * ((2 / d) ** 12 - (2 / d) ** 6) for d in (1.9, 2, 3)], abs=1e-4)


def test_a_negative_drag_speeds_a_body_up():
    world = space()
    world.add_field(pc.Wind(0, drag=-0.5))
    ball = world.add_body(pc.Sphere(0.1), linear_velocity=(1, 0, 0), mass=1)
    run(world, 2)
    assert ball.linear_velocity[0] == pytest.approx(np.e, rel=1e-3)


def test_each_shelter_in_the_way_takes_its_share():
    world = space()
    world.add_body(grid(4, 2), position=(0, 0, 1), kind="static", absorption=0.5)
    world.add_body(pc.Sphere(0.2), position=(0, 0, 2), kind="static", absorption=0.6)
    places = [(0, 0, 0.5), (0.3, 0.1, 1.5), (0, 0, 3), (4, 0, 3)]
    found = forces_at(places, pc.Wind(1, source="plane", sheltering=True), world)
    assert found[:, 2] == pytest.approx([1, 0.5, 0.2, 1], abs=1e-4)


def test_a_sleeper_wakes_when_its_shelter_leaves():
    world = space()
    world.add_field(pc.Radial(1, sheltering=True))
    world.add_body(CUBE, kind="kinematic", absorption=1).follow([2, 3], [(2, 0, 0), (2, 9, 0)])
    ball = world.add_body(pc.Sphere(0.1), position=(4, 0, 0), mass=1)
    run(world, 1.9)
    assert ball.is_sleeping
    run(world, 1.1)
    assert ball.linear_velocity[0] == pytest.approx(0.94, abs=0.04)


def test_a_field_goes_with_its_body_and_does_not_push_it():
    world = space()
    carrier = world.add_body(pc.Sphere(0.1), position=(-6, 0, 0), linear_velocity=(2, 0, 0), mask=0)
    ball = world.add_body(pc.Sphere(0.1), position=(0, 3, 0), mass=1)
    world.add_field(pc.Wind(0.01, body=carrier, position=(0, 3, 0), max_distance=1))
    run(world, 6)
    assert ball.linear_velocity[2] == pytest.approx(0.01, rel=0.04)  # a second within reach
    assert carrier.linear_velocity == pytest.approx((2, 0, 0))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: pc.Wind(1, source="surface"), "no surface"),
        (lambda: pc.Wind(1, surface=np.zeros((2, 4, 3))), "surface has shape"),
        (lambda: pc.Wind(1, points=[(0, 0, np.nan)]), "points"),
        (lambda: pc.Sampled(1, vectors=np.zeros((1, 2, 2, 3)), placement=np.eye(4)), "two each way"),
        (lambda: pc.Sampled(1, vectors=np.zeros((2, 2, 2, 3)), placement=np.zeros((4, 4))), "inverted"),
        (lambda: space().add_field(pc.Wind(1, body=space().add_body(CUBE))), "another world"),
    ],
)
def test_bad_sources_are_named(make, message):
    with pytest.raises(pc.InvalidValueError, match=message):
        make()


def test_points_or_a_surface_are_its_source():
    given = {"point": {}, "points": {"points": [(0, 0, 0)]}, "surface": {"surface": [np.eye(3)]}}
    assert [pc.Radial(1, **options).source for options in given.values()] == list(given)
