"""Taking one pass on the GPU: record its commands, send what has changed, dispatch, and read the result back."""

from __future__ import annotations

from functools import cache, reduce
from operator import getitem
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..runtime.decorators import every_kernel, kernel
from ..runtime.jobs import Board
from ..runtime.tables import Tables, zeros
from ..solver.bodies import load_bodies
from ..solver.joints.prepare import prepare_joints
from .buffers import Buffer, Mirror, Read, Reader, Transfers, as_words
from .dispatches import Dispatches, plan_dispatches, split_at_pages
from .guesses import Guesses
from .recording import record_pass
from .tables import Bodies, ContactPage, JointPage, blocks_of
from .wgsl.memory import WORD
from .wgsl.shader import DISPATCH_BYTES, shader_of
from .wgsl.state import HEADER

Page = ContactPage | JointPage
CLOCKS = ("time", "step_began")  # counted from the start of the step, for float32's sake
NO_PAGES = 1 << 30  # blocks in a page, for a job over bodies


class Job(NamedTuple):
    kernel: kernel
    pages: type[Page] | None  # that its range is in
    is_loading: bool  # it has run on the CPU, and the GPU starts again from its result


@cache
def job_at(address: int) -> Job:
    [job] = [each for each in every_kernel().values() if each.address == address]
    if job in (load_bodies, prepare_joints):
        return Job(job, JointPage if job is prepare_joints else None, True)
    tables = shader_of(job).inputs.tables
    return Job(job, ContactPage if "blocks" in tables else JointPage if "joint_blocks" in tables else None, False)


def constants_of(head: Any, job: Job) -> NDArray[np.uint32]:
    """A dispatch's words, with room for its header."""
    words = np.zeros(DISPATCH_BYTES // WORD, np.uint32)
    for word, path in enumerate(() if job.is_loading else shader_of(job.kernel).inputs.constants, HEADER):
        value = head[path] - head["step_began"] if path in CLOCKS else reduce(getitem, path.split("."), head)
        with np.errstate(over="ignore"):
            words[word] = value.astype(np.float32 if value.dtype.kind == "f" else np.int32).view(np.uint32)
    return words


def record(tables: Tables) -> NDArray[Any]:
    """The pass's commands."""
    head, recorder = tables.head["gpu"], zeros(1, Board.dtype)
    while True:
        record_pass(tables.address, recorder.ctypes.data)
        if head["command_count"] <= len(tables["gpu.commands"]):
            return tables["gpu.commands"][: head["command_count"]]
        tables.reserve("gpu.commands", 2 * int(head["command_count"]), keep=0)


class Passes:
    """One world's. If anything is raised, what it knows of the GPU's memory no longer holds."""

    def __init__(self, transfers: Transfers) -> None:
        self._gpu, self._transfers, self._guesses = transfers.gpu, transfers, Guesses()
        self._bodies, self._reader = Bodies(transfers), Reader(transfers)
        self._pages: dict[type[Page], list[Any]] = {ContactPage: [], JointPage: []}
        self._commands, self._outcomes = Mirror(transfers), Buffer(transfers.gpu)
        self._dispatches = Mirror(transfers, "UNIFORM|COPY_DST")
        self._groups: dict[tuple[kernel, int], tuple[list[Any], Any]] = {}

    def solve(self, tables: Tables) -> None:
        """The result is then in the solver's own tables, as if the CPU had found it."""
        while not self._attempt(tables):
            pass

    def store(self, tables: Tables) -> None:
        for page in self._pages[ContactPage]:
            page.store(tables)

    def _attempt(self, tables: Tables) -> bool:
        for name, value in self._guesses.guess()._asdict().items():
            tables.head["gpu"][name] = value
        recorded = record(tables)
        addresses, which = np.unique(recorded["job"], return_inverse=True)
        jobs = [job_at(address) for address in addresses.tolist()]
        bases = [blocks_of(tables, job.pages.FAMILY).start if job.pages else 0 for job in jobs]
        sizes = [self._page_size(job.pages) if job.pages else NO_PAGES for job in jobs]
        commands, pages = split_at_pages(recorded, np.array(bases)[which], np.array(sizes)[which])
        plan = plan_dispatches(commands, pages, self._gpu.is_software)
        which = np.searchsorted(addresses, commands["job"][plan.first])
        rows = np.array([constants_of(tables.head, job) for job in jobs])[which]
        rows[:, 0], rows[:, 1] = plan.first, plan.commands
        self._dispatches.send(rows)
        self._commands.send(as_words(commands))
        self._outcomes.reserve(WORD * len(commands))
        self._send(tables)

        encoder = self._dispatch(tables, commands, plan, [jobs[i] for i in which.tolist()])
        outcomes = np.zeros(len(commands), np.uint32)
        sections = [self._bodies, *self._pages[ContactPage], *self._pages[JointPage]]
        reads = [Read(self._outcomes, 0, outcomes), *(read for each in sections for read in each.reads(tables))]
        self._reader.request(encoder, reads)
        self._gpu.device.queue.submit([encoder.finish()])
        self._reader.receive()
        return self._guesses.were_enough(commands, outcomes)

    def _page_size(self, kind: type[Page]) -> int:
        return self._gpu.max_bytes // kind.BLOCK_BYTES

    def _send(self, tables: Tables) -> None:
        self._bodies.send(tables)
        for kind, pages in self._pages.items():
            blocks, size = blocks_of(tables, kind.FAMILY), self._page_size(kind)
            starts = blocks[::size]
            pages[len(starts) :] = [kind(self._transfers) for _ in starts[len(pages) :]]
            for page, start in zip(pages, starts, strict=True):
                page.send(tables, slice(start, min(start + size, blocks.stop)))

    def _dispatch(self, tables: Tables, commands: NDArray[Any], plan: Dispatches, jobs: list[Job]) -> Any:
        """Returns the last encoder, which is still open."""
        device, bound, work, last_submission = self._gpu.device, {}, None, 0
        encoder = device.create_command_encoder()
        encoder.clear_buffer(self._outcomes.handle)
        columns = zip(jobs, *(column.tolist() for column in plan), strict=True)
        for place, (job, first, count, page, workgroups, submission) in enumerate(columns):
            if work and (job.is_loading or submission != last_submission):
                work = work.end()
            if submission != last_submission:
                device.queue.submit([encoder.finish()])
                encoder, last_submission = device.create_command_encoder(), submission
            if job.is_loading:
                section = self._pages[job.pages][page] if job.pages else self._bodies
                for begin, end in commands[["begin", "end"]][first : first + count].tolist():
                    section.load(tables, encoder, begin, end)
                continue
            if work is None:
                work, current = encoder.begin_compute_pass(), None
            if job is not current:
                work.set_pipeline(self._gpu.pipeline(job.kernel).compiled)
                current = job
            if (job, page) not in bound:
                bound[job, page] = self._bind_group(job, page)
            work.set_bind_group(0, bound[job, page], [DISPATCH_BYTES * place])
            work.dispatch_workgroups(workgroups)
            self._transfers.traffic.dispatches += 1
        if work:
            work.end()
        return encoder

    def _bind_group(self, job: Job, page: int) -> Any:
        """Kept until one of its buffers has grown."""
        pipeline, key = self._gpu.pipeline(job.kernel), (job.kernel, page)
        tables = self._bodies.bound | (self._pages[job.pages][page].bound if job.pages else {})
        buffers = [
            self._dispatches,
            self._commands,
            self._outcomes,
            *map(tables.__getitem__, pipeline.shader.inputs.tables),
        ]
        handles = [buffer.handle for buffer in buffers]
        if key not in self._groups or self._groups[key][0] != handles:
            resources = [{"buffer": handles[0], "size": DISPATCH_BYTES}, *({"buffer": each} for each in handles[1:])]
            entries = [{"binding": i, "resource": resource} for i, resource in enumerate(resources)]
            self._groups[key] = handles, self._gpu.device.create_bind_group(layout=pipeline.layout, entries=entries)
        return self._groups[key][1]
