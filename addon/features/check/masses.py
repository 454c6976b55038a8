"""Glued bodies that are far too light for the strength of their glue, so that nothing would break them."""

import numpy as np
from bpy.types import Context, Object

from ...bake.read.glues import glued_collections
from ...bake.read.reading import Reading
from ...common.materials import material_named_in
from .problems import Problem

TOPIC = "MASS"
LIGHTEST = 200  # kg/m³
WEAKEST = 1e5  # Pa; weaker glue is no real material's


def find(reading: Reading) -> list[Problem]:
    problems = []
    for glue in (each for each in reading.world.glues if WEAKEST < each.strength < np.inf):
        pieces = [body for body in glue.bodies if body.index < len(reading.poses) and body.kind == "dynamic"]
        mass, volume = sum(body.mass for body in pieces), sum(body.shape.volume for body in pieces)
        if mass < LIGHTEST * volume:
            text = (
                f"'{glue.name}' glues {volume:.3g} m³ that weigh only {mass:.3g} kg, so it will fly off and not break"
            )
            problems.append(Problem(TOPIC, text, "Give Real Masses", [reading.owners[body.index] for body in pieces]))
    return problems


def give_masses(context: Context, objects: list[Object]) -> None:
    """From the name of each one's glue, or else of its materials."""
    glued = glued_collections(context.scene)[::-1]
    presets = {obj: each.physcore.glue.preset for each in glued for obj in each.all_objects}
    for obj in objects:
        names = presets.get(obj, ""), *(slot.name for slot in obj.material_slots)
        obj.physcore.material = material_named_in(names)
