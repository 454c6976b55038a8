"""The artist's own hierarchy and animation under a bake. The scene before the bake is the oracle."""

import bpy
import numpy as np
import pytest
import rigs
from scattering import collection, corners, prototype, scatter, shown, simulated
from stage import assign, bake, body, clear, empty, floor, key, matrix, playback, push_to_nla, select

from physcore_blender.bake.record import summary_of

START = 12


def settled(obj, frame):
    matrix(obj, frame)  # a body under a body lags by one evaluation
    return matrix(obj, frame)


@pytest.mark.parametrize("rig", [rig for rig in rigs.RIGS if rig is not rigs.mirrored_parent])  # which shears
def test_all_animation_before_the_start_plays(scene, rig):
    rig(cube := body("Cube", (1, 2, 3)))
    key(cube, "rotation_euler", {1: (0, 0, 0), 25: (0, 9, 3)})
    scene.rigidbody_world.point_cache.frame_start = START
    before = np.array([settled(cube, frame) for frame in range(1, START + 1)])
    for _ in range(2):
        bake()
        assert playback(cube)[:START] == pytest.approx(before, abs=1e-4)
    scene.frame_set(START - 1, subframe=0.5)
    assert np.array(cube.matrix_world) == pytest.approx(before[-2:].mean(axis=0), abs=0.1)


def test_a_move_before_the_start_is_no_new_start(scene):
    key(cube := body("Cube"), "location", {1: (0, 0, 0), START: (5, 0, 0)})
    scene.rigidbody_world.point_cache.frame_start = START
    bake()
    scene.frame_set(3)
    cube.location.y = 4
    bake()
    assert "A move without a key is dropped" in summary_of(scene).warnings[0]
    assert matrix(cube, START)[:3, 3].tolist() == [5, 0, 0]


@pytest.mark.parametrize("kind", ["nodes", "collection"])
def test_instances_follow_their_object_until_the_start(scene, kind):
    if kind == "nodes":
        owner = scatter(prototype(), [(0, 0, 0), (3, 0, 0)])
    else:
        kit = assign(collection(prototype(location=(1, 0, 0))), instance_offset=(0, 1, 0))
        owner = empty("Kit", instance_type="COLLECTION", instance_collection=kit)
    key(simulated(owner), "location", {1: (0, 0, 0), START: (5, 0, 2)})
    scene.rigidbody_world.point_cache.frame_start = START
    before = np.array([shown(frame, corners) for frame in range(1, START + 1)])
    for _ in range(2):
        bake()
        assert np.array([shown(frame, corners) for frame in range(1, START + 1)]) == pytest.approx(before, abs=1e-4)
        assert shown(25, corners)[..., 2].max() < before[-1, ..., 2].max() - 1


@pytest.mark.parametrize("source", ["parent", "grandparent", "bone", "constraint", "own delta"])
def test_inherited_scale_goes_on_changing(scene, source):
    cube, grower = assign(body("Cube"), scale=(1, 2, 3)), empty("Grower", scale=(2, 2, 2))
    if source == "bone":
        rigs.bone_as_parent(cube)
        key(cube.parent, 'pose.bones["Bone"].scale', {1: (1, 1, 1), 25: (3, 3, 3)})
    elif source == "constraint":
        cube.constraints.new("COPY_SCALE").target = grower
    else:
        cube.parent = empty("Between", parent=grower) if source == "grandparent" else grower
    key(*((cube, "delta_scale") if source == "own delta" else (grower, "scale")), {1: (1, 1, 1), 25: (3, 3, 3)})
    scene.rigidbody_world.enabled = False
    before = playback(cube)
    bake()
    assert np.linalg.norm(playback(cube)[:, :3, :3], axis=1) == pytest.approx(
        np.linalg.norm(before[:, :3, :3], axis=1), rel=1e-4
    )
    assert not summary_of(scene).warnings
    scene.frame_set(20)
    clear()
    assert playback(cube) == pytest.approx(before)


def test_a_constraint_that_a_strip_switches_on_stays_off_under_the_bake():
    rigs.constraint(cube := body("Cube"))
    cube.constraints[0].keyframe_insert("enabled", frame=1)
    push_to_nla(cube)
    bake()
    assert matrix(cube, 25)[2, 3] < -4


def test_a_still_parent_stays_and_the_keys_are_world_poses():
    rigs.still_parent(cube := body("Cube"))
    parent = cube.parent
    bake()
    assert cube.parent == parent
    assert matrix(cube, 25)[:3, 3] == pytest.approx(cube.location[:], abs=1e-5)


@pytest.mark.parametrize("deed", ["apply", "clear parent", "new parent"])
def test_a_body_starts_where_it_is_seen_whatever_is_done_to_its_parent(scene, deed):
    rigs.still_parent(cube := body("Cube", (1, 2, 3)))
    bake()
    if deed == "apply":
        select(cube.parent)
        bpy.ops.object.transform_apply()
    elif deed == "clear parent":
        select(cube)
        bpy.ops.object.parent_clear()
    else:
        cube.parent = empty("Other", location=(0, 5, 0))
    seen, parent = matrix(cube, 1), cube.parent
    clear()
    assert matrix(cube, 1) == pytest.approx(seen, abs=1e-4)
    assert cube.parent == parent


def test_a_deleted_parent_is_gone_for_good(reopen):
    rigs.still_parent(cube := body("Cube", (1, 2, 3)))
    bake()
    select(cube.parent)
    bpy.ops.object.delete()
    assert "Parent" not in bpy.data.objects
    clear()
    assert (cube.parent, cube.location[:]) == (None, (1, 2, 3))


@pytest.mark.parametrize("rig", [rigs.still_parent, rigs.bone_as_parent, rigs.constraint])
def test_a_bake_is_exported_as_it_plays(scene, tmp_path, rig):
    floor()
    rig(cube := body("Cube", (1, 2, 5)))
    cube.physcore.angular_velocity = (1, 2, 3)
    bake()
    played = playback(cube)
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "scene.glb"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.frame_end = 25
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "scene.glb"))
    assert playback(bpy.data.objects["Cube"]) == pytest.approx(played, abs=1e-3)


@pytest.mark.parametrize(
    ("kind", "deed"),
    [("table", "apply"), ("table", "origin"), ("bone", "apply"), ("empty", "apply"), ("table", "move and edit")],
)
def test_applying_a_parent_that_was_taken_off_leaves_its_child_in_place(scene, kind, deed):
    cube = body("Cube", (1, 2, 3))
    if kind == "table":
        cube.parent = assign(body("Table", (0, 0, -9), type="PASSIVE"), scale=(4, 4, 0.2))
    else:
        (rigs.bone_as_parent if kind == "bone" else rigs.moving_parent)(cube)
        cube.parent.scale = (0.1, 0.1, 0.1)
    parent, start = cube.parent, settled(cube, 1)
    bake()
    select(parent)
    if deed == "apply":
        bpy.ops.object.transform_apply(location=False, rotation=kind == "bone")
    elif deed == "origin":
        bpy.ops.object.origin_set(type="ORIGIN_CURSOR")
    else:
        parent.data.vertices[0].co.x += 1
        parent.location.x += 2
        start[0, 3] += 2
    scene.frame_set(9)
    bake()
    clear()
    assert settled(cube, 1) == pytest.approx(start, abs=1e-4)


def test_a_parent_that_is_joined_or_moved_to_another_scene_is_kept(scene):
    rigs.bone_as_parent(held := body("Held"))
    rigs.moving_parent(carried := body("Carried"))
    rig, parent, start = held.parent, carried.parent, matrix(held, 1)
    bpy.ops.object.armature_add(location=(4, 0, 0))
    (main := bpy.context.object).data.bones[0].name = "Root"
    bake()
    select(rig, main)
    bpy.ops.object.join()
    bpy.data.scenes.new("Rigs").collection.objects.link(parent)
    scene.collection.objects.unlink(parent)
    clear()
    assert (held.parent, held.parent_bone, carried.parent) == (main, "Bone", parent)
    assert matrix(held, 1) == pytest.approx(start, abs=1e-4)


def test_clearing_a_parent_never_changes_the_artists_keys(scene):
    rigs.still_parent(cube := body("Cube"))
    key(cube, "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    bake()
    select(cube)
    bpy.ops.object.parent_clear()
    clear()
    assert matrix(cube, 1)[:3, 3].tolist() == [0, 0, 0]


@pytest.mark.parametrize("operator", ["parent_inverse_apply", "transforms_to_deltas"])
def test_applying_on_a_later_frame_keeps_the_start(scene, operator):
    rigs.still_parent(cube := body("Cube"))
    start = matrix(cube, 1)
    bake()
    scene.frame_set(9)
    select(cube)
    getattr(bpy.ops.object, operator)()
    clear()
    assert matrix(cube, 1)[:3, 3] == pytest.approx(start[:3, 3], abs=1e-4)
