"""Soft bodies that start through themselves or each other."""

import numpy as np

from ...bake.read.reading import Reading
from .problems import Problem

TOPIC = "CROSSED"


def find(reading: Reading, crossings: list[tuple[tuple[int, int], np.ndarray]]) -> list[Problem]:
    problems = []
    for pair, point in crossings:
        one, other = (reading.soft_bodies[index].obj for index in pair)
        place = ", ".join(f"{round(value, 3) + 0:g}" for value in point / reading.unit)
        if one == other:
            text = f"'{one.name}' starts through itself near ({place}), and will stay so. Part its faces there"
        else:
            text = f"'{one.name}' and '{other.name}' start crossed near ({place}), and will stay so. Move them apart"
        problems.append(Problem(TOPIC, text, "", list(dict.fromkeys((one, other)))))
    return problems
