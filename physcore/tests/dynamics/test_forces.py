"""Fields, areas, and the materials that push: against mechanics."""

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, about, run, slope, space, with_floor

BALL = pc.Sphere(0.1)


def force_at(field, position, **properties):
    world = space(timestep=1e-3)
    body = world.add_body(BALL, position=position, mass=2, **properties)
    world.add_field(field)
    world.step()
    return body.linear_velocity * 2 / 1e-3


@pytest.mark.parametrize(
    ("field", "force"),
    [
        (lambda: pc.Wind(6, axis=(0, -2, 0)), (0, -6, 0)),
        (lambda: pc.Wind(6, axis=(0, 0, -1), per_mass=True), (0, 0, -12)),
        (lambda: pc.Wind(6, rotation=about((0, 1, 0), np.pi / 2)), (6, 0, 0)),
        (lambda: pc.Radial(-10), (-6, 0, -8)),
        (lambda: pc.Radial(10, position=(3, 0, 0), falloff=2), (0, 0, 10 / 25)),
        (lambda: pc.Radial(10, position=(3, 0, 0), falloff=2, min_distance=2, falloff_scale=2), (0, 0, 10 / 4)),
        (lambda: pc.Radial(10, max_distance=4.9), (0, 0, 0)),
        (lambda: pc.Radial(10, mask=0b10), (0, 0, 0)),
        (lambda: pc.Radial(10, enabled=False), (0, 0, 0)),
        (lambda: pc.Vortex(2, inflow=1), (-3, 6, 0)),
        (lambda: pc.Harmonic(2, rest_length=2.5), (-3, 0, -4)),
    ],
)
def test_field_forces(field, force):
    assert force_at(field(), (3, 0, 4)) == pytest.approx(force, abs=1e-4)


@pytest.mark.parametrize(
    ("drag", "speed"), [({"strength": 4}, G / 2), ({"quadratic": 0.5}, (4 * G) ** 0.5), ({"strength": 4e4}, G / 2e4)]
)
def test_terminal_speed(drag, speed):
    world = pc.World()
    body = world.add_body(BALL, mass=2)
    world.add_field(pc.Drag(**drag))
    run(world, 6)
    assert body.linear_velocity[2] == pytest.approx(-speed, rel=1e-3)


def test_harmonic_field_keeps_frequency_and_amplitude():
    world = space()
    world.add_body(BALL, position=(1, 0, 0), mass=2)
    world.add_field(pc.Harmonic(2 * np.pi**2))
    recording = world.simulate(200, fps=10)
    assert recording.positions[:, 0, 0] == pytest.approx(np.cos(np.pi * recording.times), abs=0.02)


def test_turbulence_has_its_strength_and_follows_its_seed():
    def gusts(seed):
        world = space(timestep=1e-3)
        world.add_bodies(BALL, positions=np.indices((12, 12, 12)).reshape(3, -1).T * 3.1, mass=1)
        world.add_field(pc.Turbulence(5, size=2, seed=seed))
        world.step()
        return world.linear_velocities / 1e-3

    assert np.sqrt((gusts(1) ** 2).sum(axis=1).mean()) == pytest.approx(5, rel=0.1)
    assert np.abs(gusts(1).mean(axis=0)).max() < 0.5
    assert (gusts(1) == gusts(1)).all()
    assert np.abs(gusts(1) - gusts(2)).mean() > 1


def test_a_rising_wind_wakes_what_it_reaches_and_removing_it_stops_it():
    world = with_floor()
    near, far = world.add_bodies(CUBE, positions=[(0, 0, 0.5), (0, 50, 0.5)], mass=1)
    wind = world.add_field(pc.Wind(1, axis=(1, 0, 0), max_distance=20))
    run(world, 2)
    assert near.is_sleeping
    wind.strength = 0.5 * G + 2
    run(world, 1)
    assert (near.linear_velocity[0], far.is_sleeping) == (pytest.approx(2, abs=0.03), True)
    world.remove_field(wind)
    run(world, 1)
    assert near.linear_velocity[0] == pytest.approx(0, abs=1e-4)


def test_gravity_scale():
    world = pc.World()
    world.add_bodies(BALL, positions=np.eye(3), gravity_scales=[0, 0.5, -2])
    run(world, 1)
    assert world.linear_velocities[:, 2] == pytest.approx([0, -G / 2, 2 * G], abs=1e-3)


@pytest.mark.parametrize("on_floor", [False, True])
def test_rolling_resistance_slows_a_ball_at_the_right_rate_and_stops_it(on_floor):
    world = with_floor()
    ball = world.add_body(BALL, position=(0, 0, 0.1), linear_velocity=(2, 0, 0), angular_velocity=(0, 20, 0))
    world.bodies[0 if on_floor else 1].rolling_resistance = 0.1
    run(world, 1)
    assert ball.linear_velocity[0] == pytest.approx(2 - 0.1 * G * 5 / 7, rel=0.01)
    run(world, 4)
    assert ball.is_sleeping


def test_rolling_resistance_holds_a_ball_on_a_gentle_slope():
    world = with_floor(gravity=slope(3))
    ball = world.add_body(BALL, position=(0, 0, 0.1), rolling_resistance=0.06)
    run(world, 3)
    assert ball.position[0] < 1e-3


def test_conveyor_brings_a_box_up_to_its_speed_in_its_own_axes():
    world = pc.World()
    belt = world.add_body(pc.Box((40, 40, 1)), kind="static", rotation=about((0, 0, 1), np.pi / 2))
    box = world.add_body(CUBE, position=(0, 0, 1))
    run(world, 2)
    belt.surface_velocity = (2, 0, 0)
    run(world, 0.2)
    assert box.linear_velocity == pytest.approx([0, 0.1 * G, 0], abs=0.02)
    run(world, 2)
    assert box.linear_velocity == pytest.approx([0, 2, 0], abs=1e-3)


def test_areas_replace_or_add_by_priority():
    world = pc.World()
    world.add_bodies(BALL, positions=[(x, 0, 0) for x in (0, 10, 20, 30, 100)], gravity_scales=[1, 1, 1, 2, 1])
    world.add_area(pc.Area(pc.Sphere(4), gravity=(0, 0, 1), priority=5))
    world.add_area(pc.Area(pc.Box((8, 8, 8)), position=(10, 0, 0), gravity=(1, 0, 0), mode="add", priority=5))
    world.add_area(pc.Area(pc.Box((80, 9, 9)), gravity=(0, 2, 0), priority=1))
    world.add_area(pc.Area(pc.Sphere(4), position=(20, 0, 0), linear_damping=2, priority=9))
    run(world, 1)
    expected = [(0, 0, 1), (1, 2, 0), (0, 1 - np.exp(-2), 0), (0, 4, 0), (0, 0, -G)]
    assert world.linear_velocities == pytest.approx(np.array(expected), abs=1e-3)


def test_point_gravity_holds_a_circular_orbit_and_a_box_on_a_planet():
    world = pc.World()
    world.add_body(pc.Sphere(5), kind="static")
    moon = world.add_body(BALL, position=(10, 0, 0), linear_velocity=(0, 5, 0))
    box = world.add_body(CUBE, position=(0, 0, -5.6))
    world.add_area(pc.Area(pc.Sphere(50), attraction=10, attraction_radius=5))
    run(world, 4 * np.pi)
    assert moon.position == pytest.approx([10, 0, 0], abs=0.1)
    assert box.position == pytest.approx([0, 0, -5.5], abs=2e-3)
    assert box.is_supported()


@pytest.mark.parametrize("shape", [BALL, pc.Box((0.2, 0.2, 0.2))])
@pytest.mark.parametrize("speed", [1, 300])
def test_thin_area_reports_one_entry_and_one_exit(shape, speed):
    world = space()
    world.add_bodies(shape, positions=[(-2, 0, 0), (-2, 1.11, 0)], linear_velocity=(speed, 0, 0))
    world.add_area(pc.Area(pc.Sphere(1), position=(0, 0, 9)))
    world.add_area(pc.Area(pc.Box((0.02, 2, 2))))
    events = world.simulate(200, fps=60).events
    assert events.area_enter.tolist() == [(pytest.approx(1.89 / speed, abs=1 / 59), 1, 0)]
    assert events.area_exit.tolist() == [(pytest.approx(2.11 / speed, abs=2 / 59), 1, 0)]
    assert world.linear_velocities[:, 0] == pytest.approx(speed)


def test_sleeper_stays_in_an_area_until_either_goes():
    world = with_floor()
    first, second = world.add_bodies(CUBE, positions=[(0, 0, 0.5), (2, 0, 0.5)])
    area = world.add_area(pc.Area(pc.Sphere(3)))
    events = world.simulate(48).events
    assert (first.is_sleeping, list(area.bodies), len(events.area_exit)) == (True, [first, second], 0)
    world.remove_body(first)
    world.step()
    assert world.events.area_exit["body"].tolist() == [1]
    area.position = (50, 0, 0)
    world.step()
    assert (world.events.area_exit["body"].tolist(), len(area.bodies)) == ([2], 0)
