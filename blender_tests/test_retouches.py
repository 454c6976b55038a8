"""Baked keys that were edited or deleted. The edit is kept, and the start pose stays where the artist put it."""

import bpy
import numpy as np
import pytest
import rigs
from stage import assign, bake, body, clear, describe_file, key, matrix, push_to_nla

from physcore_blender.bake import baking
from physcore_blender.blender.actions import curves_of


def spinning_cube():
    cube = body("Cube", (1, 2, 3))
    assign(cube.physcore, linear_velocity=(1, 0, 0), angular_velocity=(1, 2, 3))
    return cube


@pytest.mark.parametrize("seen_on", [1, 20])
@pytest.mark.parametrize("retouch", rigs.RETOUCHES)
def test_a_retouch_is_kept_and_is_no_new_start(scene, retouch, seen_on):
    cube = spinning_cube()
    key(cube, "location", {1: (1, 2, 3), 9: (4, 2, 3)})
    scene.frame_set(1)
    before = describe_file()["Cube"]
    bake()
    scene.frame_set(20)
    for curve in curves_of(cube.animation_data)[2:]:
        retouch(curve)
        curve.update()
    retouched = cube.animation_data.action
    scene.frame_set(seen_on)
    assert "Baked keys were edited" in baking.clear(scene)[0]
    assert (retouched.name, retouched.use_fake_user) == ("Cube Physcore edited", True)
    scene.frame_set(1)
    assert describe_file()["Cube"] == before


@pytest.mark.parametrize("setting", [{"action": None}, {"action_influence": 0.5}, {"action_blend_type": "ADD"}])
@pytest.mark.parametrize("rig", [rigs.euler_order, rigs.still_parent, rigs.nla_strip])
def test_keys_that_no_longer_play_leave_the_start_alone(scene, rig, setting):
    rig(cube := spinning_cube())
    scene.frame_set(1)
    before = describe_file()["Cube"]
    bake()
    scene.frame_set(20)
    assign(cube.animation_data, **setting)
    scene.frame_set(1)
    clear()
    assert describe_file()["Cube"] == before


def test_a_move_after_deleting_the_keys_is_the_new_start(scene):
    cube = spinning_cube()
    bake()
    cube.animation_data.action = None
    cube.location.y = 7
    clear()
    assert (cube.location[:], cube.rotation_euler[:]) == ((1, 7, 3), (0, 0, 0))


def test_such_a_move_never_goes_into_the_artists_keys(scene):
    cube = spinning_cube()
    key(cube, "location", {1: (1, 2, 3)})
    bake()
    cube.animation_data.action = None
    cube.location.y = 7
    assert "start pose cannot be kept" in baking.clear(scene)[0]
    assert matrix(cube, 1)[:3, 3].tolist() == [1, 2, 3]


def test_a_nudge_after_trimming_moves_only_its_own_axis(scene):
    cube = spinning_cube()
    bake()
    for curve in curves_of(cube.animation_data):
        rigs.trim(curve)
    scene.frame_set(1)
    cube.location.y = 7
    clear()
    assert (cube.location[:], cube.rotation_euler[:]) == ((1, 7, 3), (0, 0, 0))


def test_a_rotation_mode_chosen_on_a_later_frame_keeps_the_start(scene):
    cube = spinning_cube()
    bake()
    scene.frame_set(20)
    cube.rotation_mode = "ZYX"
    scene.frame_set(1)
    clear()
    assert (cube.rotation_mode, cube.rotation_euler[:]) == ("ZYX", (0, 0, 0))


@pytest.mark.parametrize("is_alone", [False, True])
def test_a_bake_that_was_pushed_down_is_silenced_and_kept(scene, is_alone):
    cube = spinning_cube()
    bake()
    pushed, track = cube.animation_data.action, push_to_nla(cube)
    if not is_alone:
        key(cube, "pass_index", {1: 1, 5: 5})
        track.strips.new("Other", 40, cube.animation_data.action)
    baking.read(bpy.context)
    assert matrix(cube, 13)[0, 3] == pytest.approx(1.5)
    assert "NLA strip" in baking.clear(scene)[0]
    assert (track.mute, pushed.name, pushed.use_fake_user) == (is_alone, "Cube Physcore edited", True)
    assert matrix(cube, 1)[:3].tolist() == [[1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 1, 3]]


def test_an_object_appended_from_a_later_frame_keeps_its_start(scene, tmp_path):
    cube = spinning_cube()
    bake()
    scene.frame_set(20)
    bpy.data.libraries.write(str(tmp_path / "other.blend"), {cube})
    scene.frame_set(1)
    with bpy.data.libraries.load(str(tmp_path / "other.blend")) as (_, wanted):
        wanted.objects = ["Cube"]
    scene.collection.objects.link(appended := wanted.objects[0])
    clear()
    assert np.array_equal(appended.matrix_basis, cube.matrix_basis)
    assert appended.location[:] == (1, 2, 3)
