"""What went wrong in a run, or nearly did, and where."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ..common.units import count, quantity

Topic = Literal[
    "penetration",
    "joint_gap",
    "broken_joint",
    "broken_glue",
    "energy",
    "jam",
    "fallen_body",
    "starved_island",
    "blocked_emitter",
    "crossed",
]
MAX_PRINTED = 10  # findings on one topic


@dataclass(frozen=True, kw_only=True)
class Finding:
    topic: Topic
    text: str
    """A sentence that names the bodies."""
    value: float
    """A depth or a gap in m, a force in N, an energy in J, or a count, as of substeps or bonds. Otherwise zero."""
    is_problem: bool
    """False for the worst of something that stayed too small to see."""
    bodies: tuple[int, ...]
    joint: int | None = None
    soft_bodies: tuple[int, ...] = field(default=(), repr=False)
    time: float
    """The world's, in seconds."""
    frame: int
    """The first at or after that time."""

    def __str__(self) -> str:
        return f"Frame {self.frame}: {self.text}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Report:
    """Every step is looked at, not only the ends of frames. Print it to read it."""

    findings: tuple[Finding, ...]
    """By topic, and then by time."""
    seconds: dict[str, float]
    """The time in each stage."""
    steps: int

    @property
    def problems(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.is_problem)

    def about(self, topic: Topic) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.topic == topic)

    def __str__(self) -> str:
        lines = [count(len(self.problems), "problem") + ", marked !" if self.problems else "No problems"]
        for topic in dict.fromkeys(finding.topic for finding in self.findings):
            found = self.about(topic)
            lines += [f"{'!' if finding.is_problem else ' '} {finding}" for finding in found[:MAX_PRINTED]]
            if len(found) > MAX_PRINTED:
                lines.append(f"  and {len(found) - MAX_PRINTED:,} more like it")
        stages = [f"{stage.replace('_', ' ')} {quantity(spent, 's')}" for stage, spent in self.seconds.items()]
        total = f"  {count(self.steps, 'step')} took {quantity(sum(self.seconds.values()), 's')}"
        return "\n".join([*lines, f"{total}: {', '.join(stages)}" if stages else total])

    def __repr__(self) -> str:
        return f"<Report of {count(self.steps, 'step')}, with {count(len(self.problems), 'problem')}>"
