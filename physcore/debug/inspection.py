"""A world at one moment, to read or to draw."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from ..common import checks
from ..common.arrays import Flags, Floats
from ..common.errors import InvalidIndexError, InvalidTypeError, InvalidValueError
from .data import InspectionData
from .drawing import Drawing
from .layers import LAYERS, draw


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Inspection(InspectionData):
    """What the solver sees, in float32 and in world space. It holds nothing of the world, so it can be kept or sent."""

    def draw(
        self,
        layers: str | Iterable[str] = LAYERS,
        *,
        bodies: ArrayLike | None = None,
        soft_bodies: ArrayLike | None = None,
        trails: ArrayLike | None = None,
    ) -> Drawing:
        """Geometry for some of `pc.debug.LAYERS`, narrowed to the indices in `bodies` and `soft_bodies`, if given.

        `trails` (moments, bodies, 3) holds the centres at earlier moments, oldest first, for the layer of that name.
        """
        if not isinstance(layers, Iterable):
            raise InvalidTypeError(
                f"draw: layers is {checks.shown(layers)}; give a name in pc.debug.LAYERS, or several"
            )
        given = [layers] if isinstance(layers, str) else layers
        names = {checks.choice(name, "draw", "a layer", LAYERS) for name in given}
        chosen = _chosen(self.bodies["kind"] != state.REMOVED, bodies, "bodies")
        softs = _chosen(np.ones(self.particles["soft_body"].max(initial=-1) + 1, bool), soft_bodies, "soft_bodies")
        return draw(self, names, chosen, softs, _history(trails, len(self.bodies)))

    def __repr__(self) -> str:
        return f"<Inspection of {len(self.bodies)} bodies and {len(self.contacts)} contact points at {self.time:g} s>"


def _chosen(present: Flags, indices: Any, name: str) -> Flags:
    if indices is None:
        return present
    rows = checks.NUMBER.rows(indices, "draw", name)
    if np.asarray(indices).dtype == bool or ((rows < 0) | (rows >= len(present)) | (rows != np.floor(rows))).any():
        raise InvalidIndexError(f"draw: {name} is {checks.shown(indices)}; give indices from 0 to {len(present) - 1}")
    chosen = np.zeros(len(present), bool)
    chosen[rows.astype(int)] = True
    return chosen & present


def _history(trails: Any, body_count: int) -> Floats | None:
    if trails is None:
        return None
    try:
        history = np.asarray(trails, np.float32)
    except (TypeError, ValueError):
        history = np.zeros(1, np.float32)
    if history.size and history.shape[1:] != (body_count, 3):
        shape = f"(moments, {body_count}, 3)"
        raise InvalidValueError(f"draw: trails is {checks.shown(trails)}; give an array of shape {shape}")
    return history
