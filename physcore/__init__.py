"""Physcore: a 3D rigid-body engine. SI units, Z up, quaternions as (w, x, y, z), radians."""

from . import debug
from .animation import Track
from .areas import Area
from .body import Bodies, Body
from .errors import (
    ClusterError,
    FileAccessError,
    InvalidFileError,
    InvalidIndexError,
    InvalidTypeError,
    InvalidValueError,
    MissingFileError,
    PhyscoreError,
    PhyscoreWarning,
    RemovedError,
)
from .events import Events
from .fields import Drag, Field, Harmonic, Radial, Turbulence, Vortex, Wind
from .formats.loading import load
from .formats.scenes import save
from .formats.streaming import resume
from .fracturing import Shard, fracture
from .gluing import Glue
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
from .runs import Run, sweep
from .settings import Settings
from .settling import Settled, settle
from .shapes import Box, Capsule, Compound, Cone, ConvexHull, Cylinder, Part, Plane, Shape, Sphere, TriangleMesh
from .shapes.instances import Instances
from .simulation import cache_folder, warm_up
from .snapshot import Snapshot
from .soft import SoftBody, sheet
from .statistics import Statistics
from .version import __version__
from .world import World

__all__ = [
    "Area",
    "Axis",
    "BallJoint",
    "Bodies",
    "Body",
    "Box",
    "Capsule",
    "ClusterError",
    "Compound",
    "Cone",
    "ConvexHull",
    "Cylinder",
    "DistanceJoint",
    "Drag",
    "Events",
    "Field",
    "FileAccessError",
    "Finding",
    "FixedJoint",
    "GenericJoint",
    "Glue",
    "Harmonic",
    "HingeJoint",
    "Hit",
    "Instances",
    "InvalidFileError",
    "InvalidIndexError",
    "InvalidTypeError",
    "InvalidValueError",
    "Joint",
    "MissingFileError",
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
    "Run",
    "Separation",
    "Settings",
    "Settled",
    "Shape",
    "Shard",
    "SliderJoint",
    "Snapshot",
    "SoftBody",
    "Sphere",
    "Spring",
    "Statistics",
    "Track",
    "TriangleMesh",
    "Turbulence",
    "Vortex",
    "Wind",
    "World",
    "__version__",
    "cache_folder",
    "debug",
    "fracture",
    "load",
    "resume",
    "save",
    "settle",
    "sheet",
    "sweep",
    "warm_up",
]
