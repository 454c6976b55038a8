"""Keeping a bake: locking it, seeing what has changed since, and exporting it."""

import bpy
import numpy as np
import pytest
from scattering import collection, corners, describe_all, prototype, scatter, shown, simulated
from stage import (
    assert_undoes,
    assign,
    bake,
    body,
    clear,
    describe_file,
    empty,
    field,
    floor,
    joint,
    key,
    matrix,
    playback,
    select,
    shown_vertices,
)
from test_adding import curve
from test_soft import cloth, one_side

from physcore_blender.bake import changes
from physcore_blender.blender.marks import is_locked
from physcore_blender.common.slices import finish


def changed():
    return finish(changes.find(bpy.context.scene))


def named(*names):
    return [bpy.data.objects[name] for name in names]


def test_a_locked_body_keeps_its_motion_and_pushes_the_others(scene, reopen):
    scene.frame_end = 48
    floor()
    hero, _ = body("Hero", (0, 0, 6)), body("Other", (9, 0, 6))
    key(hero, "rigid_body.kinematic", {1: True, 3: False})
    scene.frame_set(1)
    original = describe_file()
    bake()
    approved = playback(hero)
    scene.frame_set(1)
    select(hero)
    assert_undoes(bpy.ops.physcore.lock, selected=True)
    assert not changed()
    reopen()
    scene, (hero, other) = bpy.context.scene, named("Hero", "Other")
    scene.gravity.z, ball = -3, body("Ball", (1.4, 0, 1), "uv_sphere", collision_shape="SPHERE", mass=500)
    bake()
    assert playback(hero) == pytest.approx(approved, abs=1e-6)
    assert matrix(other, 25)[2, 3] == pytest.approx(4.5, abs=0.01)
    assert matrix(ball, 48)[0, 3] > 1.9
    clear()
    assert playback(hero) == pytest.approx(approved, abs=1e-6)
    scene.frame_set(1)
    bpy.data.objects.remove(ball)
    assert_undoes(bpy.ops.physcore.unlock)
    bpy.context.scene.gravity.z = -9.81
    clear()
    assert describe_file() == original


def test_locked_instances_and_soft_bodies_keep_theirs(scene):
    floor()
    simulated(scatter(prototype(), [(5, 0, 3), (9, 0, 3)]))
    sheet, original = cloth(one_side), describe_all()
    bake()
    instances, vertices = shown(20), shown_vertices(sheet, 20)
    bpy.ops.physcore.lock()
    scene.gravity.z, ball = -30, body("Ball", (5, 0, 9), collision_shape="BOX")
    for redo in (bake, clear, bake):
        redo()
        assert shown(20) == pytest.approx(instances, abs=1e-6)
        assert shown_vertices(sheet, 20) == pytest.approx(vertices, abs=1e-6)
    assert matrix(ball, 25)[2, 3] == pytest.approx(3, abs=0.05)
    scene.frame_set(1)
    bpy.ops.physcore.unlock()
    clear()
    bpy.data.batch_remove([ball, ball.data])
    assert describe_all() == original


def test_locking_is_no_change(baked):
    bpy.ops.physcore.lock()
    assert not changed()


def test_there_must_be_something_to_lock():
    body("Box")
    with pytest.raises(RuntimeError, match="No object is baked"):
        bpy.ops.physcore.lock()


EDITS = {
    "Animated: Floor": lambda box, scene: assign(scene.objects["Floor"].rigid_body, kinematic=True),
    "Mass: Box": lambda box, scene: assign(box.rigid_body, mass=4),
    "Starting Pose: Box": lambda box, scene: assign(box, location=(1, 0, 4)),
    "Location: Floor": lambda box, scene: assign(scene.objects["Floor"], location=(0, 0, 1)),
    "Mesh: Box": lambda box, scene: assign(box.data.vertices[0], co=(3, 3, 3)),
    "Modifiers: Box": lambda box, scene: box.modifiers.new("Bevel", "BEVEL"),
    "Gravity: Scene": lambda box, scene: assign(scene, use_gravity=False),
    "Strength: Wind": lambda box, scene: assign(scene.objects["Wind"].field, strength=9),
    "Keyframes: Crane": lambda box, scene: key(scene.objects["Crane"], "location", {9: (0, 5, 0)}),
    "Breakable: Joint": lambda box, scene: assign(scene.objects["Joint"].rigid_body_constraint, use_breaking=True),
    "Added: New": lambda box, scene: body("New"),
    "Removed: Wind": lambda box, scene: bpy.data.objects.remove(scene.objects["Wind"]),
}


@pytest.fixture
def baked(scene):
    floor(), field("WIND")
    box, hook = body("Box", (0, 0, 4)), body("Hook", (0, 0, 9), type="PASSIVE", kinematic=True)
    hook.parent = empty("Crane")
    key(hook.parent, "location", {1: (0, 0, 0), 25: (3, 0, 0)})
    joint(box, hook, (0, 0, 9))
    bake()
    return box


@pytest.mark.parametrize("line", EDITS)
def test_a_change_since_the_bake_is_named(scene, baked, line):
    EDITS[line](baked, scene)
    assert changed() == [line]
    bake()
    assert not changed()


def test_the_weight_of_gravity_is_a_change(scene, baked):
    scene.rigidbody_world.effector_weights.gravity = 0.2
    assert changed() == ["Gravity: Scene"]


def test_what_moves_nothing_is_no_change(scene, baked, reopen):
    baked.data.materials.append(bpy.data.materials.new("Paint"))
    baked.color = 1, 0, 0, 1
    bpy.ops.object.camera_add()
    for frame in (13, 1, 40):
        scene.frame_set(frame)
        assert not changed()
    reopen()
    assert not changed()


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_an_exported_clip_plays_as_the_bake(scene, tmp_path, suffix):
    exporter = {".glb": "gltf", ".fbx": "fbx"}[suffix]
    floor()
    box, sheet = assign(body("Box", (9, 0, 3)), rotation_euler=(1, 2, 3), scale=(1, 0.5, 0.7)), cloth(one_side)
    simulated(scatter(prototype(), [(-9, 0, 3)]))
    bake()
    [instance] = shown(20, corners)
    line = curve((0, 9, 4), (2, 9, 4))
    bpy.ops.physcore.add_rope(end="FREE", links=8)
    bake()
    wanted = {
        "Box": shown_vertices(box, 20),
        "Cloth": shown_vertices(sheet, 20),
        "Line": shown_vertices(line, 20),
        "Scatter": instance,
    }
    before, path = describe_all(), tmp_path / f"shot{suffix}"
    assert bpy.ops.physcore.export_clip(filepath=str(path)) == {"FINISHED"}
    assert describe_all() == before
    assert list(tmp_path.iterdir()) == [path]
    bpy.ops.wm.read_homefile(use_empty=True)
    getattr(bpy.ops.import_scene, exporter)(filepath=str(path))
    solids = [obj for obj in bpy.data.objects if obj.type == "MESH" and obj.data.vertices]
    first = int(min(action.frame_range[0] for action in bpy.data.actions))
    assert sorted(obj.name.split()[0] for obj in solids) == sorted([*wanted, "Floor"])
    for name, vertices in wanted.items():
        [obj] = [obj for obj in solids if obj.name.startswith(name)]
        gaps = np.linalg.norm(shown_vertices(obj, first + 19)[:, None] - vertices, axis=2)
        assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-3, name


@pytest.mark.parametrize(
    ("is_baked", "name", "message"),
    [(False, "a.glb", "no bake to export"), (True, "a.obj", "neither glTF nor FBX"), (True, "no/a.glb", "folder")],
)
def test_an_export_that_cannot_be_made_says_why(tmp_path, is_baked, name, message):
    body("Box")
    if is_baked:
        bake()
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.physcore.export_clip(filepath=str(tmp_path / name))
    assert not list(tmp_path.iterdir())


def test_a_curve_stands_for_its_links():
    line = curve((0, 0, 0), (2, 0, 0))
    bpy.ops.physcore.add_rope(links=5)
    bake()
    bpy.ops.physcore.lock(selected=True)
    assert line.select_get()
    assert sum(map(is_locked, bpy.data.objects)) == 5


def test_a_collection_that_is_not_rendered_is_not_exported(scene, tmp_path):
    body("Box")
    scene.collection.children.link(guides := assign(collection(prototype(name="Guide")), hide_render=True))
    bake()
    bpy.ops.physcore.export_clip(filepath=str(tmp_path / "shot.glb"))
    assert guides.objects[0].visible_get()
    assert [name in (tmp_path / "shot.glb").read_bytes() for name in (b"Box", b"Guide")] == [True, False]
