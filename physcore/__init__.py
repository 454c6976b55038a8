"""Physcore: a 3D rigid-body engine. SI units, Z up, quaternions as (w, x, y, z), radians."""

from . import debug
from .areas import Area
from .body import Bodies, Body
from .errors import (
    InvalidIndexError,
    InvalidTypeError,
    InvalidValueError,
    PhyscoreError,
    PhyscoreWarning,
    RemovedError,
)
from .events import Events
from .fields import Drag, Field, Harmonic, Radial, Turbulence, Vortex, Wind
from .joints import (
    Axis,
    BallJoint,
    DistanceJoint,
    FixedJoint,
    GenericJoint,
    HingeJoint,
    Joint,
    Motor,
    MotorJoint,
    PistonJoint,
    SliderJoint,
    Spring,
)
from .monitor import Monitor
from .queries import Hit, Separation
from .realtime import RealTime
from .recording import Recording
from .report import Finding, Report
from .settings import Settings
from .shapes import Box, Capsule, Compound, Cone, ConvexHull, Cylinder, Part, Plane, Shape, Sphere, TriangleMesh
from .simulation import cache_folder, warm_up
from .statistics import Statistics
from .world import World

__version__ = "0.1.0"
__all__ = [
    "Area",
    "Axis",
    "BallJoint",
    "Bodies",
    "Body",
    "Box",
    "Capsule",
    "Compound",
    "Cone",
    "ConvexHull",
    "Cylinder",
    "DistanceJoint",
    "Drag",
    "Events",
    "Field",
    "Finding",
    "FixedJoint",
    "GenericJoint",
    "Harmonic",
    "HingeJoint",
    "Hit",
    "InvalidIndexError",
    "InvalidTypeError",
    "InvalidValueError",
    "Joint",
    "Monitor",
    "Motor",
    "MotorJoint",
    "Part",
    "PhyscoreError",
    "PhyscoreWarning",
    "PistonJoint",
    "Plane",
    "Radial",
    "RealTime",
    "Recording",
    "RemovedError",
    "Report",
    "Separation",
    "Settings",
    "Shape",
    "SliderJoint",
    "Sphere",
    "Spring",
    "Statistics",
    "TriangleMesh",
    "Turbulence",
    "Vortex",
    "Wind",
    "World",
    "cache_folder",
    "debug",
    "warm_up",
]
