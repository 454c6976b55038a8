"""Voronoi fracture."""

import numpy as np
import pytest
from scipy.spatial import HalfspaceIntersection, cKDTree

import physcore as pc
from physcore.destruction.fracture import cells

from .. import meshes
from ..kit import run

BOX = pc.Box((2, 1, 1)).surface()


def moved(mesh, scale=1.0, offset=0.0):
    return mesh[0] * scale + offset, mesh[1]


def volume_of(vertices, triangles):
    return np.linalg.det((vertices - vertices.mean(axis=0))[triangles]).sum() / 6


def scrambled(mesh):
    """With every triangle on vertices of its own, and some of them backwards."""
    triangles = np.where(np.arange(len(mesh[1]))[:, None] % 3, mesh[1], mesh[1][:, ::-1])
    return mesh[0][triangles].reshape(-1, 3), np.arange(triangles.size).reshape(-1, 3)


RING = meshes.torus(1, 0.3)
SOLIDS = {
    "box": (BOX, 2),
    "ring": (RING, volume_of(*RING)),
    "cup": (meshes.cup(), volume_of(*meshes.cup())),
    "scrambled": (scrambled(RING), volume_of(*RING)),
    "inside out": ((BOX[0], BOX[1][:, ::-1]), 2),
    "hollow": (meshes.joined(BOX, moved(BOX, -0.5)), 2 * (1 - 0.5**3)),
    "eggshell": (meshes.joined(BOX, moved(BOX, -0.99999)), 2 * (1 - 0.99999**3)),
    "overlapping": (meshes.joined(BOX, moved(BOX, 1, (1, 0.5, 0.5))), 4 - 0.25),
    "apart": (meshes.joined(BOX, moved(BOX, 1, 9)), 4),
    "pane": (moved(BOX, (1, 1, 0.002)), 0.004),
    "tiny": (moved(BOX, 1e-3), 2e-9),
    "far": (moved(BOX, 1, 1e5), 2),
}


@pytest.mark.parametrize("impact", [False, True])
@pytest.mark.parametrize("name", SOLIDS)
def test_closed_pieces_add_up_to_the_whole_and_know_their_sources(name, impact):
    (vertices, triangles), volume = SOLIDS[name]
    shards = pc.fracture(vertices, triangles, 30, impact=vertices[0] if impact else None)
    assert len(shards) >= 30
    assert sum(volume_of(shard.vertices, shard.triangles) for shard in shards) == pytest.approx(volume, rel=1e-6)
    for shard in shards:
        sides = np.stack([shard.triangles, np.roll(shard.triangles, 1, axis=1)], axis=-1).reshape(-1, 2)
        assert sorted(map(tuple, sides)) == sorted(map(tuple, sides[:, ::-1]))
        outer, corners = ~shard.is_cut, shard.vertices[shard.triangles] + shard.position
        assert shard.carry(vertices[triangles])[outer] == pytest.approx(corners[outer], abs=1e-7 * np.ptp(vertices))
        assert shard.weights.min() > -1e-6


def test_the_outer_faces_cover_each_triangle_once():
    def areas(corners):
        return np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)

    vertices, triangles = meshes.cube(cells=8)
    covered = np.zeros(len(triangles) + 1)
    for shard in pc.fracture(vertices, triangles, 40):
        np.add.at(covered, shard.sources, areas(shard.vertices[shard.triangles]))
    assert covered[:-1] == pytest.approx(areas(vertices[triangles]))


def test_a_cell_is_what_qhull_finds():
    sites = np.random.default_rng(0).normal(size=(300, 3)) ** 3 / 50
    for site in range(0, 300, 17):
        others = np.delete(sites, site, axis=0)
        planes = np.column_stack([others - sites[site], (sites[site] @ sites[site] - (others**2).sum(axis=1)) / 2])
        walls = np.column_stack([cells.WALLS, np.full(6, -2)])
        theirs = HalfspaceIntersection(np.vstack([planes, walls]), sites[site]).intersections
        ours = cells.corners_of(site, sites, np.full(3, -2.0), np.full(3, 2.0))
        assert max(cKDTree(ours).query(theirs)[0].max(), cKDTree(theirs).query(ours)[0].max()) < 1e-8


def test_a_seed_repeats_and_another_differs():
    one, same, other = (np.array([s.position for s in pc.fracture(*BOX, 20, seed=seed)]) for seed in (1, 1, 2))
    assert np.array_equal(one, same)
    assert not np.allclose(one, other, atol=0.01)


def test_cells_are_even_or_crowded():
    volumes = np.array([shard.volume for shard in pc.fracture(*BOX, 200)])
    assert len(volumes) == 200
    assert 0.4 < volumes.min() / volumes.mean() < volumes.max() / volumes.mean() < 2
    shards = sorted(pc.fracture(*BOX, 200, impact=(1, 0, 0)), key=lambda s: np.linalg.norm(s.position - (1, 0, 0)))
    assert np.mean([s.volume for s in shards[-20:]]) > 50 * np.mean([s.volume for s in shards[:20]])


def test_one_piece_is_the_whole():
    [shard] = pc.fracture(*moved(BOX, 1, 3), 1)
    assert (shard.volume, *shard.position, shard.is_cut.any()) == pytest.approx((2, 3, 3, 3, False))


def test_the_pieces_fit_together_as_bodies():
    shards, world = pc.fracture(*moved(meshes.cup(wall=0.2), 2), 12), pc.World(gravity=(0, 0, 0))
    bodies = world.add_bodies([shard.shape for shard in shards], positions=[shard.position for shard in shards])
    assert pc.TriangleMesh in {type(shard.shape) for shard in shards}
    run(world, 0.5)
    assert bodies.positions == pytest.approx(np.array([shard.position for shard in shards]), abs=0.01)


@pytest.mark.parametrize(("triangles", "reason"), [([(0, 0, 1)], "three separate corners"), ([], "no triangles")])
def test_a_mesh_with_no_area_is_refused(triangles, reason):
    with pytest.raises(pc.InvalidValueError, match=reason):
        pc.fracture(BOX[0], triangles)


def test_progress_can_cancel():
    def progress(done, total):
        if done == 3:
            raise InterruptedError(total)

    with pytest.raises(InterruptedError, match="50"):
        pc.fracture(*BOX, progress=progress)
