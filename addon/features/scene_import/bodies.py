"""Bodies as rigid body objects."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from bpy.types import Mesh, Object
from mathutils import Matrix, Quaternion

import physcore as pc

from ...worker.quaternions import without_flips
from .building import Builder, Settings, blender_damping, pose, under
from .visuals import VisualMaker

KINDS = {
    pc.Box: "BOX",
    pc.Plane: "BOX",
    pc.Sphere: "SPHERE",
    pc.Capsule: "CAPSULE",
    pc.Cylinder: "CYLINDER",
    pc.Cone: "CONE",
    pc.TriangleMesh: "MESH",
}
COLLECTIONS = 20
LIGHTEST = 0.001  # kg, of Blender's Mass
PLANE_REACH = 10  # times the scene's, and at least 100 m
MAX_FILTERS = 1000  # distinct pairs of layers and mask that are compared


class BodyMaker:
    def __init__(self, builder: Builder, match_blender: bool) -> None:
        self._builder, self._match_blender = builder, match_blender
        self._meshes: dict[pc.Shape, tuple[Mesh, str]] = {}
        self._visuals = VisualMaker(builder)
        self._present = [body for body in builder.world.bodies if not body.is_removed]
        self._reach = max([10, *(np.abs(body.position).max() for body in self._present)])

    def make_all(self) -> dict[pc.Body, Object]:
        digits = len(str(len(self._builder.world.bodies)))
        objects = {body: self._make(body, body.name or f"Body {body.index:0{digits}}") for body in self._present}
        for body, obj in objects.items():
            if body.parent:
                self._builder.add_settings(obj, {"parent": objects[body.parent]})
        filters = np.array([(body.layers, body.mask) for body in objects], np.int64).reshape(-1, 2)
        is_altered = _altered_filters(filters)
        cause = "Collision collections cannot say who collides with whom as the layers and masks do"
        self._builder.warnings.add(
            cause, [obj for obj, altered in zip(objects.values(), is_altered, strict=True) if altered]
        )
        return objects

    def mesh_of(self, shape: pc.Shape, name: str) -> tuple[Mesh, str]:
        """And the collision shape that fits it."""
        if shape not in self._meshes:
            (vertices, triangles), kind = shape.surface(), KINDS.get(type(shape), "CONVEX_HULL")
            middle = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
            if isinstance(shape, pc.Plane):
                top = middle + (vertices - middle) * PLANE_REACH * self._reach / 10
                vertices, triangles = pc.ConvexHull([*top, *(top - self._reach * shape.normal)]).surface()
                middle = middle - shape.normal
            is_off_origin = self._match_blender and np.abs(middle).max() > 1e-6 and kind != "MESH"
            is_tilted = isinstance(shape, pc.Plane) and np.count_nonzero(shape.normal) > 1
            if is_off_origin or is_tilted or getattr(shape, "top_radius", 0):
                kind = "CONVEX_HULL"
            self._meshes[shape] = self._builder.new_mesh(name, vertices, triangles), kind
        return self._meshes[shape]

    def _make(self, body: pc.Body, name: str) -> Object:
        builder, shape = self._builder, body.shape
        start, settings, path = self._start(body), _settings(body), self._path(body)
        tracks = builder.sample_tracks(body, lambda: _settings(body))
        states = [settings, *(state for track in tracks for state in track.states)]
        is_active = any(state["rigid_body.enabled"] and not state["rigid_body.kinematic"] for state in states)
        parts = list(_flattened(shape, Matrix())) if isinstance(shape, pc.Compound) else []
        if parts or isinstance(shape, pc.Shapeless):
            mesh, kind = builder.new_mesh(name, np.zeros(0), np.zeros(0)), "COMPOUND" if parts else "CONVEX_HULL"
        elif body.vertex_keys:
            mesh, kind = builder.new_mesh(name, *shape.surface()), "MESH"
        else:
            mesh, kind = self.mesh_of(shape, name)
        native = {"type": "ACTIVE" if is_active else "PASSIVE", "collision_shape": kind}
        native["use_deform"] = body.vertex_keys is not None  # type: ignore[assignment]
        obj = builder.new_object(name, mesh, under("rigid_body", native) | start | settings, tracks)

        pieces = []
        for part, matrix in parts:
            mesh, kind = self.mesh_of(part.shape, name)
            placed = pose(matrix.translation, matrix.to_quaternion()) | {"parent": obj}
            pieces.append(builder.new_object(f"{name} Part", mesh, placed | {"rigid_body.collision_shape": kind}))
            self._visuals.show(pieces[-1], () if body.visuals else part.shape.visuals, [])
        self._visuals.show(obj, body.visuals, pieces)
        for data_path, values in path.items():
            builder.key(obj, data_path, builder.frames, values)
        if keys := body.scale_keys:
            builder.key(obj, "scale", builder.frames_at(keys[0]), keys[1])
        if keys := body.vertex_keys:
            self._deform(obj, *keys)
        for losses in (
            _losses(body),
            *(state for track in builder.sample_tracks(body, lambda: _losses(body)) for state in track.states),
        ):
            builder.warn(obj, losses)
        is_caught = any(state["rigid_body.kinematic"] for state in states) and not path and body.kind == "dynamic"
        builder.warn(obj, {"A body that becomes Animated goes back to its start": is_caught})
        return obj

    def _start(self, body: pc.Body) -> Settings:
        own: Settings = {
            "linear_velocity": tuple(body.linear_velocity),
            "angular_velocity": tuple(body.angular_velocity),
            "held": body.is_held,
        }
        is_central = np.allclose(body.center_of_mass, body.shape.center_of_mass, 0, 1e-9)
        if self._match_blender or not is_central or isinstance(body.shape, pc.Compound):
            own |= {"center": "CUSTOM", "center_of_mass": tuple(body.center_of_mass)}
        inertia, usual = body.inertia, body.shape.unit_inertia * body.mass
        if isinstance(body.shape, pc.Shapeless) or not np.allclose(inertia, usual, 0, 1e-9 * usual.trace()):
            moments, products = tuple(inertia.diagonal()), tuple(inertia[np.triu_indices(3, 1)])
            own |= {"use_inertia": True, "inertia": moments, "inertia_products": products}
        if body.release_time is not None:
            frame = np.clip(self._builder.frames_at(body.release_time), 0, self._builder.frames[-1])
            own |= {"use_release_frame": True, "release_frame": round(float(frame))}
        asleep = dict.fromkeys(("use_deactivation", "use_start_deactivated"), body.waits_for_touch)
        return pose(body.position, body.rotation) | under("physcore", own) | under("rigid_body", asleep)

    def _path(self, body: pc.Body) -> dict[str, np.ndarray]:
        """Its pose on each frame, if it is moved. Blender blends turns otherwise, so its own keys would not do."""
        times = self._builder.times
        if keys := body.pose_keys:
            places, fractions = np.divmod(np.interp(times, keys[0], np.arange(len(keys[0]))), 1)
            turns = [Quaternion(turn) for turn in (*keys[2], keys[2][-1])]
            positions = np.transpose([np.interp(times, keys[0], axis) for axis in keys[1].T])
            rotations = [
                turns[int(i)].slerp(turns[int(i) + 1], fraction) for i, fraction in zip(places, fractions, strict=True)
            ]
            if body.kind == "dynamic" and not body.parent:  # it need not start on its track
                positions[0], rotations[0] = body.position, Quaternion(body.rotation)
        elif body.kind == "kinematic" and (body.linear_velocity.any() or body.angular_velocity.any()):
            spin, start, seconds = body.angular_velocity, Quaternion(body.rotation), times - times[0]
            rotations = [Quaternion(spin, np.linalg.norm(spin) * time) @ start for time in seconds]
            arms = np.array([turn.to_matrix() for turn in rotations]) @ body.center_of_mass
            positions = body.position + arms[0] + seconds[:, None] * body.linear_velocity - arms
        else:
            return {}
        return {"location": positions, "rotation_quaternion": without_flips(np.array(rotations, float))}

    def _deform(self, obj: Object, times: np.ndarray, vertices: np.ndarray) -> None:
        """A shape key for each, which rises and falls between its neighbours."""
        frames = self._builder.frames_at(times)
        obj.shape_key_add(name="Basis")
        for place, points in enumerate(vertices):
            block = obj.shape_key_add(name=f"Key {place + 1}", from_mix=False)
            block.data.foreach_set("co", points.astype(np.float32).ravel())
            near = np.arange(max(place - 1, 0), min(place + 2, len(frames)))
            self._builder.key(obj.data.shape_keys, block.path_from_id("value"), frames[near], 1.0 * (near == place))


def _settings(body: pc.Body) -> Settings:
    """Those that can be keyed."""
    shared = body.layers & body.mask
    native = {
        "kinematic": body.kind == "kinematic",
        "enabled": body.kind != "static",
        "mass": float(np.clip(body.mass, LIGHTEST, None)),
        "friction": body.friction,
        "restitution": body.restitution * body.bounce_gain,
        "linear_damping": blender_damping(body.linear_damping),
        "angular_damping": blender_damping(body.angular_damping),
        "collision_collections": tuple(bool(shared >> i & 1) for i in range(COLLECTIONS)),
    }
    own: Settings = {"rolling_resistance": body.rolling_resistance, "surface_velocity": tuple(body.surface_velocity)}
    own |= {"follow": 0.0 if body.has_let_go or not body.pose_keys else body.follow_strength}
    own |= {name: getattr(body, name) for name in ("follow_position", "follow_rotation", "follow_acceleration")}
    for name in ("let_go_distance", "let_go_speed"):
        is_set = getattr(body, name) < np.inf
        own |= {f"use_{name}": is_set, name: getattr(body, name) if is_set else 1.0}
    if body.mass < LIGHTEST:
        own |= {"material": "CUSTOM", "density": body.mass / body.shape.volume}
    locks = {"lock_location": tuple(body.lock_position.tolist()), "lock_rotation": tuple(body.lock_rotation.tolist())}
    return under("rigid_body", native) | under("physcore", own) | locks


def _losses(body: pc.Body) -> dict[str, Any]:
    materials = ("friction", "static_friction", "restitution", "rolling_resistance", "density")
    rules = ("friction_rule", "restitution_rule", "layers", "mask")
    parts = list(_parts(body.shape))
    return {
        "Damping above 15/s is taken as total": max(body.linear_damping, body.angular_damping) > 15,
        "Blender has no gravity scale, so these feel all of it": body.gravity_scale != 1,
        "Blender has no field scale, so these feel all of each field": body.field_scale != 1,
        "Objects cannot be born or removed, so these are there throughout": body.birth_time or body.death_time < np.inf,
        "Absorption is left out; give these Collision physics": body.absorption,
        "Blender has one friction, so these have no static friction": body.static_friction > body.friction,
        "Parts have no rules or filters of their own": any(
            getattr(p, name) is not None for p in parts for name in rules
        ),
        "The parts of a Compound take its material": any(
            getattr(p, name) is not None for p in parts for name in materials
        ),
    }


def _parts(shape: pc.Shape) -> Iterator[pc.Part]:
    for part in getattr(shape, "parts", ()):
        yield part
        yield from _parts(part.shape)


def _flattened(compound: pc.Compound, outer: Matrix) -> Iterator[tuple[pc.Part, Matrix]]:
    for part in compound.parts:
        matrix = outer @ Matrix.LocRotScale(part.position, Quaternion(part.rotation), None)
        yield from _flattened(part.shape, matrix) if isinstance(part.shape, pc.Compound) else [(part, matrix)]


def _altered_filters(filters: np.ndarray) -> np.ndarray:
    """In Blender two bodies collide if they share a collection."""
    distinct, which = np.unique(filters, axis=0, return_inverse=True)
    if len(distinct) > MAX_FILTERS:
        return np.ones(len(filters), bool)
    layers, masks = distinct.T
    sees, shared = layers[:, None] & masks != 0, layers & masks & (1 << COLLECTIONS) - 1
    return ((sees & sees.T) != (shared[:, None] & shared != 0)).any(axis=1)[which.ravel()]
