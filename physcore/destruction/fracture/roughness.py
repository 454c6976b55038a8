"""Rough faces: the solid is cut again, by the same cells in a crumpled space."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats
from ...common.linalg import inner, matmul, norm
from . import cells
from .patterns import Plan, grain_of
from .warping import Shear, warped

FOLDS = 5.0  # across a cell, for each shear
FULL_DETAIL = 2000  # cells, past which the facets in all grow no further
CRUMPLE, JAG = 0.3, 2.0  # the most that a plane shifts, over its distance from the next: in concrete, along a grain
Ways = list[tuple[Floats, Floats]]  # the normal of each shear, and the matrix that makes its shifts from noise


class Piece(NamedTuple):
    """Manifolds. The plain one collides, and the shown one has the detail."""

    plain: Any
    shown: Any
    groups: tuple[int, ...]


def crumpled(plan: Plan) -> Ways:
    one = _unit(plan.random.normal(3))
    other = _unit(np.cross(one, plan.random.normal(3)))
    return [(normal, CRUMPLE * (np.eye(3) - np.outer(normal, normal))) for normal in (one, other, np.cross(one, other))]


def jagged(plan: Plan) -> Ways:
    """Fibres slide along each other."""
    one = _unit(np.cross(grain := grain_of(plan), plan.random.normal(3)))
    return [(normal, JAG * np.outer(grain, grain)) for normal in (one, np.cross(grain, one))]


def _unit(vector: Floats) -> Floats:
    return vector / norm(vector)


def roughened(
    plan: Plan, whole: list[cells.Cell], ways: Ways, least: float, report: Callable[[], object]
) -> list[Piece]:
    """A part with less volume than `least` is left out."""
    shears = _shears(plan, [cells.points_of(cell.part) for cell in whole if not cell.part.is_empty()], ways)
    reach = np.sum([abs(shear.shifts).max(axis=0) for shear in shears], axis=0)
    reach = reach + reach.max() / 10
    whole = [cell for cell in whole if not cell.outline.is_empty()]
    swollen = [(cells.points_of(cell.outline)[:, None] + reach * (2 * cells.CUBE - 1)).reshape(-1, 3) for cell in whole]
    pieces, strays = list[Piece](), []
    for number, near in cells.cut(plan.source.solid, np.array([each.mean(axis=0) for each in swollen]), swollen):
        if not near.part.is_empty():
            cell, (low, high) = whole[number], cells.box_of(near.part)
            outline = cell.outline ^ cells.hull_of(np.where(cells.CUBE, low - reach, high + reach))
            shown = [] if outline.is_empty() else cells.solids_in(near.part ^ warped(outline, shears), least)
            paired, unpaired = _paired(cells.solids_in(cell.part, least), shown)
            pieces += [Piece(*pair, cell.groups) for pair in paired]
            strays += [(each, cell.groups) for each in unpaired]
        report()
    _adopt(pieces, strays)
    return pieces


def _shears(plan: Plan, parts: list[Floats], ways: Ways) -> list[Shear]:
    """They move nothing further than the cells reach beyond the solid."""
    folds, shears = FOLDS * min(math.sqrt(FULL_DETAIL / len(parts)), 1), []
    most = cells.MARGIN * norm(np.ptp(cells.box_of(plan.source.solid), axis=0)) / len(ways)
    for normal, matrix in ways:
        planes = _planes(np.array([(h.min(), h.max()) for h in (inner(points, normal) for points in parts)]), folds)
        gaps = np.diff(planes, prepend=planes[0], append=planes[-1])
        shifts = matmul(plan.random.uniform(-1, 1, (len(planes), 3)), matrix) * np.minimum(gaps[1:], gaps[:-1])[:, None]
        shears.append(Shear(normal, planes, shifts * (most / np.maximum(norm(shifts, keepdims=True), 1.1 * most))))
    return shears


def _planes(spans: Floats, folds: float) -> Floats:
    """They crowd where the parts are small: their density is the mean of `folds` / width over the parts there."""
    widths = np.maximum(spans[:, 1] - spans[:, 0], 1e-4 * np.ptp(spans))
    order = np.argsort(spans.ravel(), kind="stable")
    heights, signs = spans.ravel()[order], np.where(order % 2, -1, 1)
    densities = np.cumsum(signs * folds / widths[order // 2]).clip(0, None) / np.cumsum(signs).clip(1, None)
    counts = np.append(0, np.cumsum(densities[:-1] * np.diff(heights)))
    wanted = np.arange(0.5, counts[-1])
    below = np.searchsorted(counts, wanted) - 1
    inside = heights[below] + (wanted - counts[below]) / densities[below]
    return np.concatenate([[heights[0] - widths.min()], inside, [heights[-1] + widths.min()]])


def _paired(plain: list[Any], shown: list[Any]) -> tuple[list[tuple[Any, Any]], list[Any]]:
    """A cell's solids, joined where they overlap; and the shown ones that overlap no plain one."""
    pairs, strays = [(each, None) for each in plain], []
    for solid in shown:
        if met := [pair for pair in pairs if _overlap(pair[0], solid)]:
            pairs = [pair for pair in pairs if pair not in met]
            pairs.append((_union([pair[0] for pair in met]), _union([solid, *(pair[1] for pair in met)])))
        else:
            strays.append(solid)
    return [pair for pair in pairs if pair[1] is not None], strays


def _adopt(pieces: list[Piece], strays: list[tuple[Any, tuple[int, ...]]]) -> None:
    """Each goes with the piece in whose plain solid most of it lies. With none, it is a piece itself."""
    boxes = np.reshape([cells.box_of(piece.plain) for piece in pieces], (-1, 2, 3))
    for stray, groups in strays:
        low, high = cells.box_of(stray)
        near = np.flatnonzero(((boxes[:, 0] < high) & (low < boxes[:, 1])).all(axis=1))
        if any(overlaps := [_overlap(pieces[i].plain, stray) for i in near]):
            best = near[np.argmax(overlaps)]
            pieces[best] = pieces[best]._replace(shown=pieces[best].shown + stray)
        else:
            pieces.append(Piece(stray, stray, groups))


def _overlap(one: Any, other: Any) -> float:
    return max(float((one ^ other).volume()), 0.0)


def _union(solids: list[Any]) -> Any:
    first, *others = (each for each in solids if each is not None)
    return sum(others, first)
