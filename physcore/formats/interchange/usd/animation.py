"""A recording as animated USD. A time code is a row of the recording."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from pxr import Gf, UsdGeom, Vt

from ....common.arrays import Floats, Ints
from ...common.colors import from_hex
from ...export.display import COLORS, Model, Playback
from .. import transforms
from . import gprims, stages

MAX_XFORMS = 100  # bodies that move; more become a point instancer


def write(playback: Playback, path: Path) -> None:
    (stage, root), namer, models = stages.new_stage(), stages.Namer(), playback.models()
    stage.SetTimeCodesPerSecond(playback.fps)
    stage.SetFramesPerSecond(playback.fps)
    stage.SetStartTimeCode(0)
    stage.SetEndTimeCode(int(playback.rows[-1]))
    movers, is_many = np.cumsum(playback.is_moving) - 1, playback.is_moving.sum() > MAX_XFORMS
    instanced: list[tuple[Model, Ints]] = []
    for model in models:
        is_instanced = playback.is_moving[model.bodies] & (is_many and model.vertex_keys is None)
        instanced += [(model, model.bodies[is_instanced])] * bool(is_instanced.any())
        for body in model.bodies[~is_instanced].tolist():
            mesh = _mesh(stage, namer.under(root, playback.names[body]), model, playback.colors[body])
            mesh.GetPrim().SetDisplayName(playback.names[body].encode(errors="replace").decode())
            operations = gprims.set_pose(
                mesh, transforms.compose(playback.start_positions[body], playback.start_rotations[body])
            )
            if playback.is_moving[body]:
                _animate(mesh, operations, playback, movers[body])
            for seconds, vertices in zip(*model.vertex_keys or ((), ()), strict=True):
                mesh.GetPointsAttr().Set(gprims.vectors(vertices), seconds * playback.fps)
                mesh.GetExtentAttr().Set(
                    gprims.vectors(np.array([vertices.min(0), vertices.max(0)])), seconds * playback.fps
                )
    if instanced:
        _instance(UsdGeom.PointInstancer.Define(stage, namer.under(root, "Bodies")), playback, instanced, movers)
    stages.write(stage, path)


def _mesh(stage: Any, path: Any, model: Model, color: int) -> Any:
    mesh = gprims.define_mesh(stage, path, model.visual)
    if model.visual.color is None:
        gprims.set_colors(mesh.GetPrim(), from_hex(COLORS[color]))
    return mesh


def _animate(mesh: Any, operations: tuple[Any, Any], playback: Playback, mover: int) -> None:
    rows, birth, death = playback.rows.tolist(), playback.births[mover], playback.lifetimes[mover]
    for row, position, rotation in zip(rows, playback.positions[:, mover], playback.rotations[:, mover], strict=True):
        operations[0].Set(Gf.Vec3d(*position), row)
        operations[1].Set(Gf.Quatd(*rotation), row)
    for place in sorted({0, birth, death} - {len(rows)}) if birth or death < len(rows) else ():
        mesh.GetVisibilityAttr().Set("inherited" if birth <= place < death else "invisible", rows[place])


def _instance(instancer: Any, playback: Playback, instanced: list[tuple[Model, Ints]], movers: Ints) -> None:
    """An instance's id is its body's index. There is a prototype for each shape and color."""
    stage, bodies = instancer.GetPrim().GetStage(), np.concatenate([own for _, own in instanced])
    colors = [playback.colors[own] * (model.visual.color is None) for model, own in instanced]
    keys = np.concatenate([place * len(COLORS) + own for place, own in enumerate(colors)])
    distinct, which = np.unique(keys, return_inverse=True)
    scope = UsdGeom.Scope.Define(stage, instancer.GetPath().AppendChild("Prototypes")).GetPath()
    meshes = [
        _mesh(stage, scope.AppendChild(f"Shape_{key}"), instanced[key // len(COLORS)][0], key % len(COLORS))
        for key in distinct.tolist()
    ]
    instancer.CreatePrototypesRel().SetTargets([mesh.GetPath() for mesh in meshes])
    instancer.CreateProtoIndicesAttr(Vt.IntArray.FromNumpy(which.astype(np.int32)))
    instancer.CreateIdsAttr(Vt.Int64Array.FromNumpy(ids := playback.indices[bodies].astype(np.int64)))
    own = movers[bodies]
    for place, row in enumerate(playback.rows.tolist()):
        instancer.CreatePositionsAttr().Set(gprims.vectors(playback.positions[place, own]), row)
        turns = _real_last(playback.rotations[place, own])
        instancer.CreateOrientationsfAttr().Set(Vt.QuatfArray.FromNumpy(turns), row)
        instancer.CreateOrientationsAttr().Set(
            Vt.QuathArray.FromNumpy(turns.astype(np.float16)), row
        )  # for older readers
        is_absent = (place < playback.births[own]) | (place >= playback.lifetimes[own])
        instancer.CreateInvisibleIdsAttr().Set(Vt.Int64Array.FromNumpy(ids[is_absent]), row)


def _real_last(rotations: Floats) -> Floats:
    return np.ascontiguousarray(np.roll(rotations, -1, axis=-1), np.float32)
