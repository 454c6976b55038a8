"""The settings that Physcore adds, and the unit scale."""

import bpy
import numpy as np
import pytest
from stage import G, assign, bake, body, empty, floor, key, lowest_point, matrix, playback, read


def tuned(obj, **settings):
    assign(obj.physcore, **settings)
    return obj


def test_start_velocity_and_spin_wait_for_the_release_frame(scene, reopen):
    scene.use_gravity = False
    tuned(body("Cube"), linear_velocity=(2, 0, 0), angular_velocity=(0, 0, 3), use_release_frame=True, release_frame=13)
    reopen()
    bake()
    cube = bpy.data.objects["Cube"]
    assert matrix(cube, 13) == pytest.approx(np.eye(4))
    assert matrix(cube, 25)[:2, [0, 3]] == pytest.approx(np.array([(np.cos(1.5), 1), (np.sin(1.5), 0)]), abs=1e-3)


@pytest.mark.parametrize(("material", "mass"), [("MASS", 1), ("CUSTOM", 30), ("STEEL", 7850)])
def test_density_fills_the_scaled_shape(material, mass):
    assign(tuned(body("Cube"), material=material, density=30), scale=(0.5, -0.5, 0.5))
    assert read().world.bodies[0].mass == pytest.approx(mass)


def test_a_center_of_mass_past_its_edge_tips_a_body():
    floor()
    inside, outside = (
        assign(tuned(body("Cube", (0, 5 * x, 1)), center="CUSTOM", center_of_mass=(x, 0, 0)), scale=(0.5, 1, 1))
        for x in (0.9, 2)
    )
    bake()
    assert matrix(inside, 25)[2, 2] > 0.9999
    assert matrix(outside, 25)[2, 2] < 0.9


def test_rolling_resistance_slows_a_ball():
    floor()
    ball = body("Ball", (0, 0, 1), "uv_sphere", collision_shape="SPHERE")
    tuned(ball, linear_velocity=(2, 0, 0), angular_velocity=(0, 2, 0), rolling_resistance=0.1)
    bake()
    assert matrix(ball, 25)[0, 3] == pytest.approx(2 - 5 / 7 * 0.1 * G / 2, rel=0.01)


def test_a_keyed_conveyor_carries_a_body_and_stops():
    key(floor(friction=1), "physcore.surface_velocity", {1: (1, 0, 0), 13: (1, 0, 0), 14: (0, 0, 0)})
    cube = assign(body("Cube", (0, 0, 0.2), friction=1), scale=(1, 1, 0.2))
    bake()
    assert np.diff(playback(cube)[:, 0, 3])[[10, 23]] * 24 == pytest.approx([1, 0], abs=0.01)


@pytest.mark.parametrize("holder", ["empty", "mesh"])
def test_an_area_changes_gravity_inside_it_until_it_is_keyed_off(holder):
    inside, outside = body("Inside"), body("Outside", (9, 0, 0))
    if holder == "mesh":
        bpy.ops.mesh.primitive_cube_add()
    zone = assign(empty("Zone") if holder == "empty" else bpy.context.object, scale=(4, 4, 4))
    assign(zone.physcore.area, use=True, use_gravity=True, gravity=(0, 0, 0))
    key(zone, "physcore.area.enabled", {1: True, 14: False})
    bake()
    assert [matrix(cube, 25)[2, 3] for cube in (inside, outside)] == pytest.approx([-G / 8, -G / 2], rel=0.02)


def test_a_range_sets_the_frames(scene):
    cube = body("Cube")
    assign(scene.physcore, use_range=True, frame_start=-5, frame_end=7)
    bake()
    assert [matrix(cube, frame)[2, 3] for frame in (-5, 7, 25)] == pytest.approx([0, -G / 8, -G / 8], rel=0.02)


def test_quality_reaches_the_world(scene):
    body("Cube")
    scene.physcore.quality = "high"
    assert read().world.settings.quality == "high"


@pytest.mark.parametrize(("match_blender", "slide"), [(False, 0), (True, (3 - 0.25 * G) / 2)])
def test_match_blender_multiplies_frictions(scene, match_blender, slide):
    scene.gravity, scene.physcore.match_blender = (3, 0, -G), match_blender
    floor()
    cube = body("Cube", (0, 0, 1))
    bake()
    assert matrix(cube, 25)[0, 3] == pytest.approx(slide, abs=0.01)


@pytest.mark.parametrize(
    ("gravity", "match_blender", "fall"), [(G, False, 50 * G), (100 * G, False, 50 * G), (G, True, G / 2)]
)
def test_a_scene_in_centimetres_falls_as_one(scene, gravity, match_blender, fall):
    scene.unit_settings.scale_length, scene.gravity.z, scene.physcore.match_blender = 0.01, -gravity, match_blender
    cube = tuned(body("Cube"), linear_velocity=(30, 0, 0))
    bake()
    assert matrix(cube, 25)[:3, 3] == pytest.approx((30, 0, -fall), rel=0.01)


def test_a_scene_in_millimetres_keeps_its_sizes_and_limits(scene):
    scene.unit_settings.scale_length = 0.001
    ground, hung = floor(), assign(body("Hung", (0, 60, 20)), scale=(5, 5, 5))
    cube = assign(tuned(body("Cube", (0, 0, 20)), material="STEEL"), scale=(5, 5, 5))
    empty("Rope", location=(0, 60, 20), rotation_euler=(0, np.pi / 2, 0))
    bpy.ops.rigidbody.constraint_add(type="SLIDER")
    assign(bpy.context.object.rigid_body_constraint, object1=ground, object2=hung, use_limit_lin_x=True)
    assert read().world.bodies[0].mass == pytest.approx(0.00785)
    bake()
    assert [lowest_point(cube), lowest_point(hung)] == pytest.approx([0, 14], abs=0.05)
