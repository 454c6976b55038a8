"""What an artist does to a baked scene without clearing it first. None of it may be lost without a word."""

import bpy
import numpy as np
import pytest
import rigs
from mathutils import Matrix, Quaternion
from stage import assign, bake, body, clear, describe_file, empty, key, matrix, playback

from physcore_blender.bake import baking
from physcore_blender.bake.record import summary_of
from physcore_blender.blender.actions import curves_of
from physcore_blender.ui import start_poses

OVERRULED = (rigs.constraint, rigs.driver, rigs.mirrored_parent)  # the last is unevenly scaled


def warnings():
    return "\n".join(summary_of(bpy.context.scene).warnings)


def move(obj, keyed=False):
    """Returns the world matrix that is then seen."""
    obj.location.x += 7
    obj.rotation_quaternion = Quaternion((0, 1, 0), 0.7) @ obj.rotation_quaternion
    if keyed:
        obj.keyframe_insert("location")
        obj.keyframe_insert("rotation_quaternion")
    bpy.context.view_layer.update()
    return np.array(obj.matrix_world)


def frames_of(obj, path):
    curves = [curve for curve in curves_of(obj.animation_data) if curve.data_path == path]
    return sorted({point.co.x for curve in curves for point in curve.keyframe_points})


@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("rig", rigs.RIGS)
def test_a_move_on_the_starting_frame_is_the_new_start(rig, keyed):
    cube = body("Cube", (1, 2, 3))
    rig(cube)
    bake()
    others = {obj: matrix(obj, 1) for obj in bpy.data.objects if obj != cube}
    seen = move(cube, keyed)
    bake()
    if rig in OVERRULED:
        assert "new start pose cannot be kept" in warnings()
        return
    assert "start pose" not in warnings()
    assert matrix(cube, 1) == pytest.approx(seen, abs=1e-4)
    clear()
    bpy.context.scene.rigidbody_world.enabled = False
    assert matrix(cube, 1) == pytest.approx(seen, abs=1e-4)
    for obj, before in others.items():
        assert matrix(obj, 1) == pytest.approx(before, abs=1e-5)


def test_a_typed_location_is_kept_exactly_and_the_rotation_is_untouched():
    cube = assign(body("Cube", (1, 2, 3)), rotation_euler=(7, 0.1, 0.2))
    rotation = tuple(cube.rotation_euler)
    bake()
    cube.location.x = 5.25
    clear()
    assert (tuple(cube.location), tuple(cube.rotation_euler), cube.animation_data) == ((5.25, 2, 3), rotation, None)


def test_a_parent_and_its_child_are_moved_together():
    child = body("Child", (5, 0, 0))
    rigs.body_as_parent(child)
    parent = child.parent
    bake()
    seen = {obj: move(obj) for obj in (child, parent)}
    bake()
    for obj, pose in seen.items():
        assert matrix(obj, 1) == pytest.approx(pose, abs=1e-4)


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_starts_where_it_is_put_even_after_playing(scene, request, linked):
    start_poses.register()  # as it is in a window
    request.addfinalizer(start_poses.unregister)
    cube = body("Cube")
    bake()
    twin = cube.copy()
    if not linked:
        twin.animation_data.action = cube.animation_data.action.copy()
    scene.collection.objects.link(twin)
    bpy.context.view_layer.update()
    seen = move(twin)
    scene.frame_set(12)
    bake()
    assert matrix(twin, 1) == pytest.approx(seen, abs=1e-5)
    assert matrix(cube, 1) == pytest.approx(np.eye(4))
    assert not warnings()
    clear()
    assert not bpy.data.actions


def test_a_move_on_a_later_frame_gets_a_warning(scene):
    cube = body("Cube")
    bake()
    scene.frame_set(10)
    move(cube)
    bake()
    assert "A move without a key is dropped" in warnings()
    assert matrix(cube, 1) == pytest.approx(np.eye(4))


@pytest.mark.parametrize("hidden", [False, True])
def test_a_pose_left_over_from_another_frame_is_no_move(scene, hidden):
    cube = body("Cube")
    bake()
    scene.frame_set(20)
    cube.hide_viewport = hidden
    scene.frame_current = 1
    clear()
    assert tuple(cube.location) == (0, 0, 0)


def test_a_refused_bake_keeps_a_move_without_a_key(scene):
    cube = body("Cube")
    key(cube, "location", {1: (0, 0, 0)})
    bake()
    key(cube, "rigid_body.friction", {1: 0.1})
    scene.frame_set(1)
    move(cube)
    scene.frame_end = 1
    before = describe_file()
    with pytest.raises(RuntimeError):
        bake()
    assert describe_file() == before


def test_retouched_motion_is_kept_in_an_action():
    cube = body("Cube")
    bake()
    key(cube, "location", {10: (3, 3, 3)})
    retouched = cube.animation_data.action
    bake()
    assert "Baked keys were edited" in warnings()
    assert (retouched.name, retouched.use_fake_user) == ("Cube Physcore edited", True)


def test_a_throw_can_be_keyed_on_a_baked_body(scene):
    cube = body("Cube")
    bake()
    key(cube, "rigid_body.kinematic", {1: True, 10: False})
    key(cube, "location", {9: (4, 0, 1)})
    bake()
    first = playback(cube)
    assert first[8, :3, 3] == pytest.approx((4, 0, 1), abs=1e-4)
    bake()
    assert np.array_equal(playback(cube), first)
    clear()
    assert (frames_of(cube, "location"), frames_of(cube, "rigid_body.kinematic")) == ([1, 9], [1, 10])
    assert bpy.data.actions.keys() == ["CubeAction"]


@pytest.mark.parametrize("reopened", [False, True])
def test_keys_added_changed_and_deleted_reach_the_objects_own_action(reopen, reopened):
    cube = body("Cube")
    key(cube, "rigid_body.friction", {1: 0.1, 5: 0.2})
    key(cube, "pass_index", {1: 1})
    key(cube, "location", {1: (0, 0, 0), 7: (1, 0, 0)})
    cube.animation_data.action.name = "Mine"
    bake()
    key(cube, "rigid_body.friction", {9: 0.3})
    key(cube, "hide_render", {4: True})
    cube.keyframe_delete("pass_index", frame=1)
    if reopened:
        reopen()
        cube = bpy.data.objects["Cube"]
    bake()
    clear()
    paths = ("rigid_body.friction", "hide_render", "pass_index", "location")
    assert [frames_of(cube, path) for path in paths] == [[1, 5, 9], [4], [], [1, 7]]
    assert bpy.data.actions.keys() == ["Mine"]


def test_edits_to_two_users_of_one_action_are_both_kept():
    cube = body("Cube")
    rigs.shared_action(cube)
    twin = bpy.data.objects["Cube.001"]
    bake()
    key(cube, "pass_index", {3: 1})
    key(twin, "pass_index", {4: 1})
    clear()
    assert [frames_of(obj, "pass_index") for obj in (cube, twin)] == [[3], [4]]
    assert len(bpy.data.actions) == 2


def test_a_new_parent_a_delta_and_a_rotation_mode_are_kept():
    cube = body("Cube", (1, 2, 3))
    rigs.moving_parent(cube)
    bake()
    parent = empty("New parent", location=(0, 5, 0))
    assign(cube, parent=parent, matrix_parent_inverse=Matrix.Translation((0, -5, 0)), rotation_mode="YXZ")
    assign(cube, delta_location=(0, 0, 2), delta_scale=(2, 2, 2))
    seen = matrix(cube, 1)
    bake()
    assert matrix(cube, 1) == pytest.approx(seen, abs=1e-4)
    clear()
    assert (cube.parent, cube.rotation_mode) == (parent, "YXZ")


def test_another_action_is_kept_and_so_is_the_one_before(scene):
    cube = body("Cube")
    key(cube, "pass_index", {1: 1})
    former = cube.animation_data.action
    bake()
    cube.animation_data.action = None
    key(cube, "hide_render", {1: False})
    chosen = cube.animation_data.action
    assert "Given another action" in baking.clear(scene)[0]
    assert (cube.animation_data.action, former.use_fake_user) == (chosen, True)


def test_bodies_are_added_and_deleted():
    cube, gone = body("Cube", (1, 2, 3)), body("Gone", (9, 0, 0))
    cube.parent = gone
    bake()
    bpy.ops.object.delete()
    added = body("Added", (-9, 0, 0))
    bake()
    assert summary_of(bpy.context.scene).bodies == 2
    assert matrix(added, 25)[2, 3] < -4
    clear()
    assert cube.parent is None
    assert not [action for action in bpy.data.actions if not action.users]


def test_a_duplicate_gets_an_action_of_its_own():
    key(cube := body("Cube"), "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    bake()
    bpy.ops.object.duplicate()
    clear()
    key(bpy.data.objects["Cube.001"], "location", {5: (9, 9, 9)})
    assert [frames_of(obj, "location") for obj in (cube, bpy.data.objects["Cube.001"])] == [[1, 9], [1, 5, 9]]


def test_shape_keys_keyed_while_baked_do_not_keep_the_bake(scene):
    cube = body("Cube")
    shape = [cube.shape_key_add() for _ in range(2)][1]
    bake()
    key(cube.data.shape_keys, f'key_blocks["{shape.name}"].value', {1: 0, 9: 1})
    clear()
    cube.keyframe_insert("color")
    scene.rigidbody_world.enabled = False
    assert (matrix(cube, 20)[2, 3], shape.value, frames_of(cube, "location")) == (0, 1, [])


@pytest.mark.parametrize("kind", ["ACTIVE", "PASSIVE"])
def test_constraints_copied_from_a_baked_body_come_back_on(kind):
    other = body("Other", (9, 0, 0), type=kind)
    rigs.constraint(cube := body("Cube"))
    bake()
    for constraint in cube.constraints:
        other.constraints.copy(constraint)
    clear()
    assert [(each.enabled, each.space_subtarget) for each in other.constraints] == [(True, ""), (False, "")]


@pytest.mark.parametrize("is_simulated_there", [False, True])
def test_another_scenes_bake_is_left_alone_or_named(scene, is_simulated_there):
    cube = body("Cube")
    bake()
    other = bpy.data.scenes.new("Other")
    other.collection.objects.link(cube)
    with bpy.context.temp_override(scene=other):
        bpy.ops.rigidbody.world_add()
    if is_simulated_there:
        other.rigidbody_world.collection = scene.rigidbody_world.collection
    assert ["another scene" in each for each in baking.clear(other)] == [True] * is_simulated_there
    assert (cube.animation_data is None) == is_simulated_there
