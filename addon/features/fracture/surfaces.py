"""What an object's faces look like, carried over to its pieces."""

from collections.abc import Iterable, Iterator

import bpy
import numpy as np
from bpy.types import Curve, Material, Mesh, Node

import physcore as pc

from ...bake.read.meshes import Geometry, arrays
from ...bake.read.proxies import store_proxy

FIELDS = {
    "FLOAT2": ("vector", 2), "FLOAT_COLOR": ("color", 4), "BYTE_COLOR": ("color", 4), "FLOAT": ("value", 1),
    "FLOAT_VECTOR": ("vector", 3), "INT": ("value", 1), "BOOLEAN": ("value", 1),
}  # fmt: skip
WHOLE = {"INT": np.int32, "BOOLEAN": bool}
BUILT_IN = ("position", "material_index", "sharp_face", "custom_normal", "crease_vert", "bevel_weight_vert")
OBJECT_SPACE = {"TEX_COORD": ("Object", "Normal"), "OBJECT_INFO": ("Location",)}  # shader nodes and their outputs
CLEAR, OPAQUE = ("BSDF_GLASS", "BSDF_REFRACTION", "BSDF_TRANSPARENT"), {"Transmission Weight": 0, "Alpha": 1}
ACROSS_FACE = 0.2  # the cosine within which a normal lies in its face
ACROSS = np.array([(1, 2), (0, 2), (0, 1)])  # the two axes of a face that looks mostly along x, y or z


def _read(items: bpy.types.bpy_prop_collection, name: str, width: int, dtype: type = np.float32) -> np.ndarray:
    values: np.ndarray = np.empty(width * len(items), dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def _fill_faces(mesh: Mesh, geometry: Geometry) -> None:
    vertices, triangles = geometry
    for items, name, values in (
        (mesh.vertices, "co", vertices.astype(np.float32)),
        (mesh.loops, "vertex_index", triangles.astype(np.int32).ravel()),
        (mesh.polygons, "loop_start", np.arange(0, triangles.size, 3, np.int32)),
    ):
        items.add(len(values))
        items.foreach_set(name, values.ravel())
    mesh.update(calc_edges=True)
    mesh.shade_flat()


class Surface:
    """A mesh's triangles under a 3 × 3 `stretch`, with all else given for each of their corners."""

    def __init__(self, mesh: Mesh, base: Mesh | Curve, stretch: np.ndarray, materials: list[Material | None]) -> None:
        """`base` is the data before its modifiers, whose box gives the Generated texture coordinates."""
        self._stretch, self._texture_space = stretch, np.array([base.texspace_location, base.texspace_size])
        self.scale = np.diagonal(stretch)
        vertices, self.triangles = arrays(mesh)
        self.vertices, self.materials = vertices @ stretch.T, materials or [None]
        loops = _read(mesh.loop_triangles, "loops", 3, np.int32)
        self._slots = _read(mesh.loop_triangles, "material_index", 1, np.int32)[:, 0].clip(0, len(self.materials) - 1)
        self._is_smooth = bool(_read(mesh.polygons, "use_smooth", 1, bool).any())
        self._normals = _read(mesh.corner_normals, "vector", 3)[loops] @ np.linalg.pinv(stretch)
        self._size = np.ptp(self.vertices, axis=0).max() if len(vertices) else 1
        faces = _read(mesh.loop_triangles, "polygon_index", 1, np.int32).repeat(3, axis=1)
        domains, self._layers = {"POINT": self.triangles, "CORNER": loops, "FACE": faces}, {}
        named = (each for each in mesh.attributes if not each.name.startswith((".", "physcore_")))
        for layer in (each for each in named if each.name not in BUILT_IN):
            if layer.data_type in FIELDS and layer.domain in domains:
                values = _read(layer.data, *FIELDS[layer.data_type], WHOLE.get(layer.data_type, np.float32))
                self._layers[layer.name] = layer.data_type, values[domains[layer.domain]]
        self._shown_uvs = next((layer.name for layer in mesh.uv_layers if layer.active_render), None)
        self._shown_colors = mesh.color_attributes.default_color_name

    def fill(self, mesh: Mesh, shard: pc.Shard, inner: Material | None, keeps_space: bool) -> None:
        """From the shard's centre, or else in the coordinates of the whole's own mesh."""
        location, size = self._texture_space
        origin, order, to_mesh = np.zeros(3), slice(None), np.eye(3)
        if keeps_space:
            to_mesh, order = np.linalg.inv(self._stretch), slice(None, None, int(np.sign(np.linalg.det(self._stretch))))
            origin = shard.position
        else:
            location, size = self._stretch @ location - shard.position, self.scale * size
        own, plain = (
            Geometry((v + origin) @ to_mesh.T, t[:, order]) for v, t in ((shard.vertices, shard.triangles), shard.plain)
        )
        _fill_faces(mesh, own)
        if shard.is_rough:
            store_proxy(mesh, own.vertices, plain)
        mesh.use_auto_texspace = False
        mesh.texspace_location, mesh.texspace_size = location, size
        for material in (*self.materials, inner):
            mesh.materials.append(material)
        slots = np.where(shard.is_cut, len(self.materials), self._slots[shard.sources])
        mesh.polygons.foreach_set("material_index", slots.astype(np.int32))

        corners = shard.vertices[shard.triangles]
        facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None]
        for name, (kind, values) in self._layers.items():
            carried = shard.carry(values)
            if kind == "FLOAT2":  # cut faces are mapped as from the sides of a box
                axes = ACROSS[np.abs(facing).argmax(axis=2)]
                carried[shard.is_cut] = np.take_along_axis(corners + shard.position, axes, 2)[shard.is_cut] / self._size
            carried = np.round(carried).astype(WHOLE[kind]) if kind in WHOLE else carried.astype(np.float32)
            mesh.attributes.new(name, kind, "CORNER").data.foreach_set(FIELDS[kind][0], carried[:, order].ravel())
        if self._shown_uvs in self._layers:
            mesh.uv_layers.active = mesh.uv_layers[self._shown_uvs]
            mesh.uv_layers.active.active_render = True
        if self._shown_colors in self._layers:
            mesh.color_attributes.default_color_name = mesh.color_attributes.active_color_name = self._shown_colors
        if self._is_smooth and not shard.is_cut.all():
            normals = self._normals_of(shard, facing)[:, order] @ np.linalg.inv(to_mesh)
            normals /= np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-300)
            mesh.polygons.foreach_set("use_smooth", ~shard.is_cut)
            mesh.normals_split_custom_set(normals.reshape(-1, 3).tolist())

    def _normals_of(self, shard: pc.Shard, facing: np.ndarray) -> np.ndarray:
        """The whole's, so that no crack shows before it opens. A cap or a rim that was added has its own."""
        normals = shard.carry(self._normals)
        along, lengths = (normals * facing).sum(axis=2, keepdims=True), np.linalg.norm(normals, axis=2, keepdims=True)
        is_across = (abs(along) <= ACROSS_FACE * lengths * np.linalg.norm(facing, axis=2, keepdims=True)).all(axis=1)
        return np.where(is_across[..., None], facing, normals * np.copysign(1, along.sum(axis=1, keepdims=True)))


def is_clear(materials: Iterable[Material | None]) -> bool:
    """Whether the inside may show through one of them."""
    for node in _nodes_of(materials):
        sockets = [(node.inputs[name], opaque) for name, opaque in OPAQUE.items() if node.type == "BSDF_PRINCIPLED"]
        is_used = any(output.is_linked for output in node.outputs)
        if is_used and (node.type in CLEAR or any(each.is_linked or each.default_value != v for each, v in sockets)):
            return True
    return False


def uses_object_space(materials: Iterable[Material | None]) -> bool:
    """Whether one of them would look different on an object with another origin or scale."""
    for node in _nodes_of(materials):
        outputs = () if getattr(node, "object", None) else OBJECT_SPACE.get(node.type, ())
        if any(node.outputs[name].is_linked for name in outputs):
            return True
    return False


def _nodes_of(materials: Iterable[Material | None]) -> Iterator[Node]:
    trees = [material.node_tree for material in materials if material and material.node_tree]
    for tree in trees:  # which grows meanwhile
        for node in tree.nodes:
            if node.type == "GROUP" and node.node_tree and node.node_tree not in trees:
                trees.append(node.node_tree)
            yield node
