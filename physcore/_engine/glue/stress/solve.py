"""How a chunk's bonds share its forces: as if the pieces were rigid, and each bond a layer of springs.

Only the ratios of the stiffnesses matter, so Young's modulus is 1. The solution is by conjugate gradients. Alone they
need more iterations than a beam has pieces, so each also moves clusters of 4, 16, 64 ... pieces as rigid wholes.
"""

from __future__ import annotations

from ...runtime.jit import inline, routine
from ...runtime.maths import clamp, cross, dot, inverse, length_squared, point_inertia, scaled
from ...runtime.records import Span
from ...runtime.vectors import NO_INERTIA, ZERO, Vec
from ...state import NONE, Cluster, SpatialVector, StressNode, StressSpring

BRANCHING = 4
MOST_WORK = 5_000_000  # joists x iterations
FEWEST_ITERATIONS = 300  # that a large chunk may take in any case
TOLERANCE = 1e-5  # of the energy
LARGE = 3000  # joists. A smaller network is solved more finely: that is cheap, and a slender one needs it.


@inline
def _clear(screw: SpatialVector) -> None:
    screw.linear = screw.angular = ZERO


@inline
def _work(one: SpatialVector, other: SpatialVector) -> float:
    return dot(one.linear, other.linear) + dot(one.angular, other.angular)


@inline
def add(total: SpatialVector, screw: SpatialVector, factor: float) -> None:
    total.linear += screw.linear * factor
    total.angular += screw.angular * factor


@inline
def opening(joist: StressSpring, a: SpatialVector, b: SpatialVector) -> Vec:
    return b.linear + cross(b.angular, joist.arm_b) - a.linear - cross(a.angular, joist.arm_a)


@routine
def _respond(knots: Span[StressNode], joists: Span[StressSpring]) -> float:
    """The forces that a move along the headings meets. Returns the work that they take."""
    for i in range(len(knots)):
        _clear(knots[i].response)
    for i in range(len(joists)):
        joist = joists[i]
        a, b = knots[joist.a], knots[joist.b]
        gap = opening(joist, a.heading, b.heading)
        force = gap * joist.stiffness + joist.press * dot(joist.press, gap)
        moment = joist.bending * (b.heading.angular - a.heading.angular)
        a.response.linear -= force
        a.response.angular -= cross(joist.arm_a, force) + moment
        b.response.linear += force
        b.response.angular += cross(joist.arm_b, force) + moment
    work = 0.0
    for i in range(len(knots)):
        work += _work(knots[i].heading, knots[i].response)
    return work


@inline
def _link_clusters(clusters: Span[Cluster], count: int) -> int:
    """The first are the `count` pieces themselves. Returns how many there are in all."""
    first = 0
    while True:
        for i in range(count):
            cluster = clusters[first + i]
            cluster.parent = first + count + i // BRANCHING if count > 1 else NONE
            cluster.center, cluster.stiffness, cluster.bending = ZERO, 0.0, NO_INERTIA
        if count == 1:
            return first + 1
        first, count = first + count, -(-count // BRANCHING)


@inline
def _make_clusters(clusters: Span[Cluster], knots: Span[StressNode], joists: Span[StressSpring]) -> int:
    """About the centre of its springs to the rest, a cluster's moving and its turning do not affect each other."""
    ground = len(knots) - 1
    count = _link_clusters(clusters, ground)
    for i in range(len(joists)):
        joist = joists[i]
        point, stiffness = knots[joist.a].arm + joist.arm_a, joist.stiffness + length_squared(joist.press)
        bending = joist.bending + scaled(point_inertia(point), stiffness)
        a, b = NONE if joist.a == ground else joist.a, NONE if joist.b == ground else joist.b
        while a != b:
            if b == NONE or NONE < a < b:  # a parent comes after its children
                cluster, a = clusters[a], clusters[a].parent
            else:
                cluster, b = clusters[b], clusters[b].parent
            cluster.center += point * stiffness
            cluster.stiffness += stiffness
            cluster.bending += bending
    for i in range(count):
        cluster = clusters[i]
        if cluster.stiffness > 0.0:
            cluster.center = cluster.center / cluster.stiffness
            cluster.bending = inverse(cluster.bending + scaled(point_inertia(cluster.center), -cluster.stiffness))
    return count


@inline
def _relax(clusters: Span[Cluster], count: int, knots: Span[StressNode]) -> float:
    """Let each cluster yield to its residual as if all else stood still. Returns the work of that."""
    for i in range(len(knots) - 1):
        total, residual = clusters[i].total, knots[i].residual
        total.linear, total.angular = residual.linear, residual.angular + cross(knots[i].arm, residual.linear)
    for i in range(len(knots) - 1, count):
        _clear(clusters[i].total)
    for i in range(count - 1):
        add(clusters[clusters[i].parent].total, clusters[i].total, 1.0)
    work = 0.0
    for i in range(count - 1, -1, -1):
        cluster, total = clusters[i], clusters[i].total
        turn = cluster.bending * (total.angular - cross(cluster.center, total.linear))
        move = total.linear / cluster.stiffness - cross(turn, cluster.center) if cluster.stiffness > 0.0 else ZERO
        work += dot(move, total.linear) + dot(turn, total.angular)
        total.linear, total.angular = move, turn
        if cluster.parent != NONE:
            add(total, clusters[cluster.parent].total, 1.0)
    return work


@routine
def find_sags(knots: Span[StressNode], joists: Span[StressSpring], clusters: Span[Cluster], negligible: float) -> None:
    """From the sags that the knots have, if those are a help. The last knot is the ground.

    It stops once the energy of the error is `negligible`.
    """
    count, pieces, gain = _make_clusters(clusters, knots, joists), len(knots) - 1, 0.0
    for i in range(len(knots)):
        knots[i].heading = knots[i].sag
        gain += _work(knots[i].sag, knots[i].load)
    work = _respond(knots, joists)
    share = min(max(gain / work, 0.0), 1.0) if work > 0.0 else 0.0
    energy, last_error, care = share * gain, 0.0, clamp(len(joists) / LARGE, 0.03, 1.0) ** 3
    for i in range(pieces):
        knot = knots[i]
        knot.residual = knot.load
        add(knot.residual, knot.response, -share)
        add(knot.sag, knot.sag, share - 1.0)
    for _ in range(max(MOST_WORK // (len(joists) + FEWEST_ITERATIONS), FEWEST_ITERATIONS)):
        error = _relax(clusters, count, knots)
        if not error > care * max(negligible, TOLERANCE * energy):
            return
        kept, last_error = error / last_error if last_error > 0.0 else 0.0, error
        for i in range(pieces):
            heading, move = knots[i].heading, clusters[i].total
            heading.linear = heading.linear * kept + move.linear + cross(move.angular, knots[i].arm)
            heading.angular = heading.angular * kept + move.angular
        work = _respond(knots, joists)
        if not work > 0.0:
            return
        energy += error * error / work
        for i in range(pieces):
            add(knots[i].sag, knots[i].heading, error / work)
            add(knots[i].residual, knots[i].response, -error / work)
