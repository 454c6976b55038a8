"""Each mistake gets an error that names it, and changes nothing."""

import pickle

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, grid, run, with_floor

NAN, INF = float("nan"), float("inf")
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
MISTAKES = [
    (lambda w: pc.Sphere(0), ValueError, "Sphere: radius is 0.0; give a length above zero"),
    (lambda w: pc.Sphere("big"), TypeError, "radius is 'big'"),
    (lambda w: pc.Box((1, -1, 1)), ValueError, r"Box: size is \[1.0, -1.0, 1.0\]"),
    (lambda w: pc.Box(1), ValueError, "three lengths"),
    (lambda w: pc.ConvexHull([]), ValueError, "at least three"),
    (lambda w: pc.ConvexHull([(0, 0, 0), (1, 1, 1), (2, 2, 2)]), ValueError, "one line"),
    (lambda w: pc.ConvexHull([*TRIANGLE, (0, 0, NAN)]), ValueError, r"points\[3\]"),
    (lambda w: pc.ConvexHull([(0, 0), (1, 0), (0, 1)]), ValueError, r"shape \(n, 3\)"),
    (lambda w: pc.ConvexHull([(0, 0, 0), (1, 0)]), ValueError, "ragged"),
    (lambda w: pc.TriangleMesh(TRIANGLE, [(0, 1, 3)]), IndexError, "from 0 to 2"),
    (lambda w: pc.TriangleMesh(TRIANGLE, [(0, 1, -1)]), IndexError, r"triangles\[0\]"),
    (lambda w: pc.TriangleMesh(TRIANGLE, [(0, 1, 1)]), ValueError, "no triangle has any area"),
    (lambda w: pc.TriangleMesh(TRIANGLE, []), ValueError, "no triangles"),
    (lambda w: pc.World(timestep=0), ValueError, "timestep"),
    (lambda w: pc.World(gravity=-9.81), ValueError, "gravity"),
    (lambda w: pc.World(threads=0), ValueError, "threads"),
    (lambda w: pc.World(threads=1.5), TypeError, "whole number"),
    (lambda w: pc.World(settings={}), TypeError, "pc.Settings"),
    (lambda w: pc.Settings(substeps=0), ValueError, "substeps"),
    (lambda w: pc.Settings(slop=0.5), ValueError, "raise margin"),
    (lambda w: pc.Settings(friction_rule="avg"), ValueError, "'geometric_mean'"),
    (lambda w: w.add_body("cube"), TypeError, "pc.Box"),
    (lambda w: w.add_body(CUBE, mass=0, name="lid"), ValueError, "body 'lid': mass is 0.0"),
    (lambda w: w.add_body(CUBE, mass=1, density=1), ValueError, "give one of them"),
    (lambda w: w.add_body(CUBE, position=(0, INF, 0)), ValueError, "body 3: position"),
    (lambda w: w.add_body(CUBE, position=(0, 0)), ValueError, "position has shape"),
    (lambda w: w.add_body(CUBE, rotation=(0, 0, 0, 0)), ValueError, "not zero"),
    (lambda w: w.add_body(CUBE, restitution=1.5), ValueError, "0 to 1"),
    (lambda w: w.add_body(CUBE, friction=-1), ValueError, "zero or more"),
    (lambda w: w.add_body(CUBE, kind="passive"), ValueError, "'static'"),
    (lambda w: w.add_body(CUBE, kind="static", linear_velocity=(1, 0, 0)), ValueError, "kinematic"),
    (lambda w: w.add_body(CUBE, name=7), TypeError, "name"),
    (lambda w: pc.Capsule(1, 1.5), ValueError, "at least 2"),
    (lambda w: pc.Cone(0, 1), ValueError, "Cone: radius"),
    (lambda w: pc.Cylinder(1, -1), ValueError, "Cylinder: height"),
    (lambda w: pc.Plane((0, 0, 0)), ValueError, "Plane: normal"),
    (lambda w: CUBE.scaled((1, 0, 1)), ValueError, "none of them zero"),
    (lambda w: pc.Compound([]), ValueError, "no parts"),
    (lambda w: pc.Compound([CUBE, 3]), TypeError, "a list of pc.Part"),
    (lambda w: pc.Compound([pc.Plane()]), TypeError, "any shape but a Plane"),
    (lambda w: pc.Compound([pc.Compound([CUBE] * 400)] * 400), ValueError, "at most 100,000"),
    (lambda w: pc.Part(CUBE, friction=-1), ValueError, "friction is -1"),
    (lambda w: w.add_body(pc.Compound([pc.Part(CUBE, density=5)]), density=2), ValueError, "so have its parts"),
    (lambda w: pc.TriangleMesh(np.eye(3), np.broadcast_to([0, 1, 2], (10**9, 3))), ValueError, "at most 10,000,000"),
    (lambda w: pc.ConvexHull(np.broadcast_to([0, 1, 2], (10**9, 3))), ValueError, "at most 30,000,000"),
    (lambda w: w.bodies[1].deform([0], np.zeros((1, 8, 3))), ValueError, "cannot deform"),
    (lambda w: w.add_body(pc.Plane()), ValueError, "cannot be dynamic"),
    (lambda w: w.add_bodies(CUBE, positions=np.eye(3), mass=[1, -2, 3]), ValueError, "body 4: mass is -2.0"),
    (lambda w: w.add_bodies(CUBE, positions=np.eye(3), mass=[1, 2]), ValueError, r"shape \(3,\)"),
    (lambda w: w.add_bodies([CUBE], positions=np.eye(3)), ValueError, "1 shapes for 3 bodies"),
    (lambda w: w.add_bodies(CUBE, positions=np.eye(3), weight=1), TypeError, "no property 'weight'"),
    (lambda w: w.bodies[3], IndexError, "no body 3"),
    (lambda w: w.bodies[[0, 9]], IndexError, "among these 3"),
    (lambda w: w.bodies[2].position, LookupError, "body 'gone' was removed"),
    (lambda w: w.bodies[2].apply_impulse((1, 0, 0)), LookupError, "removed"),
    (lambda w: w.remove_bodies(w.bodies[1:]), LookupError, "removed"),
    (lambda w: w.remove_body(1), TypeError, "give a body"),
    (lambda w: w.remove_body(pc.World().add_body(CUBE)), ValueError, "another world"),
    (lambda w: w.bodies[0].apply_force((1, 0, 0)), ValueError, "body 0 is static"),
    (lambda w: w.bodies[1].apply_impulse((1, 0, 0), point=(NAN, 0, 0)), ValueError, "body 'crate': point"),
    (lambda w: w.bodies[0].follow([0], [(0, 0, 0)]), ValueError, "kinematic"),
    (lambda w: setattr(w.bodies[1], "mass", NAN), ValueError, "body 'crate': mass is nan"),
    (lambda w: setattr(w, "positions", [(0, 0, 0), (0, NAN, 0), (0, 0, 0)]), ValueError, "body 'crate'"),
    (lambda w: setattr(w, "positions", np.zeros((7, 3))), ValueError, "shape"),
    (lambda w: pc.FixedJoint(w.bodies[1], w.bodies[1], name="j"), ValueError, "'j' joins .*'crate'.* to itself"),
    (lambda w: pc.FixedJoint(None, None), ValueError, "joins the world to itself"),
    (lambda w: pc.FixedJoint(w.bodies[1], pc.World().add_body(CUBE)), ValueError, "'crate'.* different worlds"),
    (lambda w: w.add_joint(pc.FixedJoint(None, pc.World().add_body(CUBE))), ValueError, "add the joint to that one"),
    (lambda w: pc.FixedJoint(None, w.bodies[2]), LookupError, "'gone' was removed"),
    (lambda w: pc.FixedJoint(0, 1), TypeError, "not a body"),
    (lambda w: pc.HingeJoint(None, w.bodies[1], axis=(0, 0, 0), name="door"), ValueError, "'door': axis"),
    (lambda w: pc.SliderJoint(None, w.bodies[1], axis=(1, 0, 0), limits=(1, -1)), ValueError, "SliderJoint: limits"),
    (lambda w: pc.GenericJoint(None, w.bodies[1], turn_x=(1, 0)), ValueError, "GenericJoint: turn_x"),
    (lambda w: pc.GenericJoint(None, w.bodies[1], x="loose"), ValueError, "'free', 'locked'"),
    (lambda w: pc.BallJoint(None, w.bodies[1], anchor=(0, 0, 0), cone=45), ValueError, "radians"),
    (lambda w: pc.Motor(max_force=-1), ValueError, "Motor: max_force"),
    (lambda w: setattr(w.joints[0], "limits", (NAN, 0)), ValueError, "HingeJoint 0: limits"),
    (lambda w: setattr(w.joints[0], "motor", 3), TypeError, "pc.Motor"),
    (lambda w: setattr(w.joints[0], "break_force", 0), ValueError, "above zero"),
    (lambda w: w.add_joint(w.joints[0]), ValueError, "already"),
    (lambda w: w.add_joint(pc.Wind(1)), TypeError, "not a Joint"),
    (lambda w: w.remove_field(pc.Wind(1)), ValueError, "never added"),
    (lambda w: pc.Wind(INF), ValueError, "Wind: strength"),
    (lambda w: pc.Area(grid(1, 1)), TypeError, "a convex one"),
    (lambda w: pc.Area(CUBE, mode="mix"), ValueError, "'replace', 'add'"),
    (lambda w: w.add_body(CUBE, layers=1.5), ValueError, "32 layers"),
    (lambda w: w.set_collision(w.bodies[1], w.bodies[1], False), ValueError, "two different"),
    (lambda w: w.animate(w.bodies[1], "mass", [0, 1], [1, 0]), ValueError, "'crate': mass is 0"),
    (lambda w: w.animate(w.bodies[1], "mass", [0, 1], [1]), ValueError, "1 values for 2 times"),
    (lambda w: w.animate(w.bodies[1], "colour", [0], [1]), ValueError, "'friction'"),
    (lambda w: w.animate(w.joints[0], "motor.speed", [0], [1]), ValueError, "set it first"),
    (lambda w: w.animate([w.bodies[1]], "mass", [0], [1]), TypeError, "something that was added"),
    (lambda w: w.simulate(-1), ValueError, "frames"),
    (lambda w: w.simulate(10, fps=0), ValueError, "fps"),
    (lambda w: w.simulate(400_000_000), ValueError, "fewer at a time"),
    (lambda w: w.simulate(1, progress="yes"), TypeError, "progress"),
    (lambda w: w.simulate(1, cancel=True), TypeError, "cancel"),
]


@pytest.mark.parametrize(("mistake", "builtin", "message"), MISTAKES, ids=[row[2] for row in MISTAKES])
def test_mistake(mistake, builtin, message):
    world = with_floor()
    world.add_joint(pc.HingeJoint(None, world.add_body(CUBE, name="crate"), axis=(0, 0, 1)))
    world.remove_body(world.add_body(CUBE, name="gone"))
    before = pickle.dumps(world)
    with pytest.raises(builtin, match=message) as caught:
        mistake(world)
    assert isinstance(caught.value, pc.PhyscoreError)
    assert pickle.dumps(world) == before


def test_track_times_must_increase():
    with pytest.raises(pc.InvalidValueError, match="each later than the last"):
        pc.World().add_body(CUBE, kind="kinematic").follow([0, 0], np.zeros((2, 3)))


def extreme_vector(rng):
    return rng.integers(-1, 2, 3) * 10.0 ** rng.integers(-9, 15, 3)


@pytest.mark.filterwarnings("ignore::physcore.PhyscoreWarning")
@pytest.mark.parametrize("seed", range(60))
def test_whatever_is_accepted_steps_and_stays_finite(seed):
    rng = np.random.default_rng(seed)
    world = with_floor(gravity=extreme_vector(rng))
    world.add_body(grid(3, 5), kind="static")
    for _ in range(rng.integers(1, 7)):
        size = 10.0 ** rng.integers(-6, 8, 3)
        world.add_body(
            pc.Sphere(size[0]) if rng.random() < 0.5 else pc.Box(size),
            position=extreme_vector(rng),
            kind="kinematic" if rng.random() < 0.3 else "dynamic",
            mass=10.0 ** rng.integers(-15, 16),
            friction=10.0 ** rng.integers(-3, 16),
            restitution=rng.integers(2),
            linear_velocity=extreme_vector(rng),
            angular_velocity=extreme_vector(rng),
        )
    run(world, 0.1)
    assert np.isfinite(np.hstack([world.positions, world.rotations, world.linear_velocities])).all()
