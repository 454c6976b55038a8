"""Signed distances between convex solids, from their support points alone. It shares no code with the engine."""

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import ConvexHull, QhullError

from .references import turned, unit

SEEDS = unit(np.random.default_rng(0).normal(size=(40, 3)))
REFINED = 12  # faces in each round


def support(solid, directions):
    """The farthest point of a `Solid` along each unit vector."""
    if solid.corners is not None:
        return solid.corners[(directions @ solid.corners.T).argmax(axis=1)]
    axes = turned(solid.rotation, np.eye(3))
    x, y, z = axes @ directions.T
    angle, ring = np.arctan2(y, x), (np.outer(np.hypot(x, y), solid.radii) + np.outer(z, solid.heights)).argmax(axis=1)
    radius, height = np.array(solid.radii)[ring], solid.heights[ring]
    local = np.column_stack([radius * np.cos(angle), radius * np.sin(angle), height])
    return solid.position + local @ axes + solid.skin * directions


def nearest(points):
    """The point of their hull that is nearest to the origin."""
    system = np.vstack([points.T / np.abs(points).max(), np.ones(len(points))])
    weights = nnls(system, np.array([0, 0, 0, 1.0]), maxiter=100 * len(points))[0]
    return weights @ points / weights.sum()


def planes_of(points):
    """Of their hull, as rows of an outward normal and the origin's height over the plane."""
    try:
        return ConvexHull(points).equations
    except QhullError:  # flat, or nearly so
        return ConvexHull(points, qhull_options="QJ").equations


def along(a, b, directions):
    """The gap from A to B along each unit vector. The signed distance is the greatest of all such gaps."""
    return -a.extent(directions) - b.extent(-directions)


def signed_distance(a, b, precision):
    """Negative for an overlap, with the normal from A to B.

    A hull grows inside the Minkowski difference. Its distance from the origin bounds the answer from above, and the
    best gap along a direction bounds it from below; it ends when the two agree.
    """
    directions, points, lower, normal = SEEDS, np.zeros((0, 3)), -np.inf, None
    for _ in range(200):
        found = support(a, directions) - support(b, -directions)
        points, gaps = np.unique(np.vstack([points, found]), axis=0), -(found * directions).sum(axis=1)
        if gaps.max() > lower:
            lower, normal = gaps.max(), directions[gaps.argmax()]
        if len(points) < 4:
            directions = unit(np.random.default_rng(len(points)).normal(size=(400, 3)))
            continue
        planes = planes_of(points)
        upper, directions = planes[:, 3].max(), planes[np.argsort(-planes[:, 3])[:REFINED], :3]
        if upper > -precision / 100 and (closest := nearest(points)).any():
            upper, directions = np.linalg.norm(closest), np.vstack([directions, -unit(closest)])
        if upper - lower < precision:
            return lower, normal
    raise ArithmeticError(f"the oracle only knows that the distance is between {lower} and {upper}")


def to_pieces(pieces, b, precision):
    """The least signed distance from any of the pieces, with its normal."""
    bounds = []
    for piece in pieces:
        face = unit(np.cross(*(piece.corners[1:3] - piece.corners[0])))
        bounds.append(along(piece, b, np.vstack([SEEDS, face, -face])).max())
    best = np.inf, None
    for i in np.argsort(bounds):
        if bounds[i] < best[0]:
            best = min(best, signed_distance(pieces[i], b, precision), key=lambda found: found[0])
    return best


def to_surface(solid, points):
    """How far each point is from the surface, inside or out."""
    if solid.corners is None:
        return np.abs([solid.distance(point) for point in points])
    outside = [np.linalg.norm(nearest(solid.corners - point)) for point in points]
    if len(solid.corners) == 3:
        return np.array(outside)
    planes = planes_of(solid.corners)
    return np.maximum(outside, -(points @ planes[:, :3].T + planes[:, 3]).max(axis=1))
