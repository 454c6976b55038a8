"""The scene that the add-on is timed on."""

import bpy
import numpy as np

COLUMNS = 10
PITCH = 1.3  # m


def build_pile(count, frames):
    """Tumbled 0.7 m cubes over a bin of boxes. Returns the cubes."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, random, reach = bpy.context.scene, np.random.default_rng(0), PITCH * COLUMNS / 2
    scene.frame_end = frames
    for x, y, z in (0, 0, -50), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0):
        bpy.ops.mesh.primitive_cube_add(size=100, location=(x * (reach + 50), y * (reach + 50), z))
        bpy.ops.rigidbody.object_add(type="PASSIVE")
        bpy.context.object.rigid_body.collision_shape = "BOX"
    bpy.ops.mesh.primitive_cube_add(size=0.7)
    bpy.ops.rigidbody.object_add()
    bpy.context.object.rigid_body.collision_shape = "BOX"
    cubes = [bpy.context.object, *(bpy.context.object.copy() for _ in range(count - 1))]
    for number, cube in enumerate(cubes):
        z, y, x = np.unravel_index(number, (count, COLUMNS, COLUMNS))
        cube.location = PITCH * (x + 0.5) - reach, PITCH * (y + 0.5) - reach, PITCH * (z + 1)
        cube.rotation_euler = random.uniform(0, 3, 3)
        if number:
            scene.collection.objects.link(cube)  # and Blender adds it to the rigid body world
    return cubes
