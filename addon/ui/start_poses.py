"""Keeps a baked object where the artist puts it on the starting frame. Blender would forget, as it has keys."""

from bpy.app import handlers
from bpy.types import Depsgraph, Object, Scene

from ..bake import record
from ..blender.marks import is_locked
from . import running


@handlers.persistent
def _on_edit(scene: Scene, depsgraph: Depsgraph) -> None:
    if running.current or record.PREVIEW_KEY in scene or not record.is_readable(scene) or depsgraph.mode != "VIEWPORT":
        return
    if scene.frame_current_final > scene[record.KEY]["frame_start"]:
        return
    moved = [update.id.original for update in depsgraph.updates if update.is_updated_transform]
    for obj in moved:
        if (
            isinstance(obj, Object)
            and record.is_readable(obj)
            and not record.is_rig(obj)
            and obj.library is None
            and obj.visible_get()
            and not is_locked(obj)
        ):
            from ..bake.restore.start_pose import hold_start_pose

            hold_start_pose(obj, scene.frame_current_final)


def register() -> None:
    handlers.depsgraph_update_post.append(_on_edit)


def unregister() -> None:
    if _on_edit in handlers.depsgraph_update_post:
        handlers.depsgraph_update_post.remove(_on_edit)
