"""The bodies of a skeleton, and the joints between them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._engine.state import NONE
from ..bodies.body import Body
from ..common.arrays import Floats, frozen
from ..common.linalg import inner, norm
from ..geometry import rotations
from ..joints import DistanceJoint, Frame, LimbJoint
from ..joints.base import TWIST_FRAMES
from ..shapes import Shape
from .anatomy import Anatomy, rolled
from .fitting import fit
from .roles import find_roles
from .skeleton import Skeleton

GRAVITY = 9.81  # m/s², that a body is built for
FRICTION = 0.1  # of the torque with which all that hangs from a joint weighs on it, when held out level
MUSCLE_RATE = 13.0  # ω at full tone, over that of the limb as a pendulum
LINKS_IN_SERIES = 3  # more than so many are each made stiffer, so that a chain bends alike however it is divided
TIE_SLACK, TIE_STRETCH = 0.15, 0.02  # of a tie's length: before it pulls, and under the weight of its links


@dataclass(frozen=True, eq=False)
class Limb:
    """One body of a ragdoll. Its frame is that of its first bone."""

    bones: tuple[str, ...]
    parent: int | None
    """Among the ragdoll's limbs."""
    role: str
    """Such as "thigh", "shin", "link" or "other"."""
    shape: Shape
    joint: Frame
    """Where it hangs from its parent, with y along the limb. It is its bone's own frame, unless that points astray."""
    roll: float
    limits: Floats
    """(3, 2), as a `Bone` takes them with that `roll`."""


def find_limbs(skeleton: Skeleton) -> list[Limb]:
    """Parents first."""
    roles = find_roles(skeleton)
    anatomy, places = Anatomy(skeleton, roles), {NONE: NONE}
    members: list[list[int]] = []
    for row in dict.fromkeys([*skeleton.solid, *skeleton.order]):
        if roles.get(row, "merged") != "merged":
            places[row] = len(members)
            members.append([row])
        elif (place := places.setdefault(row, places[skeleton.parents[row]])) != NONE:
            members[place].append(row)
    limbs = []
    for rows in members:
        role, parent, (roll, limits) = roles[rows[0]], places[skeleton.parents[rows[0]]], anatomy.limits(rows[0])
        shape = fit(skeleton, [row for row in rows if row in roles], role, anatomy.roll(rows[0]))
        names = tuple(skeleton.bones[row].name for row in rows)
        joint = Frame(*skeleton.joint_on(rows[0]))
        limbs.append(Limb(names, None if parent == NONE else parent, role, shape, joint, roll, frozen(limits)))
    return limbs


def pivots(limbs: list[Limb], bodies: Iterable[Body]) -> Floats:
    return np.array([_in_world(body, limb.joint.position) for limb, body in zip(limbs, bodies, strict=True)])


def _in_world(body: Body, point: Any) -> Floats:
    return body.position + rotations.rotate(body.rotation, np.array(point))


def strengths(limbs: list[Limb], bodies: list[Body], dampings: list[float]) -> Iterator[dict[str, float]]:
    """The keywords of each limb's joint, from the weight and the inertia of all that hangs from it."""
    heads, masses = pivots(limbs, bodies) - bodies[0].position, np.array([body.mass for body in bodies])
    centers = np.array([_in_world(body, body.center_of_mass) for body in bodies]) - bodies[0].position
    first = centers * masses[:, None]  # moments about one point, so that they add up
    second = inner(centers, centers) * masses + [body.inertia.trace() / 2 for body in bodies]
    below, above = np.ones(len(limbs)), np.zeros(len(limbs))  # links of its chain
    hung = [(place, limb.parent) for place, limb in enumerate(limbs) if limb.parent is not None]
    for place, parent in reversed(hung):
        masses[parent] += masses[place]
        first[parent] += first[place]
        second[parent] += second[place]
        below[parent] = max(below[parent], below[place] + 1)
    for place, parent in hung:
        above[place] = above[parent] + 1 if limbs[parent].role == "link" else 0
    inertias = second - 2 * inner(first, heads) + masses * inner(heads, heads)
    for place, (limb, mass, inertia) in enumerate(zip(limbs, masses.tolist(), inertias.tolist(), strict=True)):
        rate = math.sqrt(GRAVITY / math.sqrt(inertia / mass))
        if limb.role == "link":
            moved = inertia * max((above[place] + below[place]) / LINKS_IN_SERIES, 1)
            viscosity, damping, friction = dampings[place], dampings[place], 0.0
        else:
            moved, viscosity, damping = inertia, 0.0, 1.0
            friction = FRICTION * GRAVITY * float(norm(first[place] - mass * heads[place]))
        yield {
            "stiffness": moved * (MUSCLE_RATE * rate) * (MUSCLE_RATE * rate),
            "damping": 2 * damping * moved * MUSCLE_RATE * rate,
            "viscosity": 2 * viscosity * moved * rate,
            "friction": friction,
        }


def limb_joint(limb: Limb, parent: Body, body: Body, **keywords: Any) -> LimbJoint:
    """At rest. Its zero is the middle of its ranges, which keeps it far from where a swing has no direction."""
    (bend, twist, sway), halves = limb.limits.mean(axis=1), np.ptp(limb.limits, axis=1) / 2
    axes = rotations.product(
        rolled(np.array(limb.joint.rotation), limb.roll), TWIST_FRAMES[1]
    )  # its x is along the limb
    back = rotations.inverse(parent.rotation)
    on_parent = rotations.product(rotations.product(back, body.rotation), axes)
    about_x, about_y, about_z = ((-half, half) for half in halves.tolist())
    return LimbJoint(
        parent,
        body,
        frame_a=Frame(
            rotations.rotate(back, _in_world(body, limb.joint.position) - parent.position),
            rotations.product(on_parent, rotations.from_vector(np.array([0, sway, bend]))),
        ),
        frame_b=Frame(limb.joint.position, rotations.product(axes, rotations.from_vector(np.array([-twist, 0, 0])))),
        twist=about_y,
        swing_y=about_z,
        swing_z=about_x,
        name=body.name,
        **keywords,
    )


def tie(one: Body, other: Body, start: Floats, end: Floats) -> DistanceJoint:
    """Elastic, since legs that are animated may force a skirt wider than it is."""
    length = max(float(norm(end - start)), 0.1 * float(norm(start - _in_world(one, one.center_of_mass))))
    compliance = TIE_STRETCH * length / (GRAVITY * (one.mass + other.mass))
    return DistanceJoint(
        one,
        other,
        anchor_a=start,
        anchor_b=end,
        length=length * (1 + TIE_SLACK),
        compliance=compliance,
        damping=math.sqrt(min(one.mass, other.mass) / compliance),
        rope=True,
        collide=False,
        name=one.name,
    )
