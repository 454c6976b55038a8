"""Random worlds that nothing does work on. `python -m physcore.tests.passive 1000` lists those that gain energy."""

import sys
import warnings

import numpy as np

import physcore as pc

from . import meshes
from .kit import G, energy, grid, rock

MAX_GAIN = 0.01
STEPS = 120


def any_shape(rng):
    """Of a radius of at most 0.5."""
    a, b, c = rng.uniform(0.15, 0.55, 3)
    return rng.choice(
        [
            lambda: pc.Box((a, b, c)),
            lambda: pc.Box((0.9, a / 8, b / 8)),
            lambda: pc.Box((0.7, 0.6, c / 20)),
            lambda: pc.Sphere(0.8 * a),
            lambda: pc.Capsule(0.4 * a, 0.9),
            lambda: pc.Cylinder(0.7 * a, b),
            lambda: pc.Cone(0.7 * a, b),
            lambda: rock(rng, 0.45),
            lambda: pc.Compound([pc.Box((0.8, a / 3, b / 3)), pc.Part(pc.Sphere(0.15), position=(0.3, 0, 0))]),
        ]
    )()


def add_ground(world, rng, scale, **material):
    """With its lowest point at z = 0, and none above z = scale."""
    kind = rng.integers(4)
    if kind == 0:
        world.add_body(pc.Plane(), kind="static", **material)
        return
    if kind == 1:
        shape = grid(12, 12 * scale, lambda x, y: 0.25 * scale * (1 + np.sin(x / scale) * np.cos(y / scale)))
    elif kind == 2:
        vertices, triangles = meshes.cube(1.0, 2)
        shape = pc.TriangleMesh(np.add(vertices, (0, 0, 0.5)) * (7, 7, 9) * scale, triangles)
    else:
        shape = pc.Box((5 * scale, 5 * scale, 0.5 * scale), center=(0, 0, 0.25 * scale))
    world.add_body(shape, kind="static", **material)
    world.add_body(pc.Plane(point=(0, 0, -0.01 * scale)), kind="static", **material)


def add_joint(world, rng, a, b):
    anchor, axis = b.position + 0.5 * ((b.position * 1.1 if a is None else a.position) - b.position), rng.normal(size=3)
    kind = rng.choice(
        [
            lambda: pc.BallJoint(a, b, anchor=anchor),
            lambda: pc.BallJoint(a, b, anchor=anchor, axis=axis, cone=0.6, twist=(-0.4, 0.4)),
            lambda: pc.HingeJoint(a, b, anchor=anchor, axis=axis),
            lambda: pc.HingeJoint(a, b, anchor=anchor, axis=axis, limits=(-0.5, 1)),
            lambda: pc.FixedJoint(a, b, anchor=anchor),
            lambda: pc.DistanceJoint(a, b, anchor_a=anchor, rope=rng.random() < 0.5),
        ]
    )
    world.add_joint(kind())


def passive_world(seed):
    """Up to 24 bodies of 1 cm to 10 m, with masses thousands of times apart. In a third, some are joined."""
    rng = np.random.default_rng(seed)
    scale, count, gravity = 10 ** rng.uniform(-1.5, 1), rng.integers(1, 25), (0, 0, -G * (rng.random() < 0.85))
    world, speed = pc.World(gravity=gravity, threads=1), np.sqrt(G * scale) * 10 ** rng.uniform(-1, 0.7)
    material = {"restitution": rng.choice([0, 0, 0.3, 0.8, 1]), "friction": rng.choice([0, 0.2, 0.6, 1.5])}
    add_ground(world, rng, scale, **material)
    is_jointed, spread, bodies = rng.random() < 1 / 3, rng.choice([0, 1.5]), []
    for i in range(count):
        body = world.add_body(
            any_shape(rng).scaled(scale),
            position=np.array([i % 2 - 0.5, i // 2 % 2 - 0.5, i // 4 + 1.5]) * 1.05 * scale,
            rotation=rng.normal(size=4),
            linear_velocity=rng.normal(size=3) * speed,
            angular_velocity=rng.normal(size=3) * speed / scale,
            density=1000 * 10 ** rng.uniform(-spread, spread),
            **material,
        )
        if is_jointed and rng.random() < 0.7:
            add_joint(world, rng, bodies[-rng.integers(1, min(i, 2) + 1)] if i else None, body)
        bodies.append(body)
    return world, bodies


def energies(seed):
    """After each step, over that at the start."""
    world, bodies = passive_world(seed)
    found = [energy(bodies, world.gravity)]
    for _ in range(STEPS):
        world.step()
        found.append(energy(bodies, world.gravity))
    return np.array(found) / found[0]


if __name__ == "__main__":
    warnings.simplefilter("error", pc.PhyscoreWarning)  # a body that overflows is frozen, and would seem to lose energy
    gains = {seed: energies(seed).max() - 1 for seed in range(int(sys.argv[1]))}
    misses = {seed: f"{gain:.1%}" for seed, gain in gains.items() if not gain < MAX_GAIN}
    print(f"{len(misses)} of {len(gains)} gain over {MAX_GAIN:.0%}: {misses}; the most is {max(gains.values()):.2%}")
    sys.exit(bool(misses))
