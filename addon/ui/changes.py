"""Looking for changes since the bake, a little at a time, whenever the scene has been edited."""

import time

import bpy
from bpy.app import handlers
from bpy.types import Scene

from ..bake import record
from ..blender.redrawing import redraw
from ..common.errors import BakeError
from ..common.slices import Work
from . import running

PAUSE, SLICE = 0.4, 0.01  # s after an edit, and of work at a time


class Watcher:
    def __init__(self) -> None:
        self._found: tuple[int, list[str]] = 0, []  # a scene's session_uid, and its changes
        self._work: Work[list[str]] | None = None
        self._is_due = True
        self.timer = self._tick  # Blender tells timers apart by identity

    def lines(self, scene: Scene) -> list[str]:
        """As last found. Asking sets off a search if one is due, so none runs while the panel is closed."""
        is_known = self._found[0] == scene.session_uid
        if (self._is_due or not is_known) and not bpy.app.timers.is_registered(self.timer):
            bpy.app.timers.register(self.timer, first_interval=PAUSE)
        return self._found[1] if is_known else []

    def outdate(self) -> None:
        self._is_due, self._work = True, None
        if bpy.app.timers.is_registered(self.timer):
            bpy.app.timers.unregister(self.timer)

    def forget(self) -> None:
        self._found = 0, []
        self.outdate()

    def _tick(self) -> float | None:
        from ..bake.changes import find  # here, so that enabling the add-on is quick

        scene, deadline = bpy.context.scene, time.monotonic() + SLICE
        if running.current or record.PREVIEW_KEY in scene:
            self._work = None
            return PAUSE
        self._work = self._work or find(scene)
        try:
            while time.monotonic() < deadline:
                next(self._work)
        except StopIteration as done:
            self._found = scene.session_uid, done.value
        except BakeError:  # which the panel shows already
            self._found = scene.session_uid, []
        except ReferenceError:  # a script has removed something, and Blender has yet to say so
            self._work = None
            return PAUSE
        else:
            return SLICE
        self._is_due, self._work = False, None
        redraw(("UI",))
        return None


watcher = Watcher()
EVENTS = handlers.depsgraph_update_post, handlers.undo_pre, handlers.redo_pre, handlers.load_pre


@handlers.persistent
def _on_edit(*_: object) -> None:
    watcher.outdate()
    redraw(("UI",))


def register() -> None:
    for callbacks in EVENTS:
        callbacks.append(_on_edit)


def unregister() -> None:
    watcher.forget()
    for callbacks in EVENTS:
        if _on_edit in callbacks:
            callbacks.remove(_on_edit)
