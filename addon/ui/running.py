"""The one long job, such as a bake, that may be under way in the window."""

import time
from typing import Any

import bpy
from bpy.app import handlers
from bpy.types import Context

from ..blender.redrawing import redraw
from ..common.slices import READING, Progress, Work, finish

TICK = 0.02  # s
SHORTEST_SLICE, LONGEST_SLICE = 0.05, 1.0  # s
ESTIMATE_AFTER = 1.0  # s into a stage

current: "Job | None" = None


class Job:
    def __init__(self, work: Work[Any], context: Context) -> None:
        self.progress = Progress(READING, 0)
        self.stopped: str | None = None  # the reason
        self.result: Any = None
        self._is_done = False
        self._work = work
        self._scene, self._workspace = context.scene, context.workspace
        self._timer = context.window_manager.event_timer_add(TICK, window=context.window)
        self._shown = ""
        self._paused = time.monotonic()
        self._stage_start = self._paused, 0.0  # a time, and the fraction done by then

    def advance(self) -> bool:
        """Work for a moment. Returns True once there is a `result`."""
        if bpy.context.scene != self._scene:
            self.stop("the window went to another scene")
        if self._is_done or self.stopped:
            return self._is_done
        now = time.monotonic()
        # A big scene is slow to redraw. Working for as long keeps redrawing from taking nearly all of the time.
        deadline = now + min(max(now - self._paused, SHORTEST_SLICE), LONGEST_SLICE)
        try:
            while now < deadline:
                before, self.progress = self.progress, next(self._work)
                now = time.monotonic()
                if self.progress.stage != before.stage:
                    self._stage_start = now, self.progress.fraction or 0
                if self.progress.waiting:
                    break
        except StopIteration as done:
            self.result, self._is_done = done.value, True
            return True
        self._paused, hint = now, "" if self.progress.is_final else "Esc to cancel"
        self._show("   ".join(filter(None, (f"Physcore: {self}", self.time_left(), hint))))
        return False

    def stop(self, reason: str) -> None:
        """End the worker and put the scene back; or finish, if it is too late for that."""
        if not self.progress.is_final:
            self.stopped = self.stopped or reason
            self._work.close()
        elif not self._is_done:
            self._is_done, self.result = True, finish(self._work)

    def leave_window(self) -> None:
        bpy.context.window_manager.event_timer_remove(self._timer)
        self._show("")

    def _show(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self._workspace.status_text_set(text or None)
            redraw(("UI",))

    def time_left(self) -> str:
        """In this stage, or nothing if it is too early to say."""
        since, start_fraction = self._stage_start
        elapsed, fraction = time.monotonic() - since, self.progress.fraction or 0
        if elapsed < ESTIMATE_AFTER or fraction <= start_fraction:
            return ""
        seconds = elapsed * (1 - fraction) / (fraction - start_fraction)
        return f"{seconds / 60:.0f} min left" if seconds > 90 else f"{max(seconds, 1):.0f} s left"

    def __str__(self) -> str:
        stage, fraction = self.progress[:2]
        return stage if fraction is None else f"{stage}, {fraction:.0%}"


def begin(work: Work[Any], context: Context) -> Job:
    global current  # noqa: PLW0603
    current = Job(work, context)
    for callbacks, callback in WATCHED:
        callbacks.append(callback)
    return current


def end(reason: str) -> None:
    """Stop the job if it is still going, and forget it."""
    global current
    job, current = current, None
    if job:
        for callbacks, callback in WATCHED:
            if callback in callbacks:
                callbacks.remove(callback)
        job.stop(reason)
        job.leave_window()


def _on_load(*_: object) -> None:
    if current:
        current.stop("another file was opened")


def _on_undo(*_: object) -> None:
    if current:
        current.stop("Undo or Redo was used")


def _on_save(*_: object) -> None:
    if current and not current.progress.waiting:  # only while the worker runs is the scene fit to be saved
        current.stop("the file was saved")


WATCHED = (
    (handlers.load_pre, _on_load),
    (handlers.undo_pre, _on_undo),
    (handlers.redo_pre, _on_undo),
    (handlers.save_pre, _on_save),
)
