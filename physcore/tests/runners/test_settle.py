"""Settling leaves poses at rest, and nothing else changed."""

import numpy as np
import pytest

import physcore as pc

from .. import meshes
from ..fabrics import hammock, rag
from ..kit import CUBE, about, add_pile, run, with_floor


def test_bouncy_things_come_to_rest_and_keep_their_settings():
    world = with_floor(restitution=1, sleeping=False)
    pile = add_pile(world, 30, restitution=1, linear_velocity=(9, 0, 0))
    settled = pc.settle(world)
    assert (settled.at_rest, len(settled.fallen), world.sleeping) == (True, 0, False)
    assert (set(pile.restitutions), set(pile.linear_dampings), set(pile.rolling_resistances)) == ({1}, {0}, {0})
    assert not pile.linear_velocities.any()
    assert np.abs(pile.positions).max() < 6
    assert world.contacts()["separation"].min() > -0.005


def test_a_tilted_cube_ends_flat_and_stays():
    world = with_floor()
    cube = world.add_body(CUBE, position=(0, 0, 3), rotation=about((1, 2, 0), 0.5), release_time=99)
    assert pc.settle(world).at_rest
    place = cube.position
    run(world, 1)
    assert (place[2], *cube.position) == pytest.approx((0.5, *place), abs=2e-3)


def test_what_misses_the_floor_goes_back_but_what_hangs_below_it_stays():
    world = with_floor(side=2)
    lost, bob = world.add_bodies(CUBE, positions=[(5, 0, 1), (9, 0, -1)])
    world.add_joint(pc.DistanceJoint(None, bob, anchor_a=(9, 0, 0), length=8, rope=True))
    settled = pc.settle(world)
    assert (settled.at_rest, list(settled.fallen), lost.kind) == (True, [lost], "dynamic")
    assert (*lost.position, bob.position[2]) == pytest.approx((5, 0, 1, -8), abs=0.01)


def test_it_says_when_the_time_is_up():
    world = with_floor()
    world.add_body(CUBE, position=(0, 0, 50))
    assert not pc.settle(world, 0.5).at_rest
    assert world.time == pytest.approx(0.5)


@pytest.mark.parametrize("tie", [None, "joints", "glue"])
def test_a_whole_stack_that_misses_the_floor_goes_back(tie):
    world, places = with_floor(side=2), np.array([(9, 0, z) for z in range(8)])
    stack, landed = world.add_bodies(CUBE, positions=places), world.add_body(CUBE, position=(0, 0, 3))
    for i in range(7 if tie == "joints" else 0):
        world.add_joint(pc.FixedJoint(stack[i], stack[i + 1]))
    glue = world.add_glue(pc.Glue(stack, "steel", enabled=tie == "glue"))
    settled = pc.settle(world)
    assert (settled.at_rest, list(settled.fallen)) == (True, list(stack))
    assert (stack.positions, landed.position[2]) == (pytest.approx(places), pytest.approx(0.5, abs=0.01))
    world.step()
    assert glue.chunks.max() == (0 if tie == "glue" else 7)


@pytest.mark.parametrize("holder", ["joint", "lock"])
def test_a_dynamic_body_that_cannot_fall_is_something_to_land_on(holder):
    world = pc.World()
    shelf = world.add_body(pc.Box((3, 3, 1)), lock_position=(holder == "lock",) * 3, lock_rotation=(True,) * 3)
    if holder == "joint":
        world.add_joint(pc.FixedJoint(None, shelf))
    crate = world.add_body(CUBE, position=(0, 0, 3))
    assert len(pc.settle(world).fallen) == 0
    assert crate.position[2] == pytest.approx(1, abs=0.01)


def test_what_an_area_lifts_rests_under_a_ceiling():
    world = pc.World()
    world.add_body(pc.Box((2, 2, 1)), position=(0, 0, -0.5), kind="static")
    world.add_area(pc.Area(pc.Sphere(50), gravity=(0, 0, 20)))
    balloon = world.add_body(CUBE, position=(0, 0, -6))
    assert len(pc.settle(world).fallen) == 0
    assert balloon.position[2] == pytest.approx(-1.5, abs=0.01)


def test_nothing_bounces_whatever_the_rule():
    world = with_floor(restitution=1)
    world.settings = settings = pc.Settings(restitution_rule="maximum")
    ball, rises = world.add_body(pc.Sphere(0.5), position=(0, 0, 3)), []
    pc.settle(world, progress=lambda *_: rises.append(ball.linear_velocity[2]))
    assert max(rises) < 0.01
    assert world.settings == settings


def test_what_has_landed_must_rest_again_from_a_fresh_start():
    def world_with_cube(height):
        world = with_floor()
        world.add_body(CUBE, position=(0, 0, height), linear_damping=1, angular_damping=1)
        return world

    landing, standing, settling = map(world_with_cube, (3, 0.5, 3))
    assert all([landing.run_until_rest(), standing.run_until_rest(), pc.settle(settling).at_rest])
    assert settling.time == pytest.approx(landing.time + standing.time, abs=0.3)


@pytest.mark.parametrize("make", [with_floor, pc.World])
def test_a_fruit_stays_in_a_hammock(make):
    world = make()
    net, fruit = hammock(world, 6, mass=2, damping=0.1), world.add_body(pc.Sphere(0.2), position=(0.1, 0, 2), mass=1)
    settled = pc.settle(world)
    assert (settled.at_rest, len(settled.fallen), settled.fallen_soft_bodies) == (True, 0, ())
    assert (net.damping, net.air_resistance, net.velocities.any()) == (0.1, 0, False)
    assert 0.9 < fruit.position[2] < 1.2
    assert world.separation(fruit, net).distance == pytest.approx(0, abs=0.003)
    assert abs(world.simulate(12).positions[:, fruit.index] - fruit.position).max() < 0.01


def test_cloth_lands_and_what_finds_nothing_goes_back_with_its_load():
    world = pc.World()
    world.add_body(pc.Box((2, 2, 1)), position=(0, 0, -0.5), kind="static")
    landing, missing, off = (rag(world, 4, position=(x, 0, 1), enabled=x < 9) for x in (0, 5, 9))
    missing.pin([0], load := world.add_body(pc.Sphere(0.05), position=missing.vertices[0]))
    settled = pc.settle(world)
    assert (settled.at_rest, list(settled.fallen), settled.fallen_soft_bodies) == (True, [load], (missing,))
    assert landing.vertices[:, 2].max() < landing.thickness
    assert [np.array_equal(each.vertices, each.rest_vertices) for each in (missing, off)] == [True, True]


@pytest.mark.parametrize("seed", range(4))
def test_a_settled_heap_stays_put_when_it_starts_afresh(seed):
    world = with_floor()
    world.add_body(pc.TriangleMesh(*meshes.bowl(1.6)), position=(0, 0, 1.6), kind="static")
    pile = add_pile(world, 20, seed, origin=(0, 0, 0.8))
    assert pc.settle(world).at_rest
    again = with_floor()
    again.add_body(world.bodies[1].shape, position=(0, 0, 1.6), kind="static")
    twins = again.add_bodies([body.shape for body in pile], positions=pile.positions, rotations=pile.rotations)
    assert pc.settle(again).at_rest
    assert twins.positions == pytest.approx(pile.positions, abs=0.02)
