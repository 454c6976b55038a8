"""Quantities as people read them."""

from __future__ import annotations

PREFIXES = ((1e9, "G"), (1e6, "M"), (1e3, "k"), (1.0, ""), (1e-3, "m"), (1e-6, "µ"))


def quantity(value: float, unit: str) -> str:
    """Three figures and a prefix, such as 3.25 mm."""
    rounded = float(f"{value:.3g}")
    factor, prefix = next((entry for entry in PREFIXES if abs(rounded) >= entry[0]), PREFIXES[-1])
    return f"{rounded / factor:.3g} {prefix}{unit}" if rounded else f"0 {unit}"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {plural or noun + 's'}"
