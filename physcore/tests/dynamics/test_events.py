"""Events, filters and support."""

import dataclasses
from collections import Counter

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, about, add_pile, grid, run, space, with_floor


@pytest.mark.parametrize("restitution", [0, 0.5])
@pytest.mark.parametrize("shape", [pc.Sphere(0.5), CUBE])
@pytest.mark.parametrize("height", [2, 2.03, 2.06, 2.09])
def test_landing_is_reported_with_its_point_speed_and_impulse(shape, restitution, height):
    world = with_floor(restitution=1)
    world.add_body(shape, position=(3, 4, height + 0.5), mass=2, restitution=restitution)
    events = world.simulate(50, fps=60).events
    [hit], speed = events.contact_begin, np.sqrt(2 * G * height)
    assert (hit["body_a"], hit["body_b"]) == (0, 1)
    assert hit["time"] == pytest.approx(speed / G, abs=1 / 55)
    assert [*hit["point"], *hit["normal"]] == pytest.approx([3, 4, 0, 0, 0, 1], abs=1e-3)
    assert hit["speed"] == pytest.approx(speed, rel=0.01)
    assert hit["impulse"] == pytest.approx(2 * speed * (1 + restitution), rel=0.03)
    assert events.contact_end["speed"] == pytest.approx([speed / 2] if restitution else [], rel=0.1)


def test_resting_contact_outlasts_sleep_and_ends_on_removal():
    world = pc.World()
    box = world.add_body(CUBE, position=(0, 0, 0.5))
    floor = world.add_body(grid(8, 4), kind="static")
    events = world.simulate(48).events
    assert (len(events.contact_begin), len(events.contact_end), events.sleep["body"].tolist()) == (1, 0, [0])
    assert events.contact_begin["normal"][0] == pytest.approx([0, 0, -1])
    assert box.is_supported()
    world.remove_body(floor)
    assert not box.is_supported()
    world.step()
    assert world.events.contact_end[["body_a", "body_b"]].tolist() == [(0, 1)]
    assert world.events.wake["body"].tolist() == [0]
    assert np.isfinite(world.events.contact_end["point"]).all()


def test_events_are_in_a_fixed_order_and_begins_alternate_with_ends():
    def events(threads):
        world = with_floor(threads=threads, restitution=0.3)
        add_pile(world, 600, restitution=0.3)
        world.add_area(pc.Area(pc.Sphere(3)))
        return world.simulate(60).events

    one, four = events(1), events(4)
    assert all(getattr(one, f.name).tobytes() == getattr(four, f.name).tobytes() for f in dataclasses.fields(one))
    begins, ends = (rows[["time", "body_a", "body_b"]].tolist() for rows in (one.contact_begin, one.contact_end))
    assert begins == sorted(begins)
    assert len(ends) > 1000
    balance = Counter()
    for time in np.unique(np.concatenate([one.contact_begin["time"], one.contact_end["time"]])):
        balance.update((a, b) for t, a, b in begins if t == time)
        balance.subtract((a, b) for t, a, b in ends if t == time)
        assert set(balance.values()) <= {0, 1}


def test_recording_can_leave_events_out():
    world = with_floor()
    world.add_body(CUBE, position=(0, 0, 1))
    assert len(world.simulate(24, events=False).events.contact_begin) == 0


def test_support_comes_from_below_only():
    world = pc.World()
    world.add_body(pc.Box((9, 9, 1), center=(0, 0, -0.5)), rotation=about((0, 1, 0), 0.4), kind="static", friction=1)
    on_ramp = world.add_body(pc.Box((1, 1, 1), center=(0, 0, 0.5)), rotation=about((0, 1, 0), 0.4))
    on_ceiling = world.add_body(pc.Sphere(0.5), position=(0, 3, -1.63), gravity_scale=0, linear_velocity=(0, 0, 0.1))
    falling = world.add_body(CUBE, position=(20, 0, 0))
    run(world, 0.5)
    assert [on_ramp.is_supported(), on_ramp.is_supported(0.3), on_ceiling.is_supported(), falling.is_supported()] == [
        True,
        False,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("layers", "mask", "collide"), [(1, 2**32 - 1, True), (2**31, 1, True), (2, 1, False), (1, 2, False), (3, 3, True)]
)
def test_each_must_be_in_the_other_s_mask(layers, mask, collide):
    world = with_floor()
    world.bodies[0].mask = 2**31 + 1
    body = world.add_body(CUBE, position=(0, 0, 0.5), layers=layers, mask=mask)
    run(world, 1)
    assert (body.position[2] > 0, body.layers) == (collide, layers)


def test_changing_a_mask_drops_a_sleeper():
    world = with_floor()
    body = world.add_body(CUBE, position=(0, 0, 0.5))
    run(world, 2)
    world.bodies[0].mask = 0
    run(world, 1)
    assert body.linear_velocity[2] == pytest.approx(-G, abs=1e-3)


def test_one_pair_can_be_excepted_and_restored():
    world = space()
    ball = world.add_body(pc.Sphere(0.2), linear_velocity=(3, 0, 0), restitution=1)
    ghost, _ = world.add_bodies(CUBE, positions=[(2, 0, 0), (4, 0, 0)], kind="static", restitution=1)
    world.set_collision(ball, ghost, False)
    run(world, 1)
    world.set_collision(ghost, ball, True)
    events = world.simulate(10).events
    assert events.contact_begin["body_b"].tolist() == [2, 1]
    assert len(world.joints) == 0
