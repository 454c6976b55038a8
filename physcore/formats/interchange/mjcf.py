"""MJCF, from the model that MuJoCo's own compiler makes of it."""

from __future__ import annotations

import math
from operator import attrgetter
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from ...common import checks
from ...common.arrays import Floats
from ...common.errors import InvalidFileError
from ...common.linalg import matmul
from ...geometry import rotations
from ...joints.axes import FREE, LOCKED, Axis, Spring
from ...world.world import World
from ..common import extras
from . import building, filters, markup, transforms, urdf
from .links import Inertial, Link, add_links
from .mjcf_shapes import Geoms
from .model import Constraint, Gear, Model

FREE_JOINT, BALL, SLIDE, HINGE = range(4)  # as MuJoCo numbers them, as it does the next
CONNECT, WELD, JOINT = range(3)
SITE_WRAP, SITE = 3, 6
PATHS = ("file", "meshdir", "texturedir", "assetdir")
SWITCHED = {
    "GRAVITY": ("opt.gravity",),
    "SPRING": ("jnt_stiffness", "tendon_stiffness"),
    "DAMPER": ("dof_damping", "tendon_damping"),
    "CONTACT": ("geom_contype", "geom_conaffinity"),
    "LIMIT": ("jnt_limited", "tendon_limited"),
    "EQUALITY": ("eq_active0",),
    "FRICTIONLOSS": ("dof_frictionloss",),
}
SWITCHED["CONSTRAINT"] = tuple(
    name for flag in ("CONTACT", "LIMIT", "EQUALITY", "FRICTIONLOSS") for name in SWITCHED[flag]
)
MAX_ELEMENTS, MAX_INCLUDES = 200_000, 100


def load(path: Path) -> World:
    if (root := markup.parse(path)).tag == "robot":
        return urdf.load(path)
    if root.tag != "mujoco":
        raise InvalidFileError(f"{path} holds <{root.tag}>; MJCF begins with <mujoco>, and URDF with <robot>")
    _inspect(root, path)
    mujoco = extras.require("mujoco", "mjcf", path)
    try:
        compiled = mujoco.MjModel.from_xml_path(str(path))
    except (ValueError, mujoco.FatalError) as error:
        raise InvalidFileError(f"{path} is not valid MJCF: {' '.join(str(error).split())}") from None
    model = Model(path, settings={"friction_rule": "maximum"})
    _disable(model, compiled, mujoco.mjtDisableBit)
    model.world["gravity"] = compiled.opt.gravity.tolist()
    with model.blamed():
        _Reader(model, compiled).read()
    return building.new_world(model)


def _disable(model: Model, compiled: Any, bits: Any) -> None:
    """Zero whatever the file's flags switch off."""
    for flag, arrays in SWITCHED.items():
        for name in arrays if compiled.opt.disableflags & int(getattr(bits, f"mjDSBL_{flag}")) else ():
            attrgetter(name)(compiled)[:] = 0
    if compiled.opt.disableflags & int(bits.mjDSBL_FILTERPARENT):
        model.omit("Bodies do not collide with their parents, though filterparent is disabled")


def _inspect(root: Element, path: Path) -> None:
    """For what would keep the compiler busy for ever, or send it to another machine."""
    waiting, count, included = [(root, 1, path)], 0, 0
    for element, outer_copies, source in waiting:
        copies = outer_copies
        for name in PATHS:
            markup.require_local(element.get(name, ""), source)
        if element.tag in ("replicate", "composite", "flexcomp"):
            copies *= math.prod(int(word[:18]) for word in element.get("count", "").split() if word.isdecimal()) or 1
        if element.tag in ("include", "model") and (name := element.get("file", "")).endswith(".xml"):
            found = next((each for each in (path.parent / name, source.parent / name) if each.is_file()), None)
            if (included := included + 1) > MAX_INCLUDES:
                raise InvalidFileError(f"{path} includes itself, or over {MAX_INCLUDES} files; include each once")
            waiting += [(markup.parse(found), copies, found)] if found else []
        if (count := count + copies) > MAX_ELEMENTS:
            raise InvalidFileError(f"{path} comes to over {MAX_ELEMENTS:,} elements; replicate fewer")
        waiting += [(each, copies, source) for each in element]


class _Reader:
    def __init__(self, model: Model, compiled: Any) -> None:
        self._model, self._mj, self._geoms = model, compiled, Geoms(model, compiled)
        self._links: list[Link] = []
        self._places: list[int | None] = [None]  # the link of each of MuJoCo's bodies; the first is the world
        self._constraints: dict[int, int] = {}  # by joint

    def read(self) -> None:
        model, mj = self._model, self._mj
        for geom in np.flatnonzero(mj.geom_bodyid == 0):
            self._links.append(Link(mj.geom(geom).name or None, None, transforms.UNMOVED, True))
            self._geoms.add(self._links[-1], [geom])
        for body in range(1, mj.nbody):
            self._add_body(body)
        for equality in np.flatnonzero(mj.eq_active0):
            self._add_equality(equality)
        for tendon in range(mj.ntendon):
            self._add_tendon(tendon)
        places = [place for place, _ in add_links(model, self._links)]
        filters.assign_layers(model, lambda a, b: bool(a[0] & b[1] or b[0] & a[1]))  # type: ignore[index]
        pairs = [divmod(int(signature), 1 << 16) for signature in mj.exclude_signature]
        pairs += [
            (body, mj.body_parentid[body]) for body in np.flatnonzero(mj.body_jntnum != 1) if self._is_hidden(body)
        ]
        ends = ([self._places[body] for body in pair] for pair in pairs)
        model.exceptions += [(places[a], places[b]) for a, b in ends if a is not None and b is not None]
        counts = {"Actuators": mj.nu, "Sensors": mj.nsensor, "Flexes": mj.nflex, "Explicit contact pairs": mj.npair}
        for noun in (noun for noun, count in counts.items() if count):
            model.omit(f"{noun} are left out")
        if mj.opt.density or mj.opt.viscosity:
            model.omit("The fluid around the bodies is left out")

    def _is_hidden(self, body: int) -> bool:
        """From its parent. MuJoCo lets a body collide with a parent only if that is fixed to the world."""
        mj = self._mj
        return bool(mj.body_jntnum[body] and mj.body_weldid[mj.body_parentid[body]])

    def _pose(self, body: int) -> Floats:
        place = self._places[body]
        return transforms.UNMOVED if place is None else self._links[place].pose

    def _add_body(self, body: int) -> None:
        """Between each two of its joints lies a link with no mass."""
        mj, name = self._mj, self._mj.body(body).name or None
        offset, parent = transforms.compose(mj.body_pos[body], mj.body_quat[body]), self._places[mj.body_parentid[body]]
        pose = matmul(self._pose(mj.body_parentid[body]), offset)
        joints = range(mj.body_jntadr[body], mj.body_jntadr[body] + mj.body_jntnum[body])
        for joint in joints:
            if mj.jnt_type[joint] != FREE_JOINT:
                self._add_joint(joint, parent, len(self._links), offset, not self._is_hidden(body))
            if joint != joints[-1]:
                self._links.append(Link(f"{name or 'body'} {mj.joint(joint).name or joint}", parent, pose, False))
                parent, offset = len(self._links) - 1, transforms.UNMOVED
        tensor = transforms.tensor_in(rotations.matrix(mj.body_iquat[body]), mj.body_inertia[body])
        link = Link(name, parent, pose, not joints, Inertial(mj.body_mass[body], mj.body_ipos[body].copy(), tensor))
        link.keywords = {"kind": "kinematic"} if mj.body_mocapid[body] >= 0 else {}
        link.keywords |= {"gravity_scale": 1 - mj.body_gravcomp[body]} if joints else {}
        self._geoms.add(link, range(mj.body_geomadr[body], mj.body_geomadr[body] + mj.body_geomnum[body]))
        self._places.append(len(self._links))
        self._links.append(link)

    def _add_joint(self, joint: int, parent: int | None, own: int, offset: Floats, collides: bool) -> None:
        """The body stands where the joint's value is its `ref`."""
        mj, kind, name = self._mj, self._mj.jnt_type[joint], self._mj.joint(joint).name or None
        dof, start = mj.jnt_dofadr[joint], mj.qpos0[mj.jnt_qposadr[joint]] * (kind != BALL)
        frame = transforms.compose(mj.jnt_pos[joint], rotations.between(np.array([1.0, 0, 0]), mj.jnt_axis[joint]))
        back = np.array([-start, 0, 0])
        zero = transforms.compose(back) if kind == SLIDE else transforms.compose(rotation=rotations.from_vector(back))
        options = {"friction": float(mj.dof_frictionloss[dof]), "collide": collides}
        constraint = Constraint(
            name, (parent, own), (matmul(offset, frame, zero), frame), [LOCKED] * 6, options=options
        )
        limits, rest = (
            tuple(mj.jnt_range[joint]) if mj.jnt_limited[joint] else None,
            mj.qpos_spring[mj.jnt_qposadr[joint]],
        )
        spring = Spring(mj.jnt_stiffness[joint], mj.dof_damping[dof], rest * (kind != BALL))
        moving = Axis(limits, spring if spring.stiffness or spring.damping else None)
        if kind == BALL:
            constraint.axes[3:] = [Axis(limits and (-limits[1], limits[1]), moving.spring)] * 3
            if limits:
                self._model.omit("A ball joint's limit applies to each of its turns", name)
        else:
            constraint.axes[0 if kind == SLIDE else 3] = moving
        if mj.dof_armature[dof]:
            self._model.omit("Armature is left out", name)
        self._constraints[joint] = len(self._model.constraints)
        self._model.constraints.append(constraint)

    def _site(self, site: int) -> tuple[int, Floats]:
        return self._mj.site_bodyid[site], transforms.compose(self._mj.site_pos[site], self._mj.site_quat[site])

    def _add_equality(self, index: int) -> None:
        mj, name = self._mj, self._mj.equality(index).name or None
        kind, a, b, data = mj.eq_type[index], mj.eq_obj1id[index], mj.eq_obj2id[index], mj.eq_data[index]
        if kind == JOINT and b >= 0 and data[1] and not data[[0, 2, 3, 4]].any():
            self._model.gears.append(Gear(name, (self._constraints[b], self._constraints[a]), data[1]))
            return
        if kind not in (CONNECT, WELD):
            self._model.omit("Equalities other than connect, weld and a ratio of joints are left out", name)
            return
        if mj.eq_objtype[index] == SITE:
            (a, on_a), (b, on_b) = self._site(a), self._site(b)
        elif kind == CONNECT:
            on_a, on_b = transforms.compose(data[:3]), transforms.compose(data[3:6])
        else:
            on_a = transforms.compose(data[3:6], checks.ROTATION.one(data[6:10], "weld", "relpose"))
            on_b = transforms.compose(data[:3])
        axes = [LOCKED] * 3 + [LOCKED if kind == WELD else FREE] * 3
        ends = self._places[a], self._places[b]
        self._model.constraints.append(Constraint(name, ends, (on_a, on_b), axes, options={"collide": True}))

    def _add_tendon(self, index: int) -> None:
        """One that runs straight between two sites is a rope, or a spring."""
        mj, name = self._mj, self._mj.tendon(index).name or None
        path = slice(mj.tendon_adr[index], mj.tendon_adr[index] + mj.tendon_num[index])
        stiffness, (least, most) = mj.tendon_stiffness[index], mj.tendon_range[index]
        distances = [{"rope": True, "length": most, "min_length": max(least, 0)}] * bool(mj.tendon_limited[index])
        if stiffness:
            slack, length = mj.tendon_lengthspring[index]
            springy = {"compliance": 1 / stiffness, "damping": mj.tendon_damping[index]}
            distances.append({"rope": bool(slack < length), "length": length} | springy)
        if mj.wrap_type[path].tolist() != [SITE_WRAP] * 2:
            self._model.omit("Tendons are left out, unless they run straight between two sites", name)
            return
        (a, on_a), (b, on_b) = map(self._site, mj.wrap_objid[path])
        for distance in distances:
            rope = Constraint(name, (self._places[a], self._places[b]), (on_a, on_b), options={"collide": True})
            rope.distance = distance
            self._model.constraints.append(rope)
