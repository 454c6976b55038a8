"""Which objects are bodies, and of what kind."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from bpy.types import Object, Scene

from ...blender import custom_properties

Kind = Literal["dynamic", "kinematic", "static"]
WORLD_COLLECTIONS = {"rigid_body": "collection", "rigid_body_constraint": "constraints"}  # by an object's settings
FRACTURE_KEY = "physcore_fracture"  # on an object that its pieces stand in for


@dataclass
class Member:
    """An object that is one body in the simulation."""

    obj: Object
    parts: list[Object] = field(default_factory=list)  # the children that make up a Compound shape

    @property
    def kind(self) -> Kind:
        """On the present frame."""
        if self.obj.rigid_body.kinematic:
            return "kinematic"
        takes_keys = self.obj.library is None
        return "dynamic" if is_dynamic_body(self.obj) and takes_keys else "static"


def world_objects(scene: Scene) -> list[Object]:
    """The meshes in the rigid body world, by name, so that the order they were made in changes nothing."""
    world = scene.rigidbody_world
    if world is None or world.collection is None:
        return []
    meshes = (obj for obj in world.collection.all_objects if obj.type == "MESH" and obj.rigid_body)
    return by_name(meshes)


def inside_world(scene: Scene, settings: str) -> set[Object]:
    """The objects in the world's collection for those `settings`, which is a key of WORLD_COLLECTIONS."""
    collection = scene.rigidbody_world and getattr(scene.rigidbody_world, WORLD_COLLECTIONS[settings])
    return set(collection.all_objects) if collection else set()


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
    return list(members.values())


def compound_chain(obj: Object) -> list[Object]:
    """The object, and then each Compound that it is a part of, from the inside out."""
    parent = obj.parent
    is_part = parent and parent.rigid_body and parent.rigid_body.collision_shape == "COMPOUND"
    return [obj, *compound_chain(parent)] if is_part else [obj]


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
    return settings.type == "ACTIVE" and settings.enabled and not settings.kinematic


def collection_bits(settings: Any) -> int:
    """Of a rigid body's settings, or of any that stand in for them."""
    return sum(1 << i for i, is_in in enumerate(settings.collision_collections) if is_in)
