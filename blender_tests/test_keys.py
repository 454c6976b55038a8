"""How closely the keys follow the simulation, and how many there are."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Quaternion
from stage import assign, bake, body, empty, floor, key, playback, read

import physcore as pc
from physcore_blender.bake.record import summary_of
from physcore_blender.bake.write.curves import read_keys
from physcore_blender.bake.write.keyframes import ALTERED, write_motion
from physcore_blender.blender.actions import curves_of
from physcore_blender.worker.run import Job, record


@pytest.mark.parametrize("unit", [1, 0.01])
def test_keys_give_the_poses_of_a_plain_simulation(scene, unit):
    scene.frame_end, scene.unit_settings.scale_length = 90, unit
    floor()
    parent = empty("Parent", scale=(1, 2, 0.5))
    for level in range(4):
        cube = assign(body(f"Cube {level}", (0.7 * level, 0, 4 + 6 * level)), parent=parent)
        cube.rotation_euler.x = 0.4 * level  # which the parent shears
    reading = read()
    recording = reading.world.simulate(reading.frames, reading.fps)
    bake()
    for obj, row, _ in reading.simulated:
        played = playback(obj)
        axes = np.array([Quaternion(rotation).to_matrix() for rotation in recording.rotations[:, row]])
        assert abs(played[:, :3, 3] - recording.positions[:, row] / reading.unit).max() < 1e-5 * 10
        assert abs(played[:, :3, :3] / np.linalg.norm(played[:, :3, :3], axis=1)[:, None] - axes).max() < 1e-5


def test_a_rest_takes_two_keys(scene):
    scene.frame_end = 200
    floor()
    cube = body("Cube", (0, 0, 2))
    bake()
    for curve in curves_of(cube.animation_data):
        frames = read_keys(curve)[:, 0]
        assert (frames[0], frames[-1]) == (1, 200)
        assert frames[-2] < 30


@pytest.mark.parametrize("offset", [0, 20])
@pytest.mark.parametrize("turns_a_frame", [0.02, 0.3, 0.8, 1, 3, 4.7])
def test_a_spinner_is_right_between_frames(scene, turns_a_frame, offset):
    axis, center = np.array([0.6, 0, 0.8]), np.array([0, offset, 0])
    world = pc.World(gravity=(0, 0, 0))
    corners = np.array(np.meshgrid(*[(-1, 1)] * 3)).reshape(3, -1).T
    world.add_body(pc.ConvexHull(corners + center), angular_velocity=axis * 2 * np.pi * turns_a_frame * 24)
    (track,) = record(Job(world, [0], 1, [24] * 3, 1, None), lambda share: None, lambda: None)
    obj = empty("Spinner")
    write_motion(obj, track, [], 1)

    for time in np.linspace(0, 3, 50):
        scene.frame_set(1 + int(time), subframe=time % 1)
        expected = Matrix.Rotation(2 * np.pi * (turns_a_frame * time % 1), 3, axis)
        assert abs(np.array(obj.matrix_world.to_3x3() - expected)).max() < 0.02
        assert np.linalg.norm((np.array(obj.matrix_world) @ (*center, 1))[:3] - center) < 0.6
    curves = curves_of(obj.animation_data)[3:]
    rotations = np.array([[curve.evaluate(frame) for curve in curves] for frame in np.linspace(1, 4, 2000)])
    assert np.linalg.norm(rotations, axis=1).min() > 0.95  # a flip of sign would pass through zero
    assert (len(track[3]) == 4) == (turns_a_frame < 0.05 and not offset)


def test_a_keyed_speed_slows_the_motion(scene):
    cube = body("Cube")
    key(scene, "rigidbody_world.time_scale", {1: 1, 13: 1, 14: 0.1})
    bake()
    assert playback(cube)[-1, 2, 3] == pytest.approx(-9.81 / 2 * 0.55**2, rel=0.03)
    assert bpy.context.scene.animation_data.action


def test_animation_that_cannot_play_as_before_gets_a_warning(scene):
    cube = body("Cube")
    key(cube, "color", {1: (0, 0, 0, 1)})
    cube.animation_data.action_influence = 0.5
    bake()
    assert summary_of(scene).warnings == [f"{ALTERED}: Cube"]
