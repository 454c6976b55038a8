"""A bond that has yielded is rigid and perfectly plastic: a joint whose six axes are free, but for their friction.

It pushes back with its strength against any motion, so what is bent stays bent, until its strain passes the ductility.
"""

from __future__ import annotations

from math import inf
from typing import Any

import numpy as np

from ..graph.joints import update_joint
from ..runtime.decorators import callback, inline, kernel
from ..runtime.maths import conjugate, dot, imaginary, length, rotate, sqrt
from ..runtime.tables import Tables
from ..state import AXES, DYNAMIC, GENERAL_JOINT, NONE, REMOVED, TWIST, YIELDED, Bond, State, capacity
from .bonds import break_bond, strength_of

BARS = 0.1  # of the strength. So weak a crack opens wide, and spares the bonds round it.
STRONGEST = 1e30  # Pa, so that a force is finite in single precision


@callback
def join_yielded(tables: Tables) -> None:
    bonds, first = tables["bonds"][: tables.head["bond_count"]], max(int(tables.head["joint_count"]), 1)
    add_joints(tables, np.flatnonzero((bonds["condition"] == YIELDED) & (bonds["joint"] == 0)))
    attach_joints(tables.address, first)


def add_joints(tables: Tables, new: Any) -> None:
    """A row for each of these bonds. It is not attached yet."""
    head, bonds = tables.head, tables["bonds"]
    head["yielding_count"] -= len(new)
    if not len(new):
        return
    rows = max(head["joint_count"], 1) + np.arange(len(new))
    head["joint_count"] = rows[-1] + 1
    capacity.for_joints(tables, int(head["joint_count"]))
    capacity.for_bodies(tables)
    joints, axes = tables["joints"], tables["joint_axes"][AXES * rows[0] : AXES * (rows[-1] + 1)]
    joints["grounded"][0], joints["serial"][0], bonds["joint"][new] = True, NONE, rows
    values = {name: bonds[name][new] for name in ("bodies", "anchor_a", "anchor_b")}
    values |= {"frame_a": bonds["turn"][new], "frame_b": (1, 0, 0, 0), "break_force": inf, "break_torque": inf}
    values |= {"bond": new + 1, "serial": NONE, "form": GENERAL_JOINT, "constrains": True, "enabled": True}
    for name, value in (values | {"collides": tables["glues"]["is_reinforced"][bonds["glue"][new]]}).items():
        joints[name][rows] = value
    axes["lower"], axes["upper"] = -inf, inf


@inline
def _half_depth(bond: Bond) -> float:
    """Of a rectangle, across its narrow way: √(3 λ), where λ is the lesser eigenvalue of the spread in its plane."""
    s = bond.spread
    trace, minors = s.xx + s.yy + s.zz, s.xx * s.yy + s.yy * s.zz + s.zz * s.xx - s.xy**2 - s.xz**2 - s.yz**2
    return sqrt(max(1.5 * (trace - sqrt(max(trace * trace - 4.0 * minors, 0.0))), 0.0))


@inline
def _strain(state: State, bond: Bond) -> float:
    """How far its outer fibre has opened, over the distance between its bodies' centres."""
    a, b = state.bodies[bond.bodies[0]], state.bodies[bond.bodies[1]]
    gap = length(b.center - a.center + rotate(b.rotation, bond.anchor_b) - rotate(a.rotation, bond.anchor_a))
    bend = 2.0 * length(imaginary(conjugate(a.rotation * bond.turn) * b.rotation))
    on_a = max(abs(dot(bond.anchor_a, bond.normal)), a.size)
    on_b = max(abs(dot(rotate(bond.turn, bond.anchor_b), bond.normal)), b.size)
    span = (on_a if a.kind == DYNAMIC else on_b) + (on_b if b.kind == DYNAMIC else on_a)
    return (gap + bend * _half_depth(bond)) / span


@inline
def _set_friction(state: State, bond: Bond) -> None:
    """The force σ A, and the plastic moment σ A h / 4."""
    force = (
        min(strength_of(state, bond), STRONGEST) * bond.area * (BARS if state.glues[bond.glue].is_reinforced else 1.0)
    )
    for i in range(AXES):
        state.joint_axes[AXES * bond.joint + i].friction = force if i < TWIST else 0.5 * force * _half_depth(bond)


@kernel
def attach_joints(state: State, begin: int) -> None:
    for index in range(begin, state.joint_count):
        _set_friction(state, state.bonds[state.joints[index].bond - 1])
        update_joint(state, index)


@kernel
def break_strained_bonds(state: State) -> None:
    """Or those that are cut, switched off or left with one body. The rest take up their glue's present strength."""
    for index in range(1, state.joint_count):
        joint = state.joints[index]
        if not (joint.bond and joint.attached):
            continue
        bond = state.bonds[joint.bond - 1]
        glue, kind = state.glues[bond.glue], min(state.bodies[bond.bodies[0]].kind, state.bodies[bond.bodies[1]].kind)
        if glue.enabled and not bond.is_cut and kind != REMOVED and _strain(state, bond) <= glue.ductility:
            _set_friction(state, bond)
        else:
            break_bond(state, bond)
            joint.broken = True
            update_joint(state, index)
