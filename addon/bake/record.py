"""What a bake stores in the .blend file.

It is a custom property on the scene, on each keyed object and on each action made; docs/files.md has the layout.
Blender counts an action or a parent named in one as used. Every version from OLDEST on must stay readable, so a change
of layout raises VERSION.
"""

from dataclasses import dataclass
from typing import Any

from bpy.types import ID, Object, Scene

from ..blender import custom_properties
from ..common.errors import BakeError

KEY = "physcore_bake"
OLDEST, VERSION = 4, 5
PREVIEW_KEY = "physcore_preview"  # see `preview_state`; it is in no file that the user saved

Record = dict[str, Any]


@dataclass(frozen=True)
class Summary:
    bodies: int
    frame_start: int
    frame_end: int
    warnings: list[str]
    adapter: str = ""

    def __str__(self) -> str:
        bodies = "1 body" if self.bodies == 1 else f"{self.bodies:,} bodies"
        adapter = f", on {self.adapter}" if self.adapter else ""
        return f"Baked {bodies}, frames {self.frame_start} to {self.frame_end}{adapter}"

    def to_record(self) -> Record:
        return {
            "bodies": self.bodies,
            "frame_start": self.frame_start,
            "frame_end": self.frame_end,
            "warnings": "\n".join(self.warnings),
            "adapter": self.adapter,
        }


def summary_of(scene: Scene) -> Summary | None:
    stored = load(scene)
    if stored is None:
        return None
    frames = stored["frame_start"], stored["frame_end"]
    return Summary(stored["bodies"], *frames, stored["warnings"].splitlines(), stored.get("adapter", ""))


def peek(owner: ID) -> Any:
    """The property itself, of any version, or None."""
    stored = custom_properties.get(owner, KEY)
    if isinstance(owner, Object) and owner.override_library and custom_properties.get_carried(owner, KEY) is None:
        action = owner.animation_data and owner.animation_data.action
        return stored if action and KEY in action else None  # a library's bake, until it is cleared
    return stored


def exists(owner: ID) -> bool:
    return peek(owner) is not None


def is_rig(obj: Object) -> bool:
    """Whether it is its bones that are baked."""
    return exists(obj) and "bones" in peek(obj)


def is_readable(owner: ID) -> bool:
    return exists(owner) and OLDEST <= peek(owner)["version"] <= VERSION


def load(owner: ID) -> Record | None:
    if not exists(owner):
        return None
    stored = peek(owner).to_dict()
    if stored["version"] > VERSION:
        raise BakeError(f"'{owner.name}' was baked by a newer Physcore. Update the add-on to bake or clear it.")
    if stored["version"] < OLDEST:
        raise BakeError(f"'{owner.name}' was baked by an unreleased Physcore. Clear it with the add-on that baked it.")
    if "baked" in stored and "transform" in stored:
        is_rescaled = stored["baked"]["delta_scale"] != stored["transform"]["delta_scale"]
        stored["baked"].setdefault("scale", "inherited" if is_rescaled else "own")
    return stored


def store(owner: ID, record: Record | None) -> None:
    """Replace the owner's record; None removes it."""
    custom_properties.put(owner, KEY, None if record is None else {"version": VERSION, **record})
