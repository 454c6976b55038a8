"""Ragdolls and bone chains, judged by where Blender itself then shows the bones and the skin."""

import math

import bpy
import characters
import numpy as np
import pytest
from characters import add_chain, add_ragdoll, ends
from mathutils import Vector
from stage import (
    G,
    assign,
    bake,
    body,
    clear,
    describe_file,
    drive,
    empty,
    field,
    floor,
    key,
    matrix,
    push_to_nla,
    read,
    select,
    shown_vertices,
)

import physcore_blender
from examples_blend import figure
from examples_blend.walk import chain
from physcore_blender.bake import baking, changes, record
from physcore_blender.blender.actions import curves_of
from physcore_blender.common.slices import finish

KINDS = [characters.by_hand, characters.unnamed, characters.mixamo, characters.rigify]


def lengths(points):
    return np.linalg.norm(points[..., 1, :] - points[..., 0, :], axis=-1)


def antenna(links=4, length=0.8, way=(1, 0, 0)):
    points = [tuple(Vector((0, 0, 2)) + Vector(way) * length * i / links) for i in range(links + 1)]
    return figure.add_armature("Mast", [("base", None, (0, 0.2, 2), (0, 0, 2)), *chain("link", "base", points)])


@pytest.mark.parametrize("make", KINDS)
def test_a_rig_plays_its_animation_and_then_collapses_as_it_was_simulated(scene, make):
    rig, scene.frame_end = make(), 90
    key(rig, "location", {1: (0, 0, 0.1), 30: (0, -1.5, 0.1)})
    floor()
    add_ragdoll(rig, {10: 1, 11: 0})
    animated, before = ends(rig, range(1, 11)), describe_file()
    reading = read()
    _, report = baking.bake(bpy.context)
    assert not report.problems
    assert np.abs(ends(rig, range(1, 11)) - animated).max() < 1e-3

    [found] = reading.rigs
    roles = [limb.role for limb in found.limbs]
    assert all(roles.count(role) == 2 for role in ("arm", "forearm", "hand", "thigh", "shin", "foot"))
    assert roles.count("head") == 1
    assert 15 <= len(roles) <= 20
    recording, firsts = reading.world.simulate(reading.frames, reading.fps), [limb.bones[0] for limb in found.limbs]
    assert np.abs(ends(rig, range(1, 91), firsts)[:, :, 0] - recording.positions[:, found.rows]).max() < 0.006
    last = ends(rig, [90])[0]
    assert 0 < last[..., 2].min() < last[..., 2].max() < 0.6
    assert lengths(last) == pytest.approx(lengths(animated[0]), abs=2e-3)
    for skin in rig.children:
        assert -0.012 < shown_vertices(skin, 90)[:, 2].min() < 0.005

    scene.frame_set(10)
    clear()
    assert describe_file() == before


def test_the_whole_rigify_human_keeps_its_face_and_fingers_on(scene):
    rig = add_ragdoll(characters.rigify("armature_human_metarig_add"))
    key(rig, 'pose.bones["hand_ik.L"].location', {1: (-0.2, -0.2, 0), 25: (0, 0, 0)})
    rig.location.z = 0.05
    floor()
    pairs = ["DEF-spine.006", "DEF-nose", "DEF-hand.L", "DEF-f_index.03.L", "DEF-spine", "DEF-pelvis.R"]
    rest = ends(rig, [1], pairs)[0]
    bake()
    fallen = ends(rig, [25], pairs)[0]
    assert fallen[0, 0, 2] < 1
    assert lengths(fallen[:, 1].reshape(-1, 2, 3)) == pytest.approx(lengths(rest[:, 1].reshape(-1, 2, 3)), abs=3e-3)


@pytest.mark.parametrize("make", KINDS)
@pytest.mark.parametrize("push", [-1, 1])
def test_knees_bend_backwards_only(scene, make, push):
    rig = add_ragdoll(make(), {1: 1})
    [found] = (body("Anything", (9, 9, 9)), read().rigs)[1]
    shins = [limb.bones[0] for limb in found.limbs if limb.role == "shin"]
    for name in shins:
        rig.pose.bones[name].physcore_follow = 0
    scene.gravity = 0, 30 * push, 0
    rest = ends(rig, [1], shins)[0]
    bake()
    moved = (ends(rig, [25], shins)[0] - rest)[:, 1]
    assert np.abs(moved[:, 0]).max() < 0.06
    assert (moved[:, 1] > 0.15).all() if push > 0 else (moved[:, 1] > -0.09).all()


def test_ik_limits_and_then_custom_limits_come_before_anatomy(scene):
    rig = add_ragdoll(characters.by_hand(), {1: 1})
    shin, scene.gravity = rig.pose.bones["shin.L"], (0, 30, 0)
    shin.physcore_follow = 0

    def bend():
        bake()
        scene.frame_set(25)
        return abs(shin.matrix_basis.to_euler().x)

    assert bend() > 1
    shin.physcore_use_limits = True
    assert np.ptp(shin.physcore_limit_x) == pytest.approx(math.radians(140), abs=0.01)
    assert bend() > 1
    shin.physcore_limit_x = -0.2, 0.2
    assign(shin, use_ik_limit_x=True, ik_min_x=-0.4, ik_max_x=0.4)
    assert bend() == pytest.approx(0.2, abs=0.01)
    shin.physcore_use_limits = False
    assert bend() == pytest.approx(0.4, abs=0.01)


@pytest.mark.parametrize("animal", ["cat", "wolf", "horse"])
def test_an_animal_keeps_its_tail_on_and_its_head_whole(scene, animal):
    rig = characters.rigify(f"armature_{animal}_metarig_add")
    bpy.data.objects.remove(rig.children[0])
    add_ragdoll(rig).location.z = 0.1
    floor()
    [found], scene.frame_end = read().rigs, 48
    [head] = (place for place, limb in enumerate(found.limbs) if limb.role == "head")
    assert head not in [limb.parent for limb in found.limbs]
    spine = [bone.name for bone in rig.data.bones if bone.name.startswith(("DEF-spine", "DEF-tail"))]
    bake()
    before, after = (
        np.linalg.norm(each[:, None] - each, axis=-1) for each in ends(rig, [1, 48], spine).reshape(2, -1, 3)
    )
    assert after[before < 1e-4].max() < 0.005


@pytest.mark.parametrize("lowered", [51, 55, 58])
def test_arms_that_a_pose_presses_into_the_thighs_ease_out(scene, lowered):
    rig, scene.use_gravity = add_ragdoll(characters.by_hand()), False
    for side, sign in ("L", 1), ("R", -1):
        figure.turn(rig, f"upper_arm.{side}", 1, side=sign * lowered)
    bake()
    assert 0 < np.abs(np.diff(ends(rig, range(1, 26)), axis=0)).max() * 24 < 0.3


def test_an_upright_chain_stands(scene):
    rig, scene.frame_end = antenna(way=(0.1, 0, 1)), 72
    add_chain(rig, "link")
    bake()
    assert ends(rig, [72])[0, -1, 1] == pytest.approx((0.08, 0, 2.8), abs=0.02)


def test_a_deleted_bone_leaves_no_curves(scene):
    rig = add_ragdoll(characters.bare())
    bake()
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.remove(rig.data.edit_bones["hand.L"])
    bpy.ops.object.mode_set(mode="OBJECT")
    clear()
    assert not curves_of(rig.animation_data)


def test_a_start_beyond_the_limits_does_not_jump(scene):
    rig = add_ragdoll(characters.by_hand())
    for name, turn in ("shin.L", (0.8, -0.5, 0, 0.3)), ("head", (0.6, 0, 0.8, 0)), ("forearm.R", (0.8, 0, 0.4, 0.4)):
        rig.pose.bones[name].rotation_quaternion = turn
    scene.use_gravity, start = False, ends(rig, [1])
    bake()
    assert np.abs(ends(rig, [25]) - start).max() < 1e-3


def test_a_limp_rig_keeps_the_speed_of_its_animation(scene):
    rig = add_ragdoll(characters.mixamo())
    key(rig, "location", {1: (0, 0, 0), 2: (0.1, 0, 0)})
    start = ends(rig, [1])
    bake()
    assert np.abs(ends(rig, [25]) - start - (2.4, 0, -G / 2)).max() < 0.01


def test_an_animated_rig_pushes_a_crate_and_gets_no_keys(scene):
    rig = add_ragdoll(characters.by_hand(), {1: 1})
    key(rig, "location", {1: (0, 0, 0), 25: (0, -2, 0)})
    crate, action = assign(body("Crate", (0, -1, 0.4)), scale=(0.4,) * 3), rig.animation_data.action
    floor()
    bake()
    assert matrix(crate, 25)[1, 3] < -2.4
    assert rig.animation_data.action == action


@pytest.mark.parametrize("is_body", [False, True])
def test_a_pinned_hand_goes_with_its_object_until_it_lets_go(scene, is_body):
    rig, scene.frame_end = add_ragdoll(characters.by_hand()), 48
    start = ends(rig, [1], ["hand.L"])[0, 0, 1]
    handle = (
        assign(body("Handle", start, type="PASSIVE", kinematic=True), scale=(0.03,) * 3) if is_body else empty("Handle")
    )
    key(handle, "location", {1: start, 30: np.add(start, (1, 0, 2))})
    rig.pose.bones["hand.L"].physcore_pin = handle
    key(rig, 'pose.bones["hand.L"].physcore_use_pin', {1: True, 36: False})
    bake()
    hand = ends(rig, range(1, 49), ["hand.L"])[:, 0, 1]
    assert np.abs(hand[:36] - [matrix(handle, frame)[:3, 3] for frame in range(1, 37)]).max() < 0.005
    assert hand[-1, 2] < hand[35, 2] - 0.5


def test_an_animated_body_on_a_bone_goes_with_the_simulation(scene):
    rig = add_ragdoll(characters.by_hand())
    key(rig, "location", {1: (0, 0, 0), 2: (0, 0, 0)})
    tray = assign(body("Tray", type="PASSIVE", kinematic=True), scale=(0.5, 0.5, 0.05))
    assign(tray, parent=rig, parent_type="BONE", parent_bone="head")
    bpy.context.view_layer.update()
    tray.matrix_world = tray.matrix_world.LocRotScale((0, 0, 2), None, tray.scale)
    ball = assign(body("Ball", (0, 0, 2.16), "uv_sphere", collision_shape="SPHERE"), scale=(0.1,) * 3)
    bake()
    assert matrix(ball, 25)[2, 3] == pytest.approx(2.16 - G / 2, abs=0.05)


def test_an_antenna_on_a_simulated_body_goes_with_it(scene):
    cart = body("Cart", linear_damping=0)
    cart.physcore.linear_velocity = 3, 0, 0
    rig = assign(antenna(way=(0, 0, 1)), parent=cart)
    add_chain(rig, "link", stiffness=0.6)
    start = ends(rig, [1])
    bake()
    assert np.abs(ends(rig, [25]) - start - (3, 0, -G / 2)).max() < 0.02


@pytest.mark.parametrize("links", [3, 12])
def test_a_chain_droops_by_its_stiffness_and_never_stretches(scene, links):
    rig, drops, scene.frame_end = antenna(links), [], 96
    for stiffness in (0, 0.4, 1):
        add_chain(rig, "link", stiffness=stiffness, damping=0.5)
        bake()
        points = ends(rig, range(1, 97, 5))
        drops.append(2 - points[-1, -1, 1, 2])
        assert np.abs(points[:, 2:, 0] - points[:, 1:-1, 1]).max() < 1e-5
        assert lengths(points[:, 1:]) == pytest.approx(0.8 / links, abs=1e-4)
    assert drops[0] > 0.77
    assert 0.15 < drops[1] < 0.45
    assert drops[2] < 0.015


def test_gravity_and_wind_are_shares(scene):
    rig = antenna(way=(0, 0, -1))
    rig.pose.bones["base"].bone.use_deform, scene.frame_end = False, 120
    assign(field("WIND", strength=24 * G), rotation_euler=(0, math.pi / 2, 0))
    for gravity, wind in (1, 1), (0.5, 0.25), (1, 0):
        add_chain(rig, "link", stiffness=0, damping=0.6, gravity=gravity, wind=wind)
        bake()
        x, _, z = ends(rig, [120])[0, -1, 1] - (0, 0, 2)
        assert x / -z == pytest.approx(wind / gravity, abs=0.03)


def test_pre_roll_settles_a_chain_and_a_loop_closes_while_the_rig_travels(scene):
    rig = antenna(way=(1, 0, 0))
    add_chain(rig, "link", stiffness=0.1)
    key(
        rig, "location", {frame: (0, frame / 12, 0.1 * math.sin(math.tau * (frame - 1) / 25)) for frame in range(1, 27)}
    )
    assign(scene.physcore, pre_roll=100, use_loop=True, loop_frames=1)
    bake()
    tips = ends(rig, range(1, 27))[:, -1, 1] - np.outer(np.arange(26), (0, 1 / 12, 0))
    assert tips[0, 2] < 1.4
    assert np.abs(tips[-1] - tips[0]).max() < 1e-4
    assert np.abs(np.diff(np.vstack([tips[:-1], tips[:2]]), 2, axis=0)).max() < 0.02


def test_chains_collide_with_each_other(scene):
    bones = [("bar", None, (-0.3, 0, 2.2), (0.3, 0, 2.2))]
    for name, x in ("left", -1), ("right", 1):
        bones += chain(name, "bar", [(x * 0.1, 0, 2), (x * 0.5, 0, 2)])
    rig = figure.add_armature("Pair", bones)
    add_chain(rig, ("left", "right"), stiffness=0, damping=0, use_limits=True, limit_x=(-2, 2), limit_z=(-2, 2))
    bake()
    tips = ends(rig, range(1, 26), ["left.1", "right.1"])[:, :, 1, 0]
    assert (tips[:, 1] - tips[:, 0]).min() == pytest.approx(2 * 0.06, abs=0.01)  # the radius of each


def test_a_chain_may_be_chosen_by_the_controls_that_work_it(scene):
    rig = antenna()
    figure.add_bones(rig, [(f"fk {b.name}", "base", b.head_local[:], b.tail_local[:]) for b in rig.data.bones[1:]])
    for bone in rig.pose.bones:
        if bone.name.startswith("link"):
            rig.data.bones[f"fk {bone.name}"].use_deform = False
            assign(bone.constraints.new("COPY_TRANSFORMS"), target=rig, subtarget=f"fk {bone.name}")
    add_chain(rig, "fk", stiffness=0)
    bake()
    assert ends(rig, [25], ["link.4"])[0, 0, 1, 2] < 1.5


@pytest.mark.parametrize("hindrance", ["nla", "driver", "ik", "hidden", "unit", "late", "posed scale"])
def test_what_else_moves_the_bones_does_not_show_in_the_fall(scene, hindrance):
    rig = add_ragdoll(characters.by_hand())
    if hindrance == "nla":
        key(rig, 'pose.bones["shoulder.L"].rotation_quaternion', {2: (1, 0, 0, 0), 9: (0.7, 0.7, 0, 0)})
        key(rig, 'pose.bones["head"].rotation_mode', {1: "XYZ"})
        push_to_nla(rig)
    elif hindrance == "driver":
        drive(rig, 'pose.bones["spine"].rotation_quaternion', 1, "max(frame - 2, 0)")
    elif hindrance == "ik":
        key(goal := empty("Goal"), "location", {2: (0.5, -0.2, 1.2), 9: (0, -1, 2)})
        assign(rig.pose.bones["forearm.L"].constraints.new("IK"), target=goal, chain_count=3)
    elif hindrance == "unit":
        scene.unit_settings.scale_length = 0.5
    elif hindrance == "late":
        scene.rigidbody_world.point_cache.frame_start = 13
        key(rig, "location", {1: (0, 0, 5), 12: (0, 0, 0)})
    elif hindrance == "posed scale":
        rig.pose.bones["hips"].scale = (2,) * 3
    first = scene.rigidbody_world.point_cache.frame_start
    start, rig.hide_viewport = ends(rig, range(1, first + 1)), hindrance == "hidden"
    bake()
    rig.hide_viewport = False
    drop = G / 2 * ((25 - first) / 24) ** 2 / scene.unit_settings.scale_length
    assert np.abs(ends(rig, range(1, first + 1)) - start).max() < 1e-4
    assert np.abs(ends(rig, [25]) - start[-1] + (0, 0, drop)).max() < 0.01


def test_a_mirrored_half_of_a_skin_counts(scene):
    rig, skin = figure.add_person()
    figure.activate(skin)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.bisect(plane_no=(1, 0, 0), clear_inner=True)
    bpy.ops.object.mode_set(mode="OBJECT")
    skin.modifiers.new("Mirror", "MIRROR")
    skin.modifiers.move(1, 0)
    add_ragdoll(rig)
    masses = {each.name: each.mass for each in read().world.bodies}
    assert masses["Person[thigh.R]"] == pytest.approx(masses["Person[thigh.L]"], rel=0.05)
    assert 55 < sum(masses.values()) < 75


def test_an_override_keeps_its_settings_and_its_bake_when_it_is_reopened(scene, tmp_path, reopen):
    rig = add_ragdoll(characters.overridden(tmp_path), {3: 1, 4: 0})
    rig.pose.bones["head"].physcore_size, start = (2, 2, 2), ends(rig, [1])
    reopen()
    bake()
    played = ends(bpy.data.objects["Bare", None], [25])
    reopen()
    rig = bpy.data.objects["Bare", None]
    assert np.allclose(ends(rig, [25]), played)
    assert played[..., 2].max() < -1
    assert rig.pose.bones["head"].physcore_size[:] == (2, 2, 2)
    clear()
    reopen()
    assert np.allclose(ends(bpy.data.objects["Bare", None], [25]), start, atol=1e-6)


def test_the_bake_plays_without_the_add_on(scene, reopen):
    floor()
    add_ragdoll(characters.rigify())
    bake()
    played = ends(bpy.data.objects["rig"], [9, 25])
    physcore_blender.unregister()
    try:
        reopen()
        assert np.allclose(ends(bpy.data.objects["rig"], [9, 25]), played, atol=1e-5)
    finally:
        physcore_blender.register()


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
@pytest.mark.parametrize("make", [characters.mixamo, characters.rigify])
def test_blenders_exporters_carry_the_skin(scene, tmp_path, make, suffix):
    floor().hide_render = True
    skin = add_ragdoll(make()).children[0]
    skin.parent.data.bones.foreach_set("bbone_segments", [1] * len(skin.parent.data.bones))  # neither format has them
    bake()
    played, path = shown_vertices(skin, 25), str(tmp_path / f"clip{suffix}")
    assert bpy.ops.physcore.export_clip(filepath=path) == {"FINISHED"}
    bpy.ops.wm.read_homefile(use_empty=True)
    (bpy.ops.import_scene.gltf if suffix == ".glb" else bpy.ops.import_scene.fbx)(filepath=path)
    [skin] = [obj for obj in bpy.context.scene.objects if obj.type == "MESH" and obj.vertex_groups]
    shown = shown_vertices(skin, 24 if suffix == ".glb" else 26)
    assert np.linalg.norm(shown[:, None] - played, axis=-1).min(axis=1).max() < 2e-3


def test_keys_made_since_the_bake_count_and_retouched_ones_are_kept(scene):
    rig = add_ragdoll(characters.by_hand(), {1: 0})
    start = ends(rig, [1])
    bake()
    assert not finish(changes.find(scene))
    key(rig, "physcore.ragdoll.follow", {1: 1, 13: 1, 14: 0})
    rig.pose.bones["head"].physcore_size.x = 2
    assert [line.partition(":")[0] for line in finish(changes.find(scene))] == ["Keyframes", "Bones"]
    bake()
    assert np.abs(ends(rig, [13]) - start).max() < 1e-4
    assert not record.summary_of(scene).warnings
    key(rig, 'pose.bones["head"].rotation_quaternion', {20: (0, 1, 0, 0)})
    clear()
    assert [curve.data_path for curve in curves_of(rig.animation_data)] == ["physcore.ragdoll.follow"]
    assert "Bare Physcore edited" in bpy.data.actions


def test_a_locked_ragdoll_is_an_obstacle_that_keeps_its_keys(scene):
    floor()
    rig = add_ragdoll(characters.by_hand())
    bake()
    played = ends(rig, [25])
    select(rig)
    assert bpy.ops.physcore.lock() == {"FINISHED"}
    lid = assign(body("Lid", (0, 0, 3), mass=500), scale=(2, 2, 0.05))
    bake()
    assert np.array_equal(ends(rig, [25]), played)
    assert matrix(lid, 25)[2, 3] > 0.2


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rig: assign(rig, scale=(1, 2, 1)), "'Bare' has a scale that is uneven.*Apply"),
        (lambda rig: assign(rig, scale=(-1, 1, 1)), "'Bare' has a scale that is uneven"),
        (lambda rig: assign(rig.data, pose_position="REST"), "Rest Position"),
        (lambda rig: [assign(bone, use_deform=False) for bone in rig.data.bones], "no bone that deforms"),
        (lambda rig: key(rig, 'pose.bones["hand.L"].scale', {1: (1, 1, 1), 9: (0, 0, 0)}), "'hand.L'.*frame 9.*Merged"),
        (
            lambda rig: (figure.activate(rig.children[0]), bpy.ops.rigidbody.object_add()),
            "'Bare Skin' is a rigid body.*Remove",
        ),
    ],
)
def test_a_rig_that_cannot_be_used_is_refused_with_the_fix(spoil, message):
    spoil(add_ragdoll(characters.by_hand()))
    bpy.context.scene.frame_set(1)
    before = describe_file()
    with pytest.raises(RuntimeError, match=message):
        bake()
    assert describe_file() == before


def test_the_shapes_and_limits_are_drawn_before_a_bake():
    from physcore_blender.overlays.scene_source import SceneSource

    rig, source = add_ragdoll(characters.mixamo()), SceneSource()
    assert bpy.context.window_manager.physcore.layers() == ("colliders", "joints")
    data = source.fetch(bpy.context, False)
    assert len(data.unpacked.inspection.joints) == 16
    assert {*data.uids.bodies} == {rig.session_uid}
