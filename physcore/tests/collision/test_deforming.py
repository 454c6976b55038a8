"""Kinematic meshes whose vertices move."""

import copy

import numpy as np
import pytest

import physcore as pc

from .. import meshes
from ..kit import G, run, space

SHEET = meshes.terrain(10, 10, 0)
RIDERS = {
    "ball": pc.Sphere(0.25),
    "box": pc.Box((0.5, 0.5, 0.5)),
    "drum": pc.Cylinder(0.3, 0.5),
    "cup": pc.TriangleMesh(meshes.cup(0.3, 0.5)[0] - (0, 0, 0.25), meshes.cup()[1]),
}


def add_sheet(world, times, move, **options):
    sheet = world.add_body(pc.TriangleMesh(*SHEET), kind="kinematic", **options)
    sheet.deform(times, [SHEET[0] + move(time) for time in times])
    return sheet


@pytest.mark.parametrize("rider", RIDERS)
def test_surface_wakes_lifts_and_lowers_a_body(rider):
    world = pc.World()
    body = world.add_body(RIDERS[rider], position=(0.3, 0.2, 0.25))
    add_sheet(world, np.linspace(2, 4, 121), lambda t: (0, 0, 0.5 * (1 - np.cos(np.pi * t))))
    run(world, 2)
    assert body.is_sleeping
    heights = world.simulate(frames=120, fps=60).positions[:, body.index, 2]
    assert heights - 0.25 == pytest.approx(0.5 * (1 - np.cos(np.linspace(0, 2 * np.pi, 121))), abs=0.003)
    run(world, 2)
    assert body.is_sleeping


@pytest.mark.parametrize("rider", ["box", "drum", "cup"])
def test_surface_drags_by_friction(rider):
    world = pc.World()
    body = world.add_body(RIDERS[rider], position=(0.3, 0.2, 0.25))
    add_sheet(world, [0, 2], lambda t: (t, 0, 0))
    run(world, 1.5)
    assert body.linear_velocity == pytest.approx((1, 0, 0), abs=0.01)
    assert body.position[0] == pytest.approx(0.3 + 1.5 - 1 / (2 * 0.5 * G), abs=0.01)


@pytest.mark.parametrize("rider", RIDERS)
@pytest.mark.parametrize("speed", [3, 200])
@pytest.mark.parametrize("restitution", [0, 1])
def test_surface_bats_a_body(rider, speed, restitution):
    world = space()
    body = world.add_body(RIDERS[rider], position=(0.3, 0.2, 1.52), restitution=restitution)
    add_sheet(world, [0, 1], lambda t: (0, 0, speed * t), restitution=restitution)
    run(world, 0.75)
    assert body.linear_velocity[2] == pytest.approx(speed * (1 + restitution), rel=0.02)
    assert body.position[2] > 0.75 * speed + 0.24


def test_wave_carries_balls_along_and_loses_none():
    world, times = pc.World(), np.arange(0, 4, 1 / 24)
    vertices, triangles = meshes.terrain(20, 60, 0)
    sea = world.add_body(pc.TriangleMesh(vertices, triangles), kind="kinematic")
    height = lambda x, t: np.exp(-((x + 7 - 2 * t) ** 2))  # noqa: E731
    sea.deform(times, [vertices + np.outer(height(vertices[:, 0], t), (0, 0, 1)) for t in times])
    balls = world.add_bodies(pc.Sphere(0.1), positions=[(-4, y, 0.1) for y in range(-4, 5)])
    for _ in range(35):
        run(world, 0.1)
        assert (balls.positions[:, 2] > height(balls.positions[:, 0], world.time) + 0.07).all()
    assert (balls.positions[:, 0] > 0).all()


def test_keys_given_step_by_step_move_as_those_given_at_once():
    worlds = [pc.World(), pc.World()]
    boxes = [world.add_body(RIDERS["box"], position=(0, 0, 0.25)) for world in worlds]
    sheets = [add_sheet(world, [0, 1], lambda t: (t, 0, t)) for world in worlds]
    for _ in range(30):
        times = np.array([0, 1 / 60]) + worlds[1].time
        sheets[1].deform(times, [SHEET[0] + (t, 0, t) for t in times])
        for world in worlds:
            world.step()
    assert boxes[1].position == pytest.approx(boxes[0].position, abs=1e-5)


def test_deforming_changes_neither_the_shape_nor_a_copy_of_the_world():
    world = pc.World()
    sheet = add_sheet(world, [0, 1], lambda t: (0, 0, -t))
    world.add_body(sheet.shape, position=(20, 0, 0), kind="static")
    world.add_bodies(RIDERS["box"], positions=[(0, 0, 0.25), (20, 0, 0.25)])
    run(world, 0.5)
    twin = copy.deepcopy(world)
    run(world, 2)
    run(twin, 2)
    assert world.positions[2:, 2] == pytest.approx([-0.75, 0.25], abs=1e-3)
    assert np.array_equal(twin.positions, world.positions)


@pytest.mark.parametrize("sides", [(0.25, 0.003, 0.003), (0.088, 0.063, 0.0003)], ids=["sticks", "cards"])
def test_thin_bodies_stay_on_a_surface_that_heaves(sides):
    world, rng = pc.World(), np.random.default_rng(0)
    add_sheet(world, np.linspace(0, 2, 121), lambda t: (0, 0, 0.15 * np.sin(4 * np.pi * t)))
    places = np.indices((5, 5, 1)).reshape(3, -1).T * 0.8 + (-1.6, -1.6, 0.5)
    bodies = world.add_bodies(pc.Box(sides), positions=places, rotations=rng.normal(size=(25, 4)))
    run(world, 3)
    assert np.abs(bodies.positions[:, :2]).max() < 5
    assert bodies.positions[:, 2].min() > -0.001
