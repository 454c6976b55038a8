"""Objects that are marked as emitters."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from bpy.types import Collection, Depsgraph, Object, Scene

import physcore as pc

from ...blender import marks
from ...common.errors import BakeError
from ..instance_table import InstanceTable
from .areas import region_of
from .channels import Values
from .conventions import can_instance
from .cues import CueReader, marked, without_zeros
from .fitting import fit
from .glues import glues_under
from .instance_shapes import fit_prototype
from .instance_tree import MAX_INSTANCES, MAX_POSES, locked_outputs
from .instances import material_keywords
from .members import SOLID_TYPES, by_name
from .meshes import Geometry, read_geometry
from .poses import pose_of
from .warnings import Warnings

EMPTY_REGIONS = {"CUBE": "BOX", "SPHERE": "SPHERE"}  # by how it is displayed
NO_PIECES = "Nothing to emit (choose a Collection with a mesh in it)"
SKIPPED = "Not emitted, having no faces of their own (make their instances real)"


class EmitterSet(NamedTuple):
    """One object's emitter in a world."""

    obj: Object
    row: int  # among the emitters
    pieces: list[Object]  # for each of its shapes
    offsets: np.ndarray  # the matrix of each, from its body's

    def table(self, births: np.ndarray, lives: np.ndarray) -> InstanceTable:
        """From rows of `pc.Emitter.births`."""
        offsets = self.offsets[births["shape"]]
        offsets[:, :3] *= births["scale"][:, None, None]
        return InstanceTable(np.arange(len(births)), offsets, births["shape"], lives, {})


def emitters(scene: Scene) -> list[Object]:
    """Those that are to be simulated."""
    locked = {marks.lock_of(obj).get("source") for obj in locked_outputs(scene) if marks.is_emitted(obj)}
    return [obj for obj in marked(scene, "emitter") if obj not in locked and marks.OUTPUT not in obj]


class EmitterReader(CueReader):
    kind = "emitter"

    def read_start(self, depsgraph: Depsgraph) -> None:
        collection = self.settings.collection
        choices = [obj for obj in collection.all_objects if obj.type in SOLID_TYPES] if collection else []
        self._pieces = {obj: piece for obj in by_name(choices) if (piece := self._piece(obj, depsgraph))}
        self._skipped = (
            [obj for obj in collection.all_objects if obj not in self._pieces and can_instance(obj)]
            if collection
            else []
        )
        self._start_scale = without_zeros(self._pose(depsgraph).scale)  # at which the region is made
        self._region = None if self.settings.source in ("ORIGIN", "CRACKS") else self._read_region(depsgraph)

    def add(
        self,
        world: pc.World,
        bodies: Mapping[Object, pc.Body],
        glues: Mapping[Collection, pc.Glue],
        times: np.ndarray,
        warnings: Warnings,
    ) -> EmitterSet | None:
        settings, keywords = self.settings, self._keywords(bodies)
        if not self._pieces:
            warnings.add(NO_PIECES, [self.obj])
            return None
        warnings.add(SKIPPED, self._skipped)
        amount = times[-1]
        if settings.source == "CRACKS":
            own = [glues[each] for each in glues_under(settings.glued, glues)]
            if not own:
                return None
            keywords |= {"glues": own, "body": None}
            amount = sum(glue.bonds["area"].sum() for glue in own)
        self._check_size(amount, len(times))
        shapes, offsets = zip(*self._pieces.values(), strict=True)
        keywords |= {
            "region": self._region,
            "on_surface": bool(self._region) and settings.source == "SURFACE",
            "density": settings.density,
        }
        keywords |= {"seed": settings.seed, "size_variation": settings.size_variation} | material_keywords(settings)
        emitter = world.add_emitter(pc.Emitter(shapes, **keywords))
        self.channel.animate(world, emitter, times)
        return EmitterSet(self.obj, len(world.emitters) - 1, list(self._pieces), np.array(offsets))

    def _piece(self, obj: Object, depsgraph: Depsgraph) -> tuple[pc.Shape, np.ndarray] | None:
        """About the middle of its mesh, at its own scale."""
        (vertices, triangles), scale = read_geometry(obj, "FINAL", depsgraph), pose_of(obj, depsgraph).scale
        if not len(triangles):
            return None
        offset = np.diag([*scale, 1])
        offset[:3, 3] = -scale * (vertices.min(axis=0) + vertices.max(axis=0)) / 2
        mesh = Geometry(vertices * scale + offset[:3, 3], triangles)
        shape = fit_prototype(self.settings.shape, mesh, self._unit, np.eye(3)[None])
        return (shape, offset) if shape else None

    def _read_region(self, depsgraph: Depsgraph) -> pc.Shape | None:
        """None, for the origin, if it has no surface."""
        obj, scale = self.obj, self._start_scale * self._unit
        if obj.type not in SOLID_TYPES:
            kind = EMPTY_REGIONS.get(obj.empty_display_type) if obj.type == "EMPTY" else None
            return fit(kind, region_of(obj, depsgraph), scale) if kind else None
        vertices, triangles = region_of(obj, depsgraph)
        edges = np.sort(np.stack([triangles, np.roll(triangles, 1, axis=1)], axis=-1).reshape(-1, 2))
        is_open = self.settings.source == "VOLUME" and (np.unique(edges, axis=0, return_counts=True)[1] % 2).any()
        return fit(
            "CONVEX_HULL" if is_open else "MESH",
            Geometry(vertices, triangles[:, :: 1 if scale.prod() > 0 else -1]),
            scale,
        )

    def _check_size(self, amount: float, frames: int) -> None:
        """`amount` is the seconds, or the m², that its rate counts for."""
        samples = self.channel.samples
        births = min(float(np.mean([each["rate"] for each in samples])) * amount, max(s["limit"] for s in samples))
        life = min(max(each["lifetime"] for each in samples) / self._frame_seconds, frames / 2)
        if births > MAX_INSTANCES or births * life > MAX_POSES:
            raise BakeError(
                f"'{self.obj.name}' would emit {births:,.0f} bodies with {births * life:,.0f} poses, and the limits "
                f"are {MAX_INSTANCES:,} and {MAX_POSES:,}. Lower its Rate or its Lifetime."
            )

    def _values(self, depsgraph: Depsgraph) -> Values:
        settings, unit, pose = self.settings, self._unit, self._pose(depsgraph)
        return pose.values(unit) | {
            "scale": tuple(without_zeros(pose.scale) / self._start_scale),
            "rate": settings.rate,
            "lifetime": settings.lifetime * self._frame_seconds if settings.use_lifetime else math.inf,
            "limit": float(settings.count) if settings.use_count else math.inf,
            "linear_velocity": tuple(np.sign(pose.scale) * settings.linear_velocity * unit),
            "normal_speed": settings.normal_speed * unit,
            "spread": settings.spread,
            "speed_variation": settings.speed_variation,
            "angular_velocity": tuple(settings.angular_velocity),
            "spin_variation": settings.spin_variation,
            "random_rotation": settings.random_rotation,
        }
