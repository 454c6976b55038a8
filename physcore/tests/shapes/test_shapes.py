import numpy as np
import pytest
from scipy.spatial import ConvexHull as Qhull

import physcore as pc

from ..everything import every_shape
from ..kit import about, matrix
from ..solids import catalogue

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


def test_cylinder_cone_and_capsule_match_closed_forms():
    r, h = 0.3, 2.0
    cylinder, cone, capsule = pc.Cylinder(r, h, (1, 2, 3)), pc.Cone(r, h, (1, 2, 3)), pc.Capsule(1, 4)
    assert cylinder.volume == pytest.approx(np.pi * r * r * h)
    assert cylinder.center_of_mass == pytest.approx([1, 2, 3])
    assert cylinder.unit_inertia == pytest.approx(np.diag([r * r / 4 + h * h / 12] * 2 + [r * r / 2]))
    assert cone.volume == pytest.approx(np.pi * r * r * h / 3)
    assert cone.center_of_mass == pytest.approx([1, 2, 3 - h / 4])
    assert cone.unit_inertia == pytest.approx(np.diag([3 * r * r / 20 + 3 * h * h / 80] * 2 + [3 * r * r / 10]))
    assert capsule.volume == pytest.approx(10 * np.pi / 3)
    assert capsule.unit_inertia == pytest.approx(np.diag([1.21, 1.21, 0.46]))
    assert pc.Cone(2, 3, top_radius=1).volume == pytest.approx(7 * np.pi)


def test_two_turned_halves_weigh_as_the_whole():
    turn, half = about((0, 0, 1), np.pi / 2), pc.Box((2, 0.5, 3))
    halves = pc.Compound([pc.Part(pc.Compound([pc.Part(half, (0, y, 0)) for y in (-0.25, 0.25)]), (4, 5, 6), turn)])
    assert halves.volume == pytest.approx(6)
    assert halves.center_of_mass == pytest.approx([4, 5, 6])
    assert halves.unit_inertia == pytest.approx(pc.Box((1, 2, 3)).unit_inertia)


TILTED = pc.Compound(
    [
        pc.Part(pc.Cone(0.3, 1), (1, 0, 0), about((1, 2, 3), 1)),
        pc.Part(pc.Box((1, 2, 3), (0, 1, 0)), (0, 0, 2), about((0, 1, 1), 2)),
        pc.Part(pc.Cylinder(0.2, 1), rotation=about((1, 0, 0), np.pi / 2)),
    ]
)
SCALABLE = {name: shape for name, (shape, _) in catalogue().items() if name != "plane"} | {"tilted": TILTED}


@pytest.mark.parametrize("factors", [(2, 2, 2), (-3, -3, -3), (1, 1, -4), (2, -0.5, 3)])
@pytest.mark.parametrize("name", SCALABLE)
def test_scaling_maps_the_surface_and_the_mass(name, factors):
    shape, scale = SCALABLE[name], np.array(factors, float)
    scaled = shape.scaled(factors)
    spread = np.trace(shape.unit_inertia) / 2 * np.eye(3) - shape.unit_inertia
    spread *= np.outer(scale, scale)
    assert scaled.volume == pytest.approx(shape.volume * abs(scale.prod()))
    assert scaled.center_of_mass == pytest.approx(shape.center_of_mass * scale, abs=1e-9)
    assert scaled.unit_inertia == pytest.approx(np.trace(spread) * np.eye(3) - spread, abs=1e-9)

    world = pc.World()
    before, after = (world.add_body(each, kind="static") for each in (shape, scaled))
    for direction in np.random.default_rng(0).normal(size=(8, 3)):
        reach = extent(world, before, direction * scale)
        assert extent(world, after, direction) == pytest.approx(reach, abs=0.005 * np.linalg.norm(direction * scale))


def extent(world, body, direction):
    """The greatest direction · p over a body."""
    wall = world.add_body(pc.Plane(-direction, 50 * direction / np.linalg.norm(direction)), kind="static")
    return (50 - world.separation(body, wall).distance) * np.linalg.norm(direction)


def test_round_shapes_stay_round_where_they_can():
    assert repr(pc.Sphere(1).scaled(-2)) == "Sphere(2)"
    assert repr(pc.Cylinder(1, 1).scaled((2, -2, 5))) == "Cylinder(2, 5)"
    assert pc.Cone(1, 1).scaled((2, 2, -1)).top_radius == 2
    assert isinstance(TILTED.scaled((2, 5, 2)).parts[2].shape, pc.Cylinder)
    assert isinstance(pc.Capsule(1, 3).scaled((1, 1, 2)), pc.ConvexHull)


def test_mirrored_plane_is_solid_on_the_other_side():
    plane = pc.Plane((0, 1, 1), (0, 0, 1)).scaled((1, 2, -1))
    assert plane.normal == pytest.approx(np.array([0, 1, -2]) / 5**0.5)
    assert plane.point == pytest.approx([0, 0, -1])


@pytest.mark.parametrize(
    "shape", [s for s in every_shape(np.random.default_rng(0)) if "72 tri" not in repr(s)], ids=repr
)
def test_a_surface_is_closed_and_holds_the_volume(shape):
    vertices, triangles = shape.surface()
    sides = np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=-1).reshape(-1, 2)
    assert sorted(map(tuple, sides)) == sorted(map(tuple, sides[:, ::-1]))
    assert np.linalg.det(vertices[triangles]).sum() / 6 == pytest.approx(shape.volume, rel=0.02)
