"""The settings and panels of instances and of impacts. A file stores an enum's number, so those never change."""
# mypy: disable-error-code="valid-type"

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty
from bpy.types import Context, Operator, Panel, PropertyGroup

from ..blender import marks
from ..common.errors import BakeError
from .layouts import NOT_ANIMATABLE, Section, Tab, add_world, collision_collections, factor_property, paragraph
from .sliced import fail, is_ready

INSTANCE_SHAPES = [
    ("AUTO", "Automatic", "The primitive that fits each mesh, or else its convex hull", 0),
    ("BOX", "Box", "The box around each mesh", 1),
    ("SPHERE", "Sphere", "The sphere that fits that box", 2),
    ("CAPSULE", "Capsule", "Along each mesh's Z", 3),
    ("CYLINDER", "Cylinder", "Along each mesh's Z", 4),
    ("CONE", "Cone", "Along each mesh's Z", 5),
    ("CONVEX_HULL", "Convex Hull", "The hull of each mesh", 6),
    ("MESH", "Mesh", "The triangles themselves. Slow in large numbers", 7),
]


class PieceSettings:
    """What instances and emitted bodies have in place of a rigid body's settings."""

    shape: EnumProperty(name="Shape", items=INSTANCE_SHAPES, options=NOT_ANIMATABLE)
    density: FloatProperty(
        name="Density",
        description="In kg/m³, for those with no mass",
        default=1000,
        min=1e-3,
        max=1e9,
        options=NOT_ANIMATABLE,
    )
    friction: FloatProperty(name="Friction", default=0.5, min=0, soft_max=1, max=1e3, options=NOT_ANIMATABLE)
    restitution: factor_property("Bounciness", "Share of speed kept in a bounce", 0, options=NOT_ANIMATABLE)
    rolling_resistance: FloatProperty(
        name="Roll Friction",
        description="Brings them to rest",
        min=0,
        soft_max=0.3,
        max=1e3,
        step=0.1,
        options=NOT_ANIMATABLE,
    )
    linear_damping: factor_property("Damping", "Share of speed lost each second", 0.04, options=NOT_ANIMATABLE)
    angular_damping: factor_property("Spin Damping", "Share of spin lost each second", 0.1, options=NOT_ANIMATABLE)
    most_shapes: IntProperty(
        name="Most Shapes",
        description="Instances of about one size share a collider. More fit better, and take time and memory",
        default=2000,
        min=20,
        max=200_000,
        options=NOT_ANIMATABLE,
    )
    collision_collections: collision_collections()


class PhyscoreInstances(PieceSettings, PropertyGroup):
    use: BoolProperty(
        name="Instances",
        description="Simulate this object's instances as bodies",
        options=NOT_ANIMATABLE,
        update=add_world,
    )
    whole: BoolProperty(
        name="Whole Groups",
        description="Make one body of each outermost instance, and not of each mesh that is nested in it",
        options=NOT_ANIMATABLE,
    )
    linear_velocity: FloatVectorProperty(
        name="Velocity", description="At the start, along the world's axes", subtype="VELOCITY", options=NOT_ANIMATABLE
    )


class PHYSCORE_PT_instances(Tab, Panel):
    bl_label = "Instances"
    bl_parent_id = "PHYSCORE_PT_setup"

    @classmethod
    def poll(cls, context: Context) -> bool:
        from ..bake.read.conventions import can_instance, own_settings

        obj = context.object
        return obj is not None and marks.OUTPUT not in obj and (can_instance(obj) or own_settings(obj).instances.use)

    def draw_header(self, context: Context) -> None:
        self.layout.prop(context.object.physcore.instances, "use", text="")

    def draw(self, context: Context) -> None:
        self.layout.use_property_decorate = False
        form, settings = self.form(), context.object.physcore.instances
        form.active = settings.use
        for name in ("shape", "whole", "density", "friction", "restitution", "rolling_resistance", "linear_velocity"):
            form.prop(settings, name)
        form.prop(context.object.physcore, "held")
        header, body = form.panel("physcore_instances", default_closed=True)
        header.label(text="More")
        for name in ("linear_damping", "angular_damping", "most_shapes", "collision_collections") if body else ():
            body.prop(settings, name)
        paragraph(form, context, "Attributes: mass, velocity, angular_velocity, release_frame, follow", "INFO")


class PHYSCORE_OT_add_sparks(Operator):
    """Give the baked impacts a Geometry Nodes modifier that throws sparks"""

    bl_idname = "physcore.add_sparks"
    bl_label = "Add Sparks"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context)

    def execute(self, context: Context) -> set[str]:
        from ..bake.read.conventions import Conventions
        from ..bake.write.outputs import impacts_of
        from ..features.sparks import add_sparks
        from .layouts import select_only

        try:
            if not (found := impacts_of(context.scene)):
                raise BakeError("There are no impacts yet. Tick Impacts, and Bake.")
            if found[0].modifiers:
                raise BakeError(f"'{found[0].name}' has a modifier already. Change that one, or remove it first.")
        except BakeError as error:
            return fail(self, error)
        add_sparks(context.scene, found[0], Conventions.of(context.scene).unit)
        select_only(context, found[:1])
        return {"FINISHED"}


class PHYSCORE_PT_impacts(Section, Panel):
    bl_label = "Impacts"

    def draw_header(self, context: Context) -> None:
        self.layout.prop(context.scene.physcore, "use_impacts", text="")

    def draw(self, context: Context) -> None:
        self.layout.use_property_decorate = False
        form, settings = self.form(), context.scene.physcore
        form.active = settings.use_impacts
        form.prop(settings, "min_impulse")
        form.prop(settings, "min_speed")
        form.operator("physcore.add_sparks", icon="PARTICLES")
