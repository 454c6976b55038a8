"""A glTF file's meshes, implicit shapes, materials and filters."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from ....common import checks
from ....common.arrays import Floats, Ints
from ....shapes import Box, Capsule, Cone, ConvexHull, Cylinder, Plane, Shape, Sphere, TriangleMesh, Visual
from ....shapes.visuals import merged
from ...common.colors import to_srgb
from ...common.documents import Table
from ...common.entries import Entry
from .. import own_data, transforms
from ..model import Model, Placer
from .document import PHYSICS, SHAPES, Document, extension, value, z_up

TRIANGLES, STRIP, FAN = 4, 5, 6
RULES = {"average": "mean", "minimum": "minimum", "maximum": "maximum", "multiply": "product"}
FRICTION = 0.6  # of a material that gives none
LAYER = re.compile(r"Layer ([12]?\d|3[01])")  # a collision system with such a name is that layer
SYSTEM_KEYS = ("collisionSystems", "collideWithSystems", "notCollideWithSystems")
RGBA = checks.Quantity((4,), "four numbers")
LONG_PLANE = 1e4  # m, along the side of a plane that has a size only the other way


class Shapes:
    def __init__(self, document: Document, model: Model, placer: Placer) -> None:
        self._document, self._model, self._placer = document, model, placer
        self._physics, self._meshes = extension(document.root, PHYSICS), document.root.tables("meshes")
        self._is_draft = "shapes" in document.root  # of glTF 2.1, which has other defaults
        self._implicit = (document.root if self._is_draft else extension(document.root, SHAPES)).tables("shapes")
        self._layers = self._assign_layers()
        self._visuals, self._shape = cache(self._read_visuals), cache(self._make_shape)

    def visuals(self, node: Entry) -> list[Visual]:
        return self._visuals(self._document.index(node, "mesh", len(self._meshes))) if "mesh" in node else []

    def shape(self, geometry: Entry, is_convex: bool = False) -> Shape:
        counts = {"shape": len(self._implicit), "mesh": len(self._meshes), "node": len(self._document.nodes)}
        if (key := next((key for key in counts if key in geometry), None)) is None:
            raise geometry.error("it has no shape, mesh or node; give one")
        index, is_hull = self._document.index(geometry, key, counts[key]), geometry.get("convexHull", bool, False)
        with geometry.blamed():
            return self._shape(key, index, is_hull or is_convex)

    def _make_shape(self, key: str, index: int, is_hull: bool) -> Shape:
        if key == "shape":
            return self._primitive(self._implicit[index])
        pieces = self._visuals(index) if key == "mesh" else list(self._under(index))
        if not pieces:
            raise self._model.error(f"{key} {index} is a collider, and has no triangles; give it some")
        mesh = merged(pieces)
        return ConvexHull(mesh.vertices) if is_hull else TriangleMesh(mesh.vertices, mesh.triangles)

    def _under(self, root: int) -> Iterator[Visual]:
        """The meshes of a node and its descendants, which is how files gave a collider before 2026."""
        for node, matrix in self._document.matrices([root]).items():
            self._placer.spend(1, 0)
            for visual in () if transforms.is_flat(matrix) else self.visuals(self._document.nodes[node]):
                yield self._placer.visual(visual, matrix)

    def _primitive(self, entry: Entry) -> Shape:
        kinds = ("sphere", "box", "capsule", "cylinder", "plane", "convex", "concave")
        with entry.blamed():
            kind = checks.choice(entry.get("type", str), "glTF", "type", kinds)
        own, length = entry.table(kind, {}), checks.NOT_NEGATIVE
        if kind in ("convex", "concave"):
            return self._shape("mesh", self._document.index(own, "mesh", len(self._meshes)), kind == "convex")
        if kind == "sphere":
            return Sphere(value(own, "radius", length, 0.5))
        if kind == "box":
            return Box(value(own, "size", checks.LENGTHS, (1, 1, 1))[[0, 2, 1]])
        if kind == "plane":
            return self._plane(own)
        height = value(own, "height", length, (1.0 if kind == "capsule" else 2.0) if self._is_draft else 0.5)
        bottom, top = (
            value(own, key, length, 0.5 if self._is_draft else 0.25) for key in ("radiusBottom", "radiusTop")
        )
        if kind == "cylinder":
            return Cylinder(top, height) if top == bottom else Cone(bottom, height, top_radius=top)
        return Capsule(top, height + 2 * top) if top == bottom else tapered_capsule(bottom, top, height)

    def _plane(self, own: Entry) -> Shape:
        if not (own.data.keys() & {"sizeX", "sizeZ"} or own.get("doubleSided", bool, False)):
            return Plane()
        x, y = (value(own, key, checks.LENGTH, LONG_PLANE) / 2 for key in ("sizeX", "sizeZ"))
        return TriangleMesh([(-x, -y, 0), (x, -y, 0), (x, y, 0), (-x, y, 0)], [(0, 1, 2), (0, 2, 3)])

    def _read_visuals(self, index: int) -> list[Visual]:
        mesh, visuals = self._meshes[index], []
        for primitive in mesh.tables("primitives"):
            attributes, mode = primitive.table("attributes"), primitive.get("mode", int, TRIANGLES)
            if mode not in (TRIANGLES, STRIP, FAN) or "POSITION" not in attributes:
                self._model.omit("Points and lines are left out", mesh.get("name", str, f"mesh {index}"))
                continue
            read = self._document.accessor
            vertices = z_up(read(attributes, "POSITION", 3).astype(float))
            corners = read(primitive, "indices", 1).ravel() if "indices" in primitive else np.arange(len(vertices))
            normals = z_up(read(attributes, "NORMAL", 3).astype(float)) if "NORMAL" in attributes else None
            if len(corners) >= 3:
                with primitive.blamed():
                    color = self._color(primitive, len(vertices))
                    visuals.append(Visual(vertices, _triangles(corners, mode), color=color, normals=normals))
        return visuals

    def _color(self, primitive: Entry, count: int) -> Floats | None:
        attributes, color = primitive.table("attributes"), None
        if "material" in primitive:
            material = self._document.item(primitive, "material", "materials")
            surface = material.table("pbrMetallicRoughness", {})
            if "baseColorTexture" in surface:
                self._model.omit("Textures are left out", material.get("name", str, None))
            if "baseColorFactor" in surface or "baseColorTexture" not in surface:
                color = value(surface, "baseColorFactor", RGBA, (1, 1, 1, 1))[:3]
        if "COLOR_0" in attributes:
            colors = self._document.accessor(attributes, "COLOR_0", 3, 4)[:, :3]
            color = checks.VECTOR.rows(colors, "glTF", "COLOR_0", count) * (1 if color is None else color)
        return None if color is None else to_srgb(color)

    def material(self, collider: Entry) -> Table:
        """With its filter, as keywords of `Part`."""
        own = self.filter(collider)
        if "physicsMaterial" not in collider:
            return own | {"friction": FRICTION}
        entry = self._document.item(collider, "physicsMaterial", "physicsMaterials", self._physics)
        sliding, sticking = (
            value(entry, key, checks.NOT_NEGATIVE, FRICTION) for key in ("dynamicFriction", "staticFriction")
        )
        own |= {"friction": sliding, "static_friction": sticking * (sticking > sliding)}
        own["restitution"] = value(entry, "restitution", checks.NOT_NEGATIVE, 0.0)
        if own["restitution"] > 1:
            own["restitution"] = 1.0
            self._model.omit("A restitution over 1 is taken as 1")
        for name in ("friction", "restitution"):
            if f"{name}Combine" in entry:
                with entry.blamed():
                    rule = RULES[checks.choice(entry.data[f"{name}Combine"], "glTF", f"{name}Combine", RULES)]
                own |= {} if rule == self._model.settings.get(f"{name}_rule") else {f"{name}_rule": rule}
        return own | own_data.read_collider(extras_of(self._model, entry))

    def filter(self, collider: Entry) -> Table:
        """One that names no system is in them all."""
        if not self._layers:
            return {}
        entry = Entry(collider.source, collider.place, {})
        if "collisionFilter" in collider:
            entry = self._document.item(collider, "collisionFilter", "collisionFilters", self._physics)
        layers, wanted, unwanted = (sum({self._layers[name] for name in _systems(entry, key)}) for key in SYSTEM_KEYS)
        mask = (wanted if "collideWithSystems" in entry else checks.ALL_LAYERS) & ~unwanted
        return {"layers": layers or checks.ALL_LAYERS, "mask": mask}

    def _assign_layers(self) -> dict[str, int]:
        filters = self._physics.tables("collisionFilters")
        names = dict.fromkeys(name for entry in filters for key in SYSTEM_KEYS for name in _systems(entry, key))
        if len(names) > 32:
            raise self._physics.error(f"it has {len(names):,} collision systems; give at most 32")
        layers = {name: 1 << int(match[1]) for name in names if (match := LAYER.fullmatch(name))}
        free = (1 << bit for bit in range(32) if 1 << bit not in layers.values())
        return {name: layers.get(name) or next(free) for name in names}


def extras_of(model: Model, entry: Entry) -> Entry | None:
    extras = entry.data.get("extras")
    place = "/".join(map(str, entry.place)) or "the root"
    return own_data.parsed(model, extras.get(own_data.KEY) if isinstance(extras, dict) else None, place)


def tapered_capsule(bottom: float, top: float, height: float) -> Shape:
    """The hull of two balls whose centres are `height` apart."""
    ball = Sphere(1).surface()[0]
    return ConvexHull(np.vstack([ball * bottom - (0, 0, height / 2), ball * top + (0, 0, height / 2)]))


def _systems(entry: Entry, key: str) -> list[str]:
    if not all(isinstance(name, str) for name in entry.get(key, list, [])):
        raise entry.error(f"{key} is {checks.shown(entry.data[key])}; give names")
    return entry.get(key, list, [])


def _triangles(corners: Ints, mode: int) -> Ints:
    if mode == TRIANGLES:
        return corners[: len(corners) // 3 * 3].reshape(-1, 3)
    first = np.arange(len(corners) - 2)
    if mode == FAN:
        return corners[np.column_stack([first + 1, first + 2, 0 * first])]
    return corners[np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])]
