"""A bake's report, as the .blend file keeps it."""

import re
from collections.abc import Container
from typing import TYPE_CHECKING, NamedTuple

from bpy.types import Object, Scene

from ...common.wording import overflow_text, split_overflow
from .. import record
from ..record import Record

if TYPE_CHECKING:
    import physcore as pc

    from ...worker.trace import Names

MAX_ROWS = 5  # on one topic; the last stands for all the rest
MAX_NAMES = 1000  # in that row


class Row(NamedTuple):
    frame: int
    text: str
    is_problem: bool
    names: list[str]  # of its objects, as they were baked


def stored_report(report: "pc.Report", known: "Names") -> Record:
    rows = []

    def names_in(finding: "pc.Finding") -> list[str]:
        joint = [] if finding.joint is None else [known.joints[finding.joint]]
        soft = [known.soft_bodies[index] for index in finding.soft_bodies]
        return [*joint, *soft, *(known.bodies[row] for row in finding.bodies)]

    for topic in dict.fromkeys(finding.topic for finding in report.findings):
        shown, rest = split_overflow(report.about(topic), MAX_ROWS)
        rows += [Row(f.frame, f.text, f.is_problem, names_in(f)) for f in shown]
        if rest:
            names = dict.fromkeys(name for finding in rest[:MAX_NAMES] for name in names_in(finding))
            is_problem = any(finding.is_problem for finding in rest)
            rows.append(Row(rest[0].frame, overflow_text(rest), is_problem, list(names)[:MAX_NAMES]))
    stored = [{"frame": row.frame, "text": row.text, "is_problem": row.is_problem, "names": row.names} for row in rows]
    return {"rows": stored, "seconds": report.seconds}


def report_of(scene: Scene) -> tuple[list[Row], dict[str, float]] | None:
    """Its rows, and the seconds in each stage. None if it is not baked."""
    stored = record.load(scene)
    if stored is None:
        return None
    rows = [Row(row["frame"], row["text"], row["is_problem"], row["names"]) for row in stored["report"]["rows"]]
    return rows, stored["report"]["seconds"]


def by_baked_name(objects: list[Object]) -> dict[str, Object]:
    """A baked object is found even after it was renamed."""
    found = {obj.name_full: obj for obj in objects}
    for obj in objects:
        if (name := baked_name(obj)) and not (name in found and baked_name(found[name]) == name):
            found[name] = obj
    return found


def object_name(body_name: str, known: Container[str]) -> str:
    """An instance or a limb has the name of its object, and then its number or its bone in brackets."""
    starts = (body_name[: found.start()] for found in re.finditer(r"\[", body_name))
    return next((name for name in (body_name, *starts) if name in known), re.sub(r"\[\d+\]$", "", body_name))


def baked_name(obj: Object) -> str | None:
    return record.peek(obj).get("baked", {}).get("name") if record.exists(obj) else None
