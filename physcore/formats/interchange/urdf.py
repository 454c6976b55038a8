"""URDF: a tree of links and joints."""

from __future__ import annotations

import math
from collections.abc import Mapping
from contextlib import AbstractContextManager
from itertools import combinations, compress, islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from ...bodies.body import Bodies
from ...common import checks
from ...common.arrays import Floats
from ...common.errors import InvalidTypeError, InvalidValueError
from ...common.files import PathLike, checked_path
from ...common.linalg import matmul
from ...geometry import rotations
from ...joints import Frame, HingeJoint, Joints, SliderJoint
from ...joints.axes import FREE, LOCKED, Axis, Spring
from ...world.robot import Robot
from ...world.world import World
from . import building, markup, transforms
from .links import Inertial, Link, add_links
from .model import Constraint, Gear, Model
from .urdf_shapes import GEOMETRIES, Shapes, child, numbers, origin_of

AXES = {"revolute": 3, "continuous": 3, "prismatic": 0}  # that each moves
TYPES = (*AXES, "fixed", "planar", "floating")
MOMENTS = ("ixx", "ixy", "ixz", "ixy", "iyy", "iyz", "ixz", "iyz", "izz")
MAX_LINKS = 10_000
CHILDREN = {
    "robot": ("link", "joint", "material"),
    "link": ("inertial", "collision", "visual", "contact"),
    "joint": ("parent", "child", "origin", "axis", "limit", "dynamics", "mimic"),
    "inertial": ("origin", "mass", "inertia"),
    "collision": ("origin", "geometry", "material"),
    "visual": ("origin", "geometry", "material"),
}
ATTRIBUTES = {
    "origin": ("xyz", "rpy"),
    "axis": ("xyz",),
    "mass": ("value",),
    "inertia": MOMENTS,
    "limit": ("lower", "upper", "effort", "velocity"),
    "dynamics": ("damping", "friction"),
    "mimic": ("joint", "multiplier", "offset"),
}


class Mount(NamedTuple):
    """A joint, as the file has it."""

    name: str
    kind: str
    parent: str
    child: str
    element: Element


def load(path: Path) -> World:
    dofs, model = add(world := World(), path, True, (0, 0, 0), (1, 0, 0, 0), False, {}).dofs, Model(path)
    for name in compress(dofs.names, np.minimum(dofs.max_speeds, dofs.max_torques) < math.inf):
        model.omit("Efforts and velocities are kept only by the robot that add_urdf returns", name)
    model.warn()
    return world


def add(
    world: World,
    path: PathLike,
    fixed: bool,
    position: ArrayLike,
    rotation: ArrayLike,
    self_collision: bool,
    packages: Mapping[str, PathLike],
) -> Robot:
    pose = checks.VECTOR.one(position, "add_urdf", "position"), checks.ROTATION.one(rotation, "add_urdf", "rotation")
    if not isinstance(packages, Mapping):
        raise InvalidTypeError(f"add_urdf: packages is {checks.shown(packages)}; give a folder for each name")
    reader = _Reader(Model(checked_path(path)), {name: checked_path(folder) for name, folder in packages.items()})
    model = reader.model
    links = reader.links(transforms.compose(*pose), checks.SWITCH.value(fixed, "add_urdf", "fixed"))
    with model.blamed():
        places = dict(zip((str(link.name) for link in links), add_links(model, links), strict=True))
    if not checks.SWITCH.value(self_collision, "add_urdf", "self_collision"):
        joined = {frozenset(constraint.bodies) for constraint in model.constraints}
        solid = [place for place, body in enumerate(model.bodies) if body.colliders]
        pairs = (pair for pair in combinations(solid, 2) if frozenset(pair) not in joined)
        model.exceptions = list(islice(pairs, building.MAX_EXCEPTIONS + 1))
    building.add(model, World())  # so that a fault leaves the real one as it was
    model.warn()
    bodies, made = building.add(model, world)
    joints = {str(each.name): own[0] for each, own in zip(model.constraints, made, strict=True)}
    joints = {name: joints[name] for name in reader.mounts if name in joints}
    driven = [
        joint
        for name, joint in joints.items()
        if isinstance(joint, HingeJoint | SliderJoint) and name not in reader.mimics
    ]
    limits = [reader.drive_limits[str(joint.name)] for joint in driven]
    return Robot(
        name=reader.root.get("name", model.path.stem),
        bodies=Bodies(world._storage, np.array([body.index for body in bodies])),
        links={name: bodies[places[name][0]] for name in reader.elements},
        joints=joints,
        dofs=Joints(driven, max_speeds=[each[0] for each in limits], max_torques=[each[1] for each in limits]),
        _frames={name: Frame(*transforms.decompose(frame)) for name, (_, frame) in places.items()},
    )


class _Reader:
    def __init__(self, model: Model, packages: dict[str, Path]) -> None:
        self.model, self.root = model, markup.parse(model.path)
        if self.root.tag != "robot":
            raise model.error(f"it holds <{self.root.tag}>, and URDF begins with <robot>")
        if any(map(_is_xacro, self.root.iter())):
            raise model.error("it is xacro; expand it first, as with: xacro robot.xacro -o robot.urdf")
        self.elements = self._named("link")
        if not 0 < len(self.elements) <= MAX_LINKS:
            raise model.error(f"it has {len(self.elements):,} links; give from 1 to {MAX_LINKS:,}")
        self.mounts = {name: self._mount(name, element) for name, element in self._named("joint").items()}
        self.mimics = {name: mimic for name, each in self.mounts.items() if (mimic := self._mimic(each))}
        self.drive_limits: dict[str, tuple[float, float]] = {}  # of speed and effort
        with model.blamed():
            self._shapes = Shapes(model, self.root, packages)
        self._name_unknown(self.root)

    def _name_unknown(self, element: Element) -> None:
        """A misspelt name would otherwise pass for a default."""
        for name in (name for name in element.attrib if name not in ATTRIBUTES.get(element.tag, element.attrib)):
            self.model.omit("These attributes are left out", f"{element.tag} {name}")
        for each in element if element.tag in CHILDREN else ():
            if each.tag in CHILDREN[element.tag]:
                self._name_unknown(each)
            else:
                self.model.omit("These elements are left out", each.tag)

    def _named(self, tag: str) -> dict[str, Element]:
        found: dict[str, Element] = {}
        for element in self.root.findall(tag):
            if (name := element.get("name")) is None or name in found:
                fault = "no name" if name is None else f"the name {name!r}, as another has"
                raise self.model.error(f"a {tag} has {fault}; give each its own")
            found[name] = element
        return found

    def _blamed(self, tag: str, name: str) -> AbstractContextManager[None]:
        return self.model.blamed(f"{tag} {checks.shown(name)}")

    def _mount(self, name: str, element: Element) -> Mount:
        with self._blamed("joint", name):
            parent, own = (child(element, tag).get("link") for tag in ("parent", "child"))
            for link in (each for each in (parent, own) if each not in self.elements):
                raise InvalidValueError(f"there is no link {checks.shown(link)}{checks.nearest(link, self.elements)}")
            return Mount(name, checks.choice(element.get("type"), "<joint>", "type", TYPES), parent, own, element)  # type: ignore[arg-type]

    def _mimic(self, mount: Mount) -> tuple[str, float, float] | None:
        """The joint that it follows, the multiplier and the offset."""
        if (mimic := mount.element.find("mimic")) is None or mount.kind not in AXES:
            return None
        with self._blamed("joint", mount.name):
            if (leader := mimic.get("joint", "")) not in self.mounts or self.mounts[leader].kind not in AXES:
                raise InvalidValueError(f"it mimics {checks.shown(leader)}; name a revolute or a prismatic joint")
            return leader, numbers(mimic, "multiplier", 1.0), numbers(mimic, "offset", 0.0)

    def links(self, pose: Floats, is_fixed: bool) -> list[Link]:
        """From the root outwards. Their joints are added to the model."""
        below: dict[str, list[Mount]] = {name: [] for name in self.elements}
        above: dict[str, Mount] = {}
        for mount in self.mounts.values():
            if above.setdefault(mount.child, mount) is not mount:
                raise self.model.error(f"link {mount.child!r} is the child of two joints, and URDF has no loops")
            below[mount.parent].append(mount)
        roots = sorted((name for name in self.elements if name not in above), key=lambda name: not below[name])
        for name in roots[1:]:
            self.model.omit("Links that no joint holds stand where the root does, fixed if it is", name)
        links, starts = [self._link(name, None, pose, is_fixed or name == "world") for name in roots], self._starts()
        for place, link in enumerate(links):
            for mount in below[str(link.name)]:
                with self._blamed("joint", mount.name):
                    moved = self._join(mount, place, len(links), starts.get(mount.name, 0.0))
                links.append(self._link(mount.child, place, matmul(link.pose, moved), mount.kind == "fixed"))
        if len(links) < len(self.elements):
            apart = sorted(self.elements.keys() - {link.name for link in links})
            raise self.model.error(f"the links {checks.shown(apart)} hang on a loop, and URDF has none; open it")
        places = {constraint.name: place for place, constraint in enumerate(self.model.constraints)}
        for name, (leader, ratio, _) in self.mimics.items():
            if ratio:
                self.model.gears.append(Gear(f"{name} mimic", (places[leader], places[name]), ratio))
        return links

    def _starts(self) -> dict[str, float]:
        """Zero or the nearest limit, or else where a joint's leader puts it."""
        starts: dict[str, float] = {}
        for name in (name for name, mount in self.mounts.items() if mount.kind in AXES):
            chain = {name: None}
            while (last := next(reversed(chain))) in self.mimics and last not in starts:
                if self.mimics[last][0] in chain:
                    raise self.model.error(f"joint {name!r} mimics itself, through {last!r}; let one of them lead")
                chain[self.mimics[last][0]] = None
            for each in reversed(chain):
                if each in self.mimics:
                    leader, ratio, offset = self.mimics[each]
                    starts[each] = starts[leader] * ratio + offset
                else:
                    with self._blamed("joint", each):
                        starts[each] = float(np.clip(0, *_limits(self.mounts[each]) or (0, 0)))
        return starts

    def _join(self, mount: Mount, parent: int, own: int, start: float) -> Floats:
        """Returns the child's pose in the parent's frame."""
        origin = origin_of(mount.element)
        if mount.kind in ("fixed", "floating"):
            return origin
        axis = numbers(mount.element.find("axis"), "xyz", (1.0, 0.0, 0.0))
        axis = checks.DIRECTION.one(axis, "<axis>", "xyz")
        frame = transforms.compose(rotation=rotations.between(np.array([1.0, 0, 0]), axis))
        constraint = Constraint(mount.name, (parent, own), (matmul(origin, frame), frame), [LOCKED] * 6)
        self.model.constraints.append(constraint)
        if mount.kind == "planar":
            constraint.axes[1:4] = [FREE] * 3
            return origin
        dynamics, limit = mount.element.find("dynamics"), mount.element.find("limit")
        damping, constraint.options["friction"] = numbers(dynamics, "damping", 0.0), numbers(dynamics, "friction", 0.0)
        is_held = mount.name in self.mimics and not self.mimics[mount.name][1]
        limits = (start, start) if is_held else _limits(mount)
        constraint.axes[AXES[mount.kind]] = Axis(limits, Spring(0, damping) if damping else None)
        if limits == (0, 0):
            self.model.omit("Joints whose limits are both zero cannot move", mount.name)
        if limits is None and limit is not None and mount.kind != "continuous":
            self.model.omit("Joints with no lower limit below an upper one are taken as unlimited", mount.name)
        speed, effort = (abs(numbers(limit, name, 0.0)) or math.inf for name in ("velocity", "effort"))
        self.drive_limits[mount.name] = speed, effort
        if mount.kind == "prismatic":
            return matmul(origin, transforms.compose(axis * start))
        return matmul(origin, transforms.compose(rotation=rotations.from_vector(axis * start)))

    def _link(self, name: str, parent: int | None, pose: Floats, is_welded: bool) -> Link:
        element = self.elements[name]
        with self._blamed("link", name):
            link = Link(name, parent, pose, is_welded, _inertial(element.find("inertial")))
            link.colliders = [self._shapes.collider(each, element) for each in element.findall("collision")]
            link.visuals = [visual for each in element.findall("visual") for visual in self._shapes.visuals(each)]
        return link


def _is_xacro(element: Element) -> bool:
    values = element.attrib.values() if element.tag in (*ATTRIBUTES, *GEOMETRIES) else ()
    return "xacro" in element.tag or any("${" in value or "$(" in value for value in values)


def _limits(mount: Mount) -> Any:
    """Exporters say that there are none by leaving both out, or with a lower one above the upper."""
    limit = mount.element.find("limit")
    if limit is None or mount.kind == "continuous" or not limit.attrib.keys() & {"lower", "upper"}:
        return None
    lower, upper = numbers(limit, "lower", 0.0), numbers(limit, "upper", 0.0)
    return (lower, upper) if lower <= upper else None


def _inertial(element: Element | None) -> Inertial | None:
    if element is None:
        return None
    origin, inertia = origin_of(element), element.find("inertia")
    tensor = np.reshape([numbers(inertia, name, 0.0) for name in MOMENTS], (3, 3))
    mass = checks.NOT_NEGATIVE.number(numbers(element.find("mass"), "value", 0.0), "<mass>", "value")
    return Inertial(mass, origin[:3, 3], matmul(origin[:3, :3], tensor, origin[:3, :3].T))
