"""A shape that sets off the bodies that it passes over."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..bodies.attachments import Setting
from ..bodies.body import Body
from ..bodies.properties import is_removed
from ..common import checks
from ..common.arrays import Floats, Ints
from ..common.errors import InvalidTypeError
from ..common.linalg import eigh, matmul, norm
from ..destruction.glue.bonds import cut_bonds
from ..geometry import rotations
from ..geometry.sampling import hashed
from ..queries import Queries
from ..shapes import Compound, ConvexHull, Plane, Shape, Sphere, TriangleMesh
from ..storage.storage import Storage
from .carried import Carried
from .emitters import radius_of

MAX_TURN = 0.03  # rad between two poses whose hull stands for its way
Pose = tuple[Floats, Floats]


class Trigger(Carried):
    """A convex shape that nothing bumps into. It releases each waiting body that it touches, and breaks its glue.

    That happens once for each body, `delay` seconds later and up to `spread` more, at random.
    """

    rotation = Setting[Floats](checks.ROTATION.value)
    scale = Setting[Floats](checks.scale, "Of its shape, along its own axes.")
    releases = Setting[bool](checks.SWITCH.value)
    breaks_glue = Setting[bool](checks.SWITCH.value)
    delay = Setting[float](checks.NOT_NEGATIVE.value)
    spread = Setting[float](checks.NOT_NEGATIVE.value)
    seed = Setting[int](checks.seed)
    mask = Setting[int](checks.BITS.value, "The layers of the bodies that it acts on.")

    def __init__(
        self,
        shape: Shape,
        *,
        position: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = (1, 0, 0, 0),
        scale: ArrayLike = (1, 1, 1),
        releases: bool = True,
        breaks_glue: bool = True,
        delay: float = 0.0,
        spread: float = 0.0,
        seed: int = 0,
        body: Body | None = None,
        mask: int = checks.ALL_LAYERS,
        enabled: bool = True,
        name: str | None = None,
    ) -> None:
        given = {key: value for key, value in locals().items() if isinstance(getattr(Trigger, key, None), Setting)}
        super().__init__(name, body)
        if not isinstance(shape, Shape) or isinstance(shape, TriangleMesh | Compound | Plane):
            raise InvalidTypeError(f"{self._label}: shape is {checks.shown(shape)}; give a convex one, such as a Box")
        self._shape, self._scaled = shape, ((1.0, 1.0, 1.0), shape)
        self._vertices = shape.surface()[0]
        self._thickness = np.ptp(matmul(self._vertices, eigh(shape.unit_inertia)[1]), axis=0).min()
        self._reached, self._dues = np.zeros(0, np.int64), np.zeros(0)  # bodies, and when; infinity once it has acted
        self._last: Pose | None = None  # its pose as the last step began
        self._change(**given)

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def _is_pending(self) -> bool:
        return self.enabled and bool((self._dues < np.inf).any())

    def _scaled_shape(self) -> Shape:
        if (scale := tuple(self.scale)) != self._scaled[0]:
            self._scaled = scale, self._shape.scaled(scale)
        return self._scaled[1]

    def _outline(self) -> Floats:
        return self._shape.outline() * self.scale

    def _begin_step(self, world: Queries, now: float, middle: float) -> None:
        storage, last, self._last = world._storage, self._last, self._pose() if self._is_on else None
        if self._last is not None:
            new = self._touched(world, last or self._last, self._last)
            self._reached = np.append(self._reached, new)
            self._dues = np.append(self._dues, now + self.delay + self.spread * hashed(self.seed, new))
        if self.enabled and (is_due := self._dues <= middle).any():
            self._dues[is_due], rows = np.inf, storage.rows_of(self._reached[is_due])
            rows = rows[~is_removed(storage, rows)]
            if self.breaks_glue:
                cut_bonds(storage, rows)
            if self.releases:
                storage.release(rows)

    def _touched(self, world: Queries, start: Pose, end: Pose) -> Ints:
        """The bodies that it could still change, among those that it has passed over."""

        def new_in(shape: Shape, position: Floats, rotation: ArrayLike = rotations.IDENTITY) -> Ints:
            found = world.overlaps([position], shape=shape, rotations=rotation, mask=self.mask, kinds="dynamic")["body"]
            return np.setdiff1d(found[self._may_change(world._storage, world._storage.rows_of(found))], self._reached)

        shape, turn = self._scaled_shape(), rotations.to_vectors(rotations.product(end[1], rotations.inverse(start[1])))
        way, reach, touched = end[0] - start[0], radius_of(shape), new_in(shape, *end)
        if norm(way) + norm(turn) * reach <= self._thickness * np.abs(self.scale).min():  # it overlaps its last pose
            return touched
        if len(new_in(Sphere(reach + norm(way) / 2), end[0] - way / 2)) == len(touched):
            return touched
        shares = np.linspace(0, 1, math.ceil(norm(turn) / MAX_TURN) + 1 + (not turn.any()))[:, None]
        turns = rotations.products(rotations.from_vectors(turn * shares), start[1])
        corners = rotations.rotate(turns[:, None], self._vertices * self.scale) + (way * shares)[:, None]
        swept = (new_in(ConvexHull(np.concatenate(ends)), start[0]) for ends in pairwise(corners))
        return np.unique(np.concatenate([touched, *swept]))

    def _may_change(self, storage: Storage, rows: Ints) -> Ints:
        """Which of these it could do anything to."""
        pieces = storage.tables["glued"][: storage.tables.head["glued_count"]]
        return np.flatnonzero((storage.bodies["waits"][rows] != 0) | np.isin(rows, pieces))
