"""A glTF file's JSON, buffers and tree of nodes, each checked as it is reached."""

from __future__ import annotations

import base64
import json
import struct
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any
from urllib.parse import unquote

import numpy as np

from ....common import checks, files
from ....common.arrays import Floats, Rows
from ....common.errors import InvalidFileError
from ....common.linalg import matmul
from ...common.entries import REQUIRED, Entry, Source
from .. import markup, transforms

PHYSICS, SHAPES = "KHR_physics_rigid_bodies", "KHR_implicit_shapes"
MAX_BYTES, MAX_TEXT, MAX_NODES = 2 << 30, 256 << 20, 1_000_000
MAX_VALUES = 100_000_000  # in all accessors that are read
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}
COMPRESSIONS = ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression")
MATRIX = checks.Quantity((16,), "sixteen finite numbers")
TO_Y_UP = transforms.Y_TO_Z.T


def value(entry: Entry, key: str, quantity: checks.Quantity, default: Any = REQUIRED) -> Any:
    if key not in entry and default is not REQUIRED:
        return np.array(default, float) if isinstance(default, tuple) else default
    with entry.blamed():
        return quantity.value(entry.get(key, object), "glTF", key)


def rotation(entry: Entry, key: str) -> Floats:
    return np.roll(value(entry, key, checks.ROTATION, (0, 0, 0, 1)), 1)


def extension(entry: Entry, name: str) -> Entry:
    return entry.table("extensions", {}).table(name, {})


def z_up(vectors: Floats) -> Floats:
    return vectors[..., [0, 2, 1]] * (1, -1, 1)


def conjugated(matrix: Floats) -> Floats:
    """The same transform, between frames that have Z up."""
    return matmul(transforms.Y_TO_Z, matrix, TO_Y_UP)


class Document:
    """Its matrices have Z up."""

    def __init__(self, path: Path) -> None:
        text, self._binary = _chunks(path)
        try:
            self.root = Entry(Source.without_arrays(path), (), json.loads(text))
        except (ValueError, RecursionError) as error:
            if isinstance(error, InvalidFileError):
                raise
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
            raise InvalidFileError(f"{path} is not valid glTF: {cause}") from None
        if not self.root.table("asset").get("version", str).startswith("2."):
            raise self.root.error("it is not glTF 2; export it again")
        for name in (name for name in self.root.get("extensionsRequired", list, []) if name in COMPRESSIONS):
            raise self.root.error(f"its meshes are compressed with {name}; export it without that")
        if len(self.root.get("nodes", list, [])) > MAX_NODES:
            raise self.root.error(f"it has over {MAX_NODES:,} nodes, the most allowed")
        self._values, self._buffer = 0, cache(self._read_buffer)
        self.nodes = self.root.tables("nodes")
        self.children = [self._indices(node, "children") for node in self.nodes]
        self.parents = self._find_parents()
        self.locals = [local_matrix(node) for node in self.nodes]

    def index(self, entry: Entry, key: str, count: int) -> int:
        if not 0 <= (index := entry.get(key, int)) < count:
            raise entry.error(f"{key} is {checks.shown(index)}, and there are {count}; give the index of one")
        return index

    def item(self, entry: Entry, key: str, section: str, holder: Entry | None = None) -> Entry:
        """What an index stands for, in a list of the root's or of another table's."""
        holder = holder or self.root
        items = holder.get(section, list, [])
        index = self.index(entry, key, len(items))
        return Entry(holder.source, (*holder.place, section, index), items[index])

    def _indices(self, entry: Entry, key: str) -> list[int]:
        indices = entry.get(key, list, [])
        if not all(type(index) is int and 0 <= index < len(self.nodes) for index in indices):
            raise entry.error(f"{key} is {checks.shown(indices)}; give indices of nodes")
        return indices

    def _find_parents(self) -> dict[int, int]:
        parents: dict[int, int] = {}
        for parent, children in enumerate(self.children):
            for child in children:
                if child in parents:
                    raise self.nodes[child].error("it has two parents, and nodes must form a tree")
                parents[child] = parent
        reached = self.descendants([node for node in range(len(self.nodes)) if node not in parents])
        for node in sorted(set(range(len(self.nodes))) - set(reached))[:1]:
            raise self.nodes[node].error("it is its own ancestor, or hangs on a node that is")
        return parents

    def descendants(self, roots: list[int]) -> list[int]:
        """With the roots, and each after its parent."""
        found, waiting = [], roots[::-1]
        while waiting:
            found.append(node := waiting.pop())
            waiting += self.children[node][::-1]
        return found

    def scene(self) -> dict[int, Floats]:
        """The nodes of the default scene, with their matrices in the world."""
        scenes = self.root.tables("scenes")
        roots = [node for node in range(len(self.nodes)) if node not in self.parents]
        if scenes:
            chosen = scenes[self.index(self.root, "scene", len(scenes)) if "scene" in self.root else 0]
            roots = [node for node in dict.fromkeys(self._indices(chosen, "nodes")) if node not in self.parents]
        return self.matrices(roots)

    def matrices(self, roots: list[int]) -> dict[int, Floats]:
        found = {root: self.locals[root] for root in roots}
        for node in self.descendants(roots):
            if node not in found:
                found[node] = matmul(found[self.parents[node]], self.locals[node])
            if not np.abs(found[node]).max() < checks.LARGEST:
                raise self.nodes[node].error("its scale or its position is out of range; give smaller ones")
        return {node: found[node] for node in self.descendants(roots)}

    def accessor(self, entry: Entry, key: str, *widths: int) -> Rows:
        """(count, width). Normalized integers come as fractions."""
        accessor = self.item(entry, key, "accessors")
        width, count = WIDTHS.get(accessor.get("type", str)), accessor.get("count", int)
        if width not in widths:
            raise accessor.error(f"it is of the wrong type for {key}")
        self._values += abs(count) * width
        if count < 0 or self._values > MAX_VALUES:
            raise accessor.error(f"count is {count}; a file may have from 0 to {MAX_VALUES:,} values in all")
        dtype = self._dtype(accessor)
        rows = (
            self._rows(accessor, dtype, count, width) if "bufferView" in accessor else np.zeros((count, width), dtype)
        )
        if "sparse" in accessor:
            sparse = accessor.table("sparse")
            changes, indices = self.index(sparse, "count", count + 1), sparse.table("indices")
            places = self._rows(indices, self._dtype(indices), changes, 1).ravel()
            if places.dtype.kind != "u" or (places >= count).any():
                raise sparse.error("its indices are out of range")
            rows[places] = self._rows(sparse.table("values"), dtype, changes, width)
        if accessor.get("normalized", bool, False) and dtype.kind != "f":
            return np.maximum(rows / np.iinfo(dtype).max, -1)
        return rows

    def _dtype(self, entry: Entry) -> np.dtype[Any]:
        if (code := entry.get("componentType", int)) not in COMPONENTS:
            raise entry.error(f"there is no componentType {code}")
        return np.dtype(COMPONENTS[code])

    def _rows(self, entry: Entry, dtype: np.dtype[Any], count: int, width: int) -> Rows:
        view, size = self.item(entry, "bufferView", "bufferViews"), dtype.itemsize * width
        data = self._buffer(self.index(view, "buffer", len(self.root.get("buffers", list, []))))
        start, length = view.get("byteOffset", int, 0), view.get("byteLength", int)
        offset, stride = entry.get("byteOffset", int, 0), view.get("byteStride", int, size)
        end = offset + stride * (count - 1) + size if count else offset
        if min(start, offset, stride - size, length - end, len(data) - start - length, 256 - stride) < 0:
            raise entry.error("it reaches outside its buffer; the file may be cut short")
        return np.ndarray((count, width), dtype, data, start + offset, (stride, dtype.itemsize)).copy()

    def _read_buffer(self, index: int) -> bytes:
        buffer, path = self.root.tables("buffers")[index], self.root.source.path
        if (uri := buffer.get("uri", str, None)) is None:
            return self._binary
        if uri.startswith("data:"):
            try:
                return base64.b64decode(uri.partition(",")[2])
            except ValueError:
                raise buffer.error("its data is not base64") from None
        markup.require_local(name := unquote(uri), path)
        if (relative := PureWindowsPath(name)).anchor or ".." in relative.parts or not relative.parts:
            raise buffer.error(f"{checks.shown(name)} is not inside the file's folder; move it there")
        return _read(path.parent.joinpath(*relative.parts))


def local_matrix(node: Entry, **replaced: Floats) -> Floats:
    """An animation replaces the translation, the rotation or the scale."""
    if "matrix" in node and not replaced:
        matrix = value(node, "matrix", MATRIX).reshape(4, 4).T
        return conjugated(np.vstack([matrix[:3], (0, 0, 0, 1)]))
    parts = {
        "translation": value(node, "translation", checks.VECTOR, (0, 0, 0)),
        "rotation": rotation(node, "rotation"),
        "scale": value(node, "scale", checks.VECTOR, (1, 1, 1)),
    }
    return conjugated(transforms.compose(*(parts | replaced).values()))


def _read(path: Path) -> bytes:
    with files.opened(path) as file:
        if path.stat().st_size > MAX_BYTES:
            raise InvalidFileError(f"{path} is over {MAX_BYTES >> 30} GB, the most allowed")
        return file.read()


def _chunks(path: Path) -> tuple[bytes, bytes]:
    """The JSON, and the binary chunk of a .glb."""
    text, binary = _read(path), b""
    if text.startswith(b"glTF"):
        whole, length = struct.unpack_from("<II", text.ljust(20), 8)
        if not 20 + length <= whole <= len(text):
            raise InvalidFileError(f"{path} is cut short or damaged; export it again")
        text, binary = text[20 : 20 + length], text[28 + length : whole]
    if len(text) > MAX_TEXT:
        raise InvalidFileError(f"{path} has over {MAX_TEXT >> 20} MB of JSON; export it as a .glb")
    return text, binary
