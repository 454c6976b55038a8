"""Telling the user when the engine had to step in."""

from __future__ import annotations

import warnings
from collections.abc import Sequence

import numpy as np

from .._engine import state
from .._engine.gpu.solver import GpuSolver
from ..common.arrays import Ints
from ..common.errors import PhyscoreWarning
from ..soft import SoftBody
from ..storage.storage import Storage

NAMES_SHOWN = 5


def report(storage: Storage, soft_bodies: Sequence[SoftBody]) -> None:
    """Take out what overflowed in the last step, and warn of it and, once for each, of bodies that were slowed."""
    storage.tables.head["any_trouble"] = False
    for index in np.flatnonzero(storage.softs["has_overflowed"]):
        storage.softs["has_overflowed"][index] = soft_bodies[index].enabled = False
        message = f"{soft_bodies[index]._label} overflowed and was disabled; look for an extreme mass, size or force"
        warnings.warn(f"At {storage.tables.head['time']:.3f} s, {message}", PhyscoreWarning, stacklevel=5)
    flags = storage.bodies["trouble"]
    frozen, capped = np.flatnonzero(flags & state.FROZEN), np.flatnonzero(flags == state.CAPPED)
    flags[capped] |= state.CAP_REPORTED
    flags[frozen] = 0
    storage.write("kind", frozen, state.STATIC, state.PLACED)
    _warn(storage, frozen, "overflowed and became static", "look for an extreme mass, size or force")
    advice = "if that speed is meant, raise Settings.max_speed or max_spin"
    _warn(storage, capped, "passed the speed limit and had to be slowed", advice)


def report_gpu(storage: Storage, solver: GpuSolver) -> None:
    """Once."""
    cause, solver.failure = solver.failure, None
    message = f"the GPU ({solver.gpu.name}) failed, so the CPU has taken over and no step is lost: {cause}"
    warnings.warn(f"At {storage.tables.head['time']:.3f} s, {message}", PhyscoreWarning, stacklevel=5)


def _warn(storage: Storage, bodies: Ints, what: str, advice: str) -> None:
    if len(bodies):
        names = ", ".join(map(storage.label, bodies[:NAMES_SHOWN]))
        others = f" and {len(bodies) - NAMES_SHOWN} more" if len(bodies) > NAMES_SHOWN else ""
        warnings.warn(
            f"At {storage.tables.head['time']:.3f} s, {names}{others} {what}; {advice}", PhyscoreWarning, stacklevel=6
        )
