"""A rope or a chain along a curve: links, the constraints between them, and its ends."""

import math
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Collection, Context, Mesh, Object
from mathutils import Matrix, Vector

import physcore as pc

from ...bake.read.conventions import EARTH_GRAVITY, Conventions
from ...bake.read.members import world_objects
from ...bake.read.meshes import read_geometry
from ...bake.read.timing import start_frame
from ...bake.write.modifiers import ROPE_SKIN, modifiers_with_role
from ...blender.frames import show_frame
from ...blender.objects import is_editable
from ...common.errors import BakeError
from ...common.materials import DENSITIES
from . import skinning
from .strands import Strand, chain_link, link_frames, strands_of

MAX_LINKS, MOST_IN_A_ROPE = 2000, 100  # of one curve; and unless more are asked for
WIRE = 0.28  # of a chain's radius
ROPE_DENSITY = 700.0  # kg/m³
FRICTION_LEVER = 0.5  # radii: a joint resists turning as a link's weight would turn it from there
ROLLING_RESISTANCE = 0.1  # as its strands or links give it
NEAR = 3.0  # radii from a body, within which an end is tied to it
STOUTEST = 0.1  # of its length: a mesh that lies farther from the curve is not meant as the rope
RESHAPING = {
    "ARMATURE",
    "ARRAY",
    "CURVE",
    "HOOK",
    "LATTICE",
    "MIRROR",
    "SHRINKWRAP",
    "SIMPLE_DEFORM",
    "SOFT_BODY",
    "WAVE",
}
ALONG_X = Matrix.Rotation(-math.pi / 2, 4, "Y")  # a constraint twists about its X, and a link lies along its Z


class Kind(NamedTuple):
    pitch: float  # radii
    slenderness: float  # its length over its radius, if nothing gives one
    twist: float  # rad at each joint
    bend: float
    damping: float  # 1/s, of bending: it smooths a kink at about that rate, and hardly slows a swing


KINDS = {"ROPE": Kind(4.0, 120, 0.15, 1.2, 60.0), "CHAIN": Kind(2.9, 70, 0.4, 1.3, 0.0)}


class Plan(NamedTuple):
    """`radius` and `links` are chosen if they are zero. An end is "AUTO", "PIN" or "FREE"."""

    kind: str
    radius: float
    links: int
    ends: tuple[str, str]


def add_rope(context: Context, curve: Object, meshes: list[Object], plan: Plan) -> list[Object]:
    """The curve and `meshes` then bend with it. Returns the links."""
    scene, strands, kind = context.scene, strands_of(curve), KINDS[plan.kind]
    _check(context, curve, meshes, strands)
    if scene.rigidbody_world:
        show_frame(scene, start_frame(scene))
        strands = strands_of(curve)
    lengths = np.array([strand.distances[-1] for strand in strands])
    radius = plan.radius or _radius_of(context, curve, meshes, strands) or lengths.max() / kind.slenderness
    wanted = plan.links or min(
        lengths.max() / (kind.pitch * radius), MOST_IN_A_ROPE if plan.kind == "ROPE" else math.inf
    )
    counts = np.maximum(np.round(wanted * lengths / lengths.max()), 3)
    if counts.sum() > MAX_LINKS:
        raise BakeError(
            f"'{curve.name}' would take {counts.sum():,.0f} links, and the limit is {MAX_LINKS:,}. Raise Radius, lower "
            "Links, or separate its splines."
        )
    maker = _Maker(context, curve.name[:40], plan, radius, shows_links=plan.kind == "CHAIN" and not meshes)
    for strand, count in zip(strands, counts.astype(int), strict=True):
        maker.add(strand, count)
    maker.finish()
    if not meshes:
        _show(curve, plan, radius, maker.links)
    skinning.refine(curve, int(counts.max()))
    for obj in (curve, *meshes):
        skinning.skin(obj, maker.rest, maker.links, is_rigid=plan.kind == "CHAIN" and obj != curve)
    return list(maker.links.objects)


def _check(context: Context, curve: Object, meshes: list[Object], strands: list[Strand]) -> None:
    if not strands:
        raise BakeError(f"'{curve.name}' has no length. Draw a spline in it, or check its scale.")
    for modifier in (each for each in curve.modifiers if each.type in RESHAPING and each.show_viewport):
        raise BakeError(
            f"'{curve.name}' is shaped by its {modifier.name} modifier. Apply or remove that; to move an end of the "
            "rope, key its Pin."
        )
    for obj in (curve, *meshes):
        if obj.library or obj.data.library:
            raise BakeError(f"'{obj.name}' is linked, so it cannot be bent. Make it local first.")
        if modifiers_with_role(obj, ROPE_SKIN):
            raise BakeError(f"'{obj.name}' is on a rope already. Remove its {skinning.MODIFIER} modifier first.")
    world = context.scene.rigidbody_world
    for collection in (world.collection, world.constraints) if world else ():
        if collection and not is_editable(collection):
            raise BakeError(f"Collection '{collection.name}' is linked, so it can take no links. Make it local first.")


def _show(curve: Object, plan: Plan, radius: float, links: Collection) -> None:
    """A rope as the curve's bevel, and a chain as its links."""
    if plan.kind == "CHAIN":
        curve.hide_render, curve.display_type = True, "WIRE"
        for mesh in {link.data for link in links.objects} if curve.active_material else ():
            mesh.materials.append(curve.active_material)
    elif (plan.radius or not curve.data.bevel_depth) and not (curve.data.bevel_object or curve.data.extrude):
        curve.data = curve.data.copy() if curve.data.users > 1 else curve.data
        curve.data.dimensions, curve.data.fill_mode = "3D", "FULL"
        curve.data.bevel_depth, curve.data.use_fill_caps = radius / _scale_of(curve), True


def _scale_of(obj: Object) -> float:
    return abs(obj.matrix_world.determinant()) ** (1 / 3) or max(map(abs, obj.scale))


def _radius_of(context: Context, curve: Object, meshes: list[Object], strands: list[Strand]) -> float:
    """That of the meshes about the curve, or else of its bevel."""
    depsgraph, line = context.evaluated_depsgraph_get(), np.concatenate([strand.divided(500) for strand in strands])
    distances = []
    for obj in meshes or [curve]:
        vertices, matrix = read_geometry(obj, "FINAL", depsgraph), np.array(obj.matrix_world)
        points = vertices.vertices[:: len(vertices.vertices) // 500 + 1] @ matrix[:3, :3].T + matrix[:3, 3]
        if len(vertices.triangles):
            own = np.linalg.norm(points[:, None] - line, axis=2).min(axis=1)
            if meshes and np.percentile(own, 80) > STOUTEST * max(strand.distances[-1] for strand in strands):
                raise BakeError(
                    f"'{obj.name}' does not lie along '{curve.name}'. To tie it on, make it a body first. To bend it "
                    "anyway, set a Radius."
                )
            distances += own.tolist()
    return float(np.percentile(distances, 80)) if distances else 0.0


class _Maker:
    def __init__(self, context: Context, name: str, plan: Plan, radius: float, shows_links: bool) -> None:
        self._context, self._name, self._plan, self._radius = context, name, plan, radius
        self._shows_links, self._unit = shows_links, Conventions.of(context.scene).unit
        self._others = world_objects(context.scene)
        self._whole = self._collection(f"{name} {plan.kind.title()}", context.scene.collection)
        self.links, self._joints = (self._collection(f"{name} {each}", self._whole) for each in ("Links", "Joints"))
        self._bodies: dict[Object, dict] = {}  # with their rigid body settings
        self._holders: dict[Object, dict] = {}
        self._rests: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []

    def add(self, strand: Strand, count: int) -> None:
        pins, pitch, first = strand.divided(count), strand.distances[-1] / count, len(self.links.objects)
        frames, (mesh, mass) = link_frames(pins), self._link_mesh(pitch)
        if self._plan.kind == "CHAIN":  # every other link lies across
            frames[1::2] = frames[1::2] @ np.array(Matrix.Rotation(math.pi / 2, 4, "Z"))
        links = [self._link(mesh, mass, Matrix(frame.tolist()), first + i) for i, frame in enumerate(frames)]
        for i in range(1 - strand.is_loop, count):
            frame = Matrix(frames[i].tolist()) @ Matrix.Translation((0, 0, -np.linalg.norm(pins[i + 1] - pins[i]) / 2))
            holder = self._holder(links[i - 1], links[i], frame @ ALONG_X, **self._joint(mass, pitch))
            holder.physcore.joint.friction_torque = mass * EARTH_GRAVITY * FRICTION_LEVER * self._radius * self._unit
        for how, way in zip(() if strand.is_loop else self._plan.ends, (1, -1), strict=False):
            if how != "FREE":
                self._attach([Vector(pin) for pin in pins[::way]], links[::way], how == "AUTO")
        around = np.arange(count)[:, None] + (-1, 1)
        self._rests.append(
            (frames, first + (around % count if strand.is_loop else around.clip(0, count - 1)), np.full(count, pitch))
        )

    def finish(self) -> None:
        """An object gets its settings from being in the world's collection."""
        if self._context.scene.rigidbody_world is None:
            bpy.ops.rigidbody.world_add()
        world = self._context.scene.rigidbody_world
        groups = (
            ("collection", "RigidBodyWorld", "rigid_body", self._bodies),
            ("constraints", "RigidBodyConstraints", "rigid_body_constraint", self._holders),
        )
        for group, name, kind, objects in groups:
            collection = getattr(world, group) or bpy.data.collections.new(name)
            for obj in objects:
                collection.objects.link(obj)
            setattr(world, group, collection)
            for obj, settings in objects.items():
                for setting, value in settings.items():
                    setattr(getattr(obj, kind), setting, value)
        self.rest = skinning.rest_object(f"{self._name} Rest", *map(np.concatenate, zip(*self._rests, strict=True)))

    def _link_mesh(self, pitch: float) -> tuple[Mesh, float]:
        """And its mass."""
        radius, mesh = self._radius, bpy.data.meshes.new(f"{self._name} Link")
        if self._plan.kind == "CHAIN":
            vertices, faces = chain_link(pitch, radius, WIRE * radius)
            mass = DENSITIES["STEEL"] * math.pi * (WIRE * radius) ** 2 * (2 * pitch + math.pi * radius)
        else:
            vertices, triangles = pc.Capsule(1, pitch / radius + 2).surface()
            vertices, faces, mass = vertices * radius, triangles.tolist(), ROPE_DENSITY * math.pi * radius**2 * pitch
        mesh.from_pydata(vertices.tolist(), [], faces)
        mesh.shade_smooth()
        return mesh, mass * self._unit**3

    def _link(self, mesh: Mesh, mass: float, frame: Matrix, number: int) -> Object:
        obj = self._object(f"Link {number:04}", mesh, frame, self.links)
        obj.hide_render, obj.display_type = not self._shows_links, "TEXTURED" if self._shows_links else "BOUNDS"
        obj.display_bounds_type, obj.physcore.rolling_resistance = "CAPSULE", ROLLING_RESISTANCE
        self._bodies[obj] = {"type": "ACTIVE", "collision_shape": "CAPSULE", "mass": mass}
        return obj

    def _joint(self, mass: float, pitch: float) -> dict:
        kind = KINDS[self._plan.kind]
        settings: dict = {"type": "GENERIC_SPRING" if kind.damping else "GENERIC"}
        for axis in ("ang_x", "ang_y", "ang_z") if kind.damping else ():
            damping = kind.damping * mass * (pitch * self._unit) ** 2
            settings |= {f"use_spring_{axis}": True, f"spring_stiffness_{axis}": 0, f"spring_damping_{axis}": damping}
        spans = dict.fromkeys(("lin_x", "lin_y", "lin_z"), 0.0) | {
            "ang_x": kind.twist,
            "ang_y": kind.bend,
            "ang_z": kind.bend,
        }
        for axis, span in spans.items():
            settings |= {f"use_limit_{axis}": True, f"limit_{axis}_lower": -span, f"limit_{axis}_upper": span}
        return settings

    def _attach(self, pins: list[Vector], links: list[Object], seeks_body: bool) -> None:
        """Both run from that end. Links that start inside its body pass through that."""
        body = self._body_at(*pins[:2]) if seeks_body else None
        self._holder(body or self._pin(pins[0]), links[0], Matrix.Translation(pins[0]), type="POINT")
        for pin, link in zip(pins[1:], links[1:], strict=False):
            if body is None or self._gap(body, pin) > -self._radius / 2:
                break
            self._holder(body, link, Matrix.Translation(pin), type="POINT", enabled=False)

    def _body_at(self, end: Vector, next_pin: Vector) -> Object | None:
        """The nearest within reach; but a floor that it lies along comes last."""
        pitch, ranks = (next_pin - end).length, {}
        for obj in self._others:
            if (gap := self._gap(obj, end)) <= max(NEAR * self._radius, pitch / 2):
                ranks[obj] = gap > -self._radius and abs(self._gap(obj, next_pin) - gap) < pitch / 4, gap
        return min(ranks, key=ranks.__getitem__, default=None)

    def _gap(self, obj: Object, point: Vector) -> float:
        """Negative inside it."""
        evaluated = obj.evaluated_get(self._context.evaluated_depsgraph_get())
        if not evaluated.data.polygons:
            return min(
                [
                    (evaluated.matrix_world.translation - point).length,
                    *(self._gap(each, point) for each in obj.children_recursive if each.type == "MESH"),
                ]
            )
        local = evaluated.matrix_world.inverted_safe() @ point
        is_found, nearest, normal, _ = evaluated.closest_point_on_mesh(local)
        is_within = (np.min(evaluated.bound_box, axis=0) < local[:]) & (np.max(evaluated.bound_box, axis=0) > local[:])
        is_inside = (local - nearest).dot(normal) < 0 and is_within.all()
        return (evaluated.matrix_world @ nearest - point).length * (-1 if is_inside else 1) if is_found else math.inf

    def _pin(self, place: Vector) -> Object:
        """Key it to move that end."""
        mesh = bpy.data.meshes.new(f"{self._name} Pin")
        vertices, triangles = pc.Box((1, 1, 1)).surface()
        mesh.from_pydata((vertices * 4 * self._radius).tolist(), [], triangles.tolist())
        obj = self._object("Pin", mesh, Matrix.Translation(place), self._whole)
        obj.hide_render, obj.display_type = True, "BOUNDS"
        self._bodies[obj] = {
            "type": "PASSIVE",
            "kinematic": True,
            "collision_shape": "BOX",
            "collision_collections": (False,) * 20,
        }
        return obj

    def _holder(self, one: Object, other: Object, frame: Matrix, **settings: object) -> Object:
        obj = self._object(f"Joint {len(self._holders):04}", None, frame, self._joints)
        obj.empty_display_size = self._radius
        self._holders[obj] = {"object1": one, "object2": other, "disable_collisions": True} | settings
        return obj

    def _object(self, name: str, mesh: Mesh | None, matrix: Matrix, collection: Collection) -> Object:
        obj = bpy.data.objects.new(f"{self._name} {name}", mesh)
        obj.matrix_basis = matrix
        collection.objects.link(obj)
        return obj

    @staticmethod
    def _collection(name: str, parent: Collection) -> Collection:
        parent.children.link(collection := bpy.data.collections.new(name))
        return collection
