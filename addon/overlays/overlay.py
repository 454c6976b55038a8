"""Choosing what to show, and building it anew only when that changes."""

import dataclasses
from typing import Any

import numpy as np
from bpy.types import Context, Object

import physcore as pc

from ..bake.read.members import compound_chain
from ..features.preview import session
from .labels import draw_labels
from .renderer import Renderer
from .scene_source import SceneSource
from .sources import ObjectUids, OverlayData, PreviewSource, TraceSource

NEED_CONTACTS = {"contacts", "penetration"}


class Overlay:
    def __init__(self) -> None:
        self.scene_source, self._preview, self._trace = SceneSource(), PreviewSource(), TraceSource()
        self.drawing: pc.debug.Drawing | None = None
        self.caption: list[str] = []
        self._renderer, self._unit = Renderer(), 1.0
        self._built: tuple[Any, tuple] = None, ()  # what the drawing was made from
        self._shown: tuple[tuple, tuple] = (), ()  # objects, and the masks that they give

    def draw(self, context: Context) -> None:
        self.build(context)
        if self.drawing:
            self._renderer.render(self._unit, context.region_data is not None)
        draw_labels(context, self.drawing.labels if self.drawing else [], self.caption, self._unit)

    def build(self, context: Context) -> None:
        view = context.window_manager.physcore
        layers = view.layers()
        data, notes = self._fetch(context, layers)
        if data is None:
            self.drawing, self.caption, self._built = None, list(notes), (None, ())
            return
        objects = context.selected_objects if view.selected_only else context.visible_objects
        if (shown := (data.uids, view.selected_only, objects)) != self._shown[0]:
            self._shown = shown, _row_masks(data.uids, objects, view.selected_only)
        *masks, soft_bodies, cues = self._shown[1]
        bodies, areas = _chosen(data.unpacked.inspection, *masks)
        choice = (
            layers,
            view.trail_length,
            data.title,
            *(each.tobytes() for each in (bodies, areas, soft_bodies, cues)),
        )
        if self.drawing is None or data.unpacked is not self._built[0] or choice != self._built[1]:
            whole = data.unpacked.inspection
            inspection = dataclasses.replace(whole, areas=whole.areas[areas], cues=whole.cues[cues[whole.cues["cue"]]])
            trails = _padded(data.trails(view.trail_length), len(bodies)) if "trails" in layers else None
            self.drawing = inspection.draw(
                layers, bodies=np.flatnonzero(bodies), soft_bodies=np.flatnonzero(soft_bodies), trails=trails
            )
            self._renderer.load(self.drawing)
            self._built, self._unit = (data.unpacked, choice), data.unit
        if data.unpacked.left_out and {*layers} & {*NEED_CONTACTS, "impulses", "statistics"}:
            notes += (f"{data.unpacked.left_out:,} light, shallow contact points were left out",)
        counts = [data.title, *self.drawing.caption] if self.drawing.caption else []
        self.caption = [*counts, *notes, *data.notes]

    def _fetch(self, context: Context, layers: tuple[str, ...]) -> tuple[OverlayData | None, tuple[str, ...]]:
        if session.current:
            self.scene_source.close()
            self.scene_source = SceneSource()  # or it would follow every move of every body
            return self._preview.fetch(session.current), ()
        if data := self._trace.fetch(context):
            self.scene_source.close()
            return data, ()
        data = self.scene_source.fetch(context, not NEED_CONTACTS.isdisjoint(layers))
        return data, self._trace.notes + (() if data else self.scene_source.notes)


def _row_masks(uids: ObjectUids, objects: list[Object], are_selected: bool) -> tuple[np.ndarray, ...]:
    """Masks of the bodies, of the joints that bring their bodies along, of the areas, soft bodies and cues."""
    if are_selected:
        ids = np.array([whole.session_uid for obj in objects for whole in compound_chain(obj)], int)
    else:
        ids = np.array([0, *(obj.session_uid for obj in objects)])
    bodies, joints, *others = (
        np.isin(each, ids) for each in (uids.bodies, uids.joints, uids.areas, uids.soft_bodies, uids.cues)
    )
    return bodies, joints & are_selected, *others


def _chosen(inspection: pc.debug.Inspection, bodies: np.ndarray, joints: np.ndarray, areas: np.ndarray) -> tuple:
    """Masks of the inspection's bodies and areas."""
    chosen = np.ones(len(inspection.bodies) + 1, bool)  # a preview has yet to name what it emits; the last is the world
    chosen[: len(bodies)] = bodies[: len(chosen)]
    brought = inspection.joints[joints[inspection.joints["joint"]]]
    chosen[brought["body_a"]] = chosen[brought["body_b"]] = True
    return chosen[:-1], areas[inspection.areas["area"]]


def _padded(trails: list[np.ndarray], count: int) -> np.ndarray:
    """With NaN for the bodies that were yet to be made."""
    padded = np.full((len(trails), count, 3), np.nan, np.float32)
    for row, centers in zip(padded, trails, strict=True):
        row[: len(centers)] = centers
    return padded
