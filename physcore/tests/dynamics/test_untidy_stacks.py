"""Stacks as people build them, off centre and with small gaps or overlaps, stand where they were put."""

import numpy as np
import pytest

import physcore as pc

from ..kit import with_floor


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


def test_crossed_planks_keep_both_ends_of_the_edge_that_they_pivot_on():
    """With one end left out, it sank, was pushed out again, and so kept the stack rocking."""
    poses = np.array(
        [
            (0.0, 0.0, 0.0124, 0.5837, -0.0003, -0.0003, 0.812),
            (-0.1166, 1.3809, 0.0373, 0.5965, 0.0035, -0.0046, -0.8026),
            (-0.0344, -0.2905, 0.0499, -0.5056, 0.0018, 0.0169, -0.8626),
            (-0.4801, 0.7881, 0.0562, 0.0286, 0.0214, -0.0096, -0.9993),
            (-0.6185, 0.8552, 0.0735, -0.0201, 0.0768, -0.9956, 0.0492),
            (-0.238, 0.9445, 0.1082, -0.0384, -0.9575, 0.2835, -0.0366),
            (-0.4562, 0.9953, 0.1176, -0.047, -0.0477, -0.9977, 0.0099),
            (-0.8769, 0.7226, 0.1026, -0.9513, -0.0136, 0.043, -0.3049),
            (-0.0456, 0.4181, 0.1429, 0.5799, 0.0732, 0.0, -0.8114),
            (-0.1623, 1.2745, 0.2094, 0.0021, 0.7878, 0.6143, 0.045),
            (-1.5656, 0.2498, 0.0521, -0.8313, -0.0421, 0.0162, 0.554),
        ]
    )
    world = with_floor()
    world.add_bodies(pc.Box((2, 0.15, 0.025)), positions=poses[:, :3], rotations=poses[:, 3:], mass=4)
    assert world.run_until_rest(10)
