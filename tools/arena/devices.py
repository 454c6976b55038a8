"""Time a scene on the CPU and with the GPU, by stage, and print a Markdown table.

python -m tools.arena.devices [SCENE ...] [--threads 2] [--quality draft] [--skip 120] [--steps 30]

The scenes are those of the speed suite, such as box_pile:100000. Both devices start from the same snapshot.
"""

import argparse
import os
from collections import Counter
from typing import Any

import physcore as pc

from .engines.physcore import build
from .trial import load

WARM_UP = 3  # steps, in which shaders are compiled and buffers grow
SHOWN = ("broad_phase", "narrow_phase", "islands", "solver", "passes")


def measure(start: pc.Snapshot, device: Any, threads: int, steps: int) -> dict[str, float]:
    """The means of a step."""
    world, sums = start.world(), Counter[str]()
    world.device, world.threads = device, threads
    for step in range(WARM_UP + steps):
        world.step()
        if step >= WARM_UP:
            last = world.statistics
            sums.update({f"{stage}, ms": 1000 * last.seconds[stage] for stage in SHOWN})
            sums.update({"in all, ms": 1000 * sum(last.seconds.values()), "bodies on the GPU": last.gpu_bodies})
            sums.update({"dispatches": last.gpu_dispatches})
            sums.update({"MB sent": last.gpu_bytes_sent / 1e6, "MB read": last.gpu_bytes_read / 1e6})
    return {name: total / steps for name, total in sums.items()}


def main() -> None:
    parser = argparse.ArgumentParser("devices", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenes", nargs="*", default=["box_pile"])
    parser.add_argument("--threads", default=2, type=int)
    parser.add_argument("--quality", default="normal", choices=("draft", "normal", "high"))
    parser.add_argument("--skip", default=120, type=int, help="steps before the snapshot, in which a pile lands")
    parser.add_argument("--steps", default=30, type=int, choices=range(1, 10_000), metavar="N", help="that are timed")
    options = parser.parse_args()
    try:
        print(f"{pc.World(device='gpu').adapter}; {options.threads} threads; each step's mean\n")
        scenes = {spec: load("speed", spec) for spec in options.scenes}
    except (pc.PhyscoreError, ValueError) as error:
        parser.error(str(error))
    for place, (spec, scene) in enumerate(scenes.items()):
        world = build(scene, os.cpu_count() or 1, False, pc.Settings(quality=options.quality))
        for _ in range(options.skip):
            world.step()
        start = world.snapshot()
        rows = {device: measure(start, device, options.threads, options.steps) for device in ("cpu", "gpu")}
        if not place:
            headings = ["scene", "device", *rows["cpu"]]
            print("|", " | ".join(headings), "|\n|", " | ".join(["---"] * len(headings)), "|")
        for device, row in rows.items():
            cells = (f"{value:,.{0 if value >= 100 or not value else 1}f}" for value in row.values())
            print(f"| `{spec}` | {device} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
