"""Instances as bodies, judged by what Blender shows of them after the bake."""

import time
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix
from scattering import collection, corners, describe_all, prototype, scatter, shown, simulated
from stage import G, assign, bake, body, clear, empty, floor, key, matrix, read, select

import physcore as pc
import physcore_blender
from physcore_blender.bake import baking
from physcore_blender.bake.read import instancers, instances
from physcore_blender.bake.record import summary_of
from physcore_blender.bake.write.report import report_of
from physcore_blender.blender.attributes import read_attributes
from physcore_blender.blender.nodes import Graph
from physcore_blender.common.slices import READING
from physcore_blender.overlays.scene_source import SceneSource
from physcore_blender.overlays.sources import TraceSource

ROW = [(-6, 0, 3), (0, 0, 3), (6, 0, 3)]


@pytest.fixture
def random():
    return np.random.default_rng(1)


def warnings():
    return summary_of(bpy.context.scene).warnings


def heights(frame):
    return shown(frame, lambda each: corners(each)[:, 2].min())


def test_instances_alone_fall_freely_and_hold_the_ends(scene):
    bpy.ops.wm.read_homefile(use_empty=True)
    assign(bpy.context.scene, frame_end=25).render.fps = 24
    simulated(scatter(prototype(), ROW))
    bake()
    assert str(summary_of(bpy.context.scene)) == "Baked 3 bodies, frames 1 to 25"
    for frame, seconds in ((-5, 0), (1, 0), (13, 0.5), (13.5, 12.5 / 24), (25, 1), (90, 1)):
        assert shown(frame)[:, :3, 3] == pytest.approx(np.subtract(ROW, (0, 0, G * seconds**2 / 2)), abs=0.02)


@pytest.mark.parametrize("unit", [1, 0.1])
@pytest.mark.parametrize("scale", [(1.5, 1.5, 1.5), (1, -0.6, 1.4)], ids=["even", "mirrored and sheared"])
def test_scaled_instances_of_a_placed_object_start_as_shown_and_land_on_their_surfaces(scene, scale, unit, random):
    scene.unit_settings.scale_length, scene.frame_end = unit, 100
    floor().scale = (100, 100, 1)
    cone = prototype("cone", "B", vertices=5)
    cone.data.transform(Matrix.Translation((0.5, 0, 1)))
    places = [(8 * i, 8 * j, 4) for i in range(3) for j in range(2)]
    sizes, turns = random.uniform(0.5, 1.2, (6, 3)), random.uniform(0, 6, (6, 3))
    source = simulated(scatter(collection(prototype(name="A"), cone), places, size=sizes, turn=turns))
    assign(source, location=(1, 2, 0.5), rotation_euler=(0, 0, 1), scale=scale)
    before = shown(1)
    bake()
    assert shown(1) == pytest.approx(before, abs=1e-4)
    assert shown(100, lambda each: len(each.object.data.vertices)).tolist() == [8, 6] * 3
    assert heights(100) == pytest.approx(0, abs=0.02)
    assert not warnings()


def test_mass_velocity_and_spin_come_from_attributes_in_the_instancers_space(scene):
    scene.unit_settings.scale_length = 0.5
    values = {"mass": [7, 0, 2], "velocity": [(1, 0, 0)] * 3, "angular_velocity": [(3, 0, 0)] * 3}
    source = simulated(scatter(prototype(), ROW, **values), density=100, linear_velocity=(0, 0, 4))
    assign(source, rotation_euler=(0, 0, np.pi / 2), scale=(2, 2, 2))
    bodies = read().world.bodies
    assert bodies.masses == pytest.approx([7, 100 * 2**3, 2])
    assert bodies.linear_velocities == pytest.approx(np.tile((0, 1, 2), (3, 1)), abs=1e-6)
    assert bodies.angular_velocities == pytest.approx(np.tile((0, 3, 0), (3, 1)), abs=1e-6)


def test_a_release_frame_holds_an_instance_until_then():
    simulated(scatter(prototype(), ROW, release_frame=[0, 13, 99]))
    bake()
    assert 2 - heights(25) == pytest.approx([G / 2, G / 8, 0], abs=0.03)


def test_instances_and_objects_push_each_other_and_momentum_is_kept(scene):
    scene.use_gravity = False
    ball = body("Ball", primitive="uv_sphere", collision_shape="SPHERE", mass=3, restitution=1)
    simulated(scatter(prototype("uv_sphere"), [(-3, 0, 0)], mass=[1], velocity=[(4, 0, 0)]), restitution=1)
    bake()
    assert (matrix(ball, 25) - matrix(ball, 13))[0, 3] * 2 == pytest.approx(2, rel=0.01)
    assert (shown(25) - shown(13))[0, 0, 3] * 2 == pytest.approx(-2, rel=0.01)


def test_instances_obey_areas_fields_and_collections(scene):
    floor()
    area = empty("Area", location=ROW[0], empty_display_size=2).physcore.area
    assign(area, use=True, use_gravity=True, gravity=(0, 0, 0))
    bpy.ops.object.effector_add(type="WIND", rotation=(-np.pi / 2, 0, 0))
    assign(bpy.context.object.field, strength=24, flow=0)
    simulated(scatter(prototype(), ROW[:2], mass=[1, 1]), collision_collections=[False] * 19 + [True])
    bake()
    assert shown(25)[:, :3, 3] == pytest.approx(np.array([(-6, 0.5, 3), (0, 0.5, 3 - G / 2)]), abs=0.03)


@pytest.mark.parametrize("turn", [0.5, 4.0, 15.0])  # rad a frame
def test_between_frames_it_spins_steadily_about_its_centre_of_mass(scene, turn):
    scene.use_gravity, scene.frame_end = False, 4
    cube = prototype()
    cube.data.transform(Matrix.Translation((5, 0, 0)))
    simulated(scatter(cube, [(0, 0, 0)], angular_velocity=[(0, 0, 24 * turn)], velocity=[(0, 24, 0)]))
    bake()
    for frame in (1.25, 2.5, 3.9):
        pose = shown(frame)[0]
        assert pose @ (5, 0, 0, 1) == pytest.approx([5, frame - 1, 0, 1], abs=1e-3)
        assert pose[:3, :3] == pytest.approx(np.array(Euler((0, 0, turn * (frame - 1))).to_matrix()), abs=0.03)


def nested(**settings):
    """Two pairs, each of a cube and one that is higher and aside. Pairs have a velocity, and cubes a mass."""
    pair = scatter(prototype(), [(0, 0, 0), (0.5, 0, 3)], "Pair", mass=[4, 5])
    bpy.context.collection.objects.unlink(pair)
    outer = scatter(pair, [(-6, 0, 2), (6, 0, 2)], keep_points=True, velocity=[(0, 0, 0), (0, 0, -1)])
    return simulated(outer, **settings)


def test_nested_instances_are_bodies_with_the_attributes_of_every_level(scene):
    floor()
    nested()
    bodies = read().world.bodies[1:]
    assert bodies.masses.tolist() == [4, 5, 4, 5]
    assert bodies.linear_velocities[:, 2].tolist() == [0, 0, -1, -1]
    bake()
    assert heights(25) == pytest.approx([0, 2, 0, 2], abs=0.02)


def test_groups_can_be_kept_whole_and_the_instancers_own_geometry_stays(scene):
    floor()
    source = nested(whole=True)
    assert len({body.shape for body in read().world.bodies[1:]}) == 1
    bake()
    assert summary_of(scene).bodies == 2
    assert heights(25) == pytest.approx([0, 3, 0, 3], abs=0.02)
    assert len(source.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices) == 2
    assert len(shown(25, type="POINTCLOUD")) == 1


@pytest.mark.parametrize("whole", [False, True])
def test_a_collection_instance_falls_in_parts_or_whole_with_its_lamp(whole):
    floor()
    lamp = bpy.data.objects.new("Lamp", bpy.data.lights.new("Lamp", "POINT"))
    kit = collection(prototype(name="A"), prototype(name="B", location=(0.5, 0, 3)), lamp)
    source = empty("Kit", location=(0, 0, 2), instance_type="COLLECTION", instance_collection=kit)
    simulated(source, whole=whole)
    before = describe_all()
    bake()
    assert heights(25) == pytest.approx([0, 3 if whole else 2], abs=0.02)
    assert shown(25, type="LIGHT")[:, 2, 3] == pytest.approx([1 if whole else 2], abs=0.02)
    assert len(warnings()) == (not whole)
    bpy.context.scene.frame_set(1)
    clear()
    assert describe_all() == before


def test_a_text_in_a_collection_is_a_body_and_a_cutter_is_not():
    floor()
    text = bpy.data.objects.new("Text", assign(bpy.data.curves.new("Text", "FONT"), body="T", extrude=0.2))
    kit = collection(text, assign(prototype(), hide_render=True))
    simulated(empty("Kit", location=(0, 0, 2), instance_type="COLLECTION", instance_collection=kit))
    bake()
    assert heights(25) == pytest.approx([0], abs=0.01)


def test_a_curve_can_be_the_instancer():
    source = scatter(prototype(), ROW)
    bpy.ops.curve.primitive_bezier_circle_add(radius=5)
    curve = simulated(bpy.context.object, whole=True)
    curve.modifiers.new("Nodes", "NODES").node_group = tree = source.modifiers[0].node_group
    tree.links.remove(tree.nodes["Instance on Points"].inputs["Scale"].links[0])
    bpy.data.objects.remove(source)
    bake()
    assert summary_of(bpy.context.scene).bodies == 4
    assert heights(25) == pytest.approx([-1 - G / 2] * 4, abs=0.03)


def test_what_a_floor_scatters_above_itself_lands_on_it_with_its_dust():
    ground, graph = floor(), Graph("Scatter")
    ground.data.transform(Matrix.Scale(20, 4))
    ground.scale = (1, 1, 1)
    spots = graph.node("GeometryNodeDistributePointsOnFaces", {0: graph.geometry, "Density": 0.004})[0]
    [raised] = graph.node("GeometryNodeSetPosition", {0: spots, "Offset": (0, 0, 2)})
    parts = [graph.node("GeometryNodeMeshCube", {"Size": (0.2,) * 3})[0], graph.node("GeometryNodePoints")[0]]
    [piece] = graph.node("GeometryNodeJoinGeometry", {0: parts})
    [pieces] = graph.node("GeometryNodeInstanceOnPoints", {"Points": raised, "Instance": piece})
    mass = {0: pieces, "Name": "mass", "Value": graph.math("ADD", graph.node("GeometryNodeInputIndex")[0], 1)}
    [pieces] = graph.node("GeometryNodeStoreNamedAttribute", mass, domain="INSTANCE")
    [both] = graph.node("GeometryNodeJoinGeometry", {0: [pieces, graph.geometry]})
    simulated(ground, whole=True).modifiers.new("Nodes", "NODES").node_group = graph.finish(both)
    count, before = len(shown(1)), describe_all()
    assert count > 2
    assert read().world.bodies.masses[1:].tolist() == list(range(1, count + 1))
    bake()
    bake()
    assert heights(25) == pytest.approx([0] * count, abs=0.01)
    assert shown(25, type="POINTCLOUD")[:, 2, 3] == pytest.approx([0.1] * count, abs=0.01)
    bpy.context.scene.frame_set(1)
    clear()
    assert describe_all() == before


def test_attributes_find_their_instances_past_hidden_ones():
    hidden = assign(scatter(prototype(), ROW, "A", mass=[9, 9, 9]), hide_viewport=True)
    seen = assign(scatter(prototype(), ROW, "B", mass=[1, 2, 3]), location=(0, 5, 0))
    for obj in (hidden, seen):
        bpy.context.collection.objects.unlink(obj)
    simulated(empty("Kit", instance_type="COLLECTION", instance_collection=collection(hidden, seen)))
    assert read().world.bodies.masses.tolist() == [1, 2, 3]


def test_materials_render_detail_and_attributes_are_kept():
    red, blue = (bpy.data.materials.new(name) for name in ("Red", "Blue"))
    plain, smooth = prototype(name="A"), prototype(name="B")
    for obj in (plain, smooth):
        obj.data.materials.append(red)
    plain.data.attributes.new("heat", "FLOAT", "POINT")
    assign(smooth.material_slots[0], link="OBJECT", material=blue)
    assign(smooth.modifiers.new("Smooth", "SUBSURF"), levels=1, render_levels=3)
    simulated(scatter(collection(plain, smooth), ROW, heat=[5, 6, 7]))
    bake()
    assert shown(9, lambda each: each.object.active_material.original).tolist() == [red, blue, red]
    assert shown(9, lambda each: sum(m.render_levels for m in each.object.original.modifiers)).tolist() == [0, 3, 0]
    baked, graph = bpy.data.objects["Scatter Physcore"], Graph("Look")
    [points] = graph.node("GeometryNodeInstancesToPoints", {0: graph.geometry})
    tree = graph.finish(graph.node("GeometryNodePointsToVertices", {0: points})[0])
    baked.modifiers.new("Look", "NODES").node_group = tree
    found = read_attributes(baked.evaluated_get(bpy.context.evaluated_depsgraph_get()).data)
    assert found["heat"].values.ravel().tolist() == [5, 6, 7]


def test_thousands_of_sizes_share_few_shapes_and_weigh_as_their_own(random):
    sizes, rock = random.uniform(0.9, 1.1, 3000), prototype("cone", vertices=5)
    source = simulated(scatter(rock, random.uniform(0, 500, (3000, 3)), size=np.outer(sizes, np.ones(3))))
    reading = read()
    assert len({body.shape for body in reading.world.bodies}) < 110
    assert not reading.warnings
    assert reading.world.bodies.masses / sizes**3 == pytest.approx(1000 * 5 / 3 * np.sin(0.4 * np.pi), rel=1e-4)
    source.data.attributes["size"].data.foreach_set("vector", random.uniform(0.5, 1.5, 9000))
    source.data.update()
    source.physcore.instances.most_shapes = 50
    reading = read()
    assert len({body.shape for body in reading.world.bodies}) <= 50
    assert "raise Most Shapes" in reading.warnings[0]


def test_balls_stay_round_unless_they_are_stretched():
    simulated(scatter(prototype("ico_sphere"), ROW, "Even", size=np.outer((1, 1.1, 1.2), np.ones(3))))
    simulated(scatter(prototype("ico_sphere"), ROW, "Stretched", size=[(1, 1, 1.2)] * 3))
    shapes = [body.shape for body in read().world.bodies]
    assert [shape.radius for shape in shapes[:3]] == pytest.approx([1, 1.1, 1.2], rel=1e-4)
    assert [len(shape.vertices) for shape in shapes[3:]] == [42] * 3


def test_it_plays_without_the_addon_and_clears_after_reopening(reopen):
    floor()
    simulated(scatter(prototype(), ROW))
    reopen()
    before = describe_all()
    bake()
    physcore_blender.unregister()
    try:
        reopen()
        assert heights(25) == pytest.approx([0] * 3, abs=0.02)
    finally:
        physcore_blender.register()
    bpy.context.scene.frame_set(1)
    clear()
    assert describe_all() == before


def test_baking_twice_replaces_and_follows_edits():
    source = simulated(scatter(prototype(), ROW))
    other = simulated(scatter(prototype("cone"), [(0, 9, 0)], "Other"))
    bake()
    once = describe_all()
    bake()
    assert describe_all() == once
    source.location.z, other.physcore.instances.use = 10, False
    bake()
    assert sorted(shown(25)[:, 2, 3]) == pytest.approx([0] + [13 - G / 2] * 3, abs=0.03)
    assert "Other Physcore" not in bpy.data.objects


def test_a_bake_outlasts_nodes_that_change_with_time_or_are_deleted():
    source = simulated(scatter(prototype(), ROW))
    key(source, "location", {1: (0, 0, 0), 25: (50, 0, 0)})
    bake()
    bpy.data.batch_remove([source, bpy.data.objects["Prototype"]])
    assert shown(25)[:, 0, 3] == pytest.approx([-6, 0, 6], abs=1e-4)
    clear()
    assert not bpy.data.objects
    assert not bpy.data.collections


def test_what_is_built_on_the_baked_object_outlasts_bake_and_clear():
    simulated(scatter(prototype(), ROW))
    bake()
    baked = assign(bpy.data.objects["Scatter Physcore"], name="Mine")
    baked.modifiers.new("Mine", "NODES")
    clear()
    assert [modifier.name for modifier in baked.modifiers] == ["Mine"]
    assert "Mine" not in shown(9, lambda each: each.parent.name)
    bake()
    assert [modifier.name for modifier in baked.modifiers] == ["Physcore", "Mine"]
    assert shown(9, lambda each: each.parent.name).tolist() == ["Mine"] * 3


@pytest.mark.parametrize("has_nodes", [True, False])
def test_the_baked_object_is_refilled_after_its_instancer_is_renamed(has_nodes):
    kit = collection(prototype())
    source = scatter(kit, ROW) if has_nodes else empty("Scatter", instance_type="COLLECTION", instance_collection=kit)
    simulated(source)
    bake()
    baked = bpy.data.objects["Scatter Physcore"]
    baked.modifiers.new("Mine", "NODES")
    source.name = "Rubble"
    bake()
    assert set(bpy.context.scene.objects) == {source, baked}
    assert [modifier.name for modifier in baked.modifiers] == ["Physcore", "Mine"]


def test_a_baked_object_whose_modifier_is_gone_is_the_artists():
    simulated(scatter(prototype(), ROW))
    bake()
    bpy.data.objects["Scatter Physcore"].modifiers.clear()
    clear()
    assert [obj.name for obj in bpy.data.objects] == ["Prototype", "Scatter", "Scatter Physcore"]


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="the worker has been run on Linux only")
def test_cancelling_at_any_stage_keeps_the_last_bake_and_the_worker_gives_the_same(scene):
    scene.frame_end, scene.physcore.use_impacts = 3, True
    body("Cube", (0, 9, 0))
    simulated(scatter(prototype(), ROW))
    bake()
    poses, before = shown(3), describe_all()
    for stage, slices in ((READING, 4), ("Writing instances", 3), (None, 1)):
        work = baking.bake_in_slices(bpy.context)
        for progress in work:
            if not (slices := slices - (progress.stage == stage)):
                break
            time.sleep(0.01 * progress.waiting)
        work.close()
        assert describe_all() == before
        assert np.array_equal(shown(3), poses)


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"mass": [1, -2, 1]}, "Instance 1 of 'Scatter' has a mass of -2"),
        ({"velocity": [1, 2, 3]}, "'Scatter' have a 'velocity' of another type. Store it as a Vector"),
        ({"mass": [1, 1, np.nan]}, "Instance 2 of 'Scatter' has a 'mass' that is not finite"),
        ({"size": [(1, 1, np.inf)] * 3}, "Instance 0 of 'Scatter' has a transform that is not finite"),
    ],
)
def test_bad_attributes_are_named_and_change_nothing(attributes, message):
    simulated(scatter(prototype(), ROW, **attributes))
    before = describe_all()
    with pytest.raises(RuntimeError, match=message):
        bake()
    assert describe_all() == before


@pytest.mark.parametrize("limit", ["MAX_INSTANCES", "MAX_POSES"])
def test_too_much_is_refused_at_once(limit, monkeypatch):
    simulated(scatter(prototype(), ROW))
    monkeypatch.setattr(instancers, limit, 2)
    with pytest.raises(RuntimeError, match=r"With 'Scatter' there are .* Make fewer"):
        bake()


def test_what_cannot_be_a_body_is_said():
    simulated(scatter(prototype(), ROW, size=[(1, 1, 1), (0, 0, 0), (1, 1, 0)]))
    simulated(scatter(prototype(), ROW, "Hidden")).hide_viewport = True
    bake()
    assert warnings() == [f"{instancers.NO_INSTANCES}: Hidden", f"{instances.NO_SURFACE}: Scatter"]
    assert shown(25)[:, 2, 3] == pytest.approx([3 - G / 2, 3, 3], abs=0.03)


def test_a_newer_bake_is_left_alone():
    simulated(scatter(prototype(), ROW))
    bake()
    bpy.data.objects["Scatter Physcore"]["physcore_output"]["version"] = 1000
    with pytest.raises(RuntimeError, match="newer Physcore"):
        clear()


def test_an_exported_scene_has_the_instances(tmp_path, random):
    floor()
    simulated(scatter(prototype("cone"), ROW, size=random.uniform(0.5, 1, (3, 3)), turn=random.uniform(0, 6, (3, 3))))
    bake()
    bpy.ops.physcore.export_scene(filepath=str(tmp_path / "scene.toml"))
    assert pc.load(tmp_path / "scene.toml").simulate().positions[-1, 1:] == pytest.approx(shown(25)[:, :3, 3], abs=1e-4)


def test_the_report_and_the_overlays_know_an_instance_by_its_instancer(scene):
    floor()
    source = simulated(scatter(prototype(), [(0, 0, 1), (50, 0, 1)]))
    scene.frame_end = 100
    assert SceneSource().fetch(bpy.context, False).uids.bodies[1:].tolist() == [source.session_uid] * 2
    bake()
    assert SceneSource().fetch(bpy.context, False).unpacked.inspection.bodies["center"][1:, 0].tolist() == [0, 50]
    [index] = [i for i, row in enumerate(report_of(scene)[0]) if row.text == "Fell out of the scene: 'Scatter[1]'"]
    bpy.ops.physcore.show_finding(index=index)
    assert bpy.context.selected_objects == [source]
    assert TraceSource().fetch(bpy.context).uids.bodies[1:].tolist() == [source.session_uid] * 2


def test_check_finds_instances_that_overlap_and_their_closed_container():
    bpy.ops.mesh.primitive_cylinder_add(radius=9, depth=6, end_fill_type="NOTHING")
    bpy.ops.rigidbody.object_add(type="PASSIVE")
    simulated(scatter(prototype(), [(0, 0, 9), (1.5, 0, 9)]))
    bake()
    assert bpy.ops.physcore.check() == {"FINISHED"}
    assert [(row.text, row.fix) for row in bpy.context.window_manager.physcore.problems] == [
        ("'Cylinder' is a container, but its shape is Convex Hull, which fills it", "Use Mesh"),
        ("'Scatter[0]' and 'Scatter[1]' start overlapped by 500 mm. Space the instances out", ""),
    ]


def test_an_object_settles_on_baked_instances():
    floor()
    simulated(scatter(prototype(), ROW))
    bake()
    bpy.context.scene.frame_set(25)
    select(cube := body("Cube", (0, 0, 9)))
    bpy.ops.physcore.settle()
    assert cube.location.z == pytest.approx(3, abs=0.02)


def test_instances_keep_their_random_and_their_attributes(scene, random, reopen):
    kit, tints = collection(prototype(name="A"), prototype("cone", "B")), random.uniform(size=(40, 3))
    simulated(scatter(kit, [(4 * i, 0, 0) for i in range(40)], tint=tints))

    def randoms():
        return shown(1, lambda each: each.random_id % 2**32 / 2**32)

    before = randoms()
    bake()
    reopen()
    assert np.ptp(before) > 0.5
    output = bpy.data.objects["Scatter Physcore"]
    graph = Graph("Tints")  # its instances as points, since Python cannot see their attributes
    output.modifiers.new("Tints", "NODES").node_group = graph.finish(
        graph.node(
            "GeometryNodePointsToVertices", {0: graph.node("GeometryNodeInstancesToPoints", {0: graph.geometry})[0]}
        )[0]
    )
    points = output.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    assert read_attributes(points)["tint"].values == pytest.approx(tints)
    output.modifiers.remove(output.modifiers["Tints"])
    assert randoms() == pytest.approx(before, abs=1e-4)


def test_a_growing_instance_lifts_itself_and_pushes_its_neighbour(scene):
    floor(friction=0)
    source, box = simulated(scatter(prototype(), [(0, 0, 1)]), friction=0), body("Box", (2.2, 0, 1), friction=0)
    scene.frame_end = 40
    key(source, "scale", {1: (1, 1, 1), 20: (2, 2, 2)})
    bake()
    [corner] = shown(40, corners)
    assert [corner[:, 2].min(), corner[:, 2].max()] == pytest.approx([0, 4], abs=0.03)
    assert matrix(box, 40)[0, 3] - 1 > corner[:, 0].max() - 0.02


def test_an_instance_whose_scale_passes_through_zero_ends_mirrored(scene):
    scene.use_gravity, source = False, simulated(scatter(prototype(), [(0, 0, 0)]))
    key(source, "scale", {1: (1, 1, 1), 20: (2, 2, -2)})
    bake()
    assert shown(25)[0] == pytest.approx(np.diag([2, 2, -2, 1]), abs=1e-3)
