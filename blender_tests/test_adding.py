"""Add Active, Add with Children, Add Rope and Add Chain."""

import bpy
import numpy as np
import pytest
from stage import (
    assert_undoes,
    assign,
    bake,
    body,
    clear,
    describe_file,
    empty,
    floor,
    key,
    matrix,
    playback,
    read,
    select,
    shown_vertices,
)


def mesh(primitive="cube", name="Mesh", **options):
    getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(**options)
    return assign(bpy.context.object, name=name)


def curve(*points, name="Line", is_loop=False, **settings):
    data = assign(bpy.data.curves.new(name, "CURVE"), dimensions="3D", **settings)
    spline = assign(data.splines.new("POLY"), use_cyclic_u=is_loop)
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", np.column_stack([points, np.ones(len(points))]).ravel())
    bpy.context.collection.objects.link(obj := bpy.data.objects.new(name, data))
    select(obj)
    bpy.context.view_layer.objects.active = obj
    return obj


def links():
    return sorted(bpy.data.collections["Line Links"].objects, key=lambda obj: obj.name)


@pytest.mark.parametrize(("material", "named", "density"), [("AUTO", "Oak wood", 750), ("STEEL", "Oak wood", 7850)])
@pytest.mark.parametrize("unit", [1, 0.01])
def test_mass_comes_from_volume_and_material(scene, material, named, density, unit):
    scene.unit_settings.scale_length = unit
    box = assign(mesh(), scale=(10, -5, 2))
    box.data.materials.append(bpy.data.materials.new(named))
    assert_undoes(bpy.ops.physcore.add_active, material=material)
    assert bpy.data.objects["Mesh"].rigid_body.mass == pytest.approx(800 * unit**3 * density, rel=1e-3)


def test_a_mass_that_was_typed_is_kept():
    box = body("Box", mass=3)
    bpy.ops.physcore.add_active()
    assert box.rigid_body.mass == 3


def test_a_parent_and_its_children_fall_over_as_one(scene):
    """A table with two legs on one side, under a scaled empty."""
    floor()
    scene.frame_end, parent = 72, empty("Table", location=(0, 0, 0.5), scale=(1, 1, 2))
    for name, location, scale in (
        ("Top", (0, 0, 1), (1, 1, 0.05)),
        *((f"Leg {y}", (0.9, y, 0.5), (0.1, 0.1, 0.45)) for y in (-1, 1)),
    ):
        assign(mesh(name=name), parent=parent, location=location, scale=scale)
    start = matrix(bpy.data.objects["Top"], 1)
    select(parent)
    assert_undoes(bpy.ops.physcore.join_children, material="OAK")
    top, leg, whole = (bpy.data.objects[name] for name in ("Top", "Leg 1", "Table Body"))
    assert whole.rigid_body.mass == pytest.approx((0.8 + 2 * 0.072) * 750, rel=0.02)
    before, offset = describe_file(), np.linalg.inv(start) @ matrix(leg, 1)
    assert matrix(top, 1) == pytest.approx(start, abs=1e-5)
    assert not read().warnings
    bake()
    assert np.linalg.inv(matrix(top, 72)) @ matrix(leg, 72) == pytest.approx(offset, abs=1e-3)
    assert [shown_vertices(obj, 72)[:, 2].min() for obj in (top, leg)] == pytest.approx([0, 0], abs=0.01)
    bpy.context.scene.frame_set(1)
    clear()
    assert describe_file() == before


def test_a_parent_without_parts_is_refused():
    empty("Lonely")
    with pytest.raises(RuntimeError, match="'Lonely' has no children"):
        bpy.ops.physcore.join_children()


@pytest.mark.parametrize("kind", ["ROPE", "CHAIN"])
def test_it_hangs_between_its_pins_as_a_catenary(scene, kind):
    scene.frame_end = 150
    curve((-1.5, 0, 0), (0, 0, -2), (1.5, 0, 0))
    assert_undoes(bpy.ops.physcore.add_rope, kind=kind)
    for link in links():
        link.rigid_body.linear_damping = 0.8
    before = describe_file()
    assert not read().warnings
    bake()
    a = 0.81609  # 2 a sinh(1.5 / a) is its length
    assert 2 * a * np.sinh(1.5 / a) == pytest.approx(5, abs=0.01)
    x, _, z = np.array([matrix(link, 150)[:3, 3] for link in links()]).T
    assert z == pytest.approx(a * (np.cosh(x / a) - np.cosh(1.5 / a)), abs=0.1)
    bpy.context.scene.frame_set(1)
    clear()
    assert describe_file() == before


@pytest.mark.parametrize("bevel", [0, 0.04])
def test_a_rope_swings_the_body_at_its_end_and_the_curve_follows(scene, bevel):
    ball = assign(body("Ball", (3.2, 0, 5), "uv_sphere", mass=200, collision_shape="SPHERE"), scale=(0.3,) * 3)
    line = assign(curve((0, 0, 0), (1.5, 0, 0), bevel_depth=bevel), location=(0, 0, 5), scale=(2, 2, 2))
    bpy.context.view_layer.update()
    bpy.ops.physcore.add_rope()
    radius, start = 2 * bevel or 0.025, shown_vertices(line, 1)
    assert np.hypot(start[:, 1], start[:, 2] - 5) == pytest.approx(radius, rel=0.05)
    assert [start[:, 0].min(), start[:, 0].max()] == pytest.approx([0, 3], abs=1e-3)
    bake()
    path = playback(ball)[:, :3, 3] - (0, 0, 5)
    assert np.linalg.norm(path, axis=1) == pytest.approx(3.2, abs=0.06)
    assert path[-1, 2] < -2.5
    middles, skin = np.array([matrix(link, 25)[:3, 3] for link in links()]), shown_vertices(line, 25)
    assert np.linalg.norm(skin[:, None] - middles, axis=2).min(axis=1).max() < 3 * radius


@pytest.mark.parametrize("kind", ["ROPE", "CHAIN"])
def test_a_selected_mesh_goes_with_it(kind):
    beads = assign(mesh("ico_sphere", radius=0.05, subdivisions=1), location=(0.05, 0, 0))
    assign(beads.modifiers.new("Array", "ARRAY"), count=20, use_relative_offset=False, use_constant_offset=True)
    beads.modifiers[0].constant_offset_displace = 0.1, 0, 0
    start = shown_vertices(beads, 1)
    select(curve((0, 0, 0), (2, 0, 0)), beads)
    bpy.ops.physcore.add_rope(kind=kind, end="FREE")
    assert shown_vertices(beads, 1) == pytest.approx(start, abs=1e-4)
    bake()
    end = shown_vertices(beads, 18).reshape(20, -1, 3)
    assert end[-1, 0, 2] < -1.5
    assert np.linalg.norm(np.diff(end.mean(axis=1), axis=0), axis=1) == pytest.approx(0.1, abs=0.03)
    if kind == "CHAIN":
        assert np.linalg.norm(end - end.mean(axis=1, keepdims=True), axis=2) == pytest.approx(0.05, abs=1e-3)


def test_a_keyed_pin_drags_a_rope(scene):
    curve((0, 0, 0), (0, 0, -2))
    bpy.ops.physcore.add_rope(end="FREE", links=10)
    key(bpy.data.objects["Line Pin"], "location", {1: (0, 0, 0), 25: (0, 0, 3)})
    bake()
    assert matrix(links()[-1], 25)[:3, 3] == pytest.approx((0, 0, 1.1), abs=0.02)


def test_a_loop_hangs_on_a_peg(scene):
    scene.frame_end = 72
    assign(body("Peg", (0, 0, 0.5), "cylinder", "PASSIVE"), scale=(0.2, 0.2, 3), rotation_euler=(np.pi / 2, 0, 0))
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    curve(*np.transpose([np.cos(angles), 0 * angles, np.sin(angles)]), is_loop=True)
    bpy.ops.physcore.add_rope(kind="CHAIN", radius=0.06)
    bake()
    assert max(matrix(link, 72)[2, 3] for link in links()) == pytest.approx(0.75, abs=0.04)


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([(0, 0, 0)] * 2, {}, "'Line' has no length"),
        ([(0, 0, 0), (99, 0, 0)], {"kind": "CHAIN", "radius": 1e-3}, "limit is 2,000"),
    ],
)
def test_a_refusal_changes_nothing(points, options, message):
    curve(*points)
    before = describe_file()
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.physcore.add_rope(**options)
    assert describe_file() == before


@pytest.mark.parametrize("height", [0, 0.02])
def test_a_rope_on_the_floor_stays_on_it_and_is_tied_to_the_crate(height):
    floor()
    crate = body("Crate", (3.01, 0, 1))
    curve((0, 0, height), (2, 0, height))
    bpy.ops.physcore.add_rope(radius=0.02)
    ties = [obj.rigid_body_constraint for obj in bpy.data.collections["Line Joints"].objects]
    assert [tie.object2 for tie in ties if tie.object1 == crate] == links()[-1:]
    bake()
    assert min(matrix(link, 25)[2, 3] for link in links()) > 0


def test_a_rope_runs_over_a_pulley(scene):
    scene.frame_end, angles = 13, np.linspace(0, np.pi, 9)
    assign(
        body("Wheel", (0, 0, 3), "cylinder", "PASSIVE", friction=0), scale=(0.2,) * 3, rotation_euler=(np.pi / 2, 0, 0)
    )
    _, heavy = (assign(body("Load", (x, 0, 1.4), mass=m), scale=(0.1,) * 3) for x, m in ((-0.215, 8), (0.215, 20)))
    curve(
        (-0.215, 0, 1.5),
        *np.transpose([-0.215 * np.cos(angles), 0 * angles, 3 + 0.215 * np.sin(angles)]),
        (0.215, 0, 1.5),
    )
    bpy.ops.physcore.add_rope(radius=0.012)
    bake()
    assert 1.4 - matrix(heavy, 13)[2, 3] == pytest.approx(12 / 29 * 9.81 / 8, rel=0.25)


def test_what_is_no_rope_is_refused():
    ball, line = mesh("uv_sphere", "Ball", location=(3, 0, 0)), curve((0, 0, 0), (2, 0, 0))
    select(ball, line)
    with pytest.raises(RuntimeError, match="'Ball' does not lie along 'Line'"):
        bpy.ops.physcore.add_rope()
    line.modifiers.new("Hook", "HOOK")
    with pytest.raises(RuntimeError, match="shaped by its Hook"):
        bpy.ops.physcore.add_rope()


def test_joining_twice_under_an_uneven_scale_moves_nothing():
    parent = empty("Group", parent=empty("Set", scale=(2, 1, 1)), rotation_euler=(0, 0, 0.6), location=(1, 2, 3))
    part = assign(mesh(), parent=parent)
    before = shown_vertices(part, 1)
    for material in ("AUTO", "STEEL"):
        select(parent)
        bpy.ops.physcore.join_children(material=material)
    [whole] = bpy.context.scene.rigidbody_world.collection.objects
    assert whole.rigid_body.mass == pytest.approx(16 * 7850, rel=0.01)
    assert shown_vertices(part, 1) == pytest.approx(before, abs=1e-5)
    bake()
    assert shown_vertices(part, 25) == pytest.approx(before - (0, 0, 9.81 / 2), abs=0.1)
