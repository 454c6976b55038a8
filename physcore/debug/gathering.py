"""Filling an inspection from a world's tables."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .._engine import state
from .._engine.runtime.records import WIDTH
from .._engine.runtime.tables import Tables
from ..common.arrays import Floats, Rows, frozen
from ..destruction.glue.bonds import described, holding, present_bonds
from ..directing.carried import Carried
from ..geometry.rotations import IDENTITY, matrices, products, rotate
from ..results.statistics import Statistics
from ..storage.storage import Storage
from .data import AREA, BODY, BOND, COLLIDER, CONTACT, CUE, GOAL, JOINT, PARTICLE
from .inspection import Inspection
from .outlines import Outlines

REMOVED_BODY = np.zeros((), BODY)
REMOVED_BODY["center"], REMOVED_BODY["island"] = np.nan, state.NONE


def gather(
    storage: Storage,
    contacts: Rows,
    cues: Sequence[Sequence[Carried]],
    outlines: Outlines,
    statistics: Statistics,
    timestep: float,
) -> Inspection:
    colliders, head = _colliders(storage), storage.tables.head
    return Inspection(
        time=float(head["time"]),
        timestep=float(head["timestep"]) or timestep,
        bodies=frozen(storage.by_serial(_bodies(storage), REMOVED_BODY)),
        colliders=frozen(colliders),
        contacts=frozen(_copied(contacts, CONTACT, *CONTACT.names or ())),
        hits=frozen(hit_rows(storage.tables)),
        joints=frozen(_joints(storage)),
        bonds=frozen(_bonds(storage)),
        areas=frozen(_areas(storage.tables)),
        vertices=frozen(_vertices(storage, colliders)),
        particles=frozen(_particles(storage)),
        goals=frozen(_goals(storage)),
        cues=frozen(_cues(cues)),
        outlines=outlines,
        statistics=statistics,
    )


def hit_rows(tables: Tables) -> Rows:
    events = tables["events"][: tables.head["event_count"]["value"]]
    events = events[events["kind"] == state.CONTACT_BEGIN]
    events = events[np.lexsort((events["b"], events["a"]))]  # threads report in any order
    rows = _copied(events, CONTACT, "point", "normal")
    rows["body_a"], rows["body_b"] = tables["serials"][events["a"]], tables["serials"][events["b"]]
    rows["impulse"] = events["normal"] * events["impulse"][:, None]
    return rows


def _copied(source: Rows, dtype: np.dtype, *names: str) -> Rows:
    rows = np.zeros(len(source), dtype)
    with np.errstate(over="ignore"):
        for name in names:
            rows[name] = source[name]
    return rows


def _bodies(storage: Storage) -> Rows:
    bodies, tables = storage.bodies, storage.tables
    rows = _copied(bodies, BODY, "center", "linear_velocity", "angular_velocity", "mass", "size", "radius", "kind")
    rows["is_sleeping"], rows["island"] = storage.sleeping(np.arange(len(bodies))), state.NONE
    solved = np.flatnonzero((bodies["role"] == state.DYNAMIC) & (bodies["edits"] & state.PLACED == 0))
    islands = tables["body_nodes"]["island"][solved]
    rows["island"][solved], rows[~storage.existing()] = storage.serials_at(islands), REMOVED_BODY
    awake = bodies["awake"][solved]
    levels = tables["body_nodes"]["substep_level"][solved].astype(int)
    rows["substeps"][solved] = awake * (tables.head["tuning"]["substeps"] << levels)
    rows["is_starved"][solved] = awake & tables["island_stats"]["is_starved"][islands]
    return rows


def _colliders(storage: Storage) -> Rows:
    tables, bodies = storage.tables, storage.bodies
    colliders = tables["colliders"][: tables.head["collider_count"]]
    rows, owners = _copied(colliders, COLLIDER, "body", "shape", "low", "high"), colliders["body"]
    turns, rows["body"] = bodies["rotation"][owners], storage.serials_at(owners)
    rows["position"] = bodies["center"][owners] + rotate(turns, colliders["offset"])
    rows["rotation"] = products(turns, colliders["turn"]) if colliders["is_turned"].any() else turns

    unvisited = np.flatnonzero(bodies["edits"][owners] & state.PLACED)  # by the broad phase: no padding yet
    shapes, axes = rows["shape"][unvisited], matrices(rows["rotation"][unvisited])
    centers, radii = rows["position"][unvisited], tables["shapes"]["radius"][shapes, None]
    middles = np.einsum("nij,nj->ni", axes, tables["shapes"]["middle"][shapes])
    reach = np.einsum("nij,nj->ni", np.abs(axes), tables["shapes"]["half"][shapes])
    rows["low"][unvisited] = centers + np.maximum(middles - reach, -radii)
    rows["high"][unvisited] = centers + np.minimum(middles + reach, radii)
    rows["scale"] = 1
    if storage.scale_keys:
        _show_resized(storage, rows)
    return rows


def _show_resized(storage: Storage, rows: Rows) -> None:
    """As their unscaled shapes, each with the stretch of its own axes."""
    indices, shapes, positions, scales = storage.resized_parts()
    rows["shape"][indices], rows["position"][indices] = shapes, positions
    axes = matrices(storage.tables["colliders"]["turn"][indices])
    rows["scale"][indices] = np.linalg.norm(axes * scales[:, :, None], axis=1)


def _joints(storage: Storage) -> Rows:
    tables, bodies = storage.tables, storage.bodies
    joints = tables["joints"][: tables.head["joint_count"]]
    chosen = np.flatnonzero(joints["constrains"] & joints["enabled"] & (joints["bond"] == 0))
    if not len(chosen):
        return np.zeros(0, JOINT)
    joints = joints[chosen]
    rows = _copied(joints, JOINT, "is_radial", "has_cone")
    rows["joint"], rows["is_broken"] = joints["serial"], joints["broken"]
    for end, ends, grounded in zip("ab", joints["bodies"].T, joints["grounded"].T, strict=True):
        turns = np.where(grounded[:, None], IDENTITY, bodies["rotation"][ends])
        rows[f"body_{end}"] = np.where(grounded, state.NONE, storage.serials_at(ends))
        rows[f"anchor_{end}"] = bodies["center"][ends] * ~grounded[:, None] + rotate(turns, joints[f"anchor_{end}"])
        rows[f"frame_{end}"] = products(turns, joints[f"frame_{end}"])
    for end in ("lower", "upper"):
        rows[end] = tables["joint_axes"][end][state.AXES * chosen[:, None] + np.arange(state.AXES)]
    force, torque = (np.linalg.norm(tables["joint_loads"][name][chosen], axis=1) for name in ("force", "torque"))
    rows["force"] = force * ~joints["broken"]
    rows["load"] = np.maximum(force / joints["break_force"], torque / joints["break_torque"])
    rows["is_breakable"] = np.isfinite(joints["break_force"]) | np.isfinite(joints["break_torque"])
    return rows


def _bonds(storage: Storage) -> Rows:
    if not len(rows := present_bonds(storage)):
        return np.zeros(0, BOND)
    return _copied(described(storage, rows.compress(holding(storage, rows))), BOND, *BOND.names or ())


def _goals(storage: Storage) -> Rows:
    bodies = storage.bodies
    chosen = storage.pulled(storage.tables["followers"][: 0 if storage.followers_stale else None])
    rows = np.zeros(len(chosen), GOAL)
    rows["body"], rows["strength"] = storage.serials_at(chosen), bodies["follow_strength"][chosen]
    rows["point"] = storage.tables["tracks"]["goal_position"][bodies["track"][chosen]]
    return rows


def _cues(by_kind: Sequence[Sequence[Carried]]) -> Rows:
    found = [np.zeros(0, CUE)]
    for number, (kind, cue) in enumerate((kind, cue) for kind, cues in enumerate(by_kind) for cue in cues):
        if cue._is_on:
            (position, rotation), segments = cue._pose(), cue._outline()
            found.append(rows := np.zeros(len(segments), CUE))
            rows["cue"], rows["kind"] = number, kind
            rows["start"], rows["end"] = position + rotate(rotation, segments.swapaxes(0, 1))
    return np.concatenate(found)


def _areas(tables: Tables) -> Rows:
    rows = _copied(tables["areas"]["collider"][tables["area_order"]], AREA, "shape", "position", "rotation")
    rows["area"], rows["scale"] = tables["area_order"], 1
    return rows


def _vertices(storage: Storage, colliders: Rows) -> Floats:
    parts = [np.zeros((0, 3))]
    for body, deformation in storage.deformations.items():
        collider = colliders[storage.bodies["first_collider"][body]]
        parts.append(deformation.positions @ matrices(collider["rotation"]).T + collider["position"])
    return np.concatenate(parts).astype(np.float32)


def _particles(storage: Storage) -> Rows:
    particles = storage.tables["soft.particles"][WIDTH : storage.tables.head["soft"]["particle_count"]]
    rows, owners = np.zeros(len(particles), PARTICLE), particles["soft"]
    rows["position"] = np.where(storage.softs["enabled"][owners, None], particles["position"], np.nan)
    rows["soft_body"], rows["is_sleeping"] = owners, ~storage.softs["awake"][owners]
    rows["is_pinned"] = particles["holder"] != state.UNPINNED
    return rows
