import bpy
import numpy as np
import pytest
from mathutils import Matrix
from stage import assign, body, read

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
        ("ACTIVE", "CYLINDER", pc.ConvexHull),
        ("ACTIVE", "MESH", pc.ConvexHull),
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
