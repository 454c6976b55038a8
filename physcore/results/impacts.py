"""The hits among a recording's contacts."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Flags, Floats, Rows, frozen

IMPACT = np.dtype(
    [
        ("frame", "f8"),
        ("time", "f8"),
        ("position", "f8", 3),
        ("normal", "f8", 3),
        ("impulse", "f8"),
        ("speed", "f8"),
        ("body_a", "i8"),
        ("body_b", "i8"),
    ]
)
DIGITS = 9  # of a frame; the sum of its steps may miss its end


def impacts_among(contacts: Rows, times: Floats, is_static: Flags, min_impulse: float, min_speed: float) -> Rows:
    """`times` are those of the frames."""
    hits = contacts[(contacts["impulse"] >= min_impulse) & (contacts["speed"] >= min_speed)]
    impacts = np.empty(len(hits), IMPACT)
    impacts["frame"] = np.interp(hits["time"], times, np.arange(len(times))).round(DIGITS)
    impacts["position"] = hits["point"]
    for column in ("time", "normal", "impulse", "speed", "body_a", "body_b"):
        impacts[column] = hits[column]
    swapped = np.isin(hits["body_b"], np.flatnonzero(is_static))
    impacts["body_a"][swapped], impacts["body_b"][swapped] = hits["body_b"][swapped], hits["body_a"][swapped]
    impacts["normal"][swapped] = -hits["normal"][swapped]
    return frozen(impacts)
