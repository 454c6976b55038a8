"""Breaking a mesh into pieces."""

from .shards import Shard, fracture

__all__ = ["Shard", "fracture"]
