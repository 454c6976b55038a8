"""A stage's prims as bodies and joints."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Usd, UsdGeom, UsdPhysics, UsdShade

from ....common import checks
from ....common.arrays import Floats
from ....common.linalg import matmul, norm
from ....shapes import Box, ConvexHull, Plane, Shape, Sphere, TriangleMesh, Visual
from ....world.world import World
from ...common.documents import Table
from ...common.entries import Entry
from .. import building, filters, own_data, transforms
from ..model import BodyDef, Constraint, Model, Placer
from . import gprims, joints, stages
from .gprims import START, get
from .groups import CollisionGroups

GRAVITY = 9.81  # m/s², where a scene gives none
NO_TURN, NOTHING, UNSET = (1.0, 0.0, 0.0, 0.0), (0.0,) * 3, (-np.inf,) * 3


def load(path: Path) -> World:
    model = Model(path)
    with stages.opened(path) as stage, model.blamed():
        _Reader(model, stage).read()
    return building.new_world(model)


class _Reader:
    def __init__(self, model: Model, stage: Any) -> None:
        self._model, self._stage, self._placer = model, stage, Placer(model)
        metres = checks.POSITIVE.number(UsdGeom.GetStageMetersPerUnit(stage), "USD", "metersPerUnit")
        kilograms = checks.POSITIVE.number(UsdPhysics.GetStageKilogramsPerUnit(stage), "USD", "kilogramsPerUnit")
        self._units, self._up = joints.Units(metres, kilograms), "Y" if UsdGeom.GetStageUpAxis(stage) == "Y" else "Z"
        self._turn = transforms.Y_TO_Z if self._up == "Y" else transforms.UNMOVED
        self._to_world = matmul(transforms.compose(scale=metres), self._turn)
        self._prims = list(Usd.PrimRange.Stage(stage, Usd.TraverseInstanceProxies()))
        self._xforms, self._primitive = UsdGeom.XformCache(START), cache(gprims.make_primitive)
        self._mesh, self._mesh_shape = (
            cache(lambda prim: gprims.mesh_of(prim, self._turn)),
            cache(self._make_mesh_shape),
        )
        self._owners: dict[Any, int | None] = {stage.GetPseudoRoot(): None}  # each prim's body
        self._gathering: dict[int, Any] = {}  # the bodies that take the colliders below them, with their prims
        self._groups = CollisionGroups(self._prims)

    def read(self) -> None:
        model = self._model
        for prim in self._prims:
            with model.blamed(str(prim.GetPath())):
                self._add_prim(prim)
        if not (model.settings or any(body.colliders or body.keywords["kind"] == "dynamic" for body in model.bodies)):
            raise model.error("it has no rigid bodies or colliders; apply UsdPhysics to its prims")
        for prim in self._prims:
            with model.blamed(str(prim.GetPath())):
                self._add_ties(prim)
        filters.assign_layers(model, self._groups.collide)

    def _extras(self, prim: Any) -> Entry | None:
        return own_data.parsed(self._model, prim.GetCustomDataByKey(own_data.KEY), str(prim.GetPath()))

    def _matrix(self, prim: Any, xforms: Any = None) -> Floats:
        """From its own frame, turned so that Z is up, to the world's in metres."""
        matrix = np.array((xforms or self._xforms).GetLocalToWorldTransform(prim)).T
        checks.Quantity((4, 4), "a finite one").one(matrix, "USD", "its transform")
        return matmul(self._to_world, matrix, self._turn.T)

    def _add_prim(self, prim: Any) -> None:
        """A collider belongs to the nearest rigid body, or is a static one. So is a gprim that is on no body."""
        model, extras, owner = self._model, self._extras(prim), self._owners[prim.GetParent()]
        if prim.IsA(UsdPhysics.Scene):
            self._read_scene(prim, extras)
        is_known = prim.GetTypeName() in ("Mesh", *gprims.PRIMITIVES)
        collides = prim.HasAPI(UsdPhysics.CollisionAPI) and get(prim, "physics:collisionEnabled", True)
        is_shown = prim.IsA(UsdGeom.Gprim) and _is_shown(prim) and not (extras and "is_stand_in" in extras)
        gathers = prim.HasAPI(UsdPhysics.RigidBodyAPI) or bool(extras and "is_body" in extras)
        if gathers or (is_known and ((collides and owner not in self._gathering) or (is_shown and owner is None))):
            owner = self._add_body(prim, extras)
            self._gathering |= {owner: prim} if gathers else {}
        self._owners[prim] = owner
        if is_known and owner is not None and (collides or is_shown):
            self._add_gprim(prim, owner, collides, is_shown)
        elif (prim.IsA(UsdGeom.Gprim) and (collides or is_shown)) or prim.IsA(UsdGeom.PointInstancer):
            model.omit(f"Prims of the type {prim.GetTypeName()} are left out", prim.GetName())
        elif collides:
            model.omit("Only a gprim can be a collider", prim.GetName())
        for schema in prim.GetPrimTypeInfo().GetAppliedAPISchemas():
            if schema not in prim.GetAppliedSchemas():
                model.omit("Other programs' schemas are left out", schema.partition(":")[0])

    def _read_scene(self, prim: Any, extras: Entry | None) -> None:
        direction, magnitude = (
            get(prim, "physics:gravityDirection", NOTHING),
            get(prim, "physics:gravityMagnitude", -1.0),
        )
        down = matmul(self._turn[:3, :3], direction) if direction.any() else (0, 0, -1)
        gravity = checks.DIRECTION.one(down, "USD", "gravityDirection") * (
            magnitude * self._units.metres if magnitude >= 0 else GRAVITY
        )
        own_data.read_world(self._model, extras)
        self._model.world["gravity"] = (gravity + 0.0).tolist()

    def _add_body(self, prim: Any, extras: Entry | None) -> int:
        body = BodyDef(prim.GetName(), transforms.rigid_part(matrix := self._matrix(prim)), {"kind": "static"})
        if prim.HasAPI(UsdPhysics.RigidBodyAPI) and get(prim, "physics:rigidBodyEnabled", True):
            body.keywords = self._motion(prim) | self._mass(
                prim, matmul(transforms.inverse(body.pose), matrix, self._turn)
            )
        if body.keywords["kind"] != "dynamic" and (times := _sample_times(prim)):
            self._placer.spend(len(times), 0)
            poses = [transforms.rigid_part(self._matrix(prim, UsdGeom.XformCache(time))) for time in times]
            seconds = (np.array(times) - self._stage.GetStartTimeCode()) / self._stage.GetTimeCodesPerSecond()
            body.keys, body.keywords["kind"] = (seconds, poses), "kinematic"
        own_data.read_body(body, extras)
        self._model.bodies.append(body)
        return len(self._model.bodies) - 1

    def _motion(self, prim: Any) -> Table:
        """Velocities are in the same space as its transform, which is its parent's."""
        parent = matmul(self._matrix(prim.GetParent()), self._turn)
        axes = transforms.rigid_part(parent)[:3, :3]
        return {
            "kind": "kinematic" if get(prim, "physics:kinematicEnabled", False) else "dynamic",
            "linear_velocity": matmul(parent[:3, :3], get(prim, "physics:velocity", NOTHING)),
            "angular_velocity": matmul(axes, get(prim, "physics:angularVelocity", NOTHING)) * joints.DEGREE,
            "asleep": get(prim, "physics:startsAsleep", False),
        }

    def _mass(self, prim: Any, local: Floats) -> Table:
        """`local` leads from its own frame to its body's. Zero leaves a value to the colliders."""
        (metres, kilograms), keywords = self._units, Table()
        if not prim.HasAPI(UsdPhysics.MassAPI):
            return keywords
        if (mass := get(prim, "physics:mass", 0.0)) > 0:
            keywords["mass"] = mass * kilograms
        if np.isfinite(center := get(prim, "physics:centerOfMass", UNSET)).all():
            keywords["center_of_mass"] = transforms.apply(local, center)
        if (moments := get(prim, "physics:diagonalInertia", NOTHING)).any():
            turn = get(prim, "physics:principalAxes", NO_TURN)
            axes = transforms.compose(
                rotation=checks.ROTATION.one(turn if turn.any() else NO_TURN, "USD", "principalAxes")
            )
            keywords["inertia"] = transforms.tensor_in(matmul(self._turn, axes), moments * kilograms * metres * metres)
        return keywords

    def _add_gprim(self, prim: Any, owner: int, collides: bool, is_shown: bool) -> None:
        body = self._model.bodies[owner]
        matrix = matmul(transforms.inverse(body.pose), self._matrix(prim))
        if prim.GetTypeName() == "Mesh":
            visual = self._mesh(source := prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim)
            shape = self._mesh_shape(source) if visual and collides else None
        else:
            arguments, frame = gprims.primitive(prim, self._up)
            shape, matrix = self._primitive(*arguments), matmul(matrix, self._turn, frame)
            [plain], color = shape._shown(), gprims.color_of(prim)
            is_all = isinstance(shape, Plane) or (
                collides and prim == self._gathering.get(owner, prim) and not prim.GetChildren()
            )
            visual = (
                Visual(color=color)
                if is_all
                else Visual(plain.vertices, plain.triangles, color=color, normals=plain.normals)
            )
        if visual is None or transforms.is_flat(matrix):
            self._model.omit("Shapes with no faces, or that a scale of zero flattens, are left out", prim.GetName())
            return
        if collides and shape:
            collider = self._placer.collider(shape, matrix, {})
            collider.own.update(self._material(prim, self._gathering.get(owner), collider.shape))
            body.colliders.append(collider)
        if is_shown and (visual.vertices is not None or (visual.color is not None and not body.visuals)):
            body.visuals.append(self._placer.visual(visual, matrix))

    def _make_mesh_shape(self, prim: Any) -> Shape:
        """A decomposition or a simplification stands for the mesh itself, which Physcore can take as it is."""
        visual = self._mesh(prim)
        assert visual is not None
        way = get(prim, "physics:approximation", "none") if prim.HasAPI(UsdPhysics.MeshCollisionAPI) else "none"
        low, high = visual.vertices.min(axis=0), visual.vertices.max(axis=0)
        if way == "boundingCube":
            return Box(np.maximum(high - low, checks.SMALLEST_LENGTH), (low + high) / 2)
        if way == "boundingSphere":
            return Sphere(norm(visual.vertices - (low + high) / 2).max(), (low + high) / 2)
        return ConvexHull(visual.vertices) if way == "convexHull" else TriangleMesh(visual.vertices, visual.triangles)

    def _material(self, prim: Any, body: Any, shape: Shape) -> Table:
        """Its own mass comes before its density, then its body's, and then its material's."""
        own: Table = {filters.GROUP: self._groups.of(prim)}
        bound = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial("physics", supportLegacyBindings=False)[0]
        material = bound.GetPrim() if bound and bound.GetPrim().HasAPI(UsdPhysics.MaterialAPI) else None
        if material:
            sliding, sticking = (get(material, f"physics:{key}Friction", 0.0) for key in ("dynamic", "static"))
            own |= {"friction": sliding, "static_friction": sticking * (sticking > sliding)}
            own |= {"restitution": get(material, "physics:restitution", 0.0)} | own_data.read_collider(
                self._extras(material)
            )
        elif prim.GetRelationship("material:binding:physics"):
            self._model.omit(
                "A material binds only with MaterialBindingAPI, and to a PhysicsMaterialAPI", prim.GetName()
            )
        if body is None or isinstance(shape, Plane):
            return own
        metres, kilograms = self._units
        sources = [each for each in (prim, body) if each.HasAPI(UsdPhysics.MassAPI)] + [material] * bool(material)
        densities = [get(each, "physics:density", 0.0) / (metres * metres * metres) for each in sources]
        if prim != body and prim.HasAPI(UsdPhysics.MassAPI):
            densities.insert(0, get(prim, "physics:mass", 0.0) / shape.volume)
            if self._mass(prim, transforms.UNMOVED).keys() - {"mass"}:
                self._model.omit("A collider's own centre of mass and inertia are left out", prim.GetName())
        return own | next(({"density": density * kilograms} for density in densities if density > 0), {})

    def _add_ties(self, prim: Any) -> None:
        model = self._model
        if prim.IsA(UsdPhysics.Joint):
            self._add_joint(prim)
        elif prim.GetRelationship("physics:body0") or prim.GetRelationship("physics:body1"):
            model.omit(f"Joints of the unknown type {prim.GetTypeName()} are left out", prim.GetName())
        if prim.HasAPI(UsdPhysics.FilteredPairsAPI):
            targets = UsdPhysics.FilteredPairsAPI(prim).GetFilteredPairsRel().GetTargets()
            others = [body for target in targets for body in self._bodies_at(self._stage.GetPrimAtPath(target))]
            model.exceptions += [(a, b) for a in self._bodies_at(prim) for b in others]

    def _bodies_at(self, prim: Any) -> list[int]:
        """Its own, or else those of the articulation that it is the root of."""
        prims = [] if not prim else [prim] if self._owners.get(prim) is not None else Usd.PrimRange(prim)
        return sorted({owner for each in prims if (owner := self._owners.get(each)) is not None})

    def _add_joint(self, prim: Any) -> None:
        (a, on_a), (b, on_b) = (self._end(prim, side) for side in range(2))
        if a == b:
            self._model.omit("Joints that do not join two bodies are left out", prim.GetName())
            return
        constraint = Constraint(prim.GetName(), (a, b), (on_a, on_b))
        joints.read(self._model, constraint, prim, self._units)
        own_data.read_constraint(constraint, self._extras(prim))
        self._model.constraints.append(constraint)

    def _end(self, joint: Any, side: int) -> tuple[int | None, Floats]:
        """The body, and the frame on it."""
        relationship = joint.GetRelationship(f"physics:body{side}")
        targets = relationship.GetTargets() if relationship else []
        target = self._stage.GetPrimAtPath(targets[0]) if targets else self._stage.GetPseudoRoot()
        if target not in self._owners:
            raise self._model.error(f"{joint.GetPath()} joins {targets[0]}, which is not there; add it")
        owner, holder = self._owners[target], matmul(self._matrix(target), self._turn)
        turn = checks.ROTATION.one(get(joint, f"physics:localRot{side}", NO_TURN), "USD", f"localRot{side}")
        frame = matmul(transforms.rigid_part(holder), transforms.compose(rotation=turn))
        frame[:3, 3] = transforms.apply(holder, get(joint, f"physics:localPos{side}", NOTHING))
        return owner, frame if owner is None else matmul(transforms.inverse(self._model.bodies[owner].pose), frame)


def _is_shown(prim: Any) -> bool:
    imageable = UsdGeom.Imageable(prim)
    return imageable.ComputeVisibility(START) != "invisible" and imageable.ComputePurpose() in ("default", "render")


def _sample_times(prim: Any) -> list[float]:
    """Of its transform and its ancestors', if there are several."""
    times: set[float] = set()
    while prim:
        times.update(UsdGeom.Xformable(prim).GetTimeSamples() if prim.IsA(UsdGeom.Xformable) else ())
        prim = prim.GetParent()
    return sorted(times) if len(times) > 1 else []
