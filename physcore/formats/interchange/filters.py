"""Layers and masks for colliders, from any rule of who collides with whom."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from itertools import combinations
from typing import TypeVar

import numpy as np

from ...geometry.groups import numbered
from .model import Model

T = TypeVar("T", bound=Hashable)
LAYERS, MAX_GROUPS, MAX_BODIES = 32, 1000, 2000
GROUP = "group"  # the key under which a reader leaves each collider's


def assign_layers(model: Model, collide: Callable[[T, T], bool]) -> None:
    """Groups that collide alike share a layer. If there are too few layers, pairs of bodies are kept apart instead."""
    owns = [(place, collider.own) for place, body in enumerate(model.bodies) for collider in body.colliders]
    groups, which = numbered([own.pop(GROUP) for _, own in owns])
    if len(groups) > MAX_GROUPS:
        raise model.error(f"it has over {MAX_GROUPS:,} kinds of collision filter; use fewer")
    table = np.array([[collide(one, other) for other in groups] for one in groups], bool)
    if table.all():
        return
    rows, layers = numbered([row.tobytes() for row in table])
    if len(rows) <= LAYERS:
        masks = [int(np.bitwise_or.reduce(row * (1 << layers))) for row in table]
        unused = (1 << LAYERS) - (1 << len(rows))
        for (_, own), group in zip(owns, which, strict=True):
            own |= {"layers": 1 << int(layers[group]), "mask": masks[group] | unused}
        return
    by_body: dict[int, list[int]] = {}
    for (place, _), group in zip(owns, which.tolist(), strict=True):
        by_body.setdefault(place, []).append(group)
    if len(by_body) > MAX_BODIES:
        raise model.error(f"its filters need over {LAYERS} layers, for over {MAX_BODIES:,} bodies; use fewer")
    for a, b in combinations(by_body, 2):
        if not (pairs := table[np.ix_(by_body[a], by_body[b])]).any():
            model.exceptions.append((a, b))
        elif not pairs.all():
            model.omit(f"With over {LAYERS} filters, bodies collide if any of their parts do", model.bodies[a].name)
