"""The Physcore tab in the 3D viewport's sidebar."""

from bpy.types import Context, Panel, UILayout

from ..bake.record import summary_of
from ..common.errors import BakeError
from . import running
from .layouts import paragraph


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


def draw_progress(layout: UILayout, context: Context, job: running.Job) -> None:
    if job.progress.fraction is None:
        paragraph(layout, context, str(job), "TIME")
    else:
        layout.progress(text=str(job), factor=job.progress.fraction)
    paragraph(layout, context, ", ".join(filter(None, (job.time_left(), "Esc to cancel"))), "CANCEL")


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
