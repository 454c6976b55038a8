"""Choosing what to show, and building it anew only when that changes."""

import dataclasses
from typing import Any

import numpy as np
from bpy.types import Context, Object

import physcore as pc

from ..bake.read.members import compound_chain
from ..features.preview import session
from .lettering import write
from .painting import Painter
from .scenery import Scenery
from .sources import Baked, Cast, Live, Sight

NEED_CONTACTS = {"contacts", "penetration"}


class Overlay:
    def __init__(self) -> None:
        self.scenery, self._live, self._baked = Scenery(), Live(), Baked()
        self.drawing: pc.debug.Drawing | None = None
        self.caption: list[str] = []
        self._painter, self._unit = Painter(), 1.0
        self._built: tuple[Any, tuple] = None, ()  # what the drawing was made from
        self._shown: tuple[tuple, tuple] = (), ()  # objects, and the masks that they give

    def draw(self, context: Context) -> None:
        self.build(context)
        if self.drawing:
            self._painter.paint(self._unit, context.region_data is not None)
        write(context, self.drawing.labels if self.drawing else [], self.caption, self._unit)

    def build(self, context: Context) -> None:
        view = context.window_manager.physcore
        layers = view.layers()
        sight, notes = self._sight(context, layers)
        if sight is None:
            self.drawing, self.caption, self._built = None, list(notes), (None, ())
            return
        objects = context.selected_objects if view.selected_only else context.visible_objects
        if (shown := (sight.cast, view.selected_only, objects)) != self._shown[0]:
            self._shown = shown, _narrowed(sight.cast, objects, view.selected_only)
        *masks, softs = self._shown[1]
        bodies, areas = _chosen(sight.seen.inspection, *masks)
        choice = (layers, view.trail_length, sight.title, bodies.tobytes(), areas.tobytes(), softs.tobytes())
        if self.drawing is None or sight.seen is not self._built[0] or choice != self._built[1]:
            seen = dataclasses.replace(sight.seen.inspection, areas=sight.seen.inspection.areas[areas])
            trails = sight.trails(view.trail_length) if "trails" in layers else None
            self.drawing = seen.draw(
                layers, bodies=np.flatnonzero(bodies), soft_bodies=np.flatnonzero(softs), trails=trails
            )
            self._painter.load(self.drawing)
            self._built, self._unit = (sight.seen, choice), sight.unit
        if sight.seen.left_out and {*layers} & {*NEED_CONTACTS, "impulses", "statistics"}:
            notes += (f"{sight.seen.left_out:,} light, shallow contact points were left out",)
        counts = [sight.title, *self.drawing.caption] if self.drawing.caption else []
        self.caption = [*counts, *notes, *sight.notes]

    def _sight(self, context: Context, layers: tuple[str, ...]) -> tuple[Sight | None, tuple[str, ...]]:
        if session.current:
            self.scenery.close()
            self.scenery = Scenery()  # or it would follow every move of every body
            return self._live.sight(session.current), ()
        if sight := self._baked.sight(context):
            self.scenery.close()
            return sight, ()
        sight = self.scenery.sight(context, not NEED_CONTACTS.isdisjoint(layers))
        return sight, self._baked.notes + (() if sight else self.scenery.notes)


def _narrowed(cast: Cast, objects: list[Object], are_selected: bool) -> tuple[np.ndarray, ...]:
    """Masks of the bodies, of the joints that bring their bodies along, of the areas and of the soft bodies."""
    if are_selected:
        ids = np.array([whole.session_uid for obj in objects for whole in compound_chain(obj)], int)
    else:
        ids = np.array([0, *(obj.session_uid for obj in objects)])
    bodies, joints, areas, softs = (
        np.isin(each, ids) for each in (cast.bodies, cast.joints, cast.areas, cast.soft_bodies)
    )
    return bodies, joints & are_selected, areas, softs


def _chosen(seen: pc.debug.Inspection, bodies: np.ndarray, joints: np.ndarray, areas: np.ndarray) -> tuple:
    """Masks of the inspection's bodies and areas."""
    chosen, brought = np.append(bodies, False), seen.joints[joints[seen.joints["joint"]]]  # the last is the world
    chosen[brought["body_a"]] = chosen[brought["body_b"]] = True
    return chosen[:-1], areas[seen.areas["area"]]
