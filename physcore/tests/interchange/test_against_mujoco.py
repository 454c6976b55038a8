"""An imported robot's masses, poses and free swing, against MuJoCo's."""

import mujoco
import numpy as np
import pytest

import physcore as pc

from ..kit import center, matrix
from . import robots


def oracle(text, positions):
    model = mujoco.MjModel.from_xml_string(text)
    model.opt.timestep, model.opt.integrator = 2e-4, mujoco.mjtIntegrator.mjINT_RK4
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
    data = mujoco.MjData(model)
    for name, position in positions.items():
        data.joint(name).qpos = position
    mujoco.mj_forward(model, data)
    return model, data


def swing(model, data, seconds):
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    mujoco.mj_forward(model, data)


def assert_same_masses(model, data, bodies):
    for name, body in bodies.items():
        turn, own = data.body(name).ximat.reshape(3, 3), matrix(body.rotation)
        assert body.mass == pytest.approx(model.body(name).mass[0])
        assert center(body) == pytest.approx(data.body(name).xipos, abs=1e-8)
        assert own @ body.inertia @ own.T == pytest.approx(turn * model.body(name).inertia @ turn.T, abs=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_urdf(seed, tmp_path):
    rng = np.random.default_rng(seed)
    (path := tmp_path / "robot.urdf").write_text(text := robots.urdf(rng))
    world = pc.World()
    robot = world.add_urdf(path)
    names = ("joint1", "joint2", "joint3", "joint5")
    assert robot.dofs.names == tuple(robot.joints) == names
    robot.dofs.positions, robot.dofs.speeds = positions, speeds = rng.uniform(-1, 1, (2, 4)) * (4, 9, 0.3, 2)
    assert (robot.dofs.positions, robot.dofs.speeds) == (pytest.approx(positions), pytest.approx(speeds))

    model, data = oracle(text, dict(zip(names, positions, strict=True)))  # which merges fixed links too
    assert_same_masses(model, data, {body.name: body for body in robot.bodies[1:]})
    unmerged = oracle(text.replace("<link", '<mujoco><compiler fusestatic="false"/></mujoco><link', 1), {})
    unmerged[1].qpos = data.qpos
    mujoco.mj_forward(*unmerged)
    for name in robot.links:
        position, rotation = robot.link_pose(name)
        assert position == pytest.approx(unmerged[1].body(name).xpos, abs=1e-8)
        assert matrix(rotation).ravel() == pytest.approx(unmerged[1].body(name).xmat, abs=1e-8)

    robot.dofs.speeds, robot.dofs.max_speeds = speeds / 4, np.inf
    robot.dofs.torques = torques = rng.uniform(-0.5, 0.5, 4)
    for name, speed, torque in zip(names, speeds / 4, torques, strict=True):
        data.joint(name).qvel, data.joint(name).qfrc_applied = speed, torque
    recording = world.simulate(12, joints=True)
    swing(model, data, 0.5)
    assert recording.joint_positions[-1, [joint.index for joint in robot.dofs]] == pytest.approx(
        [data.joint(name).qpos[0] for name in names], abs=0.02
    )
    assert robot.dofs.torques == pytest.approx(torques, rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_mjcf(seed, tmp_path):
    (path := tmp_path / "robot.xml").write_text(text := robots.mjcf(np.random.default_rng(seed)))
    world, (model, data) = pc.load(path), oracle(text, {})
    bodies, joints = {body.name: body for body in world.bodies}, pc.Joints(world.joints)
    assert_same_masses(model, data, {name: bodies[name] for name in ("body1", "body2")})
    assert world.bodies.masses.sum() == pytest.approx(model.body_mass.sum(), rel=1e-3)
    assert joints.positions == pytest.approx([data.joint(name).qpos[0] for name in joints.names])
    world.simulate(12)
    swing(model, data, 0.5)
    for name in ("body0", "body1", "body2"):
        assert bodies[name].position == pytest.approx(data.body(name).xpos, abs=0.01)
        assert matrix(bodies[name].rotation).ravel() == pytest.approx(data.body(name).xmat, abs=0.03)


@pytest.mark.parametrize("flag", ["gravity", "contact", "limit", "spring", "damper", "constraint"])
def test_mjcf_flags(flag, tmp_path):
    text = f"""<mujoco><option><flag {flag}="disable"/></option><worldbody><geom type="plane" size="9 9 1"/>
        <body name="ball" pos="0 0 0.1"><freejoint/><geom size="0.1"/></body>
        <body name="bob" pos="2 0 9"><joint type="slide" range="-3 0" stiffness="9" damping="9"/>
        <geom size="0.1"/></body>
        <body name="stop" pos="4 0 9"><joint type="slide" range="0 1"/><geom size="0.1"/></body>
        </worldbody></mujoco>"""
    (path := tmp_path / "a.xml").write_text(text)
    model, data = oracle(text, {})
    model.opt.disableflags = mujoco.MjModel.from_xml_string(text).opt.disableflags
    swing(model, data, 0.5)
    recording = pc.load(path).simulate(12, 24)
    for name in "ball", "bob", "stop":
        assert recording.positions[-1, recording.names.index(name)] == pytest.approx(data.body(name).xpos, abs=0.02)


@pytest.mark.parametrize(("right", "wrong"), [("collision", "colision"), ("origin", "orgin"), ("rpy", "ryp")])
def test_a_misspelt_name_in_urdf_is_named(right, wrong, tmp_path):
    (path := tmp_path / "a.urdf").write_text(robots.urdf(np.random.default_rng(0)).replace(right, wrong))
    with pytest.warns(pc.PhyscoreWarning, match=wrong):
        dofs = pc.World().add_urdf(path).dofs
    with pytest.raises(pc.InvalidValueError, match="cannot be at 21"):
        dofs.positions = 21
