"""A mesh's point attributes as arrays."""

from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Mesh

# For each of Blender's types: the name of its value, the numbers in one, and their type.
LAYOUTS: dict[str, tuple[str, int, type]] = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "INT8": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, np.bool_),
    "FLOAT2": ("vector", 2, np.float32),
    "INT32_2D": ("value", 2, np.int32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
    "QUATERNION": ("value", 4, np.float32),
    "FLOAT4X4": ("value", 16, np.float32),  # column by column
}


class Attribute(NamedTuple):
    data_type: str
    values: np.ndarray  # a row for each point


def read_attributes(mesh: Mesh) -> dict[str, Attribute]:
    found = {}
    for attribute in mesh.attributes:
        if attribute.domain == "POINT" and attribute.data_type in LAYOUTS and not attribute.name.startswith("."):
            name, width, kind = LAYOUTS[attribute.data_type]
            values: np.ndarray = np.empty((len(mesh.vertices), width), kind)
            attribute.data.foreach_get(name, values.ravel())
            found[attribute.name] = Attribute(attribute.data_type, values)
    return found


def write_attribute(mesh: Mesh, name: str, data_type: str, values: np.ndarray) -> None:
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, data_type, "POINT")
    if len(values):
        value, _, kind = LAYOUTS[data_type]
        attribute.data.foreach_set(value, np.ascontiguousarray(values, kind).ravel())


def point_mesh(name: str, count: int) -> Mesh:
    """Vertices alone: Python cannot fill a point cloud in every Blender."""
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(count)
    if selection := mesh.attributes.get(".select_vert"):
        mesh.attributes.remove(selection)
    return mesh
