import bpy
import numpy as np
import pytest
from mathutils import Matrix
from stage import assign, body, empty, read

import physcore as pc


def shape_of(name):
    return next(found.shape for found in read().world.bodies if found.name == name)


def bounds_of(name):
    points = shape_of(name).outline().reshape(-1, 3)
    return np.array([points.min(axis=0), points.max(axis=0)])


@pytest.mark.parametrize(
    ("type", "shape", "expected"),
    [
        ("ACTIVE", "BOX", pc.Box),
        ("ACTIVE", "SPHERE", pc.Sphere),
        ("ACTIVE", "CONVEX_HULL", pc.ConvexHull),
        ("ACTIVE", "CYLINDER", pc.Cylinder),
        ("ACTIVE", "CAPSULE", pc.Capsule),
        ("ACTIVE", "CONE", pc.Cone),
        ("ACTIVE", "MESH", pc.TriangleMesh),
        ("PASSIVE", "MESH", pc.TriangleMesh),
    ],
)
def test_a_shape_fits_the_scaled_mesh_wherever_the_origin_is(type, shape, expected):
    body("Other")
    cube = assign(body("Cube", type=type, collision_shape=shape), scale=(-2, 2, 2))
    cube.data.transform(Matrix.Translation((3, 0, 1)))
    assert isinstance(shape_of("Cube"), expected)
    assert bounds_of("Cube") == pytest.approx(np.array([(-8, -2, 0), (-4, 2, 4)]), abs=1e-5)


def test_a_box_around_a_plane_is_flat():
    body("Other")
    body("Plane", primitive="plane", type="PASSIVE", collision_shape="BOX")
    assert bounds_of("Plane") == pytest.approx(np.array([(-1, -1, 0), (1, 1, 0)]), abs=1e-6)


@pytest.mark.parametrize(
    ("source", "modifiers", "expected"),
    [
        ("BASE", ["DISPLACE", "ARRAY"], (-1, 1)),
        ("DEFORM", ["DISPLACE"], (0, 2)),
        ("DEFORM", ["ARRAY", "DISPLACE"], (-1, 1)),
        ("FINAL", ["DISPLACE", "ARRAY"], (0, 4)),
    ],
)
def test_the_mesh_source_chooses_the_modifiers(source, modifiers, expected):
    cube = body("Cube", mesh_source=source)
    for kind in modifiers:
        cube.modifiers.new(kind, kind)
    assign(cube.modifiers["DISPLACE"], direction="X", mid_level=0)
    assert bounds_of("Cube")[:, 0] == pytest.approx(expected)


def test_linked_duplicates_share_a_shape_however_they_are_turned():
    first, second = body("First"), body("Second")
    assign(second, data=first.data, rotation_euler=(0.3, 0.2, 0.1))
    a, b = read().world.bodies
    assert a.shape is b.shape


def test_a_compound_is_one_body_around_its_children():
    whole = body("Whole", collision_shape="COMPOUND")
    for x in (-3, 5):
        body("Part", (x, 0, 0)).parent = whole
    assert [found.name for found in read().world.bodies] == ["Whole"]
    assert bounds_of("Whole")[:, 0] == pytest.approx((-4, 6))


@pytest.mark.parametrize("hide", ["hide_viewport", "hide_render", "excluded"])
def test_a_hidden_body_is_read_where_it_stands(hide, reopen):
    layer = bpy.context.view_layer
    bpy.context.scene.collection.children.link(bpy.data.collections.new("Props"))
    layer.active_layer_collection = layer.layer_collection.children["Props"]
    cube = body("Cube", mesh_source="FINAL")
    if hide == "excluded":
        layer.layer_collection.children["Props"].exclude = True
    else:
        setattr(cube, hide, True)
    cube.location = (1, 2, 3)
    cube.modifiers.new("Double", "ARRAY")
    reopen()
    assert read().world.positions[0] == pytest.approx((1, 2, 3))
    assert bounds_of("Cube")[:, 0] == pytest.approx((-1, 3))


def test_a_compounds_parts_keep_their_own_shapes_turns_and_scales():
    whole = assign(body("Whole", collision_shape="COMPOUND"), rotation_euler=(0, 0, 1), scale=(2, 2, 2))
    rod = body("Rod", (0, 3, 0), "cylinder", collision_shape="CYLINDER")
    assign(rod, parent=whole, rotation_euler=(0, np.pi / 2, 0), scale=(0.25, 0.25, 2))
    assert isinstance(shape_of("Whole").parts[0].shape, pc.Cylinder)
    assert bounds_of("Whole") == pytest.approx(np.array([(-4, 5.5, -0.5), (4, 6.5, 0.5)]), abs=1e-5)


def test_a_stretched_sphere_collides_as_it_looks():
    assign(body("Egg", primitive="uv_sphere", collision_shape="SPHERE"), scale=(1, 2, 3))
    assert bounds_of("Egg")[1] == pytest.approx((1, 2, 3), rel=0.005)


def test_match_blender_centers_a_primitive_and_its_mass_on_the_origin(scene):
    scene.physcore.match_blender = True
    for name, shape in (("Box", "BOX"), ("Hull", "CONVEX_HULL")):
        body(name, collision_shape=shape).data.transform(Matrix.Translation((3, 0, 0)))
    assert bounds_of("Box")[:, 0] == pytest.approx((-1, 1))
    assert bounds_of("Hull")[:, 0] == pytest.approx((2, 4))
    assert not read().world.bodies[1].center_of_mass.any()


def capsule():
    bpy.ops.mesh.primitive_uv_sphere_add(ring_count=15)
    for vertex in bpy.context.object.data.vertices:
        vertex.co.z += np.sign(vertex.co.z)


def subdivided_cube():
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.modifiers.new("Smooth", "SUBSURF")


@pytest.mark.parametrize(
    ("add", "shape"),
    [
        (bpy.ops.mesh.primitive_cube_add, "BOX"),
        (bpy.ops.mesh.primitive_uv_sphere_add, "SPHERE"),
        (bpy.ops.mesh.primitive_ico_sphere_add, "SPHERE"),
        (bpy.ops.mesh.primitive_cylinder_add, "CYLINDER"),
        (bpy.ops.mesh.primitive_cone_add, "CONE"),
        (capsule, "CAPSULE"),
        (lambda: bpy.ops.mesh.primitive_cylinder_add(vertices=6), "CONVEX_HULL"),
        (subdivided_cube, "CONVEX_HULL"),
        (bpy.ops.mesh.primitive_plane_add, "CONVEX_HULL"),
        (bpy.ops.mesh.primitive_torus_add, "MESH"),
        (bpy.ops.mesh.primitive_monkey_add, "MESH"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_add_active_chooses_the_shape_that_fits(add, shape):
    add()
    obj = assign(bpy.context.object, scale=(-0.1, 0.1, 0.1))
    assert bpy.ops.physcore.add_active() == {"FINISHED"}
    assert (obj.rigid_body.type, obj.rigid_body.collision_shape) == ("ACTIVE", shape)


def test_add_passive_takes_a_whole_selection_and_makes_the_world(scene):
    bpy.ops.wm.read_homefile(use_empty=True)
    for add in (bpy.ops.mesh.primitive_cube_add, bpy.ops.mesh.primitive_torus_add):
        add()
    empty("No mesh")
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.physcore.add_passive()
    members = bpy.context.scene.rigidbody_world.collection.objects
    assert {obj.name: obj.rigid_body.type for obj in members} == {"Cube": "PASSIVE", "Torus": "PASSIVE"}
