"""Settings for directing a shot that can have no effect."""

from bpy.types import Object, Scene

from .conventions import follows, own_settings
from .cues import marked
from .glues import glued_collections, glues_under
from .instance_tree import instancers
from .members import world_objects


def idle_cues(scene: Scene, frames: range) -> dict[str, list[Object]]:
    """The objects, by the cause."""
    bodies = [obj for obj in world_objects(scene) if obj.rigid_body.type == "ACTIVE"]
    movers, triggers, blasts = [*bodies, *instancers(scene)], marked(scene, "trigger"), marked(scene, "blast")
    held = [obj for obj in movers if own_settings(obj).held]
    is_released = blasts or any(own_settings(obj).trigger.releases for obj in triggers)
    waits = any(own_settings(obj).use_release_frame or obj.rigid_body.use_start_deactivated for obj in bodies)
    has_work = held or waits or instancers(scene) or glued_collections(scene)
    shedding = [obj for obj in marked(scene, "emitter") if own_settings(obj).emitter.source == "CRACKS"]
    return {
        "Waiting for a Trigger, but none releases anything (add one)": [] if is_released else held,
        "Triggers do nothing, as nothing waits or is glued (tick Wait for Trigger on bodies)": (
            [] if has_work else triggers
        ),
        "Nothing to emit from, as their Glue is no glued collection (choose one)": [
            obj for obj in shedding if not glues_under(own_settings(obj).emitter.glued, glued_collections(scene))
        ],
        "Blasts do nothing, as their Frame is outside the bake": [
            obj for obj in blasts if own_settings(obj).blast.frame not in frames[:-1]
        ],
        "Their Guide does nothing, as Follow is 0 (raise it)": [
            obj for obj in movers if own_settings(obj).guide and not follows(obj)
        ],
    }
