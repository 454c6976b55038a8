"""Python's side of a driver's `ask`."""

from __future__ import annotations

import ctypes
from collections.abc import Generator

from .decorators import CALLBACKS
from .records import I64, Flag, Record
from .tables import Tables


class Request(Record):
    address: I64  # of the function to call, with a callback's number
    argument: I64
    result: I64
    is_pending: Flag  # if it stays so, its callback has failed, and the tables may be half grown


class Callbacks:
    """Serves the `request` of some tables. What a callback raises cannot pass through a kernel, so it waits here."""

    def __init__(self, tables: Tables) -> None:
        self.errors: list[BaseException] = []
        server = _serve(tables, self.errors)
        next(server)
        self._function = ctypes.CFUNCTYPE(None, ctypes.c_int64)(server.send)
        self.address = ctypes.cast(self._function, ctypes.c_void_p).value


def _serve(tables: Tables, errors: list[BaseException]) -> Generator[None, int, None]:
    """A generator resumes inside its `try`. A function would meet a pending Ctrl-C before it, and lose that."""
    request = tables.head["request"]
    while True:
        try:
            while True:
                function = CALLBACKS[(yield)]
                arguments = (tables, int(request["argument"]))[: function.__code__.co_argcount]
                request["result"], request["is_pending"] = function(*arguments) or 0, False
        except GeneratorExit:
            raise
        except BaseException as error:  # noqa: BLE001
            errors.append(error)
