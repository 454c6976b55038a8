"""Generic joints with Euler angles, against scipy's; and springs that hold back."""

from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import physcore as pc

from ..kit import energy, matrix, run, space

ORDERS = ["".join(letters) for letters in permutations("xyz")]


def gimbal(order, rng, **turns):
    world, frame = space(sleeping=False), rng.normal(size=4)
    body = world.add_body(pc.Box(rng.uniform(0.5, 1, 3)), rotation=frame, mass=1)
    world.add_joint(pc.GenericJoint(None, body, rotation=frame, order=order, **turns))

    def angles():
        found = Rotation.from_matrix(matrix(frame).T @ matrix(body.rotation)).as_euler(order)
        return np.array([found[order.index(axis)] for axis in "xyz"])

    return world, body, angles


@pytest.mark.parametrize("order", ORDERS)
def test_springs_bring_each_angle_to_its_rest(order):
    rng = np.random.default_rng(ORDERS.index(order))
    rests = rng.uniform(-1.2, 1.2, 3)
    turns = {f"turn_{axis}": pc.Axis(spring=pc.Spring(9, 2, rest)) for axis, rest in zip("xyz", rests, strict=True)}
    world, _, angles = gimbal(order, rng, **turns)
    run(world, 4)
    assert angles() == pytest.approx(rests, abs=2e-3)


@pytest.mark.parametrize("order", ORDERS)
def test_each_angle_stays_within_its_limits(order):
    rng = np.random.default_rng(ORDERS.index(order))
    limits = rng.uniform(0.3, 1.2, (3, 2)) * (-1, 1)
    world, body, angles = gimbal(order, rng, **{f"turn_{axis}": limits[i] for i, axis in enumerate("xyz")})
    path = []
    for step in range(400):
        if step % 25 == 0:
            body.angular_velocity = rng.normal(size=3) * 4
        world.step()
        path.append(angles())
    assert np.c_[np.min(path, axis=0), np.max(path, axis=0)] == pytest.approx(limits, abs=0.01)


@pytest.mark.parametrize("locked", "xyz")
@pytest.mark.parametrize("order", ["xyz", "zxy", "yxz"])
def test_two_free_turns_make_a_universal_joint_that_keeps_its_energy_through_whole_turns(order, locked):
    rng = np.random.default_rng(0)
    inner, outer = ("xyz".index(axis) for axis in order if axis != locked)
    world, body, _ = gimbal(order, rng, **{f"turn_{axis}": "free" for axis in "xyz" if axis != locked})
    frame = matrix(body.rotation)
    body.angular_velocity = 4 * frame[:, inner] + 3 * frame[:, outer]
    start = energy([body])
    for _ in range(240):
        world.step()
        assert abs(matrix(body.rotation)[:, inner] @ frame[:, outer]) < 2e-3
    assert energy([body]) == pytest.approx(start, rel=0.02)


@pytest.mark.parametrize("rate", [0, 2, 6, 40])
def test_a_spring_comes_back_no_faster_than_its_rate(rate):
    world = space(sleeping=False)
    body = world.add_body(pc.Sphere(0.1), linear_velocity=(3, 0, 0), mass=2)
    world.add_joint(pc.SliderJoint(None, body, axis=(1, 0, 0), spring=pc.Spring(50, return_rate=rate)))
    x, v, h = 0.0, 3.0, 1 / 60 / 200
    for _ in range(90):
        world.step()
        for _ in range(200):
            v += np.clip(-rate * x - v, -25 * abs(x) * h, 25 * abs(x) * h)
            x += v * h
        assert body.position[0] == pytest.approx(x, abs=0.025)
