"""A person's bones: standing on the origin in an A pose, and facing -y."""

from __future__ import annotations

import numpy as np

from .bone import Bone

HEIGHT = 1.8  # m, of the figures below
Row = tuple[str, str | None, tuple[float, ...], tuple[float, ...]]  # name, parent, head and tail
TRUNK: list[Row] = [
    ("hips", None, (0, 0, 0.92), (0, 0, 1.09)),
    ("spine", "hips", (0, 0, 1.09), (0, 0, 1.28)),
    ("chest", "spine", (0, 0, 1.28), (0, 0, 1.47)),
    ("head", "chest", (0, 0, 1.53), (0, 0, 1.8)),
]
LEFT: list[Row] = [
    ("upper_arm", "chest", (0.2, 0, 1.44), (0.41, 0, 1.23)),
    ("forearm", "upper_arm", (0.41, 0, 1.23), (0.6, 0, 1.04)),
    ("hand", "forearm", (0.6, 0, 1.04), (0.71, 0, 0.93)),
    ("thigh", "hips", (0.095, 0, 0.93), (0.105, 0, 0.51)),
    ("shin", "thigh", (0.105, 0, 0.51), (0.11, 0, 0.085)),
    ("foot", "shin", (0.11, 0.02, 0.042), (0.11, -0.18, 0.042)),
]


def humanoid_bones(height: float) -> list[Bone]:
    """Each one's x is square to the way that the figure faces, so a turn about it swings the bone to or fro."""
    rows, trunk = list(TRUNK), [row[0] for row in TRUNK]
    for side, mirror in ("L", (1, 1, 1)), ("R", (-1, 1, 1)):
        for name, parent, *ends in LEFT:
            head, tail = np.multiply(ends, mirror)
            rows.append((f"{name}.{side}", parent if parent in trunk else f"{parent}.{side}", head, tail))
    scale = height / HEIGHT
    return [
        Bone(name, np.multiply(head, scale), np.multiply(tail, scale), parent, x_axis=(1, 0, 0))
        for name, parent, head, tail in rows
    ]
