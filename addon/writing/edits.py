"""Finding what the artist has changed on an object since it was baked."""

import hashlib
from dataclasses import dataclass, field

from bpy.types import Action, FCurve, Object, Scene
from mathutils import Matrix, Quaternion, Vector

from ..actions import curves_of
from . import record
from .curves import fingerprint, name_of, read_keys
from .keyframes import NEUTRAL_DELTAS, is_replaced
from .record import Record
from .start_pose import baked_curves, differences, is_moved_without_key, keyed_pose, present_pose


@dataclass
class Edits:
    location: Vector | None = None  # of a new start pose
    axes: Matrix | None = None  # of a new start pose; of length 1, and mirrored as the object is
    moved_later: bool = False  # without a key, on a frame after the start
    retouched: Action | None = None  # the baked action, if its motion was edited after the start
    motion: list[FCurve | None] = field(default_factory=list)  # the baked curves
    changed: list[FCurve] = field(default_factory=list)  # other curves of the baked action, new ones too
    deleted: set[str] = field(default_factory=set)  # by `name_of`


def describe_bake(obj: Object, original: Record, frame_start: int) -> Record:
    """How a bake has just left an object."""
    rescaled = list(obj.delta_scale) != original["transform"]["delta_scale"]
    motion, others = split_curves(obj, rescaled)
    return {
        "frame": frame_start,
        "pose": present_pose(obj),
        "delta_scale": list(obj.delta_scale),
        "motion": motion_fingerprint(motion, frame_start),
        "curves": [{"name": name_of(curve), "fingerprint": fingerprint(curve)} for curve in others],
    }


def assume_bake(obj: Object, original: Record, scene: Scene) -> Record:
    """`describe_bake` for a record of version 1, which knows no "pose", "motion" or "curves"."""
    summary = record.summary_of(scene)
    inherits = "parenting" in original or original["constraints"]
    return {
        "frame": summary.frame_start if summary else scene.frame_start,
        "delta_scale": list(obj.delta_scale) if inherits else original["transform"]["delta_scale"],
    }


def split_curves(obj: Object, rescaled: bool) -> tuple[list[FCurve], list[FCurve]]:
    """The curves that place the object, and the rest."""
    motion: list[FCurve] = []
    others: list[FCurve] = []
    for curve in curves_of(obj.animation_data):
        (motion if is_replaced(curve.data_path, rescaled) else others).append(curve)
    return motion, others


def motion_fingerprint(curves: list[FCurve], frame_start: int) -> str:
    """Of everything but the start pose."""
    digest = hashlib.blake2b(digest_size=8)
    for curve in sorted(curves, key=name_of):
        keys = read_keys(curve)
        if len(later := keys[keys[:, 0] != frame_start]):
            digest.update(f"{name_of(curve)} {len(curve.modifiers)}".encode() + later.tobytes())
    return digest.hexdigest()


def find_edits(obj: Object, original: Record, scene: Scene) -> Edits:
    """Call it before any change of frame, which would discard a move that has no key."""
    edits, baked = Edits(), original["baked"]
    action = obj.animation_data and obj.animation_data.action
    if action and record.exists(action):
        motion, others = split_curves(obj, baked["delta_scale"] != original["transform"]["delta_scale"])
        if "motion" in baked and baked["motion"] != motion_fingerprint(motion, baked["frame"]):
            edits.retouched = action
        copied = {entry["name"]: entry["fingerprint"] for entry in baked.get("curves", ())}
        edits.changed = [curve for curve in others if fingerprint(curve) != copied.get(name_of(curve))]
        edits.deleted = copied.keys() - map(name_of, others)
    elif "pose" not in baked:
        return edits
    find_start_pose(obj, original, scene.frame_current_final, edits)
    return edits


def find_start_pose(obj: Object, original: Record, frame: float, edits: Edits) -> None:
    baked = original["baked"]
    edits.motion = baked_curves(obj)
    pose = keyed = keyed_pose(obj, edits.motion, baked["frame"])
    if is_moved_without_key(obj, edits.motion, frame):
        if frame <= baked["frame"]:
            pose = present_pose(obj)
        else:
            edits.moved_later = True
    moved, turned = differences(pose, baked.get("pose", keyed))
    if "pose" not in baked:  # version 1: it is left to `place` to see whether the first keys were edited
        moved, turned = True, turned or "parenting" not in original  # a parent's shear would pass for an edit
    if obj.parent and "parenting" in original:  # its own transform was meant for the old parent
        moved = turned = True
    offset, extra_turn = (tuple(getattr(obj, path)) != value for path, value in NEUTRAL_DELTAS.items())
    if moved or offset:
        edits.location = Vector(pose[:3]) + obj.delta_location
    if turned or extra_turn:
        rotation = (obj.delta_rotation_quaternion @ Quaternion(pose[3:])).normalized()
        signs = [-1 if factor < 0 else 1 for factor in obj.scale * obj.delta_scale]
        edits.axes = rotation.to_matrix() @ Matrix.Diagonal(signs)
