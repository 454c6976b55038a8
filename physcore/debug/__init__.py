"""What the solver sees, and geometry that shows it with any renderer."""

from .drawing import Drawing, Instances, Label, Lines, Points
from .inspection import Inspection
from .layers import LAYERS
from .outlines import Outlines

__all__ = ["LAYERS", "Drawing", "Inspection", "Instances", "Label", "Lines", "Outlines", "Points"]
