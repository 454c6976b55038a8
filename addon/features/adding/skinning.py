"""Deforming a curve or a mesh by a row of links, with Geometry Nodes. It plays without the add-on."""

import bpy
import numpy as np
from bpy.types import Collection, NodeSocket, NodeTree, Object

from ...bake.write.modifiers import ROPE_SKIN
from ...blender import marks
from ...blender.attributes import point_mesh, write_attribute
from ...blender.nodes import Graph

MODIFIER = "Physcore Rope"
RINGS = 3  # of a curve's bevel, for each link


def rest_object(name: str, frames: np.ndarray, neighbours: np.ndarray, lengths: np.ndarray) -> Object:
    """In no scene. It has a vertex for each link as it was made, with the links before and after it."""
    mesh = point_mesh(name, len(frames))
    write_attribute(mesh, "position", "FLOAT_VECTOR", frames[:, :3, 3])
    write_attribute(mesh, "to_link", "FLOAT4X4", np.linalg.inv(frames).transpose(0, 2, 1))
    write_attribute(mesh, "length", "FLOAT", lengths)
    for attribute, values in zip(("before", "after"), neighbours.T, strict=True):
        write_attribute(mesh, attribute, "INT", values)
    return bpy.data.objects.new(name, mesh)


def skin(obj: Object, rest: Object, links: Collection, is_rigid: bool) -> None:
    """Each point goes with its two nearest links; or, if `is_rigid`, each loose part with its one nearest."""
    tree = obj.modifiers.new(MODIFIER, "NODES").node_group = _tree(obj, rest, links, is_rigid)
    marks.mark(tree, marks.TOOL, role=ROPE_SKIN)


def refine(curve: Object, links: int) -> None:
    """Give a curve points enough to bend at every link, with its shape as it is."""
    for spline in curve.data.splines:
        if spline.type == "POLY":
            spline.type = "BEZIER"
            for point in spline.bezier_points:
                point.handle_left_type = point.handle_right_type = "VECTOR"
        for point in spline.bezier_points:  # Blender does not divide what lies between two vector handles
            for side in ("handle_left_type", "handle_right_type"):
                setattr(point, side, getattr(point, side).replace("VECTOR", "FREE"))
        segments = max(len(spline.bezier_points) + len(spline.points) - 1, 1)
        spline.resolution_u = max(spline.resolution_u, -(-RINGS * links // segments))
    curve.data.render_resolution_u = 0


def _tree(obj: Object, rest: Object, links: Collection, is_rigid: bool) -> NodeTree:
    graph = Graph(MODIFIER)
    rests = graph.node("GeometryNodeObjectInfo", {"Object": rest})["Geometry"]
    [posed] = graph.node("GeometryNodeCollectionInfo", {"Collection": links, "Separate Children": True})
    [transform] = graph.node("GeometryNodeInstanceTransform")

    def of_link(name: str, data_type: str, index: NodeSocket) -> NodeSocket:
        inputs = {"Geometry": rests, "Value": graph.attribute(name, data_type), "Index": index}
        return graph.node("GeometryNodeSampleIndex", inputs, data_type=data_type)[0]

    def moved(point: NodeSocket, matrix: NodeSocket) -> NodeSocket:
        return graph.node("FunctionNodeTransformPoint", {0: point, 1: matrix})[0]

    def with_link(index: NodeSocket) -> tuple[NodeSocket, NodeSocket]:
        """The point in that link's space, and where the link takes it."""
        local, inputs = (
            moved(made, of_link("to_link", "FLOAT4X4", index)),
            {0: posed, "Value": transform, "Index": index},
        )
        return local, moved(
            local, graph.node("GeometryNodeSampleIndex", inputs, data_type="FLOAT4X4", domain="INSTANCE")[0]
        )

    location, rotation, scale = obj.matrix_world.decompose()
    [placed] = graph.node("FunctionNodeCombineTransform", {0: location, 1: rotation.to_euler(), 2: scale})
    made = moved(graph.node("GeometryNodeInputPosition")[0], placed)
    at = _middle_of_part(graph, made) if is_rigid else made
    [nearest] = graph.node("GeometryNodeSampleNearest", {0: rests, "Sample Position": at})
    local, point = with_link(nearest)
    if not is_rigid:
        along = graph.node("ShaderNodeSeparateXYZ", {0: local})["Z"]
        sides = {"False": of_link("before", "INT", nearest), "True": of_link("after", "INT", nearest)}
        [other] = graph.node(
            "GeometryNodeSwitch", {"Switch": graph.math("GREATER_THAN", along, 0)} | sides, input_type="INT"
        )
        share = graph.math("DIVIDE", graph.math("ABSOLUTE", along), of_link("length", "FLOAT", nearest))
        step = graph.vector_math("SUBTRACT", with_link(other)[1], point)
        point = graph.vector_math("MULTIPLY_ADD", step, graph.math("MINIMUM", share, 0.5), point)
    own = graph.node("GeometryNodeObjectInfo", {"Object": graph.node("GeometryNodeSelfObject")[0]})["Transform"]
    point = moved(point, graph.node("FunctionNodeInvertMatrix", {0: own})[0])
    [dense] = graph.node("GeometryNodeResampleCurve", {0: graph.geometry, "Count": RINGS * len(links.objects)})
    return graph.finish(graph.node("GeometryNodeSetPosition", {0: dense, "Position": point})[0])


def _middle_of_part(graph: Graph, point: NodeSocket) -> NodeSocket:
    part = graph.node("GeometryNodeInputMeshIsland")["Island Index"]
    total, count = (
        graph.node("GeometryNodeAccumulateField", {"Value": value, "Group ID": part}, data_type=data_type)["Total"]
        for value, data_type in ((point, "FLOAT_VECTOR"), (1.0, "FLOAT"))
    )
    return graph.vector_math("DIVIDE", total, count)
