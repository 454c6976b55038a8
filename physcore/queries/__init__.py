"""Asking a world what is where."""

from .finder import Finder
from .methods import Queries
from .results import Hit, Separation

__all__ = ["Finder", "Hit", "Queries", "Separation"]
