"""Following an object's constraints and its parent bone through renames, while they are switched off.

A constraint is numbered in a setting that it does not use. A bone is bookmarked by a disabled constraint, whose
target Blender keeps up to date.
"""

import re

import bpy
from bpy.types import Constraint, Object

from ...blender.custom_properties import BOOKMARK, add_constraint, find_constraint, remove_constraint, user_constraints
from ..record import Record

TAG = "space_subtarget"  # idle unless a space is Custom
TAGGED = re.compile(r"Physcore (\d+) (on|off)")  # its place, and whether it was enabled
CONSTRAINT_PATH = re.compile(r'^constraints\["((?:[^"\\]|\\.)*)"\]')

Renamed = dict[str, str]  # the present name of each constraint, by its former one, both as in a data path


def takes_tag(constraint: Constraint) -> bool:
    return "CUSTOM" not in (constraint.owner_space, constraint.target_space)


def watch(obj: Object) -> None:
    """Call it after `state.capture`, and before the parent is taken off. Restoring that state undoes it."""
    for number, constraint in enumerate(user_constraints(obj)):
        if takes_tag(constraint):
            setattr(constraint, TAG, f"Physcore {number} {'on' if constraint.enabled else 'off'}")
    if obj.parent and obj.parent_type == "BONE":
        set_bookmark(obj, {"target": obj.parent, "subtarget": obj.parent_bone})


def bookmark_of(obj: Object) -> Record | None:
    bookmark = find_constraint(obj, BOOKMARK)
    return bookmark and {"target": bookmark.target, "subtarget": bookmark.subtarget}


def set_bookmark(obj: Object, bone: Record | None) -> None:
    bookmark = find_constraint(obj, BOOKMARK)
    if bone:
        bookmark = bookmark or add_constraint(obj, "COPY_TRANSFORMS", BOOKMARK)
        bookmark.target, bookmark.subtarget = bone["target"], bone["subtarget"]
    elif bookmark:
        remove_constraint(obj, bookmark)


def follow(obj: Object, state: Record) -> tuple[Record, Renamed]:
    """A state that was captured before `watch`, with today's names."""
    pairs, escape = _pair(user_constraints(obj), state["constraints"]), bpy.utils.escape_identifier
    renamed = {escape(entry["name"]): escape(constraint.name) for constraint, entry in reversed(pairs)}
    state = state | {"constraints": [entry | {"name": constraint.name} for constraint, entry in pairs]}
    if "drivers" in state:
        state["drivers"] = [entry | {"name": renamed_path(entry["name"], renamed)} for entry in state["drivers"]]
    parenting, bone = state.get("parenting", {}), bookmark_of(obj)
    if parenting.get("parent_type") == "BONE" and bone:
        state["parenting"] = parenting | {"parent": bone["target"], "parent_bone": bone["subtarget"]}
    return state, renamed


def has_tags(obj: Object) -> bool:
    return any(TAGGED.fullmatch(getattr(constraint, TAG)) for constraint in obj.constraints)


def renamed_path(path: str, renamed: Renamed) -> str:
    return CONSTRAINT_PATH.sub(lambda found: f'constraints["{renamed.get(found[1], found[1])}"]', path)


def _pair(constraints: list[Constraint], entries: list[Record]) -> list[tuple[Constraint, Record]]:
    """By number; else by name; else, for those that never had a number, in order. A copy comes after its source."""
    pairs, untagged, spare, unmatched = [], [], {entry["name"]: entry for entry in entries}, []
    for constraint in constraints:
        if not (tag := TAGGED.fullmatch(getattr(constraint, TAG))):
            untagged.append(constraint)
            continue
        is_own = int(tag[1]) < len(entries)  # or it was copied from another object
        entry = entries[int(tag[1])] if is_own else {"name": constraint.name}
        pairs.append((constraint, {TAG: ""} | entry | {"enabled": tag[2] == "on"}))
        spare.pop(entry["name"], None)
    for constraint in untagged:
        if constraint.name in spare:
            pairs.append((constraint, {"name": constraint.name, "enabled": spare.pop(constraint.name)["enabled"]}))
        elif not constraint.enabled:
            unmatched.append(constraint)
    return pairs + list(zip(unmatched, (entry for entry in spare.values() if TAG not in entry), strict=False))
