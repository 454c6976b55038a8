"""The settings and panels of emitters, triggers and blasts. A file stores an enum's number, so those never change."""
# mypy: disable-error-code="valid-type"

import math

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty, PointerProperty
from bpy.types import Collection, Context, Panel, PropertyGroup

from ..blender import marks
from .instances import PieceSettings
from .layouts import NOT_ANIMATABLE, REGION_SHAPES, Section, add_world, factor_property, switched

SOURCES = [
    ("SURFACE", "Surface", "Standing on the object's faces", 0),
    ("VOLUME", "Volume", "Anywhere inside the object", 1),
    ("ORIGIN", "Origin", "At the object's origin", 2),
    ("CRACKS", "Cracks", "Where glue breaks", 3),
]


class PhyscoreEmitter(PieceSettings, PropertyGroup):
    use: BoolProperty(name="Emitter", description="Make new bodies here", options=NOT_ANIMATABLE, update=add_world)
    collection: PointerProperty(name="Collection", description="Each body copies one of its objects", type=Collection)
    source: EnumProperty(name="Emit From", items=SOURCES, options=NOT_ANIMATABLE)
    glued: PointerProperty(name="Glue", description="A glued collection. None stands for them all", type=Collection)
    rate: FloatProperty(
        name="Rate", description="Bodies a second, or for each m² of crack", default=10, min=0, soft_max=1e3, max=1e9
    )
    use_lifetime: BoolProperty(name="Lifetime", description="Remove each after a time", options=NOT_ANIMATABLE)
    lifetime: FloatProperty(name="Frames", default=50, min=1, max=1e9, step=100, precision=0)
    use_count: BoolProperty(name="Limit", description="Stop after a number of bodies", options=NOT_ANIMATABLE)
    count: IntProperty(name="Bodies", default=100, min=0, options=NOT_ANIMATABLE)
    linear_velocity: FloatVectorProperty(name="Velocity", description="Along the object's axes", subtype="VELOCITY")
    normal_speed: FloatProperty(name="Normal", description="Away from the surface", default=1, unit="VELOCITY")
    spread: FloatProperty(
        name="Spread", description="The most that a velocity is turned", min=0, max=math.pi, subtype="ANGLE"
    )
    speed_variation: factor_property("Random Speed", "The share by which a speed may be more or less", 0)
    angular_velocity: FloatVectorProperty(
        name="Spin", description="Turn each second, about the object's axes", subtype="EULER"
    )
    spin_variation: FloatProperty(
        name="Random Spin", description="The most turn each second that is added", min=0, max=1e6, subtype="ANGLE"
    )
    random_rotation: BoolProperty(name="Random Rotation", description="Or else they face as the object", default=True)
    size_variation: FloatProperty(
        name="Random Size",
        description="The share by which a body may be larger or smaller",
        min=0,
        max=0.9,
        subtype="FACTOR",
        options=NOT_ANIMATABLE,
    )
    seed: IntProperty(name="Seed", min=0, options=NOT_ANIMATABLE)


class PhyscoreTrigger(PropertyGroup):
    use: BoolProperty(
        name="Trigger", description="Set off the bodies that this object passes over", options=NOT_ANIMATABLE
    )
    enabled: BoolProperty(name="Enabled", description="Key this to switch the trigger on and off", default=True)
    shape: EnumProperty(name="Shape", items=REGION_SHAPES, options=NOT_ANIMATABLE)
    releases: BoolProperty(name="Release", description="Set off the bodies that wait", default=True)
    breaks_glue: BoolProperty(name="Break Glue", description="Break their bonds", default=True)
    delay: FloatProperty(name="Delay", description="In frames", min=0, max=1e6, step=100, precision=1)
    spread: FloatProperty(
        name="Random Delay", description="Up to so many frames more", min=0, max=1e6, step=100, precision=1
    )
    seed: IntProperty(name="Seed", min=0, options=NOT_ANIMATABLE)


class PhyscoreBlast(PropertyGroup):
    use: BoolProperty(name="Blast", description="Throw bodies away from this object's origin", options=NOT_ANIMATABLE)
    frame: IntProperty(name="Frame", description="The last frame before it", default=1, options=NOT_ANIMATABLE)
    strength: FloatProperty(
        name="Strength", description="At the centre, in m/s or else in N·s. A negative one pulls", default=10
    )
    per_mass: BoolProperty(
        name="Ignore Mass", description="Give a speed in m/s, and not an impulse in N·s", default=True
    )
    radius: FloatProperty(name="Radius", default=5, min=1e-3, max=1e6, subtype="DISTANCE")
    falloff: FloatProperty(
        name="Falloff",
        description="0 is even, 1 fades steadily to the radius, and more fades sooner",
        default=1,
        min=0,
        max=100,
    )


class _CuePanel(Section):
    group: str

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object is not None and marks.OUTPUT not in context.object

    def draw_header(self, context: Context) -> None:
        self.layout.prop(getattr(context.object.physcore, self.group), "use", text="")

    def draw(self, context: Context) -> None:
        form, settings = self.form(), getattr(context.object.physcore, self.group)
        form.active = settings.use
        for name in type(settings).__annotations__:
            if name != "use":
                form.prop(settings, name)


class PHYSCORE_PT_trigger(_CuePanel, Panel):
    bl_label, group = "Trigger", "trigger"


class PHYSCORE_PT_blast(_CuePanel, Panel):
    bl_label, group = "Blast", "blast"


class PHYSCORE_PT_emitter(_CuePanel, Panel):
    bl_label, group = "Emitter", "emitter"

    def draw(self, context: Context) -> None:
        form, settings = self.form(), context.object.physcore.emitter
        if not settings.use:
            return
        for name in ("collection", "source", *["glued"] * (settings.source == "CRACKS"), "rate"):
            form.prop(settings, name)
        switched(form, settings, "use_lifetime", "lifetime")
        switched(form, settings, "use_count", "count")
        for name in (
            "linear_velocity",
            *["normal_speed"] * (settings.source in ("SURFACE", "CRACKS")),
            "spread",
            "angular_velocity",
        ):
            form.prop(settings, name)
        for title, names in {
            "Random": ("speed_variation", "spin_variation", "size_variation", "random_rotation", "seed"),
            "Bodies": [name for name in PieceSettings.__annotations__ if name != "most_shapes"],
        }.items():
            header, body = form.panel(f"physcore_emitter_{title}", default_closed=True)
            header.label(text=title)
            for name in names if body else ():
                body.prop(settings, name)
