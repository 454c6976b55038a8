"""The decorators that compile: `@kernel` for what Python calls, `@inline` and `@routine` for what kernels call."""

from __future__ import annotations

import ctypes
import inspect
import pickle
import sys
import typing
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar, cast

import llvmlite
import numba
from numba.core.ccallback import CFunc
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from . import cache
from .access import CHECK_BOUNDS, RecordType
from .records import Struct

F = TypeVar("F", bound=Callable[..., Any])
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_rewrites": True}
SCALARS = {
    int: (numba.int64, ctypes.c_int64),
    float: (numba.float64, ctypes.c_double),
    type(None): (numba.void, None),
}


def inline(function: F) -> F:
    """A helper, compiled into each kernel that calls it."""
    return cast(F, numba.njit(function, forceinline=True, no_cfunc_wrapper=True, **OPTIONS))


def routine(function: F) -> F:
    """A large helper that is called from several places, and so kept out of line."""
    return cast(F, numba.njit(function, no_cfunc_wrapper=True, **OPTIONS))


def _types(hint: Any) -> tuple[Any, Any]:
    """An annotation's type for numba and for ctypes. Records are passed by address."""
    return SCALARS.get(hint) or (RecordType(Struct(hint)), ctypes.c_void_p)


class kernel:
    """A function with the one signature that its annotations give. It runs without the GIL and allocates nothing.

    It is compiled, or loaded from the cache, on first use.
    """

    registry: typing.ClassVar[list[kernel]] = []
    loading_seconds: typing.ClassVar[float] = 0.0  # for all of them, so that timings can leave it out

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        hints = typing.get_type_hints(function)
        self._result = _types(hints.pop("return"))
        self._arguments = [_types(hint) for hint in hints.values()]
        self._path = Path(inspect.getfile(function))
        self._stored: bytes | None = None  # read from the cache, and not yet loaded
        self._code: tuple[str, Any] | None = None
        self.registry.append(self)

    def __call__(self, *arguments: float) -> Any:
        return self._entry(*arguments)

    @cached_property
    def _entry(self) -> Callable[..., Any]:
        return ctypes.CFUNCTYPE(self._result[1], *(kinds[1] for kinds in self._arguments))(self.address)

    @cached_property
    def address(self) -> int:
        return self.load()

    @cached_property
    def file_name(self) -> str:
        versions = numba.__version__, llvmlite.__version__, sys.version_info[:2]
        processor = cpu_target.target_context.codegen().magic_tuple()
        return f"{self.function.__name__}-{cache.key(self._path, versions, processor, CHECK_BOUNDS)}.kernel"

    @property
    def source_size(self) -> int:
        """Of all that it may use, as a guess at how long it takes to compile."""
        return sum(map(len, cache.sources(self._path)))

    @property
    def is_compiled(self) -> bool:
        if self._code is None and self._stored is None:
            self._stored = cache.load(self.file_name)
        return self._code is not None or self._stored is not None

    def adopt(self, stored: bytes) -> None:
        """Take what another process has compiled."""
        self._stored = stored
        cache.save(self.file_name, stored)

    def load(self) -> int:
        """Make the machine code ready, and return its address."""
        with global_compiler_lock, self.untimed():
            if not self.is_compiled:
                self._code = symbol, library = self._compile()
                cache.save(self.file_name, pickle.dumps((symbol, library.serialize_using_object_code())))
            if self._code is None:
                symbol, code = pickle.loads(self._stored or b"")
                self._code, self._stored = (symbol, cpu_target.target_context.codegen().unserialize_library(code)), None
            symbol, library = self._code
            return int(library.get_pointer_to_function(symbol))

    @classmethod
    @contextmanager
    def untimed(cls) -> Iterator[None]:
        before, start = cls.loading_seconds, perf_counter()
        yield
        cls.loading_seconds = before + perf_counter() - start

    def _compile(self) -> tuple[str, Any]:
        signature = tuple(kinds[0] for kinds in self._arguments), self._result[0]
        compiled = CFunc(self.function, signature, locals={}, options=dict(OPTIONS))
        compiled.compile()
        return compiled.native_name, compiled._library
