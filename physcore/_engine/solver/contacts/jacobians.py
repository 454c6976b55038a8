"""A contact's gaps and speeds from its bodies' motion, and what its impulses do to that."""

from __future__ import annotations

from ...runtime.decorators import inline
from ...runtime.maths import cross, dot, reciprocal
from ...runtime.vectors import Vec
from ...state import BlockPoint, ContactBlock, DeltaPose, Velocity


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
def apply_angular(block: ContactBlock, a: Velocity, b: Velocity, impulse: Vec) -> None:
    a.angular -= block.angular_a * impulse
    b.angular += block.angular_b * impulse


@inline
def normal_speed(block: ContactBlock, point: BlockPoint, a: Velocity, b: Velocity) -> float:
    """J v, in m/s: positive when the bodies part."""
    n = block.normal
    angular = dot(cross(point.anchor_b, n), b.angular) - dot(cross(point.anchor_a, n), a.angular)
    return (dot(n, b.linear - a.linear) + block.normal_speed) + angular


@inline
def separation(block: ContactBlock, point: BlockPoint, a: DeltaPose, b: DeltaPose) -> float:
    """The gap now, in m. To first order in the rotations, like the impulses, so a ball's spin opens no gap."""
    n = block.normal
    turning = dot(cross(point.anchor_b, n), b.angle) - dot(cross(point.anchor_a, n), a.angle)
    return point.separation + dot(n, b.offset - a.offset) + turning


@inline
def friction_impulse(block: ContactBlock) -> Vec:
    return block.tangent * block.impulse_u + cross(block.normal, block.tangent) * block.impulse_v


@inline
def sag(block: ContactBlock, point: BlockPoint) -> float:
    """The depth at which its spring bears its impulse, in m."""
    stiffness = (1.0 - block.impulse_scale) * block.bias_rate * point.effective_mass
    return point.impulse * block.impulse_scale * reciprocal(stiffness)
