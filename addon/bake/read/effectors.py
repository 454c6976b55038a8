"""Which force fields act: those of objects, and those that particles carry."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from bpy.types import Collection, Context, LayerCollection, Object

from ...blender.actions import is_keyed
from ...blender.marks import original_of
from .members import by_name


class Effector(NamedTuple):
    obj: Object
    settings: Any
    particles: int | None = None  # the index of the particle system that carries it


def find_effectors(context: Context) -> list[Effector]:
    """As in Blender, none acts that is disabled in viewports or excluded from the view layer."""
    collection = original_of(context.scene.rigidbody_world.effector_weights.collection)
    holders = set(_in_collection(collection) if collection else _in_layer(context.view_layer.layer_collection))
    found = []
    for obj in by_name(obj for obj in holders if obj.field or obj.particle_systems):
        if obj.hide_viewport and not is_keyed(obj, "hide_viewport"):
            continue
        found.append(Effector(obj, obj.field))
        shown = [
            each.particle_system for each in obj.modifiers if each.type == "PARTICLE_SYSTEM" and each.show_viewport
        ]
        for index, system in enumerate(obj.particle_systems):
            fields = (system.settings.force_field_1, system.settings.force_field_2) if system in shown else ()
            found += [Effector(obj, settings, index) for settings in fields]
    return [each for each in found if each.settings and _moves_bodies(each)]


def _moves_bodies(effector: Effector) -> bool:
    settings = effector.settings
    if settings.shape == "POINTS" and effector.particles is None and effector.obj.type == "EMPTY":
        return False
    needs = {"TEXTURE": settings.texture, "FLUID_FLOW": settings.source_object, "NONE": None, "BOID": None}
    return needs.get(settings.type, True) is not None


def _in_layer(layer: LayerCollection) -> Iterator[Object]:
    if not layer.collection.hide_viewport:
        yield from () if layer.exclude else layer.collection.objects
        for child in layer.children:
            yield from _in_layer(child)


def _in_collection(collection: Collection) -> Iterator[Object]:
    if not collection.hide_viewport:
        yield from collection.objects
        for child in collection.children:
            yield from _in_collection(child)
