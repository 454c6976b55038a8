"""Settings through time. Whatever moves one, be it a key, a driver or a parent, it is sampled on every frame."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from bpy.types import ID, Depsgraph, Object

import physcore as pc

from ...blender.actions import animated_paths
from ...common.arrays import Array, padded, unwrapped

Values = dict[str, Any]  # in Physcore's terms; lengths as tuples, so that they compare


def may_move(obj: Object) -> bool:
    return bool(obj.animation_data or obj.parent or obj.constraints)


class Channel:
    """What `read` returns on each frame. It is asked again only when a keyed setting has changed, or if it `moves`.

    Numbers run straight from frame to frame, but for those that are `held`.
    """

    def __init__(
        self,
        read: Callable[[Depsgraph], Values],
        watched: Mapping[ID, tuple[str, ...]],
        moves: bool = False,
        held: Callable[[str], bool] = lambda name: False,
    ) -> None:
        self.read, self._moves, self._is_held = read, moves, held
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

    def start(self) -> Values:
        return {name: unwrapped(value) for name, value in self.samples[0].items()}

    def ever(self, name: str, value: Any) -> bool:
        return any(sample[name] == value for sample in self.samples)

    def varying(self) -> list[str]:
        distinct = {id(sample): sample for sample in self.samples}.values()
        return [name for name, first in self.samples[0].items() if any(sample[name] != first for sample in distinct)]

    def animate(self, world: pc.World, target: Any, times: np.ndarray, skip: tuple[str, ...] = ()) -> None:
        for name in self.varying():
            if name not in skip:
                animate(world, target, name, times, [sample[name] for sample in self.samples], self._is_held(name))


def animate(world: pc.World, target: Any, name: str, times: np.ndarray, values: list[Any], is_held: bool) -> None:
    """From a value on each frame."""
    kinds = {np.asarray(unwrapped(value)).dtype.kind for value in dict.fromkeys(values)}
    sizes = {np.shape(unwrapped(value)) for value in dict.fromkeys(values)}
    smooth = kinds == {"f"} and len(sizes) == 1 and not is_held
    if smooth:
        kept = [i for i, value in enumerate(values) if any(v != value for v in values[max(i - 1, 0) : i + 2])]
    else:  # as in Blender, a frame's setting governs the way to that frame
        kept = [i for i in range(1, len(values)) if i == 1 or values[i] != values[i - 1]]
    keys = [values[i] for i in kept]
    keys = padded(keys) if isinstance(keys[0], Array) else keys
    world.animate(target, name, times[np.subtract(kept, not smooth)], keys, smooth=smooth)


def _resolves(owner: ID, path: str) -> bool:
    """Keys outlive the settings that they were for."""
    try:
        owner.path_resolve(path)
    except ValueError:
        return False
    return True


def _plain(value: Any) -> Any:
    return value if isinstance(value, bool | int | float | str) else tuple(value)
