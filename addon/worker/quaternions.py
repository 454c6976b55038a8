"""Arrays of rotations, (w, x, y, z) along the last axis."""

import numpy as np


def multiply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    aw, av, bw, bv = a[..., :1], a[..., 1:], b[..., :1], b[..., 1:]
    return np.concatenate([aw * bw - (av * bv).sum(-1, keepdims=True), aw * bv + bw * av + np.cross(av, bv)], -1)


def rotate(rotation: np.ndarray, vector: np.ndarray) -> np.ndarray:
    twice = 2 * np.cross(rotation[..., 1:], vector)
    return vector + rotation[..., :1] * twice + np.cross(rotation[..., 1:], twice)


def rotated_by(rotation: np.ndarray, turn: np.ndarray) -> np.ndarray:
    """`rotation`, then `turn`: an axis in the world times an angle."""
    half = np.linalg.norm(turn, axis=-1, keepdims=True) / 2
    return multiply(np.concatenate([np.cos(half), turn * np.sinc(half / np.pi) / 2], -1), rotation)


def rotation_vector_between(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """An axis in the world times an angle, the short way round."""
    change = multiply(end, start * (1, -1, -1, -1))
    change *= np.copysign(1, change[..., :1])
    half = np.arctan2(np.linalg.norm(change[..., 1:], axis=-1, keepdims=True), change[..., :1])
    return 2 * change[..., 1:] / np.sinc(half / np.pi)


def without_flips(rotations: np.ndarray) -> np.ndarray:
    """The same sequence of rotations, each with the sign that is nearer to the one before."""
    flips = np.cumsum((rotations[1:] * rotations[:-1]).sum(-1) < 0)
    return np.where(np.append(0, flips)[:, None] % 2, -rotations, rotations)
