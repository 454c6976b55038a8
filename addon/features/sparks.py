"""A modifier that throws sparks from the points of a bake's impacts. It is the artist's to change."""

import bpy
from bpy.types import Material, NodeTree, Object, Scene

from ..blender.nodes import Graph

NAME = "Sparks"
GLOW = (1.0, 0.42, 0.08, 1.0)


def add_sparks(scene: Scene, impacts: Object, unit: float) -> None:
    impacts.modifiers.new(NAME, "NODES").node_group = _tree(scene, unit)


def _tree(scene: Scene, unit: float) -> NodeTree:
    graph = Graph(NAME)
    count = graph.setting("Count", "Int", 40, min_value=0, description="Sparks from each impact")
    life = graph.setting("Life", "Float", 12, min_value=0.01, description="In frames")
    speed_factor = graph.setting("Speed", "Float", 0.6, min_value=0, description="As a share of the impact's speed")
    radius = graph.setting("Radius", "Float", 0.008 / unit, min_value=0, subtype="DISTANCE")

    age = graph.math("SUBTRACT", graph.node("GeometryNodeInputSceneTime")["Frame"], graph.attribute("frame", "FLOAT"))
    left = graph.math("SUBTRACT", 1, graph.math("DIVIDE", age, life))
    is_alive = graph.math("COMPARE", left, 0.5, 0.5)
    sparks = graph.node("GeometryNodeDuplicateElements", {0: graph.geometry, "Selection": is_alive, "Amount": count})

    seed = graph.vector_math("ADD", sparks["Duplicate Index"], graph.node("GeometryNodeInputPosition")[0])
    noise = graph.node("ShaderNodeTexWhiteNoise", {"Vector": seed})["Color"]
    scatter = graph.vector_math("MULTIPLY_ADD", noise, (2, 2, 2), (-1, -1, -1))
    heading = graph.vector_math("MULTIPLY_ADD", graph.attribute("normal", "FLOAT_VECTOR"), (0.7, 0.7, 0.7), scatter)
    speed = graph.math("MULTIPLY", graph.math("DIVIDE", speed_factor, unit), graph.attribute("speed", "FLOAT"))
    seconds = graph.math("DIVIDE", age, scene.render.fps / scene.render.fps_base)
    drop = tuple(scene.gravity.normalized() * 9.81 / unit / 2)
    mean_velocity = graph.vector_math("MULTIPLY_ADD", drop, seconds, graph.vector_math("SCALE", heading, speed))
    offset = graph.vector_math("SCALE", mean_velocity, seconds)
    # Sparks come and go while the shutter is open, so motion blur has to be told their velocity.
    velocity = {"Name": "velocity", "Value": graph.vector_math("MULTIPLY_ADD", drop, seconds, mean_velocity)}
    [with_velocity] = graph.node(
        "GeometryNodeStoreNamedAttribute", {0: sparks[0], **velocity}, data_type="FLOAT_VECTOR"
    )
    [moved] = graph.node("GeometryNodeSetPosition", {0: with_velocity, "Offset": offset})
    [points] = graph.node("GeometryNodeMeshToPoints", {0: moved, "Radius": graph.math("MULTIPLY", radius, left)})
    return graph.finish(graph.node("GeometryNodeSetMaterial", {0: points, "Material": _glowing()})[0])


def _glowing() -> Material:
    material = bpy.data.materials.new(NAME)
    if material.node_tree is None:  # before Blender 5
        material.use_nodes = True
    inputs = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED").inputs
    material.diffuse_color = inputs["Base Color"].default_value = inputs["Emission Color"].default_value = GLOW
    inputs["Emission Strength"].default_value = 8
    return material
