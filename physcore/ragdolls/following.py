"""From how much each bone follows its animation to the properties of its body."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..common.arrays import Floats

HELD_UP = 0.5  # above this, a body is pulled to its place in the world as well as turned by its muscle


def properties_at(follow: Any) -> dict[str, Any]:
    return {
        "kind": np.where(follow == 1, "kinematic", "dynamic").tolist(),
        "tone": follow,
        "follow_strength": np.clip((follow - HELD_UP) / (1 - HELD_UP), 0, 1),
    }


def keys_of(times: Floats, follow: Floats, smooth: bool) -> dict[str, tuple[Floats, Any]]:
    """The times and values of each property, from those of one bone."""
    if not smooth:
        return {name: (times, values) for name, values in properties_at(follow).items()}
    before = np.flatnonzero((follow[:-1] - HELD_UP) * (follow[1:] - HELD_UP) < 0)
    shares = (HELD_UP - follow[before]) / np.diff(follow)[before]
    corners = np.union1d(times, times[before] + shares * np.diff(times)[before])
    onward = np.append(follow[0], np.minimum(follow, np.append(follow[1:], 1)))  # the least until the next key
    return {
        "kind": (np.append(times[0] - 1, times), properties_at(onward)["kind"]),
        "tone": (times, follow),
        "follow_strength": (corners, properties_at(np.interp(corners, times, follow))["follow_strength"]),
    }
