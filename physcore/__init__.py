"""Physcore: a 3D rigid-body engine. SI units, Z up, quaternions as (w, x, y, z), radians."""

from .body import Bodies, Body
from .errors import (
    InvalidIndexError,
    InvalidTypeError,
    InvalidValueError,
    PhyscoreError,
    PhyscoreWarning,
    RemovedError,
)
from .recording import Recording
from .settings import Settings
from .shapes import Box, ConvexHull, Shape, Sphere, TriangleMesh
from .simulation import warm_up
from .statistics import Statistics
from .world import World

__version__ = "0.1.0"
__all__ = [
    "Bodies",
    "Body",
    "Box",
    "ConvexHull",
    "InvalidIndexError",
    "InvalidTypeError",
    "InvalidValueError",
    "PhyscoreError",
    "PhyscoreWarning",
    "Recording",
    "RemovedError",
    "Settings",
    "Shape",
    "Sphere",
    "Statistics",
    "TriangleMesh",
    "World",
    "warm_up",
]
