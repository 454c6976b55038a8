"""Whether freed pieces can leave their places without crushing their neighbours."""

from __future__ import annotations

import numpy as np

from ...common.arrays import Ints, Rows
from ...common.linalg import inner
from ...geometry.rotations import rotate
from ...storage.storage import Storage

SLENDER = 0.25  # size over radius
OPEN = 0.01  # of a piece's bonded area: the most that faces its way out


def slide_out(storage: Storage, pieces: Ints, bonds: Rows) -> bool:
    """Whether most are slender, or prisms, whose N = Σ A n nᵀ is singular."""
    bodies = storage.bodies
    normals = rotate(bodies["rotation"][bonds["bodies"][:, 0]], bonds["normal"])
    sums = np.zeros((len(known := np.union1d(pieces, bonds["bodies"])), 3, 3))
    np.add.at(
        sums,
        np.searchsorted(known, bonds["bodies"].T),
        bonds["area"][:, None, None] * normals[:, :, None] * normals[:, None],
    )
    x, y, z = sums[np.searchsorted(known, pieces)].swapaxes(0, 1)
    trace = x[:, 0] + y[:, 1] + z[:, 2]
    is_prism = 4 * inner(x, np.cross(y, z)) <= OPEN * trace * trace * trace
    return bool(np.mean(is_prism | (bodies["size"][pieces] < SLENDER * bodies["radius"][pieces])) > 0.5)
