"""Emitters, and bodies with a birth and a death."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import physcore as pc

from ..kit import rock

BALL = pc.Sphere(0.05)


def lives(recording):
    """The first row of each body, and how many it has."""
    exists = np.isfinite(recording.positions).all(axis=2)
    assert (exists == np.isfinite(recording.rotations).all(axis=2)).all()
    return exists.argmax(axis=0), exists.sum(axis=0)


def test_a_stream_is_even_and_each_body_lives_for_its_lifetime():
    world = pc.World()
    emitter = world.add_emitter(pc.Emitter(BALL, linear_velocity=(20, 0, 0), rate=150, lifetime=0.5, friction=0.25))
    recording = world.simulate(60, 60)
    assert len(emitter.bodies) == recording.positions.shape[1] == len(recording.shapes) == 150
    ages = 1 - np.arange(80, 151) / 150
    flights = np.column_stack([20 * ages, 0 * ages, -9.81 / 2 * ages**2])
    assert recording.positions[-1, 79:] == pytest.approx(flights, abs=1e-3)
    firsts, lengths = lives(recording)
    assert firsts.tolist() == np.ceil(np.arange(1, 151) * 60 / 150 - 1e-9).tolist()
    assert set(lengths[:70]) <= {29, 30}
    assert emitter.bodies[-1].friction == 0.25
    assert emitter.bodies[0].is_removed
    assert not recording.report.problems


def test_a_keyed_rate_makes_its_integral_and_a_limit_ends_it():
    world = pc.World(gravity=(0, 0, 0))
    keyed, limited = (world.add_emitter(pc.Emitter(BALL, region=pc.Box((9, 9, 9)), seed=i)) for i in range(2))
    world.animate(keyed, "rate", [0, 1, 1.5], [0, 80, 0])
    limited.limit = 7
    assert world.run_until_rest(5)
    assert (len(keyed.bodies), len(limited.bodies)) == (60, 7)


@pytest.mark.parametrize("seed", range(3))
def test_no_body_is_born_in_another(seed):
    world, rng = pc.World(gravity=(0, 0, 0)), np.random.default_rng(seed)
    world.add_body(pc.Sphere(0.3), kind="static")
    shapes = [pc.Sphere(radius) for radius in rng.uniform(0.04, 0.12, 3)]
    emitter = world.add_emitter(pc.Emitter(shapes, region=pc.Box((1, 1, 1)), rate=1e5, size_variation=0.3, seed=seed))
    recording = world.simulate(3)
    births = emitter.births
    radii = np.array([0.3, *(np.array([shape.radius for shape in shapes])[births["shape"]] * births["scale"])])
    assert radii[1:] == pytest.approx([body.shape.radius for body in emitter.bodies])
    assert len(radii) > 30
    assert (pdist(world.positions) > pdist(radii[:, None], lambda a, b: (a + b)[0]) - 1e-6).all()
    assert np.abs(world.positions).max() <= 0.5
    assert emitter.waiting > 0
    assert [finding.topic for finding in recording.report.problems] == ["blocked_emitter"]


def test_births_wait_while_their_place_is_taken_and_none_is_lost():
    world = pc.World()
    plug = world.add_body(pc.Box((1, 1, 1)), kind="static")
    emitter = world.add_emitter(pc.Emitter(BALL, linear_velocity=(0, 0, -3), rate=10, limit=10))
    world.simulate(24)
    assert (len(emitter.bodies), emitter.waiting) == (0, 10)
    world.remove_body(plug)
    world.simulate(24)
    assert (len(emitter.bodies), emitter.waiting) == (10, 0)


def test_a_fast_stream_does_not_start_beyond_a_wall():
    world = pc.World(gravity=(0, 0, 0))
    world.add_body(pc.Box((0.01, 90, 90)), position=(0.3, 0, 0), kind="static", restitution=1, friction=0)
    emitter = world.add_emitter(pc.Emitter(BALL, linear_velocity=(60, 60, 0), rate=47, restitution=1, friction=0))
    world.simulate(12)
    assert len(emitter.bodies) > 15
    assert emitter.bodies.positions[:, 0].max() < 0.3


def test_velocities_fill_their_cone_evenly():
    world = pc.World(gravity=(0, 0, 0))
    variations = {"spread": 0.4, "speed_variation": 0.25, "spin_variation": 3, "random_rotation": True}
    emitter = pc.Emitter(
        BALL, rotation=(1, 0, 1, 0), linear_velocity=(0, 0, 4), rate=1e9, limit=2000, mask=0, **variations
    )
    world.add_emitter(emitter)
    world.step()
    velocities = emitter.bodies.linear_velocities
    speeds = np.linalg.norm(velocities, axis=1)
    shares = (1 - velocities[:, 0] / speeds) / (1 - math.cos(0.4))
    for values in (shares, (speeds - 3) / 2, np.linalg.norm(emitter.bodies.angular_velocities, axis=1) / 3):
        assert np.quantile(values, [0, 0.25, 0.5, 0.75, 1]) == pytest.approx([0, 0.25, 0.5, 0.75, 1], abs=0.04)
    assert np.square(emitter.bodies.rotations).mean(axis=0) == pytest.approx([0.25] * 4, abs=0.02)


def test_bodies_leave_the_surface_of_the_body_that_it_rides_on():
    world, ball = pc.World(gravity=(0, 0, 0)), pc.Sphere(1)
    carrier = world.add_body(ball, kind="kinematic", linear_velocity=(3, 0, 0))
    emitter = pc.Emitter(BALL, region=ball, on_surface=True, normal_speed=2, body=carrier, rate=60)
    world.add_emitter(emitter)
    world.simulate(12)
    away, relative = emitter.bodies.positions - carrier.position, emitter.bodies.linear_velocities - (3, 0, 0)
    assert len(away) == 30
    assert (away * relative).sum(axis=1) / np.linalg.norm(away, axis=1) == pytest.approx(2, abs=0.1)
    world.remove_body(carrier)
    world.simulate(12)
    assert len(emitter.bodies) == 30


def test_a_body_touches_nothing_outside_its_life():
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    shelf = world.add_body(pc.Box((2, 2, 0.2)), position=(0, 0, 1), kind="static", birth_time=1, death_time=2)
    early, late = (world.add_body(BALL, position=(x, 0, 2), birth_time=time) for x, time in ((0, 0), (0.5, 1)))
    assert world.ray_cast((-0.5, 0, 5), (0, 0, -1)).body.index == 0
    assert np.isnan(world.positions[[1, 3]]).all()
    assert (late.birth_time, early.birth_time) == (1, None)
    with pytest.raises(pc.InvalidValueError, match="body 3 is not born yet"):
        world.add_joint(pc.BallJoint(early, late, anchor=(0, 0, 2)))
    recording = world.simulate(72)
    assert [each.tolist() for each in lives(recording)] == [[0, 24, 0, 24], [73, 24, 73, 49]]
    assert recording.positions[47, 2:, 2] == pytest.approx([0.05, 1.15], abs=0.005)
    assert shelf.is_removed
    assert late.position[2] == pytest.approx(0.05, abs=0.005)


def test_the_seed_decides_the_result():
    def run(seed, threads):
        world = pc.World(threads=threads)
        world.add_body(pc.Plane(), kind="static")
        shape = rock(np.random.default_rng(0))
        world.add_emitter(pc.Emitter(shape, position=(0, 0, 3), region=pc.Sphere(2), rate=40, seed=seed))
        return world.simulate(24).positions[-1]

    assert np.array_equal(run(1, 1), run(1, 2))
    assert np.abs(run(1, 1)[:9] - run(2, 1)[:9]).max() > 0.1


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"shapes": []}, "shapes is"),
        ({"shapes": pc.Plane()}, "any shape but a Plane"),
        ({"rate": -1}, "rate is -1"),
        ({"spread": 30}, "radians"),
        ({"fiction": 1}, "did you mean 'friction'"),
        ({"mass": 1, "density": 1}, "give only one"),
        ({"region": pc.TriangleMesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)])}, "not closed"),
    ],
)
def test_bad_input_names_the_emitter(keywords, message):
    with pytest.raises(pc.PhyscoreError, match=f"Emitter 'spout'.*{message}"):
        pc.Emitter(**{"shapes": BALL, "name": "spout"} | keywords)


def test_a_recording_that_would_be_too_large_is_refused_at_once():
    world = pc.World()
    world.add_emitter(pc.Emitter(BALL, rate=1e6))
    with pytest.raises(pc.InvalidValueError, match="poses"):
        world.simulate(250)
    assert world.time == 0


def test_real_time_shows_compounds_from_their_births():
    world, pair = pc.World(), pc.Compound([pc.Part(BALL), pc.Part(BALL, (0.1, 0, 0))])
    world.add_emitter(pc.Emitter(pair, rate=30, linear_velocity=(20, 0, 0), lifetime=0.1))
    clock = pc.RealTime(world)
    for _ in range(40):
        clock.advance(0.011)
        assert np.array_equal(np.isnan(clock.positions), np.isnan(world.positions))
    assert len(world.bodies) == 13


@pytest.mark.parametrize("barrier", ["plate", "cloth"])
def test_no_birth_starts_beyond_what_is_in_its_way(barrier):
    world = pc.World(gravity=(0, 0, 0))
    if barrier == "plate":
        world.add_body(pc.Box((9, 9, 0.01)), position=(0, 0, 0.1), mass=1e4)
    else:
        vertices, triangles = pc.sheet(1, 9)
        world.add_soft_body(pc.SoftBody(vertices, triangles, position=(0, 0, 0.1), pins=range(len(vertices))))
    gun = world.add_emitter(pc.Emitter(pc.Sphere(0.01), rate=17, linear_velocity=(0, 0, 15), spread=0.5, lifetime=0.04))
    heights = world.simulate(60, 60).positions[:, gun.bodies.indices, 2]
    assert heights.shape[1] == 17
    assert np.nanmax(heights) < 0.1


def test_a_keyed_position_gives_an_even_stream_with_its_velocity():
    world = pc.World(gravity=(0, 0, 0))
    emitter = world.add_emitter(pc.Emitter(pc.Sphere(0.002), rate=200, linear_velocity=(0, 2, 0)))
    world.animate(emitter, "position", [0, 9], [(0, 0, 0), (90, 0, 0)])
    world.simulate(24)
    assert emitter.bodies.positions == pytest.approx(np.array([(10, 0.01 * i, 0) for i in range(200)[::-1]]), abs=1e-5)


def test_births_keep_to_their_locks():
    world = pc.World()
    emitter = world.add_emitter(pc.Emitter(BALL, rate=7, linear_velocity=(5, 1, 1), lock_position=(False, True, True)))
    world.simulate(24)
    assert not emitter.bodies.positions[:, 1:].any()


def test_a_scaled_region_emits_from_its_new_surface_along_its_new_normals():
    world, axes = pc.World(gravity=(0, 0, 0)), np.array([3, -1, 0.5])
    emitter = pc.Emitter(pc.Sphere(0.001), region=pc.Sphere(1), on_surface=True, normal_speed=0.01, rate=600)
    world.add_emitter(emitter).scale = axes
    world.simulate(2)
    places = emitter.bodies.positions
    assert np.linalg.norm(places / axes, axis=1) == pytest.approx([1] * 50, abs=0.03)
    normals = places / axes**2 / np.linalg.norm(places / axes**2, axis=1, keepdims=True)
    assert (emitter.bodies.linear_velocities * normals).sum(axis=1) == pytest.approx([0.01] * 50, rel=0.1)
