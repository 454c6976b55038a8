"""A floor or a wall of separate flush tiles acts as one, and a real step in it is still a step."""

from functools import cache

import numpy as np
import pytest

import physcore as pc

from .. import flawed, meshes
from ..kit import G, about, matrix

SIZE = 0.4  # m; every body is this tall and this long, and tiles are 1 m
HALF, SLOP = SIZE / 2, 0.005 * SIZE
UPRIGHT = (1, 0, 0, 0)
SLIDERS = ["box", "noisy hull", "cylinder on its cap", "compound", "mesh"]
ROLLERS = ["ball", "cylinder", "capsule"]
TILES = pytest.mark.parametrize("tile", ["box", "hull", "mesh"])


@cache
def shape_of(name):
    if name == "noisy hull":
        points = np.vstack([flawed.SIGNS, flawed.SIGNS * (1, 0.3, 1), flawed.SIGNS * (0.3, 1, 1)]) * HALF
        return pc.ConvexHull(points - np.sign(points) * np.random.default_rng(0).uniform(0, SLOP / 10, points.shape))
    if name == "compound":
        runners = [pc.Box((SIZE, 0.1, HALF), center=(0, y, -0.1)) for y in (-0.15, 0.15)]
        return pc.Compound([*runners, pc.Box((SIZE, SIZE, HALF), center=(0, 0, 0.1))])
    if name == "mesh":
        vertices, triangles = meshes.cup(HALF, SIZE, 0.05, segments=12)
        return pc.TriangleMesh(vertices - (0, 0, HALF), triangles)
    shapes = {"box": pc.Box([SIZE] * 3), "ball": pc.Sphere(HALF), "capsule": pc.Capsule(HALF, 2 * SIZE)}
    return shapes.get(name, pc.Cylinder(HALF, SIZE))


@cache
def tile_of(kind):
    if kind == "mesh":
        return pc.TriangleMesh(*meshes.cube())
    return pc.Box((1, 1, 1)) if kind == "box" else pc.ConvexHull(flawed.SIGNS / 2)


def floor_places(columns):
    """In two rows, so that one seam runs along the path and the others cross it."""
    return np.array([(x, y, -0.5) for x in columns for y in (-0.45, 0.55)])


def launch(world, name, speed, friction, turn=UPRIGHT, drift=(0, 0, 0)):
    """Along x of the frame `turn`, from the origin; what can roll does."""
    axes, rolls = matrix(turn), name in ROLLERS
    w, x, y, z = turn
    lying = np.array([w - x, w + x, y + z, z - y]) / 2**0.5  # a quarter turn about that x
    return world.add_body(
        shape_of(name),
        position=axes[:, 2] * HALF,
        rotation=lying if rolls else turn,
        linear_velocity=axes[:, 0] * speed + drift,
        angular_velocity=axes[:, 1] * speed / HALF * rolls,
        friction=friction,
    )


@TILES
@pytest.mark.parametrize("name", SLIDERS + ROLLERS)
@pytest.mark.parametrize("layout", ["level", "slope", "wall", "kinematic", "kinematic slope"])
def test_goes_as_far_over_tiles_as_mechanics_says(layout, name, tile):
    """Along a wall, gravity leans towards it, and the wall has no friction. Kinematic tiles move together."""
    turn = about((0.1, 1, 2), 0.7) if "slope" in layout else UPRIGHT
    axes, friction, speed, seconds = matrix(turn), 0.5 if name in ROLLERS else 0.1, 3.5, 1.25
    down = np.array({"wall": (0, 0.28, -0.96)}.get(layout, (0.28, 0, -0.96) if "slope" in layout else (0, 0, -1)))
    drift = np.array([0.4, -0.3, 0.2]) * ("kinematic" in layout)
    moving = {"kind": "kinematic", "linear_velocity": drift} if drift.any() else {"kind": "static"}
    world = pc.World(gravity=axes @ down * G)
    world.add_bodies(
        tile_of(tile), positions=floor_places(range(8)) @ axes.T, rotation=turn, friction=friction, **moving
    )
    if layout == "wall":
        side = 0.5 + (SIZE if name == "capsule" else HALF)
        world.add_bodies(tile_of(tile), positions=[(x - 0.3, side, 0.5) for x in range(8)], kind="static", friction=0)
    body = launch(world, name, speed, friction, turn, drift)
    recording = world.simulate(frames=round(60 * seconds), fps=60)
    path = (recording.positions[:, body.index] - recording.positions[:, 0] + recording.positions[0, 0]) @ axes

    if name in ROLLERS:
        gain = G * down[0] / (1 + body.shape.unit_inertia[2, 2] / HALF**2)
    else:
        gain = G * (down[0] + friction * down[2])
    assert path[-1, 0] == pytest.approx(speed * seconds + gain * seconds**2 / 2, rel=0.01)
    assert (body.linear_velocity - drift) @ axes[:, 0] == pytest.approx(speed + gain * seconds, rel=0.02)
    assert np.abs(path[:, 2] - HALF).max() < SLOP
    assert np.abs(path[:, 1]).max() < (SLOP if layout == "wall" else 0.02)


@TILES
@pytest.mark.parametrize(("speed", "friction"), [(1, 0.01), (6, 0.1)])
def test_crate_slides_to_a_stop_where_it_would_on_one_floor(speed, friction, tile):
    world = pc.World()
    world.add_bodies(tile_of(tile), positions=floor_places(range(20)), kind="static", friction=friction)
    crate = launch(world, "box", speed, friction)
    path = world.simulate(frames=264, fps=24, until_rest=True).positions[:, crate.index]
    assert path[-1, 0] == pytest.approx(speed**2 / (2 * friction * G), rel=0.02)
    assert np.ptp(path[:, 2]) < SLOP


@TILES
def test_bouncy_golf_ball_does_not_hop(tile):
    world, radius = pc.World(), 0.021
    world.add_bodies(tile_of(tile), positions=floor_places(range(10)), kind="static", restitution=0.8)
    motion = {"linear_velocity": (4, 0, 0), "angular_velocity": (0, 4 / radius, 0)}
    ball = world.add_body(pc.Sphere(radius), position=(0, 0, radius), restitution=0.8, **motion)
    path = world.simulate(frames=120, fps=60).positions[:, ball.index]
    assert path[-1, 0] == pytest.approx(8, rel=0.01)
    assert np.ptp(path[:, 2]) < 0.02 * radius


def towards_a_step(name, tile, rise, speed):
    """The body's path. The step's face is at x = 0.5."""
    world, friction = pc.World(), 0.5 * (name in ROLLERS)
    places = floor_places(range(-1, 4))
    places[places[:, 0] > 0, 2] += rise
    world.add_bodies(tile_of(tile), positions=places, kind="static", friction=friction)
    body = launch(world, name, speed, friction)
    return world.simulate(frames=60, fps=60).positions[:, body.index]


@TILES
@pytest.mark.parametrize("share", [0.02, 0.1])
@pytest.mark.parametrize("name", SLIDERS)
def test_low_step_stops_what_slides(name, share, tile):
    """It is too slow to tip over the edge."""
    path = towards_a_step(name, tile, share * SIZE, 0.6)
    assert path[:, 0].max() == pytest.approx(0.5 - HALF, abs=0.05 * SIZE)


@TILES
@pytest.mark.parametrize("share", [0.02, 0.1])
@pytest.mark.parametrize("name", ROLLERS)
def test_low_step_lifts_what_rolls(name, share, tile):
    path = towards_a_step(name, tile, share * SIZE, 2)
    assert path[-1, 0] > 0.5 + HALF
    assert path[-1, 2] == pytest.approx(HALF + share * SIZE, abs=SLOP)
    to_edge = np.hypot(path[:, 0] - 0.5, path[:, 2] - share * SIZE)
    assert to_edge.min() > HALF - 2 * SLOP


@TILES
@pytest.mark.parametrize("name", SLIDERS + ROLLERS)
def test_wall_that_stands_on_a_seam_stops_everything(name, tile):
    path = towards_a_step(name, tile, 1, 2)
    assert path[:, 0].max() == pytest.approx(0.5 - HALF, abs=0.05 * SIZE)


@pytest.mark.parametrize("degrees", [20, 30])
def test_ramp_that_starts_at_the_floors_edge_is_no_seam(degrees):
    """The bar's nose reaches the edge just as a step ends."""
    world, turn = pc.World(), about((0, 1, 0), -np.radians(degrees))
    along, _, normal = matrix(turn).T
    world.add_body(tile_of("mesh").scaled((4, 4, 1)), position=(-2, 0, -0.5), kind="static", friction=0.05)
    world.add_body(pc.Box((12, 4, 0.02)), position=6 * along - 0.01 * normal, rotation=turn, kind="static")
    bar = world.add_body(pc.Box((0.4, 0.03, 0.03)), position=(-1, 0, 0.015), linear_velocity=(8, 0, 0), friction=0.005)
    for _ in range(12):
        world.step()
        assert ((flawed.SIGNS * (0.2, 0.015, 0.015) @ matrix(bar.rotation).T + bar.position) @ normal).min() > -0.03


@pytest.mark.parametrize("is_round", [False, True])
def test_a_ridge_is_no_seam(is_round):
    angles = np.linspace(0, np.pi, 8)
    dome = pc.TriangleMesh(*meshes.lathe(0.1 * np.column_stack([np.sin(angles).round(9), -np.cos(angles)]), 12))
    for seed in range(60):
        world, rng = pc.World(), np.random.default_rng(seed)
        shape, turn = (pc.Cylinder(0.1, 0.4), (1, 1, 0, 0)) if is_round else (dome, (1, 0, 0, 0))
        ground = world.add_body(shape, rotation=turn, kind="static")
        chip = world.add_body(
            pc.ConvexHull(pc.Box((0.045, 0.028, 0.008)).surface()[0] * rng.uniform(0.7, 1, (8, 3))),
            position=(*rng.uniform(-0.04, 0.04, 2), 0.13),
            rotation=rng.normal(size=4),
            friction=0.2,
        )
        for _ in range(50):
            world.step()
            assert world.separation(ground, chip).distance > -0.05 * 0.008, seed
