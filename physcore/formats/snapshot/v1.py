"""Format 1, which held the tables of release 0.1.0, as the arrays of format 2.

Frozen: every name and number here is that release's, and this must never import the engine. Its choices have the
values that format 2's have. What it returns is checked like any file, so it only has to end, or to raise.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from operator import getitem

import numpy as np

from ...common.arrays import Ints, Rows
from ...common.errors import InvalidFileError
from ..common.entries import Entry
from .lists import chained, edge_ranks, places_in

Stored = dict[str, Rows]  # tables, or columns, by name
REVISION = 1  # of the cache that it gives
LANES, UNPINNED = 8, -3

# For each array: the fields of each table that become its columns, as `field` or as `column=field`.
COPIED = {
    "world": {
        "head": """step timestep sleep_window=window has_glue_changed=chunks_stale bodies_by_level=rungs.bodies
            islands=island_count starved_islands=starved_count.value examined_pairs=examined_count.value
            manifolds=manifold_count contact_points=point_count joints=awake_joint_count
            free_manifolds=free_manifold_count.value""",
    },
    "bodies": {
        "bodies": """position rotation center acceleration linear_drag angular_drag is_waiting is_awake=awake
            is_moving=moving is_idle=idle is_flying path last_path is_anchored=is_moored edits trouble""",
        "members": """role island substep_level=rung held_error=held typical_error=typical placed_until=excused_until
            was_glued lead""",
        "efforts": "is_starved",
        "pieces": """cracked deflection=sag.linear angular_deflection=sag.angular velocity_over_anchor=surge
            pending_impulse=knock""",
    },
    "parts": {"colliders": "body low high position rotation arm coast travel spin acceleration=weight"},
    "pairs": {
        "pairs": """bodies is_touching=touching filter origin turn recycle_limit=leeway separation axis features
            colliders manifold""",
    },
    "manifolds": {
        "links": "color=colour point_count=points",
        "manifolds": """frame turn drift normal size opening_speed=swell friction restitution rolling surface_velocity
            acceleration=weight stiffness""",
        "points": "anchors_a=anchor_a anchors_b=anchor_b separations=separation features=feature",
        "forces": """normal_forces=normal friction_force=friction twist_torque=twist rolling_torque=rolling
            start_overlap=allowance""",
        "outcomes": "friction_center=anchor_a impulse speed depth gap strain",
        "trials": """glue_anchor_a=anchor_a glue_anchor_b=anchor_b glue_force=force glue_impact=is_struck
            glue_touching=is_closed glue_spread=spread""",
        "pivots": "muted turns_a turns_b radius_a radius_b",
        "bearings": "level rise breadth hit_time closing_speed=haste approach_a=thrust_a approach_b=thrust_b",
    },
    "joints": {
        "joints": "joint=serial bodies is_attached=attached color=colour anchor_a anchor_b",
        "joint_loads": "force torque mean_force mean_torque twist overload=snapped gap bend age",
        "axis_forces": "limit_forces=hold spring_forces=spring motor_forces=motor",
    },
    "bonds": {"bonds": "glue bodies anchor_a anchor_b normal spread turn area load"},
    "events": {"events": "kind a b point normal impulse speed"},
    "meshes": {"shapes": "radius middle half first_vertex vertex_count first_node node_count"},
    "mesh_vertices": {"vertices": "position"},
    "mesh_nodes": {"mesh_nodes": "children bounds"},
    "soft_bodies": {
        "soft.bodies": """is_awake=awake path last_path center=origin step=measured substep_level=rung is_starved
            goal_volume gas_pressure volume_error=squeeze""",
    },
    "pins": {"soft.particles": "soft_body=soft position force=pin_force holder"},
    "soft_contacts": {
        "soft.kept_contacts": """feature weight_count=count weights normal gap=slack normal_force=impulse
            friction_force=friction face""",
    },
    "soft_nodes": {"soft.nodes": "bounds"},
    "monitor": {
        "head": """known_parts=known_colliders any_conveyor low high sharpest_gain=sharpest energy_balance=balance
            crest trough window_end most_energy""",
    },
    "accounts": {
        "accounts": """center kinetic_energy=kinetic seen edited driven anchored known was_starved
            worst_body=neediest error_ratio=demand
            starved_at starved_substeps has_fallen fell_at""",
    },
    "shortfalls": {"shortfalls": "time substeps"},
}
GROUPED = {"points": 4, "axis_forces": 6}
BITS = {"edits": {"was_woken": 1, "was_retuned": 2, "was_placed": 4}, "trouble": {"was_slowed": 1, "was_warned_of": 4}}
EXTREMES = ("deepest", "deepest_share", "widest", "widest_share", "gained")


@contextmanager
def blamed(entry: Entry) -> Iterator[None]:
    try:
        yield
    except InvalidFileError:
        raise
    except (LookupError, ValueError, TypeError, ArithmeticError) as error:
        raise entry.error(f"its tables are not those of format 1 ({str(error)[:80]}); save it again") from error


def world_arrays(tables: Stored, contents: Entry) -> dict[str, Stored]:
    """An array of a table that is absent is left out, and stands for one with no rows."""
    head, arrays = tables["head"][0], {"world": _copied(tables, "world", np.zeros(1, int))}
    blocks = np.diff(head["rungs"]["batches"]["starts"]).sum(axis=1)
    arrays["world"]["colors"] = np.array([np.count_nonzero(blocks, axis=1).max()])
    arrays["world"]["area_hit_capacity"] = np.array([len(tables.get("sightings", ()))])
    for name, table, count in (
        ("bodies", "bodies", head["body_count"]),
        ("parts", "colliders", head["collider_count"]),
        ("bonds", "bonds", head["bond_count"]),
        ("events", "events", head["event_count"]["value"]),
        ("soft_bodies", "soft.bodies", head["soft"]["body_count"]),
        ("soft_nodes", "soft.nodes", head["soft"]["node_count"]),
    ):
        if table in tables:
            arrays[name] = _copied(tables, name, np.arange(len(tables[table]))[:count])
    if "bodies" in tables:
        _finish_bodies(tables, arrays["bodies"])
        arrays |= _meshes(tables, contents.get("stale_meshes", list))
    if "pairs" in tables:
        arrays |= _contacts(tables)
    if "joints" in tables:
        arrays["joints"] = _joints(tables)
    if "occupants" in tables:
        arrays["occupants"] = {"area": tables["occupants"] & 0xFFFFFFFF, "body": tables["occupants"] >> 32}
    if "soft.bodies" in tables:
        arrays |= _soft(tables, arrays["soft_bodies"], contents.table("scene").tables("soft_bodies"))
    return arrays


def monitor_arrays(survey: Stored, times: Sequence[float], breaks: Sequence[Rows]) -> dict[str, Stored]:
    arrays = {"monitor": _copied(survey, "monitor", np.zeros(1, int))}
    extremes = np.concatenate([survey["head"][name] for name in EXTREMES])
    arrays["extremes"] = {name: extremes[name] for name in ("value", "share", "time", "bodies", "joint")}
    for name in survey.keys() & {"accounts", "shortfalls"}:
        arrays[name] = _copied(survey, name, np.arange(len(survey[name])))
    if breaks:
        events = np.concatenate(breaks)
        arrays["breaks"] = _copied({"events": events}, "events", np.arange(len(events)))
        arrays["breaks"]["time"] = np.repeat(np.array(times, float), [len(each) for each in breaks])
    return arrays


def _copied(tables: Stored, array: str, rows: Ints) -> Stored:
    """Rows that a table has not grown to are zero. The columns of one that is absent are left out, as all zero."""
    columns = {}
    for name, fields in COPIED[array].items():
        if (table := tables.get(name)) is not None:
            if size := GROUPED.get(name):
                table = table[: len(table) // size * size].reshape(-1, size)
            picked, exists = np.zeros((len(rows), *table.shape[1:]), table.dtype), rows < len(table)
            picked[exists] = table[rows[exists]]
            for word in fields.split():
                columns[word.partition("=")[0]] = reduce(getitem, word.rpartition("=")[2].split("."), picked)
    return columns


def _listed(tables: Stored, name: str, counter: str) -> Ints:
    return tables.get(name, np.zeros(0, int))[: tables["head"][counter][0]]


def _runs(firsts: Ints, counts: Ints, table: Rows) -> tuple[Ints, Ints]:
    """The rows in many runs, and which run each is from."""
    if counts.sum(dtype=float) > len(table):
        raise ValueError("its runs overlap")
    owners = np.repeat(np.arange(len(counts)), counts)
    return firsts[owners] + np.arange(len(owners)) - np.searchsorted(owners, owners), owners


def _parts(tables: Stored, colliders: Ints) -> tuple[Ints, Ints]:
    bodies = tables["colliders"]["body"][colliders]
    return bodies, colliders - tables["bodies"]["first_collider"][bodies]


def _finish_bodies(tables: Stored, columns: Stored) -> None:
    count = len(columns["edits"])
    for field, bits in BITS.items():
        columns |= {name: columns[field] & bit != 0 for name, bit in bits.items()}
    columns["chunk_leader"] = np.arange(count) - columns.get("lead", 0)
    columns["edit_order"] = places_in(_listed(tables, "edited", "edited_count"), count)
    columns["glue_order"] = places_in(_listed(tables, "glued", "glued_count"), count)


def _contacts(tables: Stored) -> dict[str, Stored]:
    table = tables["pairs"]
    live = np.setdiff1d(np.arange(len(table)), _listed(tables, "free_pairs", "free_pair_count"))
    live = live[np.lexsort(np.sort(table["colliders"][live]).T[::-1])]
    pairs = _copied(tables, "pairs", live)
    pairs |= {"parts": _parts(tables, pairs["colliders"])[1], "order": edge_ranks(table["previous_edge"], live)}
    manifolds, owners = chained(pairs["manifold"], tables["links"]["next"])
    return {"pairs": pairs, "manifolds": _copied(tables, "manifolds", manifolds) | {"pair": owners}}


def _joints(tables: Stored) -> Stored:
    table = tables["joints"]
    rows = np.arange(len(table))[1 : tables["head"]["joint_count"][0]]  # row 0 is no joint
    columns, order = _copied(tables, "joints", rows), np.zeros((len(rows), 2), int)
    order[columns["is_attached"]] = edge_ranks(table["previous_edge"], rows[columns["is_attached"]])
    edits = places_in(_listed(tables, "edited_joints", "edited_joint_count"), len(table))
    return columns | {"order": order, "edit_order": edits[rows]}


def _meshes(tables: Stored, stale: list[int]) -> dict[str, Stored]:
    everyone = _listed(tables, "bodies", "body_count")
    shapes = tables["colliders"]["shape"][everyone["first_collider"]]
    bodies = np.flatnonzero((tables["shapes"]["first_move"][shapes] != -1) & (everyone["kind"] != 0))
    meshes = _copied(tables, "meshes", shapes[bodies])
    meshes |= {"body": bodies, "body_radius": everyone["radius"][bodies], "is_stale": np.isin(shapes[bodies], stale)}
    arrays = {"meshes": meshes}
    for name, table, stem in ("mesh_vertices", "vertices", "vertex"), ("mesh_nodes", "mesh_nodes", "node"):
        if table in tables:
            rows, owners = _runs(meshes[f"first_{stem}"], meshes[f"{stem}_count"], tables[table])
            arrays[name] = _copied(tables, name, rows) | {"body": bodies[owners]}
    return arrays


def _soft(tables: Stored, soft_bodies: Stored, scenes: list[Entry]) -> dict[str, Stored]:
    head, particles = tables["head"]["soft"][0], tables["soft.particles"]
    softs, faces = tables["soft.bodies"][: head["body_count"]], _lanes(tables["soft.faces"], "a b c")
    vertex_of = np.zeros(len(particles), int)
    for soft, scene in zip(softs, scenes, strict=True):
        first, count = (LANES * int(number) for number in soft["faces"])
        _match_vertices(vertex_of, particles["position"], faces[first : first + count], scene)
    soft_bodies["padding_position"] = particles["position"][
        LANES * (softs["blocks"]["first"] + softs["blocks"]["count"]) - 1
    ]

    def named(rows: Ints) -> Stored:
        return {"soft_body": particles["soft"][rows[:, 0]], "vertices": vertex_of[rows]}

    pinned = LANES + np.flatnonzero(particles["holder"][LANES : head["particle_count"]] != UNPINNED)
    arrays = {"pins": _copied(tables, "pins", pinned) | {"vertex": vertex_of[pinned]}}
    arrays["pins"]["body"] = np.maximum(arrays["pins"]["holder"], -1)
    for name, stem, fields, table, column, place in (
        ("edges", "edge", "a b", "threads", "force", slice(2, 5)),
        ("hinges", "hinge", "a b left right", "hinges", "torque", 3),
    ):
        if f"soft.{table}" in tables:
            ends = _lanes(tables[f"soft.{stem}_ends"], fields)
            used = np.flatnonzero(ends[:, 0])
            arrays[name] = named(ends[used]) | {column: tables[f"soft.{table}"][used // LANES, place, used % LANES]}
    if "soft.kept_contacts" in tables:
        kept = tables["soft.kept_partners"][: head["kept_partner_count"]]
        rows, owners = _runs(kept["contacts"]["first"], kept["contacts"]["count"], tables["soft.kept_contacts"])
        contacts, keys = _copied(tables, "soft_contacts", rows), kept["key"][owners]
        contacts["body"], contacts["part"] = _parts(tables, keys & 0xFFFFFFFF)
        arrays["soft_contacts"] = contacts | named(
            faces[LANES * softs["faces"]["first"][keys >> 32] + contacts["face"]]
        )
    return arrays


def _lanes(blocks: Rows, fields: str) -> Ints:
    return np.column_stack([blocks[field].ravel() for field in fields.split()])


def _match_vertices(vertex_of: Ints, positions: Rows, faces: Ints, scene: Entry) -> None:
    """The tables do not say which vertex a particle is, but the scene has each vertex at its particle's position.

    Where several lie at one point, as along a seam, the triangles that they are corners of tell them apart.
    """
    points = np.array(scene.value("positions" if "positions" in scene else "vertices"), float)
    triangles, particles = np.array(scene.value("triangles"), int), np.unique(faces)
    used = np.unique(triangles)
    firsts, spots = _distinct(np.vstack([points[used], positions[particles]]))
    vertex_of[particles] = used[firsts[spots[len(used) :]]]

    corners = np.vstack([np.searchsorted(used, triangles), len(used) + np.searchsorted(particles, faces)])
    corners = np.take_along_axis(corners, np.argsort(spots[corners], axis=1), axis=1)
    firsts, which = _distinct(spots[corners])
    twins, own = firsts[which[len(triangles) :]], corners[len(triangles) :]
    is_found = twins < len(triangles)
    vertex_of[particles[own[is_found] - len(used)]] = used[corners[twins[is_found]]]


def _distinct(rows: Rows) -> tuple[Ints, Ints]:
    """The first of each set of equal rows, and which set each row is in."""
    _, firsts, which = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    return firsts, which.ravel()
