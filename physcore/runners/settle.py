"""Letting bodies come to rest, for where they end up and not for how they get there."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np

from ..bodies.body import Bodies
from ..common import checks
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.interrupts import uninterrupted
from ..common.progress import Progress, check_callbacks, reporter
from ..soft import SoftBody
from ..world.world import World
from .movers import Movers

MIN_ROLLING_RESISTANCE = 0.1  # of what is round; it would hold anything else up on an edge
MIN_DAMPING = 1.0  # 1/s
CHECK_INTERVAL = 10  # steps
STILL, WINDOW = 0.005, 1.0  # sizes, and the seconds in which no body may move farther; a heap can tremble for ever
SLUMP, RESTARTS = 0.05, 6  # sizes that it may move from a fresh start, and the most of those
OWN_SLUMP = 0.02  # the same from poses that it has found itself, so that they would pass if it were given them
LAST_RESTART = 0.75  # of `max_time`; a later one might not end


@dataclass(frozen=True, kw_only=True)
class Settled:
    at_rest: bool
    """False if some still moved when the time was up. They are then left where they were."""
    fallen: Bodies
    """Those that found nothing to rest on, and are back where they started."""
    fallen_soft_bodies: tuple[SoftBody, ...] = ()
    """Likewise."""


def settle(world: World, max_time: float = 20.0, *, progress: Progress = False) -> Settled:
    """Drop dynamic and soft bodies from rest until they rest again, for at most `max_time` simulated seconds.

    Meanwhile they neither bounce nor roll far, and nothing is born, removed or triggered. Afterwards only their
    poses and vertices, their velocities, which are zero, and the world's time have changed, and whatever broke.
    """
    if not isinstance(world, World):
        raise InvalidTypeError(f"settle: world is {checks.shown(world)}; give a pc.World")
    if world.pre_roll:
        raise InvalidValueError("settle: the world has a pre_roll, which settles it already; set that to 0 first")
    check_callbacks(progress)
    steps = math.ceil(checks.NOT_NEGATIVE.number(max_time, "settle", "max_time") / world.timestep)
    movers = Movers(world)
    first = start = before = movers.poses()
    at_rest, since, restarts = False, world.time, RESTARTS
    with reporter(progress, steps, "step") as report, _damped(world, movers):
        for step in range(steps):
            _step(world)
            if step % CHECK_INTERVAL == 0:
                movers.find_fallen()
                report(step + 1)
            if world.time - since >= WINDOW:
                now, since = movers.poses(), world.time
                at_rest, before = movers.are_still(before, now, STILL), now
            if at_rest := at_rest or movers.are_asleep():
                now = movers.poses()
                stands = movers.are_still(start, now, SLUMP if restarts == RESTARTS else OWN_SLUMP)
                if stands and restarts < RESTARTS:  # only the poses that it began from are known to stand
                    movers.place(start, np.ones_like(movers.has_fallen), ~movers.soft_has_fallen)
                    _step(world)  # so that it has its contacts
                if stands or not restarts or step > LAST_RESTART * steps:
                    break
                start, before, since, at_rest, restarts = now, now, world.time, False, restarts - 1
                movers.clear_contacts()
    movers.place(first, movers.has_fallen, movers.soft_has_fallen)
    fallen_softs = tuple(compress(movers.softs, movers.soft_has_fallen))
    return Settled(at_rest=at_rest, fallen=movers.dynamic[movers.has_fallen], fallen_soft_bodies=fallen_softs)


def _step(world: World) -> None:
    world._animation.play(world.time + world.timestep / 2)
    uninterrupted(world._simulate_step, world.timestep)


@contextmanager
def _damped(world: World, movers: Movers) -> Iterator[None]:
    dynamic = movers.dynamic
    least: dict[str, Any] = {
        "rolling_resistances": MIN_ROLLING_RESISTANCE * world._storage.read("rolls", dynamic._present()),
        "linear_dampings": MIN_DAMPING,
        "angular_dampings": MIN_DAMPING,
    }
    own = {name: getattr(dynamic, name) for name in (*least, "restitutions")}
    was_sleeping, settings = world.sleeping, world.settings
    own_of_softs = [(soft, soft.damping, soft.air_resistance) for soft in movers.softs]
    try:
        for soft in movers.softs:
            soft.damping, soft.air_resistance = 1, max(soft.air_resistance, MIN_DAMPING)
        world.sleeping, world.settings = True, replace(settings, restitution_rule="minimum")
        for name, value in least.items():
            setattr(dynamic, name, np.maximum(own[name], value))
        dynamic.restitutions = 0
        movers.stop()
        dynamic.wake()
        yield
    finally:
        for name, values in own.items():
            setattr(dynamic, name, values)
        movers.stop()
        world.sleeping, world.settings = was_sleeping, settings
        for soft, damping, air_resistance in own_of_softs:
            soft.damping, soft.air_resistance = damping, air_resistance
