"""The newest of a stream of messages, from one process to another, with neither ever waiting.

Of three slots in a mapped file, one holds the newest message and one may be being read, so the writer always has a
third. Python has no atomic exchange across processes. So a reader can claim a slot just too late; a checksum tells
it so, and it keeps the message that it had.
"""

import mmap
import struct
import zlib
from pathlib import Path

NEWEST, CLAIMED = 0, 1  # bytes of the file: the first is the writer's to set, the second the reader's
START = 64
HEADER = struct.Struct("<QQI")  # of a slot: a serial number from 1 on, the length, and the checksum


class TripleBuffer:
    def __init__(self, path: Path, capacity: int | None = None) -> None:
        """Given the `capacity` of a slot in bytes, it makes the file."""
        with path.open("r+b" if capacity is None else "w+b") as file:
            if capacity is not None:
                file.truncate(START + 3 * (HEADER.size + capacity))
            self._memory = mmap.mmap(file.fileno(), 0)
        self._stride = (len(self._memory) - START) // 3
        self.capacity = self._stride - HEADER.size
        self._serial = 0  # of the last message written, or read

    def write(self, message: bytes) -> None:
        if len(message) > self.capacity:
            raise ValueError(f"a message of {len(message)} bytes does not fit in {self.capacity}")
        slot = min({0, 1, 2} - {self._memory[NEWEST], self._memory[CLAIMED]})
        self._serial += 1
        start = START + slot * self._stride
        self._memory[start + HEADER.size : start + HEADER.size + len(message)] = message
        HEADER.pack_into(self._memory, start, self._serial, len(message), zlib.crc32(message, self._serial))
        self._memory[NEWEST] = slot

    def read(self) -> bytes | None:
        """The newest message, unless it has been read before."""
        self._memory[CLAIMED] = slot = self._memory[NEWEST]
        start = START + slot * self._stride
        serial, length, checksum = HEADER.unpack_from(self._memory, start)
        if serial <= self._serial:
            return None
        message = self._memory[start + HEADER.size : start + HEADER.size + min(length, self.capacity)]
        if zlib.crc32(message, serial) != checksum:
            return None
        self._serial = serial
        return message

    def close(self) -> None:
        self._memory.close()
