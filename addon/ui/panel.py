"""The Physcore tab in the 3D viewport's sidebar."""

import textwrap

from bpy.types import Context, Panel, UILayout

from ..errors import BakeError
from ..writing.record import summary_of
from . import running

# In pixels at an interface scale of 1.
CHARACTER_WIDTH = 6
MARGINS = 85


class PHYSCORE_PT_bake(Panel):
    bl_label = "Physcore"
    bl_category = "Physcore"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"

    def draw(self, context: Context) -> None:
        layout = self.layout
        buttons = layout.row(align=True)
        buttons.scale_y = 1.5
        buttons.operator("physcore.bake", icon="PHYSICS")
        buttons.operator("physcore.clear", icon="LOOP_BACK")
        if running.current:
            draw_progress(layout, context, running.current)
        else:
            for text, icon in status(context):
                paragraph(layout, context, text, icon)
        layout.prop(context.window_manager.physcore, "show_colliders")


def draw_progress(layout: UILayout, context: Context, bake: running.RunningBake) -> None:
    if bake.progress.share is None:
        paragraph(layout, context, str(bake), "TIME")
    else:
        layout.progress(text=str(bake), factor=bake.progress.share)
    paragraph(layout, context, ", ".join(filter(None, (bake.time_left(), "Esc to cancel"))), "CANCEL")


def status(context: Context) -> list[tuple[str, str]]:
    """Messages about the scene's bake, each with its icon."""
    scene = context.scene
    try:
        summary = summary_of(scene)
    except BakeError as error:
        return [(str(error), "ERROR")]
    if summary:
        return [(str(summary), "CHECKMARK"), *((warning, "ERROR") for warning in summary.warnings)]
    if scene.rigidbody_world is None:
        return [("Add bodies with Object > Rigid Body", "INFO")]
    return [("Not baked", "INFO")]


def paragraph(layout: UILayout, context: Context, text: str, icon: str) -> None:
    """A label that wraps, which Blender's do not."""
    width = context.region.width / context.preferences.system.ui_scale - MARGINS
    column = layout.column(align=True)
    for number, line in enumerate(textwrap.wrap(text, max(int(width / CHARACTER_WIDTH), 12))):
        column.label(text=line, icon="BLANK1" if number else icon)
