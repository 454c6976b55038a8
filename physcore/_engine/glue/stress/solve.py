"""Solving K u = f for the displacements of a spring network, by preconditioned conjugate gradients.

Only the ratios of the stiffnesses matter, so Young's modulus is 1. Plain conjugate gradients need more iterations than
a beam has pieces. The preconditioner is additive and multilevel: block Jacobi on the nodes, and on clusters of 4, 16,
64 ... nodes that move as rigid bodies.
"""

from __future__ import annotations

from ...runtime.decorators import inline, routine
from ...runtime.maths import clamp, cross, dot, inverse, length_squared, point_inertia, scaled
from ...runtime.records import Span
from ...runtime.vectors import NO_INERTIA, ZERO, Vec
from ...state import NONE, Cluster, SpatialVector, StressNode, StressSpring

BRANCHING = 4  # children of a cluster
MAX_WORK = 5_000_000  # springs × iterations
MIN_ITERATION_LIMIT = 300  # what even the largest network is allowed
ENERGY_TOLERANCE = 1e-5  # of the strain energy
LARGE_NETWORK = 3000  # springs. A smaller one is solved more finely: that is cheap, and a slender one needs it.
SMALL_NETWORK = 0.03  # of that, below which the tolerance falls no further


@inline
def _clear(vector: SpatialVector) -> None:
    vector.linear = vector.angular = ZERO


@inline
def _spatial_dot(one: SpatialVector, other: SpatialVector) -> float:
    return dot(one.linear, other.linear) + dot(one.angular, other.angular)


@inline
def add_scaled(total: SpatialVector, vector: SpatialVector, factor: float) -> None:
    total.linear += vector.linear * factor
    total.angular += vector.angular * factor


@inline
def extension(spring: StressSpring, a: SpatialVector, b: SpatialVector) -> Vec:
    """The displacement of a spring's end on B against its end on A, to first order."""
    return b.linear + cross(b.angular, spring.arm_b) - a.linear - cross(a.angular, spring.arm_a)


@routine
def _apply_stiffness(nodes: Span[StressNode], springs: Span[StressSpring]) -> float:
    """Set each node's `elastic_force` to K p, for the search direction p. Returns pᵀ K p."""
    for i in range(len(nodes)):
        _clear(nodes[i].elastic_force)
    for i in range(len(springs)):
        spring = springs[i]
        a, b = nodes[spring.a], nodes[spring.b]
        stretch = extension(spring, a.direction, b.direction)
        force = stretch * spring.stiffness + spring.normal_spring * dot(spring.normal_spring, stretch)
        torque = spring.angular_stiffness * (b.direction.angular - a.direction.angular)
        a.elastic_force.linear -= force
        a.elastic_force.angular -= cross(spring.arm_a, force) + torque
        b.elastic_force.linear += force
        b.elastic_force.angular += cross(spring.arm_b, force) + torque
    work = 0.0
    for i in range(len(nodes)):
        work += _spatial_dot(nodes[i].direction, nodes[i].elastic_force)
    return work


@inline
def _link_clusters(clusters: Span[Cluster], count: int) -> int:
    """Build the tree of clusters, whose leaves are the first `count` nodes. Returns how many there are in all."""
    first = 0
    while True:
        for i in range(count):
            cluster = clusters[first + i]
            cluster.parent = first + count + i // BRANCHING if count > 1 else NONE
            cluster.center, cluster.stiffness, cluster.angular_stiffness = ZERO, 0.0, NO_INERTIA
        if count == 1:
            return first + 1
        first, count = first + count, -(-count // BRANCHING)


@inline
def _make_clusters(clusters: Span[Cluster], nodes: Span[StressNode], springs: Span[StressSpring]) -> int:
    """Give each cluster the stiffness of the springs that leave it. Returns the count of clusters.

    About the centre of that stiffness, translation and rotation decouple, so each is inverted alone.
    """
    ground = len(nodes) - 1
    count = _link_clusters(clusters, ground)
    for i in range(len(springs)):
        spring = springs[i]
        point = nodes[spring.a].offset + spring.arm_a
        stiffness = spring.stiffness + length_squared(spring.normal_spring)
        bending = spring.angular_stiffness + scaled(point_inertia(point), stiffness)
        a, b = NONE if spring.a == ground else spring.a, NONE if spring.b == ground else spring.b
        while a != b:
            if b == NONE or NONE < a < b:  # a parent comes after its children
                cluster, a = clusters[a], clusters[a].parent
            else:
                cluster, b = clusters[b], clusters[b].parent
            cluster.center += point * stiffness
            cluster.stiffness += stiffness
            cluster.angular_stiffness += bending
    for i in range(count):
        cluster = clusters[i]
        if cluster.stiffness > 0.0:
            cluster.center = cluster.center / cluster.stiffness
            about_center = cluster.angular_stiffness + scaled(point_inertia(cluster.center), -cluster.stiffness)
            cluster.angular_stiffness = inverse(about_center)
    return count


@inline
def _precondition(clusters: Span[Cluster], count: int, nodes: Span[StressNode]) -> float:
    """z = M⁻¹ r, left in the leaves' `total`. Returns rᵀ z.

    Residuals are summed up the tree. Each cluster yields to its own as if all else stood still, and those corrections
    are summed down the tree.
    """
    for i in range(len(nodes) - 1):
        total, residual = clusters[i].total, nodes[i].residual
        total.linear, total.angular = residual.linear, residual.angular + cross(nodes[i].offset, residual.linear)
    for i in range(len(nodes) - 1, count):
        _clear(clusters[i].total)
    for i in range(count - 1):
        add_scaled(clusters[clusters[i].parent].total, clusters[i].total, 1.0)
    work = 0.0
    for i in range(count - 1, -1, -1):
        cluster, total = clusters[i], clusters[i].total
        turn = cluster.angular_stiffness * (total.angular - cross(cluster.center, total.linear))
        move = total.linear / cluster.stiffness - cross(turn, cluster.center) if cluster.stiffness > 0.0 else ZERO
        work += dot(move, total.linear) + dot(turn, total.angular)
        total.linear, total.angular = move, turn
        if cluster.parent != NONE:
            add_scaled(total, clusters[cluster.parent].total, 1.0)
    return work


@routine
def solve_displacements(
    nodes: Span[StressNode], springs: Span[StressSpring], clusters: Span[Cluster], negligible: float, share: float
) -> None:
    """Iterate until the energy of the error, estimated as rᵀ z, is `negligible`, or a `share` of that gained.

    The last node is the ground. It is warm-started from the displacements u, scaled by uᵀ f / uᵀ K u within 0 to 1.
    """
    count, pieces, load_work = _make_clusters(clusters, nodes, springs), len(nodes) - 1, 0.0
    for i in range(len(nodes)):
        nodes[i].direction = nodes[i].displacement
        load_work += _spatial_dot(nodes[i].displacement, nodes[i].load)
    work = _apply_stiffness(nodes, springs)
    fraction = min(max(load_work / work, 0.0), 1.0) if work > 0.0 else 0.0
    energy, gained, last_error = fraction * load_work, 0.0, 0.0
    tightening = clamp(len(springs) / LARGE_NETWORK, SMALL_NETWORK, 1.0) ** 3
    for i in range(pieces):
        node = nodes[i]
        node.residual = node.load
        add_scaled(node.residual, node.elastic_force, -fraction)
        add_scaled(node.displacement, node.displacement, fraction - 1.0)
    for _ in range(max(MAX_WORK // (len(springs) + MIN_ITERATION_LIMIT), MIN_ITERATION_LIMIT)):
        error = _precondition(clusters, count, nodes)
        if not error > max(tightening * max(negligible, ENERGY_TOLERANCE * (energy + gained)), share * gained):
            return
        beta, last_error = error / last_error if last_error > 0.0 else 0.0, error
        for i in range(pieces):
            direction, move = nodes[i].direction, clusters[i].total
            direction.linear = direction.linear * beta + move.linear + cross(move.angular, nodes[i].offset)
            direction.angular = direction.angular * beta + move.angular
        work = _apply_stiffness(nodes, springs)
        if not work > 0.0:
            return
        alpha, gained = error / work, gained + error * error / work
        for i in range(pieces):
            add_scaled(nodes[i].displacement, nodes[i].direction, alpha)
            add_scaled(nodes[i].residual, nodes[i].elastic_force, -alpha)
