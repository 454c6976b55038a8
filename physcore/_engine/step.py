"""One step, a line for each stage."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING

from .bodies.edits import apply_edits
from .bodies.sleep import fall_asleep, retire_idle
from .broadphase.aabbs import update_bounds
from .broadphase.methods import METHODS
from .broadphase.search import search_trees
from .broadphase.update import update_trees
from .bvh.build import index_meshes, refit_mesh
from .ccd.defer import defer_later_hits
from .ccd.queue import fit_strays, queue_hits, take_hits
from .ccd.search import search_strays
from .forces.stage import feel_surroundings, report_areas
from .glue.motion import carry_pieces, reseat_pieces, stir_chunks, tow
from .glue.regroup import regroup
from .glue.rollback import bookmark
from .glue.split import count_parted, keep_cracks, part_chunks, tear_rammed
from .glue.stress.contacts import store_trials
from .glue.stress.failure import crack_chunks
from .graph.compaction import tidy_manifolds
from .graph.contacts import link_contacts
from .graph.events import report_compound_contacts, report_contacts
from .graph.islands import find_islands, list_touches
from .graph.joints import apply_joint_edits, break_joints, list_joints, wake_joined
from .graph.pairs import admit_arrivals
from .narrowphase.collide import collide
from .narrowphase.compounds import share_footprints
from .narrowphase.convex.pairs import find_convex, find_curved
from .narrowphase.mesh.mesh_convex import find_curve_on_mesh, find_on_mesh
from .narrowphase.mesh.mesh_mesh import find_between_meshes
from .runtime.jit import kernel
from .runtime.jobs import run_job
from .runtime.pool import Pool
from .runtime.tables import Tables
from .runtime.warming import compile_missing
from .solver import bodies, depenetration, integrate
from .solver.contacts import prepare, restitution
from .solver.contacts import solve as contacts
from .solver.contacts.anchors import follow_turns
from .solver.joints import prepare as joint_blocks
from .solver.joints import solve as joint_sweeps
from .solver.layout import count_blocks, seat_constraints
from .solver.schedule import keep, solve
from .state import capacity
from .substeps.choose import choose_rungs

if TYPE_CHECKING:
    from .soft.stage import SoftStage

STAGES = ("edits", "forces", "broad_phase", "narrow_phase", "islands", "solver", "events", "impacts", "sleep")
BASIC_KERNELS = (
    find_convex,
    search_strays,
    depenetration.begin_easing,
    depenetration.ease,
    depenetration.end_easing,
    depenetration.excuse_overlap,
    bodies.load_bodies,
    prepare.prepare_contacts,
    integrate.integrate_velocities,
    contacts.warm_start,
    restitution.bounce,
    contacts.push,
    integrate.integrate_positions,
    contacts.relax,
    prepare.store_contacts,
    bodies.store_bodies,
)
STEP_KERNELS = (  # that Python calls in nearly every world
    *(run_job, apply_edits, update_bounds, update_trees, search_trees, admit_arrivals, collide, link_contacts),
    *(list_touches, find_islands, choose_rungs, count_blocks, seat_constraints, solve, keep, report_contacts),
    *(defer_later_hits, fit_strays, queue_hits, take_hits, fall_asleep, retire_idle),
)
JOINT_KERNELS = (
    joint_blocks.prepare_joints,
    joint_sweeps.aim_joints,
    joint_sweeps.push_joints,
    joint_sweeps.relax_joints,
    joint_blocks.store_joints,
)
GLUE_KERNELS = (
    *(regroup, tow, tear_rammed, stir_chunks, store_trials, crack_chunks),
    *(count_parted, part_chunks, keep_cracks, carry_pieces, reseat_pieces),
)
MAX_RETRIES = 64  # of a step in which chunks part; the last result stands
INSTANT = 1e-7  # s
THREADED_WORK = 500  # awake bodies and active pairs; for less, waking a thread costs more than it saves


class Stepper:
    """Runs the stages on a world's tables. Holds nothing that a result depends on."""

    def __init__(self, tables: Tables, threads: int) -> None:
        self.tables, self.head, self.state = tables, tables.head, tables.address
        self._soft: SoftStage | None = None
        compile_missing(STEP_KERNELS + self._needed_kernels(), threads)
        self.pool = Pool(threads)
        self.seconds: dict[str, float] = {}
        self._make_ready()

    def step(self, timestep: float, sleeping: bool, deformed: Iterable[int]) -> None:
        """`deformed` lists the meshes whose vertices move in this step."""
        self._begin(timestep, deformed)
        work = self.head["awake_count"] + self.head["active_count"] + (self._soft.work() if self._soft else 0)
        with self.pool.engaged() if self.pool.threads > 1 and work > THREADED_WORK else nullcontext():
            self._find_all_contacts()
            (self._solve_glued if self.head["bond_count"] else self._solve)()
            self._timed("solver", self._keep)
            self._timed("events", self._report)
            self._timed("impacts", self._catch_strays)
        self._timed("sleep", self._rest, sleeping)

    def look(self, deformed: Iterable[int]) -> None:
        """Find the contacts where the bodies stand. It leaves a step half done, so it is for a copy of a world."""
        self._begin(INSTANT, deformed)
        self._find_contacts()

    def _find_all_contacts(self) -> None:
        seen = self._find_contacts()
        while self._soft:  # it may wake rigid bodies, and they other soft ones
            capacity.for_events(self.tables)
            self._timed("soft", self._soft.find_partners)
            if seen == self.head["awake_count"]:
                return
            seen = self._find_contacts(seen)

    def _find_contacts(self, seen: int = 0) -> int:
        """For the awake bodies from `seen` on. Returns how many there then are."""
        while seen < (awake := int(self.head["awake_count"])):  # again for whatever has been woken
            self._timed("forces", self._apply_forces, seen, awake)
            self._timed("broad_phase", self._find_pairs, seen, awake)
            self._timed("narrow_phase", self._collide)
            self._timed("islands", self._link, seen)
            seen = 0 if self.head["edited_count"] else awake  # a waiting body that was hit takes a new role
            self._timed("edits", self._apply_edits)
        return seen

    def _solve(self, retries: int = 0) -> None:
        self._timed("islands", self._lay_out, retries)
        self._timed("solver", partial(self._soft.solve, self._run_solver) if self._soft else self._run_solver)

    def _run_solver(self) -> None:
        solve(self.state, self.pool.board.address, self.state)

    def _solve_glued(self) -> None:
        """A rigid chunk stops any blow. If its bonds could not have, it is parted and the step is solved again."""
        for retries in range(MAX_RETRIES + 1):
            go_back = bookmark(self.tables)
            self._solve(retries)
            self._timed("glue", self._load_bonds)
            if retries == MAX_RETRIES or not count_parted(self.state):
                return
            go_back()
            capacity.for_events(self.tables)
            self._timed("glue", part_chunks, self.state)
            self._timed("edits", self._apply_edits)
            self._find_all_contacts()

    def _load_bonds(self) -> None:
        capacity.for_networks(self.tables)
        self.pool.run(store_trials, self.tables, 0, int(self.head["contact_seating"]["block_count"]), 32)
        self.pool.run(crack_chunks, self.tables, 1, int(self.head["chunk_count"]), 1)

    def _keep(self) -> None:
        if self._soft:
            self._soft.keep()
        keep(self.state, self.pool.board.address, self.state)
        if self.head["bond_count"]:
            carry_pieces(self.state)
            keep_cracks(self.state)

    def _timed(self, stage: str, run: Callable[..., object], *arguments: int) -> None:
        start = perf_counter() - kernel.loading_seconds
        run(*arguments)
        self.seconds[stage] += max(perf_counter() - kernel.loading_seconds - start, 0.0)

    def _begin(self, timestep: float, deformed: Iterable[int]) -> None:
        extras = ("glue",) * bool(self.head["bond_count"]) + ("soft",) * bool(self.head["soft"]["body_count"])
        self.seconds = dict.fromkeys(STAGES + extras, 0.0)
        self.head["timestep"] = timestep
        self.head["step"] += 1
        self.head["examined_count"]["value"] = self.head["event_count"]["value"] = 0
        self._timed("edits", self._apply_edits)
        if self.head["bond_count"]:
            self._timed("glue", tow, self.state)
            self._timed("edits", self._apply_edits)
        for shape in deformed:
            self._timed("broad_phase", refit_mesh, self.state, shape)

    def _make_ready(self) -> None:
        """Room and kernels for all that the world now holds."""
        head = self.head
        capacity.for_bodies(self.tables)
        capacity.for_workers(self.tables, self.pool.threads)
        capacity.for_events(self.tables)
        with kernel.untimed():
            self._soft = self._soft_stage()
            called = GLUE_KERNELS * bool(head["bond_count"]) + (self._soft.CALLED if self._soft else ())
            compile_missing(self._needed_kernels() + called, self.pool.threads)
        for job in self._needed_kernels():
            head["stages"][job.function.__name__] = job.address
        if not len(self.tables["manifolds"]):
            capacity.for_manifolds(self.tables)
        capacity.for_glue(self.tables)
        index_meshes(self.tables)

    def _soft_stage(self) -> SoftStage | None:
        if not self.head["soft"]["body_count"]:
            return None
        from .soft.stage import SoftStage  # here, so that other worlds do not even read it

        return SoftStage(self.tables, self.pool)

    def _needed_kernels(self) -> tuple[kernel, ...]:
        head = self.head
        has_meshes, has_curves = bool(head["mesh_count"]), bool(head["curve_count"])
        finders = (find_on_mesh,) * has_meshes + (find_curved,) * has_curves
        finders += (find_curve_on_mesh,) * (has_meshes and has_curves)
        finders += (find_between_meshes,) * bool(head["loose_mesh_count"])
        extras = (follow_turns,) * bool(head["loose_mesh_count"] or head["compound_count"])
        extras += self._soft.jobs() if self._soft else ()
        return BASIC_KERNELS + finders + extras + JOINT_KERNELS * bool(head["joint_count"])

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
            if head["bond_count"]:
                regroup(self.state)
            apply_edits(self.state)

    def _apply_forces(self, begin: int, end: int) -> None:
        if self.head["has_surroundings"]:
            count = self.head["sighting_count"]
            before = int(count["value"])
            self.pool.run(feel_surroundings, self.tables, begin, end, 32)
            if count["value"] > len(self.tables["sightings"]):
                self.tables.reserve("sightings", int(count["value"]))
                count["value"] = before
                self._apply_forces(begin, end)

    def _find_pairs(self, begin: int, end: int) -> None:
        tables, arrivals = self.tables, self.head["arrival_count"]
        self.pool.run(update_bounds, tables, begin, end, 64)
        update_trees(self.state, begin)
        moved, woken = int(self.head["moved_count"]), int(arrivals["value"])
        get_ready, search = METHODS[self.head["tuning"]["broad_phase"]]
        end = get_ready(tables) if moved else 0
        self.pool.run(search, tables, 0, end, 32)
        count = int(arrivals["value"])
        if count > len(tables["arrival_keys"]):
            capacity.for_arrivals(tables, count)
            arrivals["value"] = woken
            self.pool.run(search, tables, 0, end, 32)
        if count:
            capacity.for_pairs(tables, count - woken)
            tables["arrival_order"][:count] = tables["arrival_keys"][:count].argsort()
        if count or moved:
            admit_arrivals(self.state)

    def _collide(self) -> None:
        count = int(self.head["active_count"])
        while True:
            self.pool.run(collide, self.tables, 0, count, 32)
            if self.head["free_manifold_count"]["value"] >= 0:
                return
            capacity.for_manifolds(self.tables)

    def _link(self, begin: int) -> None:
        head = self.head
        capacity.for_events(self.tables)
        if head["change_count"]["value"]:
            link_contacts(self.state)
        if head["bond_count"]:
            tear_rammed(self.state)
        if head["joint_count"] and (head["any_towing"] or head["touches_stale"]):
            wake_joined(self.state, begin)

    def _lay_out(self, retries: int) -> None:
        list_touches(self.state)
        tidy_manifolds(self.tables)
        if self.head["touches_stale"]:
            self.tables["awake"][: self.head["awake_count"]].sort(kind="stable")
            if self.head["joint_count"]:
                list_joints(self.state)
            find_islands(self.state)
        if self.head["bond_count"]:
            stir_chunks(self.state, retries)
        if self.head["any_fast"]:
            defer_later_hits(self.state)
        if self.head["compound_count"]:
            share_footprints(self.tables)
        self._choose_rungs()
        if self.head["layout_stale"]:
            count_blocks(self.state)
            capacity.for_seats(self.tables)
            seat_constraints(self.state)
            capacity.for_blocks(self.tables)

    def _choose_rungs(self) -> None:
        """Each thread goes through all that is awake for its own islands, so there is one chunk for each."""
        head, awake = self.head, int(self.head["awake_count"])
        head["starved_count"]["value"] = 0
        parts = self.pool.threads if 2 * head["largest_island"] <= awake else 1
        self.pool.run(choose_rungs, self.tables, 0, awake, max(awake // parts, 1))

    def _report(self) -> None:
        self.pool.run(report_contacts, self.tables, 0, int(self.head["touch_count"]), 256)
        if self.head["compound_count"]:
            report_compound_contacts(self.state)
        if self.head["area_count"] and self.head["awake_count"]:
            report_areas(self.tables)
        if self.head["any_snapped"]:
            break_joints(self.state)

    def _catch_strays(self) -> None:
        strays = self.head["stray_count"]
        if strays["value"]:
            fit_strays(self.state, True)
            self.pool.run(search_strays, self.tables, 0, int(strays["value"]), 4)
            queue_hits(self.state)
            while take_hits(self.state, len(self.tables["events"])):
                capacity.for_events(self.tables, len(self.tables["events"]))
            fit_strays(self.state, False)
            if self.head["bond_count"]:
                reseat_pieces(self.state)
            capacity.for_events(self.tables)
            strays["value"] = 0

    def _rest(self, sleeping: bool) -> None:
        head = self.head
        head["time"] += head["timestep"]
        head["window"] += head["timestep"]
        if head["window"] > 0.5 * (head["tuning"]["sleep_time"] - head["timestep"]):
            head["window"] = 0
            if sleeping and self._soft:
                self._soft.fall_asleep(fall_asleep)
            elif sleeping:
                fall_asleep(self.state)
        if head["any_idle"]:
            retire_idle(self.state)


def all_kernels() -> list[kernel]:
    from .inspection import contacts, monitor  # noqa: F401 (importing a kernel registers it)
    from .queries import searcher  # noqa: F401
    from .soft import stage  # noqa: F401

    return list(kernel.registry)
