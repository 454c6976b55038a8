"""The geoms of a compiled MJCF model."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from ...common.arrays import Floats, Ints
from ...shapes import Box, Capsule, ConvexHull, Cylinder, Plane, Shape, Sphere, TriangleMesh, Visual
from . import filters, transforms
from .links import Link
from .model import Model, Placer

PLANE, HEIGHT_FIELD, SPHERE, CAPSULE, ELLIPSOID, CYLINDER, BOX, MESH = range(8)  # as MuJoCo numbers them
SHOWN_GROUPS = 3  # that its viewer shows at first
PLAIN_COLOR = (0.5, 0.5, 0.5, 1.0)


class Geoms:
    def __init__(self, model: Model, compiled: Any) -> None:
        self._model, self._mj, self._placer = model, compiled, Placer(model)
        self._shape = cache(self._make_shape)

    def add(self, link: Link, geoms: Iterable[int]) -> None:
        mj = self._mj
        for geom in geoms:
            kind, data, name = mj.geom_type[geom], mj.geom_dataid[geom], mj.geom(geom).name or link.name
            if kind > MESH:
                self._model.omit("Signed distance fields are left out", name)
                continue
            pose, key = transforms.compose(mj.geom_pos[geom], mj.geom_quat[geom]), (kind, data, *mj.geom_size[geom])
            if any(group := (int(mj.geom_contype[geom]), int(mj.geom_conaffinity[geom]))):
                own = {"friction": mj.geom_friction[geom, 0] * (mj.geom_condim[geom] > 1), filters.GROUP: group}
                link.colliders.append(self._placer.collider(self._shape(*key), pose, own))
            rgba = self._color(geom)
            if mj.geom_group[geom] < SHOWN_GROUPS and rgba[3] > 0 and kind != PLANE:
                shown = Visual(*self._mesh(data)) if kind == MESH else self._shape(*key)._shown()[0]
                colored = Visual(shown.vertices, shown.triangles, color=rgba[:3].clip(0, 1), normals=shown.normals)
                link.visuals.append(self._placer.visual(colored, pose))

    def _color(self, geom: int) -> Floats:
        rgba, material = self._mj.geom_rgba[geom], self._mj.geom_matid[geom]
        return self._mj.mat_rgba[material] if material >= 0 and tuple(rgba) == PLAIN_COLOR else rgba

    def _mesh(self, index: int) -> tuple[Floats, Ints]:
        mj = self._mj
        vertices = mj.mesh_vert[mj.mesh_vertadr[index] :][: mj.mesh_vertnum[index]]
        return vertices, mj.mesh_face[mj.mesh_faceadr[index] :][: mj.mesh_facenum[index]]

    def _make_shape(self, kind: int, data: int, *size: float) -> Shape:
        """Sizes are halves, and a mesh collides as its hull."""
        if kind == MESH:
            return ConvexHull(self._mesh(data)[0])
        if kind == HEIGHT_FIELD:
            return self._terrain(data)
        makers: dict[int, Callable[[], Shape]] = {
            PLANE: Plane,
            SPHERE: lambda: Sphere(size[0]),
            CAPSULE: lambda: Capsule(size[0], 2 * (size[0] + size[1])),
            ELLIPSOID: lambda: Sphere(1).scaled(size),
            CYLINDER: lambda: Cylinder(size[0], 2 * size[1]),
            BOX: lambda: Box(2 * np.array(size)),
        }
        return makers[kind]()

    def _terrain(self, index: int) -> Shape:
        mj = self._mj
        rows, columns, (x, y, z, _) = mj.hfield_nrow[index], mj.hfield_ncol[index], mj.hfield_size[index]
        heights = z * mj.hfield_data[mj.hfield_adr[index] :][: rows * columns]
        across, along = np.meshgrid(np.linspace(-x, x, columns), np.linspace(-y, y, rows))
        corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
        triangles = (corner + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
        return TriangleMesh(np.column_stack([across.ravel(), along.ravel(), heights]), triangles)
