"""One live preview, from its start to its end."""

import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import numpy as np
from bpy.types import Context

from ...bake import baking, record
from ...bake.read.members import world_objects
from ...bake.read.poses import evaluate_frame, pose_of
from ...bake.read.reading import Reading
from ...bake.read.timing import SLOWEST
from ...bake.read.world import read_world
from ...bake.restore import preview_state
from ...bake.start_poses import matrix_of, rigid_matrix, set_start_poses
from ...bake.write.keyframes import detach
from ...blender.actions import is_keyed
from ...blender.frames import show_frame
from ...common.slices import Work
from ...common.wording import name_objects
from ...worker.live import PoseUpdate
from ...worker.packing import Unpacked
from ...worker.trace import Names
from .connection import RUNNING, Connection, blended
from .instances import InstanceView
from .rigs import show_rig
from .soft_bodies import SoftView
from .watching import OriginWatcher, SettingsWatcher, TransformWatcher

SLOW_RATIO = 0.9  # of real time: a slower run is reported
OUTDATED = "Reset to take in new bodies and sizes"
UNSHAPED = "Soft bodies go back to the shape of their mesh"
KEYED = "Left where they were, as they start by following their keys"


def read(context: Context) -> Work[Reading]:
    return baking.without_bake(context.scene, read_world(context))


class Preview:
    """Call `begin`, then `update` before each redraw, and `close` in any case."""

    def __init__(self, context: Context) -> None:
        self.scene, self._connection = context.scene, Connection()
        self.is_paused = False
        self._is_inspected = False
        self._origins: OriginWatcher | None = None  # while it controls the objects

    def begin(self, context: Context, reading: Reading) -> None:
        """Start, or start again, from a reading that was made while it controlled no object."""
        self.reading, self.names, self.time = reading, Names.of(reading.world), 0.0
        self.unpacked: Unpacked | None = None
        self.history: deque[tuple[float, np.ndarray]] = deque()  # times and centres of mass, for trails
        self._objects, self._speed = reading.objects("bodies"), reading.bindings[0].channel.samples[0]["speed"]
        self._is_controlled = np.array([record.exists(obj) and obj.library is None for obj in self._objects], bool)
        self._is_controlled[[each.row for each in reading.simulated]] = True
        self._is_posed = self._is_controlled.copy()
        poses = np.hstack([reading.world.positions, reading.world.rotations])
        self._rows, self._births = np.flatnonzero(np.isfinite(poses[:, 0])), list[np.ndarray]()
        self._poses = poses[self._rows]
        self._connection.start(reading.world)
        self._settings, self._transforms = SettingsWatcher(reading), TransformWatcher(reading, context)
        self.take_control(context)
        self._connection.send("inspect", self._is_inspected)
        self.pause(self.is_paused)

    def take_control(self, context: Context) -> None:
        """Take the objects over. `release_control` undoes it."""
        controlled = [self._objects[row] for row in np.flatnonzero(self._is_controlled)]
        self._instances = InstanceView(self.scene, self.reading)
        preview_state.save(self.scene, [*controlled, *(rig.obj for rig in self.reading.posed)])
        softs = zip(self.reading.soft_bodies, self.reading.world.soft_bodies, strict=True)
        self._soft_views = [SoftView(each, soft.vertices / self.reading.unit) for each, soft in softs]
        self._frame = float(self.reading.frame_start)
        depsgraph = evaluate_frame(context, self.reading.frame_start, world_objects(self.scene))
        scales = [
            pose_of(o, depsgraph).inherited_scale if o.parent or o.constraints else np.ones(3) for o in controlled
        ]
        for obj, inherited_scale in zip(controlled, scales, strict=True):
            detach(obj, tuple(inherited_scale * obj.delta_scale) if (inherited_scale != 1).any() else ())
        context.view_layer.update()
        self._transforms.forget_frame_change()
        self._origins = OriginWatcher(controlled)
        self._keyed_extras = [obj for obj in controlled if is_keyed(obj, "delta_", "rotation_mode", "constraints[")]
        self._playhead, self._shown = math.nan, np.full((len(self._objects), 7), np.nan)
        self._was_written, self._instance_poses = np.zeros(len(self._objects), bool), np.zeros(0)
        self._show(self.time, self._poses)
        if latest := self._connection.latest:
            self._show_soft_bodies(latest)

    def release_control(self, context: Context) -> None:
        """A mesh whose origin was changed meanwhile starts where it did, by another pose of its object."""
        origins, self._origins, poses = self._origins, None, {}
        with suppress(ReferenceError):
            for obj in origins.moved(context) if origins and context.scene == self.scene else ():
                row = self._objects.index(obj)
                start_matrix, shown = rigid_matrix(self.reading.poses[row]), self._poses[row]
                shown_matrix = matrix_of(shown[:3] / self.reading.unit, shown[3:])
                poses[obj] = start_matrix @ shown_matrix.inverted() @ matrix_of(obj.location, obj.rotation_quaternion)
        preview_state.restore()
        if poses:
            set_start_poses(context, self.reading.frame_start, poses, with_joints=False)

    def pause(self, is_paused: bool) -> None:
        self.is_paused = is_paused
        self._connection.send("set_speed", 0.0 if is_paused else max(self._speed, SLOWEST))

    def step(self) -> None:
        self.pause(True)
        self._connection.send("step")

    def inspect(self, is_wanted: bool) -> None:
        """Whether the worker is to send what overlays need."""
        if is_wanted != self._is_inspected:
            self._is_inspected, self.unpacked = is_wanted, None
            self.history.clear()
            self._connection.send("inspect", is_wanted)

    @property
    def is_up_to_date(self) -> bool:
        """Whether what is shown is the worker's newest, and comes after every command."""
        latest = self._connection.latest
        return self._connection.is_acknowledged and latest is not None and self.time == latest.times[1]

    def update(self, context: Context, trail_frames: int, check_all: bool) -> bool:
        """Pass edits on and show the newest poses. Returns whether there was an update. Never waits for the worker."""
        self._send_edits(context, check_all)
        has_changed, latest = self._connection.poll(), self._connection.latest
        if has_changed and (unpacked := self._connection.inspection()):
            self.unpacked = unpacked
            self._extend_trails(unpacked, trail_frames)
        if latest:  # overlays show a step as it is, so objects are not blended under them
            self._rows, self._births = latest.rows, latest.births
            self._show(*((latest.times[1], latest.after) if self._is_inspected else blended(latest)))
            self._show_soft_bodies(latest)
        return has_changed

    def status(self) -> list[str]:
        latest, stage = self._connection.latest, self._connection.worker.progress.stage
        if stage != RUNNING or latest is None:
            return [stage]
        lines = [f"{'Paused' if self.is_paused else 'Running'}: {self.time:.2f} s"]
        if latest.realtime_ratio < SLOW_RATIO and not self.is_paused:
            lines[0] += f", at {latest.realtime_ratio:.0%} of real time"
        if latest.warning or self._transforms.is_outdated:
            lines.append(latest.warning or OUTDATED)
        return lines

    def keep(self, context: Context) -> Callable[[], list[str]]:
        """What makes the present poses the start, once the objects are released. It returns warnings."""
        kinds, frame = self.reading.world.bodies.kinds, self.reading.frame_start
        dynamic = (each.obj for each in self.reading.simulated if kinds[each.row] == "dynamic")
        poses = {obj: matrix_of(obj.location, obj.rotation_quaternion) for obj in dynamic}
        keyed = [each.obj for each in self.reading.simulated if each.obj not in poses]
        rigs = [rig.obj for rig in self.reading.posed]
        notes = name_objects(KEYED, keyed + rigs) + name_objects(UNSHAPED, self.reading.objects("soft_bodies"))
        return lambda: set_start_poses(context, frame, poses) + notes

    def close(self) -> None:
        self._connection.close()

    def _send_edits(self, context: Context, check_all: bool) -> None:
        depsgraph = context.evaluated_depsgraph_get()
        if self._origins and self._origins.moved(context):
            raise ReferenceError("a mesh is no longer what it was")
        for binding, name, value in self._settings.changes(context, depsgraph, check_all):
            if name == "speed":
                self._speed = value
                self.pause(self.is_paused)
                continue
            self._connection.send("set_value", binding.group, binding.row, name, value)
            if name == "kind":  # ticking Animated hands a body to the artist
                self._is_posed[binding.row], self._shown[binding.row] = value == "dynamic", np.nan
                self._transforms.follow_object(binding.row)
        for move in self._transforms.moves(self._is_posed, depsgraph):
            self._connection.send("move", *move)
        # A resting body that was grabbed goes back.
        self._shown[self._transforms.has_moved & ~self._was_written] = np.nan

    def _show(self, time: float, poses: np.ndarray) -> None:
        reading = self.reading
        self.time, self._poses = time, poses
        frame = reading.frame_start + float(np.interp(time, reading.times, np.arange(len(reading.times))))
        if reading.is_animated and frame != self._frame:
            self._frame = frame
            show_frame(self.scene, frame)
            self._transforms.forget_frame_change()
        if (playhead := self.scene.frame_current_final) != self._playhead:
            self._playhead, self._shown[:] = playhead, np.nan  # keys have had their say, and are overruled again
            for obj in self._keyed_extras:
                detach(obj)
            self._rig_poses = np.zeros(0)
        if reading.posed and not np.array_equal(poses, self._rig_poses):
            for rig in reading.posed:
                show_rig(rig, frame, self._rows, poses, reading.unit)
            self._rig_poses = poses
        if reading.instanced:
            if not np.array_equal(poses, self._instance_poses):
                self._instances.show(round(frame) - reading.frame_start, self._rows, poses, self._births)
            self._instance_poses = poses
        poses = poses[: len(self._objects)]
        self._was_written = self._is_posed & (poses != self._shown).any(axis=1)
        rows = np.flatnonzero(self._was_written)
        self._shown[rows] = poses[rows]
        positions, rotations = (poses[rows, :3] / reading.unit).tolist(), poses[rows, 3:].tolist()
        for row, position, rotation in zip(rows.tolist(), positions, rotations, strict=True):
            self._objects[row].location, self._objects[row].rotation_quaternion = position, rotation

    def _show_soft_bodies(self, update: PoseUpdate) -> None:
        then, now = update.times
        share = (self.time - then) / (now - then) if now > then else 1
        for view, (before, after, is_torn) in zip(self._soft_views, update.soft_bodies, strict=True):
            view.show((before + share * (after - before)) / self.reading.unit, is_torn)

    def _extend_trails(self, unpacked: Unpacked, frames: int) -> None:
        now = unpacked.inspection.time
        if not self.history or now - self.history[-1][0] > 0.9 / self.reading.fps:
            self.history.append((now, unpacked.inspection.bodies["center"].copy()))
        while len(self.history) > frames:
            self.history.popleft()
