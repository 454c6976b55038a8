"""Clear, and every other way back to the scene as it was."""

import bpy
import pytest
from rigs import RIGS, moving_parent
from stage import bake, body, clear, describe_file, drive, key, read

from physcore_blender.bake import baking
from physcore_blender.common.slices import finish
from physcore_blender.worker import run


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


@pytest.mark.parametrize("operator", ["bake", "clear"])
@pytest.mark.parametrize(("version", "maker"), [(1000, "a newer"), (3, "an unreleased")])
def test_a_bake_of_an_unknown_version_is_left_alone(operator, version, maker):
    cube = body("Cube")
    bake()
    cube["physcore_bake"]["version"] = version
    before = describe_file()
    with pytest.raises(RuntimeError, match=f"'Cube' was baked by {maker} Physcore"):
        getattr(bpy.ops.physcore, operator)()
    assert describe_file() == before
