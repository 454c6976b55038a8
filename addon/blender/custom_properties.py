"""The add-on's custom properties, kept so that they are still there when the file is opened again.

Blender does not save a property that is added to a library override, but it does save an added constraint. So an
override's properties lie on an empty action, which a disabled Action constraint carries.
"""

from typing import Any

import bpy
from bpy.types import ID, Constraint, Object

CARRIER, BOOKMARK = "Physcore data", "Physcore parent"  # the add-on's constraints; see `write.renames` for the second
CARRIED = "physcore_carried"  # on a carrier's action


def get(owner: ID, key: str) -> Any:
    """None if it has none. An override's own comes before its library's."""
    carried = get_carried(owner, key)
    return owner.get(key) if carried is None else carried


def get_carried(owner: ID, key: str) -> Any:
    carrier = find_constraint(owner, CARRIER) if isinstance(owner, Object) else None
    return carrier.action.get(CARRIED, {}).get(key) if carrier and carrier.action else None


def put(owner: ID, key: str, value: dict[str, Any] | None) -> None:
    """None removes it, unless it comes from an override's library."""
    if isinstance(owner, Object) and owner.override_library:
        _carry(owner, key, None if key in owner and owner[key].to_dict() == value else value)
        return
    if get_carried(owner, key) is not None:  # it was an override, and has been made local
        _carry(owner, key, None)
    owner.pop(key, None)
    if bpy.app.version >= (5, 0) and (hidden := owner.bl_system_properties_get()):
        hidden.pop(key, None)  # Blender 5 makes a second copy of each property in an older file
    if value is not None:
        owner[key] = value


def _carry(obj: Object, key: str, value: dict[str, Any] | None) -> None:
    """On a new action, as a duplicate of the object may share the old one."""
    carrier = find_constraint(obj, CARRIER)
    old = carrier and carrier.action
    values = (old[CARRIED].to_dict() if old and CARRIED in old else {}) | {key: value}
    if carrier:
        carrier.action = None
    if old and not old.users:
        bpy.data.actions.remove(old, do_unlink=False)
    if values := {name: each for name, each in values.items() if each is not None}:
        carrier = carrier or add_constraint(obj, "ACTION", CARRIER)
        carrier.action = bpy.data.actions.new(f".{obj.name} {CARRIER}")  # the dot hides it in lists
        carrier.action[CARRIED] = values
    elif carrier:
        remove_constraint(obj, carrier)


def user_constraints(obj: Object) -> list[Constraint]:
    return [constraint for constraint in obj.constraints if constraint.space_subtarget not in (CARRIER, BOOKMARK)]


def find_constraint(obj: Object, role: str) -> Constraint | None:
    """By a setting that it does not use, since its name may be changed."""
    return next((constraint for constraint in obj.constraints if constraint.space_subtarget == role), None)


def add_constraint(obj: Object, kind: str, role: str) -> Constraint:
    active, constraint = obj.constraints.active, obj.constraints.new(kind)
    constraint.name = constraint.space_subtarget = role
    constraint.enabled, constraint.influence, constraint.show_expanded = False, 0, False
    obj.constraints.active = active
    return constraint


def remove_constraint(obj: Object, constraint: Constraint) -> None:
    active = None if constraint.active else obj.constraints.active
    obj.constraints.remove(constraint)
    obj.constraints.active = active
