"""Dynamic meshes collide as they look."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from manifold3d import Manifold

import physcore as pc

from .. import meshes
from ..kit import about, center, grid, matrix, momentum, run, space, with_floor
from ..solids import depth, gap, placed, solid


def lowest(body):
    return (body.shape.vertices @ matrix(body.rotation).T + body.position)[:, 2].min()


@pytest.mark.parametrize("wall", [0.004, 0])
def test_carried_cup_holds_marbles(wall):
    world, rng = pc.World(), np.random.default_rng(0)
    tray = world.add_body(pc.Box((1, 1, 0.02)), position=(0, 0, -0.01), kind="kinematic", friction=1)
    cup = world.add_body(pc.TriangleMesh(*meshes.cup(0.04, 0.1, wall)), mass=0.2, friction=1)
    cells = np.array([(x, y, z) for z in range(3) for x in (-1, 0, 1) for y in (-1, 0, 1)])
    places = cells * 0.018 + (0, 0, 0.1) + rng.uniform(-5e-4, 5e-4, cells.shape)
    marbles = world.add_bodies(pc.Sphere(0.008), positions=places, density=2500)
    times = np.linspace(0, 3, 181)
    tray.follow(times, [(0.2 * (1 - np.cos(np.pi * max(t - 1, 0))), 0, -0.01) for t in times])
    run(world, 4)
    inside = (marbles.positions - cup.position) @ matrix(cup.rotation)
    assert np.hypot(*inside.T[:2]).max() < 0.04 - wall - 0.008 + 2e-4
    assert inside[:, 2].min() == pytest.approx(wall + 0.008, abs=2e-4)
    assert cup.position == pytest.approx((0, 0, 0), abs=0.003)


@pytest.mark.parametrize("jitter", [0, 0.01])
@pytest.mark.parametrize("wall", [0.02, 0])
def test_bowls_nest(wall, jitter):
    """Each has a flat foot, and sides at 45°."""
    profile = [(0, 0), (0.2, 0), (0.5, 0.3)] + [(0.5 - wall, 0.3), (0.2, wall), (0, wall)] * (wall > 0)
    world, rng = with_floor(), np.random.default_rng(1)
    places = np.outer(range(5), (0, 0, 0.12)) + rng.uniform(0, jitter, (5, 3))
    turns = [about((0, 0, 1), angle) for angle in rng.uniform(0, 100 * jitter, 5)]
    bowls = world.add_bodies(pc.TriangleMesh(*meshes.lathe(profile)), positions=places, rotations=turns, friction=0.3)
    run(world, 5)
    assert bowls.is_sleeping.all()
    rises = np.diff(bowls.positions[:, 2])
    assert rises.min() > wall - 0.001
    assert rises.max() < wall + 0.01


@pytest.mark.parametrize("push", [0, 2])
def test_rings_stay_linked_under_500_to_1(push):
    world, ring = pc.World(), meshes.torus(0.5, 0.1)
    turns = [about((1, 0, 0) if i % 2 else (0, 1, 0), np.pi / 2) for i in range(7)]
    rings = world.add_bodies(
        pc.TriangleMesh(*ring),
        positions=np.outer(range(7), (0, 0, -0.78)),
        rotations=turns,
        kinds=["static"] + ["dynamic"] * 6,
        masses=[1] * 6 + [500],
    )
    rings[-1].linear_velocity = (push, push / 2, 0)
    for _ in range(8):
        run(world, 0.5)
        twins = [placed(solid(*ring), body) for body in rings]
        assert np.linalg.norm(np.diff(rings.positions, axis=0), axis=1).max() < 0.8 + 0.012
        assert max(abs(gap(*pair)) for pair in pairwise(twins)) < 0.012


@pytest.mark.parametrize("ground", [pc.Plane(), pc.Box((20, 20, 1), (0, 0, -0.5)), grid(40, 20)], ids=repr)
@pytest.mark.parametrize("seed", range(3))
def test_lumpy_dense_mesh_rests_on_its_true_surface(ground, seed):
    vertices, triangles = meshes.ball(0.5, 40)
    lumps = 1 + 0.25 * np.sin(9 * vertices + 1).prod(axis=1, keepdims=True) + 0.2 * np.sin(7 * vertices[:, :1])
    world, rotation = pc.World(), np.random.default_rng(seed).normal(size=4)
    world.add_body(ground, kind="static")
    shape = pc.TriangleMesh(vertices * lumps * (1, 0.8, 0.6), triangles)
    body = world.add_body(shape, position=(0, 0, 1), rotation=rotation, angular_damping=1)
    run(world, 10)
    assert body.is_sleeping
    assert abs(lowest(body)) < 0.003


@pytest.mark.parametrize("ground", ["tiles", "mesh"])
def test_mesh_slides_over_seams(ground):
    world = pc.World()
    if ground == "mesh":
        world.add_body(grid(40, 20), kind="static")
    else:
        world.add_bodies(pc.Box((1, 5, 1)), positions=[(x, 0, -0.5) for x in range(-2, 9)], kind="static")
    cup = world.add_body(pc.TriangleMesh(*meshes.cup(0.4, 0.5)), position=(0, 0.1, 0), friction=0)
    cup.linear_velocity = (3, 0, 0)
    run(world, 2)
    assert cup.position == pytest.approx((6, 0.1, 0), abs=0.01)


def test_square_trays_stack_edge_on_edge():
    vertices, triangles = meshes.cup(0.7, 0.3, 0.1, segments=4)
    world, places = with_floor(), np.outer(range(6), (0, 0, 0.3))
    trays = world.add_bodies(pc.TriangleMesh(vertices, triangles), positions=places)
    run(world, 3)
    assert trays.is_sleeping.all()
    assert np.abs(trays.positions - places).max() < 0.003


def test_pile_of_rings_settles_with_none_linked_or_sunk():
    world, rng, ring = with_floor(), np.random.default_rng(2), meshes.torus(0.35, 0.12, 16, 8)
    places = np.column_stack([rng.uniform(-0.3, 0.3, (12, 2)), 0.6 + np.arange(12)])
    rings = world.add_bodies(
        pc.TriangleMesh(*ring), positions=places, rotations=rng.normal(size=(12, 4)), angular_damping=0.5
    )
    run(world, 12)
    twins = [placed(solid(*ring), body) for body in rings]
    assert rings.is_sleeping.all()
    assert min(gap(one, other) for i, one in enumerate(twins) for other in twins[:i]) > -0.003
    assert min(lowest(body) for body in rings) > -0.002


def test_meshes_that_start_overlapped_part_gently():
    world, ring = space(), meshes.torus(0.5, 0.15)
    pair = world.add_bodies(pc.TriangleMesh(*ring), positions=[(0, 0, 0), (0.05, 0, 0.22)])
    run(world, 2)
    assert gap(*(placed(solid(*ring), body) for body in pair)) > -0.003
    assert np.abs(pair.linear_velocities).max() < 0.05


def test_colliding_meshes_keep_their_momentum():
    world, rng = space(), np.random.default_rng(3)
    pair = world.add_bodies(
        pc.TriangleMesh(*meshes.bowl(0.5)),
        positions=[(0, 0, 0), (2, 0.1, 0)],
        rotations=rng.normal(size=(2, 4)),
        masses=[1, 3],
        linear_velocities=[(20, 0, 0), (0, 0, 0)],
    )
    run(world, 0.5)
    assert momentum(pair) == pytest.approx((20, 0, 0), abs=1e-3)
    assert pair[1].linear_velocity[0] > 1


def test_mesh_can_change_its_kind():
    world = with_floor()
    cube = world.add_body(pc.TriangleMesh(*meshes.cube(1, 3)), position=(0, 0, 2), kind="static")
    ball = world.add_body(pc.Sphere(0.1), position=(0, 0, 2))
    run(world, 1)
    assert ball.position[2] == pytest.approx(1.6, abs=1e-3)  # a static mesh is hollow
    world.remove_body(ball)
    cube.kind = "dynamic"
    run(world, 2)
    assert cube.position[2] == pytest.approx(0.5, abs=1e-3)
    assert len(cube.shape.outline(dynamic=True)) == 12


def spoiled(vertices, triangles, rng):
    """Unwelded, wound at random, with repeats, triangles of no area, and a few missing."""
    corners = vertices[rng.permuted(triangles, axis=1)][rng.random(len(triangles)) > 0.01]
    corners = np.concatenate([corners, corners[:9], corners[:9, [0, 1, 1]]])
    return corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3)


def test_messy_mesh_weighs_and_stacks_as_the_clean_one():
    clean, world = meshes.torus(0.5, 0.15), with_floor()
    messy = pc.TriangleMesh(*spoiled(*clean, np.random.default_rng(0)))
    rings = world.add_bodies(messy, positions=[(0.02 * i, 0, 0.2 + 0.4 * i) for i in range(3)], friction=1)
    run(world, 3)
    assert rings.masses == pytest.approx([1000 * solid(*clean).volume()] * 3, rel=0.01)
    assert rings.positions[:, 2] == pytest.approx([0.15, 0.45, 0.75], abs=0.012)


@pytest.mark.parametrize("flip", [1, -1])
def test_paper_tray_catches_a_fast_ball_on_either_side(flip):
    world = space()
    tray = world.add_body(pc.TriangleMesh(*meshes.cup(0.5, 0.1, 0)), mass=1)
    ball = world.add_body(pc.Sphere(0.02), position=(0, 0, 3 * flip), linear_velocity=(0, 0, -100 * flip), mass=1)
    run(world, 0.1)
    assert tray.linear_velocity == pytest.approx((0, 0, -50 * flip), abs=0.5)
    assert (ball.position[2] - tray.position[2]) * flip > 0.019


@pytest.mark.parametrize("ground", [pc.Plane(), pc.Box((20, 20, 1), (0, 0, -0.5)), grid(4, 20)], ids=repr)
def test_mesh_that_starts_in_the_floor_comes_out(ground):
    world = pc.World()
    world.add_body(ground, kind="static")
    ring = world.add_body(pc.TriangleMesh(*meshes.torus(0.5, 0.15)), position=(0.3, 0.1, 0.05))
    heights = world.simulate(frames=72).positions[:, ring.index, 2]
    assert heights[-1] == pytest.approx(0.15, abs=0.001)
    assert heights.max() < 0.16


BLOCKS = {  # the sides and the centre of each box
    "L": [((1, 0.3, 0.2), (0, 0, -0.4)), ((0.2, 0.3, 0.8), (-0.4, 0, 0.1))],
    "chair": [
        ((0.5, 0.5, 0.08), (0, 0, 0)),
        ((0.08, 0.5, 0.46), (-0.21, 0, 0.27)),
        *[((0.08, 0.08, 0.46), (x, y, -0.27)) for x in (-0.21, 0.21) for y in (-0.21, 0.21)],
    ],
    "frame": [
        *[((1, 0.2, 0.2), (0, y, 0)) for y in (-0.4, 0.4)],
        *[((0.2, 0.6, 0.2), (x, 0, 0)) for x in (-0.4, 0.4)],
    ],
}


@cache
def concave(name):
    """A shape about 1 m across, and its twin."""
    form, kind = name.split()
    if form in BLOCKS:
        twin = sum((Manifold.cube(sides, True).translate(middle) for sides, middle in BLOCKS[form]), Manifold())
        if kind == "compound":
            return pc.Compound([pc.Box(*block) for block in BLOCKS[form]]), twin
    elif form == "mug":
        handle = solid(*meshes.torus(0.22, 0.05, 10, 6)).rotate((90, 0, 0)).translate((0.35, 0, 0.4))
        twin = solid(*meshes.cup(0.35, 0.8, 0.06, 12)) + (handle - Manifold.cylinder(0.8, 0.32, 0.32, 12))
        twin = twin.translate((0, 0, -0.4))
    else:
        twin = solid(*(meshes.bowl(0.5, 0.06, 4, 12) if form == "bowl" else meshes.torus(0.4, 0.1, 16, 8)))
    mesh = twin.to_mesh64()
    return pc.TriangleMesh(np.array(mesh.vert_properties), np.array(mesh.tri_verts, int)), twin


def overlap(names, bodies):
    return depth(*(placed(concave(name)[1], body) for name, body in zip(names, bodies, strict=True)))


@pytest.mark.parametrize("push", [0.08, 0.3])
@pytest.mark.parametrize(
    "names",
    [
        *[(f"{form} mesh",) * 2 for form in ("bowl", "mug", "torus", "L", "chair")],
        *[(f"{form} compound",) * 2 for form in BLOCKS],
        ("bowl mesh", "mug mesh"),
        ("torus mesh", "chair compound"),
        ("L compound", "bowl mesh"),
    ],
    ids=" and ".join,
)
@pytest.mark.parametrize("seed", range(2))
def test_bodies_that_start_overlapped_ease_apart(seed, names, push):
    """The second is brought up until they overlap, and then `push` further, which can take it through a wall."""
    world, rng = space(), np.random.default_rng(seed)
    pair = world.add_bodies(
        [concave(name)[0] for name in names], positions=np.zeros((2, 3)), rotations=rng.normal(size=(2, 4))
    )
    one, other = (placed(concave(name)[1], body) for name, body in zip(names, pair, strict=True))
    towards = center(pair[0]) - center(pair[1])
    places = [towards + np.array([x, 0.05, 0]) for x in np.arange(1.4, -1.4, -0.02)]
    first = next(i for i, place in enumerate(places) if not (one ^ other.translate(place)).is_empty())
    pair[1].position = next(
        place for place in places[first + round(push / 0.02) :] if depth(one, other.translate(place)) > 0.02
    )
    before = np.array([center(body) for body in pair])
    run(world, 2)
    assert overlap(names, pair) < 0.003
    assert np.linalg.norm([center(body) for body in pair] - before, axis=1).max() < 1
    assert np.abs(pair.linear_velocities).max() < 0.05
    assert np.abs(pair.angular_velocities).max() < 0.1


@pytest.mark.parametrize("name", ["torus mesh", "frame compound"])
@pytest.mark.parametrize("sunk", [0.02, 0.08])
def test_linked_rings_that_start_overlapped_stay_linked(sunk, name):
    """Their middle lines are 0.4 from their centres and they are 0.2 thick, so they touch when 0.6 apart."""
    world, turns = space(), [(1, 0, 0, 0), about((1, 0, 0), np.pi / 2 + 0.1)]
    pair = world.add_bodies(concave(name)[0], positions=[(0, 0, 0), (0.6 + sunk, 0.01, 0)], rotations=turns)
    assert overlap([name] * 2, pair) > 0.01
    run(world, 2)
    assert overlap([name] * 2, pair) < 0.003
    angles = np.linspace(0, 2 * np.pi, 201)
    loop = 0.4 * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    loop = (loop @ matrix(pair[1].rotation).T + pair[1].position - pair[0].position) @ matrix(pair[0].rotation)
    crossings = loop[:-1][np.diff(loop[:, 2] > 0)]
    assert (np.hypot(*crossings.T[:2]) < 0.4).sum() == 1


@pytest.mark.parametrize("seed", range(8))
def test_ring_that_starts_half_sunk_in_a_static_one_hangs_from_it(seed):
    """They are 0.2 thick, and touch when 0.6 apart."""
    world, rng = pc.World(), np.random.default_rng(seed)
    _, ring = world.add_bodies(
        concave("torus mesh")[0],
        positions=[(0, 0, 0), (*rng.normal(0, 0.005, 2), -rng.uniform(0.69, 0.75))],
        rotations=[about((1, 0, 0), np.pi / 2), about((0, 1, 0), np.pi / 2 + rng.normal(0, 0.1))],
        kinds=["static", "dynamic"],
    )
    run(world, 1)
    assert ring.position[2] == pytest.approx(-0.6, abs=0.02)


@pytest.mark.parametrize("sunk", [0.1, 0.6])
@pytest.mark.parametrize("has_gravity", [False, True])
def test_nested_bowl_that_starts_overlapped_stays_nested(has_gravity, sunk):
    """Its sides are at 45°, so it fits when it is one wall higher. `sunk` is a share of that."""
    wall, world = 0.04, with_floor() if has_gravity else space()
    bowl = meshes.lathe([(0, 0), (0.2, 0), (0.5, 0.3), (0.5 - wall, 0.3), (0.2, wall), (0, wall)], 16)
    outer, inner = world.add_bodies(pc.TriangleMesh(*bowl), positions=[(0, 0, 0), (0.002, 0, wall * (1 - sunk))])
    run(world, 2)
    assert depth(placed(solid(*bowl), outer), placed(solid(*bowl), inner)) < 0.003
    assert (inner.position - outer.position) @ matrix(outer.rotation) == pytest.approx((0, 0, wall), abs=wall / 2)


@pytest.mark.parametrize("interference", [1e-6, 1e-4, 5e-4])
@pytest.mark.parametrize(
    ("socket", "peg"), [("frame compound", "box"), ("frame mesh", "box"), ("tube", "cylinder"), ("tube", "hull")]
)
def test_peg_a_little_too_wide_stays_in_its_hole(socket, peg, interference):
    """The hole is 0.6 across. No small move frees the peg, which is no reason for a large one."""
    world, half, corner = space(), 0.3 + interference, 1 / np.cos(np.pi / 24)
    section = [(0.3 * corner, -0.1), (0.5, -0.1), (0.5, 0.1), (0.3 * corner, 0.1), (0.3 * corner, -0.1)]
    pegs = {
        "box": pc.Box((2 * half, 2 * half, 0.8)),
        "cylinder": pc.Cylinder(half, 0.8),
        "hull": pc.ConvexHull(meshes.lathe([(half * corner, -0.4), (half * corner, 0.4)], 24)[0]),
    }
    shapes = [pc.TriangleMesh(*meshes.lathe(section, 24)) if socket == "tube" else concave(socket)[0], pegs[peg]]
    pair = world.add_bodies(shapes, positions=[(0, 0, 0), (0, 0, 0.1)])
    run(world, 1)
    assert pair[1].position - pair[0].position == pytest.approx((0, 0, 0.1), abs=0.005)
    assert np.abs(pair.linear_velocities).max() < 0.005


@pytest.mark.parametrize("beam", [pc.Box((2, 0.102, 0.102)), pc.Box((2, 0.104, 0.1))], ids=repr)
def test_collar_a_little_too_tight_hangs_on_its_beam(beam):
    world, walls = pc.World(), [((0.1, 0.01, 0.12), (0, 0.055, 0)), ((0.1, 0.12, 0.01), (0, 0, 0.055))]
    world.add_body(beam, kind="static")
    collar = world.add_body(
        pc.Compound([pc.Box(size, center=np.multiply(at, s)) for size, at in walls for s in (1, -1)])
    )
    run(world, 2)
    assert collar.position == pytest.approx((0, 0, 0), abs=0.004)


@pytest.mark.parametrize("seed", range(6))
def test_paper_cups_that_start_through_each_other_come_apart(seed):
    rng, world, cup = np.random.default_rng(seed), space(), meshes.cup(0.035, 0.09, 0.0005, segments=16)
    turns = rng.normal(size=(2, 4))
    places = rng.normal(0, 0.012, (2, 3)) - matrix(turns) @ (0, 0, 0.045)
    cups = world.add_bodies(pc.TriangleMesh(*cup), positions=places, rotations=turns)
    run(world, 6)
    one, other = (placed(solid(*cup), body) for body in cups)
    assert (one ^ other).volume() < 1e-4 * one.volume()
