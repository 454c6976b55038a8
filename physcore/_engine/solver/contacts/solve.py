"""The sweeps over contact blocks. Each job covers blocks of one colour."""

from __future__ import annotations

from ...runtime.jit import inline, kernel
from ...runtime.lanes import bits, gather, scatter
from ...runtime.maths import HUGE, TINY, clamp, cross, dot, imaginary, maximum, minimum, shortened, splat, sqrt, where
from ...runtime.vectors import Vec
from ...state import BlockPoint, ContactBlock, DeltaPose, State, Velocity
from .blocks import FOR_PUSH, FOR_RELAX, block_of, fetch_block

DEEPEST_DENT = 10.0  # slops; past it a struck contact is firm again, or a steady press would creep through


@inline
def apply_impulse(block: ContactBlock, a: Velocity, b: Velocity, anchor_a: Vec, anchor_b: Vec, impulse: Vec) -> None:
    a.linear -= block.linear_a * impulse
    a.angular -= block.angular_a * cross(anchor_a, impulse)
    b.linear += block.linear_b * impulse
    b.angular += block.angular_b * cross(anchor_b, impulse)


@inline
def apply_normal(block: ContactBlock, point: BlockPoint, a: Velocity, b: Velocity, impulse: float) -> None:
    """The same along the normal, grouped so that little waits for the impulse's value."""
    n = block.normal
    a.linear -= block.linear_a * n * impulse
    a.angular -= block.angular_a * cross(point.anchor_a, n) * impulse
    b.linear += block.linear_b * n * impulse
    b.angular += block.angular_b * cross(point.anchor_b, n) * impulse


@inline
def apply_turn(block: ContactBlock, a: Velocity, b: Velocity, impulse: Vec) -> None:
    a.angular -= block.angular_a * impulse
    b.angular += block.angular_b * impulse


@inline
def normal_speed(block: ContactBlock, point: BlockPoint, a: Velocity, b: Velocity) -> float:
    n = block.normal
    return (dot(n, b.linear - a.linear) + block.swell) + (
        dot(cross(point.anchor_b, n), b.angular) - dot(cross(point.anchor_a, n), a.angular)
    )


@inline
def separation(block: ContactBlock, point: BlockPoint, a: DeltaPose, b: DeltaPose) -> float:
    """To first order in the turns, like the impulses. So a ball's spin, however fast, opens no gap."""
    n = block.normal
    turn_a, turn_b = imaginary(a.turn) * a.arc, imaginary(b.turn) * b.arc
    turning = dot(cross(point.anchor_b, n), turn_b) - dot(cross(point.anchor_a, n), turn_a)
    return point.separation + dot(n, b.offset - a.offset) + turning


@inline
def slide(
    block: ContactBlock, a: Velocity, b: Velocity, old_u: float, old_v: float, limit: float
) -> tuple[float, float]:
    """Solve sliding friction within a disc of radius `limit`, and return the new impulses.

    The coupled solution stops the slip at once, but if it is cut to the disc it does not oppose the slip.
    A slipping contact therefore takes a step with one mass for both directions.
    """
    u, v = block.tangent, cross(block.normal, block.tangent)
    slip = b.linear + cross(b.angular, block.center_b) - a.linear - cross(a.angular, block.center_a)
    slip_u, slip_v = dot(slip, u) + block.surface_u, dot(slip, v) + block.surface_v
    stuck_u = old_u - (block.slide_uu * slip_u + block.slide_uv * slip_v)
    stuck_v = old_v - (block.slide_uv * slip_u + block.slide_vv * slip_v)
    loose_u, loose_v = old_u - block.slide_mass * slip_u, old_v - block.slide_mass * slip_v
    cut = minimum(limit / (sqrt(loose_u * loose_u + loose_v * loose_v) + TINY), 1.0)
    sticks = stuck_u * stuck_u + stuck_v * stuck_v < limit * limit
    new_u, new_v = where(sticks, stuck_u, loose_u * cut), where(sticks, stuck_v, loose_v * cut)
    apply_impulse(block, a, b, block.center_a, block.center_b, u * (new_u - old_u) + v * (new_v - old_v))
    return new_u, new_v


@inline
def _accumulate(block: ContactBlock, point: BlockPoint, a: Velocity, b: Velocity, speed: float, change: float) -> None:
    total = clamp(point.impulse + change, 0.0, block.most_impulse)
    apply_normal(block, point, a, b, total - point.impulse)
    point.impulse, block.speed = total, maximum(block.speed, where(total > 0.0, -speed, 0.0))


@kernel
def warm_start(state: State, begin: int, end: int, worker: int) -> None:
    for index in range(begin, end):
        fetch_block(state, index + 1, FOR_RELAX)
        block, seats = block_of(state, index)
        a, b = gather(state.velocities, seats.a), gather(state.velocities, seats.b)
        for i in range(seats.form):
            apply_normal(block, block.points[i], a, b, block.points[i].impulse)
        friction = block.tangent * block.slide_u + cross(block.normal, block.tangent) * block.slide_v
        apply_impulse(block, a, b, block.center_a, block.center_b, friction)
        apply_turn(block, a, b, block.normal * block.twist + block.roll)
        scatter(state.velocities, seats.a, a, state.first_dynamic_slot)
        scatter(state.velocities, seats.b, b, state.first_dynamic_slot)


@kernel
def solve_biased(state: State, begin: int, end: int, worker: int) -> None:
    """Before positions move: let gaps close and no more, and push overlaps apart with a soft spring."""
    per_second = 1.0 / state.substep
    for index in range(begin, end):
        fetch_block(state, index + 1, FOR_PUSH)
        block, seats = block_of(state, index)
        a, b = gather(state.velocities, seats.a), gather(state.velocities, seats.b)
        shift_a, shift_b = gather(state.delta_poses, seats.a), gather(state.delta_poses, seats.b)
        for i in range(seats.form):
            point = block.points[i]
            gap = separation(block, point, shift_a, shift_b)
            is_struck = (block.speed > block.hard_speed) & (gap > -DEEPEST_DENT * block.slop)
            give = where(gap > 0.0, 0.0, where(is_struck, block.gentle_impulse_scale, block.impulse_scale))
            limit = where(is_struck, block.gentle_limit, block.push_limit)
            bias = where(gap > 0.0, gap * per_second, maximum((1.0 - give) * block.bias_rate * gap, -limit))
            speed = normal_speed(block, point, a, b)
            _accumulate(
                block, point, a, b, speed, -point.effective_mass * ((1.0 - give) * speed + bias) - give * point.impulse
            )
        scatter(state.velocities, seats.a, a, state.first_dynamic_slot)
        scatter(state.velocities, seats.b, b, state.first_dynamic_slot)


@kernel
def relax(state: State, begin: int, end: int, worker: int) -> None:
    """After they have moved: take back the speed that pushing gave, and apply friction."""
    per_second = 1.0 / state.substep
    for index in range(begin, end):
        fetch_block(state, index + 1, FOR_RELAX)
        block, seats = block_of(state, index)
        a, b = gather(state.velocities, seats.a), gather(state.velocities, seats.b)
        shift_a, shift_b = gather(state.delta_poses, seats.a), gather(state.delta_poses, seats.b)
        load, moment, nearest = splat(0.0), splat(0.0), splat(HUGE)
        for i in range(seats.form):
            point = block.points[i]
            point.separation += block.swell * state.substep  # a deforming surface has moved too
            gap = maximum(separation(block, point, shift_a, shift_b), 0.0)
            speed = normal_speed(block, point, a, b)
            is_coming = (speed < -block.bounce_speed) & (point.impulse <= -0.05 * point.effective_mass * speed)
            is_ahead = is_coming & (
                gap + block.restitution + block.lands > 0.0
            )  # an impact for a later substep to meet in full
            _accumulate(
                block, point, a, b, speed, where(is_ahead, 0.0, -point.effective_mass * (speed + gap * per_second))
            )
            nearest = minimum(nearest, gap)
            load += point.impulse
            moment += point.impulse * point.lever
        if seats.form > 1:
            limit = block.friction * moment
            twist = clamp(block.twist - block.twist_mass * dot(block.normal, b.angular - a.angular), -limit, limit)
            apply_turn(block, a, b, block.normal * (twist - block.twist))
            block.twist = twist
        if bits(block.rolling > 0.0):
            roll = shortened(block.roll - (b.angular - a.angular) * block.roll_mass, block.rolling * load)
            apply_turn(block, a, b, roll - block.roll)
            block.roll = roll
        block.impulse, block.gap = block.impulse + load, nearest
        block.slide_u, block.slide_v = slide(block, a, b, block.slide_u, block.slide_v, block.friction * load)
        scatter(state.velocities, seats.a, a, state.first_dynamic_slot)
        scatter(state.velocities, seats.b, b, state.first_dynamic_slot)
