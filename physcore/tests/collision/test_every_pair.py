"""Every kind of shape against every other."""

from functools import cache
from itertools import product

import numpy as np
import pytest

import physcore as pc

from .. import meshes
from ..kit import run, space
from ..solids import catalogue, depth, gap, placed

MOVABLE = ["sphere", "box", "rock", "egg", "capsule", "cylinder", "cone", "compound", "ring", "bowl"]
PAIRS = list(product([*MOVABLE, "plane"], MOVABLE))
UNSEEN = 0.004  # m, on shapes of 1 m; the twins' facets and a simplified hull take up to half of it


def add_target(world, name, rng, is_dynamic):
    options = {} if name == "plane" else {"rotation": rng.normal(size=4)}
    if is_dynamic and name != "plane":
        return world.add_body(catalogue()[name][0], lock_position=True, lock_rotation=True, **options)
    return world.add_body(catalogue()[name][0], kind="static", **options)


@pytest.mark.parametrize("is_dynamic", [False, True])
@pytest.mark.parametrize(("lower", "upper"), PAIRS)
def test_dropped_shape_rests_on_the_surface(lower, upper, is_dynamic):
    """It is free to turn, and held over its target so that it cannot roll off."""
    rng, world = np.random.default_rng([PAIRS.index((lower, upper)), is_dynamic]), pc.World()
    target = add_target(world, lower, rng, is_dynamic)
    body = world.add_body(
        catalogue()[upper][0],
        position=(*rng.uniform(-0.05, 0.05, 2), 1.5),
        rotation=rng.normal(size=4),
        lock_position=(True, True, False),
        angular_damping=3,
    )
    while world.time < 30 and not body.is_sleeping:
        run(world, 0.5)
    assert body.is_sleeping
    assert abs(gap(placed(catalogue()[lower][1], target), placed(catalogue()[upper][1], body))) < UNSEEN


@pytest.mark.parametrize("is_dynamic", [False, True])
@pytest.mark.parametrize(("lower", "upper"), PAIRS)
def test_fast_shape_stops_at_the_surface(lower, upper, is_dynamic):
    """At 5 m a step. It cannot turn or swerve, so it must stop where a slow search says that it first touches."""
    rng, world = np.random.default_rng([PAIRS.index((lower, upper)), is_dynamic, 1]), space()
    target = add_target(world, lower, rng, is_dynamic)
    body = world.add_body(
        catalogue()[upper][0],
        position=(0.2, 0.1, 7),
        rotation=rng.normal(size=4),
        linear_velocity=(0, 0, -300),
        lock_position=(True, True, False),
        lock_rotation=True,
        friction=0,
    )
    fixed, twin = placed(catalogue()[lower][1], target), placed(catalogue()[upper][1], body).translate((0, 0, -7))
    height = next(z for z in np.arange(1.4, -1, -0.04) if not (fixed ^ twin.translate((0, 0, z))).is_empty())
    lowest = 7
    for _ in range(4):
        world.step()
        lowest = min(lowest, body.position[2])
    assert height - 0.05 < lowest < height + 0.1
    assert body.linear_velocity[2] > -1


@cache
def heap(scale, threads):
    rng, world = np.random.default_rng(5), pc.World(threads=threads)
    world.add_body(pc.TriangleMesh(*meshes.bowl(3 * scale, 0, 6, 24)), position=(0, 0, 3 * scale), kind="static")
    shapes = [catalogue()[name][0].scaled(scale) for name in MOVABLE] * 6
    places = np.indices((3, 2, 10)).reshape(3, -1).T * 1.3 + (-1.3, -0.65, 1.6)
    world.add_bodies(shapes, positions=places * scale, rotations=rng.normal(size=(60, 4)))
    return world, world.simulate(max(round(240 * scale**0.5), 90), fps=60).positions[:, 1:] / scale


@pytest.mark.parametrize("scale", [0.05, 1, 20])
def test_heap_of_everything_stays_in_a_paper_bowl_and_apart(scale):
    world, paths = heap(scale, 1)
    twins = [
        placed(catalogue()[name][1].scale([scale] * 3), body)
        for name, body in zip(MOVABLE * 6, world.bodies[1:], strict=True)
    ]
    places = world.positions[1:] / scale
    near = [(i, j) for i in range(60) for j in range(i) if np.linalg.norm(places[i] - places[j]) < 1.2]
    is_inside = np.linalg.norm(paths - (0, 0, 3), axis=2) < 3
    leaves = is_inside[:-1] & ~is_inside[1:]
    assert (paths[:-1, :, 2][leaves] > 2.9).all()  # the heap reaches the rim, and one may tumble over it
    assert max(depth(twins[i], twins[j]) for i, j in near) < 0.01 * scale


def test_heap_of_everything_spills_about_one_body_at_most():
    """Whether one tumbles over the rim is chance, so the heaps of all sizes count together."""
    ends = np.array([heap(scale, 1)[1][-1] for scale in (0.05, 1, 20)])
    assert (np.linalg.norm(ends - (0, 0, 3), axis=2) < 3).sum(axis=1).mean() >= 59


def test_heap_of_everything_has_the_same_bits_on_any_threads():
    assert np.array_equal(heap(1, 1)[1], heap(1, 3)[1])
