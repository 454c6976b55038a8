"""Whatever was done to a world, and whenever, its snapshot loads and goes on bit for bit."""

import os
from contextlib import suppress

import numpy as np
import pytest

import physcore as pc

from ..everything import bits
from ..kept import CUBE, kept_world
from .test_snapshots import all_bits, through_a_file

SEEDS = int(os.environ.get("PHYSCORE_FUZZ", "2"))


def edit_at_random(world, rng):
    def one(things):
        return things[int(rng.integers(len(things)))]

    a, b = one(world.bodies), one(world.bodies)
    joint, glue, soft, area = map(one, (world.joints, world.glues, world.soft_bodies, world.areas))
    edits = [
        lambda: setattr(a, "kind", one(["static", "kinematic", "dynamic"])),
        lambda: setattr(a, "position", b.position + rng.normal(size=3) * 0.3),
        lambda: setattr(a, "linear_velocity", rng.normal(size=3) * 30),
        lambda: setattr(a, "mass", a.mass * 3),
        lambda: setattr(a, "layers", 2),
        lambda: setattr(a, "restitution", 0.5),
        lambda: a.apply_torque((0, 9, 0)),
        lambda: a.follow([world.time, world.time + 0.2], [a.position, b.position]),
        lambda: world.remove_body(a),
        lambda: world.add_body(a.shape, position=b.position + np.array([0, 0, 0.4]), asleep=rng.random() < 0.3),
        lambda: world.add_body(CUBE, position=(-2, -30, 2.5), linear_velocity=(-60, 0, 0)),
        lambda: world.set_collision(a, b, rng.random() < 0.3),
        lambda: world.add_joint(pc.DistanceJoint(a, b, break_force=1e4)),
        lambda: world.add_glue(pc.Glue([a, b, *glue.bodies[:3]], 1e5)),
        lambda: setattr(joint, "enabled", not joint.enabled),
        lambda: setattr(joint, "collide", not joint.collide),
        lambda: setattr(glue, "enabled", not glue.enabled),
        lambda: setattr(soft, "enabled", not soft.enabled),
        lambda: setattr(area, "position", a.position),
        lambda: world.remove_joint(joint),
        lambda: soft.unpin([0]),
        lambda: soft.pin([0], a),
        joint.mend,
    ]
    with suppress(pc.PhyscoreError):  # such as for a body that was removed
        one(edits)()


@pytest.mark.filterwarnings("ignore::physcore.PhyscoreWarning")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_twin_that_keeps_passing_through_a_file_stays_the_same(seed, tmp_path):
    world, twin = kept_world(), kept_world()
    for turn, steps in enumerate(np.random.default_rng(seed).choice([0, 1, 2, 20], 8)):
        for each in (world, twin):
            rng = np.random.default_rng([seed, turn])
            for _ in range(rng.integers(8)):
                edit_at_random(each, rng)
        twin = through_a_file(twin, tmp_path)
        assert all_bits(twin) == all_bits(world)
        assert bits(twin, steps) == bits(world, steps)
