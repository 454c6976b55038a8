"""Colliders that grow, deform, or go with a simulated parent."""

import bpy
import numpy as np
import pytest
from stage import assert_alike, assign, bake, body, empty, floor, joint, key, lowest_point, matrix, playback, read

import physcore as pc


@pytest.mark.parametrize(("start", "end"), [((1, 1, 1), (2, 2, 2)), ((1, 1, 1), (1, 0.6, 0.4)), ((0, 0, 0), (1, 1, 1))])
@pytest.mark.parametrize(("primitive", "shape"), [("cube", "BOX"), ("uv_sphere", "SPHERE"), ("torus", "MESH")])
def test_a_simulated_body_rests_on_the_floor_at_its_keyed_size(scene, primitive, shape, start, end):
    floor()
    scene.frame_end, obj = 80, body("Body", (0, 0, start[2] + 0.02), primitive, collision_shape=shape)
    key(obj, "scale", {5: start, 50: end})
    assert not read().warnings
    bake()
    assert lowest_point(obj) == pytest.approx(0, abs=0.01)


def test_scale_from_a_parent_resizes_a_compound(scene):
    floor()
    scene.frame_end, whole = 80, body("Whole", (0, 0, 0), collision_shape="COMPOUND")
    part = assign(body("Part", (0, 0, 1), collision_shape="BOX"), parent=whole)
    key(assign(whole, parent=empty("Handle")).parent, "scale", {1: (0, 0, 0), 40: (1.5, 1.5, 1.5)})
    bake()
    assert lowest_point(part) == pytest.approx(0, abs=0.01)
    assert matrix(part, 80)[2, 3] == pytest.approx(1.5, abs=0.01)


@pytest.mark.parametrize("settings", [{"type": "PASSIVE"}, {"kinematic": True}, {"mass": 1e4}])
def test_a_growing_body_pushes_its_neighbour(scene, settings):
    scene.use_gravity = False
    key(body("Grower", **settings), "scale", {1: (1, 1, 1), 25: (3, 1, 1)})
    other = body("Other", (2.5, 0, 0))
    bake()
    assert matrix(other, 25)[0, 3] == pytest.approx(4, abs=0.03)


def test_a_simulated_mesh_deforms(scene):
    floor()
    scene.frame_end, ring = 60, body("Ring", (0, 0, 0.26), "torus", collision_shape="MESH", use_deform=True)
    ring.modifiers.new("Swell", "DISPLACE")
    key(ring, 'modifiers["Swell"].strength', {5: 0, 30: 0.5})
    assert not read().warnings
    bake()
    assert matrix(ring, 60)[2, 3] == pytest.approx(0.5, abs=0.02)


def test_the_deform_source_leaves_out_later_modifiers():
    obj = body("Body", mesh_source="DEFORM")
    obj.modifiers.new("Shift", "DISPLACE").direction = "X"
    obj.modifiers.new("Row", "ARRAY")
    reading = read()
    shape = reading.world.bodies[0].shape
    assert (shape.volume, *shape.center_of_mass) == pytest.approx((8, 0.5, 0, 0))
    assert not reading.warnings
    assert all(modifier.show_viewport for modifier in obj.modifiers)


@pytest.mark.parametrize("settings", [{"type": "PASSIVE"}, {"type": "PASSIVE", "kinematic": True}, {"enabled": False}])
def test_a_child_of_a_simulated_body_follows_it(scene, settings):
    """A pusher on a cart that is thrown along, with the cart well clear of what is pushed."""
    scene.use_gravity, cart = False, body("Cart")
    cart.physcore.linear_velocity = (4, 0, 0)
    assign(body("Pusher", (0, 5, 0), **settings), parent=assign(empty("Arm"), parent=cart))
    crate = body("Crate", (3, 5, 0))
    assert not read().warnings
    bake()
    assert matrix(cart, 25)[:3, 3] == pytest.approx((4, 0, 0), abs=1e-3)
    assert matrix(crate, 25)[:3, 3] == pytest.approx((6, 5, 0), abs=0.03)


def test_an_animated_child_plays_its_keys_on_its_parent_and_carries_its_joints(scene):
    scene.use_gravity, cart = False, body("Cart")
    cart.physcore.angular_velocity = (0, 0, 1)
    hook = assign(body("Hook", (4, 0, 0), type="PASSIVE", kinematic=True), parent=cart)
    key(hook, "location", {1: (4, 0, 0), 25: (6, 0, 0)})
    load = body("Load", (4, 0, -3))
    joint(hook, load, (4, 0, -3), "FIXED")
    bake()
    assert playback(load)[-1, :3, 3] == pytest.approx((6 * np.cos(1), 6 * np.sin(1), -3), abs=0.02)


@pytest.mark.parametrize("limits", [(0, 360), (-180, 180), (-360, 360)])
@pytest.mark.parametrize("type", ["HINGE", "GENERIC"])
def test_limits_of_a_whole_turn_are_none(type, limits):
    lower, upper = np.radians(limits)
    settings = {"use_limit_ang_z": True, "limit_ang_z_lower": lower, "limit_ang_z_upper": upper}
    joint(body("Post", (0, 0, 9), type="PASSIVE"), body("Wheel"), type=type, **settings)
    [made] = read().world.joints
    assert (made if isinstance(made, pc.HingeJoint) else made.turn_z).limits is None


@pytest.mark.parametrize("damping", [0, 0.97, 1])
def test_an_old_spring_is_damped_as_in_blender(scene, damping):
    scene.frame_end, weight = 60, body("Weight")
    spring = {"use_spring_z": True, "spring_type": "SPRING1", "spring_stiffness_z": 20, "spring_damping_z": damping}
    joint(body("Post", (0, 0, 9), type="PASSIVE"), weight, type="GENERIC_SPRING", **spring)
    weight.lock_rotation = (True,) * 3
    scene.rigidbody_world.solver_iterations = 100
    assert_alike(weight, 0.08)


@pytest.mark.parametrize(
    ("settings", "match", "lands"),
    [({"enabled": False}, False, False), ({"use_breaking": True}, False, True), ({"use_breaking": True}, True, False)],
)
def test_collisions_of_a_constraint_that_does_not_hold(scene, settings, match, lands):
    scene.physcore.match_blender, box = match, body("Box", (0, 0, 2))
    joint(floor(), box, type="FIXED", breaking_threshold=1e-4, **settings)
    bake()
    assert (matrix(box, 25)[2, 3] > 0) == lands


def test_bounciness_above_one_adds_speed(scene):
    scene.use_gravity, ball = False, body("Ball", (0, 0, 2), "uv_sphere", collision_shape="SPHERE", restitution=2)
    ball.physcore.linear_velocity = (0, 0, -4)
    floor(restitution=1)
    bake()
    assert np.diff(playback(ball)[-2:, 2, 3]) * 24 == pytest.approx(8, rel=0.01)
    assert bpy.context.scene["physcore_bake"]["warnings"] == ""


def test_a_world_without_collections_takes_every_body_and_constraint(scene):
    bob = body("Bob", (3, 0, 0))
    joint(body("Post", (0, 0, 9), type="PASSIVE"), bob)
    assign(scene.rigidbody_world, collection=None, constraints=None)
    assert not read().warnings
    bake()
    assert np.linalg.norm(matrix(bob, 25)[:3, 3]) == pytest.approx(3, abs=0.01)
    assert matrix(bob, 25)[2, 3] < -2


@pytest.mark.parametrize("path", ["location", "scale"])
def test_a_lift_that_goes_on_while_time_is_frozen_launches_nothing(scene, path):
    scene.frame_end, box = 80, body("Box", (0, 0, 2))
    lift = body("Lift", type="PASSIVE", kinematic=True)
    key(lift, path, {1: getattr(lift, path)[:], 80: np.add(getattr(lift, path), (0, 0, 0.5))})
    key(scene, "rigidbody_world.time_scale", {20: 1, 21: 0, 40: 0, 41: 1})
    bake()
    heights = playback(box)[:, 2, 3]
    assert heights[21] == pytest.approx(heights[39], abs=1e-3)
    assert [heights.max(), heights[-1]] == pytest.approx([2.5, 2.5], abs=0.02)


def test_a_platform_that_is_scaled_to_nothing_is_gone(scene):
    box, platform = body("Box", (0, 0, 2)), body("Platform", type="PASSIVE", kinematic=True)
    key(platform, "scale", {3: (1, 1, 1), 4: (0, 0, 0)})
    bake()
    assert matrix(box, 25)[2, 3] < -1.5
