"""A scene as a scene file that simulates to the same bits as its bake."""

from bpy.types import Context

import physcore as pc

from ..bake.baking import without_bake
from ..bake.read.world import read_world
from ..common.errors import engine_errors
from ..common.slices import finish


def export_scene(context: Context, path: str) -> list[str]:
    """The scene as its author set it up, whether or not it is baked now. Returns warnings."""
    reading = finish(without_bake(context.scene, read_world(context)))
    with engine_errors():
        reading.world.frames, reading.world.fps = reading.frames, reading.rates
        pc.save(reading.world, path)
    return reading.warnings + ["The Loop is not in the file: call `looped` on its recording"] * bool(reading.loop)
