"""The choice of substeps, as a part of a step."""

from __future__ import annotations

from ..driving import run
from ..runtime.decorators import inline
from ..state import State
from .choose import choose_substeps


@inline
def choose_levels(state: State) -> None:
    """Each thread scans all that is awake for its own islands, so there is one part for each thread."""
    state.starved_count.value = 0
    parts = state.threads if 2 * state.largest_island <= state.awake_count else 1
    run(state, choose_substeps, 0, state.awake_count, max(state.awake_count // parts, 1))
