"""A contact's effective masses, from its anchors and its bodies' inverse masses."""

from __future__ import annotations

from ...runtime.decorators import inline
from ...runtime.maths import cross, dot, reciprocal, sqrt
from ...runtime.vectors import Vec
from ...state import BlockPoint, ContactBlock

TANGENT_REGULARIZATION = 1e-4  # of the trace; keeps the tangent mass invertible with a locked axis


@inline
def _coupling(block: ContactBlock, anchor_a: Vec, anchor_b: Vec, one: Vec, other: Vec) -> float:
    """An entry of K = J M⁻¹ Jᵀ: the relative speed along `other` that a unit impulse along `one` gives."""
    turning_a = dot(cross(anchor_a, other), block.angular_a * cross(anchor_a, one))
    turning_b = dot(cross(anchor_b, other), block.angular_b * cross(anchor_b, one))
    return dot(other, (block.linear_a + block.linear_b) * one) + turning_a + turning_b


@inline
def set_normal_mass(block: ContactBlock, point: BlockPoint) -> None:
    point.effective_mass = reciprocal(_coupling(block, point.anchor_a, point.anchor_b, block.normal, block.normal))


@inline
def set_friction_masses(block: ContactBlock) -> None:
    """For sliding (2 x 2) and twisting."""
    n, u = block.normal, block.tangent
    v, a, b = cross(n, u), block.center_a, block.center_b
    uu, uv, vv = _coupling(block, a, b, u, u), _coupling(block, a, b, u, v), _coupling(block, a, b, v, v)
    scale = reciprocal(uu + vv)
    uu, uv, vv = uu * scale + TANGENT_REGULARIZATION, uv * scale, vv * scale + TANGENT_REGULARIZATION
    mass = scale / (uu * vv - uv * uv)
    block.tangent_mass_uu, block.tangent_mass_uv, block.tangent_mass_vv = vv * mass, -uv * mass, uu * mass
    block.slide_mass = 2.0 * scale / (uu + vv + sqrt((uu - vv) * (uu - vv) + 4.0 * uv * uv))
    block.twist_mass = reciprocal(dot(n, block.angular_a * n + block.angular_b * n))
