"""A mesh that stretches and bends."""

from __future__ import annotations

from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._engine.runtime.records import WIDTH
from ..bodies.attachments import Setting, optional
from ..common import checks
from ..common.arrays import Floats, Ints, Rows, frozen
from ..common.errors import InvalidTypeError, InvalidValueError
from ..geometry import rotations
from ..geometry.columns import area_normals, columns, corners, dot
from ..storage.storage import Storage
from . import material, rows, tearing
from .pins import Pinned, finite_points
from .topology import MAX_VERTICES, Topology

VOLUME = checks.Quantity((), "a multiple of the volume at rest, from 0.01 to 1000, or None", 0.01, 1000)
STRAIN = checks.Quantity((), "a strain of 0.001 or more, such as 0.1 for 10%, or None", 0.001, inf)
CLOSED_WIND_SCALE = 2.5  # a ball's faces catch 0.4 of a wind
# settings that the engine's row has as they are
COPIED = ("mass", "friction", "gravity_scale", "air_resistance", "pressure", "enabled", "self_collision")


class SoftBody(Pinned):
    """Cloth, rubber or a balloon: a triangle mesh with a particle at each vertex, whose shape now is its shape at rest.

    `thickness` is 0.2% of its size unless given, and `mass` comes from `surface_density` in kg/m², or else is that
    of so thick a skin at 1,000 kg/m³.
    `SoftBody.PRESETS` has sets of keywords: `SoftBody(vertices, triangles, **SoftBody.PRESETS["balloon"])`.
    """

    PRESETS = material.PRESETS
    mass = Setting[float](checks.POSITIVE.value, "kg, spread evenly over its surface.")
    thickness = Setting[float](checks.LENGTH.value, "m. Rigid bodies stay half of this from the mesh.")
    stiffness = Setting[float](
        checks.FRACTION.value, "Against stretching, from 0 to 1. Each 0.25 is ten times as stiff."
    )
    bending = Setting[float](checks.FRACTION.value, "From 0, which folds freely, to 1, which is a plate.")
    bending_length = Setting[float | None](
        optional(checks.LENGTH.value), "m. It stands in for `bending`, until that is set."
    )
    max_stretch = Setting[float | None](
        optional(STRAIN.value), "The strain that no edge passes. None follows `stiffness`."
    )
    tear_stretch = Setting[float | None](optional(STRAIN.value), "The strain at which it tears, in place of any limit.")
    self_collision = Setting[bool](checks.SWITCH.value)
    damping = Setting[float](checks.FRACTION.value, "From 0 to 1, of changes in its shape. It keeps momentum.")
    air_resistance = Setting[float](checks.NOT_NEGATIVE.value, "1/s, against motion through its faces.")
    pressure = Setting[float](checks.NOT_NEGATIVE.value, "Pa inside it at rest, which falls as it swells.")
    volume = Setting[float | None](optional(VOLUME.value), "The multiple of its volume at rest that it keeps.")
    friction = Setting[float](checks.NOT_NEGATIVE.value)
    gravity_scale = Setting[float](checks.NUMBER.value)
    layers = Setting[int](checks.BITS.value)
    mask = Setting[int](checks.BITS.value)

    def __init__(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike,
        *,
        position: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = (1, 0, 0, 0),
        linear_velocity: ArrayLike = (0, 0, 0),
        pins: ArrayLike = (),
        mass: float | None = None,
        surface_density: float | None = None,
        thickness: float | None = None,
        stiffness: float = 0.5,
        bending: float = 0.1,
        bending_length: float | None = None,
        max_stretch: float | None = None,
        tear_stretch: float | None = None,
        self_collision: bool = True,
        damping: float = 0.5,
        air_resistance: float = 0.0,
        pressure: float = 0.0,
        volume: float | None = None,
        friction: float = 0.5,
        gravity_scale: float = 1.0,
        layers: int = 1,
        mask: int = checks.ALL_LAYERS,
        enabled: bool = True,
        name: str | None = None,
    ) -> None:
        given = {key: value for key, value in locals().items() if isinstance(getattr(SoftBody, key, None), Setting)}
        super().__init__(name)
        points, label = checks.POINT.rows(vertices, self._label, "vertices"), self._label
        if len(points) > MAX_VERTICES:
            raise InvalidValueError(f"{label}: there are {len(points):,} vertices; give at most {MAX_VERTICES:,}")
        self._triangles = frozen(checks.triangles(triangles, len(points), label))
        turn, offset = checks.ROTATION.one(rotation, label, "rotation"), checks.POINT.one(position, label, "position")
        is_placed = offset.any() or turn[0] != 1
        self._rest = frozen(rotations.rotate(turn, points) + offset if is_placed else points)
        self._topology = topology = Topology(self._rest, self._triangles, label)
        self._unplaced: Rows | None = rows.particle_rows(topology, self._rest)
        self._unused = self._rest_of_unused = self._rest[topology.particles < 0]
        thickness = max(material.THICKNESS * topology.size, checks.SMALLEST_LENGTH) if thickness is None else thickness
        skin = material.DENSITY * topology.area * self._checked("thickness", thickness)
        if surface_density is not None:
            skin = topology.area * checks.POSITIVE.value(surface_density, label, "surface_density")
        self._tear_times = np.full(len(topology.faces) + 1, inf)  # the last is for triangles with no area
        self._faces = topology.faces_of(self._triangles)
        self._change(**given | {"thickness": thickness, "mass": skin if mass is None else mass})
        self.velocities = checks.VECTOR.one(linear_velocity, label, "linear_velocity")
        self.pin(pins)

    @property
    def rest_vertices(self) -> Floats:
        """As they were given, after `position` and `rotation`."""
        return self._rest

    @property
    def triangles(self) -> Ints:
        return self._triangles

    @property
    def vertices(self) -> Floats:
        """Where they are now (n, 3): a read-only copy, NaN once it is removed. Assign to move them."""
        if self._is_removed:
            return frozen(np.full(self._rest.shape, np.nan))
        return frozen(self._by_vertex("position", self._unused))

    @vertices.setter
    def vertices(self, value: ArrayLike) -> None:
        self._require_present()
        points = finite_points(len(self._rest)).one(value, self._label, "vertices")
        self._particles["position"][:], self._unused = (
            points[self._topology.sources],
            points[self._topology.particles < 0],
        )
        if self._storage is not None:
            self._restart_volume_ramp()
        self._wake()

    @property
    def velocities(self) -> Floats:
        """Of the vertices (n, 3), in m/s. Assign one for all, or one for each."""
        return frozen(self._by_vertex("velocity"))

    @velocities.setter
    def velocities(self, value: ArrayLike) -> None:
        self._require_present()
        each = checks.VECTOR.rows(value, self._label, "velocities", len(self._rest))
        self._particles["velocity"][:] = each[self._topology.sources]
        self._wake()

    @property
    def masses(self) -> Floats:
        """Of the vertices, in kg. Of several that are one particle, the first has it all."""
        masses = np.zeros(len(self._rest))
        masses[self._topology.sources] = self.mass * self._particles["mass_fraction"]
        return frozen(masses)

    @property
    def surface_density(self) -> float:
        """kg/m². Assign to set `mass`."""
        return self.mass / self._topology.area

    @surface_density.setter
    def surface_density(self, value: float) -> None:
        self.mass = self._topology.area * checks.POSITIVE.value(value, self._label, "surface_density")

    @property
    def tear_times(self) -> Floats:
        """For each triangle, the world's time when it tore away, or infinity while it is whole."""
        return frozen(self._tear_times[self._faces])

    @property
    def is_closed(self) -> bool:
        return self._topology.opening is None

    @property
    def enclosed_volume(self) -> float:
        """m³ now, or 0 if it is not closed."""
        positions = self._particles["position"]
        ends = corners(columns(positions - positions[0]), self._topology.faces)
        return float(dot(area_normals(ends), ends[0]).sum() / 3) if self.is_closed else 0.0

    @property
    def is_sleeping(self) -> bool:
        return self._storage is not None and not self._row["awake"]

    @property
    def substeps(self) -> int:
        """That it took when it was last solved, or 0 before that."""
        if self._storage is None or not self._row["measured_step"]:
            return 0
        return int(self._storage.tables.head["tuning"]["substeps"]) << int(self._row["substep_level"])

    def _checked(self, name: str, value: Any) -> Any:
        if name in ("max_stretch", "tear_stretch") and isinstance(value, bool):
            raise InvalidTypeError(f"{self._label}: {name} is {value}; give a strain, such as 0.3, or None")
        value = super()._checked(name, value)
        if name in ("pressure", "volume") and value and (vertex := self._topology.opening) is not None:
            raise InvalidValueError(
                f"{self._label}: {name} needs a closed mesh, and this one is open at vertex {vertex}; "
                f"fill its holes and merge its seams, or leave {name} out"
            )
        return value

    def _change(self, **changes: Any) -> None:
        super()._change(**({"bending_length": None} if "bending" in changes else {}) | changes)

    def _tear(self, times: Floats) -> None:
        """Take away the faces that have a finite time, unless they are gone already."""
        assert self._storage is not None
        tables, topology = self._storage.tables, self._topology
        is_new = (times < inf) & (self._tear_times[:-1] == inf)
        self._tear_times[:-1][is_new] = times[is_new]
        tearing.keep_faces(tables, self._row, topology, self._placement, self._tear_times[:-1] == inf)
        tearing.drop_contacts(tables, topology.faces[is_new] + WIDTH * self._row["blocks"]["first"])

    def _tear_broken_edges(self) -> None:
        """After a step in which some broke."""
        assert self._storage is not None
        tables, self._row["has_torn"] = self._storage.tables, False
        self._tear(np.where(tearing.broken_faces(tables, self._topology, self._placement), tables.head["time"], inf))

    def _restart_volume_ramp(self) -> None:
        """So that it fills towards its target from the volume that it has now."""
        self._row["ramped_volume"] = max(self.enclosed_volume, VOLUME.low * self._topology.volume)

    def _add_row(self, storage: Storage, index: int) -> None:
        assert self._unplaced is not None
        if self._home not in (None, storage):
            raise InvalidValueError(f"{self._label} is pinned to a body of another world; add it to that one")
        self._placement = rows.add_rows(storage.tables, self._topology, self._unplaced)
        self._unplaced = self._home = None

    def _write(self, storage: Storage, before: dict[str, Any]) -> None:
        row, topology = self._row, self._topology
        length = self.bending_length or material.bending_length(topology, self.bending)
        values: dict[str, Any] = material.row_fields(topology, self.mass, self.stiffness, length, self.damping)
        limit = self.max_stretch or material.stretch_limit(self.stiffness, bool(self.pressure or self.volume))
        values["tear_stretch"] = self.tear_stretch or inf
        values["max_stretch"] = inf if values["tear_stretch"] < inf else limit
        values |= {name: self._values[name] for name in COPIED}
        for name in ("layers", "mask"):
            values[name] = np.uint32(self._values[name] & checks.ALL_LAYERS).view(np.int32)
        values |= {"radius": self.thickness / 2, "size": topology.size, "spacing": topology.spacing}
        values |= {"rest_volume": topology.volume, "wind_scale": CLOSED_WIND_SCALE if self.is_closed else 1}
        if self.volume and not row["target_volume"]:
            self._restart_volume_ramp()
        for name, value in (values | {"target_volume": (self.volume or 0) * topology.volume}).items():
            row[name] = value
        self._list_pins()
