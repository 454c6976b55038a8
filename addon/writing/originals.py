"""Keeping what a bake replaces, and putting it back."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import Action, Object, Scene

from ..errors import BakeError
from . import record, state
from .record import Summary


def keep_scene(scene: Scene, summary: Summary) -> None:
    record.store(scene, {"solver_enabled": scene.rigidbody_world.enabled, **summary.to_record()})


def keep_object(obj: Object) -> None:
    record.store(obj, state.capture(obj))


def baked_objects(scene: Scene) -> list[Object]:
    """Found by their records, so that copies of baked objects count, and so do those that are no longer bodies."""
    world = scene.rigidbody_world
    bodies = world.collection.all_objects if world and world.collection else ()
    return [obj for obj in dict.fromkeys((*scene.objects, *bodies)) if record.exists(obj) and obj.library is None]


def put_back(scene: Scene) -> None:
    """Undo the scene's bake, if it has one. Call it in a transaction, which deletes the baked actions."""
    for obj in baked_objects(scene):
        if original := record.load(obj):
            state.restore(obj, original)
            record.store(obj, None)
    if (stored := record.load(scene)) and scene.rigidbody_world:
        scene.rigidbody_world.enabled = stored["solver_enabled"]
    record.store(scene, None)


@contextmanager
def transaction(scene: Scene, also: Iterable[Object] = (), *, keep: bool = True) -> Iterator[None]:
    """Guard the scene, its baked objects and `also`: changes are undone after an error, and always if not `keep`."""
    objects = list(dict.fromkeys((*baked_objects(scene), *also)))
    for obj in objects:
        check_action_is_free(obj)
    world = scene.rigidbody_world
    solver_enabled = world and world.enabled
    records = {owner: record.load(owner) for owner in (scene, *objects)}
    states = {obj: state.capture(obj) for obj in objects}
    actions = baked_actions(objects)
    kept = False
    try:
        yield
        kept = keep
    finally:
        actions |= baked_actions(objects)
        if not kept:
            for obj, before in states.items():
                state.restore(obj, before)
            for owner, stored in records.items():
                record.store(owner, stored)
            if world:
                world.enabled = solver_enabled
        if unused := [action for action in actions if action.users == 0]:
            bpy.data.batch_remove(unused)  # one by one takes quadratic time


def check_action_is_free(obj: Object) -> None:
    if obj.animation_data and obj.animation_data.use_tweak_mode:
        raise BakeError(f"'{obj.name}' has an NLA strip in tweak mode. Press Tab in the NLA editor to leave it.")


def baked_actions(objects: list[Object]) -> set[Action]:
    playing = (obj.animation_data.action for obj in objects if obj.animation_data)
    return {action for action in playing if action and record.exists(action)}
