"""Grouping without a Python loop: runs, ranges, duplicates and connected components."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from ..common.arrays import Flags, Floats, Ints

T = TypeVar("T")
MIX = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio


def run_starts(ordered: Ints) -> Ints:
    """Where each run of equal values begins."""
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(is_first)


def least_in_runs(values: Floats, firsts: Ints, runs: Ints) -> Ints:
    """The place of the least value in each run, given where the runs begin and which one each value is in."""
    ties = np.flatnonzero(values == np.minimum.reduceat(values, firsts)[runs])
    return ties[run_starts(runs[ties])]


def greatest(values: Floats, groups: Ints) -> Ints:
    """The place of the greatest value in each group that has any."""
    order = np.argsort(groups, kind="stable")
    firsts = run_starts(groups[order])
    runs = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=len(order)))
    return order[least_in_runs(-values[order], firsts, runs)]


def ranges(firsts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """The numbers in many ranges, one range after another, and which range each is from."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return (firsts - np.cumsum(counts) + counts)[owners] + np.arange(len(owners)), owners


def numbered(items: Sequence[T]) -> tuple[list[T], Ints]:
    """The distinct items in the order in which they first come, and which of those each item is."""
    places = {item: place for place, item in enumerate(dict.fromkeys(items))}
    return list(places), np.fromiter(map(places.__getitem__, items), np.int64, len(items))


def renumbering(is_kept: Flags) -> Ints:
    """The index of each kept item once the others are gone."""
    return np.cumsum(is_kept) - 1


def first_equal(items: Floats | Ints) -> Ints:
    """For each column of an array of numbers, the first column with the same bits."""
    bits, count = items.astype(f"{items.dtype.kind}8", copy=False).view(np.uint64), items.shape[1]
    keys, own, width = np.full(count, count, np.uint64), np.arange(count), count.bit_length()
    for row in bits:  # a hash table is several times quicker than a sort
        keys ^= row
        keys ^= keys >> np.uint64(32)
        keys *= MIX
    slots, table = (keys >> np.uint64(64 - width)).view(np.int64), np.empty(1 << width, np.int64)
    table[slots[::-1]] = own[::-1]  # the last one written stays
    found = table[slots]
    clashes = np.flatnonzero(np.logical_or.reduce([row[found] != row for row in bits]))
    if len(clashes):
        found[clashes] = clashes[first_equal(items.take(clashes, axis=1))]
    return found


def components(count: int, one: Ints, other: Ints) -> Ints:
    """Connected components, by hooking and pointer jumping: a label from 0 up for each node of a graph."""
    own = np.arange(count)
    apart = one != other
    if not apart.any():
        return own
    one, other = one[apart], other[apart]
    low, high = np.minimum(one, other), np.maximum(one, other)
    roots = own.copy()
    np.minimum.at(roots, high, low)
    while not np.array_equal(above := roots[roots], roots):
        roots = above
    labels = renumbering(roots == own)[roots]
    return components(labels.max() + 1, labels[low], labels[high])[labels]
