"""Friction, gears, pulleys, inertias and kept limits, as an artist sets them up."""

import math

import bpy
import numpy as np
import pytest
from stage import G, assign, bake, body, empty, joint, key, matrix, read

from physcore_blender.bake.record import summary_of


@pytest.fixture(autouse=True)
def one_second(scene):
    scene.frame_end = 25


def post():
    return body("Post", (0, 0, 30), type="PASSIVE")


def turn_about_z(obj):
    return np.unwrap([math.atan2(*matrix(obj, frame)[1::-1, 0]) for frame in range(1, 26)])[-1]


def test_friction_slows_a_wheel_of_a_given_inertia_and_can_be_keyed():
    wheel = body("Wheel")
    assign(wheel.physcore, use_inertia=True, inertia=(5, 5, 2), angular_velocity=(0, 0, 4))
    key(joint(post(), wheel, type="HINGE"), "physcore.joint.friction_torque", {1: 0, 25: 6})
    bake()
    assert turn_about_z(wheel) == pytest.approx(4 - 3 / 6, abs=0.03)


@pytest.mark.parametrize("unit", [1, 0.5])
def test_an_animated_wheel_drives_a_gear_and_a_rack(scene, unit):
    scene.unit_settings.scale_length, frame = unit, post()
    crank, gear, rack = body("Crank", kinematic=True), body("Gear", (4, 0, 0)), body("Rack", (0, 9, 0))
    key(crank, "rotation_euler", {1: (0, 0, 0), 25: (0, 0, 1)})
    first, second = joint(frame, crank, type="HINGE"), joint(frame, gear, (4, 0, 0), "HINGE", "Axle")
    assign(second.physcore.joint, geared_to=first, gear_ratio=-2)
    assign(joint(frame, rack, (0, 9, 0), "SLIDER", "Rail").physcore.joint, geared_to=second, gear_ratio=1.5)
    bake()
    assert turn_about_z(gear) == pytest.approx(-2, abs=0.02)
    assert matrix(rack, 25)[0, 3] == pytest.approx(-3, abs=0.03)


def test_a_gear_to_another_kind_of_constraint_is_named(scene):
    frame, wheel = post(), body("Wheel")
    joint(frame, wheel, type="HINGE", name="Axle").physcore.joint.geared_to = joint(frame, wheel, name="Pin")
    bake()
    assert summary_of(scene).warnings == [
        "Not geared, as that takes two Hinge or Slider constraints that are in use: Axle"
    ]


def test_a_pulley_lifts_the_lighter_body():
    light, heavy = body("Light", (-3, 0, 0), mass=1), body("Heavy", (3, 0, 0), mass=3)
    rope = joint(light, heavy, (-3, 0, 9), "FIXED")
    assign(rope.physcore.joint, use_pulley=True, pulley_b=empty("Wheel", location=(3, 0, 9)))
    bake()
    assert [matrix(obj, 25)[2, 3] for obj in (light, heavy)] == pytest.approx([G / 4, -G / 4], rel=0.01)


def test_an_empty_mesh_anchors_a_joint_and_links_two():
    anchor, link, weight = post(), body("Link", (0, 0, 28)), body("Weight", (0, 0, 25))
    for obj in anchor, link:
        obj.data.clear_geometry()
    joint(anchor, link, (0, 0, 30))
    joint(link, weight, (0, 0, 27))
    assert not read().warnings
    bake()
    assert matrix(weight, 25)[2, 3] == pytest.approx(25, abs=0.01)


@pytest.mark.parametrize("holder", ["empty", "second"])
def test_limits_stay_where_they_were_through_new_starts(scene, holder):
    frame, door = post(), body("Door", (0, 0, 0))
    door.physcore.angular_velocity = (0, 0, 1)
    limits = {"use_limit_ang_z": True, "limit_ang_z_lower": -1.2, "limit_ang_z_upper": 0}
    if holder == "empty":
        joint(frame, door, type="HINGE", **limits)
    else:
        bpy.ops.rigidbody.constraint_add(type="HINGE")
        assign(door.rigid_body_constraint, object1=frame, object2=door, **limits)
    for _ in range(2):
        bake()
        scene.frame_set(10)
        assert bpy.ops.physcore.start_from_frame() == {"FINISHED"}
    assert read().world.joints[0].angle == pytest.approx(0.75, abs=0.01)
    bake()
    assert turn_about_z(door) == pytest.approx(1.2, abs=0.01)
