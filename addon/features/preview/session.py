"""The one preview that may be running, and what ends or interrupts it."""

from typing import TYPE_CHECKING

import bpy
from bpy.app import handlers
from bpy.types import Context

from ...bake.record import PREVIEW_KEY
from ...blender.redrawing import redraw
from ...common.errors import BakeError
from ...common.slices import finish

if TYPE_CHECKING:
    from ...bake.read.reading import Reading
    from .preview import Preview

TICK = 1 / 60  # s

current: "Preview | None" = None
ended = ""  # why the last one did, unless it was asked to


def start(context: Context, reading: "Reading") -> None:
    global current, ended
    from .preview import Preview

    current, ended = current or Preview(context), ""
    try:
        current.begin(context, reading)
    except BaseException:
        stop()
        raise
    if not bpy.app.timers.is_registered(tick):
        bpy.app.timers.register(tick, persistent=True)


def suspend() -> None:
    """Put the scene back, but keep the worker for the next `start`."""
    if bpy.app.timers.is_registered(tick):
        bpy.app.timers.unregister(tick)
    if current:
        current.release_control(bpy.context)


def stop(reason: str = "") -> None:
    global current, ended
    if preview := current:
        try:
            suspend()
        finally:
            current, ended = None, reason
            preview.close()
        redraw()


def tick(check_all: bool = False) -> float | None:
    """Edits reach the worker in turn. `check_all` sends them all, so that the next command cannot overtake one."""
    if current is None:
        return None
    context = bpy.context
    try:
        if context.scene != current.scene:
            stop("the window went to another scene")
        elif any(window.screen.is_animation_playing for window in context.window_manager.windows):
            stop("playback was started")
        elif not bpy.app.is_job_running("RENDER"):
            _update(context, current, check_all)
    except (BakeError, OSError) as error:
        stop(str(error))
    except BaseException:
        stop("of an error; see the system console")
        raise
    return TICK if current else None


def _update(context: Context, preview: "Preview", check_all: bool) -> None:
    from .preview import read

    view = context.window_manager.physcore
    try:
        preview.inspect(bool(view.layers()))
        status = preview.status()
        trail_frames = view.trail_length if view.show_trails else 0
        if preview.update(context, trail_frames, check_all) or preview.status() != status:
            redraw()
    except ReferenceError:  # something is gone, or is no longer what it was, so it starts again
        if context.mode == "EDIT_MESH":
            raise BakeError("the scene was changed in Edit Mode") from None
        preview.release_control(context)
        start(context, finish(read(context)))


@handlers.persistent
def _before_load(*_: object) -> None:
    stop()


@handlers.persistent
def _before_undo(*_: object) -> None:
    global current, ended
    if current:  # its objects are about to go; what comes in their place is restored afterwards
        preview, current, ended = current, None, "Undo or Redo was used"
        preview.close()


@handlers.persistent
def _restore_scene(*_: object) -> None:
    if current:
        current.release_control(bpy.context)
    elif any(PREVIEW_KEY in scene for scene in bpy.data.scenes):
        from ...bake.restore.preview_state import restore

        restore()


@handlers.persistent
def _after_save(*_: object) -> None:
    if current and bpy.app.timers.is_registered(tick):
        current.take_control(bpy.context)


WATCHED = (
    (handlers.load_pre, _before_load),
    *((callbacks, _before_undo) for callbacks in (handlers.undo_pre, handlers.redo_pre)),
    *((callbacks, _restore_scene) for callbacks in (handlers.load_post, handlers.undo_post, handlers.redo_post)),
    (handlers.save_pre, _restore_scene),
    *((callbacks, _after_save) for callbacks in (handlers.save_post, handlers.save_post_fail)),
)


def register() -> None:
    for callbacks, callback in WATCHED:
        callbacks.append(callback)


def unregister() -> None:
    stop()
    for callbacks, callback in WATCHED:
        if callback in callbacks:
            callbacks.remove(callback)
