"""Objects and instances that follow their own animation, or a guide."""

import bpy
import numpy as np
import pytest
from mathutils import Euler, Matrix
from scattering import describe_all, prototype, scatter, shown, simulated
from stage import G, assign, bake, body, clear, empty, floor, key, matrix, playback, select

from physcore_blender.bake.record import summary_of
from physcore_blender.blender.nodes import Graph

ROW = np.array([(-6, 0, 3), (0, 0, 3), (6, 0, 3)])


@pytest.mark.parametrize(("mass", "unit"), [(0.01, 1), (5000, 1), (1, 0.1)])
def test_an_object_keeps_to_its_own_animation_until_follow_is_keyed_off(scene, mass, unit):
    scene.unit_settings.scale_length, cube = unit, body("Cube", mass=mass)
    key(cube, "location", {1: (0, 0, 0), 7: (1, 0, 2), 25: (10, 3, 2)})
    key(cube, "rotation_euler", {1: (0, 0, 0), 25: (0, 0, 2)})
    scene.rigidbody_world.enabled = False
    authored = playback(cube)
    key(cube, "physcore.follow", {13: 1, 14: 0})
    scene.frame_set(1)
    before = describe_all()
    bake()
    assert playback(cube)[:13] == pytest.approx(authored[:13], abs=0.005)
    end = matrix(cube, 25)[:3, 3]
    assert end[:2] == pytest.approx([10, 3], abs=0.02)
    assert 2 - end[2] == pytest.approx(G / unit / 2 * (11.5 / 24) ** 2, rel=0.05)
    scene.frame_set(1)
    clear()
    assert describe_all() == before


def test_it_stops_at_a_wall_and_can_let_go_there(scene):
    scene.frame_end = 60
    floor()
    body("Wall", (5, 0, 4), type="PASSIVE").scale = (0.1, 9, 4)
    held, dropped = body("Held", (0, -3, 5)), body("Dropped", (0, 3, 5))
    for obj in (held, dropped):
        key(obj, "location", {1: obj.location[:], 25: (9, obj.location.y, 5)})
        assign(obj.physcore, follow=1, use_let_go_distance=obj == dropped)
    bake()
    assert playback(held)[30:, :3, 3] == pytest.approx(np.tile((3.9, -3, 5), (30, 1)), abs=0.03)
    assert matrix(dropped, 60)[2, 3] == pytest.approx(1, abs=0.02)


def test_pieces_fall_and_gather_again_on_their_moving_guide(scene):
    scene.frame_end = 96
    floor()
    pieces, guide = [body(f"Piece {i}", place) for i, place in enumerate(ROW)], empty("Guide", location=(0, 0, 3))
    select(*pieces, guide)
    assert bpy.ops.physcore.follow_guide() == {"FINISHED"}
    key(guide, "physcore.guide_strength", {30: 0, 50: 1})
    key(guide, "location", {40: (0, 0, 3), 96: (0, 4, 6)})
    key(guide, "rotation_euler", {40: (0, 0, 0), 96: (0, 0, 1)})
    bake()
    assert [matrix(piece, 30)[2, 3] for piece in pieces] == pytest.approx([1] * 3, abs=0.02)
    for piece, x in zip(pieces, ROW[:, 0], strict=True):
        assert matrix(piece, 90) == pytest.approx(matrix(guide, 90) @ Matrix.Translation((x, 0, 0)), abs=0.02)
    assert summary_of(scene).warnings == []


def test_a_guide_can_be_simulated_itself():
    guide, piece = body("Guide"), body("Piece", (5, 0, 0))
    guide.physcore.angular_velocity = (0, 0, 1)
    assign(piece.physcore, follow=1, guide=guide)
    bake()
    assert matrix(piece, 25) == pytest.approx(matrix(guide, 25) @ Matrix.Translation((5, 0, 0)), abs=0.02)


def test_instances_ride_on_the_nearest_part_of_a_guide_that_deforms():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=3, y_subdivisions=1, size=18)
    guide = bpy.context.object
    guide.shape_key_add()
    raised = guide.shape_key_add()
    for point in raised.data:
        point.co.z = max(point.co.x - 3, 0)  # the last third folds up, by 45°
    key(guide.data.shape_keys, raised.path_from_id("value"), {1: 0, 20: 1})
    assign(simulated(scatter(prototype(), ROW)).physcore, follow=1, guide=guide)
    bake()
    end = shown(25)
    assert end[:, :3, 3] == pytest.approx(np.array([*ROW[:2], (6 - 3 * 0.5**0.5, 0, 3 + 3 * 0.5**0.5)]), abs=0.02)
    assert end[2, :3, :3] == pytest.approx(np.array(Euler((0, -np.pi / 4, 0)).to_matrix()), abs=0.01)


def test_instances_follow_their_own_motion_as_far_as_an_attribute_says_on_each_frame():
    source, graph = simulated(scatter(prototype(), ROW, until=[99, 13.5, 0])), Graph("Sweep")
    is_early = graph.math(
        "LESS_THAN", graph.node("GeometryNodeInputSceneTime")["Frame"], graph.attribute("until", "FLOAT")
    )
    stored = {0: graph.geometry, "Name": "follow", "Value": is_early}
    tree = graph.finish(graph.node("GeometryNodeStoreNamedAttribute", stored, domain="INSTANCE")[0])
    source.modifiers.new("Sweep", "NODES").node_group, source.physcore.follow = tree, 1
    key(source, "location", {1: (0, 0, 0), 25: (0, 5, 0)})
    bake()
    end = shown(25)[:, :3, 3] - ROW
    assert end[:, 1] == pytest.approx([5, 5, 0], abs=0.02)
    assert end[:, 2] == pytest.approx([0, -G / 8, -G / 2], rel=0.1, abs=0.01)


def test_a_guide_that_is_disabled_still_guides():
    piece, guide = body("Piece"), empty("Guide")
    key(guide, "location", {1: (0, 0, 0), 25: (4, 0, 0)})
    assign(piece.physcore, follow=1, guide=assign(guide, hide_viewport=True))
    bake()
    assert matrix(piece, 25)[:3, 3] == pytest.approx([4, 0, 0], abs=0.01)


def test_guides_in_a_circle_are_named():
    one, other = body("A"), body("B", (5, 0, 0))
    for obj, guide in ((one, other), (other, one)):
        assign(obj.physcore, follow=1, guide=guide)
    with pytest.raises(RuntimeError, match="'B' and 'A' are each other's Guide"):
        bake()
