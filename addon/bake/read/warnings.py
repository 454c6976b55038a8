"""Settings in use that the bake does not follow, and who has them."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from bpy.types import ID, Scene

from ...blender.actions import has_transform_keys
from ...common.wording import list_names
from .members import Member, is_dynamic_body, outside_world
from .meshes import deform_is_out_of_reach, wants_deform


class Warnings:
    """One line for each cause, however many objects share it."""

    def __init__(self) -> None:
        self._names: dict[str, set[str]] = defaultdict(set)

    def add(self, cause: str, culprits: Iterable[ID]) -> None:
        for culprit in culprits:
            self._names[cause].add(culprit.name)

    def lines(self) -> list[str]:
        return [f"{cause}: {list_names(sorted(names))}" for cause, names in self._names.items()]


def has_shape(member: Member, *shapes: str) -> bool:
    return member.obj.rigid_body.collision_shape in shapes


BODY_CHECKS: dict[str, Callable[[Member], bool]] = {
    "A Compound with no children that are bodies collides as its own hull": (
        lambda m: has_shape(m, "COMPOUND") and not m.parts
    ),
    "Source is taken as Final, not Deform, as the result of the later modifiers is in use": lambda m: (
        wants_deform(m.obj) and deform_is_out_of_reach(m.obj)
    ),
    "Parts of a Compound keep their starting place in it": lambda m: any(map(has_transform_keys, m.parts)),
    "Linked objects cannot take keys, so they stand still": lambda m: m.kind != "dynamic" and is_dynamic_body(m.obj),
}


def check_settings(scene: Scene, members: list[Member]) -> Warnings:
    warnings = Warnings()
    outside = outside_world(scene, "rigid_body")
    warnings.add("Left out, being outside the rigid body world's collection (link them to it)", outside)
    for cause, applies in BODY_CHECKS.items():
        warnings.add(cause, (member.obj for member in members if applies(member)))
    return warnings
