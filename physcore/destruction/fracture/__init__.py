"""Breaking a mesh into pieces."""

from .shards import Shard, fracture
from .skin import Skin

__all__ = ["Shard", "Skin", "fracture"]
