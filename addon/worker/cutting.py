"""Cutting meshes into shards."""

from collections.abc import Iterator
from typing import Any

import physcore as pc

from .progress import ProgressCallback


def cut(progress: ProgressCallback, meshes: list[tuple[str, dict[str, Any]]]) -> Iterator[list[pc.Shard]]:
    """Each is an object's name, and the arguments of `pc.fracture`."""
    for place, (name, arguments) in enumerate(meshes):

        def report(done: int, total: int, place: int = place) -> None:
            progress((place + done / total) / len(meshes))

        try:
            yield pc.fracture(**arguments, progress=report)
        except pc.PhyscoreError as error:
            raise type(error)(f"Cannot fracture '{name}': {str(error).removeprefix('fracture: ')}") from error
