"""Rigid bodies with the shape that they look like, and the mass of a material."""

import bpy
from bpy.types import Context, Object
from mathutils import Matrix

from ...bake.read.colliders import Colliders
from ...bake.read.conventions import Conventions
from ...bake.read.members import can_be_part, compound_chain, find_members
from ...bake.read.meshes import geometry_owner, read_geometry
from ...bake.read.poses import pose_of
from ...bake.read.shape_choice import best_shape
from ...bake.read.timing import start_frame
from ...blender.actions import has_transform_keys
from ...blender.frames import show_frame
from ...blender.objects import is_editable
from ...common.errors import BakeError
from ...common.materials import DENSITIES, material_named_in

AUTO = "AUTO"  # the material that the object's own is named after


def add_bodies(context: Context, meshes: list[Object], body_type: str, material: str = AUTO) -> None:
    """One that is active already keeps its mass, unless a material is chosen or it has Blender's 1 kg."""
    depsgraph, known, shapes = context.evaluated_depsgraph_get(), {}, []
    for obj in meshes:
        scale = pose_of(obj, depsgraph).scale
        key = (geometry_owner(obj), *scale)
        if key not in known:
            known[key] = best_shape(read_geometry(obj, "FINAL", depsgraph), scale)
        shapes.append(known[key])
    unweighed = [obj for obj in meshes if material != AUTO or not obj.rigid_body or obj.rigid_body.mass == 1]
    with context.temp_override(active_object=meshes[0], object=meshes[0], selected_objects=meshes):
        bpy.ops.rigidbody.objects_add(type=body_type)
    for obj, shape in zip(meshes, shapes, strict=True):
        settings = obj.rigid_body
        settings.type, settings.collision_shape, settings.mesh_source = body_type, shape, "FINAL"
    if body_type == "ACTIVE":
        _weigh(context, unweighed, material)


def join_children(context: Context, parents: list[Object], material: str = AUTO) -> list[Object]:
    """Returns the bodies. Only a mesh can be one, so any other parent is put under a mesh with no vertices."""
    parents = list(dict.fromkeys(compound_chain(parent)[-1] for parent in parents))
    for parent in parents:
        if not any(obj.rigid_body or can_be_part(obj) for obj in parent.children_recursive):
            raise BakeError(f"'{parent.name}' has no children that show in renders. Parent its parts to it (Ctrl P).")
        if parent.type != "MESH" and (parent.constraints or has_transform_keys(parent)):
            raise BakeError(
                f"'{parent.name}' has keys or constraints, which would move its parts off their body. Remove them, "
                "and give them to the new body."
            )
    if context.scene.rigidbody_world:  # so that no part is where a simulation has taken it
        show_frame(context.scene, start_frame(context.scene))
    wholes = [parent if parent.type == "MESH" else _holder_for(context, parent) for parent in parents]
    if plain := [obj for obj in wholes if not obj.rigid_body]:
        add_bodies(context, plain, "ACTIVE")
    for obj in wholes:
        obj.physcore.use_children = True
    _weigh(context, wholes, material)
    return wholes


def _holder_for(context: Context, obj: Object) -> Object:
    holder = bpy.data.objects.new(f"{obj.name} Body", bpy.data.meshes.new(f"{obj.name} Body"))
    for collection in list(filter(is_editable, obj.users_collection)) or [context.scene.collection]:
        collection.objects.link(holder)
    holder.parent, holder.parent_type, holder.parent_bone = obj.parent, obj.parent_type, obj.parent_bone
    holder.parent_vertices, holder.location = obj.parent_vertices, obj.location
    holder.matrix_parent_inverse = obj.matrix_parent_inverse  # it is not turned, so an uneven scale cannot shear it
    obj.parent, obj.parent_type, obj.matrix_parent_inverse = holder, "OBJECT", Matrix.Translation(-holder.location)
    return holder


def _weigh(context: Context, objects: list[Object], material: str) -> None:
    depsgraph, chosen = context.evaluated_depsgraph_get(), set(objects)
    colliders = Colliders(depsgraph, False, Conventions.of(context.scene).unit)
    for member in (each for each in find_members(context.scene) if each.obj in chosen):
        slots = (slot for obj in (member.obj, *member.parts) for slot in obj.material_slots)
        density = DENSITIES[material_named_in(slot.name for slot in slots) if material == AUTO else material]
        if shape := colliders.shape_of(member, pose_of(member.obj, depsgraph).scale):
            member.obj.rigid_body.mass = shape.volume * density
