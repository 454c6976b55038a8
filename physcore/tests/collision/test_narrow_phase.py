"""Depths and normals, against the Minkowski difference and exact distances."""

import numpy as np
import pytest
from scipy.optimize import nnls
from scipy.spatial import ConvexHull as Qhull

import physcore as pc

from ..kit import CUBE, about, corners, grid, manifolds, matrix, rock, space

SLOP, MARGIN = pc.Settings().slop, pc.Settings().margin


def random_hull(rng):
    kind = rng.integers(4)
    if kind == 0:
        return pc.Box(rng.uniform(0.3, 1.5, 3))
    if kind == 1:
        angles = np.linspace(0, 2 * np.pi, rng.integers(3, 24), endpoint=False)
        return pc.ConvexHull([(0.5 * np.cos(a), 0.5 * np.sin(a), z) for a in angles for z in (-0.3, 0.3)])
    return rock(rng, 0.8, 10 if kind == 2 else 80)


def points_of(body):
    return np.unique(corners(body), axis=0)


def overlap_of(planes, shift=(0, 0, 0)):
    """From the planes of A − B, with B shifted: the least push that parts them (negative if apart), and B's way out."""
    heights = planes[:, 3] + planes[:, :3] @ shift
    return -heights.max(), planes[heights.argmax(), :3]


def distance_to(points, point):
    weights = nnls(np.vstack([(points - point).T, np.full(len(points), 1e4)]), [0, 0, 0, 1e4])[0]
    return np.linalg.norm(weights @ (points - point))


def size_of(*bodies):
    return min(body.shape._geometry.size for body in bodies)


def check_against_minkowski(rng, shape, kind):
    world = space()
    a = world.add_body(shape, rotation=rng.normal(size=4), kind=kind)
    b = world.add_body(random_hull(rng), rotation=rng.normal(size=4), position=rng.normal(size=3) * 0.3)
    planes = Qhull((points_of(a)[:, None] - points_of(b)).reshape(-1, 3)).equations
    size, (depth, direction) = size_of(a, b), overlap_of(planes)
    shift = direction * (depth - rng.uniform(-0.1, 0.1) * size)
    b.position = b.position + shift
    points = {a.index: points_of(a), b.index: points_of(b)}
    depth = overlap_of(planes, shift)[0]
    world.step()
    found = list(manifolds(world))
    if depth < -(MARGIN + 2 * SLOP) * size:
        assert all(separations.min() > 0 for *_, separations, _ in found)
    elif depth > 2 * SLOP * size:
        first, second, normal, separations, _ = found[0]
        assert all(np.array_equal(normal, other[2]) for other in found)
        assert -separations.min() == pytest.approx(depth, abs=1.5 * SLOP * size)
        if len(separations) == 1:
            along = (points[first] @ normal).max() - (points[second] @ normal).min()
            assert along >= depth - 1e-6
        assert np.linalg.norm(normal) == pytest.approx(1)
        assert normal @ direction * (1 if first == 0 else -1) > 0 or depth > 0.05 * size
    return depth > 2 * SLOP * size


@pytest.mark.parametrize("seed", range(6))
def test_hull_and_hull(seed):
    rng = np.random.default_rng(seed)
    assert sum(check_against_minkowski(rng, random_hull(rng), "dynamic") for _ in range(50)) > 10


@pytest.mark.parametrize("seed", range(3))
def test_flat_hull_and_hull(seed):
    rng = np.random.default_rng(seed)
    plates = (pc.ConvexHull(rng.normal(size=(6, 3)) * (1, 1, 0)) for _ in range(50))
    assert sum(check_against_minkowski(rng, plate, "static") for plate in plates) > 10


@pytest.mark.parametrize("seed", range(3))
def test_triangle_and_hull(seed):
    rng = np.random.default_rng(seed)
    triangles = (pc.TriangleMesh(rng.normal(size=(3, 3)), [(0, 1, 2)]) for _ in range(50))
    assert sum(check_against_minkowski(rng, triangle, "static") for triangle in triangles) > 10


@pytest.mark.parametrize("seed", range(4))
def test_hull_and_sphere(seed):
    rng = np.random.default_rng(seed)
    for _ in range(50):
        world = space()
        hull = world.add_body(random_hull(rng), rotation=rng.normal(size=4))
        point, support = rng.normal(size=3) * 0.6, points_of(hull)
        planes = Qhull(support).equations
        inside = (planes[:, :3] @ point + planes[:, 3]).max()
        distance = distance_to(support, point) if inside > 0 else inside
        radius = max(distance, 0) + 0.05
        world.add_body(pc.Sphere(radius), position=point)
        world.step()
        [(_, _, normal, separations, _)] = manifolds(world)
        assert separations == pytest.approx([distance - radius], abs=1e-5)
        assert point @ normal - (support @ normal).max() == pytest.approx(distance, abs=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_mesh_and_sphere(seed):
    rng = np.random.default_rng(seed)
    mesh, turn = grid(6, 3, lambda x, y: rng.normal(size=x.shape) * 0.3), rng.normal(size=4)
    triangles = (mesh.vertices @ matrix(turn).T)[mesh.triangles]
    for point in rng.normal(size=(25, 3)):
        distance = min(distance_to(triangle, point) for triangle in triangles)
        world = space()
        world.add_body(mesh, rotation=turn, kind="static")
        world.add_body(pc.Sphere(distance + 0.01), position=point)
        world.step()
        assert min(separations.min() for *_, separations, _ in manifolds(world)) == pytest.approx(-0.01, abs=1e-5)


def test_resting_contacts_are_recycled_and_have_four_points():
    world = pc.World(sleeping=False)
    world.add_body(pc.Box((9, 9, 1)), kind="static")
    world.add_bodies(pc.Box((1, 1, 1)), positions=[(0, 0, 1), (0.1, 0, 2), (0.1, 0, 3)])
    world.step()
    assert world.statistics.examined_pairs == 3
    for _ in range(30):
        world.step()
    assert (world.statistics.examined_pairs, world.statistics.contact_points) == (0, 12)


def test_a_turning_body_that_is_foreseen_to_miss_still_meets_what_is_pushed_at_it():
    """The bound on its turning says that it may hit, and a closer look that it will not. Then a blow comes."""
    rng, depths = np.random.default_rng(0), []
    for tilt in rng.uniform(0.72, 0.85, 20):  # rad: its corner is near the bottom of its swing
        world = pc.World(gravity=(0, 0, 0), settings=pc.Settings(quality="draft"))
        slab = world.add_body(pc.Box((4, 4, 1)), position=(0, 0, -0.5), mass=1)
        height = (np.sin(tilt) + np.cos(tilt)) / 2 + rng.uniform(0.015, 0.035)
        cube = world.add_body(
            CUBE, position=(0, 0, height), rotation=about((1, 0, 0), tilt), angular_velocity=(7, 0, 0), mass=1
        )
        world.add_body(pc.Sphere(0.5), position=(0, 0, -1.5), linear_velocity=(0, 0, 9), mass=3)
        world.step()
        depths.append(corners(slab)[:, 2].max() - corners(cube)[:, 2].min())
    assert max(depths) < MARGIN


def test_rocks_that_roll_on_each_other_come_down_on_no_corner_that_their_contact_left_out():
    def outside(a, b):
        """The planes of the Minkowski difference, whose offsets are over 0 if they part the two."""
        return Qhull((a[:, None] - b).reshape(-1, 3)).equations

    rng, depths = np.random.default_rng(1), []
    for _ in range(150):
        rocks = rng.normal(size=(2, 16, 3))
        rocks *= (0.42, 0.35, 0.3) / np.linalg.norm(rocks, axis=2, keepdims=True)
        planes = outside(rocks[0], rocks[1] + (0, 0, 0.3))
        *normal, offset = planes[planes[:, 3].argmax()]
        world = pc.World(gravity=(0, 0, 0), settings=pc.Settings(quality="draft"))
        shapes, spin = [pc.ConvexHull(points) for points in rocks], np.cross(normal, rng.normal(0, 5, 3))
        a = world.add_body(shapes[0], linear_velocity=np.multiply(normal, 3), lock_rotation=True)
        b = world.add_body(
            shapes[1], position=(0, 0, 0.3) - np.multiply(normal, offset), angular_velocity=spin, kind="kinematic"
        )
        world.step()
        depths.append(-outside(corners(a), corners(b))[:, 3].max())
    assert max(depths) < 0.005  # m, about 1% of a rock
