"""The many ways of placing an object other than a plain location. Each rig takes a cube and complicates it.

And the many ways of retouching what a bake has keyed.
"""

from statistics import fmean

import bpy
from mathutils import Euler, Matrix
from stage import assign, body, drive, empty, key, push_to_nla

TURN = (0.3, -0.5, 0.8)


def euler_order(cube):
    assign(cube, rotation_mode="ZXY", rotation_euler=(7.0, -0.5, 0.8))


def quaternion(cube):
    assign(cube, rotation_mode="QUATERNION", rotation_quaternion=(2, 1, -1, 0.5))


def axis_angle(cube):
    assign(cube, rotation_mode="AXIS_ANGLE", rotation_axis_angle=(1.1, 0, 0.6, 0.8))


def mirrored(cube):
    assign(cube, rotation_euler=TURN, scale=(0.5, -1, 0.7))


def deltas(cube):
    assign(cube, delta_location=(1, 2, 3), delta_rotation_euler=TURN, delta_scale=(0.5, 1, 2))
    cube.delta_rotation_quaternion = (0, 1, 0, 0)  # idle until the bake turns quaternions on


def still_parent(cube):
    cube.parent = empty("Parent", location=(0, 1, 2), rotation_euler=TURN, scale=(0.5, 0.5, 0.5))
    cube.parent.parent = empty("Grandparent", location=(3, 0, 0), rotation_euler=(0, 0, 1))
    cube.matrix_parent_inverse = Matrix.LocRotScale((1, 2, 3), Euler(TURN), (3, 3, 3))


def moving_parent(cube):
    parent = empty("Parent", rotation_euler=TURN, scale=(0.5, 0.5, 0.5))
    key(parent, "location", {1: (0, 0, 1), 25: (5, 0, 1)})
    assign(cube, parent=parent, matrix_parent_inverse=Matrix.Translation((1, 2, 3)), rotation_euler=(1, 0, 0))


def mirrored_parent(cube):
    cube.parent = empty("Parent", rotation_euler=TURN, scale=(1, -2, 1))


def body_as_parent(cube):
    cube.parent = body("Parent", (10, 0, 0))


def bone_as_parent(cube):
    bpy.ops.object.armature_add(rotation=TURN)
    assign(cube, parent=bpy.context.object, parent_type="BONE", parent_bone="Bone")


def constraint(cube):
    cube.constraints.new("COPY_TRANSFORMS").target = empty("Target", rotation_euler=TURN, scale=(2, 2, 2))
    cube.constraints.new("LIMIT_LOCATION").enabled = False


def driver(cube):
    drive(cube, "location", 0, "frame / 4")


def shared_action(cube):
    key(cube, "delta_rotation_euler", {1: TURN, 25: (0, 0, 0)})
    twin = cube.copy()
    twin.location.x += 10
    bpy.context.collection.objects.link(twin)


def blended_action(cube):
    key(cube, "location", {1: (1, 2, 3), 25: (0, 0, 0)})
    assign(cube.animation_data, action_blend_type="ADD", action_influence=0.5, action_extrapolation="NOTHING")


def nla_strip(cube):
    key(cube, "delta_location", {1: (1, 0, 0), 25: (9, 0, 0)})
    key(cube, "location", {1: (0, 1, 0), 25: (0, 9, 0)})
    push_to_nla(cube)


RIGS = [
    euler_order, quaternion, axis_angle, mirrored, deltas, still_parent, moving_parent, mirrored_parent,
    body_as_parent, bone_as_parent, constraint, driver, shared_action, blended_action, nla_strip,
]  # fmt: skip


def trim(curve):
    while len(curve.keyframe_points) > 1 and curve.keyframe_points[0].co.x < 8:
        curve.keyframe_points.remove(curve.keyframe_points[0])


def delete(curve):
    curve.keyframe_points.clear()


def mute(curve):
    curve.mute = True


def shift(curve):
    for point in curve.keyframe_points:
        point.co.x -= 3


def make_stepped(curve):
    for point in curve.keyframe_points:
        point.interpolation = "CONSTANT"


def extrapolate(curve):
    curve.extrapolation = "LINEAR"


def add_noise(curve):
    curve.modifiers.new("NOISE")


def smooth(curve):
    values = [point.co.y for point in curve.keyframe_points]
    for place, point in enumerate(curve.keyframe_points if len(values) > 8 else ()):
        point.co.y = fmean(values[max(place - 2, 0) : place + 3])


RETOUCHES = [trim, delete, mute, shift, make_stepped, extrapolate, add_noise, smooth]  # each takes a baked F-curve
