"""What URDF and MJCF files say, besides their masses and poses; and what is wrong with them."""

import pickle
import sys

import numpy as np
import pytest
import trimesh

import physcore as pc

from ..kit import G, run

BOX = '<geometry><box size="0.2 0.2 0.2"/></geometry>'
MASS = '<inertial><mass value="2"/><inertia ixx="0.1" iyy="0.1" izz="0.1"/></inertial>'


def link(name, inner=f"{MASS}<collision>{BOX}</collision>"):
    return f'<link name="{name}">{inner}</link>'


def joint(name, parent, child, inner="", kind="revolute"):
    return f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{inner}</joint>'


@pytest.fixture
def urdf(tmp_path):
    def write(*parts, name="robot.urdf"):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'<robot name="r">{"".join(parts)}</robot>')
        return path

    return write


@pytest.fixture
def mjcf(tmp_path):
    def load(bodies, others=""):
        (path := tmp_path / "model.xml").write_text(f"<mujoco><worldbody>{bodies}</worldbody>{others}</mujoco>")
        return pc.load(path)

    return load


def test_a_mimic_joint_follows_with_its_multiplier_and_offset(urdf):
    mimic = '<origin xyz="0 1 0"/><mimic joint="lead" multiplier="-2" offset="0.3"/>'
    path = urdf(*map(link, "abc"), joint("follow", "a", "c", mimic), joint("lead", "a", "b", kind="prismatic"))
    robot = (world := pc.World()).add_urdf(path)
    assert (robot.dofs.names, robot.joints["follow"].angle) == (("lead",), pytest.approx(0.3))
    robot.dofs.positions = 2.5
    assert robot.joints["follow"].angle == pytest.approx(-4.7)
    robot.dofs.max_speeds, robot.dofs.targets = 1, 2
    run(world, 1.5)
    assert (robot.joints["lead"].offset, robot.joints["follow"].angle) == pytest.approx((2, -3.7), abs=1e-3)


def test_limits_effort_speed_and_friction_are_kept(urdf):
    lift = '<axis xyz="0 0 1"/><limit lower="0.1" upper="9" effort="30" velocity="2"/><dynamics friction="4"/>'
    robot = (world := pc.World()).add_urdf(urdf(link("a"), link("b"), joint("lift", "a", "b", lift, "prismatic")))
    assert robot.dofs.positions == pytest.approx([0.1])
    robot.dofs.targets = 20
    speeds = world.simulate(24 * 5, joints=True).joint_speeds[:, 0]
    assert (speeds[12], speeds[48]) == pytest.approx((((30 - 4) / 2 - G) / 2, 2), rel=0.01)
    assert robot.dofs.positions == pytest.approx([9], abs=1e-3)


def test_a_free_robot_lands_and_its_links_collide_only_if_asked(urdf):
    slide = '<origin xyz="0 0 0.5"/><axis xyz="0 0 1"/><limit lower="-0.45" upper="0"/>'
    path = urdf(
        link("a"),
        link("ghost", ""),
        link("b"),
        joint("turn", "a", "ghost"),
        joint("slide", "ghost", "b", slide, "prismatic"),
    )
    for self_collision, height in (False, 0.15), (True, 0.3):
        world = pc.World()
        world.add_body(pc.Plane(), kind="static")
        robot = world.add_urdf(path, fixed=False, position=(0, 0, 0.11), self_collision=self_collision)
        robot.dofs[["turn"]].targets = 0
        run(world, 1.5)
        assert robot.links["b"].position[2] == pytest.approx(height, abs=0.005)


def test_meshes_and_colors_come_from_the_package_around_the_file(urdf, tmp_path):
    mesh = '<geometry><mesh filename="package://arm/meshes/a b.STL" scale="0.001 0.002 0.001"/></geometry>'
    visual = f'<visual><origin xyz="1 0 0"/>{mesh}<material name="red"/></visual><collision>{mesh}</collision>'
    path = urdf(
        '<material name="red"><color rgba="1 0 0 1"/></material>', link("a", visual), name="arm-main/urdf/a.urdf"
    )
    with pytest.raises(pc.MissingFileError, match="packages="):
        pc.load(path)
    (folder := tmp_path / "arm-main" / "meshes").mkdir()
    trimesh.creation.box((100, 100, 100)).export(folder / "a b.STL", "stl")
    shape = pc.load(path).bodies[0].shape
    assert shape.volume == pytest.approx(0.002)
    assert shape.visuals[0].vertices.max(axis=0) == pytest.approx((1.05, 0.1, 0.05))
    assert tuple(shape.visuals[0].color) == (1, 0, 0)


LAUGHS = "".join(f'<!ENTITY e{i} "{f"&e{i - 1};" * 10}">' for i in range(1, 12))
REMOTE = '<collision><geometry><mesh filename="{}"/></geometry></collision>'


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([], "it has 0 links"),
        ([link("a"), link("a")], "the name 'a', as another has"),
        ([link("arm"), joint("j", "arm", "arms")], "joint 'j'.*no link 'arms' \\(did you mean 'arm'"),
        ([*map(link, "abc"), joint("j", "b", "c"), joint("k", "c", "b")], "hang on a loop"),
        ([*map(link, "abc"), joint("j", "a", "c"), joint("k", "b", "c")], "child of two joints"),
        ([*map(link, "ab"), joint("j", "a", "b", '<mimic joint="j"/>')], "mimics itself"),
        ([*map(link, "ab"), joint("j", "a", "b", '<axis xyz="0 0 0"/>')], "joint 'j'.*not zero"),
        ([*map(link, "ab"), joint("j", "a", "b", '<origin xyz="0,5 0 0"/>')], "xyz='0,5 0 0'; give 3 numbers"),
        ([*map(link, "ab"), joint("j", "a", "b", '<dynamics friction="-1"/>')], "friction is -1"),
        ([link("a", "<collision><geometry><sphere/></geometry></collision>")], "link 'a': <sphere> has no radius"),
        ([link("a", REMOTE.format("https://example.invalid/a.stl"))], "will not fetch"),
        ([link("a", REMOTE.format("file:////example.invalid/a.stl"))], "will not fetch"),
        (['<xacro:macro xmlns:xacro="http://ros.org/wiki/xacro"/>'], "expand it first"),
        (["<link>"], "not valid XML"),
    ],
)
def test_a_wrong_urdf_is_named_and_changes_nothing(urdf, parts, message):
    before = pickle.dumps(world := pc.World())
    with pytest.raises(pc.InvalidFileError, match=message):
        world.add_urdf(urdf(*parts))
    assert pickle.dumps(world) == before


def test_entities_and_nesting_do_no_harm(urdf):
    (path := urdf()).write_text(f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]><robot name="&e11;"/>')
    with pytest.raises(pc.InvalidFileError, match="not valid XML"):
        pc.load(path)
    with pytest.warns(pc.PhyscoreWarning, match="left out: 'gazebo'"):
        assert len(pc.load(urdf(link("a"), "<gazebo>" * 50_000, "</gazebo>" * 50_000)).bodies) == 1


def test_mjcf_filters_match_either_way(mjcf):
    balls = [f'<body pos="{x} 0 0.2"><freejoint/><geom size="0.1" {own}/></body>' for x, own in enumerate(
        ['contype="2" conaffinity="0"', 'contype="0" conaffinity="1"', 'contype="1" conaffinity="2"'])]  # fmt: skip
    run(world := mjcf(f'<geom type="plane" size="1 1 1" contype="1" conaffinity="2"/>{"".join(balls)}'), 1)
    assert (world.positions[1:, 2] > 0).tolist() == [True, True, False]


def test_mjcf_tendons_and_equalities_hold(mjcf):
    bodies = """<site name="hook" pos="0 0 2"/>
        <body name="bob" pos="0 0 1.5"><freejoint/><geom size="0.1"/><site name="eye"/></body>
        <body name="tag" pos="0 0 1" euler="0 0 40"><freejoint/><geom size="0.1"/></body>
        <body name="rod" pos="3 0 1"><freejoint/><geom size="0.1"/></body>"""
    others = """<tendon><spatial range="0 1"><site site="hook"/><site site="eye"/></spatial></tendon>
        <equality><weld body1="bob" body2="tag"/><connect body1="rod" anchor="0 0 0.5"/></equality>"""
    world = mjcf(bodies, others)
    turns = world.rotations
    run(world, 2)
    assert world.positions == pytest.approx(np.array([(0, 0, 1), (0, 0, 0.5), (3, 0, 1)]), abs=0.003)
    assert world.rotations == pytest.approx(turns, abs=1e-3)


def test_what_mjcf_has_besides_is_named(mjcf):
    with pytest.warns(pc.PhyscoreWarning) as caught:
        mjcf('<body><joint name="j" armature="1"/><geom size="1"/></body>', '<actuator><motor joint="j"/></actuator>')
    assert [str(each.message).split(": ", 1)[1] for each in caught] == [
        "Armature is left out: 'j'",
        "Actuators are left out",
    ]


@pytest.mark.parametrize(
    ("bodies", "message"),
    [
        ('<replicate count="999">' * 4 + '<geom size="1"/>' + "</replicate>" * 4, "replicate fewer"),
        ('<include file="model.xml"/>', "includes itself"),
        ('<include file="https://example.invalid/a.xml"/>', "will not fetch"),
        ('<geom size="-1"/>', "not valid MJCF.*size"),
        ("<body>" * 5000 + "</body>" * 5000, "not valid MJCF"),
    ],
    ids=range(5),
)
def test_a_wrong_mjcf_is_refused(mjcf, bodies, message):
    with pytest.raises(pc.InvalidFileError, match=message):
        mjcf(bodies)


def test_a_missing_extra_gives_its_command(mjcf, monkeypatch, tmp_path):
    for module in "mujoco", "pxr":
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(pc.MissingExtraError, match=r'pip install "physcore\[mjcf\]"'):
        mjcf("")
    for save in lambda path: pc.save(pc.World(), path), pc.World().simulate(0).save, pc.load:
        with pytest.raises(ImportError, match=r'pip install "physcore\[usd\]"'):
            save(tmp_path / "a.usda")
