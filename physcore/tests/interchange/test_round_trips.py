"""A world that is saved as glTF or USD, and loaded again."""

import math

import numpy as np
import pytest
from pxr import Usd, UsdGeom, UsdPhysics

import physcore as pc
from physcore.cli import main

from ..everything import every_shape
from ..kit import CUBE, about, center, matrix, run, space

SUFFIXES = pytest.mark.parametrize("suffix", [".glb", ".gltf", ".usda", ".usdz"])
BOTH = pytest.mark.parametrize("suffix", [".glb", ".usd"])


def again(world, path):
    pc.save(world, path)
    return pc.load(path)


def extents(body, directions):
    return ((body.shape.surface()[0] @ matrix(body.rotation).T + body.position) @ directions.T).max(axis=0)


@SUFFIXES
def test_every_shape_keeps_its_surface_mass_and_motion(suffix, tmp_path):
    rng, world = (
        np.random.default_rng(0),
        pc.World(gravity=(1, 2, -3), timestep=0.01, settings=pc.Settings(quality="high")),
    )
    for i, shape in enumerate([*every_shape(rng), None]):
        world.add_body(
            shape,
            position=np.add(rng.normal(size=3), (9 * i, 0, 0)),
            rotation=rng.normal(size=4),
            mass=rng.uniform(1, 9),
            center_of_mass=rng.normal(0, 0.1, 3) if i % 3 == 0 else None,
            linear_velocity=rng.normal(size=3),
            angular_velocity=rng.normal(size=3),
            linear_damping=rng.random(),
            gravity_scale=rng.random(),
            name=[None, "twin", "twin", "Würfel / 1"][i % 4],
        )
    world.add_body(pc.Plane((1, 0, 2), (0, 0, -90)), kind="static", rotation=about((0, 0, 1), 1), position=(0, 0, -50))
    world.add_body(every_shape(rng)[-1], kind="static", position=(0, 30, 0))
    copy, directions = again(world, tmp_path / f"a{suffix}"), rng.normal(size=(40, 3))
    assert (copy.settings, copy.timestep) == (world.settings, world.timestep)
    for each in world, copy:
        run(each, 0.5)
    for one, other in zip(world.bodies, copy.bodies, strict=True):
        assert (other.name, other.kind) == (one.name, one.kind)
        assert other.position == pytest.approx(one.position, abs=1e-4)
        assert matrix(other.rotation) == pytest.approx(matrix(one.rotation), abs=1e-4)
        if one.kind == "dynamic":
            assert (other.mass, *center(other)) == pytest.approx((one.mass, *center(one)), abs=1e-4)
            assert other.inertia == pytest.approx(one.inertia, abs=1e-5 * one.inertia.trace())
        if not isinstance(one.shape, pc.Plane | pc.Shapeless):
            assert extents(other, directions) == pytest.approx(extents(one, directions), abs=2e-3)
    hits = [each.ray_cast((5, 70, 0), (0, 0, -1)) for each in (world, copy)]
    assert hits[1].distance == pytest.approx(hits[0].distance)


def joints_between(a, b, rng):
    axis, servo, anchor = rng.normal(size=3), pc.Motor(target=0.3, speed=1, max_force=900), (0.2, 0.1, 0)
    drive = pc.Spring(30, 4, 0.2, speed=0.5, max_force=8)
    return [
        pc.FixedJoint(a, b, break_force=3),
        pc.HingeJoint(a, b, axis=axis, anchor=anchor, limits=(-0.2, 0.4), spring=drive, friction=0.1, name="knee"),
        pc.HingeJoint(None, b, axis=axis, anchor=anchor, motor=pc.Motor(speed=3, max_force=5)),
        pc.SliderJoint(b, None, axis=axis, limits=(-math.inf, 0.1), spring=drive),
        pc.PistonJoint(a, b, axis=axis, limits=(0, 0.1), twist=pc.Axis((-1, 1), motor=servo)),
        pc.BallJoint(a, b, anchor=anchor),
        pc.BallJoint(a, b, anchor=anchor, axis=axis, cone=0.3, twist=(-0.1, 0.2)),
        pc.GenericJoint(a, b, rotation=rng.normal(size=4), y=(0.1, 0.1), x="free", turn_z=(-0.3, 0.1)),
        pc.DistanceJoint(a, b, anchor_a=anchor),
        pc.DistanceJoint(a, b, length=1.1, rope=True, min_length=0.9),
        pc.DistanceJoint(a, b, length=0.7, compliance=0.01, damping=2),
        pc.MotorJoint(a, b, axis=axis, linear=pc.Motor(speed=1, max_force=2)),
    ]


@BOTH
@pytest.mark.parametrize("which", range(12))
def test_every_joint_moves_as_it_did(suffix, which, tmp_path):
    rng, world = np.random.default_rng(which), pc.World()
    a, b = world.add_bodies(
        pc.Box((0.3, 0.2, 0.4), center=(0, 0.1, 0)),
        positions=[(0, 0, 0), (1, 0, 0)],
        rotations=rng.normal(size=(2, 4)),
        linear_velocities=rng.normal(size=(2, 3)),
        angular_velocities=rng.normal(size=(2, 3)),
        mass=2,
    )
    joint = world.add_joint(joints_between(a, b, rng)[which])
    copy = again(world, tmp_path / f"a{suffix}")
    assert [(each.name, each.collide) for each in copy.joints] == [(joint.name, joint.collide)]
    assert copy.simulate(24).positions == pytest.approx(world.simulate(24).positions, abs=1e-3)
    assert matrix(copy.rotations) == pytest.approx(matrix(world.rotations), abs=3e-3)


@BOTH
def test_materials_filters_tracks_and_colors(suffix, tmp_path):
    world = pc.World(gravity=(3, 0, -9))
    floor = world.add_body(pc.Box((99, 99, 1)), position=(0, 0, -1), kind="static", layers=6, restitution=0.5)
    parts = [pc.Part(CUBE, (0, 0, -1), mask=1), pc.Part(CUBE, friction=0.9, friction_rule="minimum")]
    world.add_body(pc.Compound(parts), friction=0.1, lock_rotation=True)
    world.add_body(CUBE.with_visuals(pc.Visual(color=(1, 0.5, 0))), position=(0, 3, 0), friction=0.1, static_friction=1)
    world.add_body(pc.Sphere(0.5), position=(0, 6, 1), restitution=0.8, rolling_resistance=0.1)
    world.set_collision(floor, world.add_body(CUBE, position=(0, 9, 0)), False)
    world.add_body(CUBE, position=(0, 12, 0), mask=0)
    world.add_body(CUBE, kind="kinematic").follow([0, 0.5, 2], [(0, -5, 0), (1, -5, 2), (0, -9, 0)], np.eye(4)[:3] + 1)
    copy = again(world, tmp_path / f"a{suffix}")
    assert copy.bodies[2].visuals[0].color == pytest.approx((1, 0.5, 0), abs=1e-6)
    assert [len(body.visuals) for body in copy.bodies] == [0, 0, 1, 0, 0, 0, 0]
    assert copy.simulate(36).positions == pytest.approx(world.simulate(36).positions, abs=2e-3)


@BOTH
def test_what_is_left_out_is_named(suffix, tmp_path):
    world = pc.World()
    hinges = [world.add_joint(pc.HingeJoint(None, world.add_body(CUBE), axis=(0, 0, 1))) for _ in range(2)]
    world.add_joint(pc.GearJoint(*hinges, name="cogs"))
    world.add_field(pc.Wind(strength=1, name="gale"))
    world.add_soft_body(pc.SoftBody(*pc.sheet(1, 2), name="flag"))
    world.add_area(pc.Area(CUBE, gravity=(0, 0, 0), name="pool"))
    with pytest.warns(pc.PhyscoreWarning) as caught:
        copy = again(world, tmp_path / f"a{suffix}")
    assert {str(each.message).rpartition(": ")[2] for each in caught} == {"'cogs'", "'gale'", "'flag'", "'pool'"}
    assert [area.name for area in copy.areas] == ["pool"] * (suffix == ".glb")


def test_usds_own_parser_reads_what_is_written(tmp_path):
    world = pc.World()
    box = world.add_body(pc.Box((1, 2, 3)), position=(4, 5, 6), angular_velocity=(0, 0, math.pi), name="box")
    world.add_joint(pc.HingeJoint(None, box, axis=(0, 1, 0), limits=(0, math.pi / 2), spring=pc.Spring(180 / math.pi)))
    pc.save(world, path := tmp_path / "a.usda")
    stage, kinds = Usd.Stage.Open(str(path)), UsdPhysics.ObjectType
    found = {kind: own[0] for kind, (_, own) in UsdPhysics.UsdPhysicsLoadStageFromPrimRange(stage, ["/"]).items()}
    body, hinge = found[kinds.RigidBody], found[kinds.RevoluteJoint]
    assert (*body.position, *body.angularVelocity, *found[kinds.CubeShape].halfExtents) == (
        4,
        5,
        6,
        0,
        0,
        180,
        0.5,
        1,
        1.5,
    )
    assert (hinge.limit.upper, hinge.drive.stiffness, str(hinge.body1)) == (90, 1, "/World/box")


@pytest.mark.parametrize("count", [3, 120])
def test_a_recording_plays_as_usd_and_many_bodies_are_instances(count, tmp_path):
    rng, world = np.random.default_rng(1), space()
    places, spins = np.arange(count)[:, None] * (0, 5, 0), rng.normal(size=(count, 3))
    world.add_bodies(CUBE, positions=places, angular_velocities=spins, linear_velocity=(1, 0, 0))
    world.bodies[1].death_time = 0.3
    (recording := world.simulate(12)).save(path := tmp_path / "a.usdc")
    stage = Usd.Stage.Open(str(path))
    if instancer := UsdGeom.PointInstancer.Get(stage, "/World/Bodies"):
        shown = [instancer.ComputeInstanceTransformsAtTime(row, row) for row in (5, 12)]
    else:
        meshes = [UsdGeom.Mesh(prim) for prim in stage.GetDefaultPrim().GetChildren()]
        visible = [[mesh for mesh in meshes if mesh.ComputeVisibility(row) != "invisible"] for row in (5, 12)]
        shown = [
            [mesh.ComputeLocalToWorldTransform(row) for mesh in own] for row, own in zip((5, 12), visible, strict=True)
        ]
    assert (bool(instancer), stage.GetTimeCodesPerSecond(), len(shown[1])) == (count > 100, 24, count - 1)
    assert np.array(shown[0])[:, 3, :3] == pytest.approx(recording.positions[5], abs=1e-4)
    assert np.array(shown[0])[:, :3, :3].swapaxes(1, 2) == pytest.approx(matrix(recording.rotations[5]), abs=1e-5)


def test_the_commands_take_them_and_keep_other_peoples_files(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    world = pc.World()
    world.add_body(CUBE, name="crate")
    pc.save(world, "a.toml")
    (theirs := tmp_path / "theirs.usda").write_text("#usda 1.0\n")
    for line in "convert a.toml a.glb", "convert a.glb a.usdc", "check a.glb a.usdc", "view a.glb --frames 2":
        assert main(line.split()) == 0
    for _ in range(2):
        assert main(["run", "a.usdc", "--frames", "2", "-o", "out.usda"]) == 0
    assert main(["sweep", "a.glb", "--frames", "2", "--workers", "1", "--set", "bodies.crate.mass=1,2"]) == 0
    for line in "convert a.toml a.glb", "convert a.toml a.urdf", "run a.glb -o a.glb", "run a.glb -o theirs.usda":
        assert main(line.split()) == 1
    assert theirs.read_text() == "#usda 1.0\n"
    assert "a valid USD file with 1 body" in capsys.readouterr().out
