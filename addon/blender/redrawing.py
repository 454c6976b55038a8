"""Asking Blender to draw again."""

import bpy


def redraw(kinds: tuple[str, ...] = ("WINDOW", "UI")) -> None:
    """Those regions of every 3D viewport."""
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if area.type == "VIEW_3D" and region.type in kinds:
                    region.tag_redraw()
