"""Settle, and Start from This Frame."""

import bpy
import numpy as np
import pytest
from stage import (
    assign,
    bake,
    body,
    describe_file,
    empty,
    floor,
    key,
    lowest_point,
    matrix,
    playback,
    select,
    shown_vertices,
)
from test_soft import all_round, cloth

from examples_blend import fruit_bowl
from physcore_blender.common.errors import BakeError
from physcore_blender.common.slices import finish
from physcore_blender.features.settle import dropping, restarting
from physcore_blender.features.settle.visible import read_visible
from physcore_blender.worker.process import in_blender, in_worker


def add(primitive, location=(0, 0, 0), **values):
    getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(location=location)
    return assign(bpy.context.object, **values)


def ground():
    return add("plane", scale=(20, 20, 1))


def settle(*objects, perform=in_blender):
    bpy.context.view_layer.update()
    return finish(dropping.settle(bpy.context, list(objects), 20, perform))[1]


def test_plain_objects_come_to_rest_with_no_keys_and_no_rigid_bodies(scene):
    bpy.ops.rigidbody.world_remove()
    ground()
    things = [
        add("cube", (0, 0, 4), rotation_euler=(0.3, 0.2, 0), scale=(1, -2, 0.5)),
        add("monkey", (5, 0, 3), rotation_mode="QUATERNION"),
        add("torus", (-5, 0, 3), rotation_euler=(0.5, 0, 0)),
        add("cube", (0, 6, -0.1)),  # over half through the floor
    ]
    select(*things)
    assert bpy.ops.physcore.settle() == {"FINISHED"}
    assert (scene.rigidbody_world, len(bpy.data.actions), scene.frame_current) == (None, 0, 1)
    assert [lowest_point(thing) for thing in things] == pytest.approx([0] * 4, abs=0.01)
    assert (things[0].location.z, *things[0].scale) == pytest.approx((0.5, 1, -2, 0.5), abs=0.01)


@pytest.mark.parametrize("perform", [in_blender, in_worker])
def test_they_land_on_instances_and_curves_but_not_on_what_is_hidden(perform):
    ground()
    add("cube", (0, 0, 1)).hide_set(True)
    add("cube", (0, 0, 1), display_type="WIRE")
    props, table = bpy.data.collections.new("Props"), add("cube", (0, 0, 1))
    table.users_collection[0].objects.unlink(table)
    props.objects.link(table)
    empty("Table", location=(5, 0, 0), instance_type="COLLECTION", instance_collection=props, scale=(1, 1, 1.5))
    bpy.ops.curve.primitive_bezier_circle_add(location=(-5, 0, 1), radius=2)
    assign(bpy.context.object.data, dimensions="2D", fill_mode="BOTH")
    dice = [add("cube", (x, 0, 5), scale=(0.5,) * 3) for x in (0, 5, -5)]
    assert settle(*dice, perform=perform) == []
    assert [die.location.z for die in dice] == pytest.approx([0.5, 3.5, 1.5], abs=0.01)


def test_children_go_along_as_one_body():
    ground()
    root = empty("Dumbbell", location=(0, 0, 5), rotation_euler=(0, 0.2, 0))
    ends = [add("cube", (x, 0, -1), parent=root) for x in (-2, 2)]
    assert settle(root) == []
    assert (root.location.z, *map(lowest_point, ends)) == pytest.approx((2, 0, 0), abs=0.01)
    assert ends[0].location[:] == (-2, 0, -1)


def test_keyed_and_lost_objects_are_named_and_left():
    ground()
    keyed, lost = add("cube", name="Keyed"), add("cube", (50, 0, 5), name="Lost")
    key(keyed, "location", {1: (0, 0, 5)})
    before = describe_file()
    assert [warning.split(": ")[1] for warning in settle(keyed, lost)] == ["Keyed", "Lost"]
    assert describe_file() == before


def test_with_nothing_to_land_on_it_refuses():
    select(add("cube"))
    with pytest.raises(RuntimeError, match="nothing visible to land on"):
        bpy.ops.physcore.settle()


def test_a_frame_of_a_bake_becomes_the_start(scene):
    floor()
    crate = assign(body("Crate", (0, 0, 3)), rotation_euler=(0.2, 0, 0.5), scale=(1, 2, 1))
    scene.frame_end = 60
    bake()
    landed = matrix(crate, 60)
    assert bpy.ops.physcore.start_from_frame() == {"FINISHED"}
    assert (crate.animation_data, scene.frame_current, scene.rigidbody_world.enabled) == (None, 1, True)
    bake()
    assert np.abs(playback(crate) - landed).max() < 0.005


def test_the_example_fills_its_bowl():
    fruit = fruit_bowl.build()
    places = np.array([each.location for each in fruit])
    assert settle(*fruit) == []
    assert np.array([each.location for each in fruit]) == pytest.approx(places, abs=0.004)
    world = finish(read_visible(bpy.context, fruit)).world
    assert np.linalg.norm(places - (0, 0, fruit_bowl.RADIUS), axis=1).max() < fruit_bowl.RADIUS
    contacts = world.inspect(find_contacts=True).contacts
    touching = contacts[contacts["separation"] < 0.001]
    assert set(range(len(fruit))) <= {*touching["body_a"], *touching["body_b"]}
    assert contacts["separation"].min() > -0.001
    assert not bpy.data.actions


def test_what_is_drawn_as_wire_is_named_and_a_keyed_child_goes_along():
    ground()
    crate, cage = add("cube", (0, 0, 5)), add("cube", (5, 0, 5), name="Cage", display_type="BOUNDS")
    key(lid := add("cube", parent=crate), "location", {1: (0, 0, 2)})
    assert [warning.split(": ")[1] for warning in settle(crate, cage, lid)] == ["Cage"]
    assert (lowest_point(lid), lowest_point(cage)) == pytest.approx((2, 4), abs=0.01)


def test_without_gravity_it_refuses(scene):
    ground()
    select(add("cube", (0, 0, 5)))
    scene.gravity = (0, 0, 0)
    with pytest.raises(RuntimeError, match="'Scene' has no gravity"):
        bpy.ops.physcore.settle()


def test_the_child_of_a_stretched_parent_lands_with_the_shape_that_it_had():
    ground()
    holder = add("cube", (0, 0, 9), scale=(1, 2, 3), rotation_euler=(0.5, 0.2, 1))
    child = add("cube", (8, 0, 0), parent=holder, rotation_euler=(0.3, 0, 0))
    before = matrix(child, 1)[:3, :3]
    assert settle(holder, child) == []
    after = matrix(child, 1)[:3, :3]
    assert (lowest_point(holder), lowest_point(child)) == pytest.approx((0, 0), abs=0.01)
    assert after.T @ after == pytest.approx(before.T @ before, abs=1e-4)


def test_a_lost_child_stays_when_its_parent_drops():
    ground()
    parent = add("cube", (0, 0, 5))
    child = add("cube", (40, 0, 3), name="Lost", parent=parent)
    assert [warning.split(": ")[1] for warning in settle(parent, child)] == ["Lost"]
    assert (*matrix(child, 1)[:3, 3], parent.location.z) == pytest.approx((40, 0, 8, 1), abs=0.01)


def test_starting_from_a_frame_names_what_will_be_thrown_again():
    body("Dropped")
    body("Thrown", (5, 0, 0)).physcore.linear_velocity = (1, 0, 0)
    bake()
    bpy.context.scene.frame_set(9)
    assert [warning.split(": ")[1] for warning in restarting.start_from_frame(bpy.context)] == ["Thrown"]


@pytest.mark.parametrize("is_thick", [False, True])
def test_what_is_added_half_through_the_floor_ends_on_it(is_thick):
    add("cube", (0, 0, -2), scale=(20, 20, 2)) if is_thick else ground()
    things = [add(kind, (4 * place, 0, 0)) for place, kind in enumerate(["cone", "monkey", "plane"])]
    assert settle(*things) == []
    assert [lowest_point(thing) for thing in things] == pytest.approx([0] * 3, abs=0.01)


def test_a_cloth_drapes_into_a_shape_key_and_keeps_its_own_shape():
    ground()
    table = add("cube", (0, 0, 0.5), scale=(0.5,) * 3)
    sheet = assign(cloth(location=(0, 0, 1.2)), rotation_euler=(0, 0, 0.3), scale=(0.9, 0.8, 2))
    sheet.modifiers.new("Thick", "SOLIDIFY").thickness = 0
    cup, flat = add("cube", (0, 0, 1.5), scale=(0.1,) * 3), [vertex.co[:] for vertex in sheet.data.vertices]
    for _ in range(2):
        assert settle(sheet, cup) == []
        heights = shown_vertices(sheet, 1)[:81, 2]
        assert heights[40] == pytest.approx(1, abs=0.02)
        assert 0 < heights.min() < 0.8
        assert cup.location.z == pytest.approx(1.1, abs=0.02)
    assert [block.name for block in sheet.data.shape_keys.key_blocks] == ["Basis", "Settled"]
    assert [vertex.co[:] for vertex in sheet.data.vertices] == flat
    assert (sheet.location.z, table.location.z, sheet.modifiers[0].show_viewport) == pytest.approx((1.2, 0.5, True))


def test_a_cloth_with_nothing_under_it_hangs_from_its_pins_or_stays():
    hung, loose = cloth(all_round), assign(cloth(location=(5, 0, 2)), name="Loose")
    assert settle(hung, loose) == ["Left where they were, having nothing to land on: Loose"]
    assert shown_vertices(hung, 1)[40, 2] < 1.99
    assert loose.data.shape_keys is None


@pytest.mark.parametrize(
    ("spoil", "words"),
    [(lambda obj: bake(), "being baked"), (lambda obj: obj.modifiers.new("Wave", "WAVE"), "modifiers shape them")],
)
def test_a_cloth_that_can_take_no_shape_is_named(spoil, words):
    ground()
    spoil(sheet := cloth())
    with pytest.raises(BakeError, match=f"{words}.*: Cloth"):
        settle(sheet)
    assert sheet.data.shape_keys is None
