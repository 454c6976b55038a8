"""Soft bodies and cloth."""

from .body import SoftBody
from .sheets import sheet

__all__ = ["SoftBody", "sheet"]
