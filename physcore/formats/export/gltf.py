"""A recording as binary glTF 2.0: a node for each body, and one animation. Row 0 is at time 0."""

from __future__ import annotations

import base64
import json
import struct
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import ArrayLike

from ...common.arrays import Floats, Rows
from ...common.errors import InvalidValueError
from ...common.linalg import norm
from ...common.version import __version__
from ...results.recording import Recording
from ...shapes import Visual
from ..common import drafts, npy
from ..common.colors import from_hex, to_linear
from ..common.documents import Table
from .display import COLORS, Playback

NOUN, MAGIC = "a binary glTF", b"glTF"
MAX_POSES = 30_000_000  # 840 MB
LARGEST = 2**32 - 1  # bytes; the format counts them in 32 bits
FLOAT, UNSIGNED = 5126, 5125
VERTICES, INDICES = 34962, 34963  # what a buffer is bound as
LISTS = ("nodes", "meshes", "materials", "accessors", "bufferViews")
KINDS = {(): "SCALAR", (3,): "VEC3", (4,): "VEC4"}


def y_up(vectors: Floats) -> Floats:
    return vectors[..., [0, 2, 1]] * (1, 1, -1)


def y_up_rotations(rotations: Floats) -> Floats:
    return np.concatenate([y_up(rotations[..., 1:]), rotations[..., :1]], axis=-1)


class Builder:
    def __init__(self) -> None:
        self.lists: dict[str, list[Table]] = {name: [] for name in LISTS}
        self._materials: dict[bytes, int] = {}
        self.animation: dict[str, list[Table]] = {"channels": [], "samplers": []}
        self.chunks: list[Rows] = []
        self.length = 0

    def add(self, name: str, item: Table) -> int:
        self.lists[name].append(item)
        return len(self.lists[name]) - 1

    def accessor(self, values: Rows, target: int | None = None, has_bounds: bool = False) -> int:
        rows = np.ascontiguousarray(values, "<u4" if target == INDICES else "<f4")
        view = {"buffer": 0, "byteOffset": self.length, "byteLength": rows.nbytes}
        view |= {"target": target} if target else {}
        self.chunks.append(rows)
        self.length += rows.nbytes
        accessor = {"bufferView": self.add("bufferViews", view), "count": len(rows), "type": KINDS[rows.shape[1:]]}
        accessor["componentType"] = UNSIGNED if target == INDICES else FLOAT
        if has_bounds:
            accessor |= {"min": rows.min(axis=0).ravel().tolist(), "max": rows.max(axis=0).ravel().tolist()}
        return self.add("accessors", accessor)

    def primitive(self, visual: Visual) -> Table:
        attributes = {"POSITION": self.accessor(y_up(visual.vertices), VERTICES, True)}
        if visual.normals is not None and visual.normals.any(axis=1).all():
            attributes["NORMAL"] = self.accessor(y_up(visual.normals / norm(visual.normals, keepdims=True)), VERTICES)
        return {"attributes": attributes, "indices": self.accessor(visual.triangles.ravel(), INDICES)}

    def colored(self, primitive: Table, color: ArrayLike) -> Table:
        """With one color, or one for each vertex."""
        if (linear := to_linear(color)).ndim > 1:
            primitive = primitive | {
                "attributes": primitive["attributes"] | {"COLOR_0": self.accessor(linear, VERTICES)}
            }
            linear = np.ones(3)
        if linear.tobytes() not in self._materials:
            surface = {"baseColorFactor": [*linear.tolist(), 1], "metallicFactor": 0, "roughnessFactor": 0.7}
            material = {"name": "Physcore", "pbrMetallicRoughness": surface, "doubleSided": True}
            self._materials[linear.tobytes()] = self.add("materials", material)
        return primitive | {"material": self._materials[linear.tobytes()]}

    def animate(self, node: int, path: str, times: int, values: Rows, blend: str = "LINEAR") -> None:
        samplers = self.animation["samplers"]
        self.animation["channels"].append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": times, "output": self.accessor(values), "interpolation": blend})

    def times(self, seconds: Any) -> int:
        """They must rise strictly in float32, so a key that would tie with the one before takes the next value up."""
        bits, steps = np.asarray(seconds, np.float32).view(np.int32), np.arange(len(seconds), dtype=np.int32)
        rising = np.maximum.accumulate(bits - steps) + steps  # floats from zero up are in the order of their bits
        return self.accessor(rising.view(np.float32), has_bounds=True)

    def write(self, path: Path, roots: list[int], others: Table) -> None:
        """A .gltf holds its buffer as text."""
        is_text, buffer = path.suffix.lower() == ".gltf", {"byteLength": self.length}
        chunks = list(map(npy.bytes_of, self.chunks))
        uri = (
            {"uri": f"data:application/octet-stream;base64,{base64.b64encode(b''.join(chunks)).decode()}"}
            if is_text
            else {}
        )
        document = self.lists | {
            "asset": {"version": "2.0", "generator": f"physcore {__version__}"},
            "scenes": [{"nodes": roots} if roots else {}],
            "animations": [{"name": "Physcore", **self.animation}] if self.animation["channels"] else [],
            "buffers": [buffer | uri] if self.length else [],
        }
        filled = {name: value for name, value in document.items() if value}
        text = json.dumps({"scene": 0} | filled | others, allow_nan=False).encode()
        if is_text:
            drafts.write(path, text)
            return
        text += b" " * (-len(text) % 4)
        if (length := 20 + len(text) + 8 * bool(self.length) + self.length) > LARGEST:
            raise InvalidValueError(f"{path.name} would be over 4 GB, the most that a .glb holds; use lighter meshes")
        binary = struct.pack("<I4s", self.length, b"BIN") if self.length else b""
        drafts.write(path, struct.pack("<4sIII4s", MAGIC, 2, length, len(text), b"JSON"), text, binary, *chunks)


def _add_bodies(builder: Builder, playback: Playback) -> None:
    places, turns = y_up(playback.start_positions).tolist(), y_up_rotations(playback.start_rotations).tolist()
    for name, place, turn in zip(playback.names, places, turns, strict=True):
        builder.add("nodes", {"name": name, "translation": place, "rotation": turn})
    for model in playback.models():
        primitive, meshes, own = builder.primitive(model.visual), dict[int, int](), model.visual.color
        if model.vertex_keys:
            moves = y_up(model.vertex_keys[1] - model.visual.vertices)
            primitive["targets"] = [{"POSITION": builder.accessor(move, VERTICES, True)} for move in moves]
        for node in model.bodies.tolist():
            if (color := int(playback.colors[node]) * (own is None)) not in meshes:
                colored = builder.colored(primitive, from_hex(COLORS[color]) if own is None else own)
                meshes[color] = builder.add("meshes", {"primitives": [colored]})
            builder.lists["nodes"][node]["mesh"] = meshes[color]
            if model.vertex_keys:
                seconds = model.vertex_keys[0]
                builder.animate(node, "weights", builder.times(seconds), np.eye(len(seconds)).ravel())


def _add_motion(builder: Builder, playback: Playback) -> None:
    if not playback.is_moving.any():
        return
    seconds = (playback.rows / playback.fps).astype(np.float32)
    is_kept = np.append(np.diff(seconds) > 0, True)  # past 2²³ frames some tie, and moving those up would add up
    times = builder.times(seconds[is_kept])
    for mover, node in enumerate(np.flatnonzero(playback.is_moving).tolist()):
        builder.animate(node, "translation", times, y_up(playback.positions[is_kept, mover]))
        builder.animate(node, "rotation", times, y_up_rotations(playback.rotations[is_kept, mover]))
        birth, death = playback.births[mover], playback.lifetimes[mover]
        if birth or death < len(seconds):  # glTF cannot hide a node, so it shrinks to nothing
            rows = np.unique([0, birth, death][: 2 + (death < len(seconds))])
            scales = np.outer((rows >= birth) & (rows < death), np.ones(3))
            builder.animate(node, "scale", builder.times(seconds[rows]), scales, "STEP")
            builder.lists["nodes"][node] |= {"scale": [0, 0, 0]} if birth else {}


def recognises(file: IO[bytes]) -> bool:
    return file.read(len(MAGIC)) == MAGIC


def write(recording: Recording, path: Path, every: int) -> None:
    playback, builder = Playback(recording, every, MAX_POSES), Builder()
    _add_bodies(builder, playback)
    _add_motion(builder, playback)
    builder.write(path, list(range(len(playback.names))), {})
