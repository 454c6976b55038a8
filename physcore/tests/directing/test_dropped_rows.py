"""The engine drops the rows of removed bodies, which nothing that a user reads may show."""

import numpy as np
import pytest

import physcore as pc
from physcore.storage import storage

from ..fabrics import rag
from ..golden import digest, readings
from ..kit import rock


def churning():
    """Bodies that die young among sleepers, a cloth, an area, a follower and a trigger."""
    world, rng = pc.World(), np.random.default_rng(4)
    world.add_body(pc.Box((6, 6, 1)), position=(0, 0, -0.5), kind="static")
    shapes = [
        rock(rng).scaled(0.3),
        pc.Sphere(0.1),
        pc.Compound([pc.Part(pc.Box((0.3, 0.1, 0.1)), (0, y, 0)) for y in (0, 0.1)]),
    ]
    spout = {"position": (0, 0, 0.6), "region": pc.Box((3, 3, 0.3)), "random_rotation": True}
    world.add_emitter(pc.Emitter(shapes, rate=60, lifetime=0.45, name="brief", **spout))
    world.add_emitter(pc.Emitter(shapes, rate=12, seed=1, size_variation=0.2, **spout))
    world.add_area(pc.Area(pc.Sphere(1), linear_damping=0.5))
    rag(world, 5, position=(1, 1, 0.3))
    world.simulate(24)
    return world


def attach_late(world):
    """To bodies whose rows are not their indices."""
    cube, floor = pc.Box((0.2, 0.2, 0.2)), world.bodies[0]
    tower = world.add_bodies(cube, positions=[(2.5, 2.5, 0.1 + 0.2 * i) for i in range(3)])
    world.add_glue(pc.Glue(tower, anchors=floor))
    one, other = world.add_bodies(cube, positions=[(-2.5, 2.5, 1), (-2.2, 2.5, 1)])
    world.add_joint(pc.HingeJoint(one, other, anchor=(-2.35, 2.5, 1), axis=(0, 1, 0), break_force=50))
    world.set_collision(one, tower[0], False)
    world.add_field(pc.Radial(30, body=other, max_distance=1))
    world.soft_bodies[0].pin([0], one)
    other.resize([1, 2], [1, 1.3])
    follower = world.add_body(cube, position=(-2.5, -2.5, 1), follow_strength=0.7, let_go_distance=3)
    follower.follow([0], [(0, -5, 0.5)], parent=one)
    world.add_trigger(pc.Trigger(pc.Sphere(0.2), position=(2.5, 2.5, 0.4), delay=0.3, spread=0.3))
    world.add_blast(pc.Blast(2, radius=3, time=1.6, per_mass=True))
    world.add_body(cube, position=(9, 0, 0), birth_time=1.5)
    world.add_body(cube, position=(9, 5, 0), held=True)
    world.animate(world.bodies[-9:], "friction", [1, 2], [0.2, 0.6])


def everything_read(world):
    yield from readings(world, 24)
    inspection = world.inspect()
    yield from (inspection.bodies, inspection.hits, inspection.joints, inspection.bonds, inspection.goals)
    yield from (world.bodies.masses, world.bodies.kinds, world.areas[0].bodies.indices, world.glues[0].bodies.indices)
    yield np.array([body.index for body in (*world.soft_bodies[0].holders, *world.collision_exceptions[0]) if body])


def run(monkeypatch, fewest):
    monkeypatch.setattr(storage, "FEWEST_DROPPED", fewest)
    world = churning()
    attach_late(world)
    return world, [digest([each]) for each in everything_read(world)]


def test_dropping_rows_changes_nothing_that_can_be_read(monkeypatch):
    (whole, expected), (compact, found) = run(monkeypatch, 10**9), run(monkeypatch, 1)
    assert len(compact._storage.bodies) < len(whole._storage.bodies) - 30
    assert found == expected


@pytest.mark.parametrize("way", ["memory", "file", "scene"])
def test_such_a_world_is_saved_whole(monkeypatch, tmp_path, way):
    monkeypatch.setattr(storage, "FEWEST_DROPPED", 1)
    world = churning()
    attach_late(world)
    world.simulate(9)
    if way == "scene":
        pc.save(world, tmp_path / "a.toml")
        pc.save(twin := pc.load(tmp_path / "a.toml"), tmp_path / "b.toml")
        assert (tmp_path / "a.toml").read_text().replace("a.", "b.") == (tmp_path / "b.toml").read_text().replace(
            "a.", "b."
        )
        assert np.array_equal(twin.positions, world.positions, equal_nan=True)
        assert np.array_equal(twin.emitters[1].births, world.emitters[1].births)
        return
    world.snapshot().save(tmp_path / "a.snapshot")
    twin = world.snapshot().world() if way == "memory" else pc.load(tmp_path / "a.snapshot")
    assert [digest([each]) for each in readings(twin, 15)] == [digest([each]) for each in readings(world, 15)]


def test_a_streamed_run_resumes_with_its_later_bodies(monkeypatch, tmp_path):
    monkeypatch.setattr(storage, "FEWEST_DROPPED", 1)
    expected, path = churning().simulate(20), tmp_path / "a.recording"

    def interrupt(done, total):
        if done == 13:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        churning().simulate(20, path=path, progress=interrupt, checkpoint_interval=0)
    found = pc.resume(path)
    assert found.names == expected.names
    assert digest([found.positions, found.rotations]) == digest([expected.positions, expected.rotations])
    assert found.report.findings == expected.report.findings


def test_a_report_names_a_body_whose_row_is_gone():
    world = pc.World()
    world.add_body(pc.Box((1, 1, 1)), kind="static")
    with pc.Monitor(world) as monitor:
        others = world.add_bodies(pc.Sphere(0.1), positions=[(0, 0, 100 + z) for z in range(300)])
        lost = world.add_body(pc.Sphere(0.1), position=(5, 0, 0), name="lost")
        world.simulate(24)
        world.remove_bodies([others, lost])
        world.simulate(2)
    assert len(world._storage.bodies) == 1
    assert [finding.bodies for finding in monitor.report().problems] == [(301,)]
    with pytest.raises(pc.RemovedError, match="'lost'"):
        lost.wake()


def test_the_tables_follow_the_bodies_that_are_alive():
    world, sizes = pc.World(), []
    world.add_emitter(pc.Emitter(pc.Sphere(0.01), region=pc.Box((9, 9, 9)), rate=3000, lifetime=0.1))
    for _ in range(2):
        for _ in range(60):
            world.step()
        sizes.append(sum(table.nbytes for table in world._storage.tables.contents()[1].values()))
    assert len(world.bodies) == 6000
    assert sizes[1] < 1.1 * sizes[0]
