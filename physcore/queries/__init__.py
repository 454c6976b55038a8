"""Asking a world what is where."""

from .methods import Queries
from .pipeline import QueryPipeline
from .results import Hit, Separation

__all__ = ["Hit", "Queries", "QueryPipeline", "Separation"]
