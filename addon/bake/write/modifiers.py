"""The Geometry Nodes modifiers that a bake adds, found by the role that is marked on their node trees."""

from bpy.types import Modifier, Object

from ...blender import marks

INSTANCE_PLAYER, INSTANCE_HIDER, SOFT_PLAYER = "player", "hider", "flexer"  # roles, which files store
SOFT_PREVIEW = "live flexer"
TOOLS = ROPE_SKIN, PIECE_SKIN, CRACK_HIDER = "skin", "pieces", "cracks"  # of those that are the artist's to keep
MODIFIER = "Physcore"


def modifiers_with_role(obj: Object, role: str) -> list[Modifier]:
    with_nodes = (modifier for modifier in obj.modifiers if modifier.type == "NODES")
    key = marks.TOOL if role in TOOLS else marks.PART
    return [modifier for modifier in with_nodes if marks.read(modifier.node_group, key).get("role") == role]


def remove_modifiers(obj: Object, role: str) -> None:
    for modifier in modifiers_with_role(obj, role):
        obj.modifiers.remove(modifier)
