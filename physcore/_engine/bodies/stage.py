"""The clock, and when islands are tested for sleep."""

from __future__ import annotations

from ..runtime.decorators import inline
from ..state import State


@inline
def advance_clock(state: State) -> bool:
    """Returns whether a sleep window has ended. An island sleeps after two still windows."""
    state.time += state.timestep
    state.window += state.timestep
    if state.window <= 0.5 * (state.tuning.sleep_time - state.timestep):
        return False
    state.window = 0.0
    return True
