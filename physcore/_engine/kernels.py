"""Which kernels a world needs. A world of boxes never compiles meshes, joints, glue or soft bodies."""

from __future__ import annotations

from typing import Any

from .bodies.edits import apply_edits
from .bodies.sleep import fall_asleep, retire_idle
from .broadphase.aabbs import update_bounds
from .broadphase.search import search_trees
from .broadphase.update import update_trees
from .ccd.defer import defer_later_hits
from .ccd.queue import fit_strays, queue_hits, take_hits
from .ccd.search import search_strays
from .graph.contacts import link_contacts
from .graph.events import report_contacts
from .graph.islands import find_islands, list_touches
from .graph.pairs import admit_arrivals
from .narrowphase.collide import collide
from .narrowphase.convex.pairs import find_convex, find_curved
from .narrowphase.mesh.mesh_convex import find_curve_on_mesh, find_on_mesh
from .narrowphase.mesh.mesh_mesh import find_between_meshes
from .runtime.jit import kernel
from .runtime.jobs import run_job
from .solver.bodies import load_bodies, store_bodies
from .solver.contacts.anchors import follow_turns
from .solver.contacts.prepare import prepare_contacts, store_contacts
from .solver.contacts.restitution import bounce
from .solver.contacts.solve import push, relax, warm_start
from .solver.depenetration import begin_easing, ease, end_easing, excuse_overlap
from .solver.integrate import integrate_positions, integrate_velocities
from .solver.joints.prepare import prepare_joints, store_joints
from .solver.joints.solve import aim_joints, push_joints, relax_joints
from .solver.layout import count_blocks, seat_constraints
from .solver.schedule import keep, solve
from .substeps.choose import choose_rungs

STEP_KERNELS = (  # that Python calls in nearly every world
    *(run_job, apply_edits, update_bounds, update_trees, search_trees, admit_arrivals, collide, link_contacts),
    *(list_touches, find_islands, choose_rungs, count_blocks, seat_constraints, solve, keep, report_contacts),
    *(defer_later_hits, fit_strays, queue_hits, take_hits, fall_asleep, retire_idle),
)
BASIC_KERNELS = (  # that other kernels call by address, in every world
    *(find_convex, search_strays, begin_easing, ease, end_easing, excuse_overlap, load_bodies, prepare_contacts),
    *(integrate_velocities, warm_start, bounce, push, integrate_positions, relax, store_contacts, store_bodies),
)
JOINT_KERNELS = (prepare_joints, aim_joints, push_joints, relax_joints, store_joints)


def called_by_address(head: Any) -> list[kernel]:
    """The rigid bodies' kernels for `State.stages`, which has a field of each one's name."""
    kernels = list(BASIC_KERNELS)
    if head["mesh_count"]:
        kernels.append(find_on_mesh)
    if head["curve_count"]:
        kernels.append(find_curved)
    if head["mesh_count"] and head["curve_count"]:
        kernels.append(find_curve_on_mesh)
    if head["loose_mesh_count"]:
        kernels.append(find_between_meshes)
    if head["loose_mesh_count"] or head["compound_count"]:
        kernels.append(follow_turns)
    if head["joint_count"]:
        kernels += JOINT_KERNELS
    return kernels
