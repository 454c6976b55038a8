"""Glued collections."""

import bpy
import numpy as np
import pytest
from scattering import prototype, scatter, shown, simulated
from stage import G, assign, bake, body, clear, describe_file, floor, glued, key, matrix, read

import physcore as pc
from physcore_blender.bake import record
from physcore_blender.bake.write.report import report_of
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
