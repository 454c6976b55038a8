"""Noticing that the engine is being compiled, rather than loaded from its cache."""

from collections.abc import Callable
from contextlib import AbstractContextManager

MESSAGE = "Compiling the engine for what this scene uses. This takes a minute or more, once."

ProgressCallback = Callable[[float | None], object]  # takes the fraction done, or None during a compile


def on_compiling(notify: Callable[[], object]) -> AbstractContextManager:
    """Within the block, call `notify` again and again while the compiler works."""
    from numba.core import event  # here, as Blender's window reads MESSAGE and must not wait for numba

    class Listener(event.Listener):
        def on_start(self, _: object) -> None:
            notify()

        def on_end(self, _: object) -> None:
            pass

    return event.install_listener("numba:run_pass", Listener())
