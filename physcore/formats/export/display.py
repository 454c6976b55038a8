"""A recording made ready to be shown: surfaces, colours, and poses without gaps. It plays at an even rate."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...common import checks
from ...common.arrays import Flags, Floats, Ints
from ...common.errors import InvalidValueError
from ...geometry import rotations
from ...geometry.groups import numbered
from ...results.recorded_bodies import SoftMesh
from ...results.recording import Recording
from ...shapes import Plane, Shape, Shapeless, Visual
from ...shapes.visuals import merged, visual_of

CHUNK = 1 << 18  # poses looked at together
MAX_VERTEX_KEYS = 200  # for one mesh; viewers blend no more than about 256
MAX_SOFT_POINTS = 5_000_000  # vertices times keys, of all soft bodies
TIME_ROUNDING = 1e-9  # of a recording's length; the sum of a frame's steps may miss its end
FLOOR = 4  # times the scene's reach: that of a plane
OUTLIER_PERCENT = 2  # of the bodies on each side that the first view may leave out
COLORS = ("#aab0b8", "#e8793a", "#3f8fd2", "#e9b93c", "#52a86f", "#c9587a", "#8a6fc8", "#3fb4b0")  # static, then others


class Model(NamedTuple):
    visual: Visual  # with no color, each body takes its own from the palette
    bodies: Ints  # places in the playback's arrays
    vertex_keys: tuple[Floats, Floats] | None  # seconds of playback, and the vertices then


class Playback:
    """Bodies with nothing to show, or that never exist, are left out. Soft bodies come last, and stand in the middle.

    All its numbers are finite, in float32 too. A body lives from its first pose that is, until one that is not.
    """

    def __init__(self, recording: Recording, every: int, max_poses: int, max_keys: int = MAX_VERTEX_KEYS) -> None:
        self._max_keys = max_keys
        self._recording, last = recording, recording.frames
        has_shape = np.array(
            [bool(shape.visuals) or not isinstance(shape, Shapeless) for shape in recording.shapes], bool
        )
        firsts = _first_rows(recording)
        self.indices = np.flatnonzero((firsts <= last) & has_shape)
        self.is_moving = _changes(recording)[self.indices]
        movers = self.indices[self.is_moving]
        if (needed := frames_apart(last, len(movers), max_poses)) > every:
            raise InvalidValueError(
                f"{last:,} frames of {len(movers):,} moving bodies are over the {max_poses:,} poses that this "
                f"format takes; keep fewer frames with every={needed} (--every {needed})"
            )
        moves = len(movers) or recording._bodies.soft_meshes
        self.rows = np.unique(np.append(np.arange(0, last, every), last)) if moves else np.unique([0, last])
        self.fps = float(np.median(recording.fps))
        self.start_positions = recording.positions[firsts[self.indices], self.indices]
        self.start_rotations = rotations.normalized(recording.rotations[firsts[self.indices], self.indices])
        kept = np.ix_(self.rows, movers)
        self.positions, self.rotations = recording.positions[kept], recording.rotations[kept]
        self.births = np.searchsorted(self.rows, firsts[movers])
        unborn, which = np.nonzero(np.arange(len(self.rows))[:, None] < self.births)
        self.positions[unborn, which] = self.start_positions[self.is_moving][which]
        self.rotations[unborn, which] = self.start_rotations[self.is_moving][which]
        self.lifetimes = _lifetimes(_is_pose(self.positions, self.rotations))
        for mover in np.flatnonzero(self.lifetimes < len(self.rows)):
            for poses in (self.positions, self.rotations):
                poses[self.lifetimes[mover] :, mover] = poses[self.lifetimes[mover] - 1, mover]
        self.rotations = rotations.continuous(rotations.normalized(self.rotations))
        self.colors = np.where(recording._bodies.is_static[self.indices], 0, 1 + self.indices % (len(COLORS) - 1))
        self._shapes, self._which = numbered([recording.shapes[body] for body in self.indices])
        self._softs = [
            (mesh, keys)
            for mesh, keys in zip(recording._bodies.soft_meshes, recording.vertices, strict=True)
            if _is_in_range(keys[0]).all()
        ]
        self.middle, self.reach = self._view_sphere()
        self.names = [recording.names[body] or f"body {body}" for body in self.indices.tolist()]
        self._add_softs()

    def _add_softs(self) -> None:
        count = len(self._softs)
        self.names += [mesh.name or f"soft body {i}" for i, (mesh, _) in enumerate(self._softs)]
        self.start_positions = np.concatenate([self.start_positions, np.tile(self.middle, (count, 1))])
        self.start_rotations = np.concatenate([self.start_rotations, np.tile(rotations.IDENTITY, (count, 1))])
        self.is_moving = np.append(self.is_moving, np.zeros(count, bool))
        self.colors = np.append(self.colors, len(COLORS) - 1 - np.arange(count) % (len(COLORS) - 1))

    def places_of(self, bodies: Ints) -> Ints:
        """In its arrays, or -1 for those that are left out."""
        return np.where(np.isin(bodies, self.indices), np.searchsorted(self.indices, bodies), -1)

    def models(self) -> list[Model]:
        """One for each shape, and one for each body that deforms or resizes."""
        cast, shapes = self._recording._bodies, self._recording.shapes
        keys = {*cast.vertex_keys, *cast.scale_keys}
        groups: dict[Shape | int, list[int]] = {}
        for place, body in enumerate(self.indices.tolist()):
            groups.setdefault(body if body in keys else shapes[body], []).append(place)
        softs = [self._soft_model(len(self.indices) + i, *soft) for i, soft in enumerate(self._softs)]
        return [self._model(np.array(places)) for places in groups.values()] + softs

    def _soft_model(self, place: int, mesh: SoftMesh, keys: Floats) -> Model:
        """Once it is removed, it shrinks to nothing."""
        most = min(self._max_keys, MAX_SOFT_POINTS // soft_points(self._recording))
        rows = self.rows[np.unique(np.linspace(0, len(self.rows) - 1, max(most, 2)).round().astype(int))]
        vertices = keys[rows]
        vertices[_lifetimes(_is_in_range(vertices).all(axis=1)) :] = self.middle
        vertices -= self.middle
        vertices, triangles = _without_torn(mesh, vertices, self._recording.times[rows])
        return Model(Visual(vertices[0], triangles), np.array([place]), (rows / self.fps, vertices))

    def _model(self, places: Ints) -> Model:
        body = int(self.indices[places[0]])
        shape, keys = self._recording.shapes[body], self._recording._bodies.vertex_keys.get(body)
        color = next((visual.color for visual in shape.visuals if np.ndim(visual.color) == 1), None)
        if isinstance(shape, Plane):
            away = float(np.linalg.norm(self.start_positions[places[0]] - self.middle) + np.linalg.norm(shape.point))
            return Model(visual_of(shape._surfaces(FLOOR * self.reach + away)[0], color), places, None)
        if keys:
            seconds, vertices = self._shown_keys(*keys)
            return Model(
                visual_of(shape._surfaces()[0], color), places, (seconds, vertices[:, shape._geometry.sources])
            )
        visual = merged(shape._shown())
        if keys := self._recording._bodies.scale_keys.get(body):
            seconds, scales = self._shown_keys(keys[0], keys[1][:, None])
            return Model(visual, places, (seconds, visual.vertices * scales))
        return Model(visual, places, None)

    def _shown_keys(self, times: Floats, keys: Floats) -> tuple[Floats, Floats]:
        shown = self._recording.times
        moments = np.unique(np.clip(times, shown[0], shown[-1]))
        if len(moments) > MAX_VERTEX_KEYS:
            moments = np.linspace(moments[0], moments[-1], MAX_VERTEX_KEYS)
        places, shares = np.divmod(np.interp(moments, times, np.arange(len(times))), 1)
        before, after = (keys[np.minimum(places.astype(int) + step, len(times) - 1)] for step in (0, 1))
        seconds = np.interp(moments, shown, np.arange(len(shown))) / self.fps
        return seconds, before + shares[:, None, None] * (after - before)

    def _view_sphere(self) -> tuple[Floats, float]:
        """The middle and the radius of where things happen."""
        corners = [keys[0] for _, keys in self._softs] + self._rigid_bounds()
        if not corners:
            return np.zeros(3), 1.0
        low, high = np.vstack(corners).min(axis=0), np.vstack(corners).max(axis=0)
        return (low + high) / 2, float(np.linalg.norm(high - low)) / 2 or 1.0

    def _rigid_bounds(self) -> list[Floats]:
        """What falls for ever does not count."""
        is_solid = np.array([not isinstance(shape, Plane) for shape in self._shapes], bool)[self._which]
        if not is_solid.any():
            return []
        sizes = [_radius(shape) for shape in self._shapes]
        radii, is_chosen = np.array(sizes)[self._which, None], is_solid & (self.is_moving | ~self.is_moving.any())
        is_chosen = is_chosen if is_chosen.any() else is_solid
        (low, high), (outer_low, outer_high) = (
            ((self.start_positions - radii)[chosen].min(axis=0), (self.start_positions + radii)[chosen].max(axis=0))
            for chosen in (is_chosen, is_solid)
        )
        if self.positions.size:
            margin = np.linalg.norm(high - low) * 2 + np.linalg.norm(low) * (not is_solid.all())
            ends = np.percentile(self.positions[-1], [OUTLIER_PERCENT, 100 - OUTLIER_PERCENT], axis=0)
            ends = np.clip(ends, np.minimum(outer_low, low - margin), np.maximum(outer_high, high + margin))
            low, high = np.minimum(low, ends[0]), np.maximum(high, ends[1])
        return [low, high]


def soft_points(recording: Recording) -> int:
    """In each key of all its soft bodies."""
    return recording._bodies.vertex_count + 2 * sum(int((times < np.inf).sum()) for times in recording.tear_times)


def _without_torn(mesh: SoftMesh, keys: Floats, times: Floats) -> tuple[Floats, Ints]:
    """These formats cannot drop a face. So one that tears has two corners of its own, which then join the third."""
    torn, triangles = np.flatnonzero(mesh.tear_times < np.inf), mesh.triangles.copy()
    if not len(torn):
        return keys, triangles
    is_gone = mesh.tear_times[torn] <= times[:, None] + TIME_ROUNDING * (times[-1] - times[0])
    own = np.where(is_gone[..., None, None], keys[:, triangles[torn, :1]], keys[:, triangles[torn, 1:]])
    triangles[torn, 1:] = mesh.vertex_count + np.arange(2 * len(torn)).reshape(-1, 2)
    return np.concatenate([keys, own.reshape(len(keys), -1, 3)], axis=1), triangles


def _radius(shape: Shape) -> float:
    """From its origin."""
    shown = [np.linalg.norm(each.vertices, axis=1).max() for each in shape.visuals if each.vertices is not None]
    return max(shown or [np.linalg.norm(piece.center) + piece.geometry.radius for piece in shape._pieces(False)])


def _is_in_range(vectors: Floats) -> Flags:
    """NaN is not."""
    return (abs(vectors) <= checks.LARGEST).all(axis=-1)


def _is_pose(positions: Floats, turns: Floats) -> Flags:
    return _is_in_range(positions) & _is_in_range(turns) & (abs(turns) > 1 / checks.LARGEST).any(axis=-1)


def _lifetimes(is_present: Flags) -> Ints:
    """The rows before the first in which each is missing."""
    return np.logical_and.accumulate(is_present, axis=0).sum(axis=0)


def _first_rows(recording: Recording) -> Ints:
    """In which each body has a pose, or else one past the last."""
    firsts, unseen = np.full(len(recording.names), len(recording.positions)), np.arange(len(recording.names))
    for row in range(len(recording.positions)):
        is_born = _is_pose(recording.positions[row, unseen], recording.rotations[row, unseen])
        firsts[unseen[is_born]], unseen = row, unseen[~is_born]
        if not len(unseen):
            break
    return firsts


def moving_bodies(recording: Recording) -> Flags:
    return _changes(recording) & (_first_rows(recording) < len(recording.positions))


def _changes(recording: Recording) -> Flags:
    """Whether each body ever differs from its first row, as NaN always does."""
    is_moving = np.zeros(len(recording.names), bool)
    chunk = max(CHUNK // max(len(is_moving), 1), 1)
    for poses in recording.positions, recording.rotations:
        for start in range(1, len(poses), chunk):
            is_moving |= (poses[start : start + chunk] != poses[0]).any(axis=(0, 2))
    return is_moving


def frames_apart(frames: int, movers: int, max_poses: int) -> int:
    """How far apart the frames that are kept must be. The first and the last always are."""
    return max(-(-frames // max(max_poses // max(movers, 1) - 1, 1)), 1)
