"""Joints. Each named type is a `Joint` with six axes set up for you."""

from .axes import Axis, Motor, Spring
from .base import Joint
from .named import BallJoint, DistanceJoint, FixedJoint, GenericJoint, HingeJoint, MotorJoint, PistonJoint, SliderJoint

__all__ = [
    "Axis",
    "BallJoint",
    "DistanceJoint",
    "FixedJoint",
    "GenericJoint",
    "HingeJoint",
    "Joint",
    "Motor",
    "MotorJoint",
    "PistonJoint",
    "SliderJoint",
    "Spring",
]
