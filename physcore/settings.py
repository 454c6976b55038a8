"""Every tunable of the engine."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal

from ._engine import state
from .common import checks
from .common.errors import InvalidValueError
from .common.files import PathLike, checked_path
from .geometry.materials import RULES, Rule

BroadPhase = Literal["trees", "grid", "sweep"]
BROAD_PHASES = {"trees": state.TREES, "grid": state.GRID, "sweep": state.SWEEP}
Quality = Literal["draft", "normal", "high"]
BY_QUALITY = ("sag", "max_overlap", "max_substeps")
QUALITIES = {"draft": (0.0048, math.inf, 64), "normal": (0.0012, 0.04, 1024), "high": (0.0003, 0.02, 4096)}
MAX_SUBSTEPS = 4096


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How a world is solved. The defaults are meant to need no tuning; change one with `dataclasses.replace`.

    Lengths are in *sizes*. A body's size is about its thickness, and a pair takes the smaller of its two.
    """

    quality: Quality = "normal"
    """One of "draft", "normal" and "high". Sets `sag`, `max_overlap` and `max_substeps` where they are None."""
    substeps: int = 4
    """Per step, at the lowest substep level. Each further level doubles them."""
    max_substeps: int | None = None
    """Per step; no island climbs past this. By quality: 64, 1024, 4096."""
    sag: float | None = None
    """Sizes that a body may sink under its own weight; the other tolerances scale with it. 0.0048, 0.0012, 0.0003."""
    max_overlap: float | None = None
    """Sizes that a step may sink bodies into each other; past it, it is taken again in passes. inf, 0.04, 0.02."""
    contact_frequency: float = 0.125
    """Cycles per substep, of the spring that pushes overlapping bodies apart."""
    contact_damping: float = 10.0
    """That spring's damping ratio."""
    joint_frequency: float = 0.25
    """Cycles per substep, of the spring that closes a joint."""
    joint_damping: float = 2.0
    """That spring's damping ratio."""
    break_time: float = 0.02
    """Seconds over which a joint's load is averaged before it is compared with the joint's strength."""
    push_rate: float = 3.0
    """Sizes per second: the fastest that an overlap is undone. Small bodies get at least √(g × size)."""
    slop: float = 0.005
    """Sizes. Distances that differ by less count as equal when choosing features. Nothing rests on it."""
    margin: float = 0.04
    """Sizes. Surfaces this near get a speculative contact, which acts only if the gap closes."""
    recycle_distance: float = 0.03
    """Sizes. A pair that has moved less keeps its contact points; 0 finds them afresh in each step."""
    padding: float = 0.06
    """Sizes, added to a moving body's AABB so that it need not look for neighbours in each step."""
    bounce_height: float = 0.01
    """Sizes. An impact slower than a fall from this height does not bounce."""
    sleep_time: float = 0.5
    """Seconds of stillness before an island sleeps."""
    sleep_distance: float = 0.001
    """Sizes. A body is still if none of it moves farther in half of `sleep_time`."""
    max_speed: float = 1e5
    """m/s. A safety limit, with a warning when it acts."""
    max_spin: float = 1e5
    """rad/s. Likewise."""
    max_impulse: float = math.inf
    """N·s. The most that one contact point may push with in a step; no limit by default."""
    friction_rule: Rule = "geometric_mean"
    """How two bodies' frictions give the pair's."""
    restitution_rule: Rule = "minimum"
    """The same for restitution."""
    broad_phase: BroadPhase = "trees"
    """How neighbours are found: "trees", "grid" or "sweep". It changes the speed, and no result."""

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, _checked(field.name, getattr(self, field.name)))
        for smaller, larger in ("substeps", "max_substeps"), ("slop", "margin"), ("recycle_distance", "margin"):
            if getattr(self, larger) is not None and getattr(self, smaller) > getattr(self, larger):
                raise InvalidValueError(
                    f"Settings: {smaller} is {getattr(self, smaller)}, above {larger} ({getattr(self, larger)}); "
                    f"lower it or raise {larger}"
                )

    @staticmethod
    def load(path: PathLike) -> Settings:
        """From a TOML file of these keys, bare or under [settings]. Those left out take their defaults."""
        from .formats.scene import scenes  # here, since the formats build settings

        return scenes.load_settings(checked_path(path))

    def save(self, path: PathLike) -> None:
        from .formats.scene import scenes

        scenes.save_settings(self, checked_path(path))


def _checked(name: str, value: Any) -> Any:
    if value is None and name in BY_QUALITY:
        return None
    if name == "quality":
        return checks.choice(value, "Settings", name, QUALITIES)
    if name == "broad_phase":
        return checks.choice(value, "Settings", name, BROAD_PHASES)
    if name in ("max_impulse", "max_overlap"):
        return checks.LIMIT.number(value, "Settings", name)
    if name.endswith("substeps"):
        return checks.whole(value, "Settings", name, 1, MAX_SUBSTEPS)
    if name.endswith("rule"):
        return checks.choice(value, "Settings", name, RULES)
    if name in ("margin", "recycle_distance", "padding", "bounce_height"):
        return checks.FRACTION.number(value, "Settings", name)
    return checks.POSITIVE.number(value, "Settings", name)


def write(settings: Settings, tuning: Any) -> None:
    """Copy settings into the engine's `Tuning` record."""
    values: dict[str, Any] = asdict(settings) | {
        "normal_sag": QUALITIES["normal"][0],
        "broad_phase": BROAD_PHASES[settings.broad_phase],
    }
    for name, default in zip(BY_QUALITY, QUALITIES[settings.quality], strict=True):
        values[name] = default if values[name] is None else values[name]
    for name in state.Tuning.fields:
        tuning[name] = RULES.get(values[name], values[name])
