"""Where no motion satisfies everything, something stalls or gives way, nothing is launched, and the report says so."""

from itertools import pairwise

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, about, rock, run, space, with_floor

X, Y, Z = np.eye(3)


def fastest_and_jams(world, seconds):
    fastest = 0
    with pc.Monitor(world) as monitor:
        for _ in range(round(seconds * 60)):
            world.step()
            fastest = max(fastest, np.linalg.norm(world.linear_velocities, axis=1).max())
    return fastest, monitor.report().about("jam")


@pytest.mark.parametrize("seed", range(4))
def test_a_chain_that_is_pulled_too_far_gives_way_and_closes_again(seed):
    rng, world = np.random.default_rng(seed), pc.World()
    count, pitch = rng.integers(4, 14), rng.uniform(0.05, 0.4)
    links = world.add_bodies(
        pc.Box(pitch * np.array([1, 0.25, 0.25])), positions=np.outer(np.arange(count) + 0.5, pitch * X)
    )
    hand = world.add_body(kind="kinematic")
    hand.follow([0, 0.7, 1.4], pitch * count * np.array([X, 1.3 * X + rng.normal(size=3) / 9, 0.98 * X]))
    for i, ends in enumerate(pairwise([None, *links, hand])):
        world.add_joint(pc.BallJoint(*ends, anchor=i * pitch * X, name=f"pin {i}"))
    fastest, [jam] = fastest_and_jams(world, 2)
    assert fastest < 10
    assert "'pin " in jam.text
    assert max(np.linalg.norm(np.subtract(*joint.anchors)) for joint in world.joints) < 0.01 * pitch


@pytest.mark.parametrize("max_force", [np.inf, 3000])
@pytest.mark.parametrize("seed", range(3))
def test_a_motor_stalls_on_the_stones_that_it_drives_against_a_wall(seed, max_force):
    rng, world = np.random.default_rng(seed), with_floor()
    world.add_bodies(CUBE, positions=[(1, 0, 0.5), (0, 0.8, 0.5), (0, -0.8, 0.5)], kind="static")
    ram = world.add_body(pc.Box((0.1, 0.58, 0.5)), position=(-0.3, 0, 0.26))
    slider = world.add_joint(pc.SliderJoint(None, ram, axis=X, motor=pc.Motor(speed=0.5, max_force=max_force)))
    places = [(x, y, 0.14) for x in (0, 0.3) for y in (-0.14, 0.14)]
    world.add_bodies(rock(rng, 0.14), positions=places, rotations=rng.normal(size=(4, 4)))
    fastest, [jam] = fastest_and_jams(world, 3)
    assert fastest < 5
    assert jam.joint == slider.index
    assert slider.offset < 0.7


def test_a_press_passes_into_what_it_crushes_and_leaves_it_on_the_floor():
    world = with_floor()
    ball = world.add_body(pc.Sphere(0.1), position=(0, 0, 0.1), name="ball")
    press = world.add_body(pc.Box((4, 4, 1)), kind="kinematic", name="press")
    press.follow([0, 1], [(0, 0, 0.8), (0, 0, 0.6)], about(X, 0.05))
    fastest, [jam] = fastest_and_jams(world, 0.95)
    assert fastest < 0.3
    assert ball.position[2] > 0.09
    assert "'press' is driven into 'ball'" in jam.text


def test_gears_in_a_triangle_stall_their_motor():
    world = space()
    hinges = [
        world.add_joint(pc.HingeJoint(None, world.add_body(CUBE, position=2 * axis), axis=Z)) for axis in (X, Y, -X)
    ]
    for a, b in pairwise([*hinges, hinges[0]]):
        world.add_joint(pc.GearJoint(a, b, ratio=-1))
    hinges[0].motor = pc.Motor(speed=3)
    _, [jam] = fastest_and_jams(world, 1)
    assert jam.joint == 0
    assert max(abs(hinge.angle) for hinge in hinges) < 0.05


@pytest.mark.parametrize("motor", [pc.Motor(speed=1e4, max_force=1), pc.Motor(target=0.5), pc.Motor(speed=9)])
def test_a_motor_that_is_getting_under_way_or_has_arrived_is_no_jam(motor):
    world = pc.World()
    world.add_joint(pc.HingeJoint(None, world.add_body(CUBE), axis=Z, motor=motor, limits=(-1, 2)))
    assert not fastest_and_jams(world, 2)[1]


def test_a_motor_with_no_limit_lifts_through_a_long_lever():
    world = pc.World()
    beam = world.add_body(pc.Box((0.5, 0.1, 0.1)), position=(4, 0, 0), mass=100)
    world.add_joint(pc.HingeJoint(None, beam, anchor=(0, 0, 0), axis=-Y))
    jack = world.add_joint(pc.MotorJoint(None, beam, anchor=(0.1, 0, 0), axis=Z, linear=pc.Motor(speed=0.01)))
    run(world, 1)
    assert beam.angular_velocity[1] == pytest.approx(-0.1, rel=0.02)
    assert jack.force[2] == pytest.approx(40 * 100 * G, rel=0.02)


@pytest.mark.parametrize("ratio", [5, 0.2, 0.01])
def test_a_motor_behind_gears_stalls_when_its_load_meets_a_post(ratio):
    world = pc.World()
    shaft, arm = (
        world.add_body(pc.Cylinder(0.05, 0.1), position=-X),
        world.add_body(pc.Box((1, 0.1, 0.1)), position=X / 2),
    )
    world.add_body(pc.Cylinder(0.05, 1), position=(0.8 * np.cos(0.5), 0.8 * np.sin(0.5), 0), kind="static")
    motor = world.add_joint(pc.HingeJoint(None, shaft, axis=Z, motor=pc.Motor(speed=1 / ratio)))
    hinge = world.add_joint(pc.HingeJoint(None, arm, anchor=(0, 0, 0), axis=Z))
    world.add_joint(pc.GearJoint(motor, hinge, ratio=ratio))
    run(world, 0.25)
    assert hinge.angle == pytest.approx(0.25, abs=0.03)
    _, [jam] = fastest_and_jams(world, 1)
    assert jam.joint == motor.index
    assert (hinge.angle, motor.angle * ratio) == pytest.approx((0.375, 0.375), abs=0.02)


@pytest.mark.parametrize("load", [{"friction": 1000}, {"spring": pc.Spring(1e4)}])
def test_a_light_slider_keeps_its_speed_under_a_heavy_load(load):
    world = space()
    body = world.add_body(pc.Box((0.1, 0.1, 0.1)), mass=0.5)
    slider = world.add_joint(pc.SliderJoint(None, body, axis=X, motor=pc.Motor(speed=0.1), **load))
    assert not fastest_and_jams(world, 2)[1]
    assert slider.offset == pytest.approx(0.2, rel=0.05)


@pytest.mark.parametrize("spin", [180, 500])
def test_the_blades_of_a_fast_fan_hit_neither_each_other_nor_their_duct(spin):
    world = pc.World()
    hub = world.add_body(pc.Cylinder(0.08, 0.05))
    world.add_body(CUBE, position=0.83 * X, kind="static")
    hinge = world.add_joint(pc.HingeJoint(None, hub, axis=Z, motor=pc.Motor(speed=0)))
    for angle in np.arange(4) * np.pi / 2:
        place = 0.2 * np.array([np.cos(angle), np.sin(angle), 0])
        blade = world.add_body(pc.Box((0.2, 0.04, 0.01)), position=place, rotation=about(Z, angle))
        world.add_joint(pc.FixedJoint(hub, blade))
    world.animate(hinge, "motor.speed", [0, 0.5], [0, spin])
    assert not world.simulate(24).report.problems
    assert hinge.angle == pytest.approx(0.75 * spin, rel=0.01)
