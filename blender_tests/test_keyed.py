"""Settings that change during a bake, and colliders that change shape."""

import bpy
import numpy as np
import pytest
from stage import G, assign, bake, body, drive, empty, floor, key, lowest_point, matrix, playback, read

from physcore_blender.bake.read.keyed_matrices import keyed_matrices, moves_by_keys_alone
from physcore_blender.blender.actions import curves_of


def speeds(obj):
    return np.diff(playback(obj)[:, :3, 3], axis=0) * 24


def test_a_body_is_carried_dropped_and_picked_up_again(scene):
    scene.frame_end = 40
    cube = body("Cube")
    key(cube, "location", {1: (0, 0, 0), 40: (39 / 24, 0, 0)})
    key(cube, "rigid_body.kinematic", {1: True, 6: False, 30: True})
    bake()
    path = playback(cube)[:, :3, 3]
    assert path[:, 0] == pytest.approx(np.arange(40) / 24, abs=1e-4)
    assert path[[4, 28, 29, 39], 2] == pytest.approx([0, -G / 2, 0, 0], abs=0.03)


def test_dynamic_keyed_holds_a_body_where_it_is(scene):
    scene.frame_end = 40
    cube = body("Cube")
    key(cube, "rigid_body.enabled", {1: False, 6: True, 30: False})
    bake()
    assert playback(cube)[[4, 28, 39], 2, 3] == pytest.approx([0, -G / 2, -G / 2], abs=0.03)


def test_a_passive_body_moves_only_while_it_is_animated():
    lift, cube = body("Lift", type="PASSIVE"), body("Cube", (0, 0, 2))
    key(lift, "location", {1: (0, 0, 0), 25: (0, 0, 1)})
    key(lift, "rigid_body.kinematic", {1: True, 14: False})
    bake()
    assert lowest_point(cube) == pytest.approx(1.5, abs=0.01)


def test_driven_friction_lets_a_body_go(scene):
    scene.gravity = (3, 0, -G)
    floor()
    cube = body("Cube", (0, 0, 1))
    drive(cube, "rigid_body.friction", -1, "0.5 if frame < 13 else 0")
    bake()
    assert speeds(cube)[[10, 23], 0] == pytest.approx([0, 1.5], abs=0.08)


def test_collision_collections_choose_what_is_hit_and_can_be_keyed():
    def only(*bits):
        return [i in bits for i in range(20)]

    floor(collision_collections=only(0, 19))
    cubes = [body("Cube", (3 * i, 0, 1), collision_collections=only(i)) for i in (0, 1, 19)]
    cubes[2].location.x = -3
    key(cubes[0], "rigid_body.collision_collections", {1: only(0), 14: only(5)})
    bake()
    assert [lowest_point(cube) for cube in cubes] == pytest.approx([-G / 8, -G / 2, 0], abs=0.03)


def test_a_keyed_motor_reverses(scene):
    scene.use_gravity = False
    ends = {"object1": body("Rail", (0, 9, 0), type="PASSIVE"), "object2": body("Cart")}
    holder = empty("Motor")
    bpy.ops.rigidbody.constraint_add(type="MOTOR")
    assign(holder.rigid_body_constraint, use_motor_lin=True, motor_lin_max_impulse=1e4, **ends)
    key(holder, "rigid_body_constraint.motor_lin_target_velocity", {1: 1, 12: 1, 13: -2})
    bake()
    assert speeds(ends["object2"])[[5, 20], 0] == pytest.approx([-1, 2], abs=0.01)


def test_keyed_speed_gives_slow_motion(scene):
    cube = body("Cube")
    key(scene, "rigidbody_world.time_scale", {1: 1, 13: 1, 14: 0.25, 19: 0.25, 20: 0})
    bake()
    assert matrix(cube, 13)[2, 3] == pytest.approx(-G / 2 * 0.5**2, rel=0.02)
    assert matrix(cube, 25)[2, 3] == pytest.approx(-G / 2 * (0.5 + 1.5 / 24) ** 2, rel=0.02)


@pytest.mark.parametrize(("new", "seconds"), [(200, 11.5 / 24), (50, 49 / 24)])
def test_time_stretching_keeps_a_lift_and_its_load_together(scene, new, seconds):
    lift, cube = body("Lift", kinematic=True), body("Cube", (0, 0, 2))
    key(lift, "location", {1: (0, 0, 0), 73: (0, 0, 3)})
    scene.render.frame_map_new = new
    bake()
    bake()
    assert [lowest_point(lift), lowest_point(cube)] == pytest.approx([seconds - 1, seconds + 1], abs=0.01)


def sleeper(location):
    return body("Sleeper", location, use_deactivation=True, use_start_deactivated=True)


def test_start_deactivated_waits_for_a_touch():
    hit, spared = sleeper((0, 0, 0)), sleeper((5, 0, 0))
    body("Hammer", (0, 0, 2 + G / 8))
    bake()
    assert matrix(hit, 12)[2, 3] == 0
    assert matrix(hit, 25)[2, 3] < -2
    assert matrix(spared, 25)[2, 3] == 0


def test_a_blast_wakes_the_sleepers_in_its_range():
    near, far = sleeper((2, 0, 0)), sleeper((-9, 0, 0))
    bpy.ops.object.effector_add(type="FORCE")
    blast = bpy.context.object
    assign(blast.field, use_max_distance=True, distance_max=5)
    key(blast, "field.strength", {1: 0, 12: 0, 13: 24 * 24 * 3, 14: 0})
    bake()
    assert not speeds(near)[:11].any()
    assert speeds(near)[-1, 0] == pytest.approx(3, rel=0.02)
    assert not speeds(far).any()


@pytest.mark.parametrize("is_animated", [False, True])
def test_a_deforming_floor_lifts_a_body(is_animated):
    ground = floor(collision_shape="MESH", use_deform=True, kinematic=is_animated)
    ground.shape_key_add()
    raised = ground.shape_key_add()
    for point in raised.data:
        point.co.z = 1
    drive(raised, "value", -1, "(frame - 1) / 24")
    cube = body("Cube", (0, 0, 1))
    bake()
    assert lowest_point(cube) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("start", [0, 0.5])
def test_a_growing_animated_body_pushes(scene, start):
    scene.use_gravity = False
    balloon = assign(body("Balloon", kinematic=True), rotation_euler=(np.pi / 2, 0, 0))
    key(balloon, "scale", {1: (start,) * 3, 25: (3, 3, 3)})
    cube = body("Cube", (2.5, 0, 0))
    bake()
    assert 3.99 < matrix(cube, 25)[0, 3] < 4.25  # at its face, or thrown a little ahead


def test_the_order_of_creation_changes_nothing():
    def final_poses(order):
        bpy.ops.wm.read_homefile(use_empty=True)
        floor()
        for i in order:
            assign(body(f"Cube{i}", (0.3 * i, 0, 1.8 + 2.9 * i)), rotation_euler=(i, 0.4, 0))
        return read().world.simulate(40).positions

    assert np.array_equal(final_poses([0, 1, 2, 3]), final_poses([2, 0, 3, 1]))


@pytest.mark.parametrize(("seed", "mode"), list(enumerate(["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", "QUATERNION"])))
def test_matrices_from_keys_alone_are_those_that_blender_plays(scene, seed, mode):
    rng, obj = np.random.default_rng(seed), assign(empty("Keyed"), rotation_mode=mode)
    scene.frame_end, rotation = 30, "rotation_quaternion" if mode == "QUATERNION" else "rotation_euler"
    for path in (prefix + name for prefix in ("", "delta_") for name in ("location", rotation, "scale")):
        for frame in (3, 11, 24):
            setattr(obj, path, rng.normal(size=len(getattr(obj, path))))
            for index in np.flatnonzero(rng.random(len(getattr(obj, path))) < 0.6).tolist():
                obj.keyframe_insert(path, index=index, frame=frame)
    muted, noisy, endless = rng.choice(curves_of(obj.animation_data), 3, replace=False)
    muted.mute, endless.extrapolation = True, "LINEAR"
    noisy.modifiers.new("NOISE")
    assert moves_by_keys_alone(obj)
    assert keyed_matrices(obj, range(1, 31)) == pytest.approx(playback(obj), abs=2e-5)


def test_a_frame_handler_moves_a_keyed_body_too(scene):
    lift, cube = body("Lift", type="PASSIVE", kinematic=True), body("Cube", (0, 0, 2))
    key(lift, "scale", {1: (1, 1, 1)})

    def raise_lift(scene, *_):
        lift.location.z = (scene.frame_current - 1) / (scene.frame_end - 1)

    bpy.app.handlers.frame_change_pre.append(raise_lift)
    try:
        bake()
    finally:
        bpy.app.handlers.frame_change_pre.remove(raise_lift)
    assert lowest_point(cube) == pytest.approx(2, abs=0.02)
