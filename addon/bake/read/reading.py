"""The result of reading a scene: a World, and the Blender data behind each thing in it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from bpy.types import Object

import physcore as pc

from ..soft_object import SoftObject
from .authored import Authored
from .bone_poses import Rig
from .channels import Channel
from .colliders import ShapeCache
from .emitters import EmitterSet
from .instances import InstanceSet
from .poses import Pose


class SimulatedObject(NamedTuple):
    """An object that the simulation moves."""

    obj: Object
    row: int  # in the world and its recordings
    authored: Authored  # on the starting frame alone, until `with_authored`


class Binding(NamedTuple):
    """Where something in a world, or the world itself, has its settings from."""

    obj: Object | None
    group: str  # "world", or the attribute of the world that lists it
    row: int
    channel: Channel


@dataclass(frozen=True)
class Reading:
    world: pc.World
    simulated: list[SimulatedObject]
    frame_start: int
    frames: int  # to simulate after frame_start
    fps: float  # frames in a second of simulated time
    warnings: list[str]
    unit: float  # metres in a Blender unit; the world is in metres
    times: np.ndarray  # the world's time on each frame
    bindings: list[Binding]
    poses: list[Pose]  # of the bodies, on the starting frame
    is_animated: bool  # whether anything differs on a later frame
    shapes: ShapeCache
    instance_sets: list[InstanceSet]  # their bodies come after those of objects
    emitters: list[EmitterSet]
    owners: list[Object]  # of each body
    soft_bodies: list[SoftObject]
    rigs: list[Rig]
    impacts: tuple[float, float] | None  # the least impulse and speed, if they are wanted
    has_breaks: bool  # whether they are wanted
    loop: int  # the frames at the end that are blended into the start

    @property
    def rates(self) -> np.ndarray:
        """For each frame after the start: how many of its length make a second."""
        rates = 1 / np.diff(self.times)
        if np.allclose(rates, self.fps, rtol=1e-9):  # Speed is not keyed, so every step is alike to the last bit
            rates[:] = self.fps
        return rates

    @property
    def instanced(self) -> list[InstanceSet | EmitterSet]:
        """Each is baked to one object."""
        return [*self.instance_sets, *self.emitters]

    @property
    def posed(self) -> list[Rig]:
        """The armatures that the simulation moves."""
        return [rig for rig in self.rigs if rig.keyed]

    def objects(self, group: str) -> list[Object]:
        return [binding.obj for binding in self.bindings if binding.group == group]
