"""Glue between bodies that touch."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._engine import state
from ...bodies.attachments import Attachment, Setting
from ...bodies.body import Bodies, Body
from ...bodies.properties import fixed_rows, present_rows
from ...common import checks
from ...common.arrays import Floats, Ints, Rows, frozen
from ...common.errors import InvalidTypeError, InvalidValueError
from ...geometry.groups import components, numbered
from ...geometry.neighbours import CrowdedError
from ...storage.storage import Storage
from .bonds import BOND, add_bonds, described, find_bonds, holding, present_bonds
from .sockets import slide_out

PRESETS = {"mortar": 3e5, "plaster": 1e6, "concrete": 3e6, "stone": 8e6, "wood": 1e7, "glass": 4e7, "steel": 4e8}
PRESETS |= {"reinforced_concrete": 4e6}
DUCTILITIES = {"steel": 0.4, "reinforced_concrete": 0.3}
MAX_PIECES, MAX_LEVELS = 200_000, 8
BodySelection = Body | Bodies | Iterable[Body]


def _strength(value: Any, owner: str, name: str) -> float:
    if isinstance(value, str):
        return PRESETS[checks.choice(value, owner, name, PRESETS)]
    return checks.LIMIT.number(value, owner, name)


def _groups(given: Any, count: int, owner: str) -> Floats:
    if given is None:
        return np.zeros((count, 0))
    with suppress(TypeError, ValueError):
        groups = np.array(given, float)
        groups = groups[:, None] if groups.ndim == 1 else groups
        if groups.ndim == 2 and len(groups) == count and groups.shape[1] <= MAX_LEVELS and np.isfinite(groups).all():
            return groups
    advice = f"give a number, or a row of up to {MAX_LEVELS}, for each of its {count:,} bodies"
    raise InvalidValueError(f"{owner}: groups is {checks.shown(given)}; {advice}")


class Glue(Attachment):
    """Bonds those of `bodies` that touch when it is added, to each other and to any of `anchors`.

    What is bonded moves as one rigid chunk until the stress in a bond passes `strength`. Surfaces touch if they are
    within `gap` (m) of each other, which is 4% of a piece's thickness unless given.

    With a `ductility` a bond yields instead, and breaks at that strain. Its pieces squash together as metal does. If it
    is `reinforced` they collide, and it holds with a tenth of its strength, as bars hold a crack in concrete.
    Bonds are four times as strong for each column of `groups` in which their bodies agree.
    """

    PRESETS = PRESETS
    strength = Setting[float](_strength, "Pa, in tension. Set a number, math.inf, or a name in `Glue.PRESETS`.")

    def __init__(
        self,
        bodies: BodySelection,
        strength: float | str = "concrete",
        *,
        anchors: BodySelection = (),
        gap: float | None = None,
        ductility: float | None = None,
        reinforced: bool | None = None,
        groups: ArrayLike | None = None,
        enabled: bool = True,
        name: str | None = None,
    ) -> None:
        super().__init__(name)
        self._homes: list[Storage] = []  # of its bodies, until it is added
        self._pieces, order = np.unique(listed := self._indices(bodies, "bodies"), return_index=True)
        self._anchors = np.setdiff1d(self._indices(anchors, "anchors"), self._pieces)
        if not 0 < len(self._pieces) <= MAX_PIECES:
            raise InvalidValueError(f"{self._label}: there are {len(self._pieces):,} bodies; give 1 to {MAX_PIECES:,}")
        self._gap = None if gap is None else checks.LENGTH.number(gap, self._label, "gap")
        preset = strength if isinstance(strength, str) else ""
        ductility = DUCTILITIES.get(preset, 0.0) if ductility is None else ductility
        self._ductility = checks.NOT_NEGATIVE.number(ductility, self._label, "ductility")
        reinforced = preset == "reinforced_concrete" if reinforced is None else reinforced
        self._reinforced = checks.SWITCH.value(reinforced, self._label, "reinforced")
        self._groups = frozen(_groups(groups, len(listed), self._label)[order])
        self._given: Rows | None = None  # bonds that need not be found
        self._rows, self._placed_on = slice(0), b""
        self._change(strength=strength, enabled=enabled)

    @property
    def bodies(self) -> Bodies:
        return Bodies(self._home(), self._home().serials_at(self._pieces))

    @property
    def anchors(self) -> Bodies:
        return Bodies(self._home(), self._home().serials_at(self._anchors))

    @property
    def gap(self) -> float | None:
        return self._gap

    @property
    def ductility(self) -> float:
        return self._ductility

    @property
    def reinforced(self) -> bool:
        return self._reinforced

    @property
    def groups(self) -> Floats:
        """A row for each of `bodies`."""
        return self._groups

    @property
    def bonds(self) -> Rows:
        """body_a < body_b, point, normal (from a to b), area (m²), load (stress over strength), speed (at which its
        two sides move against each other), velocity (their mean), has_yielded and is_broken.
        """
        return frozen(described(self._storage, self._own_rows()) if self._storage else np.zeros(0, BOND))

    @property
    def chunks(self) -> Ints:
        """A number from 0 up for each of `bodies`, the same for those that its unbroken bonds connect."""
        rows = self._own_rows()
        ends = rows["bodies"][holding(self.bodies._storage, rows)]
        ends = np.searchsorted(self._pieces, ends[np.isin(ends, self._pieces).all(axis=1)])
        return frozen(numbered(components(len(self._pieces), *ends.T).tolist())[1])

    def _home(self) -> Storage:
        if self._storage is None:
            self._require_present()  # restoring a snapshot from before it leaves it with no world
        return self._storage or self._homes[0]

    def _indices(self, given: Any, name: str) -> Ints:
        handles = [given] if isinstance(given, Bodies) or not isinstance(given, Iterable) else list(given)
        if not all(isinstance(handle, Body | Bodies) for handle in handles):
            raise InvalidTypeError(f"{self._label}: {name} is {checks.shown(given)}; give bodies, or a list of them")
        self._homes += {handle._storage for handle in handles}
        rows = (fixed_rows(handle._storage, handle._indices, self._label) for handle in handles)
        return np.concatenate([np.zeros(0, np.int64), *rows])

    def _own_rows(self) -> Rows:
        return present_bonds(self._storage)[self._rows] if self._storage else np.zeros(0, state.Bond.dtype)

    def _poses(self, storage: Storage) -> bytes:
        everyone = np.concatenate([self._pieces, self._anchors])
        return b"".join(storage.bodies[field][everyone].tobytes() for field in ("center", "rotation"))

    def _find(self, storage: Storage) -> Rows:
        everyone = np.concatenate([self._pieces, self._anchors])
        present_rows(storage, storage.serials_at(everyone))
        for body in storage.deformations.keys() & everyone.tolist():
            raise InvalidValueError(f"{self._label}: {storage.label(body)} deforms, so no bond can hold; leave it out")
        for body in self._pieces[storage.read("shape_kind", self._pieces) == state.PLANE]:
            raise InvalidValueError(f"{self._label}: {storage.label(body)} is a Plane; give it among the anchors")
        try:
            return find_bonds(storage, self._pieces, self._anchors, self._gap)
        except CrowdedError:
            advice = "move apart those that lie in one another, or give a smaller gap"
            raise InvalidValueError(f"{self._label}: too many of its bodies overlap; {advice}") from None

    def _add_row(self, storage: Storage, index: int) -> None:
        if any(home is not storage for home in self._homes):
            raise InvalidValueError(f"{self._label} has bodies of another world; use the world that they belong to")
        rows, first = self._find(storage) if self._given is None else self._given, len(present_bonds(storage))
        rows["glue"] = storage.append("glues", "glue_count", np.zeros(1, state.Glue.dtype))
        places = np.searchsorted(self._pieces, rows["bodies"]).clip(None, len(self._pieces) - 1)
        is_inner, (of_a, of_b) = (self._pieces[places] == rows["bodies"]).all(axis=1), self._groups[places.T]
        rows["level"] = is_inner * (of_a == of_b).sum(axis=1)
        add_bonds(storage, rows)
        storage.nodes()["slides_out"][self._pieces] = slide_out(storage, self._pieces, rows)
        self._placed_on = self._poses(storage) if self._given is None else b""
        self._rows, self._homes, self._given = slice(first, first + len(rows)), [], None

    def _write(self, storage: Storage, before: dict[str, Any]) -> None:
        row, bodies = storage.tables["glues"][self._index], np.unique(self._own_rows()["bodies"])
        storage.tables.head["chunks_stale"] |= row["enabled"] != self.enabled
        row["strength"], row["enabled"] = self.strength, self.enabled
        row["ductility"], row["is_reinforced"] = self._ductility, self._reinforced
        storage.mark_edited(bodies[storage.bodies["kind"][bodies] == state.DYNAMIC], state.WOKEN)
