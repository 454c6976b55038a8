"""Sorting things into groups, without a loop over the things."""

from __future__ import annotations

import numpy as np

from ..arrays import Flags, Floats, Ints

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


def renumbering(is_kept: Flags) -> Ints:
    return np.cumsum(is_kept) - 1


def first_equal(items: Floats | Ints) -> Ints:
    """For each column of an array of 64-bit numbers, the first column with the same bits."""
    bits, keys = items.view(np.uint64), np.zeros(items.shape[1], np.uint64)
    for row in bits:  # one sort by a hash is far quicker than a sort by each row
        keys ^= row ^ (row >> np.uint64(32))
        keys *= MIX
        keys ^= keys >> np.uint64(29)
    order, own = np.argsort(keys), np.arange(len(keys))
    firsts = run_starts(keys[order].view(np.int64))
    if len(firsts) == len(keys):
        return own
    found = np.empty_like(own)
    found[order] = np.repeat(np.minimum.reduceat(order, firsts), np.diff(firsts, append=len(keys)))
    return np.where((bits.take(found, axis=1) == bits).all(axis=0), found, own)


def components(count: int, one: Ints, other: Ints) -> Ints:
    """Labels from 0 up for the nodes of a graph, equal where a chain of links joins them."""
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
