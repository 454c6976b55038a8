"""Large soft bodies, whose constraints are solved region by region."""

import numpy as np
import pytest

import physcore as pc
from physcore.soft.ordering import EMPTY, pack_blocks
from physcore.soft.topology import Topology

from ..fabrics import curtain, globe, hammock, soft_bits
from ..kit import G, run


def fan(count):
    angles = np.linspace(0, 6, count)
    rim = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    return np.vstack([(0, 0, 0), rim]), np.array([(0, i, i + 1) for i in range(1, count)])


MESHES = {"quad": pc.sheet(1, 2), "sheet": pc.sheet(1, (71, 61)), "globe": globe(1, 4), "fan": fan(1100)}


@pytest.mark.parametrize("mesh", MESHES)
@pytest.mark.parametrize(("kind", "together"), [("edge_ends", 2), ("hinges", 1)])
def test_each_constraint_has_one_block_and_shares_no_particle_with_what_runs_beside_it(mesh, kind, together):
    topology = Topology(*MESHES[mesh], mesh)
    constraints = getattr(topology, kind)
    lanes, starts = pack_blocks(constraints, topology.patches, together)
    blocks = [np.unique(block[block != EMPTY]) for block in lanes]
    assert sorted(np.concatenate(blocks)) == list(range(len(constraints)))
    assert not (starts % together).any()
    for first in range(0, len(blocks), together):
        particles = constraints[np.concatenate(blocks[first : first + together])]
        assert len(np.unique(particles)) == particles.size

    count = len(starts) // 2
    assert count == {"quad": 1, "sheet": 8, "globe": 8, "fan": 2}[mesh]
    for region in range(1, 2 * count):
        members = lanes[starts[region] : starts[region + 1]]
        patches = count + topology.patches[constraints[members[members != EMPTY]]]
        assert (patches >> count.bit_length() - region.bit_length() == region).all()


def test_patches_are_even_and_their_seams_short():
    topology = Topology(*MESHES["sheet"], "sheet")
    assert np.ptp(np.bincount(topology.patches)) < 16
    assert np.ptp(topology.patches[topology.edge_ends], axis=1).astype(bool).mean() < 0.06


def test_a_large_curtain_hangs_by_its_whole_weight():
    world = pc.World()
    sheet = curtain(world, (46, 46), (1, 1), stiffness=0.35, damping=1, mass=2)
    run(world, 1.5)
    assert sheet.pin_forces[:, 2].sum() == pytest.approx(2 * G, rel=0.01)


def test_a_body_that_lies_across_regions_gives_the_same_bits_on_any_threads():
    def bits(threads):
        world = pc.World(threads=threads)
        hammock(world, 65, stiffness=0.25)
        for x, y in np.indices((3, 3)).reshape(2, -1).T - 1:
            ends = [pc.Part(pc.Sphere(0.05), (0.2 * side, 0.2 * side, 0)) for side in (-1, 1)]
            world.add_body(pc.Compound(ends), position=(0.55 * x, 0.55 * y, 1.055), linear_velocity=(0, 0, -3))
        world.add_body(pc.Sphere(0.2), position=(0.3, -0.3, 0.75), kind="static")
        return soft_bits(world, 20)

    assert bits(1) == bits(2) == bits(3) == bits(8)
