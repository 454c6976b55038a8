"""Every table of a world, and the layout of its rows. Plain data: importing this does not import numba.

SI units. Rows of bodies and colliders are never reused, so an index is also a serial number.
Pairs and manifolds live in pools, and no result depends on which slot one gets.
"""

from __future__ import annotations

from typing import Annotated

from .runtime.records import (
    F32,
    F64,
    I8,
    I32,
    I64,
    WIDTH,
    Atomic,
    Flag,
    Quat32,
    Quat64,
    Record,
    Span,
    Sym32,
    Sym64,
    Vec32,
    Vec64,
    Wide,
)

NONE = -1
REMOVED, STATIC, KINEMATIC, DYNAMIC = range(4)  # Body.kind
SPHERE, HULL, MESH = range(3)  # Shape.kind
WOKEN, RETUNED, PLACED = 1, 2, 4  # Body.edits: a push, a new material, a new pose or kind
UNCAPPED, CAPPED, REPORTED = range(3)  # Body.capped: whether a speed limit has acted
NO_TREE, STATIC_TREE, MOVING_TREE = range(3)  # Collider.tree
GEOMETRIC_MEAN, MEAN, MINIMUM, MAXIMUM, PRODUCT = range(5)  # how a pair combines two materials
NO_AXIS, FACE_A, FACE_B, EDGES = range(4)  # Pair.axis
UNCHANGED, RESHAPED, PARTED = range(3)  # ActivePair.change

MAX_POINTS = 4  # in a manifold
PATCH_POINTS = 16  # gathered before they are reduced
MAX_PATCHES = 256  # directions in which one body can touch one mesh; further ones join the nearest
OVERFLOW = 63  # the colour of constraints that found no other; they are solved one by one
COLOURS = OVERFLOW + 1
RUNGS = 12  # each doubles the substeps
MAX_TREE_DEPTH = 48
TREE_STACK = MAX_TREE_DEPTH * WIDTH

Indices = Annotated[Span[I32], WIDTH]
Ends = Annotated[Span[I32], 2]


# Bodies and their shapes


class Body(Record, align=64):
    center: Vec64  # of mass
    rotation: Quat64
    position: Vec64  # of the origin; follows from the two above
    local_center: Vec64
    linear_velocity: Vec64  # of the centre of mass
    angular_velocity: Vec64
    force: Vec64  # for the next step only
    torque: Vec64
    mass: F64
    unit_inertia: Sym64  # per kilogram, about the centre of mass, in the body's axes
    linear_freedom: Vec32  # 1 along a free world axis, 0 along a locked one
    angular_freedom: Vec32
    linear_damping: F64
    angular_damping: F64
    size: F64  # what tolerances are fractions of
    radius: F64  # from the centre of mass to the farthest point
    path: F64  # how far that point has moved in this sleep window
    last_path: F64  # and in the one before
    colours: I64  # a bit for each colour that one of its constraints has
    first_collider: I32
    collider_count: I32
    first_edge: I32  # of its list of pairs; an edge is 2 * pair + side
    next_asleep: I32  # a sleeping island is a ring
    track: I32
    kind: I8
    edits: I8
    awake: Flag  # on the awake list, as is any body that was just placed
    moving: Flag  # wakes what it touches
    idle: Flag  # static or kinematic, and going nowhere
    capped: I8


class Collider(Record, align=64):
    low: Vec32  # padded bounds
    high: Vec32
    old_low: Vec32  # the same, unless they have moved in this step
    old_high: Vec32
    body: I32
    shape: I32
    leaf: I32  # its place in the tree: WIDTH * node + lane
    tree: I8
    shape_kind: I8
    moved: Flag
    is_dynamic: Flag
    position: Vec64  # of the shape's centre
    rotation: Quat64  # the identity for a sphere, whose turning changes nothing
    size: F32
    radius: F32
    coast: Vec32  # how far the velocity will carry it in this step
    travel: Vec32  # the same, with gravity and forces
    spin: Vec32  # its turn in this step
    arm: Vec32  # from the centre of mass to the shape's centre
    friction: F64
    restitution: F64
    offset: Vec64  # `arm`, in the body's axes


class Shape(Record):
    """Geometry is stored about the shape's centre, which lies inside a hull."""

    radius: F64
    inner_radius: F64
    middle: Vec64  # of the bounding box
    half: Vec64
    first_vertex: I32
    vertex_count: I32
    first_face: I32  # or triangle
    face_count: I32
    first_edge: I32
    edge_count: I32
    first_corner: I32
    corner_count: I32
    first_neighbour: I32
    neighbour_count: I32
    first_node: I32
    node_count: I32
    kind: I8
    is_box: Flag  # vertex i has a positive x, y, z where i has bit 0, 1, 2


class Vertex(Record):
    position: Vec64
    first_neighbour: I32  # on a hull, the faces around it; on a mesh, the vertices
    neighbour_count: I32


class Face(Record):
    normal: Vec64
    offset: F64
    first_corner: I32  # anticlockwise from outside
    corner_count: I32


class Corner(Record):
    side: Vec64  # the outward normal, in the face's plane, of the edge that starts here
    vertex: I32


class Edge(Record):
    direction: Vec64  # along left normal x right normal
    bulge: F64  # 1 / cos of half the angle between those normals
    start: I32
    end: I32
    left: I32
    right: I32


class Triangle(Record):
    corners: Annotated[Span[I32], 3]
    wings: Annotated[Span[I32], 3]  # the far vertex of the triangle across each edge, or NONE


class Track(Record):
    goal_position: Vec64  # at the end of this step
    goal_rotation: Quat64
    first_key: I64
    key_count: I64


class PoseKey(Record):
    time: F64
    position: Vec64
    rotation: Quat64


# Broad phase


class Bounds(Record):
    low: Vec32
    high: Vec32


class Node(Record, align=64):
    """Eight children, tested at once. A child is a later node, ~item for a leaf, or 0 for none."""

    bounds: Wide[Bounds]
    children: Indices
    parent: I32  # WIDTH * node + lane
    depth: I32
    dirty: I32  # a bit for each lane whose child node must be refitted
    first: I32  # its leaves, while the tree is being built
    count: I32


class Leaf(Record, align=32):
    low: Vec32
    high: Vec32
    item: I32


class Tree(Record):
    nodes: Span[Node]
    node_count: I64
    leaf_count: I64
    wear: I64  # edits since it was built


class Pair(Record, align=64):
    """Two colliders whose padded bounds overlap. A is the mesh, else the hull, else the larger."""

    colliders: Ends
    origin: Vec64  # B in A's frame when last examined
    turn: Quat32
    leeway: F32  # how far B may drift from there before it is examined again
    manifold: I32  # the first
    stamp: I64  # the step in which it was last updated
    axis: I32  # the best separating axis last time
    features: Ends
    separation: F32
    bodies: Ends
    next_edge: Ends
    previous_edge: Ends
    active: Flag


class ActivePair(Record):
    """What the serial stages need of a pair with an awake body. The list is kept in order of key."""

    key: I64  # the lower collider in the high half
    pair: I32
    body_a: I32
    body_b: I32
    manifold: I32
    change: I8
    has_mesh: Flag


# Narrow phase


class Manifold(Record, align=32):
    """Contact points that share a normal. Vectors are in A's frame, as they were when last examined."""

    frame: Quat32  # A's rotation now
    turn: Quat32  # B's turn since then
    drift: Vec32  # and the movement of its centre of mass
    normal: Vec32  # from A to B
    friction: F32
    restitution: F32
    size: F32
    stiffness: F32  # of the contact's spring: 1, or 2 against a body that cannot yield


class ContactPoint(Record, align=32):
    anchor_a: Vec32  # from the centres of mass
    anchor_b: Vec32
    separation: F32
    feature: I32


class ContactForce(Record, align=32):
    """Kept as forces, not impulses, so that they hold when the substep changes."""

    normal: Annotated[Span[F32], MAX_POINTS]
    friction: Vec32  # on B, in world axes
    twist: F32


class Link(Record):
    """What the serial stages need of a manifold."""

    next: I32  # of the same pair
    colour: I8
    points: I8


class Point(Record):
    """A contact point in the making."""

    position: Vec64  # in A's frame
    arm: Vec64  # from B's centre to its surface
    separation: F64
    feature: I64


class Patch(Record):
    """A manifold in the making."""

    normal: Vec64
    count: I64
    force: ContactForce
    points: Annotated[Span[Point], PATCH_POINTS]


# Islands


class Member(Record):
    """What the serial stages need of a body."""

    island: I32  # the lowest body in it
    slot: I32  # in the solver's tables
    need: I8  # the rung that this body asks for
    rung: I8  # the rung of its island
    kind: I8
    asleep: Flag


class Calm(Record):
    """An island's movement in two sleep windows, as a share of what counts as still."""

    now: F32
    before: F32


# Solver


class Velocity(Record, align=32):
    linear: Vec32
    angular: Vec32


class Shift(Record, align=32):
    """A body's movement since the step began."""

    turn: Quat32
    offset: Vec32


class Mobility(Record, align=32):
    """Inverse mass along, and inverse inertia about, the world's axes."""

    linear: Vec32
    angular: Sym32


class Drive(Record, align=32):
    """What changes a free body's velocity in one substep."""

    linear_kick: Vec32
    angular_kick: Vec32
    linear_decay: F32
    angular_decay: F32
    rotation: Quat32
    inertia: Sym32  # in the body's axes, at any scale; zero if there is no gyroscopic term


class Seats(Record):
    """Who sits in each lane of a block. An empty lane has manifold 0 and slot 0, which are all zero."""

    manifold: Indices
    first_point: Indices
    a: Indices
    b: Indices
    points: I32  # the same in every lane


class BlockPoint(Record):
    anchor_a: Vec32
    anchor_b: Vec32
    separation: F32
    mass: F32
    impulse: F32
    lever: F32  # distance from the friction centre
    approach: F32  # speed and impulse, during a bounce
    blow: F32


class ContactBlock(Record):
    normal: Vec32
    linear_a: Vec32  # mobilities
    angular_a: Sym32
    linear_b: Vec32
    angular_b: Sym32
    rate: F32  # of the soft contact
    give: F32
    push_limit: F32
    tangent: Vec32
    center_a: Vec32  # of friction
    center_b: Vec32
    slide_uu: F32  # the 2 x 2 mass along the two tangents
    slide_uv: F32
    slide_vv: F32
    slide_mass: F32  # its smaller eigenvalue
    slide_u: F32  # impulses
    slide_v: F32
    twist_mass: F32
    twist: F32
    friction: F32
    restitution: F32
    lands: F32  # 1 if several points are about to hit, else 0
    bounce_speed: F32  # the slowest that bounces
    slop: F32
    points: Annotated[Span[BlockPoint], MAX_POINTS]


class Rung(Record):
    """The islands that take the same number of substeps."""

    first_slot: I32
    end_slot: I32
    colour_starts: Annotated[Span[I32], COLOURS + 1]  # in blocks
    bodies: I32


class Stages(Record):
    """Addresses of the solver's jobs."""

    load_bodies: I64
    prepare_contacts: I64
    integrate_velocities: I64
    warm_start: I64
    bounce: I64
    push: I64
    integrate_positions: I64
    relax: I64
    store_contacts: I64
    store_bodies: I64


# The whole


class Tuning(Record):
    """`Settings`, field for field."""

    substeps: I64
    max_substeps: I64
    sag: F64
    contact_frequency: F64
    contact_damping: F64
    push_rate: F64
    slop: F64
    margin: F64
    recycle_distance: F64
    padding: F64
    bounce_height: F64
    sleep_time: F64
    sleep_distance: F64
    max_speed: F64
    max_spin: F64
    friction_rule: I64
    restitution_rule: I64


class State(Record, align=64):
    tuning: Tuning
    gravity: Vec64
    time: F64  # at the start of the step
    timestep: F64
    step: I64  # steps begun

    bodies: Span[Body]
    body_count: I64
    colliders: Span[Collider]
    collider_count: I64
    edited: Span[I32]
    edited_count: I64
    awake: Span[I32]
    awake_count: I64
    tracks: Span[Track]
    track_count: I64
    keys: Span[PoseKey]
    key_count: I64

    shapes: Span[Shape]
    shape_count: I64
    vertices: Span[Vertex]
    vertex_count: I64
    faces: Span[Face]
    face_count: I64
    corners: Span[Corner]
    corner_count: I64
    edges: Span[Edge]
    edge_count: I64
    neighbours: Span[I32]
    neighbour_count: I64
    triangles: Span[Triangle]
    triangle_count: I64
    mesh_nodes: Span[Node]
    mesh_node_count: I64
    mesh_count: I64
    indexed_shapes: I64  # the meshes before this one have their trees
    most_faces: I64  # in any hull; these size the workers' scratch space
    most_edges: I64
    most_corners: I64  # of any face

    static_tree: Tree
    moving_tree: Tree
    moved: Span[I32]
    moved_count: I64
    leaves: Span[Leaf]
    node_queue: Span[I32]

    pairs: Span[Pair]
    free_pairs: Span[I32]
    free_pair_count: I64
    active: Span[ActivePair]
    active_count: I64
    arrival_keys: Span[I64]  # pairs on their way to the active list
    arrival_pairs: Span[I32]  # NONE for a new one
    arrival_order: Span[I32]
    arrival_count: Atomic
    change_count: Atomic

    manifolds: Span[Manifold]
    points: Span[ContactPoint]  # MAX_POINTS for each manifold
    forces: Span[ContactForce]
    links: Span[Link]
    free_manifolds: Span[I32]
    free_manifold_count: Atomic  # negative when the pool has run dry
    examined_count: Atomic

    members: Span[Member]
    calms: Span[Calm]
    island_count: I64
    window: F64  # seconds since islands were last tested for sleep
    any_idle: Flag  # the awake list has a body that need not be there
    layout_stale: Flag
    touches_stale: Flag  # the islands too

    rungs: Annotated[Span[Rung], RUNGS]
    open_seats: Annotated[Span[I32], RUNGS * COLOURS * MAX_POINTS]  # the next lane for each kind of manifold
    next_blocks: Annotated[Span[I32], RUNGS * COLOURS]
    first_dynamic_slot: I64  # slot 0 stands for every static body, then come the kinematic ones
    block_count: I64
    manifold_count: I64
    point_count: I64
    slot_bodies: Span[I32]
    velocities: Span[Velocity]
    free_velocities: Span[Velocity]  # as they were before this substep's constraints
    shifts: Span[Shift]
    mobilities: Span[Mobility]
    drives: Span[Drive]
    seats: Span[Seats]
    blocks: Span[Wide[ContactBlock]]
    stages: Stages
    substep: F64  # the length of one, on the rung being solved
    any_bouncy: Flag
    any_landing: Flag
    bounce_sweep: I64
    bounce_count: Atomic
    capped_count: Atomic

    stacks: Span[I32]  # scratch space, a share for each worker
    face_room: I64
    edge_room: I64
    polygon_room: I64
    heights: Span[F64]
    corner_heights: Span[Vec64]
    edge_lists: Span[I32]
    polygons: Span[Point]
    patches: Span[Patch]
