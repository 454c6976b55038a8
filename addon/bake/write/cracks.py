"""A modifier that leaves the cut faces of a clear object's pieces out of renders, until the first of them parts."""

from collections.abc import Iterable, Mapping

from bpy.types import NodeTree, Object

from ...blender import marks
from ...blender.nodes import Graph
from .modifiers import CRACK_HIDER, modifiers_with_role
from .transaction import Transaction

NAME, CUT = "Physcore Cracks", "physcore_cut"  # an attribute of faces
LAST_WHOLE = "Last Whole Frame"  # a node
FOREVER = 1e7  # frames


def crack_hider(pieces: int, frame_start: int) -> NodeTree:
    graph = Graph(NAME)
    [last] = graph.node("ShaderNodeValue", name=LAST_WHOLE, label=LAST_WHOLE)
    last.default_value = frame_start
    ahead = graph.math("SUBTRACT", graph.node("GeometryNodeInputSceneTime")["Frame"], last)
    is_hidden = graph.math("MULTIPLY", graph.math("LESS_THAN", ahead, 0.5), graph.attribute(CUT, "BOOLEAN"))
    [shown] = graph.node("GeometryNodeDeleteGeometry", {0: graph.geometry, "Selection": is_hidden}, domain="FACE")
    marks.mark(graph.tree, marks.TOOL, role=CRACK_HIDER, pieces=pieces, frame=frame_start)
    return graph.finish(shown)


def _hiders(obj: Object) -> list[NodeTree]:
    trees = (each.node_group for each in modifiers_with_role(obj, CRACK_HIDER))
    return [tree for tree in trees if tree.library is None and LAST_WHOLE in tree.nodes]


def wholes_of(bodies: Iterable[Object]) -> dict[NodeTree, list[int]]:
    """The places of the pieces that share each modifier's tree."""
    found: dict[NodeTree, list[int]] = {}
    for row, obj in enumerate(bodies):
        for tree in _hiders(obj):
            found.setdefault(tree, []).append(row)
    return found


def time_cracks(transaction: Transaction, openings: Mapping[NodeTree, float]) -> None:
    """One that has no opening is whole up to the frame on which it was cut. One that lacks a piece never is."""
    objects = list(transaction.scene.objects)
    for tree, pieces in wholes_of(objects).items():
        if any(marks.is_locked(objects[row]) for row in pieces):
            continue
        mark = marks.read(tree, marks.TOOL)
        last = min(openings[tree] - 1, FOREVER) if tree in openings else mark["frame"]
        last = -FOREVER if len(pieces) % mark["pieces"] else last
        transaction.change(tree.nodes[LAST_WHOLE].outputs[0], "default_value", last)
