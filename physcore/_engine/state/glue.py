"""Glue: bonds between pieces, the rigid chunks that they make, and the spring network that finds their loads."""

from __future__ import annotations

from ..runtime.records import F32, F64, I8, I32, I64, Ends, Flag, Quat64, Record, Sym64, Vec32, Vec64
from .bodies import Body

# Bond.condition. A failing bond bears no load, and breaks or yields when the step is kept. A joint stands for one that
# has yielded.
INTACT, FAILING, BROKEN, YIELDED = range(4)


class Glue(Record):
    strength: F64  # Pa, in tension
    ductility: F64  # the strain at which a bond that has yielded breaks
    is_reinforced: Flag  # such a bond is a crack that bars hold
    enabled: Flag


class Bond(Record):
    """A glued area between two bodies."""

    anchor_a: Vec64  # the area's centroid, from each centre of mass and in that body's axes
    anchor_b: Vec64
    normal: Vec64  # from A to B; this and the next two are in A's axes
    spread: Sym64  # m²: the mean of r rᵀ over the area
    turn: Quat64  # B's rotation
    area: F64  # m²
    load: F64  # stress over strength
    bodies: Ends
    glue: I32
    joint: I32  # or 0 for none
    condition: I8
    level: I8  # the number of groups that hold both its bodies
    is_cut: Flag  # by a trigger; it breaks as the next step begins


class SpatialVector(Record):
    """A small translation and rotation, or a force and a torque."""

    linear: Vec64
    angular: Vec64


class Piece(Record):
    """What glue knows of a body."""

    displacement: SpatialVector  # under its steady loads, in its own axes; it warm-starts the stress solver
    relative_velocity: Vec64  # against its anchor, as the step began
    ccd_impulse: Vec64  # N·s from CCD impacts, which load its bonds in the next step
    center_before_ccd: Vec64  # its centre before those impacts
    crack_step: I64  # the last step in which a bond of it failed, or 0
    root: I32  # its parent in the union-find of chunks
    chunk: I32
    node: I32  # its index within its chunk
    is_listed: Flag  # it is in `State.glued`
    has_new_body: Flag  # another piece now stands for it in the solver


class Chunk(Record, align=64):
    """Dynamic bodies that bonds connect. A bond to a static or kinematic body anchors it."""

    body: Body  # the chunk body: all its pieces as one, summed anew in each step
    start_center: Vec64  # of the chunk body or the anchor, as the step began
    start_rotation: Quat64
    peak_impact: F64  # N: the force of its hardest impact in this step
    impact_radius: F64  # m: how far the stress of that impact spreads
    borne_fraction: F64  # of its impacts, before it split
    active_pass: I64  # the last pass in which it was awake, touched or pulled by a joint
    ccd_pass: I64  # the last pass in which it had a CCD impact
    first_piece: I32
    piece_count: I32
    first_bond: I32
    bond_count: I32
    first_node: I32  # its rows of the spring network, in this step
    first_spring: I32
    manifold_count: I32
    anchor: I32  # the body that it moves with, or NONE
    has_kinematic_anchor: Flag  # it is bonded to a kinematic body, though `anchor` may be a static one
    has_changed: Flag
    is_released: Flag  # one of its pieces does not wait
    is_split: Flag  # its failing bonds disconnect it


class ChunkOffsets(Record, align=32):
    """What glue changes in a manifold."""

    on_a: Vec32  # from the centre of each side's chunk body to that of its piece
    on_b: Vec32
    allowed_overlap: F32  # m of overlap that the solver ignores
    impact_friction: Vec32  # N s on B, from the direct solve of an impact


class TrialResult(Record, align=32):
    """What a manifold did when it was last solved, whether or not that result was kept."""

    anchor_a: Vec32  # of its friction centre
    anchor_b: Vec32
    force: F32  # N along its normal, as a mean over the step
    is_impact: F32  # 1 if it closed fast enough to bounce
    is_touching: F32  # 1 if it pushed, or its gap is within the slop
    spread: F32  # m²: the mean square of its points' distances from the friction centre


class StressSpring(Record):
    """A bond, a contact or a piece's inertia as a spring between two nodes, in world axes."""

    arm_a: Vec64  # from each node to the spring
    arm_b: Vec64
    stiffness: F64  # in every direction
    angular_stiffness: Sym64
    normal_spring: Vec64  # n √k of a further spring that acts along n alone
    a: I32
    b: I32
    bond: I32


class StressNode(Record):
    """A rigid node of the network. First come the pieces, then the bodies that they touch, and last the ground."""

    direction: SpatialVector  # p, the search direction of conjugate gradients
    elastic_force: SpatialVector  # K p
    offset: Vec64  # from the chunk's first piece
    load: SpatialVector  # f
    impact: SpatialVector  # the load of impacts, which is added to f for a second solve
    last_normal_load: SpatialVector  # for a touched body: its contacts' normal forces in the last step
    peak_force: F64  # the greatest force of an impact among them in this step
    struck_piece: I32  # the piece that took it, or NONE
    displacement: SpatialVector  # u
    residual: SpatialVector  # f − K u
    body: I32
    contact_count: I32
    root: I32  # its parent in the union-find that tests for a split


class Cluster(Record):
    """Neighbouring nodes that the preconditioner moves as one rigid body."""

    total: SpatialVector  # its residual and then its correction, about the chunk's first piece
    center: Vec64  # of stiffness of its springs to the other nodes
    stiffness: F64
    angular_stiffness: Sym64  # inverted once it is complete
    parent: I32
