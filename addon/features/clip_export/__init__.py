"""A bake as one clip in a glTF or an FBX file."""

import uuid
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Collection, Context, Object

from ...bake import record
from ...blender import marks
from ...common.errors import BakeError
from .stand_ins import needs_stand_in, stand_ins

SHOWN = {"MESH", "CURVE", "SURFACE", "FONT", "EMPTY", "ARMATURE"}
GLTF = {
    "export_format": "GLB", "use_active_scene": True, "export_apply": True, "export_animation_mode": "SCENE",
    "export_anim_scene_split_object": False, "export_frame_range": True, "export_anim_slide_to_zero": True,
}  # fmt: skip
FBX = {"bake_anim_use_all_actions": False, "bake_anim_use_nla_strips": False, "bake_anim_simplify_factor": 0.0}
EXPORTERS: dict[str, tuple[str, str, dict[str, Any]]] = {
    ".glb": ("gltf", "glTF 2.0", GLTF),
    ".fbx": ("fbx", "FBX", FBX),
}


def export_clip(context: Context, path: Path) -> int:
    """All that is visible and would be rendered. Returns how many objects. The scene ends as it was."""
    scene, frames = context.scene, _frames(context)
    if path.suffix.lower() not in EXPORTERS:
        raise BakeError(f"'{path.name}' is neither glTF nor FBX. End its name in .glb or .fbx.")
    name, title, options = EXPORTERS[path.suffix.lower()]
    if name not in dir(bpy.ops.export_scene):
        raise BakeError(f"Blender's {title} add-on is off. Enable it under Preferences > Add-ons.")
    if not path.parent.is_dir() or path.is_dir():
        raise BakeError(f"'{path}' is not a file in a folder that exists. Choose another name.")
    rendered = set(_rendered_in(scene.collection))
    shown = [obj for obj in context.view_layer.objects if obj in rendered and obj.visible_get() and _is_content(obj)]
    draft = path.with_name(f".{uuid.uuid4().hex}{path.suffix.lower()}")
    with ExitStack() as undo:
        undo.callback(draft.unlink, missing_ok=True)
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        _set(undo, scene, use_preview_range=False, frame_start=frames[0], frame_end=frames[-1])
        objects = [obj for obj in shown if not needs_stand_in(obj)]
        objects += undo.enter_context(stand_ins(context, list(filter(needs_stand_in, shown)), frames))
        _select(undo, context, objects)
        scene.frame_set(frames[0])
        try:
            getattr(bpy.ops.export_scene, name)(filepath=str(draft), use_selection=True, **options)
            draft.replace(path)
        except (OSError, RuntimeError) as error:
            raise BakeError(f"'{path}' could not be written: {str(error).strip().splitlines()[-1]}") from error
    return len(objects)


def _frames(context: Context) -> range:
    """As the playhead counts them."""
    scene, summary = context.scene, record.summary_of(context.scene)
    if summary is None and any(map(marks.is_locked, scene.objects)):
        return range(scene.frame_start, scene.frame_end + 1)
    if summary is None:
        raise BakeError(f"Scene '{scene.name}' has no bake to export. Bake it first.")
    stretch = scene.render.frame_map_new / scene.render.frame_map_old
    return range(max(round(summary.frame_start * stretch), 0), max(round(summary.frame_end * stretch), 1) + 1)


def _rendered_in(collection: Collection) -> Iterator[Object]:
    if not collection.hide_render:
        yield from (obj for obj in collection.objects if obj.type in SHOWN and not obj.hide_render)
        for child in collection.children:
            yield from _rendered_in(child)


def _is_content(obj: Object) -> bool:
    is_helper = obj.type == "EMPTY" and (obj.rigid_body_constraint or (obj.field and obj.field.type != "NONE"))
    is_points = marks.OUTPUT in obj and not marks.read(obj, marks.OUTPUT)["source"]
    return not (is_points or (is_helper and not obj.children))


def _set(undo: ExitStack, owner: Any, **values: Any) -> None:
    for name in reversed(values):  # twice, as each end of a range clamps the other
        undo.callback(setattr, owner, name, getattr(owner, name))
    for name in values:
        undo.callback(setattr, owner, name, getattr(owner, name))
    for name, value in values.items():
        setattr(owner, name, value)


def _select(undo: ExitStack, context: Context, objects: list[Object]) -> None:
    context.view_layer.update()
    chosen = set(objects)
    undo.callback(setattr, context.view_layer.objects, "active", context.view_layer.objects.active)
    for holder in (*objects, *context.scene.collection.children_recursive):
        if holder.hide_select:
            _set(undo, holder, hide_select=False)
    context.view_layer.update()
    for obj in context.view_layer.objects:
        if obj.select_get() != (obj in chosen):
            undo.callback(obj.select_set, obj.select_get())
            obj.select_set(obj in chosen)
