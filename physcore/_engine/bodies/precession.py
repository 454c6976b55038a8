"""The free rotation of a symmetric top, in closed form, for CCD.

A stick that spins about its own axis swings round its angular momentum. Turning it about its angular velocity, which
serves other bodies, would only make it wobble in place, and its ends would be looked for where they never go.
"""

from __future__ import annotations

from ..runtime.decorators import inline, routine
from ..runtime.maths import dot, reciprocal, rotate, spun, sqrt, unrotate
from ..runtime.vectors import ONES, Quat, Sym, Vec
from ..state import DYNAMIC, Body

MIN_SYMMETRY = 0.997  # 1 if two principal moments are equal; this is a difference of 2% of that to the third
MIN_ANISOTROPY = 1e-3  # of the mean moment; a body with less turns like a ball


@inline
def _transverse_moment(s: Sym) -> float:
    """The principal moment that is repeated, or 0 if none is.

    A deviator D with the eigenvalues 2d, -d and -d has tr D² = 6d² and det D = 2d³.
    """
    mean = (s.xx + s.yy + s.zz) / 3.0
    x, y, z = s.xx - mean, s.yy - mean, s.zz - mean
    d2 = (x * x + y * y + z * z + 2.0 * (s.xy * s.xy + s.xz * s.xz + s.yz * s.yz)) / 6.0
    d3 = 0.5 * (x * y * z - x * s.yz * s.yz - y * s.xz * s.xz - z * s.xy * s.xy) + s.xy * s.xz * s.yz
    is_top = d2 > (MIN_ANISOTROPY * mean) ** 2 and d3 * d3 > MIN_SYMMETRY * d2 * d2 * d2
    return mean - d3 / d2 if is_top else 0.0


@routine
def rotate_freely(body: Body, rotation: Quat, spin: Vec, time: float) -> tuple[Quat, Vec]:
    """A rotation and an angular velocity after a time, which may be negative.

    A top precesses at Ω = L / I, with I the transverse moment, while it turns about its own axis at ω - Ω.
    """
    inertia = body.unit_inertia
    moment = _transverse_moment(inertia) if body.role == DYNAMIC and dot(body.angular_freedom, ONES) == 3.0 else 0.0
    if moment == 0.0:
        return spun(rotation, spin * time), spin
    before = unrotate(rotation, spin)
    precession = rotate(rotation, inertia * before) / moment
    twisted = spun(rotation, (spin - precession) * time)
    after, result = unrotate(twisted, spin), spun(twisted, precession * time)
    return result, rotate(result, after) * sqrt(dot(before, inertia * before) * reciprocal(dot(after, inertia * after)))
