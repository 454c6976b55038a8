"""Blender's own rigid bodies (Bullet) at their default 240 Hz, frame changes included."""

from typing import Any

import numpy as np

from ..scene import Box, Hull, Mesh, Scene, Shape, Sphere, Vec
from .adapter import Poses, Simulation, Unsupported, convert_shapes

COLLISION_SHAPES = {Box: "BOX", Sphere: "SPHERE", Hull: "CONVEX_HULL", Mesh: "MESH"}


def convert(shape: Shape) -> Any:
    import bpy  # before bmesh, which it provides

    import bmesh  # isort: skip

    mesh, work = bpy.data.meshes.new(type(shape).__name__), bmesh.new()
    match shape:
        case Box(size):
            bmesh.ops.scale(work, vec=size, verts=bmesh.ops.create_cube(work, size=1)["verts"])
        case Sphere(radius):
            bmesh.ops.create_uvsphere(work, u_segments=12, v_segments=8, radius=radius)
        case Hull(points):
            bmesh.ops.convex_hull(work, input=[work.verts.new(point) for point in points])
        case Mesh(vertices, triangles):
            mesh.from_pydata(vertices.tolist(), [], triangles.tolist())
            return mesh
    work.to_mesh(mesh)
    return mesh


def build_in_blender(scene: Scene, fps: int = 60) -> list[Any]:
    """Replace the open file with the scene, set up with Blender's own settings. Returns the bodies' objects."""
    import bpy

    def add(name: str, data: Any, collection: Any, position: Vec) -> Any:
        obj = bpy.data.objects.new(name, data)
        obj.location = position
        collection.objects.link(obj)
        return obj

    bpy.ops.wm.read_homefile(use_empty=True)
    stage = bpy.context.scene
    stage.render.fps, stage.gravity, stage.frame_end = fps, scene.gravity, 1 + scene.steps * fps // 60
    bpy.ops.rigidbody.world_add()
    world = stage.rigidbody_world
    world.substeps_per_frame, world.point_cache.frame_end = 240 // fps, stage.frame_end
    bodies, joints = bpy.data.collections.new("Bodies"), bpy.data.collections.new("Joints")
    stage.collection.children.link(bodies)
    stage.collection.children.link(joints)
    meshes = convert_shapes(scene, convert)
    objects = [add(f"Body{i}", meshes[i], bodies, body.position) for i, body in enumerate(scene.bodies)]
    empties = [add(f"Joint{i}", None, joints, joint.anchor) for i, joint in enumerate(scene.ball_joints)]
    world.collection, world.constraints = bodies, joints
    bpy.context.view_layer.update()
    for obj, body in zip(objects, scene.bodies, strict=True):
        obj.rotation_mode, obj.rotation_quaternion = "QUATERNION", body.rotation
        rigid = obj.rigid_body
        rigid.type, rigid.mass = "ACTIVE" if body.mass else "PASSIVE", body.mass or 1.0
        rigid.collision_shape = COLLISION_SHAPES[type(body.shape)]
        rigid.friction, rigid.restitution = scene.friction**0.5, scene.restitution**0.5  # Bullet multiplies
        rigid.linear_damping = rigid.angular_damping = 0.0
    for empty, joint in zip(empties, scene.ball_joints, strict=True):
        constraint = empty.rigid_body_constraint
        constraint.type, constraint.object1, constraint.object2 = "POINT", objects[joint.a], objects[joint.b]
    return objects


def start(scene: Scene, threads: int, sleep: bool) -> Simulation:
    import bpy

    if any(body.starts_moving for body in scene.bodies):
        raise Unsupported("no initial velocity")
    objects = build_in_blender(scene)
    stage = bpy.context.scene
    stage.frame_set(1)

    def poses() -> Poses:
        transforms = [obj.matrix_world for obj in objects]
        return np.array([m.translation for m in transforms]), np.array([m.to_quaternion() for m in transforms])

    return Simulation(lambda: stage.frame_set(stage.frame_current + 1), poses)
