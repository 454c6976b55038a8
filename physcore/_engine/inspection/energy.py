"""Energy that came from nowhere: the rise in kinetic energy, less the work of gravity, areas and fields.

An island that something else does work on is left out of that step. Contacts and joints store energy for a moment
and give it back, so a rise counts only from a level that the balance has stayed under for a whole window of time.
"""

from __future__ import annotations

from ..graph.islands import is_solved
from ..runtime.decorators import inline
from ..runtime.maths import dot, length, length_squared, unrotate
from ..state import Body, State
from ..state.inspection import MonitorState

ENERGY_WINDOW = 0.5  # s
REST_ENERGY_HEIGHT = 0.2  # sizes: each body counts as having the energy of a fall from this height, even at rest


@inline
def _kinetic_energy(body: Body) -> float:
    spin = unrotate(body.rotation, body.angular_velocity)
    return 0.5 * body.mass * (length_squared(body.linear_velocity) + dot(spin, body.unit_inertia * spin))


@inline
def _mark_driven(state: State, monitor: MonitorState, any_mover: bool) -> None:
    """A CCD impact or an early pass moves energy between islands, so all that had one are counted or none."""
    any_driven = any_mover or monitor.any_conveyor
    for repeat in range(2):
        for i in range(state.awake_count):
            index = state.awake[i]
            if is_solved(state.body_nodes[index]):
                account = monitor.accounts[index]
                island = monitor.accounts[state.body_nodes[index].island]
                is_new = account.seen == 0 or account.seen != state.step - 1 or account.edited == state.step
                had_impact = state.ccd_sweeps[index].impact_step == state.step or state.body_nodes[index].pass_level > 0
                body = state.bodies[index]
                is_pushed = body.linear_drag < 0.0 or body.follow_strength > 0.0 or body.tone > 0.0
                if is_new or is_pushed or (repeat == 1 and any_driven and had_impact):
                    island.driven = state.step
                any_driven = any_driven or island.driven == state.step


@inline
def balance_energy(state: State, monitor: MonitorState, any_mover: bool) -> None:
    """Add this step's gain, Σ (ΔKE - m g · Δx) in J, to the balance."""
    _mark_driven(state, monitor, any_mover)
    gain, energy, most, top_gainer = 0.0, 0.0, 0.0, 0
    for i in range(state.awake_count):
        index = state.awake[i]
        body, account = state.bodies[index], monitor.accounts[index]
        if is_solved(state.body_nodes[index]):
            kinetic = _kinetic_energy(body)
            if monitor.accounts[state.body_nodes[index].island].driven != state.step:
                own = kinetic - account.kinetic - body.mass * dot(body.acceleration, body.center - account.center)
                gain += own
                if own > most:
                    most, top_gainer = own, state.serials[index]
            g = max(length(body.acceleration), body.size / ENERGY_WINDOW**2)
            energy += kinetic + body.mass * g * REST_ENERGY_HEIGHT * body.size
            account.center, account.kinetic, account.seen = body.center, kinetic, state.step

    monitor.balance, monitor.most_energy = monitor.balance + gain, max(monitor.most_energy, energy)
    if monitor.balance - monitor.trough > monitor.gained.value:
        monitor.gained.value = monitor.balance - monitor.trough
        if gain > monitor.sharpest:
            monitor.sharpest, monitor.gained.time = gain, state.time
            monitor.gained.bodies[0] = monitor.gained.bodies[1] = top_gainer
    monitor.crest = max(monitor.crest, monitor.balance)
    if state.time > monitor.window_end:
        monitor.trough, monitor.crest = min(monitor.trough, monitor.crest), monitor.balance
        monitor.window_end = state.time + ENERGY_WINDOW
