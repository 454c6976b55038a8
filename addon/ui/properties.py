"""Settings that Blender itself lacks. A file stores an enum's number, so those never change."""

# mypy: disable-error-code="valid-type"

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
)
from bpy.types import PropertyGroup

from ..common.materials import DENSITIES
from .cues import PhyscoreBlast, PhyscoreEmitter, PhyscoreTrigger
from .following import FollowSettings
from .glue import PhyscoreGlueFactor
from .instances import PhyscoreInstances
from .joints import PhyscoreJoint
from .layouts import NOT_ANIMATABLE, REGION_SHAPES
from .ragdolls import OVERRIDABLE, PhyscoreRagdoll
from .soft import PhyscoreSoft

MATERIALS = [
    ("MASS", "Blender's Mass", "Use the rigid body's own Mass", 0),
    ("CUSTOM", "Custom Density", "Fill the collision shape at a density of your choice", 1),
    *((name, name.title(), f"{density:,} kg/m³", 2 + i) for i, (name, density) in enumerate(DENSITIES.items())),
]
CENTERS = [
    ("AUTO", "Automatic", "The middle of the collision shape, or the origin under Match Blender", 0),
    ("ORIGIN", "Origin", "The object's origin", 1),
    ("CUSTOM", "Custom", "A point of your choice", 2),
]
AREA_MODES = [
    ("replace", "Replace", "Stand in for the gravity and damping that a body has outside", 0),
    ("add", "Add", "Add to them", 1),
]
QUALITIES = [
    ("draft", "Draft", "Faster, and softer under load; fast heaps may cut into themselves", 0),
    ("normal", "Normal", "Right for nearly every scene", 1),
    ("high", "High", "For close-ups of heavy loads and tall stacks", 2),
]
DEVICES = [
    ("cpu", "CPU", "The same result on every machine", 0),
    ("gpu", "GPU", "Solve all that the graphics card can on it. The result depends a little on the card", 1),
    ("auto", "Automatic", "Use a graphics card, if there is one, for heaps that are large enough to gain", 2),
]


class PhyscoreArea(PropertyGroup):
    """A region that nothing bumps into, where gravity and damping differ."""

    use: BoolProperty(
        name="Area", description="Change gravity and damping for the bodies in this object", options=NOT_ANIMATABLE
    )
    enabled: BoolProperty(name="Enabled", description="Key this to switch the area on and off", default=True)
    shape: EnumProperty(name="Shape", items=REGION_SHAPES, options=NOT_ANIMATABLE)
    use_gravity: BoolProperty(name="Gravity", description="Change gravity here")
    gravity: FloatVectorProperty(name="Gravity", description="In m/s², along the world's axes", subtype="XYZ")
    attraction: FloatProperty(name="Attraction", description="Gravity towards the object's origin, in m/s²")
    use_damping: BoolProperty(name="Damping", description="Change damping here")
    linear_damping: FloatProperty(
        name="Translation", description="Share of speed lost each second", default=0.9, min=0, max=1, subtype="FACTOR"
    )
    angular_damping: FloatProperty(
        name="Rotation", description="Share of spin lost each second", default=0.9, min=0, max=1, subtype="FACTOR"
    )
    lets_go: BoolProperty(name="Let Go", description="Bodies that enter it stop following their animation")
    mode: EnumProperty(name="Mode", items=AREA_MODES)
    priority: IntProperty(name="Priority", description="Where areas overlap, the higher acts last")


class PhyscoreObject(FollowSettings, PropertyGroup):
    linear_velocity: FloatVectorProperty(
        name="Start Velocity", description="Along the world's axes", subtype="VELOCITY", options=NOT_ANIMATABLE
    )
    angular_velocity: FloatVectorProperty(
        name="Start Spin",
        description="Turn each second, about the world's axes",
        subtype="EULER",
        options=NOT_ANIMATABLE,
    )
    use_release_frame: BoolProperty(
        name="Release Frame", description="Stand still until a frame", options=NOT_ANIMATABLE
    )
    release_frame: IntProperty(
        name="Release Frame", description="The last frame on which it waits", default=1, options=NOT_ANIMATABLE
    )
    held: BoolProperty(
        name="Wait for Trigger", description="Stand still until a Trigger or a Blast reaches it", options=NOT_ANIMATABLE
    )
    use_children: BoolProperty(
        name="With Children",
        description="Make the object and all its children one rigid body, each with its own collision shape",
        options=NOT_ANIMATABLE,
    )
    material: EnumProperty(name="Mass From", items=MATERIALS, options=NOT_ANIMATABLE)
    density: FloatProperty(name="Density", description="In kg/m³", default=1000, min=1e-3, max=1e9)
    center: EnumProperty(name="Center of Mass", items=CENTERS, options=NOT_ANIMATABLE)
    center_of_mass: FloatVectorProperty(
        name="Center", description="In the object's own space", subtype="TRANSLATION", options=NOT_ANIMATABLE
    )
    use_inertia: BoolProperty(name="Inertia", description="Give one in place of the shape's", options=NOT_ANIMATABLE)
    inertia: FloatVectorProperty(
        name="Moments",
        description="In kg·m², about the center of mass and the object's axes",
        default=(1, 1, 1),
        min=1e-12,
        subtype="XYZ",
        precision=5,
        options=NOT_ANIMATABLE,
    )
    inertia_products: FloatVectorProperty(
        name="Products", description="The tensor's XY, XZ and YZ, in kg·m²", precision=5, options=NOT_ANIMATABLE
    )
    rolling_resistance: FloatProperty(
        name="Rolling Resistance",
        description="Brings a rolling body to rest. About 0.002 for steel on steel, and 0.05 for a ball on a carpet",
        min=0,
        soft_max=0.3,
        max=1e3,
        step=0.1,
        precision=3,
    )
    surface_velocity: FloatVectorProperty(
        name="Surface Velocity",
        description="Move the surface like a conveyor, along the object's axes",
        subtype="VELOCITY",
    )
    joint: PointerProperty(type=PhyscoreJoint)
    area: PointerProperty(type=PhyscoreArea)
    instances: PointerProperty(type=PhyscoreInstances)
    soft: PointerProperty(type=PhyscoreSoft)
    emitter: PointerProperty(type=PhyscoreEmitter)
    trigger: PointerProperty(type=PhyscoreTrigger)
    blast: PointerProperty(type=PhyscoreBlast)
    ragdoll: PointerProperty(type=PhyscoreRagdoll, override=OVERRIDABLE)


class PhyscoreScene(PropertyGroup):
    quality: EnumProperty(name="Quality", items=QUALITIES, default="normal", options=NOT_ANIMATABLE)
    device: EnumProperty(name="Device", items=DEVICES, default="cpu", options=NOT_ANIMATABLE)
    match_blender: BoolProperty(
        name="Match Blender",
        description="Balance and center shapes on origins, multiply friction and bounciness, and ignore the unit scale",
        options=NOT_ANIMATABLE,
    )
    use_range: BoolProperty(
        name="Frame Range",
        description="Bake these frames, not the cache's start to the scene's end",
        options=NOT_ANIMATABLE,
    )
    frame_start: IntProperty(name="Start", default=1, min=-1_048_574, max=1_048_574, options=NOT_ANIMATABLE)
    frame_end: IntProperty(name="End", default=250, min=-1_048_574, max=1_048_574, options=NOT_ANIMATABLE)
    pre_roll: IntProperty(
        name="Pre-Roll",
        description="Frames to simulate before the first, so that the scene starts settled or in full flow",
        min=0,
        max=10_000,
        options=NOT_ANIMATABLE,
    )
    use_loop: BoolProperty(name="Loop", description="Blend the end into the start", options=NOT_ANIMATABLE)
    loop_frames: IntProperty(
        name="Blend", description="The frames at the end that are eased", default=24, min=1, options=NOT_ANIMATABLE
    )
    glue_factors: CollectionProperty(type=PhyscoreGlueFactor)
    use_breaks: BoolProperty(
        name="Breaks", description="Bake the bonds that break to an object of points, for dust", options=NOT_ANIMATABLE
    )
    use_impacts: BoolProperty(
        name="Impacts", description="Bake the hits to an object of points", options=NOT_ANIMATABLE
    )
    min_impulse: FloatProperty(
        name="Least Impulse",
        description="In N·s. A body of 1 kg that is stopped from 1 m/s gives 1",
        default=1,
        min=0,
        max=1e12,
        precision=4,
        options=NOT_ANIMATABLE,
    )
    min_speed: FloatProperty(
        name="Least Speed",
        description="In m/s. Bodies that meet more slowly only come to rest on each other",
        default=0.1,
        min=0,
        max=1e6,
        options=NOT_ANIMATABLE,
    )
