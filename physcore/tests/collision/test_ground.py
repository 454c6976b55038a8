"""Hollow, flat and many-part bodies on ground that is made of many triangles or tiles."""

from functools import cache

import numpy as np
import pytest
from manifold3d import Manifold

import physcore as pc

from .. import flawed, meshes
from ..kit import about, center, grid, matrix, run

TILE = 0.3  # m
TILES = {
    "boxes": pc.Box((TILE, TILE, 0.02), center=(0, 0, -0.01)),
    "flat hulls": pc.ConvexHull(pc.sheet(TILE, 2)[0]),
    "quads": grid(1, TILE),
}
GROUNDS = pytest.mark.parametrize("ground", [*TILES, "one mesh"])


def _of_boxes(*parts):
    points = np.concatenate([flawed.SIGNS * np.divide(size, 2) + at for size, at in parts])
    return pc.Compound([pc.Box(size, center=at) for size, at in parts]), points


def _of_mesh(vertices, triangles):
    return pc.TriangleMesh(vertices, triangles), vertices


@cache
def thing(name):
    """Its shape and its corners."""
    if name == "chair":
        legs = [((0.02, 0.02, 0.44), (x, y, 0.22)) for x in (-0.18, 0.18) for y in (-0.18, 0.18)]
        return _of_boxes(((0.4, 0.4, 0.03), (0, 0, 0.45)), ((0.4, 0.02, 0.4), (0, 0.19, 0.66)), *legs)
    if name == "mallet":
        return _of_boxes(((0.002, 0.002, 0.2), (0, 0, 0)), ((0.04, 0.02, 0.02), (0, 0, 0.1)))
    if name == "cup":
        return _of_mesh(*meshes.cup(0.035, 0.09, 0.0005, segments=16))
    if name == "saucer":
        profile = [(0, 0), (0.04, 0), (0.07, 0.012), (0.07, 0.015), (0.04, 0.003), (0, 0.003)]
        return _of_mesh(*meshes.lathe(profile, 16))
    if name == "leaf":
        leaf = grid(6, 0.08, lambda x, y: 4 * x * x - 2 * y * y)
        return leaf, leaf.vertices
    points = flawed.SIGNS * (0.044, 0.031, 0.00015 if name == "card" else 0)
    return pc.ConvexHull(points), points


def on(ground):
    """Level at z = 0, with a corner of four tiles at the origin."""
    world = pc.World()
    if ground == "one mesh":
        world.add_body(grid(72, 12 * TILE), kind="static")
    else:
        places = (np.indices((12, 12, 1)).reshape(3, -1).T - (5.5, 5.5, 0)) * TILE
        world.add_bodies(TILES[ground], positions=places, kind="static")
    return world


def add(world, name, place, rotation, **options):
    """With its lowest corner at the place's height."""
    shape, points = thing(name)
    rotation = rotation / np.linalg.norm(rotation)
    position = np.subtract(place, (0, 0, (points @ matrix(rotation)[2]).min()))
    return world.add_body(shape, position=position, rotation=rotation, **options)


def lowest(name, body):
    return (thing(name)[1] @ matrix(body.rotation)[2]).min() + body.position[2]


def corners_of_tiles(rng):
    """Near nine of them, each far from the next."""
    return (np.indices((3, 3)).reshape(2, -1).T - 1) * 3 * TILE + rng.normal(0, 0.005, (9, 2))


@GROUNDS
@pytest.mark.parametrize("name", ["saucer", "leaf", "card"])
def test_dropped_one_ends_on_top(name, ground):
    world, rng = on(ground), np.random.default_rng(0)
    bodies = [
        add(world, name, (*at, rng.uniform(0.3, 1.5)), rng.normal(size=4), angular_velocity=rng.normal(size=3) * 8)
        for at in corners_of_tiles(rng)
    ]
    run(world, 1.5)
    assert min(lowest(name, body) for body in bodies) > -0.003


@GROUNDS
@pytest.mark.parametrize(("name", "depth"), [("chair", 0.15), ("mallet", 0.02), ("cup", 0.02)])
def test_one_that_starts_sunk_rises_to_the_surface(name, depth, ground):
    world, rng = on(ground), np.random.default_rng(0)
    bodies = [add(world, name, (*at, -depth), about(rng.normal(size=3), 0.1)) for at in corners_of_tiles(rng)[::2]]
    run(world, 2.5)
    assert [lowest(name, body) for body in bodies] == pytest.approx([0] * 5, abs=0.001)


@pytest.mark.parametrize("ground", TILES)
@pytest.mark.parametrize("name", ["cup", "flat card"])
@pytest.mark.parametrize("seed", range(4))
def test_one_slides_over_the_seams_as_over_one_floor(name, ground, seed):
    world, rng = on(ground), np.random.default_rng(seed)
    body = add(world, name, (-1, -1, 0), about((0, 0, 1), rng.uniform(0, 3)), friction=0)
    run(world, 0.2)
    heading = rng.uniform(0, np.pi / 2)
    body.linear_velocity = velocity = 3 * np.array([np.cos(heading), np.sin(heading), 0])
    run(world, 0.7)
    assert body.linear_velocity == pytest.approx(velocity, abs=0.02)
    assert lowest(name, body) == pytest.approx(0, abs=5e-4)


@pytest.mark.parametrize("table", [pc.Box((2, 2, 0.004)), grid(8, 2)], ids=["box", "mesh"])
@pytest.mark.parametrize("is_mesh", [False, True], ids=["compound", "one mesh"])
def test_clip_that_reaches_round_a_table_is_not_lifted_through_it(table, is_mesh):
    """Its jaws are on both faces, and a weight on its far side makes the lower one press."""
    world = pc.World()
    world.add_bodies(table, positions=[(-1, 0, 0), (-1, 2, 0)], kind="static")
    jaws = [((0.1, 0.04, 0.01), (-0.04, 0, z)) for z in (-0.008, 0.008)]
    parts = [*jaws, ((0.012, 0.04, 0.026), (0.015, 0, 0)), ((0.1, 0.04, 0.1), (0.07, 0, 0.05))]
    union = sum((Manifold.cube(size, True).translate(at) for size, at in parts), Manifold()).to_mesh()
    shape = pc.TriangleMesh(union.vert_properties, union.tri_verts) if is_mesh else _of_boxes(*parts)[0]
    clip = world.add_body(shape, position=(0, 1, 0), friction=2)
    start = center(clip)
    run(world, 2)
    assert center(clip) == pytest.approx(start, abs=0.01)


@pytest.mark.parametrize(
    "shape",
    [pc.Box((0.01, 0.01, 0.5)), pc.Box((0.004, 0.004, 0.5)), pc.Cylinder(0.005, 0.5), pc.Capsule(0.005, 0.49)],
    ids=repr,
)
def test_stick_that_topples_in_a_hole_keeps_its_foot_under_the_sheet(shape):
    """It comes down on one rim, and levers its foot up against the other."""
    vertices, triangles = pc.sheet(2, 41)
    sheet = pc.TriangleMesh(vertices, triangles[np.abs(vertices[triangles].mean(axis=1)).max(axis=1) > 0.05])
    rng = np.random.default_rng(0)
    for heading, lean in zip(rng.uniform(0, 2 * np.pi, 40), np.linspace(0.03, 0.25, 40), strict=True):
        world, turn = pc.World(), about((np.cos(heading), np.sin(heading), 0), lean)
        world.add_body(sheet, kind="static", friction=1)
        world.add_body(pc.Plane(), position=(0, 0, -0.15), kind="static", friction=1)
        stick = world.add_body(shape, position=(0, 0, 0.1), rotation=turn, friction=1)
        for _ in range(120):
            world.step()
            axis = matrix(stick.rotation)[:, 2]
            to_sheet = -stick.position[2] / axis[2]
            assert abs(to_sheet) > 0.25 or np.abs(stick.position + axis * to_sheet)[:2].max() < 0.06


@GROUNDS
@pytest.mark.parametrize("height", [0.004, 0.3], ids=["kerb", "wall"])
def test_cards_stop_at_what_stands_on_the_floor(height, ground):
    world, rng = on(ground), np.random.default_rng(0)
    world.add_body(pc.Box((0.3, 3.4, height)), position=(0.45, 0, height / 2), kind="static")
    cards = [
        add(world, "card", (0.2, y, 0), about((0, 0, 1), turn), linear_velocity=(speed, 0, 0), friction=0.1)
        for y, turn, speed in zip(np.linspace(-1.5, 1.5, 12), rng.uniform(0, 3, 12), rng.uniform(1, 3, 12), strict=True)
    ]
    run(world, 1)
    assert max((thing("card")[1] @ matrix(card.rotation)[0]).max() + card.position[0] for card in cards) < 0.3005
