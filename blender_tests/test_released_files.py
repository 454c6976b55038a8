"""Files that users have: `files` holds one scene as the first release saved it in Blender 4.3, before and after a bake.

It has a body for each rig, instances of both kinds, impacts, a soft body and a fractured crate. Never save them anew.
"""

from pathlib import Path

import bpy
import numpy as np
import pytest
from scattering import describe_all
from stage import bake, clear, describe_file, key, matrix, playback, select

FILES = Path(__file__).with_name("files")


def open_file(name):
    bpy.ops.wm.open_mainfile(filepath=str(FILES / name))
    return bpy.data.objects


def described():
    bpy.context.scene.rigidbody_world.enabled = False
    for _ in range(2):
        bpy.context.scene.frame_set(1)
    return describe_all()


@pytest.mark.parametrize("baked_again", [False, True])
def test_clear_gives_the_scene_from_before_the_bake(reopen, baked_again):
    open_file("unbaked-4.blend")
    reopen()
    before = described()
    open_file("baked-4.blend")
    if baked_again:
        bake()
    clear()
    assert bpy.context.scene.rigidbody_world.enabled
    reopen()
    assert described() == before


def test_it_bakes_to_the_same_motion_with_its_settings():
    objects = open_file("baked-4.blend")
    bodies = [obj for obj in objects if "physcore_bake" in obj and obj.name[0].islower()]
    before = [playback(obj) for obj in bodies]
    bake()
    assert not bpy.context.scene["physcore_bake"]["warnings"]
    assert np.array([playback(obj) for obj in bodies]) == pytest.approx(np.array(before), abs=0.01)
    assert (len(bodies), objects["Thrown"].physcore.density) == (15, 300)
    assert matrix(objects["Thrown"], 4)[0, 3] == pytest.approx(3 / 24, rel=1e-3)


def test_edits_to_it_are_kept():
    objects = open_file("baked-4.blend")
    key(objects["moving_parent"], "location", {1: (8, 8, 8)})
    objects["constraint"].constraints[0].name = "Renamed"
    objects["deltas"].animation_data.action = None
    clear()
    assert matrix(objects["moving_parent"], 1)[:3, 3] == pytest.approx((8, 8, 8), abs=1e-4)
    assert [each.enabled for each in objects["constraint"].constraints] == [True, False]
    assert objects["deltas"].location[:] == (0, 150, 0)


def test_a_refused_bake_leaves_it_as_it_was():
    objects = open_file("baked-4.blend")
    bpy.context.scene.frame_end = 1
    bpy.context.scene.frame_set(7)
    before = describe_file()
    with pytest.raises(RuntimeError, match="ends on frame 1"):
        bake()
    assert describe_file() | {"actions": None} == before | {"actions": None}  # Blender 5 counts stale users
    assert objects["constraint"]["physcore_bake"]["version"] == 4


def test_its_fractured_crate_is_restored():
    objects = open_file("baked-4.blend")
    clear()
    select(objects["Crate 1"])
    bpy.context.view_layer.objects.active = objects["Crate 1"]
    assert bpy.ops.physcore.unfracture() == {"FINISHED"}
    assert [obj.name for obj in objects if obj.name.startswith("Crate") and obj.visible_get()] == ["Crate"]
