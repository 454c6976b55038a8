"""One engine on one scene. Run as a module, it is the child process that does the measuring."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from . import accuracy, shots, speed
from .engines import ENGINES, Unsupported
from .engines.adapter import Simulation
from .engines.physcore import start_without_passes
from .judge import judge
from .scene import DT, Scene

SUITES = {
    "accuracy": {build.__name__: build for build in accuracy.SCENES},
    "speed": {build.__name__: build for build in speed.SCENES},
    "shots": {build.__name__: build for build in shots.SCENES},
}
RESULT_MARK = "RESULT "  # sets the child's answer apart from whatever an engine prints


def load(suite: str, spec: str) -> Scene:
    """Build a scene from its name and arguments, such as `tower:25:0.1`."""
    name, *arguments = spec.split(":")
    if name not in SUITES[suite]:
        raise ValueError(f"no {suite} scene is called {name!r}; choose from {', '.join(SUITES[suite])}")
    try:
        return SUITES[suite][name](*map(json.loads, arguments))
    except (TypeError, ValueError) as error:
        raise ValueError(f"the arguments in {spec!r} do not fit the scene: {error}") from error


@dataclass(frozen=True)
class Result:
    ms: float = float("inf")  # per step
    error: float = float("inf")
    passed: bool = False
    note: str = ""  # why there are no figures
    verdict: Sequence[float] = ()  # of a shot, in place of ms and error: the fields of a Verdict


@dataclass(frozen=True)
class Trial:
    engine: str
    suite: str
    spec: str
    threads: int
    sleep: bool
    fixed: int = 0  # parts to cut each step into; Physcore then takes no passes

    def run(self) -> Result:
        """Measure in a fresh process, so that no engine's crash, threads or memory touch another's figures."""
        command = [sys.executable, "-m", "tools.arena.trial", json.dumps(asdict(self))]
        child = subprocess.run(command, capture_output=True, text=True, check=False, cwd=Path(__file__).parents[2])
        for line in child.stdout.splitlines():
            if line.startswith(RESULT_MARK):
                return Result(**json.loads(line.removeprefix(RESULT_MARK)))
        return Result(note="crashed: " + (child.stderr.strip().splitlines() or ["no message"])[-1][:100])

    def _start(self, scene: Scene) -> Simulation:
        if not self.fixed:
            return ENGINES[self.engine](scene, self.threads, self.sleep)
        adapter = start_without_passes if self.engine == "physcore" else ENGINES[self.engine]
        step, poses = adapter(replace(scene, timestep=DT / self.fixed), self.threads, self.sleep)
        return Simulation(lambda: [step() for _ in range(self.fixed)], poses)

    def measure(self) -> Result:
        scene = load(self.suite, self.spec)
        try:
            simulation = self._start(scene)
        except (Unsupported, ImportError) as reason:
            return Result(note=f"n/a ({reason})")
        if self.suite == "shots":
            verdict = judge(scene, simulation)
            return Result(passed=verdict.passed, verdict=verdict)
        step, poses = simulation
        track = [poses()]
        step()  # not timed: it may load code
        start = time.perf_counter()
        for _ in range(scene.steps - 1):
            if self.suite == "accuracy":
                track.append(poses())
            step()
        ms = (time.perf_counter() - start) * 1000 / (scene.steps - 1)
        track.append(poses())
        positions, rotations = (np.array(column, float) for column in zip(*track, strict=True))
        error = scene.error(positions, rotations) if np.isfinite(positions).all() else float("inf")
        return Result(ms, error, error <= scene.limit)


if __name__ == "__main__":
    result = Trial(**json.loads(sys.argv[1])).measure()
    print(RESULT_MARK + json.dumps(asdict(result)), flush=True)
    os._exit(0)  # bpy can hang at exit
