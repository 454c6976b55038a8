"""Settling leaves poses at rest, and nothing else changed."""

import numpy as np
import pytest

import physcore as pc

from .kit import CUBE, about, add_pile, run, with_floor


def test_bouncy_things_come_to_rest_and_keep_their_settings():
    world = with_floor(restitution=1, sleeping=False)
    pile = add_pile(world, 30, restitution=1, linear_velocity=(9, 0, 0))
    settled = pc.settle(world)
    assert (settled.at_rest, len(settled.fallen), world.sleeping) == (True, 0, False)
    assert (set(pile.restitutions), set(pile.linear_dampings), set(pile.rolling_resistances)) == ({1}, {0}, {0})
    assert not pile.linear_velocities.any()
    assert np.abs(pile.positions).max() < 6
    assert world.contacts()["separation"].min() > -0.005


def test_a_tilted_cube_ends_flat_and_stays():
    world = with_floor()
    cube = world.add_body(CUBE, position=(0, 0, 3), rotation=about((1, 2, 0), 0.5), release_time=99)
    assert pc.settle(world).at_rest
    place = cube.position
    run(world, 1)
    assert (place[2], *cube.position) == pytest.approx((0.5, *place), abs=2e-3)


def test_what_misses_the_floor_goes_back_but_what_hangs_below_it_stays():
    world = with_floor(side=2)
    lost, bob = world.add_bodies(CUBE, positions=[(5, 0, 1), (9, 0, -1)])
    world.add_joint(pc.DistanceJoint(None, bob, anchor_a=(9, 0, 0), length=8, rope=True))
    settled = pc.settle(world)
    assert (settled.at_rest, list(settled.fallen), lost.kind) == (True, [lost], "dynamic")
    assert (*lost.position, bob.position[2]) == pytest.approx((5, 0, 1, -8), abs=0.01)


def test_it_says_when_the_time_is_up():
    world = with_floor()
    world.add_body(CUBE, position=(0, 0, 50))
    assert not pc.settle(world, 0.5).at_rest
    assert world.time == pytest.approx(0.5)
