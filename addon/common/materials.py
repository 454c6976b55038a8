"""Densities to choose from, in kg/m³."""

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
