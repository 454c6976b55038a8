"""Irregular scenes that between them give the GPU every job, and the mark of a test that needs one."""

import os

import numpy as np
import pytest

import physcore as pc

from ..kit import add_pile, uniform, with_floor


def _lack():
    try:
        pc.World(device="gpu")
    except pc.PhyscoreError as error:
        return str(error)
    return None


LACK = None if os.environ.get("CI") else _lack()  # CI installs lavapipe, and must not pass without it
needs_gpu = pytest.mark.skipif(LACK is not None, reason=f"the GPU is not tested: {LACK}")
QUICK = pc.Settings(max_substeps=8)  # a dispatch is slow on lavapipe


def heap(device, count=60, **options):
    """Bouncy boxes, balls and rocks that start overlapping, and a paddle among them."""
    world = with_floor(restitution=1, device=device, settings=QUICK, **options)
    world.add_body(pc.Box((3, 0.2, 0.5)), kind="kinematic", position=(0, 0, 0.3), angular_velocity=(0, 0, 1))
    bodies = add_pile(world, count, linear_velocity=(0, 0, -2), rolling_resistance=0.01)
    bodies.positions = bodies.positions * (0.6, 0.6, 0.55)
    bodies[::3].restitutions = 0.6
    return world


def oddments(device):
    """Rolling coins, whirling sticks, concave bodies, and a tall post on a narrow foot."""
    world, rng = with_floor(device=device, settings=pc.Settings(substeps=16)), np.random.default_rng(1)
    cross = pc.Compound([pc.Box((0.6, 0.1, 0.1)), pc.Box((0.1, 0.5, 0.15))])
    for i in range(5):
        lean = (1, uniform(rng, 0.6, 0.8, 1)[0], 0, 0)
        world.add_body(pc.Cylinder(0.2, 0.02), position=(i, 0, 0.2), rotation=lean, angular_velocity=(0, 5, 3))
        for row, shape in enumerate((pc.Box((0.02, 0.02, 0.5)), cross), 1):
            throw = {"rotation": rng.normal(size=4), "angular_velocity": 8 * rng.normal(size=3)}
            world.add_body(shape, position=(i, row, 0.3), linear_velocity=(0, 0, -1), **throw)
        world.add_body(pc.Box((0.1, 0.1, 1)), position=(i, 4, 0.5), angular_velocity=0.02 * rng.normal(size=3))
    return world


def net(device, side=14, break_force=np.inf, **options):
    """Of beads that hang by their rim, on joints of several kinds. It has too many loops to be a system."""
    world, rng = pc.World(device=device, settings=QUICK, **options), np.random.default_rng(2)
    cells = np.indices((side, side, 1)).reshape(3, -1).T
    beads = world.add_bodies(pc.Box((0.1, 0.12, 0.08)), positions=0.3 * cells, masses=uniform(rng, 1, 2, len(cells)))
    hinge = {"axis": (0, 1, 0), "limits": (-0.3, 0.4), "friction": 0.05}
    kinds = (
        lambda a, b, at: pc.BallJoint(a, b, anchor=at, break_force=break_force),
        lambda a, b, at: pc.BallJoint(a, b, anchor=at, break_force=1e3 * break_force),
        lambda a, b, at: pc.HingeJoint(a, b, anchor=at, break_force=break_force, **hinge),
    )
    for i, (x, y, _) in enumerate(cells):
        for other in [i + side] * bool(x + 1 < side) + [i + 1] * bool(y + 1 < side):
            kind = kinds[rng.choice(3, p=(0.47, 0.47, 0.06))]
            world.add_joint(kind(beads[i], beads[other], (beads[i].position + beads[other].position) / 2))
        if {x, y} & {0, side - 1}:
            world.add_joint(pc.BallJoint(None, beads[i], anchor=beads[i].position, break_force=1e3 * break_force))
    return world
