"""What the examples share: a lit stage, a camera, and bodies set up as an artist would, with no add-on."""

from math import radians
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Material, Object, Scene
from mathutils import Vector

Triple = tuple[float, float, float]


def start(frames: int, picture_frame: int) -> Scene:
    """An empty file with a floor, a sun and a sky."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.frame_end = frames
    scene.timeline_markers.new("Picture", frame=picture_frame)
    scene.render.engine, scene.cycles.samples = "CYCLES", 16  # the one renderer that needs no GPU
    scene.render.resolution_x, scene.render.resolution_y = 960, 540
    scene.view_settings.view_transform = "Standard"

    scene.world = bpy.data.worlds.new("Sky")
    nodes(scene.world)["Background"].inputs["Color"].default_value = (0.4, 0.46, 0.56, 1)
    bpy.ops.object.light_add(type="SUN", location=(0, 0, 8), rotation=(radians(48), 0, radians(-35)))
    sun = bpy.context.object.data
    sun.energy, sun.angle, sun.color = 2.8, radians(6), (1, 0.94, 0.85)

    bpy.ops.mesh.primitive_plane_add(size=400)
    make_body("Floor", material("Floor", (0.62, 0.62, 0.6)), type="PASSIVE", friction=0.7)
    return scene


def nodes(owner: Any) -> Any:
    if owner.node_tree is None:  # before Blender 5
        owner.use_nodes = True
    return owner.node_tree.nodes


def material(name: str, color: Triple, roughness: float = 0.8, metallic: float = 0) -> Material:
    result = bpy.data.materials.new(name)
    result.diffuse_color = (*color, 1)
    inputs = nodes(result)["Principled BSDF"].inputs
    for socket, value in {"Base Color": (*color, 1), "Roughness": roughness, "Metallic": metallic}.items():
        inputs[socket].default_value = value
    return result


def make_body(name: str, surface: Material, type: str = "ACTIVE", **settings: Any) -> Object:
    """Name and dress the object just added, and give it those rigid body settings."""
    obj = bpy.context.object
    obj.name = obj.data.name = name
    obj.data.materials.append(surface)
    bpy.ops.rigidbody.object_add(type=type)
    for setting, value in settings.items():
        setattr(obj.rigid_body, setting, value)
    return obj


def aim_camera(position: Triple, target: Triple, lens: float) -> None:
    rotation = (Vector(target) - Vector(position)).to_track_quat("-Z", "Y").to_euler()
    bpy.ops.object.camera_add(location=position, rotation=rotation)
    bpy.context.scene.camera = bpy.context.object
    bpy.context.object.data.lens = lens


def save(path: Path) -> None:
    """Save so that the file opens looking through its camera."""
    for space in (space for screen in bpy.data.screens for area in screen.areas for space in area.spaces):
        if space.type == "VIEW_3D":
            space.region_3d.view_perspective = "CAMERA"
        elif space.type == "FILE_BROWSER" and space.params:
            space.params.directory = b"//"  # not the author's home folder
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), compress=True)
