"""Instancers as an artist would make them, and what Blender shows of them."""

import bpy
import numpy as np
from stage import assign, describe_file

from physcore_blender.blender.attributes import point_mesh, write_attribute
from physcore_blender.blender.nodes import Graph

KINDS = ("objects", "meshes", "collections", "node_groups", "materials", "lights", "pointclouds")


def prototype(primitive="cube", name="Prototype", **options):
    """In no scene."""
    getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(**options)
    obj = assign(bpy.context.object, name=name)
    obj.users_collection[0].objects.unlink(obj)
    return obj


def collection(*objects):
    result = bpy.data.collections.new("Kit")
    for obj in objects:
        result.objects.link(obj)
    return result


def scatter(shown, positions, name="Scatter", keep_points=False, **attributes):
    """An object, or the objects of a collection in turn, on points. `size` and `turn` scale and rotate them."""
    mesh, count = point_mesh(name, len(positions)), len(positions)
    for key, values in ({"position": positions, "size": np.ones((count, 3))} | attributes).items():
        write_attribute(mesh, key, "FLOAT_VECTOR" if np.ndim(values) == 2 else "FLOAT", np.array(values))
    graph = Graph(name)
    if is_kit := isinstance(shown, bpy.types.Collection):
        info = {"Collection": shown, "Separate Children": True, "Reset Children": True}
        source = graph.node("GeometryNodeCollectionInfo", info)[0]
    else:
        source = graph.node("GeometryNodeObjectInfo", {"Object": shown})["Geometry"]
    inputs = {"Points": graph.geometry, "Instance": source, "Pick Instance": is_kit}
    inputs |= {"Scale": graph.attribute("size", "FLOAT_VECTOR"), "Rotation": graph.attribute("turn", "FLOAT_VECTOR")}
    [result] = graph.node("GeometryNodeInstanceOnPoints", inputs)
    if keep_points:
        [points] = graph.node("GeometryNodeMeshToPoints", {0: graph.geometry})
        [result] = graph.node("GeometryNodeJoinGeometry", {0: [result, points, graph.geometry]})
    obj = bpy.data.objects.new(name, mesh)
    obj.modifiers.new("Nodes", "NODES").node_group = graph.finish(result)
    bpy.context.collection.objects.link(obj)
    return obj


def simulated(obj, **settings):
    assign(obj.physcore.instances, **{"use": True, "linear_damping": 0, "angular_damping": 0, **settings})
    return obj


def emitter(obj, **settings):
    """Of undamped cubes, 10 cm wide, unless it is given a collection."""
    settings = {"collection": collection(prototype(size=0.1)), "linear_damping": 0, "angular_damping": 0} | settings
    assign(obj.physcore.emitter, use=True, **settings)
    return obj


def shown(frame, look=lambda each: np.array(each.matrix_world), type="MESH"):
    """Something of each instance in the scene."""
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    return np.array([look(each) for each in instances if each.is_instance and each.object.type == type])


def corners(each):
    """An instance's vertices in the world."""
    return np.array([each.matrix_world @ vertex.co for vertex in each.object.data.vertices])


def describe_all():
    data = {kind: {block.name: block.users for block in getattr(bpy.data, kind)} for kind in KINDS}
    stacks = {obj.name: [(m.name, m.show_viewport, m.is_active) for m in obj.modifiers] for obj in bpy.data.objects}
    return describe_file(), data, stacks
