"""Showing faces as the triangles that were simulated, and taking torn ones out, in Geometry Nodes.

Blender would split a bent quad by either diagonal, and the other may cut through the next fold. Half a quad can tear
away, and a larger face goes whole.

The nodes read an object that has a point for each face corner. Its x is the frame on which the corner goes. Its y says
which diagonal its quad was simulated with: 1 for that through the first corner, and -1 for the other. Its z is 1 if the
face is always split.
"""

import numpy as np
from bpy.types import NodeSocket, Object

from ...blender.nodes import Graph
from ..soft_object import Faces

NEVER = 1e9  # a frame
SPLIT = "physcore_split"  # an attribute of corners while the nodes work: the diagonal, times 1 or TORN
TORN = 9  # so that a triangle's mean tells whether it has such a corner
DIAGONALS = ((1, "FIXED", "Fixed"), (-1, "FIXED_ALTERNATE", "Fixed Alternate"))


def warped_triangles(faces: Faces, triangles: np.ndarray, shapes: np.ndarray, tolerance: float) -> np.ndarray:
    """Whether each is part of a face whose corners, in any of the shapes, span more than that along its normal."""
    is_warped, flat = np.zeros(len(triangles), bool), np.flatnonzero(np.bincount(faces.owners)[faces.owners] > 1)
    for shape in shapes:
        if len(flat) and tolerance < np.inf:
            is_first, corners = np.diff(faces.owners[flat], prepend=-1) > 0, shape[triangles[flat]].astype(float)
            firsts, face = np.flatnonzero(is_first), np.cumsum(is_first) - 1
            normals = np.add.reduceat(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), firsts)
            heights = np.einsum("tcx,tx->tc", corners, normals[face]).ravel()
            spans = np.maximum.reduceat(heights, 3 * firsts) - np.minimum.reduceat(heights, 3 * firsts)
            is_warped[flat] = (spans >= tolerance * np.linalg.norm(normals, axis=1))[face]
            flat = flat[~is_warped[flat]]
    return is_warped


def corner_points(faces: Faces, frames: np.ndarray, is_split: np.ndarray | bool = False) -> np.ndarray:
    """From the frame on which each triangle goes, and whether it always shows as a triangle."""
    corners, owners = faces.corners, faces.owners
    count, halves = corners.max() + 1, np.bincount(owners)
    first_tears, first_corners = np.full(len(halves), NEVER), np.full(len(halves), count)
    np.minimum.at(first_tears, owners, frames)
    np.minimum.at(first_corners, owners, corners.min(axis=1))
    points = np.full((count, 3), -NEVER)
    np.maximum.at(points[:, 0], corners, np.where(halves[owners] == 2, frames, first_tears[owners])[:, None])
    is_shared = np.bincount(corners.ravel())[first_corners[owners]] > 1
    points[corners, 1], points[corners, 2] = np.where(is_shared, 1, -1)[:, None], np.reshape(is_split, (-1, 1))
    return points


def split_and_torn(graph: Graph, geometry: NodeSocket, holder: Object, plays: NodeSocket) -> NodeSocket:
    """Every vertex stays. A face goes half a frame early, so that its motion blur does not straddle the change."""
    points = graph.node("GeometryNodeObjectInfo", {"Object": holder})["Geometry"]
    own = graph.sample(points, "position", graph.node("GeometryNodeInputIndex")[0])
    frame, diagonal, is_split = graph.node("ShaderNodeSeparateXYZ", {0: own})
    sizes = (graph.node("GeometryNodeAttributeDomainSize", {0: each}) for each in (geometry, points))
    fits = graph.math("COMPARE", next(sizes)["Face Corner Count"], next(sizes)["Point Count"], 0.5)
    is_gone = graph.math(
        "GREATER_THAN", graph.math("ADD", graph.node("GeometryNodeInputSceneTime")["Frame"], 0.5), frame
    )
    weight = graph.math("MULTIPLY_ADD", is_gone, TORN, is_split)
    value = graph.math("MULTIPLY", graph.math("MULTIPLY", weight, diagonal), graph.math("MULTIPLY", fits, plays))
    inputs = {0: geometry, "Name": SPLIT, "Value": value}
    [geometry] = graph.node("GeometryNodeStoreNamedAttribute", inputs, data_type="FLOAT", domain="CORNER")
    mean = graph.node("GeometryNodeFieldOnDomain", {0: graph.attribute(SPLIT, "FLOAT")}, domain="FACE")[0]
    for sign, method, label in DIAGONALS:
        chosen = graph.math("GREATER_THAN", graph.math("MULTIPLY", mean, sign), 0)
        [geometry] = graph.node("GeometryNodeTriangulate", {0: geometry, "Selection": chosen})
        if "Quad Method" in geometry.node.inputs:  # from Blender 5 on
            geometry.node.inputs["Quad Method"].default_value = label
            geometry.node.inputs["N-gon Method"].default_value = "Clip"
        else:
            geometry.node.quad_method, geometry.node.ngon_method = method, "CLIP"
    inputs = {0: geometry, "Selection": graph.math("GREATER_THAN", graph.math("ABSOLUTE", mean), 2)}
    [geometry] = graph.node("GeometryNodeDeleteGeometry", inputs, domain="FACE", mode="EDGE_FACE")
    return graph.node("GeometryNodeRemoveAttribute", {0: geometry, "Name": SPLIT})[0]
