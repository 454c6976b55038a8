"""A scene as a scene file, which simulates to the same bits as its bake, or as glTF physics."""

from bpy.types import Context

import physcore as pc

from ..bake.baking import without_bake
from ..bake.read.conventions import own_settings
from ..bake.read.reading import Reading
from ..bake.read.visuals import with_visuals
from ..bake.read.world import read_world
from ..common.errors import engine_errors, engine_warnings
from ..common.slices import Work, finish


def export_scene(context: Context, path: str, has_visuals: bool = False) -> list[str]:
    """The scene as its author set it up, whether or not it is baked now. Returns warnings."""
    reading = finish(without_bake(context.scene, _read(context, has_visuals)))
    with engine_errors(), engine_warnings() as omissions:
        reading.world.frames, reading.world.fps = reading.frames, reading.rates
        reading.world.device = own_settings(context.scene).device
        pc.save(reading.world, path)
    loop = ["The Loop is not in the file: call `looped` on its recording"] * bool(reading.loop)
    return reading.warnings + omissions + loop


def _read(context: Context, has_visuals: bool) -> Work[Reading]:
    reading = yield from read_world(context)
    return (yield from with_visuals(context, reading)) if has_visuals else reading
