"""Finding bodies that start overlapped, moving them apart, and letting them settle."""

from collections.abc import Iterator

import numpy as np

import physcore as pc

from .compiling import Progress

OVERLAPPED = 0.02  # of the smaller body's size; modelling by eye leaves less, and it is undone unseen
CLEAR = 0.002  # the same, for having moved apart
LONGEST = 20.0  # s of simulated time
LOOK_EVERY = 5  # steps
LIFT = 0.25  # of its radius: the head start that the way up has
STEEP = 0.7  # cosine
THICK = 200.0  # 1/s of damping


def overlaps(seen: pc.debug.Inspection, share: float = OVERLAPPED) -> np.ndarray:
    """The contacts that are deeper than that, the deepest first."""
    contacts, sizes = seen.contacts, seen.bodies["size"]
    deep = contacts[-contacts["separation"] > share * np.minimum(sizes[contacts["body_a"]], sizes[contacts["body_b"]])]
    return deep[np.argsort(deep["separation"], kind="stable")]


def find_contacts(progress: Progress, world: pc.World) -> Iterator[np.ndarray]:
    yield world.inspect(find_contacts=True).contacts


def _favour_upwards(world: pc.World) -> None:
    """A body that is about half through a floor is meant to be on it, though the shortest way out is underneath."""
    up = -world.gravity / (np.linalg.norm(world.gravity) or 1)

    def pushed_down(seen: pc.debug.Inspection) -> np.ndarray:
        deep, is_loose = overlaps(seen), world.bodies.kinds == "dynamic"
        a, b, rise = deep["body_a"], deep["body_b"], deep["normal"] @ up
        return np.union1d(a[~is_loose[b] & (rise > STEEP)], b[~is_loose[a] & (rise < -STEEP)])

    seen = world.inspect(find_contacts=True)
    if len(rows := pushed_down(seen)):
        bodies, lifts = world.bodies[rows], LIFT * seen.bodies["radius"][rows, None] * up
        bodies.positions = bodies.positions + lifts
        bodies.positions = (
            bodies.positions - lifts * np.isin(rows, pushed_down(world.inspect(find_contacts=True)))[:, None]
        )


def move_apart(progress: Progress, world: pc.World) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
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
    progress: Progress, world: pc.World, max_time: float
) -> Iterator[tuple[np.ndarray, np.ndarray, bool, np.ndarray]]:
    """Yields positions, rotations, whether they rest, and the rows of those that fell past everything."""
    _favour_upwards(world)
    settled = pc.settle(world, max_time, progress=lambda done, total: progress(done / total))
    yield world.positions, world.rotations, settled.at_rest, settled.fallen.indices
