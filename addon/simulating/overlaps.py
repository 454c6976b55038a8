"""Finding bodies that start overlapped, and moving them apart."""

from collections.abc import Iterator

import numpy as np

import physcore as pc

from .compiling import Progress

OVERLAPPED = 0.02  # of the smaller body's size; modelling by eye leaves less, and it is undone unseen
CLEAR = 0.002  # the same, for having moved apart
LONGEST = 20.0  # s of simulated time
LOOK_EVERY = 5  # steps
THICK = 200.0  # 1/s of damping


def overlaps(seen: pc.debug.Inspection, share: float = OVERLAPPED) -> np.ndarray:
    """The contacts that are deeper than that, the deepest first."""
    contacts, sizes = seen.contacts, seen.bodies["size"]
    deep = contacts[-contacts["separation"] > share * np.minimum(sizes[contacts["body_a"]], sizes[contacts["body_b"]])]
    return deep[np.argsort(deep["separation"], kind="stable")]


def find_contacts(progress: Progress, world: pc.World) -> Iterator[np.ndarray]:
    yield world.inspect(find_contacts=True).contacts


def move_apart(progress: Progress, world: pc.World) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """Yields positions, rotations and the number of pairs that are stuck. It leaves the world changed."""
    world.gravity, world.sleeping = (0, 0, 0), False
    for force in (*world.fields, *world.areas):
        force.enabled = False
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
