"""Fabric: its bending length, its stretch limit and its tearing."""

import numpy as np
import pytest

import physcore as pc
from physcore.formats.scene.scenes import fingerprint

from ..crossing import crossings_in
from ..fabrics import curtain, globe, hammock, soft_bits, strain_of, surface_points
from ..kit import G, run, space, with_floor


@pytest.mark.parametrize(
    ("fabric", "edges"), [("silk", 8), ("cotton", 8), ("cotton", 16), ("denim", 8), ("leather", 8)]
)
def test_the_cantilever_test_gives_back_a_presets_bending_length(fabric, edges):
    """Peirce: an overhang l that droops by θ has a bending length of l (cos(θ / 2) / 8 tan θ)^⅓."""
    world, preset = pc.World(), pc.SoftBody.PRESETS[fabric] | {"air_resistance": 30}
    overhang = 2 * preset["bending_length"]
    edge = overhang / (edges + 0.5)  # a row of hinges stands for half an edge on each side
    vertices, triangles = pc.sheet(((edges + 1) * edge, 4 * edge), (edges + 2, 5))
    vertices[:, 0] += (edges / 2 - 0.5) * edge
    strip = world.add_soft_body(pc.SoftBody(vertices, triangles, pins=vertices[:, 0] < edge / 2, **preset))
    run(world, 1)
    tip = strip.vertices[3 * (edges + 2) - 1]
    droop = np.arctan2(-tip[2], tip[0] + edge / 2)
    assert overhang * (np.cos(droop / 2) / (8 * np.tan(droop))) ** (1 / 3) == pytest.approx(overhang / 2, rel=0.08)
    assert strip.pin_forces[:, 2].sum() == pytest.approx(
        G * preset["surface_density"] * 4 * (edges + 1) * edge**2, rel=0.02
    )


def test_setting_bending_takes_over_from_a_bending_length():
    sheet = pc.SoftBody(*pc.sheet(2, 3), **pc.SoftBody.PRESETS["denim"])
    assert (sheet.mass, sheet.bending_length) == (pytest.approx(1.6), 0.035)
    sheet.bending, sheet.surface_density = 0.3, 2
    assert (sheet.mass, sheet.bending_length) == (pytest.approx(8), None)


def loaded(mass, **settings):
    world = pc.World()
    strip = curtain(world, (4, 10), (0.3, 1), mass=0.5, **settings)
    strip.pin(range(4), world.add_body(pc.Box((0.3, 0.1, 0.1)), position=(0, 0, -0.56), mass=mass))
    return world, strip


@pytest.mark.parametrize(("max_stretch", "limit"), [(None, 0.1), (0.02, 0.02), (0.3, 0.3)])
def test_a_sudden_heavy_load_stretches_it_up_to_its_limit_in_no_step(max_stretch, limit):
    world, strip = loaded(20, max_stretch=max_stretch)
    strains = [(world.step(), strain_of(strip))[1] for _ in range(90)]
    assert limit / 2 < strains[-1] <= max(strains) <= limit


def test_with_no_limit_that_load_stretches_it_by_half():
    world, strip = loaded(20, max_stretch=np.inf)
    assert max((world.step(), strain_of(strip))[1] for _ in range(40)) > 0.5


def test_small_faces_are_as_stiff_as_large_ones():
    def extension(top_rows):
        world, (vertices, triangles) = pc.World(), pc.sheet((0.1, 1), (3, 12 + top_rows))
        heights = np.append(np.linspace(0, 0.93, 12), np.linspace(0.93, 1, top_rows + 1)[1:])
        vertices = np.column_stack([vertices[:, 0], 0 * vertices[:, 0], np.repeat(heights, 3)])
        settings = {"stiffness": 0.25, "bending": 0, "damping": 1, "pins": vertices[:, 2] == 1}
        strip = world.add_soft_body(pc.SoftBody(vertices, triangles, **settings))
        run(world, 3)
        return 0.93 - strip.vertices[33:36, 2].mean()

    assert extension(14) == pytest.approx(extension(1), rel=0.3)


def torn_hammock(mass):
    world = with_floor()
    net = hammock(world, 20, mass=1, tear_stretch=0.3)
    return world, net, world.add_body(pc.Sphere(0.2), position=(0.1, 0, 1.5), mass=mass)


@pytest.mark.parametrize(("mass", "tears"), [(2, False), (100, True)])
def test_only_a_heavy_ball_tears_through(mass, tears):
    world, net, ball = torn_hammock(mass)
    for _ in range(80):
        world.step()
        assert strain_of(net) < 0.33
        assert not crossings_in(world)
    assert (ball.position[2] < 0.3) == tears
    assert (0 < np.isfinite(net.tear_times).mean() < 0.15) == tears
    assert net.masses.sum() == pytest.approx(1)


def test_a_torn_one_is_saved_and_goes_on_bit_for_bit(tmp_path):
    world, net, ball = torn_hammock(100)
    ball.linear_velocity = (0, 0, -60)
    while np.isinf(net.tear_times).all():
        world.step()
    assert net.tear_times.min() == world.time
    run(world, 0.05)
    assert not net.masses.all()  # a vertex has lost all its faces
    world.snapshot().save(tmp_path / "torn.snapshot")
    pc.save(world, tmp_path / "torn.toml")
    scene, twin = pc.load(tmp_path / "torn.toml"), pc.load(tmp_path / "torn.snapshot")
    assert scene.soft_bodies[0].tear_times.tolist() == net.tear_times.tolist()
    assert fingerprint(scene) == fingerprint(world)
    assert soft_bits(twin, 20) == soft_bits(world, 20)


def test_a_balloon_that_tears_loses_its_gas():
    world = space()
    balloon = world.add_soft_body(pc.SoftBody(*globe(levels=1), volume=8, stiffness=0.2, tear_stretch=0.4))
    run(world, 2)
    assert np.isfinite(balloon.tear_times).any()
    assert strain_of(balloon) < 0.05


def test_each_closed_part_keeps_its_own_volume():
    (vertices, triangles), world = globe(levels=1), with_floor()
    both = np.vstack([vertices, np.add(vertices, (3, 0, 0))]), np.vstack([triangles, triangles + len(vertices)])
    pair = world.add_soft_body(pc.SoftBody(*both, position=(0, 0, 0.51), mass=1, volume=1, stiffness=0.35))
    locks = {"lock_rotation": (True,) * 3, "lock_position": (True, True, False)}
    plate = world.add_body(pc.Box((2, 2, 0.1)), position=(0, 0, 1.07), mass=20, **locks)
    run(world, 1.5)
    assert plate.position[2] < 0.9
    volumes = [np.linalg.det(part[triangles]).sum() for part in (*np.split(pair.vertices, 2), vertices)]
    assert volumes[:2] == pytest.approx([volumes[2]] * 2, rel=0.02)


@pytest.mark.parametrize(("fabric", "low", "high"), [("silk", 0.2, 0.4), ("cotton", 0.5, 0.7), ("denim", 0.8, 0.95)])
def test_a_fabric_drapes_alike_at_any_resolution(fabric, low, high):
    """Cusick: a circle of 30 cm lies on a disc of 18. The coefficient is how much of the overhang's shadow is left."""

    def coefficient(across):
        world, (vertices, triangles) = pc.World(), pc.sheet(2, across)
        world.add_body(pc.Cylinder(0.09, 0.02), position=(0, 0, -0.0106), kind="static")
        vertices[:, :2] *= 0.15 * np.sqrt(1 - vertices[:, [1, 0]] ** 2 / 2)
        vertices[:, 2] = np.random.default_rng(0).normal(0, 1e-5, len(vertices))
        preset, pins = pc.SoftBody.PRESETS[fabric] | {"air_resistance": 10}, np.hypot(*vertices[:, :2].T) < 0.06
        cloth = world.add_soft_body(pc.SoftBody(vertices, triangles, pins=pins, **preset))
        world.run_until_rest(1.5)
        x, y, _ = surface_points(cloth, 12).T
        radii = np.zeros(120)
        np.maximum.at(radii, (np.arctan2(y, x) / (2 * np.pi) % 1 * 120).astype(int) % 120, np.hypot(x, y))
        return ((radii**2).mean() - 0.09**2) / (0.15**2 - 0.09**2)

    coarse, fine = coefficient(13), coefficient(33)
    assert coarse == pytest.approx(fine, abs=0.1)
    assert low < fine < high
