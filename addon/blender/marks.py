"""Custom properties by which a bake knows its own objects and data again. docs/files.md has their layout."""

from typing import Any

from bpy.types import ID

from ..common.errors import BakeError

OUTPUT, PART, INSTANCER = "physcore_output", "physcore_part", "physcore_instancer"
VERSION = 1


def mark(owner: ID, key: str, **values: Any) -> None:
    owner[key] = {"version": VERSION, **values}


def read(owner: ID | None, key: str) -> dict[str, Any]:
    """Empty if it has no such mark."""
    stored = owner[key].to_dict() if owner is not None and key in owner else {}
    if owner is not None and stored.get("version", 0) > VERSION:
        raise BakeError(f"'{owner.name}' was baked by a newer Physcore. Update the add-on to bake or clear it.")
    return stored
