"""Glue's part of a step. A world without bonds never calls it.

A rigid chunk stops any impact. If its bonds could not have, it is split and the step is solved again.
"""

from __future__ import annotations

from ..driving import ask, reserve_events, run
from ..passes.trial import roll_back
from ..runtime.decorators import inline
from ..state import State, capacity
from .motion import follow_anchors, move_pieces
from .regroup import rebuild_chunks
from .split import break_failing_bonds, count_split_chunks, split_chunks
from .stress.contacts import store_trial_results
from .stress.failure import find_failing_bonds
from .yielding import break_strained_bonds, join_yielded

MAX_RETRIES = 64  # of a step in which chunks split; the last result stands
GRAIN = 32  # the fewest contact blocks that are worth a thread


@inline
def begin_step(state: State) -> None:
    follow_anchors(state)
    if state.joint_count:
        break_strained_bonds(state)


@inline
def notice_edits(state: State) -> None:
    if state.yielding_count:
        ask(state, join_yielded)
    rebuild_chunks(state)


@inline
def split_overloaded(state: State, retries: int) -> bool:
    """Find the loads on the bonds. Returns whether a chunk has split, and the solver's result is void."""
    ask(state, capacity.for_networks)
    run(state, store_trial_results, 0, state.contact_layout.block_count, GRAIN)
    run(state, find_failing_bonds, 1, state.chunk_count, 1)
    if retries == MAX_RETRIES or not count_split_chunks(state):
        return False
    roll_back(state)
    reserve_events(state)
    split_chunks(state)
    return True


@inline
def store(state: State) -> None:
    move_pieces(state)
    break_failing_bonds(state)
