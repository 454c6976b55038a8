"""glTF's limits and drives, to and from a `Constraint`. Their axes are those of its frames."""

from __future__ import annotations

import math

from ....common import checks
from ....joints.axes import Spring
from ...common.documents import Table
from ...common.entries import Entry
from ..constraints import drive_of, with_limits, with_spring
from ..model import Constraint, Model
from .document import value

BOUND = checks.Quantity((), "a number", -math.inf, math.inf)


def read(model: Model, constraint: Constraint, entry: Entry) -> None:
    for limit in entry.tables("limits"):
        with limit.blamed():
            _read_limit(model, constraint, limit)
    for drive in entry.tables("drives"):
        with drive.blamed():
            kind = checks.choice(drive.get("type", str), "glTF", "type", ("linear", "angular"))
            i = checks.whole(drive.get("axis", int), "glTF", "axis", 0, 2) + 3 * (kind == "angular")
            stiffness, damping = (value(drive, key, checks.NOT_NEGATIVE, 0.0) for key in ("stiffness", "damping"))
            rest, speed = (value(drive, key, checks.NUMBER, 0.0) for key in ("positionTarget", "velocityTarget"))
            most = value(drive, "maxForce", checks.CEILING, math.inf)
            spring = Spring(
                stiffness, damping, rest=rest, speed=speed, max_force=most if most < checks.LARGEST else math.inf
            )
            constraint.axes[i] = with_spring(constraint.axes[i], spring)
            constraint.per_mass |= {i} if drive.get("mode", str, "force") == "acceleration" else set()


def _read_limit(model: Model, constraint: Constraint, limit: Entry) -> None:
    """A limit on several axes bounds one distance, or one angle."""
    key = "linearAxes" if "linearAxes" in limit else "angularAxes"
    axes = sorted({checks.whole(axis, "glTF", key, 0, 2) + 3 * (key == "angularAxes") for axis in limit.get(key, list)})
    lower, upper = value(limit, "min", BOUND, -math.inf), value(limit, "max", BOUND, math.inf)
    lower, upper = (bound if abs(bound) < checks.LARGEST else bound * math.inf for bound in (lower, upper))
    stiffness, damping = (
        value(limit, "stiffness", checks.CEILING, math.inf),
        value(limit, "damping", checks.NOT_NEGATIVE, 0.0),
    )
    is_soft, is_one = stiffness < checks.LARGEST, len(axes) == 1 or upper == 0
    if axes == [0, 1, 2] and not is_one:
        if lower > 0 or upper < math.inf:
            constraint.distance = {"length": min(upper, checks.LARGEST_LENGTH), "rope": lower != upper}
            constraint.distance["min_length"] = max(lower, 0) * (lower != upper)
            constraint.distance |= {"compliance": 1 / stiffness, "damping": damping} if is_soft and stiffness else {}
        return
    if len(axes) > 1:
        lower = -upper
    if is_soft and lower == upper:
        for i in axes:
            constraint.axes[i] = with_spring(constraint.axes[i], Spring(stiffness, damping, upper))
        return
    if is_soft:
        model.omit("Soft limits are hard", constraint.name)
    if len(axes) == 2 and axes[0] > 2 and not is_one:
        constraint.cone = (12 - sum(axes) - 3, upper) if upper < math.pi - 1e-6 else None
        return
    if not is_one and upper < math.inf:
        model.omit("A limit on several axes together applies to each by itself", constraint.name)
    for i in axes:
        constraint.axes[i] = with_limits(constraint.axes[i], lower, upper)


def described(constraint: Constraint) -> Table:
    limits, drives = [], []
    for i, axis in enumerate(constraint.axes):
        kind = "linear" if i < 3 else "angular"
        if axis.limits:
            limits.append({f"{kind}Axes": [i % 3], **_finite(min=axis.limits[0], max=axis.limits[1])})
        if drive := drive_of(axis):
            targets = {"positionTarget": drive.rest, "velocityTarget": drive.speed}
            gains = _finite(stiffness=drive.stiffness, damping=drive.damping, maxForce=drive.max_force)
            drives.append({"type": kind, "mode": "force", "axis": i % 3, **targets, **gains})
    if constraint.cone:
        limits.append({"angularAxes": [1, 2], "min": 0, "max": constraint.cone[1]})
    if distance := constraint.distance:
        least = min(distance["min_length"], distance["length"]) if distance["rope"] else distance["length"]
        limits.append({"linearAxes": [0, 1, 2], "min": least, "max": distance["length"]})
        if distance["compliance"]:
            limits[-1] |= {"stiffness": 1 / distance["compliance"], "damping": distance["damping"]}
    return {key: items for key, items in (("limits", limits), ("drives", drives)) if items}


def _finite(**values: float) -> Table:
    return {key: number for key, number in values.items() if math.isfinite(number)}
