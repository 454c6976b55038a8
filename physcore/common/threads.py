"""How many threads and processes to use when the caller names no number."""

from __future__ import annotations

import os
from contextvars import ContextVar

thread_limit = ContextVar("thread_limit", default=8)  # more rarely pay; a sweep lowers it for its runs


def cores() -> int:
    """Those that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_threads() -> int:
    return min(cores(), thread_limit.get())
