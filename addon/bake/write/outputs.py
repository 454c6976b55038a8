"""The objects that a bake adds to a scene, and swapping one bake's for the next one's.

A bake refills the objects of the last one, so whatever the artist has built on them goes on working.
"""

from collections.abc import Sequence
from typing import NamedTuple

import bpy
from bpy.types import Collection, Mesh, NodeTree, Object, Scene

from ...blender import marks
from ...blender.objects import copy_appearance, is_editable
from .. import record
from .instancers import mute_instancer, muted_instancers, name_at_bake, unmute_instancer
from .modifiers import INSTANCE_HIDER, INSTANCE_PLAYER, MODIFIER, SOFT_PLAYER, modifiers_with_role, remove_modifiers
from .soft_playback import SoftPlayer, baked_soft_objects, replace_soft_players
from .transaction import Transaction

PART_KINDS = ("node_groups", "collections", "objects", "meshes", "hair_curves", "pointclouds", "volumes")
KEPT = "Left empty for the next bake and not removed, as something was built on them"


class OutputContent(NamedTuple):
    """What goes into one object."""

    name: str
    mesh: Mesh
    player: NodeTree | None = None
    source: Object | None = None
    lead_in_end: int | None = None  # the frame before which the source shows its own instances
    is_emitted: bool = False  # or else its source is an instancer
    is_breaks: bool = False  # or else, having no source, it is impacts


def outputs_of(scene: Scene) -> list[Object]:
    """One that is from another file's bake, or is locked, or whose modifier was applied, is the artist's."""
    bake = (record.load(scene) or {}).get("trace")

    def is_own(obj: Object) -> bool:
        mark = marks.read(obj, marks.OUTPUT)
        if not mark["bake"] or marks.is_locked(obj):
            return not marks.is_locked(obj)
        return mark["bake"] == bake and (not mark["source"] or bool(modifiers_with_role(obj, INSTANCE_PLAYER)))

    return [
        obj for obj in scene.objects if marks.OUTPUT in obj and obj.type == "MESH" and not obj.library and is_own(obj)
    ]


def set_aside(transaction: Transaction) -> None:
    """Until the transaction ends, instancers show their own instances again, and soft bodies their own shapes."""
    for obj in baked_soft_objects(transaction.scene):
        for modifier in modifiers_with_role(obj, SOFT_PLAYER):
            transaction.set_temporarily(modifier, "show_viewport", False)
    transaction.outputs = outputs_of(transaction.scene)
    for obj in transaction.outputs:
        if modifiers_with_role(obj, INSTANCE_PLAYER):
            transaction.set_temporarily(obj, "hide_viewport", True)
    for obj in muted_instancers(transaction.scene):
        for modifier in modifiers_with_role(obj, INSTANCE_HIDER):
            transaction.set_temporarily(modifier, "show_viewport", False)
        if marks.INSTANCER in obj and obj.instance_type == "NONE":
            transaction.set_temporarily(obj, "instance_type", "COLLECTION")


def replace(
    transaction: Transaction, contents: list[OutputContent], bake: str = "", soft_players: Sequence[SoftPlayer] = ()
) -> list[str]:
    """Call it last before the commit, as it cannot be undone. Returns warnings."""
    scene, old = transaction.scene, transaction.outputs
    transaction.revert_temporary()
    replace_soft_players(scene, soft_players)
    renamed: dict[str, str] = {}
    for obj in muted_instancers(scene):
        if (name := name_at_bake(obj)) and name not in scene.objects:
            renamed.setdefault(name, obj.name)
        unmute_instancer(obj)
    sources = {obj: renamed.get(name := marks.read(obj, marks.OUTPUT)["source"], name) for obj in old}
    for content in contents:
        source = content.source.name if content.source else ""
        kind = {"emitted": content.is_emitted, "breaks": content.is_breaks}
        for obj in [obj for obj in old if (sources[obj], _kind(obj)) == (source, kind)] or [
            _new_output(scene, content)
        ]:
            _fill(obj, content.mesh, content.player)
            marks.mark(obj, marks.OUTPUT, source=source, bake=bake, **kind)
            old = [other for other in old if other != obj]
        if content.source and not content.is_emitted:
            mute_instancer(content.source, content.lead_in_end, transaction.adopt)
    kept = _built_on(old)
    emptied = [obj for obj in kept if marks.read(obj, marks.OUTPUT)["bake"]]
    for obj in emptied:
        _fill(obj, transaction.adopt(bpy.data.meshes.new(obj.name), obj.name), None)
        marks.mark(obj, marks.OUTPUT, source=sources[obj], bake="", **_kind(obj))
    bpy.data.batch_remove([obj for obj in old if obj not in kept])
    _remove_unused_parts()
    return [f"{KEPT}: {', '.join(obj.name for obj in emptied)}"] if emptied else []


def _kind(obj: Object) -> dict[str, bool]:
    return {key: bool(marks.read(obj, marks.OUTPUT).get(key)) for key in ("emitted", "breaks")}


def impacts_of(scene: Scene) -> list[Object]:
    return [obj for obj in outputs_of(scene) if not (marks.source_of(obj) or _kind(obj)["breaks"])]


def _new_output(scene: Scene, content: OutputContent) -> Object:
    obj, collections = bpy.data.objects.new(content.name, content.mesh), [scene.collection]
    if (source := content.source) and not content.is_emitted:  # an emitter is often hidden
        copy_appearance(source, obj)
        obj.hide_render = source.hide_render
        bodies = scene.rigidbody_world.collection
        shown = {scene.collection, *scene.collection.children_recursive} - {bodies}
        collections = [each for each in source.users_collection if each in shown and is_editable(each)] or collections
    for collection in collections:
        collection.objects.link(obj)
    return obj


def _fill(obj: Object, mesh: Mesh, player: NodeTree | None) -> None:
    if not mesh.materials:
        for material in obj.data.materials[:]:
            mesh.materials.append(material)
    obj.data = mesh
    remove_modifiers(obj, INSTANCE_PLAYER)
    if player:
        modifier = obj.modifiers.new(MODIFIER, "NODES")
        modifier.node_group = player
        obj.modifiers.move(obj.modifiers.find(modifier.name), 0)


def _built_on(outputs: list[Object]) -> list[Object]:
    users = bpy.data.user_map(subset=outputs) if outputs else {}
    return [
        obj
        for obj in outputs
        if len(obj.modifiers) > len(modifiers_with_role(obj, INSTANCE_PLAYER))
        or any((obj.constraints, obj.animation_data, obj.parent))
        or any(not isinstance(user, Collection | Scene) for user in users[obj])
    ]


def _remove_unused_parts() -> None:
    def unused() -> list[bpy.types.ID]:
        every = (block for kind in PART_KINDS for block in getattr(bpy.data, kind))
        return [block for block in every if not block.users and marks.PART in block and block.library is None]

    while blocks := unused():  # each may have been the last to use another
        bpy.data.batch_remove(blocks)
