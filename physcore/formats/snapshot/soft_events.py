"""The contacts of soft bodies that have begun, and their last events. In a file without them, each begins anew."""

from __future__ import annotations

import numpy as np

from ..._engine import state
from ..._engine.state.soft_events import PAIR, SOFT_EVENT_KINDS, SoftTouch
from ...storage.soft_events import LOW
from ...world.world import World
from .columns import Arrays, Layout, length, require
from .layouts import BODY, COUNT, REAL, SOFT_BODY, VECTOR, choice
from .soft_bodies import Numbering

FOLDER = "soft_events"
LAYOUTS: dict[str, Layout] = {
    "touches": {
        "soft_body": (SOFT_BODY, ""),
        "vertex": (COUNT, ""),
        "body": (BODY._replace(low=-1), ""),
        "other_soft_body": (SOFT_BODY, ""),
        "other_vertex": (COUNT, ""),
        "point": (VECTOR, ""),
        "normal": (VECTOR, ""),
    },
    "events": {
        "kind": (choice(*SOFT_EVENT_KINDS), ""),
        "a": (SOFT_BODY, ""),
        "b": (COUNT, ""),
        "point": (VECTOR, ""),
        "normal": (VECTOR, ""),
        "speed": (REAL, ""),
    },
}


def capture(world: World) -> Arrays:
    touches, events = world._storage.soft_events.touches, world._storage.soft_events.rows
    own, other = (Numbering(world).vertices(touches[field][:, None]) for field in ("particle", "other_particle"))
    return {
        "touches": {
            "soft_body": own["soft_body"],
            "vertex": own["vertices"][:, 0],
            "body": np.where(touches["key"] & PAIR, state.NONE, touches["key"] & LOW),
            "other_soft_body": other["soft_body"],
            "other_vertex": other["vertices"][:, 0],
            "point": touches["point"],
            "normal": touches["normal"],
        },
        "events": {name: events[name] for name in LAYOUTS["events"]}
        | {"kind": np.searchsorted(SOFT_EVENT_KINDS, events["kind"])},
    }


def restore(world: World, arrays: Arrays) -> None:
    saved, numbering = arrays["touches"], Numbering(world)
    touches, events = np.zeros(length(saved), SoftTouch.dtype), np.zeros(length(arrays["events"]), state.Event.dtype)
    others = np.where(saved["body"] == state.NONE, PAIR | saved["other_soft_body"], saved["body"])
    touches["key"], touches["point"], touches["normal"] = (
        saved["soft_body"] << 32 | others,
        saved["point"],
        saved["normal"],
    )
    for whose in ("", "other_"):
        particles = numbering.particles(saved[f"{whose}soft_body"], saved[f"{whose}vertex"][:, None])[:, 0]
        require(particles != state.NONE, "a vertex without a face touches something")
        touches[f"{whose}particle"] = particles
    require(np.diff(touches["key"]) > 0, "what its soft bodies touch is out of order")
    for name, values in arrays["events"].items():
        events[name] = np.array(SOFT_EVENT_KINDS)[values] if name == "kind" else values
    world._storage.soft_events.touches, world._storage.soft_events.rows = touches, events
