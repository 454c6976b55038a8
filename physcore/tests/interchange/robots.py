"""Random robots, as URDF and as MJCF."""

import numpy as np


def words(values):
    return " ".join(map(repr, np.asarray(values, float).tolist()))


def link(rng, name, has_mass=True):
    if not has_mass:
        return f'<link name="{name}"/>'
    mass, sides = rng.uniform(0.3, 3), rng.uniform(0.1, 0.4, 3)
    ixx, iyy, izz = (mass * (np.square(sides).sum() - np.square(sides)) / 12).tolist()
    return f"""<link name="{name}">
      <inertial>
        <origin xyz="{words(rng.normal(0, 0.1, 3))}" rpy="{words(rng.normal(size=3))}"/><mass value="{mass!r}"/>
        <inertia ixx="{ixx!r}" iyy="{iyy!r}" izz="{izz!r}" ixy="0" ixz="0" iyz="0"/>
      </inertial>
      <collision><geometry><box size="{words(sides)}"/></geometry></collision>
    </link>"""


def urdf(rng, count=6):
    """A tree with every kind of joint that has one axis, and fixed ones."""
    parts = [link(rng, "link0")]
    for i in range(1, count):
        kind = ("revolute", "continuous", "prismatic", "fixed")[(i - 1) % 4]
        axis = rng.normal(size=3)
        parts += [
            link(rng, f"link{i}"),
            f"""<joint name="joint{i}" type="{kind}">
              <parent link="link{rng.integers(max(i - 2, 0), i)}"/><child link="link{i}"/>
              <origin xyz="{words(rng.normal(0, 0.2, 3))}" rpy="{words(rng.normal(size=3))}"/>
              <axis xyz="{words(axis / np.linalg.norm(axis))}"/>
              <limit lower="-20" upper="20" effort="500" velocity="2"/><dynamics damping="{rng.uniform(0, 0.2)!r}"/>
            </joint>""",
        ]
    return f'<robot name="random">{"".join(parts)}</robot>'


def mjcf(rng):
    """A chain whose bodies have one, two and three joints, springs and references, with a body welded on."""
    text = '<body name="tool" pos="0 0.1 0"><geom type="ellipsoid" size="0.05 0.07 0.1"/></body>'
    for i, (count, kind) in enumerate([(1, "cylinder"), (3, "capsule"), (2, "box")]):
        place = words(rng.normal(0, 0.05, 3))
        joints = "".join(
            f'<joint name="joint{i}{k}" type="{"slide" if i == 0 else "hinge"}" pos="{place}"'
            f' ref="{rng.uniform(-9, 9)}"'
            f' axis="{words(np.eye(3)[k] + rng.normal(0, 0.2, 3))}" stiffness="{3 * k}" damping="0.05"/>'
            for k in range(count)
        )
        geom = f'<geom type="{kind}" size="{words(rng.uniform(0.05, 0.1, 3))}" pos="{words(rng.normal(0, 0.1, 3))}"/>'
        pose = f'pos="{words(rng.normal(0, 0.2, 3))}" euler="{words(rng.normal(0, 50, 3))}"'
        text = f'<body name="body{i}" {pose}>{joints}{geom}{text}</body>'
    return f'<mujoco><default><geom contype="0"/></default><worldbody>{text}</worldbody></mujoco>'
