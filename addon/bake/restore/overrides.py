"""What a library override had not overridden before its bake comes from the library as it is at Clear."""

from bpy.types import ID, Object, Scene

from .. import record
from ..record import Record
from ..write import state
from .start_pose import rotation_of

Overrides = dict[tuple[Object | None, ID | None], Object]  # by what each overrides, and by the root of its hierarchy
GROUPS = {"playback": ("playback",), "parent": ("parenting", "parent_inverse")}  # of a state's entries


def overrides_in(scene: Scene) -> Overrides:
    found = (obj for obj in scene.objects if obj.override_library)
    return {(obj.override_library.reference, obj.override_library.hierarchy_root): obj for obj in found}


def inherited(obj: Object, original: Record) -> str:
    """The names of those GROUPS and transform channels, with spaces between."""
    library, own = _library_state(obj), dict(original)
    if (parent := own.get("parenting", {}).get("parent")) and parent.override_library:
        own["parenting"] = own["parenting"] | {"parent": parent.override_library.reference}
    groups = [group for group, names in GROUPS.items() if all(own.get(name) == library.get(name) for name in names)]
    channels = [name for name, value in own.get("transform", {}).items() if value == library["transform"][name]]
    return " ".join(groups + channels if "transform" in own else {*groups} & {"playback"})


def refreshed(obj: Object, original: Record, overrides: Overrides) -> Record:
    """An override's record, with its library's present values and with the override of its parent."""
    library, kept = _library_state(obj), original["baked"].get("inherited", "").split()
    names = {name for group in kept for name in GROUPS.get(group, ())}
    if "parent_inverse" in original["baked"]:  # the parent has stayed, so Blender has followed the library
        names -= {"parenting"} if "parenting" in library else {"parenting", "parent_inverse"}
    original = {name: value for name, value in original.items() if name not in names}
    original |= {name: library[name] for name in names if name in library}
    for name in original.get("transform", {}).keys() & kept:
        original["transform"][name] = library["transform"][name]
    parenting, root = original.get("parenting", {}), obj.override_library.hierarchy_root
    parent = overrides.get((parenting.get("parent"), root))
    return original | {"parenting": parenting | {"parent": parent}} if parent else original


def _library_state(obj: Object) -> Record:
    reference = obj.override_library.reference
    return record.load(reference) or state.capture(reference)


def keep_rotation(obj: Object) -> None:
    """On opening a file, Blender makes an override's rotation from the channels of its library's mode."""
    if obj.override_library.reference.rotation_mode == "QUATERNION" != obj.rotation_mode:
        obj.rotation_quaternion = rotation_of(obj)
