"""Choosing the scene to import into, and setting up its world."""

import dataclasses
from pathlib import Path

import bpy
import numpy as np
from bpy.types import ID, Context, Object, Scene

import physcore as pc

from ...bake.read.conventions import is_cue, own_settings
from ...common.errors import BakeError, engine_errors, engine_warnings
from . import forces
from .bodies import BodyMaker
from .building import Builder, Settings
from .directing import make_cues
from .glues import key_glues, make_glues
from .joints import JointMaker
from .soft_bodies import make_soft_bodies

MAX_OBJECTS = 100_000
SUBSTEPS = 10  # Blender's in a frame, which its breaking thresholds are counted in
FOLLOWED = ("quality", "break_time", "broad_phase")  # settings that carry over, or that change no result


def import_scene(context: Context, path: str) -> tuple[Scene, list[str]]:
    """Returns warnings too. A file that cannot be read changes nothing."""
    with engine_errors(), engine_warnings() as omissions:
        world = pc.load(path)
    if sum(_object_count(body.shape) for body in world.bodies) + len(world.joints) > MAX_OBJECTS:
        raise BakeError(f"{path} would make over {MAX_OBJECTS:,} objects. Simulate it with the physcore command.")
    builder, before = Builder(world, Path(path).stem), context.scene
    try:
        scene = _build(context, builder)
    except BaseException:
        if context.window:
            context.window.scene = before
        bpy.data.batch_remove(builder.made)
        raise
    return scene, omissions + builder.warnings.lines()


def _build(context: Context, builder: Builder) -> Scene:
    world = builder.world
    match_blender = world.settings.friction_rule == world.settings.restitution_rule == "product"
    objects = (maker := BodyMaker(builder, match_blender)).make_all()
    JointMaker(builder, objects, 1 / (builder.rates[0] * SUBSTEPS)).make_all()
    glues = make_glues(builder, objects)
    make_cues(builder, maker, objects, glues)
    make_soft_bodies(builder, objects)
    forces.make_fields(builder, objects)
    forces.make_areas(builder)

    scene = context.scene
    if not _is_unused(scene, set(builder.made)):
        builder.made.append(scene := bpy.data.scenes.new(builder.objects.name))
        if context.window:
            context.window.scene = scene
    with context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        if scene.rigidbody_world is None:
            bpy.ops.rigidbody.world_add()
        scene.rigidbody_world.collection, scene.rigidbody_world.constraints = builder.bodies, builder.joints
        builder.apply_pending(_give_field)
    _set_up_world(builder, scene, match_blender)
    key_glues(builder, scene, glues)
    scene.collection.children.link(builder.objects)
    scene.frame_set(1)
    return scene


def _object_count(shape: pc.Shape) -> int:
    return 1 + sum(_object_count(part.shape) for part in getattr(shape, "parts", ()))


def _is_unused(scene: Scene, made: set[ID]) -> bool:
    """Whether a new frame rate, gravity and world would disturb nothing."""

    def takes_part(obj: Object) -> bool:
        has_field = obj.field is not None and obj.field.type != "NONE"
        is_rigid = (
            obj.rigid_body or obj.rigid_body_constraint or own_settings(obj).area.use or own_settings(obj).soft.use
        )
        return bool(has_field or is_rigid or is_cue(obj) or obj.animation_data or obj.modifiers)

    is_plain = scene.unit_settings.scale_length == 1 and scene.render.frame_map_old == scene.render.frame_map_new
    has_keys = any(action.users and action not in made for action in bpy.data.actions)  # on a lens or a material too
    has_own = scene.library or scene.animation_data or (scene.rigidbody_world and scene.rigidbody_world.collection)
    return is_plain and not has_own and not has_keys and not any(map(takes_part, scene.objects))


def _give_field(obj: Object) -> None:
    with bpy.context.temp_override(object=obj, active_object=obj):
        bpy.ops.object.forcefield_toggle()


def _set_up_world(builder: Builder, scene: Scene, match_blender: bool) -> None:
    world, last, speeds = builder.world, int(builder.frames[-1]), builder.fps / builder.rates

    def describe() -> Settings:
        return {"gravity": tuple(world.gravity)}

    settings = {
        "render.fps": round(builder.fps),
        "render.fps_base": round(builder.fps) / builder.fps,
        "frame_start": 1,
        "frame_end": last,
        "use_gravity": True,
        "rigidbody_world.point_cache.frame_start": 1,
        "rigidbody_world.point_cache.frame_end": last,
        "rigidbody_world.substeps_per_frame": SUBSTEPS,
        "rigidbody_world.time_scale": float(speeds[0]),
        "physcore.quality": world.settings.quality,
        "physcore.device": world.device,
        "physcore.match_blender": match_blender,
        "physcore.use_range": False,
        "physcore.use_loop": False,
        "physcore.pre_roll": round(world.pre_roll * builder.rates[0]),
    }
    builder.apply(scene, settings | describe(), builder.sample_tracks(world, describe))
    if np.ptp(speeds):
        builder.key(scene, "rigidbody_world.time_scale", builder.frames[1:], speeds)
    followed = (*FOLLOWED, "friction_rule", "restitution_rule") if match_blender else FOLLOWED
    names = [field.name for field in dataclasses.fields(pc.Settings) if field.name not in followed]
    if others := [name for name in names if getattr(world.settings, name) != getattr(pc.Settings(), name)]:
        builder.warnings.add(f"Blender has no place for these settings ({', '.join(others)})", [scene])
