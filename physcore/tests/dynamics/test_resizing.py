"""Bodies that change shape as they go: keyed scale, deforming dynamic meshes, and tracks on a parent."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull

import physcore as pc

from ..kit import CUBE, G, about, center, grid, matrix, rock, run, space, with_floor


def torus():
    u, v = np.meshgrid(*(np.linspace(0, 2 * np.pi, n + 1) for n in (12, 6)), indexing="ij")
    points = np.stack([(0.5 + 0.2 * np.cos(v)) * np.cos(u), (0.5 + 0.2 * np.cos(v)) * np.sin(u), 0.2 * np.sin(v)], -1)
    a = (np.arange(12)[:, None] * 7 + np.arange(6)).ravel()
    return pc.TriangleMesh(points.reshape(-1, 3), np.r_[np.c_[a, a + 7, a + 8], np.c_[a, a + 8, a + 1]])


def shape_named(name, rng):
    parts = [pc.Part(pc.Box((0.6, 0.3, 0.2)), (0.3, 0, 0.1), rng.normal(size=4)), pc.Part(pc.Sphere(0.2), (-0.3, 0, 0))]
    return {
        "box": lambda: pc.Box((0.5, 0.7, 0.4), center=(0.1, 0, 0.3)),
        "ball": lambda: pc.Sphere(0.3),
        "capsule": lambda: pc.Capsule(0.2, 0.9),
        "cone": lambda: pc.Cone(0.4, 0.6),
        "rock": lambda: rock(rng),
        "torus": torus,
        "compound": lambda: pc.Compound(parts),
    }[name]()


SHAPES = "box", "ball", "capsule", "cone", "rock", "torus", "compound"
SCALES = (2, 2, 2), (0.4, 0.4, 0.4), (1.5, 1.5, 0.6), (0.7, 1.9, 1.2)


def surface_points(body):
    return (body.shape.surface()[0] * body.scale) @ matrix(body.rotation).T + body.position


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("name", SHAPES)
def test_a_resized_body_stays_on_the_floor_and_ends_as_the_scaled_shape(name, scale):
    rng, world = np.random.default_rng(SHAPES.index(name)), with_floor()
    shape = shape_named(name, rng)
    body = world.add_body(shape, position=(0, 0, 1), rotation=rng.normal(size=4), mass=2, angular_damping=4)
    body.resize([1, 2.5], [(1, 1, 1), scale])
    for _ in range(240):
        world.step()
        assert surface_points(body)[:, 2].min() > -0.012
    assert surface_points(body)[:, 2].min() < 0.006
    wanted = shape.scaled(scale)
    assert body.mass == 2
    assert body.center_of_mass == pytest.approx(wanted.center_of_mass, abs=2e-3)
    assert body.inertia == pytest.approx(2 * wanted.unit_inertia, abs=0.01 * np.trace(body.inertia))


@pytest.mark.parametrize("seed", range(5))
def test_rays_meet_a_hull_at_its_present_size(seed):
    rng, world = np.random.default_rng(seed), space()
    body = world.add_body(rock(rng), rotation=rng.normal(size=4), kind="static")
    body.resize([0, 1], rng.uniform(0.3, 3, (2, 3)))
    for _ in range(3):
        planes = ConvexHull(surface_points(body)).equations
        for direction in matrix(rng.normal(size=(8, 4)))[:, 0]:
            start = surface_points(body).mean(axis=0) - 9 * direction
            closing = planes[:, :3] @ direction
            entry = (-(planes[:, :3] @ start + planes[:, 3]) / closing)[closing < 0].max()
            assert world.ray_cast(start, direction).distance == pytest.approx(entry, abs=1e-6)
        run(world, 0.3)


@pytest.mark.parametrize("kind", ["static", "kinematic"])
def test_a_growing_body_wakes_its_neighbour_and_gives_it_the_speed_of_its_surface(kind):
    world = space()
    world.add_body(CUBE, kind=kind).resize([1, 2], [1, 5])
    ball = world.add_body(pc.Sphere(0.2), position=(1, 0, 0))
    run(world, 0.95)
    assert ball.is_sleeping
    run(world, 1.05)
    assert ball.linear_velocity == pytest.approx((2, 0, 0), abs=0.03)
    assert ball.position[0] == pytest.approx(2.7, abs=0.03)


def test_growing_against_a_free_body_keeps_their_momentum():
    world = space()
    grower, other = world.add_body(pc.Sphere(0.5), mass=1), world.add_body(pc.Sphere(0.5), position=(1, 0, 0), mass=3)
    grower.resize([0, 1], [1, 3])
    run(world, 1)
    assert [grower.linear_velocity[0], other.linear_velocity[0]] == pytest.approx([-0.75, 0.25], abs=0.02)


def test_a_free_body_grows_about_its_center_of_mass_and_a_kinematic_one_about_its_origin():
    world, shape = space(), pc.Box((1, 1, 1), center=(0, 0, 2))
    free, held = world.add_body(shape), world.add_body(shape, position=(9, 0, 0), kind="kinematic")
    for body in free, held:
        body.resize([0, 1], [1, 2])
    assert world.run_until_rest()
    assert center(free) == pytest.approx((0, 0, 2))
    assert center(held) == pytest.approx((9, 0, 4))


def test_a_heap_that_pops_in_from_nothing_comes_to_rest_apart():
    rng, world = np.random.default_rng(0), with_floor()
    bodies = world.add_bodies(CUBE, positions=rng.uniform((-1, -1, 0.1), (1, 1, 1), (12, 3)))
    for body in bodies:
        body.resize(rng.uniform(0, 0.5) + np.array([0, 1]), [0.01, 0.8])
    assert world.run_until_rest(20)
    assert world.contacts()["separation"].min() > -0.016
    assert bodies.positions[:, 2].min() == pytest.approx(0.4, abs=0.005)


@pytest.mark.parametrize(
    ("scales", "message"), [([1, 0], "1e-4"), ([1, -1], "1e-4"), ([1, 2, 3, 4], "shape"), ([(1, 1)] * 2, "shape")]
)
def test_bad_scales_are_refused_and_change_nothing(scales, message):
    body = space().add_body(CUBE, name="crate")
    with pytest.raises(pc.InvalidValueError, match=f"crate.*{message}"):
        body.resize([0, 1], scales)
    assert body.scale_keys is None


def test_a_dynamic_mesh_that_deforms_lifts_itself():
    world, shape = with_floor(), torus()
    body = world.add_body(shape, position=(0, 0, 0.18))
    given = shape._given_vertices
    body.deform([0.5, 1.5], [given, given * (1, 1, 3)])
    run(world, 3)
    assert body.position[2] == pytest.approx(3 * given[:, 2].max(), abs=0.003)


def test_a_child_keeps_its_place_on_a_tumbling_parent():
    world = pc.World()
    parent = world.add_body(pc.Sphere(0.5), linear_velocity=(3, 0, 5), angular_velocity=(1, 2, 3))
    child = world.add_body(CUBE, kind="kinematic")
    child.follow([0, 1], [(2, 0, 0), (2, 1, 0)], about((0, 0, 1), 1), parent=parent)
    world.step()
    for _ in range(59):
        world.step()
        assert child.position == pytest.approx(parent.position + matrix(parent.rotation) @ (2, world.time, 0), abs=1e-3)
    assert matrix(child.rotation) == pytest.approx(matrix(parent.rotation) @ matrix(about((0, 0, 1), 1)), abs=1e-4)
    assert parent.position[2] == pytest.approx(5 - G / 2, abs=1e-3)


def test_a_child_carries_a_load_and_then_sleeps_with_its_parent():
    world = with_floor()
    cart = world.add_body(CUBE, position=(0, 0, 0.5), linear_velocity=(2, 0, 0), friction=0.1)
    tray = world.add_body(grid(2, 2), kind="kinematic")
    tray.follow([0], [(0, 0, 1)], parent=cart)
    load = world.add_body(pc.Box((0.2,) * 3), position=(0, 0, 1.6), linear_velocity=(2, 0, 0))
    assert world.run_until_rest(5)
    assert load.position == pytest.approx(cart.position + np.array([0, 0, 1.1]), abs=0.03)
    assert cart.position[0] > 0.8


def test_a_body_cannot_be_its_own_ancestor():
    world = space()
    one, other = (world.add_body(CUBE, kind="kinematic") for _ in range(2))
    one.follow([0], [(2, 0, 0)], parent=other)
    with pytest.raises(pc.InvalidValueError, match="own ancestor"):
        other.follow([0], [(2, 0, 0)], parent=one)


def test_a_bumper_throws_a_ball_back_faster():
    world = space()
    world.add_body(CUBE, kind="static", restitution=1, bounce_gain=3)
    ball = world.add_body(pc.Sphere(0.1), position=(2, 0, 0), linear_velocity=(-4, 0, 0), restitution=0.5)
    assert not world.simulate(24).report.problems
    assert ball.linear_velocity[0] == pytest.approx(6, rel=0.01)


def test_a_child_jumps_with_a_parent_that_is_placed():
    world = space()
    parent, child = world.add_body(CUBE), world.add_body(CUBE, kind="kinematic")
    child.follow([0], [(0, 2, 0)], parent=parent)
    crate = world.add_body(CUBE, position=(5, 2, 0))
    world.step()
    parent.position = 10, 0, 0
    world.step()
    assert child.position == pytest.approx((10, 2, 0))
    assert not crate.linear_velocity.any()
