"""Bodies in a document: a table for one, with the keywords of `add_body`, or for many, with those of `add_bodies`."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import Any

import numpy as np

from ..._engine import state
from ...bodies import creation, properties
from ...bodies.body import Body
from ...common import checks
from ...common.arrays import Rows
from ...common.errors import InvalidValueError, PhyscoreError
from ...geometry.groups import numbered
from ...shapes.base import DENSITY
from ...storage.resizing import unscaled
from ...storage.storage import TENSOR_COLUMNS, TENSOR_ROWS
from ...world.world import World
from ..common.documents import Table, changed, differs
from ..common.entries import Entry, Names
from .shapes import ShapeReader, ShapeWriter, collider_count

DEFAULTS = World.add_body.__kwdefaults__ or {}
KEYED = ("follow", "deform", "resize")
KEYS = ["shape", *DEFAULTS, "force", "torque", *KEYED]
LOADS, POSE = ("force", "torque"), ("position", "rotation", "center")
FILLERS = DEFAULTS | dict.fromkeys((*LOADS, "center_of_mass"), (0, 0, 0)) | {"release_time": np.inf}  # for a column
ODD_PLURALS = {
    "mass": "masses",
    "layers": "layers",
    "asleep": "asleep",
    "held": "held",
    "center_of_mass": "center_of_masses",
}
MAX_SINGLE = 2000  # bodies; more are written as groups
MAX_COLLIDERS = 5_000_000
ON_TRACK = 1e-9  # m, and of a quaternion


def _plural(key: str) -> str:
    return ODD_PLURALS.get(key) or (key[:-1] + "ies" if key[-1] == "y" else key + "s")


GROUP_KEYS = {form: key for key in KEYS[: -len(KEYED)] for form in (key, _plural(key)) if form != "position"}


def describe(world: World, shapes: ShapeWriter, known: Names) -> list[Table]:
    storage = world._storage
    if not storage.names:
        return []
    columns, defaults = _columns(world)
    names, kinds = storage.names, properties.KIND.read(storage, np.arange(len(storage.names))).tolist()
    words = {"name": names, "shape": [shapes.name(shape) for shape in storage.shapes], "kind": kinds}
    is_own = {key: differs(rows, defaults[key]).reshape(len(rows), -1).any(axis=1) for key, rows in columns.items()}
    is_keyed = (storage.bodies["track"] != state.NONE) & (storage.bodies["kind"] != state.REMOVED)
    is_keyed[[*storage.deformations, *storage.scale_keys]] = True
    is_single = storage.by_serial(is_keyed, False) | (len(names) <= MAX_SINGLE)

    tables, bodies = [], world.bodies
    forms = list(zip(is_single, [name is None for name in names], is_own["inertia"], strict=True))
    for (single, _, _), run in groupby(range(len(names)), forms.__getitem__):
        rows = list(run)
        if not single and len(rows) > 1:
            group = {key: [values[row] for row in rows] for key, values in words.items()}
            tables.append(_group(group, {key: columns[key][rows] for key in columns if is_own[key][rows].any()}))
            continue
        for row in rows:
            table = changed({key: values[row] for key, values in words.items()}, DEFAULTS)
            table |= {key: values[row] for key, values in columns.items() if is_own[key][row]}
            tables.append(table | _keys_of(bodies[row], known))
    return tables


def _columns(world: World) -> tuple[dict[str, Rows], Table]:
    """Each number of every body, and its default. A removed body has only defaults."""
    storage, everyone = world._storage, np.arange(len(world._storage.names))
    rows, (distinct, which) = storage.rows_of(everyone), numbered(storage.shapes)
    bodies = {
        field: storage.read(field, rows) for field in ("kind", "mass", "waits", "release_time", "birth_time", *LOADS)
    }
    masses = np.array([(shape._density or DENSITY) * shape.volume for shape in distinct])
    unit_inertias = np.array([shape._solid.inertia for shape in distinct])[which]
    unit_inertias[:, TENSOR_COLUMNS, TENSOR_ROWS] = unit_inertias[:, TENSOR_ROWS, TENSOR_COLUMNS]
    own, inertias = unscaled(storage.tables, rows), np.empty_like(unit_inertias)
    inertias[:, TENSOR_COLUMNS, TENSOR_ROWS] = inertias[:, TENSOR_ROWS, TENSOR_COLUMNS] = own["unit_inertia"]
    defaults: Table = DEFAULTS | {
        "mass": np.clip(masses, checks.POSITIVE.low, checks.LARGEST)[which],
        "center_of_mass": np.array([shape._solid.center for shape in distinct])[which],
        "inertia": unit_inertias * bodies["mass"][:, None, None],
        "release_time": np.inf,
        "force": 0,
        "torque": 0,
    }
    columns = {key: each.read(storage, everyone) for key, each in properties.BY_NAME.items() if key != "kind"} | {
        "center_of_mass": own["local_center"],
        "inertia": inertias * bodies["mass"][:, None, None],
        "asleep": bodies["waits"] & state.UNTIL_HIT != 0,
        "held": bodies["waits"] & state.UNTIL_RELEASED != 0,
        "birth_time": bodies["birth_time"],
        "release_time": np.where(bodies["waits"] & state.UNTIL_TIME, bodies["release_time"], np.inf),
        "force": bodies["force"],
        "torque": bodies["torque"],
    }
    for key in ("linear_velocity", "angular_velocity"):  # a body that overflowed is static, whatever they were
        columns[key][bodies["kind"] == state.STATIC] = 0
    removed = properties.is_removed(storage, rows)
    for key, values in columns.items():
        values[removed] = np.broadcast_to(defaults[key], values.shape)[removed]
    return columns, defaults


def _group(words: dict[str, list[Any]], columns: dict[str, Rows]) -> Table:
    table: Table = {}
    for key, values in words.items():
        table |= changed({key: values[0]}, DEFAULTS) if len(set(values)) == 1 else {_plural(key): values}
    table["positions"] = columns.pop("position", np.zeros((len(words["kind"]), 3)))
    for key, rows in columns.items():
        table |= {_plural(key): rows} if differs(rows, rows[0]).any() else {key: rows[0]}
    return table


def _keys_of(body: Body, known: Names) -> Table:
    table: Table = {}
    if body.is_removed:
        return table
    if keys := body.pose_keys:
        table["follow"] = dict(zip(("times", "positions", "rotations"), keys, strict=True))
        if parent := body.parent:
            table["follow"]["parent"] = known.reference(parent.name, parent.index)
        if body.has_let_go:
            table["follow"]["let_go"] = True
    if scales := body._storage.scale_keys.get(body._row):
        table["resize"] = scales._asdict()
    if deformation := body._storage.deformations.get(body._row):
        table["deform"] = {"times": deformation.times, "vertices": deformation.keys}
    return table


class BodyReader:
    """Adds a document's bodies. Those that it lists in `removed` are there until their joints have been made."""

    def __init__(self, world: World, shapes: ShapeReader) -> None:
        self._world, self._shapes, self._colliders = world, shapes, 0
        self.removed: list[int] = []
        self._keyed: list[tuple[int, Entry]] = []

    def add(self, entries: Iterable[Entry]) -> None:
        def form(entry: Entry) -> object:
            """Tables of one form can be added at once, which is far quicker."""
            return (
                entry
                if "positions" in entry
                else [key in entry for key in ("mass", "density", "center_of_mass", "inertia")]
            )

        for _, run in groupby(entries, form):
            first, *others = run
            if "positions" in first:
                self._add_group(first)
            else:
                self._add_singles([first, *others])

    def _add_group(self, entry: Entry) -> None:
        entry.allow(GROUP_KEYS)
        values: Table = {}
        for key in entry.data:
            if GROUP_KEYS[key] in values:
                raise entry.error(f"{GROUP_KEYS[key]} is given twice; give it once", key)
            values[GROUP_KEYS[key]] = self._value(entry, key)
        entry.get("shapes" if "shapes" in entry else "shape", object)
        positions, shapes = values["position"], values["shape"]
        count = len(positions) if isinstance(positions, list) or np.ndim(positions) else 0
        colliders = sum(map(collider_count, shapes)) if isinstance(shapes, list) else count * collider_count(shapes)
        self._count(entry, colliders)
        with entry.blamed():
            self._create(values)

    def _add_singles(self, entries: list[Entry]) -> None:
        rows = []
        for entry in entries:
            entry.allow([*KEYS, "positions"], ["shape"])
            rows.append({key: self._value(entry, key, True) for key in entry.data if key not in KEYED})
            self._count(entry, collider_count(rows[-1]["shape"]))
        keys, first = {"position"}.union(*rows), len(self._world._storage.names)
        try:
            self._create({key: _column([row.get(key, FILLERS.get(key)) for row in rows], key) for key in keys})
        except PhyscoreError:  # then one at a time, to find the place
            for entry, row in zip(entries, rows, strict=True):
                with entry.blamed():
                    self._create(row, is_one=True)
        self._keyed += [(index, entry) for index, entry in enumerate(entries, first) if entry.data.keys() & KEYED]

    def give_keys(self, known: Names) -> None:
        """Once all are there, since a body may follow a later one."""
        for index, entry in self._keyed:
            _give_keys(self._world._body(index), entry, known)

    def _value(self, entry: Entry, key: str, is_one: bool = False) -> Any:
        is_list = not is_one and isinstance(entry.data[key], list)
        if key in ("shape", "shapes"):
            if is_list:
                return [self._shapes.listed(entry, key, place) for place in range(len(entry.data[key]))]
            return self._shapes.of(entry, key)
        if key in ("name", "names"):
            return entry.data[key] if is_list else entry.get(key, str)
        return entry.value(key)

    def _count(self, entry: Entry, colliders: int) -> None:
        self._colliders += colliders
        if self._colliders > MAX_COLLIDERS:
            raise entry.error(f"there are over {MAX_COLLIDERS:,} bodies and parts of bodies, the most allowed")

    def _create(self, given: Table, is_one: bool = False) -> None:
        values, storage = dict(given), self._world._storage
        positions = None if is_one else checks.VECTOR.rows(values["position"], "new bodies", "positions")
        count = 1 if positions is None else len(positions)
        loads = {key: checks.VECTOR.rows(values.pop(key), "new body", key, count) for key in LOADS if key in values}
        kinds = np.array(values.get("kind", "dynamic"), object)
        is_removed = kinds == "removed"
        values["kind"] = np.where(is_removed, "static", kinds).tolist()
        indices = creation.create(storage, DEFAULTS | values, positions)
        for key, rows in loads.items():
            storage.bodies[key][indices] = rows
        self.removed += indices[np.broadcast_to(is_removed, count)].tolist() if count else []


def _column(values: list[Any], key: str) -> Any:
    """Three bodies that each have a number where a vector belongs must not pass for one vector."""
    if key == "inertia" and np.ndim(np.array(values[0], object)) != 2:
        raise InvalidValueError("inertia is not a tensor")
    if isinstance(FILLERS.get(key), tuple) and not isinstance(values[0], list | tuple | np.ndarray):
        raise InvalidValueError(f"{key} is not a vector")
    return values


def _give_keys(body: Body, entry: Entry, known: Names) -> None:
    if "resize" in entry:
        keys = entry.table("resize")
        keys.allow(["times", "scales"], ["times", "scales"])
        with keys.blamed():
            body.resize(**keys.values())
    if "follow" in entry:
        keys, bodies = entry.table("follow"), body._storage.bodies
        keys.allow(["times", "positions", "rotations", "parent", "let_go"], ["times", "positions"])
        written = bodies[body.index].copy()
        parent = (
            Body(body._storage, np.array([known.find(keys, "parent", keys.data["parent"])]))
            if "parent" in keys
            else None
        )
        with keys.blamed():
            body._follow(**keys.values("parent", "let_go"), parent=parent)
        bodies["has_let_go"][body.index] = keys.get("let_go", bool, False)
        # The engine and the jump onto a track round differently, so a pose that was on it stays as it was written.
        if all(np.abs(bodies[name][body.index] - written[name]).max() < ON_TRACK for name in POSE):
            for name in POSE:
                bodies[name][body.index] = written[name]
    if "deform" in entry:
        keys = entry.table("deform")
        keys.allow(["times", "vertices"], ["times", "vertices"])
        with keys.blamed():
            body.deform(**keys.values())
