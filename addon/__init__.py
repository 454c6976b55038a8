"""Physcore for Blender: bakes a scene's own rigid body settings to keyframes.

Nothing here imports bpy until it is asked to, so that `physcore-bake` can explain a missing one.
"""

import atexit
from pathlib import Path

__all__ = ["register", "unregister"]

_commands: list[object] = []


def register() -> None:
    import bpy

    from . import ui
    from .features.preview import session
    from .worker import dlls

    dlls.search_in(dlls.folders(Path(bpy.utils.resource_path("LOCAL")).parent))
    ui.register()
    session.register()
    _commands.append(bpy.utils.register_cli_command("physcore_bake", _bake_command))
    if not bpy.app.binary_path:  # the bpy 4.5 wheel hangs or crashes at exit over anything left registered
        atexit.register(unregister)
    if not bpy.app.background:  # no viewport to draw in or to move things in
        from . import overlays
        from .ui import changes, start_poses

        overlays.register()
        changes.register()
        start_poses.register()


def unregister() -> None:
    import bpy

    from . import overlays, ui
    from .features.preview import session
    from .ui import changes, running, start_poses

    atexit.unregister(unregister)
    running.end("the add-on was disabled")
    session.unregister()
    start_poses.unregister()
    changes.unregister()
    overlays.unregister()
    while _commands:
        bpy.utils.unregister_cli_command(_commands.pop())
    ui.unregister()


def _bake_command(arguments: list[str]) -> int:
    import bpy

    from .cli import run

    return run("physcore_bake", arguments, bpy.data.filepath)
