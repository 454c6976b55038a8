"""What is drawn over the 3D viewport. With every overlay off, nothing more is loaded or kept."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.app import handlers
from bpy.types import Depsgraph, Scene, SpaceView3D

if TYPE_CHECKING:
    from .overlay import Overlay

current: "Overlay | None" = None
_draw_handles: list[Any] = []


def draw() -> None:
    global current  # noqa: PLW0603
    context = bpy.context
    viewport = context.space_data  # None when drawing off screen
    if not context.window_manager.physcore.layers():
        _forget()
    elif viewport is None or viewport.overlay.show_overlays:
        from .overlay import Overlay

        current = current or Overlay()
        current.draw(context)


@handlers.persistent
def _on_edit(scene: Scene, depsgraph: Depsgraph) -> None:
    if current and depsgraph.mode == "VIEWPORT":
        current.scene_source.note_edits(depsgraph)


@handlers.persistent
def _forget(*_: object) -> None:
    global current  # noqa: PLW0603
    if current:
        current.scene_source.close()
        current = None


WATCHED = (
    (handlers.depsgraph_update_post, _on_edit),
    *((callbacks, _forget) for callbacks in (handlers.load_pre, handlers.undo_pre, handlers.redo_pre)),
)


def register() -> None:
    _draw_handles.append(SpaceView3D.draw_handler_add(draw, (), "WINDOW", "POST_VIEW"))
    for callbacks, callback in WATCHED:
        callbacks.append(callback)


def unregister() -> None:
    while _draw_handles:
        SpaceView3D.draw_handler_remove(_draw_handles.pop(), "WINDOW")
        for callbacks, callback in WATCHED:
            callbacks.remove(callback)
    _forget()
