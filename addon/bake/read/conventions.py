"""How a scene's numbers are to be understood."""

import math
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, PoseBone, Scene

from ...blender import marks
from ...blender.actions import animated_paths

EARTH_GRAVITY = 9.81  # m/s²
FULL_DAMPING = 1e4  # 1/s; stands in for the infinite rate of a damping of 1
# Layers past Blender's 20 collision collections.
FIELD_LAYER, AREA_LAYER = 1 << 20, 1 << 21
WORN_LAYER, WEARER_LAYER = 1 << 22, 1 << 23  # of a soft body, and of a character that is no ragdoll and wears it


def own_settings(owner: Object | Scene) -> Any:
    """Physcore's settings, to read. Merely asking an owner for them would add a property to the file."""
    if owner.is_property_set("physcore"):
        return owner.physcore
    session = bpy.context.window_manager.physcore
    return session.scene_defaults if isinstance(owner, Scene) else session.object_defaults


class BoneSettings:
    """A bone's, to read. They lie on the bone itself, since Blender cannot key a group of settings there."""

    PREFIX = "physcore_"

    def __init__(self, bone: PoseBone) -> None:
        self._bone = bone

    def __getattr__(self, name: str) -> Any:
        return getattr(self._bone, self.PREFIX + name)


def follows(obj: Object) -> bool:
    """Whether its Follow is above 0 on any frame."""
    return own_settings(obj).follow > 0 or "physcore.follow" in animated_paths(obj)


def is_cue(obj: Object) -> bool:
    """Whether it is an emitter, a trigger or a blast."""
    own = own_settings(obj)
    return own.emitter.use or own.trigger.use or own.blast.use


def is_marked(obj: Object) -> bool:
    """Whether Physcore's own settings give it a part, with no rigid body."""
    own = own_settings(obj)
    return own.area.use or own.instances.use or own.soft.use or own.ragdoll.use or is_cue(obj)


def can_instance(obj: Object) -> bool:
    has_nodes = any(modifier.type == "NODES" for modifier in obj.modifiers)
    return has_nodes or obj.instance_type == "COLLECTION" or marks.INSTANCER in obj


@dataclass(frozen=True)
class Conventions:
    match_blender: bool
    unit: float  # metres in a Blender unit
    fps: float  # of playback

    @classmethod
    def of(cls, scene: Scene) -> "Conventions":
        match_blender, units = own_settings(scene).match_blender, scene.unit_settings
        unit = 1.0 if match_blender or units.system == "NONE" else units.scale_length
        return cls(match_blender, unit, scene.render.fps / scene.render.fps_base)


def damping_rate(lost_per_second: float) -> float:
    """The rate k in 1/s, from Blender's damping d: exp(-k) = 1 - d."""
    return -math.log1p(-lost_per_second) if lost_per_second < 1 else FULL_DAMPING


def gravity_unit(scene: Scene, unit: float) -> float:
    """Blender leaves 9.81 as it is when the unit scale changes. Some artists correct that, and most do not."""
    strength = scene.gravity.length or EARTH_GRAVITY
    return min((1.0, unit), key=lambda factor: abs(np.log(strength * factor / EARTH_GRAVITY)))
