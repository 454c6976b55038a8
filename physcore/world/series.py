"""What a recording can keep besides poses: joints' values, and the forces of contacts."""

from __future__ import annotations

import numpy as np

from .._engine import state
from ..common.arrays import Floats, Ints
from ..joints import HingeJoint, SliderJoint
from ..joints.coordinates import measure
from ..queries.contacts import contact_rows
from ..results.events import step_events
from .core import WorldCore


def joint_values(world: WorldCore, count: int) -> Floats:
    """The position, speed and torque of the first joints. NaN for any but a hinge or a slider."""
    values, kinds = np.full((count, 3), np.nan), HingeJoint | SliderJoint
    if axial := [joint for joint in world.joints[:count] if isinstance(joint, kinds) and not joint.is_removed]:
        turns = np.array([isinstance(joint, HingeJoint) for joint in axial])
        measured = measure(world._storage, np.array([joint._row for joint in axial]), turns)
        values[[joint.index for joint in axial]] = np.transpose(measured[:3])
    return values


def contact_impulses(world: WorldCore) -> Floats:
    """On each body in the last step, in N·s. A bounce leaves no point that pushes, so it is taken from its event."""
    points, events = contact_rows(world._storage, None), step_events(world._storage.tables)[1]
    points, hits = points[points["impulse"].any(axis=1)], events[events["kind"] == state.CONTACT_BEGIN]
    hits = hits[~np.isin(_keys(hits["a"], hits["b"]), _keys(points["body_a"], points["body_b"]))]
    hits = hits[np.argsort(_keys(hits["a"], hits["b"]), kind="stable")]  # threads report in any order
    impulses = np.concatenate([points["impulse"], hits["normal"] * hits["impulse"][:, None]])
    totals = np.zeros((len(world._storage.names), 3))
    np.add.at(totals, np.concatenate([points["body_b"], hits["b"]]), impulses)
    np.subtract.at(totals, np.concatenate([points["body_a"], hits["a"]]), impulses)
    return totals


def _keys(a: Ints, b: Ints) -> Ints:
    return a.astype(np.int64) << 32 | b
