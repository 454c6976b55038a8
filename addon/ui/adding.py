"""Making bodies. An operator's docstring is its tooltip."""

# mypy: disable-error-code="valid-type"

from bpy.props import EnumProperty, FloatProperty, IntProperty
from bpy.types import Context, Object, Operator

from ..common.errors import BakeError
from ..common.materials import DENSITIES
from .layouts import select_only
from .sliced import fail, require

MATERIALS = [
    ("AUTO", "Automatic", "The one that the object's material is named after, or else plastic"),
    *((name, name.title(), f"{density:,} kg/m³") for name, density in DENSITIES.items()),
]
KINDS = [("ROPE", "Rope", "Bend the curve, with a bevel if it has none"), ("CHAIN", "Chain", "Make links of steel")]
ENDS = [
    ("AUTO", "Attached", "To the rigid body that is there, or else pinned"),
    ("PIN", "Pinned", "To a passive body that can be animated"),
    ("FREE", "Free", "To nothing"),
]


def _material() -> object:
    return EnumProperty(
        name="Material", description="What it is made of, for its mass", items=MATERIALS, options={"SKIP_SAVE"}
    )


def _meshes(context: Context) -> list[Object]:
    return [obj for obj in context.selected_editable_objects if obj.type == "MESH"]


def selected_parents(context: Context) -> list[Object]:
    """Those that have no selected ancestor."""
    selected = set(context.selected_editable_objects)

    def is_inner(obj: Object) -> bool:
        return obj.parent is not None and (obj.parent in selected or is_inner(obj.parent))

    return sorted((obj for obj in selected if not is_inner(obj)), key=lambda obj: obj.name)


class _AddBodies:
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012
    body_type: str

    @classmethod
    def poll(cls, context: Context) -> bool:
        return require(cls, context.mode == "OBJECT" and _meshes(context), "Select some meshes in Object Mode")

    def execute(self, context: Context) -> set[str]:
        from ..features.adding.bodies import add_bodies

        add_bodies(context, _meshes(context), self.body_type, getattr(self, "material", "AUTO"))
        return {"FINISHED"}


class PHYSCORE_OT_add_active(_AddBodies, Operator):
    """Add selected objects as active rigid bodies, with the collision shape that fits and a mass from their volume"""

    bl_idname = "physcore.add_active"
    bl_label = "Add Active"
    body_type = "ACTIVE"
    material: _material()


class PHYSCORE_OT_add_passive(_AddBodies, Operator):
    """Add selected objects as passive rigid bodies, with the collision shape that fits"""

    bl_idname = "physcore.add_passive"
    bl_label = "Add Passive"
    body_type = "PASSIVE"


class PHYSCORE_OT_join_children(Operator):
    """Make each selected parent and all its children one active rigid body"""

    bl_idname = "physcore.join_children"
    bl_label = "Add with Children"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012
    material: _material()

    @classmethod
    def poll(cls, context: Context) -> bool:
        return require(
            cls, context.mode == "OBJECT" and context.selected_editable_objects, "Select a parent in Object Mode"
        )

    def execute(self, context: Context) -> set[str]:
        from ..features.adding.bodies import join_children

        try:
            select_only(context, join_children(context, selected_parents(context), self.material))
        except BakeError as error:
            return fail(self, error)
        return {"FINISHED"}


class PHYSCORE_OT_add_rope(Operator):
    """Add rigid bodies and constraints along the active curve, and bend it and any selected meshes with them"""

    bl_idname = "physcore.add_rope"
    bl_label = "Add Rope"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    kind: EnumProperty(name="Type", items=KINDS)
    radius: FloatProperty(
        name="Radius",
        description="Zero takes it from the bevel or the mesh",
        min=0,
        subtype="DISTANCE",
        options={"SKIP_SAVE"},
    )
    links: IntProperty(name="Links", description="Zero takes them from the radius", min=0, options={"SKIP_SAVE"})
    start: EnumProperty(name="Start", description="How the curve's first point is held", items=ENDS)
    end: EnumProperty(name="End", description="How the curve's last point is held", items=ENDS)

    @classmethod
    def poll(cls, context: Context) -> bool:
        is_curve = context.mode == "OBJECT" and context.object is not None and context.object.type == "CURVE"
        return require(cls, is_curve, "Make a curve the active object, in Object Mode")

    def execute(self, context: Context) -> set[str]:
        from ..features.adding.ropes import Plan, add_rope

        meshes = [obj for obj in _meshes(context) if not obj.rigid_body]
        try:
            links = add_rope(
                context, context.object, meshes, Plan(self.kind, self.radius, self.links, (self.start, self.end))
            )
        except BakeError as error:
            return fail(self, error)
        self.report({"INFO"}, f"Added {len(links):,} links")
        return {"FINISHED"}
