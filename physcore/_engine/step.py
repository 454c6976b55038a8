"""Stepping a world's tables: Python's part, which is to make room and to call the drivers of `pipeline.py`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ..common.errors import PhyscoreError
from . import pipeline
from .broadphase.rebuild import build_missing_trees
from .bvh.build import refit_mesh
from .glue.rebuild import find_missing_chunks
from .gpu.solver import GpuSolver
from .gpu.stage import SOLVERS
from .passes.split import SplitStep
from .runtime import library
from .runtime.callbacks import Callbacks
from .runtime.decorators import driver
from .runtime.pool import Pool
from .runtime.tables import Tables
from .soft import stage as soft
from .state import STAGES, Stages, capacity

INSTANT = 1e-7  # s
THREADED_WORK = 500  # awake bodies and active pairs; for less, waking a thread costs more than it saves


class Stepper:
    """Between steps it holds nothing that a result depends on."""

    def __init__(self, tables: Tables, threads: int, gpu: GpuSolver | None = None) -> None:
        self.tables, self.head, self.state, self.pool = tables, tables.head, tables.address, Pool(threads)
        self._callbacks, self._request = Callbacks(tables), tables.head["request"]
        self.gpu = gpu
        if gpu:
            gpu.use_threads(self.pool.board.address)
        self._make_ready()

    @property
    def seconds(self) -> dict[str, float]:
        """Of each stage in the last step."""
        has = {"glue": self.head["bond_count"], "soft": self.head["soft"]["body_count"]}
        stages = zip(STAGES, self.head["stage_seconds"].tolist(), strict=True)
        return {name: seconds for name, seconds in stages if has.get(name, True)}

    def step(self, timestep: float, sleeping: bool, deformed: Iterable[int], watch: Callable[[], None]) -> None:
        """`deformed` lists the meshes whose vertices move. `watch` follows the passes that open a split step."""
        if self.gpu:
            self.gpu.begin_step()
        if self._begin(timestep, deformed, True) > THREADED_WORK and self.pool.threads > 1:
            with self.pool.engaged():
                self._take_passes(deformed, watch)
        else:
            self._take_passes(deformed, watch)
        self._drive(pipeline.end_step, sleeping)

    def look(self, deformed: Iterable[int]) -> None:
        """Find the contacts where the bodies stand. It leaves a step half done, so it is for a copy of a world."""
        self._begin(INSTANT, deformed, False)
        self._drive(pipeline.find_contacts)

    def _begin(self, timestep: float, deformed: Iterable[int], aims: bool) -> int:
        if self._request["is_pending"]:
            raise PhyscoreError("World: an earlier step was cut short by an error; restore a snapshot to go on")
        if self.head["has_grown"]:
            self._make_ready()
        work: int = self._drive(pipeline.begin_step, timestep, aims)
        for shape in deformed:
            refit_mesh(self.state, shape)
        return work

    def _take_passes(self, deformed: Iterable[int], watch: Callable[[], None]) -> None:
        """In most steps there is one."""
        split = None
        try:
            if not self._drive(pipeline.take_pass):
                return
            split = SplitStep(self.tables, deformed)
            while True:
                if not self.head["tick"]:
                    watch()
                if split.is_last_pass:
                    split.hold_edits()
                if not self._drive(pipeline.choose_next_pass):
                    return
                split.deform()
                self._drive(pipeline.take_pass)
        finally:  # after an interrupt too
            if self.head["is_split"] and not self._request["is_pending"]:
                (split or SplitStep(self.tables, deformed)).bring_back()
                self._drive(pipeline.rejoin)

    def _drive(self, which: driver, *arguments: float) -> Any:
        try:
            return which.entry(self.state, *arguments)
        finally:
            if self._callbacks.errors:
                raise self._callbacks.errors.pop()

    def _make_ready(self) -> None:
        """Capacity for all that the world now holds, and this process's addresses, which a restore replaces."""
        head, tables, threads = self.head, self.tables, self.pool.threads
        for name in Stages.fields:
            head["stages"][name] = self.pool.board.address if name == "board" else library.address(name)
        head["request"]["address"], head["threads"] = self._callbacks.address, threads
        self._share_with_gpu()
        capacity.for_bodies(tables)
        capacity.for_workers(tables, threads)
        if head["soft"]["body_count"]:
            soft.reserve(tables, threads)
        if not len(tables["manifolds"]):
            capacity.for_manifolds(tables)
        capacity.for_glue(tables)
        build_missing_trees(tables)
        find_missing_chunks(tables)
        head["has_grown"] = False

    def _share_with_gpu(self) -> None:
        least = self.gpu.min_island if self.gpu else 0
        if self.head["gpu"]["min_island"] != least:
            self.head["gpu"]["min_island"], self.head["layout_stale"] = least, True
        if self.gpu:
            SOLVERS[self.tables] = self.gpu
        else:
            SOLVERS.pop(self.tables, None)
