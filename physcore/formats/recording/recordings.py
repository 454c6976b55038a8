"""Recordings on disk: an array for the positions, the rotations and each kind of event, and the rest in a manifest."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import numpy as np

from ...common import checks, timeline
from ...common.arrays import Floats, Rows, frozen
from ...results.events import Events, sort_events
from ...results.recorded_bodies import SERIES, RecordedBodies, SoftMesh
from ...results.recording import Recording
from ...results.report import Finding, Report, Topic
from ...shapes import TriangleMesh
from ...soft.topology import MAX_VERTICES
from ..common import archives
from ..common.documents import Table, parameters, plain
from ..common.entries import Entry
from ..scene.shapes import ShapeReader, ShapeWriter

VERSION = 1
EVENT_TYPES = {name: rows.dtype for name, rows in vars(sort_events([])).items()}
LATER_EVENTS = {name for name in EVENT_TYPES if name.startswith(("soft_", "tear"))}  # that an older file lacks
MOTION = ("positions", "rotations", "vertices")
MAX_WIDTH = 50_000_000  # of a series


def row_types(cast: RecordedBodies) -> dict[str, np.dtype[Any]]:
    """Of each array. All but the events have a row for each frame."""
    shapes = (len(cast.names), 3), (len(cast.names), 4), (cast.vertex_count, 3)
    by_frame = dict(zip(MOTION, shapes, strict=True)) | {name: (width, 3) for name, width in cast.series.items()}
    return {name: np.dtype((np.float64, shape)) for name, shape in by_frame.items()} | EVENT_TYPES


def save(recording: Recording, path: Path) -> None:
    with archives.writing(path, compress=False) as archive:
        facts = {name: getattr(recording, name) for name in ("fps", "start_time", "cancelled", "report", "_bodies")}
        write_manifest(archive, facts)
        motion = dict(zip(MOTION, (recording.positions, recording.rotations, recording._vertices), strict=True))
        for name, rows in (motion | recording._series | vars(recording.events)).items():
            archive.add(name, rows)


def write_manifest(archive: archives.Writer, facts: Table) -> None:
    report: Report = facts["report"]
    timing = plain({name: facts[name] for name in ("fps", "start_time", "cancelled")}, archive.keep)
    findings = [  # without an empty `soft_bodies`, which the first release would refuse
        {key: value for key, value in vars(finding).items() if value or key != "soft_bodies"}
        for finding in report.findings
    ]
    contents = {"cast": describe_cast(archive, facts["_bodies"]), "report": vars(report) | {"findings": findings}}
    archive.manifest("recording", VERSION, timing | contents)


def describe_cast(archive: archives.Writer, cast: RecordedBodies) -> Table:
    shapes = ShapeWriter()
    table = {
        "shapes": shapes.tables,
        "body_shapes": [shapes.name(shape) for shape in cast.shapes],
        "static": np.flatnonzero(cast.is_static).tolist(),
        "deform": [
            {"body": body, "times": times, "vertices": keys} for body, (times, keys) in cast.vertex_keys.items()
        ],
    }
    if cast.scale_keys:
        table["resize"] = [
            {"body": body, "times": keys[0], "scales": keys[1]} for body, keys in cast.scale_keys.items()
        ]
    if cast.series:
        table["series"] = dict(cast.series)
    table["soft_bodies"] = [_describe_soft_mesh(each) for each in cast.soft_meshes]
    return {"names": cast.names, "soft_names": [each.name for each in cast.soft_meshes]} | plain(table, archive.keep)


def _describe_soft_mesh(mesh: SoftMesh) -> Table:
    torn = np.flatnonzero(mesh.tear_times < np.inf)
    tears = {"torn": torn, "tear_times": mesh.tear_times[torn]} if len(torn) else {}
    return {"triangles": mesh.triangles, "count": mesh.vertex_count} | tears


def load(path: Path) -> Recording:
    with archives.reading(path) as archive:
        root = archive.manifest({"recording": VERSION})
        cast = read_cast(root.table("cast"))
        types = row_types(cast)
        absent = {name: np.zeros(0, types[name]) for name in LATER_EVENTS.difference(archive.names)}
        arrays = {name: archive.array(name, may_map=True) for name in types if name not in absent} | absent
        rows = max(len(arrays["positions"]), 1) if arrays["positions"].ndim else 1
        for name, array in arrays.items():
            shape = (array.size,) if name in EVENT_TYPES else (rows, *types[name].shape)
            if array.shape != shape or array.dtype != types[name].base:
                raise root.error(f"its {name} have the wrong shape or type; make it again")
        with root.blamed():
            return Recording(
                positions=arrays["positions"],
                rotations=arrays["rotations"],
                events=Events(**{name: frozen(arrays[name]) for name in EVENT_TYPES}),
                report=_read_report(root.table("report")),
                fps=timeline.checked_fps(root.value("fps"), "recording"),
                start_time=number(root, "start_time"),
                cancelled=root.get("cancelled", bool),
                _bodies=cast,
                _vertices=arrays["vertices"],
                _series={name: arrays[name] for name in cast.series},
            )


def read_cast(entry: Entry) -> RecordedBodies:
    names, reader = entry.get("names", list), ShapeReader(entry.table("shapes"))
    shapes = [reader.named(entry, "body_shapes", name) for name in entry.get("body_shapes", list)]
    if len(shapes) != len(names) or not all(isinstance(name, str | None) for name in names):
        raise entry.error("its names do not fit its shapes; make it again")
    is_static, vertex_keys, scale_keys = np.zeros(len(names), bool), {}, {}
    with entry.blamed():
        for body in entry.get("static", list):
            is_static[checks.whole(body, "cast", "static", 0, len(names) - 1)] = True
        for keys in entry.tables("deform"):
            body = checks.whole(keys.get("body", int), "deform", "body", 0, len(names) - 1)
            vertex_keys[body] = _read_vertex_keys(keys, shapes[body])
        for keys in entry.tables("resize"):
            body = checks.whole(keys.get("body", int), "resize", "body", 0, len(names) - 1)
            times = checks.times(keys.value("times"), "resize")
            scale_keys[body] = times, checks.VECTOR.rows(keys.value("scales"), "resize", "scales", len(times))
        (series := entry.table("series", {})).allow(SERIES)
        widths = {name: checks.whole(series.get(name, int), "series", name, 0, MAX_WIDTH) for name in series.data}
    meshes = tuple(_read_soft_meshes(entry))
    return RecordedBodies(tuple(names), tuple(shapes), is_static, vertex_keys, meshes, scale_keys, widths)


def _read_soft_meshes(entry: Entry) -> Iterator[SoftMesh]:
    names, meshes = entry.get("soft_names", list), entry.tables("soft_bodies")
    if len(meshes) != len(names) or not all(isinstance(name, str | None) for name in names):
        raise entry.error("its names do not fit its soft bodies; make it again")
    for name, mesh in zip(names, meshes, strict=True):
        with mesh.blamed():
            count = checks.whole(mesh.get("count", int), "soft body", "count", 1, MAX_VERTICES)
            triangles = frozen(checks.triangles(mesh.value("triangles"), count, "soft body"))
            yield SoftMesh(name, triangles, count, _read_tear_times(mesh, len(triangles)))


def _read_tear_times(mesh: Entry, count: int) -> Floats:
    times = np.full(count, np.inf)
    if "torn" in mesh:
        torn = checks.Quantity((), "rows of its triangles", 0, count - 1).rows(mesh.value("torn"), "soft body", "torn")
        times[torn.astype(np.int64)] = checks.NUMBER.rows(
            mesh.value("tear_times"), "soft body", "tear_times", len(torn)
        )
    return frozen(times)


def _read_vertex_keys(entry: Entry, shape: Any) -> tuple[Floats, Rows]:
    if not isinstance(shape, TriangleMesh):
        raise entry.error("a body deforms that is not a mesh; make it again")
    times, frame = checks.times(entry.value("times"), "deform"), shape._given_vertices.shape
    return times, checks.Quantity(frame, "the mesh's").rows(entry.value("vertices"), "deform", "vertices", len(times))


def _read_report(entry: Entry) -> Report:
    return Report(
        findings=tuple(map(_read_finding, entry.tables("findings"))),
        seconds=read_seconds(entry),
        steps=entry.get("steps", int),
    )


def read_seconds(entry: Entry) -> dict[str, float]:
    seconds = entry.table("seconds")
    return {stage: number(seconds, stage) for stage in seconds.data}


def _read_finding(entry: Entry) -> Finding:
    entry.allow(parameters(Finding))
    value = entry.get("value", object)
    return Finding(
        topic=checks.choice(entry.get("topic", str), "finding", "topic", get_args(Topic)),  # type: ignore[arg-type]
        text=entry.get("text", str),
        value=value if isinstance(value, float) else number(entry, "value"),
        is_problem=entry.get("is_problem", bool),
        bodies=tuple(checks.whole(body, "finding", "bodies", -1, 2**31) for body in entry.get("bodies", list)),
        joint=entry.get("joint", int, None),
        soft_bodies=tuple(
            checks.whole(each, "finding", "soft_bodies", 0, 2**31) for each in entry.get("soft_bodies", list, [])
        ),
        time=number(entry, "time"),
        frame=entry.get("frame", int),
    )


def number(entry: Entry, key: str) -> float:
    return checks.NOT_NEGATIVE.number(entry.value(key), "recording", key)
