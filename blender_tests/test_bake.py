"""What a bake writes, and that it writes the same each time."""

import itertools

import bpy
import numpy as np
import pytest
from rigs import RIGS
from stage import G, assign, bake, body, describe_curve, describe_file, floor, key, matrix, playback

from physcore_blender.blender.actions import curves_of


@pytest.mark.parametrize("rig", RIGS)
def test_a_body_falls_straight_from_where_it_was_seen(scene, rig):
    cube = body("Cube", (1, 2, 3))
    rig(cube)
    scene.rigidbody_world.enabled = False
    start = matrix(cube, 1)
    scene.frame_set(9)
    bake()
    poses = playback(cube)
    assert poses[0] == pytest.approx(start, abs=1e-5)
    assert poses[0, 2, 3] - poses[-1, 2, 3] == pytest.approx(G / 2, rel=0.02)
    poses[:, 2, 3] = start[2, 3]
    assert abs(poses - start).max() < 1e-5


def tumbling_pile(names):
    floor()
    for name in names:
        level = "ABC".index(name)
        assign(body(name, (0.4 * level, 0, 2 + 3 * level)), rotation_euler=(0.3, 0.5 * level, 0))


def test_baking_again_gives_the_same_file(scene, reopen):
    tumbling_pile("ABC")
    bake()
    first = {name: playback(bpy.data.objects[name]) for name in "ABC"}
    reopen()
    bake()
    for name, poses in first.items():
        assert np.array_equal(playback(bpy.data.objects[name]), poses)
    assert sorted(bpy.data.actions.keys()) == ["A Physcore", "B Physcore", "C Physcore"]


def test_the_order_of_creation_changes_nothing():
    results = []
    for order in ("ABC", "CAB"):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.frame_end = 48
        tumbling_pile(order)
        bake()
        results.append(playback(bpy.data.objects["C"]))
    assert np.array_equal(*results)


def test_baking_again_uses_an_edited_setting():
    cube = body("Cube")
    bake()
    cube.rigid_body.type = "PASSIVE"
    body("Other", (5, 0, 0))
    bake()
    assert cube.animation_data is None
    assert matrix(cube, 25)[2, 3] == 0


def test_a_bake_mutes_blenders_solver_and_keeps_the_frame(scene):
    cube = body("Cube")
    scene.frame_set(13, subframe=0.5)
    bake()
    assert not scene.rigidbody_world.enabled
    assert (scene.frame_current, scene.frame_subframe) == (13, 0.5)
    assert cube.matrix_world.translation.z == pytest.approx(-G / 2 * (12.5 / 24) ** 2, rel=0.03)


def test_other_animation_plays_on():
    cube = body("Cube")
    key(cube, "location", {1: (0, 0, 0), 9: (4, 0, 0)})
    key(cube, "hide_render", {1: False, 9: True})
    key(cube, "color", {1: (0, 0, 0, 1), 9: (1, 1, 0, 1)})
    red = next(curve for curve in curves_of(cube.animation_data) if curve.data_path == "color")
    assign(red.keyframe_points[0], interpolation="ELASTIC", easing="EASE_IN_OUT", amplitude=0.3)
    assign(red.modifiers.new("NOISE"), strength=0.1, use_restricted_range=True, frame_end=20, frame_start=5)

    def other_curves():
        return [describe_curve(c) for c in curves_of(cube.animation_data) if c.data_path in ("color", "hide_render")]

    before = other_curves()
    bake()
    assert other_curves() == before
    assert matrix(cube, 25)[0, 3] == 0
    assert cube.hide_render
    assert cube.color[1] == 1


def no_active_body(scene):
    for obj in scene.objects:
        obj.rigid_body.type = "PASSIVE"


def solo_track(scene):
    scene.objects["Cube"].animation_data_create().nla_tracks.new().is_solo = True


FAULTS = [
    (no_active_body, "nothing to simulate"),
    (lambda scene: assign(scene, frame_end=1), "ends on frame 1"),
    (lambda scene: assign(scene.rigidbody_world, time_scale=0), "Speed of 0"),
    (solo_track, "'Cube' has a solo NLA track"),
]


@pytest.mark.parametrize("baked", [False, True])
@pytest.mark.parametrize(("spoil", "message"), FAULTS)
def test_a_refusal_says_why_and_changes_nothing(scene, spoil, message, baked):
    body("Cube")
    if baked:
        bake()
    spoil(scene)
    scene.frame_set(7)
    before = describe_file()
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.physcore.bake()
    assert describe_file() == before


def test_a_world_without_a_collection_takes_every_rigid_body(scene):
    cube = body("Cube")
    scene.rigidbody_world.collection = None
    bake()
    assert matrix(cube, 25)[2, 3] < -4


def test_a_scene_without_a_rigid_body_world_is_refused():
    bpy.ops.wm.read_homefile(use_empty=True)
    with pytest.raises(RuntimeError, match="has no rigid bodies"):
        bpy.ops.physcore.bake()


def test_bodies_parented_in_a_chain_keep_their_places_from_bake_to_bake(scene):
    """Blender sees a dependency cycle here, which could leave a child with its parent's pose of another frame."""
    chain = [body(name, (5, 0, 0)) for name in "DBCA"]
    for parent, child in itertools.pairwise(chain):
        child.parent = parent
    for _ in range(2):
        scene.frame_set(20)
        bake()
        assert [tuple(matrix(obj, 1)[:3, 3]) for obj in chain] == [(x, 0, 0) for x in (5, 10, 15, 20)]
