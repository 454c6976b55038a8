"""Meshes on disk."""

from __future__ import annotations

import codecs
import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...common import checks, files
from ...common.errors import InvalidFileError, InvalidValueError, PhyscoreError
from ...common.files import PathLike, checked_path
from ...shapes import TriangleMesh, Visual
from ...shapes.visuals import merged
from .gltf import reading as gltf
from .model import Model

BY_TRIMESH, GLTF = (".obj", ".stl", ".ply", ".off", ".dae"), (".gltf", ".glb")
MAX_BYTES = 1 << 30
QUIET = logging.NullHandler()  # or each missing texture would print a traceback


def load_mesh(path: PathLike, scale: ArrayLike = 1.0) -> TriangleMesh:
    """All that an OBJ, STL, PLY, COLLADA or glTF file shows, as one mesh that is shown in its colors.

    glTF is turned so that Z is up. The others have no agreed units or axes: give `scale=0.001` for millimetres.
    """
    model, factors = Model(checked_path(path)), checks.scale(scale, "load_mesh", "scale")
    with model.blamed():
        visual = merged(read_visuals(model, model.path))._mapped(np.diag(factors))
        mesh = TriangleMesh(visual.vertices, visual.triangles)
    model.warn()
    return mesh if visual.color is None else mesh.with_visuals(visual)


def read_visuals(model: Model, path: Path) -> list[Visual]:
    """One for each piece or material."""
    if path.suffix.lower() not in (*BY_TRIMESH, *GLTF):
        raise InvalidValueError(f"{path.name} is not named as a mesh; give one of {', '.join((*BY_TRIMESH, *GLTF))}")
    visuals = gltf.read_visuals(model, path) if path.suffix.lower() in GLTF else _by_trimesh(model, path)
    if not visuals:
        raise InvalidFileError(
            f"{path} has no faces; fetch it again if it is cut short, or mesh it if it is a point cloud"
        )
    return visuals


def _by_trimesh(model: Model, path: Path) -> list[Visual]:
    import trimesh  # here, since it takes a while

    trimesh.util.log.addHandler(QUIET)
    with files.opened(path) as file:
        if path.stat().st_size > MAX_BYTES:
            raise InvalidFileError(f"{path} is over {MAX_BYTES >> 30} GB; decimate it")
        try:
            beside = trimesh.resolvers.FilePathResolver(str(path))  # for materials, and only within its folder
            source = io.BytesIO(_tidy_obj(file.read())) if path.suffix.lower() == ".obj" else file
            scene = trimesh.load_scene(source, path.suffix.lower()[1:], resolver=beside, process=False)
            return list(_pieces(model, path, scene))
        except PhyscoreError as error:
            raise InvalidFileError(f"{path}: {error}") from error
        except Exception as error:  # its parsers raise whatever they meet
            cause = checks.shown(str(error) or type(error).__name__)
            raise InvalidFileError(
                f"{path} is damaged, or is no {path.suffix} file ({cause}); export it again"
            ) from error


def _tidy_obj(text: bytes) -> bytes:
    """trimesh passes over a vertex unless its line begins with "v ", which shifts the corners of every face."""
    return re.sub(rb"(?m)^[ \t]+", b"", text.removeprefix(codecs.BOM_UTF8)).replace(b"\t", b" ")


def _pieces(model: Model, path: Path, scene: Any) -> Iterator[Visual]:
    for node in sorted(scene.graph.nodes_geometry, key=str):
        matrix, name = scene.graph[node]
        mesh = scene.geometry[name]
        if len(getattr(mesh, "faces", ())):
            amount, _, unit = (mesh.metadata.get("units") or "").partition(" * ")  # which only COLLADA has
            matrix = np.array(matrix) * (float(amount) if unit == "meters" else 1.0)
            yield _visual(model, path, mesh)._mapped(matrix[:3, :3], matrix[:3, 3])


def _visual(model: Model, path: Path, mesh: Any) -> Visual:
    look, vertices, triangles, color = mesh.visual, np.array(mesh.vertices), np.array(mesh.faces), None
    if look.kind == "vertex":
        color = look.vertex_colors[:, :3] / 255
    elif look.kind == "face":
        vertices, triangles = vertices[triangles].reshape(-1, 3), np.arange(triangles.size).reshape(-1, 3)
        color = np.repeat(look.face_colors[:, :3] / 255, 3, axis=0)
    elif look.kind == "texture" and (look.material.name not in (None, "material_0") or path.suffix.lower() == ".dae"):
        color = look.material.main_color[:3] / 255
        if getattr(look.material, "image", None) or getattr(look.material, "baseColorTexture", None):
            model.omit("Textures are left out", path.name)
    return Visual(vertices, triangles, color=color)
