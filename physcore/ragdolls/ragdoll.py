"""A skeleton in a world: its bodies and joints, and the animation that they follow."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .._engine.state import NONE
from ..bodies.attachments import View
from ..bodies.body import Bodies, Body
from ..common import checks, keyframes
from ..common.arrays import Floats, frozen
from ..common.errors import InvalidTypeError, InvalidValueError
from ..geometry import rotations as quaternions
from ..joints import BallJoint, Joint
from ..shapes import Shapeless
from ..shapes.base import DENSITY
from .bone import Bone
from .following import keys_of, properties_at
from .humanoid import humanoid_bones
from .limbs import Limb, find_limbs, limb_joint, strengths, tie
from .overlaps import held_pairs
from .skeleton import Skeleton

if TYPE_CHECKING:
    from ..world.world import World

FOLLOW_ACCELERATION = 200.0  # m/s²; a foot that runs has half as much
LINK_DENSITY = 0.3  # of flesh's, since hair and cloth do not fill their hulls
PROPERTIES = (
    *("friction", "restitution", "linear_damping", "angular_damping", "layers", "mask", "linear_velocity"),
    *("asleep", "held", "release_time"),
)


class Ragdoll:
    """Bodies and joints for some bones, which stand at `position` and `rotation`. Add it with `World.add_ragdoll`.

    Small bones are merged, and the `mass` (kg), or else 1,000 kg/m³, is spread by volume. The other keywords are those
    of `World.add_body` that suit a whole figure, such as `friction`.
    """

    def __init__(
        self,
        bones: Iterable[Bone],
        *,
        position: ArrayLike = (0, 0, 0),
        rotation: ArrayLike = (1, 0, 0, 0),
        mass: float | None = None,
        name: str | None = None,
        **properties: Any,
    ) -> None:
        if not isinstance(name, str | None):
            raise InvalidTypeError(f"Ragdoll: name is {checks.shown(name)}; give a string or None")
        self._name, self._label = name, "Ragdoll" if name is None else f"Ragdoll {name!r}"
        self._properties = {
            checks.choice(key, self._label, "a keyword", PROPERTIES): v for key, v in properties.items()
        }
        self._position = checks.VECTOR.one(position, self._label, "position")
        self._rotation = checks.ROTATION.one(rotation, self._label, "rotation")
        self._skeleton = skeleton = Skeleton(bones, self._label)
        self._limbs = find_limbs(skeleton)
        self._rows = [skeleton.rows[limb.bones[0]] for limb in self._limbs]
        self._places = {name: place for place, limb in enumerate(self._limbs) for name in limb.bones}
        self._is_link = np.array([limb.role == "link" for limb in self._limbs])
        self._masses = DENSITY * np.where(self._is_link, LINK_DENSITY, 1) * [limb.shape.volume for limb in self._limbs]
        if mass is not None:
            self._masses *= checks.POSITIVE.number(mass, self._label, "mass") / self._masses.sum()
        ties = [(bone.name, other) for bone in self.bones for other in bone.ties]
        self._ties = sorted({tuple(sorted(map(self._place_of, names))) for names in ties})
        self._world: World | None = None
        self._joints: list[Joint] = []
        self._sockets: dict[int, Body] = {}  # that the chains with no parent hang from, by their first limbs
        self._keyed: list[Bodies] = []

    @classmethod
    def humanoid(cls, height: float = 1.8, **keywords: Any) -> Ragdoll:
        """A person of 16 capsules, who stands on `position` and faces -y."""
        return cls(humanoid_bones(checks.LENGTH.number(height, "Ragdoll", "height")), **keywords)

    @property
    def name(self) -> str | None:
        return self._name

    @property
    def bones(self) -> Sequence[Bone]:
        return self._skeleton.bones

    @property
    def limbs(self) -> Sequence[Limb]:
        """What was fitted, parents first."""
        return View(self._limbs)

    @property
    def bodies(self) -> Bodies:
        """One for each limb."""
        self._require_world()
        return self._bodies

    @property
    def joints(self) -> Sequence[Joint]:
        return View(self._joints)

    @property
    def follow(self) -> Floats:
        """0 is limp, 1 plays the animation, and between is muscle tone. It reads as the `tone` of each limb.

        Set one number, one for each bone, or a dict for some. A bone's is multiplied into those of its descendants.
        """
        return self.bodies.tones

    @follow.setter
    def follow(self, value: ArrayLike | Mapping[str, float]) -> None:
        values = properties_at(self.tones_for(value)[~self._is_link])
        flesh = self.bodies[~self._is_link]
        flesh.kinds, flesh.tones, flesh.follow_strengths = values["kind"], values["tone"], values["follow_strength"]

    def tones_for(self, follow: Any) -> Floats:
        """What a value of `follow` comes to at each limb."""
        skeleton = self._skeleton
        if isinstance(follow, Mapping):
            rows = {skeleton.row_of(name): each for name, each in follow.items()}
            follow = [rows.get(row, 1.0) for row in range(len(self.bones))]
        if not checks.shape_of(follow, f"{self._label}: follow", checks.FRACTION.advice):
            return np.full(len(self._limbs), checks.FRACTION.number(follow, self._label, "follow"))
        shares = checks.FRACTION.rows(follow, self._label, "follow", len(self.bones)).copy()
        for row in (row for row in skeleton.order if skeleton.given_parents[row] != NONE):
            shares[row] *= shares[skeleton.given_parents[row]]
        shares = shares[self._rows]
        for place, limb in enumerate(self._limbs):  # for those that were joined to it by nearness
            shares[place] = min(shares[place], 1 if limb.parent is None else shares[limb.parent])
        return shares

    def body(self, bone: str) -> Body:
        """The one that the bone is a part of."""
        return self.bodies[self._place_of(bone)]

    def pose(
        self, turns: Mapping[str, ArrayLike] | None = None, position: Any = None, rotation: Any = None
    ) -> tuple[Floats, Floats]:
        """Every bone's position and rotation in the world, with some turned by a rotation vector in their own axes.

        The whole stands at `position` and `rotation`, or else where it was made.
        """
        skeleton, label = self._skeleton, self._label
        own = {skeleton.row_of(name): checks.VECTOR.one(turn, label, name) for name, turn in (turns or {}).items()}
        origin = self._position if position is None else checks.VECTOR.one(position, label, "position")
        whole = self._rotation if rotation is None else checks.ROTATION.one(rotation, label, "rotation")
        heads, moves = np.empty_like(skeleton.origins), np.empty_like(skeleton.rotations)  # each one's turn from rest
        for row in skeleton.order:
            if (parent := skeleton.given_parents[row]) == NONE:
                heads[row], moves[row] = origin + quaternions.rotate(whole, skeleton.origins[row]), whole
            else:
                arm = quaternions.rotate(moves[parent], skeleton.origins[row] - skeleton.origins[parent])
                heads[row], moves[row] = heads[parent] + arm, moves[parent]
            if row in own:
                turn = quaternions.from_vector(quaternions.rotate(skeleton.rotations[row], own[row]))
                moves[row] = quaternions.product(moves[row], turn)
        return frozen(heads), frozen(quaternions.products(moves, skeleton.rotations))

    def play(self, times: ArrayLike, positions: ArrayLike, rotations: ArrayLike, *, parent: Body | None = None) -> None:
        """Follow a pose of every bone (times, bones, 3 and 4), in the world or in the frame of a `parent`.

        It is put on that animation now, with its velocity; or at rest where the world's `pre_roll` begins.
        """
        world, moments = self._require_world(), checks.times(times, self._label)
        places, turns = (
            self._limb_keys(values, quantity, name, len(moments))
            for values, quantity, name in (
                (positions, checks.VECTOR, "positions"),
                (rotations, checks.ROTATION, "rotations"),
            )
        )
        followers = [*enumerate(self._bodies), *self._sockets.items()]
        if parent is not None:
            for _, body in followers:
                body._require_parent(parent)
        start = world.time - world.pre_roll
        now, later = (_pose_at(moments, places, turns, time) for time in (start, start + world.timestep))
        if parent is not None:
            now, later = (_carried(parent, *pose, seconds) for pose, seconds in ((now, 0), (later, world.timestep)))
        self._bodies.positions, self._bodies.rotations = now
        if not world.pre_roll and (len(moments) > 1 or parent is not None):
            centers = np.array([body.center_of_mass for body in self._bodies])
            travel = later[0] - now[0] + quaternions.rotate(later[1], centers) - quaternions.rotate(now[1], centers)
            turn = quaternions.to_vectors(quaternions.products(later[1], quaternions.inverse(now[1])))
            self._bodies.linear_velocities = travel / world.timestep + self._properties.get("linear_velocity", 0)
            self._bodies.angular_velocities = turn / world.timestep
        for place, body in followers:
            body.follow(moments, places[:, place], turns[:, place], parent=parent)

    def pin(self, bone: str, to: Body | None = None, anchor: ArrayLike | None = None) -> BallJoint:
        """Hold a point of a bone, or else its tail, where it is now on another body or in the world."""
        body, row = self.body(bone), self._skeleton.row_of(bone)
        first = self._rows[self._place_of(bone)]
        tail = self._skeleton.tails[row] - self._skeleton.origins[first]
        tail = quaternions.rotate(quaternions.inverse(self._skeleton.rotations[first]), tail)
        point = body.position + quaternions.rotate(body.rotation, tail) if anchor is None else anchor
        return self._require_world().add_joint(BallJoint(to, body, anchor=point, name=body.name))

    def __repr__(self) -> str:
        return f"<{self._label} of {len(self._limbs)} limbs>"

    def _require_world(self) -> World:
        if self._world is None:
            raise InvalidValueError(f"{self._label} is in no world yet; call world.add_ragdoll first")
        return self._world

    def _place_of(self, bone: str) -> int:
        self._skeleton.row_of(bone)
        if bone not in self._places:
            raise InvalidValueError(f"{self._label}: bone {bone!r} has no body; give it skin, or shape='capsule'")
        return self._places[bone]

    def _limb_keys(self, values: Any, quantity: checks.Quantity, name: str, count: int) -> Floats:
        wanted, advice = (count, len(self.bones), *quantity.shape), "an array with a pose of each bone at each time"
        if (shape := checks.shape_of(values, f"{self._label}: {name}", advice)) != wanted:
            raise InvalidValueError(f"{self._label}: {name} has shape {shape}; give {advice}, of shape {wanted}")
        rows = np.asarray(values)[:, self._rows].reshape(-1, *quantity.shape)
        checked = quantity.rows(rows, lambda row: f"bone {self._limbs[row % len(self._limbs)].bones[0]!r}", name)
        return checked.reshape(count, len(self._limbs), -1)

    def _add_to(self, world: World) -> None:
        if self._world is not None:
            raise InvalidValueError(f"{self._label} has been added to a world already; make another")
        bones, (heads, turns) = [self.bones[row] for row in self._rows], self.pose()
        self._bodies = world.add_bodies(
            [limb.shape for limb in self._limbs],
            positions=heads[self._rows],
            rotations=turns[self._rows],
            masses=self._masses,
            names=[bone.name if self._name is None else f"{self._name}[{bone.name}]" for bone in bones],
            tones=[bone.stiffness or 0.0 for bone in bones],
            gravity_scales=[bone.gravity_scale for bone in bones],
            field_scales=[bone.field_scale for bone in bones],
            follow_acceleration=FOLLOW_ACCELERATION,
            **self._properties,
        )
        self._world, bodies = world, list(self._bodies)
        for one, other in held_pairs(world, self._limbs, self._bodies):
            world.set_collision(bodies[one], bodies[other], False)
        for place, keywords in enumerate(strengths(self._limbs, bodies, [bone.damping for bone in bones])):
            limb, body = self._limbs[place], bodies[place]
            if limb.parent is None and limb.role == "link":
                pose: dict[str, Any] = {"position": body.position, "rotation": body.rotation}
                stand_in = Shapeless(self._skeleton.lengths[self._rows[place]] / 2)
                self._sockets[place] = world.add_body(stand_in, kind="kinematic", name=body.name, **pose)
            if parent := self._sockets.get(place) if limb.parent is None else bodies[limb.parent]:
                self._joints.append(world.add_joint(limb_joint(limb, parent, body, **keywords)))
        tails = self._position + quaternions.rotate(self._rotation, self._skeleton.tails)
        for one, other in (pair for pair in self._ties if pair[0] != pair[1]):
            ends = tails[[self._rows[one], self._rows[other]]]
            self._joints.append(world.add_joint(tie(bodies[one], bodies[other], *ends)))
            for link, above in (one, self._limbs[other].parent), (other, self._limbs[one].parent):
                if above is not None and above != link and self._is_link[above]:  # they meet at a corner
                    world.set_collision(bodies[link], bodies[above], False)
        self.play([world.time], heads[None], turns[None])

    def _animate(self, name: str, times: Any, values: Any, smooth: bool) -> None:
        """As keys on its bodies, with one set for all that follow alike."""
        world, owner = self._require_world(), f"animating {name!r} of {self._label}"
        checks.choice(name, owner, "the property", ["follow"])
        moments = checks.times(times, owner)
        if not isinstance(values, Sequence | np.ndarray) or len(values) != len(moments):
            raise InvalidValueError(f"{owner}: values is {checks.shown(values)}; give one for each time")
        shares, flesh = np.array([self.tones_for(value) for value in values]).T, np.flatnonzero(~self._is_link)
        self._stop_animating(name)
        for curve in np.unique(shares[flesh], axis=0):
            self._keyed.append(bodies := self._bodies[flesh[(shares[flesh] == curve).all(axis=1)]])
            for key, (own_times, own) in keys_of(moments, curve, smooth).items():
                world.animate(bodies, key, own_times, own, smooth=smooth)

    def _stop_animating(self, name: str) -> None:
        checks.choice(name, f"animating {self._label}", "the property", ["follow"])
        while self._keyed:
            bodies = self._keyed.pop()
            for key in properties_at(0):
                self._require_world().stop_animating(bodies, key)


def _pose_at(times: Floats, positions: Floats, turns: Floats, time: float) -> tuple[Floats, Floats]:
    key, share = keyframes.locate(times, time)
    after = min(key + 1, len(times) - 1)
    return positions[key] + share * (positions[after] - positions[key]), quaternions.blend(
        turns[key], turns[after], share
    )


def _carried(parent: Body, positions: Floats, turns: Floats, seconds: float) -> tuple[Floats, Floats]:
    """From the parent's frame to the world's, if it goes on as it is going for so long."""
    rotation = quaternions.product(quaternions.from_vector(parent.angular_velocity * seconds), parent.rotation)
    center = parent.position + quaternions.rotate(parent.rotation, parent.center_of_mass)
    arms = quaternions.rotate(rotation, positions - parent.center_of_mass)
    return center + parent.linear_velocity * seconds + arms, quaternions.products(rotation, turns)
