"""The fields that random scenes leave out, against Blender's solver; and fields that go with a body."""

import bpy
import numpy as np
import pytest
from stage import assert_alike, assign, bake, body, clear, describe_file, field, key, playback, read


@pytest.fixture
def ball(scene):
    scene.use_gravity, scene.frame_end = False, 37
    return body("Ball", (0.7, 0.4, 2), collision_shape="SPHERE")


def wall(absorption, height=1):
    bpy.ops.mesh.primitive_plane_add(size=30, location=(0, 0, height))
    bpy.context.object.modifiers.new("Collision", "COLLISION")
    bpy.context.object.collision.absorption = absorption
    return bpy.context.object


@pytest.mark.parametrize("is_body", [False, True])
def test_absorption(ball, is_body):
    field("WIND", strength=60, use_absorption=True)
    wall(0.5, 0.2), wall(0.4, 0.5), wall(1, -1)
    if is_body:
        bpy.ops.rigidbody.object_add(type="PASSIVE")
        bpy.context.object.location.z, bpy.context.object.collision.absorption = 0.7, 0.3
    assert_alike(ball)


def test_a_shelter_that_is_keyed_away(ball):
    field("WIND", strength=60, use_absorption=True)
    key(wall(1, 0.5), "location", {10: (0, 0, 0.5), 11: (99, 0, 0.5)})
    assert_alike(ball, 0.08)


@pytest.mark.parametrize("type", ["FORCE", "VORTEX", "WIND"])
def test_a_curve(ball, type):
    bpy.ops.curve.primitive_bezier_circle_add(radius=2, rotation=(0.3, 0, 0))
    bpy.ops.object.forcefield_toggle()
    assign(bpy.context.object.field, type=type, shape="SURFACE", strength=-5 if type == "VORTEX" else -30, flow=1)
    assert_alike(ball)


def test_a_curve_guide(ball):
    bpy.ops.object.effector_add(type="GUIDE")
    ball.rigid_body.mass = 0.2
    assert_alike(ball)


def test_a_surface_that_deforms(ball):
    holder = field("HARMONIC", "SURFACE", primitive="plane", strength=60, harmonic_damping=0.2)
    holder.modifiers.new("Rise", "DISPLACE")
    holder.modifiers.move(len(holder.modifiers) - 1, 0)
    key(holder, 'modifiers["Rise"].strength', {1: 0, 37: 8})
    assert_alike(ball)


@pytest.mark.parametrize("type", ["FORCE", "HARMONIC", "LENNARDJ"])
def test_particles(ball, type):
    bpy.ops.mesh.primitive_plane_add()
    bpy.context.object.modifiers.new("Particles", "PARTICLE_SYSTEM")
    settings = bpy.context.object.particle_systems[0].settings
    assign(settings, count=6, frame_start=1, frame_end=12, lifetime=20, normal_factor=0.5, particle_size=1.5)
    settings.effector_weights.gravity = 0
    assign(settings.force_field_1, type=type, strength=15, harmonic_damping=0)
    assert_alike(ball, 0.08)


@pytest.mark.parametrize("extras", [{}, {"use_object_coords": True}, {"use_2d_force": True}])
@pytest.mark.parametrize(("mode", "color"), [("RGB", "COLOR"), ("CURL", "COLOR"), ("GRADIENT", "GRAYSCALE")])
def test_a_texture(ball, mode, color, extras):
    texture = assign(bpy.data.textures.new("Clouds", "CLOUDS"), noise_scale=3, noise_depth=0, cloud_type=color)
    holder = field("TEXTURE", strength=3, texture=texture, texture_mode=mode, texture_nabla=0.05, **extras)
    assign(holder, location=(1, 2, 0), rotation_euler=(0.4, 0.2, 1), scale=(1.5, 1, 1))
    assert_alike(ball, 0.08)


def test_keyed_visibility_switches_a_field(ball):
    key(field("WIND", strength=24, flow=0), "hide_viewport", {1: True, 14: False, 26: True})
    bake()
    speeds = np.diff(playback(ball)[:, 2, 3]) * 24
    assert [speeds[11], speeds[-1]] == pytest.approx([0, 0.5], abs=0.01)


@pytest.mark.parametrize("is_child", [False, True])
def test_a_field_goes_with_a_simulated_body(scene, is_child):
    """A magnet falls past a ball, which it would not reach from where it starts."""
    scene.frame_end, magnet = 49, body("Magnet", (0, 0, 10))
    if is_child:
        holder = assign(field("FORCE"), parent=magnet)
    else:
        bpy.ops.object.forcefield_toggle()
        holder = magnet
    assign(holder.field, strength=-240, use_max_distance=True, distance_max=5)
    ball = assign(body("Ball", (4, 0, 0)), lock_location=(False, True, True))
    chosen = scene.rigidbody_world.effector_weights.collection = (
        bpy.data.collections.new("Fields") if is_child else None
    )
    if is_child:
        chosen.objects.link(holder)
    before = describe_file(), set(bpy.data.collections)
    assert not read().warnings
    bake(), bake()
    path = playback(ball)[:, 0, 3]
    assert path[25] == 4
    assert path[-1] < 2
    assert playback(magnet)[30, :3, 3] == pytest.approx((0, 0, 10 - 9.81 * 1.25**2 / 2), abs=0.01)
    scene.frame_set(1)
    clear()
    assert scene.rigidbody_world.effector_weights.collection == chosen
    assert (describe_file(), set(bpy.data.collections)) == before


def test_a_surface_releases_what_it_reaches(scene):
    field("FORCE", "SURFACE", primitive="plane", use_max_distance=True, distance_max=1).scale = 9, 9, 1
    near, far = (
        body("Box", (x, 0, z), use_deactivation=True, use_start_deactivated=True) for x, z in ((8, 0.5), (0, 2))
    )
    bake()
    assert playback(near)[-1, 2, 3] < -3
    assert playback(far)[-1, 2, 3] == 2


def test_a_texture_with_no_nabla_does_nothing(ball):
    field("TEXTURE", texture=bpy.data.textures.new("Clouds", "CLOUDS"))
    bake()
    assert playback(ball)[-1, :3, 3] == pytest.approx((0.7, 0.4, 2))
