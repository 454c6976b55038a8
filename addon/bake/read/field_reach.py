"""When a field first reaches a place, which releases a body that starts deactivated."""

import math

import numpy as np
from mathutils import Quaternion
from mathutils.bvhtree import BVHTree

from .channels import Values


def is_reached(values: Values, positions: np.ndarray) -> np.ndarray:
    """`values` are the field's keywords."""
    local = (positions - values["position"]) @ np.array(Quaternion(values["rotation"]).to_matrix())
    if values["source"] in ("surface", "points"):
        return _is_near(values[values["source"]].values, local, values["max_distance"])
    aside, height = np.hypot(local[:, 0], local[:, 1]), local[:, 2]
    distance = {"point": np.hypot(aside, height), "line": aside, "plane": abs(height)}[values["source"]]
    radius = {"sphere": 0, "tube": aside, "cone": np.arctan2(aside, height)}[values["spread"]]
    is_near = (distance if values["spread"] == "sphere" else abs(height)) <= values["max_distance"]
    return (
        is_near & (radius <= values["max_radius"]) & (height * {"both": 0, "front": 1, "back": -1}[values["side"]] >= 0)
    )


def _is_near(elements: np.ndarray, places: np.ndarray, reach: float) -> np.ndarray:
    corners = elements if elements.ndim == 3 else elements[elements[:, 6] > 0, None, :3]
    if reach == math.inf or not len(corners):
        return np.full(len(places), bool(len(corners)))
    triangles = corners[:, np.minimum(range(3), corners.shape[1] - 1)].reshape(-1, 3)
    tree = BVHTree.FromPolygons(
        triangles.tolist(), np.arange(len(triangles)).reshape(-1, 3).tolist(), all_triangles=True
    )
    return np.array([tree.find_nearest(place, reach)[0] is not None for place in places.tolist()], bool)
