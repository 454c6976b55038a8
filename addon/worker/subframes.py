"""Poses between frames, for bodies that turn too far in a frame for a straight blend to follow."""

from typing import NamedTuple

import numpy as np

from .quaternions import rotate, turn_between, turned

WIDEST_TURN = np.radians(30)  # between keys; a blend of quaternions is then within 0.04° of a steady turn
NARROWEST_TURN = np.radians(3)
WOBBLE = 0.02  # of a body's size: how far its centre may stray while its origin takes a short cut
MOST_KEYS = 64  # in a frame; Blender's editors merge keys under 0.01 frames apart
AMBIGUOUS_TURN = 1.0  # rad in a step; well short of the half turn at which two poses no longer tell the way round


class Subframes(NamedTuple):
    bodies: np.ndarray
    times: np.ndarray  # in frames
    poses: np.ndarray  # position and rotation


def turn_limits(centers: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The most that each body may turn between keys. An origin far from the centre of mass swings round it."""
    levers = np.maximum(np.linalg.norm(centers, axis=1) / sizes, WOBBLE)
    return np.clip(np.sqrt(8 * WOBBLE / levers), NARROWEST_TURN, WIDEST_TURN)


def fill_frame(
    frame: int, positions: np.ndarray, rotations: np.ndarray, spins: np.ndarray, centers: np.ndarray, limits: np.ndarray
) -> Subframes:
    """From the state at each step of one frame, both ends included, as [step, body]. Spins are in rad a step."""
    steps = len(positions) - 1
    # A step's turn is what the spin foretells, followed by the little that is then missing from the next pose.
    foretold = (spins[:-1] + spins[1:]) / 2
    foretold *= np.linalg.norm(foretold, axis=-1, keepdims=True) > AMBIGUOUS_TURN
    missing = turn_between(turned(rotations[:-1], foretold), rotations[1:])
    fastest = np.linalg.norm(foretold + missing, axis=-1).max(0)
    pieces = np.clip(np.ceil(fastest * steps / limits), 1, MOST_KEYS).astype(int)

    bodies = np.repeat(np.arange(len(pieces)), pieces - 1)
    times = (np.arange(len(bodies)) - np.searchsorted(bodies, bodies) + 1) / pieces[bodies]
    step = (times * steps).astype(int)
    share = (times * steps - step)[:, None]
    rotation = turned(turned(rotations[step, bodies], share * foretold[step, bodies]), share * missing[step, bodies])
    before, after = (positions[s, bodies] + rotate(rotations[s, bodies], centers[bodies]) for s in (step, step + 1))
    position = before + share * (after - before) - rotate(rotation, centers[bodies])
    return Subframes(bodies, frame + times, np.hstack([position, rotation]))
