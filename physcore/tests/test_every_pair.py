"""Every kind of shape against every other."""

from itertools import product

import numpy as np
import pytest

import physcore as pc

from .kit import run, space
from .solids import catalogue, gap, placed

LOOSE = ["sphere", "box", "rock", "egg", "capsule", "cylinder", "cone", "compound", "ring", "bowl"]
PAIRS = list(product([*LOOSE, "plane"], LOOSE))
UNSEEN = 0.004  # m, on shapes of 1 m; the twins' facets and a simplified hull take up to half of it


def add_target(world, name, rng, is_loose):
    options = {} if name == "plane" else {"rotation": rng.normal(size=4)}
    if is_loose and name != "plane":
        return world.add_body(catalogue()[name][0], lock_position=True, lock_rotation=True, **options)
    return world.add_body(catalogue()[name][0], kind="static", **options)


@pytest.mark.parametrize("is_loose", [False, True])
@pytest.mark.parametrize(("lower", "upper"), PAIRS)
def test_dropped_shape_rests_on_the_surface(lower, upper, is_loose):
    """It is free to turn, and held over its target so that it cannot roll off."""
    rng, world = np.random.default_rng([PAIRS.index((lower, upper)), is_loose]), pc.World()
    target = add_target(world, lower, rng, is_loose)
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


@pytest.mark.parametrize("is_loose", [False, True])
@pytest.mark.parametrize(("lower", "upper"), PAIRS)
def test_fast_shape_stops_at_the_surface(lower, upper, is_loose):
    """At 5 m a step. It cannot turn or swerve, so it must stop where a slow search says that it first touches."""
    rng, world = np.random.default_rng([PAIRS.index((lower, upper)), is_loose, 1]), space()
    target = add_target(world, lower, rng, is_loose)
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
