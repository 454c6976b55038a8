"""Each constraint and field on a gentle scene, where Blender's own solver is right and the bake must agree with it."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from stage import assert_alike, assign, bake, body, both_ways, empty, key

TURN = (0.4, -0.3, 0.9)


def join(a, b, type, **settings):
    holder = empty("Joint", rotation_euler=TURN)
    bpy.ops.rigidbody.constraint_add(type=type)
    assign(holder.rigid_body_constraint, object1=a, object2=b, **settings)
    return holder


def jointed_pair(scene, type, gravity=(0.9, 0.5, -0.7), **settings):
    scene.gravity, scene.frame_end, scene.rigidbody_world.solver_iterations = gravity, 49, 100
    post = body("Post", (0, 0, 9), type="PASSIVE")
    weight = body("Weight", (0.6, -0.9, 0.5), collision_shape="BOX")
    weight.data.transform(Matrix.Diagonal((0.5, 0.4, 0.3, 1)))  # Blender's inertia leaves out an object's scale
    return post, weight, join(post, weight, type, **settings)


def limit(axis, lower=0.0, upper=0.0):
    return {f"use_limit_{axis}": True, f"limit_{axis}_lower": lower, f"limit_{axis}_upper": upper}


def locked_but(*free):
    axes = [f"{way}_{axis}" for way in ("lin", "ang") for axis in "xyz"]
    return {name: value for axis in axes if axis not in free for name, value in limit(axis).items()}


def spring(axis):
    return {f"use_spring_{axis}": True, f"spring_stiffness_{axis}": 6, f"spring_damping_{axis}": 1}


@pytest.mark.parametrize("type", ["POINT", "HINGE", "SLIDER", "PISTON", "GENERIC", "GENERIC_SPRING", "MOTOR"])
def test_free_motion(scene, type):
    assert_alike(jointed_pair(scene, type)[1])


def test_fixed(scene):
    post, weight, _ = jointed_pair(scene, "FIXED")
    post.rigid_body.kinematic = True
    key(post, "rotation_euler", {1: (0, 0, 0), 49: (0.1, 0, 0.5)})
    assert_alike(weight, 0.1)


LIMITED = [
    ("HINGE", "ang_z"),
    ("SLIDER", "lin_x"),
    ("PISTON", "lin_x"),
    ("PISTON", "ang_x"),
    *((type, f"{way}_{axis}") for type in ("GENERIC", "GENERIC_SPRING") for way in ("lin", "ang") for axis in "xyz"),
]


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("type", "axis"), LIMITED)
def test_limits_and_their_signs(scene, type, axis, sign):
    others = locked_but(axis) if "GENERIC" in type or type == "PISTON" else {}
    gravity = np.multiply((2.7, 0.5, -2), sign)
    _, weight, _ = jointed_pair(scene, type, gravity, **others, **limit(axis, -0.1, 0.3))
    assign(weight.rigid_body, linear_damping=0.7, angular_damping=0.7)
    native, baked = both_ways(weight)
    assert np.abs(native[-1] - native[0]).max() > 0.05
    assert baked[-1] == pytest.approx(native[-1], abs=0.02)


@pytest.mark.parametrize("axis", ["x", "y", "z", "ang_x", "ang_y", "ang_z"])
def test_springs(scene, axis):
    free = axis if "ang" in axis else f"lin_{axis}"
    assert_alike(jointed_pair(scene, "GENERIC_SPRING", (2.7, 0.5, -2), **locked_but(free), **spring(axis))[1], 0.08)


@pytest.mark.parametrize("force", [0.3, 1000])
@pytest.mark.parametrize(("way", "holder"), [("lin", "SLIDER"), ("ang", "PISTON")])
def test_motors(scene, way, holder, force):
    post, weight, _ = jointed_pair(scene, holder, (0, 0, 0))
    settings = {f"use_motor_{way}": True, f"motor_{way}_target_velocity": 0.5, f"motor_{way}_max_impulse": force}
    join(post, weight, "MOTOR", **settings)
    assert_alike(weight)


@pytest.mark.parametrize(("load", "breaks"), [(0.8, False), (1.2, True)])
@pytest.mark.parametrize("substeps", [10, 20])
def test_breaking(scene, load, breaks, substeps):
    scene.rigidbody_world.substeps_per_frame = substeps
    weight = body("Weight", (0, 0, -2), mass=load * 2 * 24 * substeps / 9.81)
    join(
        body("Post", (0, 0, 9), type="PASSIVE"), weight, "POINT", use_breaking=True, breaking_threshold=2
    ).rotation_euler = (0, 0, 0)
    assert [path[-1, 2, 3] < -4 for path in both_ways(weight)] == [breaks] * 2


def test_joint_keyed_off_lets_go(scene):
    _, weight, holder = jointed_pair(scene, "FIXED")
    key(holder, "rigid_body_constraint.enabled", {1: True, 20: False})
    assert_alike(weight, 0.02)


FIELDS = {
    "wind": ("WIND", {}),
    "wind without flow": ("WIND", {"flow": 0}),
    "wind fading": ("WIND", {"falloff_power": 1.5, "use_min_distance": True, "distance_min": 0.5}),
    "wind ending": ("WIND", {"use_max_distance": True, "distance_max": 1.5}),
    "wind in a tube": ("WIND", {"falloff_type": "TUBE", "falloff_power": 1, "radial_falloff": 1}),
    "wind in a cone": (
        "WIND",
        {"falloff_type": "CONE", "radial_falloff": 0.3, "use_radial_min": True, "radial_min": 9},
    ),
    "force": ("FORCE", {}),
    "force from a plane": ("FORCE", {"shape": "PLANE", "falloff_power": 1}),
    "force from a line": ("FORCE", {"shape": "LINE", "falloff_power": 1}),
    "force on one side": ("FORCE", {"shape": "PLANE", "z_direction": "POSITIVE", "strength": -30}),
    "gravitation": ("FORCE", {"use_gravity_falloff": True}),
    "vortex": ("VORTEX", {"strength": 4}),
    "harmonic": ("HARMONIC", {"harmonic_damping": 0.05}),
    "harmonic with a rest length": ("HARMONIC", {"harmonic_damping": 0, "rest_length": 3}),
}


def add_field(scene, type, **settings):
    scene.use_gravity, scene.frame_end = False, 49
    bpy.ops.object.effector_add(type=type, rotation=TURN)
    holder = bpy.context.object
    assign(holder.field, **{"strength": 30} | settings)
    return holder, body("Ball", (0.7, 0.4, 1), mass=1.5)


@pytest.mark.parametrize("name", FIELDS)
def test_fields(scene, name):
    type, settings = FIELDS[name]
    assert_alike(add_field(scene, type, **settings)[1])


@pytest.mark.parametrize(
    "settings", [{"linear_drag": 0.05, "quadratic_drag": 0}, {"linear_drag": 0, "quadratic_drag": 5}]
)
def test_drag(scene, settings):
    _, ball = add_field(scene, "DRAG", **settings)
    scene.use_gravity, scene.gravity = True, (0, 0, -2)
    assert_alike(ball)


def test_point_vortex_in_its_plane(scene):
    holder, ball = add_field(scene, "VORTEX", shape="POINT", strength=10)
    assign(holder, location=(0, 0, 1), rotation_euler=(0, 0, 0))
    assert_alike(ball)


def test_field_weights_and_keys(scene):
    holder, ball = add_field(scene, "WIND")
    assign(scene.rigidbody_world.effector_weights, all=0.8, wind=0.5)
    key(holder, "field.strength", {1: 0, 49: 80})
    key(holder, "rotation_euler", {1: TURN, 49: (1.5, 0, 0)})
    assert_alike(ball, 0.08)


def test_turbulence_is_as_strong(scene):
    """The gusts are not the same ones."""
    _, first = add_field(scene, "TURBULENCE", size=1)
    scene.frame_end, balls = 4, [first]
    for place in np.random.default_rng(0).uniform(-90, 90, (150, 3)):
        balls.append(assign(first.copy(), location=place))
        scene.collection.objects.link(balls[-1])

    def travel():
        places = [
            scene.frame_set(frame) or [ball.matrix_world.translation[:] for ball in balls] for frame in range(1, 5)
        ]
        return np.sqrt(np.mean(np.subtract(places[-1], places[0]) ** 2))

    native = travel()
    scene.frame_set(1)
    bake()
    assert travel() == pytest.approx(native, rel=0.25)


def test_animated_keyed_off_throws_from_the_same_frame(scene):
    cube = body("Cube")
    key(cube, "location", {1: (0, 0, 0), 13: (3, 0, 3)})
    key(cube, "rigid_body.kinematic", {1: True, 9: False})
    assert_alike(cube, 0.01)


def test_keyed_gravity(scene):
    cube = body("Cube")
    key(scene, "gravity", {1: (0, 0, 0), 25: (3, 0, -9)})
    assert_alike(cube, 0.07)
