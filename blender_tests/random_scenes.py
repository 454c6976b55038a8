"""Small scenes with random settings, in which Blender's own solver is accurate. Each returns the body to watch."""

import math

import bpy
import numpy as np
from mathutils import Matrix
from stage import assign, body, empty, field, floor, joint, key

FIELD_SHAPES = {
    **dict.fromkeys(("WIND", "FORCE", "HARMONIC", "MAGNET", "DRAG"), ("POINT", "LINE", "PLANE", "SURFACE", "POINTS")),
    "VORTEX": ("POINT", "PLANE", "SURFACE", "POINTS"),
    **dict.fromkeys(("LENNARDJ", "BOID"), ("POINT", "PLANE")),  # for a Charge, Blender reads memory that it never set
}
FIELDS = [(type, shape) for type, shapes in FIELD_SHAPES.items() for shape in shapes]
STRENGTHS = {"VORTEX": 5, "MAGNET": 2, "DRAG": 0.03, "HARMONIC": 25}
JOINTS = "FIXED", "POINT", "HINGE", "SLIDER", "PISTON", "GENERIC", "GENERIC_SPRING", "MOTOR"
SHAPES = "BOX", "SPHERE", "CAPSULE", "CYLINDER", "CONE", "CONVEX_HULL", "MESH", "COMPOUND"


def sometimes(rng, chance=0.3):
    return bool(rng.random() < chance)


def pose(rng, reach=1.0):
    mirror = np.where(rng.random(3) < 0.2, -1, 1)
    return {"location": rng.normal(size=3) * reach, "rotation_euler": rng.uniform(-3, 3, 3), "scale": mirror}


def set_world(scene, rng, gravity):
    scene.render.fps, scene.render.fps_base = [(24, 1), (30, 1.001), (50, 2)][rng.integers(3)]
    scene.gravity, scene.frame_end = gravity, 36
    world = assign(scene.rigidbody_world, substeps_per_frame=int(rng.integers(30, 50)), solver_iterations=100)
    world.time_scale = rng.uniform(0.6, 1.2)
    assign(world.effector_weights, gravity=rng.uniform(0.7, 1), all=rng.uniform(0.7, 1))
    if sometimes(rng):
        key(scene, "rigidbody_world.time_scale", {1: rng.uniform(0.1, 1), 20: rng.uniform(0.7, 1.2)})


def block(rng, location):
    dampings = {"linear_damping": rng.uniform(0, 0.6), "angular_damping": rng.uniform(0, 0.6)}
    obj = body("Body", location, collision_shape="BOX", mass=rng.uniform(0.7, 2), **dampings)
    obj.data.transform(Matrix.Diagonal((*rng.uniform(0.25, 0.5, 3), 1)))  # Blender's inertia leaves out a scale
    return assign(obj, rotation_euler=rng.uniform(-3, 3, 3))


def in_a_field(scene, rng, case):
    type, shape = FIELDS[case % len(FIELDS)]
    set_world(scene, rng, rng.normal(size=3) * 0.8)
    primitive = {"SURFACE": "plane", "POINTS": "cone"}.get(shape)  # at an edge, either face's normal would do
    holder = assign(field(type, shape, primitive), **pose(rng))
    settings, crowd = holder.field, 6 if shape == "POINTS" and type != "HARMONIC" else 1
    sign = 1 if type in ("DRAG", "HARMONIC") else rng.choice([-1, 1])
    strength = STRENGTHS.get(type, 40) * rng.uniform(0.6, 1.4) / crowd
    assign(settings, strength=sign * strength, flow=rng.uniform(-0.2, 1) / crowd, seed=int(rng.integers(1, 128)))
    assign(settings, harmonic_damping=rng.uniform(0, 0.1), use_gravity_falloff=sometimes(rng))
    assign(
        settings,
        rest_length=rng.uniform(0, 2) * sometimes(rng),
        falloff_power=rng.uniform(0, 1.5) * sometimes(rng, 0.6),
    )
    if crowd == 1 and sometimes(rng, 0.4):
        settings.noise = min(rng.uniform(0.2, 1) * strength, 0.05 if type == "HARMONIC" else 10)
    if sometimes(rng) and not settings.rest_length:
        assign(settings, falloff_type=rng.choice(["TUBE", "CONE"]), radial_falloff=rng.uniform(0, 0.3))
        assign(settings, use_radial_min=sometimes(rng), radial_min=1, use_radial_max=sometimes(rng), radial_max=100)
    assign(settings, use_min_distance=sometimes(rng), distance_min=1, use_max_distance=sometimes(rng), distance_max=4)
    settings.z_direction = rng.choice(["BOTH", "POSITIVE", "NEGATIVE"], p=(0.7, 0.15, 0.15))
    if sometimes(rng):
        key(holder, "location", {1: holder.location[:], 36: rng.normal(size=3)})
    obj = block(rng, 2.5 * rng.normal(size=3))
    obj.lock_location = [bool(axis == rng.integers(9)) for axis in range(3)]
    return obj


def _slides(settings, axis):
    return not getattr(settings, f"use_limit_lin_{axis}") or getattr(settings, f"limit_lin_{axis}_upper") > 0


def on_a_joint(scene, rng, case):
    type = JOINTS[case % len(JOINTS)]
    set_world(scene, rng, rng.normal(size=3) * 1.2)
    post, obj = body("Post", (0, 0, 9), type="PASSIVE", kinematic=True), block(rng, rng.normal(size=3) * 0.6)
    holder = assign(joint(*[post, obj][:: rng.choice([1, -1])], type=type), **pose(rng, 0.2))
    settings, is_generic = holder.rigid_body_constraint, "GENERIC" in type
    settings.spring_type = rng.choice(["SPRING1", "SPRING2"])
    turning = rng.permutation(3)[: rng.integers(1, 4)]
    for axis in (f"{way}_{letter}" for way in ("lin", "ang") for letter in "xyz"):
        is_turn, suffix = axis.startswith("ang"), axis.removeprefix("lin_")
        is_locked = is_generic and ("xyz".index(axis[-1]) not in turning if is_turn else sometimes(rng, 0.8))
        # At a limit, Blender's older generic joint forgets a lever, so the limits of its turns lie out of reach.
        is_old = is_turn and (type == "GENERIC" or (is_generic and settings.spring_type == "SPRING1"))
        lower, upper = np.zeros(2) if is_locked else rng.uniform(0.2, 0.8, 2) * (-1, 1)
        if is_old and not is_locked and len(turning) > 1:
            lower, upper = -math.pi, math.pi
        limits = {"use_limit_": is_locked or sometimes(rng, 0.6), "limit_%s_lower": lower, "limit_%s_upper": upper}
        assign(settings, **{(name % axis if "%" in name else name + axis): value for name, value in limits.items()})
        spring = {
            "use_spring": sometimes(rng, 0.6),
            "spring_stiffness": rng.uniform(1, 8),
            "spring_damping": rng.uniform(0, 0.9),
        }
        assign(settings, **{f"{name}_{suffix}": value for name, value in spring.items()})
    if is_generic and any(_slides(settings, axis) for axis in "xyz"):
        assign(
            settings, object1=post, object2=obj
        )  # Blender pushes First where its frame is, and not where Second's is
    if type == "MOTOR":
        joint(post, obj, type="PISTON", name="Guide").matrix_basis = holder.matrix_basis
        for way in ("lin", "ang"):
            motor = {"target_velocity": rng.uniform(-1, 1), "max_impulse": 10 ** rng.uniform(-0.5, 2)}
            assign(settings, **{f"motor_{way}_{name}": value for name, value in motor.items()})
            setattr(settings, f"use_motor_{way}", sometimes(rng, 0.7))
    if type == "FIXED" or sometimes(rng, 0.15):
        key(holder, "rigid_body_constraint.enabled", {1: True, int(rng.integers(8, 20)): False})
    return obj


def near_breaking(scene, rng, case):
    """Its load is a fifth over or under the threshold, at the Speed that the scene ends with."""
    set_world(scene, rng, (0, 0, -9))
    scene.animation_data_clear()
    world, speed = scene.rigidbody_world, 10 ** rng.uniform(-0.5, 0.3)
    world.substeps_per_frame //= 8  # or the rounding of Blender's positions outweighs the load
    key(scene, "rigidbody_world.time_scale", {1: speed * rng.choice([0.5, 1]), 6: speed})
    obj, weights = body("Body", (0, 0, -2), mass=10 ** rng.uniform(0, 3)), world.effector_weights
    substep = speed * scene.render.fps_base / scene.render.fps / world.substeps_per_frame
    threshold = obj.rigid_body.mass * 9 * weights.all * weights.gravity * substep * (1.25 if case % 2 else 0.8)
    post = body("Post", (0, 0, 9), type="PASSIVE", kinematic=True)
    key(post, "location", {1: (0, 0, 9), 36: (0, 0, 9)})
    joint(post, obj, type=rng.choice(["POINT", "FIXED", "HINGE"]), use_breaking=True, breaking_threshold=threshold)
    return obj


def on_the_floor(scene, rng, case):
    """It slides or rolls down a slope, perhaps as it grows."""
    shape = SHAPES[case % len(SHAPES)]
    set_world(scene, rng, (2.5, 0, -9))
    floor(friction=rng.uniform(0.2, 0.4), collision_shape="BOX", collision_margin=0, use_margin=True).scale = 50, 50, 1
    obj = body("Body", (0, 0, 0), collision_shape=shape, friction=rng.uniform(0.1, 0.4), mass=rng.uniform(0.5, 5))
    assign(obj.rigid_body, use_margin=True, collision_margin=0.001, linear_damping=rng.uniform(0, 0.3))
    obj.scale = rng.uniform(0.9, 1.2, 3) * (1, 1, 0.5)
    obj.lock_rotation = (True,) * 3  # Blender's inertia is rough for most shapes
    if shape == "COMPOUND":
        assign(
            body("Part", collision_shape="BOX", use_margin=True, collision_margin=0.001), parent=obj, scale=(0.5,) * 3
        )
    obj.location.z = {"SPHERE": obj.scale.x, "CAPSULE": obj.scale.y}.get(shape, obj.scale.z) + 0.01
    if sometimes(rng, 0.4):
        key(obj, "scale", {5: obj.scale[:], 36: obj.scale * rng.uniform(0.7, 1.1)})  # any faster, it hops in Blender
    if sometimes(rng, 0.15):
        obj.rigid_body.collision_collections = [i == 3 for i in range(20)]
    return obj


def thrown(scene, rng, case):
    """By keys and a parent, before Animated is keyed off."""
    set_world(scene, rng, rng.normal(size=3) * 3)
    obj = block(rng, rng.normal(size=3))
    key(obj, "location", {1: obj.location[:], 20: rng.normal(size=3) * 2})
    key(obj, "rigid_body.kinematic", {1: True, int(rng.integers(5, 15)): False})
    if case % 2:
        obj.parent = assign(empty("Parent"), location=rng.normal(size=3), rotation_euler=rng.normal(size=3))
    bpy.context.scene.frame_set(1)
    return obj
