"""Systems: bodies whose constraints are solved directly, all at once. None of this outlasts a pass."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F64, I8, I32, Flag, Record, Span, Vec64

FREEDOMS = 6  # of a body
MAX_ENDS = 4  # bodies of one constraint; a gear has that many
MAX_FILL = 6  # couplings for each body of a system, once it is factored

LinkEnds = Annotated[Span[I32], MAX_ENDS]
Six = Annotated[Span[F64], FREEDOMS]
SixBySix = Annotated[Span[F64], FREEDOMS * FREEDOMS]  # by rows


class SystemPlan(Record):
    """A body, while systems are found and ordered."""

    system: I32  # or NONE
    node: I32  # NONE until it is eliminated
    degree: I32
    first_neighbour: I32
    next_body: I32
    next_ready: I32  # on the stack of those to eliminate
    chain: I32  # its parent, in the union-find of force chains
    first_link: I32  # the rest are of the island, assembly or chain that it is the lowest body of
    chain_bodies: I32
    is_struck: Flag
    assembly_joints: I32
    island_joints: I32
    island_constraints: I32


class Neighbour(Record):
    body: I32
    next: I32


class System(Record, align=64):
    first_node: I32
    node_count: I32
    first_link: I32
    first_row: I32
    row_count: I32
    mass: F64  # kg, of all its bodies
    lightest: F64
    extent: F64  # m
    size: F64  # the least
    misfit: F64  # rad/s or lengths a second, by which the speeds round a loop of its joints may disagree
    has_joints: Flag
    is_redundant: Flag  # it has more joints than bodies
    is_whole: Flag  # nothing else constrains its bodies
    is_factored: Flag
    is_edited: Flag  # just before this pass


class SystemNode(Record):
    """A body, in order of elimination. Its velocity is base + L u, where L Lᵀ is its inverse mass matrix."""

    body: I32
    first_coupling: I32
    coupling_count: I32
    linear: Vec64  # L's diagonal
    angular_x: Vec64  # and its other three columns
    angular_y: Vec64
    angular_z: Vec64
    base_linear: Vec64
    base_angular: Vec64
    u: Six
    step: Six
    diagonal: SixBySix  # of the Hessian, then of its Cholesky factor, with the pivots inverted


class Coupling(Record):
    """A block below the diagonal: the rows of a later node, in the column of an earlier one."""

    node: I32
    block: SixBySix


class SystemLink(Record):
    """A joint, a transmission or a manifold."""

    constraint: I32
    next: I32
    ends: LinkEnds  # bodies while planning, and then nodes; NONE for one that is not dynamic
    end_count: I32
    first_row: I32
    family: I8


class SystemRow(Record):
    """One impulse, λ = bounded(trial), where trial = offset - stiffness × J u.

    Rows that share a bound form a group. One alone lies in an interval, and several in a ball of radius `high`.
    """

    inverse_mass: F64
    base_speed: F64  # with none of the system's impulses
    trial: F64
    impulse: F64
    change: F64  # of the impulse, in the next step
    speed: F64  # likewise of J u; at first, its bias
    direction: F64  # of a group that lies on its ball; otherwise 0
    low: F64  # the rest are the group's, in its first row
    high: F64
    stiffness: F64  # kg, or kg m²
    weight: F64  # in the Hessian: its stiffness if it is free, and less if it is held on a bound
    friction: F64  # if it is a joint's, the most impulse; it then has no bounds, and softens instead
    count: I32
    end_count: I32  # these are the row's own, and only of dynamic bodies
    ends: LinkEnds
    jacobian: Annotated[Span[F64], MAX_ENDS * FREEDOMS]  # J L, for each
