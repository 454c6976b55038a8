"""Ductile glue against plastic beam theory, glue in levels, and debris."""

import numpy as np
import pytest

import physcore as pc

from ..kit import run

LENGTH, WIDTH, DEPTH, STRENGTH = 2.0, 0.2, 0.05, 4e8
PLASTIC_MOMENT = STRENGTH * WIDTH * DEPTH**2 / 4


def cantilever(count=8, **settings):
    world = pc.World(gravity=(0, 0, 0))
    wall = world.add_body(pc.Box((1, 1, 1)), position=(-0.5, 0, 0), kind="static")
    places = np.outer((np.arange(count) + 0.5) * LENGTH / count, (1, 0, 0))
    beam = world.add_bodies(pc.Box((LENGTH / count, WIDTH, DEPTH)), positions=places, density=7850)
    return world, beam, world.add_glue(pc.Glue(beam, "steel", anchors=wall, **settings))


def press(world, beam, moment, seconds):
    for _ in range(round(seconds / world.timestep)):
        beam[-1].apply_force((0, 0, -moment / beam[-1].position[0]))
        world.step()


def test_steel_bears_less_than_its_plastic_moment_and_bends_under_more_and_stays_bent():
    world, beam, glue = cantilever()
    press(world, beam, 0.9 * PLASTIC_MOMENT, 0.2)
    assert glue.bonds["has_yielded"].any()
    assert -0.013 < (sag := beam[-1].position[2]) < 0  # a tenth of the elastic F L³ / 3 E I
    press(world, beam, 0.9 * PLASTIC_MOMENT, 1)
    assert beam[-1].position[2] == pytest.approx(sag, abs=1e-5)
    press(world, beam, 1.5 * PLASTIC_MOMENT, 0.05)
    assert world.run_until_rest()
    # The hinge at the wall turns until it has absorbed the work: θ = ½ α t² M / Mp, with α = (M − Mp) / I.
    angle = 0.5 * 0.5 * PLASTIC_MOMENT / (beam.masses.sum() * LENGTH**2 / 3) * 0.05**2 * 1.5
    bent = beam.positions.copy()
    assert -bent[-1, 2] / bent[-1, 0] == pytest.approx(np.tan(angle), rel=0.2)  # friction may grip a fifth too hard
    assert not glue.bonds["is_broken"].any()
    world.gravity = (0, 0, -9.81)
    run(world, 3)
    assert beam.positions == pytest.approx(bent, abs=1e-3)


@pytest.mark.parametrize("ductility", [0.1, 0.4])
def test_a_bar_absorbs_its_strength_times_its_stretch_before_it_parts(ductility):
    world = pc.World(gravity=(0, 0, 0))
    ends = world.add_bodies(pc.Box((1, 0.1, 0.1)), positions=[(0, 0, 0), (1, 0, 0)], mass=100)
    glue = world.add_glue(pc.Glue(ends, 1e4, ductility=ductility))
    ends.linear_velocities = (-1, 0, 0), (1, 0, 0)
    run(world, 1)
    assert glue.bonds["is_broken"].all()
    assert 100 - 50 * (ends.linear_velocities**2).sum() == pytest.approx(1e4 * 0.01 * ductility, abs=6)


def struck_wall(strength, speed=12, pieces=40, **settings):
    world = pc.World()
    floor = world.add_body(pc.Plane(), kind="static")
    shards = pc.fracture(*pc.Box((0.2, 3, 2), center=(0, 0, 1)).surface(), pieces=pieces)
    wall = world.add_bodies([each.shape for each in shards], positions=[each.position for each in shards], density=2400)
    world.add_body(pc.Sphere(0.3), position=(-0.6, 0, 1.3), density=7800, linear_velocity=(speed, 0, 0))
    return world, wall, world.add_glue(pc.Glue(wall, strength, anchors=floor, **settings))


def test_reinforced_concrete_hangs_together_where_plain_concrete_falls_apart():
    chunks = []
    for ductility in (0, None):
        world, _, glue = struck_wall("reinforced_concrete", 8, ductility=ductility)
        run(world, 1)
        chunks.append(glue.chunks.max() + 1)
    assert chunks[0] > 5
    assert chunks[1] == 1
    assert (glue.bonds["has_yielded"] & ~glue.bonds["is_broken"]).any()


@pytest.mark.parametrize("steps", [2, 4, 9])
def test_a_world_that_is_yielding_and_shedding_chips_goes_on_alike_from_a_file(steps, tmp_path):
    world, _, glue = struck_wall(1e6, 20, 20, ductility=0.1, groups=np.arange(20) // 4)
    world.add_emitter(pc.Emitter(pc.Box((0.02, 0.02, 0.02)), glues=glue, rate=20))
    for _ in range(steps):
        world.step()
    world.snapshot().save(tmp_path / "wall.snapshot")
    pc.save(world, tmp_path / "wall.toml")
    copy, scene = pc.Snapshot.load(tmp_path / "wall.snapshot").world(), pc.load(tmp_path / "wall.toml")
    assert np.array_equal(scene.glues[0].bonds["has_yielded"], glue.bonds["has_yielded"])
    for each in (world, copy, scene):
        run(each, 0.3)
    assert len(world.emitters[0].bodies) > 0
    assert np.array_equal(copy.positions, world.positions, equal_nan=True)


@pytest.mark.parametrize("how", ["switched off", "removed"])
def test_a_bond_that_has_yielded_lets_go(how):
    world, beam, glue = cantilever()
    press(world, beam, 0.9 * PLASTIC_MOMENT, 0.1)
    if how == "removed":
        world.remove_body(beam[0])
    else:
        glue.enabled = False
    world.gravity = (0, 0, -10)
    run(world, 0.5)
    assert beam[-1].position[2] == pytest.approx(-1.25, abs=0.1)


def test_bonds_within_a_group_are_four_times_as_strong():
    loads = []
    for groups in (None, [0, 0, 1, 1, 1, 1, 2, 2]):
        world, beam, glue = cantilever(groups=groups)
        press(world, beam, 0.3 * PLASTIC_MOMENT, 0.1)
        loads.append(glue.bonds["load"][np.argsort(glue.bonds["point"][:, 0])])
    assert loads[0] / loads[1] == pytest.approx([1, 4, 1, 4, 4, 4, 1, 4], rel=0.1)


def test_chips_come_from_the_cracks_in_proportion_to_their_area():
    world, _, glue = struck_wall("concrete", 20)
    emitter = world.add_emitter(pc.Emitter(pc.Box((0.02, 0.02, 0.02)), glues=glue, rate=40, normal_speed=1))
    for _ in range(30):
        before = len(emitter.bodies)
        world.step()
        cracks = glue.bonds[glue.bonds["is_broken"]]
        for place in emitter.bodies.positions[before:]:
            assert np.linalg.norm(cracks["point"] - place, axis=1).min() < 0.5
    assert len(emitter.bodies) == pytest.approx(40 * cracks["area"].sum(), rel=0.2)


def test_a_chunk_that_is_carried_into_a_static_wall_breaks_off():
    world = pc.World(gravity=(0, 0, 0))
    arm = world.add_body(pc.Box((1, 1, 1)), kind="kinematic", linear_velocity=(1, 0, 0))
    load = world.add_bodies(pc.Box((1, 1, 1)), positions=[(0, 0, 1), (0, 0, 2)])
    world.add_body(pc.Box((1, 3, 0.6)), position=(1.5, 0, 2), kind="static")
    world.add_glue(pc.Glue(load, "concrete", anchors=arm))
    run(world, 2)
    assert load.positions[0, 0] == pytest.approx(2, abs=0.01)
    assert load.positions[1, 0] < 0.55


def test_no_chip_is_born_under_the_floor_and_one_that_is_pinched_is_crushed():
    world = pc.World()
    world.add_body(pc.Box((20, 20, 0.01)), position=(0, 0, -0.005), kind="static")
    blocks = world.add_bodies(pc.Box((1, 1, 0.05)), positions=[(0, 0, 0.025), (1, 0, 0.025)], density=2400)
    glue = world.add_glue(pc.Glue(blocks, 1e3))
    emitter = world.add_emitter(pc.Emitter(pc.Box((0.01, 0.01, 0.01)), glues=glue, rate=600))
    blocks[0].linear_velocity = (-1, 0, 0)
    run(world, 1)
    chips = emitter.bodies.positions
    assert len(chips) > 20
    assert np.nanmin(chips[:, 2]) > 0
    world.remove_bodies(blocks)
    slab = world.add_body(pc.Box((10, 10, 1)), position=(0, 0, 1), density=2400)
    assert not world.simulate(frames=24).report.problems
    assert slab.position[2] == pytest.approx(0.5, abs=0.002)


def test_no_overlap_stays_at_a_crack():
    world, _, glue = struck_wall("concrete", 8, 20)
    run(world, 4)
    assert glue.bonds["is_broken"].any()
    world.sleeping = False
    assert world.simulate(frames=2).report.about("penetration")[0].value < 0.002


@pytest.mark.parametrize("seed", range(3))
def test_a_ball_knocks_bricks_out_of_a_wall_and_not_into_each_other(seed):
    world = pc.World()
    floor = world.add_body(pc.Plane(), kind="static")
    shards = pc.fracture(*pc.Box((0.2, 3, 2), center=(0, 0, 1)).surface(), 150, pattern="brick", seed=seed)
    wall = world.add_bodies([each.shape for each in shards], positions=[each.position for each in shards], density=1900)
    world.add_glue(pc.Glue(wall, "mortar", anchors=floor))
    ball = world.add_body(pc.Sphere(0.3), position=(-1, 0, 1.1 + 0.1 * seed), density=7800)
    ball.linear_velocity = (10, 0, 0)
    assert not world.simulate(frames=12).report.problems
    assert ball.position[0] > 1
