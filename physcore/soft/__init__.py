"""Soft bodies and cloth."""

from .body import SoftBody
from .crossings import Crossing
from .sheets import sheet

__all__ = ["Crossing", "SoftBody", "sheet"]
