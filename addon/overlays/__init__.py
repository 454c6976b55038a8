"""What is drawn over the 3D viewport."""

from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene, SpaceView3D

_colliders: Any = None  # made when first shown, since it loads the engine's library
_draw_handles: list[Any] = []


def draw() -> None:
    global _colliders  # noqa: PLW0603
    context = bpy.context
    viewport = context.space_data  # None when drawing off screen
    if not context.window_manager.physcore.show_colliders:
        _colliders = None
    elif viewport is None or viewport.overlay.show_overlays:
        from .colliders import ColliderOverlay

        _colliders = _colliders or ColliderOverlay()
        _colliders.draw(context)


@persistent
def _on_edit(scene: Scene, depsgraph: Depsgraph) -> None:
    if _colliders:
        _colliders.forget_edited(depsgraph)


@persistent
def _on_load(*_: object) -> None:
    if _colliders:
        _colliders.forget_all()


def register() -> None:
    _draw_handles.append(SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_VIEW"))
    bpy.app.handlers.depsgraph_update_post.append(_on_edit)
    bpy.app.handlers.load_pre.append(_on_load)


def unregister() -> None:
    while _draw_handles:
        SpaceView3D.draw_handler_remove(_draw_handles.pop(), "WINDOW")
        bpy.app.handlers.depsgraph_update_post.remove(_on_edit)
        bpy.app.handlers.load_pre.remove(_on_load)
    _on_load()
