"""What is shown for some bodies, as reading finds it and writing needs it."""

from typing import NamedTuple

import numpy as np

from ..blender.attributes import Attribute


class InstanceTable(NamedTuple):
    """A row for each instance."""

    bodies: np.ndarray  # counted from the first of them; -1 for one that stands still
    offsets: np.ndarray  # its matrix, from its body's
    prototypes: np.ndarray
    lives: np.ndarray  # its first frame and its last, counted from the start
    attributes: dict[str, Attribute]
