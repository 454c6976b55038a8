"""What a monitor has measured, as findings."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from .._engine import state
from .._engine.runtime.tables import Tables
from ..common.arrays import Rows
from ..common.linalg import norm
from ..common.units import count, quantity
from ..results.events import Events
from ..results.report import Finding, Topic
from .directed import DirectedWorld

NOISE = 1e-5  # a smaller share of a size or of the energy is rounding
VISIBLE = 0.1  # of the smaller body's size: an overlap or a gap from which it is a problem
AT_ONCE = 2.5  # steps, in which a structure takes up its own weight
SLIVERS = 2e-4  # of the bonds: so few are specks where a stress peaks, and say nothing of the structure
MAX_WAITING = 0.1  # of an emitter's births
NOTICEABLE = 0.05  # of the most energy that the bodies had: the same for a gain


class Findings:
    def __init__(
        self, world: DirectedWorld, measured: Tables, accounts: Rows, frame_at: Callable[[float], int]
    ) -> None:
        self._storage, self._joints, self._frame_at = world._storage, world.joints, frame_at
        self._measured, self._accounts = measured.head, accounts
        self._emitters, self._now = world.emitters, world.time
        self._soft_bodies, self._soft_accounts = world.soft_bodies, measured["shortfalls"][: len(world.soft_bodies)]

    def all(self, breaks: Events, start: float) -> Iterator[Finding]:
        yield from self._penetrations()
        yield from self._joint_gaps()
        yield from self._broken_joints(breaks.joint_break)
        yield from self._broken_bonds(breaks.bond_break, start)
        yield from self._energy_gain()
        yield from self._jams()
        yield from self._fallen()
        yield from self._starved()
        yield from self._crossed()
        yield from self._blocked()

    def _penetrations(self) -> Iterator[Finding]:
        for title, worst in self._worst("deepest", "Deepest penetration"):
            text = f"{title}: {_extent(worst)} between {' and '.join(map(self._name, worst['bodies']))}"
            yield self._extreme("penetration", text, worst, None)

    def _joint_gaps(self) -> Iterator[Finding]:
        for title, worst in self._worst("widest", "Widest joint gap"):
            joint = int(worst["joint"])
            yield self._extreme("joint_gap", f"{title}: {_extent(worst)} at {self._joint_name(joint)}", worst, joint)

    def _broken_joints(self, events: Rows) -> Iterator[Finding]:
        for event in events:
            joint = self._joints[event["joint"]]
            force, torque = (float(norm(event[name])) for name in ("force", "torque"))
            load = f"{quantity(force, 'N')} and {quantity(torque, 'N·m')}" if torque else quantity(force, "N")
            bodies = [body.index for body in (joint.body_a, joint.body_b) if body]
            text = f"Broken: {self._joint_name(event['joint'])}, under {load}"
            yield self._finding("broken_joint", text, force, True, bodies, event["time"], int(event["joint"]))

    def _broken_bonds(self, events: Rows, start: float) -> Iterator[Finding]:
        if len(events):
            first, bodies = events[0], (events[0]["body_a"], events[0]["body_b"])
            head = self._storage.tables.head
            at_once = np.count_nonzero(events["time"] < AT_ONCE * head["timestep"])
            is_early = start == 0 and at_once > SLIVERS * head["bond_count"]
            pair = " and ".join(map(self._name, bodies))
            text = f"Broken: {count(len(events), 'bond')} of glue, first between {pair}"
            if is_early:
                text += ", at once: it may be too weak for the weight"
            yield self._finding("broken_glue", text, len(events), is_early, bodies, first["time"])

    def _energy_gain(self) -> Iterator[Finding]:
        gained, most = self._measured["gained"], self._measured["most_energy"]
        if gained["value"] > NOISE * most > 0:
            share, body = gained["value"] / most, gained["bodies"][:1]
            text = f"Energy gained: {quantity(gained['value'], 'J')} ({_percent(share)} of the most in play), "
            text += f"chiefly by {self._name(body[0])}"
            yield self._finding("energy", text, gained["value"], share > NOTICEABLE, body, gained["time"])

    def _jams(self) -> Iterator[Finding]:
        for body, time in self._in_order(self._accounts["names_jam"], "jammed_at"):
            index, other = (int(self._accounts[field][body]) for field in ("jam_joint", "jam_body"))
            if index == state.NONE:
                text = f"Jammed: {self._name(other)} is driven into {self._name(body)}, which cannot move aside"
                yield self._finding("jam", text, 0, True, [body, other], time)
            else:
                bodies = [end.index for end in (self._joints[index].body_a, self._joints[index].body_b) if end]
                text = f"Jammed: {self._joint_name(index)} stalls or gives way, at {self._name(body)}"
                yield self._finding("jam", text, 0, True, bodies, time, index)

    def _fallen(self) -> Iterator[Finding]:
        for body, time in self._in_order(self._accounts["has_fallen"], "fell_at"):
            yield self._finding("fallen_body", f"Fell out of the scene: {self._name(body)}", 0, True, [body], time)

    def _starved(self) -> Iterator[Finding]:
        for body, time in self._in_order(self._accounts["starved_substeps"], "starved_at"):
            substeps = self._accounts["starved_substeps"][body]
            text = f"Needs more than the {substeps} substeps allowed: the island of {self._name(body)}"
            yield self._finding("starved_island", text, substeps, True, [body], time)
        substeps = int(self._storage.tables.head["tuning"]["max_substeps"])
        shows = bool(self._measured["deepest_share"]["share"] > VISIBLE)
        for body, time in self._in_order(self._accounts["was_unmet"], "unmet_at"):
            text = f"Needed more passes than it could have: {self._name(body)}"
            yield self._finding("starved_island", text, substeps, shows, [body], time)
        for index in np.flatnonzero(self._soft_accounts["substeps"]):
            (time, substeps), name = self._soft_accounts[["time", "substeps"]][index], self._soft_name(index)
            text = f"Softer than it is set, as it needs more than the {substeps} substeps allowed: {name}"
            yield replace(self._finding("starved_island", text, substeps, True, [], time), soft_bodies=(int(index),))

    def _crossed(self) -> Iterator[Finding]:
        for index in np.flatnonzero(self._soft_accounts["crossings"]):
            time, edges, other = self._soft_accounts[["seen_at", "crossings", "crossed_with"]][index]
            text = f"Starts crossed, and may get worse: {self._soft_name(index)} passes through "
            text += f"{'itself' if other == index else self._soft_name(other)} at {count(edges, 'edge')}"
            soft_bodies = tuple(dict.fromkeys([int(index), int(other)]))
            yield replace(self._finding("crossed", text, edges, True, [], time), soft_bodies=soft_bodies)

    def _blocked(self) -> Iterator[Finding]:
        for emitter in self._emitters:
            if emitter._is_on and emitter.waiting > MAX_WAITING * len(emitter._born) + 1:
                name = f"emitter {emitter.index}" if emitter.name is None else f"'{emitter.name}'"
                text = f"No room for {count(emitter.waiting, 'birth')} of {name}: give it more room, or more speed"
                yield self._finding("blocked_emitter", text, emitter.waiting, True, [], self._now)

    def _worst(self, name: str, title: str) -> Iterator[tuple[str, Any]]:
        """In metres, and then for its size if that is a problem that the first would hide."""
        plain, relative = self._measured[name], self._measured[f"{name}_share"]
        if plain["share"] > NOISE:
            yield title, plain
        if relative["share"] > max(VISIBLE, 2 * plain["share"]):
            yield f"{title} for its size", relative

    def _in_order(self, chosen: Rows, field: str) -> Iterator[tuple[int, float]]:
        bodies = np.flatnonzero(chosen)
        bodies = bodies[np.argsort(self._accounts[field][bodies], kind="stable")]
        return zip(bodies.tolist(), self._accounts[field][bodies].tolist(), strict=True)

    def _extreme(self, topic: Topic, text: str, worst: Any, joint: int | None) -> Finding:
        bodies = dict.fromkeys(worst["bodies"].tolist())
        return self._finding(topic, text, worst["value"], worst["share"] > VISIBLE, bodies, worst["time"], joint)

    def _finding(
        self, topic: Topic, text: str, value: Any, is_problem: Any, bodies: Any, time: Any, joint: int | None = None
    ) -> Finding:
        return Finding(
            topic=topic,
            text=text,
            value=float(value),
            is_problem=bool(is_problem),
            bodies=tuple(map(int, bodies)),
            joint=None if joint == state.NONE else joint,
            time=float(time),
            frame=self._frame_at(float(time)),
        )

    def _name(self, body: Any) -> str:
        name = self._storage.names[body]
        return f"body {body}" if name is None else f"'{name}'"

    def _soft_name(self, index: Any) -> str:
        name = self._soft_bodies[index].name
        return f"soft body {index}" if name is None else f"'{name}'"

    def _joint_name(self, joint: Any) -> str:
        name = self._joints[joint].name
        return f"joint {joint}" if name is None else f"'{name}'"


def _extent(worst: Any) -> str:
    return f"{quantity(worst['value'], 'm')} ({_percent(worst['share'])} of the body's size)"


def _percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{100 * share:.2g}%"
