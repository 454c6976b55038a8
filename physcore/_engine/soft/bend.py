"""Bending: an XPBD constraint on the dihedral angle at each edge between two faces, with Bridson's gradient.

Cloth bends far more easily than it stretches, so hinges are solved only every few substeps, and their forces held. They
are solved by Jacobi iteration with mass splitting: all see the same velocities, and a share of each mass.
"""

from __future__ import annotations

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import gather
from ..runtime.maths import TINY, clamp, cross, dot, length, length_squared, maximum, minimum, reciprocal, sqrt
from ..runtime.vectors import Vec
from ..state import Hinge, State
from .rows import add_forces, owner_of

MAX_STIFFNESS = 0.6  # k w H², with w the inverse effective mass and H the interval; a stiffer hinge is softened
MAX_BEND_PHASE = 0.6  # ω H, in rad, of a stiff hinge
MAX_BEND_INTERVAL = 8  # substeps; forces that are held for longer feed the fast waves in a taut sheet
MIN_HEIGHT = 1e-3  # of the spacing: the least that an edge's length or a face's height counts as


@inline
def _angle_error(hinge: Hinge, axis: Vec, left: Vec, right: Vec) -> float:
    """2 sin(θ / 2), for the angle θ from rest. It needs no trigonometry."""
    sine, cosine = dot(cross(right, left), axis), dot(left, right)
    error_sine = sine * hinge.rest_cosine - cosine * hinge.rest_sine
    error_cosine = cosine * hinge.rest_cosine + sine * hinge.rest_sine
    return clamp(error_sine / sqrt(maximum(0.5 + 0.5 * error_cosine, 1e-6)), -2.0, 2.0)


@kernel
def solve_hinges(state: State, begin: int, end: int, worker: int) -> None:
    """τ ← τ − (τ + k (θ + T dθ/dt)) / (1 + k w H T), with T = H + damping_time. Each particle gets τ ∇θ."""
    world = state.soft
    soft = owner_of(state, world.hinge_ends[begin].a[0])
    interval, min_height = soft.bend_interval * state.substep, MIN_HEIGHT * soft.spacing
    for index in range(begin, end):
        ends, hinge = world.hinge_ends[index], world.hinges[index]
        a, b = gather(world.samples, ends.a), gather(world.samples, ends.b)
        left, right = gather(world.samples, ends.left), gather(world.samples, ends.right)
        edge, to_left, to_right = b.position - a.position, left.position - a.position, right.position - a.position
        per_length = 1.0 / maximum(length(edge), min_height)
        axis = edge * per_length
        up_left, up_right = cross(axis, to_left), cross(to_right, axis)
        per_left, per_right = 1.0 / maximum(length(up_left), min_height), 1.0 / maximum(length(up_right), min_height)
        up_left, up_right = up_left * per_left, up_right * per_right

        on_left, on_right = up_left * per_left, up_right * per_right  # the angle's gradient
        on_b = (on_left * dot(to_left, axis) + on_right * dot(to_right, axis)) * -per_length
        on_a = -(on_left + on_right + on_b)
        rate = dot(on_a, a.velocity) + dot(on_b, b.velocity) + dot(on_left, left.velocity)
        rate += dot(on_right, right.velocity)
        inverse_mass = length_squared(on_a) * a.inverse_mass + length_squared(on_b) * b.inverse_mass
        inverse_mass += length_squared(on_left) * left.inverse_mass + length_squared(on_right) * right.inverse_mass

        stable = reciprocal(inverse_mass + TINY) * (MAX_STIFFNESS / interval**2)
        stiffness = minimum(hinge.stiffness_scale * soft.bend_stiffness, stable)
        held, horizon = hinge.new_torque if world.substep else hinge.torque, interval + soft.damping_time
        error = _angle_error(hinge, axis, up_left, up_right) + rate * horizon
        torque = held - (held + stiffness * error) / (1.0 + stiffness * inverse_mass * (interval * horizon))
        hinge.new_torque, hinge.stiffness = torque, stiffness
        add_forces(state, ends.a, on_a * torque)
        add_forces(state, ends.b, on_b * torque)
        add_forces(state, ends.left, on_left * torque)
        add_forces(state, ends.right, on_right * torque)
