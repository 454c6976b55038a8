"""Figures for joints: a heavily loaded chain, and a heap of ragdolls."""

import time
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

import physcore as pc

Part = tuple[int | None, tuple[float, ...], tuple[float, ...], float, float]  # parent, two ends, radius and cone
PARTS: list[Part] = [
    (None, (0, 0, 0.95), (0, 0, 1.1), 0.13, 0),
    (0, (0, 0, 1.1), (0, 0, 1.45), 0.13, 0.5),
    (1, (0, 0, 1.55), (0, 0, 1.7), 0.09, 0.6),
]
for x in (-1, 1):
    PARTS += (0, (0.09 * x, 0, 0.9), (0.1 * x, 0, 0.5), 0.075, 1), (-1, (0.1 * x, 0, 0.5), (0.1 * x, 0, 0.08), 0.055, 1)
    PARTS += (
        (1, (0.2 * x, 0, 1.45), (0.48 * x, 0, 1.45), 0.05, 1.4),
        (-1, (0.48 * x, 0, 1.45), (0.76 * x, 0, 1.45), 0.04, 1.2),
    )
JOINT_FRICTION = 1.0  # N m


def _gaps(world: pc.World) -> np.ndarray:
    joints = world.inspect().joints
    return np.linalg.norm(joints["anchor_b"] - joints["anchor_a"], axis=1)


def _timed_step(world: pc.World) -> float:
    start = time.perf_counter()
    world.step()
    return time.perf_counter() - start


def chain(repeat: int) -> str:
    """A hundred links of 10 cm and 100 g swing a tonne from 60° for ten seconds."""
    pc.warm_up()
    runs = []
    for _ in range(repeat):
        world, turn = pc.World(), Rotation.from_rotvec((0, np.radians(120), 0))
        pins = turn.apply(np.outer(np.arange(101) / 10, (0, 0, 1)))
        rotation = np.roll(turn.as_quat(), 1)
        links = world.add_bodies(
            pc.Capsule(0.015, 0.1), positions=(pins[1:] + pins[:-1]) / 2, rotations=rotation, mass=0.1
        )
        load = world.add_body(pc.Sphere(0.3), position=pins[-1] * 1.03, mass=1000)
        for (a, b), pin in zip(pairwise([None, *links, load]), pins, strict=True):
            world.add_joint(pc.BallJoint(a, b, anchor=pin))
        spent, stretch, farthest = 0.0, 0.0, 0.0
        for _ in range(600):
            spent += _timed_step(world)
            stretch, farthest = max(stretch, _gaps(world).sum() / 10), min(farthest, load.position[0])
        runs.append(spent)
    swing = np.degrees(np.arcsin(-farthest / 10.3))
    return f"10 s take {min(runs):.1f} s; it stretches by at most {stretch:.3%}, and swings from 60° to {swing:.1f}°"


def add_ragdoll(world: pc.World, center: np.ndarray, turn: Rotation) -> None:
    parts: list[pc.Body] = []
    for parent, one, other, radius, cone in PARTS:
        start, end = turn.apply(np.subtract([one, other], (0, 0, 1))) + center
        along = Rotation.align_vectors([end - start], [(0, 0, 1)])[0]
        shape = pc.Capsule(radius, float(np.linalg.norm(end - start)) + 2 * radius)
        part = world.add_body(shape, position=(start + end) / 2, rotation=np.roll(along.as_quat(), 1))
        if parent is not None:
            limits = {"cone": cone, "twist": (-0.4, 0.4), "friction": JOINT_FRICTION}
            world.add_joint(pc.BallJoint(parts[parent], part, anchor=start, axis=end - start, **limits))  # type: ignore[arg-type]
        parts.append(part)


def ragdolls(repeat: int, count: int = 100) -> str:
    """They fall in nine columns, turned at random, with no damping."""
    pc.warm_up()
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    for i, turn in enumerate(Rotation.random(count, 0)):
        add_ragdoll(world, np.array([i % 3, i // 3 % 3, 0.6 + i // 9]) * 2.0, turn)
    parts = world.bodies[1:]
    masses, inertias = parts.masses, np.array([part.inertia.diagonal() for part in parts])
    limbs = np.array([joint.body_b.shape.height for joint in world.joints])  # type: ignore[union-attr]

    def energy() -> float:
        spins = Rotation.from_quat(np.roll(parts.rotations, -1, axis=1)).apply(
            parts.angular_velocities.copy(), inverse=True
        )
        moving = np.square(parts.linear_velocities).sum(axis=1) / 2 + 9.81 * parts.positions[:, 2]
        return float(masses @ moving + (inertias * spins**2).sum() / 2)

    energies, spent, widest = [energy()], 0.0, 0.0
    while not world.is_at_rest and world.time < 60:
        spent += _timed_step(world)
        energies.append(energy())
        widest = max(widest, (_gaps(world) / limbs).max())
    gain = (energies - np.minimum.accumulate(energies)).max() / energies[0]
    end = f"{'sleep after' if world.is_at_rest else 'ARE AWAKE at'} {world.time:.1f} s, which takes {spent:.0f} s"
    return f"{count} {end}; they regain at most {gain:.3%} of their energy, and joints open by {widest:.2%} of a limb"
