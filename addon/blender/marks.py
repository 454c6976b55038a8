"""Custom properties by which a bake knows its own objects and data again. Files of every version must stay readable.

Version 1, beside "version":
    OUTPUT     on an object that a bake put in the scene: its "source", which is the name of an instancer or empty for
               impacts, and the "bake" that filled it, which is the scene's "trace" or empty once it is cleared
    PART       on data that goes when nothing uses it: its "role"
    INSTANCER  on an object whose collection is not shown while it is baked, and on the node tree that hides one's
               instances: the "source", which is the object's name at the bake, and may be missing
"""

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
