"""Custom properties by which a bake knows its own objects and data again. docs/files.md has their layout."""

from typing import Any

from bpy.types import ID

from ..common.errors import BakeError
from . import custom_properties

OUTPUT, PART, INSTANCER, LOCK = "physcore_output", "physcore_part", "physcore_instancer", "physcore_lock"
TOOL = "physcore_tool"  # on what a tool has made for the artist to keep
STAND_IN = "physcore_stand_in"  # on what takes the place of the artist's choice while the scene is baked
VERSION = 1


def mark(owner: ID, key: str, **values: Any) -> None:
    owner[key] = {"version": VERSION, **values}


def read(owner: ID | None, key: str) -> dict[str, Any]:
    """Empty if it has no such mark."""
    return _readable(owner, owner[key].to_dict()) if owner is not None and key in owner else {}


def _readable(owner: ID, stored: dict[str, Any]) -> dict[str, Any]:
    if stored.get("version", 0) > VERSION:
        raise BakeError(f"'{owner.name}' was baked by a newer Physcore. Update the add-on to bake or clear it.")
    return stored


def source_of(obj: ID) -> str:
    """The name of the instancer or the emitter whose bodies it plays, or else empty."""
    return read(obj, OUTPUT).get("source", "")


def is_emitted(obj: ID) -> bool:
    return bool(read(obj, OUTPUT).get("emitted"))


def original_of(block: ID | None) -> Any:
    """What it stands in for, or else itself."""
    return read(block, STAND_IN).get("original") if block is not None and STAND_IN in block else block


def is_locked(obj: ID) -> bool:
    """Whether its baked motion is kept through later bakes."""
    return LOCK in obj or (bool(getattr(obj, "constraints", ())) and custom_properties.get(obj, LOCK) is not None)


def lock_of(obj: ID) -> dict[str, Any]:
    """Empty if it is not locked."""
    return _readable(obj, custom_properties.get(obj, LOCK).to_dict()) if is_locked(obj) else {}
