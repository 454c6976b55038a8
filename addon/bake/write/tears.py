"""Taking torn faces out of a mesh in Geometry Nodes. Half a quad can go, and a larger face goes whole.

The nodes read an object that has a point for each face corner. Its x is the frame on which the corner goes, and its y
says which diagonal its quad was simulated with: 1 for that through the first corner, and -1 for the other.
"""

import numpy as np
from bpy.types import NodeSocket, Object

from ...blender.nodes import Graph
from ..soft_object import Faces

NEVER = 1e9  # a frame
GONE = "physcore_torn"  # an attribute of corners, while the nodes work
DIAGONALS = ((1, "FIXED", "Fixed"), (-1, "FIXED_ALTERNATE", "Fixed Alternate"))


def corner_points(faces: Faces, frames: np.ndarray) -> np.ndarray:
    """From the frame on which each triangle goes."""
    corners, owners = faces.corners, faces.owners
    count, halves = corners.max() + 1, np.bincount(owners)
    first_tears, first_corners = np.full(len(halves), NEVER), np.full(len(halves), count)
    np.minimum.at(first_tears, owners, frames)
    np.minimum.at(first_corners, owners, corners.min(axis=1))
    points = np.full((count, 3), -NEVER)
    np.maximum.at(points[:, 0], corners, np.where(halves[owners] == 2, frames, first_tears[owners])[:, None])
    is_shared = np.bincount(corners.ravel())[first_corners[owners]] > 1
    points[corners, 1], points[:, 2] = np.where(is_shared, 1, -1)[:, None], 0
    return points


def without_torn(graph: Graph, geometry: NodeSocket, holder: Object, plays: NodeSocket) -> NodeSocket:
    """Every vertex stays. A face goes half a frame early, so that its motion blur does not straddle the change."""
    points = graph.node("GeometryNodeObjectInfo", {"Object": holder})["Geometry"]
    own = graph.sample(points, "position", graph.node("GeometryNodeInputIndex")[0])
    frame, diagonal, _ = graph.node("ShaderNodeSeparateXYZ", {0: own})
    sizes = (graph.node("GeometryNodeAttributeDomainSize", {0: each}) for each in (geometry, points))
    fits = graph.math("COMPARE", next(sizes)["Face Corner Count"], next(sizes)["Point Count"], 0.5)
    is_gone = graph.math(
        "GREATER_THAN", graph.math("ADD", graph.node("GeometryNodeInputSceneTime")["Frame"], 0.5), frame
    )
    value = graph.math("MULTIPLY", graph.math("MULTIPLY", is_gone, diagonal), graph.math("MULTIPLY", fits, plays))
    inputs = {0: geometry, "Name": GONE, "Value": value}
    [geometry] = graph.node("GeometryNodeStoreNamedAttribute", inputs, data_type="FLOAT", domain="CORNER")
    mean = graph.node("GeometryNodeFieldOnDomain", {0: graph.attribute(GONE, "FLOAT")}, domain="FACE")[0]
    for sign, method, label in DIAGONALS:
        chosen = graph.math("GREATER_THAN", graph.math("MULTIPLY", mean, sign), 0)
        [geometry] = graph.node("GeometryNodeTriangulate", {0: geometry, "Selection": chosen})
        if "Quad Method" in geometry.node.inputs:  # from Blender 5 on
            geometry.node.inputs["Quad Method"].default_value = label
        else:
            geometry.node.quad_method = method
    inputs = {0: geometry, "Selection": graph.math("ABSOLUTE", mean)}
    [geometry] = graph.node("GeometryNodeDeleteGeometry", inputs, domain="FACE", mode="EDGE_FACE")
    return graph.node("GeometryNodeRemoveAttribute", {0: geometry, "Name": GONE})[0]
