"""Bending: an XPBD constraint on the angle at each edge between two faces.

Cloth bends far more easily than it stretches, so hinges are solved only every few substeps, and their forces held.
All see the same velocities, and each takes a particle to have only a share of its mass.
"""

from __future__ import annotations

from ..runtime.jit import inline, kernel
from ..runtime.lanes import gather, scatter_front
from ..runtime.maths import TINY, clamp, cross, dot, length, length_squared, maximum, minimum, reciprocal, sqrt
from ..runtime.records import WIDTH, Span
from ..runtime.vectors import Vec
from ..state import Hinge, State
from .rows import owner_of

STIFFEST = 0.6  # stiffness x mobility x interval²
BENDIEST = 0.6  # rad that a stiff one may swing through in that interval
LONGEST_INTERVAL = 8  # substeps; forces that are held for longer feed the fast waves in a taut sheet
THINNEST = 1e-3  # spacings: a face counts as at least this high


@inline
def _error(hinge: Hinge, axis: Vec, left: Vec, right: Vec) -> float:
    """Twice the sine of half of it, which needs no trigonometry."""
    sine, cosine = dot(cross(right, left), axis), dot(left, right)
    off, on = sine * hinge.cosine - cosine * hinge.sine, cosine * hinge.cosine + sine * hinge.sine
    return clamp(off / sqrt(maximum(0.5 + 0.5 * on, 1e-6)), -2.0, 2.0)


@inline
def _add(state: State, particles: Span[int], force: Vec) -> None:
    total = gather(state.soft.bends, particles)
    total.value += force
    scatter_front(state.soft.bends, particles, total, WIDTH)


@kernel
def bend(state: State, begin: int, end: int, worker: int) -> None:
    world = state.soft
    soft = owner_of(state, world.hinge_ends[begin].a[0])
    interval, least = soft.bend_interval * state.substep, THINNEST * soft.spacing
    for index in range(begin, end):
        ends, hinge = world.hinge_ends[index], world.hinges[index]
        a, b = gather(world.samples, ends.a), gather(world.samples, ends.b)
        left, right = gather(world.samples, ends.left), gather(world.samples, ends.right)
        per_length = 1.0 / maximum(length(b.place - a.place), least)
        axis, to_left, to_right = (b.place - a.place) * per_length, left.place - a.place, right.place - a.place
        up_left, up_right = cross(axis, to_left), cross(to_right, axis)
        per_left, per_right = 1.0 / maximum(length(up_left), least), 1.0 / maximum(length(up_right), least)
        up_left, up_right = up_left * per_left, up_right * per_right

        on_left, on_right = up_left * per_left, up_right * per_right  # the angle's gradient
        on_b = (on_left * dot(to_left, axis) + on_right * dot(to_right, axis)) * -per_length
        on_a = -(on_left + on_right + on_b)
        rate = (
            dot(on_a, a.velocity) + dot(on_b, b.velocity) + dot(on_left, left.velocity) + dot(on_right, right.velocity)
        )
        mobility = length_squared(on_a) * a.inverse_mass + length_squared(on_b) * b.inverse_mass
        mobility += length_squared(on_left) * left.inverse_mass + length_squared(on_right) * right.inverse_mass

        stiffness = minimum(hinge.breadth * soft.bending, reciprocal(mobility + TINY) * (STIFFEST / interval**2))
        held, lead = hinge.new_torque if world.substep else hinge.torque, interval + soft.lag
        error = _error(hinge, axis, up_left, up_right) + rate * lead
        torque = held - (held + stiffness * error) / (1.0 + stiffness * mobility * (interval * lead))
        hinge.new_torque = torque
        _add(state, ends.a, on_a * torque)
        _add(state, ends.b, on_b * torque)
        _add(state, ends.left, on_left * torque)
        _add(state, ends.right, on_right * torque)
