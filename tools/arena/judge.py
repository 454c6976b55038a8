"""Runs a shot, and judges it from its poses alone. Lengths are in sizes of a body: see `Solid.size`."""

import time
from typing import NamedTuple

import numpy as np

from .engines.adapter import Poses, Simulation
from .scene import DT, Scene

WORST_OVERLAP = 0.05  # after any step
RESTING_OVERLAP = 0.02  # after the last
STILL = 0.01  # the farthest that a corner may stray in a second of rest


class Verdict(NamedTuple):
    worst: float  # overlap
    resting: float  # overlap at the end
    creep: float  # the farthest that a corner strayed in the last second
    faults: float  # the scene's error
    simulated: int  # s
    stepping: float  # s of the clock

    @property
    def rests(self) -> bool:
        return self.creep <= STILL

    @property
    def passed(self) -> bool:
        return self.worst <= WORST_OVERLAP and self.resting <= RESTING_OVERLAP and self.rests and not self.faults


def judge(scene: Scene, simulation: Simulation) -> Verdict:
    """Step until a whole second is still, or the scene's steps run out."""
    from .overlap import Gauge  # only this suite needs scipy

    def poses() -> Poses:
        positions, rotations = simulation.poses()
        return np.array(positions, float), np.array(rotations, float)

    gauge, first = Gauge(scene.bodies), poses()
    last, worst, creep, seconds, stepping = first, 0.0, np.inf, 0, 0.0
    while creep > STILL and seconds < round(scene.steps * DT):
        marks, creep, seconds = gauge.corners(*last), 0.0, seconds + 1
        for _ in range(round(1 / DT)):
            start = time.perf_counter()
            simulation.step()
            stepping += time.perf_counter() - start
            last = poses()
            corners = gauge.corners(*last)
            if not np.isfinite(corners).all():
                return Verdict(np.inf, np.inf, np.inf, np.inf, seconds, stepping)
            worst = gauge.deepest(*last, floor=worst)
            creep = max(creep, float((np.linalg.norm(corners - marks, axis=-1).max(axis=1) / gauge.sizes).max()))
    faults = scene.error(np.array([first[0], last[0]]), np.array([first[1], last[1]]))
    return Verdict(worst, gauge.deepest(*last), creep, faults, seconds, stepping)
