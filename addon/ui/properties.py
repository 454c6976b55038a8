"""Settings that Blender itself lacks. A file stores an enum's number, so those never change."""

# mypy: disable-error-code="valid-type"

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
)
from bpy.types import PropertyGroup

from ..common.materials import DENSITIES
from .joints import PhyscoreJoint
from .layouts import NOT_ANIMATABLE, add_world, collision_collections, factor_property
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
AREA_SHAPES = [
    ("BOX", "Box", "The box around the mesh, or of the empty's display size", 0),
    ("SPHERE", "Sphere", "The sphere that fits that box", 1),
    ("CONVEX_HULL", "Convex Hull", "The hull of the mesh", 2),
]
AREA_MODES = [
    ("replace", "Replace", "Stand in for the gravity and damping that a body has outside", 0),
    ("add", "Add", "Add to them", 1),
]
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
QUALITIES = [
    ("draft", "Draft", "Faster, and softer under load; fast heaps may cut into themselves", 0),
    ("normal", "Normal", "Right for nearly every scene", 1),
    ("high", "High", "For close-ups of heavy loads and tall stacks", 2),
]


class PhyscoreArea(PropertyGroup):
    """A region that nothing bumps into, where gravity and damping differ."""

    use: BoolProperty(
        name="Area", description="Change gravity and damping for the bodies in this object", options=NOT_ANIMATABLE
    )
    enabled: BoolProperty(name="Enabled", description="Key this to switch the area on and off", default=True)
    shape: EnumProperty(name="Shape", items=AREA_SHAPES, options=NOT_ANIMATABLE)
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
    mode: EnumProperty(name="Mode", items=AREA_MODES)
    priority: IntProperty(name="Priority", description="Where areas overlap, the higher acts last")


class PhyscoreInstances(PropertyGroup):
    """What an object's instances have in place of rigid body settings."""

    use: BoolProperty(
        name="Instances",
        description="Simulate this object's instances as bodies",
        options=NOT_ANIMATABLE,
        update=add_world,
    )
    shape: EnumProperty(name="Shape", items=INSTANCE_SHAPES, options=NOT_ANIMATABLE)
    whole: BoolProperty(
        name="Whole Groups",
        description="Make one body of each outermost instance, and not of each mesh that is nested in it",
        options=NOT_ANIMATABLE,
    )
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
    linear_velocity: FloatVectorProperty(
        name="Velocity", description="At the start, along the world's axes", subtype="VELOCITY", options=NOT_ANIMATABLE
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


class PhyscoreObject(PropertyGroup):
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


class PhyscoreScene(PropertyGroup):
    quality: EnumProperty(name="Quality", items=QUALITIES, default="normal", options=NOT_ANIMATABLE)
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
