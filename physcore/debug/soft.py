"""The layer that shows soft bodies."""

from __future__ import annotations

import numpy as np

from . import colors
from .canvas import Canvas, lengths

REDDEST = 0.5  # stretch
SLIGHT = 0.005  # less has no readout


def draw_soft_bodies(canvas: Canvas) -> None:
    """The colour follows the root of the stretch, so little shows."""
    particles, edges, rests = canvas.data.particles, canvas.data.outlines.soft_edges, canvas.data.outlines.soft_lengths
    is_shown = canvas.softs[particles["soft_body"]] & ~np.isnan(particles["position"][:, 0])
    edges, rests = edges[is_shown[edges[:, 0]]], rests[is_shown[edges[:, 0]]]
    if not len(edges):
        return
    segments = particles["position"][edges]
    stretches = np.maximum(lengths(segments[:, 1] - segments[:, 0]) / rests - 1, 0)
    shades, worst = colors.ramp(np.sqrt(stretches / REDDEST)), stretches.argmax()
    canvas.segments(segments, shades)
    canvas.dots(particles["position"][is_shown & particles["is_pinned"]], colors.PIN)
    if stretches[worst] > SLIGHT:
        canvas.label(segments[worst].mean(axis=0), f"stretched by {stretches[worst]:.0%}", shades[worst])
