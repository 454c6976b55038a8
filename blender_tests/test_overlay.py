"""The overlay, drawn off screen and judged by its pixels."""

import bpy
import gpu
import numpy as np
import pytest
from mathutils import Matrix
from stage import assign, bake, body

from physcore_blender import overlays

SIZE = 200  # pixels
PIXELS_PER_METRE = 10
GREEN, BLUE = 1, 2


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
    bpy.context.window_manager.physcore.show_colliders = True
    yield
    overlays.unregister()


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


def drawn(channel):
    """The (x, z) in metres of each pixel of that colour."""
    pixels = picture()
    rows, columns = np.nonzero((pixels.argmax(axis=2) == channel) & (pixels.max(axis=2) > 80))
    return (np.stack([columns, rows], axis=1) + 0.5 - SIZE / 2) / PIXELS_PER_METRE


def extent(channel):
    points = drawn(channel)
    return pytest.approx((*points.min(axis=0), *points.max(axis=0)), abs=0.15)


def test_each_kind_is_outlined_where_it_stands_in_its_own_colour():
    assign(body("Active", (3, 0, 4)), scale=(2, 1, -1))
    body("Passive", (-5, 0, -2), type="PASSIVE")
    assert extent(GREEN) == (1, 3, 5, 5)
    assert extent(BLUE) == (-6, -3, -4, -1)


def test_it_shows_the_collider_and_not_the_mesh():
    cube = assign(body("Cube"), scale=(5, 5, 5))
    assert np.linalg.norm(drawn(GREEN), axis=1).max() == pytest.approx(5 * 2**0.5, abs=0.2)
    cube.rigid_body.collision_shape = "SPHERE"
    assert np.linalg.norm(drawn(GREEN), axis=1).max() == pytest.approx(5, abs=0.2)


def test_it_follows_an_edit_to_the_mesh():
    cube = body("Cube")
    assert extent(GREEN) == (-1, -1, 1, 1)
    cube.data.transform(Matrix.Translation((4, 0, 0)))
    cube.data.update()
    assert extent(GREEN) == (3, -1, 5, 1)


def test_it_follows_a_bake(scene):
    scene.gravity = (8, 0, 0)
    body("Cube")
    assert extent(GREEN) == (-1, -1, 1, 1)
    bake()
    scene.frame_set(25)
    assert extent(GREEN) == (3, -1, 5, 1)


def test_it_draws_nothing_when_off_or_for_a_hidden_body():
    cube = body("Cube")
    assert picture().any()
    cube.hide_set(True)
    assert not picture().any()
    cube.hide_set(False)
    bpy.context.window_manager.physcore.show_colliders = False
    assert not picture().any()
