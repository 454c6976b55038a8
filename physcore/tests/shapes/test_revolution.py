"""A hull that is round about an axis collides as round, and one whose facets are meant keeps them."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull as Qhull

import physcore as pc
from physcore._engine import state
from physcore.formats.snapshot import layouts
from physcore.geometry import hull, revolution

from ..kit import G, about, grid, matrix, run, slope
from ..meshes import ball, cube, lathe

TURN = matrix(about((3, -8, 5), 1.0))
ARC = np.linspace(0, np.pi / 2, 4)
SHOULDER = np.column_stack([0.31 + 0.04 * np.cos(ARC), 0.07 + 0.04 * np.sin(ARC)])
TYRE = np.concatenate([SHOULDER[::-1] * (1, -1), SHOULDER])  # 0.35 m in radius, with a bevel of three segments
ONTO_Y = matrix(about((1, 0, 0), np.pi / 2))
ROUND = {
    "wheel": (TYRE, 32),
    "dense wheel": (TYRE, 200),
    "cylinder": ([(1, -1), (1, 0), (1, 1)], 32),
    "cylinder of equal moments": ([(1, 0), (1, 3**0.5)], 32),
    "cone of equal moments": ([(1, -1), (0, 1)], 32),
    "coin": ([(1, 0), (1, 0.01)], 64),
    "pencil": ([(0.02, 0), (0.02, 1), (0, 1.1)], 32),
    "ball": (np.column_stack([np.sin(np.arange(17) * np.pi / 16), -np.cos(np.arange(17) * np.pi / 16)]), 32),
}
DRUM = lathe([(1, -1), (1, 1)], 64)[0]
FACETED = {
    "nut": lathe([(1, -1), (1, 1)], 6)[0],
    "bevelled prism": lathe(TYRE, 12)[0],
    "thirty segments": lathe(TYRE, 30)[0],
    "oval": DRUM * (1, 0.99, 1),
    "shaft with a flat": np.minimum(DRUM, (0.99, 1, 1)),
    "slanted end": DRUM + np.outer(DRUM[:, 0] * (DRUM[:, 2] > 0), (0, 0, 0.01)),
    "square end": np.concatenate([DRUM, cube()[0] + (0, 0, 1)]),
    "rounded cube": np.concatenate([ball(0.5, 8)[0] + corner for corner in cube()[0]]),
    "disc": lathe([(0, 0), (1, 0)], 64)[0],
}


def is_round(shape):
    return shape._pieces(False)[0].geometry.kind == state.ROUND


def reaches(shape, directions):
    """Its support function, as the engine has it: by how much it crosses planes through the origin."""
    world = pc.World()
    body = world.add_body(shape)
    walls = [world.add_body(pc.Plane(-direction), kind="static") for direction in directions]
    return np.array([-world.separation(wall, body).distance for wall in walls])


@pytest.mark.parametrize("size", [1e-3, 100])
@pytest.mark.parametrize("name", ROUND)
def test_lathed_hull_is_its_profile_revolved_and_keeps_its_mass(name, size):
    profile, segments = ROUND[name]
    center, directions = np.array([3.0, -1, 2]), np.random.default_rng(0).normal(size=(30, 3))
    points = (lathe(profile, segments)[0] @ TURN.T + center).astype(np.float32).astype(float) * size
    shape, directions = pc.ConvexHull(points), directions / np.linalg.norm(directions, axis=1, keepdims=True)
    own = directions @ TURN
    expected = (np.column_stack([np.hypot(own[:, 0], own[:, 1]), own[:, 2]]) @ np.transpose(profile)).max(axis=1)
    assert reaches(shape, directions) / size - directions @ center == pytest.approx(expected, abs=1e-4)
    assert shape.volume == pytest.approx(Qhull(points).volume, rel=1e-5)
    assert np.array_equal(shape.surface()[0], hull.convex_hull(points).points)


@pytest.mark.parametrize("name", FACETED)
def test_facets_that_are_meant_stay(name):
    assert not is_round(pc.ConvexHull(FACETED[name] @ TURN.T, tolerance=0.1))
    assert not is_round(pc.ConvexHull(FACETED[name] @ TURN.T))


def test_no_tolerance_keeps_the_facets():
    assert not is_round(pc.ConvexHull(DRUM, tolerance=0))


def test_scanned_drum_has_level_ends_and_a_straight_side():
    points = lathe([(1, z) for z in np.linspace(-1, 1, 9)], 100)[0]
    points += np.random.default_rng(0).uniform(-3e-4, 3e-4, points.shape)
    profile = pc.ConvexHull(points @ TURN.T)._pieces(False)[0].geometry.profile
    assert profile == pytest.approx(np.array([(1, -1), (1, 1)]), abs=1e-3)


def test_scaling_keeps_it_round_only_if_alike_across_its_axis():
    points, directions = lathe([(1, -1), (0.8, 0), (0, 1)])[0] @ ONTO_Y.T + (1, 2, 3), np.vstack([TURN, -TURN])
    scaled = pc.ConvexHull(points).scaled((2, -0.5, 2))
    assert reaches(scaled, directions) == pytest.approx(reaches(pc.ConvexHull(points * (2, -0.5, 2)), directions))
    assert is_round(scaled)
    assert not is_round(pc.ConvexHull(points).scaled((2, 2, 1)))


def test_outline_is_on_the_round_surface():
    segments = pc.ConvexHull(lathe([(1, 0), (0.8, 1), (0, 2)])[0] @ TURN.T + 5).outline()
    x, y, z = ((segments.reshape(-1, 3) - 5) @ TURN).T
    assert np.hypot(x, y) == pytest.approx(np.interp(z, (0, 1, 2), (1, 0.8, 0)))
    assert np.unique(z.round(6)) == pytest.approx([0, 1, 2])


def wheel_on(ground, gravity=(0, 0, -G), **motion):
    world = pc.World(gravity=gravity)
    floors = {"plane": pc.Plane(), "box": pc.Box((200, 200, 1), (0, 0, -0.5)), "mesh": grid(60, 60)}
    world.add_body(floors[ground], kind="static", friction=1)
    shape = pc.ConvexHull(lathe(TYRE)[0] @ ONTO_Y.T)
    return world, world.add_body(shape, position=(0.1, 0.13, 0.35), friction=1, **motion)


GROUNDS = pytest.mark.parametrize("ground", ["plane", "box", "mesh"])


@GROUNDS
def test_bevelled_wheel_rolls_down_a_slope_without_a_bump(ground):
    world, wheel = wheel_on(ground, slope(10))
    path = world.simulate(frames=180, fps=60).positions[:, wheel.index]
    speed = 3 * G * np.sin(np.radians(10)) / (1 + wheel.shape.unit_inertia[1, 1] / 0.35**2)
    assert wheel.linear_velocity == pytest.approx((speed, 0, 0), abs=0.005 * speed)
    assert np.abs(path[:, 2] - 0.35).max() < 3e-4


@GROUNDS
def test_bevelled_wheel_keeps_its_speed(ground):
    world, wheel = wheel_on(ground, linear_velocity=(4, 0, 0), angular_velocity=(0, 4 / 0.35, 0))
    path = world.simulate(frames=300, fps=60).positions[:, wheel.index]
    assert wheel.linear_velocity == pytest.approx((4, 0, 0), abs=0.01)
    assert np.abs(path[:, 2] - 0.35).max() < 3e-4


@GROUNDS
def test_bevelled_wheel_falls_over_and_lies_on_its_side(ground):
    world, wheel = wheel_on(ground, rotation=about((1, 0, 0), 0.7))
    wheel.position = (0, 0, 0.5)
    assert world.run_until_rest(10)
    assert wheel.position[2] == pytest.approx(0.11, abs=3e-4)


def test_snapshot_from_when_it_was_faceted_has_it_the_right_way_round(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(revolution, "recognized", lambda *_: None)
        earlier.setattr(layouts, "REVISION", 1)
        world = pc.World()
        world.add_body(pc.ConvexHull(lathe(TYRE)[0] @ ONTO_Y.T), kind="static")
        world.add_body(pc.Sphere(0.05), position=(0, 0, 1), lock_position=(True, True, False))
        world.step()
        world.snapshot().save(tmp_path / "a.snapshot")
    world = pc.load(tmp_path / "a.snapshot")
    run(world, 2)
    assert world.bodies[1].position[2] == pytest.approx(0.4, abs=1e-3)
