"""Keeping Object Info's Random through a bake.

Blender hashes it from an instance's id and from the names of its object and its instancer. A bake's have other names,
so each instance is given the id whose hash comes nearest to the one that it had.
"""

import bpy
import numpy as np
from bpy.types import Object, Scene
from numpy.typing import ArrayLike

from ...blender import marks
from ...blender.attributes import read_attributes, write_attribute
from ...blender.nodes import blocks_in
from .instance_playback import PROTOTYPE
from .modifiers import INSTANCE_PLAYER, modifiers_with_role
from .outputs import outputs_of

FEWEST_IDS, IDS_EACH = 1 << 18, 64  # to choose from: in all, and for each instance
NO_ID, EMPTY_LEVELS = 2**31 - 1, 7 if bpy.app.version < (5, 0) else 0  # of nesting, which are hashed too
MIXING = (14, 11, 25, 16, 4, 14, 24)  # the rotations that end Jenkins's lookup3


def _hash_name(name: str) -> int:
    value = 0
    for byte in name.encode():
        value = (value * 37 + byte) % 2**32
    return value


def _hash_pairs(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    seed = np.array([0xDEADBEEF + (2 << 2) + 13], np.uint32)
    a, b, c = seed + np.array(first, np.uint32), seed + np.array(second, np.uint32), seed
    for bits in MIXING:
        a, b, c = b, (c ^ b) - (b << np.uint32(bits) | b >> np.uint32(32 - bits)), a
    return b


def keep_randoms(scene: Scene, source: Object, randoms: np.ndarray) -> None:
    """Once the bake's objects have their names."""
    output = next(obj for obj in outputs_of(scene) if marks.source_of(obj) == source.name and not marks.is_emitted(obj))
    [player] = modifiers_with_role(output, INSTANCE_PLAYER)
    instancer = next(
        obj for obj in blocks_in(player.node_group, "Object") if PROTOTYPE in getattr(obj.data, "attributes", ())
    )
    [collection] = blocks_in(instancer.modifiers[0].node_group, "Collection")
    shown, prototypes = sorted(collection.objects.keys()), read_attributes(instancer.data)[PROTOTYPE].values[:, 0]
    salt, ids, first = _hash_pairs(_hash_name(output.name), 0), np.zeros(len(randoms), int), 0
    for name, rows in zip(shown, _groups(prototypes), strict=True):
        count = max(FEWEST_IDS // len(shown), FEWEST_IDS // 16, IDS_EACH * len(rows))
        hashes = _hash_pairs(_hash_name(name), np.arange(first, first + count))
        for _ in range(EMPTY_LEVELS):
            hashes = _hash_pairs(hashes, NO_ID)
        ids[rows] = first + _nearest(hashes ^ salt, randoms[rows])
        first += count
    write_attribute(instancer.data, "id", "INT", ids)
    instancer.data.update()


def _groups(numbers: np.ndarray) -> list[np.ndarray]:
    return np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1])


def _nearest(offered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """For each that is wanted, the place of the next above it among those offered. None is taken twice."""
    by_offer, by_want, ranks = np.argsort(offered), np.argsort(wanted), np.arange(len(wanted))
    places = np.maximum.accumulate(np.searchsorted(offered[by_offer], wanted[by_want]) - ranks)
    chosen = np.empty(len(wanted), int)
    chosen[by_want] = by_offer[np.minimum(places, len(offered) - len(wanted)) + ranks]
    return chosen
