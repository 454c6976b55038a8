"""Snapshots and checkpoints that were edited, with digests and a seal that match."""

import json

import numpy as np

from physcore.formats.common import archives, npy
from physcore.formats.snapshot import snapshots

DIGESTED = ("state", "cache", "soft_events", "monitor", "tables", "survey")


class Forgery:
    def __init__(self, path):
        with np.load(path, max_header_size=1 << 18) as archive:
            self.arrays = {name: archive[name] for name in archive if name != archives.MANIFEST}
            self.manifest = json.loads(archive[archives.MANIFEST])
        self.contents = self.manifest["contents"]

    def save(self, path):
        for holder in (self.contents, self.contents.get("snapshot")):
            for folder in DIGESTED if isinstance(holder, dict) else ():
                names = [name.partition("/")[2] for name in self.arrays if name.startswith(f"{folder}/")]
                if folder in holder:
                    holder[folder] = {name: npy.digest(self.arrays[f"{folder}/{name}"]) for name in names}
        with archives.writing(path, compress=False) as archive:
            archive.manifest(self.manifest["format"], self.manifest["version"], snapshots.sealed(self.contents))
            for name, rows in self.arrays.items():
                archive.add(name, rows)
        return path


def columns_of(rows):
    """A view of every field that holds numbers, however deep."""
    return [leaf for name in rows.dtype.names for leaf in columns_of(rows[name])] if rows.dtype.names else [rows]


def corrupt(forgery, rng):
    """Mostly with values that are nearly right, since those get past the first checks."""
    names = sorted(name for name, rows in forgery.arrays.items() if "/" in name and rows.ndim and len(rows))
    weights = np.array([len(columns_of(forgery.arrays[name])) ** 0.5 for name in names])
    name = names[rng.choice(len(names), p=weights / weights.sum())]
    rows, action = forgery.arrays[name], rng.integers(12)
    if action == 0:
        forgery.arrays[name] = np.delete(rows, rng.integers(len(rows)), axis=0)
    elif action == 1:
        forgery.arrays[name] = rows[np.sort(rng.integers(len(rows), size=len(rows) + 1))]
    elif action == 2:
        forgery.arrays[name] = (rows[:0], rows[None], np.zeros(len(rows)), np.array("a"))[rng.integers(4)]
    else:
        columns = columns_of(rows)
        weights = np.array([1 if each.dtype.kind == "f" else 4 for each in columns])
        column = columns[rng.choice(len(columns), p=weights / weights.sum())]
        chosen = rng.random(column.shape) < rng.choice([0, 0.1, 1])
        chosen.flat[rng.integers(column.size)] = True
        with np.errstate(all="ignore"):
            column[chosen] = _wrong_values(column, rng)[chosen]


def _wrong_values(column, rng):
    if column.dtype.kind == "b":
        return ~column
    if rng.random() < 0.3:
        return rng.permutation(column.ravel()).reshape(column.shape)
    if column.dtype.kind == "f":
        return np.full(column.shape, rng.choice([0, -1, 1e-30, 1e6, 1e30, -1e38, np.inf, -np.inf, np.nan]))
    if rng.random() < 0.6:
        return column + rng.integers(-1, 2, column.shape)
    return np.full(column.shape, rng.choice([0, 1, 3, -1, 63, 30_000, 2**31 - 1]))
