"""The live preview with its real worker. Single steps and waits on simulated time keep the clock out of the results."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import bpy
import characters
import numpy as np
import pytest
from mathutils import Quaternion
from processes import workers
from rigs import RIGS
from scattering import collection, describe_all, emitter, prototype, scatter, shown, simulated
from stage import (
    G,
    assign,
    bake,
    body,
    clear,
    describe_file,
    empty,
    floor,
    glued,
    joint,
    key,
    matrix,
    read,
    shown_vertices,
)
from test_soft import all_round, cloth

from physcore_blender.features.preview import session, watching
from physcore_blender.features.preview.connection import blended
from physcore_blender.worker import triple_buffer
from physcore_blender.worker.live import PoseUpdate

pytestmark = pytest.mark.skipif(not Path("/proc/self").exists(), reason="the worker is found through Linux's /proc")
PATIENCE = 300  # s; only so that a fault cannot hang the run
ops = bpy.ops.physcore


@pytest.fixture(autouse=True)
def nothing_is_left_running():
    yield
    session.stop()
    assert not workers(os.getpid())


@pytest.fixture(autouse=True)
def one_object_is_read_at_each_tick(monkeypatch):
    """As on the slowest of machines."""
    monkeypatch.setattr(watching, "BUDGET", -1)


def until(condition):
    """With no window there are no timers, so this stands in for them."""
    deadline = time.monotonic() + PATIENCE
    while session.tick() and not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
    bpy.context.view_layer.update()


def start_paused():
    """At time 0: the worker takes far longer to start than this does to pause it."""
    assert ops.preview_start() == {"FINISHED"}
    ops.preview_pause()


def step(count=1):
    session.tick()
    for _ in range(count):
        ops.preview_step()
    until(lambda: session.current.is_up_to_date)


@pytest.mark.parametrize("is_baked", [False, True])
def test_cloth_catches_a_crate_in_a_preview_and_is_left_as_it_was(scene, is_baked, tmp_path):
    def contents():
        stack = [(each.name, each.show_viewport) for each in sheet.modifiers]
        return describe_file(), stack, len(bpy.data.meshes), len(bpy.data.node_groups)

    sheet, crate = cloth(all_round), assign(body("Crate", (0, 0, 2.35), mass=5), scale=(0.3, 0.3, 0.3))
    sheet.modifiers.new("Thick", "SOLIDIFY").thickness = 0
    world = read().world
    if is_baked:
        bake()
        scene.frame_set(9)
    before = contents()
    start_paused()
    step(20)
    for _ in range(20):
        world.step()
    assert np.array(crate.location) == pytest.approx(world.positions[0], abs=1e-5)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"), copy=True)
    assert shown_vertices(sheet, 1)[:81] == pytest.approx(world.soft_bodies[0].vertices, abs=1e-5)
    with bpy.data.libraries.load(str(tmp_path / "saved.blend")) as (saved, _):
        assert not [name for name in saved.node_groups if "Preview" in name]
    ops.preview_stop()
    assert contents() == before


def test_cloth_alone_can_be_previewed_and_softened_there():
    sheet = cloth(all_round)
    start_paused()
    step(15)
    sag = 2 - shown_vertices(sheet, 1)[40, 2]
    sheet.physcore.soft.stiffness = 0.1
    step(15)
    assert 2 - shown_vertices(sheet, 1)[40, 2] > 1.5 * sag > 0


def test_cloth_can_be_made_to_tear_in_a_preview():
    sheet = cloth(all_round)
    assign(body("Ball", (0, 0, 2.45), "uv_sphere", collision_shape="SPHERE", mass=300), scale=(0.4,) * 3)
    start_paused()
    step()
    sheet.physcore.soft.use_tear_stretch = True
    step(45)
    assert len(sheet.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.loop_triangles) < 128


def test_glue_holds_in_a_preview_and_can_be_weakened_there():
    body("Wall", type="PASSIVE")
    shelf = body("Shelf", (2, 0, 0))
    glue = glued(shelf, to_passive=True).physcore.glue
    start_paused()
    step(10)
    assert shelf.location.z == 0
    assign(glue, preset="CUSTOM", strength=1e-6)
    step(10)
    assert shelf.location.z < -0.05


@pytest.mark.parametrize("is_baked", [False, True])
def test_it_shows_instances_and_emitted_bodies_and_leaves_none_behind(is_baked, tmp_path):
    simulated(scatter(prototype(), [(0, 0, 3)], size=[(1, 2, 3)]))
    simulated(empty("Kit", location=(9, 0, 3), instance_type="COLLECTION", instance_collection=collection(prototype())))
    spout = emitter(empty("Spout", location=(20, 0, 0)), rate=0, linear_velocity=(6, 0, 0), random_rotation=False)
    if is_baked:
        bake()
    before = describe_all()
    start_paused()
    step(20)
    spout.physcore.emitter.rate = 12
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "during.blend"), copy=True)
    session.tick(check_all=True)
    step(10)
    seen = shown(1)
    fallen = 3 - G / 8
    expected = [(0, 0, fallen), (9, 0, fallen), (20, 0, 0), (20.5, 0, -G / 288)]
    assert np.array(sorted(seen[:, :3, 3].tolist())) == pytest.approx(np.array(expected), abs=1e-3)
    assert np.linalg.det(seen).max() == pytest.approx(6)
    session.stop()
    assert describe_all() == before
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "during.blend"))
    assert describe_all()[1]["objects"].keys() == before[1]["objects"].keys()


def test_it_runs_pauses_steps_resets_and_stops_without_a_key():
    cube = body("Cube")
    before = describe_file()
    ops.preview_start()
    until(lambda: session.current.time > 0.3)
    ops.preview_pause()
    until(lambda: session.current.is_up_to_date)
    paused = session.current.time
    assert cube.matrix_world.translation.z == pytest.approx(-G / 2 * paused**2, rel=0.03)
    step()
    assert session.current.time == pytest.approx(paused + 1 / 60)
    moment = session.current._connection.latest
    assert blended(moment, moment.sent + 1e-3)[0] == session.current.time  # it does not glide there
    assert cube.animation_data is None
    worker = workers(os.getpid())
    ops.preview_start()
    step(2)
    assert (session.current.time, workers(os.getpid())) == (pytest.approx(2 / 60), worker)
    ops.preview_stop()
    assert describe_file() == before


@pytest.mark.parametrize("is_baked", [False, True])
def test_every_rig_is_posed_as_the_world_has_it_and_put_back(scene, is_baked):
    for number, rig in enumerate(RIGS):
        cube = body(f"Cube {number}", (0, 30 * number, 0), collision_collections=[False] * 20)
        cube.physcore.angular_velocity = (1, 2, 3)
        rig(cube)
    scene.frame_set(1)
    reading = read()
    if is_baked:
        bake()
    scene.frame_set(7)
    before = describe_file()
    start_paused()
    step(20)
    for _ in range(20):
        reading.world.step()
    for obj, row, _ in reading.simulated:
        assert obj.matrix_world.translation[:] == pytest.approx(reading.world.positions[row], abs=1e-4), obj.name
        axes = np.array(Quaternion(reading.world.rotations[row]).to_matrix()) * reading.poses[row].scale
        assert np.array(obj.matrix_world)[:3, :3] == pytest.approx(axes, abs=1e-4), obj.name
    ops.preview_stop()
    assert describe_file() == before


def test_settings_are_tuned_while_it_runs(scene):
    ground, slider, dropped = floor(friction=0, restitution=1), body("Slider", (0, 0, 1)), body("Dropped", (0, 9, 50))
    slider.physcore.linear_velocity = (6, 0, 0)
    start_paused()
    step(30)
    assert slider.location.x == pytest.approx(3, abs=0.01)
    ground.rigid_body.friction, dropped.rigid_body.linear_damping, scene.physcore.quality = 0.5, 1, "high"
    scene.gravity.z, height = -2 * G, dropped.location.z
    step(60)
    assert slider.location.x == pytest.approx(3 + 6**2 / (2 * G), rel=0.03)
    assert dropped.location.z == pytest.approx(height, abs=0.01)
    assign(dropped.rigid_body, linear_damping=0, restitution=1)
    step(round(60 * 2 * np.sqrt(height / G)))
    assert dropped.location.z == pytest.approx(height, rel=0.02)
    ops.preview_stop()
    assert (ground.rigid_body.friction, scene.physcore.quality) == (0.5, "high")


def test_what_is_edited_in_a_pause_counts_from_the_first_step_after_it():
    cubes = [body(f"Cube {number}", (5 * number, 0, 0)) for number in range(40)]
    start_paused()
    step(0)
    for cube in cubes:
        cube.rigid_body.linear_damping = 1
    ops.preview_pause()
    until(lambda: session.current.time > 0.2)
    assert [cube.location.z for cube in cubes] == pytest.approx([cubes[0].location.z] * 40, abs=1e-6)
    assert cubes[0].location.z == pytest.approx(0, abs=0.01)


def test_moving_an_animated_object_pushes_the_others_and_the_move_is_kept():
    floor(friction=1)
    crate, hand = body("Crate", (0, 0, 1), friction=0.9), body("Hand", (-3, 0, 1.05), kinematic=True)
    start_paused()
    for _ in range(100):
        hand.location.x += 0.03
        step()
    step(60)
    assert crate.location.x == pytest.approx(2, abs=0.3)
    ops.preview_stop()
    assert (crate.location.x, hand.location.x) == (0, pytest.approx(0, abs=1e-4))


def test_ticking_animated_hands_a_body_over_until_it_is_unticked():
    cube = body("Cube")
    start_paused()
    step(30)
    cube.rigid_body.kinematic = True
    step(5)
    cube.location = (5, 0, 9)
    step(5)
    cube.rigid_body.kinematic = False
    step(60)
    assert cube.location[:] == pytest.approx((5, 0, 9 - G / 2), abs=0.05)


def test_a_resting_body_that_is_grabbed_goes_back():
    floor()
    cube = body("Cube", (0, 0, 1))
    start_paused()
    step(), step(0), step(0)
    cube.location.x = 5
    step(0)
    assert cube.location.x == pytest.approx(0, abs=1e-3)


def test_keyed_objects_play_along(scene):
    scene.gravity = (0, 0, 0)
    crate, paddle = body("Crate"), body("Paddle", kinematic=True)
    key(paddle, "location", {1: (-3, 0, 0), 25: (1, 0, 0)})
    start_paused()
    step(30)
    assert (scene.frame_current_final, paddle.location.x) == pytest.approx((13, -1), abs=1e-3)
    assert crate.location.x == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("is_baked", [False, True])
def test_keeping_the_poses_makes_them_the_start_and_takes_the_joints_along(is_baked):
    post, upper, lower = body("Post", (0, 0, 9), type="PASSIVE"), body("Upper", (3, 0, 6)), body("Lower", (6, 0, 6))
    joint(post, upper, (0, 0, 6))
    knee = joint(upper, lower, (4.5, 0, 6))
    lower.scale.y = -1
    if is_baked:
        bake()
    start_paused()
    step(50)
    shown = np.array([upper.matrix_world, lower.matrix_world])
    ops.preview_keep()
    assert session.current is None
    if is_baked:
        clear()
    assert np.array([matrix(upper, 1), matrix(lower, 1)]) == pytest.approx(shown, abs=1e-4)
    assert knee.location[:] == pytest.approx((shown[0] @ (1.5, 0, 0, 1))[:3], abs=1e-4)
    assert (upper.rotation_mode, upper.animation_data) == ("XYZ", None)


def test_keeping_poses_leaves_limits_where_they_were():
    joint(body("Post", (0, 0, 9), type="PASSIVE"), body("Cube"), type="GENERIC", name="Rail", use_limit_lin_z=True)
    start_paused()
    step(5)
    keep = session.current.keep(bpy.context)
    session.stop()
    assert keep() == []
    anchors = read().world.joints[0].anchors
    assert anchors[:, 2] == pytest.approx((0, bpy.data.objects["Cube"].location.z), abs=1e-5)
    assert anchors[1, 2] < -0.01


@pytest.mark.parametrize("goes_on", [False, True])
def test_applying_a_transform_meanwhile_leaves_the_mesh_where_it_started(goes_on):
    cube = assign(body("Cube", (0, 0, 5)), scale=(2, 1, 1))
    cube.physcore.angular_velocity = (1, 0, 0)
    start_paused()
    step(30)
    bpy.ops.object.transform_apply()
    if goes_on:
        step(3)
    ops.preview_stop()
    corners = np.array([matrix(cube, 1) @ (*vertex.co, 1) for vertex in cube.data.vertices])[:, :3]
    assert np.abs(corners - (0, 0, 5)) == pytest.approx(np.tile((2, 1, 1), (8, 1)), abs=1e-4)


def test_parents_and_copies_that_change_meanwhile_lose_nothing(scene):
    orphan = assign(body("Orphan", (0, 0, 5)), parent=empty("Gone", location=(3, 0, 0)))
    adopted, holder, copied = (
        body("Adopted", (9, 0, 5)),
        empty("Holder", location=(1, 2, 3)),
        body("Copied", (20, 0, 5)),
    )
    start_paused()
    step(30)
    scene.collection.objects.unlink(bpy.data.objects["Gone"])
    adopted.parent, twin, copied.name = holder, copied.copy(), "Renamed"
    scene.collection.objects.link(assign(twin, location=(30, 0, 0)))
    bpy.context.view_layer.update()
    session.tick()
    assert session.current.status()[1].startswith("Reset to take in")
    ops.preview_stop()
    assert (orphan.parent, adopted.parent, twin.rotation_mode) == (None, holder, "XYZ")
    places = [matrix(obj, 1)[:3, 3] for obj in (orphan, adopted, copied, twin)]
    assert np.array(places) == pytest.approx(np.array([(3, 0, 5), (9, 0, 5), (20, 0, 5), (30, 0, 0)]))


def test_a_copy_of_the_scene_is_put_back_even_if_the_previewed_one_is_deleted(scene):
    body("Cube", (0, 0, 5))
    start_paused()
    step(30)
    bpy.ops.scene.new(type="FULL_COPY")
    bpy.data.scenes.remove(scene)
    session.tick()
    [cube] = bpy.context.scene.objects
    assert (session.current, cube.location.z, cube.rotation_mode, list(cube.keys())) == (None, 5, "XYZ", [])
    assert bpy.context.scene.rigidbody_world.enabled


def test_a_file_saved_meanwhile_has_nothing_of_it(tmp_path):
    cube = body("Cube")
    before = describe_file()
    start_paused()
    step(30)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"), copy=True)
    assert cube.location.z < -1
    with bpy.data.libraries.load(str(tmp_path / "saved.blend")) as (_, loaded):
        loaded.objects = ["Cube"]
    assert (loaded.objects[0].location.z, list(loaded.objects[0].keys())) == (0, [])
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    assert session.current is None
    assert describe_file() == before


def test_an_automatic_save_is_put_right_when_opened(scene, tmp_path):
    assign(body("Cube"), parent=body("Parent", (9, 0, 0), type="PASSIVE"))
    before = describe_file()
    start_paused()
    step(30)
    watchers = list(bpy.app.handlers.save_pre)
    bpy.app.handlers.save_pre.clear()  # Blender calls none for an automatic save
    bpy.app.timers.unregister(session.tick)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "auto.blend"), copy=True)
    bpy.app.handlers.save_pre.extend(watchers)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "auto.blend"))
    assert describe_file() == before


def test_deleting_a_body_starts_it_again_and_deleting_the_last_ends_it():
    one, other = body("One"), body("Other", (5, 0, 0))
    start_paused()
    step(30)
    bpy.data.objects.remove(one)
    step(2)
    assert (session.current.time, other.location.z) == pytest.approx((2 / 60, 0), abs=0.01)
    bpy.data.objects.remove(other)
    session.tick()
    assert "nothing to simulate" in session.ended
    assert bpy.context.scene.rigidbody_world.enabled


def test_a_change_of_shape_in_edit_mode_ends_it_rather_than_dropping_the_body():
    body("Other", (5, 0, 0))
    cube = body("Cube")
    start_paused()
    step(30)
    bpy.ops.object.mode_set(mode="EDIT")
    cube.rigid_body.collision_shape = "SPHERE"
    session.tick()
    bpy.ops.object.mode_set(mode="OBJECT")
    assert (session.current, session.ended) == (None, "the scene was changed in Edit Mode")
    assert cube.location.z == 0


def test_a_killed_worker_ends_it_and_a_bake_does_too():
    cube = body("Cube")
    before = describe_file()
    start_paused()
    step(10)
    os.kill(*workers(os.getpid()), signal.SIGKILL)
    until(lambda: False)
    assert "killed or crashed" in session.ended
    assert describe_file() == before
    start_paused()
    step(30)
    bake()
    assert (session.current, matrix(cube, 1)[2, 3]) == (None, 0)


def test_overlays_get_the_solvers_view():
    floor(), body("Cube", (0, 0, 1), mass=6)
    bpy.context.window_manager.physcore.show_impulses = True
    start_paused()
    step(20)
    assert np.abs(session.current.unpacked.inspection.contacts["impulse"][:, 2].sum()) == pytest.approx(
        G / 10, rel=0.02
    )


def test_the_viewport_blends_between_two_steps_the_short_way_round():
    before, after = np.array([[0, 0, 0, -1.0, 0, 0, 0]]), np.array([[4, 0, 0, 0.8, 0.6, 0, 0]])
    moment = PoseUpdate(100, 0.5, (1, 2), before, after, 1, 0, "", 0, None, [0], [], [])
    assert blended(moment, 100.125)[0] == 1.25
    assert blended(moment, 100.125)[1][0] == pytest.approx([1, 0, 0, 0.95, 0.15, 0, 0])
    assert blended(moment, 101)[1] is after


def test_the_triple_buffer_gives_only_whole_messages_in_order_and_ends_on_the_last(tmp_path):
    reader, last = triple_buffer.TripleBuffer(tmp_path / "buffer", 400_000), 20_000
    code = f"""
import pathlib, runpy
writer = runpy.run_path({triple_buffer.__file__!r})["TripleBuffer"](pathlib.Path({str(tmp_path / "buffer")!r}))
for number in range(1, {last} + 1):
    writer.write(number.to_bytes(4, "little") * (1 + number % 7 * 5000))
"""
    numbers = [0]
    with subprocess.Popen([sys.executable, "-c", code]) as writer:
        while numbers[-1] < last and writer.poll() in (None, 0):
            if message := reader.read():
                numbers.append(int.from_bytes(message[:4], "little"))
                assert message == message[:4] * (1 + numbers[-1] % 7 * 5000)
    assert (np.diff(numbers) > 0).all()
    assert (numbers[-1], reader.read()) == (last, None)


@pytest.mark.parametrize("is_baked", [False, True])
@pytest.mark.parametrize("make", [characters.unnamed, characters.rigify])
def test_it_poses_the_bones_of_a_ragdoll_and_puts_them_back(scene, make, is_baked):
    rig = characters.add_ragdoll(make())
    key(rig, "location", {2: (0, 0, 0), 25: (5, 0, 0)})
    if is_baked:
        bake()
    start = characters.ends(rig, [1])[0, :, 0]
    before = describe_file()
    start_paused()
    step(20)
    heads = [rig.matrix_world @ bone.head for bone in rig.pose.bones if bone.bone.use_deform]
    assert np.abs(heads - start - (0, 0, -G / 18)).max() < 0.005
    session.stop()
    assert describe_file() == before
