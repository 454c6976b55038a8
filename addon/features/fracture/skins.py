"""One mesh that follows the pieces as `pc.Skin` does, with Geometry Nodes. It plays without the add-on."""

import numpy as np
from bpy.types import Collection, NodeSocket, NodeTree, Object

import physcore as pc

from ...bake.write.modifiers import PIECE_SKIN
from ...blender import marks
from ...blender.attributes import write_attribute
from ...blender.nodes import Graph

NAME = "Physcore Skin"
NUMBER = "physcore_number"  # on a piece's first vertex, from 1. Unlike a name, the artist will not change it.
SHARD, WEIGHT, ARM, REACH = "physcore_shard", "physcore_weight", "physcore_arm", "physcore_reach"
POSE = "physcore_pose"


def is_bound(obj: Object) -> bool:
    """Whether it is a skin, or one of its pieces."""
    return obj.type == "MESH" and any(name in obj.data.attributes for name in (NUMBER, REACH))


def bind(obj: Object, skin: pc.Skin, pieces: list[Object], collection: Collection) -> None:
    """Its mesh is the skin's surface. It has the pieces' axes, and none of them has a parent yet."""
    for number, piece in enumerate(pieces, 1):
        write_attribute(piece.data, NUMBER, "INT", np.pad([number], (0, len(piece.data.vertices) - 1)))
        piece.hide_render, piece.display_type = True, "WIRE"
    vertices = np.empty((len(obj.data.vertices), 3), np.float32)
    obj.data.vertices.foreach_get("co", vertices.ravel())
    to_mesh = obj.matrix_basis.inverted_safe()
    origins = np.array([to_mesh @ piece.location for piece in pieces])
    for i, (shards, weights) in enumerate(zip(skin.shards.T, skin.weights.T, strict=True)):
        write_attribute(obj.data, f"{SHARD}{i}", "INT", shards + 1)
        write_attribute(obj.data, f"{WEIGHT}{i}", "FLOAT", weights)
        write_attribute(obj.data, f"{ARM}{i}", "FLOAT_VECTOR", vertices - origins[shards])
    write_attribute(obj.data, REACH, "FLOAT", skin.reach)
    obj.modifiers.new(NAME, "NODES").node_group = _tree(collection, len(pieces), skin.shards.shape[1])


def _poses(graph: Graph, collection: Collection) -> NodeSocket:
    """A point for each piece, at x = its number, with its matrix. A copy comes later, and so lies farther off."""
    [pieces] = graph.node("GeometryNodeCollectionInfo", {"Collection": collection, "Separate Children": True})
    stored = {0: pieces, "Name": POSE, "Value": graph.node("GeometryNodeInstanceTransform")[0]}
    [pieces] = graph.node("GeometryNodeStoreNamedAttribute", stored, data_type="FLOAT4X4", domain="INSTANCE")
    number = graph.attribute(NUMBER, "INT")
    chosen = {0: graph.node("GeometryNodeRealizeInstances", {0: pieces})[0], "Selection": number}
    aside = graph.math("MULTIPLY", graph.node("GeometryNodeInputIndex")[0], 1e-7)
    return graph.node("GeometryNodeMeshToPoints", chosen | {"Position": _on_x(graph, number, aside)})[0]


def _on_x(graph: Graph, value: NodeSocket, aside: NodeSocket | float = 0) -> NodeSocket:
    return graph.node("ShaderNodeCombineXYZ", {0: value, 1: aside})[0]


def _tree(collection: Collection, pieces: int, influences: int) -> NodeTree:
    graph = Graph(NAME)
    marks.mark(graph.tree, marks.TOOL, role=PIECE_SKIN, pieces=pieces)
    poses, reach = _poses(graph, collection), graph.attribute(REACH, "FLOAT")

    def with_shard(i: int) -> tuple[NodeSocket, NodeSocket]:
        """Where it takes a vertex, and whether it is still there."""
        number = graph.attribute(f"{SHARD}{i}", "INT")
        [row] = graph.node("GeometryNodeSampleNearest", {0: poses, "Sample Position": _on_x(graph, number)})
        inputs = {0: graph.attribute(f"{ARM}{i}", "FLOAT_VECTOR"), 1: graph.sample(poses, POSE, row, "FLOAT4X4")}
        is_there = graph.math("COMPARE", graph.sample(poses, NUMBER, row, "INT"), number, 0.5)
        return graph.node("FunctionNodeTransformPoint", inputs)[0], is_there

    own, is_kept = with_shard(0)
    shift, total = (0, 0, 0), graph.attribute(f"{WEIGHT}0", "FLOAT")
    for i in range(1, influences):
        point, is_there = with_shard(i)
        step = graph.vector_math("SUBTRACT", point, own)
        strain = graph.math("DIVIDE", graph.vector_math("LENGTH", step), reach)
        hold = graph.node("ShaderNodeMapRange", {0: strain, 1: pc.Skin.FADE, 2: 1, 3: is_there, 4: 0})[0]
        weight = graph.math("MULTIPLY", graph.attribute(f"{WEIGHT}{i}", "FLOAT"), hold)
        shift, total = graph.vector_math("MULTIPLY_ADD", step, weight, shift), graph.math("ADD", total, weight)
    point = graph.vector_math("ADD", own, graph.vector_math("DIVIDE", shift, total))
    matrix = graph.node("GeometryNodeObjectInfo", {"Object": graph.node("GeometryNodeSelfObject")[0]})["Transform"]
    inputs = {0: point, 1: graph.node("FunctionNodeInvertMatrix", {0: matrix})[0]}
    placed = {0: graph.geometry, "Position": graph.node("FunctionNodeTransformPoint", inputs)[0]}
    left = {0: graph.node("GeometryNodeSetPosition", placed)[0], "Selection": is_kept}
    return graph.finish(graph.node("GeometryNodeSeparateGeometry", left)[0])
