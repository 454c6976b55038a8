"""Having Blender evaluate what it would otherwise leave stale."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

import bpy
from bpy.types import Object, Scene

from .frames import show_frame
from .nodes import Graph

NAME = "Physcore probe"


@contextmanager
def kept_evaluated(scene: Scene, objects: Iterable[Object]) -> Iterator[None]:
    """Even those that are disabled, excluded or in no scene, since something visible then depends on them."""
    if not (hidden := [obj for obj in objects if not obj.visible_get(view_layer=scene.view_layers[0])]):
        yield
        return
    graph, mesh = Graph(NAME), bpy.data.meshes.new(NAME)
    frame, subframe = scene.frame_current, scene.frame_subframe
    tree, probe = graph.finish(graph.geometry), bpy.data.objects.new(NAME, mesh)
    try:
        for obj in hidden:
            graph.node("GeometryNodeObjectInfo", {"Object": obj})
            constraint = probe.constraints.new("COPY_LOCATION")
            constraint.target = obj
            if obj.pose and obj.pose.bones:
                constraint.subtarget = obj.pose.bones[0].name
                probe.modifiers.new(NAME, "ARMATURE").object = obj
        probe.modifiers.new(NAME, "NODES").node_group = tree
        scene.collection.objects.link(probe)
        yield
    finally:
        with suppress(ReferenceError):
            if (scene.frame_current, scene.frame_subframe) != (frame, subframe):
                scene.frame_set(frame, subframe=subframe)  # or they would keep the values of the last frame shown
        with suppress(ReferenceError):
            bpy.data.batch_remove([probe, mesh, tree])


def run_up_to(scene: Scene, frame: int) -> None:
    """Simulation zones start on the scene's first frame, and must see every one."""
    if any(node.bl_idname == "GeometryNodeSimulationOutput" for tree in bpy.data.node_groups for node in tree.nodes):
        for earlier in range(scene.frame_start, frame):
            show_frame(scene, earlier)
