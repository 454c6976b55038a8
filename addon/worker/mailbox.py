"""Orders for the worker, appended to a file. Every one arrives, in order, and neither side waits."""

import pickle
from collections.abc import Iterator
from typing import IO, Any

LENGTH = 8  # bytes


def post(file: IO[bytes], *order: Any) -> None:
    message = pickle.dumps(order)
    file.write(len(message).to_bytes(LENGTH, "little") + message)
    file.flush()


def collect(file: IO[bytes]) -> Iterator[tuple]:
    """Those that have been written in full since the last call."""
    while True:
        start, prefix = file.tell(), file.read(LENGTH)
        length = int.from_bytes(prefix, "little")
        if len(prefix) < LENGTH or len(message := file.read(length)) < length:
            file.seek(start)
            return
        yield pickle.loads(message)
