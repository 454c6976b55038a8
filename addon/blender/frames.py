"""Moving the playhead."""

from bpy.types import Scene


def show_frame(scene: Scene, frame: float) -> None:
    """Go to a frame as keys count it, which differs from the playhead's number under Time Stretching."""
    shown, part = divmod(frame * scene.render.frame_map_new, scene.render.frame_map_old)
    scene.frame_set(int(shown), subframe=part / scene.render.frame_map_old)
