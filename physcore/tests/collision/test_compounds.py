"""Bodies of several parts."""

import numpy as np
import pytest

import physcore as pc

from .. import meshes
from ..kit import CUBE, G, about, run, space, with_floor

LEGS = [pc.Part(pc.Cylinder(0.04, 0.7), (x, y, 0.35)) for x in (-0.5, 0.5) for y in (-0.3, 0.3)]
TABLE = pc.Compound([pc.Part(pc.Box((1.2, 0.8, 0.05)), (0, 0, 0.725)), *LEGS])
FLIPPED = about((1, 0, 0), np.pi)


def sandwich(**top):
    slab = pc.Box((1, 1, 0.1))
    return pc.Compound([pc.Part(slab, (0, 0, 0.05), **top), pc.Part(slab, (0, 0, -0.05))])


def test_tables_stack_and_a_ball_rolls_under_them():
    world, places = with_floor(), np.outer(range(4), (0, 0, 0.75))
    tables = world.add_bodies(TABLE, positions=places)
    ball = world.add_body(pc.Sphere(0.2), position=(-2, 0, 0.2), linear_velocity=(2, 0, 0), angular_velocity=(0, 10, 0))
    run(world, 2)
    assert ball.position == pytest.approx((2, 0, 0.2), abs=0.01)
    assert tables.is_sleeping.all()
    assert np.abs(tables.positions - places).max() < 0.003


@pytest.mark.parametrize(("rotation", "friction"), [((1, 0, 0, 0), 0.64), (FLIPPED, 0.04)])
def test_part_keeps_its_own_friction_when_the_body_gets_another(rotation, friction):
    world = with_floor(friction=1)
    body = world.add_body(sandwich(friction=0.04), position=(0, 0, 0.1), rotation=rotation, linear_velocity=(3, 0, 0))
    body.friction = 0.64
    run(world, 2)
    assert body.position[0] == pytest.approx(9 / (2 * G * friction**0.5), rel=0.02)


@pytest.mark.parametrize(("rotation", "rebound"), [((1, 0, 0, 0), 0), (FLIPPED, 4)])
def test_part_has_its_own_bounce(rotation, rebound):
    world = with_floor(restitution=1, gravity=(0, 0, 0))
    body = world.add_body(sandwich(restitution=0.8), position=(0, 0, 1), rotation=rotation, linear_velocity=(0, 0, -5))
    run(world, 0.5)
    assert body.linear_velocity[2] == pytest.approx(rebound, abs=0.05)


def test_weighted_toy_rights_itself():
    world = with_floor()
    toy = pc.Compound([pc.Part(pc.Sphere(0.5), density=10), pc.Part(pc.Sphere(0.15), (0, 0, -0.3), density=10_000)])
    body = world.add_body(toy, position=(0, 0, 0.5), rotation=about((1, 0, 0), 2), angular_damping=5)
    run(world, 20)
    assert body.mass == pytest.approx(4 / 3 * np.pi * (10 * 0.5**3 + 10_000 * 0.15**3))
    assert abs(body.rotation[0]) == pytest.approx(1, abs=1e-3)


def test_landing_on_four_legs_is_one_contact():
    world = with_floor()
    table = world.add_body(TABLE, position=(0, 0, 0.2))
    assert len(world.simulate(frames=24).events.contact_begin) == 1
    table.linear_velocity = (0, 0, 10)
    assert len(world.simulate(frames=12).events.contact_end) == 1


def test_filter_covers_every_part():
    world = with_floor()
    table = world.add_body(TABLE)
    run(world, 1)
    table.mask = 0
    run(world, 0.5)
    assert table.position[2] == pytest.approx(-G / 8, rel=0.02)


def test_spinning_compound_hits_what_its_far_part_sweeps_through():
    world = space()
    arms = pc.Compound([pc.Part(pc.Sphere(0.1), (x, 0, 0)) for x in (-2, 2)])
    world.add_body(arms, kind="kinematic", angular_velocity=(0, 0, 15))
    ball = world.add_body(pc.Sphere(0.1), position=(0, 2, 0))
    run(world, 0.2)
    assert np.linalg.norm(ball.linear_velocity) == pytest.approx(30, rel=0.15)


@pytest.mark.parametrize(
    "shape", [TABLE, pc.Cone(0.3, 0.5), pc.TriangleMesh(*meshes.torus(0.3, 0.1)), CUBE, pc.Sphere(0.3)], ids=repr
)
@pytest.mark.parametrize(
    "zone", [pc.Plane(), pc.Cylinder(4, 20, (0, 0, -10)), pc.Box((8, 8, 20), (0, 0, -10))], ids=repr
)
def test_area_holds_any_shape_from_entry_to_exit(zone, shape):
    world = space()
    area = world.add_area(pc.Area(zone))
    body = world.add_body(shape, position=(0, 0, 2), linear_velocity=(0, 0, -4))
    held = []
    for _ in range(120):
        world.step()
        held.append(len(area.bodies))
    entry = (2 + shape.outline()[..., 2].min()) / 4 * 60
    assert held.index(1) == pytest.approx(entry - 0.5, abs=1)
    assert all(held[held.index(1) :])
    body.position = (0, 0, 5)
    world.step()
    assert not len(area.bodies)


@pytest.mark.parametrize("height", [0.3, 1])
@pytest.mark.parametrize("is_tiled", [False, True])
def test_a_bar_that_lands_flat_on_several_faces_stays_flat(height, is_tiled):
    world = pc.World() if is_tiled else with_floor()
    if is_tiled:
        world.add_bodies(pc.Box((1, 4, 1)), positions=[(x, 0, -0.5) for x in range(-2, 6)], kind="static")
    shape = pc.Box((4, 1, 1), (1.5, 0, 0)) if is_tiled else pc.Compound([pc.Part(CUBE, (x, 0, 0)) for x in range(4)])
    bar = world.add_body(shape, position=(0, 0, height + 0.5))
    assert np.degrees(2 * abs(world.simulate(60, 60).rotations[:, bar.index, 1:]).max()) < 0.1
