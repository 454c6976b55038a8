"""Glued bodies against statics and the laws of motion."""

import copy
import itertools
import math

import numpy as np
import pytest

import physcore as pc

G = 9.81
BLOCK = np.array((0.5, 0.3, 0.4))
WEIGHT = 1000 * BLOCK.prod() * G
SECTION = BLOCK[1] * BLOCK[2] ** 2 / 6  # m³: the moment for each pascal of bending
CUBE = pc.Box((1, 1, 1))


def run(world, seconds):
    return world.simulate(round(seconds / world.timestep), 1 / world.timestep)


def floor_of(world, **options):
    return world.add_body(pc.Box((100, 100, 1)), position=(0, 0, -0.5), **{"kind": "static"} | options)


def beam(world, count, height=0.0):
    return world.add_bodies(pc.Box(BLOCK), positions=[((i + 0.5) * BLOCK[0], 0, height) for i in range(count)])


def cantilever(strength, count=10, **options):
    world = pc.World(**options)
    wall = world.add_body(CUBE, position=(-0.5, 0, 0), kind="static")
    blocks = beam(world, count)
    return world, blocks, world.add_glue(pc.Glue(blocks, strength, anchors=wall))


def wall(strength, is_anchored=True, scale=1.0, side=9, **options):
    """In the plane x = 0."""
    world = pc.World(**options)
    floor = floor_of(world)
    places = np.array([(0, y - side // 2, z + 0.5) for y, z in itertools.product(range(side), repeat=2)]) * 0.4 * scale
    blocks = world.add_bodies(CUBE.scaled(0.4 * scale), positions=places, density=2400)
    return world, blocks, world.add_glue(pc.Glue(blocks, strength, anchors=floor if is_anchored else ()))


def throw(world, speed, scale=1.0, height=1.8):
    position = np.array((-0.45, 0, height)) * scale
    return world.add_body(pc.Sphere(0.19 * scale), position=position, density=7800, linear_velocity=(speed, 0, 0))


def stresses(glue):
    return glue.bonds["load"] * glue.strength


def momenta(bodies):
    spin = np.zeros(3)
    for body in bodies:
        w, (x, y, z) = body.rotation[0], body.rotation[1:]
        skew = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)])
        axes = np.eye(3) + 2 * w * skew + 2 * skew @ skew
        spin += axes @ body.inertia @ axes.T @ body.angular_velocity
        spin += body.mass * np.cross(body.position, body.linear_velocity)
    return bodies.masses @ bodies.linear_velocities, spin


@pytest.mark.parametrize("count", [10, 200])
def test_a_cantilever_bears_the_bending_stress_of_beam_theory(count):
    lengths = (count - np.arange(count)) * BLOCK[0]
    expected = WEIGHT / BLOCK[0] * lengths**2 / 2 / SECTION
    world, _, glue = cantilever(1.5 * expected[0], count)
    world.step()
    assert stresses(glue) == pytest.approx(expected, abs=0.02 * glue.strength)


@pytest.mark.parametrize(("margin", "holds"), [(1.05, True), (0.95, False)])
def test_a_cantilever_snaps_at_its_root_and_falls_whole(margin, holds):
    world, blocks, glue = cantilever(margin * WEIGHT / BLOCK[0] * 5**2 / 2 / SECTION)
    start, recording = blocks.positions, run(world, 1)
    assert glue.bonds["is_broken"].tolist() == [not holds] + [False] * 9
    assert world.is_at_rest == holds
    assert (blocks.positions == start).all() if holds else (blocks.positions[:, 2] < -3).all()
    assert len(recording.events.bond_break) == (not holds)
    assert [(each.topic, each.bodies) for each in recording.report.problems[:1]] == [("broken_glue", (0, 1))] * (
        not holds
    )
    assert recording.events.bond_break["point"] == pytest.approx(np.zeros((int(not holds), 3)))


def test_a_plank_on_two_trestles_bears_a_crate_as_beam_theory_says():
    world = pc.World()
    world.add_bodies(pc.Box((0.02, 1, 1)), positions=[(0.25, 0, -0.7), (4.75, 0, -0.7)], kind="static", friction=0)
    glue = world.add_glue(pc.Glue(beam(world, 10), 3e6))
    crate = world.add_body(pc.Box((0.2, 0.2, 0.2)), position=(2.25, 0, 0.3), mass=500)
    assert world.run_until_rest(5)
    moment = 5 * WEIGHT * 2.25 - 5 * WEIGHT * 1.25 + crate.mass * G * 2 / 4.5 * 2.25  # at x = 2.5
    assert stresses(glue)[4] == pytest.approx(moment / SECTION, rel=0.05)


def test_a_spinning_rod_is_pulled_apart_in_the_middle():
    tension = 1000 * 10**2 * 2.5**2 / 2  # density × spin² × half the length² / 2
    for strength, broken in (1.1 * tension, []), (0.98 * tension, [4]):
        world = pc.World(gravity=(0, 0, 0))
        blocks = beam(world, 10)
        blocks.angular_velocities = (0, 0, 10)
        blocks.linear_velocities = np.cross((0, 0, 10), blocks.positions - (2.5, 0, 0))
        glue = world.add_glue(pc.Glue(blocks, strength))
        run(world, 0.5)
        assert np.flatnonzero(glue.bonds["is_broken"]).tolist() == broken


@pytest.mark.parametrize("is_anchored", [False, True])
def test_a_wall_shares_its_weight_evenly_stands_still_and_sleeps(is_anchored):
    world, blocks, glue = wall(2e4, is_anchored, sleeping=False)
    start = blocks.positions
    run(world, 2)
    bonds = glue.bonds
    lowest = np.isclose(bonds["point"][:, 2], 0.4, atol=1e-3)
    assert stresses(glue)[lowest] == pytest.approx(2400 * G * 3.2 / 10, rel=0.1)  # crushing takes ten strengths
    assert abs(blocks.positions - start).max() < 1e-4
    world.sleeping = True
    assert world.run_until_rest(2)
    assert blocks.is_sleeping.all()
    assert not glue.bonds["is_broken"].any()


def test_a_chunk_tumbles_and_lands_as_a_compound_does():
    offsets, paths = np.array([(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 1, 0)], float), []
    for is_glued in (True, False):
        world = pc.World()
        floor_of(world)
        if is_glued:
            bodies = world.add_bodies(CUBE, positions=offsets + np.array((0, 0, 4)))
            world.add_glue(pc.Glue(bodies, math.inf))
        else:
            world.add_body(pc.Compound([pc.Part(CUBE, offset) for offset in offsets]), position=(0, 0, 4))
        world.bodies[1].apply_impulse((0, 2000, 3000), point=(0, 0, 4.3))
        paths.append(run(world, 0.6).positions[:, 1])
        assert world.run_until_rest(15)
        assert world.positions[1:, 2].min() == pytest.approx(0.5, abs=0.01)
    assert paths[0] == pytest.approx(paths[1], abs=1e-4)


@pytest.mark.parametrize("strength", [1e5, 3e6, math.inf])
def test_a_free_collision_keeps_momentum_and_gains_no_energy(strength):
    world = pc.World(gravity=(0, 0, 0))
    glue = world.add_glue(pc.Glue(beam(world, 9), strength))
    ball = world.add_body(pc.Sphere(0.1), position=(1.3, -1, 0.05), mass=100, linear_velocity=(0, 30, 0))
    linear, angular = momenta(world.bodies)
    run(world, 0.3)
    assert glue.bonds["is_broken"].any() == (strength < math.inf)
    assert momenta(world.bodies)[0] == pytest.approx(linear, abs=1e-4 * 3000)
    assert momenta(world.bodies)[1] == pytest.approx(angular, abs=0.02 * np.linalg.norm(angular))
    assert world.bodies.masses @ np.square(world.linear_velocities).sum(axis=1) < ball.mass * 30**2


@pytest.mark.parametrize("speed", [200, 250, 300])
@pytest.mark.parametrize("is_anchored", [False, True])
def test_a_fast_ball_punches_out_the_block_that_it_hits(is_anchored, speed):
    world, blocks, glue = wall("concrete", is_anchored)
    assert world.run_until_rest(2)
    start, ball = blocks.positions, throw(world, speed)
    run(world, 0.1)
    assert 5 < ball.linear_velocity[0] < speed * ball.mass / (ball.mass + blocks[0].mass)
    assert np.bincount(glue.chunks).max() > 0.8 * len(blocks)
    assert np.flatnonzero(np.linalg.norm(blocks.positions - start, axis=1) > 0.2).tolist() == [40]


def least_breaking_speed(scale=1.0, **options):
    low, high = 0.5, 32.0
    for _ in range(8):
        world, _, glue = wall("concrete", scale=scale, side=3, gravity=(0, 0, 0), **options)
        throw(world, speed := math.sqrt(low * high), scale, height=1)
        run(world, 0.3 * scale + 2 * world.timestep)
        low, high = (low, speed) if glue.bonds["is_broken"].any() else (speed, high)
    return high


def test_the_speed_that_breaks_glue_depends_on_neither_timestep_nor_scale():
    speed = least_breaking_speed()
    assert 1 < speed < 30
    assert least_breaking_speed(timestep=1 / 240) == pytest.approx(speed, rel=0.05)
    assert least_breaking_speed(scale=0.05) == pytest.approx(speed, rel=0.05)


def test_knocking_a_block_off_costs_its_strength_times_its_area_for_the_time_of_a_blow():
    world = pc.World(gravity=(0, 0, 0))
    block = world.add_body(CUBE, position=(0, 0, -0.5), mass=1)
    world.add_glue(pc.Glue(block, 1e5, anchors=world.add_body(CUBE, position=(0, 0, 0.5), kind="static")))
    hammer = world.add_body(pc.Sphere(0.2), position=(-1, 0, -0.001), mass=2000, linear_velocity=(10, 0, 0))
    world.set_collision(hammer, world.bodies[1], False)
    run(world, 0.1)
    assert hammer.linear_velocity[0] == pytest.approx(10 - 1e5 * 1 * (1 / 20) / 2000, rel=0.02)


def test_an_animated_ram_goes_through_an_anchored_wall():
    world, blocks, glue = wall("concrete")
    start = blocks.positions
    ram = world.add_body(pc.Box((3, 0.3, 0.3)), position=(-2, 0, 1.8), kind="kinematic", linear_velocity=(1, 0, 0))
    run(world, 1)
    moved = np.linalg.norm(blocks.positions - start, axis=1) > 0.01
    assert np.flatnonzero(moved).tolist() == [40]
    assert glue.bonds["is_broken"].sum() == 4
    assert blocks[40].position[0] >= ram.position[0] + 1.65


@pytest.mark.parametrize(("acceleration", "holds"), [(5, True), (12, False)])
def test_a_column_rides_on_its_anchor_until_that_shakes_too_hard(acceleration, holds):
    world = pc.World(gravity=(0, 0, 0))
    table, times = floor_of(world, kind="kinematic"), np.arange(61) / 60
    column = world.add_bodies(CUBE, positions=[(0, 0, z + 0.5) for z in range(4)])
    glue = world.add_glue(pc.Glue(column, 8 * 4000 * 2 * 6, anchors=table))  # what 8 m/s² gives at its foot
    table.follow(times, [(acceleration * time**2 / 2, 0, -0.5) for time in times])
    run(world, 0.8)
    assert glue.bonds["is_broken"].any() != holds
    assert (abs(column.positions[:, 0] - table.position[0]).max() < 1e-9) == holds


def test_a_chunk_swings_on_a_joint_as_one_pendulum():
    world = pc.World()
    rod = world.add_bodies(pc.Box((0.1, 0.1, 0.5)), positions=[(0, 0, -0.25 - 0.5 * i) for i in range(4)])
    world.add_glue(pc.Glue(rod, "steel"))
    world.add_joint(pc.HingeJoint(None, rod[0], anchor=(0, 0, 0), axis=(0, 1, 0)))
    world.add_joint(pc.BallJoint(rod[1], rod[2], anchor=(0, 0, -1)))  # inside the chunk, so it has nothing to do
    rod[3].apply_impulse((1, 0, 0))
    swing = run(world, 2).positions[:, 3, 0]
    half_period = np.flatnonzero(swing[1:] < 0)[0] + 0.5
    assert half_period / 60 == pytest.approx(math.pi * math.sqrt(2 / 3 * 2 / G), abs=1 / 60)


def test_a_weight_on_a_joint_loads_the_bonds():
    world, blocks, glue = cantilever(1e7, 2)
    weight = world.add_body(pc.Sphere(0.1), position=(1, 0, -1), mass=2000)
    world.add_joint(pc.BallJoint(blocks[1], weight, anchor=(1, 0, 0)))
    run(world, 0.5)
    assert stresses(glue)[0] == pytest.approx((2000 * G * 1 + 2 * WEIGHT * 0.5) / SECTION, rel=0.03)


@pytest.mark.parametrize("is_anchored", [False, True])
def test_a_blast_breaks_a_wall_and_a_breeze_does_not(is_anchored):
    for strength, breaks in (100, False), (1e6, True):
        world, _, glue = wall("mortar", is_anchored)
        run(world, 1)
        world.add_field(pc.Radial(strength, position=(-0.5, 0, 1.8), max_distance=1))
        run(world, 0.05)
        assert glue.bonds["is_broken"].any() == breaks


def test_a_small_chunk_that_is_batted_does_not_pass_through_a_thin_wall():
    world = pc.World(gravity=(0, 0, 0))
    world.add_body(pc.Box((0.01, 20, 20)), position=(0.5, 0, 0), kind="static")
    pair = world.add_bodies(CUBE.scaled(0.1), positions=[(0, -0.05, 0), (0, 0.05, 0)])
    world.add_glue(pc.Glue(pair, math.inf))
    world.add_body(pc.Sphere(0.05), position=(-0.2, 0.02, 0), mass=3, linear_velocity=(200, 0, 0))
    assert run(world, 0.5).positions[:, pair.indices, 0].max() < 0.5
    assert np.linalg.norm(pair[0].position - pair[1].position) == pytest.approx(0.1)


def test_moving_or_removing_a_piece_breaks_its_bonds_and_moving_them_all_does_not():
    world = pc.World(gravity=(0, 0, 0))
    blocks = beam(world, 7)
    glue = world.add_glue(pc.Glue(blocks))
    world.step()
    blocks.positions = blocks.positions + 3
    world.step()
    assert not glue.chunks.any()
    blocks[1].position = (0, 9, 0)
    world.remove_body(blocks[4])
    world.step()
    assert glue.chunks.tolist() == [0, 1, 2, 2, 3, 4, 4]
    blocks[2].apply_impulse((0, 0, 1), point=blocks[2].position + np.array((0.25, 0, 0)))
    world.step()
    assert blocks.linear_velocities[[0, 2, 3, 5], 2] == pytest.approx([0, 1 / 120, 1 / 120, 0])


def test_a_piece_that_is_made_static_holds_the_rest_until_it_is_dynamic_again():
    world = pc.World()
    blocks = beam(world, 3)
    glue = world.add_glue(pc.Glue(blocks))
    blocks[1].kind = "static"
    run(world, 0.5)
    assert not blocks.positions[:, 2].any()
    blocks[1].kind = "dynamic"
    run(world, 0.5)
    assert blocks.positions[:, 2] == pytest.approx(-G * 0.5**2 / 2, rel=0.02)
    assert not glue.bonds["is_broken"].any()


def test_a_waiting_chunk_is_released_whole():
    world = pc.World()
    blocks = world.add_bodies(CUBE, positions=[(x, 0, 0) for x in range(3)], asleep=True)
    glue = world.add_glue(pc.Glue(blocks))
    world.add_body(pc.Sphere(0.1), position=(2, 0, 2))
    run(world, 0.4)
    assert not blocks.positions[:, 2].any()
    run(world, 0.6)
    assert (blocks.positions[:, 2] < -0.5).all()
    assert not glue.bonds["is_broken"].any()


@pytest.mark.parametrize("change", ["disable", "remove", "weaken"])
def test_glue_can_be_keyed_or_taken_away(change):
    world, blocks, glue = cantilever("concrete", 3)
    if change == "disable":
        world.animate(glue, "enabled", [0, 0.5], [True, False])
    elif change == "weaken":
        world.animate(glue, "strength", [0, 0.5], ["concrete", 1], smooth=False)
    run(world, 0.45)
    assert not blocks.positions[:, 2].any()
    if change == "remove":
        world.remove_glue(glue)
    run(world, 1)
    assert blocks[2].position[2] < -1
    assert len(world.inspect().bonds) < 3


def smashed(**options):
    world, _, glue = wall("plaster", **options)
    throw(world, 100, height=1.65)
    run(world, 0.25)
    assert 1 < glue.chunks.max() < 70
    return world


def test_the_bits_depend_on_neither_threads_nor_a_distant_wall_that_breaks():
    worlds = [smashed(side=13, threads=threads) for threads in (1, 3, 1)]
    far = worlds[2].add_bodies(CUBE, positions=[(40, y, z + 0.5) for y in range(3) for z in range(3)])
    glue = worlds[2].add_glue(pc.Glue(far, 5e4))
    worlds[2].add_body(pc.Sphere(0.3), position=(38, 1, 1.5), density=7800, linear_velocity=(40, 0, 0))
    one, three, disturbed = (run(world, 0.5).positions[-1, :171] for world in worlds)
    assert glue.bonds["is_broken"].any()
    assert one.tobytes() == three.tobytes() == disturbed.tobytes()


def test_copies_and_snapshots_go_on_bit_for_bit(tmp_path):
    world = smashed(is_anchored=False)
    glue, snapshot = world.glues[0], world.snapshot()
    snapshot.save(tmp_path / "wall.snapshot")
    twins = copy.deepcopy(world), pc.Snapshot.load(tmp_path / "wall.snapshot").world()
    expected, bonds = run(world, 0.5).positions, glue.bonds
    world.restore(snapshot)
    for twin in (*twins, world):
        assert run(twin, 0.5).positions.tobytes() == expected.tobytes()
        assert (twin.glues[0].bonds["is_broken"] == bonds["is_broken"]).all()
    assert world.glues[0] is glue


@pytest.mark.parametrize("name", ["bodies", "anchors", "chunks"])
def test_a_glue_that_a_snapshot_took_away_says_so(name):
    world = pc.World()
    blocks, snapshot = beam(world, 2), world.snapshot()
    glue = world.add_glue(pc.Glue(blocks))
    world.restore(snapshot)
    with pytest.raises(pc.RemovedError, match="Glue 0 was removed from its world"):
        getattr(glue, name)


def test_a_scene_file_keeps_glue_before_and_after_it_breaks(tmp_path):
    world, _, glue = wall("plaster")
    world.animate(glue, "strength", [0, 1], [1e6, 5e5])
    throw(world, 30)
    pc.save(world, tmp_path / "whole.toml")
    assert "bonds" not in (tmp_path / "whole.toml").read_text()
    recording = run(world, 0.25)
    assert run(pc.load(tmp_path / "whole.toml"), 0.25).positions.tobytes() == recording.positions.tobytes()
    recording.save(tmp_path / "wall.recording")
    assert len(pc.Recording.load(tmp_path / "wall.recording").events.bond_break) == glue.bonds["is_broken"].sum() > 0

    pc.save(world, tmp_path / "broken.toml")
    loaded = pc.load(tmp_path / "broken.toml")
    assert (loaded.glues[0].chunks == glue.chunks).all()
    for column in ("point", "area", "is_broken"):
        assert (loaded.glues[0].bonds[column] == glue.bonds[column]).all()


def test_a_short_scene_file_glues_every_dynamic_body(tmp_path):
    text = """
        bodies = [
            { name = "wall", shape = { type = "box", size = [1, 1, 1] }, kind = "static" },
            { shape = { type = "box", size = [1, 1, 1] }, position = [1, 0, 0] },
            { shape = { type = "box", size = [1, 1, 1] }, position = [2, 0, 0] },
        ]
        [[glues]]
        strength = "Wood"
        anchors = ["wall"]
    """
    (path := tmp_path / "shelf.toml").write_text(text)
    [glue] = pc.load(path).glues
    assert (glue.strength, len(glue.bonds)) == (pc.Glue.PRESETS["wood"], 2)
    path.write_text(text.replace('["wall"]', '["wal"]'))
    with pytest.raises(pc.InvalidFileError, match=r"line 9.*'wall'"):
        pc.load(path)


def test_the_bonds_are_drawn_from_blue_to_red_by_their_load():
    world, _, glue = cantilever(1.9e6)
    world.step()
    drawing = world.inspect().draw("bonds")
    colors = drawing.lines[1].colors
    assert len(drawing.flattened().segments) == 19
    assert colors[0, 0] > 0.9 > colors[0, 1]
    assert colors[-1, 2] > colors[-1, 0]
    assert drawing.labels[0].text == f"{glue.bonds['load'][0]:.0%} of its strength"


@pytest.mark.parametrize("seed", range(6))
def test_bonds_hold_exactly_whatever_is_done_to_the_world(seed):
    random, (world, blocks, glue) = np.random.default_rng(seed), wall("mortar", seed % 2, side=5)
    start = blocks.positions

    def any_block():
        present = blocks[blocks.kinds != "removed"]
        return present[random.integers(len(present))]

    def change_kind():
        block = any_block()
        block.kind = "static"  # which stops it
        block.kind = random.choice(["static", "kinematic", "dynamic", "dynamic"])

    changes = [
        lambda: throw(world, random.uniform(2, 30), height=random.uniform(0.3, 2)),
        change_kind,
        lambda: setattr(any_block(), "mass", random.uniform(10, 1000)),
        lambda: setattr(any_block(), "position", random.uniform(2, 9, 3)),
        lambda: setattr(glue, "enabled", random.random() < 0.8),
        lambda: setattr(world, "gravity", (0, random.uniform(-3, 3), -G)),
        lambda: world.remove_body(any_block()),
        lambda: world.add_glue(pc.Glue(blocks[blocks.kinds != "removed"], "mortar")),
        lambda: world.add_joint(pc.DistanceJoint(None, any_block(), anchor_a=(0, 0, 9), rope=True, break_force=1e4)),
        lambda: world.restore(world.snapshot()),
    ]
    for change in random.choice(changes, 25):
        change()
        run(world, random.choice([0, 1 / 60, 0.3]))
        world.step()
        held = glue.bonds[~glue.bonds["is_broken"] & glue.enabled]
        a, b = held["body_a"], held["body_b"]
        a, b = a[a > 0], b[a > 0]
        now, before = world.positions[a] - world.positions[b], start[a - 1] - start[b - 1]
        assert np.linalg.norm(now, axis=1) == pytest.approx(np.linalg.norm(before, axis=1), abs=0.01)
        assert np.nanmax(abs(blocks.linear_velocities)) < 100
        assert np.nanmin(blocks.positions[:, 2]) > 0.1
