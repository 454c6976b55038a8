"""A row of Check's result."""

from typing import NamedTuple

from bpy.types import Object

from ...common.wording import overflow_text, split_overflow

MAX_ROWS = 4  # on one topic; the last stands for all the rest


class Problem(NamedTuple):
    topic: str
    text: str
    fix: str  # the label of its button, if it has one
    objects: list[Object]


def shortened(problems: list[Problem]) -> list[Problem]:
    shown, rest = split_overflow(problems, MAX_ROWS)
    if not rest:
        return problems
    objects = list(dict.fromkeys(obj for problem in rest for obj in problem.objects))
    return [*shown, rest[0]._replace(text=overflow_text(rest), objects=objects)]
