"""Triggers, blasts, keyed glue, the pre-roll and loops."""

import bpy
import numpy as np
import pytest
from scattering import prototype, scatter, shown, simulated
from stage import G, assign, bake, body, empty, field, floor, glued, key, matrix, playback, read

from physcore_blender.bake.record import summary_of


def last_still_frames(heights):
    """From the heights (frames, bodies) of bodies that fall."""
    return (np.argmax(heights < heights[0] - 1e-4, axis=0)).tolist()


@pytest.mark.parametrize("motion", ["location", "scale"])
def test_a_trigger_releases_objects_and_instances_as_it_reaches_them(scene, motion):
    scene.frame_end = 40
    cubes = [body(f"Cube {x}", (x, 0, 0)) for x in (6, 11)]
    for obj in (*cubes, simulated(scatter(prototype(), [(16, 0, 0), (21, 0, 0)]))):
        obj.physcore.held = True
    trigger = empty("Trigger")
    assign(trigger.physcore.trigger, use=True, delay=3)
    key(
        trigger,
        motion,
        {1: (-0.9, 0, 0), 31: (29.1, 0, 0)} if motion == "location" else {1: (0.1,) * 3, 31: (30.1,) * 3},
    )
    bake()
    heights = [[matrix(cube, frame)[2, 3] for cube in cubes] + [*shown(frame)[:, 2, 3]] for frame in range(1, 41)]
    assert last_still_frames(np.array(heights)) == [9, 14, 19, 24]
    assert summary_of(scene).warnings == []


@pytest.mark.parametrize("cause", ["trigger", "keys", None])
def test_glue_is_broken_by_a_trigger_or_by_its_keyed_strength(scene, cause, tmp_path):
    body("Wall", type="PASSIVE")
    collection = glued(body("Shelf", (2, 0, 0)), to_passive=True)
    if cause == "trigger":
        trigger = empty("Trigger", location=(3, 0, 0))
        trigger.physcore.trigger.use = True
        key(trigger, "physcore.trigger.enabled", {1: False, 14: True})
    if cause == "keys":
        assert bpy.ops.physcore.key_glue(collection=collection.name) == {"FINISHED"}
        key(scene, "physcore.glue_factors[0].factor", {12: 1, 13: 0})
    bpy.ops.physcore.export_scene(filepath=str(tmp_path / "scene.toml"))
    for _ in ("as made", "as imported"):
        bake()
        assert matrix(bpy.data.objects["Shelf"], 25)[2, 3] == pytest.approx(-G / 8 * bool(cause), abs=0.05)
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.physcore.import_scene(filepath=str(tmp_path / "scene.toml"))


@pytest.mark.parametrize(("per_mass", "speed"), [(True, 6), (False, 3)])
def test_a_blast_throws_what_is_in_its_radius_on_its_frame(scene, per_mass, speed):
    scene.use_gravity = False
    near, far = body("Near", (4, 0, 0), mass=2), body("Far", (0, 11, 0))
    assign(empty("Bomb").physcore.blast, use=True, frame=13, radius=10, per_mass=per_mass)
    bake()
    assert playback(near)[[12, 24], 0, 3] == pytest.approx([4, 4 + speed / 2], abs=0.05)
    assert matrix(far, 25)[1, 3] == 11


def test_a_pre_roll_settles_the_scene_and_a_second_bake_is_the_same(scene):
    floor()
    cube, ball = body("Cube", (0, 0, 4)), body("Ball", (9, 0, 9))
    simulated(scatter(prototype(), [(5, 0, 3)]))
    ball.physcore.linear_velocity, scene.physcore.pre_roll = (0, 1, 0), 48
    for _ in range(2):
        bake()
        assert [matrix(cube, 1)[2, 3], shown(1)[0, 2, 3], matrix(ball, 1)[2, 3]] == pytest.approx([1, 1, 9], abs=0.01)
    assert read().world.positions[1, 2] == 4


def test_a_loop_comes_back_to_its_start_smoothly(scene):
    scene.use_gravity, scene.frame_end = False, 48
    field("HARMONIC", strength=200, harmonic_damping=0, flow=0)
    cube = body("Cube", (4, 0, 0))
    cube.physcore.angular_velocity = (0, 0, 20)
    simulated(scatter(prototype(), [(0, 0, 0)], mass=[1], velocity=[(0, 3, 0)], angular_velocity=[(3, 0, 0)]))
    cube.rigid_body.collision_collections = [False] * 20

    def poses():
        return np.array([[matrix(cube, frame), *shown(frame)] for frame in range(1, 50)])

    bake()
    plain = poses()
    assign(scene.physcore, use_loop=True, loop_frames=20)
    bake()
    looped = poses()
    assert looped[:29] == pytest.approx(plain[:29], abs=1e-5)
    assert looped[48] == pytest.approx(looped[0], abs=1e-4)
    steps = np.diff(looped[..., :3, 3], axis=0)
    assert np.abs(steps[-1] - steps[0]).max() < 0.2 * np.abs(steps).max()
    scene.frame_set(40, subframe=0.5)
    halfway = cube.matrix_world.to_quaternion()
    ends = [halfway.rotation_difference((scene.frame_set(f), cube.matrix_world.to_quaternion())[1]) for f in (40, 41)]
    assert abs(ends[0].w) == pytest.approx(abs(ends[1].w), abs=1e-3)


def test_check_and_the_bake_name_the_cues_that_do_nothing(scene):
    assign(body("Cube").physcore, held=True, guide=empty("Guide"))
    assign(body("Other", (5, 0, 0)).physcore, follow=1)
    expected = [
        "Waiting for a Trigger, but none releases anything (add one): Cube",
        "Their Guide does nothing, as Follow is 0 (raise it): Cube",
    ]
    bpy.ops.physcore.check()
    assert [row.text for row in bpy.context.window_manager.physcore.problems] == expected
    bake()
    assert summary_of(scene).warnings == expected
