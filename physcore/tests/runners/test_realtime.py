"""Stepping against a clock."""

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, about, add_pile, center, matrix, space, with_floor


def test_any_ticks_give_the_bits_of_plain_steps():
    world, twin = with_floor(), with_floor()
    add_pile(world, 10), add_pile(twin, 10)
    clock, ticks = pc.RealTime(world), np.random.default_rng(0).uniform(0, 0.05, 40)
    steps = sum(clock.advance(tick) for tick in ticks)
    assert steps == int(ticks.sum() * 60)
    for _ in range(steps):
        twin.step()
    assert np.array_equal(world.positions, twin.positions)


def test_blended_poses_are_those_of_one_step_ago_even_far_from_the_origin():
    world = space()
    body = world.add_body(pc.Sphere(1, center=(5, 0, 0)), linear_velocity=(0, 0, 3), angular_velocity=(0, 0, 40))
    clock, now = pc.RealTime(world), 0.02
    clock.advance(now)
    for tick in np.random.default_rng(1).uniform(0, 0.03, 30):
        now += tick
        clock.advance(tick)
        then, turn = now - 1 / 60, matrix(clock.rotations[0])
        assert turn == pytest.approx(matrix(about((0, 0, 1), 40 * then)), abs=1e-3)
        assert clock.positions[0] + turn @ (5, 0, 0) == pytest.approx([5, 0, 3 * then], abs=1e-5)
    assert center(body)[2] > 3 * then


def test_catching_up_is_capped_and_the_rest_is_dropped():
    clock = pc.RealTime(space(), max_catch_up=0.05)
    assert clock.advance(10) == 3
    assert clock.dropped == pytest.approx(9.95)
    assert clock.advance(0) == 0
    assert pc.RealTime(space(timestep=1), max_catch_up=0.05).advance(10) == 1
    assert sum(clock.advance(1 / 360) for _ in range(6)) == 1


def test_a_teleported_or_new_body_is_shown_where_it_is():
    world = space()
    moved, removed, _ = world.add_bodies(CUBE, positions=[(0, 0, 0), (0, 5, 0), (0, 9, 0)], linear_velocity=(60, 0, 0))
    clock = pc.RealTime(world)
    clock.advance(1.5 / 60)
    moved.position = (100, 0, 0)
    world.remove_body(removed)
    world.add_body(CUBE, position=(0, 0, 7))
    assert clock.positions[[0, 2, 3]] == pytest.approx(np.array([(100, 0, 0), (0.5, 9, 0), (0, 0, 7)]), abs=1e-5)
    assert np.isnan(clock.positions[1]).all()


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf"), "soon"])
def test_bad_time_is_refused_and_changes_nothing(seconds):
    clock = pc.RealTime(space())
    with pytest.raises(pc.PhyscoreError, match="seconds"):
        clock.advance(seconds)
    assert clock.advance(1 / 60) == 1
