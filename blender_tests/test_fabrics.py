"""Self-collision, fabrics and tearing, and the examples that show them."""

import math

import bpy
import numpy as np
import pytest
from stage import assign, bake, body, clear, floor, key, read, shown_vertices
from test_check import check
from test_soft import all_round, cloth, one_side

import physcore as pc
import physcore_blender
from examples_blend import cape, sheets, towel
from physcore_blender.bake.write.report import report_of
from tools.crossings import crossings

FABRIC = "self_collision", "max_stretch", "tear_stretch", "bending_length"


def shown(obj, frame):
    bpy.context.scene.frame_set(frame)
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def worst_crossings(objects):
    def on(frame):
        bpy.context.scene.frame_set(frame)
        return crossings(objects)

    return max(map(on, range(1, bpy.context.scene.frame_end + 1)))


def torn_sheet():
    sheet = cloth(all_round, use_tear_stretch=True)
    assign(body("Ball", (0.1, 0.05, 2.6), "uv_sphere", collision_shape="SPHERE", mass=300), scale=(0.4,) * 3)
    return sheet


def test_by_default_it_has_the_defaults_of_the_library():
    cloth()
    [soft], plain = read().world.soft_bodies, pc.SoftBody(*pc.sheet())
    assert [getattr(soft, name) for name in FABRIC] == [getattr(plain, name) for name in FABRIC]


@pytest.mark.parametrize("fabric", ["silk", "cotton", "denim", "leather"])
def test_a_fabric_is_the_same_at_any_unit_scale_and_cloth_undoes_it(scene, fabric):
    scene.unit_settings.scale_length = 0.1
    sheet, wanted = cloth(preset=fabric.upper()), pc.SoftBody.PRESETS[fabric]
    [soft] = read().world.soft_bodies
    assert {name: getattr(soft, name) for name in wanted} == pytest.approx(wanted)
    assert soft.masses.sum() == pytest.approx(0.04 * wanted["surface_density"])
    sheet.physcore.soft.preset = "CLOTH"
    [soft] = read().world.soft_bodies
    assert (soft.bending_length, soft.mass) == (None, 1)


@pytest.mark.parametrize(("limit", "strain"), [("AUTO", None), ("CUSTOM", 0.25), ("NONE", math.inf)])
def test_its_settings_go_through_a_scene_file(tmp_path, limit, strain):
    cloth(preset="DENIM", stretch_limit=limit, max_stretch=0.25, use_tear_stretch=limit == "NONE")
    [before] = read().world.soft_bodies
    assert before.max_stretch == strain
    assert bpy.ops.physcore.export_scene(filepath=str(tmp_path / "a.toml")) == {"FINISHED"}
    bpy.ops.wm.read_homefile(use_empty=True)
    assert bpy.ops.physcore.import_scene(filepath=str(tmp_path / "a.toml")) == {"FINISHED"}
    [after] = read().world.soft_bodies
    assert after.surface_density == pytest.approx(0.4)
    assert [getattr(after, name) for name in FABRIC] == pytest.approx([getattr(before, name) for name in FABRIC])


@pytest.mark.parametrize("self_collision", [True, False])
def test_a_sheet_that_lands_on_its_edge_crosses_only_without_self_collision(self_collision):
    floor()
    sheet = assign(cloth(location=(0, 0, 1.2), self_collision=self_collision), rotation_euler=(1.5, 0.1, 0))
    bake()
    assert (worst_crossings([sheet]) == 0) == self_collision


def test_the_settings_of_a_fabric_can_be_keyed():
    sheet = cloth(preset="SILK", use_tear_stretch=True, stretch_limit="CUSTOM")
    wanted = {"surface_density": 0.5, "bending_length": 0.1, "tear_stretch": 2, "max_stretch": 1}
    for name, value in wanted.items():
        key(sheet, f"physcore.soft.{name}", {1: value / 2, 2: value})
    (world := read().world).simulate(2, 24)
    assert {name: getattr(world.soft_bodies[0], name) for name in wanted} == pytest.approx(wanted)


def test_torn_triangles_go_on_their_frame_without_the_addon(reopen):
    sheet = torn_sheet()
    sheet.data.polygons.foreach_set("material_index", np.arange(64) % 2)
    for name in "AB":
        sheet.data.materials.append(bpy.data.materials.new(name))
    uvs = {loop.vertex_index: uv.uv[:] for loop, uv in zip(sheet.data.loops, sheet.data.uv_layers[0].data, strict=True)}
    triangles = [(frozenset(each.vertices), each.material_index) for each in sheet.data.loop_triangles]
    world = read().world
    world.simulate(24, 24)
    frames = 1 + np.ceil(world.soft_bodies[0].tear_times * 24 - 1e-6)
    assert 0 < np.isfinite(frames).sum() < len(frames)
    bake()
    physcore_blender.unregister()
    try:
        reopen()
        sheet = bpy.data.objects["Cloth"]
        for frame in range(1, 26):
            mesh, whole = (
                shown(sheet, frame),
                [each for each, last in zip(triangles, frames, strict=True) if frame < last],
            )
            for corners, material in triangles:
                is_there = any(
                    corners <= {*face.vertices} and face.material_index == material for face in mesh.polygons
                )
                assert is_there == ((corners, material) in whole)
        assert len(mesh.vertices) == 81
        assert all(
            uvs[loop.vertex_index] == uv.uv[:] for loop, uv in zip(mesh.loops, mesh.uv_layers[0].data, strict=True)
        )
    finally:
        physcore_blender.register()
    bpy.context.scene.frame_set(1)
    clear()
    assert [*bpy.data.objects.keys(), *bpy.data.node_groups.keys()] == ["Ball", "Cloth"]


def test_a_clip_of_a_torn_sheet_has_no_face_across_the_tear(tmp_path):
    sheet = torn_sheet()
    bake()
    left = len(shown(sheet, 25).loop_triangles)
    assert bpy.ops.physcore.export_clip(filepath=str(tmp_path / "a.glb")) == {"FINISHED"}
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    assert len(bpy.data.objects["Cloth Baked"].data.polygons) == left < 128


def test_sheets_that_start_crossed_are_named_by_check_and_by_the_report(scene):
    one, other = cloth(one_side), assign(cloth(location=(0.03, 0.02, 5)), name="Other", rotation_euler=(1, 0.1, 0))
    assert not check()
    other.location.z = 2.01
    [problem] = check()
    assert problem.text.startswith("'Cloth' and 'Other' start crossed")
    assert bpy.ops.physcore.select_problem(index=0) == {"FINISHED"}
    assert {*bpy.context.selected_objects} == {one, other}
    scene.frame_end = 3
    bake()
    assert [sorted(row.names) for row in report_of(scene)[0] if "cross" in row.text] == [["Cloth", "Other"]]


def test_five_sheets_pile_on_a_ball_and_never_cross():
    pile = sheets.build(columns=10)
    bpy.context.scene.frame_end = 36
    bake()
    assert worst_crossings(pile) == 0
    tops = [shown_vertices(each, 36)[:, 2].max() for each in pile]
    assert 0.55 < min(tops) <= max(tops) < 0.7


def test_a_towel_is_wrung_and_never_crosses():
    wrung = towel.build(columns=21, frames=42)
    bake()
    assert worst_crossings([wrung]) == 0
    points = shown_vertices(wrung, 42)
    assert np.ptp(points[abs(points[:, 0]) < 0.05, 1]) < towel.WIDTH / 2


def test_a_cape_streams_behind_a_runner_who_falls_and_never_crosses():
    worn = cape.build(columns=8, fall=14)
    bpy.context.scene.frame_end = 36
    bake()
    assert worst_crossings([worn]) == 0
    assert shown_vertices(worn, 12)[-5, 1] - worn.parent.location.y > 0.5
    assert shown_vertices(worn, 36)[:, 2].max() < 1


@pytest.mark.parametrize("is_subdivided", [False, True])
def test_bent_quads_show_as_the_simulated_triangles_unless_they_are_subdivided(is_subdivided):
    floor()
    folded = assign(cloth(location=(0, 0, 1.2)), rotation_euler=(1.5, 0.3, 0))
    flat = cloth(location=(4, 0, 0.05))
    if is_subdivided:
        folded.modifiers.new("Smooth", "SUBSURF").show_viewport = False
    bake()
    last = bpy.context.scene.frame_end
    assert len(shown(flat, last).polygons) == len(flat.data.polygons)
    triangles = {frozenset(face.vertices) for face in shown(folded, last).polygons if len(face.vertices) == 3}
    assert triangles <= {frozenset(each.vertices) for each in folded.data.loop_triangles}
    assert not triangles if is_subdivided else len(triangles) > len(folded.data.polygons)
