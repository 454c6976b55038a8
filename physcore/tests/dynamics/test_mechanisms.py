"""Random trees and loops of joints, against Lagrange's equations integrated by scipy."""

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

import physcore as pc

from ..kit import G, about, angular_momentum, energy, momentum, run, space


def tensor(rng, mass):
    """Of a random cloud of dust."""
    dust = rng.normal(size=(5, 3)) * rng.uniform(0.1, 0.3, 3)
    return mass * (np.square(dust).sum() * np.eye(3) - dust.T @ dust) / 5


class Linkage:
    """A tree of hinges and sliders, in its own coordinates, with springs and with rods that close loops."""

    def __init__(self, seed, count, rods):
        rng = self.rng = np.random.default_rng(seed)
        self.parents = [rng.integers(max(i - 2, -1), i) for i in range(count)]
        self.slides, self.masses = rng.random(count) < 0.25, 10 ** rng.uniform(-0.5, 1.5, count)
        self.anchors, self.axes = rng.normal(size=(count, 3)) * 0.4, Rotation.random(count, seed).apply((1, 0, 0))
        self.centers = self.anchors + rng.normal(size=(count, 3)) * 0.3
        self.inertias = [tensor(rng, mass) for mass in self.masses]
        self.springs = np.where(self.slides, 20 * self.masses.sum(), 0)
        self.rods = [(count - 1 - i, self.centers[-1 - i] + rng.normal(size=3)) for i in range(rods)]
        self.gears = []

    def build(self, world):
        bodies = list(world.add_bodies(positions=self.centers, masses=self.masses, inertias=self.inertias))
        for i, parent in enumerate(self.parents):
            kind, spring = pc.SliderJoint if self.slides[i] else pc.HingeJoint, pc.Spring(self.springs[i])
            ends = None if parent < 0 else bodies[parent], bodies[i]
            world.add_joint(kind(*ends, anchor=self.anchors[i], axis=self.axes[i], spring=spring))
        for i, post in self.rods:
            world.add_joint(pc.DistanceJoint(None, bodies[i], anchor_a=post))
        for a, b, ratio in self.gears:
            world.add_joint(pc.GearJoint(world.joints[a], world.joints[b], ratio=ratio))
        return bodies

    def kinematics(self, q):
        """Each body's centre and rotation, and the Jacobians of its velocity and spin."""
        turns, shifts, screws, rows = [np.eye(3)] * (len(q) + 1), np.zeros((len(q) + 1, 3)), {-1: {}}, []
        for i, parent in enumerate(self.parents):
            axis, anchor = turns[parent] @ self.axes[i], turns[parent] @ self.anchors[i] + shifts[parent]
            own = Rotation.from_rotvec(axis * q[i] * (not self.slides[i])).as_matrix()
            turns[i], shifts[i] = (
                own @ turns[parent],
                anchor + own @ (shifts[parent] - anchor) + axis * q[i] * self.slides[i],
            )
            screws[i], center = screws[parent] | {i: (axis, anchor)}, turns[i] @ self.centers[i] + shifts[i]
            linear, angular = np.zeros((2, 3, len(q)))
            for k, (axis, anchor) in screws[i].items():
                linear[:, k], angular[:, k] = (axis, 0) if self.slides[k] else (np.cross(axis, center - anchor), axis)
            rows.append((center, turns[i], linear, angular))
        return rows

    def constraints(self, rows):
        rods = [(rows[i][0] - post) @ rows[i][2] for i, post in self.rods]
        unit = np.eye(len(rows))
        return np.reshape(rods + [unit[b] - ratio * unit[a] for a, b, ratio in self.gears], (-1, len(rows)))

    def rates(self, _, y):
        """By d'Alembert's principle. The Jacobians' own rates are finite differences."""
        q, v = np.split(y, 2)
        rows, ahead, mass, force = self.kinematics(q), self.kinematics(q + 1e-7 * v), 0, -self.springs * q
        for (_, turn, linear, angular), later, m, own in zip(rows, ahead, self.masses, self.inertias, strict=True):
            inertia, spin = turn @ own @ turn.T, angular @ v
            mass += m * linear.T @ linear + angular.T @ inertia @ angular
            force = force + m * ((0, 0, -G) - (later[2] - linear) @ v / 1e-7) @ linear
            force -= (inertia @ (later[3] - angular) @ v / 1e-7 + np.cross(spin, inertia @ spin)) @ angular
        held = self.constraints(rows)
        whole = np.block([[mass, held.T], [held, np.zeros((len(held),) * 2)]])
        return [*v, *np.linalg.solve(whole, [*force, *(held - self.constraints(ahead)) @ v / 1e-7])[: len(q)]]

    def centers_at(self, time):
        q = solve_ivp(self.rates, (0, time), np.zeros(2 * len(self.masses)), rtol=1e-5, atol=1e-6).y[:, -1]
        return np.array([row[0] for row in self.kinematics(np.split(q, 2)[0])])


@pytest.mark.parametrize(("rods", "gears"), [(0, 0), (2, 0), (0, 2), (1, 1)])
@pytest.mark.parametrize("seed", range(4))
def test_a_random_linkage_moves_as_lagrange_s_equations_say_and_keeps_its_energy(seed, rods, gears):
    linkage, world = Linkage(seed, 6, rods), pc.World()
    linkage.gears = [
        (*linkage.rng.choice(6, 2, replace=False), linkage.rng.uniform(0.5, 3) * s) for s in (-1, 1)[:gears]
    ]
    bodies, totals, kinetics = linkage.build(world), [], []
    for _ in range(30):
        offsets = np.array([getattr(joint, "offset", 0) for joint in world.joints[:6]])
        totals.append(energy(bodies, world.gravity) + linkage.springs @ offsets**2 / 2)
        kinetics.append(energy(bodies))
        world.step()
    expected = linkage.centers_at(0.5)
    assert np.abs(world.positions - expected).max() < 0.03 * np.abs(expected - linkage.centers).max()
    assert np.ptp(totals) < 0.02 * max(kinetics)


@pytest.mark.parametrize("seed", range(4))
def test_a_free_linkage_with_gears_and_friction_keeps_its_momentum(seed):
    linkage, world = Linkage(seed, 6, 0), space()
    linkage.parents[1:], linkage.gears = [max(parent, 0) for parent in linkage.parents[1:]], [(1, 4, -2.5), (2, 5, 0.7)]
    bodies = linkage.build(world)
    world.joints[0].enabled = False
    for joint in world.joints:
        joint.friction = 0.3
    world.linear_velocities, world.angular_velocities = linkage.rng.normal(size=(2, 6, 3))
    linear, angular, start = momentum(bodies), angular_momentum(bodies), energy(bodies)
    run(world, 2)
    assert momentum(bodies) == pytest.approx(linear, abs=1e-3 * np.linalg.norm(linear))
    assert angular_momentum(bodies) == pytest.approx(angular, abs=0.01 * np.linalg.norm(angular))
    assert energy(bodies) < start


@pytest.mark.parametrize(("radius", "arm", "spin"), [(0.25, 0.2, 90), (0.04, 0.03, 500)])
def test_a_gyroscope_precesses_and_stays_level(radius, arm, spin):
    world, rate = pc.World(), 2 * G * arm / (radius**2 * spin)
    wheel = world.add_body(pc.Cylinder(radius, radius / 4), position=(arm, 0, 0), rotation=about((0, 1, 0), np.pi / 2))
    wheel.angular_velocity, wheel.linear_velocity = (spin, 0, rate), (0, rate * arm, 0)
    world.add_joint(pc.BallJoint(None, wheel, anchor=(0, 0, 0)))
    x, y, z = world.simulate(72).positions[:, 0].T
    assert np.abs(z).max() < 0.03 * arm
    assert np.unwrap(np.arctan2(y, x))[-1] == pytest.approx(3 * rate, rel=0.02)


def test_a_parallelogram_keeps_its_energy_through_its_dead_centres():
    world, rod = pc.World(), {"mass": 1, "mask": 0}
    cranks = world.add_bodies(pc.Box((0.03, 0.03, 1)), positions=[(0, 0, 0.5), (2, 0, 0.5)], **rod)
    cranks.linear_velocities, cranks.angular_velocities = (1, 0, 0), (0, 2, 0)
    coupler = world.add_body(pc.Box((2, 0.03, 0.03)), position=(1, 0, 1), linear_velocity=(2, 0, 0), **rod)
    for crank in cranks:
        for other, z in (None, 0), (coupler, 1):
            world.add_joint(pc.HingeJoint(other, crank, anchor=(crank.position[0], 0, z), axis=(0, 1, 0)))
    start = energy(world.bodies, world.gravity)
    for _ in range(240):
        world.step()
        assert energy(world.bodies, world.gravity) == pytest.approx(start, abs=0.06)


@pytest.mark.parametrize("most", [np.inf, 3.0])
def test_a_spring_drives_towards_its_speed_with_no_more_than_its_force(most):
    world = pc.World(gravity=(0, 0, 0))
    cart = world.add_body(pc.Box((1, 1, 1)), mass=2)
    world.add_joint(pc.SliderJoint(None, cart, axis=(1, 0, 0), spring=pc.Spring(0, 4, speed=5, max_force=most)))
    world.simulate(24)
    assert cart.linear_velocity[0] == pytest.approx(min(5 * (1 - np.exp(-2)), most / 2), rel=0.005)


def test_a_rope_with_a_min_length_props_a_body_up():
    world = pc.World()
    ball = world.add_body(pc.Sphere(0.1), position=(0, 0, 2), lock_position=(True, True, False))
    world.add_joint(pc.DistanceJoint(None, ball, length=3, rope=True, min_length=1.2))
    world.simulate(48)
    assert ball.position[2] == pytest.approx(1.2, abs=0.002)
