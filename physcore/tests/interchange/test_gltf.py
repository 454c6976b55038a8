"""glTF files as other programs write them. They have Y up, so (x, y, z) there is (x, -z, y) here."""

import base64
import json
import math

import numpy as np
import pytest

import physcore as pc

from ..kit import G, matrix, run

PHYSICS = "KHR_physics_rigid_bodies"
WEDGE = np.array([(0, 0, 0), (2, 0, 0), (0, 1, 0), (0, 0, 3)], "<f4")
FACES = np.array([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3], "<u2")
QUARTER = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]  # about Y


def node(physics=None, **others):
    return others | ({"extensions": {PHYSICS: physics}} if physics else {})


def box(**others):
    return {"geometry": {"shape": 0}} | others


def document(nodes, shapes=({"type": "box", "box": {}},), others=None, **lists):
    data = WEDGE.tobytes() + FACES.tobytes() + np.array([0, 2], "<f4").tobytes()
    return {
        "asset": {"version": "2.0"},
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.2140411, 0, 1]}}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5123, "count": 12, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 72, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": f"data:;base64,{base64.b64encode(data).decode()}"}],
        "extensions": {PHYSICS: lists, "KHR_implicit_shapes": {"shapes": list(shapes)}},
    } | (others or {})


@pytest.fixture
def load(tmp_path):
    def write_and_load(*arguments, **keywords):
        (path := tmp_path / "a.gltf").write_text(json.dumps(document(*arguments, **keywords)))
        return pc.load(path)

    return write_and_load


def bounds(body):
    points = body.shape.surface()[0] @ matrix(body.rotation).T + body.position
    return np.array([points.min(axis=0), points.max(axis=0)])


@pytest.mark.parametrize(
    ("geometry", "others"),
    [
        ({"mesh": 0}, {}),
        ({"node": 1, "convexHull": True}, {"scenes": [{"nodes": [0]}]}),
        ({"shape": 0}, {"shapes": [{"type": "convex", "convex": {"mesh": 0}}]}),
    ],
    ids=["mesh", "node", "draft"],
)
def test_each_dialect_gives_the_same_mirrored_wedge(load, geometry, others):
    wedge = node({"motion": {}, "collider": {"geometry": geometry}}, scale=[-1, 2, 1], translation=[0, 5, 0], mesh=0)
    [body] = load([wedge, node(mesh=0)][: 1 + ("node" in geometry)], others=others).bodies
    assert bounds(body) == pytest.approx(np.array([(-2, -3, 5), (0, 0, 7)]))
    assert (body.mass, *body.visuals[0].color) == pytest.approx((2000, 1, 0.5, 0), abs=1e-5)


def test_implicit_shapes_lie_along_y_and_the_draft_has_other_defaults(load):
    shapes = [{"type": "capsule"}, {"type": "cylinder", "cylinder": {"radiusTop": 0}}]
    nodes = [node({"collider": {"geometry": {"shape": i}}}, scale=[2, 2, -2]) for i in range(2)]
    for others, sizes in (None, (1, 1, 2, 1, 1, 1)), ({"shapes": shapes}, (2, 2, 4, 2, 2, 4)):
        capsule, cone = load(nodes, shapes, others).bodies
        assert np.ravel([np.ptp(bounds(body), axis=0) for body in (capsule, cone)]) == pytest.approx(sizes)
        assert (type(capsule.shape), type(cone.shape)) == (pc.Capsule, pc.Cone)
        assert (matrix(cone.rotation) @ cone.center_of_mass)[2] < 0


def test_colliders_join_the_nearest_motion_whose_values_are_in_its_own_frame(load):
    motion = {"mass": 2, "linearVelocity": [0, 0, 1], "centerOfMass": [0, 1, 0], "inertiaDiagonal": [1, 2, 3]}
    nodes = [
        node(children=[1], rotation=QUARTER),
        node({"motion": motion}, children=[2, 3], scale=[2, 2, 2]),
        node({"collider": box()}, translation=[1, 0, 0]),
        node({"motion": {"mass": 0, "inertiaDiagonal": [0, 0, 0]}, "collider": box()}),
    ]
    outer, inner = load(nodes).bodies
    assert bounds(outer) == pytest.approx(np.array([(-1, 1, -1), (1, 3, 1)]))
    assert (*outer.linear_velocity, *outer.center_of_mass) == pytest.approx((1, 0, 0, 0, 0, 2))
    assert outer.inertia == pytest.approx(np.diag([1, 3, 2]))
    assert (inner.lock_position & inner.lock_rotation).all()


def test_filters_and_rules_are_each_colliders_own(load):
    floor = node({"collider": box(collisionFilter=0, physicsMaterial=0)}, scale=[50, 1, 50], translation=[0, -1, 0])
    sliders = [
        node({"motion": {"linearVelocity": [9, 0, 0]}, "collider": box(**own)}, translation=[0, 0, 2 * place])
        for place, own in enumerate([{}, {"physicsMaterial": 1}, {"collisionFilter": 1}, {"collisionFilter": 2}])
    ]
    filters = [{"collisionSystems": ["floor"]}, {"notCollideWithSystems": ["floor"]}, {"collideWithSystems": ["other"]}]
    materials = [{"dynamicFriction": 0.2}, {"dynamicFriction": 0.5, "frictionCombine": "multiply"}]
    run(world := load([floor, *sliders], collisionFilters=filters, physicsMaterials=materials), 1)
    assert (9 - world.linear_velocities[1:, 0]) / G == pytest.approx((0.4, 0.1, 0, 0), abs=0.005)


def jointed(load, joint, offset=(0, 0, 0), **motion):
    nodes = [
        node({"joint": {"connectedNode": 2, "joint": 0}}),
        node({"motion": {"mass": 3} | motion, "collider": box()}, children=[2], translation=offset),
        node(),
    ]
    return (world := load(nodes, physicsJoints=[joint])), world.bodies[0]


def test_a_drive_by_acceleration_ignores_the_mass(load):
    limits = [{"linearAxes": [0, 1, 2], "min": 0, "max": 0}, {"angularAxes": [0, 1], "min": 0, "max": 0}]
    drive = {"type": "angular", "mode": "acceleration", "axis": 2, "velocityTarget": 2, "damping": 1}
    world, body = jointed(load, {"limits": limits, "drives": [drive]})
    run(world, 1)
    assert isinstance(world.joints[0], pc.HingeJoint)
    assert body.angular_velocity == pytest.approx((0, -2 * (1 - math.exp(-1)), 0), abs=0.005)


def test_a_limit_on_several_axes_is_a_ball_or_a_cone(load):
    world, _ = jointed(load, {"limits": [{"linearAxes": [0, 1, 2], "max": 2}]}, linearVelocity=[3, 0, 3])
    assert np.linalg.norm(world.simulate(48).positions, axis=2).max() == pytest.approx(2, abs=0.005)
    limits = [{"linearAxes": [0, 1, 2], "max": 0}, {"angularAxes": [0, 2], "min": 0, "max": 0.5}]
    world, _ = jointed(load, {"limits": limits}, angularVelocity=[1, 0, 1])
    assert np.arccos(matrix(world.simulate(24).rotations[:, 0])[:, 2, 2]).max() == pytest.approx(0.5, abs=0.005)


def test_an_animated_parent_carries_a_body_and_a_trigger_is_an_area(load):
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    animation = {"channels": [channel], "samplers": [{"input": 2, "output": 3}]}
    nodes = [
        node(children=[1]),
        node({"motion": {}, "collider": box()}),
        node({"trigger": box()}, translation=[2, 0, 0]),
    ]
    recording = load(nodes, others={"animations": [animation]}).simulate(48)
    assert recording.positions[24, 0] == pytest.approx((1, 0, 0))
    assert recording.events.area_enter["time"] == pytest.approx([1], abs=0.05)


SOLID = [node({"collider": {"geometry": {"mesh": 0}}})]


@pytest.mark.parametrize(
    ("nodes", "others", "message"),
    [
        ([node(mesh=0)], {}, "it has no KHR_physics_rigid_bodies.*load_mesh"),
        ([node(children=[1]), node(children=[0])], {}, "its own ancestor"),
        ([node(children=[1, 1]), node()], {}, "two parents"),
        ([node({"collider": box(physicsMaterial=0)})], {}, r"nodes\[0\].*physicsMaterial is 0, and there are 0"),
        (SOLID, {"extensionsRequired": ["KHR_draco_mesh_compression"]}, "export it without"),
        (SOLID, {"buffers": [{"uri": "https://example.invalid/a.bin"}]}, "will not fetch"),
        (SOLID, {"buffers": [{"uri": "../a.bin"}]}, "not inside the file's folder"),
        (SOLID, {"buffers": [{"uri": "data:;base64,AAAA"}]}, "outside its buffer"),
        (SOLID, {"accessors": [{"componentType": 5126, "count": 10**12, "type": "VEC3"}]}, "values in all"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(load, nodes, others, message):
    with pytest.raises(pc.InvalidFileError, match=message):
        load(nodes, others=others)


def test_deep_nodes_load_and_deep_json_is_refused(load, tmp_path):
    chain = [node(children=[i + 1], translation=[1, 0, 0]) for i in range(2000)]
    assert load([*chain, node({"collider": box()})]).positions[0, 0] == 2000
    (path := tmp_path / "b.gltf").write_text("[" * 100_000)
    with pytest.raises(pc.InvalidFileError, match="nested too deeply"):
        pc.load(path)
