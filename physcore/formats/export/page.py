"""A recording as one web page that needs nothing else."""

from __future__ import annotations

import base64
import html
import json
from importlib import resources
from pathlib import Path
from string import Template
from typing import IO, Any

import numpy as np

from ...common.arrays import Rows
from ...common.checks import LARGEST
from ...common.errors import InvalidValueError
from ...results.recording import Recording
from ...results.report import Finding
from ..common import drafts
from ..common.colors import to_linear
from ..common.documents import Table
from .display import COLORS, Model, Playback, frames_apart, moving_bodies, soft_points

NOUN = "a page that physcore wrote"
OPENING = 1 << 14  # bytes in which a page has begun its data
MAX_POSES = 5_000_000  # 190 MB of page
NOTEBOOK_POSES = 200_000  # 7 MB; a notebook keeps its output
MAX_KEYS = 10_000  # of a soft body
MAX_HITS, MAX_FINDINGS = 20_000, 200
LONGEST = 400 << 20  # characters; a browser's strings end at about 512 million
FRAME = '<iframe sandbox="allow-scripts" title="{}" style="width:100%;height:480px;border:0" srcdoc="{}"></iframe>'


def write(recording: Recording, path: Path, every: int) -> None:
    text = _page(recording, Playback(recording, every, MAX_POSES, MAX_KEYS), path.stem)
    drafts.write(path, text.encode(errors="replace"))


def recognises(file: IO[bytes]) -> bool:
    return b'<script id="data" type="application/json">{"fps":' in file.read(OPENING)


def for_notebook(recording: Recording) -> str:
    """With as many frames as suit a notebook."""
    every = frames_apart(recording.frames, int(moving_bodies(recording).sum()), NOTEBOOK_POSES)
    keys = 2 * NOTEBOOK_POSES // max(soft_points(recording), 1)
    page = _page(recording, Playback(recording, every, MAX_POSES, min(keys, MAX_KEYS)), "Physcore")
    return FRAME.format(html.escape(repr(recording)), html.escape(page))


def _page(recording: Recording, playback: Playback, title: str) -> str:
    """Positions are from the middle of the view, since a browser draws in float32."""
    data = {
        "fps": playback.fps,
        "rows": playback.rows.tolist(),
        "times": recording.times[playback.rows].tolist(),
        "reach": playback.reach,
        "palette": COLORS,
        "colors": playback.colors.tolist(),
        "names": playback.names,
        "start": _packed(
            np.concatenate([playback.start_positions - playback.middle, playback.start_rotations], axis=-1)
        ),
        "movers": np.flatnonzero(playback.is_moving).tolist(),
        "births": playback.births.tolist(),
        "lifetimes": playback.lifetimes.tolist(),
        "poses": _packed(np.concatenate([playback.positions - playback.middle, playback.rotations], axis=-1)),
        "models": [_model(model) for model in playback.models()],
        "middle": playback.middle.tolist(),
        "hits": _hits(recording, playback),
        "findings": [_finding(finding, playback) for finding in recording.report.problems[:MAX_FINDINGS]],
    }
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    text = text.replace("<", "\\u003c")  # so that no name can end the script
    if len(text) > LONGEST:
        raise InvalidValueError(f"the page would be over {LONGEST >> 20} MB; use lighter meshes, or save a .glb")
    scripts = {name: _asset(f"{name}.js") for name in ("three", "bodies", "timeline", "player")}
    return Template(_asset("page.html")).substitute(title=html.escape(title), data=text, **scripts)


def _hits(recording: Recording, playback: Playback) -> Table:
    """The hardest, in order of time."""
    hits = recording.impacts()
    hits = hits[(abs(hits["position"]) < LARGEST).all(axis=1) & (hits["impulse"] + hits["speed"] < LARGEST)]
    hits = hits[np.sort(np.argsort(-hits["impulse"], kind="stable")[:MAX_HITS])]
    return {
        "values": _packed(np.column_stack([hits["frame"], hits["speed"], hits["position"] - playback.middle])),
        "bodies": _packed(playback.places_of(np.column_stack([hits["body_a"], hits["body_b"]])), "<i4"),
    }


def _finding(finding: Finding, playback: Playback) -> Table:
    places = playback.places_of(np.array(finding.bodies, int))
    return {"frame": finding.frame, "text": finding.text, "bodies": places[places >= 0].tolist()}


def _model(model: Model) -> Table:
    visual = model.visual
    return {
        "bodies": model.bodies.tolist(),
        "vertices": _packed(visual.vertices),
        "triangles": _packed(visual.triangles, "<u4"),
        "normals": None if visual.normals is None else _packed(visual.normals),
        "colors": None if visual.color is None else _packed(to_linear(visual.color)),
        "keys": model.vertex_keys
        and {"seconds": model.vertex_keys[0].tolist(), "vertices": _packed(model.vertex_keys[1])},
    }


def _packed(values: Rows, dtype: Any = "<f4") -> str:
    return base64.b64encode(values.astype(dtype).tobytes()).decode()


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath("viewer", name).read_text("utf-8")
