"""What `settle` drops: where it is, and whether it is still or has fallen past everything."""

from __future__ import annotations

import math
from itertools import compress
from typing import NamedTuple

import numpy as np

from .._engine import state
from ..common.arrays import Flags, Floats, Ints, Rows
from ..common.linalg import matmul, norm
from ..destruction.glue.bonds import holding, present_bonds
from ..geometry.groups import components
from ..soft import SoftBody
from ..world.world import World

SOFT_SIZE = 0.25  # of a soft body's diameter: what stands for a rigid body's size


class Poses(NamedTuple):
    bodies: Rows  # the engine's
    vertices: list[Floats]  # of each soft body


class Movers:
    """The dynamic bodies and the soft ones, and which of them have fallen."""

    def __init__(self, world: World) -> None:
        self._world, self._storage = world, world._storage
        rows = np.flatnonzero(self._storage.existing() & (self._storage.bodies["kind"] == state.DYNAMIC))
        self.dynamic = world.bodies[self._storage.serials_at(rows)]
        self.softs = [soft for soft in world.soft_bodies if soft.enabled]
        self.has_fallen, self.soft_has_fallen = np.zeros(len(self.dynamic), bool), np.zeros(len(self.softs), bool)

    def poses(self) -> Poses:
        return Poses(self._storage.bodies[self.dynamic._present()], [soft.vertices for soft in self.softs])

    def place(self, poses: Poses, which: Flags, which_softs: Flags) -> None:
        chosen = self.dynamic[which]
        chosen.positions, chosen.rotations = poses.bodies["position"][which], poses.bodies["rotation"][which]
        for place in np.flatnonzero(which_softs):
            self.softs[place].vertices = poses.vertices[place]

    def stop(self) -> None:
        self.dynamic.linear_velocities = self.dynamic.angular_velocities = (0, 0, 0)
        for soft in self.softs:
            soft.velocities = (0, 0, 0)

    def clear_contacts(self) -> None:
        """A heap may stand only by the friction that its landing built up, which whatever starts from it will lack."""
        bodies = self.dynamic[~self.has_fallen]
        bodies.linear_velocities = bodies.angular_velocities = (0, 0, 0)
        self._storage.mark_edited(bodies._present(), state.PLACED)

    def are_asleep(self) -> bool:
        softs_sleep = all(soft.is_sleeping for soft in compress(self.softs, ~self.soft_has_fallen))
        return softs_sleep and not self._storage.bodies["awake"][self.dynamic._present()[~self.has_fallen]].any()

    def are_still(self, before: Poses, now: Poses, sizes: float) -> bool:
        one, other = before.bodies[~self.has_fallen], now.bodies[~self.has_fallen]
        turns = norm(other["rotation"] - one["rotation"])
        moves = norm(other["center"] - one["center"]) + 2 * turns * other["radius"]
        return bool((moves < sizes * other["size"]).all()) and all(
            norm(now.vertices[i] - before.vertices[i]).max() < sizes * SOFT_SIZE * self.softs[i]._topology.size
            for i in np.flatnonzero(~self.soft_has_fallen)
        )

    def find_fallen(self) -> None:
        """Falling, and below all that is not. So is all that joints, glue and pins tie it to."""
        bodies, down = self._storage.bodies, self._world.gravity / (norm(self._world.gravity) or math.inf)
        rows, soft_rows = self.dynamic._present(), len(bodies) + np.arange(len(self.softs))
        ends, grounded = _connections(self._world, self.softs)
        groups = components(len(bodies) + len(self.softs), *ends.T)
        is_falling = np.zeros(len(groups), bool)
        is_falling[rows] = matmul(bodies["linear_velocity"][rows], down) > 0
        is_falling[soft_rows] = [(matmul(soft._particles["velocity"], down) > 0).all() for soft in self.softs]
        is_falling[grounded] = False

        def throughout(flags: Flags) -> Flags:
            return ~np.isin(groups, groups[~flags])

        is_falling, exists = throughout(is_falling), np.append(self._storage.existing(), np.ones(len(self.softs), bool))
        depths = matmul(bodies["center"], down)
        soft_depths = [matmul(soft._particles["position"], down) for soft in self.softs]
        tops = np.append(depths - bodies["radius"], [each.min() for each in soft_depths])
        bottoms = np.append(depths + bodies["radius"], [each.max() for each in soft_depths])
        has_fallen = throughout(is_falling & (tops > bottoms[~is_falling & exists].max(initial=-math.inf)))
        self.has_fallen, self.soft_has_fallen = has_fallen[rows], has_fallen[soft_rows]


def _connections(world: World, softs: list[SoftBody]) -> tuple[Ints, Ints]:
    """The pairs (n, 2) that a joint, a bond or a pin holds, and what is held to the world. Soft bodies come last."""
    storage, bonds = world._storage, present_bonds(world._storage)
    joints = storage.tables["joints"][: storage.tables.head["joint_count"]]
    joints = joints[joints["attached"] & joints["constrains"]]
    ends = [joints["bodies"], bonds["bodies"][holding(storage, bonds)]]
    grounded = joints["bodies"][joints["grounded"].any(axis=1), 0].tolist()
    for row, soft in enumerate(softs, len(storage.bodies)):
        holders = np.unique(soft._particles["holder"])
        ends += [np.array([[row, holder]]) for holder in holders[holders >= 0]]
        grounded += [row] if state.FIXED in holders or state.KEYED in holders else []
    return np.concatenate(ends).astype(np.int64), np.array(grounded, np.int64)
