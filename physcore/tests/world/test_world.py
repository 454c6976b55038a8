"""The public API."""

import dataclasses

import numpy as np
import pytest

import physcore as pc

from ..kit import CUBE, G, add_pile, run, space, with_floor


def test_defaults():
    body = pc.World().add_body(CUBE)
    assert (body.kind, body.mass, body.friction, body.restitution, body.linear_damping) == ("dynamic", 1000, 0.5, 0, 0)


def test_add_bodies_takes_one_value_or_one_each_in_either_number():
    world = pc.World()
    bodies = world.add_bodies(
        [CUBE, pc.Sphere(1), CUBE],
        positions=np.eye(3),
        rotation=(0, 2, 0, 0),
        densities=[1, 3 / np.pi, 5],
        friction=[0.1, 0.2, 0.3],
        linear_velocity=(1, 2, 3),
        kinds=["dynamic", "kinematic", "dynamic"],
        names=["a", None, "c"],
    )
    assert bodies.masses == pytest.approx([1, 4, 5])
    assert world.rotations.tolist() == [[0, 1, 0, 0]] * 3
    assert world.linear_velocities.tolist() == [[1, 2, 3]] * 3
    assert [(body.name, body.kind, body.friction) for body in bodies[1:]] == [
        (None, "kinematic", 0.2),
        ("c", "dynamic", 0.3),
    ]
    assert len(world.add_bodies(CUBE, positions=[])) == 0


def test_handles_index_like_arrays_and_write_in_bulk():
    world = space()
    bodies = world.add_bodies(CUBE, positions=np.arange(15).reshape(5, 3))
    assert bodies[-1] == world.bodies[4]
    assert len({bodies[0], world.bodies[0], bodies[1]}) == 2
    bodies[bodies.positions[:, 0] > 7].linear_velocities = (0, 0, 6)
    bodies[[0, 0, 1]].apply_impulse([(1000, 0, 0), (2000, 0, 0), (0, 1000, 0)])
    assert world.linear_velocities.tolist() == [[3, 0, 0], [0, 1, 0], [0, 0, 0], [0, 0, 6], [0, 0, 6]]


def test_results_are_read_only_copies_and_typos_are_errors():
    world = pc.World()
    body = world.add_body(CUBE)
    before = world.positions
    world.step()
    assert not before.any()
    with pytest.raises(ValueError, match="read-only"):
        body.position[2] = 5
    with pytest.raises(AttributeError):
        body.postion = (0, 0, 5)


def test_removed_body_keeps_a_row_of_nan():
    world = with_floor()
    first, second = world.add_bodies(CUBE, positions=[(0, 0, 0.5), (0, 0, 1.5)])
    run(world, 0.2)
    world.remove_body(first)
    third = world.add_body(CUBE, position=(3, 0, 0.5))
    world.positions = world.positions + np.array([1, 0, 0])
    recording = world.simulate(48)
    assert (first.is_removed, second.index, third.index) == (True, 2, 3)
    assert np.isnan(recording.positions[:, 1]).all()
    assert world.positions[2:] == pytest.approx(np.array([(1, 0, 0.5), (4, 0, 0.5)]), abs=1e-3)


def test_a_change_of_kind_releases_and_holds():
    world = pc.World()
    body = world.add_body(CUBE, kind="kinematic", linear_velocity=(2, 0, 0))
    run(world, 1)
    body.kind = "dynamic"
    run(world, 1)
    assert body.linear_velocity == pytest.approx([2, 0, -G], abs=1e-3)
    body.kind, place = "static", body.position
    run(world, 1)
    assert (body.position == place).all()


def test_a_new_friction_acts_on_a_recycled_contact():
    world = with_floor(gravity=(1, 0, -G))
    body = world.add_body(CUBE, position=(0, 0, 0.5))
    run(world, 2)
    world.bodies[0].friction = 0
    run(world, 1)
    assert body.linear_velocity[0] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(("fps", "steps"), [(24, 3), (30, 2), (60, 1), (100, 1), (29.97, 3)])
def test_simulate_takes_equal_steps_no_longer_than_the_timestep(fps, steps):
    recorded, stepped = pc.World(), pc.World(timestep=1 / (fps * steps))
    for world in (recorded, stepped):
        world.add_body(CUBE, position=(0, 0, 1), name="crate")
    recording = recorded.simulate(frames=10, fps=fps)
    run(stepped, 10 / fps)
    assert (recording.positions.shape, recording.frames, recording.names) == ((11, 1, 3), 10, ("crate",))
    assert recording.positions[0].tolist() == [[0, 0, 1]]
    assert (recording.positions[-1] == stepped.positions).all()
    assert recording.times[-1] == pytest.approx(recorded.time)
    assert recorded.timestep == 1 / 60


def test_progress_and_cancel(capsys):
    world, calls = pc.World(), []
    world.add_body(CUBE, angular_velocity=(0, 0, 100))
    recording = world.simulate(10, progress=lambda *done: calls.append(done), cancel=lambda: len(calls) == 4)
    assert calls == [(1, 10), (2, 10), (3, 10), (4, 10)]
    assert (recording.cancelled, recording.frames) == (True, 4)
    assert (np.einsum("fq,fq->f", recording.rotations[1:, 0], recording.rotations[:-1, 0]) > 0).all()
    assert not world.simulate(3, progress=True).cancelled
    assert "3/3" in capsys.readouterr().err


def test_an_empty_world_steps():
    assert pc.World().simulate(2).positions.shape == (3, 0, 3)


def test_statistics_count_the_last_step():
    world = with_floor()
    world.add_bodies(CUBE, positions=[(0, 0, 0.5), (0, 0, 1.5)])
    world.add_body(pc.Sphere(0.01), position=(5, 0, 0.01))
    world.step()
    counts = dataclasses.asdict(world.statistics)
    assert list(counts["seconds"]) == [
        "edits",
        "forces",
        "broad_phase",
        "narrow_phase",
        "islands",
        "solver",
        "passes",
        "events",
        "impacts",
        "sleep",
    ]
    wanted = {
        "awake_bodies": 3,
        "islands": 2,
        "manifolds": 3,
        "contact_points": 9,
        "colors": 2,
    }
    assert {key: counts[key] for key in wanted} == wanted
    (for_cubes, cubes), (for_bead, beads) = sorted(counts["substeps"].items())
    assert (for_cubes, cubes, beads) == (world.settings.substeps, 2, 1)
    assert for_bead <= 16


def test_threads_can_change_between_steps():
    worlds = [with_floor(threads=1), with_floor(threads=1)]
    for world in worlds:
        add_pile(world, 300)
        run(world, 0.5)
    worlds[1].threads = 3
    for world in worlds:
        run(world, 0.5)
    assert (worlds[0].positions == worlds[1].positions).all()


def test_an_empty_selection_takes_a_kind():
    world = pc.World()
    cube = world.add_body(pc.Box((1, 1, 1)))
    world.bodies[:0].kinds = "static"
    assert cube.kind == "dynamic"


def test_a_misspelt_field_is_not_silently_dropped():
    world = pc.World()
    indices = world.add_bodies(CUBE, positions=[(0, 0, 0)]).indices
    with pytest.raises(KeyError, match="'mas' is no field"):
        world._storage.write("mas", indices, 2.0, 0)
    with pytest.raises(KeyError, match="'mas' is no field"):
        world._storage.add([CUBE], indices, [None], {"kind": np.ones(1), "mas": np.ones(1)})
    assert len(world.bodies) == 1
