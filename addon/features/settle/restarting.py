"""A frame of a bake as the new start."""

from bpy.types import Context

from ...bake import baking
from ...bake.read.conventions import own_settings
from ...bake.read.instance_tree import instancers
from ...bake.read.members import is_dynamic_body
from ...bake.read.poses import pose_of
from ...bake.read.rigs import rigs
from ...bake.read.soft_bodies import soft_objects
from ...bake.read.warnings import Warnings
from ...bake.record import summary_of
from ...bake.restore.originals import baked_objects
from ...bake.start_poses import rigid_matrix, set_start_poses
from ...common.errors import BakeError


def start_from_frame(context: Context) -> list[str]:
    """Clears the bake, and leaves the playhead on the starting frame. Returns warnings."""
    scene, depsgraph = context.scene, context.evaluated_depsgraph_get()
    if (summary := summary_of(scene)) is None or scene.rigidbody_world is None:
        raise BakeError("There is no bake to take a frame from. Bake first.")
    poses = {obj: rigid_matrix(pose_of(obj, depsgraph)) for obj in baked_objects(scene) if obj.rigid_body}
    notes, warnings = baking.clear(scene), Warnings()
    scene.frame_set(summary.frame_start)
    warnings.add(
        "Left at their old start, as they are Animated there", (obj for obj in poses if not is_dynamic_body(obj))
    )
    warnings.add("Instances go back to where their object puts them", instancers(scene))
    warnings.add("Soft bodies go back to the shape of their mesh", soft_objects(scene))
    warnings.add("Armatures go back to their animation", rigs(scene))
    free = {obj: pose for obj, pose in poses.items() if is_dynamic_body(obj)}
    thrown = (obj for obj in free if any((*own_settings(obj).linear_velocity, *own_settings(obj).angular_velocity)))
    warnings.add("They will be thrown again, unless you clear their start velocity", thrown)
    return notes + set_start_poses(context, summary.frame_start, free) + warnings.lines()
