"""The narrow phase's part of a step."""

from __future__ import annotations

from ..driving import ask, run
from ..runtime.decorators import inline
from ..state import State, capacity
from .assemblies import mute_held_overlaps
from .collide import collide
from .ghosts import disable_ghosts
from .tangles import untangle


@inline
def update_manifolds(state: State) -> None:
    """Of every active pair. If the pool of manifolds runs dry, it grows and the rest are done."""
    while True:
        run(state, collide, 0, state.active_count, 32)
        if state.free_manifold_count.value >= 0:
            return
        ask(state, capacity.for_manifolds)


@inline
def correct_manifolds(state: State) -> None:
    """By what a body's other contacts and its joints show, so once the islands are known."""
    if state.any_ghost:
        run(state, disable_ghosts, 0, state.touch_count, 256)
        state.any_ghost = False
    if state.awake_joint_count:
        mute_held_overlaps(state)
    if state.any_tangled:
        untangle(state)
