"""Soft bodies by themselves, against mechanics."""

import itertools

import numpy as np
import pytest

import physcore as pc

from ..fabrics import center_of, curtain, globe, hammock, momentum_of, rag
from ..kit import CUBE, G, about, run, space, with_floor


def sag(timestep=1 / 60, size=2.0, **settings):
    world = pc.World(timestep=timestep)
    sheet = hammock(world, size=size, height=0, **settings)
    assert world.run_until_rest(20)
    return -sheet.vertices[:, 2].min()


def test_it_falls_as_a_rigid_body_does():
    world = pc.World()
    sheet = rag(world, linear_velocity=(1, 2, 3))
    run(world, 1)
    assert sheet.vertices - sheet.rest_vertices == pytest.approx(np.tile((1, 2, 3 - G / 2), (144, 1)), abs=0.01)


@pytest.mark.parametrize("stiffness", [0.2, 0.5, 0.8])
def test_sag_does_not_depend_on_the_timestep(stiffness):
    sags = [sag(1 / rate, stiffness=stiffness) for rate in (60, 100, 240)]
    assert sags == pytest.approx([sags[0]] * 3, rel=0.01)


def test_sag_depends_on_neither_scale_nor_mass_nor_resolution():
    plain = sag()
    assert sag(size=0.02) == pytest.approx(plain / 100, rel=0.02)
    assert sag(size=50) == pytest.approx(plain * 25, rel=0.02)
    assert sag(mass=0.01) == pytest.approx(plain, rel=0.01)
    assert sag(resolution=32) == pytest.approx(plain, rel=0.04)


def test_each_step_of_stiffness_shows():
    """A taut membrane's sag goes as the cube root of its load over its stiffness."""
    sags = np.array([sag(stiffness=share, bending=0) for share in np.linspace(0, 1, 5)])
    assert sags[1:-1] / sags[2:] == pytest.approx([10 ** (1 / 3)] * 3, rel=0.06)
    assert sags[0] > 2 * sags[1]


def test_a_hanging_strip_stretches_by_hookes_law():
    world = pc.World()
    strip = curtain(world, (3, 21), (0.2, 2), stiffness=0.25)
    assert world.run_until_rest(20)
    size = np.hypot(0.2, 2)
    assert -1 - strip.vertices[:, 2].min() == pytest.approx(2**2 / (2 * size * 10), rel=0.2)  # a grid is not isotropic
    assert strip.pin_forces.sum(axis=0) == pytest.approx((0, 0, G * strip.mass), abs=1e-3 * G * strip.mass)


@pytest.mark.parametrize(("bending", "rate"), [(0.4, 60), (0.7, 60), (0.7, 240), (1, 60)])
def test_an_overhang_of_two_bending_lengths_droops_as_in_peirces_test(bending, rate):
    world, overhang = pc.World(timestep=1 / rate), bending**2
    edge = overhang / 8
    x = np.arange(8 - round(1 / edge) - (bending == 1), 9) * edge  # clamped up to 0, and about 1 m in all
    vertices, triangles = pc.sheet((1, 2 * edge), (len(x), 3))
    vertices[:, 0] = np.tile(x, 3)
    shelf = world.add_soft_body(pc.SoftBody(vertices, triangles, pins=vertices[:, 0] <= 0, air_resistance=8))
    size = 2 * np.linalg.norm(vertices - vertices.mean(axis=0), axis=1).max()
    shelf.bending = np.sqrt(overhang / size)
    run(world, 3)
    tip = shelf.vertices[2 * len(x) - 1]
    assert np.degrees(np.arctan2(-tip[2], tip[0])) == pytest.approx(
        48, abs=5
    )  # 43 for a true clamp; this is half an edge longer


def test_a_curved_mesh_is_at_rest_as_it_is():
    world = space()
    ball = world.add_soft_body(pc.SoftBody(*globe(), bending=0.6))
    assert world.run_until_rest(2)
    assert ball.vertices == pytest.approx(ball.rest_vertices, abs=1e-5)


@pytest.mark.parametrize("damping", [0, 1])
def test_a_wobbling_ball_keeps_its_momentum_and_its_spin(damping):
    world, rng = space(), np.random.default_rng(0)
    ball = world.add_soft_body(pc.SoftBody(*globe(), damping=damping, bending=0.3, volume=1))
    ball.velocities = rng.normal(size=ball.vertices.shape) + np.cross((1, 2, 3), ball.vertices) + (1, 0, 0)

    def momenta():
        return [*momentum_of(ball), *ball.masses @ np.cross(ball.vertices - center_of(ball), ball.velocities)]

    before = momenta()
    run(world, 2)
    assert momenta() == pytest.approx(before, abs=0.005 * np.abs(before).max())


@pytest.mark.parametrize("load", [1, 10, 100])
def test_a_balloon_keeps_its_volume_under_a_load(load):
    world = with_floor()
    balloon = world.add_soft_body(pc.SoftBody(*globe(), position=(0, 0, 0.51), mass=1, volume=1))
    start, volumes = balloon.enclosed_volume, []
    plate = world.add_body(
        pc.Box((2, 2, 0.1)),
        position=(0, 0, 1.07),
        mass=load,
        lock_rotation=(True,) * 3,
        lock_position=(True, True, False),
    )
    for _ in range(240):
        world.step()
        volumes.append(balloon.enclosed_volume)
    assert volumes == pytest.approx([start] * 240, rel=0.02)
    assert 0.3 < plate.position[2] < 1.04  # it is squashed, and bears the plate


def test_a_rubber_ball_springs_back_into_shape():
    world = with_floor()
    ball = world.add_soft_body(pc.SoftBody(*globe(), position=(0, 0, 2.5), **pc.SoftBody.PRESETS["rubber"]))
    start = ball.enclosed_volume
    run(world, 4)
    assert ball.enclosed_volume == pytest.approx(start, rel=0.1)


def test_a_new_volume_is_reached_without_a_burst():
    world = space()
    balloon = world.add_soft_body(pc.SoftBody(*globe(), **pc.SoftBody.PRESETS["balloon"]))
    start = balloon.enclosed_volume
    world.animate(balloon, "volume", [1, 1.01], [1.15, 3], smooth=False)
    run(world, 1)
    assert balloon.enclosed_volume == pytest.approx(1.15 * start, rel=0.01)
    assert abs(np.diff(world.simulate(60, 60).vertices[0], axis=0)).max() * 60 < 1
    run(world, 1)
    assert balloon.enclosed_volume == pytest.approx(3 * start, rel=0.02)
    assert balloon.substeps <= 128


@pytest.mark.parametrize("pressure", [100, 400])
def test_pressure_stretches_a_ball_by_laplaces_and_boyles_laws(pressure):
    world = space()
    ball = world.add_soft_body(pc.SoftBody(*globe(), mass=10, pressure=pressure, bending=0))
    start = ball.enclosed_volume
    assert world.run_until_rest(10)
    swell = (ball.enclosed_volume / start) ** (1 / 3)
    modulus = 1.5 * (10 / np.pi) * G * 1 * 100  # N/m, in two directions at once, as its Poisson's ratio is a third
    assert pressure / swell**3 * (0.5 * swell**2) / 2 == pytest.approx(modulus * (swell - 1), rel=0.1)


def test_faces_that_point_any_way_enclose_the_same():
    vertices, triangles = globe()
    flipped = np.where(np.random.default_rng(0).random((len(triangles), 1)) < 0.6, triangles[:, ::-1], triangles)
    world = space()
    balloon = world.add_soft_body(pc.SoftBody(vertices, flipped, volume=1.5))
    assert balloon.enclosed_volume == pytest.approx(pc.ConvexHull(vertices).volume, rel=1e-3)
    run(world, 2)
    assert np.linalg.norm(balloon.vertices, axis=1).mean() == pytest.approx(0.5 * 1.5 ** (1 / 3), rel=0.01)


@pytest.mark.parametrize(("degrees", "along", "across"), [(0, 1, 0), (90, 0.1, 0), (45, 0.55, 0.45)])
def test_wind_pushes_by_face(degrees, along, across):
    world = space()
    sheet = rag(world, mass=2, rotation=about((0, 1, 0), np.radians(degrees)))
    world.add_field(pc.Wind(6))
    run(world, 0.1)
    assert momentum_of(sheet) / (6 * 0.1) == pytest.approx((across, 0, along), abs=0.01)


def test_wind_carries_a_ball_and_a_sheet_at_the_speed_of_a_rigid_body():
    world = space()
    softs = rag(world, mass=1), world.add_soft_body(pc.SoftBody(*globe(), mass=1, volume=1, bending=0.5))
    world.add_field(pc.Wind(6, drag=2))
    run(world, 0.5)
    for soft in softs:
        assert momentum_of(soft) == pytest.approx((0, 0, 3 * (1 - np.exp(-1))), abs=0.05)


def test_a_flag_streams_out_and_does_not_blow_up():
    world, (vertices, triangles) = pc.World(), pc.sheet((1.5, 1), (18, 12))
    flag = pc.SoftBody(
        vertices[:, [0, 2, 1]], triangles, pins=vertices[:, 0] == -0.75, mass=0.3, **pc.SoftBody.PRESETS["cloth"]
    )
    world.add_soft_body(flag)
    world.add_field(pc.Wind(100, axis=(1, 0.1, 0), drag=6))
    frames = world.simulate(120, 24).vertices[0]
    assert 0.5 < frames[-48:, :, 0].max(axis=1).mean() < 1
    assert abs(flag.velocities).max() < 30


def test_air_resistance_gives_a_terminal_speed():
    world = pc.World()
    sheet = rag(world, air_resistance=5)
    run(world, 2)
    assert sheet.velocities[:, 2] == pytest.approx([-G / 5] * 144, rel=0.01)


def test_other_fields_act_as_on_a_rigid_body_of_its_mass():
    world = space()
    sheet, twin = (
        rag(world, mass=2, size=0.01, position=(1, 0, 0)),
        world.add_body(CUBE, mass=2, position=(1, 0, 0), mask=0),
    )
    for field in pc.Radial(3), pc.Vortex(2), pc.Harmonic(4), pc.Drag(0.5, quadratic=0.5), pc.Radial(50, mask=2):
        world.add_field(field)
    run(world, 1)
    assert center_of(sheet) == pytest.approx(twin.position, abs=0.01)


def test_an_area_acts_on_the_part_that_is_in_it():
    world = space()
    sheet = rag(world, mass=1)
    world.add_area(pc.Area(pc.Box((2, 2, 2)), position=(1, 0, 0), gravity=(0, 0, 4)))
    run(world, 0.1)
    assert momentum_of(sheet) == pytest.approx((0, 0, 0.5 * 4 * 0.1), abs=1e-3)


def test_keyed_pins_follow_their_keys_and_can_let_go():
    world = pc.World()
    sheet = rag(world, air_resistance=2)
    start = sheet.vertices[[0, 11]]
    sheet.follow([0, 11], [0.5, 1.5], [start, np.add(start, (0, 1, 2))])
    run(world, 1)
    assert sheet.vertices[[0, 11]] == pytest.approx(np.add(start, (0, 0.5, 1)))
    assert world.run_until_rest(30)
    assert sheet.pin_forces.sum(axis=0)[2] == pytest.approx(G * sheet.mass, rel=0.01)
    sheet.unpin([0])
    assert sheet.pins.tolist() == [11]
    run(world, 1)
    assert sheet.vertices[11] == pytest.approx(start[1] + (0, 1, 2))
    assert sheet.vertices[0, 2] < 1.7


def test_pins_ride_on_a_kinematic_body():
    world = pc.World()
    pole = world.add_body(
        pc.Capsule(0.02, 2), kind="kinematic", linear_velocity=(1, 0, 0), angular_velocity=(0, 0, np.pi)
    )
    flag = rag(world, position=(0.5, 0, 0), rotation=about((1, 0, 0), np.pi / 2))
    hem = np.flatnonzero(flag.vertices[:, 0] < 0.1)
    flag.pin(hem, pole)
    run(world, 1)
    assert flag.vertices[hem] == pytest.approx(flag.rest_vertices[hem] * (-1, -1, 1) + (1, 0, 0), abs=1e-6)
    assert abs(flag.velocities).max() < 10


@pytest.mark.parametrize("mass", [0.01, 5])
def test_a_body_hangs_from_pins(mass):
    world = pc.World()
    strip = curtain(world, mass=1, air_resistance=1)
    weight, hem = (
        world.add_body(pc.Box((0.5, 0.1, 0.1)), position=(0, 0, -1.05), mass=mass, linear_damping=2),
        np.arange(6),
    )
    strip.pin(hem, weight)
    assert world.run_until_rest(20)
    assert strip.pin_forces[hem, 2].sum() == pytest.approx(-G * mass, rel=0.03)
    assert strip.pin_forces[-6:, 2].sum() == pytest.approx(G * (1 + mass), rel=0.01)
    assert strip.vertices[hem, 2] == pytest.approx([weight.position[2] + 0.05] * 6, abs=1e-3)
    world.remove_body(weight)
    run(world, 1)
    assert strip.pin_forces[:, 2].sum() == pytest.approx(G, rel=0.2)
    assert strip.holders == (None,)


@pytest.mark.parametrize(
    ("shape", "pins"), [(pc.Box((1, 0.05, 0.05)), range(56, 64)), (pc.Sphere(0.03), [60])], ids=repr
)
def test_a_body_that_is_lighter_than_a_vertex_swings_along(shape, pins):
    world = pc.World()
    sheet = rag(world, 8, mass=1, air_resistance=1, pins=[0, 7], mask=0)
    sheet.pin(pins, world.add_body(shape, position=(0, 0.5, 0), mass=0.003))
    assert abs(np.diff(world.simulate(180, 60).vertices[0], axis=0)).max() * 60 < 8


def test_too_few_substeps_are_reported():
    world = pc.World(settings=pc.Settings(quality="draft"))
    sheet = hammock(world, stiffness=1, name="drum")
    [problem] = world.simulate(24).report.problems
    assert (problem.topic, problem.value, sheet.substeps) == ("starved_island", 64, 64)
    assert "'drum'" in problem.text
    assert sheet.vertices[:, 2].min() > 0.9


def test_degenerate_faces_and_unused_vertices():
    vertices, triangles = pc.sheet(1, 4)
    extras = [
        vertices[5],
        (vertices[0] + vertices[1]) / 2,
        (7, 7, 7),
    ]  # a duplicate, a point on an edge, one in no face
    odd = [(5, 16, 6), (0, 17, 1), (3, 3, 2), triangles[0], triangles[1, ::-1]]
    world = pc.World()
    messy = world.add_soft_body(pc.SoftBody([*vertices, *extras], [*triangles, *odd], pins=[3, 12, 15, 0, 18], mass=1))
    clean = world.add_soft_body(pc.SoftBody(vertices, triangles, pins=[3, 12, 15, 0], mass=1, mask=0))
    run(world, 3)
    assert messy.vertices[:16] == pytest.approx(clean.vertices, abs=0.01)
    assert messy.vertices[[16, 18]].tolist() == [messy.vertices[5].tolist(), [7, 7, 7]]
    assert messy.masses.sum() == pytest.approx(1)


def test_one_triangle_and_three_faces_on_an_edge():
    world, corners = with_floor(), [(0, 0, 1), (1, 0, 1), (0, 1, 1), (0, -1, 1), (0, 0, 2)]
    softs = [
        world.add_soft_body(pc.SoftBody(corners, faces, bending=1))
        for faces in ([(0, 1, 2)], [(0, 1, 2), (0, 1, 3), (0, 1, 4)])
    ]
    assert world.run_until_rest(10)
    assert [soft.vertices[:3, 2].max() for soft in softs] == pytest.approx([0, 0], abs=0.01)
    assert softs[1].vertices[4, 2] == pytest.approx(1, abs=0.05)


SHEET = pc.sheet(1, 3)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: pc.SoftBody(*SHEET, pressure=5, name="bag"), "'bag': pressure needs a closed mesh.*open at vertex"),
        (lambda: pc.SoftBody(*SHEET, volume=1), "volume needs a closed mesh"),
        (lambda: pc.SoftBody(*SHEET, stiffness=2), "stiffness is 2.0; give a number from 0 to 1"),
        (lambda: pc.SoftBody(*SHEET, tear_stretch=True), "tear_stretch is True; give a strain"),
        (lambda: pc.SoftBody(*SHEET, mass=0), "mass is 0"),
        (lambda: pc.SoftBody(*SHEET, thickness="thin"), "thickness is 'thin'"),
        (lambda: pc.SoftBody(*SHEET, pins=[9]), "one of the pins is 9"),
        (lambda: pc.SoftBody(*SHEET, pins=[0.5]), "one of the pins is 0.5"),
        (lambda: pc.SoftBody(*SHEET, pins=[True, False]), "mask has 2 values; give 9"),
        (lambda: pc.SoftBody(SHEET[0], [(0, 1, 2)]), "none of its triangles has any area"),
        (lambda: pc.SoftBody(SHEET[0], [(0, 0, 0)]), "none of its triangles has any area"),
        (lambda: pc.SoftBody(SHEET[0], [(0, 1, 9)]), r"triangles\[0\] is"),
        (lambda: pc.SoftBody(SHEET[0] * np.nan, SHEET[1]), r"vertices\[0\] is"),
        (lambda: pc.SoftBody(np.zeros((250_001, 3)), SHEET[1]), "at most 250,000"),
        (lambda: pc.SoftBody(*SHEET).follow([0], [0, 1], [[(0, 0, 0)]] * 3), "positions has shape"),
        (lambda: pc.SoftBody(*SHEET).pin([0], "post"), "body is 'post'"),
        (lambda: rag(pc.World()).pin([0], pc.World().add_body(CUBE)), "in another world"),
        (lambda: pc.World().add_soft_body(CUBE), "give a pc.SoftBody"),
        (lambda: pc.sheet(1, 1), "resolution is 1"),
        (lambda: pc.sheet(1, 10_000), "resolution is 10000; give a whole number from 2 to 500$"),
        (lambda: pc.sheet(1, (100_000, 3)), "makes 300,000 vertices; give at most 250,000"),
    ],
)
def test_bad_input_is_refused_by_name(make, words):
    with pytest.raises(pc.PhyscoreError, match=words):
        make()


@pytest.mark.parametrize("name", ["vertices", "velocities"])
def test_a_removed_one_cannot_be_moved(name):
    world = space()
    world.remove_soft_body(sheet := rag(world))
    with pytest.raises(pc.RemovedError):
        setattr(sheet, name, sheet.rest_vertices)


def test_a_refused_setting_changes_nothing():
    world = pc.World()
    sheet = rag(world)
    for change in (lambda: setattr(sheet, "pressure", 5), lambda: world.animate(sheet, "volume", [0, 1], [None, 1])):
        with pytest.raises(pc.InvalidValueError, match="closed mesh"):
            change()
    assert (sheet.pressure, sheet.volume, len(world.tracks)) == (0, None, 0)


def test_extreme_settings_stay_finite():
    for stiffness, bending, damping in itertools.product((0, 1), repeat=3):
        world = with_floor(settings=pc.Settings(quality="draft"))
        settings = {"stiffness": stiffness, "bending": bending, "damping": damping, "linear_velocity": (3, 0, -10)}
        ball = world.add_soft_body(pc.SoftBody(*globe(levels=1), position=(0, 0, 1), **settings))
        run(world, 2)
        assert ball.vertices[:, 2].min() > 0
        assert ball.masses @ (ball.velocities**2).sum(axis=1) < ball.mass * (109 + 2 * G)
