"""Format 2's arrays, and the engine's field behind each column. docs/files.md explains those of the state.

The names of arrays and columns, and the order of a choice's values, are the format and never change. The fields beside
them follow the engine.
"""

from __future__ import annotations

from math import inf

from ..._engine import state
from .columns import Kind, Layout

LARGEST = 1e30  # well inside `state.FAR`: a box that reached that would overlap the empty lanes of a BVH
POINTS, AXES, LANES, LEVELS = 4, 6, 8, 12  # of a manifold, a joint and a BVH node, and the substep levels

FLAG = Kind("b")
REAL, SIZE, ENDLESS = Kind("f", (), -LARGEST, LARGEST), Kind("f", (), 0, LARGEST), Kind("f", (), 0, inf)
VECTOR, QUATERNION = REAL.of(3), REAL.of(4)
WHOLE, COUNT, PLACE = Kind("i", (), -(2**31), 2**31 - 1), Kind("i", (), 0, 2**31 - 1), Kind("i", (), -1, 2**31 - 1)
STEP, LEVEL, COLOR = Kind("i", (), 0, 2**62), Kind("i", (), 0, LEVELS - 1), Kind("i", (), 0, 63)
BODY, SOFT_BODY = Kind("i", high="bodies"), Kind("i", high="soft_bodies")


def choice(*codes: int) -> Kind:
    return Kind("i", high=len(codes) - 1, codes=codes)


def bit(mask: int) -> Kind:
    return Kind("b", bit=mask)


EVENTS: Layout = {
    "kind": (
        choice(
            *(state.CONTACT_BEGIN, state.CONTACT_END, state.AREA_ENTER, state.AREA_EXIT),
            *(state.JOINT_BREAK, state.SLEEP, state.WAKE, state.BOND_BREAK),
        ),
        "events:kind",
    ),
    "a": (COUNT, "events:a"),
    "b": (COUNT, "events:b"),
    "point": (VECTOR, "events:point"),
    "normal": (VECTOR, "events:normal"),
    "impulse": (REAL, "events:impulse"),
    "speed": (REAL, "events:speed"),
}

STATE: dict[str, Layout] = {
    "world": {
        "step": (STEP, "head:step"),
        "timestep": (SIZE, "head:timestep"),
        "sleep_window": (SIZE, "head:window"),
        "has_glue_changed": (FLAG, "head:chunks_stale"),
        "bodies_by_level": (COUNT.of(LEVELS), "head:substep_groups.bodies"),
        "islands": (COUNT, "head:island_count"),
        "starved_islands": (COUNT, "head:starved_count.value"),
        "examined_pairs": (COUNT, "head:examined_count.value"),
        "manifolds": (COUNT, "head:manifold_count"),
        "contact_points": (COUNT, "head:point_count"),
        "joints": (COUNT, "head:awake_joint_count"),
        "colors": (Kind("i", high=64), ""),
    },
    "bodies": {
        "position": (VECTOR, "bodies:position"),
        "rotation": (QUATERNION, "bodies:rotation"),
        "center": (VECTOR, "bodies:center"),
        "acceleration": (VECTOR, "bodies:acceleration"),
        "linear_drag": (REAL, "bodies:linear_drag"),
        "angular_drag": (SIZE, "bodies:angular_drag"),
        "role": (choice(state.REMOVED, state.STATIC, state.KINEMATIC, state.DYNAMIC, state.WAITING), "body_nodes:role"),
        "is_waiting": (FLAG, "bodies:is_waiting"),
        "is_awake": (FLAG, "bodies:awake"),
        "is_moving": (FLAG, "bodies:moving"),
        "is_idle": (FLAG, "bodies:idle"),
        "is_flying": (FLAG, "bodies:is_flying"),
        "island": (BODY, "body_nodes:island"),
        "is_starved": (FLAG, "island_stats:is_starved"),
        "path": (ENDLESS, "bodies:path"),
        "last_path": (ENDLESS, "bodies:last_path"),
        "was_woken": (bit(state.WOKEN), "bodies:edits"),
        "was_retuned": (bit(state.RETUNED), "bodies:edits"),
        "was_placed": (bit(state.PLACED), "bodies:edits"),
        "edit_order": (PLACE, ""),
        "was_slowed": (bit(state.CAPPED), "bodies:trouble"),
        "was_warned_of": (bit(state.CAP_REPORTED), "bodies:trouble"),
        "substep_level": (LEVEL, "body_nodes:substep_level"),
        "pass_level": (LEVEL.optional(), "body_nodes:pass_level"),
        "next_pass_level": (LEVEL.optional(), "body_nodes:next_pass_level"),
        "is_fitted": (FLAG.optional(), "body_nodes:is_fitted"),
        "new_levels": (SIZE.optional(), "body_nodes:new_levels"),
        "lost_energy": (SIZE.optional(), "body_nodes:lost_energy"),
        "last_acceleration": (VECTOR.optional(), "accelerations:linear"),
        "last_angular_acceleration": (VECTOR.optional(), "accelerations:angular"),
        "held_angular_acceleration": (VECTOR.optional(), "accelerations:held_angular"),
        "held_error": (SIZE, "body_nodes:held_error_ratio"),
        "typical_error": (SIZE, "body_nodes:mean_error_ratio"),
        "placed_until": (WHOLE, "body_nodes:placed_until"),
        "chunk_leader": (BODY, ""),
        "glue_order": (PLACE, ""),
        "is_anchored": (FLAG, "bodies:is_anchored"),
        "was_glued": (FLAG, "body_nodes:was_glued"),
        "cracked": (STEP, "pieces:crack_step"),
        "deflection": (VECTOR, "pieces:displacement.linear"),
        "angular_deflection": (VECTOR, "pieces:displacement.angular"),
        "velocity_over_anchor": (VECTOR, "pieces:relative_velocity"),
        "pending_impulse": (VECTOR, "pieces:ccd_impulse"),
    },
    "parts": {
        "body": (BODY, ""),
        "low": (VECTOR, "colliders:low"),
        "high": (VECTOR, "colliders:high"),
        "position": (VECTOR, "colliders:position"),
        "rotation": (QUATERNION, "colliders:rotation"),
        "arm": (VECTOR, "colliders:arm"),
        "coast": (VECTOR, "colliders:coast"),
        "travel": (VECTOR, "colliders:travel"),
        "spin": (VECTOR, "colliders:spin"),
        "acceleration": (SIZE, "colliders:acceleration_magnitude"),
    },
    "pairs": {
        "bodies": (BODY.of(2), "pairs:bodies"),
        "parts": (COUNT.of(2), ""),
        "order": (COUNT.of(2), ""),
        "is_touching": (FLAG, "pairs:touching"),
        "filter": (choice(state.UNDECIDED, state.COLLIDING, state.MUTED), "pairs:filter"),
    },
    "manifolds": {
        "pair": (COUNT, ""),
        "color": (COLOR, "manifold_nodes:color"),
        "point_count": (Kind("i", (), 1, POINTS), "manifold_nodes:points"),
        "frame": (QUATERNION, "manifolds:frame"),
        "turn": (QUATERNION, "manifolds:turn"),
        "drift": (VECTOR, "manifolds:drift"),
        "normal": (VECTOR, "manifolds:normal"),
        "size": (SIZE, "manifolds:size"),
        "opening_speed": (REAL, "manifolds:normal_speed"),
        "anchors_a": (REAL.of(POINTS, 3), "points:anchor_a"),
        "anchors_b": (REAL.of(POINTS, 3), "points:anchor_b"),
        "separations": (REAL.of(POINTS), "points:separation"),
        "normal_forces": (REAL.of(POINTS), "forces:normal"),
        "friction_force": (VECTOR, "forces:friction"),
        "twist_torque": (REAL, "forces:twist"),
        "rolling_torque": (VECTOR, "forces:rolling"),
        "start_overlap": (Kind("f", high=state.FAR), "forces:start_overlap"),
        "friction_center": (VECTOR, "contact_results:anchor_a"),
        "impulse": (REAL, "contact_results:impulse"),
        "speed": (REAL, "contact_results:speed"),
        "depth": (REAL, "contact_results:depth"),
        "gap": (REAL, "contact_results:gap"),
        "strain": (REAL, "contact_results:strain"),
        "glue_anchor_a": (VECTOR, "trial_results:anchor_a"),
        "glue_anchor_b": (VECTOR, "trial_results:anchor_b"),
        "glue_force": (REAL, "trial_results:force"),
        "glue_impact": (REAL, "trial_results:is_impact"),
        "glue_touching": (REAL, "trial_results:is_touching"),
        "glue_spread": (REAL, "trial_results:spread"),
    },
    "joints": {
        "joint": (Kind("i", (), -1, "joints"), ""),
        "bodies": (BODY.of(2), ""),
        "order": (COUNT.of(2), ""),
        "edit_order": (PLACE, ""),
        "is_attached": (FLAG, "joints:attached"),
        "color": (COLOR._replace(low=-1), "joints:color"),
        "force": (VECTOR, "joint_loads:force"),
        "torque": (VECTOR, "joint_loads:torque"),
        "mean_force": (VECTOR, "joint_loads:mean_force"),
        "mean_torque": (VECTOR, "joint_loads:mean_torque"),
        "twist": (REAL, "joint_loads:twist"),
        "overload": (REAL, "joint_loads:is_broken"),
        "gap": (REAL, "joint_loads:gap"),
        "bend": (REAL, "joint_loads:bend"),
        "age": (REAL, "joint_loads:age"),
        "limit_forces": (REAL.of(AXES), "axis_forces:hold"),
        "spring_forces": (REAL.of(AXES), "axis_forces:spring"),
        "motor_forces": (REAL.of(AXES), "axis_forces:motor"),
        "friction_forces": (REAL.of(AXES).optional(), "axis_forces:friction"),
        "compliance": (SIZE.optional(), "joint_loads:compliance"),
        "jam_time": (SIZE.optional(), "joint_loads:jam_time"),
        "slip": (REAL.optional(), "joint_loads:slip"),
        "phase_a": (REAL.optional(), "joint_loads:phase_a"),
        "phase_b": (REAL.optional(), "joint_loads:phase_b"),
        "tension": (REAL.optional(), "joint_loads:tension"),
        "drag": (REAL.optional(), "joint_loads:drag"),
        "stop_a": (REAL.optional(), "joint_loads:stop_a"),
        "stop_b": (REAL.optional(), "joint_loads:stop_b"),
        "slack_below": (SIZE.of(3).optional(), "limbs:slack_below"),
        "slack_above": (SIZE.of(3).optional(), "limbs:slack_above"),
        "anchor_shift": (VECTOR.optional(), "limbs:shift"),
        "was_placed": (FLAG.optional(), "limbs:is_placed"),
    },
    "bonds": {
        "glue": (COUNT, ""),
        "bodies": (COUNT.of(2), ""),
        "anchor_a": (VECTOR, "bonds:anchor_a"),
        "anchor_b": (VECTOR, "bonds:anchor_b"),
        "normal": (VECTOR, "bonds:normal"),
        "spread": (REAL.of(6), "bonds:spread"),
        "turn": (QUATERNION, "bonds:turn"),
        "area": (SIZE, "bonds:area"),
        "load": (ENDLESS, "bonds:load"),
    },
    "occupants": {"area": (Kind("i", high="areas"), ""), "body": (BODY, "")},
    "events": EVENTS,
    "soft_bodies": {
        "is_awake": (FLAG, "soft.bodies:awake"),
        "path": (ENDLESS, "soft.bodies:path"),
        "last_path": (ENDLESS, "soft.bodies:last_path"),
        "center": (VECTOR, "soft.bodies:origin"),
        "step": (STEP, "soft.bodies:measured_step"),
        "substep_level": (LEVEL, "soft.bodies:substep_level"),
        "is_starved": (FLAG, "soft.bodies:is_starved"),
        "goal_volume": (SIZE, "soft.bodies:ramped_volume"),
        "gas_pressure": (REAL, "soft.bodies:gas_pressure"),
        "volume_error": (SIZE, "soft.bodies:volume_error_ratio"),
    },
    "pins": {
        "soft_body": (SOFT_BODY, ""),
        "vertex": (COUNT, ""),
        "body": (BODY._replace(low=-1), ""),
        "position": (VECTOR, "soft.particles:position"),
        "force": (VECTOR, "soft.particles:pin_force"),
    },
    "edges": {"soft_body": (SOFT_BODY, ""), "vertices": (COUNT.of(2), ""), "force": (VECTOR, "")},
    "hinges": {"soft_body": (SOFT_BODY, ""), "vertices": (COUNT.of(4), ""), "torque": (REAL, "")},
    "soft_contacts": {
        "soft_body": (SOFT_BODY, ""),
        "vertices": (COUNT.of(3), ""),
        "body": (BODY, ""),
        "part": (COUNT, ""),
        "feature": (WHOLE, "soft.kept_contacts:feature"),
        "weight_count": (Kind("i", (), 1, 3), "soft.kept_contacts:count"),
        "weights": (VECTOR, "soft.kept_contacts:weights"),
        "normal": (VECTOR, "soft.kept_contacts:normal"),
        "gap": (REAL, "soft.kept_contacts:separation"),
        "normal_force": (REAL, "soft.kept_contacts:impulse"),
        "friction_force": (VECTOR, "soft.kept_contacts:friction_impulse"),
    },
}

REVISION = 2  # of the cache. Raise it with any change to these columns, or to what they mean.
CACHE: dict[str, Layout] = {  # what a step would find again, though not to the bit
    "world": {"area_hit_capacity": (COUNT, ""), "free_manifolds": (COUNT, "")},  # a stage that runs out starts again
    "pairs": {
        "origin": (VECTOR, "pairs:origin"),
        "turn": (QUATERNION, "pairs:turn"),
        "recycle_limit": (Kind("f", (), -inf, inf), "pairs:recycle_limit"),
        "separation": (Kind("f", (), -inf, inf), "pairs:separation"),
        "axis": (choice(state.NO_AXIS, state.FACE_A, state.FACE_B, state.EDGES), "pairs:axis"),
        "features": (Kind("i", (2,), -(2**15), 2**15 - 1), "pairs:features"),
    },
    "manifolds": {
        "features": (WHOLE.of(POINTS), "points:feature"),
        "friction": (SIZE, "manifolds:friction"),
        "restitution": (SIZE, "manifolds:restitution"),
        "rolling": (SIZE, "manifolds:rolling"),
        "surface_velocity": (VECTOR, "manifolds:surface_velocity"),
        "acceleration": (SIZE, "manifolds:acceleration_magnitude"),
        "stiffness": (SIZE, "manifolds:stiffness"),
        "muted": (REAL.of(POINTS), "concave_anchors:muted"),
        "turns_a": (REAL, "concave_anchors:turns_a"),
        "turns_b": (REAL, "concave_anchors:turns_b"),
        "radius_a": (REAL, "concave_anchors:radius_a"),
        "radius_b": (REAL, "concave_anchors:radius_b"),
        "level": (REAL, "contact_loads:level"),
        "rise": (REAL, "contact_loads:rise"),
        "breadth": (REAL, "contact_loads:breadth"),
        "hit_time": (ENDLESS, "contact_loads:hit_time"),
        "closing_speed": (REAL, "contact_loads:closing_rate"),
        "approach_a": (REAL, "contact_loads:approach_a"),
        "approach_b": (REAL, "contact_loads:approach_b"),
        "stuck_time": (REAL, "contact_loads:stuck_time"),
        "stuck_depth": (REAL, "contact_loads:stuck_depth"),
    },
    "joints": {"anchor_a": (VECTOR, "joints:anchor_a"), "anchor_b": (VECTOR, "joints:anchor_b")},
    "meshes": {
        "body": (BODY, ""),
        "body_radius": (SIZE, ""),
        "radius": (SIZE, "shapes:radius"),
        "middle": (VECTOR, "shapes:middle"),
        "half": (SIZE.of(3), "shapes:half"),
        "is_stale": (FLAG, ""),
    },
    "mesh_vertices": {"body": (BODY, ""), "position": (VECTOR, "vertices:position")},
    "mesh_nodes": {"body": (BODY, ""), "children": (WHOLE.of(LANES), ""), "bounds": (REAL.of(6, LANES), "")},
    "soft_bodies": {"padding_position": (VECTOR, "")},
    "soft_nodes": {"bounds": (REAL.of(6, LANES), "")},
}
