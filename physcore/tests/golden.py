"""Scenes that use every feature, and a hash of all that the public API reads from each.

    python -m physcore.tests.golden > physcore/tests/files/golden.json

Do that only in a commit that is meant to change results. The hashes hold on every system, so the scenes are made
without its maths.
"""

import hashlib
import json
import sys

import numpy as np

import physcore as pc

from .everything import FOLDER, every_shape, everything
from .fabrics import globe, hammock, rag
from .kit import add_pile, grid, rock, uniform


def pile(world, rng):
    """Large enough for threads, with joints that break, heavy bodies on light ones and a paddle."""
    world.add_body(grid(20, 16, lambda x, y: 0.03 * (x * x + y * y) - 1), kind="static", restitution=1)
    world.add_body(pc.Box((6, 0.3, 1)), kind="kinematic", position=(0, 0, -0.5), angular_velocity=(0, 0, 1))
    bodies = add_pile(world, 500)
    bodies[::5].restitutions, bodies[::50].masses = 0.6, 1e5
    for a, b in zip(bodies[100:300:2], bodies[101:300:2], strict=True):
        world.add_joint(pc.BallJoint(a, b, anchor=(a.position + b.position) / 2, break_force=2e4))
    world.add_field(pc.Turbulence(20))
    world.add_area(pc.Area(pc.Sphere(3), linear_damping=1))


def pairs(world, rng):
    """Every kind of shape, thrown together in a bowl and overlapping at the start."""
    world.add_body(grid(8, 9, lambda x, y: 0.2 * (x * x + y * y)), kind="static")
    shapes = [*every_shape(rng), grid(1, 0.8), pc.Box((0.8, 0.5, 0.002))] * 4
    places = uniform(rng, (-1.5, -1.5, 1), (1.5, 1.5, 4), (len(shapes), 3))
    world.add_bodies(shapes, positions=places, rotations=rng.normal(size=(len(shapes), 4)), rolling_resistance=0.01)


def bullets(world, rng):
    """Fast, spinning bodies between thin walls, and a stack on a floor of tiles."""
    world.add_bodies(pc.Box((2, 2, 1)), positions=[(x, y, -0.5) for x in (-2, 0, 2) for y in (-2, 0, 2)], kind="static")
    world.add_bodies(pc.Box((0.02, 6, 6)), positions=[(-3, 0, 3), (3, 0, 3)], kind="static", restitution=1)
    world.add_body(grid(3, 6), position=(0, 0, 4), kind="static", restitution=1)
    world.add_bodies(pc.Box((0.4, 0.4, 0.4)), positions=[(0, 2.5, 0.2 + 0.4 * i) for i in range(8)])
    for shape in every_shape(rng) * 2:
        throw = {"linear_velocity": rng.normal(size=3) * (90, 2, 30), "angular_velocity": rng.normal(size=3) * 40}
        world.add_body(shape.scaled(0.4), position=uniform(rng, (-2, -2, 0.5), (2, 2, 3), 3), restitution=0.7, **throw)


def glue(world, rng):
    """An anchored wall that a ball breaks, and a free beam that falls on a rock."""
    floor = world.add_body(pc.Plane(), kind="static")
    places = [(0, 0.4 * y, 0.4 * z + 0.2) for y in range(-3, 4) for z in range(6)]
    wall = world.add_bodies(pc.Box((0.4, 0.4, 0.4)), positions=places, density=2400)
    world.add_glue(pc.Glue(wall, 2e5, anchors=floor))
    world.add_body(pc.Sphere(0.3), position=(-3, 0.1, 1.5), density=7800, linear_velocity=(30, 0, 0))
    beam = world.add_bodies(pc.Box((0.5, 0.3, 0.3)), positions=[(0.5 * x, 6, 2) for x in range(8)])
    world.add_glue(pc.Glue(beam, 3e5))
    world.add_body(rock(rng), position=(1.6, 6, 0.4), kind="static")
    world.add_joint(pc.DistanceJoint(None, beam[0], anchor_a=(0, 6, 4), rope=True))


def soft(world, rng):
    """A sheet that is large enough for threads and catches every shape, a rag on a mesh, and closed bodies."""
    floor = world.add_body(grid(4, 12), kind="static")
    hammock(world, 36, 3, mass=20)
    shapes = [shape.scaled(0.5) for shape in every_shape(rng)]
    world.add_bodies(shapes, positions=[(i % 4 * 0.6 - 0.9, i // 4 * 0.6 - 0.6, 1.5) for i in range(12)], mass=1)
    rag(world, 6, position=(3, 0, 0.3))
    world.add_soft_body(pc.SoftBody(*globe(0.4, 1), position=(3, 3, 0.6), **pc.SoftBody.PRESETS["balloon"]))
    world.add_soft_body(pc.SoftBody(*globe(0.4, 1), position=(-3, 3, 0.6), volume=1))
    flag, pole = rag(world, 6, position=(-3, -3, 2)), world.add_body(pc.Sphere(0.1), position=(-3.7, -3.5, 2))
    flag.pin([0], pole)
    flag.pin([6], floor)
    world.add_field(pc.Wind(2, axis=(1, 0, 0)))


def rest(world, rng):
    """Stacks that fall asleep, and are woken by a body that is released later."""
    world.add_body(pc.Plane(), kind="static")
    world.add_bodies(pc.Box((1, 1, 1)), positions=[(3 * x, 0, z + 0.5) for x in range(3) for z in range(4 * x + 1)])
    world.add_body(pc.Capsule(0.2, 1), position=(3, 0.1, 6), release_time=1.2)


def made_by(build, broad_phase=None):
    def make(threads):
        world = pc.World(threads=threads, settings=pc.Settings(broad_phase=broad_phase) if broad_phase else None)
        build(world, np.random.default_rng(7))
        return world

    return make


SCENES = {  # each with its frames
    "everything": (lambda threads: everything(threads=threads), 45),
    "pile": (made_by(pile), 30),
    "pile on a grid": (made_by(pile, "grid"), 8),
    "pile in a sweep": (made_by(pile, "sweep"), 8),
    "pairs": (made_by(pairs), 24),
    "bullets": (made_by(bullets), 24),
    "glue": (made_by(glue), 36),
    "soft": (made_by(soft), 12),
    "rest": (made_by(rest), 60),
}


def readings(world, frames):
    recording = world.simulate(frames, 24)
    yield from (recording.positions, recording.rotations, *vars(recording.events).values())
    yield np.array([finding.text for finding in recording.report.findings], str)
    yield from (world.linear_velocities, world.angular_velocities, world.bodies.is_sleeping, world.contacts())
    yield from (np.hstack([joint.force, joint.torque]) for joint in world.joints if not joint.is_removed)
    yield from (each.bonds for each in world.glues)
    yield from (np.hstack([each.vertices, each.velocities]) for each in world.soft_bodies)
    rng = np.random.default_rng(3)
    places, ways = uniform(rng, (-3, -3, 0), (3, 3, 3), (40, 3)), rng.normal(size=(40, 3))
    hits = [world.ray_casts(places, ways), world.closest_points(places)]
    for shape in (pc.Sphere(0.3), pc.Box((0.9, 0.2, 0.4)), pc.Cylinder(0.3, 0.5)):
        hits += [world.shape_casts(shape, places, ways), world.overlaps(places, shape=shape)]
    yield from (rows[name] for rows in hits for name in rows.dtype.names if name != "soft_body" or world.soft_bodies)


def digest(arrays):
    columns = (each[name] if name else each for each in arrays for name in each.dtype.names or [None])
    return hashlib.sha256(b"".join(map(bits, columns))).hexdigest()[:16]


def bits(column):
    """The sign of a NaN depends on the processor, and the width of a default integer on the system."""
    if column.dtype.kind == "f":
        column = np.where(np.isnan(column), np.nan, column)
    return column.astype(np.int64).tobytes() if column.dtype.kind == "i" else column.tobytes()


def hash_of(name, threads):
    make, frames = SCENES[name]
    return digest(readings(make(threads), frames))


def expected():
    return json.loads((FOLDER / "golden.json").read_text("utf-8"))


def check(*names, threads=2):
    """Exits with an error if any of these scenes, or of all, misses its hash."""
    if wrong := [name for name in names or SCENES if hash_of(name, threads) != expected()[name]]:
        sys.exit(f"These scenes miss their golden hash: {', '.join(wrong)}")


if __name__ == "__main__":
    print(json.dumps({name: hash_of(name, 1) for name in SCENES}, indent=2))
