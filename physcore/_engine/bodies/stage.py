"""The clock, and when islands are tested for sleep."""

from __future__ import annotations

from ..runtime.tables import Tables


def advance_clock(tables: Tables) -> bool:
    """Returns whether a sleep window has ended. An island sleeps after two still windows."""
    head = tables.head
    head["time"] += head["timestep"]
    head["window"] += head["timestep"]
    if head["window"] <= 0.5 * (head["tuning"]["sleep_time"] - head["timestep"]):
        return False
    head["window"] = 0
    return True
