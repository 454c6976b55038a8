"""An armature as a Physcore ragdoll that follows its animation. Without Ragdoll ticked, only what it wears meets it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Scene

import physcore as pc

from ...blender.actions import animated_paths
from ...blender.bones import path_of, pose_matrices, split_path
from ...blender.marks import is_locked
from ...common.errors import BakeError
from ...worker.quaternions import multiply
from .authored import shown_frames
from .bone_pins import Hold, body_matrix
from .bone_poses import Rig, rigid
from .channels import animate, may_move
from .conventions import AREA_LAYER, FIELD_LAYER, WEARER_LAYER, WORN_LAYER, own_settings
from .keyed_bones import choose_keyed, find_carriers, find_timers
from .members import by_name, carrier_of, collection_bits
from .pins import Pin
from .poses import matrix_on, quaternions
from .skeletons import Skeleton
from .skins import PatchCache, deformer_of
from .timing import motion_times

MAX_BONE_KEYS = 20_000_000  # bones times frames, of one armature; 1.3 GB
KEYED = ("follow", "stiffness", "gravity", "wind")  # of a bone's settings
SETTLING = 1.0  # s
LIMP = 0.01  # a tone up to this is none


def rigs(scene: Scene) -> list[Object]:
    return by_name(obj for obj in scene.objects if obj.type == "ARMATURE" and own_settings(obj).ragdoll.use)


def colliding_skins(meshes: list[Object]) -> list[Object]:
    return [obj for obj in meshes if obj.rigid_body and deformer_of(obj) and any(obj.rigid_body.collision_collections)]


def check_usable(obj: Object, meshes: list[Object]) -> None:
    if obj.library or (obj.override_library and obj.override_library.is_system_override):
        raise BakeError(
            f"The armature '{obj.name}' is linked, so it takes no keys. Use Object > Library Override > Make on it."
        )
    if obj.mode == "EDIT":
        raise BakeError(f"The armature '{obj.name}' is in Edit Mode. Leave that first.")
    if obj.data.pose_position == "REST":
        raise BakeError(f"The armature '{obj.name}' is in Rest Position, which shows no keys. Choose Pose Position.")
    for mesh in colliding_skins(meshes):
        raise BakeError(
            f"'{mesh.name}' is a rigid body, and would collide with its own ragdoll '{obj.name}'. "
            "Use Object > Rigid Body > Remove on it."
        )


class RigReader:
    """Made on the starting frame. Once it has sampled every frame, it can add the ragdoll."""

    def __init__(
        self,
        obj: Object,
        meshes: list[Object],
        simulated: set[Object],
        depsgraph: Depsgraph,
        unit: float,
        cache: PatchCache,
    ) -> None:
        self.obj, self.meshes, self._unit = obj, meshes, unit
        self.carrier = carrier_of(obj, simulated)
        self._skeleton = skeleton = Skeleton(obj, meshes, depsgraph, unit, cache)
        own = own_settings(obj).ragdoll
        layers = collection_bits(own)
        self._is_wearer, self._is_played = not own.use, is_locked(obj) or not own.use
        self.ragdoll = pc.Ragdoll(
            skeleton.bones,
            name=obj.name_full,
            mass=own.mass if own.use_mass else None,
            friction=own.friction,
            layers=WEARER_LAYER if self._is_wearer else layers | AREA_LAYER | FIELD_LAYER,
            mask=WORN_LAYER if self._is_wearer else layers,
        )
        self._limbs = list(self.ragdoll.limbs)
        self._firsts = [skeleton.rows[limb.bones[0]] for limb in self._limbs]
        self._places = {name: place for place, limb in enumerate(self._limbs) for name in limb.bones}
        self.pins = [
            Pin(obj, row, skeleton.sources[row], self._first_of(row), simulated)
            for row in skeleton.chosen
            if skeleton.settings(row).pin and not self._is_played
        ]
        self.may_change = may_move(obj) or any(bone.constraints for bone in obj.pose.bones) or bool(self.pins)
        keyed = {bone for bone, rest in map(split_path, animated_paths(obj)) if rest.startswith("physcore_")}
        self._watched = [
            i for i, row in enumerate(skeleton.chosen) if path_of(skeleton.names[skeleton.sources[row]]) in keyed
        ]
        self._usual = np.array([self._settings_of(row) for row in skeleton.chosen], np.float32)
        self._samples: list[tuple[np.ndarray, np.ndarray, float, list]] = []
        self._earlier: list[tuple[np.ndarray, np.ndarray]] = []

    def check_length(self, frames: int) -> None:
        if self.may_change and frames * len(self._skeleton.names) > MAX_BONE_KEYS:
            raise BakeError(
                f"'{self.obj.name}' has {len(self._skeleton.names):,} bones over {frames:,} frames, and the limit is "
                f"{MAX_BONE_KEYS:,} of both together. Bake fewer frames."
            )

    def sample(self, depsgraph: Depsgraph) -> None:
        settings = [self._settings_of(self._skeleton.chosen[i]) for i in self._watched]
        self._samples.append((*self._matrices(depsgraph), own_settings(self.obj).ragdoll.follow, settings))
        for pin in self.pins:
            pin.sample(depsgraph)

    def sample_earlier(self, depsgraph: Depsgraph) -> None:
        """On each of the frames that lead up to the start, in turn."""
        self._earlier.append(self._matrices(depsgraph))

    def add(
        self, world: pc.World, bodies: Mapping[Object, pc.Body], scene: Scene, frames: range, times: np.ndarray
    ) -> Rig:
        """After `world.pre_roll` has been set."""
        samples, ragdoll = self._samples * (1 if self.may_change else len(times)), world.add_ragdoll(self.ragdoll)
        placed, animated = (np.array([each[i] for each in (*self._earlier, *samples)]) for i in range(2))
        start, carrier = len(self._earlier), bodies.get(self.carrier)
        is_loop, first_shown = own_settings(scene).use_loop, shown_frames(scene, frames)[0]
        limbs = placed[:, None] @ animated[:, self._firsts]
        if not self._is_wearer:
            self._check_scales(limbs[start:], frames)
        self._poses = poses = rigid(limbs[start:])
        moments = motion_times(times)
        if world.pre_roll:
            count = round(world.pre_roll / times[1])
            before = _earlier_cycles(poses, count) if is_loop else rigid(limbs[max(start - count, 0) : start])
            moments, poses = np.append(np.arange(-len(before), 0) * times[1], moments), np.concatenate([before, poses])
        kept, early = slice(None if self.may_change else 1), len(poses) - len(times) + 1
        lead_up = poses[:early].copy()
        lead_up[..., :3, 3] *= self._unit
        self._lead_up = moments[:early], body_matrix(carrier) @ lead_up if carrier else lead_up
        rows = [self._places.get(bone.name, 0) for bone in ragdoll.bones]
        positions, rotations = poses[kept, :, :3, 3] * self._unit, quaternions(poses[kept, :, :3, :3])
        ragdoll.play(moments[kept], positions[:, rows], rotations[:, rows], parent=carrier)
        if carrier:
            for body in ragdoll.bodies:
                world.set_collision(carrier, body, False)
        if self._is_wearer:  # a bone with no skin, such as a flag's own, is no obstacle
            fleshed = {bone.name for bone in ragdoll.bones if len(bone.skin) or bone.props}
            for limb, body in zip(self._limbs, ragdoll.bodies, strict=True):
                body.mask = 0 if fleshed.isdisjoint(limb.bones) else WORN_LAYER

        tones = self._direct(world, times, samples)
        for pin in self.pins:
            pin.add(world, ragdoll, bodies, times, self._unit)
        is_on = np.vstack([np.ones((start + 1, len(self._limbs)), bool), (tones[1:] > LIMP) | (tones[:-1] > LIMP)])
        is_moving = [
            limb.role == "link" or least < 1 for limb, least in zip(self._limbs, tones.min(axis=0), strict=True)
        ]
        places = {name: place for name, place in self._places.items() if is_moving[place] and not self._is_played}
        self._carriers = find_carriers(self._skeleton, places)
        carriers = {name: limb for name, limb in self._carriers.items() if limb is not None}
        timers, keyed = find_timers(self._skeleton, self._firsts, carriers), set()
        if carriers and frames[1:]:
            moving = {limb.bones[0] for limb in self._limbs} & carriers.keys()
            keyed = choose_keyed(self.obj, self._carriers, moving, set(timers))
        return Rig(
            obj=self.obj,
            names=self._skeleton.names,
            rest=self._skeleton.rest,
            animated=animated,
            placed=placed,
            first_frame=frames[0] - start,
            lead_in=max(start - (frames[0] - first_shown), 0),
            start=start,
            is_in_cycle=world.pre_roll >= SETTLING,
            carrier=carrier.index if carrier else None,
            rows=ragdoll.bodies.indices,
            limbs=self._limbs,
            clocks=np.maximum.accumulate(is_on * np.arange(len(is_on))[:, None]),
            carriers=carriers,
            timers=timers,
            keyed=[name for name in self._skeleton.names if name in keyed],
        )

    def carry(self, world: pc.World, body: pc.Body, bone: str) -> None:
        """Have an Animated body that hangs from a bone go with the simulation of that, and not with its animation."""
        if (place := self._carriers.get(bone)) is None or not body.pose_keys or len(body.pose_keys[0]) < 2:
            return
        (times, positions, rotations), limb, poses = body.pose_keys, self.ragdoll.bodies[place], self._poses[:, place]
        if len(times) == len(poses):
            arms = ((positions - poses[:, :3, 3] * self._unit)[:, None] @ poses[:, :3, :3])[:, 0]
            body.follow(times, arms, multiply(quaternions(poses[:, :3, :3].swapaxes(1, 2)), rotations), parent=limb)
            for each in self.ragdoll.bodies:  # it could push the limb that moves it
                world.set_collision(each, body, False)

    def hold(self, bone: str) -> Hold | None:
        """Once it has been added. None if the bone goes with no limb."""
        skeleton = self._skeleton
        row = skeleton.stand_in(skeleton.rows[bone]) if bone in skeleton.rows else None
        if row is None or (place := self._places.get(name := skeleton.names[row])) is None:
            return None
        body, (times, poses) = self.ragdoll.bodies[place], self._lead_up
        is_simulated = self._carriers.get(name) is not None or self.carrier is not None
        return Hold(body, is_simulated, times, poses[:, place])

    def _matrices(self, depsgraph: Depsgraph) -> tuple[np.ndarray, np.ndarray]:
        return matrix_on(self.obj, self.carrier, depsgraph), pose_matrices(self.obj.evaluated_get(depsgraph))

    def _settings_of(self, row: int) -> list[float]:
        own = self._skeleton.settings(row)
        return [getattr(own, name) for name in KEYED]

    def _first_of(self, row: int) -> int:
        if (name := self._skeleton.names[row]) not in self._places:
            raise BakeError(
                f"The bone '{name}' of '{self.obj.name}' has a Pin, but no body. Pin one that moves the mesh, or set "
                "its Shape to Capsule."
            )
        return self._firsts[self._places[name]]

    def _check_scales(self, matrices: np.ndarray, frames: range) -> None:
        for frame, limb in np.argwhere(~(np.linalg.det(matrices[..., :3, :3]) > 0))[:1]:
            raise BakeError(
                f"The bone '{self._limbs[limb].bones[0]}' of '{self.obj.name}' has a scale that is zero or negative "
                f"on frame {frames[frame]}. Keep it above zero, or set the bone's Shape to Merged."
            )

    def _direct(self, world: pc.World, times: np.ndarray, samples: list[Any]) -> np.ndarray:
        """Key Follow and the chains' settings. Returns each limb's tone on each frame."""
        settings = np.tile(self._usual, (len(times), 1, 1)).astype(float)
        settings[:, self._watched] = np.reshape([each[3] for each in samples], (len(times), -1, len(KEYED)))
        whole = np.array([each[2] for each in samples])
        roots = [bone.parent is None for bone in self.ragdoll.bones]
        follows = settings[..., 0] * np.where(roots, whole[:, None], 1)
        if self._is_played:
            self.ragdoll.bodies.kinds = "kinematic"
            return np.ones((len(times), len(self._limbs)))
        is_step = np.diff(follows, axis=0).any(axis=1)
        kept = np.flatnonzero(np.append(True, is_step) | np.append(is_step, False))
        tones = np.array([self.ragdoll.tones_for(follows[frame]) for frame in kept])
        tones = tones[np.searchsorted(kept, np.arange(len(times)), side="right") - 1]
        self.ragdoll.follow = follows[0]
        if len(kept) > 1:
            world.animate(self.ragdoll, "follow", times[kept], follows[kept])
        for place, body in enumerate(self.ragdoll.bodies):
            if self._limbs[place].role == "link":
                _, tones[:, place], gravity, wind = settings[:, self._skeleton.chosen.index(self._firsts[place])].T
                own = {"tone": tones[:, place], "gravity_scale": gravity, "field_scale": wind * body.mass}
                for name, values in own.items():  # a field moves a link as it does a body of 1 kg
                    setattr(body, name, values[0])
                    if np.ptp(values):
                        animate(world, body, name, times, values.tolist(), is_held=False)
        return tones


def _earlier_cycles(poses: np.ndarray, count: int) -> np.ndarray:
    """So many frames before a loop, whose last frame is its first again. It may travel meanwhile."""
    back, cycles = poses[0, 0] @ np.linalg.inv(poses[-1, 0]), [poses[:-1]]
    while (len(cycles) - 1) * len(cycles[0]) < count:
        cycles.insert(0, back @ cycles[0])
    return np.concatenate(cycles[:-1])[-count:]
