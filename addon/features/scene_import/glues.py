"""Glue as marked collections."""

from collections.abc import Mapping
from functools import partial

import bpy
import numpy as np
from bpy.types import Collection, Object, Scene

import physcore as pc

from ...bake.read.glues import MEGAPASCAL
from ...bake.read.members import GROUPS_KEY
from .building import Builder, Settings

STRONGEST = 1e9  # MPa


def make_glues(builder: Builder, objects: Mapping[pc.Body, Object]) -> dict[pc.Glue, Collection]:
    world, made = builder.world, dict[pc.Glue, Collection]()
    for glue in (each for each in world.glues if each.enabled):
        builder.made.append(collection := bpy.data.collections.new(glue.name or f"Glue {glue.index}"))
        builder.objects.children.link(made.setdefault(glue, collection))
        for body, groups in (each for each in zip(glue.bodies, glue.groups, strict=True) if each[0] in objects):
            collection.objects.link(objects[body])
            if len(groups):
                objects[body][GROUPS_KEY] = groups.tolist()
        settings = collection.physcore.glue
        settings.use, settings.gap, settings.preset = True, glue.gap or 0, _preset(glue).upper()
        settings.strength = min(glue.strength / MEGAPASCAL, STRONGEST)
        settings.ductility, settings.reinforced = glue.ductility, glue.reinforced
        holders = np.count_nonzero(glue.bodies.kinds == "static") + len(glue.anchors)
        settings.to_passive = bool(holders)
        losses = {
            "Glue bonds all that touches, broken before or not": glue.bonds["is_broken"].any(),
            "Glue bonds to every Passive body that it touches": 0 < holders < np.sum(world.bodies.kinds == "static"),
            "Keys that switch glue on or off are dropped": "enabled" in builder.keyed(glue),
        }
        builder.warn(collection, losses)
    return made


def _preset(glue: pc.Glue) -> str:
    def traits(each: pc.Glue) -> tuple[float, float, bool]:
        return each.strength, each.ductility, each.reinforced

    return next((name for name in pc.Glue.PRESETS if traits(pc.Glue(glue.bodies[:1], name)) == traits(glue)), "custom")


def key_glues(builder: Builder, scene: Scene, glues: Mapping[pc.Glue, Collection]) -> None:
    for glue, collection in glues.items():
        if "strength" in builder.keyed(glue):
            entry, start = scene.physcore.glue_factors.add(), collection.physcore.glue.strength * MEGAPASCAL
            entry.collection, describe = collection, partial(_factor, entry.path_from_id("factor"), glue, start)
            builder.apply(scene, describe(), builder.sample_tracks(glue, describe))


def _factor(path: str, glue: pc.Glue, start: float) -> Settings:
    return {path: min(glue.strength / start, STRONGEST)}
