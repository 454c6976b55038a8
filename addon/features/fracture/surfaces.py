"""What an object's faces look like, carried over to its pieces."""

import bpy
import numpy as np
from bpy.types import Material, Mesh

import physcore as pc

from ...bake.read.meshes import arrays

FIELDS = {"FLOAT2": ("vector", 2), "FLOAT_COLOR": ("color", 4), "BYTE_COLOR": ("color", 4)}  # UVs and colours
ACROSS = np.array([(1, 2), (0, 2), (0, 1)])  # the two axes of a face that looks mostly along x, y or z


def _read(items: bpy.types.bpy_prop_collection, name: str, width: int, dtype: type = np.float32) -> np.ndarray:
    values: np.ndarray = np.empty(width * len(items), dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


class Surface:
    """A mesh's triangles under a 3 × 3 `stretch`, with all else given for each of their corners."""

    def __init__(self, mesh: Mesh, base: Mesh, stretch: np.ndarray, materials: list[Material | None]) -> None:
        """`base` is the mesh before its modifiers, whose box gives the Generated texture coordinates."""
        self._texture_space = stretch @ base.texspace_location, np.diagonal(stretch) * base.texspace_size
        vertices, self.triangles = arrays(mesh)
        self.vertices, self._materials = vertices @ stretch.T, materials or [None]
        loops = _read(mesh.loop_triangles, "loops", 3, np.int32)
        self._slots = _read(mesh.loop_triangles, "material_index", 1, np.int32)[:, 0].clip(0, len(self._materials) - 1)
        self._is_smooth = bool(_read(mesh.polygons, "use_smooth", 1, bool).any())
        self._normals = _read(mesh.corner_normals, "vector", 3)[loops] @ np.linalg.pinv(stretch)
        self._size = np.ptp(self.vertices, axis=0).max() if len(vertices) else 1
        self._layers = {}
        for layer in mesh.attributes:
            if layer.data_type in FIELDS and layer.domain in ("POINT", "CORNER") and not layer.name.startswith("."):
                values = _read(layer.data, *FIELDS[layer.data_type])
                self._layers[layer.name] = (
                    layer.data_type,
                    values[loops if layer.domain == "CORNER" else self.triangles],
                )
        self._shown_uvs = next((layer.name for layer in mesh.uv_layers if layer.active_render), None)
        self._shown_colors = mesh.color_attributes.default_color_name

    def fill(self, mesh: Mesh, shard: pc.Shard, inner: Material) -> None:
        mesh.from_pydata(shard.vertices.tolist(), [], shard.triangles.tolist())
        mesh.use_auto_texspace = False
        mesh.texspace_location, mesh.texspace_size = self._texture_space[0] - shard.position, self._texture_space[1]
        for material in (*self._materials, inner):
            mesh.materials.append(material)
        slots = np.where(shard.is_cut, len(self._materials), self._slots[shard.sources])
        mesh.polygons.foreach_set("material_index", slots.astype(np.int32))

        corners = shard.vertices[shard.triangles]
        facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None]
        for name, (kind, values) in self._layers.items():
            carried = shard.carry(values)
            if kind == "FLOAT2":  # cut faces are mapped as from the sides of a box
                axes = ACROSS[np.abs(facing).argmax(axis=2)]
                carried[shard.is_cut] = np.take_along_axis(corners + shard.position, axes, 2)[shard.is_cut] / self._size
            mesh.attributes.new(name, kind, "CORNER").data.foreach_set(
                FIELDS[kind][0], carried.astype(np.float32).ravel()
            )
        if self._shown_uvs in self._layers:
            mesh.uv_layers.active = mesh.uv_layers[self._shown_uvs]
            mesh.uv_layers.active.active_render = True
        if self._shown_colors in self._layers:
            mesh.color_attributes.default_color_name = mesh.color_attributes.active_color_name = self._shown_colors
        if self._is_smooth and not shard.is_cut.all():
            self._shade(mesh, shard, facing)

    def _shade(self, mesh: Mesh, shard: pc.Shard, facing: np.ndarray) -> None:
        """With the whole's normals, so that no crack shows before it opens."""
        normals = np.where(shard.is_cut[:, None, None], facing, shard.carry(self._normals))
        normals *= np.where((normals * facing).sum(axis=(1, 2), keepdims=True) < 0, -1, 1)
        normals /= np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-300)
        mesh.polygons.foreach_set("use_smooth", ~shard.is_cut)
        mesh.normals_split_custom_set(normals.reshape(-1, 3).tolist())
