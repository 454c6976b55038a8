"""The sweeps over contact blocks. Each job covers blocks of one color."""

from __future__ import annotations

from ...runtime.decorators import inline, kernel
from ...runtime.intrinsics import bits, gather
from ...runtime.maths import HUGE, TINY, clamp, cross, dot, maximum, minimum, shortened, splat, sqrt, where
from ...state import BlockPoint, ContactBlock, State, Velocity
from ..constraints import store_velocities
from .balance import balance
from .blocks import FOR_BIASED, FOR_RELAX, block_of, prefetch_block
from .jacobians import apply_angular, apply_impulse, apply_normal, friction_impulse, normal_speed, separation

MAX_IMPACT_DEPTH = 10.0  # slops; past it a contact under impact is firm again, or a steady press creeps through
UNSTOPPED = 0.05  # of the impulse that would stop an approach: with no more, the impact has yet to happen


@inline
def solve_friction(
    block: ContactBlock,
    a: Velocity,
    b: Velocity,
    old_u: float,
    old_v: float,
    limit: float,
    since_middle: float,
    share: float,
) -> tuple[float, float]:
    """Coulomb friction: solve both tangents within a disc of radius `limit`, and return the new impulses.

    The coupled solution stops the slip at once, but if it is clamped to the disc it does not oppose the slip. A
    slipping contact therefore takes a step with one effective mass for both directions. With a `share` of 0 it only
    clamps.
    """
    u, v = block.tangent, cross(block.normal, block.tangent)
    slip = b.linear + cross(b.angular, block.center_b) - a.linear - cross(a.angular, block.center_a)
    slip_u = share * (dot(slip, u) + (block.surface_u + block.carried_u * since_middle))
    slip_v = share * (dot(slip, v) + (block.surface_v + block.carried_v * since_middle))
    stuck_u = old_u - (block.tangent_mass_uu * slip_u + block.tangent_mass_uv * slip_v)
    stuck_v = old_v - (block.tangent_mass_uv * slip_u + block.tangent_mass_vv * slip_v)
    sliding_u, sliding_v = old_u - block.slide_mass * slip_u, old_v - block.slide_mass * slip_v
    cut = minimum(limit / (sqrt(sliding_u * sliding_u + sliding_v * sliding_v) + TINY), 1.0)
    sticks = stuck_u * stuck_u + stuck_v * stuck_v < limit * limit
    new_u, new_v = where(sticks, stuck_u, sliding_u * cut), where(sticks, stuck_v, sliding_v * cut)
    apply_impulse(block, a, b, block.center_a, block.center_b, u * (new_u - old_u) + v * (new_v - old_v))
    return new_u, new_v


@inline
def _accumulate(block: ContactBlock, point: BlockPoint, a: Velocity, b: Velocity, speed: float, change: float) -> None:
    """Clamp the accumulated impulse, not its change, so that a later sweep can take some back."""
    total = clamp(point.impulse + change, 0.0, block.max_impulse)
    apply_normal(block, point, a, b, total - point.impulse)
    point.impulse, block.speed = total, maximum(block.speed, where(total > 0.0, -speed, 0.0))


@inline
def is_ahead(block: ContactBlock, point: BlockPoint, speed: float, gap: float) -> bool:
    """Whether an impact is yet to happen. Relaxing leaves it whole to a later substep."""
    is_coming = (speed < -block.bounce_speed) & (point.impulse <= -UNSTOPPED * point.effective_mass * speed)
    return is_coming & (gap + block.restitution + block.is_landing > 0.0)


@kernel
def warm_start(state: State, begin: int, end: int, worker: int) -> None:
    """Apply the accumulated impulses. Most substeps get the same from `integrate_velocities`, without a sweep."""
    for index in range(begin, end):
        prefetch_block(state, index + 1, FOR_RELAX)
        block, indices = block_of(state, index)
        a, b = gather(state.velocities, indices.a), gather(state.velocities, indices.b)
        for i in range(indices.form):
            apply_normal(block, block.points[i], a, b, block.points[i].impulse)
        apply_impulse(block, a, b, block.center_a, block.center_b, friction_impulse(block))
        apply_angular(block, a, b, block.normal * block.twist + block.rolling_impulse)
        store_velocities(state, indices, a, b)


@kernel
def solve_biased(state: State, begin: int, end: int, worker: int) -> None:
    """The normal solve, before positions move.

    A speculative contact with a gap s > 0 may close at s / h. An overlap is a `soft_constraint`, with its bias capped.
    """
    per_second = 1.0 / state.substep
    for index in range(begin, end):
        prefetch_block(state, index + 1, FOR_BIASED)
        block, indices = block_of(state, index)
        a, b = gather(state.velocities, indices.a), gather(state.velocities, indices.b)
        delta_a, delta_b = gather(state.delta_poses, indices.a), gather(state.delta_poses, indices.b)
        for i in range(indices.form):
            point = block.points[i]
            gap = separation(block, point, delta_a, delta_b)
            is_impact = (block.speed > block.impact_threshold) & (gap > -MAX_IMPACT_DEPTH * block.slop)
            softness = where(gap > 0.0, 0.0, where(is_impact, block.gentle_impulse_scale, block.impulse_scale))
            limit = where(is_impact, block.gentle_push_speed, block.max_push_speed)
            bias = where(gap > 0.0, gap * per_second, maximum((1.0 - softness) * block.bias_rate * gap, -limit))
            speed = normal_speed(block, point, a, b)
            change = -point.effective_mass * ((1.0 - softness) * speed + bias) - softness * point.impulse
            _accumulate(block, point, a, b, speed, change)
        store_velocities(state, indices, a, b)


@kernel
def relax(state: State, begin: int, end: int, worker: int) -> None:
    """After positions move: solve the normals rigidly, which takes back the speed that the bias gave, then friction.

    Sliding is limited to μ Σ λ, twisting to μ Σ λ r about the friction centre, and rolling to its coefficient × Σ λ.
    """
    per_second = 1.0 / state.substep
    for index in range(begin, end):
        prefetch_block(state, index + 1, FOR_RELAX)
        block, indices = block_of(state, index)
        a, b = gather(state.velocities, indices.a), gather(state.velocities, indices.b)
        delta_a, delta_b = gather(state.delta_poses, indices.a), gather(state.delta_poses, indices.b)
        load, moment, nearest = splat(0.0), splat(0.0), splat(HUGE)
        for i in range(indices.form):
            point = block.points[i]
            point.separation += block.normal_speed * state.substep  # a deforming surface has moved too
            gap = maximum(separation(block, point, delta_a, delta_b), 0.0)
            speed = normal_speed(block, point, a, b)
            change = where(is_ahead(block, point, speed, gap), 0.0, -point.effective_mass * (speed + gap * per_second))
            _accumulate(block, point, a, b, speed, change)
            nearest = minimum(nearest, gap)
            load += point.impulse
            moment += point.impulse * point.lever
        if indices.form > 1:
            is_balancing = (block.is_balancing > 0.0) & (block.speed < block.bounce_speed) & (load < block.max_impulse)
            if bits(is_balancing):
                balance(block, indices.form, a, b, delta_a, delta_b, per_second, is_balancing)
            limit, spin = block.friction * moment, block.is_swept * dot(block.normal, b.angular - a.angular)
            twist = clamp(block.twist - block.twist_mass * spin, -limit, limit)
            apply_angular(block, a, b, block.normal * (twist - block.twist))
            block.twist = twist
        if bits(block.rolling > 0.0):
            stopping = (b.angular - a.angular) * (block.rolling_mass * block.is_swept)
            roll = shortened(block.rolling_impulse - stopping, block.rolling * load)
            apply_angular(block, a, b, roll - block.rolling_impulse)
            block.rolling_impulse = roll
        block.impulse, block.gap = block.impulse + load, nearest
        limit = block.friction * load
        block.impulse_u, block.impulse_v = solve_friction(
            block, a, b, block.impulse_u, block.impulse_v, limit, state.since_middle, block.is_swept
        )
        store_velocities(state, indices, a, b)
