"""Which kernels a world needs. A world of boxes never compiles meshes, joints, glue or soft bodies."""

from __future__ import annotations

from typing import Any

from .bodies.edits import apply_edits
from .bodies.sleep import fall_asleep, retire_idle
from .broadphase.aabbs import update_aabbs
from .broadphase.search import search_trees
from .broadphase.update import update_trees
from .ccd.defer import defer_later_hits
from .ccd.queue import queue_hits, refit_ccd_bodies, resolve_hits
from .ccd.search import find_ccd_hits
from .graph.contacts import link_contacts
from .graph.events import report_contacts
from .graph.islands import find_islands, list_touches
from .graph.pairs import admit_arrivals
from .graph.systems import find_stiff_impacts, plan_systems
from .narrowphase.collide import collide
from .narrowphase.convex.pairs import collide_convex, collide_round
from .narrowphase.ghosts import disable_ghosts
from .narrowphase.mesh.mesh_convex import collide_mesh_convex, collide_mesh_round
from .narrowphase.mesh.mesh_mesh import collide_meshes
from .passes.control import end_pass, judge_pass
from .passes.islands import measure_islands
from .passes.overlap import find_pass_ends, measure_escapes, measure_pairs
from .passes.parking import begin_next_pass, regroup, unpark_all
from .passes.trial import begin_trial
from .runtime.jit import kernel
from .runtime.jobs import run_job
from .solver.bodies import load_bodies, store_bodies
from .solver.contacts.anchors import rotate_anchors
from .solver.contacts.prepare import prepare_contacts, store_contacts
from .solver.contacts.restitution import apply_restitution
from .solver.contacts.rims import roll_rims
from .solver.contacts.slender import turn_slender
from .solver.contacts.solve import relax, solve_biased, warm_start
from .solver.depenetration import allow_start_overlap, begin_depenetration, depenetrate, end_depenetration
from .solver.direct.solve import prepare_systems, solve_systems
from .solver.integrate import integrate_positions, integrate_velocities
from .solver.jams import bound_jams
from .solver.joints.breaking import break_overloaded
from .solver.joints.prepare import prepare_joints, store_joints
from .solver.joints.solve import linearize_joints, relax_joints, solve_joints_biased
from .solver.joints.transmissions import linearize_transmissions, solve_transmissions
from .solver.layout import count_blocks, pack_constraints
from .solver.schedule import solve, store_results
from .solver.synchronize import synchronize_systems
from .state.capacity import has_concave
from .substeps.choose import choose_substeps

STEP_KERNELS = (  # that Python calls in nearly every world
    *(run_job, apply_edits, update_aabbs, update_trees, search_trees, admit_arrivals, collide, link_contacts),
    *(disable_ghosts, list_touches, find_islands, find_stiff_impacts, choose_substeps, count_blocks, pack_constraints),
    *(bound_jams, solve, store_results, begin_trial, find_pass_ends, measure_pairs, measure_escapes, measure_islands),
    *(judge_pass, end_pass, regroup, begin_next_pass, unpark_all),
    *(report_contacts, defer_later_hits, refit_ccd_bodies, queue_hits, resolve_hits, fall_asleep, retire_idle),
)
BASIC_KERNELS = (  # that other kernels call by address, in every world
    *(collide_convex, find_ccd_hits, begin_depenetration, depenetrate, end_depenetration, allow_start_overlap),
    *(load_bodies, prepare_contacts, integrate_velocities, warm_start, apply_restitution, solve_biased),
    *(integrate_positions, turn_slender, relax, store_contacts, store_bodies),
)
JOINT_KERNELS = (
    *(prepare_joints, linearize_joints, solve_joints_biased, relax_joints, break_overloaded, store_joints),
    synchronize_systems,
)
SYSTEM_KERNELS = (plan_systems, prepare_systems, solve_systems)  # that joints are sure to need


def called_by_address(head: Any) -> list[kernel]:
    """The rigid bodies' kernels for `State.stages`, which has a field of each one's name."""
    kernels = list(BASIC_KERNELS)
    if head["mesh_count"]:
        kernels.append(collide_mesh_convex)
    if head["round_count"]:
        kernels += collide_round, roll_rims
    if head["mesh_count"] and head["round_count"]:
        kernels.append(collide_mesh_round)
    if head["dynamic_mesh_count"]:
        kernels.append(collide_meshes)
    if has_concave(head):
        kernels.append(rotate_anchors)
    if head["joint_count"]:
        kernels += JOINT_KERNELS
    if head["transmission_count"]:
        kernels += linearize_transmissions, solve_transmissions
    return kernels
