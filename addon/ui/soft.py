"""A mesh's soft body settings, and their panel. A file stores an enum's number, so those never change."""

# mypy: disable-error-code="valid-type"

from collections import Counter

from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty, StringProperty
from bpy.types import Context, Object, Panel, PropertyGroup

from ..blender import marks
from .layouts import NOT_ANIMATABLE, Section, add_world, collision_collections, factor_property

PRESETS = [
    ("CLOTH", "Cloth", "Folds easily, stretches little, and is slowed by the air", 0),
    ("RUBBER", "Rubber", "Springy. It keeps its shape and, if it is closed, its volume", 1),
    ("BALLOON", "Balloon", "A closed mesh that is blown up, and keeps its volume", 2),
    ("SILK", "Silk", "Very light, and falls in fine folds", 3),
    ("COTTON", "Cotton", "As of a shirt or a sheet", 4),
    ("DENIM", "Denim", "Heavy, and falls in broad folds", 5),
    ("LEATHER", "Leather", "Heavy and stiff", 6),
]
STRETCH_LIMITS = [
    ("AUTO", "Automatic", "It follows Stiffness", 0),
    ("CUSTOM", "Custom", "No load stretches it by more than Max Stretch", 1),
    ("NONE", "None", "It stretches as far as its load takes it", 2),
]
SOURCES = [
    ("DEFORM", "Deform", "The mesh after the modifiers that only deform it. The others then work on the result", 0),
    ("FINAL", "Final", "The mesh after all its modifiers", 1),
]


def _is_closed(obj: Object) -> bool:
    """Whether each edge has two faces."""
    if obj.type != "MESH" or not obj.data.loops:
        return False
    return set(Counter(loop.edge_index for loop in obj.data.loops).values()) == {2}


def _take_preset(settings: "PhyscoreSoft", context: Context) -> None:
    import physcore as pc

    from ..bake.read.conventions import Conventions
    from ..bake.read.soft_bodies import as_settings

    plain = {"pressure": 0, "volume": None, "surface_density": None, "bending_length": None, "max_stretch": None}
    values = plain | pc.SoftBody.PRESETS[settings.preset.lower()]
    if settings.preset == "RUBBER" and _is_closed(settings.id_data):
        values["volume"] = 1
    for name, value in as_settings(values, Conventions.of(context.scene).unit).items():
        setattr(settings, name, value)


class PhyscoreSoft(PropertyGroup):
    use: BoolProperty(
        name="Soft Body",
        description="Simulate this mesh as cloth, rubber or a balloon",
        options=NOT_ANIMATABLE,
        update=add_world,
    )
    preset: EnumProperty(
        name="Preset",
        description="Fills in the settings below",
        items=PRESETS,
        options=NOT_ANIMATABLE,
        update=_take_preset,
    )
    mass: FloatProperty(
        name="Mass",
        description="Of all of it. A heavier one is stronger too",
        default=1,
        min=1e-6,
        max=1e12,
        unit="MASS",
    )
    use_surface_density: BoolProperty(
        name="Fabric Weight", description="Give its mass by area, in place of Mass", options=NOT_ANIMATABLE
    )
    surface_density: FloatProperty(
        name="Fabric Weight", description="In kg/m²", default=0.15, min=1e-6, soft_max=2, max=1e9, precision=3
    )
    stiffness: factor_property(
        "Stiffness", "Against stretching. Each 0.25 is ten times as stiff, and three times as slow", 0.5
    )
    bending: factor_property("Bending", "From folding freely to a plate", 0.1)
    use_bending_length: BoolProperty(
        name="Bending Length",
        description="Give its stiffness against bending as a fabric's, in place of Bending",
        options=NOT_ANIMATABLE,
    )
    bending_length: FloatProperty(
        name="Bending Length",
        description="An overhang of twice this droops by about 42°",
        default=0.02,
        min=1e-6,
        soft_max=0.2,
        max=1e4,
        precision=3,
        unit="LENGTH",
    )
    stretch_limit: EnumProperty(name="Stretch Limit", items=STRETCH_LIMITS, options=NOT_ANIMATABLE)
    max_stretch: FloatProperty(
        name="Max Stretch", description="0.1 is a tenth longer", default=0.1, min=1e-3, soft_max=1, max=1e3
    )
    use_tear_stretch: BoolProperty(
        name="Tearing", description="Faces that are stretched too far are taken out", options=NOT_ANIMATABLE
    )
    tear_stretch: FloatProperty(
        name="Tearing",
        description="The stretch that tears it. 0.1 is a tenth longer",
        default=0.3,
        min=1e-3,
        soft_max=2,
        max=1e3,
    )
    self_collision: BoolProperty(
        name="Self-Collision", description="It does not pass through itself", default=True, options=NOT_ANIMATABLE
    )
    damping: factor_property("Damping", "How soon it stops wobbling", 0.5)
    air_resistance: FloatProperty(
        name="Air",
        description="Slows its faces as they move through the air, in 1/s",
        default=1,
        min=0,
        soft_max=10,
        max=1e4,
    )
    friction: FloatProperty(name="Friction", default=0.5, min=0, soft_max=1, max=1e3)
    thickness: FloatProperty(
        name="Thickness",
        description="0 stands for 0.2% of its size",
        min=0,
        max=1e4,
        precision=4,
        unit="LENGTH",
        options=NOT_ANIMATABLE,
    )
    pressure: FloatProperty(
        name="Pressure",
        description="In a closed mesh, in Pa. It falls as the mesh swells",
        min=0,
        soft_max=1e3,
        max=1e12,
    )
    use_volume: BoolProperty(name="Keep Volume", description="For a closed mesh", options=NOT_ANIMATABLE)
    volume: FloatProperty(
        name="Keep Volume", description="Times that of the mesh", default=1, min=0.01, soft_max=5, max=1e3
    )
    pin_group: StringProperty(
        name="Pins", description="Vertices with a weight of 0.5 or more follow the object's own animation"
    )
    pin_to: PointerProperty(
        name="Pin To",
        description="A rigid body that holds the pins instead, and feels their pull",
        type=Object,
        poll=lambda _, obj: obj.rigid_body is not None,
    )
    source: EnumProperty(name="Source", items=SOURCES, options=NOT_ANIMATABLE)
    collision_collections: collision_collections()


class PHYSCORE_PT_soft(Section, Panel):
    bl_label = "Soft Body"

    @classmethod
    def poll(cls, context: Context) -> bool:
        from ..bake.read.conventions import own_settings

        obj = context.object
        is_mesh = obj is not None and obj.type == "MESH" and marks.OUTPUT not in obj
        return is_mesh and (obj.rigid_body is None or own_settings(obj).soft.use)

    def draw_header(self, context: Context) -> None:
        self.layout.prop(context.object.physcore.soft, "use", text="")

    def draw(self, context: Context) -> None:
        form, settings = self.form(), context.object.physcore.soft
        if not settings.use:
            return
        form.prop(settings, "preset")
        form.prop(settings, "surface_density" if settings.use_surface_density else "mass")
        form.prop(settings, "stiffness")
        form.prop(settings, "bending_length" if settings.use_bending_length else "bending")
        form.prop(settings, "damping")
        form.prop_search(settings, "pin_group", context.object, "vertex_groups")
        if settings.pin_group:
            form.prop(settings, "pin_to")
        for heading, name in ("Tearing", "tear_stretch"), ("Keep Volume", "volume"):
            row = form.row(heading=heading)
            row.prop(settings, f"use_{name}", text="")
            amount = row.row()
            amount.active = getattr(settings, f"use_{name}")
            amount.prop(settings, name, text="")
        header, body = form.panel("physcore_soft", default_closed=True)
        header.label(text="More")
        if body:
            for name in ("self_collision", "use_surface_density", "use_bending_length", "stretch_limit"):
                body.prop(settings, name)
            if settings.stretch_limit == "CUSTOM":
                body.prop(settings, "max_stretch")
            for name in ("pressure", "air_resistance", "friction", "thickness", "source", "collision_collections"):
                body.prop(settings, name)
            body.prop(context.object.physcore, "linear_velocity")
