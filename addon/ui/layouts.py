"""Pieces that several panels use."""

import textwrap
from typing import Any

import bpy
from bpy.props import BoolVectorProperty, FloatProperty
from bpy.types import Context, Object, PropertyGroup, UILayout

NOT_ANIMATABLE: set[str] = set()  # options of a property that takes no keys
REGION_SHAPES = [
    ("BOX", "Box", "The box around the mesh, or of the empty's display size", 0),
    ("SPHERE", "Sphere", "The sphere that fits that box", 1),
    ("CONVEX_HULL", "Convex Hull", "The hull of the mesh", 2),
]

# In pixels at an interface scale of 1.
CHARACTER_WIDTH = 6
MARGINS = 85


class Tab:
    """A panel in the sidebar's Physcore tab."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Physcore"
    layout: UILayout

    def form(self) -> UILayout:
        self.layout.use_property_split = True
        return self.layout.column()


class Section(Tab):
    """Settings that a first bake can do without."""

    bl_parent_id = "PHYSCORE_PT_more"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012


class Tool(Section):
    bl_parent_id = "PHYSCORE_PT_tools"


def paragraph(layout: UILayout, context: Context, text: str, icon: str) -> None:
    """A label that wraps, which Blender's do not."""
    width = context.region.width / context.preferences.system.ui_scale - MARGINS
    column = layout.column(align=True)
    column.scale_y = 0.85
    for number, line in enumerate(textwrap.wrap(text, max(int(width / CHARACTER_WIDTH), 12))):
        column.label(text=line, icon="BLANK1" if number else icon)


def switched(layout: UILayout, settings: Any, switch: str, *names: str) -> None:
    """A tick box, and the settings that it brings with it."""
    layout.prop(settings, switch)
    for name in names if getattr(settings, switch) else ():
        layout.prop(settings, name)


def factor_property(name: str, description: str, default: float, **more: Any) -> Any:
    return FloatProperty(name=name, description=description, default=default, min=0, max=1, subtype="FACTOR", **more)


def collision_collections() -> Any:
    """As a rigid body has them."""
    return BoolVectorProperty(
        name="Collections", size=20, default=[True] + [False] * 19, subtype="LAYER", options=NOT_ANIMATABLE
    )


def add_world(settings: PropertyGroup, context: Context) -> None:
    """When they are ticked, as Blender does for a scene's first rigid body."""
    if settings.use and context.scene.rigidbody_world is None and bpy.ops.rigidbody.world_add.poll():
        bpy.ops.rigidbody.world_add()


def select_only(context: Context, objects: list[Object]) -> list[str]:
    """Returns a warning if some cannot be selected."""
    in_layer = set(context.view_layer.objects)
    for obj in context.selected_objects:
        obj.select_set(False)
    for obj in objects:
        if obj in in_layer:
            obj.select_set(True)
    selected = [obj for obj in objects if obj in in_layer and obj.select_get()]
    if selected and context.mode == "OBJECT":
        context.view_layer.objects.active = selected[0]
    missed = len(objects) - len(selected)
    return [f"Hidden or not selectable, so not selected: {missed:,} of {len(objects):,}"] if missed else []
