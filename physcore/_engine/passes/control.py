"""Step-size control: a cluster whose pass errs by more than is allowed takes it again, in shorter ones."""

from __future__ import annotations

from ..graph.islands import is_solved
from ..runtime.decorators import inline, kernel
from ..state import NONE, TICKS, State
from ..substeps.levels import max_level
from .clusters import cluster_of, is_due, is_member, is_present, unite, unite_clusters
from .parking import park_others
from .trial import discard_parked, roll_back_body, save_start

LARGE_ERROR = 4.0  # from here on a retry takes a quarter of the time, not half
SMALL_ERROR = 0.45  # two passes within this are followed by one of twice the length
CRUSHING_LEVEL = 2  # a chip that passes of this level cannot keep out of something is crushed


@inline
def _note_error(state: State, index: int, error: float) -> None:
    cluster = cluster_of(state, index)
    if error > cluster.error:
        cluster.error, cluster.worst_body = error, index


@inline
def _is_crushed(state: State, index: int, error: float) -> bool:
    """Such a chip is removed as the step ends, and its errors no longer count."""
    body = state.bodies[index]
    if not state.body_nodes[index].is_chip:
        return False
    if error > 1.0 and state.pass_level >= min(CRUSHING_LEVEL, max_level(state)):
        body.death_time, state.any_crushed = state.step_began, True
    return body.death_time <= state.step_began


@inline
def _gather_errors(state: State) -> None:
    """Each cluster takes its worst. A body that was knocked at a parked one must first be abreast of it."""
    for i in range(state.active_count):
        entry, error = state.active[i], state.pair_errors[i]
        if error >= SMALL_ERROR and not (
            _is_crushed(state, entry.body_a, error) or _is_crushed(state, entry.body_b, error)
        ):
            _note_error(state, entry.body_a if is_present(state, entry.body_a) else entry.body_b, error)
    for i in range(state.awake_count):
        index = state.awake[i]
        if not is_solved(state.body_nodes[index]):
            continue
        if state.island_stats[state.body_nodes[index].island].solver_error > 0.0:
            _note_error(state, index, state.island_stats[state.body_nodes[index].island].solver_error)
        end = state.pass_ends[index]
        if end.has_escaped and not _is_crushed(state, index, end.error):
            _note_error(state, index, end.error)
            if end.blocker != NONE and state.pass_level < max_level(state):
                unite(state, index, end.blocker)
                _note_error(state, index, 2.0)


@inline
def _prepare_retry(state: State, index: int) -> None:
    """The substeps that the longer pass foresaw are kept, since a short one may see an impact too late.

    Those of a jointed system that erred are doubled.
    """
    node = state.body_nodes[index]
    held = node.held_error_ratio
    stats = state.island_stats[node.island]
    if is_solved(node) and stats.solver_error > 0.0 and stats.system_mass > 0.0:
        held = max(held, float(1 << 2 * min(node.substep_level + 1, max_level(state))))
    roll_back_body(state, index)
    node.held_error_ratio, state.pass_nodes[index].rejected_pass = held, state.pass_number


@kernel
def judge_pass(state: State) -> int:
    """Park the clusters that must take this pass again, and discard their result. Returns how many bodies that is.

    Their pairs stay active until `regroup`, since they often go next.
    """
    if not state.is_split:  # else `regroup` has
        unite_clusters(state, True)
    state.is_split, state.any_too_deep = True, False
    _gather_errors(state)
    for i in range(state.open_cluster_count):
        cluster = state.pass_nodes[state.open_clusters[i]]
        if cluster.error > 1.0 and is_due(state, cluster):
            cluster.level = min(cluster.level + 1 + (cluster.error > LARGE_ERROR), max_level(state))
    rejected = 0
    for i in range(state.awake_count):
        index = state.awake[i]
        if not is_member(state, index):
            continue
        cluster = cluster_of(state, index)
        if is_due(state, cluster):
            state.body_nodes[index].is_too_deep = cluster.error > 1.0
            if cluster.error > 1.0 and cluster.worst_body == index:
                state.unmet_step = state.pass_nodes[index].unmet_step = state.step
        else:
            cluster.error, cluster.last_error, rejected = 0.0, 1.0, rejected + 1
            _prepare_retry(state, index)
    if rejected:
        park_others(state, False)
        discard_parked(state)
    return rejected


@kernel
def end_pass(state: State, solved: int) -> None:
    """Advance the clusters that took the pass, with the bodies from `solved` on, which it woke as it ended."""
    for i in range(solved, state.awake_count):
        if is_member(state, state.awake[i]):
            cluster_of(state, state.awake[i]).level = state.pass_level
            save_start(state, state.awake[i])
    ticks = TICKS >> state.pass_level
    for i in range(state.open_cluster_count):
        cluster = state.pass_nodes[state.open_clusters[i]]
        if is_due(state, cluster):
            cluster.tick, cluster.last_ticks = cluster.tick + ticks, ticks
            is_calm = max(cluster.error, cluster.last_error) < SMALL_ERROR
            if is_calm and cluster.tick % (2 * ticks) == 0 and cluster.level:
                cluster.level -= 1
            cluster.error, cluster.last_error = 0.0, cluster.error
