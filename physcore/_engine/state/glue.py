"""Glue: bonds between pieces, the rigid chunks that they make, and the elastic network that finds their loads."""

from __future__ import annotations

from ..runtime.records import F32, F64, I8, I32, I64, Ends, Flag, Quat64, Record, Sym64, Vec32, Vec64
from .bodies import Body

INTACT, FAILING, BROKEN = range(3)  # Bond.condition; one that is failing bears no load, but has yet to let go


class Glue(Record):
    strength: F64  # Pa
    enabled: Flag


class Bond(Record):
    anchor_a: Vec64  # the middle of the shared area, from each centre of mass and in that body's axes
    anchor_b: Vec64
    normal: Vec64  # from A to B; this and the next two are in A's axes
    spread: Sym64  # the mean of r r^T over the area
    turn: Quat64  # B's rotation
    area: F64
    load: F64  # the share of its strength
    bodies: Ends
    glue: I32
    condition: I8


class SpatialVector(Record):
    """A small movement and turn, or a force and a torque."""

    linear: Vec64
    angular: Vec64


class Piece(Record):
    """What glue knows of a body."""

    sag: SpatialVector  # under its steady loads, in its own axes
    surge: Vec64  # its velocity over its anchor's, as the step began
    knock: Vec64  # impulses from hits after the solver, for the next step
    seat: Vec64  # its centre before such hits
    cracked: I64  # the last step in which a bond of it failed, or 0
    root: I32  # while chunks are found
    chunk: I32
    node: I32  # its place in its chunk
    is_listed: Flag  # it has a bond, or had
    has_new_body: Flag


class Chunk(Record, align=64):
    """Dynamic bodies that bonds connect. Bonds to any other body moor it."""

    body: Body  # all of them as one, made anew in each step
    start_center: Vec64  # of the hub or the anchor
    start_rotation: Quat64
    hardest: F64  # the force of its hardest blow in this step
    reach: F64  # and how far sound travels while that lasts
    share: F64  # of its blows, that it bore before it parted
    stirred: I64  # the last step in which it moved or was pushed
    struck: I64  # and in which it was hit after the solver
    first_piece: I32
    piece_count: I32
    first_bond: I32
    bond_count: I32
    first_node: I32  # its room for the network, in this step
    first_spring: I32
    manifold_count: I32  # its manifolds
    anchor: I32  # the body that it moves with, or NONE
    may_be_pulled: Flag  # it is bonded to a kinematic body
    has_changed: Flag
    is_released: Flag  # one of its pieces does not wait
    is_parted: Flag


class ChunkOffsets(Record, align=32):
    """What glue changes in a manifold. The vectors lead from each side's hub to its own body's centre."""

    on_a: Vec32
    on_b: Vec32
    play: F32  # the overlap that it lets pass


class TrialResult(Record, align=32):
    """What a manifold did when it was last solved, whether or not that was kept."""

    anchor_a: Vec32  # of its friction centre
    anchor_b: Vec32
    force: F32  # the mean along its normal
    is_struck: F32
    is_closed: F32
    spread: F32  # the mean square of its points' distances from that centre


class StressSpring(Record):
    """A bond, a contact or a piece's inertia as springs, in world axes."""

    arm_a: Vec64
    arm_b: Vec64
    stiffness: F64
    bending: Sym64
    press: Vec64  # a further spring along this alone, whose stiffness is its square
    a: I32  # knots
    b: I32
    bond: I32


class StressNode(Record):
    """A node of the network: first the pieces, then the bodies that they touch, and last the ground."""

    heading: SpatialVector
    response: SpatialVector  # the forces that a move along the heading meets
    arm: Vec64  # from the chunk's first piece
    load: SpatialVector
    blow: SpatialVector
    before: SpatialVector  # for a body that is touched: its contacts' pushes in the last step
    greatest: F64  # the greatest of them in this one
    struck: I32  # and the piece that took it, or NONE while none has stopped an approach
    sag: SpatialVector
    residual: SpatialVector
    body: I32
    contacts: I32
    root: I32


class Cluster(Record):
    """Neighbouring knots, moved as one to speed the solution up."""

    total: SpatialVector  # about the chunk's first piece
    center: Vec64  # of its springs to the rest
    stiffness: F64
    bending: Sym64  # inverted once it is complete
    parent: I32
