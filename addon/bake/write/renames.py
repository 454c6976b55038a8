"""Following constraints and bones through renames, while they are switched off.

A constraint is numbered in a setting that it does not use. A parent bone is bookmarked by a disabled constraint, whose
target Blender keeps up to date. An armature's own bones are known by their rest poses.
"""

import re
from collections.abc import Iterable

import bpy
from bpy.types import Constraint, Object, PoseBone

from ...blender.bones import BONE_PATH, QUOTED, path_of, split_path
from ...blender.custom_properties import BOOKMARK, add_constraint, find_constraint, remove_constraint, user_constraints
from ..record import Record

TAG = "space_subtarget"  # idle unless a space is Custom
TAGGED = re.compile(r"Physcore (\d+) (on|off)")  # its place, and whether it was enabled
OWNER = re.compile(rf"(?:{BONE_PATH.pattern}\.)?constraints{QUOTED}")

Renamed = dict[str, str]  # the present data path of each constraint and bone, by its former one


def takes_tag(constraint: Constraint) -> bool:
    return "CUSTOM" not in (constraint.owner_space, constraint.target_space)


def watch(obj: Object) -> None:
    """Call it after `state.capture`, and before the parent is taken off. Restoring that state undoes it."""
    tag(user_constraints(obj))
    if obj.parent and obj.parent_type == "BONE":
        set_bookmark(obj, {"target": obj.parent, "subtarget": obj.parent_bone})


def tag(constraints: Iterable[Constraint]) -> None:
    for number, constraint in enumerate(constraints):
        if takes_tag(constraint):
            setattr(constraint, TAG, f"Physcore {number} {'on' if constraint.enabled else 'off'}")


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
    state, renamed = dict(state), Renamed()
    if "constraints" in state:
        state["constraints"] = _follow_constraints(user_constraints(obj), state["constraints"], "", "", renamed)
    if "bones" in state:
        state["bones"] = _follow_bones(obj, state, renamed)
    if "drivers" in state:
        state["drivers"] = [entry | {"name": renamed_path(entry["name"], renamed)} for entry in state["drivers"]]
    parenting, bone = state.get("parenting", {}), bookmark_of(obj)
    if parenting.get("parent_type") == "BONE" and bone:
        state["parenting"] = parenting | {"parent": bone["target"], "parent_bone": bone["subtarget"]}
    return state, renamed


def has_tags(owner: Object | PoseBone) -> bool:
    return any(TAGGED.fullmatch(getattr(constraint, TAG)) for constraint in owner.constraints)


def renamed_path(path: str, renamed: Renamed) -> str:
    for start in (found[0] if (found := OWNER.match(path)) else "", split_path(path)[0]):
        if start in renamed:
            return renamed[start] + path[len(start) :]
    return path


def rest_poses(obj: Object) -> list[Record]:
    """By which `follow` knows an armature's bones again."""
    return [{"name": bone.name, "rest": [*bone.head_local, *bone.tail_local]} for bone in obj.data.bones]


def _follow_bones(obj: Object, state: Record, renamed: Renamed) -> list[Record]:
    """By name and rest pose; else by rest pose, in order; else by name. One with a copy's tags gets an entry."""
    names, old, new = {}, state["skeleton"], rest_poses(obj)
    for fields in ("name", "rest"), ("rest",), ("name",):
        free: dict[str, list[str]] = {}
        for entry in new:
            free.setdefault(repr([entry[field] for field in fields]), []).append(entry["name"])
        for entry in old:
            if found := free.get(repr([entry[field] for field in fields])):
                names[entry["name"]] = found.pop(0)
        taken = set(names.values())
        old, new = (
            [each for each in old if each["name"] not in names],
            [each for each in new if each["name"] not in taken],
        )
    renamed |= {path_of(former): path_of(name) for former, name in names.items() if former != name}
    state["deleted"] = [entry["name"] for entry in state["bones"] if entry["name"] not in names]
    entries = {names[entry["name"]]: entry for entry in state["bones"] if entry["name"] in names}
    entries = {bone.name: {"name": bone.name, "constraints": []} for bone in obj.pose.bones if has_tags(bone)} | entries
    followed = []
    for name, entry in entries.items():
        paths = f"{path_of(entry['name'])}.", f"{path_of(name)}."
        constraints = _follow_constraints(list(obj.pose.bones[name].constraints), entry["constraints"], *paths, renamed)
        followed.append(entry | {"name": name, "constraints": constraints})
    return followed


def _follow_constraints(
    constraints: list[Constraint], entries: list[Record], was: str, now: str, renamed: Renamed
) -> list[Record]:
    """`was` and `now` are the paths of their owner."""
    pairs, escape = _pair(constraints, entries), bpy.utils.escape_identifier
    for constraint, entry in reversed(pairs):
        renamed[f'{was}constraints["{escape(entry["name"])}"]'] = f'{now}constraints["{escape(constraint.name)}"]'
    return [entry | {"name": constraint.name} for constraint, entry in pairs]


def _pair(constraints: list[Constraint], entries: list[Record]) -> list[tuple[Constraint, Record]]:
    """By number; else by name; else, for those that never had a number, in order. A copy comes after its source."""
    pairs, untagged, spare, unmatched = [], [], {entry["name"]: entry for entry in entries}, []
    for constraint in constraints:
        if not (mark := TAGGED.fullmatch(getattr(constraint, TAG))):
            untagged.append(constraint)
            continue
        is_own = int(mark[1]) < len(entries)  # or it was copied from another object
        entry = entries[int(mark[1])] if is_own else {"name": constraint.name}
        pairs.append((constraint, {TAG: ""} | entry | {"enabled": mark[2] == "on"}))
        spare.pop(entry["name"], None)
    for constraint in untagged:
        if constraint.name in spare:
            pairs.append((constraint, {"name": constraint.name, "enabled": spare.pop(constraint.name)["enabled"]}))
        elif not constraint.enabled:
            unmatched.append(constraint)
    return pairs + list(zip(unmatched, (entry for entry in spare.values() if TAG not in entry), strict=False))
