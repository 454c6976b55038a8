"""The scene as it stands, for overlays with no simulation behind them.

Reading it all is slow, so bodies follow their objects at once, and the rest catches up when edits pause.
"""

import dataclasses
import time
from contextlib import ExitStack

import bpy
import numpy as np
from bpy.types import Collection, Context, Depsgraph, Mesh, Object, Scene

import physcore as pc

from ..bake.read.colliders import ShapeCache
from ..bake.read.conventions import Conventions, is_marked
from ..bake.read.meshes import is_modified
from ..bake.read.poses import quaternions, world_matrices
from ..bake.read.reading import Reading
from ..bake.read.timing import start_frame
from ..bake.read.world import read_current_frame
from ..blender.redrawing import redraw
from ..common.errors import BakeError
from ..common.slices import Progress, Work, finish
from ..worker.overlaps import FINDING_OVERLAPS
from ..worker.packing import Unpacked
from ..worker.process import in_blender, in_worker
from ..worker.trace import Names
from .sources import ObjectUids, OverlayData

PAUSE = 0.2  # s without an edit, before slow work begins
SLICE = 0.02  # s; a reading that takes less is simply done at once
POLL = 0.1  # s


class SceneSource:
    def __init__(self) -> None:
        self._reading: Reading | None = None
        self._shapes: ShapeCache = {}
        self._deformed: frozenset[int] = frozenset()  # objects whose modifiers may shape them anew on each frame
        self._matrices = np.zeros(0)
        self._unpacked: Unpacked | None = None
        self._setting: tuple = ()
        self._is_stale, self._wants_contacts, self._has_contacts = True, False, False
        self._reading_time, self._note = float("inf"), ""
        self._work: Work[None] | None = None
        self._timer = self._tick  # Blender tells timers apart by identity

    def note_edits(self, depsgraph: Depsgraph) -> None:
        if self._reading is None and self._work is None and self._is_stale and not self._shapes:
            return
        reshaped, matters = set(), False
        for update in depsgraph.updates:
            thing = update.id.original
            if isinstance(thing, Mesh) or (isinstance(thing, Object) and update.is_updated_geometry):
                reshaped.add(thing.session_uid)
            matters = matters or isinstance(thing, Collection) or (isinstance(thing, Object) and self._has_part(thing))
        if reshaped:
            self._shapes = {key: shape for key, shape in self._shapes.items() if key[0] not in reshaped}
        if matters:
            self._outdate()

    def fetch(self, context: Context, wants_contacts: bool) -> OverlayData | None:
        scene = context.scene
        if scene.rigidbody_world is None:
            return None
        context.evaluated_depsgraph_get()
        self._note_setting(scene)
        self._wants_contacts = wants_contacts
        if self._is_stale and (bpy.app.background or self._reading_time < SLICE) and not _is_busy(context):
            self._drop_work()
            finish(self._read(context))
        if self._reading:
            self._follow(scene, self._reading)
        if self._is_due and bpy.app.background:
            finish(self._catch_up())
        elif self._is_due and not bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.register(self._timer, first_interval=PAUSE if self._reading else 0)
        if self._reading is None or self._unpacked is None:
            return None
        return OverlayData(self._unpacked, self._uids, self._reading.unit, "The scene as it stands", notes=self.notes)

    @property
    def notes(self) -> tuple[str, ...]:
        return (self._note,) if self._note else ()

    def close(self) -> None:
        self._drop_work()

    @property
    def _is_due(self) -> bool:
        return self._is_stale or (self._wants_contacts and not self._has_contacts and self._reading is not None)

    def _has_part(self, obj: Object) -> bool:
        if obj.rigid_body or obj.rigid_body_constraint or is_marked(obj):
            return True
        return self._reading is not None and obj.session_uid in self._sources

    def _note_setting(self, scene: Scene) -> None:
        """What changes without an edit to any object."""
        frame = scene.frame_current_final
        is_animated = self._reading is not None and self._reading.is_animated
        when = frame if is_animated else frame <= start_frame(scene)
        setting = (scene.session_uid, Conventions.of(scene), when)
        if setting != self._setting:
            if setting[:1] != self._setting[:1]:
                self._reading = None
            self._shapes = {key: shape for key, shape in self._shapes.items() if key[0] not in self._deformed}
            self._setting = setting
            self._outdate()

    def _outdate(self) -> None:
        self._is_stale = True
        self._drop_work()

    def _drop_work(self) -> None:
        work, self._work, self._note = self._work, None, ""
        if work:
            work.close()
        if bpy.app.timers.is_registered(self._timer):
            bpy.app.timers.unregister(self._timer)

    def _read(self, context: Context) -> Work[None]:
        began = time.monotonic()
        try:
            reading = yield from read_current_frame(context, self._shapes, as_shown=True)
        except (pc.PhyscoreError, BakeError) as error:
            self._reading, self._is_stale, self._note = None, False, str(error)
            return
        bodies = reading.objects("bodies")
        self._reading, self._shapes, self._is_stale = reading, reading.shapes, False
        self._uids = ObjectUids(Names.of(reading.world), context.scene)
        self._ids = np.array([obj.session_uid for obj in bodies])
        self._sources = {binding.obj.session_uid for binding in reading.bindings if binding.obj}
        self._sources |= {obj.session_uid for obj in {*reading.owners}}
        self._deformed = frozenset(obj.session_uid for obj in bodies if is_modified(obj))
        self._signs = np.copysign(1, np.reshape([pose.scale for pose in reading.poses], (-1, 1, 3)))
        self._shows_joints = reading.frame_start <= start_frame(context.scene)  # a later frame has lost their anchors
        self._matrices = world_matrices(context.scene, self._ids)[0]
        self._inspect(reading)
        self._reading_time = time.monotonic() - began

    def _follow(self, scene: Scene, reading: Reading) -> None:
        matrices, is_found = world_matrices(scene, self._ids)
        lengths = np.linalg.norm(matrices[:, :3, :3], axis=1, keepdims=True)
        moved = np.flatnonzero(is_found & (matrices != self._matrices).any(axis=(1, 2)) & lengths.all(axis=(1, 2)))
        moved = moved[(np.abs(matrices[moved]) < 1e12).all(axis=(1, 2))]
        if len(moved):
            bodies, self._matrices = reading.world.bodies[moved], matrices
            bodies.positions = matrices[moved, :3, 3] * reading.unit
            bodies.rotations = quaternions(matrices[moved, :3, :3] / lengths[moved] * self._signs[moved])
            self._drop_work()
            self._inspect(reading)

    def _inspect(self, reading: Reading) -> None:
        inspection, self._has_contacts = reading.world.inspect(), False
        if not self._shows_joints:
            inspection = dataclasses.replace(inspection, joints=inspection.joints[:0])
        self._unpacked = Unpacked(inspection, 0)

    def _catch_up(self) -> Work[None]:
        if self._is_stale:
            yield from self._read(bpy.context)
            redraw()
        if self._is_due and self._reading and self._unpacked:
            perform, contacts = in_blender if bpy.app.background else in_worker, self._unpacked.inspection.contacts
            try:
                with ExitStack() as cleanup:
                    [contacts] = yield from perform("find_contacts", (self._reading.world,), FINDING_OVERLAPS, cleanup)
                self._note = ""
            except BakeError as error:
                self._note = str(error)
            self._unpacked = Unpacked(dataclasses.replace(self._unpacked.inspection, contacts=contacts), 0)
            self._has_contacts = True

    def _tick(self) -> float | None:
        bpy.context.evaluated_depsgraph_get()  # so that no edit is reported in the middle of the work
        if _is_busy(bpy.context):
            self._work = None
            return PAUSE
        self._work, deadline = self._work or self._catch_up(), time.monotonic() + SLICE
        progress = Progress("")
        try:
            while time.monotonic() < deadline and not progress.waiting:
                progress = next(self._work)
        except StopIteration:
            self._work = None
            redraw()
            return None
        except ReferenceError:  # a script has removed something, and Blender has yet to say so
            self._work, self._is_stale = None, True
            return PAUSE
        if progress.waiting and self._note != progress.stage:
            self._note = progress.stage
            redraw()
        return POLL if progress.waiting else 0.0


def _is_busy(context: Context) -> bool:
    """While a bake or a check is under way the scene is half changed."""
    windows = context.window_manager.windows
    return any(operator.bl_idname.startswith("PHYSCORE") for window in windows for operator in window.modal_operators)
