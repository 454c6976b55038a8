"""Objects that steer a simulation, and that artists often hide."""

from bpy.types import Object, Scene

from .conventions import is_cue, own_settings
from .members import world_objects


def helper_objects(scene: Scene) -> list[Object]:
    found = []
    for obj in {*scene.objects, *world_objects(scene)}:
        own = own_settings(obj)
        found += [obj] * (is_cue(obj) or own.area.use) + [own.guide] * bool(own.guide)
        if own.ragdoll.use and obj.pose:
            found += [obj, *filter(None, (bone.physcore_pin for bone in obj.pose.bones))]
        found += own.emitter.collection.all_objects if own.emitter.use and own.emitter.collection else ()
    return list(dict.fromkeys(found))
