"""Whether anything in a world can still move by itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .._engine import state
from ..common import checks, timeline
from ..common.errors import InvalidValueError

if TYPE_CHECKING:
    from .world import World


def is_at_rest(world: World) -> bool:
    storage = world._storage
    if storage.tables.head["awake_count"] or storage.tables.head["edited_count"]:
        return False
    for soft in world.soft_bodies:
        if soft.enabled and (not soft.is_sleeping or any(times[-1] > world.time for _, times, _ in soft.pin_keys)):
            return False
    bodies = storage.bodies
    if ((bodies["kind"] == state.DYNAMIC) & (bodies["waits"] & state.UNTIL_TIME != 0)).any():
        return False
    if any(moving.times[-1] > world.time for moving in storage.deformations.values()):
        return False
    return all(due > track.times[-1] for track, due in world._animation.schedule())


def require_sleep(world: World, owner: str) -> None:
    if not world.sleeping:
        raise InvalidValueError(f"{owner}: sleeping is off, so nothing ever counts as resting; set sleeping to True")


def run_until_rest(world: World, max_time: float) -> bool:
    steps = checks.CEILING.number(max_time, "run_until_rest", "max_time") / world.timestep * (1 - timeline.ROUNDING)
    require_sleep(world, "run_until_rest")
    while steps > 0 and not is_at_rest(world):
        world.step()
        steps -= 1
    return is_at_rest(world)
