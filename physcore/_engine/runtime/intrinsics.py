"""What kernels can do and Python cannot. These are only the signatures: `compiler/` gives each its meaning."""

from __future__ import annotations

from typing import TypeVar

from .records import Atomic, Span

T = TypeVar("T")


def part(span: Span[T], first: int, count: int) -> Span[T]:
    """`count` elements of a span, from `first`."""
    raise NotImplementedError


def at_byte(span: Span[T], offset: int) -> T:
    """For elements that are packed closer than their full size, because their ends go unused."""
    raise NotImplementedError


def prefetch(span: Span[T], index: int) -> None:
    """Start loading an element into the cache. Any index is safe."""
    raise NotImplementedError


def prefetch_bytes(span: Span[T], index: int, begin: int, end: int) -> None:
    """The same for a part of a large element."""
    raise NotImplementedError


def gather(table: Span[T], which: Span[int] | int) -> T:
    """A wide copy of eight records, given their indices or the first of a run. It lives until the caller returns."""
    raise NotImplementedError


def scatter(table: Span[T], which: Span[int] | int, wide: T, first_writable: int) -> None:
    """Undo `gather`, leaving the records before `first_writable` alone."""
    raise NotImplementedError


def scatter_front(table: Span[T], which: Span[int] | int, wide: T, first_writable: int) -> None:
    """The same for only the first four floats of each."""
    raise NotImplementedError


def bits(lanes: bool) -> int:
    """A mask as an integer, with lane 0 in its lowest bit."""
    raise NotImplementedError


def lowest_bit(number: int) -> int:
    """The position of the lowest set bit, or 64 if there is none."""
    raise NotImplementedError


def highest_bit(number: int) -> int:
    """The position of the highest set bit, or -1 if there is none."""
    raise NotImplementedError


def only_lane(lane: int) -> bool:
    """The mask that is true in one lane."""
    raise NotImplementedError


def lane_of(wide: T, lane: int) -> T:
    """One of a wide record's eight, in place, with floats for its fields."""
    raise NotImplementedError


def fetch_add(atomic: Atomic, amount: int) -> int:
    """Add, and return the value from before."""
    raise NotImplementedError


def acquire(atomic: Atomic) -> int:
    """An atomic load, which sees all that was written before the matching `release`."""
    raise NotImplementedError


def release(atomic: Atomic, value: int) -> None:
    """An atomic store."""
    raise NotImplementedError


def pause() -> None:
    """Tell the processor that this is a waiting loop."""
    raise NotImplementedError


def call(address: int, *arguments: object) -> None:
    """Call a kernel by its address, so that the caller is compiled without it."""
    raise NotImplementedError


def address_of(function: object) -> int:
    """A kernel's."""
    raise NotImplementedError


def clock() -> float:
    """Seconds from some start."""
    raise NotImplementedError


def abandon_unless(condition: bool) -> None:
    """Return from the whole driver, as an exception would."""
    raise NotImplementedError
