"""Degenerate point clouds by seed, and a judge of hulls that uses brute force and Qhull."""

from collections import Counter

import numpy as np
from scipy.spatial import ConvexHull as Qhull
from scipy.spatial.transform import Rotation

from .. import meshes

ROUNDING = 1e-5  # of the radius


def _lattice(rng):
    count = rng.integers(2, 7)
    return np.indices((count,) * 3).reshape(3, -1).T / (count - 1) * 2 - 1


def _runs(rng):
    """Points along the edges and diagonals of a polyhedron."""
    corners = rng.normal(size=(rng.integers(4, 9), 3))
    starts, ends = corners[rng.integers(len(corners), size=(2, 60))]
    return np.concatenate([corners, starts + (ends - starts) * rng.random((60, 1))])


def _lathed(*profile):
    return lambda rng: meshes.lathe(profile, rng.choice([3, 5, 8, 16, 32, 64, 100]))[0]


CLOUDS = (
    _lattice,
    _runs,
    lambda rng: rng.normal(size=(rng.integers(4, 100), 3)),
    lambda rng: np.clip(rng.normal(size=(200, 3)), -1, 1),
    lambda rng: np.where((points := _lattice(rng))[:, :1] > 0, points * (1, 1, 0.02), points),
    lambda rng: _lattice(rng) * (1, 1, 0),
    lambda rng: meshes.ball(1, rng.integers(3, 14))[0],
    _lathed((0, -1), (1, -1), (1, 1), (0, 1)),
    _lathed((0, -1), (1, -1), (0, 1)),
    _lathed((0.8, -1), (1, -0.4), (1, 0.4), (0.8, 1)),
)


def spoil(points, rng):
    """Squeezed to a sliver or a needle, noisy, turned, from 1 mm to 100 m, far away, and perhaps in float32."""
    thin = 10 ** rng.uniform(-4, 0)
    points = points * [(1, 1, 1), (1, 1, thin), (1, thin, thin), 10 ** rng.uniform(-1.5, 0, 3)][rng.integers(4)]
    points = points + rng.normal(size=points.shape) * 10 ** rng.uniform(-9, -2) * (rng.random() < 0.85)
    if rng.random() < 0.7:
        points = Rotation.from_quat(rng.normal(size=4)).apply(points)
    if rng.random() < 0.3:
        points = points.astype(np.float32).astype(float)
    return (points + rng.normal(size=3) * rng.choice([0, 10, 1e4])) * 10 ** rng.uniform(-3.3, 1.7)


def cloud(seed):
    rng = np.random.default_rng(seed)
    points = CLOUDS[seed % len(CLOUDS)](rng)
    repeats = points[rng.integers(len(points), size=len(points) * rng.integers(3))]
    return spoil(rng.permutation(np.concatenate([points, repeats])), rng)


def directions_for(points):
    """Random ones, and those in which the points are thinnest."""
    arms = points - points.mean(axis=0)
    axes = np.linalg.svd(arms, full_matrices=False)[2]
    facets = Qhull(arms / np.abs(arms).max(), qhull_options="QJ").equations[:, :3] if len(points) > 3 else axes
    found = np.concatenate([np.random.default_rng(0).normal(size=(200, 3)), axes, -axes, facets[:500]])
    return found / np.linalg.norm(found, axis=1, keepdims=True)


def assert_polytope(geometry):
    """Closed and convex, with faces that are planar and convex, and edges that agree with them."""
    vertices, slack = geometry.rows["vertices"]["position"], ROUNDING * geometry.radius
    faces, corners, edges = (geometry.rows[name] for name in ("faces", "corners", "edges"))
    assert len(vertices) - len(edges) + len(faces) == 2, "Euler's formula"
    assert np.linalg.norm(faces["normal"], axis=1).min() > 1 - 1e-9, "a face has no normal"
    assert (vertices @ faces["normal"].T - faces["offset"]).max() < slack, "a vertex is in front of a face"
    owners, uses = {}, Counter()
    for index, face in enumerate(faces):
        own = corners[face["first_corner"] :][: face["corner_count"]]
        ring = vertices[own["vertex"]]
        assert np.abs(ring @ face["normal"] - face["offset"]).max() < slack, "a face is warped"
        assert np.linalg.norm(own["side"], axis=1).min() > 1 - 1e-9, "a side has no normal"
        assert (ring @ own["side"].T - (ring * own["side"]).sum(axis=1)).max() < slack, "a face is concave"
        sides = list(zip(own["vertex"].tolist(), np.roll(own["vertex"], -1).tolist(), strict=True))
        owners |= dict.fromkeys(sides, index)
        uses.update(sides)
    assert list(uses.values()) == [1] * 2 * len(edges), "an edge has not two faces"
    for start, end, left, right in edges[["start", "end", "left", "right"]].tolist():
        assert (owners.get((start, end)), owners.get((end, start))) == (left, right), "an edge has the wrong faces"


def support_error(geometry, points):
    """How far the support functions of a hull and of its points differ, in m, and their width, by direction."""
    directions = directions_for(points)
    heights = (points - geometry.center) @ directions.T
    found = (geometry.rows["vertices"]["position"] @ directions.T).max(axis=0)
    return np.abs(found - heights.max(axis=0)), np.ptp(heights, axis=0)


def assert_hull_of(geometry, points, tolerance):
    assert_polytope(geometry)
    errors, widths = support_error(geometry, points)
    thickness = widths.min() if widths.min() > 2 * ROUNDING * geometry.radius else np.inf
    allowed = tolerance * (min(widths.max() / 2, 5 * thickness) + widths * (len(points) > 256))
    assert (errors <= allowed + ROUNDING * geometry.radius).all(), "it strays from its points"


SURFACES = (
    lambda rng: meshes.cube(2, rng.integers(1, 5)),
    lambda rng: meshes.ball(1, rng.integers(3, 9)),
    lambda rng: meshes.torus(1, 0.3, 12, 6),
    lambda rng: meshes.cup(1, 2, rng.choice([0, 0.1]), rng.choice([3, 8, 32])),
    lambda rng: meshes.lathe([(0, 0), (1, 0)], rng.choice([3, 4, 32])),
    lambda rng: meshes.terrain(2, 5),
)


def surface(seed):
    """Perhaps unwelded, with triangles that are repeated, reversed, empty, and split along a side."""
    rng = np.random.default_rng(seed)
    vertices, triangles = SURFACES[seed % len(SURFACES)](rng)
    a, b, c = triangles[:3].T
    middles, vertices = len(vertices) + np.arange(len(a)), np.concatenate([vertices, (vertices[a] + vertices[b]) / 2])
    extra = np.concatenate([[a, middles, c], [middles, b, c], [a, b, middles], [a, a, b], [c, middles, a]], axis=1)
    triangles = np.concatenate([triangles[3:], extra.T])
    if rng.random() < 0.3:
        vertices, triangles = vertices[triangles.ravel()], np.arange(triangles.size).reshape(-1, 3)
    return spoil(vertices, rng), rng.permutation(rng.permuted(triangles, axis=1))


def assert_mesh_of(geometry, vertices, triangles):
    """Every triangle has a normal and knows its neighbours, no area is lost, and its mass could be a real body's."""
    points, table = geometry.rows["vertices"]["position"], geometry.rows["triangles"]
    corners = table["corners"].tolist()
    assert len({frozenset(triangle) for triangle in corners}) == len(corners), "a triangle is there twice"
    assert _areas(points[table["corners"]]).min() > 0, "a triangle has no normal"
    known = {frozenset(triangle) for triangle in corners}
    for triangle, wings in zip(corners, table["wings"].tolist(), strict=True):
        for i, wing in enumerate(wings):
            assert wing < 0 or frozenset((triangle[i], triangle[i - 2], wing)) in known, "a wing is no neighbour"
    distinct = np.unique(np.sort(triangles, axis=1), axis=0)
    assert _areas(points[table["corners"]]).sum() > 0.4 * _areas(vertices[distinct]).sum(), "it has lost its area"
    least, middle, most = np.linalg.eigvalsh(geometry.solid.inertia)
    assert min(geometry.solid.volume, least, least + middle - most * (1 - 1e-6)) > 0, "no body has its mass"
    assert np.linalg.norm(geometry.solid.center - geometry.center) <= geometry.radius, "its mass is outside it"


def _areas(triangles):
    return np.linalg.norm(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), axis=1) / 2
