"""Soft bodies that characters wear, judged by where Blender then shows them and the bones."""

import bpy
import characters
import numpy as np
import pytest
from characters import add_ragdoll
from mathutils import Vector
from stage import assign, bake, body, clear, describe_file, floor, key, matrix, read, shown_vertices

from physcore_blender.bake.record import summary_of
from physcore_blender.features.locking import lock

COLLAR = slice(-5, None)


@pytest.fixture(autouse=True)
def short(scene):
    scene.frame_end = 13


def cape(rig, bone="chest", how="skinned"):
    """It hangs behind the back, from its top row."""
    bpy.ops.mesh.primitive_grid_add(
        x_subdivisions=4, y_subdivisions=6, location=(0, 0.16, 1.1), rotation=(np.pi / 2, 0, 0)
    )
    obj = assign(bpy.context.object, name="Cape", scale=(0.15, 0.35, 1))
    obj.vertex_groups.new(name="Collar").add(range(30, 35), 1, "REPLACE")
    assign(obj.physcore.soft, use=True, pin_group="Collar", mass=0.2)
    bpy.context.view_layer.update()
    if how == "skinned":
        obj.vertex_groups.new(name=bone).add(range(35), 0.6, "REPLACE")
        obj.modifiers.new("Armature", "ARMATURE").object = rig
        assign(obj, parent=rig, matrix_parent_inverse=rig.matrix_world.inverted())
    else:
        place = obj.matrix_world.copy()
        assign(obj, parent=rig, parent_type="BONE", parent_bone=bone, matrix_world=place)
    return obj


def collar_on(rig, bone, obj, frame):
    """In the bone's frame, in metres."""
    points = shown_vertices(obj, frame)[COLLAR]
    place, turn, _ = (rig.matrix_world @ rig.pose.bones[bone].matrix).decompose()
    return np.array([turn.inverted() @ (Vector(point) - place) for point in points])


@pytest.mark.parametrize(
    ("make", "bone", "how"),
    [
        (characters.by_hand, "chest", "skinned"),
        (characters.by_hand, "chest", "child"),
        (characters.mixamo, "mixamorig:Spine1", "skinned"),
    ],
)
def test_pins_fall_with_a_limp_character(make, bone, how):
    floor()
    rig = add_ragdoll(make())
    bare = [limb.shape.volume for limb in read().rigs[0].limbs]
    worn = cape(rig, bone, how)
    start, before = collar_on(rig, bone, worn, 1), describe_file()
    reading = read()
    assert [limb.shape.volume for limb in reading.rigs[0].limbs] == bare
    assert [holder.name for holder in reading.world.soft_bodies[0].holders] == [f"Bare[{bone}]"]
    bake()
    assert shown_vertices(worn, 13)[COLLAR, 2].max() < 1.35
    for frame in (1, 7, 13):
        assert collar_on(rig, bone, worn, frame) == pytest.approx(start, abs=0.005)
    bpy.context.scene.frame_set(1)
    clear()
    assert describe_file() == before


@pytest.mark.parametrize("is_ragdoll", [False, True])
def test_an_animated_character_carries_its_cape_and_pushes_it(is_ragdoll):
    rig = add_ragdoll(characters.by_hand(), {1: 1}) if is_ragdoll else characters.by_hand()
    worn = cape(rig)
    key(rig, "location", {1: (0, 0, 0), 3: (0, 0.05, 0), 13: (0, 1.5, 0)})  # backwards, into it
    collar = shown_vertices(worn, 9)[COLLAR]
    bake()
    assert shown_vertices(worn, 9)[COLLAR] == pytest.approx(collar, abs=1e-5)
    for frame in range(2, 14):
        middle = shown_vertices(worn, frame)[17::5]  # its top half
        assert (middle[:, 1] - rig.location.y).min() > 0.08


def test_a_character_that_is_no_ragdoll_meets_nothing_else_and_takes_no_keys():
    cape(rig := characters.by_hand())
    ball = assign(body("Ball", (0, -0.05, 2), collision_shape="SPHERE"), scale=(0.05,) * 3)
    bake()
    assert matrix(ball, 13)[:3, 3] == pytest.approx((0, -0.05, 2 - 9.81 / 8), abs=0.02)
    assert rig.animation_data is None


def test_the_bones_of_a_flag_are_no_obstacle():
    cape(characters.bare())
    assert not read().rigs


def test_a_character_that_takes_no_ragdoll_is_named(scene):
    cape(assign(characters.by_hand(), scale=(1, 1, 2)))
    bake()
    [warning] = summary_of(scene).warnings
    assert warning.startswith("Soft bodies pass through")
    assert warning.endswith("Bare")


@pytest.mark.parametrize("follow", [None, {1: 1, 12: 1, 13: 0}])
def test_a_cape_goes_through_the_pre_roll_with_its_character(scene, follow):
    rig = add_ragdoll(characters.by_hand(), follow) if follow else characters.by_hand()
    worn = cape(rig)
    start = collar_on(rig, "chest", worn, 1)
    key(rig, "location", {-11: (0, 1, 0), 13: (0, -1, 0)})
    scene.physcore.pre_roll, worn.physcore.soft.air_resistance = 12, 5
    bake()
    for frame in (1, 2):
        assert collar_on(rig, "chest", worn, frame) == pytest.approx(start, abs=0.005)
        assert shown_vertices(worn, frame)[2, 1] - rig.location.y > 0.3  # its hem streams already


def test_a_cape_goes_with_a_character_that_rides_a_body():
    lift = body("Lift", (5, 0, 0))
    worn = cape(rig := characters.by_hand())
    bpy.context.view_layer.update()
    assign(rig, parent=lift, matrix_parent_inverse=lift.matrix_world.inverted())
    start = collar_on(rig, "chest", worn, 1)
    bake()
    assert matrix(lift, 13)[2, 3] < -1
    assert collar_on(rig, "chest", worn, 13) == pytest.approx(start, abs=0.005)


def test_a_locked_cape_does_not_push_its_character():
    floor()
    rig = add_ragdoll(characters.by_hand())
    alone = read().world.simulate(6, 24).positions[-1]
    worn = cape(rig)
    worn.location.y = 0.09
    bake()
    assert lock(bpy.context.scene, [worn]) == [worn]
    assert np.delete(read().world.simulate(6, 24).positions[-1], 1, axis=0) == pytest.approx(alone, abs=1e-6)
