"""The worker's tasks. Each takes a `ProgressCallback` and then its arguments, and yields its results.

Only built-in, numpy and physcore values pass either way, since the worker knows this package by another name.
"""

from collections.abc import Callable, Iterator
from typing import Any

from .cutting import cut
from .live import run_live
from .overlaps import find_contacts, find_contacts_and_crossings, move_apart, settle
from .run import bake

TASKS: dict[str, Callable[..., Iterator[Any]]] = {
    task.__name__: task
    for task in (bake, cut, find_contacts, find_contacts_and_crossings, move_apart, settle, run_live)
}
