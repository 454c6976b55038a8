"""Joints. Each named type is a `Joint` with six axes set up for you."""

from .arrays import Joints
from .axes import Axis, Motor, Spring
from .base import Joint
from .frames import Frame
from .limbs import LimbJoint
from .named import BallJoint, DistanceJoint, FixedJoint, GenericJoint, HingeJoint, MotorJoint, PistonJoint, SliderJoint
from .transmissions import GearJoint, PulleyJoint

__all__ = [
    "Axis",
    "BallJoint",
    "DistanceJoint",
    "FixedJoint",
    "Frame",
    "GearJoint",
    "GenericJoint",
    "HingeJoint",
    "Joint",
    "Joints",
    "LimbJoint",
    "Motor",
    "MotorJoint",
    "PistonJoint",
    "PulleyJoint",
    "SliderJoint",
    "Spring",
]
