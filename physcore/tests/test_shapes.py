import numpy as np
import pytest
from scipy.spatial import ConvexHull as Qhull

import physcore as pc

from .kit import about, matrix

BOX_CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T - 0.5


def test_sphere_and_box_match_closed_forms():
    world = pc.World()
    ball, box = world.add_body(pc.Sphere(0.5), density=2000), world.add_body(pc.Box((1, 2, 3)), mass=12)
    assert ball.mass == pytest.approx(2000 * 4 / 3 * np.pi / 8)
    assert ball.inertia == pytest.approx(0.4 * ball.mass * 0.25 * np.eye(3))
    assert box.inertia == pytest.approx(np.diag([13, 10, 5]))
    assert world.add_body(pc.Box((1, 2, 3))).mass == pytest.approx(6000)


def test_hull_of_a_turned_offset_box_has_its_full_tensor():
    turn = matrix(about((1, 2, 3), 0.7))
    hull = pc.ConvexHull(BOX_CORNERS * (1, 2, 3) @ turn.T + (5, -1, 2))
    assert hull.volume == pytest.approx(6)
    assert hull.center_of_mass == pytest.approx([5, -1, 2])
    assert hull.unit_inertia == pytest.approx(turn @ np.diag([13, 10, 5]) @ turn.T / 12)


def test_tetrahedron_matches_closed_form():
    hull = pc.ConvexHull([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    assert hull.center_of_mass == pytest.approx([0.25] * 3)
    assert hull.unit_inertia == pytest.approx(np.where(np.eye(3), 3 / 40, 1 / 80))


def test_flat_hull_is_a_lamina():
    hull = pc.ConvexHull([[0, 0, 1], [2, 0, 1], [2, 4, 1], [0, 4, 1], [1, 1, 1]])
    assert hull.center_of_mass == pytest.approx([1, 2, 1])
    assert hull.unit_inertia == pytest.approx(np.diag([16, 4, 20]) / 12)


def test_subdivided_float32_box_becomes_six_faces():
    points = (np.indices((7, 7, 7)).reshape(3, -1).T / 6) @ matrix(about((3, 1, 2), 1.1)).T
    rows = pc.ConvexHull(points.astype(np.float32))._geometry.rows
    assert [len(rows[name]) for name in ("vertices", "edges", "faces")] == [8, 12, 6]


def awkward_cloud(rng):
    count, kind = rng.integers(4, 200), rng.integers(4)
    if kind == 0:
        points = rng.normal(size=(count, 3))
    elif kind == 1:
        points = np.concatenate([rng.integers(0, 4, (count, 3)), 3 * np.eye(3), [[0, 0, 0]]])
    elif kind == 2:
        angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
        points = np.array([(np.cos(a), np.sin(a), z) for a in angles for z in (0, 1)])
    else:
        longitude, latitude = np.meshgrid(np.linspace(0, 2 * np.pi, 13), np.linspace(0, np.pi, 9))
        points = np.stack(
            [np.sin(latitude) * np.cos(longitude), np.sin(latitude) * np.sin(longitude), np.cos(latitude)]
        )
        points = points.reshape(3, -1).T
    points = points * 10 ** rng.uniform(-1.5, 0, 3) @ matrix(rng.normal(size=4)).T * 10 ** rng.uniform(-2, 3)
    return points.astype(rng.choice([np.float32, np.float64])).astype(float)


@pytest.mark.parametrize("seed", range(120))
def test_hull_agrees_with_qhull_and_is_closed(seed):
    points = awkward_cloud(np.random.default_rng(seed))
    hull = pc.ConvexHull(points, tolerance=0)
    geometry = hull._geometry
    faces, edges = geometry.rows["faces"], geometry.rows["edges"]
    assert hull.volume == pytest.approx(Qhull(points).volume, rel=1e-5)
    heights = (points - geometry.center) @ faces["normal"].T - faces["offset"]
    assert np.abs(heights.max(axis=0)).max() < 1e-4 * geometry.radius
    assert len(hull.vertices) - len(edges) + len(faces) == 2
    assert len(geometry.rows["corners"]) == 2 * len(edges)


def test_mesh_is_welded_and_cleaned():
    soup = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [-0.0, 0, 0], [1, 1, 0], [0, 1, 0], [9, 9, 9]]
    mesh = pc.TriangleMesh(soup, [[0, 1, 2], [3, 4, 5], [2, 1, 0], [0, 3, 1]])
    assert (len(mesh.vertices), len(mesh.triangles), len(mesh.outline())) == (4, 2, 5)


def test_outlines_lie_on_the_surface():
    assert np.linalg.norm(pc.Sphere(2, center=(1, 0, 0)).outline() - (1, 0, 0), axis=2) == pytest.approx(2)
    segments = pc.Box((1, 2, 3), center=(0, 0, 5)).outline()
    assert np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1).sum() == pytest.approx(24)
    assert segments.mean(axis=(0, 1)) == pytest.approx([0, 0, 5])
