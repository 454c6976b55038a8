"""A scene as a scene file that simulates to the same bits as its bake."""

from bpy.types import Context

import physcore as pc

from ..bake.baking import with_bake_aside
from ..bake.read.world import read_world
from ..common.errors import BakeError
from ..common.slices import finish, labelled


def export_scene(context: Context, path: str) -> list[str]:
    """The scene as its author set it up, whether or not it is baked now. Returns warnings."""
    reading = finish(with_bake_aside(context.scene, labelled(read_world(context), "Reading the scene")))
    try:
        reading.world.frames, reading.world.fps = reading.frames, reading.rates
        pc.save(reading.world, path)
    except pc.PhyscoreError as error:
        raise BakeError(str(error)) from error
    return reading.warnings
