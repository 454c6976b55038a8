"""From how much each bone follows its animation to the properties of its body."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..common.arrays import Floats

# A body is pulled to its place in the world, as well as turned by its muscle: not at all below the first of these, and
# in step with `follow` above the second. A weaker pull could not keep it standing.
FALLING, STANDING = 0.4, 0.5
CATCHING_UP = 0.5  # s for which a body that has come back to 1 stays dynamic, so that it need not jump


def properties_at(follow: Any) -> dict[str, Any]:
    return {
        "kind": np.where(follow == 1, "kinematic", "dynamic").tolist(),
        "tone": follow,
        "follow_strength": np.clip(STANDING * (follow - FALLING) / (STANDING - FALLING), 0, follow),
    }


def keys_of(times: Floats, follow: Floats, smooth: bool) -> dict[str, tuple[Floats, Any]]:
    """The times and values of each property, from those of one bone."""
    if not smooth:
        return {name: (times, values) for name, values in properties_at(follow).items()}
    corners = dict(zip(times.tolist(), follow.tolist(), strict=True))
    for level in (FALLING, STANDING):
        before = np.flatnonzero((follow[:-1] - level) * (follow[1:] - level) < 0)
        shares = (level - follow[before]) / np.diff(follow)[before]
        corners = dict.fromkeys((times[before] + shares * np.diff(times)[before]).tolist(), level) | corners
    moments, values = np.transpose(sorted(corners.items()))
    kinds = {times[0] - 1: "kinematic" if follow[0] == 1 else "dynamic"}
    edges = np.diff(np.concatenate([[0], follow == 1, [0]]))
    for first, last in zip(np.flatnonzero(edges > 0), np.flatnonzero(edges < 0) - 1, strict=True):  # of each run of 1
        begins, ends = (
            times[first] + CATCHING_UP if first else -np.inf,
            times[last] if last + 1 < len(times) else np.inf,
        )
        if begins < ends:
            kinds |= {time: kind for time, kind in ((begins, "kinematic"), (ends, "dynamic")) if np.isfinite(time)}
    return {
        "kind": (np.array(list(kinds)), list(kinds.values())),
        "tone": (times, follow),
        "follow_strength": (moments, properties_at(values)["follow_strength"]),
    }
