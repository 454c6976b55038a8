"""Continuous collision detection's part of a step."""

from __future__ import annotations

from ..driving import ask, reserve_events, run
from ..runtime.decorators import inline
from ..state import State, capacity
from .queue import queue_hits, refit_ccd_bodies, resolve_hits
from .search import find_ccd_hits


@inline
def resolve_impacts(state: State) -> None:
    """Sweep each body that has left its predicted path, and resolve the hits in order of time of impact."""
    refit_ccd_bodies(state, True)
    run(state, find_ccd_hits, 0, state.ccd_count.value, 4)
    queue_hits(state)
    while resolve_hits(state):
        ask(state, capacity.for_events, len(state.events))
    refit_ccd_bodies(state, False)
    reserve_events(state)
