"""Bricks that are welded to all their neighbours: loops of joints, hit by something far heavier than one brick."""

from itertools import product

import numpy as np
import pytest

import physcore as pc

from ..kit import energy, space

BRICK = np.array([0.5, 1, 0.5])


def wall(world, counts, strength, mass=1, is_built_in=False):
    bricks = {
        cell: world.add_body(
            pc.Box(BRICK), position=BRICK * cell, mass=mass, kind="static" if is_built_in and not cell[1] else "dynamic"
        )
        for cell in product(*map(range, counts))
    }
    pairs = [(brick, bricks.get(tuple(cell + step))) for cell, brick in bricks.items() for step in np.eye(3, dtype=int)]
    limits = {"break_force": strength, "break_torque": strength}
    welds = [
        world.add_joint(pc.FixedJoint(a, b, anchor=(a.position + b.position) / 2, **limits))
        for a, b in pairs
        if b is not None and b.kind == "dynamic"
    ]
    return list(bricks.values()), welds


def hit(counts, strength, mass, speed, seed=0):
    """The greatest kinetic energy over the first, and the welds."""
    world, rng = space(), np.random.default_rng(seed)
    bricks, welds = wall(world, counts, strength)
    place = BRICK * counts / 2 * (0, 1, 1) + rng.uniform(-0.4, 0.4, 3) - (1.5, 0, 0)
    ball = world.add_body(pc.Sphere(0.7), position=place, mass=mass, linear_velocity=(speed, 0, 0))
    energies = []
    for _ in range(int(60 / speed) + 8):
        world.step()
        energies.append(energy([*bricks, ball], (0, 0, 0)))
    assert ball.linear_velocity[0] < 0.95 * speed
    return max(energies) / (mass * speed**2 / 2), welds


@pytest.mark.parametrize("counts", [(1, 8, 6), (3, 6, 5)], ids=["factored", "swept"])
@pytest.mark.parametrize("strength", [1e3, 7e3, 2e4])
def test_a_wall_that_breaks_gains_no_energy(counts, strength):
    assert hit(counts, strength, 50, 25)[0] < 1.01


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("strength", "breaks"), [(500, True), (1e6, False), (2e7, False)])
def test_only_the_blow_breaks_it(strength, breaks, seed):
    """Stopping the ball within `break_time` would take 3e5 N."""
    most, welds = hit((1, 8, 6), strength, 50, 25, seed)
    assert most < 1.01
    assert any(weld.is_broken for weld in welds) == breaks


@pytest.mark.parametrize("seed", range(4))
def test_a_rise_in_substeps_does_not_throw_the_ball_back(seed):
    assert hit((3, 8, 6), np.inf, 5, 5, seed)[0] < 1.01


def test_a_weak_wall_is_rigid_under_a_steady_load():
    world = pc.World()
    bricks, welds = wall(world, (1, 6, 3), 4000, mass=10, is_built_in=True)
    world.simulate(frames=24)
    assert not any(weld.is_broken for weld in welds)
    assert bricks[-1].position == pytest.approx(BRICK * (0, 5, 2), abs=1e-3)
