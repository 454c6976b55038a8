"""Which bodies glue bonds, and over what area."""

import itertools

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import physcore as pc
from physcore.geometry import neighbours

CUBE = pc.Box((1, 1, 1))


def bonds_of(shapes, positions, rotations=None, **options):
    world = pc.World()
    bodies = world.add_bodies(shapes, positions=positions, rotations=rotations)
    return world.add_glue(pc.Glue(bodies, **options)).bonds


def test_a_grid_of_cubes_is_bonded_across_its_faces_and_not_at_its_edges():
    places = np.array(list(itertools.product(range(4), range(3), range(2))), float)
    bonds = bonds_of(CUBE, places)
    assert len(bonds) == 3 * 3 * 2 + 4 * 2 * 2 + 4 * 3 * 1
    assert bonds["area"] == pytest.approx(1)
    assert bonds["normal"] == pytest.approx(places[bonds["body_b"]] - places[bonds["body_a"]])
    assert bonds["point"] == pytest.approx((places[bonds["body_b"]] + places[bonds["body_a"]]) / 2)


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
@pytest.mark.parametrize("seed", range(3))
def test_the_area_is_the_part_that_two_faces_share_at_any_pose_and_scale(seed, scale):
    turn = Rotation.random(random_state=seed)
    places = (turn.apply([(0, 0, 0), (0.3, -0.6, 1)]) + 500) * scale
    [bond] = bonds_of(CUBE.scaled(scale), places, np.roll(turn.as_quat(), 1))
    assert bond["area"] == pytest.approx(0.7 * 0.4 * scale**2)
    assert bond["point"] == pytest.approx((turn.apply((0.15, -0.3, 0.5)) + 500) * scale)
    assert bond["normal"] == pytest.approx(turn.apply((0, 0, 1)))


def test_a_cube_turned_on_another_shares_an_octagon():
    [bond] = bonds_of(CUBE, [(0, 0, 0), (0, 0, 1)], [(1, 0, 0, 0), (np.cos(np.pi / 8), 0, 0, np.sin(np.pi / 8))])
    assert bond["area"] == pytest.approx(2 * (np.sqrt(2) - 1))


@pytest.mark.parametrize("is_hollow", [False, True])
def test_every_cut_face_of_a_fracture_is_bonded(is_hollow):
    vertices, triangles = pc.Box((3, 2, 1)).surface()
    if is_hollow:
        vertices, triangles = np.vstack([vertices, 0.6 * vertices]), np.vstack([triangles, triangles[:, ::-1] + 8])
    shards = pc.fracture(vertices, triangles, 40, seed=2)
    cuts = np.concatenate([shard.vertices[shard.triangles[shard.is_cut]] for shard in shards])
    cut_area = np.linalg.norm(np.cross(cuts[:, 1] - cuts[:, 0], cuts[:, 2] - cuts[:, 0]), axis=1).sum() / 2
    bonds = bonds_of([shard.shape for shard in shards], [shard.position for shard in shards])
    assert bonds["area"].sum() == pytest.approx(cut_area / 2, rel=0.02 if is_hollow else 1e-3)


def test_a_gap_is_bridged_up_to_a_limit():
    assert len(bonds_of(CUBE, [(0, 0, 0), (0, 0, 1.03)])) == 1
    assert len(bonds_of(CUBE, [(0, 0, 0), (0, 0, 1.05)])) == 0
    assert bonds_of(CUBE, [(0, 0, 0), (0, 0, 1.2)], gap=0.25)["area"] == pytest.approx([1])


def test_cylinders_share_their_caps_and_a_compound_all_its_feet():
    assert bonds_of(pc.Cylinder(0.5, 1), [(0, 0, 0), (0, 0, 1)])["area"] == pytest.approx([np.pi / 4], rel=0.01)
    feet = pc.Compound([pc.Part(pc.Box((0.2, 0.2, 1)), (x, 0, 0)) for x in (-0.3, 0.3)])
    assert bonds_of([CUBE, feet], [(0, 0, 0), (0, 0, 1)])["area"] == pytest.approx([0.08])


def test_a_beam_sunk_into_a_block_is_bonded_by_its_cross_section():
    [bond] = bonds_of([pc.Box((2, 2, 2)), pc.Box((3, 0.5, 0.4))], [(0, 0, 0), (2.35, 0, 0)], gap=0.002)
    assert bond["area"] == pytest.approx(0.2, rel=0.02)
    assert bond["normal"] == pytest.approx((1, 0, 0), abs=1e-6)


def test_balls_that_touch_are_bonded_by_the_glue_in_the_gap():
    places = np.array(list(itertools.product(range(3), repeat=3)), float)
    bonds = bonds_of(pc.Sphere(0.5), places)
    assert len(bonds) == 54
    assert ((bonds["area"] > 0.01) & (bonds["area"] < np.pi * 0.5 * 0.04 * 1.1)).all()


SHEET = np.array([(-5, -5, 0), (5, -5, 0), (5, 5, 0), (-5, 5, 0)], float)
FLOORS = {
    "plane": pc.Plane(),
    "box": pc.Box((10, 10, 1), (0, 0, -0.5)),
    "flat hull": pc.ConvexHull(SHEET),
    "mesh": pc.TriangleMesh(SHEET, [(0, 1, 2), (0, 2, 3)]),
    "mesh wound downwards": pc.TriangleMesh(SHEET, [(0, 2, 1), (0, 3, 2)]),
}


@pytest.mark.parametrize("height", [0.5, 0.3])
@pytest.mark.parametrize("floor", FLOORS)
def test_a_cube_on_or_in_any_floor_is_bonded_to_it(floor, height):
    world = pc.World()
    anchors = [world.add_body(FLOORS[floor], kind="static"), world.add_body(CUBE, position=(3, 0, 0.5), kind="static")]
    [bond] = world.add_glue(pc.Glue(world.add_body(CUBE, position=(0.1, 0, height)), anchors=anchors)).bonds
    assert bond["area"] == pytest.approx(1, rel=0.15 if height < 0.5 else 1e-6)
    assert bond["normal"] == pytest.approx((0, 0, 1), abs=1e-6)


def test_a_second_glue_leaves_out_what_the_first_holds():
    world = pc.World()
    row = world.add_bodies(CUBE, positions=[(x, 0, 0) for x in range(4)])
    assert len(world.add_glue(pc.Glue(row[:2], "steel")).bonds) == 1
    assert world.add_glue(pc.Glue(row, "wood")).bonds["body_a"].tolist() == [1, 2]


@pytest.mark.parametrize("count", [0, 1, 2, 5, 300])
def test_the_search_finds_the_boxes_that_brute_force_does(count):
    random = np.random.default_rng(count)
    low = random.uniform(-1, 1, (4, count))
    high = low + random.uniform(0, 1, (4, count)) ** 3 * 2
    meets = ((low[:3, :, None] <= high[:3, None]) & (high[:3, :, None] >= low[:3, None])).all(axis=0)
    meets &= (low[3, :, None] <= -low[3]) & (high[3, :, None] >= -high[3])
    found = np.sort(neighbours.overlapping(low, high, mirrored=1), axis=0)
    assert sorted(found.T.tolist()) == np.argwhere(np.triu(meets, 1)).tolist()


def test_bad_input_is_refused_by_name_and_changes_nothing():
    world, other = pc.World(), pc.World()
    cubes = world.add_bodies(CUBE, positions=[(0, 0, 0), (0, 0, 1)])
    plane, gone = world.add_body(pc.Plane(), kind="static", name="ground"), world.add_body(CUBE, name="gone")
    flag = world.add_body(FLOORS["mesh"], kind="kinematic", name="flag")
    flag.deform([0, 1], [SHEET, 2 * SHEET])
    world.remove_body(gone)
    for message, glue in {
        "concrete": lambda: pc.Glue(cubes, "concret"),
        "strength is -1": lambda: pc.Glue(cubes, -1),
        "gap is 0": lambda: pc.Glue(cubes, gap=0),
        "0 bodies": lambda: pc.Glue([]),
        "give bodies": lambda: pc.Glue([0, 1]),
        "another world": lambda: pc.Glue(cubes, anchors=other.add_body(CUBE)),
        "'ground' is a Plane": lambda: pc.Glue([cubes[0], plane]),
        "'gone' was removed": lambda: pc.Glue([cubes[0], gone]),
        "'flag' deforms": lambda: pc.Glue(cubes, anchors=flag),
    }.items():
        with pytest.raises(pc.PhyscoreError, match=message):
            world.add_glue(glue())
    assert not world.glues
    assert not len(world.inspect().bonds)


def test_a_heap_of_bodies_in_one_place_is_refused():
    with pytest.raises(pc.InvalidValueError, match="too many of its bodies overlap"):
        bonds_of(CUBE, np.zeros((1100, 3)))


@pytest.mark.parametrize("steps", [0, 2])
def test_a_bond_to_a_body_with_keyed_scale_has_the_area_that_they_share_then(steps):
    world = pc.World(gravity=(0, 0, 0))
    base = world.add_body(pc.Box((1, 1, 1)), kind="kinematic", rotation=(0.5**0.5, 0, 0, 0.5**0.5))
    base.resize([1, 2], [(0.5, 3, 2), (1, 1, 1)])
    for _ in range(steps):
        world.step()
    slab = world.add_body(pc.Box((2, 2, 1)), position=(0, 0, 1.5))
    assert world.add_glue(pc.Glue(slab, anchors=base)).bonds["area"] == pytest.approx([2 * 0.5])
