"""A row of Check's result."""

from typing import NamedTuple

from bpy.types import Object

MOST_ROWS = 4  # on one topic; the last stands for all the rest


class Problem(NamedTuple):
    topic: str
    text: str
    fix: str  # the label of its button
    objects: list[Object]


def shortened(problems: list[Problem]) -> list[Problem]:
    if len(problems) <= MOST_ROWS:
        return problems
    first, *others = rest = problems[MOST_ROWS - 1 :]
    objects = list(dict.fromkeys(obj for problem in rest for obj in problem.objects))
    return [*problems[: MOST_ROWS - 1], first._replace(text=f"{first.text}; and {len(others):,} more", objects=objects)]
