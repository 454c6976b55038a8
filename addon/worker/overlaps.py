"""Finding bodies that start overlapped, moving them apart, and letting them settle."""

from collections.abc import Iterator

import numpy as np

import physcore as pc

from .progress import ProgressCallback

FINDING_OVERLAPS, MOVING_APART = "Looking for overlaps", "Moving bodies apart"  # the stages of those tasks
OVERLAP_DEPTH = 0.02  # of the smaller body's size; modelling by eye leaves less, and it is undone unseen
SEPARATED_DEPTH = 0.002  # the same, for having moved apart
MAX_TIME = 20.0  # s of simulated time
CHECK_INTERVAL = 5  # steps
UPWARD_BIAS = 0.25  # of its radius, that the way up has
LIFT_FRACTIONS = (0.8, 1.0)  # of the way out, which its box may overstate; tried until it is not pushed down
MIN_DOWNWARD_COSINE = 0.7  # cosine
DAMPING = 200.0  # 1/s of damping


def overlaps(inspection: pc.debug.Inspection, fraction: float = OVERLAP_DEPTH) -> np.ndarray:
    """The contacts that are deeper than that, the deepest first."""
    contacts, sizes = inspection.contacts, inspection.bodies["size"]
    smaller = np.minimum(sizes[contacts["body_a"]], sizes[contacts["body_b"]])
    deep = contacts[-contacts["separation"] > fraction * smaller]
    return deep[np.argsort(deep["separation"], kind="stable")]


def find_contacts(progress: ProgressCallback, world: pc.World) -> Iterator[np.ndarray]:
    yield world.inspect(find_contacts=True).contacts


def find_contacts_and_crossings(progress: ProgressCallback, world: pc.World) -> Iterator[object]:
    """A crossing is the indices of two soft bodies, and a point."""
    yield from find_contacts(progress, world)
    yield [(each.soft_bodies, each.point) for each in world.soft_crossings()]


def _floor_heights(world: pc.World, up: np.ndarray) -> np.ndarray:
    """By body: the height of the highest obstacle's surface that would push it down, or -inf."""
    deep, is_dynamic = overlaps(world.inspect(find_contacts=True)), world.bodies.kinds == "dynamic"
    a, b, rise = deep["body_a"], deep["body_b"], deep["normal"] @ up
    heights, found = deep["point"] @ up + deep["separation"] / 2, np.full(len(is_dynamic), -np.inf)
    for body, is_pushed in (
        (a, ~is_dynamic[b] & (rise > MIN_DOWNWARD_COSINE)),
        (b, ~is_dynamic[a] & (rise < -MIN_DOWNWARD_COSINE)),
    ):
        np.maximum.at(found, body[is_pushed], heights[is_pushed])
    return found


def _lift_above_floors(world: pc.World) -> None:
    """A body that is about half through a floor is meant to be on it, though the shortest way out is underneath."""
    up = -world.gravity / (np.linalg.norm(world.gravity) or 1)
    floors = _floor_heights(world, up)
    if not len(rows := np.flatnonzero(np.isfinite(floors))):
        return
    inspection, starts = world.inspect(), world.positions
    ends = np.array([inspection.colliders["low"] * up, inspection.colliders["high"] * up])
    bottoms, tops = np.full(len(floors), np.inf), np.full(len(floors), -np.inf)
    np.minimum.at(bottoms, inspection.colliders["body"], ends.min(axis=0).sum(axis=1))
    np.maximum.at(tops, inspection.colliders["body"], ends.max(axis=0).sum(axis=1))
    rows = rows[(bottoms[rows] + tops[rows]) / 2 + UPWARD_BIAS * inspection.bodies["radius"][rows] > floors[rows]]
    for fraction in LIFT_FRACTIONS:
        if len(rows):
            world.bodies[rows].positions = starts[rows] + fraction * (floors[rows] - bottoms[rows])[:, None] * up
            rows = rows[np.isfinite(_floor_heights(world, up)[rows])]
    if len(rows):
        world.bodies[rows].positions = starts[rows]


def move_apart(progress: ProgressCallback, world: pc.World, count: int) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """Yields positions, rotations and the number of pairs that are stuck. It leaves the world changed.

    Only the first `count` bodies can be moved.
    """
    for soft in list(world.soft_bodies):
        world.remove_soft_body(soft)
    world.remove_bodies(world.bodies[count:])
    _lift_above_floors(world)
    world.gravity, world.sleeping = (0, 0, 0), False
    for force in (*world.fields, *world.areas, *world.emitters, *world.triggers, *world.blasts):
        force.enabled = False
    for glue in (each for each in world.glues if each.enabled):
        glue.strength = np.inf
    for joint in world.joints:
        joint.break_force = joint.break_torque = np.inf
        joint.friction = 0
        for motor in ("linear", "angular") if isinstance(joint, pc.MotorJoint) else ():
            setattr(joint, motor, None)
    dynamic = world.bodies[world.bodies.kinds == "dynamic"]
    dynamic.wake()
    dynamic.follow_strengths = 0
    dynamic.linear_velocities = dynamic.angular_velocities = world.bodies[:count].surface_velocities = (0, 0, 0)
    dynamic.linear_dampings = dynamic.angular_dampings = DAMPING
    while len(overlaps(world.inspect(find_contacts=True), SEPARATED_DEPTH)) and world.time < MAX_TIME:
        for _ in range(CHECK_INTERVAL):
            world.step()
        progress(world.time / MAX_TIME)
    stuck = overlaps(world.inspect(find_contacts=True))
    yield world.positions, world.rotations, len(np.unique(stuck[["body_a", "body_b"]]))


def settle(
    progress: ProgressCallback, world: pc.World, max_time: float
) -> Iterator[tuple[np.ndarray, np.ndarray, bool, np.ndarray, list[np.ndarray | None]]]:
    """Yields positions, rotations, whether they rest, the rows of those that fell past everything, and the vertices of
    each soft body that did not."""
    _lift_above_floors(world)
    settled = pc.settle(world, max_time, progress=lambda done, total: progress(done / total))
    shapes = [None if soft in settled.fallen_soft_bodies else soft.vertices for soft in world.soft_bodies]
    yield (
        world.positions,
        world.rotations,
        settled.at_rest,
        settled.fallen.indices,
        shapes,
    )
