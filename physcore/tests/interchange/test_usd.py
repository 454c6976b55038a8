"""USD files as other programs write them."""

import math

import numpy as np
import pytest

import physcore as pc

from ..kit import matrix, run

SI = 'metersPerUnit = 1\nupAxis = "Z"'


def prim(kind, name, *lines, apis=()):
    schemas = f"(prepend apiSchemas = {list(apis)})".replace("'", '"') if apis else ""
    return "\n".join([f'def {kind} "{name}" {schemas} {{', *lines, "}"])


def moved(x, y, z, scale=(1, 1, 1)):
    order = 'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:scale"]'
    return f"double3 xformOp:translate = {x, y, z}\nfloat3 xformOp:scale = {scale}\n{order}"


COLLIDER, BODY = ["PhysicsCollisionAPI"], ["PhysicsCollisionAPI", "PhysicsRigidBodyAPI", "PhysicsMassAPI"]


@pytest.fixture
def load(tmp_path):
    def write_and_load(*prims, heading=SI):
        (path := tmp_path / "a.usda").write_text("\n".join(["#usda 1.0", f"(\n{heading}\n)", *prims]))
        return pc.load(path)

    return write_and_load


def test_the_default_units_are_centimetres_with_y_up_and_degrees(load):
    values = "vector3f physics:velocity = (0, 0, 100)", "vector3f physics:angularVelocity = (0, 180, 0)"
    masses = "float physics:mass = 500", "float3 physics:diagonalInertia = (1e4, 2e4, 3e4)"
    capsule = prim(
        "Capsule",
        "c",
        'token axis = "Y"',
        "double radius = 10",
        "double height = 30",
        moved(0, 200, 0),
        *values,
        *masses,
        apis=BODY,
    )
    scene = prim("PhysicsScene", "s", "float physics:gravityMagnitude = 162")
    [body] = (world := load(scene, capsule, heading="kilogramsPerUnit = 0.001")).bodies
    assert (*world.gravity, *body.position, *body.linear_velocity) == pytest.approx((0, 0, -1.62, 0, 0, 2, 0, -1, 0))
    assert (body.shape.radius, body.shape.height, body.mass, body.angular_velocity[2]) == pytest.approx(
        (0.1, 0.5, 0.5, math.pi)
    )
    assert body.inertia == pytest.approx(np.diag([1e-3, 3e-3, 2e-3]))


def test_mass_comes_before_density_and_that_before_the_materials(load):
    bound, apis = "rel material:binding:physics = </wood>", [*COLLIDER, "PhysicsMassAPI", "MaterialBindingAPI"]
    wood = prim(
        "Material",
        "wood",
        "float physics:density = 600",
        "float physics:dynamicFriction = 0.25",
        apis=["PhysicsMaterialAPI"],
    )
    lines = ["float physics:mass = 7\nfloat physics:density = 5", "float physics:density = 5", ""]
    cubes = [prim("Cube", f"cube{i}", bound, line, apis=apis) for i, line in enumerate(lines)]
    [body] = load(
        wood, prim("Xform", "body", *cubes, prim("Cube", "plain", apis=COLLIDER), apis=["PhysicsRigidBodyAPI"])
    ).bodies
    assert (body.mass, body.friction) == pytest.approx((7 + 8 * (5 + 600 + 1000), 0.25))


def test_a_joint_is_on_scaled_frames_and_its_gains_are_per_degree(load):
    lines = ["rel physics:body1 = </arm>", 'token physics:axis = "Y"', "point3f physics:localPos1 = (-2, 0, 0)"]
    drive = "float drive:angular:physics:stiffness = 10", "float drive:angular:physics:damping = 1"
    hinge = prim(
        "PhysicsRevoluteJoint",
        "hinge",
        *lines,
        *drive,
        "float drive:angular:physics:targetPosition = -90",
        apis=["PhysicsDriveAPI:angular"],
    )
    run(
        world := load(prim("Cube", "arm", moved(1, 0, 0, (0.5, 0.1, 0.1)), "float physics:mass = 1", apis=BODY), hinge),
        2,
    )
    assert world.joints[0].spring.stiffness == pytest.approx(1800 / math.pi)
    assert world.positions[0] == pytest.approx((0, 0, 1), abs=1e-3)


def test_groups_and_pairs_filter_and_a_missing_group_filters_nothing(load):
    balls = [prim("Sphere", f"ball{i}", moved(5 * i, 0, 2), apis=BODY) for i in range(4)]
    balls.append(
        prim(
            "Sphere",
            "ball4",
            moved(20, 0, 2),
            "rel physics:filteredPairs = </floor>",
            apis=[*BODY, "PhysicsFilteredPairsAPI"],
        )
    )

    def group(name, member, filtered, *lines):
        return prim(
            "PhysicsCollisionGroup",
            name,
            f"rel collection:colliders:includes = </{member}>",
            f"rel physics:filteredGroups = </{filtered}>",
            *lines,
        )

    inverted = "bool physics:invertFilteredGroups = true"
    groups = (
        group("ground", "floor", "gone"),
        group("a", "ball1", "ground"),
        group("b", "ball2", "ground", inverted),
        group("c", "ball3", "a", inverted),
    )
    run(world := load(prim("Plane", "floor", apis=COLLIDER), *balls, *groups), 1)
    assert (world.positions[1:, 2] > 0).tolist() == [True, False, True, False, False]


def test_a_concave_polygon_keeps_its_notch_and_an_instance_its_color(load):
    corners = [(2, 0, 0), (2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0)]
    lines = (
        f"point3f[] points = {corners}",
        "int[] faceVertexCounts = [6]",
        "int[] faceVertexIndices = [1, 2, 3, 4, 5, 0]",
    )
    mesh = prim(
        "Mesh",
        "slab",
        *lines[:2],
        lines[2].replace("1, 2, 3, 4, 5, 0", "0, 1, 2, 3, 4, 5"),
        "color3f[] primvars:displayColor = [(1, 0, 0)]",
        apis=COLLIDER,
    )
    world = load(
        f'class "source" {{\n{mesh}\n}}',
        f'def Xform "copy" (instanceable = true\nreferences = </source>) {{\n{moved(10, 0, 0)}\n}}',
    )
    hits = world.ray_casts([(10.5, 1.9, 1), (11.9, 0.5, 1), (11.1, 1.1, 1)], (0, 0, -1))
    assert (hits["body"].tolist(), *world.bodies[0].visuals[0].color) == ([0, 0, -1], pytest.approx(1), 0, 0)
    assert matrix(world.rotations[0]) == pytest.approx(np.eye(3))


def test_what_is_not_understood_is_named(load):
    unknown = prim("DistancePhysicsJoint", "rope", "rel physics:body1 = </box>")
    with pytest.warns(pc.PhyscoreWarning) as caught:
        load(prim("Cube", "box", apis=[*BODY, "PhysxRigidBodyAPI"]), unknown, prim("Points", "sand", apis=COLLIDER))
    assert {str(each.message).rpartition(": ")[2] for each in caught} == {"'rope'", "'PhysxRigidBodyAPI'", "'sand'"}


def level(i):
    return prim("Xform", f"level{i}", *(f'def "copy{k}" (references = </level{i - 1}>) {{}}' for k in range(10) if i))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (prim("Cube", "box"), "no rigid bodies or colliders"),
        ("def {", "not valid USD"),
        ('def "a" {\n' * 50_000, "nested too deeply"),
        ("\n".join(map(level, range(12))), "over 1,000,000 prims"),
        ('def "a" (references = </b>) {}\ndef "b" (references = </a>) {}', "refers to itself"),
        ('def "a" (references = @https://example.invalid/a.usd@) {}', "will not fetch"),
        (prim("Sphere", "ball", "double radius = -1", apis=BODY), "/ball: Sphere: radius is -1"),
        (
            prim("PhysicsFixedJoint", "j", "rel physics:body0 = </gone>") + "\n" + prim("Cube", "c", apis=BODY),
            "/gone, which is not there",
        ),
    ],
    ids=range(8),
)
def test_a_wrong_file_is_refused_with_its_cause(load, text, message):
    with pytest.raises(pc.InvalidFileError, match=message):
        load(text)
