"""The shape of a limb, in the frame of its first bone."""

from __future__ import annotations

import math
from itertools import product

import numpy as np

from ..common.arrays import Floats
from ..common.linalg import inner, matmul, norm
from ..geometry import rotations
from ..geometry.hull import TOLERANCE, principal_extents
from ..shapes import Capsule, Compound, ConvexHull, Part, Shape
from .roles import Role
from .skeleton import Skeleton, distances_to_segments

# Where there is no skin, of the skeleton's extent. They are a person's, of about 75 kg at 1.8 m.
RADII: dict[Role, float] = {
    "spine": 0.063, "neck": 0.028, "head": 0.052, "arm": 0.025, "forearm": 0.021, "hand": 0.019,
    "thigh": 0.04, "shin": 0.029, "foot": 0.022,
}  # fmt: skip
TRUNK_WIDTH = 1.55  # over its depth
SLENDERNESS = 0.15  # any other bone's radius, over its length
MIN_THICKNESS = 0.12  # of a hull, over its width
MIN_POINTS = 4
UNMENDED = 1e-6  # a hull's tolerance
STRAY = 4.0  # times the usual distance from its bone, beyond which a few points were weighted to it by mistake
MAX_STRAYS = 0.25
HOLLOW = 1.5  # times the volume of a skin and its props, past which each has its own hull
DIRECTIONS = np.array(
    [each for each in product(range(-2, 3), repeat=3) if math.gcd(*each) == 1 and inner(each, each) < 6]
)
Y, Z = np.array([0, 1.0, 0]), np.array([0, 0, 1.0])


def fit(skeleton: Skeleton, rows: list[int], role: Role, roll: float) -> Shape:
    """Around the skin of those bones, or else around the bones."""
    first = rows[0]
    bone, head, back = skeleton.bones[first], skeleton.heads[first], rotations.inverse(skeleton.frames[first])
    pivot, turn = skeleton.joint_on(first)
    tails = rotations.rotate(back, skeleton.tails[rows] - head)
    length = float(tails[:, 1].max()) if role not in ("head", "spine", "hand") else float(tails[0, 1])
    skin = np.concatenate([_own_skin(skeleton, row) for row in rows])
    clouds = [cloud for cloud in (skin, *(prop for row in rows for prop in skeleton.bones[row].props)) if _spans(cloud)]
    clouds = [rotations.rotate(back, cloud - head) for cloud in clouds if bone.radius is None]

    def hull(points: Floats) -> Shape:
        corners = _corners(points, length)
        middle = np.concatenate(clouds).mean(axis=0)
        is_smooth = len(corners) > len(DIRECTIONS) / 2  # then it has no flat sides to mend, which is most of the work
        corners = pivot + rotations.rotate(turn, middle + (corners - middle) * bone.scale)
        return ConvexHull(corners, UNMENDED if is_smooth else TOLERANCE)

    def capsule(center: Floats, axis: Floats, radius: float, height: float) -> Shape:
        along = float(norm(axis * bone.scale))
        radius *= (float(bone.scale.sum()) - along) / 2
        place = pivot + rotations.rotate(turn, center), rotations.product(turn, rotations.between(Z, axis))
        return Compound([Part(Capsule(radius, max(height * along, 2 * radius)), *place)])

    if clouds and bone.shape != "capsule":
        whole, parts = hull(np.concatenate(clouds)), [hull(cloud) for cloud in clouds if len(clouds) > 1]
        return Compound(parts) if parts and whole.volume > HOLLOW * sum(part.volume for part in parts) else whole
    if clouds:
        points = np.concatenate(clouds)
        center = (points.min(axis=0) + points.max(axis=0)) / 2
        radius = max(float(norm((points - center)[:, ::2]).mean()), MIN_THICKNESS * length / 2)
        return capsule(center, Y, radius, float(np.ptp(points[:, 1])))
    radius = bone.radius or (RADII[role] * skeleton.extent if role in RADII else SLENDERNESS * length)
    if role == "spine" and length < 2 * radius:  # lying across, so that the body does not roll
        across = rotations.rotate(rotations.from_vector(Y * roll), np.array([1.0, 0, 0]))
        return capsule(Y * length / 2, across, radius, 2 * radius * TRUNK_WIDTH)
    return capsule(Y * length / 2, Y, radius, length + radius * (role != "head"))


def _spans(points: Floats) -> bool:
    return len(points) >= MIN_POINTS and bool(np.ptp(points, axis=0).any())


def _own_skin(skeleton: Skeleton, row: int) -> Floats:
    if len(skin := skeleton.bones[row].skin) * MAX_STRAYS < 1:
        return skin
    distances = distances_to_segments(skin, skeleton.heads[row], skeleton.tails[row])
    is_stray = distances > max(STRAY * np.median(distances), skeleton.lengths[row])
    return skin[~is_stray] if is_stray.mean() < MAX_STRAYS else skin


def _corners(points: Floats, length: float) -> Floats:
    """The farthest point in each of some directions, which are spread as the points are. Cloth is made thicker."""
    middle, _, axes, extents = principal_extents(points)
    least = MIN_THICKNESS * max(extents[1], length / 2)
    for axis, extent in zip(axes[:2], extents, strict=False):
        if extent < least:
            points = np.concatenate([points + axis * (side * (least - extent) / 2) for side in (-1, 1)])
    spread = matmul(points - middle, axes.T) / np.maximum(extents, least)
    return points[np.unique([matmul(spread, direction).argmax() for direction in DIRECTIONS])]
