"""An emitter of chips for a glued collection. It is the artist's to change."""

import bmesh
import bpy
import numpy as np
from bpy.types import Collection, Material, Object, Scene

from ...bake.read.conventions import Conventions
from ...bake.read.glues import is_glued
from ...common.errors import BakeError
from ...common.materials import DENSITIES, material_named_in

KINDS, CORNERS = 4, 9  # of chips; of each
SIZE = 0.15  # of a piece's middle dimension
PER_PIECE, MOST = 2, 3000  # chips, if every bond breaks


def add_debris(scene: Scene, glued: Collection) -> Object:
    pieces = [obj for obj in glued.all_objects if obj.type == "MESH" and obj.rigid_body]
    if not (is_glued(glued) and pieces):
        raise BakeError(f"'{glued.name}' glues no rigid bodies. Tick its Glue, or name another collection.")
    unit, (thin, wide, long) = Conventions.of(scene).unit, np.median([sorted(obj.dimensions) for obj in pieces], axis=0)
    if not thin:
        raise BakeError(f"The bodies in '{glued.name}' are flat, so they have no chips. Give them a thickness.")
    kit, inside = bpy.data.collections.new(f"{glued.name} Chips"), [None, *pieces[0].data.materials][-1]
    size = 1.5 * SIZE * wide, SIZE * wide, min(0.7 * SIZE * wide, thin)
    for number, points in enumerate(np.random.default_rng(0).normal(size=(KINDS, CORNERS, 3))):
        kit.objects.link(_chip(f"{kit.name} {number + 1}", points * size / np.ptp(points, axis=0), inside))

    scene.collection.objects.link(obj := bpy.data.objects.new(f"{glued.name} Debris", None))
    obj.location = np.mean([piece.matrix_world.translation for piece in pieces], axis=0)
    emitter, names = obj.physcore.emitter, (glued.physcore.glue.preset, getattr(inside, "name", ""))
    emitter.use, emitter.source, emitter.glued, emitter.collection = True, "CRACKS", glued, kit
    emitter.rate = PER_PIECE / (thin * (wide + long) * unit**2)
    emitter.use_count, emitter.count, emitter.density = True, MOST, DENSITIES[material_named_in(names)]
    emitter.normal_speed, emitter.spread, emitter.speed_variation = 1 / unit, 0.6, 0.8
    emitter.spin_variation, emitter.size_variation = 10, 0.5
    return obj


def _chip(name: str, points: np.ndarray, material: Material | None) -> Object:
    hull, mesh = bmesh.new(), bpy.data.meshes.new(name)
    inner = bmesh.ops.convex_hull(hull, input=[hull.verts.new(point) for point in points])["geom_interior"]
    bmesh.ops.delete(hull, geom=inner)
    hull.to_mesh(mesh)
    hull.free()
    mesh.materials.append(material)
    return bpy.data.objects.new(name, mesh)
