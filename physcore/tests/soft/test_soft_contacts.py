"""Soft bodies among rigid ones."""

import numpy as np
import pytest

import physcore as pc

from ..crossing import crossings_in
from ..fabrics import center_of, curtain, globe, hammock, momentum_of, rag, scrap, strain_of, surface_points
from ..kit import CUBE, G, about, add_pile, grid, momentum, rock, run, space, with_floor
from ..meshes import lathe

BOWL = grid(6, 0.6, lambda x, y: 2 * (x * x + y * y))
SHAPES = {
    "box": pc.Box((0.5, 0.4, 0.3)),
    "sphere": pc.Sphere(0.25),
    "capsule": pc.Capsule(0.1, 0.6),
    "cylinder": pc.Cylinder(0.25, 0.2),
    "cone": pc.Cone(0.25, 0.5),
    "hull": rock(np.random.default_rng(0), 0.3),
    "dense hull": pc.ConvexHull(globe(0.25)[0]),
    "barrel": pc.ConvexHull(lathe([(0.15, -0.2), (0.25, -0.08), (0.25, 0.08), (0.15, 0.2)])[0]),
    "plate": pc.Box((0.6, 0.5, 0.004)),
    "compound": pc.Compound([pc.Part(pc.Sphere(0.15), (x, 0, 0)) for x in (-0.25, 0.25)] + [pc.Box((0.5, 0.1, 0.1))]),
    "mesh": BOWL,
}


def deepest(world, soft):
    """Of any point of its surface in a rigid body."""
    return max(0, -world.closest_points(surface_points(soft), kinds="rigid")["distance"].min())


@pytest.mark.parametrize("mass", [1, 40, 400])
def test_a_pinned_sheet_catches_a_crate_and_its_pins_carry_the_weight(mass):
    world = pc.World()
    sheet, crate = hammock(world, mass=10), world.add_body(pc.Box((0.5, 0.5, 0.5)), position=(0, 0, 2), mass=mass)
    assert world.run_until_rest(20)
    assert crate.position[2] - 0.25 == pytest.approx(sheet.vertices[:, 2].min(), abs=0.04)  # it bellies under the crate
    assert sheet.pin_forces.sum(axis=0) == pytest.approx((0, 0, G * (mass + 10)), abs=0.01 * G * mass)


@pytest.mark.parametrize("resolution", [4, 24])
@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_rests_on_a_sheet(name, resolution):
    world = pc.World()
    sheet = hammock(world, resolution, mass=3, air_resistance=1)
    tilt, drag = about((1, 2, 0), 0.7), {"linear_damping": 1, "angular_damping": 3}
    body = world.add_body(SHAPES[name], position=(0.11, 0.05, 1.8), rotation=tilt, mass=5, **drag)
    run(world, 7)
    assert 0.6 < body.position[2] < 1.3
    assert np.linalg.norm(body.linear_velocity) < 0.02
    assert sheet.pin_forces[:, 2].sum() == pytest.approx(8 * G, rel=0.05)
    assert deepest(world, sheet) < sheet.thickness / 2


@pytest.mark.parametrize("resolution", [6, 24])
@pytest.mark.parametrize("name", SHAPES)
def test_a_sheet_drapes_over_every_shape(name, resolution):
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    world.add_body(SHAPES[name], position=(0.02, 0.01, 0.35), rotation=about((1, 1, 0), 0.1), kind="static", friction=1)
    sheet = rag(world, resolution, 1.6, position=(0, 0, 1), friction=1, **pc.SoftBody.PRESETS["cloth"])
    for _ in range(12):
        run(world, 0.25)
        assert deepest(world, sheet) < sheet.thickness
    assert sheet.vertices[:, 2].min() < 0.2
    assert surface_points(sheet)[:, 2].max() > 0.34
    assert world.run_until_rest(15)


@pytest.mark.parametrize("speed", [3, 30, 300])
@pytest.mark.parametrize("resolution", [3, 24])
@pytest.mark.parametrize("shape", [pc.Sphere(0.005), pc.Box((0.01, 0.01, 0.01)), pc.Capsule(0.002, 0.03)], ids=repr)
def test_a_small_fast_body_does_not_slip_between_vertices(shape, resolution, speed):
    for seed in range(6):
        world, rng = space(), np.random.default_rng(seed)
        sheet = hammock(world, resolution, height=0)
        aim = np.array([*rng.uniform(-0.5, 0.5, 2), 0]) if seed else sheet.vertices[len(sheet.vertices) // 2 - 1] * 0.5
        way = np.array([*rng.uniform(-0.7, 0.7, 2), -1])
        shot = world.add_body(
            shape, position=aim - way * 0.3, rotation=rng.normal(size=4), density=7800, linear_velocity=speed * way
        )
        for _ in range(12):
            world.step()
            assert shot.position[2] > sheet.vertices[:, 2].min() or abs(shot.position[:2]).max() > 1
        assert np.linalg.norm(shot.linear_velocity) < speed * np.linalg.norm(way)


@pytest.mark.parametrize("floor", [pc.Plane(), pc.Box((9, 9, 0.001)), grid(8, 9)], ids=repr)
def test_a_fast_sheet_does_not_pass_a_thin_floor(floor):
    world = pc.World()
    world.add_body(floor, kind="static")
    sheet = rag(world, position=(0, 0, 2), rotation=about((1, 0, 0), 0.4), linear_velocity=(0, 0, -60))
    assert world.simulate(30, 60).vertices[0][..., 2].min() > 0
    assert center_of(sheet)[2] < 1


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_free_collision_keeps_momentum(is_closed):
    world = space()
    soft = world.add_soft_body(pc.SoftBody(*globe(), mass=2, volume=1)) if is_closed else rag(world, 16, mass=2)
    crate = world.add_body(
        pc.Box((0.3, 0.3, 0.3)),
        position=(0.1, 0.2, 1),
        mass=3,
        linear_velocity=(0.3, 0, -4),
        angular_velocity=(2, 0, 1),
    )

    def momenta():
        own = crate.inertia[0, 0] * crate.angular_velocity + np.cross(crate.position, momentum([crate]))
        return np.array(
            [momentum([crate]) + momentum_of(soft), own + soft.masses @ np.cross(soft.vertices, soft.velocities)]
        )

    before = momenta()
    run(world, 1)
    assert momentum_of(soft)[2] < -3
    assert momenta()[0] == pytest.approx(before[0], abs=1e-3)
    assert momenta()[1] == pytest.approx(before[1], abs=0.05)


@pytest.mark.parametrize("floor", [pc.Plane(), pc.Box((40, 40, 1), (0, 0, -0.5)), grid(20, 20)], ids=repr)
@pytest.mark.parametrize(("degrees", "slides"), [(25, False), (30, True)])
def test_friction_on_a_slope_is_coulombs(floor, degrees, slides):
    angle = np.radians(degrees)
    world = pc.World(gravity=(G * np.sin(angle), 0, -G * np.cos(angle)))
    world.add_body(floor, kind="static")
    sheet = rag(world, position=(0, 0, 0.0015))
    run(world, 2)
    assert momentum_of(sheet)[0] / sheet.mass == pytest.approx(
        2 * G * (np.sin(angle) - 0.5 * np.cos(angle)) * slides, abs=0.02
    )


def test_a_crate_slides_over_a_sheet_without_catching():
    world = with_floor(friction=4)
    rag(world, 40, (4, 1), position=(0, 0, 0.004), friction=1)
    crate = world.add_body(
        pc.Box((0.4, 0.4, 0.2)), position=(-1.5, 0, 0.109), mass=2, friction=0.04, linear_velocity=(3, 0, 0)
    )
    run(world, 0.8)
    assert crate.linear_velocity[0] == pytest.approx(3 - 0.2 * G * 0.8, rel=0.05)


@pytest.mark.parametrize(("speed", "comes_along"), [(0.3, True), (12, False)])
def test_a_tablecloth_takes_a_vase_along_only_if_pulled_slowly(speed, comes_along):
    world = with_floor()
    cloth = rag(world, 16, position=(0, 0, 0.002), mass=0.5, stiffness=0.7, friction=0.1)
    vase = world.add_body(pc.Cylinder(0.1, 0.1), position=(0, 0, 0.054), mass=1, friction=1)
    hem = np.arange(15, 256, 16)
    cloth.follow(hem, [0.3, 0.3 + 1.2 / speed], [cloth.vertices[hem], cloth.vertices[hem] + (1.2, 0, 0)])
    run(world, 5)
    assert vase.position[0] == pytest.approx(1.2 * comes_along, abs=0.1)


def test_a_conveyor_and_a_deforming_mesh_carry_it():
    world = pc.World()
    world.add_body(pc.Box((9, 2, 1)), position=(0, 0, -0.5), kind="static", surface_velocity=(1, 0, 0))
    lift = world.add_body(grid(3, 2), position=(0, 5, 0), kind="kinematic")
    lift.deform([0.3, 1], [lift.shape.vertices, np.add(lift.shape.vertices, (0, 0, 0.7))])
    carried, lifted = rag(world, position=(0, 0, 0.01)), rag(world, position=(0, 5, 0.01))
    run(world, 0.8)
    assert momentum_of(carried) / carried.mass == pytest.approx((1, 0, 0), abs=0.01)
    assert lifted.vertices[:, 2] == pytest.approx([0.5] * 144, abs=0.005)


def test_a_kinematic_paddle_pushes_a_curtain_aside():
    world = pc.World()
    drape = curtain(world, (12, 16), (1.5, 2))
    ball = world.add_body(pc.Sphere(0.2), position=(0, -0.5, -0.3), kind="kinematic", linear_velocity=(0, 1, 0))
    run(world, 1)
    assert drape.vertices[:, 1].max() > ball.position[1] + 0.19
    assert deepest(world, drape) < drape.thickness / 2


def test_a_sheet_pushes_a_glued_bar_as_it_does_a_compound():
    def spin(is_glued):
        world, block, places = space(), pc.Box((0.3, 0.3, 0.3)), [(0.3 * i, 0, 0) for i in range(4)]
        if is_glued:
            world.add_glue(pc.Glue(world.add_bodies(block, positions=places, density=50), np.inf))
        else:
            world.add_body(pc.Compound([pc.Part(block, place) for place in places]), density=50)
        rag(world, position=(1, 0, 0.3), mass=2, linear_velocity=(0, 0, -2))
        run(world, 0.3)
        return world.angular_velocities[0]

    assert spin(True) == pytest.approx(spin(False), abs=0.1)
    assert spin(True)[1] > 0.5


def test_a_heavy_crate_does_not_push_it_through_a_mesh_floor():
    world = pc.World()
    world.add_body(grid(5, 4), kind="static")
    sheet = rag(world, 16, mass=0.3, position=(0, 0, 0.01))
    crate = world.add_body(pc.Box((0.5, 0.5, 0.5)), position=(0, 0, 1), mass=1000)
    assert world.simulate(72).vertices[0][..., 2].min() > 0
    assert crate.position[2] == pytest.approx(0.25, abs=0.004)
    assert world.run_until_rest(3)
    assert sheet.is_sleeping


def test_a_start_inside_a_body_is_undone_gently():
    world = with_floor()
    sheet = rag(world, position=(0, 0, -0.05))
    assert world.simulate(24).vertices[0][..., 2].max() < 0.01
    assert sheet.vertices[:, 2].min() > 0


def test_what_is_on_other_layers_passes_through():
    world = pc.World()
    hammock(world, layers=2, mask=2)
    ball, other = world.add_body(pc.Sphere(0.2), position=(0, 0, 1.5)), rag(world, position=(0, 0, 2), layers=4)
    run(world, 1)
    assert max(ball.position[2], center_of(other)[2]) < -2


def asleep_with_a_crate():
    world = pc.World()
    sheet, crate = hammock(world), world.add_body(pc.Box((0.4, 0.4, 0.4)), position=(0, 0, 1.3), mass=10)
    assert world.run_until_rest(20)
    assert sheet.is_sleeping
    assert crate.is_sleeping
    return world, sheet, crate


@pytest.mark.parametrize(
    "disturb",
    [
        lambda world, sheet, crate: crate.apply_impulse((0, 0, -20)),
        lambda world, sheet, crate: world.add_body(pc.Sphere(0.1), position=(0.6, 0, 1.2), mass=30),
        lambda world, sheet, crate: sheet.unpin(),
        lambda world, sheet, crate: world.remove_soft_body(sheet),
        lambda world, sheet, crate: setattr(sheet, "stiffness", 0.2),
        lambda world, sheet, crate: setattr(sheet, "mask", 0),
        lambda world, sheet, crate: setattr(sheet, "vertices", np.add(sheet.vertices, (9, 0, 0))),
        lambda world, sheet, crate: world.add_field(pc.Wind(-500, position=(0.9, 0, 1), max_distance=0.5)),
    ],
)
def test_it_sleeps_and_wakes_with_what_lies_on_it(disturb):
    world, sheet, crate = asleep_with_a_crate()
    height = crate.position[2]
    disturb(world, sheet, crate)
    assert abs(world.simulate(12).positions[:, crate.index, 2] - height).max() > 0.003


@pytest.mark.parametrize("how", ["removed", "moved"])
def test_it_wakes_when_its_support_goes_and_not_for_what_is_far_away(how):
    world = pc.World()
    table, sheet = world.add_body(pc.Box((2, 2, 1)), kind="static"), rag(world, position=(0, 0, 0.51))
    assert world.run_until_rest(5)
    world.add_body(CUBE, position=(9, 0, 0))
    run(world, 0.1)
    assert sheet.is_sleeping
    world.remove_body(table) if how == "removed" else setattr(table, "position", (0, 9, 0))
    run(world, 0.5)
    assert center_of(sheet)[2] < -0.5


def test_it_releases_a_waiting_body():
    world = space()
    crate = world.add_body(CUBE, mass=1, asleep=True)
    rag(world, position=(0, 0, 0.8), size=2, linear_velocity=(0, 0, -2))
    run(world, 0.5)
    assert crate.linear_velocity[2] < -0.5


def busy(threads, has_pile=False):
    world, rng = pc.World(threads=threads), np.random.default_rng(0)
    world.add_body(pc.Plane(), kind="static")
    hammock(world, 36)
    world.add_bodies(
        [list(SHAPES.values())[i % 10].scaled(0.4) for i in range(20)],
        positions=np.indices((5, 4, 1)).reshape(3, -1).T * 0.35 + (-0.7, -0.5, 1.2),
        rotations=rng.normal(size=(20, 4)),
    )
    for i in range(5):
        world.add_soft_body(pc.SoftBody(*globe(0.2, 1), position=(3, i, 0.3), volume=1.1))
    if has_pile:
        add_pile(world, 300, origin=(0, -30, 0))
    run(world, 0.6)
    return b"".join(each.tobytes() for each in (world.positions[:21], *(soft.vertices for soft in world.soft_bodies)))


def test_the_bits_depend_on_neither_threads_nor_what_is_far_away():
    assert busy(1) == busy(2) == busy(3, has_pile=True)


def test_a_far_pile_keeps_its_bits_and_its_substeps():
    def pile(has_sheet):
        world = with_floor()
        add_pile(world, 30)
        if has_sheet:
            rag(world, 24, position=(30, 0, 1))
        run(world, 1)
        return world.positions.tobytes(), world.statistics.substeps

    assert pile(True) == pile(False)


@pytest.mark.parametrize("bits", ["layers", "mask"])
def test_a_sleeper_falls_once_its_table_no_longer_collides(bits):
    world = pc.World()
    table = world.add_body(pc.Box((2, 2, 1)), position=(0, 0, -0.5), kind="static")
    cloth = rag(world, 5, position=(0, 0, 0.01))
    assert world.run_until_rest()
    setattr(table, bits, 0)
    run(world, 0.5)
    assert center_of(cloth)[2] == pytest.approx(-G / 8, rel=0.03)


@pytest.mark.parametrize("how", ["remove", "disable", "unpin"])
def test_a_sleeping_lamp_far_below_its_strap_falls_when_let_go(how):
    world = pc.World()
    strap = curtain(world, (2, 4), (0.1, 0.3), mass=1, damping=1)
    lamp = world.add_body(pc.Sphere(0.1), position=(0, 0, -2), mass=0.5, linear_damping=2, angular_damping=2)
    strap.pin([0, 1], lamp)
    assert world.run_until_rest()
    height = lamp.position[2]
    if how == "remove":
        world.remove_soft_body(strap)
    elif how == "disable":
        strap.enabled = False
    else:
        strap.unpin([0, 1])
    run(world, 0.5)
    assert height - lamp.position[2] == pytest.approx(G / 4 / np.e, rel=0.03)


TIES = {
    "nothing": lambda world, ball, tag: None,
    "joint": lambda world, ball, tag: world.add_joint(pc.FixedJoint(ball, tag)),
    "glue": lambda world, ball, tag: world.add_glue(pc.Glue([ball, tag], 1e14)),
    "rail": lambda world, ball, tag: world.add_joint(pc.SliderJoint(None, ball, anchor=ball.position, axis=(0, 0, 1))),
}


@pytest.mark.parametrize("tie", TIES)
@pytest.mark.parametrize("speed", [30, 200])
@pytest.mark.parametrize("is_asleep", [False, True])
def test_a_ball_that_is_knocked_from_afar_does_not_pass_through(speed, is_asleep, tie):
    world = space()
    sheet = hammock(world, 8, height=0, mass=5)
    assert not is_asleep or world.run_until_rest()
    place, glance = np.array([-0.5, 0.2, speed / 600]), 0.1 * np.sqrt(0.5)
    ball = world.add_body(pc.Sphere(0.05), position=place, mass=0.05)
    tag = world.add_body(pc.Box((0.04, 0.04, 0.04)), position=place + np.array([0, 0.07, 0]), mass=0.01)
    TIES[tie](world, ball, tag)
    world.add_body(
        pc.Sphere(0.05), position=place + np.array([-speed / 400, 0, glance]), mass=50, linear_velocity=(speed, 0, 0)
    )
    lowest = 0
    for _ in range(6):
        world.step()
        lowest = min(lowest, sheet.vertices[:, 2].min())
        assert ball.position[2] > sheet.vertices[:, 2].min() or abs(ball.position[:2]).max() > 1
        assert tie not in ("joint", "glue") or np.linalg.norm(ball.position - tag.position) < 0.071
    assert lowest < -0.005


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("is_jointed", [False, True])
@pytest.mark.parametrize("drop", [0, 2])
def test_a_knocked_pole_does_not_take_its_flag_through_a_sheet(drop, is_jointed, seed):
    """A flag that is held well below it would be through while the pole is still short of the sheet."""
    world, rng = space(), np.random.default_rng(seed)
    sheet, speed = hammock(world, 24, size=6, height=0, mass=5), rng.uniform(100, 150)
    place = np.array([-1.5, rng.uniform(-0.3, 0.3), rng.uniform(0.35, 0.6) + drop])
    pole = holder = world.add_body(pc.Capsule(0.05, 1.0), position=place, rotation=(1, 1, 0, 0), mass=5)
    if is_jointed:
        holder = world.add_body(pc.Sphere(0.01), position=place - (0, 0.53, 0.08), mass=0.01)
        world.add_joint(pc.FixedJoint(pole, holder))
    pole.lock_rotation = (True, True, True)
    flag = rag(world, 4, 0.1, position=place - (0, 0.62, drop), mass=0.002)
    flag.pin([12, 13, 14, 15], holder)
    blow = place + np.array([-speed / 400, 0, 0.1 * np.sqrt(0.5)])
    world.add_body(pc.Sphere(0.05), position=blow, mass=500, linear_velocity=(speed, 0, 0))
    for _ in range(2):
        world.step()
        assert min(pole.position[2], flag.vertices[:, 2].min()) > sheet.vertices[:, 2].min()
        assert crossings_in(world) == 0
    assert sheet.vertices[:, 2].min() < -0.005


def test_a_ball_that_whirls_round_a_sheet_is_not_held_back():
    angles = []
    for has_sheet in (False, True):
        world = space()
        ball = world.add_body(pc.Sphere(0.05), position=(2, 0, 0), linear_velocity=(0, 0, 300))
        ball.angular_velocity = (0, -150, 0)
        world.add_joint(pc.HingeJoint(None, ball, anchor=(0, 0, 0), axis=(0, 1, 0)))
        if has_sheet:
            hammock(world, 4, size=1.6, height=0)
        run(world, 0.5)
        angles.append(np.arctan2(ball.position[2], ball.position[0]))
    assert angles[1] == pytest.approx(angles[0], abs=0.3)


@pytest.mark.parametrize("seed", range(8))
def test_a_tiny_heavy_fast_body_does_not_pass_through(seed):
    world, rng = pc.World(), np.random.default_rng(seed)
    sheet, size = hammock(world, (4, 10)[seed % 2], height=0, mass=0.2), 10 ** rng.uniform(-2.3, -1)
    shape = [pc.Cone(size, 3 * size), pc.Box((size,) * 3), pc.Capsule(size / 5, 4 * size)][seed % 3]
    place, fall = (*rng.uniform(-0.4, 0.4, 2), 0.5), (0, 0, -rng.uniform(30, 200))
    shot = world.add_body(
        shape, position=place, rotation=rng.normal(size=4), mass=10 ** rng.uniform(0, 3), linear_velocity=fall
    )
    for _ in range(5):
        world.step()
        assert shot.position[2] > sheet.vertices[:, 2].min() or abs(shot.position[:2]).max() > 1


@pytest.mark.parametrize(("mass", "breaks"), [(0.1, False), (50, True)])
def test_a_heavy_curtain_breaks_the_glue_of_its_rail(mass, breaks):
    world = pc.World()
    wall = world.add_body(pc.Box((0.1, 0.1, 0.1)), position=(-0.35, 0, 1.06), kind="static")
    rail = world.add_bodies(pc.Box((0.2, 0.1, 0.1)), positions=[(x, 0, 1.06) for x in (-0.2, 0, 0.2)], mass=0.1)
    world.add_glue(pc.Glue([wall, *rail], 2e5))
    curtain(world, mass=mass).pin(range(90, 96), rail[2])
    run(world, 0.5)
    assert (rail[2].position[2] < 0.9) == breaks


def test_a_heap_on_a_sheet_takes_passes_and_so_stays_apart():
    world, rng = pc.World(), np.random.default_rng(0)
    sheet, far = hammock(world, 8, height=0, mass=20), rag(world, 4, position=(9, 0, 0))
    places = np.indices((2, 2, 8)).reshape(3, -1).T * (0.14, 0.14, 0.15) + (0, 0, 1.5)
    world.add_bodies(pc.Box((0.1, 0.08, 0.01)), positions=places, rotations=rng.normal(size=(32, 4)))
    report = world.simulate(60, 60).report
    assert max(each.value for each in report.findings if each.topic == "penetration") < 0.002
    assert world.positions[:, 2].min() > sheet.vertices[:, 2].min()
    assert center_of(far)[2] == pytest.approx(-G / 2, abs=0.02)


def test_keyed_and_kinematic_pins_keep_time_through_passes():
    world, rng = pc.World(), np.random.default_rng(1)
    sheet = rag(world, 8, 2, mass=20)
    rod = world.add_body(pc.Box((2, 0.02, 0.02)), position=(0, 1.05, 0), kind="kinematic", linear_velocity=(0.3, 0, 0))
    sheet.pin(range(56, 64), rod)
    sheet.follow(range(8), [0, 1], [sheet.vertices[:8], np.add(sheet.vertices[:8], (0.3, 0, 0))])
    places = np.indices((2, 2, 6)).reshape(3, -1).T * (0.14, 0.14, 0.15) + (0, 0, 1)
    world.add_bodies(pc.Box((0.1, 0.08, 0.01)), positions=places, rotations=rng.normal(size=(24, 4)))
    for _ in range(60):
        world.step()
        moved = (sheet.vertices - sheet.rest_vertices)[sheet.pins]
        assert moved == pytest.approx(np.tile((0.3 * world.time, 0, 0), (16, 1)), abs=1e-6)
        assert sheet.velocities[sheet.pins, 0] == pytest.approx([0.3] * 16, abs=1e-3)


@pytest.mark.parametrize("speed", [2, 6])
def test_a_curtain_does_not_hook_on_a_mesh_ball(speed):
    world, (vertices, triangles) = pc.World(), scrap(np.random.default_rng(0), 18)
    drape = pc.SoftBody(vertices[:, [0, 2, 1]], triangles, pins=vertices[:, 1] > 0.47, **pc.SoftBody.PRESETS["cotton"])
    ball = pc.TriangleMesh(*globe(0.2))
    world.add_soft_body(drape)
    world.add_body(ball, position=(0, -0.25, -0.1), kind="kinematic", linear_velocity=(0, speed, 0), friction=0.1)
    assert max((world.step(), strain_of(drape))[1] for _ in range(110 // speed)) <= 0.1
    assert drape.vertices[:, 1].max() < 1.05


def test_cloth_stays_in_a_turning_drum():
    world, sides = pc.World(), 20
    drum = pc.TriangleMesh(*lathe([(0, -0.25), (0.3, -0.25), (0.3, 0.25), (0, 0.25)], sides))
    world.add_body(drum, rotation=about((1, 0, 0), np.pi / 2), kind="kinematic", angular_velocity=(0, 5, 0), friction=1)
    towel = world.add_soft_body(
        pc.SoftBody(*scrap(np.random.default_rng(0), 13, 0.35), **pc.SoftBody.PRESETS["cotton"])
    )
    assert np.hypot(*world.simulate(72).vertices[towel.index][..., ::2].T).max() < 0.3


def test_an_uneven_tablecloth_lands_on_a_thin_top_unharmed():
    world, mesh = pc.World(), scrap(np.random.default_rng(0), 30, 1.5)
    world.add_body(pc.Box((0.9, 0.9, 0.03)), kind="static")
    cloth = world.add_soft_body(
        pc.SoftBody(*mesh, position=(0, 0, 0.1), tear_stretch=0.3, **pc.SoftBody.PRESETS["cotton"])
    )
    run(world, 0.4)
    assert np.isinf(cloth.tear_times).all()
