"""What bodies collide as. A shape never changes, and any number of bodies and worlds can share it."""

from .base import Shape
from .compound import Compound, Part
from .meshes import TriangleMesh
from .plane import Plane
from .polyhedra import Box, ConvexHull
from .round import Capsule, Cone, Cylinder, Sphere

__all__ = [
    "Box",
    "Capsule",
    "Compound",
    "Cone",
    "ConvexHull",
    "Cylinder",
    "Part",
    "Plane",
    "Shape",
    "Sphere",
    "TriangleMesh",
]
