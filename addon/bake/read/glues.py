"""Collections that are marked as glued."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from bpy.types import Collection, Depsgraph, Object, Scene

import physcore as pc

from .channels import Channel, Values
from .conventions import own_settings
from .members import GROUPS_KEY, PIECE_KEY
from .warnings import Warnings

MEGAPASCAL = 1e6
WEAKEST = 1e-3  # Pa


def is_glued(collection: Collection) -> bool:
    """Merely asking a collection for its settings would add a property to the file."""
    return collection.is_property_set("physcore") and collection.physcore.glue.use


def factor_of(collection: Collection, scene: Scene) -> Any:
    """The scene's entry for it, if it has one. A collection cannot hold keys itself."""
    return next((each for each in own_settings(scene).glue_factors if each.collection == collection), None)


def glued_collections(scene: Scene) -> list[Collection]:
    """The smaller first, so that one inside another keeps its own strength."""
    world = scene.rigidbody_world.collection
    found = {*scene.collection.children_recursive, *((world, *world.children_recursive) if world else ())}
    return sorted(filter(is_glued, found), key=lambda each: (len(each.all_objects), each.name_full))


def glues_under(chosen: Collection | None, glued: Iterable[Collection]) -> list[Collection]:
    """Those of the glued collections that are it or within it. None stands for them all."""
    return [each for each in glued if chosen in (None, each) or each in chosen.children_recursive]


def _groups(owners: list[Object]) -> np.ndarray | None:
    """The numbers of one fractured object have nothing to do with those of another."""
    given = [list(obj.get(GROUPS_KEY, ())) for obj in owners]
    if not (levels := max(map(len, given))):
        return None
    groups, numbers = -1 - np.arange(len(owners))[:, None].repeat(levels, axis=1), dict[tuple, int]()
    for row, obj, own in zip(groups, owners, given, strict=True):
        row[: len(own)] = [numbers.setdefault((obj.get(PIECE_KEY), group), len(numbers)) for group in own]
    return groups


class GlueReader:
    obj = None

    def __init__(self, collection: Collection, scene: Scene, unit: float) -> None:
        self.collection, self._scene, self._unit = collection, scene, unit
        self.channel = Channel(self._values, {scene: ("physcore.glue_factors",)})

    def add(
        self,
        world: pc.World,
        simulated: Mapping[Object, list[int]],
        passives: list[pc.Body],
        bonded: list[np.ndarray],
        warnings: Warnings,
    ) -> pc.Glue | None:
        """`simulated` has the rows of each object, or of its instances. Each glue adds its bonds to `bonded`."""
        collection, settings = self.collection, self.collection.physcore.glue
        owners = {row: obj for obj in collection.all_objects for row in simulated.get(obj, ())}
        rows = list(owners)
        if not rows:
            warnings.add("Glue does nothing, as there is no Active body in", [collection])
            return None
        anchors = [body for body in passives if body.vertex_keys is None] if settings.to_passive else []
        strength, gap = self.channel.samples[0]["strength"], settings.gap * self._unit or None
        keywords = {"anchors": anchors, "gap": gap, "name": collection.name_full, "groups": _groups([*owners.values()])}
        if settings.preset == "CUSTOM":
            glue = pc.Glue(world.bodies[rows], ductility=settings.ductility, reinforced=settings.reinforced, **keywords)
        else:
            glue = pc.Glue(world.bodies[rows], settings.preset.lower(), **keywords)
        glue.strength = strength
        world.add_glue(glue)
        bonded.append(glue.bonds[["body_a", "body_b"]])
        ends = np.concatenate([(bonds["body_a"], bonds["body_b"]) for bonds in bonded], axis=1)
        held = ends[:, np.isin(ends, rows).any(axis=0)]
        if not held.size:
            warnings.add("Glue finds nothing that touches (raise its Gap)", [collection])
        elif settings.to_passive and not np.isin(held, [body.index for body in anchors]).any():
            warnings.add("Glue finds no Passive body that touches (raise its Gap)", [collection])
        return glue

    def time_release(self, world: pc.World, glue: pc.Glue, frames: range, times: np.ndarray) -> None:
        settings = self.collection.physcore.glue
        if not settings.use_release_frame or settings.release_frame >= frames[-1]:
            return
        if settings.release_frame <= frames[0]:
            glue.enabled = False
        else:
            world.animate(glue, "enabled", [0, times[settings.release_frame - frames[0]]], [True, False])

    def _values(self, depsgraph: Depsgraph) -> Values:
        settings = self.collection.physcore.glue
        strength = pc.Glue.PRESETS.get(settings.preset.lower(), settings.strength * MEGAPASCAL)
        keyed = factor_of(self.collection, self._scene)
        return {"strength": float(max(strength * keyed.factor, WEAKEST) if keyed else strength)}
