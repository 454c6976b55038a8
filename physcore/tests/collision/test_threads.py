"""Meshes that fit closely, with teeth that are finer than a step's fall."""

import numpy as np
import pytest

import physcore as pc

from .. import meshes
from ..kit import G, run

PITCH, RADIUS, PLAY = 0.0015, 0.008, 0.0002  # m; the play is radial
LEAD = PITCH / (2 * np.pi)  # m/rad
FLANK = np.radians(30)


def nut_on_bolt(friction, **options):
    """Each is only its thread, and the nut has a rim behind that."""
    half = 0.4e-3  # m, of a tooth's height
    wide, narrow = PITCH / 4 + half * np.tan(FLANK), PITCH / 4 - half * np.tan(FLANK)
    outward = np.array([(-half, -wide), (half, -narrow), (half, narrow), (-half, wide)])
    inward = np.array([(-half, narrow), (-half, -narrow), (half, -wide), (0.005, -wide), (0.005, wide), (half, wide)])
    bolt = meshes.coil(np.add(outward, (RADIUS, -2 * PITCH)), PITCH, 5, 41)
    nut = meshes.coil(np.add(inward, (RADIUS + PLAY, PITCH / 2)), PITCH, 2, 32)
    world = pc.World()
    world.add_body(pc.TriangleMesh(*bolt), kind="static", friction=friction)
    return world, world.add_body(pc.TriangleMesh(*nut), friction=friction, **options)


def turn_of(nut):
    """Clockwise from above, up to a lap."""
    return -2 * np.arctan2(nut.rotation[3], nut.rotation[0])


def is_on_thread(nut):
    return abs(nut.position[2] + LEAD * turn_of(nut)) < PLAY and np.hypot(*nut.position[:2]) < 1.2 * PLAY


def test_rough_nut_stays_where_it_is():
    world, nut = nut_on_bolt(0.2)
    run(world, 0.2)
    assert is_on_thread(nut)
    assert turn_of(nut) == pytest.approx(0, abs=0.02)


def test_slippery_nut_runs_down_as_a_screw_does():
    world, nut = nut_on_bolt(0.005)
    run(world, 0.4)
    rate = G * (LEAD - 0.005 * RADIUS / np.cos(FLANK)) / (nut.inertia[2, 2] / nut.mass + LEAD**2)
    assert is_on_thread(nut)
    assert -nut.angular_velocity[2] == pytest.approx(rate * 0.4, rel=0.25)


@pytest.mark.parametrize("seed", range(3))
def test_nut_that_is_knocked_stays_on_its_thread(seed):
    rng = np.random.default_rng(seed)
    world, nut = nut_on_bolt(0.2, linear_velocity=rng.normal(0, 0.3, 3), angular_velocity=rng.normal(0, 10, 3))
    run(world, 0.1)
    assert is_on_thread(nut)
