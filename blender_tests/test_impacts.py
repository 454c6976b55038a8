"""A bake's impacts as points."""

import bpy
import numpy as np
import pytest
from scattering import describe_all, prototype, scatter, shown, simulated
from stage import G, assign, bake, body, clear, floor, playback

from physcore_blender.bake.record import summary_of
from physcore_blender.blender.attributes import read_attributes
from physcore_blender.blender.nodes import Graph
from physcore_blender.worker import impact_collector

NAME = "Physcore Impacts"


def impacts():
    return {name: each.values.squeeze() for name, each in read_attributes(bpy.data.objects[NAME].data).items()}


@pytest.fixture
def drops(scene):
    """Balls of 2 and 20 kg, and a cube that only rests."""
    floor()
    body("Resting", (0, 9, 1), mass=1000)
    scene.physcore.use_impacts = True
    balls = [("Light", (3, 1, 2), 2), ("Heavy", (-3, 1, 3), 20)]
    return [body(name, place, "uv_sphere", collision_shape="SPHERE", mass=mass) for name, place, mass in balls]


@pytest.mark.parametrize("unit", [1, 0.5])
def test_each_hit_has_its_frame_place_normal_and_impulse(scene, drops, unit):
    scene.unit_settings.scale_length, scene.rigidbody_world.point_cache.frame_start = unit, 5
    bake()
    found, speeds = impacts(), np.sqrt(2 * G * unit * np.array([1, 2]))
    assert found["frame"] == pytest.approx(5 + 24 * speeds / G, abs=0.4)
    assert found["position"] == pytest.approx(np.array([(3, 1, 0), (-3, 1, 0)]), abs=0.02)
    assert found["normal"] == pytest.approx(np.array([(0, 0, 1)] * 2), abs=1e-4)
    assert found["speed"] == pytest.approx(speeds, rel=0.05)
    assert found["impulse"] == pytest.approx(speeds * (2, 20), rel=0.05)


def test_the_threshold_chooses_and_the_motion_is_the_same_either_way(scene, drops):
    drops[1].rigid_body.restitution = bpy.data.objects["Floor"].rigid_body.restitution = 0.2
    scene.physcore.min_impulse = 100
    bake()
    motion = playback(drops[1])
    assert impacts()["position"] == pytest.approx([-3, 1, 0], abs=0.02)
    scene.physcore.min_impulse = 1e6
    bake()
    assert impacts()["impulse"].size == 0
    assert summary_of(scene).warnings[0].startswith("No impact reaches the Least Impulse. The strongest has 1")
    scene.physcore.use_impacts = False
    bake()
    assert NAME not in bpy.data.objects
    assert np.array_equal(playback(drops[1]), motion)


def test_instances_hit_too_and_only_the_strongest_of_too_many_are_kept(scene, monkeypatch):
    monkeypatch.setattr(impact_collector, "MAX_IMPACTS", 2)
    floor()
    scene.physcore.use_impacts = True
    simulated(scatter(prototype(), [(3 * i, 0, 2 + i / 9) for i in range(6)], mass=[1, 9, 1, 1, 1, 9]))
    bake()
    assert impacts()["position"][:, 0] == pytest.approx([3, 15], abs=1.01)
    assert summary_of(scene).warnings == ["Only the 2 strongest of 6 impacts are kept. Raise the Least Impulse."]


def test_clear_removes_them(drops):
    before = describe_all()
    bake()
    bake()
    clear()
    assert describe_all() == before


def test_nodes_that_read_them_go_on_working_after_another_bake_and_after_clear(scene, drops):
    bake()
    graph = Graph("Dust")
    points = graph.node("GeometryNodeObjectInfo", {"Object": bpy.data.objects[NAME]})["Geometry"]
    bpy.ops.mesh.primitive_plane_add()
    dust = bpy.context.object
    dust.modifiers.new("Dust", "NODES").node_group = graph.finish(points)
    for change, count in ((bake, 2), (clear, 0), (bake, 2)):
        change()
        assert len(dust.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices) == count


def test_sparks_fly_from_a_hit_for_their_life(scene, drops):
    with pytest.raises(RuntimeError, match="Tick Impacts, and Bake"):
        bpy.ops.physcore.add_sparks()
    assign(scene.physcore, min_impulse=100)
    bake()
    bpy.ops.physcore.add_sparks()
    bake()
    hit = float(impacts()["frame"])

    def sparks(frame):
        clouds = shown(frame, lambda each: [point.co[:] for point in each.object.data.points], "POINTCLOUD")
        return clouds.reshape(-1, 3) - (-3, 1, 0)

    assert [len(sparks(hit + age)) for age in (-1, 1, 11, 13)] == [0, 40, 40, 0]
    assert abs(sparks(hit + 0.01)).max() < 0.03
    assert sparks(hit + 3)[:, 2].mean() > 0.1
    assert np.ptp(sparks(hit + 3)[:, 0]) > 0.5
    told = shown(
        hit + 3, lambda each: [v.vector[:] for v in each.object.data.attributes["velocity"].data], "POINTCLOUD"
    )
    assert told[0] == pytest.approx((sparks(hit + 4) - sparks(hit + 2)) * 12, abs=1e-3)


@pytest.mark.parametrize("name", ["A ball", "The ball"])  # before and after the others
@pytest.mark.parametrize("struck", ["animated", "resting"])
def test_the_normal_points_away_from_what_was_struck(scene, name, struck):
    scene.physcore.use_impacts = True
    floor()
    body("Slab", (0, 0, 1), type="PASSIVE" if struck == "animated" else "ACTIVE", kinematic=struck == "animated")
    body(name, (0, 0, 4), "uv_sphere", collision_shape="SPHERE")
    bake()
    assert impacts()["normal"] == pytest.approx([0, 0, 1], abs=1e-3)
