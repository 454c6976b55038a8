"""Shifting a resting manifold's load between its points, all at once.

Point by point, Gauss-Seidel corrects only about (breadth / radius of gyration)² of a tilt in a sweep, and favours the
first point. A tall body on a narrow foot then lags behind its own tilt, and whirls for ever.
"""

from __future__ import annotations

from ...runtime.decorators import inline
from ...runtime.maths import HUGE, cross, dot, length, maximum, minimum, reciprocal, splat, unit, where
from ...runtime.vectors import ZERO, Vec
from ...state import ContactBlock, DeltaPose, Velocity
from .jacobians import apply_normal, normal_speed, separation

MIN_TILT_GAIN = 0.3  # the share of a tilt that a sweep must correct; a cube's face has 1.5
MAX_OVERHANG = 2.0  # widths of the foot, from its centre of pressure to the centre of mass
REGULARIZATION = 1e-4  # of the trace; points in a line, or a locked axis, leave a matrix singular


@inline
def is_balancing(block: ContactBlock, count: int, is_foot_a: bool, is_foot_b: bool) -> bool:
    """Whether a body on one foot stands over loaded points that are too close for the sweeps alone.

    A body with other supports must be left to the sweeps: each foot would shift its load to and fro against the rest.
    """
    n, gain, width, load, on_a, on_b = block.normal, splat(HUGE), splat(0.0), splat(0.0), splat(ZERO), splat(ZERO)
    for i in range(count):
        point = block.points[i]
        load += point.impulse
        on_a, on_b = on_a + point.anchor_a * point.impulse, on_b + point.anchor_b * point.impulse
        for k in range(i):
            lever = cross(point.anchor_b - block.points[k].anchor_b, n)
            tilt = point.effective_mass * dot(lever, block.angular_a * lever + block.angular_b * lever)
            is_least = (point.impulse > 0.0) & (block.points[k].impulse > 0.0) & (tilt < gain)
            gain, width = where(is_least, tilt, gain), where(is_least, length(lever), width)
    overhang = minimum(where(is_foot_a, length(cross(on_a, n)), HUGE), where(is_foot_b, length(cross(on_b, n)), HUGE))
    return (gain < MIN_TILT_GAIN) & (overhang < MAX_OVERHANG * width * load)


@inline
def _solve_along(uu: float, uv: float, vv: float, u: float, v: float) -> tuple[float, float]:
    """The direction of the solution of a symmetric 2 x 2 system."""
    scale = reciprocal(uu + vv)
    uu, uv, vv = uu * scale + REGULARIZATION, uv * scale, vv * scale + REGULARIZATION
    return vv * u - uv * v, uu * v - uv * u


@inline
def _load_gradient(block: ContactBlock, count: int, middle: Vec) -> Vec:
    """The direction along the contact in which to shift load: Newton's, S⁻¹ K⁻¹ S⁻¹ Σ r e.

    S = Σ r rᵀ over the loaded points, e is how fast each must yet part, and K the tilt that a first moment gives.
    """
    u, v = block.tangent, cross(block.normal, block.tangent)
    uu = uv = vv = x = y = splat(0.0)
    for i in range(count):
        point = block.points[i]
        r = where(point.impulse > 0.0, point.anchor_b - middle, ZERO)
        along_u, along_v = dot(r, u), dot(r, v)
        uu, uv, vv = uu + along_u * along_u, uv + along_u * along_v, vv + along_v * along_v
        x, y = x + along_u * point.approach_speed, y + along_v * point.approach_speed
    about_u, about_v = block.angular_a * u + block.angular_b * u, block.angular_a * v + block.angular_b * v
    x, y = _solve_along(uu, uv, vv, x, y)
    x, y = _solve_along(dot(v, about_v), -dot(u, about_v), dot(u, about_u), x, y)
    x, y = _solve_along(uu, uv, vv, x, y)
    return unit(u * x + v * y)


@inline
def balance(
    block: ContactBlock,
    count: int,
    a: Velocity,
    b: Velocity,
    at_a: DeltaPose,
    at_b: DeltaPose,
    per_second: float,
    is_active: bool,
) -> None:
    """One projected Newton step. Its length is from an exact line search, so rounding cannot make it add energy."""
    middle, loaded, n = splat(ZERO), splat(0.0), block.normal
    for i in range(count):
        point = block.points[i]
        gap = maximum(separation(block, point, at_a, at_b), 0.0)
        point.approach_speed = -normal_speed(block, point, a, b) - gap * per_second
        middle += where(point.impulse > 0.0, point.anchor_b, ZERO)
        loaded += where(point.impulse > 0.0, 1.0, 0.0)
    middle *= reciprocal(loaded)
    gradient, on_a, on_b = _load_gradient(block, count, middle), splat(ZERO), splat(ZERO)
    total, descent, longest = splat(0.0), splat(0.0), splat(HUGE)
    for i in range(count):
        point = block.points[i]
        share = point.scratch_impulse = where(point.impulse > 0.0, dot(point.anchor_b - middle, gradient), 0.0)
        on_a, on_b = on_a + cross(point.anchor_a, n) * share, on_b + cross(point.anchor_b, n) * share
        total, descent = total + share, descent + share * point.approach_speed
        longest = minimum(longest, where(share < 0.0, -point.impulse / share, HUGE))
    turning = dot(on_a, block.angular_a * on_a) + dot(on_b, block.angular_b * on_b)
    curvature = turning + total * total * dot(n, (block.linear_a + block.linear_b) * n)
    step = where(is_active & (descent > 0.0) & (longest < HUGE), minimum(descent * reciprocal(curvature), longest), 0.0)
    for i in range(count):
        point = block.points[i]
        impulse = where(step > 0.0, maximum(point.impulse + step * point.scratch_impulse, 0.0), point.impulse)
        apply_normal(block, point, a, b, impulse - point.impulse)
        point.impulse = impulse
