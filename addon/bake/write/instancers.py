"""Hiding an instancer's own instances while a bake plays in their place."""

from bpy.types import Object, Scene

from ...blender import marks
from ...blender.nodes import Graph
from .modifiers import INSTANCE_HIDER, MODIFIER, modifiers_with_role, remove_modifiers
from .transaction import Adopt


def muted_instancers(scene: Scene) -> list[Object]:
    candidates = (obj for obj in scene.objects if obj.library is None and not marks.is_locked(obj))
    return [obj for obj in candidates if marks.read(obj, marks.INSTANCER) or modifiers_with_role(obj, INSTANCE_HIDER)]


def mute_instancer(obj: Object, lead_in_end: int | None, adopt: Adopt) -> None:
    """Its own geometry stays."""
    if obj.instance_type == "COLLECTION":
        marks.mark(obj, marks.INSTANCER, source=obj.name)
        obj.instance_type = "NONE"
    if any(modifier.type == "NODES" for modifier in obj.modifiers):
        graph, active = Graph("Physcore Hide Instances"), obj.modifiers.active
        inputs = {0: graph.geometry, "Selection": True if lead_in_end is None else graph.has_reached(lead_in_end)}
        tree = graph.finish(graph.node("GeometryNodeDeleteGeometry", inputs, domain="INSTANCE")[0])
        adopt(tree, f"{obj.name} Physcore Hide", INSTANCE_HIDER)
        obj.modifiers.new(MODIFIER, "NODES").node_group = tree
        marks.mark(tree, marks.INSTANCER, source=obj.name)
        obj.modifiers.active = active


def name_at_bake(instancer: Object) -> str:
    owners = (instancer, *(modifier.node_group for modifier in modifiers_with_role(instancer, INSTANCE_HIDER)))
    return max(marks.read(owner, marks.INSTANCER).get("source", "") for owner in owners)


def unmute_instancer(obj: Object) -> None:
    remove_modifiers(obj, INSTANCE_HIDER)
    if marks.INSTANCER in obj:
        del obj[marks.INSTANCER]
        if obj.instance_type == "NONE":
            obj.instance_type = "COLLECTION"
