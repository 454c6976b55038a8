"""Gathering a bake's impacts."""

from collections.abc import Callable

import numpy as np

import physcore as pc

MAX_IMPACTS = 1_000_000


class ImpactCollector:
    """If there are too many, the strongest are kept."""

    def __init__(self, min_impulse: float, min_speed: float, frame_start: int) -> None:
        self._min_impulse, self._min_speed, self._frame = min_impulse, min_speed, frame_start
        self._found: list[np.ndarray] = []
        self._held = self.count = 0
        self._max_impulse = 0.0  # N·s, while none has been hard enough

    def step_frame(self, world: pc.World, fps: float, steps: int, on_step: Callable[[], object]) -> None:
        """Take a frame's steps, each as a frame of a recording."""
        speeds = _speeds(world)
        recording = world.simulate(steps, fps * steps, progress=lambda *_: on_step())
        found = recording.impacts(self._min_impulse, min_speed=self._min_speed).copy()
        _face_away_from_the_slower(found, np.append(speeds, _speeds(world)[len(speeds) :]))
        found["frame"] = self._frame + found["frame"] / steps
        self._found.append(found)
        self._frame, self._held, self.count = self._frame + 1, self._held + len(found), self.count + len(found)
        if not self.count:
            self._max_impulse = recording.impacts(min_speed=self._min_speed)["impulse"].max(initial=self._max_impulse)
        if self._held > 2 * MAX_IMPACTS:
            self._found, self._held = [self.strongest()], MAX_IMPACTS

    def strongest(self) -> np.ndarray:
        """In order of time."""
        found = np.concatenate(self._found)
        return found[np.sort(np.argsort(-found["impulse"], kind="stable")[:MAX_IMPACTS])]

    def notes(self) -> list[str]:
        if not self.count:
            return [f"No impact reaches the Least Impulse. The strongest has {self._max_impulse:.3g} N·s."]
        text = f"Only the {MAX_IMPACTS:,} strongest of {self.count:,} impacts are kept. Raise the Least Impulse."
        return [text] if self.count > MAX_IMPACTS else []


def _speeds(world: pc.World) -> np.ndarray:
    """The speed of each body. A static or kinematic one counts as slower than any other."""
    bodies = world.bodies
    speeds = np.zeros(bodies.indices.max(initial=-1) + 1)
    speeds[bodies.indices] = np.where(bodies.kinds == "dynamic", np.linalg.norm(bodies.linear_velocities, axis=1), -1)
    return speeds


def _face_away_from_the_slower(impacts: np.ndarray, speeds: np.ndarray) -> None:
    """So that sparks leave an animated floor or a glued wall, and do not fly into it."""
    swapped = speeds[impacts["body_b"]] < speeds[impacts["body_a"]]
    impacts["body_a"][swapped], impacts["body_b"][swapped] = impacts["body_b"][swapped], impacts["body_a"][swapped]
    impacts["normal"][swapped] *= -1
