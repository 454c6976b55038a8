import bpy
import pytest
from stage import assign, body, empty, floor, key, read


def warnings():
    body("Plain", (9, 9, 9))
    return read().warnings


def test_a_plain_scene_has_none():
    floor()
    key(body("Animated", kinematic=True), "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    body("Ball", collision_shape="SPHERE", use_deactivation=True, use_margin=True)
    assert warnings() == []


def joint():
    empty("Culprit")
    bpy.ops.rigidbody.constraint_add()


def joint_outside():
    joint()
    bpy.context.scene.rigidbody_world.constraints.objects.unlink(bpy.context.object)


def moving_part():
    part = assign(body("Part"), parent=body("Culprit", collision_shape="COMPOUND"))
    key(part, "location", {1: (0, 0, 0), 9: (1, 0, 0)})


def growing_mesh():
    culprit = body("Culprit", type="PASSIVE", collision_shape="MESH", use_deform=True, mesh_source="FINAL")
    culprit.modifiers.new("Row", "ARRAY")
    key(culprit, 'modifiers["Row"].count', {1: 1, 9: 3})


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
    body("Skin").modifiers.new("Wrap", "SHRINKWRAP").target = culprit


def no_mesh():
    body("Culprit").data.clear_geometry()


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (joint, "two different rigid bodies"),
        (joint_outside, "Constraints collection"),
        (lambda: body("Culprit", collision_shape="COMPOUND"), "no children"),
        (outside, "outside the rigid body world"),
        (linked, "Linked"),
        (bent_then_subdivided, "taken as Final"),
        (moving_part, "starting place"),
        (growing_mesh, "number of vertices"),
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


def test_many_objects_share_one_line():
    for i in range(8):
        body(f"Can{i}", collision_shape="COMPOUND")
    [warning] = warnings()
    assert warning.endswith(": Can0, Can1, Can2, Can3, Can4 and 3 more")
