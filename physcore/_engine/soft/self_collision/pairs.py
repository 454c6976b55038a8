"""One pair of primitives, in float64: its closest points, and when its sweeps bring it too near."""

from __future__ import annotations

from math import inf

from ...runtime.decorators import inline, routine
from ...runtime.maths import length, unit
from ...runtime.vectors import Vec
from ...state import SelfContact, State
from .closest import Corners, Weights, advanced, blend, edge_edge_weights, separation_along, vertex_face_weights
from .groups import thickness_between

REST_FRACTION = 0.5  # of their distance in the mesh at rest: the most that two points of one body are kept apart
MIN_DISTANCE = 0.1  # of the thickness: a pair that comes nearer has collided
TOUCHING = 1e-3  # of the thickness: a pair that starts nearer has no side to keep to
EXACT = 1e-14  # for `edge_edge_weights`
MAX_ADVANCES = 24


@routine
def weights_at(corners: Corners, is_edges: bool, parallel: float) -> Weights:
    return edge_edge_weights(corners, parallel) if is_edges else vertex_face_weights(corners)


@inline
def set_weights(contact: SelfContact, weights: Weights) -> None:
    contact.weights[0], contact.weights[1], contact.weights[2], contact.weights[3] = weights


@inline
def bodies_of(state: State, contact: SelfContact) -> tuple[int, int]:
    return state.soft.particles[contact.particles[0]].soft, state.soft.particles[contact.particles[3]].soft


@inline
def rest_distance(state: State, contact: SelfContact, weights: Weights) -> float:
    """Between the same two points of the mesh at rest, or infinity if they are on two bodies."""
    particles, own = state.soft.particles, contact.particles
    one, other = bodies_of(state, contact)
    rest = Corners(particles[own[0]].rest, particles[own[1]].rest, particles[own[2]].rest, particles[own[3]].rest)
    return length(blend(rest, weights)) if one == other else inf


@inline
def thickness_of(state: State, contact: SelfContact, weights: Weights) -> float:
    one, other = bodies_of(state, contact)
    return min(thickness_between(state, one, other), REST_FRACTION * rest_distance(state, contact, weights))


@inline
def is_touching(state: State, contact: SelfContact, distance: float) -> bool:
    one, other = bodies_of(state, contact)
    return not distance > TOUCHING * thickness_between(state, one, other)


@inline
def swept_corners(state: State, contact: SelfContact) -> tuple[Corners, Corners]:
    """Their starts and their paths."""
    sweeps, own = state.soft.sweeps, contact.particles
    a, b, c, d = sweeps[own[0]], sweeps[own[1]], sweeps[own[2]], sweeps[own[3]]
    return Corners(a.start, b.start, c.start, d.start), Corners(a.path, b.path, c.path, d.path)


@routine
def first_approach(starts: Corners, paths: Corners, is_edges: bool, least: float) -> tuple[bool, Weights, Vec]:
    """Conservative advancement: whether straight paths bring a pair within `least`, and its weights and normal then.

    A pair that is already too near may slide, but must end no nearer, or many sweeps would crush it by degrees.
    """
    ends, weights, time = advanced(starts, paths, 1.0), weights_at(starts, is_edges, EXACT), 0.0
    apart = blend(starts, weights)
    least = min(least, length(apart) * (1.0 - TOUCHING))
    for _ in range(MAX_ADVANCES):
        distance, last = length(apart), separation_along(ends, unit(apart), is_edges)
        if last >= least:
            return False, weights, unit(apart)
        if time == 1.0 or distance < 0.75 * least:
            break
        time = 1.0 if last >= 0.5 * least else time + (1.0 - time) * (distance - 0.5 * least) / (distance - last)
        corners = advanced(starts, paths, time)
        weights = weights_at(corners, is_edges, EXACT)
        apart = blend(corners, weights)
    return True, weights, unit(apart)


@routine
def has_collided(state: State, contact: SelfContact) -> bool:
    """Along its particles' sweeps. A hit gets the weights and the normal that it had then."""
    starts, paths = swept_corners(state, contact)
    weights = weights_at(starts, contact.is_edges, EXACT)
    if is_touching(state, contact, length(blend(starts, weights))):
        return False
    contact.thickness = thickness_of(state, contact, weights)
    is_hit, weights, contact.normal = first_approach(starts, paths, contact.is_edges, MIN_DISTANCE * contact.thickness)
    set_weights(contact, weights)
    return is_hit
