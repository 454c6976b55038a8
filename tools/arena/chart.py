"""Draw the manual's charts from the tables in the manual itself, so that the two cannot differ.

python -m tools.arena.chart
"""

import re
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .judge import WORST_OVERLAP

DOCS = Path(__file__).parents[2] / "docs"
COLORS = {
    "Physcore": "#1f77d0",
    "Physcore, draft": "#7db8f0",
    "Rapier": "#e8923a",
    "Jolt": "#8a8f98",
    "Box3D": "#5aa469",
}
SPEED_ROW = re.compile(rf"^\| `(\w+)` \|((?: (?:[\d.]+|n/a) \|){{{len(COLORS)}}})$", re.MULTILINE)
ERROR_ROW = re.compile(rf"^\| ({'|'.join(COLORS)}) \| ([\w ]+) \| ([\d.]+) \| ([\d.]+) \|$", re.MULTILINE)
BAR = 0.17  # of the space between two scenes


def draw_speeds(page: str) -> Figure:
    rows = SPEED_ROW.findall(page.split("## ")[1])  # its first section
    speeds = np.array([cells.replace("n/a", "nan").split("|")[:-1] for _, cells in rows], float).T
    figure, places = Figure((7, 5), layout="constrained"), np.arange(len(rows))
    axes = figure.subplots()
    for number, ((name, color), times) in enumerate(zip(COLORS.items(), speeds, strict=True)):
        bars = axes.barh(places + BAR * (number - (len(COLORS) - 1) / 2), times, BAR, color=color, label=name)
        axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=8)
    axes.set(xlabel="ms a step; shorter is faster", yticks=places, yticklabels=[name for name, _ in rows], xmargin=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    axes.invert_yaxis()
    axes.legend(loc="lower right", frameon=False)
    return figure


def draw_errors(page: str) -> Figure:
    rows, figure = ERROR_ROW.findall(page), Figure((7, 4.5), layout="constrained")
    axes = figure.subplots()
    for engine in dict.fromkeys(row[0] for row in rows):
        points = {setting: (float(time), float(error)) for name, setting, error, time in rows if name == engine}
        axes.plot(*zip(*points.values(), strict=True), "o-", color=COLORS[engine], label=engine)
        for setting, point in list(points.items())[engine != "Physcore" :]:  # whole steps lie too close to label
            axes.annotate(setting, point, (4, 4), textcoords="offset points", color=COLORS[engine], fontsize=8)
    axes.axhline(100 * WORST_OVERLAP, color="black", linestyle=":", linewidth=1, label="A shot's limit")
    axes.set(xlabel="Seconds of stepping", ylabel="Worst overlap, % of a brick's size", yscale="log", xlim=(0, 1.6))
    axes.minorticks_off()
    axes.set_yticks([2, 5, 10, 20, 50], ["2", "5", "10", "20", "50"])
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper right", frameon=False)
    return figure


if __name__ == "__main__":
    text = (DOCS / "performance.md").read_text(encoding="utf-8")
    draw_speeds(text).savefig(DOCS / "images" / "speed.png")
    draw_errors(text).savefig(DOCS / "images" / "error.png")
