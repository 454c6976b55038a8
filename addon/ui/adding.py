"""Making the selected meshes rigid bodies. An operator's docstring is its tooltip."""

import bpy
from bpy.types import Context, Operator


class _AddBodies:
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012
    body_type: str

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select some meshes in Object Mode")  # type: ignore[attr-defined]
        return context.mode == "OBJECT" and any(obj.type == "MESH" for obj in context.selected_editable_objects)

    def execute(self, context: Context) -> set[str]:
        from ..bake.read.meshes import geometry_owner, read_geometry
        from ..bake.read.poses import pose_of
        from ..bake.read.shape_choice import best_shape

        meshes = [obj for obj in context.selected_editable_objects if obj.type == "MESH"]
        depsgraph, known, shapes = context.evaluated_depsgraph_get(), {}, []
        for obj in meshes:
            scale = pose_of(obj, depsgraph).scale
            key = (geometry_owner(obj), *scale)
            if key not in known:
                known[key] = best_shape(read_geometry(obj, "FINAL", depsgraph), scale)
            shapes.append(known[key])
        with context.temp_override(active_object=meshes[0], object=meshes[0], selected_objects=meshes):
            bpy.ops.rigidbody.objects_add(type=self.body_type)
        for obj, shape in zip(meshes, shapes, strict=True):
            settings = obj.rigid_body
            settings.type, settings.collision_shape, settings.mesh_source = self.body_type, shape, "FINAL"
        return {"FINISHED"}


class PHYSCORE_OT_add_active(_AddBodies, Operator):
    """Make the selected meshes simulated bodies, each with the collision shape that fits it"""

    bl_idname = "physcore.add_active"
    bl_label = "Add Active"
    body_type = "ACTIVE"


class PHYSCORE_OT_add_passive(_AddBodies, Operator):
    """Make the selected meshes obstacles, each with the collision shape that fits it"""

    bl_idname = "physcore.add_passive"
    bl_label = "Add Passive"
    body_type = "PASSIVE"
