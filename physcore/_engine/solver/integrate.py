"""Semi-implicit Euler, for eight bodies at a time."""

from __future__ import annotations

from math import pi

from ..runtime.decorators import inline, kernel
from ..runtime.intrinsics import bits, gather, scatter
from ..runtime.maths import (
    arctangent,
    cross,
    dot,
    imaginary,
    length,
    matrix,
    reciprocal,
    shortened,
    solve,
    splat,
    sqrt,
    transposed,
    turned,
    where,
)
from ..runtime.records import WIDTH
from ..runtime.vectors import ZERO, Mat, Quat, Sym, Vec
from ..state import State


@inline
def _gyroscopic_step(spin: Vec, rotation: Quat, inertia: Sym, h: float) -> Vec:
    """Euler's equations, I ω' = -ω × I ω: one Newton step of the midpoint rule, rescaled to keep the energy."""
    axes = matrix(rotation)
    w = transposed(axes) * spin
    momentum = inertia * w
    x, y, z = splat(Vec(1.0, 0.0, 0.0)), splat(Vec(0.0, 1.0, 0.0)), splat(Vec(0.0, 0.0, 1.0))
    along_x, along_y, along_z = inertia * x, inertia * y, inertia * z
    jacobian = Mat(
        along_x + (cross(w, along_x) - cross(momentum, x)) * (0.5 * h),
        along_y + (cross(w, along_y) - cross(momentum, y)) * (0.5 * h),
        along_z + (cross(w, along_z) - cross(momentum, z)) * (0.5 * h),
    )
    after = w - solve(jacobian, cross(w, momentum) * h)
    energy = dot(after, inertia * after)
    return where(energy > 1e-20, axes * after * sqrt(dot(w, momentum) * reciprocal(energy)), spin)


@kernel
def integrate_velocities(state: State, begin: int, end: int, worker: int) -> None:
    """Apply forces, damping and the gyroscopic term, and the warm start too.

    A contact's Jacobian is fixed for the step, so applying all of the last substep's impulses again changes a body's
    velocity just as they did then. That is one subtraction here, not a sweep of the contacts.

    A jointed body takes the gyroscopic term between two halves of its other torques, or a gyroscope would droop.
    """
    for block in range(begin, end):
        first = WIDTH * block
        velocity, free = gather(state.velocities, first), gather(state.free_velocities, first)
        forces = gather(state.body_forces, first)
        linear_carry, angular_carry = velocity.linear - free.linear, velocity.angular - free.angular
        spin = velocity.angular
        if bits(forces.inertia.xx > 0.0):
            rotation = gather(state.delta_poses, first).turn * forces.rotation
            held = forces.held_spin if state.is_first_substep else angular_carry
            half = where(forces.is_jointed * forces.inertia.xx > 0.0, (held + forces.angular_delta) * 0.5, ZERO)
            spin = _gyroscopic_step(spin + half, rotation, forces.inertia, state.substep) - half
        if state.is_full_warm_start:
            linear_carry = angular_carry = splat(ZERO)
        free.linear = shortened(velocity.linear * forces.linear_decay + forces.linear_delta, state.tuning.max_speed)
        free.angular = shortened(spin * forces.angular_decay + forces.angular_delta, state.tuning.max_spin)
        velocity.linear, velocity.angular = free.linear + linear_carry, free.angular + angular_carry
        scatter(state.velocities, first, velocity, 0)
        scatter(state.free_velocities, first, free, 0)


@inline
def _rotation_vector(turn: Quat) -> Vec:
    """Of up to a full turn."""
    sine = length(imaginary(turn))
    if not bits(sine > 1e-3):
        return imaginary(turn) * 2.0
    half = arctangent(sine, abs(turn.w))
    return imaginary(turn) * where(sine > 1e-3, 2.0 * where(turn.w < 0.0, pi - half, half) / sine, 2.0)


@kernel
def integrate_positions(state: State, begin: int, end: int, worker: int) -> None:
    """Advance the delta poses: x += h v, and q = exp(h ω) q.

    A round body's contacts stay under it, so its angle is Σ ω h. A corner comes round again, so any other's wraps.
    """
    for block in range(begin, end):
        velocity, delta = gather(state.velocities, WIDTH * block), gather(state.delta_poses, WIDTH * block)
        delta.offset += velocity.linear * state.substep
        delta.turn = turned(delta.turn, velocity.angular * state.substep)
        rolled = delta.angle + velocity.angular * state.substep
        delta.angle = where(delta.rolls > 0.0, rolled, _rotation_vector(delta.turn))
        scatter(state.delta_poses, WIDTH * block, delta, 0)
