"""Pieces that fit each other exactly, as they come apart."""

import numpy as np
import pytest

import physcore as pc

from .. import meshes
from ..kit import corners, run, with_floor


def add_pieces(world, shards, density):
    shapes, positions = [each.shape for each in shards], [each.position for each in shards]
    return world.add_bodies(shapes, positions=positions, density=density)


@pytest.mark.parametrize(("seed", "timestep"), [(0, 1 / 480), (3, 1 / 480), (1, 1 / 60), (2, 1 / 60)])
def test_a_fast_stone_leaves_a_small_hole_in_a_pane(seed, timestep):
    shards = pc.fracture(*pc.Box((0.005, 1, 1), (0, 0, 0.5)).surface(), 150, impact=(0, 0, 0.6), seed=seed)
    world = pc.World(timestep=timestep)
    pane = add_pieces(world, shards, 2500)
    glue = world.add_glue(pc.Glue(pane, "glass", anchors=world.add_body(pc.Plane(), kind="static")))
    stone = world.add_body(pc.Sphere(0.04), position=(-0.05, 0, 0.6), density=2700, linear_velocity=(30, 0, 0))
    run(world, 0.05)
    assert 20 < stone.linear_velocity[0] < 30
    assert np.bincount(glue.chunks, pane.masses).max() > 0.9 * pane.masses.sum()


@pytest.mark.parametrize("seed", range(2))
def test_splinters_under_a_heavy_ball_stay_out_of_the_floor(seed):
    world, board = with_floor(), pc.Box((2, 0.24, 0.04), center=(0, 0, 0.47))
    world.add_bodies(pc.Box((0.2, 0.5, 0.45)), positions=[(-0.85, 0, 0.225), (0.85, 0, 0.225)], kind="static")
    shards = pc.fracture(*board.surface(), 60, pattern="wood", impact=(0, 0, 0.47), seed=seed, rough=False)
    plank = add_pieces(world, shards, 600)
    glue = world.add_glue(pc.Glue(plank, "wood"))
    world.add_body(pc.Sphere(0.15), position=(0.03, 0.01, 0.7), density=7800, linear_velocity=(0, 0, -6))
    for _ in range(12):
        world.step()
        assert min(corners(piece)[:, 2].min() for piece in plank) > -0.002
    assert glue.chunks.max() > 10


def test_blocks_that_were_once_glued_bear_a_load_as_any_others_do():
    def sag(is_glued):
        world = with_floor()
        blocks = world.add_bodies(pc.Box((0.04,) * 3), positions=[(0, 0, 0.02), (0, 0, 0.06)], density=2400)
        if is_glued:
            glue = world.add_glue(pc.Glue(blocks))
            world.step()
            glue.enabled = False
        ball = world.add_body(pc.Sphere(0.4), position=(0, 0, 0.48), mass=200, lock_position=(True, True, False))
        run(world, 0.3)
        return (0.48 - ball.position[2]) / 0.04

    assert abs(sag(True)) < 0.005
    assert abs(sag(False)) < 0.005


def test_concave_pieces_find_no_contact_beyond_each_others_walls_as_they_crack():
    tube = meshes.lathe([(1, 0), (1, 2), (0.65, 2), (0.65, 0), (1, 0)], segments=6)
    for seed in range(24):
        world, shards = pc.World(), pc.fracture(*tube, pieces=30, seed=seed)
        world.add_body(pc.Plane(), position=(0, 0, -0.05), kind="static")
        shapes, positions = [each.shape for each in shards], [each.position for each in shards]
        world.add_glue(pc.Glue(world.add_bodies(shapes, positions=positions, linear_velocity=(0, 0, -8)), 4e5))
        deepest = world.simulate(frames=6).report.about("penetration")[0].value
        assert deepest < 0.05, seed  # m, of a wall that is 0.3 thick
