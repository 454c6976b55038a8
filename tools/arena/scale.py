"""Physcore's own figures, from ten bodies to 100,000. Each is measured in a process of its own.

python -m tools.arena.scale [FIGURE ...] [--repeat 3]
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from timeit import timeit
from typing import Any

import numpy as np

import physcore as pc
from physcore._engine.runtime import platforms

from .. import wheels
from ..try_install import new_environment
from .engines import ENGINES
from .engines.physcore import build
from .mechanisms import chain, ragdolls
from .scene import Body, Scene, Sphere, cube, ground
from .trial import SUITES, Trial, load

ROOT = Path(__file__).parents[2]
CUBE = pc.Box((0.5, 0.5, 0.5))
MANY = 100_000
BROAD_PHASES = ("trees", "grid", "sweep")
BOXES = """
import physcore as pc
world = pc.World()
world.add_body(pc.Box((20, 20, 1)), position=(0, 0, -0.5), kind="static")
world.add_bodies(pc.Box((1, 1, 1)), positions=[(0, 0, z + 0.5) for z in range(10)])
world.step()
"""


def swarm(extent: tuple[float, float, float], count: int = 20_000) -> Scene:
    """Small, fast balls in empty space, so that every one looks for neighbours in every step."""
    random = np.random.default_rng(0)
    places, velocities = random.uniform(0, extent, (count, 3)), random.normal(0, 5, (count, 3))
    bodies = [Body(Sphere(0.05), tuple(p), velocity=tuple(v)) for p, v in zip(places, velocities, strict=True)]
    return Scene(bodies, 60, lambda positions, rotations: 0.0, 0.0, gravity=(0, 0, 0))


SWARMS = {"cloud": lambda: swarm((30, 30, 30)), "stream": lambda: swarm((3000, 3, 3))}


def fastest(repeat: int, *trials: tuple[str, int]) -> list[float]:
    """Milliseconds a step of a draft, for each scene and number of threads. They take turns."""
    turns = [
        [Trial("draft", "speed", spec, threads, False).run().ms for spec, threads in trials] for _ in range(repeat)
    ]
    return np.min(turns, axis=0).tolist()


def seconds_for(code: str, python: str | Path = sys.executable, folder: Path = ROOT, **variables: str) -> float:
    start = time.perf_counter()
    subprocess.run([python, "-c", code], check=True, cwd=folder, env=os.environ | variables)
    return time.perf_counter() - start


def step_time(world: pc.World, steps: int) -> float:
    """The mean, in ms."""
    start = time.perf_counter()
    for _ in range(steps):
        world.step()
    return 1000 * (time.perf_counter() - start) / steps


def threads(repeat: int) -> str:
    one, two = fastest(repeat, ("pyramids", 1), ("pyramids", 2))
    return f"pyramids takes {one:.2f} ms on one thread and {two:.2f} on two: {one / two:.2f} times as fast"


def crowded(repeat: int) -> str:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as hog:
        try:
            return f"while another process takes a core, {threads(repeat)}"
        finally:
            hog.kill()


def growth(repeat: int) -> str:
    small, large = fastest(repeat, ("box_pile:4000", 2), ("box_pile:40000", 2))
    return (
        f"4,000 cubes take {small:.2f} ms and 40,000 take {large:.1f}: {large / small / 10:.2f} times as long for each"
    )


def memory(repeat: int) -> str:
    def resident(field: str) -> int:
        return 1024 * int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0])

    pc.warm_up()
    scene = load("speed", f"box_pile:{MANY}")
    fixed, dynamic = scene.bodies[:-MANY], scene.bodies[-MANY:]
    positions, rotations = np.array([b.position for b in dynamic]), np.array([b.rotation for b in dynamic])
    scene.bodies, before = fixed, resident("VmRSS")
    world, start = build(scene, 2, False, pc.Settings(quality="draft")), time.perf_counter()
    world.add_bodies(CUBE, positions=positions, rotations=rotations)
    adding, each = time.perf_counter() - start, step_time(world, scene.steps)
    now, peak = ((resident(field) - before) / MANY / 1000 for field in ("VmRSS", "VmHWM"))
    times = f"{adding:.2f} s to add and {each:.0f} ms a step"
    return f"{MANY:,} piled cubes take {now:.2f} kB each ({peak:.2f} at most), {times}"


def small(repeat: int) -> str:
    """Stacks of three cubes, stepped from Python with sleep off."""
    lines = []
    for count in (1, 10, 100):
        cubes = [cube(1, (i // 3 % 6 * 2, i // 18 * 2, 0.5 + i % 3)) for i in range(count)]
        scene = Scene([ground(), *cubes], 1000, lambda positions, rotations: 0.0, 0.0)
        steps = [ENGINES[name](scene, 1, False).step for name in ("physcore", "rapier")]
        turns = [[timeit(step, number=scene.steps) for step in steps] for _ in range(5 * repeat)]
        ours, theirs = np.min(turns, axis=0) * 1e6 / scene.steps
        lines.append(f"{count} take {ours:.1f} µs a step, and {theirs:.1f} in Rapier")
    return "; ".join(lines)


def churn(repeat: int) -> str:
    """An emitter rains 100,000 balls on a floor, of which 1,000 are alive at a time."""
    world, spent, held = pc.World(), [], []
    world.add_body(pc.Plane(), kind="static")
    cloud = pc.Emitter(pc.Sphere(0.05), position=(0, 0, 1), region=pc.Box((6, 6, 1)), rate=1000, lifetime=1)
    world.add_emitter(cloud)
    for _ in range(10):
        spent.append(step_time(world, 600))
        held.append(sum(table.nbytes for table in world._storage.tables.contents()[1].values()) / 1e6)
    return (
        f"of {len(cloud.bodies):,} births, the second tenth takes {spent[1]:.2f} ms a step and {held[1]:.1f} MB of "
        f"tables, and the last {spent[-1]:.2f} ms and {held[-1]:.1f} MB"
    )


def _ten_awake(sleepers: int, repeat: int) -> float:
    """Ten cubes in two stacks ride a slow conveyor, which keeps them awake."""
    world, side = pc.World(), int(sleepers**0.5) + 1
    world.add_body(pc.Plane(), kind="static")
    world.add_bodies(CUBE, positions=[(i % side, i // side, 0.25) for i in range(sleepers)])
    world.add_body(pc.Box((200, 5, 1)), position=(0, -9, 0), kind="static", surface_velocity=(0.2, 0, 0))
    world.add_bodies(CUBE, positions=[(i % 2, -9, 0.75 + i // 2 * 0.5) for i in range(10)])
    step_time(world, 120)
    spent = min(step_time(world, 1000) for _ in range(repeat))
    if world.statistics.awake_bodies != 10:
        raise RuntimeError(f"{world.statistics.awake_bodies} bodies are awake")
    return spent


def sleepers(repeat: int) -> str:
    return f"{MANY:,} sleeping cubes and ten awake take {_ten_awake(MANY, repeat):.3f} ms a step"


def few(repeat: int) -> str:
    return f"ten awake cubes take {_ten_awake(0, repeat):.3f} ms a step"


def install(repeat: int) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python = new_environment(wheels.build(platforms.host().name, folder), folder) / "python"
        size = sum(path.stat().st_size for path in folder.glob("environment/lib/**/*") if path.is_file())
        seconds = seconds_for(BOXES, python, folder, PHYSCORE_CACHE_DIR="empty")
    return f"with all that it needs the library takes {size / 1e6:.0f} MB, and first steps boxes after {seconds:.2f} s"


def compiling(repeat: int) -> str:
    with tempfile.TemporaryDirectory() as name:
        copy = Path(shutil.copytree(ROOT / "physcore", Path(name, "physcore")))
        first = seconds_for(BOXES, folder=copy.parent, PHYSCORE_CACHE_DIR=name)
        with (copy / "_engine/solver/contacts/rims.py").open("a") as edited:
            edited.write("# an edit\n")
        again = seconds_for(BOXES, folder=copy.parent, PHYSCORE_CACHE_DIR=name)
    return f"a checkout steps boxes after {first:.0f} s, and after {again:.1f} s once one kernel has been edited"


def glue(repeat: int) -> str:
    shards = pc.fracture(*pc.Box((20, 20, 5)).surface(), pieces=10_000)
    shapes, positions, times = [each.shape for each in shards], [each.position for each in shards], []
    for _ in range(repeat):
        world = pc.World()
        pieces, start = world.add_bodies(shapes, positions=positions), time.perf_counter()
        bonds = world.add_glue(pc.Glue(pieces)).bonds
        times.append(time.perf_counter() - start)
    return f"finding the {len(bonds):,} bonds of {len(shards):,} pieces takes {min(times):.1f} s"


def cloth(repeat: int) -> str:
    """Fifty mixed bodies of about a kilogram fall on a pinned 64 x 64 sheet, for five seconds with sleep off."""

    def spent(stiffness: float, threads: int) -> tuple[float, float]:
        world, random, (vertices, triangles) = (
            pc.World(threads=threads, sleeping=False),
            np.random.default_rng(0),
            pc.sheet(2, 64),
        )
        world.add_body(pc.Plane(), kind="static")
        world.add_soft_body(
            pc.SoftBody(
                vertices, triangles, position=(0, 0, 1), pins=abs(vertices).max(axis=1) > 0.999, stiffness=stiffness
            )
        )
        rock = pc.ConvexHull(random.normal(0, 0.04, (14, 3)))
        shapes = [pc.Sphere(0.07), pc.Box((0.12, 0.12, 0.12)), pc.Capsule(0.04, 0.18), rock, pc.Cylinder(0.06, 0.1)]
        places = 0.3 * np.indices((5, 5, 2)).reshape(3, -1).T + random.uniform(-0.03, 0.03, (50, 3)) + (-0.6, -0.6, 1.2)
        bodies = world.add_bodies(shapes * 10, positions=places, rotations=random.normal(size=(50, 4)))
        world.step()
        landing, lying = step_time(world, 60), step_time(world, 240)
        if bodies.positions[:, 2].min() < 0.4:
            raise RuntimeError("a body has fallen through")
        return (landing + 4 * lying) / 5, landing

    rows = {}
    for stiffness in (0.5, 0.35):
        one, two = np.min([[spent(stiffness, 1), spent(stiffness, 2)] for _ in range(repeat)], axis=0)
        rows[f"stiffness={stiffness}"] = {"Two threads": two[0], "In the first second": two[1], "One thread": one[0]}
    return _table(rows)


def _stage_times(name: str, broad_phase: Any = "trees") -> dict[str, float]:
    """The mean ms a step, after the first."""
    scene, spent = (SUITES["speed"] | SWARMS)[name](), Counter[str]()
    world = build(scene, 2, False)
    world.settings = pc.Settings(broad_phase=broad_phase)
    world.step()
    for _ in range(scene.steps - 1):
        world.step()
        spent.update(world.statistics.seconds)
    return {stage: 1000 * seconds / (scene.steps - 1) for stage, seconds in spent.items()}


def _table(rows: dict[str, dict[str, float]]) -> str:
    columns = list(next(iter(rows.values())))
    cells = [[f"`{name}`", *(f"{ms:.2f}" for ms in row.values())] for name, row in rows.items()]
    lines = (f"| {' | '.join(row)} |" for row in (["Scene", *columns], ["---"] * (len(columns) + 1), *cells))
    return "\n".join(["ms a step", *lines])


def stages(repeat: int) -> str:
    runs = {name: [_stage_times(name) for _ in range(repeat)] for name in SUITES["speed"]}
    return _table({name: min(times, key=lambda spent: sum(spent.values())) for name, times in runs.items()})


def broad_phases(repeat: int) -> str:
    rows = {}
    for name in (*SUITES["speed"], *SWARMS):
        turns = [[_stage_times(name, method)["broad_phase"] for method in BROAD_PHASES] for _ in range(repeat)]
        rows[name] = dict(zip(BROAD_PHASES, np.min(turns, axis=0), strict=True))
    return _table(rows)


FIGURES: dict[str, Callable[[int], str]] = {
    figure.__name__: figure
    for figure in (
        threads,
        crowded,
        growth,
        memory,
        churn,
        sleepers,
        few,
        small,
        install,
        compiling,
        glue,
        cloth,
        chain,
        ragdolls,
        stages,
        broad_phases,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser("scale", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figures", nargs="*", help=f"default: {' '.join(FIGURES)}")
    parser.add_argument("--repeat", default=3, type=int, choices=range(1, 10), help="runs; the fastest counts")
    options = parser.parse_args()
    if unknown := set(options.figures) - set(FIGURES):
        parser.error(f"no figure is called {unknown.pop()!r}; choose from {', '.join(FIGURES)}")
    if len(options.figures) == 1:
        print(f"{options.figures[0]}: {FIGURES[options.figures[0]](options.repeat)}", flush=True)
        return
    for name in options.figures or FIGURES:
        subprocess.run([sys.executable, "-m", __spec__.name, name, f"--repeat={options.repeat}"], check=True, cwd=ROOT)


if __name__ == "__main__":
    main()
