"""Soft bodies against themselves and each other. `crossing.py` is the judge."""

from itertools import pairwise

import numpy as np
import pytest

import physcore as pc
from physcore._engine.runtime.vectors import Vec
from physcore._engine.soft.self_collision import closest

from ..crossing import crossings_in
from ..fabrics import center_of, globe, hammock, momentum_of, rag, scrap, soft_bits, strain_of
from ..kit import G, about, rock, run, space, with_floor

CLOTH = pc.SoftBody.PRESETS["cloth"]


def most_crossings(world, steps):
    return max((world.step(), crossings_in(world))[1] for _ in range(steps))


@pytest.mark.parametrize("is_edges", [False, True])
def test_closest_points_are_as_near_as_any_on_a_fine_grid(is_edges):
    points = np.random.default_rng(0).normal(size=(4, 3, 300))
    points[3, :, :100] = points[2, :, :100] + 0.7 * (points[1] - points[2 - 2 * is_edges])[:, :100]  # parallel, or flat
    corners = closest.Corners(*(Vec(*each) for each in points))
    weights = closest.edge_edge_weights(corners, 1e-14) if is_edges else closest.vertex_face_weights(corners)
    found = np.linalg.norm(closest.blend(corners, weights), axis=0)
    (a, b, c, d), (s, t) = points[..., None], np.indices((61, 61)).reshape(2, -1) / 60
    offsets = a + (b - a) * s - c - (d - c) * t if is_edges else a - b - (c - b) * s * (1 - t) - (d - b) * t
    sampled = np.linalg.norm(offsets, axis=0).min(axis=1)
    assert (found <= sampled + 1e-9).all()
    assert (found > sampled - 0.05).all()


def dropped(seed, **settings):
    """One to three uneven sheets, at any scale and speed, on to a ball on the floor."""
    rng = np.random.default_rng(seed)
    size, speed = 10 ** rng.uniform(-1, 1), rng.choice([0, 5, 40])
    world = with_floor()
    world.add_body(pc.Sphere(0.15 * size), position=(0, 0, 0.15 * size), kind="static")
    for i in range(1 + seed % 3):
        place, fall = (0, 0, size * (1.1 + 1.5 * i)), (0, 0, -speed * np.sqrt(size) * (1 + i))
        turn = about((1, rng.normal(), 0), rng.uniform(1.2, 1.5))
        mesh, mass = scrap(rng, 13, size), size**2 * 10 ** rng.uniform(-1, 0)
        sheet = pc.SoftBody(*mesh, position=place, rotation=turn, linear_velocity=fall, mass=mass, **settings)
        world.add_soft_body(sheet)
    return world


@pytest.mark.parametrize("seed", range(6))
def test_random_drops_never_cross(seed):
    assert most_crossings(dropped(seed), 70) == 0


def test_such_a_drop_crosses_once_self_collision_is_off():
    assert most_crossings(dropped(0, self_collision=False), 70) > 10


@pytest.mark.parametrize("seed", range(3))
def test_random_twists_never_cross(seed):
    rng, world = np.random.default_rng(seed), pc.World(settings=pc.Settings(quality="draft"))
    vertices, triangles = pc.sheet((1, rng.uniform(0.25, 0.4)), (25, 8))
    held, turned = vertices[:, 0] == -0.5, vertices[:, 0] == 0.5
    vertices[~held & ~turned] += rng.uniform(-0.008, 0.008, (23 * 8, 3))
    towel, times = world.add_soft_body(pc.SoftBody(vertices, triangles, pins=held)), np.linspace(0, 1, 61)[:, None]
    angles, arms = 2 * np.pi * rng.uniform(3, 5) * times, vertices[turned, 1]
    towel.follow(
        turned, times[:, 0], np.stack([0.5 - 0.2 * times + 0 * arms, np.cos(angles) * arms, np.sin(angles) * arms], 2)
    )
    assert most_crossings(world, 70) == 0
    assert np.ptp(towel.vertices[abs(vertices[:, 0]) < 0.05, 1]) < 0.1  # it is wrung into a rope


@pytest.mark.parametrize("speed", [3, 300])
def test_a_sheet_that_is_thrown_at_two_others_takes_them_along_and_keeps_momentum(speed):
    world, rng = space(settings=pc.Settings(quality="draft")), np.random.default_rng(0)
    for height, velocity in (0.5, -speed), (0, 0), (-0.3, 0):
        turn = about(rng.normal(size=3), 0.15)
        world.add_soft_body(
            pc.SoftBody(*scrap(rng), position=(0, 0, height), rotation=turn, mass=1, linear_velocity=(0, 0, velocity))
        )
    assert most_crossings(world, 30) == 0
    momenta = np.array([momentum_of(soft) for soft in world.soft_bodies]) / speed
    assert momenta.sum(axis=0) == pytest.approx((0, 0, -1), abs=2e-3)
    assert momenta[:, 2] == pytest.approx([-1 / 3] * 3, abs=0.15)


def test_layers_rest_a_thickness_apart_and_sleep_and_wake_together():
    world = with_floor()
    sheets = [
        rag(
            world,
            8 + i,
            1 - 0.2 * i,
            position=(0, 0, 0.05 + 0.05 * i),
            rotation=about((0, 0, 1), 0.1 * i),
            thickness=0.01,
        )
        for i in range(3)
    ]
    assert world.run_until_rest(5)
    for i, sheet in enumerate(sheets):
        assert sheet.vertices[:, 2] == pytest.approx([0.005 + 0.01 * i] * len(sheet.vertices), abs=0.0025)
    ball = world.add_soft_body(pc.SoftBody(*globe(0.1, 1), position=(0, 0, 0.5), volume=1, mass=0.2))
    assert most_crossings(world, 40) == 0
    assert ball.vertices[:, 2].min() > 0.025
    world.remove_soft_body(ball)
    assert world.run_until_rest(5)
    world.remove_soft_body(sheets[1])
    run(world, 0.3)
    assert center_of(sheets[2])[2] == pytest.approx(0.015, abs=0.002)


def test_a_hammocks_pins_carry_the_cushion_in_it():
    world = pc.World()
    net = hammock(world, 10, mass=2)
    world.add_soft_body(pc.SoftBody(*globe(0.3, 1), position=(0, 0, 1.35), volume=1, mass=5, air_resistance=3))
    run(world, 3)
    assert net.pin_forces[:, 2].sum() == pytest.approx(7 * G, rel=0.02)


@pytest.mark.parametrize(("degrees", "slides"), [(25, False), (30, True)])
def test_friction_between_sheets_is_coulombs(degrees, slides):
    angle = np.radians(degrees)
    world = pc.World(gravity=(G * np.sin(angle), 0, -G * np.cos(angle)))
    rag(world, 14, 3, pins=range(196), thickness=0.004)
    top = rag(world, 6, 0.5, position=(-1, 0, 0.004), rotation=about((0, 0, 1), 0.3), thickness=0.004)
    run(world, 1.5)
    expected = 1.5 * G * (np.sin(angle) - 0.5 * np.cos(angle)) * slides
    assert momentum_of(top)[0] / top.mass == pytest.approx(expected, abs=0.03)


def test_what_starts_crossed_is_named_and_comes_to_rest():
    world = with_floor()
    rag(world, position=(0, 0, 0.4), rotation=about((1, 0.2, 0), 0.6), name="sail", **CLOTH)
    rag(world, 15, position=(0, 0, 0.4), name="flag", **CLOTH)
    rag(world, position=(0, 0, 0.8), **CLOTH)
    [crossing] = world.soft_crossings()
    assert crossing.soft_bodies == (0, 1)
    assert crossing.point[2] == pytest.approx(0.4)
    recording = world.simulate(240, 60, until_rest=True)
    [problem] = recording.report.problems
    assert (problem.topic, problem.frame, problem.value) == ("crossed", 0, crossing.edges)
    assert sorted(problem.soft_bodies) == [0, 1]
    assert "'flag' passes through 'sail'" in problem.text
    assert max(abs(np.diff(each, axis=0)).max() for each in recording.vertices) * 60 < 5
    assert world.is_at_rest


def test_an_open_seam_is_not_crossed_and_a_copy_in_the_same_place_goes_on_top():
    vertices, triangles = pc.sheet(1, 6)
    halves = np.vstack([vertices, np.add(vertices, (1, 0, 0))]), np.vstack([triangles, triangles + 36])
    world = with_floor()
    twins = [world.add_soft_body(pc.SoftBody(*halves, position=(0, 0, 0.1), thickness=0.01)) for _ in range(2)]
    assert not world.soft_crossings()
    assert world.run_until_rest(3)
    for twin, height in zip(twins, (0.005, 0.015), strict=True):
        assert twin.vertices == pytest.approx(twin.rest_vertices + np.array([0, 0, height - 0.1]), abs=0.004)


def test_a_heavy_crate_lands_on_layers_without_tearing_at_them():
    world = with_floor()
    for i in range(4):
        rag(world, 10, position=(0, 0, 0.01 + 0.01 * i), rotation=about((0, 0, 1), 0.3 * i), mass=0.3, thickness=0.004)
    crate = world.add_body(pc.Box((0.5, 0.5, 0.5)), position=(0, 0, 1), mass=300)
    assert most_crossings(world, 40) == 0
    assert world.run_until_rest(10)
    assert abs(crate.position[:2]).max() < 0.003
    assert crate.position[2] - 0.25 == pytest.approx(0.012, abs=0.004)
    assert max(map(strain_of, world.soft_bodies)) < 0.05


def test_the_bits_depend_on_neither_threads_nor_far_sheets_nor_a_snapshot(tmp_path):
    def heap(threads, has_company=False):
        world = with_floor(threads=threads)
        for resolution, height in (34, 0.55), (20, 1.6):
            turn = about((1, 0.2, 0), 1.45)
            rag(world, resolution, position=(0, 0, height), rotation=turn, stiffness=0.35, linear_velocity=(0, 0, -3))
        if has_company:
            rag(world, position=(40, 0, 1), rotation=about((1, 0, 0), 1.4), linear_velocity=(0, 0, -20))
        soft_bits(world, 22)
        return world

    def bits(world):
        soft_bits(world, 4)
        return [soft.vertices.tobytes() for soft in world.soft_bodies[:2]]

    (world := heap(1)).snapshot().save(tmp_path / "heap.snapshot")
    assert world._storage.tables.head["soft"]["kept_self_contact_count"] > 20
    assert bits(world) == bits(heap(2)) == bits(heap(3, True)) == bits(pc.load(tmp_path / "heap.snapshot"))


def test_a_row_of_slivers_does_not_collide_with_its_neighbours():
    world, (vertices, triangles) = with_floor(), pc.sheet(1, 21)
    vertices[10::21, 0] = vertices[9::21, 0] + 1e-4
    world.add_body(pc.Sphere(0.2), position=(0, 0, 0.2), kind="static")
    sheet = world.add_soft_body(pc.SoftBody(vertices, triangles, position=(0, 0, 0.6), **pc.SoftBody.PRESETS["cotton"]))
    assert max((world.step(), sheet.substeps)[1] for _ in range(50)) <= 128


@pytest.mark.parametrize("seed", [0, 1, 23, 36, 51, 87, 390])
def test_a_flag_on_a_whirling_chain_never_crosses(seed):
    """Its pins turn fast, so an impact zone that holds several cannot move by one path, and they lag their link."""
    world, rng = pc.World(), np.random.default_rng(seed)
    hammock(world, 30, size=10, height=0, mass=20)
    start, throw = np.array([-2, 0, rng.uniform(0.5, 0.9)]), rng.uniform(40, 140) * np.array([1, 0, -1])
    places = start + np.outer(range(4), (0, 0.2, 0))
    links = [world.add_body(rock(rng, 0.06), position=place, mass=0.1, linear_velocity=throw) for place in places]
    for one, other in pairwise(links):
        world.add_joint(pc.BallJoint(one, other, anchor=(one.position + other.position) / 2))
    vertices, triangles = pc.sheet(0.25, 5)
    vertices = vertices + rng.normal(0, 0.002, vertices.shape) + places[3] + (0, 0.25, 0)
    world.add_soft_body(pc.SoftBody(vertices, triangles, mass=0.01, linear_velocity=throw)).pin(range(5), links[3])
    assert most_crossings(world, 4) == 0
