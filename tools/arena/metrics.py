"""Measurements shared by the scenes, on positions p[step, body, 3] and rotations q[step, body, 4]."""

import numpy as np

from .scene import DT, BallJoint, Metric


def drift(unit: float = 1.0) -> Metric:
    """The farthest any body gets from its start, in `unit` metres."""
    return lambda p, q: float(np.linalg.norm(p - p[0], axis=-1).max() / unit)


def final_velocities(p: np.ndarray) -> np.ndarray:
    return (p[-1] - p[-2]) / DT


def nearest_neighbours(points: np.ndarray) -> np.ndarray:
    """Each point's distance to the closest other one, capped at 1."""
    return (np.linalg.norm(points[:, None] - points, axis=-1) + np.eye(len(points))).min(axis=1)


def matrices(q: np.ndarray) -> np.ndarray:
    w, x, y, z = np.moveaxis(q / np.linalg.norm(q, axis=-1, keepdims=True), -1, 0)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
        [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
        [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def joint_gaps(p: np.ndarray, q: np.ndarray, joints: list[BallJoint]) -> np.ndarray:
    """How far each joint has come apart, as [step, joint]. The bodies must start unturned."""
    a, b, anchor = (np.array(column) for column in zip(*joints, strict=True))
    turn = matrices(q)

    def anchor_on(body: np.ndarray) -> np.ndarray:
        return p[:, body] + np.einsum("tjab,jb->tja", turn[:, body], anchor - p[0, body])

    return np.linalg.norm(anchor_on(a) - anchor_on(b), axis=-1)


def angular_momenta(turn: np.ndarray, inertia: np.ndarray) -> np.ndarray:
    """One body's world-space angular momentum over each step, from its rotation matrices and principal moments."""
    step = np.einsum("tba,tbc->tac", turn[:-1], turn[1:])
    skew = (step - step.transpose(0, 2, 1)) / 2
    axis = np.stack([skew[:, 2, 1], skew[:, 0, 2], skew[:, 1, 0]], 1)
    sine = np.linalg.norm(axis, axis=1, keepdims=True)
    local = inertia * axis * np.arcsin(sine) / np.maximum(sine, 1e-12) / DT
    return np.einsum("tab,tb->ta", (turn[:-1] + turn[1:]) / 2, local)
