"""The result of `World.simulate`."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..common import checks, timeline
from ..common.arrays import Floats, Ints, Rows
from ..common.errors import InvalidValueError
from ..common.files import PathLike, checked_path
from ..shapes import Shape
from .events import Events
from .impacts import impacts_among
from .looping import blend_into_loop
from .recorded_bodies import CONTACT_FORCES, JOINT_VALUES, RecordedBodies
from .report import Report


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Recording:
    """Every body's pose at every frame. Row 0 is the start, so n frames give n + 1 rows."""

    positions: Floats
    """(rows, bodies, 3). A body has NaN before its birth, and once it is removed."""
    rotations: Floats
    """(rows, bodies, 4), with no sign flips between rows."""
    events: Events
    report: Report
    fps: float | Floats
    """As it was given: one rate, or one for each frame."""
    start_time: float
    """The world's time at row 0, in seconds."""
    cancelled: bool
    """Whether it stopped early. It then holds the frames that were finished."""
    _bodies: RecordedBodies
    _vertices: Floats  # of one soft body after another
    _series: dict[str, Floats]

    @property
    def joint_positions(self) -> Floats:
        """(rows, joints), by `Joint.index`, if `simulate` was given `joints`. NaN for any but hinges and sliders."""
        return self._kept(JOINT_VALUES, "joints")[..., 0]

    @property
    def joint_speeds(self) -> Floats:
        """As `joint_positions` is laid out."""
        return self._kept(JOINT_VALUES, "joints")[..., 1]

    @property
    def joint_torques(self) -> Floats:
        """That their motors gave, as `joint_positions` is laid out."""
        return self._kept(JOINT_VALUES, "joints")[..., 2]

    @property
    def contact_forces(self) -> Floats:
        """(rows, bodies, 3) if asked for: the mean force in N since the row before, on the first row's bodies."""
        return self._kept(CONTACT_FORCES, "contact_forces")

    def _kept(self, name: str, keyword: str) -> Floats:
        if name not in self._series:
            raise InvalidValueError(f"{self!r} was not asked to keep that; give simulate {keyword}=True")
        return self._series[name]

    @property
    def vertices(self) -> tuple[Floats, ...]:
        """For each of the world's soft bodies, (rows, vertices, 3). A removed one has NaN."""
        ends = np.cumsum([mesh.vertex_count for mesh in self._bodies.soft_meshes], dtype=int)
        return tuple(np.split(self._vertices, ends, axis=1)[:-1])

    @property
    def triangles(self) -> tuple[Ints, ...]:
        """Likewise."""
        return tuple(mesh.triangles for mesh in self._bodies.soft_meshes)

    @property
    def tear_times(self) -> tuple[Floats, ...]:
        """Likewise, for each triangle: the world's time at which it tore away, or infinity."""
        return tuple(mesh.tear_times for mesh in self._bodies.soft_meshes)

    @property
    def names(self) -> tuple[str | None, ...]:
        return self._bodies.names

    @property
    def shapes(self) -> tuple[Shape, ...]:
        return self._bodies.shapes

    @property
    def frames(self) -> int:
        return len(self.positions) - 1

    @property
    def times(self) -> Floats:
        """The world's time at each row, in seconds."""
        return self.start_time + timeline.elapsed(self.fps, np.arange(len(self.positions)))

    def impacts(self, min_impulse: float = 0.0, *, min_speed: float = 0.1) -> Rows:
        """The hits of at least `min_impulse` (N·s), in order: frame, time, position, normal, impulse, speed, body_a
        and body_b.

        `frame` is a row of `positions`, with a fraction. The normal points away from body_a, which is the static one
        if either is. Bodies that meet slower than `min_speed` (m/s) only come to rest on each other.
        """
        min_impulse = checks.NOT_NEGATIVE.number(min_impulse, "impacts", "min_impulse")
        min_speed = checks.NOT_NEGATIVE.number(min_speed, "impacts", "min_speed")
        return impacts_among(self.events.contact_begin, self.times, self._bodies.is_static, min_impulse, min_speed)

    def looped(self, frames: int) -> Recording:
        """A copy whose last `frames` are eased, so that its last row is its first. See `blend_into_loop`."""
        motion = ("positions", "rotations", "_vertices")
        return replace(self, **{name: blend_into_loop(getattr(self, name), frames) for name in motion})  # type: ignore[arg-type]

    def save(self, path: PathLike, *, every: int = 1) -> None:
        """Write an animated glTF or USD if `path` ends in .glb or .usd, a page if in .html, or else a file for `load`.

        The first three can be made smaller by keeping only `every` so many frames.
        """
        from ..formats.recording import saving  # here and below, since the formats build recordings

        saving.save_recording(self, checked_path(path), every)

    @staticmethod
    def load(path: PathLike) -> Recording:
        """Large poses are mapped, not read, so the file may be larger than the memory."""
        from ..formats.recording import recordings

        return recordings.load(checked_path(path))

    def _repr_html_(self) -> str:
        from ..formats.export import page

        return page.for_notebook(self)

    def __repr__(self) -> str:
        rate = "a changing rate" if np.ndim(self.fps) else f"{self.fps:g} fps"
        return f"<Recording of {len(self.names)} bodies, {self.frames} frames at {rate}>"
