"""Physcore: a 3D rigid-body engine. SI units, Z up, quaternions as (w, x, y, z), radians."""

from . import debug
from .bodies.animation import Track
from .bodies.body import Bodies, Body
from .common.errors import (
    ClusterError,
    DeviceError,
    FileAccessError,
    InvalidFileError,
    InvalidIndexError,
    InvalidTypeError,
    InvalidValueError,
    MissingExtraError,
    MissingFileError,
    PhyscoreError,
    PhyscoreWarning,
    RemovedError,
)
from .common.folders import cache_folder
from .common.version import __version__
from .destruction.fracture import Shard, Skin, fracture
from .destruction.glue import Glue
from .directing.blasts import Blast
from .directing.emitters import Emitter
from .directing.triggers import Trigger
from .forces.areas import Area
from .forces.fields import Field
from .forces.kinds import Drag, Harmonic, LennardJones, Magnetic, Radial, Sampled, Turbulence, Vortex, Wind
from .formats.interchange.meshes import load_mesh
from .formats.loading import load, save
from .formats.recording.streaming import resume
from .joints import (
    Axis,
    BallJoint,
    DistanceJoint,
    FixedJoint,
    Frame,
    GearJoint,
    GenericJoint,
    HingeJoint,
    Joint,
    Joints,
    LimbJoint,
    Motor,
    MotorJoint,
    PistonJoint,
    PulleyJoint,
    SliderJoint,
    Spring,
)
from .queries import Hit, Separation
from .ragdolls import Bone, Limb, Ragdoll
from .results.events import Events
from .results.looping import blend_into_loop
from .results.recording import Recording
from .results.report import Finding, Report
from .results.statistics import Statistics
from .runners.realtime import RealTime
from .runners.settle import Settled, settle
from .runners.sweeps import Run, sweep
from .runners.warm_up import warm_up
from .settings import Settings
from .shapes import (
    Box,
    Capsule,
    Compound,
    Cone,
    ConvexHull,
    Cylinder,
    Instances,
    Part,
    Plane,
    Shape,
    Shapeless,
    Sphere,
    TriangleMesh,
    Visual,
)
from .soft import Crossing, SoftBody, sheet
from .world.monitor import Monitor
from .world.robot import Robot
from .world.snapshot import Snapshot
from .world.world import World

__all__ = [
    "Area",
    "Axis",
    "BallJoint",
    "Blast",
    "Bodies",
    "Body",
    "Bone",
    "Box",
    "Capsule",
    "ClusterError",
    "Compound",
    "Cone",
    "ConvexHull",
    "Crossing",
    "Cylinder",
    "DeviceError",
    "DistanceJoint",
    "Drag",
    "Emitter",
    "Events",
    "Field",
    "FileAccessError",
    "Finding",
    "FixedJoint",
    "Frame",
    "GearJoint",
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
    "Joints",
    "LennardJones",
    "Limb",
    "LimbJoint",
    "Magnetic",
    "MissingExtraError",
    "MissingFileError",
    "Monitor",
    "Motor",
    "MotorJoint",
    "Part",
    "PhyscoreError",
    "PhyscoreWarning",
    "PistonJoint",
    "Plane",
    "PulleyJoint",
    "Radial",
    "Ragdoll",
    "RealTime",
    "Recording",
    "RemovedError",
    "Report",
    "Robot",
    "Run",
    "Sampled",
    "Separation",
    "Settings",
    "Settled",
    "Shape",
    "Shapeless",
    "Shard",
    "Skin",
    "SliderJoint",
    "Snapshot",
    "SoftBody",
    "Sphere",
    "Spring",
    "Statistics",
    "Track",
    "TriangleMesh",
    "Trigger",
    "Turbulence",
    "Visual",
    "Vortex",
    "Wind",
    "World",
    "__version__",
    "blend_into_loop",
    "cache_folder",
    "debug",
    "fracture",
    "load",
    "load_mesh",
    "resume",
    "save",
    "settle",
    "sheet",
    "sweep",
    "warm_up",
]
