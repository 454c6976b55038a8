"""One adapter an engine: default solver settings, and damping off where the engine allows it.

A peer is imported only when its adapter is called, so a missing one costs one column of the table.
"""

from . import blender, box3d, jolt, physcore, rapier
from .adapter import Adapter, Unsupported

__all__ = ["ENGINES", "Unsupported"]

ENGINES: dict[str, Adapter] = {
    "physcore": physcore.start,
    "draft": physcore.start_draft,
    "high": physcore.start_high,
    "rapier": rapier.start,
    "jolt": jolt.start,
    "box3d": box3d.start,
    "blender": blender.start,
}
