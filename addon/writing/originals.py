"""Keeping what a bake replaces, and putting it back with the edits made since."""

from collections import defaultdict

from bpy.types import Object, Scene

from ..slices import Work, counted
from . import outputs, record, state
from .edits import Edits, assume_bake, describe_bake, find_edits
from .merging import adopt_keys, merge_curves, merged_settings
from .placing import Placement, place
from .record import Record
from .transaction import Transaction

NAMES_SHOWN = 5
MOVED_LATER = "A move without a key is dropped unless it is made on the frame where the simulation starts"
RETOUCHED = "Baked keys were edited; they are kept in an action named '... Physcore edited'"
REASSIGNED = "Given another action while baked; the one from before is kept with a fake user"
HELD = "The new start pose cannot be kept, as a constraint, a driver or an unevenly scaled parent overrules it"

Notes = dict[str, list[Object]]


def keep_scene(scene: Scene, bake: Record) -> None:
    record.store(scene, {"solver_enabled": scene.rigidbody_world.enabled, **bake})


def keep_object(obj: Object, original: Record, frame_start: int, in_scene: set[Object]) -> None:
    """Call it once the object has its keys."""
    baked = describe_bake(obj, original, frame_start)
    baked["name"] = obj.name_full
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
    objects = baked_objects(scene)
    if objects:
        scene.view_layers[0].update()  # a script may have set the frame, and nothing has followed yet
    for obj, progress in counted(objects, stage, 0, 0.5):
        transaction.guard(obj)
        original = record.load(obj) or {}
        if "baked" not in original:
            original["baked"] = assume_bake(obj, original, scene)
        found.append((obj, original, find_edits(obj, original, scene)))
        yield progress

    notes: Notes = defaultdict(list)
    placements, in_scene = [], set(scene.objects)
    for (obj, original, edits), progress in counted(found, stage, 0.5, 1):
        if edits.location is not None or edits.axes is not None:
            placements.append(Placement(obj, original["baked"]["frame"], edits.location, edits.axes, bool(obj.parent)))
        restore_object(obj, original, edits, in_scene, transaction, notes)
        yield progress

    world, stored = scene.rigidbody_world, record.load(scene)
    solver_enabled = bool(world and world.enabled) or bool(stored and stored["solver_enabled"])
    if world and placements:
        world.enabled = False
    notes[HELD] = place(placements, transaction)
    if world and world.enabled != solver_enabled:
        world.enabled = solver_enabled
    record.store(scene, None)
    return [f"{text}: {listed(objects)}" for text, objects in notes.items() if objects]


def restore_object(
    obj: Object, original: Record, edits: Edits, in_scene: set[Object], transaction: Transaction, notes: Notes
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
    merge_curves(obj, edits, transaction)
    if edits.retouched and not adopt_keys(obj, edits, original["baked"]["frame"], transaction):
        transaction.keepsakes[edits.retouched] = f"{obj.name} Physcore edited"
        notes[RETOUCHED].append(obj)
    if edits.moved_later:
        notes[MOVED_LATER].append(obj)


def listed(objects: list[Object]) -> str:
    others = len(objects) - NAMES_SHOWN
    return ", ".join(obj.name for obj in objects[:NAMES_SHOWN]) + (f" and {others:,} more" if others > 0 else "")
