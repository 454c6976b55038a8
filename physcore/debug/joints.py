"""The layer that shows joints."""

from __future__ import annotations

import numpy as np

from .._engine import state
from ..common.arrays import Floats, Rows
from ..common.units import quantity
from ..geometry.rotations import matrices
from . import colors
from .canvas import Canvas

AXIS = 0.5  # of the smaller body's radius; arcs are drawn at twice that
ARC_SEGMENTS = 12
# For a turn about x, y and z: the axis that it is measured from, the one that it leads to, and that one's sign.
SWEEPS = ((1, 2, 1), (0, 2, -1), (0, 1, 1))


def draw_joints(canvas: Canvas) -> None:
    joints = canvas.between_chosen(canvas.data.joints)
    canvas.dots(joints["anchor_a"][joints["is_broken"]], colors.BROKEN)
    joints = joints.compress(~joints["is_broken"])
    if len(joints):
        scales = (np.float32(AXIS) * canvas.least("radius", joints))[:, None]
        axes_a, axes_b = (matrices(joints[frame]).transpose(2, 0, 1) for frame in ("frame_a", "frame_b"))
        for axis, color in zip(axes_a, colors.AXES, strict=True):
            canvas.rays(joints["anchor_a"], axis * scales, color)
        _draw_slides(canvas, joints, axes_a, scales)
        _draw_turns(canvas, joints, axes_a * (2 * scales), axes_b * (2 * scales))
        _draw_loads(canvas, joints)


def _draw_loads(canvas: Canvas, joints: Rows) -> None:
    """Red is kept for a joint that is about to break. Others are compared with the one that carries most."""
    greatest = max(canvas.data.joints["force"].max(), np.float32(1e-30))
    shares = np.where(joints["is_breakable"], joints["load"], joints["force"] / greatest * colors.YELLOW)
    shades, centers = colors.ramp(shares), canvas.data.bodies["center"]
    on_a, on_b = joints["anchor_a"], joints["anchor_b"]
    center_a, center_b = (
        np.where(joints[body][:, None] == state.NONE, anchor, centers[joints[body]])
        for body, anchor in (("body_a", on_a), ("body_b", on_b))
    )
    canvas.segments(np.hstack([center_a, on_a, on_a, on_b, on_b, center_b]), np.repeat(shades, 3, axis=0))
    canvas.dots(on_b, shades)
    if shares[worst := shares.argmax()] > 0:
        joint = joints[worst]
        strength = f", {joint['load']:.0%} of its strength" if joint["is_breakable"] else ""
        canvas.label(on_b[worst], quantity(joint["force"], "N") + strength, shades[worst])


def _limited(joints: Rows, axis: int) -> tuple[Rows, Floats, Floats]:
    """The joints that are neither locked nor free on an axis, and their limits."""
    lower, upper = joints["lower"][:, axis], joints["upper"][:, axis]
    rows = np.flatnonzero((lower < upper) & (np.isfinite(lower) | np.isfinite(upper)) & ~joints["is_radial"])
    return rows, lower[rows, None], upper[rows, None]


def _draw_slides(canvas: Canvas, joints: Rows, axes: Floats, scales: Floats) -> None:
    """A rail with a tick at each stop. An end with no stop is drawn short, and has no tick."""
    for axis in range(3):
        rows, lower, upper = _limited(joints, axis)
        if len(rows):
            along, tick, origins = axes[axis, rows], axes[axis - 1, rows] * scales[rows], joints["anchor_a"][rows]
            first = np.where(np.isfinite(lower), lower, np.minimum(upper, 0) - 4 * scales[rows])
            last = np.where(np.isfinite(upper), upper, np.maximum(lower, 0) + 4 * scales[rows])
            canvas.rays(origins + along * first, along * (last - first), colors.LIMIT)
            for limit, end in (lower, first), (upper, last):
                canvas.rays(origins + along * end - tick / 2, tick * np.isfinite(limit), colors.LIMIT)


def _draw_turns(canvas: Canvas, joints: Rows, axes_a: Floats, axes_b: Floats) -> None:
    """A sector for each range of angles, or a cone, with a needle where the joint stands."""
    for axis, (start, towards, sign) in enumerate(SWEEPS):
        rows, lower, upper = _limited(joints, state.TWIST + axis)
        if not len(rows):
            continue
        origins, (x, y, z) = joints["anchor_a"][rows, None], axes_a[:, rows, None]
        lower = np.maximum(lower, upper - 2 * np.pi, where=np.isfinite(upper), out=lower.copy())
        steps = np.linspace(0, 1, ARC_SEGMENTS + 1, dtype=np.float32)[:, None]
        angles = lower[:, None] + steps * np.minimum(upper - lower, 2 * np.pi)[:, None]
        rim = np.cos(angles) * axes_a[start, rows, None] + np.sin(angles) * sign * axes_a[towards, rows, None]
        is_cone = joints["has_cone"][rows] & (axis == 1)
        if is_cone.any():
            around, opening = y * np.cos(2 * np.pi * steps) + z * np.sin(2 * np.pi * steps), upper[:, None]
            rim[is_cone] = (x * np.cos(opening) + around * np.sin(opening))[is_cone]
        far = np.where(is_cone[:, None, None], rim[:, ARC_SEGMENTS // 2, None], rim[:, -1:])
        starts = np.concatenate([0 * far, rim[:, :-1], far], axis=1)
        ends = np.concatenate([rim, 0 * far], axis=1)
        canvas.segments(np.concatenate([starts + origins, ends + origins], axis=2), colors.LIMIT)
        canvas.rays(origins[:, 0], axes_b[start, rows], colors.POINT)
