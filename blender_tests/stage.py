"""Building scenes as an artist would, and looking at what they do."""

import bpy
import numpy as np

from physcore_blender.bake import baking
from physcore_blender.blender.actions import curves_of

G = 9.81


def assign(owner, **values):
    for name, value in values.items():
        setattr(owner, name, value)
    return owner


def body(name, location=(0, 0, 0), primitive="cube", type="ACTIVE", **settings):
    """One of Blender's primitives, 2 m across, as an undamped rigid body."""
    getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(location=location)
    bpy.ops.rigidbody.object_add(type=type)
    assign(bpy.context.object.rigid_body, **{"linear_damping": 0, "angular_damping": 0, **settings})
    return assign(bpy.context.object, name=name)


def floor(**settings):
    return assign(body("Floor", primitive="plane", type="PASSIVE", **settings), scale=(20, 20, 1))


def empty(name, **values):
    bpy.ops.object.empty_add()
    return assign(bpy.context.object, name=name, **values)


def joint(one, other, location=(0, 0, 0), type="POINT", name="Joint", **settings):
    holder = empty(name, location=location)
    bpy.ops.rigidbody.constraint_add(type=type)
    assign(holder.rigid_body_constraint, object1=one, object2=other, **settings)
    return holder


def field(type="WIND", shape=None, primitive=None, **settings):
    """On an empty, or on a coarse one of Blender's primitives."""
    if primitive:
        getattr(bpy.ops.mesh, f"primitive_{primitive}_add")(**{"vertices": 5} if primitive == "cone" else {})
        bpy.ops.object.forcefield_toggle()
        bpy.context.object.field.type = type
    else:
        bpy.ops.object.effector_add(type=type)
    assign(bpy.context.object.field, **({"shape": shape} if shape else {}) | settings)
    return bpy.context.object


def select(*objects):
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in objects)


def glued(*objects, **settings):
    """A new collection of them."""
    select(*objects)
    before = set(bpy.data.collections)
    assert bpy.ops.physcore.glue() == {"FINISHED"}
    [collection] = set(bpy.data.collections) - before
    assign(collection.physcore.glue, **settings)
    return collection


def key(obj, path, values):
    """Linear keys from {frame: value}."""
    parent, _, name = path.rpartition(".")
    for frame, value in values.items():
        setattr(obj.path_resolve(parent) if parent else obj, name, value)
        obj.keyframe_insert(path, frame=frame)
    for curve in curves_of(obj.animation_data):
        if curve.data_path == path:
            for point in curve.keyframe_points:
                point.interpolation = "LINEAR"


def drive(obj, path, index, expression):
    curve = obj.driver_add(path, index)
    curve.driver.expression = expression
    return curve


def push_to_nla(obj):
    animation = obj.animation_data
    track = animation.nla_tracks.new()
    track.strips.new("Strip", 1, animation.action)
    animation.action = None
    return track


def bake():
    assert bpy.ops.physcore.bake() == {"FINISHED"}


def clear():
    assert bpy.ops.physcore.clear() == {"FINISHED"}


def assert_undoes(operator, **options):
    """Every reference into the file goes stale. It ends as the operator leaves it."""
    bpy.ops.ed.undo_push()
    before = describe_file()
    assert operator("EXEC_DEFAULT", True, **options) == {"FINISHED"}
    after = describe_file()
    assert after != before
    bpy.ops.ed.undo()
    assert describe_file() == before
    bpy.ops.ed.redo()
    assert describe_file().keys() == after.keys()


def shown_vertices(obj, frame):
    """In the world."""
    bpy.context.scene.frame_set(frame)
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([shown.matrix_world @ vertex.co for vertex in shown.to_mesh().vertices])


def read():
    return baking.read(bpy.context)


def matrix(obj, frame):
    bpy.context.scene.frame_set(frame)
    return np.array(obj.matrix_world)


def playback(obj):
    """The object's world matrix on each frame."""
    return np.array([matrix(obj, frame) for frame in range(1, bpy.context.scene.frame_end + 1)])


def both_ways(obj):
    """Its matrices from Blender's solver, and then from a bake."""
    scene = bpy.context.scene
    scene.physcore.match_blender = True
    native = playback(obj)
    scene.frame_set(1)
    bake()
    return native, playback(obj)


def assert_alike(obj, tolerance=0.05):
    native, baked = both_ways(obj)
    moved = np.abs(native - native[0]).max()
    assert moved > 0.05
    assert np.abs(baked - native).max() < tolerance * moved


def lowest_point(obj):
    """The height of the object's lowest visible vertex on the last frame."""
    to_world = matrix(obj, bpy.context.scene.frame_end)
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return min(to_world[2] @ (*vertex.co, 1) for vertex in mesh.vertices)


def settings_of(owner):
    """Every editable property of a Blender struct, in a form that compares by value."""
    if owner is None:
        return None
    values = {}
    for prop in owner.bl_rna.properties:
        if prop.is_readonly or prop.type == "COLLECTION":
            continue
        value = getattr(owner, prop.identifier)
        if prop.type == "POINTER":
            value = getattr(value, "name", None) or getattr(value, "identifier", None)
        values[prop.identifier] = np.array(value).tolist() if getattr(prop, "is_array", False) else value
    return values


def describe_curve(curve):
    return [settings_of(part) for part in (curve, *curve.keyframe_points, *curve.modifiers)]


def describe_bones(obj):
    bones = {}
    for bone in obj.pose.bones if obj.pose else ():
        settings = {name: value for name, value in settings_of(bone).items() if not name.startswith("matrix")}
        bones[bone.name] = [settings, *map(settings_of, bone.constraints)]
    return bones


def describe_file():
    """All that a bake might disturb. It knows nothing of the add-on's own list of what it changes."""
    scene = bpy.context.scene
    description = {
        "frame": (scene.frame_current, scene.frame_subframe),
        "world": settings_of(scene.rigidbody_world),
        "scene properties": sorted(scene.keys()),
        "actions": {action.name: action.users for action in bpy.data.actions},
    }
    for obj in bpy.data.objects:
        animation = obj.animation_data
        curves = [*curves_of(animation), *animation.drivers] if animation else []
        settings = settings_of(obj)
        for derived in ("matrix_world", "matrix_local", "dimensions"):
            del settings[derived]
        description[obj.name] = {
            "object": settings,
            "properties": sorted(obj.keys()),
            "rigid body": settings_of(obj.rigid_body),
            "constraints": [settings_of(constraint) for constraint in obj.constraints],
            "bones": describe_bones(obj),
            "animation": settings_of(animation),
            "curves": [describe_curve(curve) for curve in curves],
        }
    return description
