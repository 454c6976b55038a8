from pathlib import Path

import bpy
import numpy as np
from stage import bake

from examples_blend import brick_tower
from physcore_blender.writing.record import summary_of


def open_brick_tower():
    bpy.ops.wm.open_mainfile(filepath=str(Path(brick_tower.__file__).with_suffix(".blend")))


def brick_positions(frame):
    bpy.context.scene.frame_set(frame)
    return np.array([obj.matrix_world.translation for obj in bpy.data.objects if obj.name.startswith("Brick")])


def test_the_tower_stands_until_the_ball_comes_and_then_falls():
    open_brick_tower()
    bake()
    start, before_impact, end = map(brick_positions, (1, 48, 150))
    assert summary_of(bpy.context.scene).warnings == []
    assert abs(before_impact - start).max() < 0.01
    assert end[:, 2].mean() < start[:, 2].mean() / 2
    assert end[:, 2].min() > 0  # none went through the floor


def test_the_file_is_what_its_script_builds():
    def layout():
        return {obj.name: np.round([*obj.location, *obj.dimensions], 4).tolist() for obj in bpy.data.objects}

    open_brick_tower()
    saved = layout()
    brick_tower.build()
    assert layout() == saved
