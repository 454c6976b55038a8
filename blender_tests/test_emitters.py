"""Bodies that come and go: those of emitters, and instances."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from scattering import collection, corners, describe_all, emitter, prototype, shown, simulated
from stage import G, assign, bake, body, clear, empty, floor, key, matrix, select

import physcore as pc
from physcore_blender.bake.record import summary_of
from physcore_blender.bake.write.report import report_of
from physcore_blender.blender.nodes import Graph
from physcore_blender.overlays.overlay import Overlay


def places(frame):
    """By the instance's id."""
    rows = shown(frame, lambda each: [each.persistent_id[0], *each.matrix_world.translation])
    return {int(row[0]): row[1:] for row in rows}


def test_an_emitters_bodies_fly_from_their_births_to_their_deaths(scene, reopen):
    emitter(
        empty("Spout", rotation_euler=(0, 0, np.pi / 2)),
        rate=6,
        linear_velocity=(3, 0, 0),
        use_lifetime=True,
        lifetime=10,
    )
    before = describe_all()
    bake()
    assert str(summary_of(scene)) == "Baked 6 bodies, frames 1 to 25"
    reopen()
    for frame in np.arange(1, 24.5, 0.4):
        ages = {i: (frame - 5 - 4 * i) / 24 for i in range(6) if 0 <= round(frame) - 5 - 4 * i < 10}
        expected = {i: pytest.approx([0, 3 * age, -G * age**2 / 2], abs=0.012) for i, age in ages.items()}
        assert places(frame) == expected
    bpy.context.scene.frame_set(1)
    clear()
    assert describe_all() == before


def test_pieces_keep_their_scale_and_land_on_their_surfaces_wherever_their_origins_are(scene):
    scene.frame_end, scene.unit_settings.scale_length = 90, 0.5
    floor()
    rock = assign(prototype("cone", "Rock", vertices=5), scale=(0.2, -0.3, 0.4), location=(50, 0, 0))
    rock.data.transform(Matrix.Translation((9, 0, 2)))
    rock.modifiers.new("Bevel", "BEVEL")
    text = bpy.data.objects.new("Text", assign(bpy.data.curves.new("Text", "FONT"), body="T", extrude=0.2))
    cloud = empty("Cloud", location=(0, 0, 3), empty_display_type="CUBE", scale=(15, 15, 1))
    emitter(
        cloud, collection=collection(rock, text), source="VOLUME", rate=40, use_count=True, count=20, size_variation=0.4
    )
    bake()
    assert shown(90, lambda each: corners(each)[:, 2].min()) == pytest.approx([0] * 20, abs=0.02)
    assert len(set(shown(90, lambda each: len(each.object.data.vertices)))) == 2
    assert np.ptp(shown(90)[:, :2, 3], axis=0).min() > 15
    assert summary_of(scene).warnings == []


@pytest.mark.parametrize("mover", ["keys", "simulation"])
def test_bodies_leave_the_surface_of_a_moving_object_with_its_velocity(scene, mover):
    scene.use_gravity = False
    ball = body("Ball", primitive="uv_sphere", type="ACTIVE" if mover == "simulation" else "PASSIVE", mass=1e4)
    ball.scale.x, ball.physcore.linear_velocity = -1, (6, 0, 0)
    if mover == "keys":
        ball.rigid_body.kinematic = True
        key(ball, "location", {1: (0, 0, 0), 25: (6, 0, 0)})
    emitter(ball, normal_speed=2, rate=48)
    key(ball, "physcore.emitter.rate", {12: 48, 13: 0})
    bake()
    one, other = (shown(frame)[:, :3, 3] - matrix(ball, frame)[:3, 3] for frame in (19, 25))
    assert len(one) == 23
    assert np.linalg.norm(other, axis=1) - np.linalg.norm(one, axis=1) == pytest.approx(0.5, abs=0.02)


def test_a_blocked_emitter_is_reported_and_one_with_nothing_to_emit_is_named(scene):
    body("Block", type="PASSIVE")
    emitter(empty("Buried"))
    emitter(empty("Bare"), collection=None)
    bake()
    assert summary_of(scene).warnings == ["Nothing to emit (choose a Collection with a mesh in it): Bare"]
    assert [row.text.partition(":")[0] for row in report_of(scene)[0]] == ["No room for 10 births of 'Buried'"]


def test_too_many_births_are_refused_at_once():
    emitter(empty("Flood"), rate=1e6)
    with pytest.raises(RuntimeError, match="'Flood' would emit 1,000,000 bodies"):
        bake()


def sprinkler():
    """On each frame, a new instance at the origin, of a mesh that is made anew. It shows the last six."""
    graph = Graph("Sprinkler")
    frame, [index] = graph.node("GeometryNodeInputSceneTime")["Frame"], graph.node("GeometryNodeInputIndex")
    [points] = graph.node("GeometryNodePoints", {"Count": graph.math("MINIMUM", frame, 6)})
    born = graph.math("SUBTRACT", frame, index)
    [points] = graph.node("GeometryNodeSetID", {0: points, "ID": born})
    velocity = {0: points, "Name": "velocity", "Value": graph.node("ShaderNodeCombineXYZ", {0: 12, 1: born})[0]}
    [points] = graph.node("GeometryNodeStoreNamedAttribute", velocity, data_type="FLOAT_VECTOR")
    size = graph.math("MULTIPLY_ADD", graph.math("GREATER_THAN", frame, 20), 0.1, 0.1)
    inputs = {"Points": points, "Instance": graph.node("GeometryNodeMeshCube", {"Size": size})[0]}
    obj = bpy.data.objects.new("Sprinkler", bpy.data.meshes.new("Sprinkler"))
    obj.modifiers.new("Nodes", "NODES").node_group = graph.finish(graph.node("GeometryNodeInstanceOnPoints", inputs)[0])
    bpy.context.collection.objects.link(obj)
    return simulated(obj)


def test_instances_come_and_go_by_their_ids_with_their_own_velocities_and_meshes(scene):
    scene.use_gravity = False
    sprinkler()
    bake()
    for frame in (1, 4, 12.3, 12.7, 25):
        births = range(max(round(frame) - 5, 1), round(frame) + 1)
        expected = np.array([(12, birth, 0) for birth in births]) * (frame - np.array(births))[:, None] / 24
        assert shown(frame)[:, :3, 3] == pytest.approx(expected, abs=1e-3)
    assert shown(23, lambda each: np.ptp(corners(each)[:, 2])) == pytest.approx([0.1] * 3 + [0.2] * 3, abs=1e-5)
    assert len(set(shown(23, lambda each: each.object.original.name))) == 2
    assert len(places(12).keys() & places(13).keys()) == 5
    assert summary_of(scene).warnings == []


def test_locked_emitted_bodies_play_on_as_obstacles(scene):
    scene.use_gravity = False
    gun = emitter(empty("Gun"), rate=6, linear_velocity=(4, 0, 0), use_count=True, count=1)
    bake()
    before = shown(25)
    select(gun)
    assert bpy.ops.physcore.lock() == {"FINISHED"}
    target = body("Target", (2, 0, 0), mass=1e4)
    bake()
    assert shown(25) == pytest.approx(before)
    assert matrix(target, 25)[0, 3] > 4
    select(gun)
    assert bpy.ops.physcore.unlock() == {"FINISHED"}
    bake()
    assert shown(25)[:, 0, 3].max() < 1


def test_an_exported_scene_emits_the_same_and_so_does_its_import(scene, tmp_path):
    floor()
    spout = emitter(empty("Spout", location=(0, 0, 1)), rate=20, linear_velocity=(4, 0, 3), spread=0.3, seed=5)
    key(spout, "physcore.emitter.rate", {1: 20, 25: 4})
    scene.physcore.pre_roll, scene.physcore.use_impacts = 6, True
    bake()
    end, path = shown(25)[:, :3, 3], str(tmp_path / "scene.toml")
    assert len(shown(1)) == 5
    bpy.ops.physcore.export_scene(filepath=path)
    assert pc.load(path).simulate().positions[-1, 1:] == pytest.approx(end, abs=1e-4)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.physcore.import_scene(filepath=path)
    bake()
    assert shown(25)[-4:, :3, 3] == pytest.approx(end[-4:], abs=1e-3)


def test_a_clip_has_each_body_at_no_size_outside_its_life(tmp_path):
    emitter(empty("Spout"), rate=3, linear_velocity=(3, 0, 0), use_lifetime=True, lifetime=4)
    bake()
    bpy.ops.physcore.export_clip(filepath=str(tmp_path / "clip.glb"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "clip.glb"))
    first = bpy.data.objects["Spout Emitted 0"]
    assert [frame + 1 for frame in range(25) if matrix(first, frame)[:3, :3].any()] == [9, 10, 11, 12]


def test_overlays_show_the_emitter_and_then_its_living_bodies(scene):
    emitter(empty("Spout"), rate=6, linear_velocity=(3, 0, 0), use_lifetime=True, lifetime=10)
    assign(bpy.context.window_manager.physcore, show_colliders=True, show_cues=True, show_trails=True)
    bake()
    overlay = Overlay()
    overlay._renderer.load = lambda drawing: None  # there is no GPU
    for frame, count in (1, 0), (10, 2), (14, 3), (24, 2):
        scene.frame_set(frame)
        overlay.build(bpy.context)
        assert overlay.drawing.instances.matrices[:, :, 3] == pytest.approx(
            shown(frame).reshape(-1, 4, 4)[:, :3, 3], abs=1e-4
        )
        assert len(overlay.drawing.instances.shapes) == count
        assert "cues" in {lines.layer for lines in overlay.drawing.lines}
        assert all(np.isfinite(lines.segments).all() for lines in overlay.drawing.lines)
    assign(bpy.context.window_manager.physcore, show_colliders=False, show_cues=False, show_trails=False)


def test_an_emitter_and_its_pieces_count_in_a_collection_that_is_disabled(scene, reopen):
    piece, spout = assign(prototype(), scale=(0.1,) * 3), empty("Spout")
    piece.modifiers.new("Row", "ARRAY").count = 3
    key(spout, "location", {1: (5, 0, 0), 25: (5, 24, 0)})
    emitter(
        spout, collection=collection(piece, empty("Asset", instance_type="COLLECTION")), rate=2, random_rotation=False
    )
    scene.frame_set(1)
    bpy.context.collection.objects.unlink(spout)
    for kit in (spout.physcore.emitter.collection, collection(spout)):
        scene.collection.children.link(assign(kit, hide_viewport=True))
    reopen()
    before = describe_all()
    bake()
    [first, _] = shown(25, corners)
    assert np.ptp(first, axis=0) == pytest.approx([0.6, 0.2, 0.2], abs=1e-3)
    assert first.mean(axis=0)[:2] == pytest.approx([5, 24], abs=0.3)
    assert summary_of(bpy.context.scene).warnings == [
        "Not emitted, having no faces of their own (make their instances real): Asset"
    ]
    bpy.context.scene.frame_set(1)
    clear()
    assert describe_all() == before


def test_an_open_mesh_emits_from_its_volume(scene):
    scene.use_gravity = False
    bpy.ops.mesh.primitive_monkey_add()
    emitter(bpy.context.object, source="VOLUME")
    bake()
    assert np.linalg.norm(shown(25)[:, :3, 3], axis=1) == pytest.approx([0.7] * 10, abs=0.7)


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_simulation_zone_is_played_from_its_own_start(scene, has_ids):
    graph = Graph("Zone")
    start, end = (graph.node(f"GeometryNodeSimulation{side}")[0].node for side in ("Input", "Output"))
    start.pair_with_output(end)
    frame = graph.node("GeometryNodeInputSceneTime")["Frame"]
    [new] = graph.node("GeometryNodePoints", {"Position": graph.node("ShaderNodeCombineXYZ", {0: frame})[0]})
    new = graph.node("GeometryNodeSetID", {0: new, "ID": frame})[0] if has_ids else new
    x = graph.node("ShaderNodeSeparateXYZ", {0: graph.node("GeometryNodeInputPosition")[0]})[0]
    is_old = graph.math("GREATER_THAN", graph.math("SUBTRACT", frame, x), 7.5)
    [kept] = graph.node("GeometryNodeDeleteGeometry", {0: start.outputs["Geometry"], "Selection": is_old})
    graph.tree.links.new(graph.node("GeometryNodeJoinGeometry", {0: [new, kept]})[0], end.inputs["Geometry"])
    inputs = {
        "Points": end.outputs["Geometry"],
        "Instance": graph.node("GeometryNodeMeshCube", {"Size": (0.5,) * 3})[0],
    }
    obj = bpy.data.objects.new("Zone", bpy.data.meshes.new("Zone"))
    obj.modifiers.new("Nodes", "NODES").node_group = graph.finish(graph.node("GeometryNodeInstanceOnPoints", inputs)[0])
    bpy.context.collection.objects.link(simulated(obj))
    assign(scene.physcore, use_range=True, frame_start=15, frame_end=25)
    bake()
    assert sorted(shown(15)[:, 0, 3]) == pytest.approx(range(8, 16))
    assert ["use Set ID" in line for line in summary_of(scene).warnings] == [True] * (not has_ids)


@pytest.mark.parametrize("start", [2, 0])
def test_an_emitter_grows_with_its_keyed_scale(scene, start, tmp_path):
    scene.use_gravity = False
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4)
    shell = emitter(bpy.context.object, normal_speed=0, rate=12)
    key(shell, "scale", {1: (start,) * 3, 25: (start + 24,) * 3})
    bpy.ops.physcore.export_scene(filepath=str(tmp_path / "scene.toml"))
    for _ in ("as made", "as imported"):
        bake()
        radii = np.linalg.norm(shown(25)[:, :3, 3], axis=1)
        assert radii == pytest.approx(start + np.arange(2, 25, 2), abs=0.4)
        assert summary_of(bpy.context.scene).warnings == []
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.physcore.import_scene(filepath=str(tmp_path / "scene.toml"))
