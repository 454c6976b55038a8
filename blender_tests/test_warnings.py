import bpy
import pytest
from stage import assign, body, drive, empty, floor, key, read


def warnings():
    body("Plain", (9, 9, 9))
    return read().warnings


def test_a_plain_scene_has_none():
    floor()
    key(body("Animated", kinematic=True), "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    body("Ball", collision_shape="SPHERE", use_deactivation=True, use_margin=True)
    assert warnings() == []


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"collision_shape": "CAPSULE"}, "Capsule"),
        ({"collision_shape": "MESH"}, "Active Mesh"),
        ({"collision_shape": "COMPOUND"}, "Compounds"),
        ({"type": "PASSIVE", "collision_shape": "MESH", "use_deform": True}, "Deforming"),
        ({"use_deactivation": True, "use_start_deactivated": True}, "Start Deactivated"),
        ({"collision_collections": [i == 1 for i in range(20)]}, "Collision collections"),
        ({"restitution": 2}, "Bounciness"),
    ],
)
def test_an_unsupported_setting_is_named(settings, cause):
    body("Culprit", **settings)
    [warning] = warnings()
    assert cause in warning
    assert warning.endswith(": Culprit")


def joint():
    empty("Culprit")
    bpy.ops.rigidbody.constraint_add()


def wind():
    bpy.ops.object.effector_add(type="WIND")
    bpy.context.object.name = "Culprit"


def outside():
    culprit = body("Culprit")
    bpy.context.scene.rigidbody_world.collection.objects.unlink(culprit)


def linked():
    culprit = body("Culprit")
    library = bpy.path.abspath(bpy.app.tempdir + "library.blend")
    bpy.data.libraries.write(library, {culprit})
    bpy.data.objects.remove(culprit)
    with bpy.data.libraries.load(library, link=True) as (_, wanted):
        wanted.objects = ["Culprit"]
    bpy.context.scene.rigidbody_world.collection.objects.link(wanted.objects[0])


def bent_then_subdivided():
    culprit = body("Culprit")
    culprit.modifiers.new("Bend", "SIMPLE_DEFORM")
    culprit.modifiers.new("Smooth", "SUBSURF")


def no_mesh():
    body("Culprit").data.clear_geometry()


def growing_parent():
    parent = empty("Parent")
    key(parent, "scale", {1: (1, 1, 1), 9: (2, 2, 2)})
    body("Culprit", kinematic=True).parent = parent


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (joint, "constraints"),
        (wind, "Force fields"),
        (outside, "outside the rigid body world"),
        (linked, "Linked"),
        (bent_then_subdivided, "taken as Final"),
        (growing_parent, "scale is animated"),
        (lambda: key(body("Culprit"), "rigid_body.kinematic", {1: True, 5: False}), "Keyed or driven"),
        (lambda: drive(body("Culprit"), "rigid_body.mass", -1, "frame"), "Keyed or driven"),
        (lambda: key(assign(bpy.context.scene, name="Culprit"), "gravity", {1: (0, 0, 1)}), "gravity"),
        (lambda: assign(body("Culprit", kinematic=True), parent=body("Parent")), "simulated parent"),
        (lambda: assign(body("Culprit"), rotation_euler=(0.7, 0, 0), parent=empty("P", scale=(1, 1, 3))), "Shear"),
        (lambda: assign(body("Culprit"), scale=(1, 0, 0)), "Left out"),
        (no_mesh, "Left out"),
    ],
)
def test_an_unsupported_setup_is_named(build, cause):
    build()
    [warning] = warnings()
    assert cause in warning
    assert warning.endswith(": Culprit")


def test_collision_collections_that_keep_nothing_apart_are_no_matter():
    body("Both", collision_collections=[i < 2 for i in range(20)])
    assert warnings() == []


def test_many_objects_share_one_line():
    for i in range(8):
        body(f"Can{i}", collision_shape="CYLINDER")
    [warning] = warnings()
    assert warning.endswith(": Can0, Can1, Can2, Can3, Can4 and 3 more")
