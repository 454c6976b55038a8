"""The poses through which a glTF file's first animation takes its nodes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ....common import checks, keyframes
from ....common.arrays import Floats
from ....common.linalg import matmul
from ....geometry import rotations
from ...common.entries import Entry
from .. import transforms
from ..model import Model, Placer
from .document import Document, local_matrix

WIDTHS = {"translation": 3, "rotation": 4, "scale": 3}


class Channel(NamedTuple):
    times: Floats
    values: Floats
    is_stepped: bool

    def at(self, time: float) -> Floats:
        key, share = keyframes.locate(self.times, time)
        before, after = self.values[key], self.values[min(key + 1, len(self.times) - 1)]
        if self.is_stepped:
            return after if share >= 1 else before
        return rotations.blend(before, after, share) if len(before) == 4 else before + share * (after - before)


class Animation:
    def __init__(self, document: Document, model: Model, placer: Placer) -> None:
        self._document, self._model, self._placer = document, model, placer
        self._samplers: dict[int, dict[str, Entry]] = {}  # by node and path
        for animation in document.root.tables("animations")[:1]:
            for channel in animation.tables("channels"):
                target = channel.table("target")
                if "node" in target and (path := target.get("path", str)) in WIDTHS:
                    own = self._samplers.setdefault(document.index(target, "node", len(document.nodes)), {})
                    own[path] = document.item(channel, "sampler", "samplers", animation)
        for animation in document.root.tables("animations")[1:]:
            model.omit("Only the first animation is played", animation.get("name", str, None))
        self._moved = set(document.descendants(self._topmost()))

    def _topmost(self) -> list[int]:
        """The animated nodes that hang on no other."""
        document, under = self._document, set[int]()
        for node in document.descendants([n for n in range(len(document.nodes)) if n not in document.parents]):
            if document.parents.get(node) in under or document.parents.get(node) in self._samplers:
                under.add(node)
        return [node for node in self._samplers if node not in under]

    def keys(self, node: int, name: str | None) -> tuple[Floats, list[Floats]] | None:
        """Times and poses in the world, if it or an ancestor is animated."""
        if node not in self._moved:
            return None
        chain = [node]
        while chain[-1] in self._document.parents:
            chain.append(self._document.parents[chain[-1]])
        channels = {
            n: {path: self._channel(each, path) for path, each in self._samplers.get(n, {}).items()} for n in chain
        }
        times = np.unique(np.concatenate([each.times for own in channels.values() for each in own.values()]))
        self._placer.spend(len(times) * len(chain), 0)
        if any(np.ptp(own["scale"].values, axis=0).any() for own in channels.values() if "scale" in own):
            self._model.omit("Bodies do not change size", name)
        return times, [self._pose(channels, time) for time in times]

    def _pose(self, channels: dict[int, dict[str, Channel]], time: float) -> Floats:
        matrix = transforms.UNMOVED
        for node, own in channels.items():
            values = {path: channel.at(time) for path, channel in own.items()}
            local = local_matrix(self._document.nodes[node], **values) if own else self._document.locals[node]
            matrix = matmul(local, matrix)
        return transforms.rigid_part(matrix)

    def _channel(self, sampler: Entry, path: str) -> Channel:
        blend, values = (
            sampler.get("interpolation", str, "LINEAR"),
            self._document.accessor(sampler, "output", WIDTHS[path]),
        )
        if blend == "CUBICSPLINE":
            self._model.omit("Animation runs straight between its keys")
            values = values[1::3]
        with sampler.blamed():
            times = checks.times(self._document.accessor(sampler, "input", 1).ravel(), "glTF")
            values = (checks.ROTATION if path == "rotation" else checks.VECTOR).rows(values, "glTF", path, len(times))
        return Channel(times, np.roll(values, 1, axis=1) if path == "rotation" else values, blend == "STEP")
