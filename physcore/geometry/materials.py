"""What a part of a body may have of its own, and the rules by which two materials combine."""

from __future__ import annotations

from typing import Literal

from .._engine import state

Rule = Literal["geometric_mean", "mean", "minimum", "maximum", "product"]
RULES = {
    "geometric_mean": state.GEOMETRIC_MEAN,
    "mean": state.MEAN,
    "minimum": state.MINIMUM,
    "maximum": state.MAXIMUM,
    "product": state.PRODUCT,
}
OVERRIDES = ("friction", "restitution", "rolling_resistance", "static_friction", "layers", "mask")  # by `Collider` bit
RULE_FIELDS = ("friction_rule", "restitution_rule")
