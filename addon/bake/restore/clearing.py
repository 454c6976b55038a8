"""Undoing a bake, and carrying over the edits made since."""

from collections import defaultdict
from typing import NamedTuple

from bpy.types import Object

from ...common.slices import Work, counted
from ...common.wording import name_objects
from .. import record
from ..record import Record
from ..write import outputs, renames, state
from ..write.field_collection import show_fields
from ..write.transaction import Transaction
from . import applied, overrides
from .edits import Edits, find_edits
from .merging import adopt_keys, merge_curves, merged_settings, rename_curves
from .originals import baked_elsewhere, baked_objects
from .placing import HELD, Placement, place
from .rigs import find_rig_edits, merged_rig

MOVED_LATER = "A move without a key is dropped unless it is made on the frame where the simulation starts"
RETOUCHED = "Baked keys were edited; they are kept in an action named '... Physcore edited'"
REASSIGNED = "Given another action while baked; the one from before is kept with a fake user"
PUSHED_DOWN = "A bake in an NLA strip no longer plays; its action is kept as '... Physcore edited'"
SHARED = "These were baked in another scene too, which must be baked again"

Notes = dict[str, list[Object]]


class BakedObject(NamedTuple):
    obj: Object
    original: Record  # brought up to date
    renamed: renames.Renamed
    edits: Edits


def undo_bake(transaction: Transaction, stage: str) -> Work[list[str]]:
    """Undo the scene's bake, if it has one. Returns a warning for each kind of edit that could not be carried over.

    The objects that it added are only set aside: see `outputs.replace`.
    """
    outputs.set_aside(transaction)
    show_fields(transaction)
    scene, found = transaction.scene, []
    objects, in_scene, overriding = baked_objects(scene), set(scene.objects), overrides.overrides_in(scene)
    if objects:
        scene.view_layers[0].update()  # a script may have set the frame, and nothing has followed yet
    for obj, progress in counted(objects, stage, 0, 0.5):
        transaction.guard(obj)
        found.append(examine(obj, overriding, scene.frame_current_final))
        yield progress

    elsewhere, placements = baked_elsewhere(scene), []
    notes: Notes = defaultdict(list, {SHARED: [obj for obj in objects if obj in elsewhere]})
    duplicates = duplicates_among(found)
    for (obj, original, renamed, edits), progress in counted(found, stage, 0.5, 1):
        frame = original["baked"]["frame"]
        if edits.location is not None or edits.axes is not None:
            placements.append(Placement(obj, frame, edits.location, edits.axes, bool(obj.parent), edits.may_key))
        restore_object(obj, original, in_scene, transaction, notes)
        if obj in duplicates:
            transaction.draft_action(obj)
        mute_baked_strips(obj, transaction, notes)
        rename_curves(obj, renamed, transaction)
        carry_edits(obj, edits, frame, transaction, notes)
        yield progress
    for obj in (each for each in in_scene if renames.has_tags(each) and not record.exists(each) and not each.library):
        now = transaction.guard(obj)  # it has copies of a baked object's constraints
        state.restore_pose(obj, renames.follow(obj, now | {"constraints": []})[0])

    world, stored = scene.rigidbody_world, record.load(scene)
    solver_enabled = bool(world and world.enabled) or bool(stored and stored["solver_enabled"])
    found = [each for each in found if "bones" not in each.original]
    reshaped = [(obj, original["baked"]) for obj, original, *_ in found if applied.is_reshaped(obj, original)]
    if world and (placements or reshaped):
        world.enabled = False
    applied.compensate(scene, reshaped)
    notes[HELD] = place(placements, transaction)
    for obj in (each.obj for each in found if each.obj.override_library):
        overrides.keep_rotation(obj)
    if world and world.enabled != solver_enabled:
        world.enabled = solver_enabled
    record.store(scene, None)
    return [line for cause, affected in notes.items() for line in name_objects(cause, affected)]


def examine(obj: Object, overriding: overrides.Overrides, frame: float) -> BakedObject:
    stored = record.load(obj) or {}
    original, renamed = renames.follow(
        obj, overrides.refreshed(obj, stored, overriding) if obj.override_library else stored
    )
    for entry in original["baked"]["curves"]:
        entry["name"] = renames.renamed_path(entry["name"], renamed)
    edits = find_rig_edits(obj, original) if "bones" in original else find_edits(obj, original, frame)
    return BakedObject(obj, original, renamed, edits)


def duplicates_among(found: list[BakedObject]) -> set[Object]:
    """Those that got a copy of their source's baked action, and so would have got one of its own action."""
    sources: dict[tuple, BakedObject] = {}
    duplicates = set()
    for each in sorted(found, key=lambda each: each.obj.name_full != each.original["baked"]["name"]):
        own = each.original.get("playback", {}).get("action")
        source = sources.setdefault((each.original["baked"]["name"], own), each)
        if own and each.edits.action and source.edits.action not in (None, each.edits.action):
            duplicates.add(each.obj)
    return duplicates


def restore_object(
    obj: Object, original: Record, in_scene: set[Object], transaction: Transaction, notes: Notes
) -> None:
    merged = merged_rig(obj, original) if "bones" in original else merged_settings(obj, original, in_scene)
    state.restore(obj, merged)
    if "rotation_mode" in merged:
        obj.rotation_mode = merged["rotation_mode"]  # last, so that Blender converts the restored rotation
    record.store(obj, None)
    former = original.get("playback", {}).get("action")
    if former and former != obj.animation_data.action and not former.library:
        transaction.kept_actions[former] = former.name
        notes[REASSIGNED].append(obj)


def mute_baked_strips(obj: Object, transaction: Transaction, notes: Notes) -> None:
    """Those that play a bake. Muting a strip is not enough, as Blender then sets its channels to zero."""
    for track in obj.animation_data.nla_tracks if obj.animation_data else ():
        baked = [strip for strip in track.strips if strip.action and record.exists(strip.action)]
        transaction.kept_actions |= dict.fromkeys((strip.action for strip in baked), f"{obj.name} Physcore edited")
        if not baked or track.mute:
            continue
        notes[PUSHED_DOWN].append(obj)
        if len(baked) == len(track.strips):
            transaction.change(track, "mute", True)
        else:
            for strip in baked:
                transaction.change(strip, "action", None)


def carry_edits(obj: Object, edits: Edits, frame_start: int, transaction: Transaction, notes: Notes) -> None:
    merge_curves(obj, edits, transaction)
    is_left_over = edits.is_keyed_by_hand and not adopt_keys(obj, edits, frame_start, transaction)
    if edits.action and (is_left_over or edits.is_reworked):
        transaction.kept_actions[edits.action] = f"{obj.name} Physcore edited"
        notes[RETOUCHED].append(obj)
    if edits.moved_later:
        notes[MOVED_LATER].append(obj)
