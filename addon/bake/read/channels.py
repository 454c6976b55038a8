"""Settings through time. Whatever moves one, be it a key, a driver or a parent, it is sampled on every frame."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from bpy.types import ID, Depsgraph, Object

import physcore as pc

from ...blender.actions import animated_paths

Values = dict[str, Any]  # in Physcore's terms; lengths as tuples, so that they compare


def may_move(obj: Object) -> bool:
    return bool(obj.animation_data or obj.parent or obj.constraints)


class Channel:
    """What `read` returns on each frame. It is asked again only when a keyed setting has changed, or if it `moves`."""

    def __init__(
        self, read: Callable[[Depsgraph], Values], watched: Mapping[ID, tuple[str, ...]], moves: bool = False
    ) -> None:
        self.read, self._moves = read, moves
        self._keyed = [
            (owner, path)
            for owner, prefixes in watched.items()
            for path in sorted(animated_paths(owner))
            if path.startswith(prefixes) and _resolves(owner, path)
        ]
        self._seen: list[Any] = []
        self.samples: list[Values] = []

    @property
    def may_change(self) -> bool:
        return self._moves or bool(self._keyed)

    def sample(self, depsgraph: Depsgraph) -> None:
        seen = [_plain(owner.path_resolve(path)) for owner, path in self._keyed]
        is_same = self.samples and seen == self._seen and not self._moves
        self.samples.append(self.samples[-1] if is_same else self.read(depsgraph))
        self._seen = seen

    def ever(self, name: str, value: Any) -> bool:
        return any(sample[name] == value for sample in self.samples)

    def varying(self) -> list[str]:
        distinct = {id(sample): sample for sample in self.samples}.values()
        return [name for name, first in self.samples[0].items() if any(sample[name] != first for sample in distinct)]

    def animate(self, world: pc.World, target: Any, times: np.ndarray, skip: tuple[str, ...] = ()) -> None:
        """Key what changes. Numbers run straight from frame to frame."""
        for name in self.varying():
            if name in skip:
                continue
            values = [sample[name] for sample in self.samples]
            if all(np.asarray(value).dtype.kind == "f" for value in dict.fromkeys(values)):
                kept = [i for i, value in enumerate(values) if any(v != value for v in values[max(i - 1, 0) : i + 2])]
                world.animate(target, name, times[kept], [values[i] for i in kept])
            else:  # as in Blender, a frame's setting governs the way to that frame
                kept = [i for i in range(1, len(values)) if i == 1 or values[i] != values[i - 1]]
                world.animate(target, name, times[np.subtract(kept, 1)], [values[i] for i in kept], smooth=False)


def _resolves(owner: ID, path: str) -> bool:
    """Keys outlive the settings that they were for."""
    try:
        owner.path_resolve(path)
    except ValueError:
        return False
    return True


def _plain(value: Any) -> Any:
    return value if isinstance(value, bool | int | float | str) else tuple(value)
