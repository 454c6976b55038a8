"""Energy that came from nowhere: the rise in kinetic energy, less the work of gravity, areas and fields.

An island that something else does work on is left out of that step. Contacts and joints store energy for a moment
and give it back, so a rise counts only from a level that the balance has stayed under for a whole window of time.
"""

from __future__ import annotations

from ..graph.islands import is_solved
from ..runtime.jit import inline
from ..runtime.maths import dot, length, length_squared, unrotate
from ..state import Body, State
from ..state.inspection import MonitorState

WINDOW = 0.5  # s
SETTLING = 0.2  # sizes: each body counts as having the energy of a fall from this height, even at rest


@inline
def _kinetic(body: Body) -> float:
    spin = unrotate(body.rotation, body.angular_velocity)
    return 0.5 * body.mass * (length_squared(body.linear_velocity) + dot(spin, body.unit_inertia * spin))


@inline
def _leave_out(state: State, survey: MonitorState, any_mover: bool) -> None:
    """A hit after the solver passes energy between islands, so all that were struck are counted or none."""
    any_driven = any_mover
    for sweep in range(2):
        for i in range(state.awake_count):
            index = state.awake[i]
            if is_solved(state.body_nodes[index]):
                account, flight = survey.accounts[index], state.ccd_sweeps[index]
                island = survey.accounts[state.body_nodes[index].island]
                is_new = account.seen == 0 or account.seen != state.step - 1 or account.edited == state.step
                was_struck = flight.stamp == state.step and flight.impacts > 0
                if is_new or (sweep == 1 and any_driven and was_struck):
                    island.driven = state.step
                any_driven = any_driven or island.driven == state.step


@inline
def balance_energy(state: State, survey: MonitorState, any_mover: bool) -> None:
    _leave_out(state, survey, any_mover)
    gain, energy, most, winner = 0.0, 0.0, 0.0, 0
    for i in range(state.awake_count):
        index = state.awake[i]
        body, account = state.bodies[index], survey.accounts[index]
        if is_solved(state.body_nodes[index]):
            kinetic = _kinetic(body)
            if survey.accounts[state.body_nodes[index].island].driven != state.step:
                own = kinetic - account.kinetic - body.mass * dot(body.acceleration, body.center - account.center)
                gain += own
                if own > most:
                    most, winner = own, index
            energy += kinetic + body.mass * max(length(body.acceleration), body.size / WINDOW**2) * SETTLING * body.size
            account.center, account.kinetic, account.seen = body.center, kinetic, state.step

    survey.balance, survey.most_energy = survey.balance + gain, max(survey.most_energy, energy)
    if survey.balance - survey.trough > survey.gained.value:
        survey.gained.value = survey.balance - survey.trough
        if gain > survey.sharpest:
            survey.sharpest, survey.gained.time = gain, state.time
            survey.gained.bodies[0] = survey.gained.bodies[1] = winner
    survey.crest = max(survey.crest, survey.balance)
    if state.time > survey.window_end:
        survey.trough, survey.crest = min(survey.trough, survey.crest), survey.balance
        survey.window_end = state.time + WINDOW
