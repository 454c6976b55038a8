"""Casts, overlaps, closest points and contacts, against brute force and closed forms."""

import copy
import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import physcore as pc

from .. import meshes
from ..references import CONVEX, Solid, difference, ray_to_hull, ray_to_triangles, to_hull, to_triangles, turned, unit

DOWN, UP = (0, 0, -1), (0, 0, 1)
CUBE, BALL = pc.Box((1, 1, 1)), pc.Sphere(0.5)
SHEET = pc.TriangleMesh(*meshes.terrain(4, 2, 0))
scales = pytest.mark.parametrize("scale", [1e-3, 1, 1e3])


def near(value, tolerance=1e-9):
    return pytest.approx(value, abs=tolerance, rel=0)


def gaps_along(a, b, normals):
    return -b.extent(-normals) - a.extent(normals)


@scales
@pytest.mark.parametrize("kind", CONVEX)
def test_rays_and_points_agree_with_the_distance_to_a_solid(kind, scale):
    rng = np.random.default_rng(1)
    world, solid = pc.World(), Solid.random(rng, kind, scale)
    solid.add_to(world)
    origins = solid.position + rng.normal(size=(30, 3)) * scale
    directions = unit(solid.position + rng.normal(size=(30, 3)) * 0.5 * scale - origins)
    rays, points = world.ray_casts(origins, directions), world.closest_points(origins)
    for origin, direction, ray, point in zip(origins, directions, rays, points, strict=True):
        distance = solid.distance(origin)
        assert point["distance"] == near(distance, 1e-7 * scale)
        assert solid.distance(point["point"]) == near(0, 1e-6 * scale)
        if distance < 0:
            assert ray["distance"] == 0
            assert_allclose(ray["normal"], -direction)
        elif ray["body"] == 0:  # on the surface, and entering it
            assert solid.distance(ray["point"]) == near(0, 1e-9 * scale)
            assert solid.extent(ray["normal"]) == near(ray["normal"] @ ray["point"], 1e-9 * scale)
            assert ray["normal"] @ direction < 0
        else:
            assert min(solid.distance(origin + direction * t) for t in np.linspace(0, 4, 20) * scale) > 0
    assert (rays["distance"] > 0).sum() > (rays["body"] < 0).sum()
    assert_array_equal(world.overlaps(origins)["query"], np.flatnonzero(points["distance"] < 0))


@scales
def test_separations_of_convex_shapes_are_the_least(scale):
    rng = np.random.default_rng(2)
    directions = unit(rng.normal(size=(3000, 3)))
    for kinds, spread in itertools.product(itertools.product(CONVEX, CONVEX), (0.02, 0.4, 1.5)):
        world, (a, b) = pc.World(), (Solid.random(rng, kind, scale, spread) for kind in kinds)
        found = world.separation(a.add_to(world), b.add_to(world))
        assert gaps_along(a, b, found.normal) == near(found.distance, 1e-6 * scale), kinds
        others = np.concatenate([directions, unit(found.normal + 0.01 * directions[:300])])
        assert gaps_along(a, b, others).max() < found.distance + 1e-6 * scale, kinds
        assert (a.distance(found.point_a), b.distance(found.point_b)) == near((0, 0), 1e-5 * scale), kinds
        if a.corners is not None and b.corners is not None:
            assert found.distance == near(to_hull(difference(a.corners, b.corners)), 1e-9 * scale)


@pytest.mark.parametrize(
    ("a", "b", "offset", "distance"),
    [
        (CUBE, CUBE, (0, 0, 0), -1),
        (CUBE, CUBE, (0, 0, 1), 0),
        (CUBE, CUBE, (1, 1, 1), 0),
        (CUBE, CUBE, (0.75, 0.5, 0), -0.25),
        (CUBE, BALL, (0, 0, 0), -1),
        (CUBE, BALL, (0.5, 0.5, 0.5), -0.5),
        (BALL, BALL, (0, 0, 0), -1),
        (pc.Capsule(0.5, 3), pc.Capsule(0.5, 3), (0, 0, 0.5), -1),
        (pc.Cylinder(1, 4), BALL, (0, 0, 0), -1.5),
        (pc.Cylinder(1, 4), pc.Cylinder(1, 4), (0, 0, 0), -2),
        (pc.Cylinder(1, 1), pc.Cylinder(1, 1), (0, 0, 1), 0),
        (pc.Cone(1, 1), pc.Cone(1, 1), (0, 0, 2), 1),
        (pc.Box((1e3, 1e3, 1)), pc.Box((1e-3,) * 3), (300, 100, 0.5), -5e-4),
        (pc.Sphere(0.5, (1, 0, 0)), pc.Box((1, 1, 1), (0, 0, 3)), (1, 0, 0), 2),
        (pc.ConvexHull([(-1, -1, 0), (1, -1, 0), (0, 1, 0)]), CUBE, (0, 0, 2), 1.5),
        (SHEET, BALL, (0, 0, 0), -0.5),
        (SHEET, pc.Capsule(0.25, 2), (0.1, 0.2, 0.9), -0.1),
        (SHEET, pc.TriangleMesh(*meshes.torus(1, 0.25, 8, 4)), (0, 0, 1), 0.75),
        (pc.Plane(), pc.Cone(1, 1), (7, 8, 0.25), -0.25),
    ],
)
def test_aligned_shapes_have_their_closed_form(a, b, offset, distance):
    world = pc.World()
    one, other = world.add_body(a, kind="static"), world.add_body(b, position=offset)
    for found in world.separation(one, other), world.separation(other, one):
        assert found.distance == near(distance, 1e-8)
        assert np.linalg.norm(found.normal) == near(1)
        assert_allclose(found.point_a + found.normal * found.distance, found.point_b, atol=1e-9)


@pytest.mark.parametrize("ratio", [1, 1000])
def test_depths_of_shapes_that_are_all_but_aligned(ratio):
    """Their flat caps and straight sides give many points that are almost coplanar."""
    rng, world = np.random.default_rng(7), pc.World()
    world.add_body(pc.Cylinder(ratio, 4 * ratio))
    rotations = unit(rng.normal(size=(300, 4)) * 10 ** rng.uniform(-12, -7, (300, 1)) + (1, 0, 0, 0))
    positions = rng.uniform(-0.3, 0.3, (300, 3)) * ratio
    for shape in pc.Capsule(0.5, 3), pc.Cylinder(0.5, 3):
        depths = -world.closest_points(positions, shape=shape, rotations=rotations)["distance"]
        assert_allclose(depths, ratio + 0.5 - np.linalg.norm(positions[:, :2], axis=1), atol=1e-6 * ratio, rtol=0)


def test_depth_near_the_middle_of_a_dense_hull():
    rng, world = np.random.default_rng(9), pc.World()
    shape = world.add_body(pc.ConvexHull(unit(rng.normal(size=(3000, 3))))).shape
    hull, points = difference(shape.vertices, np.zeros((1, 3))), rng.normal(size=(10, 3)) * 1e-3
    assert_allclose(world.closest_points(points)["distance"], [to_hull(hull, point) for point in points], atol=1e-9)


def test_a_small_shape_finds_the_side_of_a_huge_cone():
    rng, world = np.random.default_rng(8), pc.World()
    world.add_body(pc.Cone(1000, 1000))
    outward = unit(rng.normal(size=(2000, 3)) * (1, 1, 0))
    hits = world.shape_casts(CUBE, 2000 * outward, rng.normal(size=(2000, 3)) * 0.02 - outward, rotations=(1, 2, 3, 4))
    assert_allclose(np.linalg.norm(hits["point"][:, :2], axis=1) + hits["point"][:, 2], 500, atol=1e-4, rtol=0)
    assert_allclose(hits["normal"][:, 2], np.sqrt(0.5), atol=1e-3)


@scales
def test_casts_of_convex_shapes_stop_at_the_first_touch(scale):
    rng, hits = np.random.default_rng(3), 0
    for kinds in list(itertools.product(CONVEX, CONVEX)) * 2:
        world, (a, b) = pc.World(), (Solid.random(rng, kind, scale, 2) for kind in kinds)
        a.add_to(world)
        direction = unit(a.position - b.position + rng.normal(size=3) * scale)
        hit = world.shape_cast(b.shape, b.position, direction, rotation=b.rotation)
        if a.corners is not None and b.corners is not None:
            expected = ray_to_hull(difference(a.corners, b.corners), direction)
            assert (hit.distance if hit else np.inf) == near(expected, 1e-7 * scale)
        if hit is None:
            path = b.position + np.linspace(0, 15, 100)[:, None] * direction * scale
            assert not len(world.overlaps(path, shape=b.shape, rotations=b.rotation))
        elif hit.distance > 0:  # they share a point, and a plane that B is crossing parts them
            hits += 1
            travel = direction * hit.distance
            assert (a.distance(hit.point), b.distance(hit.point - travel)) == near((0, 0), 1e-5 * scale), kinds
            assert gaps_along(a, b, hit.normal) + hit.normal @ travel == near(0, 1e-4 * scale), kinds
            assert hit.normal @ direction < 0
    assert hits > 40


@scales
@pytest.mark.parametrize("kind", ["static", "dynamic", "deforming"])
def test_meshes_agree_with_every_triangle_tried_in_turn(kind, scale):
    rng, world, (vertices, triangles) = np.random.default_rng(4), pc.World(), meshes.torus(scale, 0.4 * scale, 8, 4)
    shape, position, rotation = pc.TriangleMesh(vertices, triangles), rng.normal(size=3) * scale, rng.normal(size=4)
    body = world.add_body(shape, position=position, rotation=rotation, kind=kind.replace("deforming", "kinematic"))
    assert_array_equal(shape.triangles, triangles)
    if kind == "deforming":
        body.deform([0], [vertices])
        world.ray_cast(position, UP)
        vertices = vertices * (1.5, 0.7, 2)
        body.deform([0], [vertices])
    corners = (turned(rotation, vertices) + position)[triangles]
    for _ in range(20):
        origin = position + rng.normal(size=3) * scale
        direction = unit(position - origin + rng.normal(size=3) * scale)
        distances, hit = ray_to_triangles(origin, direction, corners), world.ray_cast(origin, direction)
        assert (hit.distance if hit else np.inf) == near(distances.min(), 1e-9 * scale)
        assert hit is None or (hit.triangle == distances.argmin() and hit.normal @ direction < 0)
        distances, hit = to_triangles(origin, corners), world.closest_point(origin)
        assert (hit.distance, distances[hit.triangle]) == near((distances.min(),) * 2, 1e-9 * scale)
    for spread in 0.5, 3:
        box = Solid.random(rng, "box", scale, spread)
        hulls, direction = [difference(three, box.corners) for three in corners], unit(position - box.position)
        hit = world.shape_cast(box.shape, box.position, direction, rotation=box.rotation)
        assert hit.distance == near(min(ray_to_hull(hull, direction) for hull in hulls), 1e-7 * scale)
        hit = world.closest_point(box.position, shape=box.shape, rotation=box.rotation)
        assert hit.distance == near(min(map(to_hull, hulls)), 1e-9 * scale)


def test_no_ray_slips_between_triangles():
    world, (vertices, triangles) = pc.World(), meshes.cube(2, 8)
    world.add_body(pc.TriangleMesh(vertices, triangles), kind="static")
    seams = np.concatenate([vertices, vertices[triangles[:, :2]].mean(axis=1)])
    for origin in (0, 0, 0), (0.1, 0.2, 0.3):
        assert_allclose(world.ray_casts(origin, seams - origin)["point"], seams, atol=1e-12)


def test_meshes_and_compounds_can_ask():
    world, ring = pc.World(), pc.TriangleMesh(*meshes.torus(1, 0.25, 12, 4))
    floor = world.add_body(pc.Plane(), kind="static")
    post = world.add_body(pc.Cylinder(0.3, 4), position=(0, 0, 2), kind="static")
    hit = world.shape_cast(ring, (0, 0, 9), DOWN)
    assert (hit.body, hit.distance) == (floor, near(8.75))
    dumbbell = pc.Compound([pc.Part(BALL, (-2, 0, 0)), pc.Part(BALL, (0, 0, 1))])
    hit = world.shape_cast(dumbbell, (0, 0, 9), DOWN)
    assert (hit.body, hit.distance) == (post, near(5.5))
    low, high = world.add_bodies(ring, positions=[(0, 0, 1), (0, 0, 3)])
    rows = world.separations(low, [high, floor])
    assert_allclose(rows["distance"], [1.5, 0.75])
    assert_allclose(rows["normal"], [UP, DOWN], atol=1e-9)
    assert (rows["triangle_a"] >= 0).all()
    assert rows["triangle_b"][0] >= 0 > rows["triangle_b"][1]


def test_hits_name_the_part_and_the_triangle():
    world, sheet = pc.World(), pc.TriangleMesh(*meshes.terrain(1, 1, 0))
    inner = pc.Compound([pc.Part(BALL), pc.Part(pc.Cylinder(0.25, 1), (2, 0, 0), (1, 1, 0, 0))])
    parts = [pc.Part(CUBE), pc.Part(inner, (2, 0, 0)), pc.Part(sheet, (6, 0, 0))]
    world.add_body(pc.Compound(parts), kind="static", center_of_mass=(1, 2, 3))
    hits = world.ray_casts([(0, 0, 2), (2, 0, 2), (4, 0, 2), (6, -0.25, 2), (6, 0.25, 2), (9, 0, 2)], DOWN)
    assert hits["part"].tolist() == [0, 1, 2, 3, 3, -1]
    assert hits["triangle"].tolist() == [-1, -1, -1, 0, 1, -1]
    assert_allclose(hits["distance"], [1.5, 1.5, 1.75, 2, 2, np.inf])
    [hit] = world.overlap((1.2, 0, 0), shape=pc.Sphere(1))
    assert (hit.part, hit.distance) == (1, near(-0.7))


def test_a_simplified_mesh_names_no_triangle():
    world = pc.World()
    body = world.add_body(pc.TriangleMesh(*meshes.torus(1, 0.3, 48, 24)))
    assert world.ray_cast((1, 0, 2), DOWN).triangle is None
    body.kind = "static"
    assert world.ray_cast((1, 0, 2), DOWN).triangle is not None


def test_a_plane_is_solid_behind():
    world = pc.World()
    world.add_body(pc.Plane((0, 3, 4), (0, 0, 1)), kind="static")
    assert world.ray_cast((1e4, 0, 3), DOWN).distance == near(2)
    assert world.ray_cast((0, 0, 3), UP) is None
    assert world.ray_cast((0, 0, -3), DOWN).distance == 0
    assert world.shape_cast(BALL, (5, 0, 3), DOWN).distance == near(2 - 0.5 / 0.8)
    assert world.closest_point((0, 0, -4)).distance == near(-4)


def test_a_cast_that_starts_in_or_on_something():
    world = pc.World()
    world.add_body(pc.Box((10, 10, 1)), position=(0, 0, -0.5), kind="static")
    for shape in CUBE, BALL, pc.Cylinder(0.5, 1):
        hit = world.shape_cast(shape, (1, 2, 0.4), (1, 0, 1))
        assert (hit.distance, *hit.normal) == near((0, *UP), 1e-6)
        assert world.shape_cast(shape, (1, 2, 0.5), DOWN).distance == near(0)
        assert world.shape_cast(shape, (1, 2, 0.5), (1, 0, 0)) is None
        assert world.shape_cast(shape, (1, 2, 0.5), UP) is None


def test_a_small_thing_far_from_the_origin():
    world, place = pc.World(), np.array([1e4, -2e4, 3e4])
    world.add_body(pc.Sphere(1e-3), position=place)
    distance = np.linalg.norm(place)
    assert world.ray_cast((0, 0, 0), place).distance == near(distance - 1e-3)
    assert world.shape_cast(pc.Sphere(1e-3), (0, 0, 0), place).distance == near(distance - 2e-3)
    assert [len(world.overlap(place + np.array([x, 0, 0]))) for x in (0.99e-3, 1.01e-3)] == [1, 0]


def test_filters_and_reach():
    world, kinds = pc.World(), ["dynamic", "kinematic", "static"]
    bodies = world.add_bodies(CUBE, positions=[(0, 0, -z) for z in (2, 4, 6)], kinds=kinds, layers=[1, 2, 2**31])
    for keywords, expected in [
        ({}, [0, 1, 2]),
        ({"mask": ~1}, [1, 2]),
        ({"mask": 2**31}, [2]),
        ({"mask": 0}, []),
        ({"kinds": "static"}, [2]),
        ({"kinds": kinds[1:], "exclude": bodies[2]}, [1]),
        ({"exclude": bodies[:2]}, [2]),
        ({"exclude": [bodies[0]]}, [1, 2]),
    ]:
        assert [hit.body.index for hit in world.overlap((0, 0, 0), shape=pc.Sphere(9), **keywords)] == expected
        for hit in (
            world.ray_cast((0, 0, 0), DOWN, **keywords),
            world.shape_cast(BALL, (0, 0, 0), DOWN, **keywords),
            world.closest_point((0, 0, 0), **keywords),
        ):
            assert ([hit.body.index] if hit else []) == expected[:1]
    assert world.ray_casts((0, 0, 0), DOWN, [1.4, 1.5])["body"].tolist() == [-1, 0]
    assert world.shape_casts(BALL, (0, 0, 0), DOWN, [0.9, 1])["body"].tolist() == [-1, 0]
    assert world.closest_points((0, 0, 0), [1.4, 1.5])["body"].tolist() == [-1, 0]


def test_an_empty_world_and_no_questions():
    world = pc.World()
    assert world.ray_cast((0, 0, 0), UP) is world.closest_point((0, 0, 0)) is None
    assert world.overlap((0, 0, 0)) == []
    assert len(world.ray_casts([], UP)) == len(world.overlaps([])) == len(world.separations([], [])) == 0
    assert len(world.contacts()) == 0


def test_more_answers_than_fit_in_a_batch():
    world = pc.World()
    world.add_bodies(BALL, positions=np.zeros((3, 3)))
    rows = world.overlaps(np.zeros((5000, 3)))
    assert_array_equal(rows["query"], np.repeat(np.arange(5000), 3))
    assert_array_equal(rows["body"], np.tile(np.arange(3), 5000))


def test_queries_follow_every_edit_and_step():
    rng, world = np.random.default_rng(5), pc.World(gravity=(0, 0, 0))
    world.add_bodies(BALL, positions=rng.uniform(-20, 20, (300, 3)), kind="static")
    for _ in range(100):
        present = world.bodies[world.bodies.kinds != "removed"]
        chosen, action = present[rng.choice(len(present), 3, replace=False)], rng.integers(5)
        if action == 0:
            places, velocities = rng.uniform(-20, 20, (2, 4, 3))
            world.add_bodies(BALL, positions=places, linear_velocities=velocities, linear_damping=20)
        elif action == 1:
            chosen.positions = chosen.positions + rng.normal(size=(3, 3)) * rng.choice([0.2, 10])
        elif action == 2:
            world.remove_bodies(chosen)
        for _ in range(rng.choice([1, 3, 90]) * (action > 2)):
            world.step()
        centers = np.nan_to_num(world.positions, nan=1e9)
        points = np.nan_to_num(world.positions) + rng.normal(size=centers.shape) * 0.3
        distances = np.linalg.norm(points[:, None] - centers, axis=2) - 0.5
        assert_allclose(world.closest_points(points)["distance"], distances.min(axis=1), atol=1e-9)
        rows = world.overlaps(points)
        assert_array_equal([rows["query"], rows["body"]], np.nonzero(distances < 0))
    assert world.bodies.is_sleeping.any()


def heaving_scene():
    world, (vertices, triangles) = pc.World(), meshes.terrain(8, 8, 0.2)
    ground = world.add_body(pc.TriangleMesh(vertices, triangles), kind="kinematic")
    ground.deform([0, 0.5], [vertices, vertices + np.array([0.3, 0, 1])])
    world.add_bodies([CUBE, BALL] * 2, positions=[(x, 0.3, 0.8) for x in (-3, -1, 1, 3)])
    return world, ground


def ask_everything(world):
    places = np.random.default_rng(6).uniform(-3, 3, (20, 3))
    return b"".join(
        rows.tobytes()
        for rows in (
            world.ray_casts(places, DOWN),
            world.shape_casts(pc.Cone(0.3, 1), places, DOWN),
            world.overlaps(places, shape=pc.Sphere(2)),
            world.closest_points(places),
            world.separations(world.bodies[0], world.bodies[1:]),
            world.contacts(),
        )
    )


def test_queries_change_nothing_and_keep_no_history():
    (world, ground), (quiet, _) = heaving_scene(), heaving_scene()
    start = world.ray_cast((0, 2, 5), DOWN)
    for _ in range(40):
        before = pickle.dumps(world._storage.tables)
        ask_everything(world)
        assert pickle.dumps(world._storage.tables) == before
        world.step()
        quiet.step()
    assert_array_equal(world.positions, quiet.positions)
    end = world.ray_cast((0.3, 2, 5), DOWN)
    assert (end.body, end.distance) == (ground, near(start.distance - 1))
    for twin in quiet, copy.copy(world), pickle.loads(pickle.dumps(world)):
        assert ask_everything(twin) == ask_everything(world)


def test_threads_can_share_a_world():
    world, _ = heaving_scene()
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask_everything, [world] * 16))) == 1


def test_query_shapes_do_not_pile_up():
    world = pc.World()
    world.add_body(BALL)
    for size in np.linspace(0.1, 1, 200):
        assert world.closest_point((2, 0, 0), shape=pc.Sphere(size)).distance == near(1.5 - size)
    assert world._storage.tables.head["shape_count"] == 1
    assert world._queries._shapes.tables.head["shape_count"] <= 64


@pytest.mark.parametrize("floor_first", [True, False])
def test_contacts_bear_the_weight_awake_and_asleep(floor_first):
    world, gravity = pc.World(gravity=(1, 0, -10)), np.array([1, 0, -10])
    adders = [
        lambda: world.add_body(pc.Box((10, 10, 1)), position=(0, 0, -0.5), kind="static"),
        lambda: world.add_body(CUBE, position=(2, 1, 0.5), mass=3),
    ]
    sign = 1 if floor_first else -1
    floor, box = [add() for add in adders[::sign]][::sign]
    top = world.add_body(CUBE, position=(2, 1, 1.5), mass=1)
    for steps, is_asleep in (10, False), (200, True):
        for _ in range(steps):
            world.step()
        rows = world.contacts(floor)
        assert (box.is_sleeping, len(rows), len(world.contacts())) == (is_asleep, 4, len(world.contacts(box)))
        assert_allclose(rows["force"].sum(axis=0), -4 * gravity * sign, atol=0.5)
        assert_allclose(rows["normal"], [(0, 0, sign)] * 4, atol=1e-6)
        assert_allclose(np.abs(rows["point"] - (2, 1, 0)), [(0.5, 0.5, 0)] * 4, atol=0.01)
        assert rows["separation"].min() == near(world.separation(floor, box).distance, 1e-4)
    world.remove_body(top)
    assert len(world.contacts()) == 4
    box.position = (0, 0, 5)
    assert len(world.contacts()) == 0


def test_contacts_name_parts_and_keep_up_with_a_fast_body():
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    parts = [pc.Part(CUBE, (0, 0, 1)), pc.Part(CUBE, (-1, 0, 0)), pc.Part(CUBE, (1, 0, 0))]
    world.add_body(pc.Compound(parts), position=(0, 5, 0.5))
    ball = world.add_body(BALL, position=(0, 0, 0.5), linear_velocity=(10, 0, 0))
    world.simulate(5)
    assert world.contacts()["part_b"].tolist() == [1] * 4 + [2] * 4 + [0]
    assert_allclose(world.contacts(ball)["point"], [ball.position - (0, 0, 0.5)], atol=1e-3)


@pytest.mark.parametrize(
    ("ask", "error", "words"),
    [
        (lambda w: w.ray_cast((0, 0, np.nan), UP), pc.InvalidValueError, "ray_cast: origin"),
        (lambda w: w.ray_cast((0, 0, 0), (0, 0, 0)), pc.InvalidValueError, "direction"),
        (lambda w: w.ray_cast((0, 0, 0), UP, -1), pc.InvalidValueError, "max_distance"),
        (lambda w: w.ray_casts(np.ones((3, 3)), np.ones((2, 3))), pc.InvalidValueError, "directions has shape"),
        (lambda w: w.ray_casts([(0, 0, 0), (0, 0)], UP), pc.InvalidValueError, "origins .* ragged"),
        (lambda w: w.ray_cast((0, 0, 0), UP, kinds="asleep"), pc.InvalidValueError, "kinds"),
        (lambda w: w.ray_cast((0, 0, 0), UP, mask=0.5), pc.InvalidValueError, "mask"),
        (lambda w: w.ray_cast((0, 0, 0), UP, exclude=[0]), pc.InvalidTypeError, "exclude"),
        (lambda w: w.overlap((0, 0, 0), exclude=copy.copy(w).bodies), pc.InvalidValueError, "another world"),
        (lambda w: w.shape_cast(pc.Plane(), (0, 0, 0), UP), pc.InvalidTypeError, "any shape but a Plane"),
        (lambda w: w.overlap((0, 0, 0), shape=CUBE, rotation=(0, 0, 0, 0)), pc.InvalidValueError, "rotation"),
        (lambda w: w.separation(w.bodies[0], w.bodies[0]), pc.InvalidValueError, "two different"),
        (lambda w: w.separation(w.bodies[0], w.bodies[1]), pc.InvalidValueError, "both planes"),
        (lambda w: w.separation(w.bodies[0], w.bodies[2]), pc.RemovedError, "removed"),
        (lambda w: w.separations(w.bodies[:2], w.bodies[[0, 1, 0]]), pc.InvalidValueError, "as many"),
        (lambda w: w.contacts(0), pc.InvalidTypeError, "contacts: body"),
    ],
)
def test_bad_input_is_named(ask, error, words):
    world = pc.World()
    world.remove_body(world.add_bodies(pc.Plane(), positions=np.zeros((3, 3)), kind="static")[2])
    with pytest.raises(error, match=words):
        ask(world)
