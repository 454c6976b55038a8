"""Summing what acts on each body, and reporting who enters and leaves each area."""

from __future__ import annotations

import numpy as np

from ..bodies.following import apply_pull, is_following
from ..bodies.motion import apply_gravity
from ..driving import ask, run
from ..graph.pairs import LOW_HALF
from ..runtime.decorators import callback, inline, kernel
from ..runtime.tables import Tables
from ..state import AREA_ENTER, AREA_EXIT, DYNAMIC, KINEMATIC, State, capacity
from .areas import apply_areas
from .fields import apply_fields
from .sources import build_field_trees


@kernel
def sum_forces(state: State, begin: int, end: int, worker: int) -> None:
    """Each body's acceleration and damping, from gravity, areas, fields and its track.

    They are sampled once, ½ Δt (1 - 1/n) ahead, at the mean of n substeps' positions: any earlier and orbits gain
    energy. In free flight that is ½ Δt.
    """
    for i in range(begin, end):
        body = state.bodies[state.awake[i]]
        if state.pass_level and not (body.role == DYNAMIC or body.is_anchored):
            continue
        apply_gravity(state, body)
        substeps = state.tuning.substeps << max(state.body_nodes[state.awake[i]].substep_level - state.pass_level, 0)
        lookahead = 0.5 * state.timestep * (1.0 if body.is_flying else 1.0 - 1.0 / substeps)
        if len(state.area_order) and (body.role == DYNAMIC or body.role == KINEMATIC):
            apply_areas(state, state.awake[i], lookahead, worker)
        if body.role == DYNAMIC or body.is_anchored:
            apply_fields(state, state.awake[i], lookahead, worker)
        if is_following(body):
            apply_pull(state, body)


@callback
def prepare_fields(tables: Tables) -> None:
    tables.reserve("leaves", int(tables["force_fields"]["emitter_count"].max()), keep=0)
    build_field_trees(tables.address)


@callback
def _reserve_area_hits(tables: Tables, count: int) -> None:
    tables.reserve("area_hits", count)


@inline
def apply_forces(state: State, begin: int, end: int) -> None:
    """For that part of the awake list. Gravity alone is left to `bodies.motion`, which saves a pass."""
    before = state.area_hit_count.value
    while state.has_fields_or_areas:
        run(state, sum_forces, begin, end, 32)
        if state.area_hit_count.value <= len(state.area_hits):
            return
        ask(state, _reserve_area_hits, state.area_hit_count.value)
        state.area_hit_count.value = before


@callback
def report_areas(tables: Tables) -> None:
    """Compare this step's area hits with the last. A body that is not awake stays where it was."""
    head, before = tables.head, tables["occupants"]
    seen = tables["area_hits"][: head["area_hit_count"]["value"]]
    head["area_hit_count"]["value"] = 0
    now = np.union1d(before[~tables["bodies"]["awake"][before >> 32]], seen)
    for kind, keys in (AREA_ENTER, np.setdiff1d(now, before, True)), (AREA_EXIT, np.setdiff1d(before, now, True)):
        first = int(head["event_count"]["value"])
        capacity.for_events(tables, len(keys))
        events = tables["events"][first : first + len(keys)]
        events["kind"], events["a"], events["b"] = kind, keys & LOW_HALF, keys >> 32
        head["event_count"]["value"] = first + len(keys)
    tables.resize("occupants", len(now))
    tables["occupants"][:] = now
