"""A shape of every kind, each with a twin in manifold3d that measures gaps without the engine."""

from functools import cache

import numpy as np
from manifold3d import Manifold, Mesh64

import physcore as pc

from . import meshes
from .kit import about, matrix, rock

SEGMENTS = 96


def solid(vertices, triangles):
    return Manifold(Mesh64(np.array(vertices, float, order="C"), np.array(triangles, np.uint64, order="C")))


def _mesh(vertices, triangles):
    return pc.TriangleMesh(vertices, triangles), solid(vertices, triangles)


def _hull(shape):
    return shape, Manifold.hull_points(shape.vertices)


@cache
def catalogue():
    """Each is about 1 m across."""
    ball = Manifold.sphere(1, SEGMENTS)
    ends = [ball.scale([0.25] * 3).translate((0, 0, z)) for z in (-0.25, 0.25)]
    bar = pc.Part(pc.Cylinder(0.15, 0.8), rotation=about((0, 1, 0), np.pi / 2))
    hammer = Manifold.cylinder(0.8, 0.15, 0.15, SEGMENTS, True).rotate((0, 90, 0))
    return {
        "sphere": (pc.Sphere(0.5), ball.scale([0.5] * 3)),
        "box": (pc.Box((1, 0.8, 0.6)), Manifold.cube((1, 0.8, 0.6), True)),
        "rock": _hull(rock(np.random.default_rng(1), 0.6)),
        "egg": (pc.Sphere(1).scaled((0.5, 0.4, 0.3)), ball.scale((0.5, 0.4, 0.3))),
        "capsule": (pc.Capsule(0.25, 1), Manifold.batch_hull(ends)),
        "cylinder": (pc.Cylinder(0.5, 0.6), Manifold.cylinder(0.6, 0.5, 0.5, SEGMENTS, True)),
        "cone": (pc.Cone(0.5, 0.8), Manifold.cylinder(0.8, 0.5, 0, SEGMENTS, True)),
        "compound": (
            pc.Compound([bar, pc.Part(pc.Box((0.3, 0.6, 0.4)), (0.4, 0, 0)), pc.Sphere(0.25, (-0.35, 0, 0))]),
            hammer
            + Manifold.cube((0.3, 0.6, 0.4), True).translate((0.4, 0, 0))
            + ball.scale([0.25] * 3).translate((-0.35, 0, 0)),
        ),
        "ring": _mesh(*meshes.torus(0.33, 0.19, 16, 8)),
        "bowl": _mesh(*meshes.bowl(0.5, 0.08, 5, 16)),
        "plane": (pc.Plane(), Manifold.cube((8, 8, 2), True).translate((0, 0, -1))),
    }


def placed(twin, body):
    return twin.transform(np.column_stack([matrix(body.rotation), body.position]))


def depth(one, other):
    """Of the overlap of two placed twins: the width of the largest ball in it, if it is convex."""
    pieces = [piece for piece in (one ^ other).decompose() if piece.surface_area() > 0]
    return max((6 * piece.volume() / piece.surface_area() for piece in pieces), default=0)


def gap(one, other):
    """Between two placed twins, and negative if they overlap."""
    return -depth(one, other) or one.min_gap(other, 0.02)
