"""Keeping what a bake replaces, and putting it back with the edits made since."""

from collections import defaultdict

from bpy.types import Object, Scene

from ..slices import Work, counted
from . import outputs, parents, record, renames, state
from .edits import Edits, find_edits
from .merging import adopt_keys, merge_curves, merged_settings, rename_curves
from .placing import Placement, place
from .record import Record
from .start_pose import rotation_of
from .transaction import Transaction

NAMES_SHOWN = 5
MOVED_LATER = "A move without a key is dropped unless it is made on the frame where the simulation starts"
RETOUCHED = "Baked keys were edited; they are kept in an action named '... Physcore edited'"
REASSIGNED = "Given another action while baked; the one from before is kept with a fake user"
PUSHED_DOWN = "A bake in an NLA strip no longer plays; its action is kept as '... Physcore edited'"
HELD = "The new start pose cannot be kept, as keys, a constraint, a driver or an unevenly scaled parent overrule it"

Notes = dict[str, list[Object]]


def keep_scene(scene: Scene, bake: Record) -> None:
    record.store(scene, {"solver_enabled": scene.rigidbody_world.enabled, **bake})


def keep_object(obj: Object, original: Record, baked: Record, in_scene: set[Object]) -> None:
    """Call it once the object has its keys, with what `edits.describe_bake` returns."""
    baked = baked | {"name": obj.name_full}
    if obj.parent:  # a record that named it would keep it in the file after it is deleted
        baked["parent_inverse"] = state.capture_parent(obj)["parent_inverse"]
        original = {name: value for name, value in original.items() if name != "parenting"}
    baked["parent_in_scene"] = original.get("parenting", {}).get("parent") in in_scene
    record.store(obj, original | {"baked": baked})


def baked_objects(scene: Scene) -> list[Object]:
    """Found by their records, so that copies of baked objects count, and so do those that are no longer bodies."""
    world = scene.rigidbody_world
    bodies = world.collection.all_objects if world and world.collection else ()
    return [obj for obj in dict.fromkeys((*scene.objects, *bodies)) if record.exists(obj) and obj.library is None]


def put_back(transaction: Transaction, stage: str) -> Work[list[str]]:
    """Undo the scene's bake, if it has one. Returns a warning for each kind of edit that could not be carried over.

    The objects that it added are only set aside: see `outputs.replace`.
    """
    outputs.set_aside(transaction)
    scene, found = transaction.scene, []
    objects, overrides = baked_objects(scene), parents.overrides_in(scene)
    if objects:
        scene.view_layers[0].update()  # a script may have set the frame, and nothing has followed yet
    for obj, progress in counted(objects, stage, 0, 0.5):
        transaction.guard(obj)
        original, renamed = renames.follow(obj, parents.with_overriding_parent(obj, record.load(obj) or {}, overrides))
        for entry in original["baked"]["curves"]:
            entry["name"] = renames.renamed_path(entry["name"], renamed)
        found.append((obj, original, renamed, find_edits(obj, original, scene.frame_current_final)))
        yield progress

    notes: Notes = defaultdict(list)
    placements, in_scene = [], set(scene.objects)
    for (obj, original, renamed, edits), progress in counted(found, stage, 0.5, 1):
        frame = original["baked"]["frame"]
        if edits.location is not None or edits.axes is not None:
            placements.append(Placement(obj, frame, edits.location, edits.axes, bool(obj.parent), not edits.is_keyless))
        restore_object(obj, original, in_scene, transaction, notes)
        silence_strips(obj, transaction, notes)
        rename_curves(obj, renamed, transaction)
        carry_edits(obj, edits, frame, transaction, notes)
        yield progress

    world, stored = scene.rigidbody_world, record.load(scene)
    solver_enabled = bool(world and world.enabled) or bool(stored and stored["solver_enabled"])
    if world and placements:
        world.enabled = False
    notes[HELD] = place(placements, transaction)
    for obj in objects:
        if obj.override_library and obj.override_library.reference.rotation_mode == "QUATERNION" != obj.rotation_mode:
            obj.rotation_quaternion = rotation_of(obj)  # Blender converts this to its mode when the file is opened
    if world and world.enabled != solver_enabled:
        world.enabled = solver_enabled
    record.store(scene, None)
    return [f"{text}: {listed(objects)}" for text, objects in notes.items() if objects]


def restore_object(
    obj: Object, original: Record, in_scene: set[Object], transaction: Transaction, notes: Notes
) -> None:
    merged = merged_settings(obj, original, in_scene)
    state.restore(obj, merged)
    if "rotation_mode" in merged:
        obj.rotation_mode = merged["rotation_mode"]  # last, so that Blender converts the restored rotation
    record.store(obj, None)
    former = original.get("playback", {}).get("action")
    if former and former != obj.animation_data.action and not former.library:
        transaction.keepsakes[former] = former.name
        notes[REASSIGNED].append(obj)


def silence_strips(obj: Object, transaction: Transaction, notes: Notes) -> None:
    """Those that play a bake. Muting a strip is not enough, as Blender then sets its channels to zero."""
    for track in obj.animation_data.nla_tracks if obj.animation_data else ():
        baked = [strip for strip in track.strips if strip.action and record.exists(strip.action)]
        transaction.keepsakes |= dict.fromkeys((strip.action for strip in baked), f"{obj.name} Physcore edited")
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
        transaction.keepsakes[edits.action] = f"{obj.name} Physcore edited"
        notes[RETOUCHED].append(obj)
    if edits.moved_later:
        notes[MOVED_LATER].append(obj)


def listed(objects: list[Object]) -> str:
    others = len(objects) - NAMES_SHOWN
    return ", ".join(obj.name for obj in objects[:NAMES_SHOWN]) + (f" and {others:,} more" if others > 0 else "")
