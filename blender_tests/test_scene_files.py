"""Scene files out of Blender and into it, and recordings as glTF."""

import math
from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Quaternion
from stage import assign, bake, body, describe_file, empty, floor, joint, key, playback, read

import physcore as pc
from physcore_blender.features import scene_export as exporting
from physcore_blender.features.scene_import import scene as importing
from physcore_blender.worker import run

EXAMPLES = Path(__file__).parents[1] / "examples_blend"
KEPT = Path(__file__).parents[1] / "physcore" / "tests" / "files"
BALL, CUBE = pc.Sphere(0.5), pc.Box((1, 1, 1))
SLANTED = (1, 2, 0.5)


def export(path):
    assert bpy.ops.physcore.export_scene(filepath=str(path)) == {"FINISHED"}
    return pc.load(path)


def busy_scene(scene):
    floor()
    crate, ball = body("Crâte", (0, 0, 1.5), collision_shape="BOX"), body("Ball", (0.3, 0, 5), "uv_sphere")
    assign(
        body("Egg", (4, 0, 2), "ico_sphere", collision_shape="SPHERE"), scale=(1, 0.5, 0.7), rotation_euler=(1, 2, 3)
    )
    body("Monkey", (-4, 0, 2), "monkey", collision_shape="MESH")
    key(body("Pusher", (0, -5, 1), type="PASSIVE", kinematic=True), "location", {1: (0, -5, 1), 25: (0, 0, 1)})
    thrown = body("Thrown", (8, 0, 3))
    key(thrown, "location", {1: (8, 0, 3), 10: (6, 0, 4)})
    key(thrown, "rigid_body.kinematic", {1: True, 8: False})
    key(crate, "rigid_body.friction", {1: 0.1, 20: 0.9})
    key(joint(crate, ball, (0, 0, 3), "HINGE"), "rigid_body_constraint.enabled", {1: True, 15: False})
    bpy.ops.object.effector_add(type="WIND", rotation=(1, 0, 0))
    key(bpy.context.object, "field.strength", {1: 0, 25: 90})
    assign(empty("Pool", location=(4, 0, 1)).physcore.area, use=True, use_damping=True)


@pytest.mark.parametrize("name", ["busy", "keyed speed", "car", "ragdoll", "marble_run"])
def test_an_exported_scene_simulates_to_the_bits_of_its_bake(name, scene, tmp_path, monkeypatch):
    if name in ("busy", "keyed speed"):
        busy_scene(scene)
        key(scene, "rigidbody_world.time_scale", {1: 0.9, 25: 0.2 if name == "keyed speed" else 0.9})
    else:
        bpy.ops.wm.open_mainfile(filepath=str(EXAMPLES / f"{name}.blend"))
        bpy.context.scene.frame_end = 30
    frames, step_frame = [], run.step_frame

    def step_and_watch(world, *given):
        step_frame(world, *given)
        frames.append((world.positions, world.rotations))

    monkeypatch.setattr(run, "step_frame", step_and_watch)
    bake()
    before = describe_file()
    recording = export(tmp_path / "ma scène.toml").simulate()
    assert describe_file() == before
    assert recording.positions[1:].tobytes() == np.array([positions for positions, _ in frames]).tobytes()
    assert np.array_equal(np.abs(recording.rotations[-1]), np.abs(frames[-1][1]))


def imported(world, tmp_path):
    pc.save(world, tmp_path / "scene.toml")
    return importing.import_scene(bpy.context, str(tmp_path / "scene.toml"))[1]


def assert_moves_alike(world, tolerance):
    """The scene in Blender, and the world that it was imported from."""
    reading = read()
    theirs, ours = world.simulate(), reading.world.simulate(reading.frames, reading.rates)
    assert ours.times == pytest.approx(theirs.times, rel=1e-5)
    for index, name in enumerate(theirs.names):
        other = ours.names.index(name)
        assert ours.positions[:, other] == pytest.approx(theirs.positions[:, index], abs=tolerance), name
        cosines = np.abs((ours.rotations[:, other] * theirs.rotations[:, index]).sum(axis=1))
        assert cosines.min() > math.cos(tolerance * 2), name


def one_second(**options):
    world = pc.World(**options)
    world.frames, world.fps = 30, 30
    return world


def test_bodies_come_in_with_their_shapes_and_settings(tmp_path):
    world, rng = one_second(gravity=(0.5, 0, -9)), np.random.default_rng(0)
    world.add_body(pc.Plane(), kind="static", restitution=1, surface_velocity=(0, 1, 0), name="floor")
    dumbbell = pc.Compound([pc.Part(pc.Compound([pc.Part(CUBE, (0, 1, 0))]), (0, 0, 0), (1, 0, 0, 1)), CUBE])
    shapes = [pc.Box((1, 2, 1), (0.2, 0, 0)), BALL, pc.Capsule(0.3, 1), pc.Cylinder(0.5, 1), pc.Cone(0.5, 1), dumbbell]
    shapes += [pc.ConvexHull(rng.normal(size=(9, 3)) / 3), pc.TriangleMesh(*CUBE.surface())]
    for i, shape in enumerate(shapes):
        world.add_body(shape, position=(4 * i, 0, 1.5), friction=0.3, name=f"shape {i}")
    special = {
        "bouncy": {"restitution": 0.6, "rolling_resistance": 0.1},
        "thrown": {"linear_velocity": (0, 1, 5), "angular_velocity": (1, 2, 3), "center_of_mass": (0.1, 0, 0)},
        "damped": {"linear_damping": 2, "angular_damping": 1, "angular_velocity": (0, 0, 5), "mass": 9e-4},
        "locked": {"lock_position": (True, False, False), "lock_rotation": True},
        "asleep": {"asleep": True},
        "late": {"release_time": 0.5},
        "ghost": {"layers": 2, "mask": 2},
        "gliding": {"kind": "kinematic", "linear_velocity": (0, 1, 0), "angular_velocity": (0, 0, 9)},
    }
    for i, (name, keywords) in enumerate(special.items()):
        world.add_body(BALL, position=(4 * i, 8, 2), name=name, **keywords)
    carried = world.add_body(CUBE, kind="kinematic", name="carried")
    carried.follow([0, 0.8], [(0, 16, 5), (3, 16, 6)], [(1, 0, 0, 0), (0.2, 1, 0, 0)])
    world.animate(carried, "kind", [0, 0.5], ["kinematic", "dynamic"])
    sheet = world.add_body(
        pc.TriangleMesh(*pc.Plane().surface()).scaled(0.1), position=(9, 16, 1), kind="kinematic", name="sheet"
    )
    sheet.deform([0.2, 0.6, 2], [sheet.shape.vertices + np.array([0, 0, z]) for z in (0, 0.5, 1)])
    world.add_body(CUBE, position=(9, 16, 1.5), name="lifted")
    world.animate(world, "gravity", [0.5, 1], [(0.5, 0, -9), (0, 0, -5)])
    assert imported(world, tmp_path) == []
    assert_moves_alike(world, 0.01)


JOINTS = {
    "fixed": pc.FixedJoint,
    "breaking": lambda a, b: pc.FixedJoint(a, b, break_force=3000, break_torque=3000),
    "ball": lambda a, b: pc.BallJoint(a, b, anchor=(0, 0.5, 1)),
    "hinge": lambda a, b: pc.HingeJoint(a, b, anchor=(0, 0, 0), axis=SLANTED, limits=(-0.2, 0.6)),
    "driven": lambda a, b: pc.HingeJoint(a, b, axis=SLANTED, motor=pc.Motor(speed=2, max_force=400)),
    "sprung": lambda a, b: pc.HingeJoint(
        a, b, anchor=(0, 0, 0), axis=SLANTED, limits=(-0.1, 0.5), spring=pc.Spring(9e3, 50)
    ),
    "slider": lambda a, b: pc.SliderJoint(a, b, axis=SLANTED, limits=(-0.5, 2)),
    "winch": lambda a, b: pc.SliderJoint(a, b, axis=SLANTED, motor=pc.Motor(speed=1)),
    "piston": lambda a, b: pc.PistonJoint(a, b, anchor=(0, 0, 0), axis=SLANTED, limits=(-0.4, 1), twist=(-0.1, 0.3)),
    "generic": lambda a, b: pc.GenericJoint(
        a, b, z=(-0.3, 1), turn_y=pc.Axis((-0.5, 1), motor=pc.Motor(speed=-1, max_force=900))
    ),
    "motor": lambda a, b: pc.MotorJoint(a, b, axis=SLANTED, linear=pc.Motor(speed=1), angular=pc.Motor(speed=2)),
}


@pytest.mark.parametrize("kind", JOINTS)
def test_a_joint_comes_in_as_constraints(kind, tmp_path):
    world = one_second()
    added = world.add_joint(JOINTS[kind](None, world.add_body(CUBE, position=(2, 0, 0), name="arm")))
    if kind == "driven":
        world.animate(added, "motor", [0, 0.5], [added.motor, None])
    assert imported(world, tmp_path) == []
    assert_moves_alike(world, 0.08 if kind == "breaking" else 0.01)


@pytest.mark.parametrize("keywords", [{}, {"rope": True}, {"compliance": 1e-4, "damping": 100}], ids=str)
def test_a_distance_joint_comes_in_as_links(keywords, tmp_path):
    world = one_second()
    bob = world.add_body(BALL, position=(2, 0, -1), name="bob")
    world.add_joint(pc.DistanceJoint(None, bob, anchor_a=(0, 0, 0), **keywords))
    [warning] = imported(world, tmp_path)
    assert "two light links" in warning
    assert_moves_alike(world, 0.05)


@pytest.mark.parametrize(
    "thing",
    [
        lambda: pc.Wind(5, axis=SLANTED, drag=0.5, falloff=1, spread="cone", max_radius=3),
        lambda: pc.Radial(-5, min_distance=0.5, falloff=2, max_distance=9),
        lambda: pc.Vortex(2, from_center=True),
        lambda: pc.Magnetic(0.5, circular=True),
        lambda: pc.Harmonic(8, rest_length=1, drag=0.4),
        lambda: pc.Drag(1, quadratic=0.5),
        lambda: pc.Turbulence(5, size=3, frequency=0, seed=9),
        lambda: pc.Area(pc.Sphere(4), gravity=(0, 2, 0), attraction=3, linear_damping=1, angular_damping=0),
    ],
)
def test_fields_and_areas_act_as_they_did(thing, tmp_path):
    world, made = one_second(gravity=(0, 0, -1)), thing()
    world.fps = [30] * 10 + [60]
    world.add_body(BALL, position=(2, 1, 0.5), mass=1, name="ball")
    world.add_area(made) if isinstance(made, pc.Area) else world.add_field(made)
    world.animate(made, "position", [0, 1], [(0, 0, 0), (0.5, 0, 0)])
    assert imported(world, tmp_path) == []
    assert_moves_alike(world, 0.005)


def test_a_machine_comes_in_whole(tmp_path):
    world = one_second()
    wheel = world.add_body(mass=2, inertia=[(1, 0.1, 0), (0.1, 2, 0), (0, 0, 2)], name="wheel")
    rack, weight = world.add_bodies(CUBE, positions=[(3, 0, 0), (6, 0, 0)], masses=(9, 1), names=["rack", "weight"])
    frames = {"frame_a": pc.Frame(), "frame_b": pc.Frame(rotation=(0.9, 0.3, 0, 0))}
    axle = world.add_joint(pc.HingeJoint(None, wheel, limits=(-2, 2), friction=3, **frames))
    rail = world.add_joint(pc.SliderJoint(None, rack, axis=(0, 0, 1)))
    world.add_joint(pc.GearJoint(axle, rail, ratio=0.5))
    world.add_joint(pc.PulleyJoint(rack, weight, pulley_a=(3, 0, 5), pulley_b=(6, 0, 5), ratio=2, friction=1))
    assert not imported(world, tmp_path)
    assert_moves_alike(world, 0.02)
    assert axle.angle == pytest.approx(-2, abs=0.01)


def test_an_exception_keeps_two_bodies_apart(tmp_path):
    world = one_second()
    world.set_collision(
        world.add_body(CUBE, kind="static", name="a"), world.add_body(CUBE, position=(0, 0, 2), name="b"), False
    )
    assert imported(world, tmp_path) == []
    assert_moves_alike(world, 1e-3)


def test_what_blender_cannot_say_is_named_and_the_rest_bakes():
    _, warnings = importing.import_scene(bpy.context, str(KEPT / "scene-1.toml"))
    for words in ("gravity scale", "of it: odd", "for each kilogram", "friction_rule", "with a target"):
        assert words in "\n".join(warnings)
    bake()


def test_a_scene_with_work_in_it_is_left_alone(scene, tmp_path):
    crate = body("Crate", (0, 0, 5))
    export(tmp_path / "scene.toml")
    assert bpy.ops.physcore.import_scene(filepath=str(tmp_path / "scene.toml")) == {"FINISHED"}
    assert (list(scene.objects), list(scene.rigidbody_world.collection.objects)) == ([crate], [crate])
    assert bpy.context.scene != scene
    bake()
    [twin] = bpy.context.scene.objects
    assert playback(twin)[-1, 2, 3] == pytest.approx(5 - 9.81 / 2, abs=0.03)


def test_a_bad_file_changes_nothing(tmp_path):
    (tmp_path / "bad.toml").write_text("[[bodies]]\nshap = 1")
    body("Crate")
    before = describe_file()
    with pytest.raises(RuntimeError, match=r"line 2.*did you mean 'shape'"):
        bpy.ops.physcore.import_scene(filepath=str(tmp_path / "bad.toml"))
    with pytest.raises(RuntimeError, match="there is no folder"):
        export(tmp_path / "no" / "scene.toml")
    assert (describe_file(), len(bpy.data.scenes)) == (before, 1)


def test_blender_imports_a_recording_as_gltf_with_the_right_poses(scene, tmp_path):
    world = pc.World()
    world.add_body(pc.Box((9, 9, 1)), position=(0, 0, -0.5), kind="static", name="sol é")
    spinner = world.add_body(
        pc.Box((1, 2, 0.5), (0.2, 0, 0)), position=(1, 2, 3), angular_velocity=(3, 9, 5), name="spinner"
    )
    brief = world.add_body(pc.Cone(0.3, 1), position=(-3, 0, 3), name="brief")
    sheet = world.add_body(pc.TriangleMesh(*pc.Plane().surface()), position=(0, 0, -9), kind="kinematic", name="sheet")
    sheet.deform([0, 1], [sheet.shape.vertices, sheet.shape.vertices + np.array([0, 1, 2])])
    recording = world.simulate(24, 24, progress=lambda done, _: done == 10 and world.remove_body(brief))
    recording.save(tmp_path / "a.glb")
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))

    for frame in range(25):
        scene.frame_set(frame)
        for index, name in enumerate(recording.names):
            position, rotation, scale = bpy.data.objects[name].matrix_world.decompose()
            if name == "brief" and frame > 10:
                assert scale.length == 0
                continue
            assert position[:] == pytest.approx(recording.positions[frame, index], abs=1e-5)
            assert abs(rotation.dot(Quaternion(recording.rotations[frame, index]))) == pytest.approx(1, abs=1e-6)
    scene.frame_set(12)
    for name, expected in (
        ("spinner", spinner.shape.surface()[0]),
        ("sheet", sheet.shape.vertices + np.array([0, 0.5, 1])),
    ):
        shown = np.array(
            [v.co for v in bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices]
        )
        assert np.unique(shown.round(4), axis=0) == pytest.approx(np.unique(expected, axis=0), abs=1e-3)


def test_a_scene_with_only_a_keyed_lens_keeps_its_frames(scene, tmp_path):
    bpy.ops.object.camera_add()
    key(bpy.context.object.data, "lens", {1: 20, 25: 50})
    imported(one_second(), tmp_path)
    assert (scene.render.fps, scene.frame_end, bpy.context.scene.render.fps) == (24, 25, 30)


def test_a_plane_is_solid_behind_and_keyed_losses_are_named(tmp_path):
    world = one_second()
    world.add_body(pc.Plane(), kind="static")
    world.animate(world.add_body(BALL, position=(0, 0, -0.2), name="sunken"), "gravity_scale", [5, 6], [1, 0])
    world.animate(world.add_body(BALL, position=(5, 0, 2), name="caught"), "kind", [0, 5], ["dynamic", "kinematic"])
    assert [warning.split(": ")[1] for warning in imported(world, tmp_path)] == ["sunken", "caught"]
    bake()
    assert playback(bpy.data.objects["sunken"])[-1, 2, 3] == pytest.approx(0.5, abs=0.01)


def test_a_scene_comes_back_from_gltf_physics_with_its_motion_meshes_and_colors(scene, tmp_path):
    floor()
    monkey = assign(body("Monkey", (0, 0, 3), "monkey", collision_shape="BOX"), scale=(-1, 2, 1))
    monkey.data.materials.append(assign(bpy.data.materials.new("Red"), diffuse_color=(0.5, 0.1, 0, 1)))
    for node in getattr(monkey.active_material.node_tree, "nodes", ()):
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value = (0.5, 0.1, 0, 1)
    joint(body("Post", (4, 0, 5), type="PASSIVE"), body("Bob", (7, 0, 5)), (4, 0, 5), "POINT")
    bpy.ops.object.effector_add(type="FORCE")
    bpy.context.object.field.strength = 1e-6
    bpy.context.view_layer.update()
    points = np.array([monkey.matrix_world @ vertex.co for vertex in monkey.data.vertices])
    before, reading = describe_file(), read()
    warnings = exporting.export_scene(bpy.context, path := str(tmp_path / "scène.glb"), has_visuals=True)
    assert describe_file() == before
    assert any("Force fields are left out" in line for line in warnings)
    assert bpy.ops.physcore.export_gltf(filepath=path) == {"FINISHED"}

    bpy.data.batch_remove(list(scene.objects))
    assert bpy.ops.physcore.import_gltf(filepath=path) == {"FINISHED"}
    reading.world.frames, reading.world.fps = reading.frames, reading.rates
    shown = bpy.data.objects["Monkey Visual"]
    found = np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])
    assert np.abs(found[:, None] - points).max(axis=2).min(axis=0).max() < 1e-5
    assert shown.active_material.diffuse_color[:3] == pytest.approx((0.5, 0.1, 0), abs=1e-3)
    assert shown.parent.hide_render
    assert_moves_alike(reading.world, 0.005)
