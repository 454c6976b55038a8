"""Bodies that start overlapped."""

import dataclasses

import numpy as np
from bpy.types import Context

from ...bake.read.reading import Reading
from ...bake.start_poses import matrix_of, set_start_poses
from ...worker.overlaps import overlaps
from .problems import Problem

TOPIC = "OVERLAP"
UNMOVED = 1e-4  # of a body's size, and of a quaternion


def find(reading: Reading, contacts: np.ndarray) -> list[Problem]:
    """One row for all objects, since moving one pair apart moves its neighbours; one for instances; one for limbs."""
    deep = overlaps(dataclasses.replace(reading.world.inspect(), contacts=contacts))
    has_instance = np.maximum(deep["body_a"], deep["body_b"]) >= len(reading.poses)
    limbs = [row for rig in reading.rigs for row in rig.rows]
    has_limb = np.isin(deep["body_a"], limbs) | np.isin(deep["body_b"], limbs)
    rows = (
        (deep[~has_instance], "", "Move Apart"),
        (deep[has_instance & ~has_limb], ". Space the instances out", ""),
        (deep[has_limb], ". Change the pose, or the bone's Size", ""),
    )
    return [_problem(reading, *row) for row in rows if len(row[0])]


def _problem(reading: Reading, deep: np.ndarray, advice: str, fix: str) -> Problem:
    others = len(np.unique(deep[["body_a", "body_b"]])) - 1
    a, b = (reading.world.bodies[deep[0][end]].name for end in ("body_a", "body_b"))
    depth = -float(deep[0]["separation"])
    amount = f"{depth:,.2f} m" if depth > 0.999 else f"{1000 * depth:.3g} mm"
    text = f"'{a}' and '{b}' start overlapped by {amount}"
    if others:
        text += "; so does 1 more pair" if others == 1 else f"; so do {others:,} more pairs"
    objects = dict.fromkeys(reading.owners[row] for row in np.union1d(deep["body_a"], deep["body_b"]))
    return Problem(TOPIC, text + advice, fix, list(objects))


def place_apart(
    context: Context, reading: Reading, positions: np.ndarray, rotations: np.ndarray, stuck: int
) -> list[str]:
    sizes, poses = reading.world.inspect().bodies["size"] / reading.unit, {}
    for obj, row, _ in reading.simulated:
        start, position = reading.poses[row], positions[row] / reading.unit
        shift = np.linalg.norm(position - start.position) / sizes[row]
        turn = np.linalg.norm(rotations[row] - start.rotation)
        if max(shift, turn) > UNMOVED:
            poses[obj] = matrix_of(position, rotations[row])
    warnings = set_start_poses(context, reading.frame_start, poses)
    if stuck:
        warnings.append(f"Pairs that have no room to part, or that a joint holds together: {stuck:,}")
    return warnings
