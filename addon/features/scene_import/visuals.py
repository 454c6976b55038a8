"""What a body looks like, as plain meshes that are its children. A color for the collider itself is a material."""

import bpy
import numpy as np
from bpy.types import Material, Mesh, Object
from mathutils import Color

import physcore as pc

from .building import Builder

COLORS = "Color"


class VisualMaker:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._meshes: dict[pc.Visual, Mesh] = {}
        self._materials: dict[tuple[float, ...], Material] = {}

    def show(self, obj: Object, visuals: tuple[pc.Visual, ...], parts: list[Object]) -> None:
        colliders = [obj, *parts]
        for visual in visuals:
            if visual.vertices is not None:
                self._builder.new_object(f"{obj.name} Visual", self._mesh(obj.name, visual), {"parent": obj})
            elif visual.color is not None:
                for collider in colliders:
                    self._paint(collider, visual.color)
        if visuals and all(visual.vertices is not None for visual in visuals):
            for collider in colliders:
                collider.hide_render, collider.display_type = True, "WIRE"

    def _paint(self, obj: Object, color: np.ndarray) -> None:
        """On the object, since its mesh may be shared."""
        if not obj.material_slots:
            obj.data.materials.append(None)
        obj.material_slots[0].link = "OBJECT"
        obj.material_slots[0].material = self._material(color)

    def _mesh(self, name: str, visual: pc.Visual) -> Mesh:
        if visual not in self._meshes:
            self._meshes[visual] = mesh = self._builder.new_mesh(name, visual.vertices, visual.triangles)
            if np.ndim(visual.color) == 2:
                colors = np.column_stack([visual.color, np.ones(len(visual.color))])
                mesh.color_attributes.new(COLORS, "BYTE_COLOR", "POINT").data.foreach_set("color_srgb", colors.ravel())
            if visual.color is not None:
                mesh.materials.append(self._material(visual.color))
            is_mended = mesh.validate()
            if visual.normals is not None and not is_mended:
                mesh.shade_smooth()
                mesh.normals_split_custom_set_from_vertices(visual.normals.tolist())
        return self._meshes[visual]

    def _material(self, color: np.ndarray) -> Material:
        key = tuple(color.tolist()) if color.ndim == 1 else ()
        if key not in self._materials:
            self._materials[key] = material = bpy.data.materials.new(self._builder.objects.name)
            self._builder.made.append(material)
            if material.node_tree is None:
                material.use_nodes = True
            tree = material.node_tree
            base = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED").inputs["Base Color"]
            if key:
                material.diffuse_color = base.default_value = (*Color(key).from_srgb_to_scene_linear(), 1)
            else:
                (attribute := tree.nodes.new("ShaderNodeVertexColor")).layer_name = COLORS
                tree.links.new(attribute.outputs["Color"], base)
        return self._materials[key]
