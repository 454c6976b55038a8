"""Glued collections."""

import bpy
import numpy as np
import pytest
from scattering import prototype, scatter, shown, simulated
from stage import G, assign, bake, body, clear, describe_file, floor, glued, key, matrix, read, select, shown_vertices

import physcore as pc
from physcore_blender.bake import record
from physcore_blender.bake.write.report import report_of
from physcore_blender.features.check import masses
from physcore_blender.ui.glue import PRESETS
from physcore_blender.worker import trace

ROOT_STRESS = (2 * 1000 * G * 2) / (2 * 2**2 / 6)  # Pa: two cubes of a tonne, 2 m out, on a 2 m square


def shelf(**settings):
    """Two cubes that stick out from a wall."""
    wall = body("Wall", type="PASSIVE")
    cubes = [body(f"Cube {i}", (2 * i, 0, 0), mass=1000) for i in (1, 2)]
    return wall, cubes, glued(*cubes, **{"to_passive": True} | settings)


def warnings():
    return record.summary_of(bpy.context.scene).warnings


@pytest.mark.parametrize(("margin", "holds"), [(1.05, True), (0.95, False)])
def test_a_shelf_holds_up_to_its_strength(scene, margin, holds):
    _, cubes, _ = shelf(preset="CUSTOM", strength=margin * ROOT_STRESS / 1e6)
    before = describe_file()
    bake()
    assert (matrix(cubes[1], 25)[2, 3] == 0) == holds
    assert np.linalg.norm((matrix(cubes[0], 25) - matrix(cubes[1], 25))[:3, 3]) == pytest.approx(2, abs=1e-5)
    assert any("too weak" in row.text and row.is_problem for row in report_of(scene)[0]) != holds
    scene.frame_set(1)
    clear()
    assert describe_file() == before


def test_strength_and_gap_count_in_real_units(scene):
    scene.unit_settings.scale_length = 0.5
    shelf(gap=0.1)
    world = read().world
    assert world.glues[0].gap == pytest.approx(0.05)
    assert world.glues[0].bonds["area"] == pytest.approx([1, 1])


def test_it_bonds_to_passive_bodies_only_if_asked_to():
    _, cubes, _ = shelf(to_passive=False)
    assert len(read().world.glues[0].bonds) == 1
    bake()
    assert matrix(cubes[0], 25)[2, 3] == pytest.approx(-G / 2, rel=0.02)


def test_it_rides_on_an_animated_body_until_its_release_frame():
    wall, cubes, _ = shelf(use_release_frame=True, release_frame=13)
    wall.rigid_body.kinematic = True
    key(wall, "location", {1: (0, 0, 0), 25: (0, 0, 2.4)})
    bake()
    assert matrix(cubes[1], 13)[2, 3] == pytest.approx(1.2, abs=1e-4)
    assert matrix(cubes[1], 25)[2, 3] == pytest.approx(1.2 + 2.4 / 2 - G / 8, abs=0.05)


def test_a_collection_inside_another_keeps_its_own_strength(scene):
    cubes = [body(f"Cube {i}", (2 * i, 0, 0)) for i in range(3)]
    outer, inner = glued(cubes[2], preset="WOOD"), glued(*cubes[:2], preset="GLASS")
    outer.children.link(inner)
    scene.collection.children.unlink(inner)
    found = [(glue.strength, glue.bonds["body_a"].tolist()) for glue in read().world.glues]
    assert found == [(pc.Glue.PRESETS["glass"], [0]), (pc.Glue.PRESETS["wood"], [1])]


def test_every_preset_is_offered():
    assert [name.lower() for name, *_ in PRESETS[1:]] == list(pc.Glue.PRESETS)


def test_instances_can_be_glued():
    body("Wall", type="PASSIVE")
    glued(simulated(scatter(prototype(), [(2, 0, 0), (4, 0, 0), (9, 0, 0)])), to_passive=True)
    bake()
    assert shown(25)[:, 2, 3] == pytest.approx([0, 0, -G / 2], abs=0.1)


def test_glue_with_nothing_to_bond_is_named():
    floor()
    assign(glued(body("One", (0, 0, 5)), body("Other", (3, 0, 5))), name="Apart")
    assign(glued(bpy.data.objects["Floor"]), name="Idle")
    bake()
    assert sorted(warnings()) == [
        "Glue does nothing, as there is no Active body in: Idle",
        "Glue finds nothing that touches (raise its Gap): Apart",
    ]


def test_a_bake_keeps_the_loads_for_the_overlay(scene):
    shelf(preset="CUSTOM", strength=2 * ROOT_STRESS / 1e6)
    bake()
    kept = trace.Trace(trace.path_of(scene[record.KEY]["trace"]))
    assert sorted(kept.read(kept.offset_of(10)).inspection.bonds["load"]) == pytest.approx([1 / 8, 1 / 2], abs=0.01)


def test_it_survives_saving_and_goes_through_a_scene_file(reopen, tmp_path):
    shelf(preset="WOOD", gap=0.01)
    reopen()
    assert bpy.ops.physcore.export_scene(filepath=str(tmp_path / "shelf.toml")) == {"FINISHED"}
    bpy.ops.wm.read_homefile(use_empty=True)
    assert bpy.ops.physcore.import_scene(filepath=str(tmp_path / "shelf.toml")) == {"FINISHED"}
    [glue] = read().world.glues
    assert (glue.name, glue.strength, len(glue.bonds)) == ("Glued", pc.Glue.PRESETS["wood"], 2)
    assert glue.gap == pytest.approx(0.01)


def test_each_glue_that_misses_is_named_but_not_one_whose_pieces_are_held_already():
    _, cubes, _ = shelf()
    assign(glued(*cubes, to_passive=True), name="Twice")
    assign(glued(body("One", (0, 9, 0)), body("Other", (3, 9, 0))), name="Loose")
    assign(glued(body("Left", (0, -9, 0)), body("Right", (2, -9, 0)), to_passive=True), name="Hovering")
    assert sorted(read().warnings) == [
        "Glue finds no Passive body that touches (raise its Gap): Hovering",
        "Glue finds nothing that touches (raise its Gap): Loose",
    ]


def struck_wall(**options):
    floor()
    wall = assign(body("Wall", (0, 0, 1)), scale=(0.1, 1.5, 1))
    select(wall)
    bpy.ops.physcore.fracture(**{"pattern": "CONCRETE", "pieces": 30} | options)
    ball = body("Ball", (-1, 0, 1.2), "uv_sphere", mass=900, collision_shape="SPHERE")
    assign(ball, scale=(0.3, 0.3, 0.3)).physcore.linear_velocity = (12, 0, 0)
    return bpy.data.collections["Wall Pieces"]


def test_breaks_leave_points_and_debris_which_clear_takes_away(scene):
    pieces, scene.physcore.use_breaks, scene.frame_end = struck_wall(), True, 12
    assert bpy.ops.physcore.add_debris(collection=pieces.name) == {"FINISHED"}
    world = read().world
    world.simulate(11, 24)
    cracks = world.glues[0].bonds[world.glues[0].bonds["is_broken"]]
    bake()
    points = bpy.data.objects["Physcore Breaks"].data.attributes
    frames, areas = ([each.value for each in points[name].data] for name in ("frame", "area"))
    assert sorted(areas) == pytest.approx(sorted(cracks["area"]), rel=1e-5)
    assert min(frames) == 3  # it has 0.6 m to go
    assert (len(shown(2)), len(shown(6)) > 3) == (0, True)
    clear()
    assert not {"Physcore Breaks", "Wall Pieces Debris Emitted"} & set(bpy.data.objects.keys())


def test_ductility_levels_and_debris_go_through_a_scene_file(tmp_path):
    pieces = struck_wall(pieces=5, levels=2)
    assign(pieces.physcore.glue, preset="CUSTOM", ductility=0.25, reinforced=True)
    bpy.ops.physcore.add_debris(collection=pieces.name)
    before = read().world
    bpy.ops.physcore.export_scene(filepath=str(tmp_path / "wall.toml"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.physcore.import_scene(filepath=str(tmp_path / "wall.toml"))
    [glue], [emitter] = (world := read().world).glues, world.emitters
    assert (glue.ductility, glue.reinforced, emitter.glues) == (0.25, True, (glue,))
    assert sorted(glue.groups.tolist()) == sorted(before.glues[0].groups.tolist())
    assert len(set(glue.groups[:, 0])) == 5
    assert emitter.rate == pytest.approx(before.emitters[0].rate)


def test_metal_dents_under_a_skin_that_shows_no_crack(scene, reopen):
    pieces, scene.frame_end = struck_wall(pattern="METAL"), 10
    assign(pieces.physcore.glue, preset="CUSTOM", strength=2, ductility=1)
    bake()
    reopen()
    skin = bpy.data.objects["Wall Skin"]
    whole, dented = shown_vertices(skin, 1), shown_vertices(skin, 10)
    assert (*whole.min(axis=0), *whole.max(axis=0)) == pytest.approx((-0.1, -1.5, 0, 0.1, 1.5, 2), abs=1e-4)
    assert dented[:, 0].max() > 0.2
    order = np.argsort(whole @ (1, np.pi, np.e))
    are_twins = np.linalg.norm(np.diff(whole[order], axis=0), axis=1) < 1e-6  # on the two sides of a cut
    assert are_twins.sum() > 100
    assert np.linalg.norm(np.diff(dented[order], axis=0), axis=1)[are_twins].max() < 1e-4


def test_check_gives_a_glued_wall_of_one_kilogram_its_real_mass():
    cubes = [body(f"Cube {i}", (2 * i, 0, 0), mass=0.5) for i in (1, 2)]
    glued(*cubes, preset="CONCRETE")
    [problem] = masses.find(read())
    assert "16 m³ that weigh only 1 kg" in problem.text
    masses.give_masses(bpy.context, cubes)
    assert read().world.bodies.masses == pytest.approx([8 * 2400] * 2)
    assert masses.find(read()) == []
