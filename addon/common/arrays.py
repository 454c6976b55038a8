"""Arrays that compare and hash by their contents, so that they can be settings."""

from typing import Any

import numpy as np


class Array:
    def __init__(self, values: np.ndarray) -> None:
        self.values = np.ascontiguousarray(values, np.float32)
        self._key = self.values.shape, self.values.tobytes()
        self.values = np.frombuffer(self._key[1], np.float32).reshape(self.values.shape)  # so that it is held once

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Array) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)


def unwrapped(value: Any) -> Any:
    return value.values if isinstance(value, Array) else value


def padded(arrays: list[Array]) -> list[np.ndarray]:
    """With rows of zeros, to one length."""
    longest = max(len(each.values) for each in arrays)
    return [
        np.pad(each.values, [(0, longest - len(each.values))] + [(0, 0)] * (each.values.ndim - 1)) for each in arrays
    ]
