"""Bonds and inertia as the network's springs, and the stress in a bond."""

from __future__ import annotations

from ...graph.chunks import pieces_of
from ...runtime.decorators import inline
from ...runtime.intrinsics import part
from ...runtime.maths import cross, dot, length, rotate, rotate_tensor, scaled, sqrt, unrotate
from ...runtime.records import Span
from ...runtime.vectors import ZERO, Sym, Vec
from ...state import DYNAMIC, INTACT, Body, Bond, Chunk, State, StressNode, StressSpring
from ..bonds import bonds_of
from .solve import add_scaled, extension

INTERNAL_FRICTION = 1.0  # Mohr-Coulomb: the shear that a bond bears for each unit of pressure, on top of its strength
COMPRESSIVE_STRENGTH = 10.0  # in tensile strengths
MIN_LAYER_THICKNESS = 0.25  # of a piece's size, for its side of a layer of springs
MIN_SPREAD = 1e-4  # of a bond's area, in any direction, so that a sliver is no hinge
MIN_VOLUME = 0.01  # of the cube of a piece's size


@inline
def _diagonal_minus(diagonal: float, s: Sym) -> Sym:
    return Sym(diagonal, diagonal, diagonal, 0.0, 0.0, 0.0) + scaled(s, -1.0)


@inline
def _make_bond_spring(state: State, chunk: Chunk, index: int, ground: int, spring: StressSpring) -> None:
    """A layer of area A and thickness t, from centre to centre: k = A / t, and in rotation k (tr(S) I − S).

    S is the bond's `spread`. A body that is not dynamic is part of the ground.
    """
    bond = state.bonds[index]
    a, b = state.bodies[bond.bodies[0]], state.bodies[bond.bodies[1]]
    point, normal = a.center + rotate(a.rotation, bond.anchor_a), rotate(a.rotation, bond.normal)
    spring.a = spring.b = ground
    spring.arm_a = spring.arm_b = point - state.bodies[pieces_of(state, chunk)[0]].center
    spring.normal_spring, thickness = ZERO, 0.0
    if a.kind == DYNAMIC:
        spring.a, spring.arm_a = state.pieces[bond.bodies[0]].node, point - a.center
        thickness += max(abs(dot(normal, spring.arm_a)), MIN_LAYER_THICKNESS * a.size)
    if b.kind == DYNAMIC:
        spring.b, spring.arm_b = state.pieces[bond.bodies[1]].node, point - b.center
        thickness += max(abs(dot(normal, spring.arm_b)), MIN_LAYER_THICKNESS * b.size)
    spread, spring.stiffness, spring.bond = rotate_tensor(a.rotation, bond.spread), bond.area / thickness, index
    trace = spread.xx + spread.yy + spread.zz + MIN_SPREAD * bond.area
    spring.angular_stiffness = scaled(_diagonal_minus(trace, spread), spring.stiffness)


@inline
def add_bonds(state: State, chunk: Chunk, ground: int, springs: Span[StressSpring]) -> Span[StressSpring]:
    """Make a spring for each intact bond, and return those springs."""
    bonds, count = bonds_of(state, chunk), 0
    for i in range(len(bonds)):
        if state.bonds[bonds[i]].condition == INTACT:
            _make_bond_spring(state, chunk, bonds[i], ground, springs[count])
            count += 1
    return part(springs, 0, count)


@inline
def _equivalent_volume(body: Body) -> float:
    """That of the box with the same inertia per kilogram."""
    own = body.unit_inertia
    squares = scaled(_diagonal_minus(0.5 * (own.xx + own.yy + own.zz), own), 12.0)
    x, y, z = squares * Vec(1.0, 0.0, 0.0), squares * Vec(0.0, 1.0, 0.0), squares * Vec(0.0, 0.0, 1.0)
    return sqrt(max(dot(x, cross(y, z)), (MIN_VOLUME * body.size**3) ** 2))


@inline
def add_impact_loads(state: State, chunk: Chunk, nodes: Span[StressNode], springs: Span[StressSpring]) -> None:
    """Add the impacts to the loads, and an inertia spring from each piece to where it was before them.

    An impact is over before distant pieces can move. With k = volume / R², its stress decays over the impact radius R.
    """
    pieces = pieces_of(state, chunk)
    for i in range(len(pieces)):
        body, node, spring = state.bodies[pieces[i]], nodes[i], springs[i]
        spring.a, spring.b, spring.arm_a, spring.arm_b = i, len(nodes) - 1, ZERO, node.offset
        spring.normal_spring = ZERO
        spring.stiffness = _equivalent_volume(body) / chunk.impact_radius**2
        spring.angular_stiffness = scaled(rotate_tensor(body.rotation, body.unit_inertia), spring.stiffness)
        node.load.linear += node.displacement.linear * spring.stiffness
        node.load.angular += spring.angular_stiffness * node.displacement.angular
    for i in range(len(nodes)):
        add_scaled(nodes[i].load, nodes[i].impact, 1.0)


@inline
def bond_stress(state: State, bond: Bond, spring: StressSpring, nodes: Span[StressNode]) -> float:
    """The tensile stress, in Pa, that is as near to failure as the worst of tension, shear and compression.

    This is the Mohr-Coulomb criterion with a tension cut-off and a cap. The peak stress of bending is exact for a
    rectangle, and that of twisting for a disc.
    """
    rotation, a, b = state.bodies[bond.bodies[0]].rotation, nodes[spring.a].displacement, nodes[spring.b].displacement
    traction = unrotate(rotation, extension(spring, a, b)) * (spring.stiffness / bond.area)
    gradient = unrotate(rotation, b.angular - a.angular) * (spring.stiffness / bond.area)  # Pa/m
    normal, spread, slope = bond.normal, bond.spread, cross(bond.normal, gradient)
    tension, bending = dot(traction, normal), sqrt(max(3.0 * dot(slope, spread * slope), 0.0))
    twisting = abs(dot(gradient, normal)) * sqrt(2.0 * (spread.xx + spread.yy + spread.zz))
    shear = length(traction - normal * tension) + twisting + INTERNAL_FRICTION * min(tension, 0.0)
    return max(tension + bending, shear, (bending - tension) / COMPRESSIVE_STRENGTH)
