"""Having the kernels ready ahead of their first use."""

from __future__ import annotations

from .._engine.runtime import library
from .._engine.runtime.decorators import every_kernel
from ..common.progress import Progress, check_callbacks, reporter


def warm_up(progress: Progress = False) -> None:
    """Have every kernel ready now. An installed package only loads them, and a checkout builds what has changed."""
    check_callbacks(progress)
    total = len(every_kernel())
    with reporter(progress, total, "kernel") as report:
        library.ready(report)
        library.load()
        report(total)
