"""A field that is given by samples, with trilinear interpolation between them."""

from __future__ import annotations

from math import floor

from ..runtime.decorators import inline
from ..runtime.vectors import ZERO, Vec
from ..state import Grid, State

MAX_PLACE = 1e15  # samples


@inline
def _locate(grid: Grid, axis: int, place: float) -> tuple[int, float]:
    """The sample before a place, and the fraction of the way to the next. That is negative outside the grid."""
    last = grid.counts[axis] - 1
    if grid.repeats and abs(place) < MAX_PLACE:
        place = abs(place - 2.0 * last * floor(place / (2.0 * last) + 0.5))  # mirrored, so that it has no seam
    if not 0.0 <= place <= last:
        return 0, -1.0
    before = min(int(place), last - 1)
    return before, place - before


@inline
def sample_grid(state: State, grid: Grid, position: Vec) -> tuple[Vec, float]:
    """The vector and the density."""
    place = grid.origin + grid.x * position.x + grid.y * position.y + grid.z * position.z
    (i, u), (j, v), (k, w) = _locate(grid, 0, place.x), _locate(grid, 1, place.y), _locate(grid, 2, place.z)
    vector, density = ZERO, 0.0
    for corner in range(8 if min(u, v, w) >= 0.0 else 0):
        di, dj, dk = corner >> 2, corner >> 1 & 1, corner & 1
        weight = (u if di else 1.0 - u) * (v if dj else 1.0 - v) * (w if dk else 1.0 - w)
        sample = state.grid_samples[grid.first_sample + ((i + di) * grid.counts[1] + j + dj) * grid.counts[2] + k + dk]
        vector, density = vector + sample.vector * weight, density + sample.density * weight
    return vector, density
