"""Hulls and meshes of imperfect points: nearly flat sides merge, and nothing degenerate leaves a broken shape."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull as Qhull
from scipy.spatial.transform import Rotation

import physcore as pc
from physcore._engine import state
from physcore.geometry import hull
from physcore.geometry.exact_hull import exact_hull

from .. import meshes
from . import degenerate
from .degenerate import assert_hull_of, assert_mesh_of, assert_polytope, support_error

TURN = Rotation.from_rotvec([0.3, -0.8, 0.5]).as_matrix()
PUCK = meshes.lathe([(0, -0.3), (0.5, -0.3), (1, -0.3), (1, 0.3), (0.5, 0.3), (0, 0.3)], 24)[0]
LOST_CORNERS = [89, 1078, 1419, 3809, 5438]  # seeds of clouds that quickhull or merging alone gets wrong
NEEDLES = [297, 408, 1966]  # and of meshes that are far thinner than they are far from the origin


def noisy(points, noise):
    return (points + np.random.default_rng(0).uniform(-noise, noise, points.shape)) @ TURN.T


def counts(geometry):
    return [len(geometry.rows[name]) for name in ("vertices", "edges", "faces")]


@pytest.mark.parametrize("size", [1e-3, 100])
@pytest.mark.parametrize("noise", [1e-9, 1e-6, 1e-5, 3e-4])
@pytest.mark.parametrize(
    ("points", "expected"),
    [(PUCK, [48, 72, 26]), (meshes.cube(1, 6)[0] * (1, 2, 3), [8, 12, 6])],
    ids=["puck", "subdivided box"],
)
def test_noisy_sides_and_edges_merge(points, expected, noise, size):
    points = noisy(points, noise) * size
    geometry = hull.convex_hull(points)
    assert counts(geometry) == expected
    assert_hull_of(geometry, points, hull.TOLERANCE)
    assert geometry.solid.volume == pytest.approx(Qhull(points).volume, rel=1e-6)


def test_densely_scanned_puck_has_flat_caps():
    rng = np.random.default_rng(0)
    angles, radii = rng.uniform(0, 2 * np.pi, 20_000), np.minimum(rng.uniform(0, 2, 20_000), 1)
    heights = np.where(radii < 1, rng.choice([-0.3, 0.3], 20_000), np.clip(rng.normal(0, 0.3, 20_000), -0.3, 0.3))
    points = noisy(np.column_stack([radii * np.cos(angles), 0.7 * radii * np.sin(angles), heights]), 5e-4)
    tilts = np.abs(hull.convex_hull(points).rows["faces"]["normal"] @ TURN[:, 2])
    assert np.count_nonzero(tilts > np.cos(0.05)) == 2


def test_noisy_edges_of_a_flat_hull_merge():
    square = np.indices((9, 9, 1)).reshape(3, -1).T / 8
    square[:, :2] += np.random.default_rng(0).uniform(-2e-4, 2e-4, (81, 2))
    assert counts(hull.convex_hull(square @ TURN.T)) == [8, 12, 6]
    assert counts(hull.convex_hull(square @ TURN.T, 0))[0] > 8


def test_no_tolerance_moves_no_corner():
    points = noisy(PUCK, 3e-4)
    assert support_error(hull.convex_hull(points, 0), points)[0].max() < 1e-5


def test_thin_hull_keeps_its_thickness():
    """Its dome is far lower than the tolerance of its length, but half its thickness."""
    points = meshes.lathe([(1, 0), (1, 5e-4), (0, 1e-3)], 12)[0]
    assert hull.convex_hull(points).points[:, 2].max() == pytest.approx(1e-3, rel=0.01)


@pytest.mark.parametrize(
    "points",
    [
        meshes.lathe([(1, -0.02), (1, 0.02)], 128)[0] * (1, 0.8, 1),
        meshes.ball(1, 11)[0] * (1, 0.8, 0.05),
        meshes.lathe(
            [(1, -1), *((0.98 + 0.02 * np.cos(a), 0.02 * np.sin(a)) for a in np.linspace(0, np.pi / 2, 9))], 4
        )[0],
    ],
    ids=["oval coin", "lentil", "fine bevel"],
)
def test_curves_are_not_flattened(points):
    assert support_error(hull.convex_hull(points @ TURN.T), points @ TURN.T)[0].max() < 1e-5


@pytest.mark.parametrize("tolerance", [0, hull.TOLERANCE])
def test_hulls_of_degenerate_points_are_sound(tolerance):
    """Each is within a bound of its points that follows the tolerance, so no change in them makes it jump by more."""
    for seed in [*range(150), *LOST_CORNERS]:
        points = degenerate.cloud(seed)
        assert_hull_of(hull.convex_hull(points, tolerance), points, tolerance)


@pytest.mark.parametrize("points", [meshes.cube(1, 4)[0], meshes.ball(1, 8)[0], noisy(np.tile(PUCK / 2, (3, 1)), 1e-7)])
def test_exact_hull_agrees_with_qhull(points):
    vertices, triangles = exact_hull(points)
    assert np.linalg.det(vertices[triangles]).sum() / 6 == pytest.approx(Qhull(vertices).volume, rel=1e-12)


def test_degenerate_meshes_are_sound():
    for seed in [*range(150), *NEEDLES]:
        vertices, triangles = degenerate.surface(seed)
        mesh = pc.TriangleMesh(vertices, triangles)
        assert_mesh_of(mesh._geometry, vertices, triangles)
        moving = mesh._dynamic_geometry
        if moving.kind == state.HULL:
            assert_polytope(moving)
            assert support_error(moving, mesh.vertices)[0].max() < 0.005 * moving.radius
        else:
            assert_mesh_of(moving, vertices, triangles)
