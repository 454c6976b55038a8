"""Finding what the artist has changed on an object since it was baked."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from bpy.types import Action, FCurve, Object
from mathutils import Matrix, Quaternion, Vector

from ...blender.actions import animated_paths, curves_of
from ..record import Record
from ..write import parents
from ..write.curves import BakedCurve, fingerprint, name_of
from ..write.keyframes import NEUTRAL_DELTAS, baked_action, is_replaced
from .start_pose import Curves, baked_curves, differences, edited_start, path_bounds, present_pose


@dataclass
class Edits:
    location: Vector | None = None  # of a new start pose
    axes: Matrix | None = None  # of a new start pose; of length 1, and mirrored as the object is
    may_key: bool = True  # that pose was meant, so it may change the artist's keys
    moved_later: bool = False  # without a key, on another frame than the start
    action: Action | None = None  # the baked one, if the object still plays it
    motion: Curves = field(default_factory=list)
    is_keyed_by_hand: bool = False  # poses were keyed, on other frames than the start
    is_reworked: bool = False  # the motion was edited in any other way
    changed: list[FCurve] = field(default_factory=list)  # other curves of the baked action, new ones too
    deleted: set[str] = field(default_factory=set)  # by `name_of`


def describe_bake(obj: Object, track: list[np.ndarray], delta_scale: list[np.ndarray], frame_start: int) -> Record:
    """How `write_motion` has just left an object."""
    motion, others = split_curves(obj, rescaled=bool(delta_scale))
    return {
        "frame": frame_start,
        "pose": present_pose(obj),
        "path": path_bounds(track),
        "scale": "own" if not delta_scale else "keyed" if len(delta_scale[0]) > 1 else "inherited",
        "delta_scale": list(obj.delta_scale),
        "motion": motion_fingerprint(map(BakedCurve, motion), frame_start),
        "curves": describe_curves(others),
    }


def describe_curves(copies: list[FCurve]) -> list[Record]:
    return [{"name": name_of(curve), "fingerprint": fingerprint(curve)} for curve in copies]


def find_curve_edits(copies: list[FCurve], baked: Record, edits: Edits) -> None:
    """Among the curves of a baked action that are not its motion."""
    copied = {entry["name"]: entry["fingerprint"] for entry in baked["curves"]}
    edits.changed = [curve for curve in copies if fingerprint(curve) != copied.get(name_of(curve))]
    edits.deleted = copied.keys() - map(name_of, copies)


def split_curves(obj: Object, rescaled: bool) -> tuple[list[FCurve], list[FCurve]]:
    """The curves that place the object, and the rest."""
    motion: list[FCurve] = []
    others: list[FCurve] = []
    for curve in curves_of(obj.animation_data):
        (motion if is_replaced(curve.data_path, rescaled) else others).append(curve)
    return motion, others


def motion_fingerprint(curves: Iterable[BakedCurve], frame_start: int) -> str:
    """Of the keys as they were baked, but for the start pose. Keying a pose by hand does not change it."""
    digest = hashlib.blake2b(digest_size=8)
    for name, baked in sorted(((name_of(each.curve), each) for each in curves), key=lambda named: named[0]):
        if len(later := baked.keys.compress(baked.keys[:, 0] != frame_start, axis=0)):
            digest.update(f"{name} {len(baked.curve.modifiers)}".encode() + later.tobytes())
    return digest.hexdigest()


def find_edits(obj: Object, original: Record, frame: float) -> Edits:
    """Call it before any change of frame, which would discard a move that has no key."""
    edits, baked = Edits(action=baked_action(obj), motion=baked_curves(obj)), original["baked"]
    by_hand: list[set[float]] = []
    if edits.action:
        curves, others = split_curves(obj, rescaled=baked["scale"] != "own")
        motion = {curve: BakedCurve(curve) for curve in curves}
        by_hand = [motion[curve].frames_keyed_by_hand() if curve else set() for curve in edits.motion]
        edits.is_keyed_by_hand = any(frames - {baked["frame"]} for frames in by_hand)
        edits.is_reworked = is_reworked(list(motion.values()), edits.motion, baked)
        find_curve_edits(others, baked, edits)
    find_start_pose(obj, original, frame, [i for i, frames in enumerate(by_hand) if baked["frame"] in frames], edits)
    return edits


def is_reworked(motion: list[BakedCurve], pose_curves: Curves, baked: Record) -> bool:
    if not all(pose_curves) or motion_fingerprint(motion, baked["frame"]) != baked["motion"]:
        return True
    for each in motion:
        if not each.has_baked_settings() or baked["frame"] not in each.keys[:, 0]:
            return True
        if each.is_changed and not (each.curve in pose_curves and each.frames_keyed_by_hand()):
            return True
    return False


def added_delta(obj: Object, path: str) -> tuple:
    """Neutral, unless the artist has set it since the bake. Keys and an override's library set it too."""
    value, library = getattr(obj, path)[:], obj.override_library and obj.override_library.reference
    is_given = path in animated_paths(obj) or (library and getattr(library, path)[:] == value)
    return NEUTRAL_DELTAS[path] if is_given else value


def find_start_pose(obj: Object, original: Record, frame: float, keyed_at_start: list[int], edits: Edits) -> None:
    pose, is_keyless, edits.moved_later = edited_start(obj, original["baked"], frame, keyed_at_start)
    moved, turned = differences(pose, original["baked"]["pose"])
    offset, extra_turn = (added_delta(obj, path) for path in NEUTRAL_DELTAS)
    if edits.moved_later:  # Apply has traded the pose, which is dropped, for these
        offset, extra_turn = NEUTRAL_DELTAS.values()
        parents.undo_applied_inverse(obj, original)
    is_reparented = parents.is_reparented(obj, original)
    space = parents.keys_to_basis(original) if parents.has_stayed(obj, original) else Matrix.Identity(4)
    edits.may_key = not is_keyless and (moved or turned or not is_reparented)
    if moved or any(offset) or is_reparented:
        edits.location = space @ (Vector(pose[:3]) + Vector(offset))
    if turned or any(extra_turn[1:]) or is_reparented:
        rotation = (Quaternion(extra_turn) @ Quaternion(pose[3:])).normalized()
        signs = [-1 if factor < 0 else 1 for factor in obj.scale * obj.delta_scale]
        edits.axes = space.to_3x3().normalized() @ rotation.to_matrix() @ Matrix.Diagonal(signs)
