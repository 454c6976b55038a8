"""What emitters, triggers and blasts share: a pose, which may be in a body's frame."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..bodies.attachments import Attachment, Setting
from ..bodies.body import Body
from ..common import checks
from ..common.arrays import Floats
from ..common.errors import InvalidTypeError, InvalidValueError
from ..geometry import rotations
from ..storage.storage import Storage


class Carried(Attachment):
    """It acts from Python, between steps, and so has no row in the engine."""

    position = Setting[Floats](checks.VECTOR.value)

    def __init__(self, name: str | None, body: Body | None) -> None:
        super().__init__(name)
        if not isinstance(body, Body | None):
            raise InvalidTypeError(f"{self._label}: body is {checks.shown(body)}; give a pc.Body or None")
        self._body = body
        self._keyed_velocity = np.zeros(3)  # of its `position`, in this step

    @property
    def body(self) -> Body | None:
        """The body that it rides on, and in whose frame it is given. It does nothing while that does not exist."""
        return self._body

    @property
    def _is_on(self) -> bool:
        return self.enabled and not (self._body is not None and (self._body.is_removed or self._body.birth_time))

    def _pose(self) -> tuple[Floats, Floats]:
        """In the world."""
        rotation = self._values.get("rotation", rotations.IDENTITY)
        if self._body is None:
            return self.position, rotation
        frame = self._body.rotation
        return self._body.position + rotations.rotate(frame, self.position), rotations.product(frame, rotation)

    def _set_rate(self, name: str, rate: Any) -> None:
        if name == "position":
            self._keyed_velocity = rate

    def _outline(self) -> Floats:
        """Line segments (n, 2, 3) that stand for it, in its own frame."""
        raise NotImplementedError

    def _add_row(self, storage: Storage, index: int) -> None:
        if self._body is not None and self._body._storage is not storage:
            raise InvalidValueError(f"{self._label}: {self._body} is in another world; add it to that one")

    def _write(self, storage: Storage, before: dict[str, Any]) -> None:
        pass
