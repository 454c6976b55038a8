"""Stacks as people build them, off centre and with small gaps or overlaps, stand where they were put."""

import numpy as np
import pytest

import physcore as pc


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("thickness", "count", "gap"),
    [
        *((0.002, 12, gap) for gap in (-0.25, -0.005, -0.0005, 0.005, 0.05, 0.15)),
        *((0.2, 12, gap) for gap in (-0.05, -0.005, 0.05)),
        (0.2, 30, -0.05),
    ],
)
def test_a_stack_of_slabs_stays_in_place_and_sleeps(thickness, count, gap, seed):
    """The gap is a share of the thickness. No slab is off the middle by more than a twelfth of its width."""
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    offsets = np.random.default_rng(seed).uniform(-1, 1, (count, 2))
    places = thickness * np.column_stack([offsets, 0.5 + gap + (1 + gap) * np.arange(count)])
    slabs = world.add_bodies(pc.Box(thickness * np.array([12, 12, 1])), positions=places)
    assert world.run_until_rest(2.5)
    assert np.abs(slabs.positions - places)[:, :2].max() < 0.15 * thickness
    assert np.diff(slabs.positions[:, 2]) == pytest.approx(thickness, rel=0.02)
