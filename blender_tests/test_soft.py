"""Soft bodies, from the panel's settings to what plays."""

import bpy
import numpy as np
import pytest
from stage import assign, bake, body, clear, describe_file, floor, key, matrix, read

import physcore as pc
import physcore_blender
from examples_blend import trampoline
from physcore_blender.bake.record import summary_of


def cloth(pinned=lambda x, y: False, location=(0, 0, 2), **settings):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=8, y_subdivisions=8, location=location)
    obj = assign(bpy.context.object, name="Cloth")
    if pins := [v.index for v in obj.data.vertices if pinned(*v.co.xy)]:
        obj.vertex_groups.new(name="Other").add([40], 1, "REPLACE")
        obj.vertex_groups.new(name="Hem").add(pins, 0.6, "REPLACE")
    assign(obj.physcore.soft, **{"use": True, "pin_group": "Hem" * bool(pins), **settings})
    return obj


def all_round(x, y):
    return max(abs(x), abs(y)) > 0.99


def one_side(x, y):
    return y > 0.99


def shape(obj, frame):
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([shown.matrix_world @ v.co for v in shown.data.vertices])


def test_it_catches_a_crate_and_plays_without_the_addon(reopen):
    sheet, crate = cloth(all_round), assign(body("Crate", (0, 0, 2.5), mass=5), scale=(0.3, 0.3, 0.3))
    assign(sheet, scale=(1.5, -1, 3), rotation_euler=(0, 0, 1))
    reading = read()
    [expected] = reading.world.simulate(24, reading.fps).vertices
    bake()
    assert 1.5 < matrix(crate, 25)[2, 3] < 2.3
    physcore_blender.unregister()
    try:
        reopen()
        sheet = bpy.data.objects["Cloth"]
        for frame, wanted in (
            (-3, expected[0]),
            (12, expected[11]),
            (12.5, expected[11:13].mean(axis=0)),
            (99, expected[-1]),
        ):
            assert shape(sheet, frame) == pytest.approx(wanted, abs=1e-5)
    finally:
        physcore_blender.register()


def test_baking_again_gives_the_same_and_clear_leaves_nothing():
    sheet = cloth(one_side)
    sheet.modifiers.new("Smooth", "SUBSURF")

    def contents():
        return (
            describe_file(),
            [(m.name, m.show_viewport) for m in sheet.modifiers],
            [len(each) for each in (bpy.data.meshes, bpy.data.node_groups)],
        )

    before = contents()
    bake()
    first = shape(sheet, 20)
    bake()
    assert [m.name for m in sheet.modifiers] == ["Physcore", "Smooth"]
    assert shape(sheet, 20).tolist() == first.tolist()
    assert len(first) > 81
    bpy.context.scene.frame_set(1)
    clear()
    assert contents() == before


def test_final_simulates_the_modified_mesh():
    sheet = cloth(one_side, source="FINAL")
    assign(sheet.modifiers.new("Finer", "SUBSURF"), subdivision_type="SIMPLE", levels=1)
    [soft] = read().world.soft_bodies
    assert (len(soft.vertices), len(soft.pins)) == (17 * 17, 17)
    bake()
    assert [m.name for m in sheet.modifiers] == ["Finer", "Physcore"]
    assert shape(sheet, 15)[:, 2].min() < 1


@pytest.mark.parametrize(
    ("source", "settings", "warns"),
    [
        ("FINAL", {"render_levels": 2}, True),
        ("FINAL", {"render_levels": 1, "show_viewport": False}, True),
        ("FINAL", {"render_levels": 1}, False),
        ("DEFORM", {"render_levels": 2}, False),
    ],
)
def test_a_mesh_that_renders_with_other_vertices_is_named(source, settings, warns, scene):
    assign(cloth(source=source).modifiers.new("Finer", "SUBSURF"), levels=1, **settings)
    bake()
    assert ["not move in a render" in each for each in summary_of(scene).warnings] == [True] * warns


def test_one_that_is_disabled_in_viewports_bakes_the_same():
    sheet = cloth(one_side, source="FINAL")
    assign(sheet.modifiers.new("Finer", "SUBSURF"), render_levels=1)
    bake()
    expected = shape(sheet, 15)
    sheet.hide_viewport = True
    bake()
    assert sheet.hide_viewport
    sheet.hide_viewport = False
    assert shape(sheet, 15).tolist() == expected.tolist()


def test_one_in_a_disabled_collection_is_named(scene):
    sheet, hidden = cloth(), bpy.data.collections.new("Hidden")
    scene.collection.children.link(hidden)
    sheet.users_collection[0].objects.unlink(sheet)
    hidden.objects.link(sheet)
    hidden.hide_viewport = True
    bake()
    [warning] = summary_of(scene).warnings
    assert "disabled or excluded collection" in warning


def test_pins_follow_the_object_and_a_hook():
    sheet = cloth(one_side)
    key(sheet, "location", {1: (0, 0, 2), 25: (1, 0, 2)})
    bpy.ops.object.empty_add()
    key(hand := bpy.context.object, "location", {1: (0, 0, 0), 25: (0, 0, 0.2)})
    bpy.context.scene.frame_set(1)
    assign(sheet.modifiers.new("Hook", "HOOK"), object=hand, vertex_group="Hem", falloff_type="NONE")
    sheet.modifiers.new("Thick", "TRIANGULATE")
    hem = shape(sheet, 25)[72:]
    bake()
    assert shape(sheet, 25)[72:] == pytest.approx(hem, abs=1e-5)
    assert shape(sheet, 25)[:9, 2].max() < 1


@pytest.mark.parametrize("how", ["pin_to", "parent"])
def test_pins_ride_on_a_rigid_body_and_slow_it(how):
    bar = assign(body("Bar", (0, 1.2, 2)), scale=(1, 0.1, 0.1))
    sheet = cloth(one_side, air_resistance=30)
    if how == "parent":
        bpy.context.view_layer.update()
        assign(sheet, parent=bar, matrix_parent_inverse=bar.matrix_world.inverted())
    else:
        sheet.physcore.soft.pin_to = bar
    bake()
    center = matrix(bar, 25)[:3, 3]
    assert np.linalg.norm(shape(sheet, 25)[76] - center) == pytest.approx(0.2, abs=1e-3)
    assert center[2] > -2


def test_a_balloon_is_blown_up_and_bounces_in_real_units(scene):
    scene.unit_settings.scale_length = 0.5
    floor()
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=3, location=(0, 0, 1.5))
    assign((ball := bpy.context.object).physcore.soft, use=True, preset="BALLOON")
    rest = pc.ConvexHull(shape(ball, 1)).volume
    bake()
    assert pc.ConvexHull(shape(ball, 25)).volume == pytest.approx(1.15 * rest, rel=0.02)
    assert shape(ball, 25)[:, 2].min() > 0


def test_rubber_keeps_its_volume_only_if_it_is_closed():
    sheet = cloth(preset="RUBBER")
    bpy.ops.mesh.primitive_cube_add()
    block = assign(bpy.context.object.physcore.soft, use=True, preset="RUBBER")
    assert (sheet.physcore.soft.use_volume, block.use_volume, block.volume) == (False, True, 1)


def test_wind_and_keyed_settings_act():
    sheet = cloth(all_round)
    key(sheet, "physcore.soft.stiffness", {1: 0.5, 10: 0.2})
    bpy.ops.object.effector_add(type="WIND")
    bpy.context.object.field.strength = 24 * 20
    bake()
    assert shape(sheet, 25)[40, 2] > 2.2


def test_the_settings_start_as_the_cloth_preset():
    settings = cloth().physcore.soft
    wanted = {name: value for name, value in pc.SoftBody.PRESETS["cloth"].items() if name != "volume"}
    assert {name: getattr(settings, name) for name in wanted} == pytest.approx(wanted)
    assert [item.identifier.lower() for item in settings.bl_rna.properties["preset"].enum_items] == [
        *pc.SoftBody.PRESETS
    ]


def test_a_mesh_whose_shapes_were_deleted_shows_as_it_is():
    sheet = cloth()
    bake()
    bpy.data.objects.remove(bpy.data.objects["Cloth Physcore Shapes"])
    assert shape(sheet, 20)[:, 2] == pytest.approx([2] * 81)


def test_a_mesh_that_was_edited_since_shows_as_it_is():
    sheet = cloth()
    bake()
    sheet.data.vertices.add(1)
    sheet.data.update()
    assert shape(sheet, 20)[:, 2] == pytest.approx([2] * 82)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda obj: assign(obj.physcore.soft, preset="BALLOON"), "'Cloth' is not a closed mesh"),
        (lambda obj: assign(obj.physcore.soft, pressure=5), "'Cloth' is not a closed mesh"),
        (lambda obj: bpy.ops.rigidbody.object_add(), "'Cloth' is both a rigid body and a soft body"),
        (lambda obj: obj.modifiers.new("Cloth", "CLOTH"), "'Cloth' has Blender's own Cloth"),
        (lambda obj: obj.modifiers.new("Finer", "MULTIRES"), "'Cloth' is a soft body with a Multiresolution"),
        (lambda obj: assign(obj, scale=(0, 1, 1)), "'Cloth': none of its triangles has any area"),
        (lambda obj: assign(obj, scale=(1, 1, 0)), "'Cloth' is a soft body with a scale of 0"),
        (lambda obj: obj.data.clear_geometry(), "'Cloth' is a soft body with no faces"),
        (lambda obj: assign(obj.physcore.soft, pin_to=obj), "'Cloth' is pinned to 'Cloth', which is no rigid body"),
    ],
)
def test_what_cannot_be_simulated_is_named_and_nothing_changes(spoil, words):
    spoil(sheet := cloth(one_side))
    before = describe_file(), [m.show_viewport for m in sheet.modifiers]
    with pytest.raises(RuntimeError, match=words):
        bake()
    assert (describe_file(), [m.show_viewport for m in sheet.modifiers]) == before


def test_a_group_that_pins_nothing_is_named(scene):
    cloth(pin_group="Gone")
    bake()
    [warning] = summary_of(scene).warnings
    assert warning.startswith("Nothing is pinned")
    assert warning.endswith("Cloth")


def test_it_goes_through_a_scene_file_and_through_gltf(tmp_path):
    sheet = cloth(one_side, mass=3)
    bake()
    baked = shape(sheet, 13)
    assert bpy.ops.physcore.export_scene(filepath=str(tmp_path / "a.toml")) == {"FINISHED"}
    (recording := pc.load(tmp_path / "a.toml").simulate()).save(tmp_path / "a.glb")
    assert recording.vertices[0][12] == pytest.approx(baked, abs=1e-5)
    bpy.ops.wm.read_homefile(use_empty=True)
    assert bpy.ops.physcore.import_scene(filepath=str(tmp_path / "a.toml")) == {"FINISHED"}
    bake()
    assert shape(bpy.data.objects["Cloth"], 13) == pytest.approx(baked, abs=0.01)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    assert shape(bpy.data.objects["Cloth"], 12) == pytest.approx(baked, abs=1e-4)


def test_the_trampoline_throws_its_ball_back_and_never_lets_it_through():
    mat, toys = trampoline.build(rings=8)
    bake()
    x, y, heights = np.array([matrix(toys[0], frame)[:3, 3] for frame in range(1, trampoline.FRAMES + 1)]).T
    lowest = heights[:40].argmin()
    assert 0.2 < heights[lowest] - trampoline.BALL < trampoline.HEIGHT - 0.15
    assert heights[lowest:].max() > trampoline.HEIGHT + trampoline.BALL + 0.5
    is_inside = np.hypot(x, y) < trampoline.RADIUS  # it may land on a block, and bounce off over the frame
    assert heights[is_inside].min() > trampoline.BALL + 0.15
    assert shape(mat, trampoline.FRAMES)[:, 2].min() > 0.3
