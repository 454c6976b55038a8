"""A world with one of everything that a file must hold, and ways to compare worlds."""

import math
from pathlib import Path

import numpy as np

import physcore as pc
from physcore._engine.runtime.elementary import sin

from .kit import about, add_pile, grid, rock

FOLDER = Path(__file__).parent / "files"


def every_shape(rng):
    bowl = grid(6, 1.2, lambda x, y: x * x + y * y)
    corners = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1.0)])[[0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]] * 0.6
    leg = pc.Compound([pc.Part(pc.Cylinder(0.1, 0.5), (0.3, 0, 0), about((1, 1, 0), 1), friction=0.9), pc.Sphere(0.2)])
    return [
        pc.Box((0.5, 0.4, 0.3), center=(0.1, 0, 0)),
        pc.Sphere(0.3),
        pc.Capsule(0.15, 0.7),
        pc.Cylinder(0.3, 0.2),
        pc.Cone(0.3, 0.5, (0, 0, 0.1), top_radius=0.1),
        rock(rng),
        pc.ConvexHull(rng.normal(size=(150, 3)) * 0.1, tolerance=0.01),
        rock(rng).scaled((1, -0.5, 1.2)).scaled(0.9),
        pc.Cylinder(0.3, 0.3).scaled((1, 0.5, 1)),
        bowl,
        pc.TriangleMesh(corners, np.arange(12).reshape(4, 3)),  # unwelded, and convex
        pc.Compound([pc.Part(leg, (0, 0, 0.3), density=300), pc.Part(pc.Box((0.6, 0.2, 0.1)), restitution=0.2)]),
    ]


def add_joints(world, rng):
    links = world.add_bodies(
        pc.Box((0.4, 0.3, 0.2)),
        positions=[(i * 0.6, 6, 3) for i in range(8)],
        rotations=rng.normal(size=(8, 4)),
        names=["twin", "twin", None, "Würfel 1", 'a "b"\\\n', "e", "f", "g"],
    )
    a, b, c, d, e, f, g, h = links
    slanted, servo = (1, 2, 0.5), pc.Motor(target=0.3, speed=1, max_force=900)
    joints = [
        pc.HingeJoint(None, a, axis=slanted, motor=pc.Motor(speed=9), name="crank"),
        pc.BallJoint(a, b, anchor=(0.3, 6, 3), cone=1, twist=(-0.5, math.inf)),
        pc.SliderJoint(b, c, axis=slanted, limits=(-0.1, 0.2), spring=pc.Spring(500, 20, 0.05)),
        pc.PistonJoint(c, d, axis=(1, 0, 0), limits=(0, 0.1), twist=pc.Axis((-1, 1), motor=servo)),
        pc.FixedJoint(d, e, break_force=50, name="weak"),
        pc.GenericJoint(f, None, rotation=about(slanted, 1), x=(-0.1, 0.1), turn_z=pc.Axis(spring=pc.Spring(40))),
        pc.DistanceJoint(f, g, compliance=1e-3, damping=5, rope=True, collide=False),
        pc.MotorJoint(g, h, axis=slanted, angular=pc.Motor(max_force=2)),
        pc.DistanceJoint(None, h, anchor_a=(4, 6, 5)),
        pc.FixedJoint(g, h),
    ]
    for place, joint in enumerate(joints):
        world.add_joint(joint)
        if place == 2:
            world.set_collision(a, c, False)
    world.remove_joint(joints[-1])
    world.animate(joints[0], "motor.speed", [0, 1], [9, 14])
    world.animate(joints[2], "spring", [0.3, 0.6], [pc.Spring(100), None])
    world.animate(joints[2], "limits", [0, 1], [(-0.1, 0.2), (-0.3, 0.3)])
    world.animate(joints[5], "y", [0, 0.4, 0.8], ["locked", (-0.1, 0.1), pc.Axis(motor=servo)])
    return links


def add_surroundings(world):
    wind = world.add_field(pc.Wind(30, axis=(1, 1, 0), falloff=1, spread="tube", max_radius=9, name="wind"))
    world.add_field(pc.Turbulence(0.5, size=2, seed=7, per_mass=True))
    world.add_field(pc.Vortex(3, inflow=1, mask=1))
    world.add_field(pc.Radial(-20, inverse_square=True, position=(0, 0, 9)))
    world.add_field(pc.Harmonic(2, rest_length=1, enabled=False))
    world.remove_field(world.add_field(pc.Drag(1, quadratic=2)))
    pool = world.add_area(
        pc.Area(pc.Box((3, 3, 1)), position=(0, 0, 1), gravity=(0, 0, 3), linear_damping=1, mode="add")
    )
    world.animate(wind, "rotation", [0, 2], [about((1, 0, 0), 1), -about((0, 1, 0), 2)])
    world.animate(pool, "gravity", [0.2, 0.9], [(0, 1, 0), None])
    world.animate(world, "gravity", [0.5, 1], [(0, 0, -9), (0.5, 0, -9)])


def everything(**options):
    rng = np.random.default_rng(1)
    world = pc.World(timestep=1 / 70, settings=pc.Settings(quality="draft", friction_rule="mean"), **options)
    world.frames, world.fps = 12, 30
    world.add_body(pc.Plane((0, 0.01, 1), (0, 0, -0.1)), kind="static", surface_velocity=(0.1, 0, 0), name="floor")
    shapes = every_shape(rng)
    places = [(1.5 * (i % 4) - 2, 1.5 * (i // 4) - 2, 0.8) for i in range(len(shapes))]
    solids = world.add_bodies(shapes, positions=places, rotations=rng.normal(size=(len(shapes), 4)))
    pile = add_pile(world, 12, origin=(0, -6, 0), restitution=0.3, density=400)
    links = add_joints(world, rng)
    add_surroundings(world)

    ball = pc.Sphere(0.3)
    odd = world.add_body(
        ball,
        position=(-0.0, 9, 1),
        mass=2,
        center_of_mass=(0.05, 0, 0),
        linear_velocity=(1, 0, 0),
        angular_velocity=(0, 3, 0),
        linear_damping=0.1,
        angular_damping=0.2,
        gravity_scale=0.5,
        rolling_resistance=0.01,
        layers=2**31 + 1,
        mask=~2,
        lock_position=(False, True, False),
        lock_rotation=(True, False, False),
        name="odd",
    )
    odd.apply_force((5, 0, 0), (0, 9, 1.2))
    world.add_body(ball, position=(3, 9, 1), asleep=True, linear_velocity=(0, 0, 2))
    world.add_body(ball, position=(5, 9, 1), release_time=0.7)
    for kind, y in ("kinematic", 11), ("static", 13):
        paddle = world.add_body(pc.Box((2, 0.2, 1)), kind="kinematic")
        paddle.follow(
            [0, 0.6, 3], [(0, y, 0.5), (1, y, 0.5), (1, y + 1, 0.5)], [about((0, 0, 1), a) for a in (0, 1, 3)]
        )
        paddle.kind = kind
    world.animate(paddle, "kind", [0, 0.3, 0.8], ["static", "kinematic", "dynamic"])
    sheet = world.add_body(grid(2, 3), position=(8, 0, 0.2), kind="kinematic", name="sheet")
    flat = sheet.shape.vertices
    sheet.deform([0, 1, 2], [flat, flat + sin(flat[:, :1]) * (0, 0, 0.3), flat])
    world.add_body(ball, position=(8.5, 0, 0.55))
    world.animate(odd, "friction", np.linspace(0, 2, 400), np.linspace(0.1, 0.9, 400))
    world.animate(odd, "mask", [0, 1], [~2, 1])
    world.animate(odd, "lock_position", [0, 0.5], [(False, True, False), False])
    world.animate(solids[1], "restitution", [0, 5], [0.1, 0.2], smooth=False)
    solids[1].restitution = 0.9  # in spite of its keys
    world.add_joint(pc.BallJoint(pile[3], links[4], anchor=(0, 0, 1)))
    world.remove_body(pile[3])
    return world


def bits(world, steps=0):
    """The motion of every body, after so many more steps."""
    for _ in range(steps):
        world.step()
    return np.hstack([world.positions, world.rotations, world.linear_velocities, world.angular_velocities]).tobytes()


def assert_same_recording(one, other):
    assert one.positions.tobytes() == other.positions.tobytes()
    assert one.rotations.tobytes() == other.rotations.tobytes()
    for name, rows in vars(one.events).items():
        assert rows.tobytes() == getattr(other.events, name).tobytes(), name
    assert (one.names, one.cancelled, one.times.tolist()) == (other.names, other.cancelled, other.times.tolist())
    assert (one.report.findings, one.report.steps) == (other.report.findings, other.report.steps)


def listed(folder):
    return sorted(path.name for path in folder.iterdir())
