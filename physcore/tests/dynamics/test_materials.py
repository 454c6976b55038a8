"""Static friction, and what each part of a compound may have of its own."""

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, run, slope


def on_a_slope(degrees, shape=CUBE, speed=0.0, **material):
    world = pc.World(gravity=slope(degrees))
    world.add_body(pc.Plane(), kind="static", **material)
    return world, world.add_body(shape, position=(0, 0, 0.5), linear_velocity=(speed, 0, 0), **material)


@pytest.mark.parametrize("seed", range(5))
def test_static_friction_holds_until_it_slips(seed):
    rng = np.random.default_rng(seed)
    sliding = rng.uniform(0.1, 0.4)
    sticking = sliding + rng.uniform(0.15, 0.4)
    for tangent, speed, moves in (0.95 * sticking, 0, False), (0.95 * sticking, 0.1, True), (1.05 * sticking, 0, True):
        angle = np.arctan(tangent)
        world, box = on_a_slope(np.degrees(angle), speed=speed, friction=sliding, static_friction=sticking)
        run(world, 0.5)
        before = box.linear_velocity[0]
        run(world, 0.5)
        expected = G * (np.sin(angle) - sliding * np.cos(angle)) if moves else 0
        assert 2 * (box.linear_velocity[0] - before) == pytest.approx(expected, rel=0.01, abs=1e-4)


def test_a_ball_rolls_on_static_friction():
    world, ball = on_a_slope(30, pc.Sphere(0.5), friction=0.05, static_friction=0.5)
    run(world, 1)
    assert ball.linear_velocity[0] == pytest.approx(5 / 7 * G / 2, rel=0.01)


@pytest.mark.parametrize(
    ("floor_rule", "rule", "friction"),
    [(None, None, 0.2), (None, "maximum", 0.4), ("minimum", "maximum", 0.1), ("product", "mean", 0.25)],
)
def test_the_first_of_two_parts_rules_wins(floor_rule, rule, friction):
    world = pc.World()
    floor = pc.Part(pc.Box((40, 4, 1)), friction=0.1, friction_rule=floor_rule)
    world.add_body(pc.Compound([floor]), position=(0, 0, -1), kind="static")
    box = world.add_body(pc.Compound([pc.Part(CUBE, friction_rule=rule)]), friction=0.4, linear_velocity=(5, 0, 0))
    run(world, 1)
    assert box.linear_velocity[0] == pytest.approx(5 - friction * G, rel=0.01)


def test_a_part_keeps_its_own_filter_when_the_bodys_changes(tmp_path):
    world = pc.World()
    world.add_body(pc.Plane(), kind="static", layers=1 << 31)
    stack = pc.Compound([pc.Part(CUBE, (0, 0, -1), mask=1), pc.Part(CUBE, mask=1 << 31), pc.Part(CUBE, (0, 0, 1))])
    body = world.add_body(stack, position=(0, 0, 2), lock_rotation=True)
    body.mask = 2
    pc.save(world, tmp_path / "stack.toml")
    for each in world, pc.load(tmp_path / "stack.toml"):
        run(each, 2)
        assert (each.bodies[1].position[2], each.bodies[1].mask) == (pytest.approx(0.5, abs=0.005), 2)
