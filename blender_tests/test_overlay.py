"""Each overlay, drawn off screen and judged by its pixels."""

import os
import shutil
from pathlib import Path

import bpy
import gpu
import numpy as np
import pytest
from mathutils import Matrix
from stage import assign, bake, body, empty, floor, joint, key, select

import physcore as pc
from physcore.debug import colors
from physcore_blender import overlays
from physcore_blender.overlays import sources
from physcore_blender.ui.view import OVERLAYS
from physcore_blender.worker import trace

SIZE = 400  # pixels
PIXELS_PER_METRE = 20
NEAR = 0.2  # m; a dot is 0.2 across


@pytest.fixture(scope="module")
def graphics():
    if hasattr(gpu, "init"):
        gpu.init()
    else:  # before Blender 5.2, only a render starts the GPU
        bpy.ops.wm.read_homefile()
        assign(bpy.context.scene.render, engine="BLENDER_WORKBENCH", resolution_x=8, resolution_y=8)
        bpy.ops.render.render()


@pytest.fixture(autouse=True)
def overlay(graphics, scene):
    overlays.register()
    show("colliders")
    yield
    overlays.unregister()


def show(*layers, **options):
    switches = {f"show_{layer}": layer in layers for layer in OVERLAYS}
    assign(bpy.context.window_manager.physcore, **{"selected_only": False, **switches, **options})


def picture():
    """The overlay seen from the front, as [row, column, channel] with the bottom row first."""
    zoom = 2 * PIXELS_PER_METRE / SIZE
    bpy.context.view_layer.update()
    canvas = gpu.types.GPUOffScreen(SIZE, SIZE)
    with canvas.bind():
        frame = gpu.state.active_framebuffer_get()
        frame.clear(color=(0, 0, 0, 1), depth=1)
        gpu.matrix.load_matrix(Matrix.Rotation(-np.pi / 2, 4, "X"))
        gpu.matrix.load_projection_matrix(Matrix.Diagonal((zoom, zoom, -0.01, 1)))
        overlays.draw()
        pixels = frame.read_color(0, 0, SIZE, SIZE, 4, 0, "UBYTE")
    canvas.free()
    pixels.dimensions = SIZE * SIZE * 4
    return np.array(pixels, np.uint8).reshape(SIZE, SIZE, 4)[..., :3]


def drawn(color=None):
    """The (x, z) in metres of each pixel of that colour, at any brightness, or of any colour."""
    pixels = picture().astype(float)
    brightness = pixels.max(axis=2, keepdims=True)
    matches = (
        color is None or np.abs(pixels / np.maximum(brightness, 1) - color[:3] / color[:3].max()).max(axis=2) < 0.05
    )
    rows, columns = np.nonzero(matches & (brightness[..., 0] > 50))
    return (np.stack([columns, rows], axis=1) + 0.5 - SIZE / 2) / PIXELS_PER_METRE


def extent(color=None):
    points = drawn(color)
    return pytest.approx((*points.min(axis=0), *points.max(axis=0)), abs=NEAR)


def is_at(color, x, z):
    return bool((np.linalg.norm(drawn(color) - (x, z), axis=1) < NEAR).any())


def readouts():
    return [label.text for label in overlays.current.drawing.labels]


def baked_at(frame):
    bake()
    bpy.context.scene.frame_set(frame)


def test_every_layer_has_a_toggle():
    assert set(OVERLAYS) == set(pc.debug.LAYERS)


def test_each_kind_is_outlined_where_it_stands_in_its_own_color():
    assign(body("Active", (3, 0, 4)), scale=(2, 1, -1))
    body("Passive", (-5, 0, -2), type="PASSIVE")
    body("Animated", (5, 0, -5), kinematic=True)
    assert extent(colors.DYNAMIC) == (1, 3, 5, 5)
    assert extent(colors.STATIC) == (-6, -3, -4, -1)
    assert extent(colors.KINEMATIC) == (4, -6, 6, -4)


def test_it_shows_the_collider_and_not_the_mesh():
    cube = assign(body("Cube"), scale=(5, 5, 5))
    assert np.linalg.norm(drawn(), axis=1).max() == pytest.approx(5 * 2**0.5, abs=NEAR)
    cube.rigid_body.collision_shape = "SPHERE"
    assert np.linalg.norm(drawn(), axis=1).max() == pytest.approx(5, abs=NEAR)


def test_it_shows_a_compounds_parts():
    whole = body("Whole", collision_shape="COMPOUND")
    for x in (-4, 4):
        body(f"Part {x}", (x, 0, 0)).parent = whole
    assert extent() == (-5, -1, 5, 1)
    assert np.abs(drawn()[:, 0]).min() > 2.8


def test_many_shapes_each_keep_their_own_place():
    for number in range(6):
        cube = body(f"Cube {number}", (3 * number - 8, 0, 0))
        cube.data = bpy.data.objects[f"Cube {(0, 1, 1, 3, 3, 3)[number]}"].data
        cube.scale.z = (1, 2, 2, 3, 3, 3)[number]
    points = drawn()
    heights = [points[abs(points[:, 0] - 3 * number + 8) < 0.5, 1].max() for number in range(6)]
    assert heights == pytest.approx([1, 2, 2, 3, 3, 3], abs=NEAR)


def test_it_follows_an_edit_to_the_mesh():
    cube = body("Cube")
    assert extent() == (-1, -1, 1, 1)
    cube.data.transform(Matrix.Translation((4, 0, 0)))
    cube.data.update()
    assert extent() == (3, -1, 5, 1)


def test_it_follows_animation_before_a_bake(scene):
    key(body("Cube", kinematic=True), "location", {1: (0, 0, 0), 25: (6, 0, 0)})
    scene.frame_set(1)
    assert extent() == (-1, -1, 1, 1)
    scene.frame_set(13)
    assert extent() == (2, -1, 4, 1)


@pytest.mark.parametrize("unit", [1, 0.01])
def test_it_follows_a_bake_and_an_edit_on_its_starting_frame(scene, unit):
    scene.gravity, scene.unit_settings.scale_length = (0, 0, 0), unit
    cube = body("Cube")
    cube.physcore.linear_velocity = (4, 0, 0)
    baked_at(25)
    assert extent() == (3, -1, 5, 1)
    scene.frame_set(1)
    cube.scale.z = 3
    assert extent() == (-1, -3, 1, 3)


def test_it_draws_nothing_for_a_hidden_body_and_keeps_nothing_when_off():
    cube = body("Cube")
    assert picture().any()
    cube.hide_set(True)
    assert not picture().any()
    cube.hide_set(False)
    show()
    assert not picture().any()
    assert overlays.current is None


def test_a_redraw_of_the_same_frame_builds_nothing():
    body("Cube")
    baked_at(10)
    picture()
    drawing = overlays.current.drawing
    picture()
    assert overlays.current.drawing is drawing


def test_bounds():
    body("Cube").rotation_euler.y = np.pi / 4
    show("bounds")
    assert extent() == (-1.41, -1.41, 1.41, 1.41)
    assert is_at(None, 1.41, 1.41)


def test_contacts_before_and_after_a_bake(scene):
    floor()
    body("Resting", (-4, 0, 1))
    body("Falling", (4, 0, 2))
    show("contacts")
    assert extent(colors.POINT) == (-5, 0, -3, 0)
    assert extent(colors.NORMAL) == (-5, 0.1, -3, 0.5)
    baked_at(25)
    assert extent(colors.POINT) == (-5, 0, 5, 0)
    assert extent(colors.NORMAL) == (-5, 0.1, 5, 0.5)  # upwards, whichever name comes first


def test_a_start_overlap_has_its_depth_and_a_readout():
    assign(body("Floor", (0, 0, -4), type="PASSIVE"), scale=(9, 9, 4))
    ball = body("Ball", (-4, 0, 0.25), "uv_sphere", collision_shape="SPHERE")
    show("penetration")
    points = drawn(colors.DEPTH)
    assert (*points.min(axis=0), *points.max(axis=0)) == pytest.approx((-4, -0.75, -4, 0), abs=0.1)
    assert 1.5 < drawn()[:, 0].max() + 4 < 3  # the readout
    assert readouts() == ["750 mm"]
    ball.location.z = 2
    assert not picture().any()


def test_impulses_show_a_load_and_a_hit_between_two_frames(scene):
    floor(restitution=1)
    body("Load", (-6, 0, 1), "uv_sphere", collision_shape="SPHERE")
    body("Pellet", (2, 0, 1.9), "uv_sphere", collision_shape="SPHERE", restitution=1)  # it lands 0.428 s in
    show("impulses")
    baked_at(11)
    assert is_at(colors.IMPULSE, -6, 0.3)
    assert not len(drawn(colors.HIT))
    scene.frame_set(12)
    assert is_at(colors.HIT, 2, 2)
    assert float(readouts()[1].split()[0]) == pytest.approx(2 * (2 * 9.81 * 0.9) ** 0.5, rel=0.02)


def test_velocities(scene):
    scene.gravity = (0, 0, 0)
    assign(body("Cube", (-8, 0, 0)).physcore, linear_velocity=(24, 0, 0), angular_velocity=(0, 0, 10))
    show("velocities")
    baked_at(7)
    assert extent(colors.VELOCITY) == (-2, -0.1, 0.4, 0.1)
    assert extent(colors.SPIN) == (-2.1, 0, -1.9, 3**0.5)


def test_centres_of_mass():
    assign(body("Cube", (2, 0, 0)).physcore, center="CUSTOM", center_of_mass=(0, 0, 3))
    show("centers")
    assert extent() == (1.7, 2.7, 2.3, 3.3)


def test_sleep(scene):
    floor()
    body("Resting", (-4, 0, 1))
    body("Rolling", (0, 0, 1), "uv_sphere", collision_shape="SPHERE").physcore.linear_velocity = (2, 0, 0)
    scene.frame_end = 49
    show("sleep")
    baked_at(2)
    assert not len(drawn(colors.ASLEEP))
    scene.frame_set(49)
    assert extent(colors.ASLEEP) == (-5, 0, -3, 2)
    assert drawn(colors.DYNAMIC)[:, 0].min() > 1


def two_stacks():
    floor()
    for x in (-6, 2):
        body(f"Lower {x}", (x, 0, 1))
        body(f"Upper {x}", (x, 0, 3), mass=1 if x < 0 else 5000)


def test_islands():
    two_stacks()
    show("islands")
    baked_at(3)
    pixels = picture()
    left, right = ({*map(tuple, half[half.any(axis=2)])} for half in np.split(pixels, 2, axis=1))
    assert len(left) == len(right) == 1
    assert left != right


def test_islands_are_colored_by_their_substeps(scene):
    two_stacks()
    scene.physcore.quality = "draft"
    show("effort")
    baked_at(3)
    easy, starved = colors.ramp(np.array([0, 1]))
    assert drawn(easy).min(axis=0) == pytest.approx((-7.2, -0.2), abs=NEAR)
    assert drawn(starved).min(axis=0) == pytest.approx((0.8, -0.2), abs=NEAR)
    assert readouts() == ["64 substeps, needs more", "4 substeps"]


def test_a_joints_frame_and_limits_before_a_bake_and_its_load_in_one(scene):
    post, bob = body("Post", (0, 0, 8), type="PASSIVE"), assign(body("Bob", (0, 0, -4), mass=100), scale=(2, 2, 2))
    limits = {"use_limit_ang_z": True, "limit_ang_z_lower": -np.pi / 2, "limit_ang_z_upper": np.pi / 2}
    hinge = joint(post, bob, (0, 0, 4), "HINGE", use_breaking=True, breaking_threshold=4.1, **limits)
    hinge.rotation_euler.x = np.pi / 2
    show("joints")
    radius = 2 * 3**0.5
    assert np.linalg.norm(drawn(colors.LIMIT) - (0, 4), axis=1).max() == pytest.approx(radius, abs=NEAR)
    assert np.ptp(drawn(colors.LIMIT), axis=0).sum() == pytest.approx(3 * radius, abs=2 * NEAR)  # half a disc
    unloaded, breaking = colors.ramp(np.array([0, 1]))
    assert is_at(unloaded, 0, -3)
    baked_at(20)  # it carries 981 N of 984
    assert is_at(breaking, 0, -3)


def test_areas():
    empty("Pond", location=(3, 0, 0), empty_display_size=2).physcore.area.use = True
    assert not picture().any()
    show("areas")
    assert extent(colors.AREA) == (1, -2, 5, 2)


def test_trails(scene):
    scene.gravity = (0, 0, 0)
    body("Cube", (-8, 0, 3)).physcore.linear_velocity = (12, 0, 0)
    show("trails", trail_length=10)
    baked_at(25)
    assert extent() == (-1, 3, 4, 3)
    scene.frame_set(5)
    assert extent() == (-8, 3, -6, 3)


def test_the_box_of_statistics():
    two_stacks()
    show("statistics")
    before = np.ptp(drawn(), axis=0)
    baked_at(3)
    assert drawn().max(axis=0)[0] < 3
    assert np.ptp(drawn(), axis=0)[1] > 3 * before[1]
    assert overlays.current.caption[:3] == [
        "Bake, frame 3",
        "5 bodies, 4 dynamic, 0 asleep",
        "16 contact points, 0 joints",
    ]
    assert any(line.startswith("solver: ") for line in overlays.current.caption)


@pytest.mark.parametrize("is_baked", [False, True])
def test_selected_only(is_baked):
    two_stacks()
    glue = joint(bpy.data.objects["Lower 2"], bpy.data.objects["Upper 2"], (2, 0, 2))
    if is_baked:
        baked_at(3)
    show("colliders", "contacts", selected_only=True)
    select(assign(bpy.data.objects["Upper -6"], name="Renamed"))
    assert extent() == (-7, 2, -5, 4)
    select(glue)
    assert drawn()[:, 0].min() > 0.7
    assert extent(colors.DYNAMIC) == (1, 0, 3, 4)
    select()
    assert not picture().any()


def test_a_reopened_file_shows_the_same_and_is_hardly_larger_for_it(reopen, tmp_path):
    two_stacks()
    show(*OVERLAYS)
    baked_at(9)
    before = picture()
    reopen()
    show(*OVERLAYS)
    assert np.array_equal(picture(), before)
    assert len(str(bpy.context.scene["physcore_bake"].to_dict())) < 2000


@pytest.mark.parametrize("harm", ["gone", "cut", "empty", "a path"])
def test_without_its_trace_a_bake_shows_what_the_scene_can_tell(scene, harm):
    floor()
    body("Cube", (0, 0, 3))
    baked_at(25)
    stored = scene["physcore_bake"]
    path = trace.path_of(stored["trace"])
    if harm == "a path":
        stored["trace"] = str(Path(shutil.move(path, path.parent.parent)).with_suffix(""))
    elif harm == "gone":
        path.unlink()
    else:
        os.truncate(path, path.stat().st_size // 2 if harm == "cut" else 0)
    show("colliders", "contacts")
    assert is_at(colors.DYNAMIC, 0, 2)
    assert extent(colors.POINT) == (-1, 0, 1, 0)
    assert overlays.current.caption == [sources.NO_TRACE]


def test_a_soft_body_shows_its_pins_before_a_bake_and_its_stretch_after():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=4, y_subdivisions=4, size=4, rotation=(np.pi / 2, 0, 0))
    (sheet := bpy.context.object).vertex_groups.new(name="Hem").add([20, 24], 1, "REPLACE")
    assign(sheet.physcore.soft, use=True, pin_group="Hem", stiffness=0)
    show("soft_bodies")
    assert extent() == (-2, -2, 2, 2)
    assert is_at(colors.PIN, 2, 2)
    baked_at(20)
    assert drawn()[:, 1].min() < -2.3
    assert readouts()[0].startswith("stretched by")
    sheet.hide_set(True)
    assert not len(drawn())
