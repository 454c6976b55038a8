"""Glue as marked collections."""

from collections.abc import Mapping

import bpy
import numpy as np
from bpy.types import Object

import physcore as pc

from ...bake.read.glues import MEGAPASCAL
from .building import Builder

STRONGEST = 1e9  # MPa


def make_glues(builder: Builder, objects: Mapping[pc.Body, Object]) -> None:
    world = builder.world
    for glue in (each for each in world.glues if each.enabled):
        builder.made.append(collection := bpy.data.collections.new(glue.name or f"Glue {glue.index}"))
        builder.objects.children.link(collection)
        for body in (each for each in glue.bodies if each in objects):
            collection.objects.link(objects[body])
        settings, presets = collection.physcore.glue, {value: name for name, value in pc.Glue.PRESETS.items()}
        settings.use, settings.gap = True, glue.gap or 0
        settings.preset = presets.get(glue.strength, "custom").upper()
        settings.strength = min(glue.strength / MEGAPASCAL, STRONGEST)
        holders = np.count_nonzero(glue.bodies.kinds == "static") + len(glue.anchors)
        settings.to_passive = bool(holders)
        losses = {
            "Glue bonds all that touches, broken before or not": glue.bonds["is_broken"].any(),
            "Glue bonds to every Passive body that it touches": 0 < holders < np.sum(world.bodies.kinds == "static"),
            "Keys on glue are dropped": any(track.target is glue for track in world.tracks),
        }
        builder.warn(collection, losses)
