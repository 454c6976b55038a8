"""Clear, and every other way back to the scene as it was."""

import bpy
import numpy as np
import pytest
from rigs import RIGS, moving_parent
from stage import bake, body, clear, describe_file, drive, key, matrix, read

from physcore_blender import baking
from physcore_blender.simulating import run
from physcore_blender.slices import finish


@pytest.mark.parametrize("reopened", [False, True])
@pytest.mark.parametrize("rig", RIGS)
def test_clear_puts_everything_back(scene, reopen, rig, reopened):
    rig(body("Cube", (1, 2, 3)))
    scene.frame_set(9)
    reopen()
    before = describe_file()
    bake()
    bpy.context.scene.frame_set(9)
    bake()
    assert describe_file() != before
    if reopened:
        reopen()
    clear()
    assert describe_file() == before


def test_a_solver_that_was_off_stays_off(scene):
    body("Cube")
    scene.rigidbody_world.enabled = False
    bake()
    clear()
    assert not scene.rigidbody_world.enabled


def test_clear_without_a_bake_does_nothing():
    body("Cube")
    assert bpy.ops.physcore.clear() == {"CANCELLED"}


def test_clear_copes_with_edits_made_since_the_bake():
    renamed, deleted = body("Renamed", (1, 2, 3)), body("Deleted", (9, 0, 0))
    moving_parent(renamed)
    bake()
    renamed.name = "New name"
    drive(renamed, "color", 0, "0.5")
    bpy.data.objects.remove(deleted)
    bpy.data.objects.remove(bpy.data.objects["Parent"])
    bpy.ops.rigidbody.world_remove()
    clear()
    assert tuple(renamed.location) == (1, 2, 3)
    assert renamed.animation_data.action is None
    assert len(renamed.animation_data.drivers) == 1


def test_undo_takes_a_bake_back():
    key(body("Cube"), "location", {1: (0, 0, 1), 9: (0, 0, 2)})
    bpy.context.scene.frame_set(1)
    bpy.ops.ed.undo_push()
    before = describe_file()
    bpy.ops.physcore.bake("EXEC_DEFAULT", True)
    bpy.ops.ed.undo()
    assert describe_file() == before


@pytest.mark.parametrize("baked", [False, True])
def test_a_failure_halfway_through_writing_changes_nothing(scene, baked):
    moving_parent(body("A"))
    body("B", (9, 0, 0))
    if baked:
        bake()
    scene.frame_set(5)
    before = describe_file()
    reading = read()
    with baking.job_of(reading) as job:
        outcome = run.Outcome.of(run.bake(lambda share: None, *job))
    first, second = outcome.tracks
    with pytest.raises(ValueError, match="shorter"):
        finish(baking.write(scene, reading, outcome._replace(tracks=iter([first, second[:4]])), ""))
    assert describe_file() == before


def test_a_record_of_version_1_is_read_for_ever(scene):
    """The record is spelt out here because users' files hold it. Never edit it to suit a change."""
    parent, cube = body("Parent"), body("Cube")
    key(cube, "color", {1: (1, 0, 0, 1)})
    action, slot = cube.animation_data.action, getattr(cube.animation_data, "action_slot_handle", 0)
    cube.animation_data.action = None
    scene.rigidbody_world.enabled = False
    scene["physcore_bake"] = {
        "version": 1, "solver_enabled": True, "bodies": 1, "frame_start": 1, "frame_end": 25, "warnings": "",
    }  # fmt: skip
    cube["physcore_bake"] = {
        "version": 1,
        "transform": {
            "rotation_mode": "ZYX",
            "location": [1.0, 2.0, 3.0],
            "rotation_euler": [0.0, 0.0, 0.0],
            "rotation_quaternion": [1.0, 0.0, 0.0, 0.0],
            "rotation_axis_angle": [0.0, 0.0, 1.0, 0.0],
            "delta_location": [0.0, 0.0, 1.0],
            "delta_rotation_euler": [0.0, 0.0, 0.0],
            "delta_rotation_quaternion": [1.0, 0.0, 0.0, 0.0],
            "delta_scale": [1.0, 1.0, 1.0],
        },
        "constraints": [],
        "parenting": {"parent": parent, "parent_type": "OBJECT", "parent_bone": ""},
        "parent_inverse": [1.0, 0.0, 0.0, 5.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0],
        "playback": {
            "action": action,
            "action_blend_type": "REPLACE",
            "action_extrapolation": "HOLD",
            "action_influence": 1.0,
            "action_slot_handle": slot,
            "last_slot_identifier": "OBCube",
        },
        "drivers": [],
    }
    clear()
    assert (cube.parent, cube.rotation_mode, cube.animation_data.action) == (parent, "ZYX", action)
    assert np.array_equal(matrix(cube, 1)[:3, 3], (6, 2, 4))
    assert scene.rigidbody_world.enabled


@pytest.mark.parametrize("operator", ["bake", "clear"])
def test_a_bake_from_a_newer_version_is_left_alone(operator):
    cube = body("Cube")
    bake()
    cube["physcore_bake"]["version"] = 1000
    before = describe_file()
    with pytest.raises(RuntimeError, match="'Cube' was baked by a newer Physcore"):
        getattr(bpy.ops.physcore, operator)()
    assert describe_file() == before
