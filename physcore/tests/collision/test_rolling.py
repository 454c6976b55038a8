"""A rim is a true circle: bodies roll on it and tip over it as mechanics says, however they are turned."""

import numpy as np
import pytest

import physcore as pc

from .. import flawed
from ..kit import G, about, center, energy, matrix, run, slope

GROUNDS = pytest.mark.parametrize("ground", ["box", "mesh"])
UP = np.array([0, 0, 1.0])


def on(ground, side, **options):
    world = pc.World(**options)
    world.add_body(flawed.floor(ground, side), kind="static", friction=1)
    return world


def circle(world, body, seconds):
    """The distance of its centre from the Z axis and its height after each step, and the angle it went round."""
    path = [center(body)]
    for _ in range(round(seconds / world.timestep)):
        world.step()
        path.append(center(body))
    x, y, z = np.transpose(path)
    angles = np.unwrap(np.arctan2(y, x))
    return np.hypot(x, y), z, angles[-1] - angles[0]


@GROUNDS
@pytest.mark.parametrize(
    ("radius", "height", "degrees", "orbit"),
    [(0.3, 0.05, 70, 1.5), (0.3, 0.6, 25, 0.3), (0.012, 0.002, 55, 0.03)],
    ids=["wheel", "drum", "coin"],
)
def test_tilted_cylinder_rolls_round_a_circle_on_its_rim(radius, height, degrees, orbit, ground):
    """Steady precession: the floor's torque about the centre turns the spin momentum at the rate of the orbit."""
    tilt = np.radians(degrees)
    axis, spoke = np.array([np.sin(tilt), 0, np.cos(tilt)]), np.array([-np.cos(tilt), 0, np.sin(tilt)])
    lever = radius * spoke + height / 2 * axis  # from the contact to the centre
    spin = UP + axis * (lever[0] - orbit) / radius  # for each rad/s of the orbit, so that the rim does not slip
    axial, across = radius**2 / 2, radius**2 / 4 + height**2 / 12
    momentum = across * spin + (axial - across) * (spin @ axis) * axis
    rate = np.sqrt(G * lever[0] / (momentum[0] - lever[2] * orbit))

    world = on(ground, 8 * (orbit + radius))
    body = world.add_body(
        pc.Cylinder(radius, height),
        position=(orbit, 0, lever[2]),
        rotation=about((0, 1, 0), tilt),
        linear_velocity=(0, rate * orbit, 0),
        angular_velocity=rate * spin,
        friction=1,
    )
    kinetic, before = energy([body]), energy([body], world.gravity)
    distances, heights, angle = circle(world, body, 2 * np.pi / rate)
    assert angle == pytest.approx(rate * world.time, rel=0.005)
    assert np.abs(distances - orbit).max() < 0.05 * orbit
    assert np.abs(heights - lever[2]).max() < 0.02 * radius
    assert energy([body], world.gravity) == pytest.approx(before, abs=0.005 * kinetic)


@GROUNDS
@pytest.mark.parametrize(
    ("radius", "height", "top"),
    [(0.1, 1, 0), (0.5, 0.6, 0), (0.01, 0.03, 0), (0.3, 0.5, 0.15)],
    ids=["sharp", "blunt", "small", "cut off"],
)
def test_cone_on_its_side_goes_round_its_apex_at_a_steady_rate(radius, height, top, ground):
    """It turns about the line that it lies on, so it goes round at its spin times the tangent of its half angle."""
    length = height * radius / (radius - top)  # from the base to the apex
    half_angle, rate = np.arctan(radius / length), 0.3 * np.sqrt(G / length)
    shape, rotation = pc.Cone(radius, height, top_radius=top), about((0, 1, 0), np.pi / 2 + half_angle)
    apex, spin = UP * (length - height / 2), (rate / np.tan(half_angle), 0, 0)
    world = on(ground, 8 * length)
    cone = world.add_body(shape, position=-matrix(rotation) @ apex, rotation=rotation, friction=1)
    cone.angular_velocity, cone.linear_velocity = spin, np.cross(spin, center(cone))
    before = energy([cone])
    _, heights, angle = circle(world, cone, np.pi / rate)
    assert angle == pytest.approx(rate * world.time, rel=0.005)
    assert np.linalg.norm(cone.position + matrix(cone.rotation) @ apex) < 0.02 * length
    assert np.ptp(heights) < 0.01 * radius
    assert energy([cone]) == pytest.approx(before, rel=0.01)


@pytest.mark.parametrize("ground", ["plane", "box", "mesh"])
@pytest.mark.parametrize(("shape", "rise"), [(pc.Cylinder(0.2, 1), 0.5), (pc.Cone(0.1, 1), 0.25)], ids=repr)
@pytest.mark.parametrize(("share", "stands"), [(0.97, True), (1.03, False)])
def test_tips_within_three_percent_of_its_angle_however_it_is_turned(share, stands, shape, rise, ground):
    """`rise` is the height of its centre of mass."""
    angle, turns = share * np.degrees(np.arctan(shape.radius / rise)), [0, 7, 15, 22.5, 30, 45, 100, 200]
    world = on(ground, 30, gravity=matrix(about(UP, 0.2)) @ slope(angle))
    bodies = world.add_bodies(
        shape,
        positions=[(0, 2.5 * i - 9, 0.5) for i in range(len(turns))],
        rotations=[about(UP, turn) for turn in np.radians(turns)],
        friction=1,
    )
    run(world, 2)
    uprights = matrix(bodies.rotations)[:, 2, 2]
    assert [turn for turn, up in zip(turns, uprights, strict=True) if (up < 0.9999 if stands else up > 0.9)] == []


@pytest.mark.parametrize("speed", [2, 5])
@pytest.mark.parametrize("pencil", [pc.Cylinder(0.004, 0.17), pc.Capsule(0.004, 0.1)], ids=repr)
def test_pencil_that_turns_more_than_once_a_step_rolls_on(pencil, speed):
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    body = world.add_body(pencil, position=(0, 0, 0.004), rotation=about((1, 0, 0), np.pi / 2))
    run(world, 0.2)
    body.linear_velocity, body.angular_velocity = (speed, 0, 0), (0.05, speed / 0.004, 0.05)
    assert world.simulate(frames=60, fps=60).positions[:, 1, 2].max() < 0.0041
    assert body.linear_velocity[0] == pytest.approx(speed, rel=0.005)
