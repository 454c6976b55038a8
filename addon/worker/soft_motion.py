"""A soft body through the frames."""

import numpy as np

import physcore as pc


class SoftRecorder:
    def __init__(self, soft: pc.SoftBody, unit: float) -> None:
        self._soft, self._unit = soft, unit
        self._shapes: list[np.ndarray] = []
        self._lives = np.zeros(len(soft.triangles), np.int32)

    def add_frame(self) -> None:
        self._shapes.append((self._soft.vertices / self._unit).astype(np.float32))
        self._lives += np.isinf(self._soft.tear_times)

    def results(self, loop: int) -> tuple[np.ndarray, np.ndarray]:
        """Its vertices (frames, vertices, 3), and the number of frames on which each triangle is whole."""
        shapes, self._shapes = np.array(self._shapes), []
        return pc.blend_into_loop(shapes, loop).astype(np.float32) if loop else shapes, self._lives
