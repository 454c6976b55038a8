"""What a bake depends on, as plain values under the names that Blender shows. None depends on the present frame."""

import hashlib
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from bpy.types import ID, Collection, NodeTree, Object, PoseBone, Scene

from ..blender import marks
from ..blender.actions import animated_paths, curves_of, playing_curves
from ..blender.bones import path_of
from ..blender.custom_properties import user_constraints
from . import record
from .read.drivers import SCENE_SETTINGS, is_appearance
from .read.soft_bodies import own_modifiers
from .write.bone_keys import is_replaced_on
from .write.curves import fingerprint, name_of
from .write.keyframes import CHANNELS, is_replaced

Description = dict[str, Any]

TRANSFORM = {
    "Location": ("location", "delta_location"),
    "Rotation": ("rotation_euler", "rotation_quaternion", "rotation_axis_angle", "delta_rotation_euler"),
    "Scale": ("scale", "delta_scale"),
    "Transform Locks": ("lock_location", "lock_rotation"),
}
# Those that change no result, or that Blender changes by itself.
IGNORED = {
    "name", "label", "tag", "select", "hide", "active", "is_active", "show_expanded", "show_options", "show_preview",
    "show_render", "show_in_editmode", "show_on_cage", "use_fake_user", "use_extra_user", "is_runtime_data", "location",
    "location_absolute", "width", "height", "color", "use_custom_color", "parent", "collision_margin", "use_margin",
    "deactivate_linear_velocity", "deactivate_angular_velocity", "use_split_impulse", "point_cache", "rna_type",
    "is_override_data_editable", "use_pin_to_last", "original", "preview", "library_weak_reference",
}  # fmt: skip
# A force field's second names for a setting.
ALIASES = {
    "linear_drag": "strength",
    "guide_minimum": "strength",
    "quadratic_drag": "harmonic_damping",
    "inflow": "flow",
}
SHOWN_AS = {"Kinematic": "Animated", "Restitution": "Bounciness"}  # in Blender's panels
BEZIER = ("co", "handle_left", "handle_right")
PLAYED = ("extrapolation", "auto_smoothing")
IK_LIMITS = [f"{name}_{axis}" for name in ("lock_ik", "use_ik_limit", "ik_min", "ik_max") for axis in "xyz"]
MAX_DEPTH = 3  # of settings within settings


def describe(block: ID, frame_start: int, is_at_start: bool, shapes: dict[ID, str]) -> Description:
    """`shapes` keeps those of the meshes that have been seen."""
    keyed = animated_paths(block) if hasattr(block, "animation_data") else set()
    keyed |= {path.replace(alias, name) for path in keyed for alias, name in ALIASES.items() if path.endswith(alias)}
    if isinstance(block, Scene):
        return _scene(block, keyed)
    if isinstance(block, Object):
        return _object(block, keyed, frame_start, is_at_start, shapes)
    if isinstance(block, Collection):
        glue = _settings(block.physcore, keyed) if block.is_property_set("physcore") else {}
        return glue | {"Objects": _digest(sorted(obj.name for obj in block.all_objects if marks.OUTPUT not in obj))}
    found = {"Keyframes": _keys(playing_curves(block))}
    if isinstance(block, NodeTree):
        return found | {"Nodes": _digest(_nodes(block, keyed))}
    return found | {"Settings": _digest(_settings(block, keyed, MAX_DEPTH))}


def _scene(scene: Scene, keyed: set[str]) -> Description:
    found = _settings(scene.rigidbody_world, keyed, skip=("enabled",))
    found |= _settings(scene.physcore, keyed) if scene.is_property_set("physcore") else {}
    start = scene.rigidbody_world and scene.rigidbody_world.point_cache.frame_start
    render, units = scene.render, scene.unit_settings
    if factors := scene.is_property_set("physcore") and scene.physcore.glue_factors:
        found["Strength Factor"] = [_settings(each, keyed) for each in factors]
    return found | {
        "Gravity": [found.get("Gravity"), *_values(scene, ("gravity", "use_gravity"), keyed)],  # with its weight
        "Frame Range": [start, scene.frame_end, render.frame_map_old, render.frame_map_new],
        "Frame Rate": [render.fps, render.fps_base],
        "Unit Scale": [units.system == "NONE", units.scale_length],
        "Keyframes": _keys(curve for curve in playing_curves(scene) if curve.data_path.startswith(SCENE_SETTINGS)),
    }


def _object(obj: Object, keyed: set[str], frame_start: int, is_at_start: bool, shapes: dict[ID, str]) -> Description:
    is_baked, lock = record.exists(obj) and not record.is_rig(obj), marks.lock_of(obj)
    baked_bones = {path_of(each["name"]) for each in record.peek(obj)["bones"]} if record.is_rig(obj) else set()
    keyed = keyed | ({"rigid_body.kinematic"} if lock.get("muted") else set())
    found = {label: _values(obj, names, keyed) for label, names in TRANSFORM.items()}
    field = obj.field if obj.field and obj.field.type != "NONE" else None
    own = obj.physcore if obj.is_property_set("physcore") else None
    for settings in (obj.rigid_body, obj.rigid_body_constraint, field, obj.collision, own):
        for label, value in _settings(settings, keyed).items():
            found[label] = [*found.get(label, ()), value]
    if "kinematic" in lock:  # locking is no change
        found.pop("Animated", None)
        found |= {"Animated": [True]} if lock["kinematic"] and not lock["muted"] else {}
    curves = [*playing_curves(obj), *(c for c in curves_of(obj.animation_data) if name_of(c) == lock.get("muted"))]
    curves = [
        c for c in curves if not (is_appearance(obj, c.data_path) or (is_baked and is_replaced(c.data_path, False)))
    ]
    curves = [curve for curve in curves if not is_replaced_on(baked_bones, curve.data_path)]
    if obj.data is not None and obj.data not in shapes:
        shapes[obj.data] = _shape(obj.data)
    bones = (
        [
            _values(bone, ("location", "rotation_quaternion", "rotation_euler", "scale"), keyed)
            for bone in obj.pose.bones
        ]
        if obj.pose
        else []
    )
    return found | {
        "Starting Pose": _start_pose(obj, frame_start, is_at_start) if is_baked else None,
        "Keyframes": _keys(curves),
        "Parent": obj.parent and obj.parent.name,
        "Constraints": _digest([_settings(each, keyed) for each in user_constraints(obj)]),
        "Modifiers": _digest([[_settings(each, keyed), _inputs(each, keyed)] for each in own_modifiers(obj)]),
        "Mesh": shapes.get(obj.data),
        "Pose": _digest(bones),
        "Bones": _digest([_bone(bone, keyed) for bone in obj.pose.bones])
        if own and own.ragdoll.use and bones
        else None,
        "Visibility": field and _values(obj, ("hide_viewport",), keyed),
    }


def _bone(bone: PoseBone, keyed: set[str]) -> list[Any]:
    own = _values(bone, (name for name, *_ in _properties(PoseBone) if name.startswith("physcore_")), keyed)
    return [own, _values(bone, IK_LIMITS, keyed), _values(bone.bone, ("use_deform", "head_local", "tail_local"), set())]


def _start_pose(obj: Object, frame: int, is_shown: bool) -> list[float]:
    """A move that has no key yet counts too, on the starting frame."""
    if is_shown and obj.visible_get():
        return [round(value, 5) for value in (*obj.location, *obj.rotation_quaternion)]
    curves = {(curve.data_path, curve.array_index): curve for curve in curves_of(obj.animation_data)}
    return [round(curves[channel].evaluate(frame), 5) for channel in CHANNELS if channel in curves]


@cache
def _properties(kind: Any) -> list[tuple[str, str, str, Any]]:
    """The name, label, type and default of each that matters."""
    found = []
    for each in kind.bl_rna.properties:
        if (
            each.identifier in {*IGNORED, *ALIASES}
            or each.type == "COLLECTION"
            or (each.is_readonly and each.type != "POINTER")
        ):
            continue
        default = list(each.default_array) if getattr(each, "is_array", False) else getattr(each, "default", None)
        found.append((each.identifier, SHOWN_AS.get(each.name, each.name), each.type, default))
    return found


def _settings(struct: Any, keyed: set[str], depth: int = 0, skip: tuple[str, ...] = ()) -> Description:
    """Those that are neither keyed nor at their defaults, so that merely looking at them changes nothing."""
    found: Description = {}
    own_type: Any = type(struct)
    for name, label, kind, default in _properties(own_type) if struct is not None else ():
        value = getattr(struct, name, None)
        if kind == "POINTER" and value is not None and not isinstance(value, ID):
            inner = _settings(value, keyed, depth + 1) if depth < MAX_DEPTH else {}
            found |= {f"{label} {each}" if each in found else each: setting for each, setting in inner.items()}
        elif (value := _plain(value)) != default and name not in skip and not _is_keyed(struct, name, keyed):
            found[f"{label} " if label in found else label] = value
    return found


def _is_keyed(struct: Any, name: str, keyed: set[str]) -> bool:
    if isinstance(struct, PoseBone):  # which has thousands of paths to look through
        return f"{path_of(struct.name)}.{name}" in keyed
    return any(path.endswith(name) for path in keyed) and struct.path_from_id(name) in keyed


def _values(struct: Any, names: Iterable[str], keyed: set[str]) -> list[Any]:
    return [None if _is_keyed(struct, name, keyed) else _plain(getattr(struct, name)) for name in names]


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, ID | set):
        return getattr(marks.original_of(value), "name", None) if isinstance(value, ID) else sorted(value)
    return [_plain(each) for each in value] if hasattr(value, "__len__") and not hasattr(value, "keys") else None


def _inputs(modifier: Any, keyed: set[str]) -> list[Any]:
    """Of a Geometry Nodes modifier. From Blender 5.2 on they are among its settings."""
    if modifier.type != "NODES" or hasattr(modifier, "properties"):
        return []
    path = modifier.path_from_id()
    return [[name, _plain(value)] for name, value in modifier.items() if f'{path}["{name}"]' not in keyed]


def _nodes(tree: NodeTree, keyed: set[str]) -> list[Any]:
    nodes = sorted(tree.nodes, key=lambda node: node.name)
    sockets = (each for node in nodes for each in (*node.inputs, *node.outputs) if hasattr(each, "default_value"))
    links = sorted((k.from_socket.path_from_id(), k.to_socket.path_from_id(), k.is_muted) for k in tree.links)
    settings = [_settings(node, keyed, MAX_DEPTH) for node in nodes]
    return [settings, [_values(socket, ("default_value",), keyed) for socket in sockets], links]


def _keys(curves: Iterable[Any]) -> str:
    """Whether they are muted is left to whoever lists them."""
    return _digest(
        sorted([name_of(c), fingerprint(c, PLAYED), c.driver.expression if c.driver else ""] for c in curves)
    )


def _shape(data: Any) -> str:
    columns = [(data.vertices, "co", 3), (data.loops, "vertex_index", 1)] if hasattr(data, "loops") else []
    for spline in getattr(data, "splines", ()):
        columns += [(spline.points, "co", 4), *((spline.bezier_points, name, 3) for name in BEZIER)]
    keys = getattr(data, "shape_keys", None)
    blocks = keys.key_blocks if keys and hasattr(data, "loops") else ()
    digest = hashlib.blake2b(digest_size=8)
    for items, name, width in (*columns, *((block.data, "co", 3) for block in blocks)):
        values: np.ndarray = np.empty(len(items) * width, np.int32 if width == 1 else np.float32)
        items.foreach_get(name, values)
        digest.update(values.tobytes())
    weights = [_values(block, ("value", "mute"), animated_paths(keys)) for block in blocks]
    return _digest([digest.hexdigest(), weights, _keys(playing_curves(keys)) if keys else None])


def _digest(value: Any) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=8).hexdigest() if value else ""
