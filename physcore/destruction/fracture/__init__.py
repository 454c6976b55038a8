"""Breaking a closed mesh into Voronoi cells."""

from .shards import Shard, fracture

__all__ = ["Shard", "fracture"]
