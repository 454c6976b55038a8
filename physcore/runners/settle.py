"""Letting dynamic bodies come to rest, for where they end up and not for how they get there."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._engine import state
from ..bodies.body import Bodies
from ..common import checks
from ..common.arrays import Flags, Ints, Rows
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.interrupts import uninterrupted
from ..common.linalg import matmul, norm
from ..common.progress import Progress, check_callbacks, reporter
from ..destruction.glue.bonds import holding, present_bonds
from ..geometry.groups import components
from ..world.world import World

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


def settle(world: World, max_time: float = 20.0, *, progress: Progress = False) -> Settled:
    """Drop the dynamic bodies from rest until they rest again, for at most `max_time` simulated seconds.

    Meanwhile they neither bounce nor roll far, and nothing is born, removed or triggered. Afterwards only their
    poses, their velocities, which are zero, and the world's time have changed, and whatever broke.
    """
    if not isinstance(world, World):
        raise InvalidTypeError(f"settle: world is {checks.shown(world)}; give a pc.World")
    if world.pre_roll:
        raise InvalidValueError("settle: the world has a pre_roll, which settles it already; set that to 0 first")
    check_callbacks(progress)
    steps = math.ceil(checks.NOT_NEGATIVE.number(max_time, "settle", "max_time") / world.timestep)
    storage = world._storage
    rows = np.flatnonzero(storage.existing() & (storage.bodies["kind"] == state.DYNAMIC))
    dynamic = world.bodies[storage.serials_at(rows)]
    positions, rotations, has_fallen = dynamic.positions, dynamic.rotations, np.zeros(len(dynamic), bool)
    at_rest, before, since = False, storage.bodies[dynamic._present()], world.time
    start, restarts = before, RESTARTS
    with reporter(progress, steps, "step") as report, _damped(world, dynamic):
        for step in range(steps):
            _step(world)
            if step % CHECK_INTERVAL == 0:
                has_fallen = _has_fallen(world, dynamic)
                report(step + 1)
            if world.time - since >= WINDOW:
                now, since = storage.bodies[dynamic._present()], world.time
                at_rest, before = _is_still(before[~has_fallen], now[~has_fallen], STILL), now
            if at_rest := at_rest or not storage.bodies["awake"][dynamic._present()[~has_fallen]].any():
                now = storage.bodies[dynamic._present()]
                stands = _is_still(start[~has_fallen], now[~has_fallen], SLUMP if restarts == RESTARTS else OWN_SLUMP)
                if stands and restarts < RESTARTS:  # only the poses that it began from are known to stand
                    dynamic.positions, dynamic.rotations = start["position"], start["rotation"]
                    _step(world)  # so that it has its contacts
                if stands or not restarts or step > LAST_RESTART * steps:
                    break
                start, before, since, at_rest, restarts = now, now, world.time, False, restarts - 1
                _clear_contacts(dynamic[~has_fallen])
    fallen = dynamic[has_fallen]
    fallen.positions, fallen.rotations = positions[has_fallen], rotations[has_fallen]
    return Settled(at_rest=at_rest, fallen=fallen)


def _step(world: World) -> None:
    world._animation.play(world.time + world.timestep / 2)
    uninterrupted(world._simulate_step, world.timestep)


@contextmanager
def _damped(world: World, dynamic: Bodies) -> Iterator[None]:
    least: dict[str, Any] = {
        "rolling_resistances": MIN_ROLLING_RESISTANCE * world._storage.read("rolls", dynamic._present()),
        "linear_dampings": MIN_DAMPING,
        "angular_dampings": MIN_DAMPING,
    }
    own = {name: getattr(dynamic, name) for name in (*least, "restitutions")}
    was_sleeping, settings = world.sleeping, world.settings
    soft_bodies = [soft for soft in world.soft_bodies if soft.enabled]
    try:
        for soft in soft_bodies:
            soft.enabled = False
        world.sleeping, world.settings = True, replace(settings, restitution_rule="minimum")
        for name, value in least.items():
            setattr(dynamic, name, np.maximum(own[name], value))
        dynamic.restitutions = 0
        dynamic.linear_velocities = dynamic.angular_velocities = (0, 0, 0)
        dynamic.wake()
        yield
    finally:
        for name, values in own.items():
            setattr(dynamic, name, values)
        dynamic.linear_velocities = dynamic.angular_velocities = (0, 0, 0)
        world.sleeping, world.settings = was_sleeping, settings
        for soft in soft_bodies:
            soft.enabled = True


def _clear_contacts(bodies: Bodies) -> None:
    """A heap may stand only by the friction that its landing built up, which whatever starts from it will lack."""
    bodies.linear_velocities = bodies.angular_velocities = (0, 0, 0)
    bodies._storage.mark_edited(bodies._present(), state.PLACED)


def _is_still(before: Rows, now: Rows, sizes: float) -> bool:
    turns = norm(now["rotation"] - before["rotation"])
    moves = norm(now["center"] - before["center"]) + 2 * turns * now["radius"]
    return bool((moves < sizes * now["size"]).all())


def _has_fallen(world: World, dynamic: Bodies) -> Flags:
    """Falling, and below all that is not. So is all that joints and glue tie it to."""
    bodies, down = world._storage.bodies, world.gravity / (norm(world.gravity) or math.inf)
    ends, grounded = _connections(world)
    groups, is_falling = components(len(bodies), *ends.T), np.zeros(len(bodies), bool)
    rows = dynamic._present()
    is_falling[rows] = matmul(bodies["linear_velocity"][rows], down) > 0
    is_falling[grounded] = False

    def throughout(flags: Flags) -> Flags:
        return ~np.isin(groups, groups[~flags])

    is_falling = throughout(is_falling)
    depths = matmul(bodies["center"], down)
    deepest = (depths + bodies["radius"])[~is_falling & world._storage.existing()].max(initial=-math.inf)
    return throughout(is_falling & (depths - bodies["radius"] > deepest))[rows]


def _connections(world: World) -> tuple[Ints, Ints]:
    """The pairs (n, 2) that a joint or a bond holds, and the bodies that a joint holds to the world."""
    storage, bonds = world._storage, present_bonds(world._storage)
    joints = storage.tables["joints"][: storage.tables.head["joint_count"]]
    joints = joints[joints["attached"] & joints["constrains"]]
    ends = np.concatenate([joints["bodies"], bonds["bodies"][holding(storage, bonds)]]).astype(np.int64)
    return ends, joints["bodies"][joints["grounded"].any(axis=1), 0].astype(np.int64)
