"""Collision shapes for instances: one fit for each mesh, shared by all of about one size."""

from collections.abc import Generator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

import physcore as pc

from .fitting import fit
from .instance_tree import FlatInstances
from .meshes import Geometry
from .poses import quaternions, rotation_matrices
from .shape_choice import best_shape

MIN_SHAPES = 20  # for a mesh, however small its fraction of the instances
MESH_COST = 10  # a triangle mesh counts as so many shapes
VERTICES_PER_SHAPE = 48  # a hull counts as one shape for so many
ROUNDNESS_TOLERANCE = 1e-4  # relative
MIN_SCALE_RATIO = 2e-6  # the least ratio of an instance's scales
MIN_SIZE = 1e-5  # m
DIGITS = 4  # to which two groups must agree to share a Compound


class InstanceColliders(NamedTuple):
    """A row for each body, and the body of each instance, or -1."""

    shapes: np.ndarray
    positions: np.ndarray  # m
    rotations: np.ndarray
    volumes: np.ndarray
    bodies: np.ndarray
    size_error: float


def fit_colliders(instances: FlatInstances, settings: Any, unit: float) -> Generator[None, None, InstanceColliders]:
    """Each instance that has a surface, as a body."""
    count, error = len(instances.matrices), 0.0
    shapes, poses, volumes = np.full(count, None), np.zeros((count, 7)), np.zeros(count)
    matrices = instances.matrices.copy()
    matrices[:, :3, 3] *= unit
    scales = np.linalg.svd(matrices[:, :3, :3], compute_uv=False)
    for mesh, users in _users(instances):
        reach = np.ptp(mesh.vertices, axis=0).max() * unit
        rows = users[(scales[users, 2] > MIN_SCALE_RATIO * scales[users, 0]) & (scales[users, 2] * reach > MIN_SIZE)]
        if len(rows) and (shape := fit_prototype(settings.shape, mesh, unit, matrices[rows, :3, :3])):
            fraction = int(settings.most_shapes * len(rows) / count / _cost(shape, matrices[rows, :3, :3]))
            with suppress(pc.PhyscoreError):  # too thin to collide, as in `fit`
                made = shape.instances(matrices[rows], max(fraction, MIN_SHAPES))
                shapes[rows], volumes[rows], error = made.shapes, made.volumes, max(error, made.size_error)
                poses[rows] = np.hstack([made.positions, made.rotations])
        yield
    kept = volumes > 0
    bodies = np.where(kept, np.cumsum(kept) - 1, -1)
    return InstanceColliders(shapes[kept], poses[kept, :3], poses[kept, 3:], volumes[kept], bodies, error)


def join_groups(parts: InstanceColliders, groups: np.ndarray) -> Generator[None, None, InstanceColliders]:
    """Each group of instances as one body, with the pose of its first part."""
    numbers = np.cumsum(np.diff(groups, prepend=groups[0]) != 0)
    having, firsts, which = np.unique(numbers[parts.bodies >= 0], return_index=True, return_inverse=True)
    axes = rotation_matrices(parts.rotations)
    offsets = np.einsum("ni,nij->nj", parts.positions - parts.positions[firsts][which], axes[firsts][which])
    rotations = quaternions(axes[firsts][which].transpose(0, 2, 1) @ axes)
    volumes = np.bincount(which, parts.volumes)
    signatures = np.hstack([offsets / np.cbrt(volumes)[which, None], rotations])
    signatures, shapes, known = signatures.round(DIGITS) + 0, parts.shapes[firsts], {}
    for body, own in enumerate(map(slice, firsts, [*firsts[1:], len(which)])):
        if own.stop - own.start > 1:
            if (key := (*parts.shapes[own], signatures[own].tobytes())) not in known:
                known[key] = pc.Compound(map(pc.Part, parts.shapes[own], offsets[own], rotations[own]))
                yield
            shapes[body] = known[key]
    bodies = np.where(np.isin(numbers, having), np.searchsorted(having, numbers), -1)
    return InstanceColliders(
        shapes, parts.positions[firsts], parts.rotations[firsts], volumes, bodies, parts.size_error
    )


def _users(instances: FlatInstances) -> list[tuple[Geometry, np.ndarray]]:
    """Each distinct mesh, and the instances that show it."""
    order = np.argsort(instances.prototypes, kind="stable")
    alike: dict[tuple[bytes, bytes], tuple[Geometry, list[np.ndarray]]] = {}
    by_mesh = np.split(order, np.cumsum(np.bincount(instances.prototypes)))
    for mesh, rows in zip(instances.meshes, by_mesh, strict=False):
        if mesh:
            alike.setdefault((mesh.vertices.tobytes(), mesh.triangles.tobytes()), (mesh, []))[1].append(rows)
    return [(mesh, np.concatenate(rows)) for mesh, rows in alike.values()]


def fit_prototype(kind: str, mesh: Geometry, unit: float, maps: np.ndarray) -> pc.Shape | None:
    """For copies that are stretched by `maps`."""
    best = best_shape(mesh, np.ones(3)) if kind == "AUTO" else kind
    if kind == "AUTO" and best == "MESH":  # a heap of thousands of concave meshes is slow
        best = "CONVEX_HULL"
    shape = fit(best, mesh, np.full(3, unit))
    return fit("CONVEX_HULL", mesh, np.full(3, unit)) if kind == "AUTO" and _loses_roundness(shape, maps) else shape


def _loses_roundness(shape: pc.Shape | None, maps: np.ndarray) -> bool:
    if not isinstance(shape, pc.Sphere | pc.Capsule | pc.Cylinder | pc.Cone):
        return False
    squares = maps.transpose(0, 2, 1) @ maps
    errors = np.abs(squares / squares[:, :1, :1] - np.eye(3))
    errors[:, 2, 2] *= isinstance(shape, pc.Sphere | pc.Capsule)
    return bool(errors.max() > ROUNDNESS_TOLERANCE)


def _cost(shape: pc.Shape, maps: np.ndarray) -> float:
    """Of one scaled copy, in time and memory."""
    if _loses_roundness(shape, maps):
        shape = shape.scaled((1, 2, 3))
    if isinstance(shape, pc.ConvexHull | pc.TriangleMesh):
        return max(len(shape.vertices) / VERTICES_PER_SHAPE, MESH_COST if isinstance(shape, pc.TriangleMesh) else 1)
    return 1
