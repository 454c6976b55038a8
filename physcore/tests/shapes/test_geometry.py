"""Hulls, mesh clean-up and simplification, against closed forms and brute force."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull as Qhull
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from physcore._engine import state
from physcore.common.errors import InvalidValueError
from physcore.geometry import dynamic_mesh, hull, mass, mesh

from .. import meshes
from .degenerate import assert_polytope

TURN = Rotation.from_rotvec([0.3, -0.8, 0.5]).as_matrix()
CUBE = meshes.cube()
SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0.0]]), np.array([[0, 1, 2], [0, 2, 3]])
DISC = meshes.lathe([(0, 0), (1, 0)], 1000)


def cases(names, **values):
    return pytest.mark.parametrize(names, values.values(), ids=values)


def positions(geometry):
    return geometry.rows["vertices"]["position"] + geometry.center


def faces(geometry):
    return positions(geometry)[geometry.rows["triangles"]["corners"]]


def normals(triangles):
    return np.cross(triangles[..., 1, :] - triangles[..., 0, :], triangles[..., 2, :] - triangles[..., 0, :])


def enclosed_volume(geometry):
    """By the winding of the triangles that claim to enclose it."""
    triangles = faces(geometry)[geometry.rows["triangles"]["encloses"].astype(bool)]
    return np.linalg.det(triangles - geometry.center).sum() / 6


def is_closed(geometry):
    return (geometry.rows["triangles"]["wings"] != state.NONE).all()


def moved(shape, offset=0.0, scale=1.0):
    return shape[0] * scale + offset, shape[1]


def soup(shape):
    return shape[0][shape[1]].reshape(-1, 3), np.arange(shape[1].size).reshape(-1, 3)


def spoiled(shape):
    """Turned, unwelded, shuffled, wound at random, and with each copy of a vertex rounded its own way."""
    rng = np.random.default_rng(0)
    vertices, triangles = soup(shape)
    vertices = vertices @ TURN.T * rng.normal(1, 3e-8, vertices.shape)
    return vertices.astype(np.float32), rng.permutation(rng.permuted(triangles, axis=1))


def assert_same_solid(found, expected, tolerance=1e-9):
    assert found.volume == pytest.approx(expected.volume, rel=tolerance)
    assert found.center == pytest.approx(expected.center, abs=tolerance)
    assert found.inertia == pytest.approx(expected.inertia, abs=tolerance * np.trace(expected.inertia))


def shortfall(geometry, points):
    """How far the points reach past a hull, as a share of their extent, in the worst direction."""
    directions = np.concatenate([geometry.rows["faces"]["normal"], np.random.default_rng(0).normal(size=(200, 3))])
    heights = points[:: 1 + len(points) // 10_000] @ directions.T
    return ((heights.max(axis=0) - (positions(geometry) @ directions.T).max(axis=0)) / np.ptp(heights, axis=0)).max()


# Hulls


@cases(
    "points",
    ball=meshes.ball(1, 40)[0],
    lentil=meshes.ball(1, 40)[0] * (1, 1, 0.01),
    needle=meshes.ball(1, 40)[0] * (0.01, 0.01, 1),
    cylinder=meshes.cup(1, 1, 0, 600)[0],
    cone=meshes.lathe([(0, 0), (1, 0), (0, 2)], 600)[0],
)
def test_dense_hull_is_simplified_within_tolerance_and_keeps_its_mass(points):
    points = points @ TURN.T + (3, -2, 1)
    geometry = hull.convex_hull(points)
    assert_polytope(geometry)
    assert len(positions(geometry)) < len(points) / 2
    assert shortfall(geometry, points) <= hull.TOLERANCE
    assert geometry.solid.volume == pytest.approx(Qhull(points).volume, rel=1e-6)


def test_very_dense_ball_weighs_as_a_ball():
    points = meshes.ball(1, 160)[0]
    geometry = hull.convex_hull(points)
    assert_same_solid(geometry.solid, mass.sphere(1, np.zeros(3)), 1.5e-3)
    assert geometry.inner_radius == pytest.approx(1, abs=2.1 * hull.TOLERANCE)


def test_hull_with_few_corners_or_no_tolerance_is_exact():
    assert len(positions(hull.convex_hull(meshes.cup(1, 1, 0, 128)[0]))) == 256
    assert len(positions(hull.convex_hull(meshes.cup(1, 1, 0, 400)[0], 0))) == 800
    assert len(positions(hull.convex_hull((meshes.cube(1, 70)[0] @ TURN.T).astype(np.float32).astype(float)))) == 8


@pytest.mark.parametrize("turn", Rotation.random(6, 0).as_matrix())
def test_simplified_hull_keeps_its_large_faces(turn):
    rounding = meshes.ball(0.1, 31)[0]
    points = np.concatenate([rounding + corner for corner in CUBE[0]])
    planes = hull.convex_hull(points @ turn.T).rows["faces"]
    for axis in np.concatenate([np.eye(3), -np.eye(3)]):
        plane = planes[(planes["normal"] @ turn @ axis).argmax()]
        assert plane["normal"] == pytest.approx(turn @ axis, abs=1e-6)
        assert plane["offset"] == pytest.approx((points @ axis).max(), abs=1e-6)


def test_flat_hull_is_simplified_and_weighs_as_a_sheet():
    geometry = hull.convex_hull(DISC[0] @ TURN.T)
    assert_polytope(geometry)
    assert len(positions(geometry)) <= 256
    assert np.sort(geometry.rows["faces"]["offset"])[2] >= 1 - 2 * hull.TOLERANCE
    disc = mass.Solid(0.01 * np.pi**1.5, np.zeros(3), TURN @ np.diag([1, 1, 2]) @ TURN.T / 4)
    assert_same_solid(geometry.solid, disc, 1e-4)


@cases("points", line=np.outer(np.arange(5.0), (1, 2, 3)), spot=np.ones((4, 3)))
def test_hull_of_a_line_or_spot_is_refused(points):
    with pytest.raises(InvalidValueError, match="line or spot"):
        hull.convex_hull(points)


@cases(
    "matrix",
    turn=TURN,
    mirror=np.diag([-1.0, 2, 3]),
    swap=np.eye(3)[[1, 0, 2]] * (2, 1, 5),
    shear=np.array([[1, 0.7, 0], [0, 2, 0.2], [0.4, 0, -0.5]]),
)
@cases(
    "geometry",
    box=hull.box(np.array([1.0, 2, 3]), np.array([1.0, 0, -1])),
    rock=hull.convex_hull(np.random.default_rng(0).normal(size=(30, 3))),
    flat=hull.convex_hull(np.random.default_rng(0).normal(size=(30, 2)) @ TURN[:2] + 1),
)
def test_transformed_hull_is_the_hull_of_the_moved_points(geometry, matrix):
    offset = np.array([4.0, 5, -6])
    found, expected = (
        hull.transformed(geometry, matrix, offset),
        hull.convex_hull(positions(geometry) @ matrix.T + offset, 0),
    )
    assert_polytope(found)
    assert_same_solid(found.solid, expected.solid, 1e-6)
    assert KDTree(positions(expected)).query(positions(found))[0].max() < 1e-6
    assert found.inner_radius == pytest.approx(expected.inner_radius, abs=1e-6)
    assert found.is_box == (geometry.is_box and np.count_nonzero(matrix) == 3)


def test_two_boxes_combine_into_one():
    parts = [
        mass.box(np.array([1.0, 2, 3]), np.array([0.5, 0, 0])),
        mass.box(np.array([3.0, 2, 3]), np.array([2.5, 0, 0])),
    ]
    assert_same_solid(mass.combined(parts, [1, 3]), mass.Solid(24, np.array([2, 0, 0]), np.diag([13, 25, 20]) / 12))


# Meshes


def test_torus_matches_closed_form():
    vertices, triangles = meshes.torus(1, 0.3, 160, 120)
    inertia = TURN @ np.diag([0.5 + 5 / 8 * 0.09] * 2 + [1 + 3 / 4 * 0.09]) @ TURN.T
    expected = mass.Solid(2 * np.pi**2 * 0.09, np.array([1e3, 0, 0]), inertia)
    assert_same_solid(mesh.triangle_mesh(vertices @ TURN.T + expected.center, triangles).solid, expected, 1e-3)


def patchwork_cube():
    """Each side is cut into a different number of squares, so every edge of the cube has T-junctions."""
    cubes = [meshes.cube(1, cells) for cells in (1, 2, 3, 4, 5, 7)]
    return meshes.joined(*[(v, np.split(t, 6)[side]) for side, (v, t) in enumerate(cubes)])


@pytest.mark.parametrize("spoil", [False, True])
@cases(
    ("shape", "volume"),
    cube=(CUBE, 1),
    inside_out=(moved(CUBE, scale=-1), 1),
    repeated=(meshes.joined(CUBE, CUBE), 1),
    empty_faces=((CUBE[0], np.concatenate([[[0, 0, 1], [2, 2, 2]], CUBE[1]])), 1),
    t_junctions=(patchwork_cube(), 1),
    apart=(meshes.joined(CUBE, moved(CUBE, 3, -2)), 9),
    sharing_an_edge=(meshes.joined(CUBE, moved(CUBE, (1, 1, 0))), 2),
    sharing_a_face=(meshes.joined(CUBE, moved(CUBE, (1, 0, 0))), 2),
    cavity=(meshes.joined(CUBE, moved(CUBE, 0.1, 0.5)), 7 / 8),
    rattle=(meshes.joined(moved(CUBE, 0, 0.25), CUBE, moved(CUBE, 0, 0.5)), 7 / 8 + 1 / 64),
    paper=(moved(CUBE, 0, (1, 1, 1e-3)), 1e-3),
)
def test_closed_mesh_is_solid_and_faces_outward(shape, volume, spoil):
    vertices, triangles = spoiled(shape) if spoil else shape
    geometry = mesh.triangle_mesh(vertices, triangles)
    assert geometry.solid.volume == pytest.approx(volume, rel=1e-4)
    assert enclosed_volume(geometry) == pytest.approx(volume, rel=1e-4)
    assert positions(geometry) == pytest.approx(vertices[geometry.sources])


@cases("shape", ball=meshes.ball(1, 6), t_junctions=patchwork_cube())
def test_wings_are_the_far_corners_of_neighbours(shape):
    table = mesh.triangle_mesh(*spoiled(shape)).rows["triangles"]
    apexes = {(t[i], t[i - 2]): t[i - 1] for t in table["corners"].tolist() for i in range(3)}
    assert table["wings"].tolist() == [[apexes[t[i - 2], t[i]] for i in range(3)] for t in table["corners"].tolist()]


def test_faces_with_no_area_leave_no_cracks():
    vertices, triangles = CUBE
    (a, b, c), (d, e, f) = triangles[0], np.array([8, 9, 10])
    vertices = np.concatenate([vertices, (vertices[[a, b, c]] + vertices[[b, c, a]]) / 2])
    quarters, empty = [[a, d, f], [d, b, e], [f, e, c], [d, e, f]], [[a, b, d], [b, c, e], [c, a, f]]
    geometry = mesh.triangle_mesh(vertices, np.concatenate([triangles[1:], quarters, empty]))
    assert is_closed(geometry)
    assert_same_solid(geometry.solid, mass.box(np.ones(3), np.zeros(3)))


def test_small_holes_leave_a_mesh_solid():
    vertices, triangles = meshes.ball()
    geometry = mesh.triangle_mesh(vertices, np.delete(triangles, slice(None, None, 50), axis=0))
    assert geometry.rows["triangles"]["encloses"].all()
    assert_same_solid(geometry.solid, mesh.triangle_mesh(vertices, triangles).solid)


def test_part_in_the_hole_of_a_torus_is_no_cavity():
    ring, bead = meshes.torus(1, 0.3), moved(CUBE, 0, 0.2)
    volume = mesh.triangle_mesh(*ring).solid.volume + 0.2**3
    assert mesh.triangle_mesh(*meshes.joined(ring, bead)).solid.volume == pytest.approx(volume)


def test_fin_is_a_sheet_on_a_solid():
    geometry = mesh.triangle_mesh(*meshes.joined(CUBE, moved(SQUARE, (0.5, -0.5, 0.5))))
    assert geometry.rows["triangles"]["encloses"].tolist() == [True] * 12 + [False] * 2
    assert geometry.solid.volume == pytest.approx(1.01)
    assert geometry.solid.center == pytest.approx(np.array([1, 0, 0.5]) * 0.01 / 1.01)


def test_open_bowl_is_a_sheet_that_faces_the_way_most_of_it_did():
    vertices, triangles = meshes.bowl(1, 0, 32, 128)
    triangles[::3] = triangles[::3, ::-1]
    geometry = mesh.triangle_mesh(vertices, triangles)
    shell = mass.Solid(0.01 * (2 * np.pi) ** 1.5, np.array([0, 0, -0.5]), np.diag([5, 5, 8]) / 12)
    assert_same_solid(geometry.solid, shell, 2e-3)
    assert not geometry.rows["triangles"]["encloses"].any()
    assert (np.linalg.det(faces(geometry)) > 0).all()


def test_mesh_with_no_area_is_refused():
    with pytest.raises(InvalidValueError, match="no triangle has any area"):
        mesh.triangle_mesh(np.outer(np.arange(3.0), (1, 2, 3)), np.array([[0, 1, 2], [0, 0, 1]]))


# Meshes that move


def pairs_near(points, triangles, count=48):
    """For each point, the triangles (points, count, 3, 3) whose middles are nearest."""
    return triangles[KDTree(triangles.mean(axis=1)).query(points, count)[1]]


def farthest(surface, other):
    """The greatest distance from random points of some triangles to the other triangles."""
    rng = np.random.default_rng(0)
    points = np.einsum("nk,nka->na", rng.dirichlet([0.5] * 3, 3000), rng.choice(surface, 3000))
    starts = pairs_near(points, other) - points[:, None, None]
    sides, ups = np.roll(starts, -1, axis=2) - starts, normals(starts)
    along = np.clip(-(starts * sides).sum(axis=3) / (sides**2).sum(axis=3), 0, 1)
    to_sides = np.linalg.norm(starts + along[..., None] * sides, axis=3).min(axis=2)
    to_planes = np.abs((starts[:, :, 0] * ups).sum(axis=2)) / np.linalg.norm(ups, axis=2)
    is_over = ((np.cross(starts, sides) * ups[:, :, None]).sum(axis=3) > 0).all(axis=2)
    return np.where(is_over, to_planes, to_sides).min(axis=1).max()


def dented_cube(depth):
    vertices, triangles = meshes.cube(1, 2)
    return np.where((vertices == (0, 0, 0.5)).all(axis=1, keepdims=True), (0, 0, 0.5 - depth), vertices), triangles


@cases(
    "shape",
    cube=spoiled(meshes.cube(1, 3)),
    t_junctions=patchwork_cube(),
    ball=meshes.ball(1, 30),
    barely_dented=dented_cube(0.001),
    disc=DISC,
    two_sided=meshes.joined(SQUARE, moved(SQUARE, (1, 0, 0), (-1, 1, 1))),
)
def test_convex_mesh_moves_as_a_hull(shape):
    geometry = mesh.triangle_mesh(*moved(shape, 2))
    moving = dynamic_mesh.dynamic_geometry(geometry)
    assert moving.kind == state.HULL
    assert_same_solid(moving.solid, geometry.solid)
    assert KDTree(positions(geometry)).query(positions(moving))[0].max() < 1e-6


@cases(
    "shape",
    torus=meshes.torus(1, 0.3),
    dented=dented_cube(0.02),
    thin_shell=meshes.joined(CUBE, moved(CUBE, 0, 0.999)),
    open_box=(CUBE[0], CUBE[1][2:]),
    washer=meshes.lathe([(0.1, 0), (1, 0)]),
)
def test_small_concave_mesh_moves_as_its_own_triangles(shape):
    geometry = mesh.triangle_mesh(*shape)
    assert faces(dynamic_mesh.dynamic_geometry(geometry)) == pytest.approx(faces(geometry), abs=1e-12)


@cases(
    "shape",
    torus=meshes.torus(1, 0.3, 200, 100),
    bowl=meshes.bowl(1, 0.05, 24, 96),
    sheet=meshes.bowl(1, 0, 32, 128),
    terrain=meshes.terrain(10, 60),
)
def test_dense_concave_mesh_is_simplified_within_tolerance(shape):
    geometry = mesh.triangle_mesh(*shape)
    moving = dynamic_mesh.dynamic_geometry(geometry)
    before, after = faces(geometry), faces(moving)
    assert len(after) < 2600
    assert (
        max(farthest(before, after), farthest(after, before)) <= dynamic_mesh.TOLERANCE * np.ptp(shape[0], axis=0).max()
    )
    assert is_closed(moving) == is_closed(geometry)
    assert enclosed_volume(moving) == pytest.approx(enclosed_volume(geometry), rel=0.05)
    assert_same_solid(moving.solid, geometry.solid)


def test_simplified_thin_walls_do_not_cross():
    outer, inner = meshes.ball(1, 48), meshes.ball(0.997, 44)
    moving = dynamic_mesh.dynamic_geometry(mesh.triangle_mesh(*meshes.joined(outer, inner)))
    triangles = faces(moving)
    assert len(triangles) < 0.8 * (len(outer[1]) + len(inner[1]))
    is_outer = np.linalg.det(triangles) > 0
    rays = np.random.default_rng(0).normal(size=(2000, 3))
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)

    def radii(wall):
        weights = np.linalg.solve(pairs_near(rays, wall, 24).swapaxes(2, 3), rays[:, None, :, None])[..., 0]
        return 1 / weights.sum(axis=2)[(weights > 0).all(axis=2)]

    assert (radii(triangles[is_outer]) - radii(triangles[~is_outer])).min() > 0


def test_simplifying_repeats_bit_for_bit():
    one, other = (dynamic_mesh.dynamic_geometry(mesh.triangle_mesh(*meshes.torus(1, 0.3, 64, 32))) for _ in range(2))
    assert all(np.array_equal(one.rows[name], other.rows[name]) for name in one.rows)
