"""When soft bodies begin and end their contacts, against closed forms and measured gaps."""

import numpy as np
import pytest

import physcore as pc

from ..fabrics import globe, hammock, rag
from ..kit import space, with_floor

NAMES = ("soft_contact_begin", "soft_contact_end", "soft_pair_begin", "soft_pair_end")


def soft_rows(events):
    return [getattr(events, name).tobytes() for name in NAMES]


def counts(events):
    return [len(getattr(events, name)) for name in NAMES]


@pytest.mark.parametrize("seed", range(3))
def test_cloth_lands_once_at_the_speed_of_its_fall(seed):
    world, height = with_floor(), np.random.default_rng(seed).uniform(0.3, 1)
    rag(world, 4, position=(0, 0, height))
    events = world.simulate(48).events
    (landing,), fall = events.soft_contact_begin, np.sqrt(2 * height / 9.81)
    assert (landing["soft_body"], landing["body"], counts(events)) == (0, 0, [1, 0, 0, 0])
    assert landing["time"] == pytest.approx(fall, abs=1.1 * world.timestep)
    assert landing["speed"] == pytest.approx(9.81 * fall, abs=9.81 * world.timestep)
    assert landing["normal"] == pytest.approx((0, 0, -1), abs=1e-5)
    assert landing["point"][2] == pytest.approx(0, abs=0.002)


@pytest.mark.parametrize("kind", ["dynamic", "kinematic"])
def test_a_body_of_several_parts_meets_and_leaves_as_one(kind):
    world = space()
    net = hammock(world, 6, mass=5)
    pair = pc.Compound([pc.Part(pc.Sphere(0.1), (x, 0, 0)) for x in (-0.2, 0.2)])
    body = world.add_body(pair, position=(0, 0, 1.2), kind=kind, linear_velocity=(0, 0, -1))
    (begin,) = world.simulate(8, 60).events.soft_contact_begin
    assert (begin["speed"], *begin["normal"]) == pytest.approx((1, 0, 0, 1), abs=0.05)
    body.linear_velocity = (0, 0, 3)
    events = world.simulate(12, 60).events
    assert counts(events) == [0, 1, 0, 0]
    assert events.soft_contact_end["speed"] > 1
    assert world.separation(net, body).distance > 0.1


@pytest.mark.parametrize("ending", ["remove the floor", "remove the cloth", "lift the cloth"])
def test_a_contact_lasts_through_sleep_and_a_file(ending, tmp_path):
    world = with_floor()
    rag(world, 3, position=(0, 0, 0.01))
    assert world.run_until_rest()
    world.step()
    world.snapshot().save(tmp_path / "a.snapshot")
    for each in (world, pc.load(tmp_path / "a.snapshot")):
        each.soft_bodies[0].velocities = (0, 0, 0)
        assert counts(each.simulate(2).events) == [0, 0, 0, 0]
        if ending == "remove the floor":
            each.remove_body(each.bodies[0])
        elif ending == "remove the cloth":
            each.remove_soft_body(each.soft_bodies[0])
        else:
            each.soft_bodies[0].vertices = each.soft_bodies[0].vertices + np.array([0, 0, 1])
        each.step()
        assert counts(each.events) == [0, 1, 0, 0]
        assert np.isfinite(each.events.soft_contact_end["speed"]).all()


def test_two_soft_bodies_meet_and_part():
    world = space()
    ball = {"stiffness": 0.5, "bending": 0.7, "damping": 0.1, "volume": 1}
    for x, speed in ((0.25, -1), (-0.25, 2)):
        world.add_soft_body(pc.SoftBody(*globe(0.2, 1), position=(x, 0, 0), linear_velocity=(speed, 0, 0), **ball))
    (begin,) = world.simulate(4, 60).events.soft_pair_begin
    assert (begin["soft_body_a"], begin["soft_body_b"]) == (0, 1)
    assert begin["speed"] == pytest.approx(3, abs=0.3)
    assert begin["normal"][0] < -0.8
    assert abs(begin["point"][0] - 0.025) < 0.05
    world.soft_bodies[0].velocities, world.soft_bodies[1].velocities = (3, 0, 0), (-3, 0, 0)
    events = world.simulate(6, 60).events
    assert counts(events) == [0, 0, 0, 1]
    assert events.soft_pair_end["speed"] > 3


def bouncing():
    world = with_floor()
    ball = pc.SoftBody(*globe(0.1, 0), position=(0, 0, 0.3), stiffness=0.7, bending=1, damping=0.05, volume=1)
    world.add_soft_body(ball)
    rag(world, 4, 0.6, position=(0.01, 0.02, 0.6), mass=0.01)
    return world


def test_a_restored_world_and_a_resumed_run_give_the_same_events(tmp_path):
    expected = bouncing().simulate(40, 60)
    assert min(counts(expected.events)[:3]) > 0
    world, first = bouncing(), round(60 * expected.events.soft_pair_begin["time"][0])
    world.simulate(first, 60)
    (snapshot := world.snapshot()).save(tmp_path / "a.snapshot")
    worlds = world, snapshot.world(), pc.load(tmp_path / "a.snapshot")
    now, later = [soft_rows(each.events) for each in worlds], [soft_rows(each.simulate(20).events) for each in worlds]
    assert (now, later) == ([now[0]] * 3, [later[0]] * 3)

    def interrupt(done, _):
        if done == first:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        bouncing().simulate(40, 60, path=tmp_path / "a.recording", progress=interrupt, checkpoint_interval=np.inf)
    assert soft_rows(pc.resume(tmp_path / "a.recording").events) == soft_rows(expected.events)


def test_a_contact_outlasts_the_dropping_of_rows():
    world = pc.World()
    crowd = world.add_bodies(pc.Sphere(0.1), positions=[(9, i, 0) for i in range(300)], kind="static")
    floor = world.add_body(pc.Plane(), kind="static")
    rag(world, 3, position=(0, 0, 0.01))
    assert world.simulate(4).events.soft_contact_begin["body"].tolist() == [floor.index]
    world.remove_bodies(crowd)
    assert counts(world.simulate(4).events) == [0, 0, 0, 0]
    world.soft_bodies[0].enabled = False
    assert world.simulate(1).events.soft_contact_end["body"].tolist() == [floor.index]
