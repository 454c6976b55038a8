"""Making a new object stand in for another."""

from bpy.types import Collection, Object

APPEARANCE = (
    "color", "pass_index", "is_holdout", "is_shadow_catcher", "visible_camera", "visible_diffuse", "visible_glossy",
    "visible_shadow", "visible_transmission", "visible_volume_scatter",
)  # fmt: skip


def copy_appearance(source: Object, target: Object) -> None:
    """All that materials and rays can tell of an object."""
    for name in APPEARANCE:
        setattr(target, name, getattr(source, name))
    for name, value in source.items():
        if isinstance(value, int | float) or hasattr(value, "to_list"):
            target[name] = value


def is_editable(collection: Collection) -> bool:
    return collection.library is None and collection.override_library is None
