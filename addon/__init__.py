"""Physcore for Blender: bakes a scene's own rigid body settings to keyframes.

Nothing here imports bpy until it is asked to, so that `physcore-bake` can explain a missing one.
"""

__all__ = ["register", "unregister"]


def register() -> None:
    import bpy

    from . import overlays, ui

    ui.register()
    if not bpy.app.background:  # no viewport to draw in, and bpy 4.5 crashes at exit over a handler left behind
        overlays.register()


def unregister() -> None:
    from . import overlays, ui

    overlays.unregister()
    ui.unregister()
