"""How a task says how far it has got."""

from collections.abc import Callable

ProgressCallback = Callable[[float], object]  # takes the fraction done
