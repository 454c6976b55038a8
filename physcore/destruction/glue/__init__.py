"""Glue, and finding the areas that it bonds."""

from .glue import Glue

__all__ = ["Glue"]
