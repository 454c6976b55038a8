"""Soft bodies as marked meshes."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from bpy.types import Object

import physcore as pc

from ...bake.read.soft_bodies import KEYABLE, as_settings
from .bodies import COLLECTIONS
from .building import Builder, Settings, under

PINS = "Pins"


def make_soft_bodies(builder: Builder, objects: Mapping[pc.Body, Object]) -> None:
    for soft in (each for each in builder.world.soft_bodies if each.enabled):
        name, shared = soft.name or f"Soft Body {soft.index}", soft.layers & soft.mask
        holders = {body and objects.get(body) for body in soft.holders}
        settings = {
            "use": True,
            "thickness": soft.thickness,
            "pin_group": PINS if len(soft.pins) else "",
            "pin_to": next(iter(holders)) if len(holders) == 1 else None,
            "collision_collections": tuple(bool(shared >> i & 1) for i in range(COLLECTIONS)),
        }
        velocity = {"physcore.linear_velocity": tuple((soft.masses @ soft.velocities / soft.mass).tolist())}
        obj = builder.new_object(
            name,
            builder.new_mesh(name, soft.rest_vertices, soft.triangles),
            under("physcore.soft", settings) | velocity | _describe(soft),
            builder.sample_tracks(soft, partial(_describe, soft)),
        )
        if len(soft.pins):
            obj.vertex_groups.new(name=PINS).add(soft.pins.tolist(), 1, "REPLACE")
        losses = {
            "Soft bodies start in their shape at rest": not np.allclose(soft.vertices, soft.rest_vertices),
            "Pins with keys, or on several holders, are fixed in the world": len(holders) > 1 or soft.pin_keys,
            "A gravity scale is left out": soft.gravity_scale != 1,
        }
        builder.warn(obj, losses)


def _describe(soft: pc.SoftBody) -> Settings:
    names = *KEYABLE, "volume", "bending_length", "tear_stretch", "max_stretch", "self_collision"
    return under("physcore.soft", as_settings({name: getattr(soft, name) for name in names}, 1.0))
