"""Each check on a scene that has its fault, on near misses that do not, and after its fix."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from stage import assign, bake, body, clear, describe_file, empty, floor, joint, key, lowest_point, matrix

from physcore.tests import meshes

EXAMPLES = sorted((Path(__file__).parents[1] / "examples_blend").glob("*.blend"))


def check():
    assert bpy.ops.physcore.check() == {"FINISHED"}
    return list(bpy.context.window_manager.physcore.problems)


def fix(index=0):
    assert bpy.ops.physcore.fix_problem(index=index) == {"FINISHED"}


def shaped(name, geometry, location=(0, 0, 0), **settings):
    obj = body(name, location, **{"type": "PASSIVE", "collision_shape": "CONVEX_HULL", **settings})
    obj.data.clear_geometry()
    obj.data.from_pydata(geometry[0].tolist(), [], geometry[1].tolist())
    return obj


def marble(location, radius=0.1, name="Marble", **settings):
    return assign(body(name, location, "uv_sphere", collision_shape="SPHERE", **settings), scale=(radius,) * 3)


def overlapped():
    return body("A", (0, 0, 1)), body("B", (1.5, 0, 1.5))


def sunk_in_the_floor():
    return floor(), body("Cube", (0, 0, 0.7))


def bowl():
    marble((0, 0, 5))
    return (shaped("Bowl", meshes.bowl()),)


def loose_cup():
    marble((0, 0, 5))
    return (shaped("Cup", meshes.cup(), type="ACTIVE"),)


def funnel():
    marble((9, 0, 5))
    return (shaped("Funnel", meshes.lathe([(0.2, 0), (2, 1)])),)


def open_box():
    marble((0, 0, 5))
    vertices, triangles = meshes.cube(2)
    return (shaped("Crate", (vertices, triangles[vertices[triangles, 2].min(axis=1) < 0.9])),)


def one_body():
    return (joint(body("A"), None, (2, 0, 0)), body("B", (4, 0, 0)))[:1]


def no_bodies():
    body("A"), body("B", (4, 0, 0))
    return (joint(None, None, (2, 0, 0)),)


def plain_mesh():
    bpy.ops.mesh.primitive_cube_add(location=(4, 0, 0))
    wall = bpy.context.object
    return (joint(body("A"), wall),)


def keyed_passive():
    paddle = body("Paddle", type="PASSIVE")
    key(paddle, "rotation_euler", {10: (0, 0, 0), 20: (0, 0, 1)})
    return (paddle,)


def carried_passive():
    paddle = assign(body("Paddle", type="PASSIVE"), parent=empty("Arm"))
    key(paddle.parent, "location", {1: (0, 0, 0), 20: (0, 0, 1)})
    return (paddle,)


def bouncy_ball():
    floor()
    return (marble((0, 0, 3), restitution=0.8),)


def trampoline():
    marble((0, 0, 3))
    return (floor(restitution=0.9),)


def body_outside():
    stray = body("Stray")
    bpy.context.scene.rigidbody_world.collection.objects.unlink(stray)
    return (stray,)


def joint_outside():
    stray = joint(body("A"), body("B", (3, 0, 0)))
    bpy.context.scene.rigidbody_world.constraints.objects.unlink(stray)
    return (stray,)


FAULTS = {
    overlapped: "OVERLAP", sunk_in_the_floor: "OVERLAP",
    bowl: "CONTAINER", loose_cup: "CONTAINER", funnel: "CONTAINER", open_box: "CONTAINER",
    one_body: "JOINT", no_bodies: "JOINT", plain_mesh: "JOINT",
    keyed_passive: "ANIMATED", carried_passive: "ANIMATED",
    bouncy_ball: "BOUNCE", trampoline: "BOUNCE",
    body_outside: "OUTSIDE", joint_outside: "OUTSIDE",
}  # fmt: skip


@pytest.mark.parametrize("build", FAULTS)
def test_a_fault_is_named_selected_and_fixed(build):
    culprits = build()
    bpy.context.scene.frame_set(3)
    before = describe_file()
    [problem] = check()
    assert describe_file() == before
    assert problem.topic == FAULTS[build]
    assert all(f"'{obj.name}'" in problem.text for obj in culprits)
    bpy.ops.physcore.select_problem(index=0)
    assert set(bpy.context.selected_objects) == set(culprits)
    fix()
    assert check() == []


def touching():
    floor(), body("Lower", (0, 0, 1)), body("Upper", (0, 0, 3))


def overlapped_but_never_colliding():
    joint(*overlapped())
    body("Ghost", (0, 0, 1), collision_collections=[i == 5 for i in range(20)])
    body("Wall", (9, 0, 0), type="PASSIVE"), body("Other wall", (9, 1, 0), type="PASSIVE")


def concave_but_no_container():
    body("Suzanne", (0, 0, 2), "monkey"), marble((0, 0, 5)), floor(collision_shape="CONVEX_HULL")
    body("Dome", (5, 0, 2), "uv_sphere", "PASSIVE", collision_shape="CONVEX_HULL")
    shaped("Upturned", meshes.cup(), (9, 0, 2)).rotation_euler.x = np.pi


def nothing_fits_in_it():
    shaped("Cup", meshes.cup()), body("Crate", (0, 0, 5))


def switched_off_joint():
    joint(body("A"), None, enabled=False)


def keys_that_move_nothing():
    key(body("Wall", type="PASSIVE"), "location", {1: (1, 2, 3), 20: (1, 2, 3)})
    key(body("Lamp", (9, 0, 0), type="PASSIVE"), "color", {1: (1, 0, 0, 1), 20: (0, 0, 1, 1)})
    key(body("Paddle", (19, 0, 0), type="PASSIVE", kinematic=True), "location", {1: (19, 0, 0), 20: (9, 9, 9)})


def billiards():
    floor(), marble((0, 0, 0.1), restitution=0.9), marble((1, 0, 0.1), name="Other", restitution=0.9)


CLEAN = [
    touching, overlapped_but_never_colliding, concave_but_no_container, nothing_fits_in_it, switched_off_joint,
    keys_that_move_nothing, billiards, lambda: None,
]  # fmt: skip


@pytest.mark.parametrize("build", CLEAN)
def test_a_clean_scene_has_no_rows(build):
    build()
    assert [problem.text for problem in check()] == []


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_the_examples_are_clean(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    assert [problem.text for problem in check()] == []


def test_a_closed_room_is_a_container_and_holds_its_marble_once_fixed():
    assign(body("Room", type="PASSIVE", collision_shape="CONVEX_HULL"), scale=(2, 2, 2))
    ball = marble((0, 0, 0))
    assert [problem.topic for problem in check()] == ["CONTAINER", "OVERLAP"]
    fix()
    bake()
    assert lowest_point(ball) == pytest.approx(-2, abs=0.01)


@pytest.mark.parametrize("is_baked", [False, True])
def test_moving_apart_lifts_a_stack_by_no_more_than_it_must_and_leaves_the_rest(is_baked):
    floor()
    lower, upper, bystander = body("Lower", (0, 0, 0.6)), body("Upper", (0, 0, 2.6)), body("Bystander", (5, 0, 4))
    if is_baked:
        bake()
        bpy.context.scene.frame_set(20)
    assert "400 mm" in check()[0].text
    fix()
    if is_baked:
        clear()
    assert matrix(lower, 1)[:3, 3] == pytest.approx([0, 0, 1], abs=0.02)
    assert matrix(upper, 1)[:3, 3] == pytest.approx([0, 0, 3], abs=0.02)
    assert bystander.location[:] == (5, 0, 4)


def test_a_body_half_through_a_floor_is_lifted_and_one_that_grazes_a_ceiling_is_lowered():
    floor(), assign(floor(), name="Ceiling", location=(0, 0, 9))
    sunk, high = body("Sunk", (0, 0, -0.01)), body("High", (5, 0, 8.2))
    assert "by 990 mm" in check()[0].text
    fix()
    assert (sunk.location.z, high.location.z) == pytest.approx((1, 8), abs=0.02)
    sunk.location, sunk.scale = (0, 0, 0.5), (3, 3, 3)
    assert "by 2.50 m" in check()[0].text


def test_the_fix_for_a_ball_makes_it_bounce_as_asked(scene):
    (ball,) = bouncy_ball()
    scene.frame_end = 45
    check(), fix(), bake()
    assert max(matrix(ball, frame)[2, 3] for frame in range(22, 45)) - 0.1 == pytest.approx(2.9 * 0.8**2, rel=0.03)


def test_a_fix_that_would_have_to_change_a_linked_object_says_so(scene, tmp_path):
    bpy.data.libraries.write(str(tmp_path / "set.blend"), {floor()})
    bpy.data.objects.remove(bpy.data.objects["Floor"])
    with bpy.data.libraries.load(str(tmp_path / "set.blend"), link=True) as (_, linked):
        linked.objects = ["Floor"]
    scene.rigidbody_world.collection.objects.link(linked.objects[0])
    marble((0, 0, 3), restitution=0.8)
    assert [problem.topic for problem in check()] == ["BOUNCE"]
    with pytest.raises(RuntimeError, match="'Floor' is linked"):
        fix()


def test_many_of_one_fault_share_a_last_row(scene):
    strays = [body(f"Stray {x}", (3 * x, 0, 0)) for x in range(9)]
    for stray in strays:
        scene.rigidbody_world.collection.objects.unlink(stray)
    assert [problem.text.endswith("; and 5 more") for problem in check()] == [False] * 3 + [True]
    bpy.data.objects.remove(strays.pop())
    fix(3)
    assert set(scene.rigidbody_world.collection.objects) == set(strays[3:])


def test_a_row_that_is_not_there_is_refused():
    check()
    with pytest.raises(RuntimeError, match="Run Check first"):
        fix(2)
