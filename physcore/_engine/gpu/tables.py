"""The solver's tables on the GPU.

Bodies keep their slots. Blocks are cut into *pages* that fit the adapter's buffers, and a page of contacts has its own
manifolds in the order of its lanes, so nothing of a sleeping body is sent. Contact blocks are filled on the GPU.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from ..runtime.records import CACHE_LINE, WIDTH
from ..runtime.tables import Tables
from ..solver.contacts.blocks import BLOCK_BYTES
from ..state import COLORS, CONTACTS, JOINTS, MAX_POINTS, SUBSTEP_LEVELS, JointBlock, capacity
from .buffers import Buffer, Mirror, Read, Transfers, as_words
from .rows import Words, scatter_rows
from .wgsl.memory import WORD

MOTION = ("velocities", "free_velocities", "delta_poses")
CONTACT_CACHE = ("forces", "contact_results")
LINE_WORDS = CACHE_LINE // WORD


class Section:
    """Some tables, by their names in `State`. One that the jobs change is kept as it was sent too, to start from."""

    def __init__(self, transfers: Transfers, sent: tuple[str, ...], worked: tuple[str, ...]) -> None:
        self.sent = {name: Mirror(transfers) for name in sent}
        self.worked = {name: Buffer(transfers.gpu) for name in worked}
        self.bound: dict[str, Buffer] = self.sent | self.worked

    def _restore(self, encoder: Any, name: str, begin: int, end: int) -> None:
        """Bytes of a table that the jobs change."""
        encoder.copy_buffer_to_buffer(self.sent[name].handle, begin, self.worked[name].handle, begin, end - begin)


class Bodies(Section):
    def __init__(self, transfers: Transfers) -> None:
        super().__init__(transfers, (*MOTION, "inverse_masses", "body_forces"), MOTION)

    def send(self, tables: Tables) -> None:
        kinematic, dynamic = slots_of(tables)
        for name, mirror in self.sent.items():
            for buffer in (mirror, self.bound[name]):
                buffer.reserve(dynamic.stop * tables[name].itemsize)
            for slots in (kinematic, dynamic):
                mirror.send(as_words(tables[name][slots]), slots.start)

    def load(self, tables: Tables, encoder: Any, begin: int, end: int) -> None:
        """What `load_bodies` did on the CPU."""
        for name in MOTION:
            self._restore(encoder, name, *(WIDTH * block * tables[name].itemsize for block in (begin, end)))

    def reads(self, tables: Tables) -> list[Read]:
        tops = [(name, slots, as_words(tables[name][slots])) for name in MOTION for slots in slots_of(tables)]
        return [Read(self.worked[name], slots.start * rows.shape[1], rows) for name, slots, rows in tops]


class ContactPage(Section):
    FAMILY, BLOCK_BYTES = CONTACTS, BLOCK_BYTES + CACHE_LINE

    def __init__(self, transfers: Transfers) -> None:
        sent = "contact_layout.indices", "manifolds", "points", "concave_anchors", "chunk_offsets", *CONTACT_CACHE
        super().__init__(transfers, sent, ("blocks",))
        self._blocks, self._board = slice(0), transfers.board

    def send(self, tables: Tables, blocks: slice) -> None:
        """Lane k gets row k + 1, since no job writes to a row 0."""
        indices, lines = tables["contact_layout.indices"][blocks].copy(), self._lines(tables, blocks)
        self._blocks, manifolds = blocks, indices["constraint"].flatten()
        indices["constraint"] = 1 + np.arange(len(manifolds)).reshape(-1, WIDTH)
        indices["first_row"], indices["line"] = MAX_POINTS * indices["constraint"], indices["line"] - lines.start
        self.sent["contact_layout.indices"].send(as_words(indices))
        self.worked["blocks"].reserve(CACHE_LINE * (lines.stop - lines.start))
        names = ["manifolds", "points", *CONTACT_CACHE]
        names += ["concave_anchors"] * capacity.has_concave(tables.head) + ["chunk_offsets"] * _has_glue(tables)
        for name in names:
            self.sent[name].send(as_words(tables[name], MAX_POINTS if name == "points" else 1), 1, manifolds)

    def reads(self, tables: Tables) -> list[Read]:
        """Only glue looks at the blocks."""
        reads = [Read(self.sent[name], (rows := self._cache(tables, name)).shape[1], rows) for name in CONTACT_CACHE]
        if _has_glue(tables):
            lines = self._lines(tables, self._blocks)
            words = as_words(tables["blocks"]).ravel()[LINE_WORDS * lines.start : LINE_WORDS * lines.stop]
            reads.append(Read(self.worked["blocks"], 0, words))
        return reads

    def store(self, tables: Tables) -> None:
        """Take over its update of the contact cache. The lanes of a rejected pass have been emptied."""
        manifolds = tables["contact_layout.indices"]["constraint"][self._blocks].flatten()
        for name in CONTACT_CACHE:
            scatter_rows(self._board, as_words(tables[name]), manifolds, self._cache(tables, name))

    def _cache(self, tables: Tables, name: str) -> Words:
        width, lanes = tables[name].itemsize // WORD, WIDTH * (self._blocks.stop - self._blocks.start)
        return self.sent[name].held[width : width * (1 + lanes)].reshape(lanes, width)

    @staticmethod
    def _lines(tables: Tables, blocks: slice) -> slice:
        return slice(*tables["contact_layout.indices"]["line"][[blocks.start, blocks.stop]].tolist())


class JointPage(Section):
    FAMILY, BLOCK_BYTES = JOINTS, WIDTH * JointBlock.dtype.itemsize

    def __init__(self, transfers: Transfers) -> None:
        super().__init__(transfers, ("joint_layout.indices", "joint_blocks"), ("joint_blocks",))
        self._blocks = slice(0)

    def send(self, tables: Tables, blocks: slice) -> None:
        self._blocks = blocks
        for name, mirror in self.sent.items():
            mirror.send(as_words(tables[name][blocks]))
        self.worked["joint_blocks"].reserve(tables["joint_blocks"][blocks].nbytes)

    def load(self, tables: Tables, encoder: Any, begin: int, end: int) -> None:
        """What `prepare_joints` did on the CPU."""
        self._restore(encoder, "joint_blocks", self.BLOCK_BYTES * begin, self.BLOCK_BYTES * end)

    def reads(self, tables: Tables) -> list[Read]:
        return [Read(self.worked["joint_blocks"], 0, as_words(tables["joint_blocks"][self._blocks]))]


def slots_of(tables: Tables) -> tuple[slice, slice]:
    """Those that every group shares, and the GPU's own."""
    groups = tables.head["substep_groups"]
    own = slice(int(groups["first_slot"][SUBSTEP_LEVELS]), int(groups["end_slot"][-1]))
    return slice(0, int(tables.head["first_dynamic_slot"])), own


def blocks_of(tables: Tables, family: int) -> range:
    """The GPU's."""
    starts = tables.head["substep_groups"]["batches"]["starts"][:, family]
    return range(starts[SUBSTEP_LEVELS, 0], starts[-1, COLORS])


def _has_glue(tables: Tables) -> bool:
    return bool(tables.head["bond_count"])
