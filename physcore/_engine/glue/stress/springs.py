"""Bonds and inertia as the network's springs, and the stress that a bond's springs stand for."""

from __future__ import annotations

from ...bodies.chunks import pieces_of
from ...runtime.access import part
from ...runtime.jit import inline
from ...runtime.maths import cross, dot, length, rotate, rotate_tensor, scaled, sqrt, unrotate
from ...runtime.records import Span
from ...runtime.vectors import ZERO, Sym, Vec
from ...state import DYNAMIC, INTACT, Body, Bond, Chunk, State, StressNode, StressSpring
from ..bonds import bonds_of
from .solve import add, opening

FRICTION = 1.0  # the shear that a bond bears for each unit of pressure, on top of its strength
CRUSH = 10.0  # strengths, in compression
THINNEST = 0.25  # sizes, of a layer of springs
ROUNDING = 1e-4  # of a bond's area: the least spread in any direction, so that a sliver is no hinge
FLATTEST = 0.01  # of a cube of its size: the least volume of a piece


@inline
def _less(diagonal: float, s: Sym) -> Sym:
    return Sym(diagonal, diagonal, diagonal, 0.0, 0.0, 0.0) + scaled(s, -1.0)


@inline
def _make_joist(state: State, chunk: Chunk, index: int, ground: int, joist: StressSpring) -> None:
    bond = state.bonds[index]
    a, b = state.bodies[bond.bodies[0]], state.bodies[bond.bodies[1]]
    point, normal = a.center + rotate(a.rotation, bond.anchor_a), rotate(a.rotation, bond.normal)
    joist.a = joist.b = ground
    joist.arm_a = joist.arm_b = point - state.bodies[pieces_of(state, chunk)[0]].center
    joist.press, thickness = ZERO, 0.0
    if a.kind == DYNAMIC:
        joist.a, joist.arm_a = state.pieces[bond.bodies[0]].node, point - a.center
        thickness += max(abs(dot(normal, joist.arm_a)), THINNEST * a.size)
    if b.kind == DYNAMIC:
        joist.b, joist.arm_b = state.pieces[bond.bodies[1]].node, point - b.center
        thickness += max(abs(dot(normal, joist.arm_b)), THINNEST * b.size)
    spread, joist.stiffness, joist.bond = rotate_tensor(a.rotation, bond.spread), bond.area / thickness, index
    joist.bending = scaled(_less(spread.xx + spread.yy + spread.zz + ROUNDING * bond.area, spread), joist.stiffness)


@inline
def add_bonds(state: State, chunk: Chunk, ground: int, joists: Span[StressSpring]) -> Span[StressSpring]:
    bonds, count = bonds_of(state, chunk), 0
    for i in range(len(bonds)):
        if state.bonds[bonds[i]].condition == INTACT:
            _make_joist(state, chunk, bonds[i], ground, joists[count])
            count += 1
    return part(joists, 0, count)


@inline
def _volume(body: Body) -> float:
    """Of a box that turns alike."""
    own = body.unit_inertia
    squares = scaled(_less(0.5 * (own.xx + own.yy + own.zz), own), 12.0)
    x, y, z = squares * Vec(1.0, 0.0, 0.0), squares * Vec(0.0, 1.0, 0.0), squares * Vec(0.0, 0.0, 1.0)
    return sqrt(max(dot(x, cross(y, z)), (FLATTEST * body.size**3) ** 2))


@inline
def add_blows(state: State, chunk: Chunk, knots: Span[StressNode], joists: Span[StressSpring]) -> None:
    """A blow is over before distant pieces can move. So inertia holds each, by a spring, where it was before."""
    pieces = pieces_of(state, chunk)
    for i in range(len(pieces)):
        body, knot, joist = state.bodies[pieces[i]], knots[i], joists[i]
        joist.a, joist.b, joist.arm_a, joist.arm_b, joist.press = i, len(knots) - 1, ZERO, knot.arm, ZERO
        joist.stiffness = _volume(body) / chunk.reach**2
        joist.bending = scaled(rotate_tensor(body.rotation, body.unit_inertia), joist.stiffness)
        knot.load.linear += knot.sag.linear * joist.stiffness
        knot.load.angular += joist.bending * knot.sag.angular
    for i in range(len(knots)):
        add(knots[i].load, knots[i].blow, 1.0)


@inline
def stress_in(state: State, bond: Bond, joist: StressSpring, knots: Span[StressNode]) -> float:
    """The worst of tension, shear and crushing. Bending is exact for a rectangle, and twisting for a disc."""
    rotation, a, b = state.bodies[bond.bodies[0]].rotation, knots[joist.a].sag, knots[joist.b].sag
    traction = unrotate(rotation, opening(joist, a, b)) * (joist.stiffness / bond.area)
    curl = unrotate(rotation, b.angular - a.angular) * (joist.stiffness / bond.area)
    normal, spread, slope = bond.normal, bond.spread, cross(bond.normal, curl)
    tension, bending = dot(traction, normal), sqrt(max(3.0 * dot(slope, spread * slope), 0.0))
    twisting = abs(dot(curl, normal)) * sqrt(2.0 * (spread.xx + spread.yy + spread.zz))
    shear = length(traction - normal * tension) + twisting
    return max(tension + bending, shear + FRICTION * min(tension, 0.0), (bending - tension) / CRUSH)
