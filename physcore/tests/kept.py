"""A small world with every feature, what the public API reads from it, and the files that pin a release.

    python -m physcore.tests.kept NUMBER

writes a file of each format into the present folder. When a format has a new version, keep that file under its number.
"""

import dataclasses
import re
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

import physcore as pc
from physcore.formats.recording.recordings import LATER_EVENTS

from .everything import everything
from .fabrics import globe, hammock, rag

SAVED, LAST = 24, 30  # frames: that of the snapshot and the checkpoint, and the end of the run
SETTINGS = pc.Settings(quality="high", sleep_time=2, broad_phase="grid")
CUBE = pc.Box((0.4, 0.4, 0.4))


def add_sleepers(world, y):
    """A stack in an area, a rag and a loose compound, which all sleep on a slab. A ball is to wake the stack."""
    slab = world.add_body(pc.Box((12, 3, 1)), position=(0, y, 1.5), kind="static", layers=4, name="slab")
    world.add_bodies(CUBE, positions=[(0, y, 2.2), (0, y, 2.6)], layers=4, names=["under", "over"])
    world.add_body(pc.Compound([pc.Part(CUBE, (x, 0, 0)) for x in (-0.3, 0.3)]), position=(-2, y, 2.2), layers=4)
    world.add_body(pc.Sphere(0.2), position=(0.1, y, 3.1), release_time=0.7, layers=4)
    world.add_area(pc.Area(pc.Box((1, 1, 1)), position=(0, y, 2.3), name="bedroom"))
    rag(world, 3, position=(3, y, 2.005), thickness=0.01, layers=4, name="rag")
    return slab


def add_glue(world, slab, y):
    """An anchored wall that a ball breaks, and a free beam that stays whole."""
    wall = world.add_bodies(CUBE, positions=[(-4, y + 0.4 * i, 2.2 + 0.4 * k) for i in (-1, 0, 1) for k in range(3)])
    world.add_glue(pc.Glue(wall, 2e5, anchors=slab, name="wall"))
    world.add_body(pc.Sphere(0.15), position=(-3, y + 0.45, 3.1), density=7800, linear_velocity=(-9, 0, 0))
    world.add_glue(pc.Glue(world.add_bodies(CUBE, positions=[(5, y + 0.4 * i, 2.3) for i in (-1, 0, 1)])))


def add_soft_bodies(world, y):
    net = hammock(world, 4, name="net", stiffness=0.4)
    net.vertices = net.vertices + np.array([0, y, 0])
    world.add_body(pc.Sphere(0.2), position=(0.1, y, 1.21), mass=9)
    kite = rag(world, 3, position=(3, y, 4), thickness=0.01, air_resistance=1, name="kite")
    kite.pin([0, 1], world.add_body(pc.Box((0.2, 0.2, 0.2)), position=(2.5, y - 0.5, 4), name="handle"))
    kite.follow([8], [0, 1], [[(3.5, y + 0.5, 4)], [(3.5, y + 1, 5)]])
    ball = pc.SoftBody(*globe(0.4, 0), position=(-3, y, 0.8), pressure=50, volume=1.1, name="ball")
    world.animate(world.add_soft_body(ball), "volume", [0, 1], [1.1, 1.3])
    world.remove_soft_body(rag(world, 2))
    vertices, triangles = pc.sheet(1, 2)
    halves = np.vstack([vertices, vertices * (2, 1, 1) + (1.5, 0, 0)]), np.vstack([triangles, triangles + 4])
    world.add_soft_body(pc.SoftBody(*halves, pins=halves[0][:, 0] == 0.5, position=(6, y, 5), name="open seam"))


def kept_world():
    world = everything()
    world.frames = LAST
    world.stop_animating(world, "gravity")  # it would keep everything awake, as would fields that reach the slab
    for field in world.fields[:5]:
        field.mask = 1
    world.stop_animating(world.fields[0], "rotation")
    add_glue(world, add_sleepers(world, -30), -30)
    add_soft_bodies(world, -15)
    return world


def edit(world):
    """One edit of each kind, for the next step to find."""
    world.bodies[2].apply_force((0, 500, 0))
    world.bodies[13].friction = 0.1
    world.bodies[14].position = (4, -6, 2)
    world.remove_body(world.bodies[15])
    world.joints[1].enabled = False
    world.add_body(CUBE, position=(0, 20, 2))


def kept_events(events):
    """The arrays that there were when the readings were written."""
    return [(name, rows) for name, rows in vars(events).items() if name not in LATER_EVENTS]


def readings(world):
    """All that can be read without a step, by name."""
    found = {name: getattr(world, name) for name in ("positions", "rotations", "linear_velocities", "time")}
    found |= {"spins": world.angular_velocities, "contacts": world.contacts(), "is_at_rest": world.is_at_rest}
    present = [body for body in world.bodies if not body.is_removed]
    found["sleep"] = [body.is_sleeping for body in present]
    found["support"] = [body.is_supported() for body in present]
    joints = [joint for joint in world.joints if not joint.is_removed]
    found["joints"] = [[*each.force, *each.torque, each.is_broken] for each in joints]
    found["angles"] = [each.angle for each in joints if isinstance(each, pc.HingeJoint)]
    found["statistics"] = re.sub(r", gpu_\w+=0", "", repr(dataclasses.replace(world.statistics, seconds={})))
    found |= {f"events.{name}": rows for name, rows in kept_events(world.events)}
    found |= {f"area{each.index}": [body.index for body in each.bodies] for each in world.areas}
    found |= {f"glue{each.index}.{name}": getattr(each, name) for each in world.glues for name in ("bonds", "chunks")}
    for name in ("vertices", "velocities", "pins", "pin_forces", "is_sleeping", "substeps"):
        found |= {f"soft{each.index}.{name}": getattr(each, name) for each in world.soft_bodies}
    found["islands"] = world.inspect().bodies[["island", "substeps", "is_starved"]].tolist()
    return {name: np.asarray(value) for name, value in found.items()}


def recording_readings(recording):
    found = {"positions": recording.positions, "rotations": recording.rotations, "times": recording.times}
    found |= {"vertices": np.hstack(recording.vertices), "names": repr(recording.names)}
    found |= {"findings": [repr(each) for each in recording.report.findings], "steps": recording.report.steps}
    found |= {f"events.{name}": rows for name, rows in kept_events(recording.events)}
    return {name: np.asarray(value) for name, value in found.items()}


def interrupt(done, _):
    if done == SAVED:
        raise KeyboardInterrupt


def write_files(number):
    SETTINGS.save(f"settings-{number}.toml")
    pc.save(kept_world(), scene := f"scene-{number}.toml")
    (recording := pc.load(scene).simulate()).save(f"recording-{number}.recording")
    with suppress(KeyboardInterrupt):
        pc.load(scene).simulate(path=f"checkpoint-{number}.recording", progress=interrupt, checkpoint_interval=0)
    Path(f"checkpoint-{number}.recording.partial", "lock").unlink(missing_ok=True)
    parts = {"scene": readings(world := pc.load(scene)), "recording": recording_readings(recording)}
    world.simulate(SAVED)
    edit(world)
    world.snapshot().save(f"snapshot-{number}.snapshot")
    parts |= {"snapshot": readings(world), "sequel": recording_readings(world.simulate(LAST - SAVED))}
    named = {f"{part}/{name}": value for part, values in parts.items() for name, value in values.items()}
    np.savez_compressed(f"readings-{number}.npz", **named)


if __name__ == "__main__":
    write_files(int(sys.argv[1]))
