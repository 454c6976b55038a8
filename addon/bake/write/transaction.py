"""Changing a scene completely or not at all."""

from collections.abc import Callable, Generator
from contextlib import suppress
from typing import Any, Self

import bpy
from bpy.types import ID, Action, Object, Scene

from ...blender import marks
from ...blender.actions import SLOTTED
from ...common.errors import BakeError
from ...common.slices import Progress, Work, finish
from .. import record
from ..record import Record
from . import state
from .keyframes import action_name, baked_action, check_action_is_free

Adopt = Callable[..., Any]  # takes what `Transaction.adopt` does
MIN_BATCH, MAX_BATCHES = 250, 40  # of actions to remove; each batch looks through the whole file


class Transaction:
    """Leaving the `with` block without `commit` undoes all changes to the scene and the guarded objects.

    No existing action is altered or deleted before the commit, so putting an object's settings back is enough.
    """

    def __init__(self, scene: Scene) -> None:
        if scene.library or scene.override_library:
            raise BakeError(f"Scene '{scene.name}' comes from another file, so it keeps no bake. Make it local first.")
        self.scene = scene
        self.kept_actions: dict[Action, str] = {}  # actions to save from deletion, and their names from now on
        self.outputs: list[Object] = []  # that the last bake added to the scene
        self._temporary: list[tuple[Any, str, Any]] = []  # settings, with their former values
        self._settings: list[tuple[Any, str, Any]] = []  # likewise
        self._parts: list[tuple[ID, str]] = []  # new data, and its name from the commit on
        self._frame = scene.frame_current, scene.frame_subframe
        self._solver_enabled = bool(scene.rigidbody_world and scene.rigidbody_world.enabled)
        self._scene_record = record.load(scene)
        self._before: list[tuple[Object, Record, Record | None]] = []
        self._guarded: set[Object] = set()
        self._old_actions = set(bpy.data.actions)
        self._drafts: dict[Action, Action | None] = {}  # each with the action that it is a copy of
        self._rolling_back: Generator[None] | None = None
        self._committed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if not self._committed:
            with suppress(ReferenceError):  # a script has removed the scene, so there is nothing to put back
                finish(self._rolling_back or self._roll_back())

    def guard(self, obj: Object) -> Record:
        """Call before changing an object. Returns its present state."""
        check_action_is_free(obj)
        now = state.capture(obj)
        if obj not in self._guarded:
            self._before.append((obj, now, record.load(obj)))
            self._guarded.add(obj)
        return now

    def change(self, owner: Any, name: str, value: Any) -> None:
        """For a setting that `guard` does not cover."""
        self._settings.append((owner, name, getattr(owner, name)))
        setattr(owner, name, value)

    def set_temporarily(self, owner: Any, name: str, value: Any) -> None:
        """Until `revert_temporary`, or the roll-back."""
        self._temporary.append((owner, name, getattr(owner, name)))
        setattr(owner, name, value)

    def revert_temporary(self) -> None:
        while self._temporary:
            with suppress(ReferenceError):
                setattr(*self._temporary.pop())

    def adopt(self, part: ID, name: str, role: str = "") -> Any:
        """New data, which a roll-back removes. The last bake's may have its name until the commit."""
        marks.mark(part, marks.PART, role=role)
        part.use_fake_user = False
        self._parts.append((part, name))
        return part

    def draft_action(self, obj: Object) -> None:
        """Have the object play a copy of its action, which may then be edited."""
        animation = obj.animation_data or obj.animation_data_create()
        original = animation.action
        if original in self._drafts:
            return
        slot = animation.action_slot_handle if SLOTTED else None
        animation.action = original.copy() if original else bpy.data.actions.new(f"{obj.name}Action")
        if original and SLOTTED:
            animation.action_slot_handle = slot
        self._drafts[animation.action] = original

    def roll_back(self, stage: str) -> Work[None]:
        self._rolling_back = self._roll_back()
        for _ in self._rolling_back:  # not `yield from`, which would pass a cancel on and leave it half done
            yield Progress(stage)

    def commit(self) -> Generator[None]:
        """Take its steps to the end."""
        self._committed = True
        for action in [each for each in bpy.data.actions if SLOTTED and each.users and record.exists(each)]:
            _move_out_other_slots(action)
        for action, name in self.kept_actions.items():
            if not action.library:
                record.store(action, None)
                action.name, action.use_fake_user = name, True
        unused = {action for action in bpy.data.actions if not action.users and record.exists(action)}
        names = {}
        for draft, original in self._drafts.items():
            superseded = original and not original.library and original.users == original.use_fake_user
            if original and superseded and original not in unused:
                names[draft], draft.use_fake_user = original.name, original.use_fake_user
                unused.add(original)
        yield
        for batch in _batches(list(unused)):  # one by one takes quadratic time
            bpy.data.batch_remove(batch)
            yield
        for obj, *_ in self._before:
            if record.exists(obj) and (action := baked_action(obj)) and not action.library:
                names[action] = action_name(obj)  # the earlier bake's action had it until now
        for block, name in (*names.items(), *self._parts):
            block.name = name
            yield
        self._return_to_frame()

    def _roll_back(self) -> Generator[None]:
        for obj, before, stored in self._before:
            with suppress(ReferenceError):
                state.restore(obj, before)
                record.store(obj, stored)
            yield
        self._temporary += self._settings
        self.revert_temporary()
        if self._parts:
            bpy.data.batch_remove([part for part, _ in self._parts])
        record.store(self.scene, self._scene_record)
        if self.scene.rigidbody_world:
            self.scene.rigidbody_world.enabled = self._solver_enabled
        made = set(bpy.data.actions) - self._old_actions
        if made := {action for action in made if action in self._drafts or record.exists(action)}:
            bpy.data.batch_remove(made)
        self._return_to_frame()
        for obj, before, _ in self._before:
            with suppress(ReferenceError):
                state.keep_unkeyed_move(obj, before)

    def _return_to_frame(self) -> None:
        self.scene.frame_set(self._frame[0], subframe=self._frame[1])


def _batches(actions: list[Action]) -> list[list[Action]]:
    size = max(len(actions) // MAX_BATCHES + 1, MIN_BATCH)
    return [actions[first : first + size] for first in range(0, len(actions), size)]


def _move_out_other_slots(baked: Action) -> None:
    """Blender keys an object's mesh and shape keys in the object's action, and would later hand the bake back to it."""
    for slot in [each for each in baked.slots if each.target_id_type != "OBJECT" and not baked.library]:
        for user in slot.users():
            own = baked.copy()
            record.store(own, None)
            for other in [each for each in own.slots if each.handle != slot.handle]:
                own.slots.remove(other)
            own.name, user.animation_data.action = f"{user.name}Action", own
            user.animation_data.action_slot = own.slots[0]
