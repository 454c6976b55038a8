"""Resizing bodies, parents, field sources and gimbals in scene files, snapshots and recordings."""

import numpy as np
import pytest

import physcore as pc
from physcore.formats.export.display import Playback

from ..dynamics.test_resizing import torus
from ..kit import CUBE, rock, run, with_floor


def scene():
    rng, world = np.random.default_rng(0), with_floor(restitution=1)
    child = world.add_body(CUBE, kind="kinematic", absorption=0.5, name="child")
    shapes = rock(rng), torus(), pc.Box((1, 1, 1), center=(0, 0, 0.2)), pc.Sphere(0.3)
    bodies = world.add_bodies(shapes, positions=[(i * 1.1, 0, 0.6) for i in range(4)], bounce_gain=1.2, mass=3)
    for body in bodies:
        body.resize([0, 0.4, 1], rng.uniform(0.7, 1.4, (3, 3)))
    child.follow([0, 1], [(0, 3, 0), (0, 3, 1)], parent=bodies[2])
    surface = rng.normal(size=(50, 3, 3))
    pull = world.add_field(pc.Radial(-2, source="surface", surface=surface, lead=0.1, body=bodies[0], sheltering=True))
    world.animate(pull, "surface", [0, 1], [surface, surface + 1])
    world.add_field(pc.Vortex(1, source="points", points=rng.normal(size=(3, 7)) ** 2, from_center=True))
    world.add_field(pc.Sampled(2, vectors=rng.normal(size=(2, 3, 2, 4)), placement=np.diag((3, 3, 3, 1)), repeat=True))
    world.add_field(pc.Magnetic(1, circular=True, drag=-0.1, steady_drag=0.2))
    arm = world.add_body(CUBE, position=(9, 1, 3))
    turns = {"turn_x": pc.Axis((-1, 1), pc.Spring(900, return_rate=3)), "turn_z": (-1, 1), "order": "zyx"}
    world.add_joint(pc.GenericJoint(None, arm, anchor=(8, 0, 3), **turns))
    world.animate(world, "settings.break_time", [0, 1], [0.01, 0.03])
    return world


def test_a_scene_file_gives_the_same_bits(tmp_path):
    world = scene()
    pc.save(world, tmp_path / "scene.toml")
    assert np.array_equal(pc.load(tmp_path / "scene.toml").simulate(30).positions, world.simulate(30).positions)


def test_a_snapshot_goes_on_with_the_same_bits(tmp_path):
    world = scene()
    run(world, 0.6)
    world.snapshot().save(tmp_path / "half.snapshot")
    twin = pc.load(tmp_path / "half.snapshot")
    assert np.array_equal(twin.simulate(20).positions, world.simulate(20).positions)


def test_threads_change_no_bit():
    one, two = scene(), scene()
    one.threads, two.threads = 1, 2
    assert np.array_equal(one.simulate(30).positions, two.simulate(30).positions)


def test_a_saved_recording_is_exported_at_its_keyed_size(tmp_path):
    world = pc.World()
    world.add_body(CUBE, kind="kinematic").resize([0, 1], [(1, 1, 1), (2, 3, 4)])
    world.simulate(24).save(tmp_path / "grown.recording")
    [model] = Playback(pc.Recording.load(tmp_path / "grown.recording"), 1, 1000).models()
    assert np.ptp(model.vertex_keys[1], axis=1) == pytest.approx(np.array([(1, 1, 1), (2, 3, 4)]))


def test_a_drawing_has_the_present_size():
    world = pc.World()
    world.add_body(CUBE, kind="kinematic").resize([0, 1], [(2, 2, 2), (2, 3, 4)])
    for scale in (2, 2, 2), (2, 3, 4):
        inspection = world.inspect()
        [collider] = inspection.colliders
        first, end = inspection.outlines.starts[collider["shape"] :][:2]
        assert np.ptp(inspection.outlines.segments[first:end], axis=(0, 1)) * collider["scale"] == pytest.approx(scale)
        run(world, 1)
