"""Bodies of almost no thickness, on surfaces that are no thicker."""

from functools import cache

import numpy as np
import pytest

import physcore as pc

from .. import flawed
from ..kit import G, about, corners, grid, run
from ..references import ray_to_triangles

VERTICES, TRIANGLES = pc.sheet(2, 3)
PLATES = {
    "hull": pc.ConvexHull(VERTICES),
    "box": pc.Box((2, 2, 1e-4)),
    "disc": pc.Cylinder(1, 1e-4),
    "notched": pc.TriangleMesh(VERTICES, TRIANGLES[2:]),
}
FLOORS = {
    "mesh": pc.TriangleMesh(*pc.sheet(9, 6)),
    "hull": pc.ConvexHull(pc.sheet(30, 2)[0]),
    "stool": pc.ConvexHull(pc.sheet(1.2, 2)[0]),
}


@pytest.mark.parametrize("plate", PLATES)
@pytest.mark.parametrize("floor", FLOORS)
def test_one_that_starts_in_the_surface_is_on_it_and_one_below_it_is_not(plate, floor):
    def end(start, up):
        world = pc.World(gravity=(0, 0, -G * up))
        world.add_body(FLOORS[floor], kind="static")
        body = world.add_body(PLATES[plate], position=(0.1, 0.05, start * up))
        run(world, 0.5)
        return body.position[2] * up

    for up in 1, -1:
        assert [end(0, up), end(-3e-4, up)] == pytest.approx([0, 0], abs=0.01)
        assert end(-0.02, up) == pytest.approx(-0.02 - G / 8, abs=0.02)


def test_one_that_has_come_to_rest_stays_there_in_a_saved_scene_and_when_settled(tmp_path):
    world = pc.World()
    world.add_body(FLOORS["mesh"], kind="static")
    world.add_body(PLATES["hull"], position=(0, 0, 1), rotation=(1, 0.15, 0.1, 0))
    assert not pc.settle(world).fallen
    pc.save(world, tmp_path / "a.toml")
    world = pc.load(tmp_path / "a.toml")
    run(world, 1)
    assert world.positions[1, 2] == pytest.approx(0, abs=0.001)


LENGTH = 0.088  # m, of each of these
SLIVERS = {
    "coaster": pc.Box((LENGTH, 0.063, 0.002)),
    "card": pc.ConvexHull(flawed.SIGNS * (LENGTH / 2, 0.03, 0)),
    "disc": pc.Cylinder(LENGTH / 2, 0.001),
    "flake": pc.ConvexHull(
        flawed.rings(9, (LENGTH / 2, -5e-4), (LENGTH / 2, 5e-4)) + np.random.default_rng(0).normal(0, 1e-4, (18, 3))
    ),
    "needle": pc.Box((LENGTH, 0.002, 0.002)),
}
SURFACES = pytest.mark.parametrize("surface", ["plane", "box", "flat hull", "mesh", "height field"])


@cache
def surface_of(name, side=18):
    """It is level at z = 0, but for the height field."""
    if name == "height field":
        return grid(60, side, lambda x, y: 0.03 * np.sin(7 * x) * np.cos(5 * y))
    if name == "box":
        return pc.Box((side, side, 0.002), center=(0, 0, -0.001))
    if name == "flat hull":
        return pc.ConvexHull(pc.sheet(side, 2)[0])
    return pc.Plane() if name == "plane" else grid(1, side)


def over(surface):
    world = pc.World()
    world.add_body(surface_of(surface), kind="static")
    return world


def ground_at(surface, places):
    """The height of the surface at each."""
    if surface != "height field":
        return np.zeros(len(places))
    triangles = surface_of(surface).vertices[surface_of(surface).triangles]
    middles, heights = triangles.mean(axis=1), []
    for x, y, _ in places:
        near = triangles[np.hypot(middles[:, 0] - x, middles[:, 1] - y) < 0.5]
        heights.append(1 - ray_to_triangles(np.array([x, y, 1]), np.array([0, 0, -1]), near).min(initial=np.inf))
    return np.array(heights)


def beneath(surface, bodies):
    """Which have their middle under the surface. None may have left by the edge, where that would prove nothing."""
    places = bodies.positions
    assert np.abs(places[:, :2]).max() < 9
    return np.flatnonzero(places[:, 2] < ground_at(surface, places) - 0.01 * LENGTH).tolist()


def spread(count, height, rng):
    """Places far enough apart that each body is on its own."""
    cells = np.array([(i % 4 - 1.5, i // 4 - 1, 0) for i in range(count)])
    return cells + np.column_stack([rng.uniform(-0.2, 0.2, (count, 2)), np.full(count, height)])


@SURFACES
@pytest.mark.parametrize("sliver", SLIVERS)
@pytest.mark.parametrize(("speed", "spin"), [(20, 0), (3, 60)], ids=["fast", "tumbling"])
def test_thrown_one_ends_above_the_surface(speed, spin, sliver, surface):
    world, rng = over(surface), np.random.default_rng(speed)
    bodies = world.add_bodies(
        SLIVERS[sliver],
        positions=spread(8, 0.3, rng),
        rotations=[(1, 0, 0, 0), about((0, 1, 0), np.pi / 2), *rng.normal(size=(6, 4))],
        linear_velocity=(0, 0, -speed),
        angular_velocities=rng.normal(size=(8, 3)) * spin,
    )
    run(world, 1)
    assert beneath(surface, bodies) == []


@SURFACES
@pytest.mark.parametrize("sliver", SLIVERS)
def test_one_that_a_heavy_block_lands_on_ends_above_the_surface(sliver, surface):
    """The block is 200 times as heavy, and catches it lying flat or still on its way down."""
    world, rng = over(surface), np.random.default_rng(0)
    places = spread(3, 0.04, rng)
    places[:, 2] += ground_at(surface, places)
    turns = [about((1, 2, 0), angle) for angle in (0, 0.1, 0.4)]
    bodies = world.add_bodies(SLIVERS[sliver], positions=places, rotations=turns, mass=0.01)
    blocks = places + np.array([0.01, 0, 0.09])
    world.add_bodies(pc.Box((0.1, 0.1, 0.1)), positions=blocks, mass=2, linear_velocity=(0, 0, -1))
    run(world, 0.6)
    assert beneath(surface, bodies) == []


@SURFACES
@pytest.mark.parametrize("names", [["coaster"], list(SLIVERS)], ids=["coasters", "mixed"])
def test_none_of_a_heap_ends_under_the_surface(names, surface):
    world, rng, count = over(surface), np.random.default_rng(0), 60
    places = np.array([(i % 2, i // 2 % 2, 1 + i // 4) for i in range(count)]) * 1.1 * LENGTH
    shapes = [SLIVERS[names[i % len(names)]] for i in range(count)]
    heap = world.add_bodies(shapes, positions=places, rotations=rng.normal(size=(count, 4)))
    run(world, 1)
    assert beneath(surface, heap) == []


@pytest.mark.parametrize("table", ["box", "flat hull", "mesh"])
@pytest.mark.parametrize("sliver", ["coaster", "card", "disc"])
def test_plate_tumbles_off_a_thin_table_and_slides_back_under_it(sliver, table):
    """The table's edge is at x = 0, and a slippery ramp leads back beneath it."""
    world, normal, foot = pc.World(), np.array([-0.28, 0, 0.96]), np.array([0, 0, -1.3 * LENGTH])
    world.add_body(surface_of(table, 6), position=(-3, 0, 0), kind="static")
    world.add_body(pc.Plane(normal, foot), kind="static", friction=0)
    plate = world.add_body(SLIVERS[sliver], position=(0.15 * LENGTH, 0.3, 0.002))
    run(world, 1.3)
    assert -6 < plate.position[0] < -2 * LENGTH
    assert -0.01 * LENGTH < (plate.position - foot) @ normal < 0.6 * LENGTH


@pytest.mark.parametrize("surface", ["box", "flat hull", "mesh"])
def test_lopsided_body_leaves_a_surface_on_the_side_of_its_centre(surface):
    """Its point is far through, so the shortest way out is downwards."""
    world = over(surface)
    tack = pc.ConvexHull(np.concatenate([flawed.rings(5, (0.03, 0.01)), [(0, 0, -0.03)]]))
    body = world.add_body(tack, position=(0.1, 0.2, 0.002))
    run(world, 2)
    assert body.position[2] > 0.005


@pytest.mark.parametrize("seed", range(3))
def test_a_mesh_whose_box_has_its_middle_outside_it_stays_on_a_flat_hull(seed):
    rng, world = np.random.default_rng(seed), pc.World()
    world.add_body(FLOORS["hull"], kind="static")
    tips = np.array([(0, 0, 0), *np.diag(rng.uniform(0.2, 0.4, 3)), (0.04, 0.04, 0.04)])
    tripod = pc.TriangleMesh(tips, [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 4), (2, 3, 4), (3, 1, 4)])
    places = [(x, y, 0.5) for x in range(-2, 3) for y in range(-2, 3)]
    bodies = world.add_bodies(tripod, positions=places, rotations=rng.normal(size=(25, 4)))
    run(world, 1.5)
    assert [corners(body)[:, 2].min() for body in bodies] == pytest.approx([0] * 25, abs=0.002)


@pytest.mark.parametrize("sliver", SLIVERS)
@pytest.mark.parametrize("slope", [0.03, 0.15, 0.4])
def test_one_that_slides_across_a_valley_goes_up_its_far_side(sliver, slope):
    world, rng = pc.World(), np.random.default_rng(0)
    world.add_body(grid(2, 18, lambda x, y: slope * np.maximum(x, 0)), kind="static", friction=0)
    speeds, half = rng.uniform(2, 7, 24), {"card": 0, "disc": 5e-4, "flake": 7e-4}.get(sliver, 1e-3)
    bodies = world.add_bodies(
        SLIVERS[sliver],
        positions=[(-speed * rng.uniform(0.08, 0.12), 0.5 * i - 6.1, half) for i, speed in enumerate(speeds)],
        rotations=[about((0, 0, 1), angle) for angle in rng.uniform(0, np.pi, 24)],
        linear_velocities=np.outer(speeds, (1, 0, 0)),
        angular_velocities=np.outer(rng.normal(0, 8, 24), (0, 0, 1)),
    )
    run(world, 0.3)
    x, _, z = bodies.positions.T
    assert (z - slope * x).min() > -0.01 * LENGTH
    assert x.min() > 0.1


@pytest.mark.parametrize("slope", [0.6, 1.5])
def test_sheets_of_paper_that_slide_down_a_rough_gully_stay_in_it(slope):
    rng, gully = np.random.default_rng(3), grid(30, 4, lambda x, y: slope * abs(x))
    world, places = pc.World(), rng.uniform(-1, 1, (250, 2))
    rough = gully.vertices + rng.normal(0, 2e-4, gully.vertices.shape)
    world.add_body(pc.TriangleMesh(rough, gully.triangles), kind="static", friction=0.2)
    sheets = world.add_bodies(
        pc.ConvexHull(flawed.SIGNS * (0.1485, 0.105, 0)),
        positions=np.column_stack([places, slope * abs(places[:, 0]) + 0.35]),
        rotations=rng.normal(size=(250, 4)),
        friction=0.2,
        layers=2,
        mask=1,
    )
    run(world, 2)
    x, y, z = sheets.positions.T
    assert np.count_nonzero(inside := abs(y) < 1.8) > 200
    assert (z - slope * abs(x))[inside].min() > -0.005
