"""What lasts only while Blender is open, and the panel of overlays."""

# mypy: disable-error-code="valid-type"

from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context, Panel, PropertyGroup

from ..blender.redrawing import redraw
from .fracture import PhyscoreFracture
from .layouts import Tool
from .properties import PhyscoreObject, PhyscoreScene

# Each layer of physcore's drawings, which `show_LAYER` switches on, with its label and tooltip.
OVERLAYS = {
    "colliders": (
        "Colliders",
        "The shape each body collides with: green if simulated, yellow if animated, blue if still",
    ),
    "bounds": ("Bounds", "The padded box in which each collider looks for neighbours"),
    "contacts": ("Contacts", "Where bodies touch, and the normal there"),
    "penetration": (
        "Penetration",
        "Where bodies overlap, and how deep. Before a bake, the overlaps that they start with",
    ),
    "impulses": ("Impulses", "How hard each contact pushes: orange while it lasts, pink for a new hit"),
    "velocities": ("Velocities", "A tenth of a second of travel in blue, and the axis of spin in violet"),
    "centers": ("Mass Centers", "The point that each simulated body balances and turns about"),
    "sleep": ("Sleep", "Bodies that are asleep or waiting, in violet"),
    "islands": ("Islands", "Bodies that are solved together, in one colour"),
    "effort": (
        "Effort",
        "A box around each awake island, from blue to yellow by its substeps, or red if it needs more",
    ),
    "joints": ("Joints", "Frames, limits and load: blue for none, and red for about to break"),
    "bonds": ("Bonds", "Glue between pieces, and its load: blue for none, and red for about to break"),
    "soft_bodies": ("Soft Bodies", "Their edges, from blue at rest to red when half as long again, and their pins"),
    "areas": ("Areas", "Regions with their own gravity or damping"),
    "goals": ("Goals", "A line from each body that follows to where it is pulled"),
    "cues": ("Cues", "Emitters in green, triggers in pink, and the reach of blasts in orange"),
    "trails": ("Trails", "Where each body has just been"),
    "statistics": ("Statistics", "Counts, and the time that each stage took"),
}


def _redraw(view: PropertyGroup, context: Context) -> None:
    redraw()


class PhyscoreProblem(PropertyGroup):
    """A row of Check's result."""

    topic: StringProperty()
    text: StringProperty()
    fix: StringProperty()
    object_ids: StringProperty()  # session_uids, which outlive Undo and renaming


class PhyscoreView(PropertyGroup):
    selected_only: BoolProperty(name="Selected Only", description="Only for the selected objects", update=_redraw)
    trail_length: IntProperty(name="Trail Frames", default=12, min=1, max=250, update=_redraw)
    fracture: PointerProperty(type=PhyscoreFracture)
    problems: CollectionProperty(type=PhyscoreProblem)
    checked_scene: IntProperty(options={"HIDDEN"})  # its session_uid
    has_fixed: BoolProperty(options={"HIDDEN"})
    object_defaults: PointerProperty(type=PhyscoreObject, options={"HIDDEN"})
    scene_defaults: PointerProperty(type=PhyscoreScene, options={"HIDDEN"})

    def layers(self) -> tuple[str, ...]:
        return tuple(layer for layer in OVERLAYS if getattr(self, f"show_{layer}"))


PhyscoreView.__annotations__ |= {
    f"show_{layer}": BoolProperty(name=name, description=tip, update=_redraw) for layer, (name, tip) in OVERLAYS.items()
}


class PHYSCORE_PT_overlays(Tool, Panel):
    bl_label = "Overlays"

    def draw(self, context: Context) -> None:
        layout, view = self.layout, context.window_manager.physcore
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for layer in OVERLAYS:
            grid.prop(view, f"show_{layer}", toggle=True)
        layout.prop(view, "selected_only")
        if view.show_trails:
            layout.prop(view, "trail_length")
        if view.layers() and not context.space_data.overlay.show_overlays:
            layout.prop(context.space_data.overlay, "show_overlays", text="Viewport Overlays Are Off", icon="ERROR")
