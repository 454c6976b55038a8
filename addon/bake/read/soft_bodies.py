"""Meshes that are marked as soft bodies."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Mesh, Modifier, Object, Scene

import physcore as pc

from ...blender import marks
from ...common.errors import BakeError
from ..soft_object import Faces, SoftObject
from .bone_pins import HoldFinder, bones_of, follow_keys, pin_to_bones, wearer_of
from .channels import Channel, Values, may_move
from .conventions import AREA_LAYER, FIELD_LAYER, WEARER_LAYER, WORN_LAYER, own_settings
from .members import by_name, collection_bits, rigid_ancestors
from .meshes import DEFORMING, INERT, arrays
from .poses import world_matrix
from .warnings import Warnings

MAX_POINTS = 100_000_000  # vertices times frames, of one object; 1.2 GB
MIN_PIN_WEIGHT = 0.5  # the least weight
MAX_WARP = 0.5  # thicknesses
SUBDIVIDING = {"SUBSURF", "MULTIRES"}
NATIVE = {"CLOTH", "SOFT_BODY"}
KEYABLE = ("mass", "stiffness", "bending", "damping", "air_resistance", "friction", "pressure")
OPTIONAL = ("volume", "surface_density", "bending_length", "tear_stretch")  # None unless its `use_` is ticked
UNRENDERED = "Soft bodies will not move in a render, until their modifiers are the same there as in the viewport"


def soft_objects(scene: Scene) -> list[Object]:
    meshes = (obj for obj in scene.objects if obj.type == "MESH" and marks.OUTPUT not in obj)
    return by_name(obj for obj in meshes if own_settings(obj).soft.use and not marks.is_locked(obj))


def own_modifiers(obj: Object) -> list[Modifier]:
    """Without a bake's."""
    return [each for each in obj.modifiers if not marks.read(getattr(each, "node_group", None), marks.PART)]


def source_end(obj: Object) -> int:
    """How many of its own modifiers come before the simulation."""
    modifiers, is_final = own_modifiers(obj), own_settings(obj).soft.source == "FINAL"
    others = (i for i, each in enumerate(modifiers) if each.type not in DEFORMING | INERT and not is_final)
    return next(others, len(modifiers))


def later_modifiers(scene: Scene) -> list[Modifier]:
    """Python is shown no mesh from the middle of a stack, so these must be muted while the scene is read."""
    editable = (obj for obj in soft_objects(scene) if obj.library is None)
    return [each for obj in editable for each in own_modifiers(obj)[source_end(obj) :] if each.show_viewport]


class SoftReader:
    def __init__(self, obj: Object, depsgraph: Depsgraph, unit: float, frames: int, warnings: Warnings) -> None:
        self.obj, self._unit, self._settings = obj, unit, own_settings(obj).soft
        _check(obj)
        if not obj.evaluated_get(depsgraph).is_evaluated:
            warnings.add("Soft bodies in a disabled or excluded collection ignore their keys and modifiers", [obj])
        mesh = self._mesh(depsgraph)
        self._triangles, self._start = arrays(mesh).triangles, self._vertices(depsgraph)
        one, two, three = self._start[self._triangles.T]
        self._area = float(np.linalg.norm(np.cross(two - one, three - one), axis=1).sum() / 2)
        self.faces = Faces.of(mesh)
        if not len(self._triangles):
            raise BakeError(f"'{obj.name}' is a soft body with no faces. Give it some, or untick Soft Body.")
        if len(self._start) * frames > MAX_POINTS:
            raise BakeError(
                f"'{obj.name}' has {len(self._start):,} vertices over {frames:,} frames, and the limit is "
                f"{MAX_POINTS:,} of both together. Give it a simpler mesh, or bake fewer frames."
            )
        if any(map(_differs_in_render, own_modifiers(obj)[: source_end(obj)])):
            warnings.add(UNRENDERED, [obj])
        self.pins, self.wearer = self._find_pins(mesh, warnings), wearer_of(obj)
        self._bones = bones_of(obj, mesh, self.pins)
        self._holder = self._settings.pin_to or _rigid_parent(obj)
        is_shaped = obj.data.shape_keys or source_end(obj)
        self.may_change = bool(len(self.pins) and not self._holder and (may_move(obj) or is_shaped))
        self._is_flattened = not np.linalg.det(world_matrix(obj, depsgraph)[:3, :3])
        self._pin_keys: list[np.ndarray] = []
        self.channel = Channel(self._values, {obj: ("physcore.soft.",)})

    def sample(self, depsgraph: Depsgraph) -> None:
        vertices = self._vertices(depsgraph)
        if len(vertices) != len(self._start):
            raise BakeError(f"'{self.obj.name}' is a soft body whose number of vertices changes. Keep it the same.")
        self._pin_keys.append(vertices[self.pins])

    def soft_body(self, **keywords: Any) -> pc.SoftBody:
        """Of its shape and material. The channel must have been sampled."""
        values = self.channel.samples[0]
        soft = pc.SoftBody(
            self._start,
            self._triangles,
            thickness=self._settings.thickness * self._unit or None,
            name=self.obj.name_full,
            **{name: value for name, value in values.items() if name not in ("pressure", "volume")},
            **keywords,
        )
        if self._is_flattened:
            raise BakeError(f"'{self.obj.name}' is a soft body with a scale of 0, so it cannot bend. Apply its scale.")
        if not soft.is_closed and any(each["pressure"] or each["volume"] for each in self.channel.samples):
            raise BakeError(
                f"'{self.obj.name}' is not a closed mesh, so it can hold no Pressure and keep no Volume. Find its "
                "holes with Select > Select All by Trait > Non Manifold, or choose another preset."
            )
        soft.pressure, soft.volume = values["pressure"], values["volume"]
        return soft

    def add(
        self, world: pc.World, bodies: Mapping[Object, pc.Body], find_hold: HoldFinder | None, times: np.ndarray
    ) -> pc.SoftBody:
        """`find_hold` is its wearer's, if that has limbs."""
        settings, collections = self._settings, collection_bits(self._settings)
        soft = self.soft_body(
            linear_velocity=np.multiply(own_settings(self.obj).linear_velocity, self._unit),
            layers=collections | AREA_LAYER | FIELD_LAYER | (WORN_LAYER if find_hold else 0),
            mask=collections | (WEARER_LAYER if find_hold else 0),
        )
        world.add_soft_body(soft)
        holder, keys = self._holder, np.array(self._pin_keys or [self._start[self.pins]])
        if holder and len(self.pins):
            if holder not in bodies:
                raise BakeError(
                    f"'{self.obj.name}' is pinned to '{holder.name}', which is no rigid body in this scene's "
                    "world. Make it one, or clear Pin To."
                )
            soft.pin(self.pins, bodies[holder])
        if find_hold and not (holder and (settings.pin_to or holder != _rigid_parent(self.wearer))):
            pin_to_bones(soft, self.pins, self._bones, find_hold, times, None if holder else keys)
        elif not holder:
            follow_keys(soft, self.pins, times, keys)
        return soft

    def soft_object(self, soft: pc.SoftBody) -> SoftObject:
        """Folds lie a thickness apart, so a flatter face is clear however it is split. Subdivision needs quads."""
        place = source_end(self.obj)
        is_subdivided = any(each.type in SUBDIVIDING for each in own_modifiers(self.obj)[place:])
        max_warp = MAX_WARP * soft.thickness / self._unit if soft.self_collision and not is_subdivided else np.inf
        return SoftObject(self.obj, self.faces, self._triangles, max_warp, place)

    def _mesh(self, depsgraph: Depsgraph) -> Mesh:
        is_within_reach = not any(each.show_viewport for each in own_modifiers(self.obj)[source_end(self.obj) :])
        return self.obj.evaluated_get(depsgraph).data if is_within_reach else self.obj.data

    def _vertices(self, depsgraph: Depsgraph) -> np.ndarray:
        matrix = world_matrix(self.obj, depsgraph)
        return (arrays(self._mesh(depsgraph)).vertices @ matrix[:3, :3].T + matrix[:3, 3]) * self._unit

    def _find_pins(self, mesh: Mesh, warnings: Warnings) -> np.ndarray:
        name, pins = self._settings.pin_group, []
        if name and (group := self.obj.vertex_groups.get(name)):
            index = group.index
            pins = [
                v.index for v in mesh.vertices if any(g.group == index and g.weight >= MIN_PIN_WEIGHT for g in v.groups)
            ]
        if name and not pins:
            warnings.add(
                "Nothing is pinned, as the group of Pins is missing or has no weight of 0.5 or more", [self.obj]
            )
        return np.array(pins, int)

    def _values(self, depsgraph: Depsgraph) -> Values:
        settings = self._settings
        values = {name: getattr(settings, name) for name in KEYABLE}
        values |= {name: getattr(settings, name) if getattr(settings, f"use_{name}") else None for name in OPTIONAL}
        if density := values.pop("surface_density"):
            values["mass"] = density * self._area
        del values["bending" if settings.use_bending_length else "bending_length"]  # each would undo the other
        if settings.use_bending_length:
            values["bending_length"] *= self._unit
        limits = {"AUTO": None, "CUSTOM": settings.max_stretch, "NONE": math.inf}
        return values | {"max_stretch": limits[settings.stretch_limit], "self_collision": settings.self_collision}


def as_settings(values: Values, unit: float) -> dict[str, Any]:
    """Keywords of `pc.SoftBody` as an object's settings."""
    settings = {name: value for name, value in values.items() if value not in (None, math.inf)}
    settings |= {f"use_{name}": name in settings for name in OPTIONAL if name in values}
    if "bending_length" in settings:
        settings["bending_length"] /= unit
    if "max_stretch" in values:
        settings["stretch_limit"] = {None: "AUTO", math.inf: "NONE"}.get(values["max_stretch"], "CUSTOM")
    return settings


def _rigid_parent(obj: Object) -> Object | None:
    """One that the simulation moves, so that what is parented to it cannot be read beforehand."""
    return next((parent for parent in rigid_ancestors(obj) if parent.rigid_body.type == "ACTIVE"), None)


def _differs_in_render(modifier: Modifier) -> bool:
    """With other vertices than the bake has."""
    if modifier.type in DEFORMING | INERT or not (modifier.show_viewport or modifier.show_render):
        return False
    pairs = (("show_viewport", "show_render"), ("levels", "render_levels"), ("steps", "render_steps"))
    return any(getattr(modifier, one, None) != getattr(modifier, other, None) for one, other in pairs)


def _check(obj: Object) -> None:
    if obj.rigid_body:
        raise BakeError(f"'{obj.name}' is both a rigid body and a soft body. Remove one of the two.")
    if obj.library:
        raise BakeError(f"'{obj.name}' is a linked soft body, which can take no bake. Make it local.")
    if obj.mode == "EDIT":
        raise BakeError(f"'{obj.name}' is a soft body in Edit Mode. Leave that first.")
    if any(each.type == "MULTIRES" for each in own_modifiers(obj)[source_end(obj) :]):
        raise BakeError(
            f"'{obj.name}' is a soft body with a Multiresolution, which must come before the simulation. Set Source to "
            "Final, or use a Subdivision Surface."
        )
    if any(each.type in NATIVE and each.show_viewport for each in obj.modifiers):
        raise BakeError(f"'{obj.name}' has Blender's own Cloth or Soft Body too. Remove that, or untick Soft Body.")
