"""From a pass's commands to its dispatches."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..runtime.records import WIDTH
from .wgsl.shader import WORKGROUP

SMALL = 2 * WORKGROUP  # lanes; a run of such commands of one job may share a dispatch of one workgroup
MAX_RUN = 32  # commands; lavapipe ends a shader's loops after 65,535 turns in all
MAX_WORKGROUPS = 65_535
MIN_COST = 1 << 15  # lanes, for a command: so the GPU starts on a long pass while the rest is still being encoded
SUBMISSION_COST = 1 << 22  # lanes: about 0.2 s of sweeps at 20 GB/s. Windows resets a GPU that is busy for 2 s.


class Dispatches(NamedTuple):
    """A column each."""

    first: NDArray[Any]  # command
    commands: NDArray[Any]
    page: NDArray[Any]
    workgroups: NDArray[Any]
    submission: NDArray[Any]


def split_at_pages(commands: NDArray[Any], base: NDArray[Any], size: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Pages have `size` blocks, from `base` on. Returns commands that count from a page's start, and their pages."""
    first, last = (commands["begin"] - base) // size, (commands["end"] - 1 - base) // size
    source = np.repeat(np.arange(len(commands)), last - first + 1)
    pages = first[source] + np.arange(len(source)) - np.searchsorted(source, source)
    parts, start = commands[source], base[source] + pages * size[source]
    parts["begin"], parts["end"] = np.maximum(parts["begin"] - start, 0), np.minimum(parts["end"] - start, size[source])
    return parts, pages


def plan_dispatches(commands: NDArray[Any], pages: NDArray[Any], is_software: bool) -> Dispatches:
    """Runs halve a software adapter's time on a small heap. A card is faster without them."""
    lanes, place = WIDTH * (commands["end"] - commands["begin"]).astype(np.int64), np.arange(len(commands))
    is_small, follows = (lanes <= SMALL) & is_software, np.zeros(len(commands), bool)
    follows[1:] = is_small[1:] & is_small[:-1] & (np.diff(commands["job"]) == 0) & (np.diff(pages) == 0)
    first = np.flatnonzero((place - np.maximum.accumulate(np.where(follows, 0, place))) % MAX_RUN == 0)
    workgroups = np.where(is_small[first], 1, np.minimum(-(-lanes[first] // WORKGROUP), MAX_WORKGROUPS))
    submission = np.cumsum(np.maximum(lanes, MIN_COST))[first] // SUBMISSION_COST
    return Dispatches(first, np.diff(first, append=len(commands)), pages[first], workgroups, submission)
