"""What the settings from 0 to 1 mean. They follow a body's size and mass, so it looks alike at any scale."""

from __future__ import annotations

from math import sqrt

from .._engine.runtime.elementary import power
from .topology import Topology

GRAVITY = 9.81  # m/s², whatever the world's own
STIFFNESS_DECADES = 4  # between a stiffness of 0 and of 1
MAX_BENDING_LENGTH = 0.5  # of its size: (rigidity / weight per area)^⅓ at a bending of 1
MAX_DAMPING_TIME = 0.2  # of √(size / g), at a damping of 1
THICKNESS = 0.002  # of its size, unless it is given
DENSITY = 1000  # kg/m³
PRESETS: dict[str, dict[str, float | None]] = {
    "cloth": {"stiffness": 0.5, "bending": 0.1, "damping": 0.5, "air_resistance": 1.0, "volume": None},
    "rubber": {"stiffness": 0.4, "bending": 0.7, "damping": 0.15, "air_resistance": 0.0, "volume": None},
    "balloon": {"stiffness": 0.35, "bending": 0.1, "damping": 0.3, "air_resistance": 0.3, "volume": 1.15},
}


def row_fields(topology: Topology, mass: float, stiffness: float, bending: float, damping: float) -> dict[str, float]:
    """The material's fields of the engine's `Soft` row."""
    weight, time = GRAVITY * mass / topology.area, sqrt(topology.size / GRAVITY)  # N/m², s
    stretching = weight * topology.size * power(10.0, STIFFNESS_DECADES * stiffness)
    rigidity = weight * power(MAX_BENDING_LENGTH * topology.size * bending * bending, 3)
    return {
        "stretch_stiffness": stretching,
        "bend_stiffness": rigidity,
        "stretch_frequency": sqrt(topology.stretch_omega_squared * stretching / mass),
        "bend_frequency": sqrt(topology.bend_omega_squared * rigidity / mass),
        "damping_time": MAX_DAMPING_TIME * damping * time,
        "deformation_damping": damping / time,
    }
