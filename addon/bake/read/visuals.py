"""What each body looks like: its own mesh and those of its children, in the colors of their materials."""

from collections.abc import Iterator

import numpy as np
from bpy.types import Context, Depsgraph, Material, Object
from mathutils import Color, Matrix, Quaternion

import physcore as pc

from ...common.slices import Work, counted
from .members import world_objects
from .meshes import arrays, shown_mesh
from .poses import evaluate_frame
from .reading import Reading

SHOWN = {"MESH", "CURVE", "SURFACE", "FONT"}


def with_visuals(context: Context, reading: Reading) -> Work[Reading]:
    """Moves the playhead, so Blender's solver must be muted."""
    depsgraph = evaluate_frame(context, reading.frame_start, world_objects(context.scene))
    bodies = {obj: body for obj, body, _ in zip(reading.owners, reading.world.bodies, reading.poses, strict=False)}
    shown: dict[Object, list[pc.Visual]] = {obj: [] for obj in bodies}
    for obj, progress in counted(context.scene.objects[:], "Reading meshes"):
        owner = obj
        while owner and owner not in bodies:
            owner = owner.parent
        if owner and obj.type in SHOWN and not obj.hide_render:
            pose = reading.poses[bodies[owner].index]
            to_body = Matrix.LocRotScale(pose.position, Quaternion(pose.rotation), None).inverted()
            shown[owner] += _visuals(obj, depsgraph, Matrix.Scale(reading.unit, 4) @ to_body)
        yield progress
    for obj, visuals in shown.items():
        bodies[obj].visuals = visuals
    return reading


def _visuals(obj: Object, depsgraph: Depsgraph, to_body: Matrix) -> Iterator[pc.Visual]:
    """One for each material, with a vertex for each corner, since normals may differ across an edge."""
    matrix = np.array(to_body @ obj.evaluated_get(depsgraph).matrix_world)
    with shown_mesh(obj, depsgraph) as mesh:
        if not mesh or not (volume := np.linalg.det(matrix)):
            return
        vertices, triangles = arrays(mesh)
        slots, normals = np.empty(len(triangles), np.int32), np.empty(9 * len(triangles), np.float32)
        mesh.loop_triangles.foreach_get("material_index", slots)
        mesh.loop_triangles.foreach_get("split_normals", normals)
    points = vertices[triangles] @ matrix[:3, :3].T + matrix[:3, 3]
    turned = normals.reshape(-1, 3, 3) @ np.linalg.inv(matrix[:3, :3])
    turned /= np.linalg.norm(turned, axis=2, keepdims=True).clip(1e-30)
    corners = np.concatenate([points, turned], axis=2)[:, :: 1 if volume > 0 else -1]
    for slot in np.unique(slots).tolist():
        distinct, which = np.unique(corners[slots == slot].reshape(-1, 6), axis=0, return_inverse=True)
        color = _color(obj.material_slots[slot].material) if slot < len(obj.material_slots) else None
        yield pc.Visual(distinct[:, :3], which.reshape(-1, 3), normals=distinct[:, 3:], color=color)


def _color(material: Material | None) -> np.ndarray | None:
    """Its base color, or its color in the viewport where nodes make that."""
    if material is None:
        return None
    nodes = material.node_tree.nodes if material.node_tree else ()
    bases = (node.inputs["Base Color"] for node in nodes if node.type == "BSDF_PRINCIPLED")
    linear = next((base.default_value for base in bases if not base.is_linked), material.diffuse_color)
    return np.clip(Color(linear[:3]).from_scene_linear_to_srgb(), 0, 1)
