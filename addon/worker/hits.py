"""Gathering a bake's impacts."""

from collections.abc import Callable

import numpy as np

import physcore as pc

MOST_IMPACTS = 1_000_000


class Hits:
    """If there are too many, the strongest are kept."""

    def __init__(self, min_impulse: float, min_speed: float, frame_start: int) -> None:
        self._min_impulse, self._min_speed, self._frame = min_impulse, min_speed, frame_start
        self._found: list[np.ndarray] = []
        self._held = self.count = 0
        self._hardest = 0.0  # N·s, while none has been hard enough

    def step_frame(self, world: pc.World, fps: float, steps: int, on_step: Callable[[], object]) -> None:
        """Take a frame's steps, each as a frame of a recording."""
        paces = _paces(world)
        recording = world.simulate(steps, fps * steps, progress=lambda *_: on_step())
        found = recording.impacts(self._min_impulse, min_speed=self._min_speed).copy()
        _face_away_from_the_slower(found, paces)
        found["frame"] = self._frame + found["frame"] / steps
        self._found.append(found)
        self._frame, self._held, self.count = self._frame + 1, self._held + len(found), self.count + len(found)
        if not self.count:
            self._hardest = recording.impacts(min_speed=self._min_speed)["impulse"].max(initial=self._hardest)
        if self._held > 2 * MOST_IMPACTS:
            self._found, self._held = [self.strongest()], MOST_IMPACTS

    def strongest(self) -> np.ndarray:
        """In order of time."""
        found = np.concatenate(self._found)
        return found[np.sort(np.argsort(-found["impulse"], kind="stable")[:MOST_IMPACTS])]

    def notes(self) -> list[str]:
        if not self.count:
            return [f"No impact reaches the Least Impulse. The strongest has {self._hardest:.3g} N·s."]
        text = f"Only the {MOST_IMPACTS:,} strongest of {self.count:,} impacts are kept. Raise the Least Impulse."
        return [text] if self.count > MOST_IMPACTS else []


def _paces(world: pc.World) -> np.ndarray:
    """The speed of each body. A static or kinematic one counts as slower than any other."""
    bodies = world.bodies
    paces = np.zeros(bodies.indices.max(initial=-1) + 1)
    paces[bodies.indices] = np.where(bodies.kinds == "dynamic", np.linalg.norm(bodies.linear_velocities, axis=1), -1)
    return paces


def _face_away_from_the_slower(hits: np.ndarray, paces: np.ndarray) -> None:
    """So that sparks leave an animated floor or a glued wall, and do not fly into it."""
    swapped = paces[hits["body_b"]] < paces[hits["body_a"]]
    hits["body_a"][swapped], hits["body_b"][swapped] = hits["body_b"][swapped], hits["body_a"][swapped]
    hits["normal"][swapped] *= -1
