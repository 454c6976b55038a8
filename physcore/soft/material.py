"""What the settings from 0 to 1 mean. They follow a body's size and mass, so it looks alike at any scale."""

from __future__ import annotations

from math import sqrt

from .topology import Fabric

WEIGHT = 9.81  # N/kg, whatever the world's gravity
DECADES = 4  # of stiffness, from 0 to 1
STIFFEST_OVERHANG = 0.5  # sizes
LAG = 0.2  # of the time that √(size / g) gives
THICKNESS = 0.002  # sizes
DENSITY = 1000  # kg/m³
PRESETS: dict[str, dict[str, float | None]] = {
    "cloth": {"stiffness": 0.5, "bending": 0.1, "damping": 0.5, "air_resistance": 1.0, "volume": None},
    "rubber": {"stiffness": 0.4, "bending": 0.7, "damping": 0.15, "air_resistance": 0.0, "volume": None},
    "balloon": {"stiffness": 0.35, "bending": 0.1, "damping": 0.3, "air_resistance": 0.3, "volume": 1.15},
}


def constants(fabric: Fabric, mass: float, stiffness: float, bending: float, damping: float) -> dict[str, float]:
    """The fields of the engine's row."""
    weight, time = WEIGHT * mass / fabric.area, sqrt(fabric.size / WEIGHT)  # N/m², s
    stretching = weight * fabric.size * 10 ** (DECADES * stiffness)
    rigidity = weight * (STIFFEST_OVERHANG * fabric.size * bending**2) ** 3
    return {
        "stretching": stretching,
        "bending": rigidity,
        "stretch_pace": sqrt(fabric.stretch_pace * stretching / mass),
        "bend_pace": sqrt(fabric.bend_pace * rigidity / mass),
        "lag": LAG * damping * time,
        "calming": damping / time,
    }
