"""The world: adding and removing what it holds, and recording and copying it."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from itertools import cycle, islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..bodies import creation, properties
from ..bodies.animation import Animation, Track
from ..bodies.attachments import Attachment, View, instance_of
from ..bodies.body import Bodies, Body, Kind
from ..common import checks
from ..common.arrays import Floats, frozen
from ..common.errors import InvalidTypeError, InvalidValueError
from ..common.files import PathLike
from ..common.progress import Cancel, Progress, check_callbacks
from ..debug.outlines import OutlineCache
from ..destruction.glue import Glue
from ..directing.blasts import Blast
from ..directing.emitters import Emitter
from ..directing.triggers import Trigger
from ..forces.areas import Area
from ..forces.fields import Field
from ..joints import Joint
from ..joints import rows as joint_rows
from ..queries import QueryPipeline
from ..ragdolls import Ragdoll
from ..results.events import Events, soft_step_events, sort_events, step_events
from ..results.recording import Recording
from ..settings import Settings
from ..shapes import Plane, Shape, Shapeless
from ..soft import SoftBody
from ..storage.storage import Storage
from . import simulation
from .devices import Device
from .directed import DirectedWorld
from .robot import Robot
from .scattering import Scatterer
from .snapshot import Snapshot

MAX_SCATTERED = 1_000_000

J = TypeVar("J", bound=Joint)
F = TypeVar("F", bound=Field)


def _column(source: properties.Property, doc: str) -> Any:
    def read(world: World) -> Floats:
        return frozen(world._storage.column(source.field))

    def write(world: World, value: ArrayLike) -> None:
        storage = world._storage
        present = storage.serials_at(np.flatnonzero(storage.existing()))
        is_each = isinstance(value, np.ndarray | list) and len(present) < len(storage.names) == len(value)
        if is_each and np.ndim(value[0]):  # type: ignore[index]
            value = [value[row] for row in present]  # type: ignore[index, assignment]  # the other rows are NaN, and stay so
        source.write(storage, present, value)

    return property(read, write, doc=f"{doc}: a read-only copy with a row for every body. Assign to set them all.")


class World(DirectedWorld):
    """A scene of rigid bodies. SI units, Z up, quaternions as (w, x, y, z).

    `threads=None` uses the cores there are, up to eight. The result is the same, bit for bit, on any number.
    """

    __slots__ = (
        "__weakref__",
        "_animation",
        "_attached",
        "_device",
        "_exceptions",
        "_fps",
        "_frames",
        "_gpu",
        "_handles",
        "_monitors",
        "_outlines",
        "_pre_roll",
        "_queries",
        "_settings",
        "_sleeping",
        "_stepper",
        "_storage",
        "_threads",
        "_timestep",
    )

    def __init__(
        self,
        gravity: ArrayLike = (0, 0, -9.81),
        timestep: float = 1 / 60,
        threads: int | None = None,
        sleeping: bool = True,
        settings: Settings | None = None,
        device: Device = "cpu",
    ) -> None:
        self._storage = Storage()
        self._outlines = OutlineCache(self._storage)
        self._monitors = []
        self._stepper = None
        self._attached = {kind: [] for kind in (Joint, Field, Area, Glue, SoftBody, Emitter, Trigger, Blast)}
        self._queries = QueryPipeline(self._storage, self._attached[SoftBody])
        self._exceptions: dict[frozenset[int], int] = {}  # a pair of bodies, and the joint row that keeps them apart
        self._animation = Animation()
        self._handles: MutableMapping[bytes, Attachment] = {}  # that a restore has met, and a later one may bring back
        self.gravity, self.timestep, self.threads, self.sleeping = gravity, timestep, threads, sleeping
        self.settings = Settings() if settings is None else settings
        self.frames, self.fps, self.pre_roll, self.device = 250, 24, 0, device
        self._find_gpu()

    positions = _column(properties.POSITION, "Origins (n, 3), in m")
    rotations = _column(properties.ROTATION, "Quaternions (n, 4)")
    linear_velocities = _column(properties.LINEAR_VELOCITY, "Of the centres of mass (n, 3), in m/s")
    angular_velocities = _column(properties.ANGULAR_VELOCITY, "Spins (n, 3), in rad/s")

    @property
    def bodies(self) -> Bodies:
        """Every body ever added, in order. A removed one keeps its row."""
        return Bodies(self._storage, np.arange(len(self._storage.names)))

    @property
    def fields(self) -> Sequence[Field]:
        return View(self._attached[Field])

    @property
    def areas(self) -> Sequence[Area]:
        return View(self._attached[Area])

    @property
    def glues(self) -> Sequence[Glue]:
        return View(self._attached[Glue])

    @property
    def tracks(self) -> Sequence[Track]:
        """What `animate` has keyed."""
        return View([track for track, _ in self._animation.schedule()])

    @property
    def collision_exceptions(self) -> Sequence[tuple[Body, Body]]:
        """The pairs that `set_collision` lets pass through each other."""
        table, bodies = self._storage.tables["joints"], self.bodies
        pairs = [
            self._storage.serials_at(table["bodies"][row]) for row in self._exceptions.values() if table["enabled"][row]
        ]
        return View([(bodies[a], bodies[b]) for a, b in pairs])

    @property
    def events(self) -> Events:
        """What happened in the last step."""
        return sort_events([step_events(self._storage.tables), *soft_step_events(self._storage, self.soft_bodies)])

    def add_body(
        self,
        shape: Shape | None = None,
        *,
        position: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = (1, 0, 0, 0),
        kind: Kind = "dynamic",
        mass: float | None = None,
        density: float | None = None,
        center_of_mass: ArrayLike | None = None,
        inertia: ArrayLike | None = None,
        friction: float = 0.5,
        static_friction: float = 0.0,
        restitution: float = 0.0,
        bounce_gain: float = 1.0,
        linear_velocity: ArrayLike = (0, 0, 0),
        angular_velocity: ArrayLike = (0, 0, 0),
        linear_damping: float = 0.0,
        angular_damping: float = 0.0,
        gravity_scale: float = 1.0,
        field_scale: float = 1.0,
        rolling_resistance: float = 0.0,
        surface_velocity: ArrayLike = (0, 0, 0),
        absorption: float = 0.0,
        layers: int = 1,
        mask: int = checks.ALL_LAYERS,
        asleep: bool = False,
        held: bool = False,
        release_time: float | None = None,
        birth_time: float = 0.0,
        death_time: float = math.inf,
        follow_strength: float = 0.0,
        follow_position: float = 1.0,
        follow_rotation: float = 1.0,
        follow_acceleration: float = 100.0,
        let_go_distance: float = math.inf,
        let_go_speed: float = math.inf,
        tone: float = 0.0,
        lock_position: ArrayLike = (False, False, False),
        lock_rotation: ArrayLike = (False, False, False),
        name: str | None = None,
    ) -> Body:
        """Add one body; `Body` explains each property.

        Give a `mass` (kg) or a `density` (1,000 kg/m³ if neither). A `center_of_mass`, in the body's frame,
        replaces the shape's; the shape's inertia then applies about it, unless `inertia` gives another: a 3 × 3
        tensor in the body's axes, in kg·m². With no `shape` it needs a mass, and touches nothing.

        A dynamic body can wait where it is, and then set off with its velocity: until something touches it if
        `asleep`, until the world's time reaches `release_time`, or whichever comes first. If `held`, it waits
        for a trigger or a push. No body exists before its `birth_time`.
        """
        given = {key: value for key, value in locals().items() if key != "self"}
        return Body(self._storage, creation.create(self._storage, given))

    def add_bodies(
        self,
        shape: Shape | Sequence[Shape | None] | None = None,
        *,
        positions: ArrayLike,
        rotations: ArrayLike | None = None,
        **properties: Any,
    ) -> Bodies:
        """Add a body at each of `positions` (n, 3).

        Takes the keywords of `add_body`, in the singular or the plural, each as one value or one for each body.
        """
        places = checks.VECTOR.rows(positions, "new bodies", "positions")
        given = creation.singular(properties | ({} if rotations is None else {"rotations": rotations}))
        given = (World.add_body.__kwdefaults__ or {}) | given | {"shape": shape}
        return Bodies(self._storage, creation.create(self._storage, given, places))

    def scatter(
        self,
        shape: Shape | Sequence[Shape],
        count: int,
        region: Shape,
        *,
        position: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = (1, 0, 0, 0),
        random_rotation: bool = True,
        seed: int = 0,
        **properties: Any,
    ) -> Bodies:
        """Add `count` bodies at random, wholly within `region` and overlapping nothing. Several shapes take turns.

        `position` and `rotation` place the region, and the other keywords are those of `add_bodies`. Without
        `random_rotation` the bodies are turned as the region is. If they do not all fit, none is added.
        """
        kinds: list[Any] = list(shape) if isinstance(shape, Iterable) else [shape]
        for each in (*(kinds or [None]), region):
            if not isinstance(each, Shape) or isinstance(each, Plane | Shapeless):
                raise InvalidTypeError(f"scatter: {checks.shown(each)} will not do; give a shape that has a volume")
        shapes = list(islice(cycle(kinds), checks.whole(count, "scatter", "count", 0, MAX_SCATTERED)))
        pose = checks.VECTOR.one(position, "scatter", "position"), checks.ROTATION.one(rotation, "scatter", "rotation")
        turn = None if checks.SWITCH.value(random_rotation, "scatter", "random_rotation") else pose[1]
        scatterer = Scatterer(self, World(), region, pose, checks.seed(seed, "scatter", "seed"))
        positions, rotations = scatterer.poses(shapes, turn) if shapes else (np.zeros((0, 3)), np.zeros((0, 4)))
        return self.add_bodies(shapes, positions=positions, rotations=rotations, **properties)

    def add_urdf(
        self,
        path: PathLike,
        fixed: bool = True,
        *,
        position: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = (1, 0, 0, 0),
        self_collision: bool = False,
        packages: Mapping[str, PathLike] | None = None,
    ) -> Robot:
        """Add the robot in a URDF file, with its root link at that pose, and static if `fixed`. It starts limp.

        `packages` has the folder of any `package://` that does not lie around the file.
        """
        from ..formats.interchange import urdf  # here, since the formats build worlds

        return urdf.add(self, path, fixed, position, rotation, self_collision, packages or {})

    def remove_body(self, body: Body) -> None:
        """Take a body out with its joints, waking whatever it held up. Its row stays, filled with NaN."""
        self.remove_bodies([body])

    def remove_bodies(self, bodies: Bodies | Iterable[Body]) -> None:
        handles = [bodies] if isinstance(bodies, Bodies) or not isinstance(bodies, Iterable) else list(bodies)
        for handle in handles:
            self._require_own(handle, (Body, Bodies), "a body, such as world.bodies[0]")
        if handles:
            self._remove(np.concatenate([handle._present() for handle in handles]))

    def add_joint(self, joint: J) -> J:
        """Add a joint, and return it."""
        self._attach(joint, Joint)
        return joint

    def remove_joint(self, joint: Joint) -> None:
        self._detach(joint, Joint)

    def add_field(self, field: F) -> F:
        """Add a force field, and return it."""
        self._attach(field, Field)
        return field

    def remove_field(self, field: Field) -> None:
        self._detach(field, Field)

    def add_area(self, area: Area) -> Area:
        """Add an area, and return it."""
        self._attach(area, Area)
        return area

    def remove_area(self, area: Area) -> None:
        self._detach(area, Area)

    def add_glue(self, glue: Glue) -> Glue:
        """Bond its bodies where they touch now, and return it."""
        self._attach(glue, Glue)
        return glue

    def remove_glue(self, glue: Glue) -> None:
        self._detach(glue, Glue)

    def add_soft_body(self, soft_body: SoftBody) -> SoftBody:
        """Add a soft body, and return it."""
        self._attach(soft_body, SoftBody)
        return soft_body

    def remove_soft_body(self, soft_body: SoftBody) -> None:
        self._detach(soft_body, SoftBody)

    def add_emitter(self, emitter: Emitter) -> Emitter:
        """Add an emitter, and return it."""
        self._attach(emitter, Emitter)
        return emitter

    def remove_emitter(self, emitter: Emitter) -> None:
        """Its bodies stay."""
        self._detach(emitter, Emitter)

    def add_trigger(self, trigger: Trigger) -> Trigger:
        """Add a trigger, and return it."""
        self._attach(trigger, Trigger)
        return trigger

    def remove_trigger(self, trigger: Trigger) -> None:
        self._detach(trigger, Trigger)

    def add_blast(self, blast: Blast) -> Blast:
        """Add a blast, and return it."""
        self._attach(blast, Blast)
        return blast

    def remove_blast(self, blast: Blast) -> None:
        self._detach(blast, Blast)

    def add_ragdoll(self, ragdoll: Ragdoll) -> Ragdoll:
        """Add its bodies and joints, and return it. It starts limp."""
        instance_of(Ragdoll)(ragdoll, "World", "ragdoll")._add_to(self)
        return ragdoll

    def set_collision(self, body_a: Body, body_b: Body, collide: bool) -> None:
        """With False, let these two bodies pass through each other. True undoes that; layers and joints still apply."""
        for body in (body_a, body_b):
            self._require_own(body, (Body,), "a body")
            body._present()
        if body_a == body_b:
            raise InvalidValueError(f"set_collision: both bodies are {body_a!r}; give two different ones")
        apart = not checks.SWITCH.value(collide, "set_collision", "collide")
        rows = [body._fixed_row("set_collision") for body in (body_a, body_b)]
        if (pair := frozenset(rows)) not in self._exceptions:
            self._exceptions[pair] = joint_rows.add(self._storage, *rows)
        joint_rows.write(self._storage, self._exceptions[pair], enabled=apart)

    def animate(
        self,
        target: World | Body | Bodies | Attachment | Ragdoll,
        name: str,
        times: ArrayLike,
        values: Any,
        *,
        smooth: bool = True,
    ) -> None:
        """Key a property over world `times` (s), in place of any earlier keys for it. The ends are held.

        `name` may reach into a value, as in "motor.speed". Numbers change linearly between keys unless `smooth` is
        False; anything else changes at its key. For a body's pose, see `Body.follow`.
        """
        if isinstance(target, Ragdoll):
            self._require_own(target.bodies, (Bodies,), "")
            target._animate(name, times, values, smooth)
            return
        if target is not self:
            advice = "this world, or something that was added to it"
            self._require_own(target, (Body, Bodies, Attachment), advice)
        track = Track(target, name, times, values, smooth)
        self._animation.add(track, track.play(self.time))

    def stop_animating(self, target: World | Body | Bodies | Attachment | Ragdoll, name: str) -> None:
        """Drop a property's keys, if it has any. It keeps its present value."""
        if isinstance(target, Ragdoll):
            target._stop_animating(name)
        else:
            self._animation.remove(target, name)

    def simulate(
        self,
        frames: int | None = None,
        fps: ArrayLike | None = None,
        *,
        progress: Progress = False,
        cancel: Cancel = None,
        events: bool = True,
        until_rest: bool = False,
        on_step: Callable[[World], object] | None = None,
        joints: bool = False,
        contact_forces: bool = False,
        path: PathLike | None = None,
        checkpoint_interval: float = 30.0,
        resume: bool = True,
    ) -> Recording:
        """Advance by `frames` frames and record each, in equal steps no longer than `timestep`.

        `progress` is True for a bar, or is called with the frames done and their total. `cancel` is asked
        before each frame; if it returns True, the frames so far are returned. Without `events` the recording
        keeps none, which saves memory in a big pile. With `until_rest` it ends early once all is at rest.

        `on_step` is called with the world before each step, for a controller. With `joints` or `contact_forces` the
        recording keeps those values too.

        With a `path` the frames go to that file as they are made, and a checkpoint is kept every
        `checkpoint_interval` seconds of real time. If such a run is killed, the same call on the same world goes
        on from there, unless `resume` is False. A run with `on_step` keeps none, as a controller has its own state.
        """
        plan = simulation.Plan.of(self, frames, fps, events, until_rest).with_extras(on_step, joints, contact_forces)
        check_callbacks(progress, cancel)
        if path is None:
            return simulation.record(self, plan, progress, cancel)
        from ..formats.recording.streaming import stream  # here, since the formats build worlds

        return stream(self, plan, progress, cancel, path, checkpoint_interval, resume)

    def snapshot(self) -> Snapshot:
        """The whole state now, contact caches included."""
        return Snapshot(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Become what the snapshot holds, and go on from there bit for bit. Handles to what it holds stay good."""
        if not isinstance(snapshot, Snapshot):
            raise InvalidTypeError(f"restore: snapshot is {checks.shown(snapshot)}; give what world.snapshot() returns")
        snapshot._restore(self)

    def _body(self, index: int) -> Body:
        return Body(self._storage, np.array([index]))

    def _require_own(self, thing: Any, kinds: tuple[type, ...], advice: str) -> None:
        if not isinstance(thing, kinds):
            raise InvalidTypeError(f"World: {checks.shown(thing)} will not do here; give {advice}")
        if thing._storage is not self._storage:  # type: ignore[attr-defined]
            place = "was never added to a world" if thing._storage is None else "is in another world"  # type: ignore[attr-defined]
            raise InvalidValueError(f"{thing!r} {place}; use the world that it belongs to")

    def _attach(self, thing: Any, kind: type[Attachment]) -> None:
        if not isinstance(thing, kind):
            raise InvalidTypeError(f"World: {checks.shown(thing)} is not a {kind.__name__}; give a pc.{kind.__name__}")
        thing._attach(self._storage, self._attached[kind])

    def _detach(self, thing: Any, kind: type[Attachment]) -> None:
        self._require_own(thing, (kind,), f"a pc.{kind.__name__}")
        thing._detach()

    def __copy__(self) -> World:
        """Two worlds cannot share their state, so a copy is always deep."""
        return copy.deepcopy(self)

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        """All but the threads and the monitors, so that a world can be copied or sent to another process."""
        slots = {name: getattr(self, name) for name in self.__slots__ if name != "__weakref__"}
        return None, slots | {"_stepper": None, "_gpu": None, "_monitors": [], "_handles": {}}

    def __repr__(self) -> str:
        return f"<World of {np.count_nonzero(self._storage.bodies['kind'])} bodies at {self.time:g} s>"
