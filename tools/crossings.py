"""Faces that pass through each other, found by Blender's BVH, which shares no code with the engine."""

from collections.abc import Iterable

import bpy
from bpy.types import Object
from mathutils.bvhtree import BVHTree


def crossings(objects: Iterable[Object]) -> int:
    """The pairs of triangles that intersect, within and between the objects as they show now.

    Triangles that share a vertex do not count.
    """
    depsgraph = bpy.context.evaluated_depsgraph_get()
    vertices: list[object] = []
    triangles: list[list[int]] = []
    for obj in objects:
        shown = obj.evaluated_get(depsgraph)
        triangles += [[len(vertices) + i for i in triangle.vertices] for triangle in shown.data.loop_triangles]
        vertices += [shown.matrix_world @ vertex.co for vertex in shown.data.vertices]
    tree = BVHTree.FromPolygons(vertices, triangles, all_triangles=True)
    pairs = {(min(pair), max(pair)) for pair in tree.overlap(tree)}
    return sum({*triangles[one]}.isdisjoint(triangles[other]) for one, other in pairs)
