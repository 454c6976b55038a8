"""Densities to choose from, in kg/m³."""

import re
from collections.abc import Iterable

# A file stores the place in this table, so new ones go at the end.
DENSITIES = {
    "FOAM": 30,
    "CORK": 240,
    "PINE": 500,
    "OAK": 750,
    "ICE": 917,
    "PLASTIC": 1050,
    "RUBBER": 1150,
    "BRICK": 1900,
    "CONCRETE": 2400,
    "GLASS": 2500,
    "ALUMINIUM": 2700,
    "GRANITE": 2700,
    "STEEL": 7850,
    "COPPER": 8960,
    "LEAD": 11340,
    "GOLD": 19300,
}
USUAL = "PLASTIC"  # about as dense as water, and as instances are
OTHER_WORDS = {
    "WOOD": "OAK", "WOODEN": "OAK", "METAL": "STEEL", "IRON": "STEEL", "CHROME": "STEEL", "BRASS": "COPPER",
    "BRONZE": "COPPER", "ALUMINUM": "ALUMINIUM", "STONE": "GRANITE", "ROCK": "GRANITE", "MARBLE": "GRANITE",
    "CEMENT": "CONCRETE", "MORTAR": "BRICK", "PLASTER": "BRICK", "CERAMIC": "GLASS", "PORCELAIN": "GLASS",
}  # fmt: skip


def material_named_in(names: Iterable[str]) -> str:
    """The first that is a word of one of the names, such as "OldWood.001"."""
    words = (word.upper() for name in names for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name))
    words = (form for word in words for form in (word, word.removesuffix("S")))
    return next((OTHER_WORDS.get(word, word) for word in words if word in DENSITIES | OTHER_WORDS), USUAL)
