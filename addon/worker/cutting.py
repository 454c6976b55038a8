"""Cutting meshes into shards."""

from collections.abc import Iterator
from typing import Any

import physcore as pc

from .progress import ProgressCallback


def cut(
    progress: ProgressCallback, meshes: list[tuple[str, dict[str, Any], bool]]
) -> Iterator[tuple[list[pc.Shard], pc.Skin | None]]:
    """Each is an object's name, the arguments of `pc.fracture`, and whether it gets a skin."""
    for place, (name, arguments, has_skin) in enumerate(meshes):

        def report(done: int, total: int, place: int = place) -> None:
            progress((place + done / total) / len(meshes))

        try:
            shards = pc.fracture(**arguments, progress=report)
            yield shards, pc.Skin(shards) if has_skin else None
        except pc.PhyscoreError as error:
            raise type(error)(f"Cannot fracture '{name}': {str(error).removeprefix('fracture: ')}") from error
