"""Queries of soft bodies, against brute force on crumpled meshes."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import physcore as pc

from ..fabrics import fair, rag, soft_bits
from ..references import Solid, difference, ray_to_hull, to_hull, to_triangles, unit

DOWN = (0, 0, -1)


def crumpled(world, rng, scale=1.0, **settings):
    """Its faces are in no order, and some are repeated or have no area."""
    vertices, triangles = pc.sheet(2, 5)
    vertices = (vertices + rng.normal(size=vertices.shape) * (0.1, 0.1, 0.3) + rng.normal(size=3) * 0.2) * scale
    triangles = rng.permutation(np.vstack([triangles, triangles[:3, ::-1]]))
    triangles = np.vstack([(0, 0, 1), triangles])
    return world.add_soft_body(pc.SoftBody(vertices, triangles, thickness=rng.uniform(0.02, 0.2) * scale, **settings))


def faces(soft):
    return soft.vertices[soft.triangles[1:]]


def gap(soft, point):
    return to_triangles(point, faces(soft)).min() - soft.thickness / 2


def march(softs, origin, direction, reach):
    """Sphere tracing, which cannot pass the first surface."""
    gone = 0.0
    while gone < reach and (ahead := min(gap(soft, origin + direction * gone) for soft in softs)) > 1e-7 * reach:
        gone += ahead
    return gone if gone < reach else np.inf


def assert_on_its_triangle(world, hit, tolerance):
    soft = world.soft_bodies[hit["soft_body"]]
    core = hit["point"] - hit["normal"] * soft.thickness / 2
    assert hit["body"] == -1
    assert to_triangles(core, soft.vertices[soft.triangles[[hit["triangle"]]]])[0] < tolerance


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_rays_and_points_agree_with_the_distance_to_every_face(scale):
    world, rng = pc.World(), np.random.default_rng(1)
    softs = [crumpled(world, rng, scale) for _ in range(2)]
    origins = rng.normal(size=(30, 3)) * 0.8 * scale
    directions = unit(rng.normal(size=(30, 3)) * 0.7 * scale - origins)
    gaps = np.array([[gap(soft, origin) for soft in softs] for origin in origins])
    rays, points = world.ray_casts(origins, directions), world.closest_points(origins)
    assert_allclose(points["distance"], gaps.min(axis=1), atol=1e-7 * scale)
    assert points["soft_body"].tolist() == gaps.argmin(axis=1).tolist()
    assert world.overlaps(origins)[["query", "soft_body"]].tolist() == list(zip(*np.nonzero(gaps < 0), strict=True))
    marched = [march(softs, *ray, 8 * scale) for ray in zip(origins, directions, strict=True)]
    assert_allclose(rays["distance"], marched, atol=1e-4 * scale)
    assert {0, np.inf} < {*marched}
    for hit in (*points, *rays[(rays["distance"] > 0) & (rays["soft_body"] >= 0)]):
        assert_on_its_triangle(world, hit, 1e-6 * scale)


@pytest.mark.parametrize("seed", range(3))
def test_shapes_and_separations_agree_with_every_face(seed):
    world, rng = pc.World(), np.random.default_rng(seed)
    soft = crumpled(world, rng)
    for solid in (Solid.random(rng, kind, 0.3, 3) for kind in ("box", "hull", "hull")):
        hulls = [difference(corners, solid.corners) for corners in faces(soft)]
        expected = min(map(to_hull, hulls)) - soft.thickness / 2
        pose = {"shape": solid.shape, "rotation": solid.rotation}
        assert world.closest_point(solid.position, **pose).distance == pytest.approx(expected, abs=1e-6)
        assert len(world.overlap(solid.position, **pose)) == (expected < 0)
        if expected > 0:
            way = unit(soft.vertices[12] - solid.position)
            gone = world.shape_cast(solid.shape, solid.position, way, rotation=solid.rotation).distance
            assert gone < min(ray_to_hull(hull, way) for hull in hulls)
            gaps = [min(to_hull(hull, way * gone * share) for hull in hulls) - soft.thickness / 2 for share in (0.7, 1)]
            assert gaps[0] > 0
            assert gaps[1] == pytest.approx(0, abs=1e-6)
        found = world.separation(soft, body := solid.add_to(world))
        assert found.distance == pytest.approx(expected, abs=1e-6)
        assert to_hull(hulls[found.triangle_a - 1]) - soft.thickness / 2 == pytest.approx(expected, abs=1e-6)
        world.remove_body(body)


def test_the_separation_from_a_plane_and_from_another_soft_body():
    world, rng = pc.World(), np.random.default_rng(4)
    floor = world.add_body(pc.Plane(), position=(0, 0, -3), kind="static")
    low, high = crumpled(world, rng), rag(world, 3, position=(0, 0, 2), rotation=(5, 1, 2, 0))
    apart = [[to_hull(difference(a, b)) for b in high.vertices[high.triangles]] for a in faces(low)]
    to_floor, between = world.separations([floor, high], low)
    assert to_floor["distance"] == pytest.approx(3 + low.vertices[:, 2].min() - low.thickness / 2)
    assert low.vertices[:, 2].argmin() in low.triangles[to_floor["triangle_b"]]
    assert between["distance"] == pytest.approx(np.min(apart) - (low.thickness + high.thickness) / 2)
    assert apart[between["triangle_b"] - 1][between["triangle_a"]] == pytest.approx(np.min(apart))
    assert between["normal"][2] < 0
    with pytest.raises(pc.InvalidValueError, match="both bodies are SoftBody 0"):
        world.separation(low, low)
    high.enabled = False
    with pytest.raises(pc.InvalidValueError, match="SoftBody 1 is not enabled"):
        world.separation(low, high)


def test_filters_and_the_fields_of_a_hit():
    world = pc.World()
    floor, sheet = world.add_body(pc.Plane(), kind="static"), rag(world, 3, position=(0, 0, 1), layers=2, thickness=0.1)
    ray = (0.1, 0.2, 3), DOWN
    for leaves_out in ({"kinds": "rigid", "exclude": sheet}, {"kinds": "static"}, {"mask": 1}, {"exclude": [sheet]}):
        hit = world.ray_cast(*ray, **leaves_out)
        assert (hit.body, hit.soft_body) == (floor, None)
    hit = world.ray_cast(*ray, exclude=floor)
    assert (hit.body, hit.soft_body, hit.part, hit.distance) == (None, sheet, 0, pytest.approx(1.95))
    assert world.ray_cast((3, 0, 3), DOWN, kinds="soft") is None
    assert world.overlaps([(0, 0, 0.5)], shape=pc.Sphere(1))[["body", "soft_body"]].tolist() == [(0, -1), (-1, 0)]
    with pytest.raises(pc.InvalidValueError, match="another world"):
        world.ray_cast(*ray, exclude=rag(pc.World(), 2))


def test_queries_follow_edits_steps_sleep_and_copies():
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")

    def top(world=world):
        return world.ray_cast((0.1, 0.2, 9), DOWN).point[2]

    assert top() == 0
    sheet = rag(world, 3, position=(0, 0, 1), thickness=0.02)
    assert top() == pytest.approx(1.01)
    sheet.vertices, sheet.thickness = sheet.vertices * 0.5, 0.04
    assert top() == pytest.approx(0.52)
    snapshot = world.snapshot()
    assert world.run_until_rest()
    assert top() == pytest.approx(0.04, abs=0.005)
    cover = rag(world, 9, position=(0, 0, 2))
    for twin in (world, copy.deepcopy(world), pickle.loads(pickle.dumps(world))):
        assert twin.ray_cast((0, 0, 9), DOWN).soft_body is twin.soft_bodies[1]
    world.remove_soft_body(cover)
    assert top() == pytest.approx(0.04, abs=0.005)
    world.restore(snapshot)
    assert top() == pytest.approx(0.52)
    assert world.ray_cast((0, 0, 9), DOWN).soft_body is sheet


def test_queries_change_no_bit():
    asked, rng = fair(), np.random.default_rng(0)
    for _ in range(20):
        asked.shape_casts(pc.Sphere(0.2), rng.normal(size=(5, 3)) * 2, DOWN)
        asked.step()
    assert soft_bits(asked) == soft_bits(fair(), 20)


def test_scatter_keeps_clear_of_cloth():
    world = pc.World()
    rag(world, 3, size=3)
    assert abs(world.scatter(pc.Sphere(0.1), 20, pc.Box((2, 2, 0.6))).positions[:, 2]).min() > 0.1
