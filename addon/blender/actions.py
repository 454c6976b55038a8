"""F-curves, reached the same way before and after actions gained slots in Blender 4.4."""

from typing import Any

import bpy
from bpy.types import ID, AnimData, FCurve, Object

SLOTTED = bpy.app.version >= (4, 4)
AS_KEYED = {"action_blend_type": "REPLACE", "action_extrapolation": "HOLD", "action_influence": 1}


def curves_of(player: Any) -> list[FCurve]:
    """The F-curves that an ID's animation data, or an NLA strip, plays from its action."""
    if player is None or player.action is None:
        return []
    if not SLOTTED:
        return list(player.action.fcurves)
    if player.action_slot is None:
        return []
    bags = (strip.channelbag(player.action_slot) for layer in player.action.layers for strip in layer.strips)
    return [curve for bag in bags if bag for curve in bag.fcurves]


def playing_curves(owner: ID) -> list[FCurve]:
    """Of everything keyed or driven on an object or a scene."""
    animation = owner.animation_data
    if animation is None:
        return []
    strips = [strip for track in animation.nla_tracks if not track.mute for strip in track.strips]
    keyed = [curve for player in (animation, *strips) for curve in curves_of(player)]
    return [curve for curve in (*keyed, *animation.drivers) if not curve.mute]


def plays_as_keyed(animation: AnimData) -> bool:
    is_plain = all(getattr(animation, name) == value for name, value in AS_KEYED.items())
    return is_plain and not any(track.is_solo for track in animation.nla_tracks)


def animated_paths(owner: ID) -> set[str]:
    return {curve.data_path for curve in playing_curves(owner)}


def new_curve(owner: ID, path: str, index: int) -> FCurve:
    """Add an F-curve to the action that `owner` plays."""
    action = owner.animation_data.action
    if SLOTTED:
        return action.fcurve_ensure_for_datablock(owner, path, index=index)
    return action.fcurves.new(path, index=index)


def holder_of(curve: FCurve) -> Any:
    """What has it among its `fcurves`."""
    action = curve.id_data
    strips = (strip for layer in action.layers for strip in layer.strips) if SLOTTED else ()
    holders = [bag for strip in strips for bag in strip.channelbags] or [action]
    if len(holders) == 1:
        return holders[0]
    return next(each for each in holders if each.fcurves.find(curve.data_path, index=curve.array_index) == curve)


def set_group(curve: FCurve, name: str) -> None:
    groups = holder_of(curve).groups
    curve.group = groups.get(name) or groups.new(name)


def is_keyed(owner: ID, *prefixes: str) -> bool:
    return any(path.startswith(prefixes) for path in animated_paths(owner))


def has_transform_keys(obj: Object) -> bool:
    return is_keyed(obj, "location", "rotation", "scale", "delta_")
