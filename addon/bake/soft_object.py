"""What playing a soft body must know of its object."""

from typing import NamedTuple

import numpy as np
from bpy.types import Mesh, Object


class Faces(NamedTuple):
    """What a mesh's triangles are parts of."""

    corners: np.ndarray  # (triangles, 3), among its face corners
    owners: np.ndarray  # the face of each

    @classmethod
    def of(cls, mesh: Mesh) -> "Faces":
        corners, owners = (np.empty(width * len(mesh.loop_triangles), np.int32) for width in (3, 1))
        mesh.loop_triangles.foreach_get("loops", corners)
        mesh.loop_triangles.foreach_get("polygon_index", owners)
        return cls(corners.reshape(-1, 3), owners)


class SoftObject(NamedTuple):
    obj: Object
    faces: Faces
    triangles: np.ndarray  # their vertices
    max_warp: float  # past which a face is shown as its triangles
    modifier_index: int  # where its playback modifier goes in the stack
