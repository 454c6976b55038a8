"""What marks a function for the compiler: `@kernel` for what Python calls, and the rest for what kernels call."""

from __future__ import annotations

import ctypes
import importlib
import pkgutil
import typing
import zlib
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from . import library

F = TypeVar("F", bound=Callable[..., Any])
C_TYPES: dict[type, Any] = {int: ctypes.c_int64, float: ctypes.c_double, type(None): None}  # or else an address

INLINES: list[Callable[..., Any]] = []
ROUTINES: list[Callable[..., Any]] = []
FORMULAS: list[Callable[..., Any]] = []
CALLBACKS: dict[int, Callable[..., Any]] = {}


def inline(function: F) -> F:
    """A helper, compiled into each kernel that calls it."""
    INLINES.append(function)
    return function


def routine(function: F) -> F:
    """A large helper that is called from several places, and so kept out of line."""
    ROUTINES.append(function)
    return function


def formula(function: F) -> F:
    """Branch-free maths. It may use operators, other formulas and `where`, but no `if` on a value."""
    FORMULAS.append(function)
    return function


def number_of(function: Callable[..., Any]) -> int:
    """A callback's, which is the same in every process."""
    return zlib.crc32(function.__name__.encode())


def callback(function: F) -> F:
    """Python that a driver may `ask` for. It takes the tables and perhaps an integer, and may return one."""
    assert number_of(function) not in CALLBACKS, f"two callbacks are called {function.__name__}"
    CALLBACKS[number_of(function)] = function
    return function


class kernel:
    """A function with the one signature that its annotations give. It runs without the GIL and allocates nothing."""

    registry: typing.ClassVar[dict[str, kernel]] = {}

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.name = function, function.__name__
        assert self.name not in self.registry, f"two kernels are called {self.name}"
        self.registry[self.name] = self

    def __call__(self, *arguments: object) -> Any:
        return self.entry(*arguments)

    @property
    def signature(self) -> list[Any]:
        """The annotations of the result, and then of the arguments."""
        hints = typing.get_type_hints(self.function)
        return [hints.pop("return"), *hints.values()]

    @cached_property
    def address(self) -> int:
        return library.address(self.name)

    @cached_property
    def entry(self) -> Callable[..., Any]:
        return ctypes.CFUNCTYPE(*(C_TYPES.get(hint, ctypes.c_void_p) for hint in self.signature))(self.address)


class driver(kernel):
    """A kernel that may `ask` for callbacks, and returns at once if one fails. Only `Stepper` calls one."""


def every_kernel() -> dict[str, kernel]:
    """By name. Most are called only by address, and nothing else imports their modules."""
    engine = __name__.rsplit(".", 2)[0]
    for package in pkgutil.iter_modules([str(library.ENGINE)], f"{engine}."):
        if not package.ispkg:
            importlib.import_module(package.name)
        elif not package.name.endswith(".compiler"):
            for module in pkgutil.walk_packages(importlib.import_module(package.name).__path__, f"{package.name}."):
                importlib.import_module(module.name)
    return kernel.registry
