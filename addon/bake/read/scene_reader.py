"""The phases of reading a scene: the starting frame, every later frame, and building the World."""

from typing import Any

import numpy as np
from bpy.types import Collection, Context, Depsgraph, Object
from mathutils import Vector

import physcore as pc

from ...common.errors import BakeError
from ...common.slices import READING, Progress, Work, at_progress, counted
from .areas import AreaReader, area_objects
from .authored import shown_frames
from .bodies import BodyReader, add_bodies
from .bone_pins import wearer_of
from .bone_poses import Rig
from .channels import Channel, Values, animate
from .colliders import Colliders, ShapeCache
from .conventions import Conventions, gravity_unit, own_settings
from .cues import BlastReader, TriggerReader, marked
from .effectors import find_effectors
from .emitters import EmitterReader, EmitterSet, emitters
from .fields import FieldReader
from .following import Goals, Guide
from .glues import GlueReader, glued_collections
from .idle_cues import idle_cues
from .instance_tree import instancers
from .instancers import Instancers
from .instances import InstancerReader, InstanceSet
from .joints import GearReader, JointReader, constraint_objects
from .members import bone_above, by_name, carrier_of, find_members, simulated_objects
from .poses import evaluate_frame
from .props import PropReader, find_props
from .reading import Binding, Reading, SimulatedObject
from .rigs import RigReader, check_usable, colliding_skins, rigs
from .skins import PatchCache, meshes_by_rig
from .soft_bodies import SoftReader, soft_objects
from .timing import frame_times, motion_times, substep_of
from .warnings import Warnings, check_settings

BATCH = 100  # bodies
NO_WEARER = "Soft bodies pass through these characters, which take no ragdoll. Press Add Ragdoll to see why"


class SceneReader:
    def __init__(self, context: Context, frames: range, depsgraph: Depsgraph, known: ShapeCache | None = None) -> None:
        self._context, self._scene, self._frames, self._depsgraph = context, context.scene, frames, depsgraph
        self._conventions, self._members = Conventions.of(self._scene), find_members(self._scene)
        self._warnings: Warnings = check_settings(self._scene, self._members)
        self._bodies: list[BodyReader] = []
        self._joints: list[JointReader] = []
        self._gears: list[GearReader] = []
        self._instancers: Instancers | None = None
        self._emitters: list[EmitterReader] = []
        self._triggers: list[TriggerReader] = []
        self._blasts: list[BlastReader] = []
        self._guides: list[Guide] = []
        self._owners: list[Object] = []
        self._soft_bodies: list[SoftReader] = []
        self._bindings: list[Binding] = []
        self._is_animated = False
        self._props: list[PropReader] = []
        self._rigs: list[RigReader] = []

        scene, unit = self._scene, self._conventions.unit
        self._colliders = Colliders(depsgraph, self._conventions.match_blender, unit, known)
        self._fields = self._find_fields()
        self._areas = [AreaReader(obj, self._depsgraph, unit) for obj in area_objects(scene)]
        self._glues = [GlueReader(collection, scene, unit) for collection in glued_collections(scene)]
        self._gravity_unit = gravity_unit(scene, unit)
        self._globals = Channel(self._global_values, {scene: ("gravity", "use_gravity", "rigidbody_world.")})

    def _find_fields(self) -> list[FieldReader]:
        if not (effectors := find_effectors(self._context)):
            return []
        simulated = simulated_objects(self._members)
        others = *instancers(self._scene), *soft_objects(self._scene), *emitters(self._scene), *rigs(self._scene)
        corners = [obj.matrix_world @ Vector(obj.bound_box[i]) for obj in (*simulated, *others) for i in (0, 6)]
        places, frames = np.reshape(corners or [(0, 0, 0)], (-1, 3)), len(self._frames)
        return [
            FieldReader(each, self._scene, self._conventions, carrier_of(each.obj, simulated), places, frames)
            for each in effectors
        ]

    def read_start(self) -> Work[None]:
        """At the starting frame."""
        conventions, depsgraph = self._conventions, self._depsgraph
        for member, progress in counted(self._members, READING, 0, 0.3):
            self._bodies.append(BodyReader(member, self._colliders, depsgraph, conventions, self._frames))
            yield progress
        for holder, progress in counted(constraint_objects(self._scene, self._warnings), READING, 0.3, 0.35):
            self._joints.append(JointReader(holder, self._scene, depsgraph, conventions))
            if own_settings(holder).joint.geared_to:
                self._gears.append(GearReader(holder, conventions.unit))
            yield progress

    def read_soft_bodies(self) -> Work[None]:
        for obj in soft_objects(self._scene):
            self._soft_bodies.append(
                SoftReader(obj, self._depsgraph, self._conventions.unit, len(self._frames), self._warnings)
            )
            yield Progress(READING, 0.35)

    def read_rigs(self) -> Work[None]:
        """After the soft bodies."""
        found, simulated = rigs(self._scene), simulated_objects(self._members)
        wearers = by_name({soft.wearer for soft in self._soft_bodies if soft.wearer} - {*found})
        meshes, cache = meshes_by_rig(self._scene) if found or wearers else {}, PatchCache()

        def read(obj: Object) -> RigReader:
            rig = RigReader(obj, meshes.get(obj, []), simulated, self._depsgraph, self._conventions.unit, cache)
            rig.check_length(len(self._frames) + own_settings(self._scene).pre_roll)
            return rig

        for obj in found:
            check_usable(obj, meshes.get(obj, []))
            self._rigs.append(read(obj))
            yield Progress(READING, 0.35)
        for obj in (each for each in wearers if each in meshes and not colliding_skins(meshes[each])):
            try:
                self._rigs.append(read(obj))
            except (BakeError, pc.PhyscoreError):
                self._warnings.add(NO_WEARER, [obj])
            yield Progress(READING, 0.35)

    @property
    def skins(self) -> list[Object]:
        return [mesh for rig in self._rigs for mesh in rig.meshes]

    def read_instancers(self, as_shown: bool = False) -> None:
        self._instancers = Instancers(self._context, self._frames, self._conventions.unit, as_shown)

    def read_cues(self) -> Work[None]:
        scene, simulated = self._scene, simulated_objects(self._members)

        def readers(kind: Any, objects: list[Object]) -> list[Any]:
            return [kind(obj, carrier_of(obj, simulated), scene, self._conventions.unit) for obj in objects]

        self._emitters = readers(EmitterReader, emitters(scene))
        self._triggers = readers(TriggerReader, marked(scene, "trigger"))
        self._blasts = readers(BlastReader, marked(scene, "blast"))
        shaped: list[EmitterReader | TriggerReader] = [*self._emitters, *self._triggers]
        for reader in shaped:
            reader.read_start(self._depsgraph)
            yield Progress(READING, 0.35)
        for cause, objects in idle_cues(scene, self._frames).items() if self._frames[1:] else ():
            self._warnings.add(cause, objects)

    def read_props(self) -> Work[None]:
        with_shelters = any(field.may_be_absorbed for field in self._fields)
        self._props = find_props(self._scene, self._depsgraph, self._conventions.unit, len(self._frames), with_shelters)
        yield Progress(READING, 0.35)

    def sample_frames(self) -> Work[None]:
        """Through the frames, if anything can change."""
        guides = [each.guide for each in self._bodies] + [each.guide for each in self._sets]
        simulated = simulated_objects(self._members)
        self._guides = [
            Guide(obj, carrier_of(obj, simulated), self._depsgraph, len(self._frames))
            for obj in dict.fromkeys(filter(None, guides))
        ]
        readers = [*self._readers, *self._gears, *self._glues]
        paths: list[Any] = [body.path for body in self._bodies if body.path.may_change]
        paths += [soft for soft in self._soft_bodies if soft.may_change]
        paths += [*self._props, *self._guides, *self._rigs, *filter(None, [self._instancers])]
        samplers: list[Any] = [self._globals, *(reader.channel for reader in readers), *paths]
        for sampler in samplers:
            sampler.sample(self._depsgraph)
            yield Progress(READING, 0.35)
        samplers = [sampler for sampler in samplers if sampler.may_change]
        self._is_animated = bool(samplers)
        whole = {body.path for body in self._bodies if body.path.is_whole}
        samplers = [sampler for sampler in samplers if sampler not in whole]
        animated = [body.obj for body in self._bodies if body.path.is_animated]
        for frame, progress in counted(self._frames[1:] if samplers else (), READING, 0.35, 0.75):
            depsgraph = evaluate_frame(self._context, frame, animated)
            for sampler in samplers:
                sampler.sample(depsgraph)
            yield progress

    def sample_earlier_frames(self) -> Work[None]:
        """The animation of armatures before the start, as far as it is shown or the pre-roll goes."""
        moving, start = [rig for rig in self._rigs if rig.may_change], self._frames[0]
        first = min(shown_frames(self._scene, self._frames)[0], start - own_settings(self._scene).pre_roll)
        for frame in range(first, start) if moving else ():
            depsgraph = evaluate_frame(self._context, frame, ())
            for rig in moving:
                rig.sample_earlier(depsgraph)
            yield Progress(READING, 0.75)

    def sources(self) -> list[Object]:
        """Every object that has been read."""
        parts = [part for member in self._members for part in member.parts]
        return [*(reader.obj for reader in (*self._readers, *self._props, *self._rigs)), *parts]

    @property
    def _sets(self) -> list[InstancerReader]:
        return self._instancers.readers if self._instancers else []

    @property
    def _readers(self) -> list[Any]:
        """Those that have an object and a channel."""
        cues = *self._emitters, *self._triggers, *self._blasts
        return [*self._bodies, *self._joints, *self._fields, *self._areas, *self._soft_bodies, *self._sets, *cues]

    def build(self) -> Work[Reading]:
        speeds, frames = [sample["speed"] for sample in self._globals.samples], self._frames
        times = frame_times(self._scene, speeds, frames, self._conventions.fps) if frames[1:] else np.zeros(1)
        world = pc.World(gravity=self._globals.samples[0]["gravity"], settings=self._globals.samples[0]["settings"])
        self._globals.animate(world, world, times, skip=("speed", "settings"))
        if "settings" in self._globals.varying():
            substeps = [sample["settings"].break_time for sample in self._globals.samples]
            animate(world, world, "settings.break_time", times, substeps, is_held=True)
        self._bindings.append(Binding(None, "world", 0, self._globals))
        for field in self._fields:  # before the bodies, which each new field would wake
            self._bind(world, "fields", field, world.add_field(field.field()), times)
        for reader in self._areas:
            if area := reader.area(self._warnings):
                self._bind(world, "areas", reader, world.add_area(area), times)
        bodies, readers = yield from self._add_bodies(world, times)
        goals = Goals(self._guides, bodies, motion_times(times), self._conventions.unit)
        for body in readers:  # once all are there, since one may go with a later one
            body.animate(world, bodies, goals, times)
            yield Progress(READING, 0.9)
        self._owners += [body.obj for body in readers]
        for field, added in zip(self._fields, world.fields, strict=True):
            added.body = bodies.get(field.carrier)
        simulated = [SimulatedObject(r.obj, row, r.authored) for row, r in enumerate(readers) if r.is_simulated]
        instance_sets = yield from self._add_instances(world, goals, times)
        props = {}
        for prop in self._props:
            props[prop.obj] = prop.add(world, times)
            self._own(world, prop.obj)
        own = own_settings(self._scene)
        if frames[1:] and own.pre_roll:
            world.pre_roll = own.pre_roll * times[1]
        found_rigs = yield from self._add_rigs(world, bodies, readers, times)
        by_rig = {rig.obj: rig for rig in self._rigs}
        for obj, worn in props.items():  # a locked cape would push whoever wears it
            if worn and (wearer := by_rig.get(wearer_of(obj))):
                for limb in wearer.ragdoll.bodies:
                    world.set_collision(limb, worn, False)
        yield from self._add_joints(world, bodies, times)
        glues = yield from self._add_glues(world, bodies, simulated, instance_sets, times)
        emitter_sets = self._add_cues(world, bodies, glues, times)
        for soft in self._soft_bodies:
            find_hold = by_rig[soft.wearer].hold if soft.wearer in by_rig else None
            self._bind(world, "soft_bodies", soft, soft.add(world, bodies, find_hold, motion_times(times)), times)
            yield Progress(READING, 1.0)
        return Reading(
            world=world,
            simulated=simulated,
            frame_start=frames[0],
            frames=len(frames) - 1,
            fps=(len(frames) - 1) / times[-1] if frames[1:] else self._conventions.fps,
            warnings=self._warnings.lines(),
            unit=self._conventions.unit,
            times=times,
            bindings=self._bindings,
            poses=[reader.pose for reader in readers],
            is_animated=self._is_animated,
            shapes=self._colliders.cache,
            instance_sets=instance_sets,
            emitters=emitter_sets,
            owners=self._owners,
            soft_bodies=list(map(SoftReader.soft_object, self._soft_bodies, world.soft_bodies)),
            rigs=found_rigs,
            impacts=(own.min_impulse, own.min_speed) if own.use_impacts else None,
            has_breaks=own.use_breaks,
            loop=min(own.loop_frames, len(frames) - 1) if own.use_loop else 0,
        )

    def _bind(self, world: pc.World, group: str, reader: Any, added: Any, times: np.ndarray) -> None:
        reader.channel.animate(world, added, times)
        self._bindings.append(Binding(reader.obj, group, added.index, reader.channel))

    def _own(self, world: pc.World, obj: Object) -> None:
        """The bodies that have just been added."""
        self._owners += [obj] * (len(world.bodies) - len(self._owners))

    def _add_instances(self, world: pc.World, goals: Goals, times: np.ndarray) -> Work[list[InstanceSet]]:
        found = []
        if self._instancers:
            self._instancers.warn(self._warnings)
        for reader in self._sets:
            found.append(
                (yield from at_progress(Progress(READING, 0.9), reader.add(world, goals, times, self._warnings)))
            )
            self._own(world, reader.obj)
        return list(filter(None, found))

    def _add_rigs(
        self, world: pc.World, bodies: dict[Object, pc.Body], readers: list[BodyReader], times: np.ndarray
    ) -> Work[list[Rig]]:
        found, by_object = [], {rig.obj: rig for rig in self._rigs}
        for rig in self._rigs:
            found.append(rig.add(world, bodies, self._scene, self._frames, times))
            self._own(world, rig.obj)
            yield Progress(READING, 0.9)
        for reader in (each for each in readers if by_object and each.path.is_animated):
            if (above := bone_above(reader.obj)) and above[0] in by_object:
                by_object[above[0]].carry(world, bodies[reader.obj], above[1])
        return found

    def _add_cues(
        self, world: pc.World, bodies: dict[Object, pc.Body], glues: dict[Collection, pc.Glue], times: np.ndarray
    ) -> list[EmitterSet]:
        for trigger in self._triggers:
            if made := trigger.trigger(bodies, self._warnings):
                self._bind(world, "triggers", trigger, world.add_trigger(made), times)
        for blast in self._blasts:
            if due := blast.blast(bodies, self._frames, times):
                self._bind(world, "blasts", blast, world.add_blast(due), times)
        found = []
        for reader in self._emitters:
            if emitter := reader.add(world, bodies, glues, times, self._warnings):
                found.append(emitter)
                self._bindings.append(Binding(reader.obj, "emitters", emitter.row, reader.channel))
        return found

    def _add_bodies(self, world: pc.World, times: np.ndarray) -> Work[tuple[dict[Object, pc.Body], list[BodyReader]]]:
        bodies: dict[Object, pc.Body] = {}
        wake_times = np.full(len(self._bodies), np.inf)
        if any(reader.is_asleep for reader in self._bodies):
            places = np.array([reader.pose.position for reader in self._bodies]) * self._conventions.unit
            poses = {reader.obj: reader.pose for reader in self._bodies}
            for field in self._fields:  # one that is carried counts from where it starts
                pose = poses.get(field.carrier)
                seen = places if pose is None else (places - pose.position * self._conventions.unit) @ pose.axes
                wake_times = np.minimum(wake_times, field.first_push(seen, times))
        described, jointed = [], {end for joint in self._joints for end in joint.ends}
        for (reader, progress), wake_time in zip(counted(self._bodies, READING, 0.75, 0.8), wake_times, strict=True):
            if keywords := reader.keywords(times, wake_time, reader.obj in jointed, self._warnings):
                described.append((reader, keywords))
            yield progress
        for first, progress in counted(range(0, len(described), BATCH), READING, 0.8, 0.9):
            batch = described[first : first + BATCH]
            for (reader, _), body in zip(batch, add_bodies(world, [keywords for _, keywords in batch]), strict=True):
                bodies |= dict.fromkeys([reader.obj, *reader.member.parts], body)
                self._bindings.append(Binding(reader.obj, "bodies", body.index, reader.channel))
                yield progress
        return bodies, [reader for reader, _ in described]

    def _add_joints(self, world: pc.World, bodies: dict[Object, pc.Body], times: np.ndarray) -> Work[None]:
        joints: dict[Object, pc.Joint] = {}
        for holder, progress in counted(self._joints, READING, 0.9, 1):
            if joint := holder.joint(bodies, self._warnings):
                joints[holder.obj] = world.add_joint(joint)
                self._bind(world, "joints", holder, joint, times)
                if holder.keeps_apart:
                    world.set_collision(bodies[holder.ends[0]], bodies[holder.ends[1]], False)
            yield progress
        for reader in self._gears:
            if gear := reader.gear(joints, self._warnings):
                self._bind(world, "joints", reader, world.add_joint(gear), times)

    def _add_glues(
        self,
        world: pc.World,
        bodies: dict[Object, pc.Body],
        simulated: list[SimulatedObject],
        instance_sets: list[InstanceSet],
        times: np.ndarray,
    ) -> Work[dict[Collection, pc.Glue]]:
        glues: dict[Collection, pc.Glue] = {}
        if not self._glues:
            return glues
        moving = {each.row for each in simulated}
        rows = {obj: [body.index] for obj, body in bodies.items() if body.index in moving}
        rows |= {each.obj: list(each.rows[: np.count_nonzero(each.births == 0)]) for each in instance_sets}
        passives = [body for obj, body in bodies.items() if obj.rigid_body.type == "PASSIVE" and obj not in rows]
        bonded: list[np.ndarray] = []
        for reader in self._glues:
            if glue := reader.add(world, rows, passives, bonded, self._warnings):
                self._bind(world, "glues", reader, glue, times)
                reader.time_release(world, glue, self._frames, times)
                glues[reader.collection] = glue
            yield Progress(READING, 1.0)
        return glues

    def _settings(self) -> pc.Settings:
        rules: dict[str, Any] = {}
        if self._conventions.match_blender:
            rules = {"friction_rule": "product", "restitution_rule": "product"}
        return pc.Settings(quality=own_settings(self._scene).quality, break_time=substep_of(self._scene), **rules)

    def _global_values(self, depsgraph: Depsgraph) -> Values:
        scene, weights = self._scene, self._scene.rigidbody_world.effector_weights
        factor = weights.gravity * weights.all * scene.use_gravity * self._gravity_unit
        gravity = tuple(np.multiply(scene.gravity, factor))
        return {"gravity": gravity, "speed": scene.rigidbody_world.time_scale, "settings": self._settings()}
