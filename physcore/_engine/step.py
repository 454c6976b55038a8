"""One step of a world: `Stepper.step` is the pipeline, and each folder's `stage.py` has its part."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from math import inf
from time import perf_counter
from typing import Any

from .bodies.edits import apply_edits
from .bodies.following import aim_followers, let_go_when_hit
from .bodies.muscles import aim_muscles
from .bodies.resizing import fit_sizes, resize_bodies
from .bodies.sleep import fall_asleep, retire_idle
from .bodies.stage import advance_clock
from .broadphase.rebuild import build_missing_trees
from .broadphase.stage import find_pairs
from .bvh.build import refit_mesh
from .ccd.defer import defer_later_hits
from .ccd.stage import resolve_impacts
from .forces.stage import apply_forces, prepare_fields, report_areas
from .glue.rebuild import find_missing_chunks
from .glue.stage import GlueStage
from .graph import stage as graph
from .graph.joints import apply_joint_edits, break_joints
from .narrowphase.assemblies import mute_held_overlaps
from .narrowphase.compounds import reduce_compound_contacts
from .narrowphase.stage import remove_ghosts, update_manifolds
from .narrowphase.tangles import untangle
from .passes.control import end_pass
from .passes.parking import begin_next_pass, regroup
from .passes.stage import SplitStep, reject_deep_overlaps
from .passes.trial import begin_trial
from .runtime import library
from .runtime.pool import Pool
from .runtime.tables import Tables
from .soft.stage import SoftStage
from .solver import stage as solver
from .state import capacity
from .state.solver import Stages
from .substeps.stage import choose_levels

STAGES = ("edits", "forces", "broad_phase", "narrow_phase", "islands", "solver", "passes", "events", "impacts", "sleep")
INSTANT = 1e-7  # s
THREADED_WORK = 500  # awake bodies and active pairs; for less, waking a thread costs more than it saves


class Stepper:
    """Runs the stages on a world's tables. Between steps it holds nothing that a result depends on."""

    def __init__(self, tables: Tables, threads: int) -> None:
        self.tables, self.head, self.state, self.pool = tables, tables.head, tables.address, Pool(threads)
        self.seconds: dict[str, float] = {}
        self._glue: GlueStage | None = None
        self._soft: SoftStage | None = None
        self._make_ready()

    def step(self, timestep: float, sleeping: bool, deformed: Iterable[int], watch: Callable[[], None]) -> None:
        """`deformed` lists the meshes whose vertices move. `watch` follows the passes that open a split step."""
        self._begin(timestep, deformed)
        if has_followers := len(self.tables["followers"]):
            self._timed("forces", aim_followers, self.state)
            self._timed("edits", self._apply_edits)
        if self.head["has_limbs"]:
            self._timed("forces", aim_muscles, self.state)
            self._timed("edits", self._apply_edits)
        with self._threads(), SplitStep(self.tables, deformed) as split:
            self._take_pass()
            if self.head["is_split"]:
                self._take_short_passes(split, watch)
        if self.head["area_count"] and self.head["awake_count"]:
            self._timed("events", report_areas, self.tables)
        if has_followers:
            self._timed("events", let_go_when_hit, self.state)
        self._timed("sleep", self._sleep, sleeping)
        self._timed("edits", fit_sizes, self.tables)

    def _take_pass(self) -> None:
        """Advance the clusters that are due by `State.timestep`. In most steps that is everything, once."""
        timed = self._timed
        if self._glue:
            self._glue.begin_pass()
        while True:  # once, unless a glued chunk splits
            self._find_all_contacts()
            timed("islands", self._build_islands)
            timed("solver", self._solve)
            if not (self._glue and timed("glue", self._glue.split_overloaded)):
                break
            timed("edits", self._apply_edits)
        timed("passes", self._control_error)
        timed("solver", self._store)
        timed("events", self._report_events)
        timed("impacts", self._resolve_impacts)

    def _take_short_passes(self, split: SplitStep, watch: Callable[[], None]) -> None:
        timed, head = self._timed, self.head
        split.hide_soft_bodies()
        while True:
            if not head["tick"]:
                watch()
            solved = int(head["awake_count"])
            timed("edits", split.hold_edits if split.is_last_pass else self._apply_edits)
            timed("passes", end_pass, self.state, solved)
            if not timed("passes", begin_next_pass, self.state):
                return
            split.deform()
            self._take_pass()

    def look(self, deformed: Iterable[int]) -> None:
        """Find the contacts where the bodies stand. It leaves a step half done, so it is for a copy of a world."""
        self._begin(INSTANT, deformed)
        self._find_contacts()

    def _find_contacts(self, seen: int = 0) -> int:
        """For the awake bodies from `seen` on. Returns how many there then are."""
        timed, tables, pool = self._timed, self.tables, self.pool
        while seen < (awake := int(self.head["awake_count"])):  # again for whatever has been woken
            if self.head["resizing_count"]:
                timed("edits", resize_bodies, self.state, True)
            timed("forces", apply_forces, tables, pool, seen, awake)
            timed("broad_phase", find_pairs, tables, pool, seen, awake)
            if self.head["is_split"]:
                seen, awake = 0, timed("passes", regroup, self.state, False)
                if awake < self.head["awake_count"]:  # parked bodies have joined in
                    seen = awake
                    continue
            timed("narrow_phase", update_manifolds, tables, pool)
            timed("islands", self._update_graph, seen)
            seen = 0 if self.head["edited_count"] else awake  # a waiting body that was hit takes a new role
            timed("edits", self._apply_edits)
        return seen

    def _find_all_contacts(self) -> None:
        seen = self._find_contacts()
        while self._soft and not self.head["pass_level"]:  # it may wake rigid bodies, and they other soft ones
            capacity.for_events(self.tables)
            self._timed("soft", self._soft.find_pairs)
            if self.head["is_split"]:
                self._timed("passes", regroup, self.state, True)
            if seen == self.head["awake_count"]:
                return
            seen = self._find_contacts(seen)

    def _begin(self, timestep: float, deformed: Iterable[int]) -> None:
        head = self.head
        self.seconds = dict.fromkeys(STAGES, 0.0)
        if head["bond_count"]:
            self.seconds["glue"] = 0.0
        if head["soft"]["body_count"]:
            self.seconds["soft"] = 0.0
        head["timestep"] = head["whole_step"] = timestep
        head["step_began"] = head["time"]
        head["step"] += 1
        head["pass_number"] += 1
        head["examined_count"]["value"] = head["event_count"]["value"] = 0
        self._timed("edits", self._apply_edits)
        if self._glue:
            self._timed("glue", self._glue.begin_step)
            self._timed("edits", self._apply_edits)
        self._timed("edits", fit_sizes, self.tables)
        self._timed("forces", prepare_fields, self.tables)
        for shape in deformed:
            self._timed("broad_phase", refit_mesh, self.state, shape)

    def _apply_edits(self) -> None:
        head = self.head
        if head["has_grown"]:
            head["has_grown"] = False
            self._make_ready()
        if head["edited_joint_count"]:
            apply_joint_edits(self.state)
        if head["edited_count"]:
            capacity.for_events(self.tables)
            if self._soft:
                self._soft.notice_edits()
            if self._glue:
                self._glue.notice_edits()
            apply_edits(self.state)

    def _update_graph(self, begin: int) -> None:
        graph.add_contacts(self.tables)
        if self._glue:
            self._glue.notice_contacts()
        graph.wake_through_joints(self.tables, begin)

    def _build_islands(self) -> None:
        if self._glue or self._controls_error():
            self.pool.run(begin_trial, self.tables, 0, int(self.head["awake_count"]), 256)
        graph.build_islands(self.tables)
        if self._glue:
            self._glue.prepare_chunks()
        if self.head["any_ghost"]:
            remove_ghosts(self.tables, self.pool)
        if self.head["awake_joint_count"]:
            mute_held_overlaps(self.state)
        if self.head["any_tangled"]:
            untangle(self.state)
        if self.head["any_fast"]:
            defer_later_hits(self.state)
        if self.head["compound_count"]:
            reduce_compound_contacts(self.tables)
        graph.find_systems(self.tables)
        choose_levels(self.tables, self.pool)
        solver.pack_blocks(self.tables)

    def _solve(self) -> None:
        if self._soft and not self.head["pass_level"]:
            self._soft.solve(lambda: solver.solve_islands(self.tables, self.pool))
        else:
            solver.solve_islands(self.tables, self.pool)

    def _controls_error(self) -> bool:
        return bool(self.head["tuning"]["max_overlap"] < inf or self.head["is_split"])

    def _control_error(self) -> None:
        if self._controls_error() and reject_deep_overlaps(self.tables, self.pool) and self._glue:
            self._glue.notice_rejections()

    def _store(self) -> None:
        if self._soft and not self.head["pass_level"]:
            self._soft.store()
        solver.store(self.tables, self.pool)
        if self._glue:
            self._glue.store()

    def _report_events(self) -> None:
        graph.report_contact_events(self.tables, self.pool)
        if self.head["any_joint_broke"]:
            break_joints(self.state)

    def _resolve_impacts(self) -> None:
        count = self.head["ccd_count"]
        if count["value"]:
            resolve_impacts(self.tables, self.pool)
            if self._glue:
                self._glue.notice_impacts()
            count["value"] = 0

    def _sleep(self, sleeping: bool) -> None:
        if advance_clock(self.tables) and sleeping:
            if self._soft:
                self._soft.fall_asleep(fall_asleep)
            else:
                fall_asleep(self.state)
        if self.head["any_idle"]:
            retire_idle(self.state)

    def _threads(self) -> AbstractContextManager[None]:
        work = self.head["awake_count"] + self.head["active_count"] + (self._soft.work() if self._soft else 0)
        return self.pool.engaged() if self.pool.threads > 1 and work > THREADED_WORK else nullcontext()

    def _timed(self, stage: str, run: Callable[..., Any], *arguments: object) -> Any:
        start = perf_counter()
        result = run(*arguments)
        self.seconds[stage] += perf_counter() - start
        return result

    def _make_ready(self) -> None:
        """Capacity and stages for all that the world now holds."""
        head, tables = self.head, self.tables
        for name in Stages.fields:  # again after a restore, which brings another world's
            head["stages"][name] = self.pool.board.address if name == "board" else library.address(name)
        capacity.for_bodies(tables)
        capacity.for_workers(tables, self.pool.threads)
        capacity.for_events(tables)
        self._glue = GlueStage(tables, self.pool) if head["bond_count"] else None
        self._soft = SoftStage(tables, self.pool) if head["soft"]["body_count"] else None
        if not len(tables["manifolds"]):
            capacity.for_manifolds(tables)
        capacity.for_glue(tables)
        build_missing_trees(tables)
        find_missing_chunks(tables)
