"""Blender's own monkey: open at the eyes, in three pieces, and concave."""

import bpy
import numpy as np
import pytest
from mathutils import Quaternion

import physcore as pc

SQUARE = pc.TriangleMesh([(-9, -9, 0), (9, -9, 0), (9, 9, 0), (-9, 9, 0)], [(0, 1, 2), (0, 2, 3)])
WIDTH = 2.7  # m


def suzanne(levels):
    bpy.ops.mesh.primitive_monkey_add()
    bpy.context.object.modifiers.new("Smooth", "SUBSURF").levels = levels
    mesh = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return np.array([vertex.co for vertex in mesh.vertices]), [face.vertices[:] for face in mesh.loop_triangles]


@pytest.mark.parametrize("ground", [pc.Plane(), SQUARE], ids=repr)
@pytest.mark.parametrize("levels", [0, 2])
@pytest.mark.parametrize("height", [3, 0.1], ids=["dropped", "half sunk"])
def test_rests_on_her_true_surface(ground, levels, height):
    vertices, triangles = suzanne(levels)
    world = pc.World()
    world.add_body(ground, kind="static")
    body = world.add_body(
        pc.TriangleMesh(vertices, triangles), position=(0, 0, height), rotation=(1, 0, 0.1, 0), angular_damping=1
    )
    world.simulate(frames=360)
    heights = vertices @ np.array(Quaternion(body.rotation).to_matrix())[2] + body.position[2]
    assert body.is_sleeping
    assert abs(heights.min()) < 0.0025 * WIDTH


def test_weighs_as_a_solid_despite_her_open_eye_sockets():
    vertices, triangles = suzanne(0)
    shape = pc.TriangleMesh(vertices, triangles)
    soup = vertices[np.random.default_rng(0).permuted(triangles, axis=1)].reshape(-1, 3)
    assert 0.55 < shape.volume / pc.ConvexHull(vertices).volume < 0.7
    assert shape.center_of_mass[0] == pytest.approx(0, abs=0.01)
    assert pc.TriangleMesh(soup, np.arange(len(soup)).reshape(-1, 3)).volume == pytest.approx(shape.volume)


def test_marble_falls_past_her_cheek_where_a_hull_would_stop_it():
    vertices, triangles = suzanne(0)
    heights = []
    for shape in pc.TriangleMesh(vertices, triangles), pc.ConvexHull(vertices):
        world = pc.World()
        world.add_body(shape, lock_position=True, lock_rotation=True)
        marble = world.add_body(pc.Sphere(0.03), position=(1, -0.1, 2), lock_position=(True, True, False))
        heights.append(world.simulate(frames=48).positions[-1, marble.index, 2])
    assert heights[0] < -5
    assert heights[1] > 0
