"""Fracture of imperfect meshes, and in the patterns of materials. The oracle is the winding number, by solid angles."""

import numpy as np
import pytest

import physcore as pc

from .. import meshes

PATTERNS = [None, "concrete", "wood", "glass", "brick"]


def windings(corners, points):
    a, b, c = (corners[None, :, i] - points[:, None] for i in range(3))
    la, lb, lc = (np.linalg.norm(each, axis=2) for each in (a, b, c))
    below = la * lb * lc + (a * b).sum(axis=2) * lc + (b * c).sum(axis=2) * la + (c * a).sum(axis=2) * lb
    return np.round(np.arctan2((a * np.cross(b, c)).sum(axis=2), below).sum(axis=1) / (2 * np.pi))


def owners(shards, points):
    """How many of them each point is in."""
    return sum(windings(shard.vertices[shard.triangles] + shard.position, points) != 0 for shard in shards)


def volume(shards):
    return sum(shard.volume for shard in shards)


def box(size, center=(0, 0, 0)):
    return pc.Box(size, center=center).surface()


def lumps(random):
    """Closed parts that overlap."""
    kinds = meshes.ball(0.6, 6), meshes.torus(0.6, 0.3, 12, 6), meshes.cube(cells=4)
    parts = [kinds[i] for i in random.integers(3, size=random.integers(1, 4))]
    return [(points * random.uniform(0.6, 1.4, 3) + random.normal(0, 0.3, 3), faces) for points, faces in parts]


def spoiled(vertices, triangles, random):
    """With a hole, faces that are there twice, faces that are backwards, and perhaps no shared vertices."""
    triangles = np.delete(triangles, random.integers(len(triangles)), axis=0)
    triangles = np.concatenate([triangles, triangles[random.integers(len(triangles), size=3)]])
    triangles = np.where(random.random((len(triangles), 1)) < 0.3, triangles[:, ::-1], triangles)
    if random.random() < 0.5:
        return vertices, triangles
    return vertices[triangles].reshape(-1, 3), np.arange(triangles.size).reshape(-1, 3)


@pytest.mark.parametrize("seed", range(15))
def test_the_pieces_of_an_imperfect_mesh_fill_it_once(seed):
    random, scale = np.random.default_rng(seed), 10.0 ** (seed % 3 - 1)
    parts = [(vertices * scale, triangles) for vertices, triangles in lumps(random)]
    shards = pc.fracture(*spoiled(*meshes.joined(*parts), random), 20, seed=seed, pattern=PATTERNS[seed % 5])
    points = random.normal(0, 0.5 * scale, (300, 3))
    is_inside = np.any([windings(vertices[triangles], points) != 0 for vertices, triangles in parts], axis=0)
    assert is_inside.sum() > 20
    assert owners(shards, points).tolist() == is_inside.tolist()


@pytest.mark.parametrize("shift", [0, 0.5])
def test_both_lobes_of_a_twisted_ring_are_kept(shift):
    (x, y, z), triangles = meshes.torus(1, 0.3)[0].T, meshes.torus(1, 0.3)[1]
    vertices = np.column_stack([x, y * (x + shift), z])
    shards = pc.fracture(vertices, triangles, 30)
    points = np.random.default_rng(0).uniform((-1.3, -1, -0.3), (1.3, 1, 0.3), (400, 3))
    is_inside = windings(vertices[triangles], points) != 0
    assert owners(shards, points).tolist() == is_inside.tolist()


def test_a_pillar_with_no_bottom_is_solid_and_a_tube_is_a_shell():
    vertices, triangles = box((1, 1, 3))
    heights = vertices[triangles, 2]
    assert volume(pc.fracture(vertices, triangles[heights.max(axis=1) > 0], 9)) == pytest.approx(3)
    tube = triangles[np.ptp(heights, axis=1) > 0]
    assert volume(pc.fracture(vertices, tube, 9, thickness=0.1)) == pytest.approx(3 * (1 - 0.8**2), rel=0.02)
    assert volume(pc.fracture(vertices, tube, 9)) < 0.3


def test_concrete_is_uneven_and_finer_where_it_is_painted():
    vertices, triangles = meshes.cube(cells=4)
    even, uneven = ([s.volume for s in pc.fracture(vertices, triangles, 100, pattern=p)] for p in (None, "concrete"))
    assert np.std(np.log(uneven)) > 2 * np.std(np.log(even))
    shards = pc.fracture(vertices, triangles, 100, pattern="concrete", weights=1.0 * (vertices[:, 0] > 0))
    assert np.mean([shard.position[0] > 0 for shard in shards]) > 0.75


@pytest.mark.parametrize(("grain", "axis"), [(None, 1), ((1, 0, 0), 0)])
def test_splinters_lie_along_the_grain(grain, axis):
    sizes = [np.ptp(s.vertices, axis=0) for s in pc.fracture(*box((1, 2, 0.1)), 60, pattern="wood", grain=grain)]
    assert np.median([size[axis] / size[1 - axis] for size in sizes]) > 4


def test_cracks_in_glass_run_from_the_impact_or_round_it():
    impact = np.array([0.3, 0, 0.2])
    shards = pc.fracture(*box((2, 0.01, 1.5)), 80, pattern="glass", impact=impact)
    cuts = np.concatenate([(shard.vertices + shard.position)[shard.triangles[shard.is_cut]] for shard in shards])
    normals = np.cross(cuts[:, 1] - cuts[:, 0], cuts[:, 2] - cuts[:, 0])
    areas, arms = np.linalg.norm(normals, axis=1), cuts.mean(axis=1) - impact
    cosines = abs((normals * arms).sum(axis=1)) / areas / np.linalg.norm(arms, axis=1)
    assert np.average(cosines < 1e-6, weights=areas) > 0.3
    assert np.average((cosines < 1e-6) | (cosines > 0.7), weights=areas) > 0.95


def test_bricks_lie_in_courses_that_meet_the_sill_and_the_lintel():
    parts = ((4, 1), (0, 0.5)), ((4, 0.8), (0, 2.6)), ((1.5, 3), (-1.25, 1.5)), ((1.5, 3), (1.25, 1.5))
    wall = meshes.joined(*(box((width, 0.2, height), (x, 0, z)) for (width, height), (x, z) in parts))
    shards = pc.fracture(*wall, 150, pattern="brick")
    sizes = np.array([np.ptp(shard.vertices, axis=0) for shard in shards])
    assert 110 < len(shards) < 220
    assert [shard.volume for shard in shards] == pytest.approx(sizes.prod(axis=1), rel=0.01)
    assert sizes[:, 2].min() > 0.7 * sizes[:, 2].max()


def test_a_thin_floor_gives_no_more_bricks_than_were_asked_for():
    assert 25 < len(pc.fracture(*box((10, 10, 0.001)), 50, pattern="brick")) < 75


@pytest.mark.parametrize("pattern", ["concrete", "wood"])
def test_rough_pieces_and_their_plain_shapes_each_fill_the_mesh_once(pattern):
    shards = pc.fracture(*box((1, 2, 0.5)), 20, pattern=pattern)
    points = np.random.default_rng(0).uniform(-0.5, 0.5, (300, 3)) * (1, 2, 0.5)
    rough = np.array([owners([shard], points) for shard in shards])
    plain = np.array([windings(each.plain[0][each.plain[1]] + each.position, points) for each in shards])
    assert (rough.sum(axis=0) == 1).all()
    assert (plain.sum(axis=0) == 1).all()
    assert 0.6 < np.mean(rough.argmax(axis=0) == plain.argmax(axis=0)) < 1
    assert not any(each.is_rough for each in pc.fracture(*box((1, 2, 0.5)), 20, pattern=pattern, rough=False))


def test_each_level_cuts_the_pieces_of_the_last_in_four():
    coarse, fine = (pc.fracture(*box((1, 2, 0.5)), 6, levels=levels) for levels in (1, 3))
    assert len(fine) == 6 * 16
    sums = np.bincount([shard.groups[0] for shard in fine], [shard.volume for shard in fine])
    assert sums == pytest.approx([shard.volume for shard in coarse])


@pytest.mark.parametrize("seed", range(3))
def test_a_skin_moves_rigidly_with_its_shards_stays_shut_as_they_shift_and_tears_as_they_part(seed):
    random, skin = np.random.default_rng(seed), pc.Skin(pc.fracture(*box((2, 1, 0.05)), 20, seed=seed))
    rest, centers, unturned = skin.surface.vertices, skin.centers, (1, 0, 0, 0)
    assert skin.posed(centers * (-1, -1, 1), (0, 0, 0, 1)) == pytest.approx(rest * (-1, -1, 1))
    order = np.argsort(rest @ (1, np.pi, np.e))
    are_twins = np.linalg.norm(np.diff(rest[order], axis=0), axis=1) < 1e-9
    shifted = skin.posed(centers + random.normal(0, 0.01, centers.shape), unturned)
    assert abs(shifted - rest).max() > 0.005
    assert abs(np.diff(shifted[order], axis=0)[are_twins]).max() < 1e-6
    assert skin.posed(10 * centers, unturned) == pytest.approx(rest + 9 * centers[skin.shards[:, 0]])
