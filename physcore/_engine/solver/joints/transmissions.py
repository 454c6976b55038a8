"""Gears and pulleys. They tie up to four bodies, so they fit no color, and are solved one by one after the joints."""

from __future__ import annotations

from math import inf, pi

from ...graph.joints import solved_end, transmission_end
from ...runtime.decorators import inline, kernel, routine
from ...runtime.intrinsics import lane_of
from ...runtime.maths import (
    clamp,
    conjugate,
    cross,
    dot,
    length,
    length_squared,
    matrix,
    nearest_whole,
    reciprocal,
    sqrt,
    swing,
    unit,
)
from ...runtime.records import WIDTH, Span
from ...runtime.vectors import ZERO
from ...state import HANGING, NONE, TURNING, JointBlock, State, Transmission, TransmissionSide, Velocity
from ..constraints import inverse_inertia_at, soft_constraint
from .angles import twist_angle
from .drives import winch_time
from .prepare import pose_joint
from .solve import MAX_BIAS

LEAST_SPAN = 0.25  # sizes from its pulley, at which an anchor stops


@inline
def block_of(state: State, transmission: Transmission) -> JointBlock:
    """Its joint's lane."""
    index, lane = divmod(state.joints[transmission.joint].lane, WIDTH)
    return lane_of(state.joint_blocks[index], lane)


@inline
def side_speed(side: TransmissionSide, velocities: Span[Velocity]) -> float:
    a, b = velocities[side.slots[0]], velocities[side.slots[1]]
    angular = dot(side.angular_b, b.angular) - dot(side.angular_a, a.angular)
    return dot(side.linear, b.linear - a.linear) + angular + side.curvature


@inline
def speed(transmission: Transmission, velocities: Span[Velocity]) -> float:
    """The rate of its error."""
    one, other = transmission.sides[0], transmission.sides[1]
    return one.factor * side_speed(one, velocities) + other.factor * side_speed(other, velocities)


@inline
def bias(state: State, transmission: Transmission, rate: float) -> float:
    """It undoes the error at that rate, in 1/s. A slack rope may run until it is taut."""
    side, winch = transmission.sides[1], block_of(state, transmission).pose.winch_speed
    if transmission.is_rope and transmission.error < 0.0:
        return transmission.error / state.substep - winch
    fastest = MAX_BIAS * (1.0 if side.motion == TURNING else side.pose.length)
    return clamp(rate * transmission.error, -fastest, fastest) - winch


@inline
def stop_bias(state: State, side: TransmissionSide, rate: float) -> float:
    """The same for a body that nears its pulley."""
    return side.gap / state.substep if side.gap > 0.0 else rate * side.gap


@inline
def max_friction_impulse(state: State, transmission: Transmission) -> float:
    """A slack rope has none."""
    pull = abs(transmission.impulse * transmission.sides[1].factor) if transmission.is_rope else inf
    return min(transmission.friction * state.substep, pull)


@inline
def set_impulses(state: State, transmission: Transmission, impulse: float, friction: float) -> None:
    """They also go to its joint, which reports them, breaks under them and keeps them for the next pass."""
    block, side = block_of(state, transmission), transmission.sides[1]
    transmission.impulse, transmission.friction_impulse = impulse, friction
    block.load.tension, block.load.drag = impulse / state.substep, friction / state.substep
    block.load.stop_a = transmission.sides[0].stop_impulse / state.substep
    block.load.stop_b = side.stop_impulse / state.substep
    total = side.factor * impulse + friction + side.stop_impulse
    block.transmitted, block.transmitted_angular = (
        side.linear * total,
        side.angular_b * (total * (side.motion == TURNING)),
    )


@routine
def _push(state: State, side: TransmissionSide, impulse: float) -> None:
    for end in range(2):
        slot, signed = side.slots[end], impulse if end else -impulse
        if slot >= state.first_dynamic_slot:
            velocity, inverse_mass = state.velocities[slot], state.inverse_masses[slot]
            mobility = inverse_inertia_at(inverse_mass, state.delta_poses[slot].turn)
            velocity.linear += inverse_mass.linear * side.linear * signed
            velocity.angular += mobility * (side.angular_b if end else side.angular_a) * signed


@inline
def _apply(state: State, transmission: Transmission, impulse: float, friction: float) -> None:
    _push(state, transmission.sides[0], transmission.sides[0].factor * impulse)
    _push(state, transmission.sides[1], transmission.sides[1].factor * impulse + friction)


@inline
def _apply_all(state: State, transmission: Transmission, share: float) -> None:
    _apply(state, transmission, transmission.impulse * share, transmission.friction_impulse * share)
    for i in range(2 * transmission.is_rope):
        _push(state, transmission.sides[i], transmission.sides[i].stop_impulse * share)


@routine
def _linearize(state: State, side: TransmissionSide) -> float:
    """Returns its value, in m or rad."""
    pose, at_a, at_b = side.pose, state.delta_poses[side.slots[0]], state.delta_poses[side.slots[1]]
    frame, side.curvature = at_a.turn * pose.frame_a, 0.0
    axis = matrix(frame).x
    if side.motion == TURNING:
        side.linear, side.angular_a, side.angular_b = ZERO, axis, axis
        return twist_angle(conjugate(frame) * (at_b.turn * pose.frame_b))
    swing_a, swing_b = swing(at_a.turn, pose.arm_a), swing(at_b.turn, pose.arm_b)
    gap, arm = pose.gap + (at_b.offset - at_a.offset) + (swing_b - swing_a), pose.arm_b + swing_b
    if side.motion == HANGING:  # A is the world
        b, axis = state.free_velocities[side.slots[1]], unit(gap)
        sideways = length_squared(cross(b.linear + cross(b.angular, arm), axis))
        centripetal = sideways * reciprocal(max(length(gap), sqrt(sideways) * state.substep))
        side.curvature = 0.5 * state.substep * (centripetal + dot(cross(b.angular, cross(b.angular, arm)), axis))
    side.linear, side.angular_a, side.angular_b = axis, cross(pose.arm_a + swing_a + gap, axis), cross(arm, axis)
    return dot(gap, axis)


@inline
def _prepare(state: State, transmission: Transmission) -> None:
    """The warm start is the last pass's force × h."""
    for i in range(2):
        side = transmission.sides[i]
        pose_joint(state, side.joint, side.pose)
        for end in range(2):
            body = transmission_end(state, transmission, 2 * i + end)
            side.slots[end] = 0 if body == NONE else state.body_nodes[body].slot
    load = block_of(state, transmission).load
    transmission.impulse = load.tension * state.substep if load.age else 0.0
    transmission.friction_impulse = load.drag * state.substep if load.age else 0.0
    for i in range(2):
        force = load.stop_b if i else load.stop_a
        transmission.sides[i].stop_impulse = force * state.substep if load.age and transmission.is_rope else 0.0


@inline
def _travel(side: TransmissionSide, before: float, now: float) -> float:
    turns = nearest_whole((now - before) / (2.0 * pi)) if side.motion == TURNING else 0.0
    return side.factor * (now - before - 2.0 * pi * turns)


@inline
def _least_span(state: State, side: TransmissionSide) -> float:
    return LEAST_SPAN * state.bodies[side.joint.bodies[1]].size


@inline
def _measure(state: State, transmission: Transmission) -> None:
    """A gear's error is summed from its sides' travels, so that it can be engaged, or change its ratio, in any pose."""
    load, one, other = block_of(state, transmission).load, transmission.sides[0], transmission.sides[1]
    a, b = _linearize(state, one), _linearize(state, other)
    if transmission.is_rope:
        paid_out = transmission.length + block_of(state, transmission).pose.winch_speed * winch_time(state)
        transmission.error = one.factor * a + other.factor * b - paid_out
        one.gap, other.gap = a - _least_span(state, one), b - _least_span(state, other)
        return
    old_a, old_b, load.phase_a, load.phase_b = load.phase_a, load.phase_b, a, b
    slip = load.slip + _travel(one, old_a, load.phase_a) + _travel(other, old_b, load.phase_b)
    transmission.error = load.slip = 0.0 if state.is_first_substep and not load.age else slip


@inline
def _is_due(state: State, transmission: Transmission) -> bool:
    return state.body_nodes[solved_end(state, state.joints[transmission.joint])].substep_level == state.substep_group


@kernel
def linearize_transmissions(state: State, begin: int, end: int, worker: int) -> None:
    """Find the Jacobians at the present poses, and move the warm start to them."""
    for i in range(begin, end):
        transmission = state.transmissions[state.awake_transmissions[i]]
        if not _is_due(state, transmission):
            continue
        if state.is_first_substep:
            _prepare(state, transmission)
        if not state.is_full_warm_start:
            _apply_all(state, transmission, -1.0)
        _measure(state, transmission)
        block = block_of(state, transmission)
        most = block.max_angular_impulse if transmission.sides[1].motion == TURNING else block.max_impulse
        most, is_whole = most / abs(transmission.sides[1].factor), block.load.is_broken <= 0.0
        transmission.impulse = clamp(transmission.impulse, -most, most) * is_whole
        transmission.friction_impulse *= is_whole
        for k in range(2):
            transmission.sides[k].stop_impulse *= is_whole
        _apply_all(state, transmission, 1.0)


@routine
def _inverse_mass(state: State, transmission: Transmission, first: float, second: float) -> float:
    """J M⁻¹ Jᵀ of the row with those factors for its sides, which may share a body."""
    total = 0.0
    for i in range(4):
        for k in range(4):
            one, other = transmission.sides[i >> 1], transmission.sides[k >> 1]
            slot = one.slots[i & 1]
            if slot == other.slots[k & 1] and slot >= state.first_dynamic_slot:
                inverse_mass = state.inverse_masses[slot]
                mobility = inverse_inertia_at(inverse_mass, state.delta_poses[slot].turn)
                left, right = one.angular_b if i & 1 else one.angular_a, other.angular_b if k & 1 else other.angular_a
                both = dot(one.linear, inverse_mass.linear * other.linear) + dot(left, mobility * right)
                weight = (second if i >> 1 else first) * (second if k >> 1 else first)
                total += weight * (both if i & 1 == k & 1 else -both)
    return total


@inline
def _sweep(state: State, transmission: Transmission) -> None:
    one, other = transmission.sides[0], transmission.sides[1]
    limit, old = max_friction_impulse(state, transmission), transmission.friction_impulse
    slip = side_speed(other, state.velocities)
    friction = clamp(old - slip * reciprocal(_inverse_mass(state, transmission, 0.0, 1.0)), -limit, limit)
    _apply(state, transmission, 0.0, friction - old)
    rate, softness = soft_constraint(2.0 * pi * state.tuning.joint_frequency, state.tuning.joint_damping, state.substep)
    rate = 0.0 if state.is_relaxing else rate
    softness = 0.0 if state.is_relaxing or (transmission.is_rope and transmission.error < 0.0) else softness
    excess, old = speed(transmission, state.velocities) + bias(state, transmission, rate), transmission.impulse
    impulse = (1.0 - softness) * (
        old - excess * reciprocal(_inverse_mass(state, transmission, one.factor, other.factor))
    )
    impulse = min(impulse, 0.0) if transmission.is_rope else impulse
    _apply(state, transmission, impulse - old, 0.0)
    for i in range(2 * transmission.is_rope):
        side, mass = transmission.sides[i], reciprocal(_inverse_mass(state, transmission, 1.0 - i, 1.0 * i))
        closing = side_speed(side, state.velocities) + stop_bias(state, side, rate)
        change = max(-mass * closing, -side.stop_impulse)
        side.stop_impulse += change
        _push(state, side, change)
    set_impulses(state, transmission, impulse, friction)


@kernel
def solve_transmissions(state: State, begin: int, end: int, worker: int) -> None:
    """One sweep, with bias unless `is_relaxing`."""
    for i in range(begin, end):
        transmission = state.transmissions[state.awake_transmissions[i]]
        if _is_due(state, transmission) and block_of(state, transmission).load.is_broken <= 0.0:
            _sweep(state, transmission)
