"""Emitters, triggers and blasts as marked objects."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import bpy
import numpy as np
from bpy.types import Collection, Object

import physcore as pc

from ...bake.read.conventions import AREA_LAYER
from .bodies import COLLECTIONS, BodyMaker
from .building import Builder, Settings, blender_damping, pose, under
from .forces import AREA_SHAPES, EVERY_LAYER, MASKED

HELPER = {"display_type": "WIRE", "hide_render": True}
CARRIED = ("density", "friction", "restitution", "rolling_resistance", "linear_damping", "angular_damping")
SAME = ("rate", "normal_speed", "spread", "speed_variation", "spin_variation", "random_rotation", "size_variation")


def make_cues(
    builder: Builder, maker: BodyMaker, objects: Mapping[pc.Body, Object], glues: Mapping[pc.Glue, Collection]
) -> None:
    def make(cue: Any, shape: pc.Shape | None, settings_of: Any, more: Settings) -> Object:
        name, describe = cue.name or f"{type(cue).__name__} {cue.index}", partial(settings_of, cue, builder)
        mesh = builder.new_mesh(name, *shape.surface()) if shape else None
        settings = describe() | HELPER | {"parent": objects.get(cue.body)} | more
        obj = builder.new_object(name, mesh, settings, builder.sample_tracks(cue, describe))
        builder.warn(obj, {MASKED: getattr(cue, "mask", EVERY_LAYER) & EVERY_LAYER not in (EVERY_LAYER, AREA_LAYER)})
        return obj

    world = builder.world
    for emitter in (each for each in world.emitters if not each.is_removed):
        builder.made.append(kit := bpy.data.collections.new(f"{emitter.name or 'Emitter'} Pieces"))
        fitted = [maker.mesh_of(shape, kit.name) for shape in emitter.shapes]
        for number, (mesh, _) in enumerate(fitted):
            builder.made.append(piece := bpy.data.objects.new(f"{kit.name} {number:03}", mesh))
            kit.objects.link(piece)
        kinds = {kind for _, kind in fitted}
        own = {"collection": kit, "shape": kinds.pop() if len(kinds) == 1 else "AUTO"}
        own |= {"glued": glues.get(emitter.glues[0])} if len(emitter.glues) == 1 else {}
        obj = make(emitter, emitter.region, _emitter_settings, under("physcore.emitter", own))
        lost = sorted(emitter.properties.keys() - {*CARRIED, "layers", "mask"})
        builder.warn(obj, {"These emit from the cracks of every glue": 1 < len(emitter.glues) < len(glues)})
        builder.warn(obj, {f"Emitters have no place for these settings ({', '.join(lost)})": lost})
    for trigger in (each for each in world.triggers if not each.is_removed):
        make(trigger, trigger.shape, _trigger_settings, {})
    for blast in (each for each in world.blasts if each.enabled and not each.has_fired):
        make(blast, None, _blast_settings, {})


def _emitter_settings(emitter: pc.Emitter, builder: Builder) -> Settings:
    given, left = emitter.properties, emitter.limit - len(emitter.bodies)
    shared = given.get("layers", 1) & given.get("mask", EVERY_LAYER)
    own = {name: getattr(emitter, name) for name in SAME} | {name: given[name] for name in CARRIED if name in given}
    own |= {name: blender_damping(given.get(name, 0)) for name in ("linear_damping", "angular_damping")}
    source = "ORIGIN" if emitter.region is None else "SURFACE" if emitter.on_surface else "VOLUME"
    own |= {
        "use": True,
        "rate": emitter.rate * emitter.enabled,
        "source": "CRACKS" if emitter.glues else source,
        "use_lifetime": emitter.lifetime < math.inf,
        "lifetime": float(emitter.lifetime * builder.rates[0]) if emitter.lifetime < math.inf else 50.0,
        "use_count": left < math.inf,
        "count": int(np.clip(left, 0, 2**31 - 1)) if left < math.inf else 100,
        "linear_velocity": tuple(np.sign(emitter.scale) * emitter.linear_velocity),
        "angular_velocity": tuple(emitter.angular_velocity),
        "seed": emitter.seed % 2**31,
        "collision_collections": tuple(bool(shared >> i & 1) for i in range(COLLECTIONS)),
    }
    return pose(emitter.position, emitter.rotation) | {"scale": tuple(emitter.scale)} | under("physcore.emitter", own)


def _trigger_settings(trigger: pc.Trigger, builder: Builder) -> Settings:
    own = {name: getattr(trigger, name) for name in ("enabled", "releases", "breaks_glue")}
    own |= {name: float(getattr(trigger, name) * builder.rates[0]) for name in ("delay", "spread")}
    own |= {"use": True, "shape": AREA_SHAPES.get(type(trigger.shape), "CONVEX_HULL"), "seed": trigger.seed % 2**31}
    return pose(trigger.position, trigger.rotation) | {"scale": tuple(trigger.scale)} | under("physcore.trigger", own)


def _blast_settings(blast: pc.Blast, builder: Builder) -> Settings:
    own = {name: getattr(blast, name) for name in ("per_mass", "radius", "falloff")}
    frame = np.clip(builder.frames_at(blast.time), 1, builder.frames[-1])
    own |= {"use": True, "strength": blast.impulse, "frame": round(float(frame))}
    return {"location": tuple(blast.position)} | under("physcore.blast", own)
