"""Settings in use that the bake does not follow, and who has them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations_with_replacement

from bpy.types import ID, Object, Scene

from ..actions import animated_paths
from .members import Member, is_free, world_objects
from .meshes import deform_is_out_of_reach

NAMES_SHOWN = 5
RESIZED = "Colliders keep their starting size when scale is animated"


class Warnings:
    """One line for each cause, however many objects share it."""

    def __init__(self) -> None:
        self._names: dict[str, set[str]] = defaultdict(set)

    def add(self, cause: str, culprits: Iterable[ID]) -> None:
        for culprit in culprits:
            self._names[cause].add(culprit.name)

    def lines(self) -> list[str]:
        return [f"{cause}: {listing(sorted(names))}" for cause, names in self._names.items()]


def listing(names: list[str]) -> str:
    shown = ", ".join(names[:NAMES_SHOWN])
    return f"{shown} and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else shown


def is_keyed(owner: ID, *prefixes: str) -> bool:
    return any(path.startswith(prefixes) for path in animated_paths(owner))


def has_shape(member: Member, *shapes: str) -> bool:
    return member.obj.rigid_body.collision_shape in shapes


def rides_on_free_body(obj: Object) -> bool:
    parent = obj.parent
    while parent and not (parent.rigid_body and is_free(parent)):
        parent = parent.parent
    return parent is not None


BODY_CHECKS: dict[str, Callable[[Member], bool]] = {
    "Capsule, Cylinder and Cone shapes collide as the convex hull of their mesh": (
        lambda m: has_shape(m, "CAPSULE", "CYLINDER", "CONE")
    ),
    "Active Mesh shapes collide as their convex hull": lambda m: m.kind == "dynamic" and has_shape(m, "MESH"),
    "Compounds collide as their children's meshes, or one convex hull of them if active": (
        lambda m: has_shape(m, "COMPOUND")
    ),
    "Deforming colliders keep their starting shape": lambda m: has_shape(m, "MESH") and m.obj.rigid_body.use_deform,
    "Source is taken as Final, not Deform, where other modifiers follow deforming ones": lambda m: (
        has_shape(m, "CONVEX_HULL", "MESH")
        and m.obj.rigid_body.mesh_source == "DEFORM"
        and deform_is_out_of_reach(m.obj)
    ),
    "Start Deactivated is ignored": (
        lambda m: m.kind == "dynamic" and m.obj.rigid_body.use_deactivation and m.obj.rigid_body.use_start_deactivated
    ),
    "Bounciness above 1 is taken as 1": lambda m: m.obj.rigid_body.restitution > 1,
    "Keyed or driven rigid body settings keep their starting value": lambda m: is_keyed(m.obj, "rigid_body."),
    RESIZED: lambda m: is_keyed(m.obj, "scale", "delta_scale"),
    "Colliders do not follow a simulated parent": lambda m: m.kind != "dynamic" and rides_on_free_body(m.obj),
    "Linked objects cannot take keys, so they stand still": lambda m: m.kind == "static" and is_free(m.obj),
}


def check_settings(scene: Scene, members: list[Member]) -> Warnings:
    warnings = Warnings()
    inside = set(world_objects(scene))
    outside = (obj for obj in scene.objects if obj.rigid_body and obj not in inside)
    warnings.add("Left out, being outside the rigid body world's collection (link them to it)", outside)
    warnings.add("Rigid body constraints are ignored", constraints_in_use(scene))
    warnings.add("Force fields are ignored", fields_in_use(scene))
    warnings.add("Collision collections are ignored, so everything collides", kept_apart(members))
    if is_keyed(scene, "gravity", "use_gravity", "rigidbody_world."):
        warnings.add("Keyed or driven gravity and world settings keep their starting value", [scene])
    for cause, applies in BODY_CHECKS.items():
        warnings.add(cause, (member.obj for member in members if applies(member)))
    return warnings


def constraints_in_use(scene: Scene) -> list[Object]:
    collection = scene.rigidbody_world.constraints
    holders = [obj for obj in collection.all_objects if obj.rigid_body_constraint] if collection else []
    return [obj for obj in holders if obj.rigid_body_constraint.enabled or is_keyed(obj, "rigid_body_constraint.")]


def fields_in_use(scene: Scene) -> list[Object]:
    weights = scene.rigidbody_world.effector_weights
    candidates = weights.collection.all_objects if weights.collection else scene.objects
    return [obj for obj in candidates if obj.field and obj.field.type != "NONE"]


def kept_apart(members: list[Member]) -> list[Object]:
    """The bodies with their own choice of collision collections, if that keeps any two apart."""
    chosen = {
        member.obj: frozenset(i for i, on in enumerate(member.obj.rigid_body.collision_collections) if on)
        for member in members
    }
    if all(a & b for a, b in combinations_with_replacement(set(chosen.values()), 2)):
        return []
    return [obj for obj, collections in chosen.items() if collections != {0}]
