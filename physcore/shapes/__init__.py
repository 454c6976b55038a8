"""What bodies collide as. A shape never changes, and any number of bodies and worlds can share it."""

from .base import Instances, Shape
from .compound import Compound, Part
from .meshes import TriangleMesh
from .plane import Plane
from .polyhedra import Box, ConvexHull
from .round import Capsule, Cone, Cylinder, Sphere
from .shapeless import Shapeless
from .visuals import Visual

__all__ = [
    "Box",
    "Capsule",
    "Compound",
    "Cone",
    "ConvexHull",
    "Cylinder",
    "Instances",
    "Part",
    "Plane",
    "Shape",
    "Shapeless",
    "Sphere",
    "TriangleMesh",
    "Visual",
]
