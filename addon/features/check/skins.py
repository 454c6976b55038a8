"""Skins whose pieces have been copied, or moved out of their collection."""

from bpy.types import Scene

from ...bake.read.members import PIECE_KEY
from ...bake.write.modifiers import PIECE_SKIN, modifiers_with_role
from ...blender import marks
from .problems import Problem

TOPIC = "SKIN"


def find(scene: Scene) -> list[Problem]:
    problems = []
    for skin, modifier in ((obj, each) for obj in scene.objects for each in modifiers_with_role(obj, PIECE_SKIN)):
        tree = modifier.node_group
        sources = (node.inputs[0].default_value for node in tree.nodes if node.type == "COLLECTION_INFO")
        found = sum(obj.get(PIECE_KEY) == skin.get(PIECE_KEY) for each in sources if each for obj in each.all_objects)
        if not found:
            text = f"'{skin.name}' shows nothing. Move its pieces back into their own collection"
        elif found > marks.read(tree, marks.TOOL)["pieces"]:
            text = f"'{skin.name}' cannot follow copied pieces. Restore the whole, copy that, and fracture each"
        else:
            continue
        problems.append(Problem(TOPIC, text, "", [skin]))
    return problems
