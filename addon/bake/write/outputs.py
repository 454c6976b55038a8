"""The objects that a bake adds to a scene, the instancers that they stand in for, and soft bodies' players.

A bake refills the objects of the last one, so whatever the artist has built on them goes on working.
"""

from collections.abc import Sequence
from typing import NamedTuple

import bpy
from bpy.types import Collection, Mesh, Modifier, NodeTree, Object, Scene

from ...blender import marks
from ...blender.nodes import Graph
from .. import record
from .transaction import Transaction

PLAYER, HIDER, FLEXER = "player", "hider", "flexer"  # the roles of node trees
MODIFIER = "Physcore"
PART_KINDS = ("node_groups", "collections", "objects", "meshes", "hair_curves", "pointclouds", "volumes")
LOOKS = (
    "color", "pass_index", "is_holdout", "is_shadow_catcher", "visible_camera", "visible_diffuse", "visible_glossy",
    "visible_shadow", "visible_transmission", "visible_volume_scatter",
)  # fmt: skip
KEPT = "Left empty for the next bake and not removed, as something was built on them"


class Product(NamedTuple):
    """What goes into one object."""

    name: str
    mesh: Mesh
    player: NodeTree | None = None
    source: Object | None = None
    lead_in_end: int | None = None  # the frame before which the source shows its own instances


class Flexer(NamedTuple):
    """What plays a soft body."""

    obj: Object
    player: NodeTree
    place: int  # among its modifiers


def outputs_of(scene: Scene) -> list[Object]:
    """One that is from another file's bake, or whose modifier was applied, is the artist's."""
    bake = (record.load(scene) or {}).get("trace")

    def is_own(obj: Object) -> bool:
        mark = marks.read(obj, marks.OUTPUT)
        return not mark["bake"] or (mark["bake"] == bake and (not mark["source"] or bool(_modifiers(obj, PLAYER))))

    return [
        obj for obj in scene.objects if marks.OUTPUT in obj and obj.type == "MESH" and not obj.library and is_own(obj)
    ]


def muted_instancers(scene: Scene) -> list[Object]:
    candidates = (obj for obj in scene.objects if obj.library is None)
    return [obj for obj in candidates if marks.read(obj, marks.INSTANCER) or _modifiers(obj, HIDER)]


def flexed_objects(scene: Scene) -> list[Object]:
    return [obj for obj in scene.objects if obj.library is None and _modifiers(obj, FLEXER)]


def set_aside(transaction: Transaction) -> None:
    """Until the transaction ends, instancers show their own instances again, and soft bodies their own shapes."""
    for obj in flexed_objects(transaction.scene):
        for modifier in _modifiers(obj, FLEXER):
            transaction.set_meanwhile(modifier, "show_viewport", False)
    transaction.outputs = outputs_of(transaction.scene)
    for obj in transaction.outputs:
        if _modifiers(obj, PLAYER):
            transaction.set_meanwhile(obj, "hide_viewport", True)
    for obj in muted_instancers(transaction.scene):
        for modifier in _modifiers(obj, HIDER):
            transaction.set_meanwhile(modifier, "show_viewport", False)
        if marks.INSTANCER in obj and obj.instance_type == "NONE":
            transaction.set_meanwhile(obj, "instance_type", "COLLECTION")


def replace(
    transaction: Transaction, products: list[Product], bake: str = "", flexers: Sequence[Flexer] = ()
) -> list[str]:
    """Call it last before the commit, as it cannot be undone. Returns warnings."""
    scene, old = transaction.scene, transaction.outputs
    transaction.end_meanwhile()
    _replace_flexers(scene, flexers)
    renamed: dict[str, str] = {}
    for obj in muted_instancers(scene):
        if (name := _name_at_bake(obj)) and name not in scene.objects:
            renamed.setdefault(name, obj.name)
        _unmute(obj)
    sources = {obj: renamed.get(name := marks.read(obj, marks.OUTPUT)["source"], name) for obj in old}
    for product in products:
        source = product.source.name if product.source else ""
        for obj in [obj for obj in old if sources[obj] == source] or [_new_output(scene, product)]:
            _fill(obj, product.mesh, product.player)
            marks.mark(obj, marks.OUTPUT, source=source, bake=bake)
            old = [other for other in old if other != obj]
        if product.source:
            _mute(product.source, product.lead_in_end, transaction)
    kept = _built_on(old)
    emptied = [obj for obj in kept if marks.read(obj, marks.OUTPUT)["bake"]]
    for obj in emptied:
        _fill(obj, transaction.adopt(bpy.data.meshes.new(obj.name), obj.name), None)
        marks.mark(obj, marks.OUTPUT, source=sources[obj], bake="")
    bpy.data.batch_remove([obj for obj in old if obj not in kept])
    _remove_unused_parts()
    return [f"{KEPT}: {', '.join(obj.name for obj in emptied)}"] * bool(emptied)


def copy_looks(source: Object, target: Object) -> None:
    """All that materials and rays can tell of an object."""
    for name in LOOKS:
        setattr(target, name, getattr(source, name))
    for name, value in source.items():
        if isinstance(value, int | float) or hasattr(value, "to_list"):
            target[name] = value


def _modifiers(obj: Object, role: str) -> list[Modifier]:
    with_nodes = (modifier for modifier in obj.modifiers if modifier.type == "NODES")
    return [modifier for modifier in with_nodes if marks.read(modifier.node_group, marks.PART).get("role") == role]


def _replace_flexers(scene: Scene, flexers: Sequence[Flexer]) -> None:
    for obj in flexed_objects(scene):
        for modifier in _modifiers(obj, FLEXER):
            obj.modifiers.remove(modifier)
    for obj, player, place in flexers:
        active, modifier = obj.modifiers.active, obj.modifiers.new(MODIFIER, "NODES")
        modifier.node_group = player
        obj.modifiers.move(obj.modifiers.find(modifier.name), min(place, len(obj.modifiers) - 1))
        obj.modifiers.active = active


def _new_output(scene: Scene, product: Product) -> Object:
    obj, homes = bpy.data.objects.new(product.name, product.mesh), [scene.collection]
    if source := product.source:
        copy_looks(source, obj)
        obj.hide_render = source.hide_render
        bodies = scene.rigidbody_world.collection
        shown = {scene.collection, *scene.collection.children_recursive} - {bodies}
        homes = [home for home in source.users_collection if home in shown and takes_objects(home)] or homes
    for home in homes:
        home.objects.link(obj)
    return obj


def takes_objects(collection: Collection) -> bool:
    return collection.library is None and collection.override_library is None


def _fill(obj: Object, mesh: Mesh, player: NodeTree | None) -> None:
    if not mesh.materials:
        for material in obj.data.materials[:]:
            mesh.materials.append(material)
    obj.data = mesh
    for modifier in _modifiers(obj, PLAYER):
        obj.modifiers.remove(modifier)
    if player:
        modifier = obj.modifiers.new(MODIFIER, "NODES")
        modifier.node_group = player
        obj.modifiers.move(obj.modifiers.find(modifier.name), 0)


def _mute(obj: Object, lead_in_end: int | None, transaction: Transaction) -> None:
    """Its own geometry stays."""
    if obj.instance_type == "COLLECTION":
        marks.mark(obj, marks.INSTANCER, source=obj.name)
        obj.instance_type = "NONE"
    if any(modifier.type == "NODES" for modifier in obj.modifiers):
        graph, active = Graph("Physcore Hide Instances"), obj.modifiers.active
        inputs = {0: graph.geometry, "Selection": True if lead_in_end is None else graph.has_reached(lead_in_end)}
        tree = graph.finish(graph.node("GeometryNodeDeleteGeometry", inputs, domain="INSTANCE")[0])
        obj.modifiers.new(MODIFIER, "NODES").node_group = transaction.adopt(tree, f"{obj.name} Physcore Hide", HIDER)
        marks.mark(tree, marks.INSTANCER, source=obj.name)
        obj.modifiers.active = active


def _name_at_bake(instancer: Object) -> str:
    owners = (instancer, *(modifier.node_group for modifier in _modifiers(instancer, HIDER)))
    return max(marks.read(owner, marks.INSTANCER).get("source", "") for owner in owners)


def _unmute(obj: Object) -> None:
    for modifier in _modifiers(obj, HIDER):
        obj.modifiers.remove(modifier)
    if marks.INSTANCER in obj:
        del obj[marks.INSTANCER]
        if obj.instance_type == "NONE":
            obj.instance_type = "COLLECTION"


def _built_on(outputs: list[Object]) -> list[Object]:
    users = bpy.data.user_map(subset=outputs) if outputs else {}
    return [
        obj
        for obj in outputs
        if len(obj.modifiers) > len(_modifiers(obj, PLAYER))
        or any((obj.constraints, obj.animation_data, obj.parent))
        or any(not isinstance(user, Collection | Scene) for user in users[obj])
    ]


def _remove_unused_parts() -> None:
    def unused() -> list[bpy.types.ID]:
        every = (block for kind in PART_KINDS for block in getattr(bpy.data, kind))
        return [block for block in every if not block.users and marks.PART in block and block.library is None]

    while blocks := unused():  # each may have been the last to use another
        bpy.data.batch_remove(blocks)
