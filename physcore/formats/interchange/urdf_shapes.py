"""A URDF link's geometry and colors, and the attributes that all its elements share."""

from __future__ import annotations

import os
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import numpy as np

from ...common import checks
from ...common.arrays import Floats
from ...common.errors import InvalidValueError, MissingFileError
from ...common.linalg import matmul
from ...geometry import rotations
from ...shapes import Box, Capsule, Cylinder, Shape, Sphere, TriangleMesh, Visual
from ...shapes.visuals import merged
from ..common.documents import Table
from . import markup, transforms
from .meshes import read_visuals
from .model import Collider, Model, Placer

GEOMETRIES = ("box", "sphere", "cylinder", "capsule", "mesh")
CONTACT = {"lateral_friction": "friction", "restitution": "restitution"}  # Bullet's addition to URDF


def child(element: Element, tag: str) -> Element:
    if (found := element.find(tag)) is None:
        raise InvalidValueError(f"<{element.tag}> has no <{tag}>; add one")
    return found


def numbers(element: Element | None, name: str, default: Any) -> Any:
    """As many as the default has. NaN as that makes the attribute a required one."""
    if element is None or name not in element.attrib:
        if element is not None and np.isnan(default).any():
            raise InvalidValueError(f"<{element.tag}> has no {name}; add it")
        return np.array(default) if np.ndim(default) else default
    try:
        values = np.array([float(word) for word in element.attrib[name].split()]).reshape(np.shape(default))
    except ValueError:
        values = np.array(np.nan)
    if np.isnan(values).any() or (np.abs(values).max() > checks.LARGEST and element.tag != "limit"):
        advice = f"{np.size(default)} numbers with spaces between" if np.ndim(default) else "a number"
        raise InvalidValueError(f"<{element.tag}> has {name}={checks.shown(element.attrib[name])}; give {advice}")
    return values if np.ndim(default) else float(values)


def origin_of(element: Element) -> Floats:
    """The rotation is Rz(yaw) Ry(pitch) Rx(roll)."""
    origin = element.find("origin")
    roll, pitch, yaw = rotations.from_vectors(np.diag(numbers(origin, "rpy", (0.0,) * 3)))
    return transforms.compose(
        numbers(origin, "xyz", (0.0,) * 3), rotations.product(yaw, rotations.product(pitch, roll))
    )


class Shapes:
    def __init__(self, model: Model, root: Element, packages: dict[str, Path]) -> None:
        self._model, self._packages, self._placer = model, packages, Placer(model)
        colored = (each for each in (*root.iterfind("link/visual/material"), *root.iterfind("material")) if len(each))
        self._colors = {material.get("name"): self._color(material) for material in colored}
        self._visuals, self._mesh = cache(self._read_visuals), cache(self._read_mesh)

    def collider(self, element: Element, link: Element) -> Collider:
        geometry = _geometry(element)
        shape = self._mesh(geometry.get("filename", "")) if geometry.tag == "mesh" else _primitive(geometry)
        own: Table = {
            name: numbers(found, "value", np.nan)
            for tag, name in CONTACT.items()
            if (found := link.find(f"contact/{tag}")) is not None
        }
        return self._placer.collider(shape, _matrix(element, geometry), own)

    def visuals(self, element: Element) -> list[Visual]:
        """A mesh's own colors come before the material's. One that is missing does no harm to the physics."""
        geometry, material = _geometry(element), element.find("material")
        color = None
        if material is not None:
            color = self._color(material) if len(material) else self._colors.get(material.get("name"))
        try:
            pieces = self._visuals(geometry.get("filename", "")) if geometry.tag == "mesh" else None
        except MissingFileError:
            self._model.omit("Visual meshes are missing", geometry.get("filename"))
            return []
        colored = (
            Visual(each.vertices, each.triangles, color=color, normals=each.normals) if each.color is None else each
            for each in pieces or _primitive(geometry)._shown()
        )
        return [self._placer.visual(each, _matrix(element, geometry)) for each in colored]

    def _color(self, material: Element) -> Floats | None:
        if material.find("texture") is not None:
            self._model.omit("Textures are left out", material.get("name"))
        color = material.find("color")
        return None if color is None else numbers(color, "rgba", (0.5,) * 4)[:3].clip(0, 1)

    def _read_visuals(self, name: str) -> list[Visual]:
        return read_visuals(self._model, self._find(name))

    def _read_mesh(self, name: str) -> Shape:
        whole = merged(self._visuals(name))
        return TriangleMesh(whole.vertices, whole.triangles)

    def _find(self, name: str) -> Path:
        """A package is sought in and beside each folder above the file, and is taken to be one of those otherwise."""
        path = self._model.path
        scheme, _, rest = name.strip().partition("://")
        if scheme in ("package", "model") and rest.strip("/"):
            package, *parts = PureWindowsPath(rest.lstrip("/\\")).parts
            above = list(path.absolute().parents)
            folders = [self._packages[package]] if package in self._packages else []
            places = [each.joinpath(*parts) for each in folders or (*(each / package for each in above), *above)]
            advice = f"give packages={{{package!r}: folder}}"
        else:
            local = unquote(rest) if scheme == "file" else name.strip()
            markup.require_local(local, path)
            places, advice = [path.parent / local.replace("\\", "/")], "put it there"
        if found := next((place for place in places if os.path.isfile(place)), None):  # noqa: PTH113 (a name may be too long)
            return found
        raise MissingFileError(f"{path} names {name!r}, and there is no such file; {advice}")


def _geometry(element: Element) -> Element:
    geometry = next(iter(child(element, "geometry")), None)
    checks.choice(None if geometry is None else geometry.tag, f"<{element.tag}>", "geometry", GEOMETRIES)
    assert geometry is not None
    return geometry


def _matrix(element: Element, geometry: Element) -> Floats:
    scale = checks.SCALE.one(numbers(geometry, "scale", (1.0,) * 3), "<mesh>", "scale")
    return matmul(origin_of(element), transforms.compose(scale=scale))


def _primitive(geometry: Element) -> Shape:
    if geometry.tag == "box":
        return Box(numbers(geometry, "size", (np.nan,) * 3))
    radius = numbers(geometry, "radius", np.nan)
    if geometry.tag == "sphere":
        return Sphere(radius)
    length = numbers(geometry, "length", np.nan)
    return Cylinder(radius, length) if geometry.tag == "cylinder" else Capsule(radius, length + 2 * radius)
