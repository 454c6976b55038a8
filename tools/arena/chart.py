"""Draw the manual's chart from the table of speeds in the manual itself, so that the two cannot differ.

python -m tools.arena.chart
"""

import re
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

DOCS = Path(__file__).parents[2] / "docs"
COLORS = {
    "Physcore": "#1f77d0",
    "Physcore, draft": "#7db8f0",
    "Rapier": "#e8923a",
    "Jolt": "#8a8f98",
    "Box3D": "#5aa469",
}
PANELS = ("Two threads", "One thread")
ROW = re.compile(rf"^\| `(\w+)` \|((?: (?:[\d.]+|n/a) \|){{{len(COLORS) * len(PANELS)}}})$", re.MULTILINE)
BAR = 0.17  # of the space between two scenes


def read_speeds(page: str) -> tuple[list[str], np.ndarray]:
    """The scenes, and their ms a step as [panel, engine, scene]."""
    rows = ROW.findall(page.split("## ")[1])  # its first section
    cells = np.array([cells.replace("n/a", "nan").split("|")[:-1] for _, cells in rows], float)
    return [name for name, _ in rows], cells.T.reshape(len(PANELS), len(COLORS), -1)


def draw(scenes: list[str], speeds: np.ndarray) -> Figure:
    figure, places = Figure((9, 5), layout="constrained"), np.arange(len(scenes))
    panels = figure.subplots(1, len(PANELS), sharey=True)
    for axes, title, engines in zip(panels, PANELS, speeds, strict=True):
        for number, ((name, color), times) in enumerate(zip(COLORS.items(), engines, strict=True)):
            bars = axes.barh(places + BAR * (number - (len(COLORS) - 1) / 2), times, BAR, color=color, label=name)
            axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=8)
        axes.set(title=title, xlabel="ms a step; shorter is faster", yticks=places, yticklabels=scenes, xmargin=0.1)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    panels[-1].legend(loc="lower right", frameon=False)
    return figure


if __name__ == "__main__":
    draw(*read_speeds((DOCS / "performance.md").read_text(encoding="utf-8"))).savefig(DOCS / "images" / "speed.png")
