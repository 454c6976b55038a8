"""Commands for the worker, appended to a file. Every one arrives, in order, and neither side waits."""

import pickle
from collections.abc import Iterator
from typing import IO, Any

PREFIX_BYTES = 8  # bytes


def send(file: IO[bytes], *command: Any) -> None:
    message = pickle.dumps(command)
    file.write(len(message).to_bytes(PREFIX_BYTES, "little") + message)
    file.flush()


def receive(file: IO[bytes]) -> Iterator[tuple]:
    """Those that have been written in full since the last call."""
    while True:
        start, prefix = file.tell(), file.read(PREFIX_BYTES)
        length = int.from_bytes(prefix, "little")
        if len(prefix) < PREFIX_BYTES or len(message := file.read(length)) < length:
            file.seek(start)
            return
        yield pickle.loads(message)
