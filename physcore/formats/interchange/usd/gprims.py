"""USD's geometric prims, to and from shapes and visuals."""

from __future__ import annotations

from typing import Any

import numpy as np
from pxr import Gf, Usd, UsdGeom, UsdShade, Vt

from ....common.arrays import Floats, Ints
from ....common.errors import InvalidValueError
from ....common.linalg import matmul
from ....geometry.groups import ranges
from ....shapes import Box, Capsule, Cone, ConvexHull, Cylinder, Plane, Shape, Sphere, TriangleMesh, Visual
from ...common.colors import to_linear, to_srgb
from .. import transforms
from ..gltf.shapes import tapered_capsule

START = Usd.TimeCode.EarliestTime()
ALONG = {"X": transforms.ROLLS[1], "Y": transforms.Y_TO_Z.T, "Z": transforms.UNMOVED}  # turns Z into each axis
PRIMITIVES = ("Sphere", "Cube", "Capsule", "Capsule_1", "Cylinder", "Cylinder_1", "Cone", "Plane")


def get(prim: Any, name: str, default: Any = None) -> Any:
    """An attribute's first value. One of another type than the default's is refused."""
    attribute = prim.GetAttribute(name)
    if (value := attribute.Get(START) if attribute else None) is None:
        return default
    try:
        if isinstance(default, tuple) and len(default) == 4:
            return np.array([value.real, *value.imaginary], float)
        if isinstance(default, tuple):
            return np.array(value, float).reshape(len(default))
        return value if default is None else type(default)(value)
    except (AttributeError, TypeError, ValueError):
        raise InvalidValueError(f"{name} is of the wrong type; give it as the schema does") from None


def primitive(prim: Any, up: str) -> tuple[tuple[Any, ...], Floats]:
    """What `make_primitive` takes, and the shape's frame in the prim's."""
    kind = prim.GetTypeName()
    radius = get(prim, "radius", 0.0)
    sizes = get(prim, "radiusBottom", radius), get(prim, "radiusTop", radius), get(prim, "height", 0.0)
    if (axis := get(prim, "axis", up)) not in ALONG:
        raise InvalidValueError(f"axis is {axis!r}; give X, Y or Z")
    return (kind, get(prim, "size", 0.0), *sizes), ALONG[axis]


def make_primitive(kind: str, size: float, bottom: float, top: float, height: float) -> Shape:
    """A capsule's height is without its caps."""
    if kind.startswith("Capsule"):
        return Capsule(top, height + 2 * top) if top == bottom else tapered_capsule(bottom, top, height)
    if kind.startswith("Cylinder"):
        return Cylinder(top, height) if top == bottom else Cone(bottom, height, top_radius=top)
    if kind == "Cone":
        return Cone(bottom, height)
    return Sphere(top) if kind == "Sphere" else Box((size,) * 3) if kind == "Cube" else Plane()


def mesh_of(prim: Any, turn: Floats) -> Visual | None:
    """With its points turned, and its polygons as triangles."""
    try:
        points = np.array(get(prim, "points") or (), float).reshape(-1, 3)
        counts, corners = (np.array(get(prim, f"faceVertex{key}") or (), int) for key in ("Counts", "Indices"))
    except (TypeError, ValueError):
        raise InvalidValueError("its points or faces are of the wrong type; export it again") from None
    if counts.ndim != 1 or (counts < 0).any() or corners.shape != (counts.sum(),):
        raise InvalidValueError("its faceVertexCounts do not fit its indices; export it again")
    if not (counts > 2).any():
        return None
    if corners.min() < 0 or corners.max() >= len(points):
        raise InvalidValueError("a face has a vertex that is not there; export it again")
    triangles = _triangulated(points, corners, np.cumsum(counts) - counts, counts)
    triangles = triangles[:, ::-1] if get(prim, "orientation", "") == "leftHanded" else triangles
    return Visual(matmul(points, turn[:3, :3].T), triangles, color=color_of(prim, len(points)))


def _triangulated(points: Floats, corners: Ints, firsts: Ints, counts: Ints) -> Ints:
    """As fans, but for a polygon whose fan would fold over."""
    seconds, owners = ranges(firsts + 1, np.maximum(counts - 2, 0))
    fans = corners[np.stack([firsts[owners], seconds, seconds + 1], axis=1)]
    areas = np.cross(points[fans[:, 1]] - points[fans[:, 0]], points[fans[:, 2]] - points[fans[:, 0]])
    normals = np.zeros((len(counts), 3))
    np.add.at(normals, owners, areas)
    concave = np.unique(owners[(areas * normals[owners]).sum(axis=1) < 0])
    rings = (corners[firsts[face] :][: counts[face]] for face in concave)
    clipped = [ring[_ears(points[ring], normals[face])] for face, ring in zip(concave, rings, strict=True)]
    return np.concatenate([fans[~np.isin(owners, concave)], *clipped])


def _ears(ring: Floats, normal: Floats) -> Ints:
    import manifold3d

    axis = np.abs(normal).argmax()
    flat = ring[:, [axis - 2, axis - 1]] * (np.sign(normal[axis]), 1)
    return np.array(manifold3d.triangulate([flat]), int).reshape(-1, 3)


def color_of(prim: Any, count: int = 0) -> Floats | None:
    """Its material's, or else its display color: one, or one for each of `count` vertices."""
    material = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial(supportLegacyBindings=False)[0]
    shader = material.ComputeSurfaceSource()[0] if material else None
    if shader and isinstance(color := get(shader.GetPrim(), "inputs:diffuseColor"), Gf.Vec3f):
        return to_srgb(color)
    primvar = UsdGeom.PrimvarsAPI(prim).FindPrimvarWithInheritance("displayColor")
    if not isinstance(colors := primvar.ComputeFlattened(START) if primvar else None, Vt.Vec3fArray) or not colors:
        return None
    is_each = len(colors) == count > 1 and primvar.GetInterpolation() in ("vertex", "varying")
    return to_srgb(np.nan_to_num(np.array(colors) if is_each else np.mean(colors, axis=0)))


def define_mesh(stage: Any, path: Any, visual: Visual) -> Any:
    mesh = UsdGeom.Mesh.Define(stage, path)
    mesh.CreatePointsAttr(vectors(visual.vertices))
    mesh.CreateFaceVertexCountsAttr(Vt.IntArray.FromNumpy(np.full(len(visual.triangles), 3, np.int32)))
    mesh.CreateFaceVertexIndicesAttr(Vt.IntArray.FromNumpy(np.ascontiguousarray(visual.triangles, np.int32).ravel()))
    mesh.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
    mesh.CreateExtentAttr(vectors(np.array([visual.vertices.min(axis=0), visual.vertices.max(axis=0)])))
    mesh.CreateDoubleSidedAttr(True)
    if visual.normals is not None:
        mesh.CreateNormalsAttr(vectors(visual.normals))
    if visual.color is not None:
        set_colors(mesh.GetPrim(), visual.color)
    return mesh


def set_colors(prim: Any, colors: Floats) -> None:
    """One, or one for each vertex or instance."""
    primvar = UsdGeom.Gprim(prim).CreateDisplayColorPrimvar("vertex" if colors.ndim > 1 else "constant")
    primvar.Set(vectors(to_linear(colors).reshape(-1, 3)))


def define_collider(stage: Any, path: Any, shape: Shape) -> tuple[Any, Floats, Floats]:
    """The prim, and the pose and scale that it needs in the shape's frame."""
    center, scale = transforms.compose(shape._arguments().get("center", (0, 0, 0))), np.ones(3)
    if isinstance(shape, Plane):
        return UsdGeom.Plane.Define(stage, path), transforms.compose(shape.point, shape._rotation), scale
    if isinstance(shape, Box):
        (cube := UsdGeom.Cube.Define(stage, path)).CreateSizeAttr(1.0)
        return cube, center, shape.size
    if isinstance(shape, ConvexHull | TriangleMesh):
        return define_mesh(stage, path, Visual(*shape.surface())), transforms.UNMOVED, scale
    assert isinstance(shape, Sphere | Capsule | Cylinder | Cone)
    if isinstance(shape, Cone) and shape.top_radius:
        (gprim := UsdGeom.Cylinder_1.Define(stage, path)).CreateRadiusBottomAttr(shape.radius)
        gprim.CreateRadiusTopAttr(shape.top_radius)
    else:
        (gprim := getattr(UsdGeom, type(shape).__name__).Define(stage, path)).CreateRadiusAttr(shape.radius)
    if not isinstance(shape, Sphere):
        gprim.CreateHeightAttr(max(shape.height - 2 * shape.radius * isinstance(shape, Capsule), 0))
    return gprim, center, scale


def vectors(rows: Floats) -> Any:
    return Vt.Vec3fArray.FromNumpy(np.ascontiguousarray(rows, np.float32))


def set_pose(xform: Any, pose: Floats) -> tuple[Any, Any]:
    """Returns its two operations."""
    position, rotation = transforms.decompose(pose)
    (translate := xform.AddTranslateOp()).Set(Gf.Vec3d(*position))
    (orient := xform.AddOrientOp(UsdGeom.XformOp.PrecisionDouble)).Set(Gf.Quatd(*rotation))
    return translate, orient
