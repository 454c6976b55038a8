"""Inspections as bytes, with no pickles: a line of JSON, then the rows of each array."""

import dataclasses
import json
from functools import cache
from typing import IO, NamedTuple

import numpy as np

import physcore as pc

ARRAYS = (
    "bodies",
    "colliders",
    "contacts",
    "hits",
    "joints",
    "bonds",
    "areas",
    "vertices",
    "particles",
    "goals",
    "cues",
)
OVERHEAD = 2048  # bytes of JSON, at most


class Unpacked(NamedTuple):
    inspection: pc.debug.Inspection
    left_out: int  # contact points, that did not fit


def layout() -> str:
    """Differs between versions that cannot read each other's bytes."""
    return str([[field.name for field in dataclasses.fields(pc.Statistics)], *_row_types().values()])


@cache
def _row_types() -> dict[str, np.dtype]:
    empty = vars(pc.World().inspect())
    return {name: np.dtype((empty[name].dtype, empty[name].shape[1:])) for name in ARRAYS}


def base_size(inspection: pc.debug.Inspection) -> int:
    """Without its contacts and hits."""
    return OVERHEAD + sum(getattr(inspection, name).nbytes for name in ARRAYS if name not in ("contacts", "hits"))


def pack(inspection: pc.debug.Inspection, budget: int) -> bytes:
    """In at most `budget` bytes, which must be over its `base_size`."""
    rows = (budget - base_size(inspection)) // inspection.contacts.itemsize
    hits = _most_significant(inspection.hits, max(rows // 4, rows - len(inspection.contacts)))
    kept = dataclasses.replace(inspection, contacts=_most_significant(inspection.contacts, rows - len(hits)), hits=hits)
    statistics = vars(inspection.statistics) | {"substeps": list(inspection.statistics.substeps.items())}
    arrays = [getattr(kept, name) for name in ARRAYS]
    left_out = len(inspection.contacts) - len(kept.contacts)
    header = [list(map(len, arrays)), inspection.time, inspection.timestep, statistics, left_out]
    return b"".join([json.dumps(header).encode(), b"\n", *(array.tobytes() for array in arrays)])


def _most_significant(contacts: np.ndarray, count: int) -> np.ndarray:
    """The deepest and the hardest, in equal parts."""
    if len(contacts) <= count:
        return contacts
    scores = np.square(contacts["impulse"]).sum(axis=1)
    scores[np.argpartition(contacts["separation"], count // 2)[: count // 2]] = np.inf
    return contacts[np.sort(np.argpartition(-scores, count)[:count])]


def unpack(file: IO[bytes], outlines: pc.debug.Outlines) -> Unpacked:
    lengths, time, timestep, counts, left_out = json.loads(file.readline())
    statistics = pc.Statistics(**counts | {"substeps": dict(counts["substeps"])})
    arrays = {name: _rows(file, name, length) for name, length in zip(ARRAYS, lengths, strict=True)}
    inspection = pc.debug.Inspection(time=time, timestep=timestep, outlines=outlines, statistics=statistics, **arrays)
    return Unpacked(inspection, left_out)


def unpack_centers(file: IO[bytes]) -> np.ndarray:
    return _rows(file, "bodies", json.loads(file.readline())[0][0])["center"].copy()


def _rows(file: IO[bytes], name: str, length: int) -> np.ndarray:
    return np.frombuffer(file.read(length * _row_types()[name].itemsize), _row_types()[name], length)


def save_outlines(file: IO[bytes], outlines: pc.debug.Outlines) -> None:
    for field in dataclasses.fields(outlines):
        np.save(file, getattr(outlines, field.name), allow_pickle=False)


def load_outlines(file: IO[bytes]) -> pc.debug.Outlines:
    return pc.debug.Outlines(**{field.name: np.load(file) for field in dataclasses.fields(pc.debug.Outlines)})
