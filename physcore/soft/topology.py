"""A triangle mesh as particles, edges and hinges, with neighbours together in memory."""

from __future__ import annotations

import numpy as np

from .._engine.runtime.elementary import power
from ..common.arrays import Flags, Floats, Ints
from ..common.errors import InvalidValueError
from ..geometry.columns import area_normals, columns, corners, cross, dot, length, unit
from ..geometry.edges import Edges
from ..geometry.groups import components, first_equal
from .ordering import patches_of, spatial_order

MAX_VERTICES = 250_000
WELD_DISTANCE = 1e-7  # of its size: the ends of a shorter edge are one particle
SEAM_WIDTH = 1e-6  # of its size
SLIVER_WIDTH = 0.05  # of the spacing
MIN_FACE_HEIGHT = 1e-4  # of its longest side: a thinner face has no reliable normal
MIN_MASS = 0.05  # of the median particle's
MIN_EDGE_SCALE = 0.05  # the least `stiffness_scale`, so that the edges of slivers still hold
FREQUENCY_QUANTILE = 0.9  # of the surface: the part whose natural frequency the substeps allow for
SPACING_QUANTILE = 0.4  # of the surface, by the lengths of its edges
NO_PARTICLE = -1


class Topology:
    """Points are columns. `particles` gives each vertex's, and `sources` a vertex for each particle."""

    def __init__(self, vertices: Floats, triangles: Ints, owner: str) -> None:
        points = columns(vertices)
        faces, merged = _welded(points, triangles)
        if not len(faces) or not _has_normal(corners(points, faces)).any():
            raise InvalidValueError(f"{owner}: none of its triangles has any area; give a surface")
        faces = faces[spatial_order(corners(points, faces).mean(axis=0))]
        sources = faces.ravel()[np.sort(np.unique(faces, return_index=True)[1])]
        patches = patches_of(points[:, sources])
        self.sources, self.patches = sources[np.argsort(patches, kind="stable")], np.sort(patches)
        numbers = np.full(len(vertices), NO_PARTICLE)
        numbers[self.sources] = np.arange(len(self.sources))
        self.particles, self.faces, self.points = numbers[merged], numbers[faces], points[:, self.sources]
        self.points = self.points - self.points.mean(axis=1, keepdims=True)
        self.size = 2 * float(length(self.points).max())
        self.opening = self._orient_outwards()
        self._find_chambers()

        areas = length(area_normals(corners(self.points, self.faces)))
        masses = np.bincount(self.faces.ravel(), np.repeat(areas, 3))
        masses = np.maximum(masses, MIN_MASS * np.median(masses[masses > 0]))
        self.area, self.mass_fractions = float(areas.sum()), masses / masses.sum()
        self.edges = Edges(self.faces, len(masses))
        self._find_edges(areas)
        self._find_hinges(areas)
        self._find_welds()
        self.vertex_order = spatial_order(self.points)  # for their BVHs, as the faces have it already
        self.edge_order = spatial_order(self.points[:, self.edge_ends].sum(axis=2))

    def vertices_of(self, faces: Flags) -> Flags:
        """Which particles these faces have."""
        return np.bincount(self.faces[faces].ravel(), minlength=len(self.sources)) > 0

    def edges_of(self, faces: Flags) -> Flags:
        return np.bincount(self.side_edges[np.repeat(faces, 3)], minlength=len(self.edge_ends)) > 0

    def faces_of(self, triangles: Ints) -> Ints:
        """The face that each of the mesh's triangles became, or a number past the last if it has no area."""
        corners = np.sort(np.vstack([self.faces, self.particles[triangles]]))
        return np.minimum(first_equal(np.ascontiguousarray(corners.T))[len(self.faces) :], len(self.faces))

    def _orient_outwards(self) -> int | None:
        """Turn the faces outwards if they enclose something. Returns a vertex where they do not."""
        edges, count = Edges(self.faces, len(self.sources)), len(self.faces)
        if len(odd := edges.firsts[edges.counts % 2 == 1]):
            return int(self.sources[edges.starts[edges.sides[odd[0]]]])
        one, other, differ = edges.one // 3, edges.other // 3, edges.starts[edges.one] == edges.starts[edges.other]
        links = np.append(2 * one, 2 * one + 1), np.append(2 * other + differ, 2 * other + ~differ)
        sides = components(2 * count, *links)  # of the faces' fronts and backs, joined across the edges
        fronts, backs, ends = sides[0::2], sides[1::2], corners(self.points, self.faces)
        cones = dot(area_normals(ends), ends[0]) / 3
        volumes = np.bincount(fronts, cones, 2 * count) - np.bincount(backs, cones, 2 * count)
        flips = volumes[fronts] < 0
        volume = float(np.where(flips, -cones, cones).sum())
        if (fronts == backs).any() or volume <= WELD_DISTANCE * power(self.size, 3):
            return int(self.sources[0])
        self.faces[flips] = self.faces[flips][:, ::-1]
        return None

    def _find_chambers(self) -> None:
        """The connected parts of a closed mesh, and their shares of its volume. An open one is one chamber, of none."""
        self.volume, self.chambers, self.shares = 0.0, np.zeros(len(self.sources), np.int64), np.zeros(1)
        if self.opening is None:
            self.chambers = components(len(self.sources), self.faces[:, :2].ravel(), self.faces[:, 1:].ravel())
            ends = corners(self.points, self.faces)
            volumes = np.bincount(self.chambers[self.faces[:, 0]], dot(area_normals(ends), ends[0]) / 3)
            self.volume = float(volumes.sum())
            self.shares = np.where(volumes > WELD_DISTANCE * self.volume, volumes / self.volume, 0)

    def _find_edges(self, areas: Floats) -> None:
        """Van Gelder's stiffness, k ∝ area / length², so that the surface's does not depend on its resolution."""
        edges = self.edges
        self.edge_ends = np.column_stack([edges.starts, edges.ends])[edges.sides[edges.firsts]]
        self.side_edges = np.repeat(np.arange(len(edges.firsts)), edges.counts)[np.argsort(edges.sides)]
        a, b = self.edge_ends.T
        self.lengths = length(self.points[:, b] - self.points[:, a])
        beside = np.add.reduceat(areas[edges.sides // 3], edges.firsts)
        self.edge_scales = np.maximum(beside / np.square(self.lengths), MIN_EDGE_SCALE)
        self.spacing = _weighted_quantile(self.lengths, beside, SPACING_QUANTILE)
        squares = self.edge_scales * (1 / self.mass_fractions[a] + 1 / self.mass_fractions[b])
        self.stretch_omega_squared = _weighted_quantile(squares, beside, FREQUENCY_QUANTILE)  # ω² at 1 N/m and 1 kg

    def _find_welds(self) -> None:
        """Particles across a seam or a sliver count as one for self-collision. Each gets the first of them."""
        own, reach = np.arange(len(self.sources)), SLIVER_WIDTH * self.spacing
        seams = first_equal(np.ascontiguousarray(np.round(self.points / (SEAM_WIDTH * self.size)) + 0.0))
        a, b = self.edge_ends[self.lengths < reach].T
        groups = components(len(own), np.append(own, a), np.append(seams, b))
        firsts = np.unique(groups, return_index=True)[1][groups]
        is_wide = np.bincount(groups, length(self.points - self.points[:, firsts]) > 2 * reach) > 0  # a finely cut part
        self.welds = np.where(is_wide[groups], seams, firsts)

    def _find_hinges(self, areas: Floats) -> None:
        """One at each edge between two faces, with k ∝ length² / area. Its ω² is k Σ |∇θ|² / m, as in the solver."""
        edges, has_normal = self.edges, _has_normal(corners(self.points, self.faces))
        places = np.setdiff1d(np.arange(len(edges.sides)), edges.firsts)  # each side with the one before it on its edge
        one, other = edges.sides[places - 1], edges.sides[places]
        is_hinge = has_normal[one // 3] & has_normal[other // 3]
        one, other = one[is_hinge], other[is_hinge]
        self.hinge_faces = np.column_stack([one // 3, other // 3])
        self.hinges = np.column_stack([edges.starts[one], edges.ends[one], edges.apexes[one], edges.apexes[other]])
        origins = self.points[:, self.hinges[:, 0]]
        along, to_left, to_right = (self.points[:, ends] - origins for ends in self.hinges.T[1:])
        axis, beside = unit(along), areas[one // 3] + areas[other // 3]
        up_left, up_right = cross(axis, to_left), cross(to_right, axis)
        self.cosines, self.sines = dot(unit(up_left), unit(up_right)), dot(cross(unit(up_right), unit(up_left)), axis)
        self.hinge_scales = dot(along, along) / beside
        self.hinge_counts = np.bincount(self.hinges.ravel(), minlength=len(self.mass_fractions))

        left, right = up_left / dot(up_left, up_left), up_right / dot(up_right, up_right)
        end = -(left * dot(to_left, axis) + right * dot(to_right, axis)) / length(along)
        inverse_masses = (np.maximum(self.hinge_counts / 2, 1) / self.mass_fractions)[self.hinges.T]
        gradients = np.array([dot(each, each) for each in (left + right + end, end, left, right)])
        squares = self.hinge_scales * (gradients * inverse_masses).sum(axis=0)
        # ω² at 1 N·m and 1 kg
        self.bend_omega_squared = _weighted_quantile(squares, beside, FREQUENCY_QUANTILE) if len(squares) else 0.0


def _welded(points: Floats, triangles: Ints) -> tuple[Ints, Ints]:
    """The distinct faces that are left once edges of no length are points, and the vertex that each becomes."""
    starts, ends = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    is_short = length(points[:, starts] - points[:, ends]) <= WELD_DISTANCE * np.ptp(points[:, starts], axis=1).max()
    groups = components(points.shape[1], starts[is_short], ends[is_short])
    merged = np.unique(groups, return_index=True)[1][groups]
    faces = merged[triangles]
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    is_first = first_equal(np.ascontiguousarray(np.sort(faces).T)) == np.arange(len(faces)) if len(faces) else []
    return faces[is_first], merged


def _has_normal(ends: Floats) -> np.ndarray:
    longest = np.maximum.reduce([length(ends[i] - ends[i - 1]) for i in range(3)])
    return 2 * length(area_normals(ends)) > MIN_FACE_HEIGHT * np.square(longest)


def _weighted_quantile(values: Floats, weights: Floats, quantile: float) -> float:
    order = np.argsort(values, kind="stable")
    totals = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(totals, quantile * totals[-1])]])
