"""Shortening long lists in messages."""

from collections.abc import Sequence
from typing import Any, TypeVar

T = TypeVar("T")
NAMES_SHOWN = 5


def list_names(names: Sequence[str]) -> str:
    shown, others = ", ".join(names[:NAMES_SHOWN]), len(names) - NAMES_SHOWN
    return f"{shown} and {others:,} more" if others > 0 else shown


def name_objects(cause: str, objects: Sequence[Any]) -> list[str]:
    """One warning about the objects, or none if there are none."""
    return [f"{cause}: {list_names([obj.name for obj in objects])}"] if objects else []


def split_overflow(rows: Sequence[T], limit: int) -> tuple[Sequence[T], Sequence[T]]:
    """The rows to show, and those that must be folded into one more row to stay within the limit."""
    shown = len(rows) if len(rows) <= limit else limit - 1
    return rows[:shown], rows[shown:]


def overflow_text(rows: Sequence[Any]) -> str:
    return f"{rows[0].text}; and {len(rows) - 1:,} more"
