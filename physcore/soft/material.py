"""What the settings from 0 to 1 mean. They follow a body's size and mass, so it looks alike at any scale."""

from __future__ import annotations

from math import inf, sqrt

from .._engine.runtime.elementary import power
from .topology import Topology

GRAVITY = 9.81  # m/s², whatever the world's own
STIFFNESS_DECADES = 4  # between a stiffness of 0 and of 1
MAX_BENDING_LENGTH = 0.5  # of its size: (rigidity / weight per area)^⅓ at a bending of 1
MAX_DAMPING_TIME = 0.2  # of √(size / g), at a damping of 1
THICKNESS = 0.002  # of its size, unless it is given
DENSITY = 1000  # kg/m³
STRETCH_LIMIT = 0.1  # unless it is given, at a stiffness of FABRIC_STIFFNESS or more
FABRIC_STIFFNESS = 0.5
RUBBER_DECADES = 10  # by which the limit grows for each unit of stiffness below that
FABRICS: dict[
    str, dict[str, float | None]
] = {  # kg/m², and Peirce's bending length in m: typical of plain weaves and of garment leather
    "silk": {"surface_density": 0.05, "bending_length": 0.01, "stiffness": 0.5, "damping": 0.3, "air_resistance": 3.0},
    "cotton": {
        "surface_density": 0.15,
        "bending_length": 0.02,
        "stiffness": 0.5,
        "damping": 0.5,
        "air_resistance": 1.5,
    },
    "denim": {
        "surface_density": 0.4,
        "bending_length": 0.035,
        "stiffness": 0.55,
        "damping": 0.6,
        "air_resistance": 0.7,
    },
    "leather": {
        "surface_density": 0.8,
        "bending_length": 0.055,
        "stiffness": 0.6,
        "damping": 0.8,
        "air_resistance": 0.4,
    },
}
PRESETS: dict[str, dict[str, float | None]] = {
    "cloth": {"stiffness": 0.5, "bending": 0.1, "damping": 0.5, "air_resistance": 1.0, "volume": None},
    "rubber": {"stiffness": 0.4, "bending": 0.7, "damping": 0.15, "air_resistance": 0.0, "volume": None},
    "balloon": {"stiffness": 0.35, "bending": 0.1, "damping": 0.3, "air_resistance": 0.3, "volume": 1.15},
    **{name: values | {"volume": None} for name, values in FABRICS.items()},
}


def bending_length(topology: Topology, bending: float) -> float:
    return MAX_BENDING_LENGTH * topology.size * bending * bending


def stretch_limit(stiffness: float, is_inflated: bool) -> float:
    """What is soft enough to be rubber may stretch far, and what is blown up without end."""
    return inf if is_inflated else STRETCH_LIMIT * power(10.0, RUBBER_DECADES * max(FABRIC_STIFFNESS - stiffness, 0))


def row_fields(topology: Topology, mass: float, stiffness: float, length: float, damping: float) -> dict[str, float]:
    """The material's fields of the engine's `Soft` row, for a bending `length`."""
    weight, time = GRAVITY * mass / topology.area, sqrt(topology.size / GRAVITY)  # N/m², s
    stretching = weight * topology.size * power(10.0, STIFFNESS_DECADES * stiffness)
    rigidity = weight * power(length, 3)
    return {
        "stretch_stiffness": stretching,
        "bend_stiffness": rigidity,
        "stretch_frequency": sqrt(topology.stretch_omega_squared * stretching / mass),
        "bend_frequency": sqrt(topology.bend_omega_squared * rigidity / mass),
        "damping_time": MAX_DAMPING_TIME * damping * time,
        "deformation_damping": damping / time,
    }
