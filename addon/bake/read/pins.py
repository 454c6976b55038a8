"""A bone that is held to an object."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object

import physcore as pc

from .bone_poses import rigid
from .conventions import BoneSettings
from .members import carrier_of, compound_chain
from .poses import Pose, matrix_on, pose_of, world_matrix
from .timing import motion_times

SIZE = 0.05  # m, of the body that stands for an object that is none


class Pin:
    """By its point that is nearest to the object's origin, where the animation has that as the pin takes hold.

    `bone`, `source` and `first` are rows of the pose: its own, the one with its settings, and the first of its limb.
    """

    def __init__(self, rig: Object, bone: int, source: int, first: int, simulated: set[Object]) -> None:
        self._rig, self._bone, self._first = rig, bone, first
        self._settings = BoneSettings(rig.pose.bones[source])
        self._name, self._point = rig.pose.bones[bone].name, self._settings.pin
        self.target = compound_chain(self._point)[-1]
        self._carrier = carrier_of(self.target, simulated)
        self._holds: list[bool] = []
        self._poses: list[Pose] = []
        self._grips: dict[int, tuple[np.ndarray, np.ndarray]] = {}  # by frame: the point on the object, and on the limb

    def sample(self, depsgraph: Depsgraph) -> None:
        if self._settings.use_pin and not (self._holds and self._holds[-1]):
            bones, space = self._rig.evaluated_get(depsgraph).pose.bones, world_matrix(self._rig, depsgraph)
            head, tail = (space[:3] @ (*end, 1) for end in (bones[self._bone].head, bones[self._bone].tail))
            limb, along = rigid(space @ np.array(bones[self._first].matrix)), tail - head
            share = (world_matrix(self._point, depsgraph)[:3, 3] - head) @ along / (along @ along or 1)
            point, pose = head + along * np.clip(share, 0, 1), pose_of(self.target, depsgraph)
            self._grips[len(self._holds)] = (point - pose.position) @ pose.axes, (point - limb[:3, 3]) @ limb[:3, :3]
        self._holds.append(self._settings.use_pin)
        self._poses.append(pose_of(self.target, depsgraph, matrix_on(self.target, self._carrier, depsgraph)))

    def add(
        self, world: pc.World, ragdoll: pc.Ragdoll, bodies: Mapping[Object, pc.Body], times: np.ndarray, unit: float
    ) -> None:
        limb, holder = ragdoll.body(self._name), bodies.get(self.target)
        if holder is None:
            holder = world.add_body(pc.Shapeless(SIZE), kind="kinematic", name=self.target.name_full)
            positions, rotations = (
                [pose.position * unit for pose in self._poses],
                [pose.rotation for pose in self._poses],
            )
            holder.follow(motion_times(times), positions, rotations, parent=bodies.get(self._carrier))
        for first, (on_holder, on_limb) in self._grips.items():
            frames: dict[str, Any] = {"frame_a": pc.Frame(on_holder * unit), "frame_b": pc.Frame(on_limb * unit)}
            joint = world.add_joint(pc.BallJoint(holder, limb, enabled=first == 0, name=limb.name, **frames))
            holds = [False] * first + np.logical_and.accumulate(self._holds[first:]).tolist()
            if not all(holds):  # from the frame on which it is ticked, since it is there that the two meet
                world.animate(joint, "enabled", times, holds)
