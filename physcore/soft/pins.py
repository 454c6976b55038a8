"""A soft body's particles, and what holds them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._engine import state
from .._engine.runtime.records import WIDTH
from ..bodies.attachments import Attachment
from ..bodies.body import Body, body_at
from ..common import checks, keyframes
from ..common.arrays import Floats, Ints, Rows, frozen
from ..common.errors import InvalidIndexError, InvalidTypeError, InvalidValueError
from ..geometry import rotations
from ..storage.storage import SOFT_REACH, Storage
from .topology import Topology


def finite_points(count: int) -> checks.Quantity:
    return checks.Quantity((count, 3), f"{count} finite points", checks.POINT.low, checks.POINT.high)


class PinKeys(NamedTuple):
    """Keyframes for some pinned particles, interpolated linearly."""

    particles: Ints
    times: Floats
    positions: Floats  # (times, particles, 3)

    def at(self, time: float) -> Floats:
        return keyframes.interpolate(self.times, time, self.positions.__getitem__)


class Pinned(Attachment):
    """The part of `SoftBody` that holds its particles and their pins."""

    _topology: Topology
    _unplaced: Rows | None  # its particles, until it is added

    def __init__(self, name: str | None) -> None:
        super().__init__(name)
        self._pin_keys: list[PinKeys] = []
        self._home: Storage | None = None  # of the bodies that it is pinned to, until it is added

    @property
    def pins(self) -> Ints:
        """The vertices that are pinned."""
        return frozen(np.flatnonzero(self._by_vertex("holder", state.UNPINNED) != state.UNPINNED))

    @property
    def pin_forces(self) -> Floats:
        """The force of its pin on each vertex (n, 3) as the last step ended, in N."""
        forces = np.zeros((len(self._topology.particles), 3))
        forces[self._topology.sources] = self._particles["pin_force"]
        return frozen(forces)

    @property
    def holders(self) -> tuple[Body | None, ...]:
        """What it is pinned to: each body once, and None for the world. Keys do not count."""
        storage, holders = self._storage or self._home, np.unique(self._particles["holder"])
        bodies = (body_at(storage, body) for body in holders[holders >= 0] if storage)
        return (None, *bodies) if state.FIXED in holders else tuple(bodies)

    @property
    def pin_keys(self) -> tuple[tuple[Ints, Floats, Floats], ...]:
        """The vertices, times and positions of each `follow` that still holds any."""
        return tuple((self._topology.sources[keys.particles], keys.times, keys.positions) for keys in self._pin_keys)

    def pin(self, vertices: ArrayLike, body: Body | None = None) -> None:
        """Hold vertices where they are now, to the world or to a rigid `body`. Give indices, or a mask."""
        particles = self._chosen(vertices)[0]
        if body is None:
            self._set_pins(particles, state.FIXED, 0)
            return
        if not isinstance(body, Body):
            raise InvalidTypeError(f"{self._label}: body is {checks.shown(body)}; give a body, or None for the world")
        if (self._storage or self._home) not in (None, body._storage):
            raise InvalidValueError(f"{self._label}: {body!r} is in another world; pin it to a body of its own")
        self._set_pins(particles, body._fixed_row(self._label), self._anchors_on(particles, body))
        self._home = None if self._storage else body._storage

    def follow(self, vertices: ArrayLike, times: ArrayLike, positions: ArrayLike) -> None:
        """Pin vertices to keys: `positions` (times, vertices, 3) at world `times`, joined by straight lines."""
        (particles, places), moments = self._chosen(vertices), checks.times(times, self._label)
        frames = finite_points(len(self._indices(vertices))).rows(positions, self._label, "positions", len(moments))
        keys = PinKeys(particles, frozen(moments), frozen(frames[:, places]))
        now = keys.at(float(self._storage.tables.head["time"]) if self._storage else 0.0)
        self._set_pins(particles, state.KEYED, now)
        self._particles["position"][particles] = now
        if len(particles):
            self._pin_keys.append(keys)

    def unpin(self, vertices: ArrayLike | None = None) -> None:
        """Let go of these vertices, or of all."""
        self._set_pins(self._chosen(self.pins if vertices is None else vertices)[0], state.UNPINNED, 0)

    @property
    def _row(self) -> Any:
        assert self._storage is not None
        return self._storage.tables["soft.bodies"][self._index]

    @property
    def _particles(self) -> Rows:
        count = len(self._topology.sources)
        if self._unplaced is not None:
            return self._unplaced[:count]
        if self._storage is None:  # a restore has taken it out
            self._require_present()
        return self._storage.tables["soft.particles"][WIDTH * self._row["blocks"]["first"] :][:count]  # type: ignore[union-attr]

    def _by_vertex(self, field: str, unused: Any = 0) -> Rows:
        """A field of the particles for each vertex, with `unused` for a vertex that is in no face."""
        values = self._particles[field][self._topology.particles]
        values[self._topology.particles < 0] = unused
        return values

    def _anchors_on(self, particles: Ints, body: Body) -> Floats:
        row = body._storage.bodies[body._present()[0]]
        arms = self._particles["position"][particles] - row["center"]
        return rotations.rotate(rotations.inverse(row["rotation"]), arms)

    def _indices(self, vertices: Any) -> Ints:
        count, advice = len(self._topology.particles), "indices of vertices, or True or False for each"
        given = vertices if np.iterable(vertices) else [vertices]
        numbers = checks.Quantity((), advice).rows(given, self._label, "the pins")
        if len(numbers) and np.asarray(vertices).dtype == bool:
            if len(numbers) != count:
                raise InvalidValueError(f"{self._label}: the pins' mask has {len(numbers)} values; give {count}")
            return np.flatnonzero(numbers)
        for wrong in numbers[(numbers < -count) | (numbers >= count) | (numbers != np.floor(numbers))]:
            raise InvalidIndexError(f"{self._label}: one of the pins is {wrong:g}; give whole numbers under {count}")
        return numbers.astype(np.int64)

    def _chosen(self, vertices: Any) -> tuple[Ints, Ints]:
        """Their distinct particles, and an index into `vertices` for each. A vertex that is in no face has none."""
        self._require_present()
        particles, places = np.unique(self._topology.particles[self._indices(vertices)], return_index=True)
        return particles[particles >= 0], places[particles >= 0]

    def _set_pins(self, particles: Ints, holder: int, anchors: Any) -> None:
        """Replace whatever held these particles, keys included."""
        self._wake()
        rows = self._particles
        rows["holder"][particles], rows["anchor"][particles], rows["pin_force"][particles] = holder, anchors, 0
        kept = [(keys, ~np.isin(keys.particles, particles)) for keys in self._pin_keys]
        self._pin_keys = [
            keys if stays.all() else PinKeys(keys.particles[stays], keys.times, keys.positions[:, stays])
            for keys, stays in kept
            if stays.any()
        ]
        self._list_pins()

    def _list_pins(self) -> None:
        if self._storage is not None:
            row, holders = self._row, self._particles["holder"]
            pinned, first = np.flatnonzero(holders != state.UNPINNED), row["pins"]["first"]
            self._storage.tables["soft.pins"][first : first + len(pinned)] = first + pinned
            row["pins"]["count"], row["has_body_pins"] = len(pinned), (holders >= 0).any()
        self._wake()

    def _wake(self) -> None:
        """Wake it, and what slept with it, which it may be about to leave."""
        if self._storage is not None:
            if self._row["measured_step"] and not self._row["awake"]:
                self._storage.wake_near(self._row["origin"], SOFT_REACH * self._topology.size)
                holders = self._particles["holder"]
                holders = holders[holders >= 0]
                self._storage.mark_edited(holders[self._storage.bodies["kind"][holders] == state.DYNAMIC], state.WOKEN)
            self._storage.wake_softs(self._index)

    def _aim_pins(self, time: float) -> None:
        """Set the targets of the keyed pins, before a step that ends at `time`."""
        for keys in self._pin_keys:
            rows, goals = self._particles, keys.at(time)
            rows["anchor"][keys.particles] = goals
            if (goals != rows["position"][keys.particles]).any():
                self._wake()
