"""Geometry for any renderer. All is float32 and in metres, and colours are sRGB with alpha, from 0 to 1."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from ..geometry.groups import ranges
from .outlines import Outlines


class Lines(NamedTuple):
    layer: str
    segments: Floats
    """(n, 2, 3)."""
    colors: Floats
    """(4,) for them all, or (n, 4)."""


class Points(NamedTuple):
    layer: str
    positions: Floats
    colors: Floats


class Label(NamedTuple):
    layer: str
    position: Floats
    text: str
    color: Floats


class Instances(NamedTuple):
    """Posed copies of a drawing's `outlines`, so that a mesh costs a frame no more than a box does."""

    shapes: Ints
    matrices: Floats
    """(n, 3, 4): a rotation, and a position in the last column."""
    colors: Floats


@dataclass(eq=False, repr=False, kw_only=True)
class Drawing:
    outlines: Outlines
    instances: Instances
    lines: list[Lines] = field(default_factory=list)
    points: list[Points] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    caption: list[str] = field(default_factory=list)
    """Lines of text for a corner of the picture."""

    def flattened(self) -> Lines:
        """The instances and the lines as one list of segments, each with a colour."""
        starts, (shapes, matrices, colors) = self.outlines.starts, self.instances
        rows, owners = ranges(starts[shapes], starts[shapes + 1] - starts[shapes])
        poses = matrices[owners]
        posed = self.outlines.segments[rows] @ poses[:, :, :3].transpose(0, 2, 1) + poses[:, None, :, 3]
        return Lines(
            "all",
            np.concatenate([posed, *(lines.segments for lines in self.lines)]),
            np.concatenate([colors[owners], *(np.broadcast_to(c, (len(s), 4)) for _, s, c in self.lines)]),
        )

    def __repr__(self) -> str:
        segments = sum(len(lines.segments) for lines in self.lines)
        return f"<Drawing of {len(self.instances.shapes)} outlines and {segments} more segments>"
