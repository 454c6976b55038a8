"""Texture and Fluid Flow fields, as grids of vectors. The worker has no Blender to ask for either."""

from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object, Texture

from ...common.arrays import Array
from .channels import Values
from .poses import world_matrix

MOST_A_SIDE = 64  # samples
MOST_SAMPLES = 4_000_000  # of all frames together
PER_FEATURE = (3, 16)  # the fewest and the most samples across a texture's Size
MARGIN = 0.25  # of the bodies' extent, and at least 2 units, by which the grid reaches beyond them
SMOKE_STEPS = 2.5  # in a second, as Blender converts a smoke's velocity


def side_for(frames: int) -> int:
    """The samples along each side of a grid that is made anew on so many frames."""
    return int(np.clip(np.cbrt(MOST_SAMPLES / frames), 2, MOST_A_SIDE))


class TextureGrid:
    """Round the bodies as they start. Beyond that, and across a scene too large for its detail, it is mirrored."""

    def __init__(self, holder: Object, settings: Any, places: np.ndarray, depsgraph: Depsgraph, frames: int) -> None:
        self._holder, self._settings, self._side = holder, settings, side_for(frames)
        back = np.linalg.pinv(self._space(depsgraph))
        places = places @ back[:3, :3].T + back[:3, 3]
        width = float(np.ptp(places, axis=0).max())
        width += 2 * max(MARGIN * width, 2)
        if detail := getattr(settings.texture, "noise_scale", 0):
            width = self._side * detail / float(np.clip(self._side * detail / width, *PER_FEATURE))
        self._box = np.diag([width, width, width, 1])
        self._box[:3, 3] = (places.min(axis=0) + places.max(axis=0) - width) / 2
        self._known: tuple[Any, Array] | None = None

    def values(self, depsgraph: Depsgraph, unit: float) -> Values:
        settings, axis = self._settings, world_matrix(self._holder, depsgraph)[:3, 2]
        normal = tuple(axis / (np.linalg.norm(axis) or 1)) if settings.use_2d_force else (0, 0, 0)
        looks = [np.array(getattr(settings.texture, each.identifier)).tolist() for each in _numbers(settings.texture)]
        key = settings.texture, looks, settings.texture_mode, settings.texture_nabla, normal
        if self._known is None or self._known[0] != key:
            self._known = key, Array(self._forces(np.array(normal)))
        placement = np.diag([unit, unit, unit, 1]) @ self._space(depsgraph) @ self._box
        return {"vectors": self._known[1], "placement": Array(placement), "repeat": True}

    def _space(self, depsgraph: Depsgraph) -> np.ndarray:
        matrix = world_matrix(self._holder, depsgraph)
        return matrix if self._settings.use_object_coords and np.linalg.det(matrix) else np.eye(4)

    def _forces(self, normal: np.ndarray) -> np.ndarray:
        """`normal` is zero unless the field is flat."""
        settings, nabla = self._settings, self._settings.texture_nabla
        cube = np.indices((self._side,) * 3).reshape(3, -1).T / (self._side - 1)
        places = cube @ self._box[:3, :3] + self._box[:3, 3]
        flat = np.array([0, 0, normal.any()]) if settings.use_object_coords else normal
        places -= np.outer(places @ flat, flat)
        here = _evaluate(settings.texture, places)
        has_color = here[:, :3].any()
        if has_color and settings.texture_mode == "RGB":
            forces = 0.5 - here[:, :3]
        elif not nabla:
            forces = np.zeros_like(places)
        else:
            slopes = np.stack([_evaluate(settings.texture, places + step) - here for step in np.eye(3) * nabla]) / nabla
            if has_color and settings.texture_mode == "CURL":
                forces = (slopes[[1, 2, 0], :, [2, 0, 1]] - slopes[[2, 0, 1], :, [1, 2, 0]]).T
            else:
                forces = -(slopes[..., :3].mean(axis=2) if has_color else slopes[..., 3]).T
        return (forces - np.outer(forces @ normal, normal)).reshape(*(self._side,) * 3, 3)


def _numbers(texture: Texture) -> list[Any]:
    return [
        each for each in texture.bl_rna.properties if each.type in ("FLOAT", "INT", "ENUM") and not each.is_readonly
    ]


def _evaluate(texture: Texture, places: np.ndarray) -> np.ndarray:
    """Red, green, blue and intensity."""
    evaluate = texture.evaluate
    return np.array([evaluate(place)[:] for place in places.tolist()])


def smoke_values(settings: Any, depsgraph: Depsgraph, unit: float, side: int) -> Values:
    """The domain's velocities on the present frame, at `side` samples each way."""
    source = settings.source_object.evaluated_get(depsgraph)
    domain: Any = next((each.domain_settings for each in source.modifiers if each.type == "FLUID"), None)
    matrix, vectors = np.array(source.matrix_world), np.zeros((side, side, side, 4))
    counts = np.array(domain.domain_resolution if domain else (0, 0, 0))
    if (
        not counts.all()
        or not np.linalg.det(matrix)
        or len(velocities := _grid(domain.velocity_grid)) != 3 * counts.prod()
    ):
        return {"vectors": Array(vectors), "placement": Array(np.eye(4))}
    cell = np.array(domain.cell_size)
    corner = np.array(source.bound_box[0] if domain.use_adaptive_domain else domain.start_point)
    velocities = _resampled(velocities.reshape(*counts[::-1], 3), side)
    turned = velocities @ matrix[:3, :3].T
    speeds = (
        np.linalg.norm(velocities, axis=3, keepdims=True)
        * SMOKE_STEPS
        * np.linalg.norm(matrix[:3, :3] * cell, axis=0).max()
    )
    vectors[..., :3], vectors[..., 3] = (
        turned / np.maximum(np.linalg.norm(turned, axis=3, keepdims=True), 1e-30) * speeds,
        1,
    )
    if settings.use_smoke_density:
        densities = _grid(domain.density_grid)
        finer = round(np.cbrt(len(densities) / counts.prod()))  # with Noise
        vectors[..., 3:] = _resampled(densities.reshape(*counts[::-1] * finer, 1), side) if finer else 0
    box = np.diag([*cell * counts, 1])
    box[:3, 3] = corner
    return {"vectors": Array(vectors), "placement": Array(np.diag([unit, unit, unit, 1]) @ matrix @ box)}


def _grid(values: Any) -> np.ndarray:
    grid = np.empty(len(values), np.float32)
    values.foreach_get(grid)
    return grid


def _resampled(cells: np.ndarray, side: int) -> np.ndarray:
    """From values in the middles of cells, indexed by z, y and x, to samples from wall to wall, by x, y and z."""
    for axis, count in enumerate(cells.shape[:3]):
        before, share = np.divmod(np.clip(np.linspace(0, count, side) - 0.5, 0, count - 1), 1)
        low, high = (cells.take(np.minimum(before.astype(int) + step, count - 1), axis) for step in (0, 1))
        cells = low + (high - low) * share.reshape([-1 if i == axis else 1 for i in range(4)])
    return cells.transpose(2, 1, 0, 3)
