"""Bad starts and impossible situations."""

import pickle

import numpy as np
import pytest
from scipy.spatial import ConvexHull, HalfspaceIntersection

import physcore as pc

from ..kit import CUBE, about, corners, grid, rock, run, space, with_floor


@pytest.mark.parametrize("seed", range(8))
def test_overlapped_bodies_depenetrate_and_gain_no_speed(seed):
    rng = np.random.default_rng(seed)
    world, scale = space(), 10 ** rng.uniform(-2.5, 2.5)
    shapes = [pc.Sphere(0.5 * scale), pc.Box(np.array([0.8, 1, 1.2]) * scale), rock(rng, 0.7 * scale)]
    bodies = world.add_bodies(
        [shapes[i] for i in rng.integers(0, 3, 20)],
        positions=rng.uniform(-1, 1, (20, 3)) * scale,
        rotations=rng.normal(size=(20, 4)),
        restitution=rng.uniform(),
    )
    run(world, 4)
    assert np.abs(bodies.linear_velocities).max() < 0.01 * scale
    assert 1.2 < np.abs(bodies.positions).max() / scale < 4
    twin = space()
    twin.add_bodies([body.shape for body in bodies], positions=bodies.positions, rotations=bodies.rotations)
    run(twin, 1)
    assert np.abs(twin.positions - bodies.positions).max() < 0.02 * scale


@pytest.mark.parametrize("floor", [lambda: grid(4, 20), lambda: pc.Box((20, 20, 4), center=(0, 0, -2))])
def test_sunken_stack_rises_without_a_jump_or_more_substeps(floor):
    world = pc.World()
    world.add_body(floor(), kind="static")
    stack = world.add_bodies(CUBE, positions=[(0, 0, 0.2), (0, 0, 0.9), (0, 0, 1.6)])
    for _ in range(120):
        world.step()
        assert stack.positions[2, 2] < 2.505
        assert set(world.statistics.substeps) <= {world.settings.substeps}
    assert stack.positions == pytest.approx(np.array([(0, 0, 0.5), (0, 0, 1.5), (0, 0, 2.5)]), abs=0.02)


def test_teleport_into_a_body_adds_no_speed():
    world = space()
    _, moved = world.add_bodies(CUBE, positions=[(0, 0, 0), (5, 0, 0)])
    run(world, 2)
    moved.position = (0.6, 0, 0)
    run(world, 1)
    assert world.positions[:, 0] == pytest.approx([-0.2, 0.8], abs=0.005)
    assert np.abs(world.linear_velocities).max() < 1e-3


def test_overlap_between_jointed_bodies_and_a_wall_adds_no_speed():
    world = space()
    world.add_body(CUBE, position=(-0.7, 0, 0), kind="static")
    a, b = world.add_bodies(CUBE, positions=[(0, 0, 0), (2, 0, 0)])
    world.add_joint(pc.FixedJoint(a, b))
    run(world, 1)
    assert (a.position[0], b.position[0]) == pytest.approx((0.3, 2.3), abs=0.005)
    assert np.abs(world.linear_velocities).max() < 0.003


@pytest.mark.parametrize("size", [0.03, 2])
def test_exactly_fitting_shards_stay_still(size):
    seeds, world = np.random.default_rng(0).uniform(-0.5, 0.5, (40, 3)), space()
    walls = np.column_stack([np.concatenate([np.eye(3), -np.eye(3)]), np.full(6, -0.5)])
    for seed in seeds:
        others = seeds[(seeds != seed).any(axis=1)]
        cuts = np.column_stack([others - seed, (seed @ seed - (others**2).sum(axis=1)) / 2])
        points = HalfspaceIntersection(np.concatenate([walls, cuts]), seed).intersections
        world.add_body(pc.ConvexHull((points[ConvexHull(points).vertices] * size).astype(np.float32)))
    run(world, 2)
    assert np.abs(world.positions).max() < 1e-4 * size


def test_body_that_overflows_is_frozen_and_named_and_the_rest_goes_on():
    world = with_floor()
    bad, good = world.add_body(CUBE, position=(0, 0, 0.5), name="cursed"), world.add_body(CUBE, position=(0, 0, 2))
    run(world, 0.1)
    world._storage.bodies["linear_velocity"][bad.index] = np.nan
    with pytest.warns(pc.PhyscoreWarning, match="body 'cursed' overflowed and became static"):
        run(world, 2)
    assert (bad.kind, good.kind) == ("static", "dynamic")
    assert world.positions[1:, 2] == pytest.approx([0.5, 1.5], abs=0.01)


@pytest.mark.parametrize("shape", [CUBE, pc.Sphere(0.5)])
@pytest.mark.parametrize("restitution", [0, 1])
@pytest.mark.filterwarnings("ignore::physcore.PhyscoreWarning")
def test_crushed_bodies_neither_hang_the_step_nor_fill_memory(shape, restitution):
    world = with_floor(restitution=restitution)
    world.add_bodies(
        shape, positions=[(0, 0, 0.5), (1, 0, 0.5)], rotation=about((0, 0, 1), 0.01), restitution=restitution
    )
    for side in (-1, 1):
        wall = pc.Box((1, 9, 9))
        world.add_body(
            wall, position=(2 * side, 0, 0), linear_velocity=(-side, 0, 0), kind="kinematic", restitution=restitution
        )
    run(world, 1)
    size = len(pickle.dumps(world))
    run(world, 4)
    assert np.isfinite(world.positions).all()
    assert len(pickle.dumps(world)) < 2 * size


def test_falling_for_ever_meets_the_speed_limit_and_nothing_else():
    world = pc.World(gravity=(0, 0, -1e5))
    bodies = world.add_bodies(CUBE, positions=[(3 * i, 0, 0) for i in range(10)])
    world.step()
    size = len(pickle.dumps(world))
    with pytest.warns(pc.PhyscoreWarning, match="and 5 more passed the speed limit"):
        run(world, 60)
    assert bodies.linear_velocities[:, 2] == pytest.approx(-1e5)
    assert np.isfinite(corners(bodies[0])).all()
    assert len(pickle.dumps(world)) < 2 * size
