"""Opening a stage once it is known to be local and of a bearable size, and writing one."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Sdf, Tf, Usd, UsdGeom, UsdPhysics, UsdUtils

from ....common import files
from ....common.errors import FileAccessError, InvalidFileError
from ....common.version import __version__
from ...common import drafts
from .. import markup

MAX_BYTES, MAX_DEPTH, MAX_PRIMS = 4 << 30, 200, 1_000_000
QUOTED = re.compile(rb'"""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*+"|@[^@\n]*+@|#.*+')
CREATOR = "creator"  # in a layer's custom data


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """USD's own errors become Physcore's within the block."""
    try:
        layers = _Layers(path)
        layers.count(layers.root, Sdf.Path.absoluteRootPath, 0)
        stage = Usd.Stage.Open(layers.root)
        for error in stage.GetCompositionErrors()[:1]:
            raise InvalidFileError(f"{path} cannot be composed: {' '.join(str(error).split())}")
        yield stage
    except Tf.ErrorException as error:
        cause = " ".join(str(error.args[0].commentary if error.args else error).split())[:300]
        raise InvalidFileError(f"{path} is not valid USD: {cause}") from None


class _Layers:
    """Counts the prims that composing would make, since a few references to references can make billions."""

    def __init__(self, path: Path) -> None:
        self._path, self._counts = path, dict[tuple[str, str], int | None]()
        self._layers: dict[str, Any] = {}
        self.root = self._open(str(path.absolute()))

    def _open(self, name: str) -> Any:
        if name not in self._layers:
            if not name.endswith("]"):  # within a .usdz
                _require_shallow(Path(name))
            is_known, layer = bool(Sdf.Layer.Find(name)), Sdf.Layer.FindOrOpen(name)
            if not layer:
                raise InvalidFileError(f"{name} is not valid USD; export it again")
            if is_known and not layer.dirty:
                layer.Reload()
            for asset in layer.GetCompositionAssetDependencies():
                markup.require_local(asset, self._path)
            self._layers[name] = layer
        return self._layers[name]

    def count(self, layer: Any, path: Any, depth: int) -> int:
        if depth > MAX_DEPTH or self._counts.get(key := (layer.identifier, str(path)), 0) is None:
            raise InvalidFileError(f"{self._path} is nested too deeply, or {path} refers to itself")
        if key not in self._counts:
            self._counts[key] = None
            self._counts[key] = 1 + sum(self.count(*each, depth + 1) for each in self._arcs(layer, path))
        if (count := self._counts[key] or 0) > MAX_PRIMS:
            raise InvalidFileError(f"{self._path} comes to over {MAX_PRIMS:,} prims, the most allowed")
        return count

    def _arcs(self, layer: Any, path: Any) -> Iterator[tuple[Any, Any]]:
        """What a prim, or a layer's root, is made of."""
        for name in layer.subLayerPaths if path.IsAbsoluteRootPath() else ():
            yield self._open(layer.ComputeAbsolutePath(name)), path
        if not (spec := layer.GetPrimAtPath(path)):
            return
        yield from ((layer, child.path) for child in spec.nameChildren)
        if path.IsAbsoluteRootPath():
            return
        for variants in spec.variantSets.values():
            yield from ((layer, variant.primSpec.path) for variant in variants.variants.values())
        for arcs in spec.inheritPathList, spec.specializesList:
            yield from ((layer, target) for target in arcs.GetAddedOrExplicitItems())
        for arc in (*spec.referenceList.GetAddedOrExplicitItems(), *spec.payloadList.GetAddedOrExplicitItems()):
            other = self._open(layer.ComputeAbsolutePath(arc.assetPath)) if arc.assetPath else layer
            yield other, arc.primPath or other.GetDefaultPrimAsPath() or Sdf.Path.absoluteRootPath


def _require_shallow(path: Path) -> None:
    """The parser of text recurses without a limit."""
    with files.opened(path) as file:
        if path.stat().st_size > MAX_BYTES:
            raise InvalidFileError(f"{path} is over {MAX_BYTES >> 30} GB, the most allowed")
        text = file.read() if file.read(5) == b"#usda" else b""
    codes = np.frombuffer(QUOTED.sub(b"", text), np.uint8)
    steps = np.isin(codes, list(b"{[(")).astype(np.int8) - np.isin(codes, list(b"}])"))
    if np.cumsum(steps[steps != 0]).max(initial=0) > MAX_DEPTH:
        raise InvalidFileError(f"{path} is nested too deeply")


def new_stage() -> tuple[Any, Any]:
    """In SI units with Z up, and its default prim."""
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.z)
    UsdGeom.SetStageMetersPerUnit(stage, 1)
    UsdPhysics.SetStageKilogramsPerUnit(stage, 1)
    stage.GetRootLayer().customLayerData = {CREATOR: f"physcore {__version__}"}
    stage.SetDefaultPrim(root := UsdGeom.Xform.Define(stage, "/World").GetPrim())
    return stage, root


def write(stage: Any, path: Path) -> None:
    """USD writes only by name, so it does so elsewhere first."""
    with files.access(path, "write"), tempfile.TemporaryDirectory(prefix="physcore-") as scratch:
        copy, is_package = Path(scratch, f"scene{path.suffix.lower()}"), path.suffix.lower() == ".usdz"
        layer = copy.with_suffix(".usdc") if is_package else copy
        try:
            is_written = stage.GetRootLayer().Export(str(layer))
            is_written = is_written and (not is_package or UsdUtils.CreateNewUsdzPackage(str(layer), str(copy)))
        except Tf.ErrorException:
            is_written = False
        if not is_written:
            raise FileAccessError(f"cannot write {path}: USD could not write to {scratch}; check that disk")
        drafts.write(path, copy.read_bytes())


def is_own(path: Path) -> bool:
    try:
        layer = Sdf.Layer.OpenAsAnonymous(str(path), metadataOnly=True)
    except Tf.ErrorException:
        return False
    return bool(layer) and str(layer.customLayerData.get(CREATOR)).startswith("physcore ")


class Namer:
    """Paths for prims, from any names."""

    def __init__(self) -> None:
        self._taken: dict[str, int] = {}

    def under(self, parent: Any, name: str) -> Any:
        path = stem = f"{parent.GetPath()}/{Tf.MakeValidIdentifier(name.encode('ascii', 'replace').decode())}"
        while path in self._taken:
            self._taken[stem] += 1
            path = f"{stem}_{self._taken[stem]}"
        self._taken[path] = 1
        return Sdf.Path(path)
