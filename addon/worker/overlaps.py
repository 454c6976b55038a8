"""Finding bodies that start overlapped, moving them apart, and letting them settle."""

from collections.abc import Iterator

import numpy as np

import physcore as pc

from .compiling import ProgressCallback

FINDING_OVERLAPS, MOVING_APART = "Looking for overlaps", "Moving bodies apart"  # the stages of those tasks
OVERLAPPED = 0.02  # of the smaller body's size; modelling by eye leaves less, and it is undone unseen
CLEAR = 0.002  # the same, for having moved apart
LONGEST = 20.0  # s of simulated time
LOOK_EVERY = 5  # steps
HEAD_START = 0.25  # of its radius, that the way up has
LIFTS = (0.8, 1.0)  # of the way out, which its box may overstate; tried until it is not pushed down
STEEP = 0.7  # cosine
THICK = 200.0  # 1/s of damping


def overlaps(seen: pc.debug.Inspection, share: float = OVERLAPPED) -> np.ndarray:
    """The contacts that are deeper than that, the deepest first."""
    contacts, sizes = seen.contacts, seen.bodies["size"]
    deep = contacts[-contacts["separation"] > share * np.minimum(sizes[contacts["body_a"]], sizes[contacts["body_b"]])]
    return deep[np.argsort(deep["separation"], kind="stable")]


def find_contacts(progress: ProgressCallback, world: pc.World) -> Iterator[np.ndarray]:
    yield world.inspect(find_contacts=True).contacts


def _pushed_down(world: pc.World, up: np.ndarray) -> np.ndarray:
    """By body: the height of the highest obstacle's surface that would push it down, or -inf."""
    deep, is_loose = overlaps(world.inspect(find_contacts=True)), world.bodies.kinds == "dynamic"
    a, b, rise = deep["body_a"], deep["body_b"], deep["normal"] @ up
    heights, found = deep["point"] @ up + deep["separation"] / 2, np.full(len(is_loose), -np.inf)
    for body, is_pushed in (a, ~is_loose[b] & (rise > STEEP)), (b, ~is_loose[a] & (rise < -STEEP)):
        np.maximum.at(found, body[is_pushed], heights[is_pushed])
    return found


def _favour_upwards(world: pc.World) -> None:
    """A body that is about half through a floor is meant to be on it, though the shortest way out is underneath."""
    up = -world.gravity / (np.linalg.norm(world.gravity) or 1)
    floors = _pushed_down(world, up)
    if not len(rows := np.flatnonzero(np.isfinite(floors))):
        return
    seen, starts = world.inspect(), world.positions
    ends = np.array([seen.colliders["low"] * up, seen.colliders["high"] * up])
    bottoms, tops = np.full(len(floors), np.inf), np.full(len(floors), -np.inf)
    np.minimum.at(bottoms, seen.colliders["body"], ends.min(axis=0).sum(axis=1))
    np.maximum.at(tops, seen.colliders["body"], ends.max(axis=0).sum(axis=1))
    rows = rows[(bottoms[rows] + tops[rows]) / 2 + HEAD_START * seen.bodies["radius"][rows] > floors[rows]]
    for share in LIFTS:
        if len(rows):
            world.bodies[rows].positions = starts[rows] + share * (floors[rows] - bottoms[rows])[:, None] * up
            rows = rows[np.isfinite(_pushed_down(world, up)[rows])]
    if len(rows):
        world.bodies[rows].positions = starts[rows]


def move_apart(progress: ProgressCallback, world: pc.World) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """Yields positions, rotations and the number of pairs that are stuck. It leaves the world changed."""
    _favour_upwards(world)
    world.gravity, world.sleeping = (0, 0, 0), False
    for force in (*world.fields, *world.areas):
        force.enabled = False
    for glue in (each for each in world.glues if each.enabled):
        glue.strength = np.inf
    for joint in world.joints:
        joint.break_force = joint.break_torque = np.inf
        for motor in ("linear", "angular") if isinstance(joint, pc.MotorJoint) else ():
            setattr(joint, motor, None)
    loose = world.bodies[world.bodies.kinds == "dynamic"]
    loose.wake()
    loose.linear_velocities = loose.angular_velocities = world.bodies.surface_velocities = (0, 0, 0)
    loose.linear_dampings = loose.angular_dampings = THICK
    while len(overlaps(world.inspect(find_contacts=True), CLEAR)) and world.time < LONGEST:
        for _ in range(LOOK_EVERY):
            world.step()
        progress(world.time / LONGEST)
    stuck = overlaps(world.inspect(find_contacts=True))
    yield world.positions, world.rotations, len(np.unique(stuck[["body_a", "body_b"]]))


def settle(
    progress: ProgressCallback, world: pc.World, max_time: float
) -> Iterator[tuple[np.ndarray, np.ndarray, bool, np.ndarray]]:
    """Yields positions, rotations, whether they rest, and the rows of those that fell past everything."""
    _favour_upwards(world)
    settled = pc.settle(world, max_time, progress=lambda done, total: progress(done / total))
    yield world.positions, world.rotations, settled.at_rest, settled.fallen.indices
