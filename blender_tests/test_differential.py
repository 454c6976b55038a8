"""Random small scenes in both solvers. Set PHYSCORE_SEEDS for more rounds of them."""

import os

import bpy
import numpy as np
import pytest
import random_scenes
from stage import bake, playback

ROUNDS = int(os.environ.get("PHYSCORE_SEEDS", "1"))
FAMILIES = {
    "in_a_field": len(random_scenes.FIELDS),
    "on_a_joint": 4 * len(random_scenes.JOINTS),
    "near_breaking": 6,
    "on_the_floor": len(random_scenes.SHAPES),
    "thrown": 4,
}
NUDGE = 0.01  # m
CHAOS = 10  # nudges: once two runs that start a nudge apart are farther, the rest is not compared


def in_blender(scene, obj, nudge):
    obj.delta_location = (nudge, 0, 0)
    scene.frame_set(1)
    return playback(obj)[:, :3]


@pytest.mark.parametrize(
    ("family", "case"), [(family, case) for family, count in FAMILIES.items() for case in range(count * ROUNDS)]
)
def test_both_solvers_agree_until_the_motion_is_chaotic(scene, family, case):
    obj = getattr(random_scenes, family)(scene, np.random.default_rng([list(FAMILIES).index(family), case]), case)
    scene.physcore.match_blender = True
    bpy.context.view_layer.update()
    nudged, native = in_blender(scene, obj, NUDGE), in_blender(scene, obj, 0)
    scene.frame_set(1)
    bake()
    is_orderly = np.maximum.accumulate(np.abs(nudged - native).max(axis=(1, 2))) < CHAOS * NUDGE
    assert is_orderly[:10].all()
    errors, moved = np.abs(playback(obj)[:, :3] - native)[is_orderly], np.abs(native - native[0])[is_orderly].max()
    assert errors.max() < 0.06 * moved + 0.01
