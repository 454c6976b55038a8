"""Pairs of colliders, and the manifolds where they touch."""

from __future__ import annotations

from typing import Annotated

from ..runtime.records import F32, F64, I8, I16, I32, I64, Ends, Flag, Quat32, Quat64, Record, Span, Vec32, Vec64
from .bodies import Collider
from .shapes import TriangleHull

GEOMETRIC_MEAN, MEAN, MINIMUM, MAXIMUM, PRODUCT, NO_RULE = range(6)  # how two materials combine; the lower wins
NO_AXIS, FACE_A, FACE_B, EDGES = range(4)  # Pair.axis
UNDECIDED, COLLIDING, MUTED, PROBING = range(4)  # Pair.filter; a probe wants no gap wider than its `separation`
UNCHANGED, RESHAPED, PARTED = range(3)  # ActivePair.change
SPARE_MANIFOLD = 1  # for CCD's impacts; 0 fills empty lanes
LOOKAHEAD = 8  # pairs and manifolds lie scattered in their pools, so loops ask for them this many turns early
MAX_POINTS = 4  # in a manifold
DISABLED_SEPARATION = 1e18  # m: a speculative contact with this gap never acts
NO_CACHED_POSE = -1.0  # as a `Pair.recycle_limit`
CROSSING_FEATURE, ESCAPE_FEATURE = (1 << 31) - 2, (1 << 31) - 1  # IDs of the points that mark tangled bodies
CANDIDATE_POINTS = 16  # gathered before they are reduced
MAX_CANDIDATES = 256  # normals along which one body can touch one mesh; further ones join the nearest


class Pair(Record, align=32):
    """Two colliders whose fat AABBs overlap. `goes_first` says which is A. A pile has eight for each body."""

    colliders: Ends
    origin: Vec64  # B in A's frame when last examined
    turn: Quat32
    recycle_limit: F32  # m that B may drift from there before its manifolds are found anew
    manifold: I32  # the first
    stamp: I32  # the low bits of the pass in which it was last updated
    separation: F32  # m, along the cached axis
    bodies: Ends
    next_edge: Ends
    previous_edge: Ends
    features: Annotated[Span[I16], 2]  # the face, or the two edges, of that axis
    axis: I8  # SAT's cache: the kind of the best separating axis last time
    active: Flag
    touching: Flag  # its beginning has been reported
    filter: I8


class ActivePair(Record):
    """What the serial stages need of a pair with an awake body. The list is kept in order of key."""

    key: I64  # the lower collider in the high half
    pair: I32
    body_a: I32
    body_b: I32
    manifold: I32
    change: I8
    touching: Flag
    may_be_ghost: Flag  # in this step
    may_be_tangled: Flag
    has_siblings: Flag  # a body has several colliders, so other pairs may join the same two


class Manifold(Record, align=32):
    """Contact points that share a normal. Vectors are in A's frame, as they were when last examined."""

    frame: Quat32  # A's rotation now
    turn: Quat32  # B's turn since then
    drift: Vec32  # and the movement of its centre of mass
    normal: Vec32  # from A to B
    friction: F32
    restitution: F32
    rolling: F32  # m: torque for each newton of load
    surface_velocity: Vec32  # B's less A's
    normal_speed: F32  # m/s at which a deforming surface opens the gap
    size: F32
    acceleration_magnitude: F32
    stiffness: F32  # of the contact's spring: 1, or more against a body that cannot yield


class ContactPoint(Record, align=32):
    anchor_a: Vec32  # from the centres of mass
    anchor_b: Vec32
    separation: F32
    feature: I32


class ContactForce(Record, align=32):
    """The warm start. Kept as forces, not impulses, so that it holds when the substep changes."""

    normal: Annotated[Span[F32], MAX_POINTS]
    friction: Vec32  # on B, in world axes
    twist: F32
    rolling: Vec32
    start_overlap: F32  # m of overlap from being placed, which gives no force


class ContactResult(Record, align=32):
    """What a manifold did in the last step."""

    anchor_a: Vec32  # of its friction centre, in world axes
    impulse: F32  # in all of its passes; the rest are of the last
    speed: F32  # the fastest approach that it stopped
    depth: F32  # of its overlap at the start
    gap: F32  # at the end
    strain: F32  # force / (mass x size): its sag in sizes, times omega^2


class ConcaveAnchors(Record, align=32):
    """How a manifold's points act on a concave body: a compound, or a dynamic mesh. Zero for any other."""

    muted: Annotated[Span[F32], MAX_POINTS]  # 1 for a point that the body's other parts make needless
    turns_a: F32  # 1 for each body that is concave
    turns_b: F32
    radius_a: F32  # a round part's points stay under its centre, at this distance
    radius_b: F32


class ManifoldNode(Record):
    """What the serial stages need of a manifold."""

    next: I32  # of the same pair
    lane: I32  # WIDTH × its block + its lane there
    color: I8
    points: I8


class Landing(Record):
    """A manifold whose points another has taken for this pass."""

    pair: I32
    manifold: I32
    merged: I32  # the other
    share: F32  # of the impulse that the other has left


class PointCandidate(Record):
    """A contact point before manifold reduction."""

    position: Vec64  # in A's frame
    arm: Vec64  # the point on B: from its centre, once the candidate is finished
    separation: F64
    feature: I64
    load: F64  # N in the last step
    is_tip: Flag  # a vertex of the body, which it may rock onto


class Segment(Record):
    """An edge of a contact patch."""

    start: Vec64
    along: Vec64
    seen_start: Annotated[Span[F64], 2]  # both again, as seen along the contact's normal
    seen_along: Annotated[Span[F64], 2]
    feature: I64


class ManifoldCandidate(Record):
    """A manifold that the narrow phase has found, and not yet stored."""

    normal: Vec64
    deformation: Vec64  # how far A's surface moves in the step, if it deforms
    count: I64
    is_on_rim: Flag  # it touches a mesh beside a border or a crease
    force: ContactForce
    points: Annotated[Span[PointCandidate], CANDIDATE_POINTS]


class SimplexVertex(Record):
    """A vertex of GJK's simplex."""

    offset: Vec64  # from a point of A
    on_b: Vec64  # to this one


class CollideResult(Record, align=64):
    """What a worker's last collision of two colliders found, besides its manifold candidates."""

    count: I64  # of candidates
    frame: Quat64  # A's rotation, which they are given in
    time: F64  # the fraction of the step by which the colliders were advanced
    gap: F64  # m, a lower bound at that time
    is_unexplained: Flag  # a triangle cuts the other shape, and no contact says so
    spare_pair: Pair  # for colliders that have none
    spare_colliders: Annotated[Span[Collider], 2]
    simplex: Annotated[Span[SimplexVertex], 4]
    triangle_hull: TriangleHull
    spare_candidate: ManifoldCandidate
    spare_point: PointCandidate
