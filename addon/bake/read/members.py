"""Which objects are bodies, and of what kind."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from bpy.types import Object, Scene

from ...blender import custom_properties
from ...blender.actions import is_keyed
from ...blender.marks import is_locked
from .conventions import follows, own_settings

Kind = Literal["dynamic", "kinematic", "static"]
WORLD_COLLECTIONS = {"rigid_body": "collection", "rigid_body_constraint": "constraints"}  # by an object's settings
FOLLOWING = ("CHILD_OF", "COPY_TRANSFORMS")  # constraints that are as good as a parent
SOLID_TYPES = {"MESH", "CURVE", "SURFACE", "FONT"}
FRACTURE_KEY = "physcore_fracture"  # on an object that its pieces stand in for
PIECE_KEY, GROUPS_KEY = "physcore_piece_of", "physcore_groups"  # on each of those


@dataclass
class Member:
    """An object that is one body in the simulation."""

    obj: Object
    parts: list[Object] = field(default_factory=list)  # the descendants that make up its shape
    carrier: Object | None = None  # the simulated body that it goes with, whenever it is not simulated itself
    follows_lock: bool = False  # it goes with a body whose bake is locked

    @property
    def follows(self) -> bool:
        return self.obj.rigid_body.type == "ACTIVE" and follows(self.obj)

    @property
    def kind(self) -> Kind:
        """On the present frame."""
        if is_dynamic_body(self.obj) and self.obj.library is None:  # a linked one takes no keys
            return "dynamic"
        return "kinematic" if is_animated_body(self.obj) or self.carrier or self.follows_lock else "static"


def world_objects(scene: Scene) -> list[Object]:
    """The meshes in the rigid body world, by name, so that the order they were made in changes nothing."""
    return by_name(obj for obj in inside_world(scene, "rigid_body") if obj.type == "MESH" and obj.rigid_body)


def inside_world(scene: Scene, settings: str) -> set[Object]:
    """The objects in the world's collection for those `settings`, which is a key of WORLD_COLLECTIONS.

    A world that has no such collection, as in files made for game engines, takes all that have the settings.
    """
    if scene.rigidbody_world is None:
        return set()
    if collection := getattr(scene.rigidbody_world, WORLD_COLLECTIONS[settings]):
        return set(collection.all_objects)
    return {obj for obj in scene.objects if getattr(obj, settings) and not custom_properties.get(obj, FRACTURE_KEY)}


def outside_world(scene: Scene, settings: str) -> list[Object]:
    """Objects that have those `settings` but are not in that collection, unless fracturing took them out."""
    inside = inside_world(scene, settings)
    outside = (obj for obj in scene.objects if getattr(obj, settings) and obj not in inside)
    return by_name(obj for obj in outside if not custom_properties.get(obj, FRACTURE_KEY))


def by_name(objects: Iterable[Object]) -> list[Object]:
    return sorted(objects, key=lambda obj: obj.name_full)


def find_members(scene: Scene) -> list[Member]:
    members = {obj: Member(obj) for obj in world_objects(scene)}
    for obj in list(members):
        whole = compound_chain(obj)[-1]
        if whole != obj and whole in members:
            members[whole].parts.append(members.pop(obj).obj)
    if any(own_settings(obj).use_children for obj in members):
        for obj in by_name(obj for obj in scene.objects if obj.parent and not obj.rigid_body and can_be_part(obj)):
            if (whole := compound_chain(obj)[-1]) in members:
                members[whole].parts.append(obj)
    simulated, locked = simulated_objects(members.values()), set(filter(is_locked, members))
    for member in members.values():
        carrier = carrier_of(_followed(member.obj), simulated)
        member.carrier = None if carrier == member.obj else carrier
        member.follows_lock = bool(locked and carrier_of(member.obj, locked))
    return list(members.values())


def can_be_part(obj: Object) -> bool:
    """For one that is no rigid body: whether it shows a solid."""
    own = own_settings(obj)
    is_other = any(each.use for each in (own.area, own.soft, own.instances, own.trigger, own.blast))
    return obj.type in SOLID_TYPES and not (obj.hide_render or is_other)


def compound_chain(obj: Object) -> list[Object]:
    """The object, and then each body that it is a part of, from the inside out."""
    for ancestor in rigid_ancestors(obj):
        is_holder = obj.rigid_body and ancestor == obj.parent and ancestor.rigid_body.collision_shape == "COMPOUND"
        if is_holder or own_settings(ancestor).use_children:
            return [obj, *compound_chain(ancestor)]
    return [obj]


def simulated_objects(members: Iterable[Member]) -> set[Object]:
    """Those that the simulation may move on some frame."""

    def may_be_released(obj: Object) -> bool:
        is_free = obj.rigid_body.type == "ACTIVE" and obj.library is None and not is_locked(obj)
        return is_free and is_keyed(obj, "rigid_body.kinematic", "rigid_body.enabled")

    return {member.obj for member in members if member.kind == "dynamic" or may_be_released(member.obj)}


def carrier_of(obj: Object | None, simulated: set[Object]) -> Object | None:
    """The object if it is simulated, or else the nearest that it follows and that is."""
    seen = set()
    while obj is not None and obj not in simulated and obj not in seen:
        seen.add(obj)
        obj = _followed(obj)
    return obj if obj in simulated else None


def _followed(obj: Object) -> Object | None:
    ties = (each for each in reversed(obj.constraints) if each.type in FOLLOWING and each.enabled and each.target)
    return next((each.target for each in ties if each.influence == 1 and each.target != obj), obj.parent)


def bone_above(obj: Object) -> tuple[Object, str] | None:
    """The armature and the bone that it follows, at any remove."""
    seen = set()
    while (leader := _followed(obj)) is not None and obj not in seen:
        seen.add(obj)
        if leader.type == "ARMATURE":
            ties = (each.subtarget for each in obj.constraints if each.type in FOLLOWING and each.target == leader)
            return leader, next(ties, obj.parent_bone if obj.parent_type == "BONE" else "")
        obj = leader
    return None


def rigid_ancestors(obj: Object) -> Iterator[Object]:
    """The nearest first."""
    while obj := obj.parent:
        if obj.rigid_body:
            yield obj


def has_simulated_ancestor(obj: Object) -> bool:
    return any(map(is_dynamic_body, rigid_ancestors(obj)))


def is_dynamic_body(obj: Object) -> bool:
    """Whether its settings ask for the object to be moved by the simulation."""
    settings = obj.rigid_body
    return settings.type == "ACTIVE" and settings.enabled and not is_animated_body(obj)


def is_animated_body(obj: Object) -> bool:
    return obj.rigid_body.kinematic or is_locked(obj)


def collection_bits(settings: Any) -> int:
    """Of a rigid body's settings, or of any that stand in for them."""
    return sum(1 << i for i, is_in in enumerate(settings.collision_collections) if is_in)
