"""Linked lists as plain orders, and back. A file holds only orders, of which any makes a sound list.

An edge is one end of a pair or a joint, 2 * row + side, and -1 ends a list. Format 1 is read through these too.
"""

from __future__ import annotations

import numpy as np

from ...common.arrays import Ints


def places_in(listed: Ints, count: int) -> Ints:
    """The place in a list of each number under `count`, or -1."""
    places = np.full(count, -1)
    places[listed] = np.arange(len(listed))
    return places


def in_order(chosen: Ints, places: Ints) -> Ints:
    return chosen[np.argsort(places[chosen], kind="stable")]


def edge_ranks(previous: Ints, rows: Ints) -> Ints:
    """How many edges come before each of those of `rows`, by pointer jumping (Wyllie's list ranking)."""
    links = np.full(previous.shape, -1)
    links[rows] = previous[rows]
    links = links.ravel()
    ranks = (links >= 0).astype(np.int64)
    for _ in range(len(links).bit_length()):
        going = np.flatnonzero(links >= 0)
        ranks[going], links[going] = ranks[going] + ranks[links[going]], links[links[going]]
    return ranks.reshape(-1, 2)[rows]


def linked_edges(rows: Ints, bodies: Ints, ranks: Ints, body_count: int) -> tuple[Ints, Ints, Ints]:
    """The next and the previous edge for both ends of each row, and each body's first edge."""
    order = np.lexsort((ranks.ravel(), bodies.ravel()))
    edges, owners = (2 * rows[:, None] + np.arange(2)).ravel()[order], bodies.ravel()[order]
    following, previous, firsts = np.full(len(edges), -1), np.full(len(edges), -1), np.full(body_count, -1)
    inner = np.flatnonzero(owners[1:] == owners[:-1])
    following[order[inner]], previous[order[inner + 1]] = edges[inner + 1], edges[inner]
    listed, starts = np.unique(owners, return_index=True)
    firsts[listed] = edges[starts]
    return following.reshape(-1, 2), previous.reshape(-1, 2), firsts


def chained(firsts: Ints, following: Ints) -> tuple[Ints, Ints]:
    """The rows of singly linked lists, one list after another, and which list each is in."""
    rows, owners, total = [firsts[firsts >= 0]], [np.flatnonzero(firsts >= 0)], 0
    while len(rows[-1]):
        if (total := total + len(rows[-1])) > len(following):
            raise ValueError("its lists overlap")
        later = following[rows[-1]]
        rows.append(later[later >= 0])
        owners.append(owners[-1][later >= 0])
    order = np.argsort(np.concatenate(owners), kind="stable")
    return np.concatenate(rows)[order], np.concatenate(owners)[order]
