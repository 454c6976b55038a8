"""A world as a UsdPhysics stage."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from pxr import Gf, UsdGeom, UsdPhysics, UsdShade

from ....common import checks
from ....common.linalg import matmul, norm
from ....shapes import ConvexHull, Shape, Shapeless
from ....shapes.visuals import merged
from ....world.world import World
from ...common.documents import Table
from .. import own_data, transforms
from ..describing import describe, principal_axes
from ..model import BodyDef, Collider, Model
from . import gprims, joints, stages

PLAIN_FILTER = 1, checks.ALL_LAYERS
TIME_CODES = 60  # in a second


def save(world: World, path: Path) -> None:
    model, shapes = describe(world, path)
    writer = _Writer(model)
    bodies = [writer.add_body(body, shape) for body, shape in zip(model.bodies, shapes, strict=True)]
    writer.add_ties(bodies)
    for name, _ in model.areas:
        model.omit("Areas are left out", name)
    model.warn()
    stages.write(writer.stage, path)


class _Writer:
    def __init__(self, model: Model) -> None:
        self._model, (self.stage, self._root), self._namer = model, stages.new_stage(), stages.Namer()
        self._materials: dict[str, Any] = {}
        self._members: dict[tuple[int, int], list[Any]] = {}  # the colliders' paths, by their layers and mask
        self.stage.SetTimeCodesPerSecond(TIME_CODES)
        scene, gravity = UsdPhysics.Scene.Define(self.stage, self._path("Scene")), np.array(model.world["gravity"])
        scene.CreateGravityDirectionAttr(Gf.Vec3f(*gravity / (norm(gravity) or 1)))
        scene.CreateGravityMagnitudeAttr(float(norm(gravity)))
        _keep(scene.GetPrim(), {"world": model.world, "settings": model.settings})

    def _path(self, name: str) -> Any:
        return self._namer.under(self._root, name)

    def add_body(self, body: BodyDef, shape: Shape) -> Any:
        prim = (xform := UsdGeom.Xform.Define(self.stage, self._path(body.name or "Body"))).GetPrim()
        translate, orient = gprims.set_pose(xform, body.pose)
        for time, pose in zip(*body.keys or ((), ()), strict=True):
            position, rotation = transforms.decompose(pose)
            translate.Set(Gf.Vec3d(*position), TIME_CODES * time)
            orient.Set(Gf.Quatd(*rotation), TIME_CODES * time)
            self.stage.SetEndTimeCode(max(self.stage.GetEndTimeCode(), TIME_CODES * time))
        _keep(prim, own_data.of_body(body, "asleep") | {"is_body": True})
        if body.keywords["kind"] != "static":
            _write_motion(prim, body.keywords)
        for collider in body.colliders:
            self._add_collider(prim, collider)
        if shape.visuals or not isinstance(shape, Shapeless):
            mesh = gprims.define_mesh(self.stage, self._namer.under(prim, "Visual"), visual := merged(shape._shown()))
            _keep(mesh.GetPrim(), {"is_stand_in": True} if visual.color is None and not shape.visuals else {})
        return prim

    def _add_collider(self, body: Any, collider: Collider) -> None:
        gprim, offset, scale = gprims.define_collider(self.stage, self._namer.under(body, "Collider"), collider.shape)
        gprims.set_pose(gprim, matmul(collider.pose, offset))
        if (scale != 1).any():
            gprim.AddScaleOp(UsdGeom.XformOp.PrecisionDouble).Set(Gf.Vec3d(*scale))
        gprim.CreatePurposeAttr(UsdGeom.Tokens.guide)
        UsdPhysics.CollisionAPI.Apply(prim := gprim.GetPrim())
        if isinstance(collider.shape, ConvexHull):
            UsdPhysics.MeshCollisionAPI.Apply(prim).CreateApproximationAttr(UsdPhysics.Tokens.convexHull)
        UsdShade.MaterialBindingAPI.Apply(prim).Bind(self._material(collider.own), materialPurpose="physics")
        self._members.setdefault((collider.own["layers"], collider.own["mask"]), []).append(prim.GetPath())

    def _material(self, own: Table) -> Any:
        if (key := repr(own | {"layers": 0, "mask": 0})) not in self._materials:
            self._materials[key] = material = UsdShade.Material.Define(self.stage, self._path("Material"))
            physics = UsdPhysics.MaterialAPI.Apply(material.GetPrim())
            physics.CreateDynamicFrictionAttr(own["friction"])
            physics.CreateStaticFrictionAttr(max(own["friction"], own["static_friction"]))
            physics.CreateRestitutionAttr(own["restitution"])
            _keep(material.GetPrim(), {key: own[key] for key in own_data.COLLIDER_KEYS if own.get(key)})
        return self._materials[key]

    def add_ties(self, bodies: list[Any]) -> None:
        for constraint in self._model.constraints:
            prim, unsaid = joints.define(self.stage, self._path(constraint.name or "Joint"), constraint, bodies)
            _keep(prim, own_data.of_constraint(constraint, "enabled", "break_force", "break_torque") | unsaid)
        for one, other in self._model.exceptions:
            UsdPhysics.FilteredPairsAPI.Apply(bodies[one]).CreateFilteredPairsRel().AddTarget(bodies[other].GetPath())
        if self._members.keys() <= {PLAIN_FILTER}:
            return
        groups = {key: UsdPhysics.CollisionGroup.Define(self.stage, self._path("Group")) for key in self._members}
        for (layers, mask), group in groups.items():
            group.GetCollidersCollectionAPI().CreateIncludesRel().SetTargets(self._members[layers, mask])
            apart = [other.GetPath() for key, other in groups.items() if not (layers & key[1] and key[0] & mask)]
            group.CreateFilteredGroupsRel().SetTargets(apart)


def _keep(prim: Any, values: Table) -> None:
    if values:
        prim.SetCustomDataByKey(own_data.KEY, own_data.dumped(values))


def _write_motion(prim: Any, keywords: Table) -> None:
    body, mass = UsdPhysics.RigidBodyAPI.Apply(prim), UsdPhysics.MassAPI.Apply(prim)
    body.CreateKinematicEnabledAttr(keywords["kind"] == "kinematic")
    body.CreateStartsAsleepAttr(keywords.get("asleep", False))
    body.CreateVelocityAttr(Gf.Vec3f(*keywords.get("linear_velocity", (0, 0, 0))))
    body.CreateAngularVelocityAttr(Gf.Vec3f(*np.divide(keywords.get("angular_velocity", (0, 0, 0)), joints.DEGREE)))
    mass.CreateMassAttr(keywords["mass"])
    if "inertia" in keywords:
        moments, axes = principal_axes(keywords["inertia"])
        mass.CreateCenterOfMassAttr(Gf.Vec3f(*keywords["center_of_mass"]))
        mass.CreateDiagonalInertiaAttr(Gf.Vec3f(*moments))
        mass.CreatePrincipalAxesAttr(Gf.Quatf(*axes))
