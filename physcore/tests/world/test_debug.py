"""Inspections, and the geometry drawn from them."""

import pickle

import numpy as np
import pytest
from scipy.spatial import KDTree

import physcore as pc

from ..kit import CUBE, G, about, add_pile, corners, grid, run, space, with_floor
from ..meshes import cube
from ..solids import catalogue


def segments(drawing, layer=None):
    return np.concatenate(
        [np.zeros((0, 2, 3)), *(lines.segments for lines in drawing.lines if layer in (None, lines.layer))]
    )


def same_points(one, other):
    one, other = one.reshape(-1, 3), other.reshape(-1, 3)
    return max(KDTree(one).query(other)[0].max(), KDTree(other).query(one)[0].max()) < 1e-5


def stack(count=3, **options):
    world = with_floor(**options)
    return world, world.add_bodies(CUBE, positions=[(0, 0, z + 0.5) for z in range(count)], mass=2)


@pytest.mark.parametrize("name", catalogue())
def test_every_shape_is_outlined_where_it_is_and_within_its_bounds(name):
    world = space()
    body = world.add_body(catalogue()[name][0], position=(1, 2, 3), rotation=about((1, 2, 3), 1), kind="kinematic")
    for _ in range(2):
        seen = world.inspect()
        drawn = seen.draw("colliders").flattened().segments
        assert same_points(drawn, corners(body))
        assert (drawn >= seen.colliders["low"].min(axis=0) - 1e-5).all()
        assert (drawn <= seen.colliders["high"].max(axis=0) + 1e-5).all()
        world.step()


def test_a_compounds_parts_differ_in_shade_and_a_convex_mesh_is_shown_as_the_hull_that_it_becomes():
    world = space()
    world.add_body(pc.Compound([CUBE, pc.Part(CUBE, (1, 0, 0))]))
    first, second = world.inspect().draw("colliders").instances.colors
    assert (second[:3] < first[:3]).all()
    for kind, edges in ("static", 18), ("dynamic", 12):
        world = space()
        world.add_body(pc.TriangleMesh(*cube()), kind=kind)
        assert len(world.inspect().draw("colliders").flattened().segments) == edges


def test_a_deforming_mesh_is_drawn_as_it_is_now():
    world, sheet = space(), grid(2, 2)
    world.add_body(CUBE, position=(9, 9, 9))
    body = world.add_body(sheet, position=(0, 0, 1), kind="kinematic")
    body.deform([0, 1], [sheet.vertices, sheet.vertices * (3, 1, 1)])
    run(world, 0.5)
    drawn = world.inspect().draw("colliders", bodies=[1]).flattened().segments
    assert same_points(drawn, sheet.vertices * (2, 1, 1) + (0, 0, 1))


def test_impulses_carry_the_weight_and_are_drawn_longer_lower_down():
    world, _ = stack(sleeping=False)
    run(world, 1)
    seen = world.inspect()
    carried = np.bincount(seen.contacts["body_a"], seen.contacts["impulse"][:, 2])
    assert carried == pytest.approx(np.array([6, 4, 2]) * G / 60, rel=0.01)
    drawn = segments(seen.draw("impulses"))
    heights = np.bincount(drawn[:, 0, 2].round().astype(int), drawn[:, 1, 2] - drawn[:, 0, 2])
    assert heights[0] > heights[1] > heights[2] > 0


def test_contacts_are_points_with_normals():
    world, _ = stack(1)
    world.step()
    drawing = world.inspect().draw("contacts")
    assert np.abs(drawing.points[0].positions) == pytest.approx(np.tile((0.5, 0.5, 0), (4, 1)), abs=1e-3)
    assert np.diff(segments(drawing), axis=1)[:, 0] == pytest.approx(np.tile((0, 0, 0.25), (4, 1)), abs=1e-3)


def test_start_overlaps_are_found_without_a_step_and_only_between_bodies_that_collide():
    world = with_floor()
    sunk = world.add_body(pc.Sphere(0.5), position=(0, 0, 0.3), asleep=True)
    world.add_body(CUBE, position=(5, 0, 0), mask=0)
    world.add_body(CUBE, position=(9, 0, 0), kind="static")
    world.add_joint(pc.FixedJoint(*world.add_bodies(CUBE, positions=[(0, 5, 2), (0, 5, 2.5)])))
    assert not len(world.inspect().contacts)
    seen = world.inspect(find_contacts=True)
    assert seen.contacts[["body_a", "body_b", "separation"]].tolist() == [(0, 1, pytest.approx(-0.2))]
    drawing = seen.draw("penetration")
    assert segments(drawing)[0, :, 2] == pytest.approx([-0.2, 0], abs=1e-6)
    assert [label.text for label in drawing.labels] == ["200 mm"]
    assert (world.time, sunk.is_sleeping) == (0, True)


def test_islands_sleep_and_substeps():
    world, _ = stack(2)
    world.add_bodies(CUBE, positions=[(5, 0, 0.5), (5, 0, 1.5)], mass=[1, 1000])
    world.add_body(CUBE, position=(9, 0, 500))
    run(world, 0.2)
    seen = world.inspect()
    assert seen.bodies["island"].tolist() == [-1, 1, 1, 3, 3, 5]
    light, _, loaded, _, _ = seen.bodies["substeps"][1:]
    assert loaded > light
    shades = seen.draw("islands").instances.colors
    assert len(shades) == 5
    assert np.unique(shades, axis=0, return_counts=True)[1].tolist().count(2) == 2
    drawing = seen.draw("effort", bodies=[4])
    assert [label.text for label in drawing.labels] == [f"{loaded} substeps"]
    assert segments(drawing).reshape(-1, 3).max(axis=0) == pytest.approx([5.5, 0.5, 2], abs=0.15)
    run(world, 3)
    seen = world.inspect()
    assert seen.bodies["is_sleeping"].tolist() == [False, True, True, True, True, False]
    assert len(np.unique(seen.draw("sleep").instances.colors[:4], axis=0)) == 1
    assert len(seen.draw("effort").labels) == 1


def test_an_island_that_needs_more_substeps_says_so():
    world, cubes = stack(2, settings=pc.Settings(max_substeps=8))
    cubes[1].mass = 5000
    world.step()
    assert [label.text for label in world.inspect().draw("effort").labels] == ["8 substeps, needs more"]


def test_velocities_centres_and_trails():
    world = space()
    world.add_body(CUBE, center_of_mass=(0, 0.25, 0), linear_velocity=(10, 0, 0))
    world.add_body(CUBE, position=(0, 5, 0))
    history = [world.inspect().bodies["center"]]
    run(world, 0.1)
    drawing = world.inspect().draw(["velocities", "centers", "trails"], trails=history)
    assert drawing.points[0].positions == pytest.approx(np.array([(1, 0.25, 0), (0, 5, 0)]))
    assert segments(drawing, "velocities")[0] == pytest.approx(np.array([(1, 0.25, 0), (2, 0.25, 0)]))
    assert segments(drawing, "trails") == pytest.approx(np.array([[(0, 0.25, 0), (1, 0.25, 0)]]))


def limits_of(make):
    world = space()
    world.add_joint(make(world.add_body(pc.Sphere(1), position=(0, 0, 5))))
    [lines, *_] = (lines for lines in world.inspect().draw("joints").lines if (lines.colors == 0.95).any())
    return lines.segments.reshape(-1, 3) - (0, 0, 5)


def test_limits_are_drawn_where_the_joint_stops():
    rail = limits_of(lambda body: pc.SliderJoint(None, body, axis=(0, 1, 0), limits=(-1, 3)))
    assert rail == pytest.approx(np.array([(0, -1, 0), (0, 3, 0)]), abs=1e-6)
    cone = limits_of(lambda body: pc.BallJoint(None, body, anchor=(0, 0, 5), axis=(0, 0, -1), cone=0.4))
    assert np.arccos(-cone[cone[:, 2] < -0.1, 2]) == pytest.approx(0.4, abs=1e-4)


@pytest.mark.parametrize("axis", "xyz")
@pytest.mark.parametrize("way", [-1, 1])
def test_a_joints_needle_meets_the_end_of_its_arc_when_it_stops(axis, way):
    world = space()
    body = world.add_body(pc.Sphere(1), mass=1)
    turns = dict.fromkeys(("turn_x", "turn_y", "turn_z"), (-0.1, 0.1)) | {
        f"turn_{axis}": (-0.3, 0.8),
        "turn_x": (-0.3, 0.8),
    }
    world.add_joint(pc.GenericJoint(None, body, **turns))
    for _ in range(90):
        body.apply_torque(way * np.eye(3)["xyz".index(axis)])
        world.step()
    *_, arc, needle = world.inspect().draw("joints").lines[: 5 + 2 * "xyz".index(axis)]
    assert needle.segments[0, 1] == pytest.approx(arc.segments[0, 1] if way < 0 else arc.segments[-1, 0], abs=0.01)


def test_joints_are_colored_by_load_and_a_broken_one_is_only_a_mark():
    world = pc.World()
    for x, strength in enumerate((1e4, 105, 50)):
        body = world.add_body(pc.Sphere(0.2), position=(x, 0, -1), mass=10)
        world.add_joint(pc.BallJoint(None, body, anchor=(x, 0, 0), break_force=strength))
    run(world, 0.5)
    drawing = world.inspect().draw("joints")
    broken, whole = drawing.points
    assert broken.positions.tolist() == [[2, 0, 0]]
    assert whole.colors[:, :3].argmax(axis=1).tolist() == [2, 0]
    assert [label.text for label in drawing.labels] == ["98.1 N, 93% of its strength"]


def test_enabled_areas_are_outlined():
    world = space()
    world.add_area(pc.Area(pc.Box((2, 4, 6)), position=(10, 0, 0)))
    world.add_area(pc.Area(CUBE, enabled=False))
    points = world.inspect().draw("areas").flattened().segments.reshape(-1, 3)
    assert [*points.min(axis=0), *points.max(axis=0)] == [9, -2, -3, 11, 2, 3]


def test_choosing_bodies_narrows_every_layer():
    world, _ = stack()
    far = world.add_body(CUBE, position=(50, 0, 0.4), linear_velocity=(1, 0, 0))
    for body in (far, world.bodies[3]):
        body.follow([0], [body.position])
        body.follow_strength = 0.01
    world.add_joint(pc.BallJoint(None, world.bodies[3], anchor=(0, 0, 3)))
    history = [world.inspect().bodies["center"]]
    world.step()
    drawing = world.inspect().draw(bodies=[far.index], trails=history)
    assert {lines.layer for lines in drawing.lines} == {*pc.debug.LAYERS[4:]} - {
        "joints",
        "bonds",
        "cues",
        "soft_bodies",
        "statistics",
    }
    assert drawing.flattened().segments[..., 0].min() > 48
    assert all(label.position[0] > 48 for label in drawing.labels)
    assert drawing.caption[0] == "5 bodies, 4 dynamic, 0 asleep"


def test_an_inspection_outlives_its_world_and_draws_nothing_for_removed_bodies_or_a_planes_bounds():
    world = pc.World()
    world.add_body(pc.Plane(), kind="static")
    pile = add_pile(world, 12)
    run(world, 1)
    world.remove_body(pile[0])
    seen = world.inspect()
    drawn = seen.draw().flattened().segments
    assert np.abs(drawn).max() < 11
    run(world, 1)
    assert np.array_equal(pickle.loads(pickle.dumps(seen)).draw().flattened().segments, drawn)
    assert world.inspect().outlines is seen.outlines
    assert not len(pc.World().inspect(find_contacts=True).draw().flattened().segments)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layers": ["contact"]}, "'contacts'"),
        ({"layers": None}, "LAYERS"),
        ({"bodies": [4]}, "from 0 to 3"),
        ({"bodies": [True, False, True, True]}, "give indices"),
        ({"trails": np.zeros((5, 2, 3))}, r"\(moments, 4, 3\)"),
        ({"trails": "long"}, "give an array"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(pc.PhyscoreError, match=message):
        stack()[0].inspect().draw(**options)
