"""Names for the kinds of array that the library passes around."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.signedinteger[Any]]
Flags = NDArray[np.bool_]
Rows = NDArray[Any]  # of a table


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """Results are copies, so writing to one would silently change nothing. This makes it an error."""
    array.flags.writeable = False
    return array
