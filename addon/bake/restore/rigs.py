"""What a bake replaces on an armature, and what the artist has changed on it since."""

import hashlib
from collections.abc import Collection

import numpy as np
from bpy.types import FCurve, Object

from ...blender.actions import curves_of
from ...blender.bones import path_of
from .. import record
from ..record import Record
from ..write.bone_keys import is_replaced_on
from ..write.curves import read_keys
from ..write.keyframes import baked_action
from . import overrides
from .edits import Edits, describe_curves, find_curve_edits
from .merging import merged_constraints, merged_playback

KEPT = ("skeleton", "playback", "drivers")  # of its state, besides the bones that are keyed


def keep_rig(obj: Object, before: Record, keyed: Collection[str], frame_start: int) -> None:
    """Call it once the bones have their keys."""
    original = {name: before[name] for name in KEPT if name in before}
    original["bones"] = [entry for entry in before["bones"] if entry["name"] in keyed]
    motion, others = _split_curves(obj, original)
    baked = {"name": obj.name_full, "frame": frame_start, "motion": _digest(motion), "curves": describe_curves(others)}
    if obj.override_library:
        baked["inherited"] = overrides.inherited(obj, original)
    record.store(obj, original | {"baked": baked})


def baked_bones(original: Record) -> set[str]:
    """Their data paths. One that has been deleted leaves its curves behind."""
    names = (entry["name"] for entry in original["bones"] if "transform" in entry)
    return set(map(path_of, (*names, *original.get("deleted", ()))))


def find_rig_edits(obj: Object, original: Record) -> Edits:
    edits = Edits(action=baked_action(obj))
    if edits.action:
        motion, others = _split_curves(obj, original)
        edits.is_reworked = _digest(motion) != original["baked"]["motion"]
        find_curve_edits(others, original["baked"], edits)
    return edits


def merged_rig(obj: Object, original: Record) -> Record:
    """The state to restore: the original, but for each setting that is no longer as the bake left it."""
    bones = [
        entry | {"constraints": merged_constraints(obj.pose.bones[entry["name"]].constraints, entry["constraints"])}
        for entry in original["bones"]
    ]
    return original | {"bones": bones} | merged_playback(obj, original)


def _split_curves(obj: Object, original: Record) -> tuple[list[FCurve], list[FCurve]]:
    bones, curves = baked_bones(original), curves_of(obj.animation_data)
    is_baked = [is_replaced_on(bones, curve.data_path) for curve in curves]
    return tuple([c for c, own in zip(curves, is_baked, strict=True) if own == wanted] for wanted in (True, False))  # type: ignore[return-value]


def _digest(curves: list[FCurve]) -> str:
    """Of their keys and of what they play by. Renaming a bone or a constraint does not change it."""

    def digest(data: bytes) -> bytes:
        return hashlib.blake2b(data, digest_size=8).digest()

    def content(curve: FCurve) -> bytes:
        settings = f"{curve.array_index} {curve.mute} {curve.extrapolation} {len(curve.modifiers)}".encode()
        return settings + read_keys(curve).tobytes() + read_keys(curve, "interpolation", 1, np.int32).tobytes()

    return digest(b"".join(sorted(digest(content(curve)) for curve in curves))).hex()
