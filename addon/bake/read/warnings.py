"""Settings in use that the bake does not follow, and who has them."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from bpy.types import ID, Object, Scene

from ...blender.actions import animated_paths
from .members import Member, is_free, left_outside, world_objects
from .meshes import deform_is_out_of_reach

NAMES_SHOWN = 5
PLACING = ("location", "rotation", "scale", "delta_")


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
    "A Compound with no children that are bodies collides as its own hull": (
        lambda m: has_shape(m, "COMPOUND") and not m.parts
    ),
    "Source is taken as Final, not Deform, where other modifiers follow deforming ones": lambda m: (
        has_shape(m, "CONVEX_HULL", "MESH")
        and m.obj.rigid_body.mesh_source == "DEFORM"
        and deform_is_out_of_reach(m.obj)
    ),
    "Bounciness above 1 is taken as 1": lambda m: m.obj.rigid_body.restitution > 1,
    "Parts of a Compound keep their starting place in it": lambda m: any(is_keyed(part, *PLACING) for part in m.parts),
    "Colliders do not follow a simulated parent": lambda m: m.kind != "dynamic" and rides_on_free_body(m.obj),
    "Linked objects cannot take keys, so they stand still": lambda m: m.kind == "static" and is_free(m.obj),
}


def check_settings(scene: Scene, members: list[Member]) -> Warnings:
    warnings = Warnings()
    outside = left_outside(scene, "rigid_body", set(world_objects(scene)))
    warnings.add("Left out, being outside the rigid body world's collection (link them to it)", outside)
    for cause, applies in BODY_CHECKS.items():
        warnings.add(cause, (member.obj for member in members if applies(member)))
    return warnings
