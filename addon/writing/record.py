"""What a bake stores in the .blend file.

It is a custom property on the scene, on each keyed object and on each action made. Blender keeps custom properties
without the add-on, and counts an action or a parent named in one as used. Files of every version must stay
readable: a change of layout raises VERSION.

Version 1, beside "version":
    scene   "solver_enabled", and the fields of `Summary`, with the warnings as lines of one string
    object  what `state.capture` returns
    action  nothing

Version 2 adds "baked" to an object: how the bake left it, so that later edits can be told from it. See
`edits.describe_bake`, and `edits.assume_bake` for what stands in for it in version 1.

Version 3 adds "report" to the scene (see `report.stored_report`), and "trace": the name of a file in the user's cache,
which may be gone. An object's "baked" gains the "name" that both know it by.

Version 4 has the same layout. Its bake may have added objects and modifiers and muted instancers, which an older add-on
would not clear: see `marks`.
"""

from dataclasses import dataclass
from typing import Any

from bpy.types import ID, Scene

from ..errors import BakeError

KEY = "physcore_bake"
VERSION = 4
PREVIEW_KEY = "physcore_preview"  # see `loan`; it is in no file that the user saved

Record = dict[str, Any]


@dataclass(frozen=True)
class Summary:
    bodies: int
    frame_start: int
    frame_end: int
    warnings: list[str]

    def __str__(self) -> str:
        bodies = "1 body" if self.bodies == 1 else f"{self.bodies:,} bodies"
        return f"Baked {bodies}, frames {self.frame_start} to {self.frame_end}"

    def to_record(self) -> Record:
        return vars(self) | {"warnings": "\n".join(self.warnings)}


def summary_of(scene: Scene) -> Summary | None:
    stored = load(scene)
    if stored is None:
        return None
    return Summary(stored["bodies"], stored["frame_start"], stored["frame_end"], stored["warnings"].splitlines())


def exists(owner: ID) -> bool:
    return KEY in owner


def load(owner: ID) -> Record | None:
    if not exists(owner):
        return None
    stored = owner[KEY].to_dict()
    if stored.pop("version") > VERSION:
        raise BakeError(f"'{owner.name}' was baked by a newer Physcore. Update the add-on to bake or clear it.")
    return stored


def store(owner: ID, record: Record | None) -> None:
    """Replace the owner's record; None removes it."""
    if exists(owner):
        del owner[KEY]
    if record is not None:
        owner[KEY] = {"version": VERSION, **record}
