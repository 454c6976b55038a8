"""Library overrides, on which Blender saves no custom property."""

import bpy
import numpy as np
import pytest
import rigs
from stage import bake, body, clear, key, matrix, playback, select


def override_from_library(path, rig, is_baked=False):
    rig(cube := body("Cube", (1, 2, 3)))
    props = bpy.data.collections.new("Props")
    for obj in bpy.context.scene.objects:
        props.objects.link(obj)
    start = matrix(cube, 1)
    if is_baked:
        bake()
    bpy.data.libraries.write(str(path), {props})
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.rigidbody.world_add()
    scene = bpy.context.scene
    scene.frame_end = 25
    with bpy.data.libraries.load(str(path), link=True) as (_, wanted):
        wanted.collections = ["Props"]
    wanted.collections[0].override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    scene.rigidbody_world.collection = scene.rigidbody_world.collection or bpy.data.collections.new("World")
    if override().name not in scene.rigidbody_world.collection.objects:
        scene.rigidbody_world.collection.objects.link(override())
    return start


def override():
    return bpy.data.objects["Cube", None]


@pytest.mark.parametrize("is_baked", [False, True])
@pytest.mark.parametrize("rig", [rigs.euler_order, rigs.moving_parent, rigs.bone_as_parent, rigs.constraint])
def test_a_bake_plays_and_clears_after_reopening(tmp_path, reopen, rig, is_baked):
    start = override_from_library(tmp_path / "library.blend", rig, is_baked)
    reopen()
    bake()
    played = playback(override())
    reopen()
    assert np.array_equal(playback(override()), played)
    assert played[-1, 2, 3] < start[2, 3] - 4
    clear()
    reopen()
    assert matrix(override(), 1) == pytest.approx(start, abs=1e-5)
    assert not (override().parent and override().parent.library)
    assert bpy.ops.physcore.clear() == {"CANCELLED"}


@pytest.mark.parametrize("made_local", [False, True])
def test_the_artists_action_comes_back(tmp_path, reopen, made_local):
    override_from_library(tmp_path / "library.blend", rigs.euler_order)
    key(override(), "location", {1: (0, 0, 1), 9: (2, 0, 1)})
    override().animation_data.action.name = "Mine"
    bake()
    if made_local:
        bpy.ops.object.make_local(type="ALL")
    reopen()
    reopen()
    clear()
    assert (override().animation_data.action.name, bpy.data.actions.keys()) == ("Mine", ["Mine"])
    assert not override().constraints


def test_a_fractured_one_is_restored_after_reopening(tmp_path, reopen):
    override_from_library(tmp_path / "library.blend", rigs.euler_order)
    select(override())
    bpy.ops.physcore.fracture(pieces=3)
    reopen()
    select(piece := bpy.data.objects["Cube 1"])
    bpy.context.view_layer.objects.active = piece
    assert bpy.ops.physcore.unfracture() == {"FINISHED"}
    assert [obj for obj in bpy.context.scene.objects if obj.visible_get()] == [override()]


def test_what_the_library_changes_meanwhile_is_there_after_clear(tmp_path):
    def rig(cube):
        rigs.moving_parent(cube)
        key(cube, "location", {1: (0, 0, 1), 9: (2, 0, 1)})

    library, shot = str(tmp_path / "library.blend"), str(tmp_path / "shot.blend")
    override_from_library(library, rig)
    bake()
    bpy.ops.wm.save_as_mainfile(filepath=shot)
    bpy.ops.wm.open_mainfile(filepath=library)
    cube = bpy.data.objects["Cube"]
    cube.animation_data.action.name, cube.delta_location, cube.rotation_mode = "Throw", (0, 3, 0), "ZXY"
    bpy.data.libraries.write(library, {bpy.data.collections["Props"]})
    bpy.ops.wm.open_mainfile(filepath=shot)
    clear()
    cube = override()
    assert (cube.animation_data.action.name, cube.delta_location[:], cube.rotation_mode) == ("Throw", (0, 3, 0), "ZXY")
    assert cube.parent == bpy.data.objects["Parent", None]
