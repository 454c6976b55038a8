"""What the examples share: a lit stage, a camera, and bodies set up as an artist would, with no add-on."""

import os
from collections.abc import Callable, Sequence
from colorsys import hsv_to_rgb
from math import cos, radians, sin, tau
from pathlib import Path
from typing import Any, NoReturn

import bpy
from bpy.types import Material, Object, Scene
from mathutils import Matrix, Vector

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


def clays() -> list[Material]:
    colors = [(0.55, 0.13, 0.06), (0.68, 0.22, 0.09), (0.74, 0.34, 0.14)]
    return [material(f"Clay {i + 1}", color) for i, color in enumerate(colors)]


def rainbow(count: int, roughness: float = 0.4) -> list[Material]:
    return [material(f"Hue {i + 1}", hsv_to_rgb(0.8 * i / count, 0.95, 0.7), roughness) for i in range(count)]


def add_box(location: Triple, size: Triple, rotation: Triple = (0, 0, 0)) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=location, rotation=rotation, scale=size)


def add_ball(location: Triple, radius: float) -> None:
    bpy.ops.mesh.primitive_uv_sphere_add(radius=radius, location=location)
    bpy.ops.object.shade_smooth()


def add_rod(start: Triple, end: Triple, radius: float) -> None:
    along = Vector(end) - Vector(start)
    middle, rotation = Vector(start) + along / 2, along.to_track_quat("Z", "Y").to_euler()
    bpy.ops.mesh.primitive_cylinder_add(radius=radius, depth=along.length, location=middle, rotation=rotation)
    bpy.context.object.data.shade_smooth()
    bpy.context.object.data.set_sharp_from_angle(angle=radians(40))


def add_surface(rows: Sequence[Sequence[Triple]], closed: bool = False) -> None:
    """A sheet of quads through rows of points. If `closed`, the last row joins the first."""
    width, count = len(rows[0]), len(rows)
    pairs = [(row * width, (row + 1) % count * width) for row in range(count if closed else count - 1)]
    mesh = bpy.data.meshes.new("Surface")
    faces = [(a + i, b + i, b + i + 1, a + i + 1) for a, b in pairs for i in range(width - 1)]
    mesh.from_pydata([point for row in rows for point in row], [], faces)
    obj = bpy.data.objects.new("Surface", mesh)
    bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.select_all(action="DESELECT")
    obj.select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.remove_doubles(threshold=1e-6)
    bpy.ops.object.mode_set(mode="OBJECT")
    mesh.shade_smooth()
    mesh.set_sharp_from_angle(angle=radians(40))


def add_cloth(name: str, surface: Material, size: tuple[float, float], columns: int, **placing: Any) -> Object:
    """A cotton rectangle of square faces, with so many along its first side. It needs the add-on."""
    rows = round(columns * size[1] / size[0])
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=columns, y_subdivisions=rows, size=1, **placing)
    cloth = dress(name, surface)
    cloth.data.transform(Matrix.Diagonal((*size, 1, 1)))
    cloth.data.shade_smooth()
    cloth.physcore.soft.use, cloth.physcore.soft.preset = True, "COTTON"
    return cloth


def add_turned(location: Triple, profile: Sequence[tuple[float, float]]) -> None:
    """A profile of (radius, height), spun round Z."""
    angles = [tau * i / 48 for i in range(48)]
    add_surface([[(r * cos(angle), r * sin(angle), z) for r, z in profile] for angle in angles], closed=True)
    bpy.context.object.location = location


def dress(name: str, surface: Material, parent: Object | None = None) -> Object:
    """Name and paint the object just added. It is only for show, and rides on `parent`."""
    obj = bpy.context.object
    obj.name = obj.data.name = name
    obj.data.materials.append(surface)
    if parent:
        bpy.context.view_layer.update()
        obj.parent, obj.matrix_parent_inverse = parent, parent.matrix_world.inverted()
    return obj


def make_body(name: str, surface: Material, type: str = "ACTIVE", **settings: Any) -> Object:
    """Name and paint the object just added, and give it those rigid body settings."""
    obj = dress(name, surface)
    bpy.ops.rigidbody.object_add(type=type)
    for setting, value in settings.items():
        setattr(obj.rigid_body, setting, value)
    return obj


def repeat(first: Object, poses: Sequence[tuple[Triple, Triple]], surfaces: Sequence[Material] = ()) -> list[Object]:
    """Numbered duplicates of a body, one at each location and rotation. They share a mesh, to keep the file small."""
    name, objects = first.name, [first, *(first.copy() for _ in poses[1:])]
    for index, (obj, (location, rotation)) in enumerate(zip(objects, poses, strict=True)):
        obj.name, obj.location, obj.rotation_euler = f"{name} {index:03}", location, rotation
        if obj is not first:
            bpy.context.collection.objects.link(obj)
        if surfaces:
            obj.material_slots[0].link = "OBJECT"
            obj.material_slots[0].material = surfaces[index]
    return objects


def join(
    type: str, first: Object, second: Object, location: Triple, rotation: Triple = (0, 0, 0), **settings: Any
) -> Object:
    """A rigid body constraint, on an empty of its own."""
    bpy.ops.object.empty_add(type="ARROWS", radius=min(second.dimensions) / 2, location=location, rotation=rotation)
    bpy.context.object.name = f"{type.replace('_', ' ').capitalize()}: {second.name}"
    bpy.ops.rigidbody.constraint_add(type=type)
    for setting, value in {"object1": first, "object2": second, **settings}.items():
        setattr(bpy.context.object.rigid_body_constraint, setting, value)
    return bpy.context.object


def limits(**ranges: tuple[float, float]) -> dict[str, float]:
    """A constraint's settings for limits such as lin_x=(0, 0) or ang_z=(-1, 1)."""
    settings: dict[str, float] = {}
    for axis, (lower, upper) in ranges.items():
        settings |= {f"use_limit_{axis}": True, f"limit_{axis}_lower": lower, f"limit_{axis}_upper": upper}
    return settings


def aim_camera(position: Triple, target: Triple, lens: float) -> None:
    rotation = (Vector(target) - Vector(position)).to_track_quat("-Z", "Y").to_euler()
    bpy.ops.object.camera_add(location=position, rotation=rotation)
    bpy.context.scene.camera = bpy.context.object
    bpy.context.object.data.lens, bpy.context.object.data.clip_start = lens, 0.02


def save(path: Path) -> None:
    """Save so that the file opens looking through its camera."""
    for space in (space for screen in bpy.data.screens for area in screen.areas for space in area.spaces):
        if space.type == "VIEW_3D":
            space.region_3d.view_perspective = "CAMERA"
        elif space.type == "FILE_BROWSER" and space.params:
            space.params.directory = b"//"  # not the author's home folder
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), compress=True)


def save_with_picture(name: str) -> None:
    """Into output/, with a render of the marked frame."""
    (folder := Path(__file__).resolve().parents[1] / "output").mkdir(exist_ok=True)
    scene = bpy.context.scene
    scene.frame_set(scene.timeline_markers[0].frame)
    save(folder / f"{name}.blend")
    scene.render.resolution_percentage = int(os.environ.get("PHYSCORE_PICTURE_PERCENT", "100"))
    scene.render.filepath = str(folder / f"{name}.png")
    bpy.ops.render.render(write_still=True)


def key(owner: Any, path: str, values: dict[int, Any]) -> None:
    """From a value on each of some frames."""
    parent, _, name = path.rpartition(".")
    for frame, value in values.items():
        setattr(owner.path_resolve(parent) if parent else owner, name, value)
        owner.keyframe_insert(path, frame=frame)


def bake_and_save(name: str, build: Callable[[], object]) -> NoReturn:
    """For the script of an example that needs the add-on."""
    import physcore_blender  # type: ignore[import-not-found, import-untyped]

    physcore_blender.register()
    build()
    bpy.ops.physcore.bake()
    save_with_picture(name)
    os._exit(0)  # bpy can hang in a normal exit
