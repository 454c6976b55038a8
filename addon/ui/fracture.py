"""Fracture's operators and panel. An operator's docstring is its tooltip."""

# mypy: disable-error-code="valid-type"

import bpy
import numpy as np
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Object, Operator, Panel, PropertyGroup

from ..bake.read.members import SOLID_TYPES
from ..common.errors import BakeError
from ..common.slices import Work
from ..features.fracture import originals
from ..features.preview import session
from .layouts import Tool, select_only, switched
from .sliced import Sliced, fail, is_ready, require, warn

PATTERNS = [
    ("EVEN", "Even", "Cells of about one size, which are not glued", 0),
    ("CONCRETE", "Concrete", "Blocks and rubble, with the weight and the strength of concrete", 1),
    ("WOOD", "Wood", "Splinters along the grain, with the weight and the strength of wood", 2),
    ("GLASS", "Glass", "Cracks and rings around the impact, with the weight and the strength of glass", 3),
    ("BRICK", "Brick", "Courses of bricks in mortar", 4),
    ("METAL", "Metal", "Steel that dents and bends under one skin, and tears only then", 5),
]
GRAINS = {"AUTO": None, "X": (1, 0, 0), "Y": (0, 1, 0), "Z": (0, 0, 1)}


class _Options:
    pattern: EnumProperty(name="Pattern", items=PATTERNS)
    grain: EnumProperty(
        name="Grain",
        description="The object's axis that splinters lie along",
        items=[(axis, "Longest" if axis == "AUTO" else axis, "") for axis in GRAINS],
    )
    vertex_group: StringProperty(name="Finer", description="A vertex group, painted where pieces are to be small")
    thickness: FloatProperty(
        name="Thickness",
        description="Of a surface that is open. 0 caps the holes of a solid, and suits a shell to its size",
        min=0,
        subtype="DISTANCE",
    )
    pieces: IntProperty(
        name="Pieces", description="For each object; a concave one may give more", default=50, min=1, max=20_000
    )
    levels: IntProperty(
        name="Levels",
        description="At each further one, a piece can break in four if hit harder",
        default=1,
        min=1,
        max=4,
    )
    use_rough: BoolProperty(
        name="Rough", description="Give cut faces detail, which costs no time in a bake", default=True
    )
    use_skin: BoolProperty(name="Skin", description="Show one mesh that bends with the pieces, in place of them")
    seed: IntProperty(name="Seed", description="Another gives other cracks", min=0)
    use_impact: BoolProperty(name="Around Cursor", description="Crowd small pieces around the 3D cursor")
    impact_radius: FloatProperty(
        name="Radius", description="Of the smallest pieces. 0 suits it to the object", min=0, subtype="DISTANCE"
    )
    inner_material: StringProperty(name="Inside", description="The material of cut faces. None gives a plain one")


class PhyscoreFracture(_Options, PropertyGroup):
    """What the panel passes to the operator."""


def _meshes(context: Context) -> list[Object]:
    return [obj for obj in context.selected_editable_objects if obj.type in SOLID_TYPES]


class PHYSCORE_OT_fracture(_Options, Sliced, Operator):
    """Break the selected meshes, curves and text into Active pieces, and hide the originals"""

    bl_idname = "physcore.fracture"
    bl_label = "Fracture"
    bl_options = {"UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        has_selection = context.mode == "OBJECT" and _meshes(context)
        return is_ready(cls, context) and require(cls, has_selection, "Select some meshes in Object Mode")

    def work(self, in_window: bool) -> Work[tuple[int, list[str]]]:
        from ..features.fracture.breaking import FractureSettings, fracture
        from ..worker.process import in_blender, in_worker

        session.stop()
        impact = np.array(bpy.context.scene.cursor.location) if self.use_impact else None
        look = self.inner_material, self.pattern, GRAINS[self.grain], self.vertex_group, self.thickness or None
        detail = self.use_rough, self.levels, self.use_skin or self.pattern == "METAL"
        settings = FractureSettings(self.pieces, self.seed, impact, self.impact_radius or None, *look, *detail)
        return fracture(bpy.context, _meshes(bpy.context), settings, in_worker if in_window else in_blender)

    def conclude(self, context: Context, result: tuple[int, list[str]]) -> None:
        self.report({"INFO"}, f"Made {result[0]:,} piece{'s' * (result[0] != 1)}")
        warn(self, result[1])


class PHYSCORE_OT_unfracture(Operator):
    """Delete the selected piece and all the others of its object, and bring that object back"""

    bl_idname = "physcore.unfracture"
    bl_label = "Restore"
    bl_options = {"UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context) and require(cls, _chosen(context) is not None, "Select a piece")

    def execute(self, context: Context) -> set[str]:
        session.stop()
        try:
            originals.restore(original := _chosen(context), context.scene)
        except BakeError as error:
            return fail(self, error)
        select_only(context, [original])
        return {"FINISHED"}


def _chosen(context: Context) -> Object:
    candidates = filter(None, (*context.selected_objects[:1], context.view_layer.objects.active))
    return next(filter(None, map(originals.original_of, candidates)), None)


class PHYSCORE_PT_fracture(Tool, Panel):
    bl_label = "Fracture"

    def draw(self, context: Context) -> None:
        self.layout.use_property_decorate = False
        form, options = self.form(), context.window_manager.physcore.fracture
        for name in ("pattern", *["grain"] * (options.pattern == "WOOD"), "pieces", "levels", "seed", "thickness"):
            form.prop(options, name)
        if options.pattern in ("CONCRETE", "WOOD") and not options.use_skin:
            form.prop(options, "use_rough")
        if options.pattern != "METAL":
            form.prop(options, "use_skin")
        if context.object and (context.object.vertex_groups or options.vertex_group):
            form.prop_search(options, "vertex_group", context.object, "vertex_groups")
        switched(form, options, "use_impact", "impact_radius")
        form.prop_search(options, "inner_material", bpy.data, "materials")
        buttons = self.layout.row(align=True)
        operator = buttons.operator("physcore.fracture", icon="MOD_EXPLODE")
        for name in _Options.__annotations__:
            setattr(operator, name, getattr(options, name))
        buttons.operator("physcore.unfracture", icon="LOOP_BACK")
