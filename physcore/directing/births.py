"""Finding room for the births that an emitter owes, at the end of a step."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..bodies.body import Bodies
from ..common import checks
from ..common.arrays import Flags, Floats, Ints
from ..common.linalg import norm
from ..geometry import rotations
from ..geometry.columns import TINY, tangents
from ..geometry.sampling import any_rotation, hashed, in_cone
from ..queries.methods import Kinds, Queries
from ..shapes import Shape
from ..storage.lives import set_deaths
from .emitters import Emitter

TRIES = 6  # places for each birth in a batch
CLEARANCE = 0.25  # of its radius: how much farther from a surface each try stands
FIRST_BATCH, LARGEST_BATCH = 8, 128  # births


class AddBodies(Protocol):
    def __call__(self, shape: list[Shape], *, positions: Floats, **properties: Any) -> Bodies: ...


class Candidates(NamedTuple):
    """By birth and by try, in the world."""

    origins: Floats  # where it would have been born, on the emitter as that stands now
    positions: Floats
    rotations: Floats
    linear_velocities: Floats
    angular_velocities: Floats
    ages: Floats  # s
    sources: Floats | None  # the centres of the pieces that chips come off


def emit(emitter: Emitter, world: Queries, add_bodies: AddBodies, seconds: float) -> None:
    """Births are in order, so the first that finds no room holds up the rest until the next step."""
    if not emitter._is_on:
        return
    amount = emitter._cracks.update(world._storage) if emitter.glues else seconds
    if emitter.glues and not len(emitter._cracks.bonds):  # chips that found no room are forgone
        emitter._due -= emitter.waiting
        return
    emitter._due = min(emitter._due + emitter.rate * amount, max(emitter.limit, emitter._due))
    size, now = FIRST_BATCH, float(world._storage.tables.head["time"])
    while emitter.waiting:
        numbers = len(emitter._born) + np.arange(min(emitter.waiting, size))
        kinds = emitter._kinds_of(numbers)
        shapes, radii = [emitter._kinds[kind] for kind in kinds], emitter._radii[kinds]
        candidates = _candidates(emitter, numbers, radii, seconds)
        is_free = _are_free(emitter, world, shapes, radii, candidates)
        tries = _chosen(candidates.positions, radii, is_free)
        if not tries:
            return
        _, positions, turns, velocities, spins, ages = (each[np.arange(len(tries)), tries] for each in candidates[:6])
        keywords = {"rotations": turns, "linear_velocities": velocities, "angular_velocities": spins}
        if emitter.name is not None:
            keywords["names"] = [f"{emitter.name}[{number}]" for number in numbers[: len(tries)]]  # type: ignore[assignment]
        bodies = add_bodies(shapes[: len(tries)], positions=positions, **keywords, **emitter.properties)
        set_deaths(world._storage, bodies._present(), now - ages + emitter.lifetime)
        emitter._adopt(bodies._indices)
        size = min(max(2 * len(tries), FIRST_BATCH), LARGEST_BATCH)


def _candidates(emitter: Emitter, numbers: Ints, radii: Floats, seconds: float) -> Candidates:
    """Each has flown for as long as it has been due, so that a stream is even. Later tries have flown less."""
    assert emitter._storage is not None
    head, tries = emitter._storage.tables.head, np.arange(TRIES)
    attempt = emitter.seed, head["step"], len(emitter._born), numbers[:, None], tries
    place, speed, spin, *draws = hashed(*attempt, np.arange(10)[:, None, None])
    (origin, frame), carrier, sources = emitter._pose(), emitter.body, None
    if emitter.glues:
        side, along = hashed(*attempt, [[[10]], [[11]]])
        points, normals, drift, sources = emitter._cracks.places(emitter._storage, place, side, along)
        points, normals = (rotations.rotate(rotations.inverse(frame), each) for each in (points - origin, normals))
    else:
        points, normals = (each[(place * len(each)).astype(np.int64)] for each in emitter._places)
        points, normals = points * emitter.scale, normals / emitter.scale
        normals /= norm(normals, keepdims=True) + TINY
        drift = rotations.rotate(carrier.rotation, emitter._keyed_velocity) if carrier else emitter._keyed_velocity
        origin = origin + drift * seconds / 2  # keys are read in the middle of a step
    velocities = _turned(emitter.linear_velocity + emitter.normal_speed * normals, emitter.spread, *draws[:2])
    velocities *= 1 + emitter.speed_variation * (2 * speed[..., None] - 1)
    spins = emitter.angular_velocity + in_cone(math.pi, *draws[2:4]) * (emitter.spin_variation * spin[..., None])

    origins = origin + rotations.rotate(frame, points + normals * (radii[:, None] * (1 + CLEARANCE * tries))[..., None])
    velocities, spins = (np.broadcast_to(rotations.rotate(frame, each), each.shape) for each in (velocities, spins))
    origins = np.broadcast_to(origins, velocities.shape)
    turns = any_rotation(*draws[4:]) if emitter.random_rotation else np.broadcast_to(frame, (*place.shape, 4))
    overdue = np.clip((emitter._due - numbers - 1) / max(emitter.rate, 1 / checks.LARGEST), 0, seconds)
    overdue *= not emitter.glues
    ages = overdue[:, None] * (1 - tries / (TRIES - 1))
    fall = head["gravity"] * emitter.properties.get("gravity_scale", 1) * ages[..., None]
    is_free = np.logical_not(emitter.properties.get("lock_position", False))
    positions, velocities = origins + (velocities + fall / 2) * ages[..., None] * is_free, velocities + fall + drift
    if carrier:
        arms = origins - emitter._storage.bodies["center"][carrier._row]
        velocities = velocities + carrier.linear_velocity + np.cross(carrier.angular_velocity, arms)
    return Candidates(origins, positions, turns, velocities, spins, ages, sources)


def _turned(vectors: Floats, spread: float, height: Floats, azimuth: Floats) -> Floats:
    """Each into the cone about it."""
    if not spread:
        return vectors
    speeds = norm(vectors, keepdims=True)
    axes = (vectors / (speeds + TINY)).reshape(-1, 3).T
    (x, y), within = tangents(axes), in_cone(spread, height, azimuth).reshape(-1, 3).T
    return (x * within[0] + y * within[1] + axes * within[2]).T.reshape(vectors.shape) * speeds


def _are_free(emitter: Emitter, world: Queries, shapes: list[Shape], radii: Floats, candidates: Candidates) -> Flags:
    """Whether each would overlap nothing, and has flown through nothing."""
    is_free, mask = np.ones(candidates.ages.shape, bool), emitter.properties.get("mask", checks.ALL_LAYERS)
    for shape in dict.fromkeys(shapes):
        own = np.flatnonzero([each is shape for each in shapes])
        positions, turns = candidates.positions[own].reshape(-1, 3), candidates.rotations[own].reshape(-1, 4)
        births, tries = np.divmod(world.overlaps(positions, shape=shape, rotations=turns, mask=mask)["query"], TRIES)
        is_free[own[births], tries] = False
    flights = candidates.positions - candidates.origins
    if (is_far := is_free & (norm(flights) > radii[:, None])).any():
        is_free[is_far] = _are_clear(world, candidates.origins[is_far], flights[is_far], mask, "rigid")
    if world._storage.has_softs and (has_flown := is_free & (norm(flights) > 0)).any():  # a card soon crosses cloth
        is_free[has_flown] = _are_clear(world, candidates.origins[has_flown], flights[has_flown], mask, "soft")
    if candidates.sources is not None and is_free.any():  # or it may be under the floor
        ways = (candidates.positions - candidates.sources)[is_free]
        is_free[is_free] = _are_clear(world, candidates.sources[is_free], ways, mask, ("static", "kinematic", "soft"))
    return is_free


def _are_clear(world: Queries, starts: Floats, ways: Floats, mask: int, kinds: Kinds) -> Flags:
    return np.isinf(world.ray_casts(starts, ways, norm(ways), mask=mask, kinds=kinds)["distance"])


def _chosen(positions: Floats, radii: Floats, is_free: Flags) -> list[int]:
    """The first try of each birth that is clear of the bounding spheres of those before it, until one has none."""
    tries: list[int] = []
    taken = np.zeros((len(radii), 3))
    for birth, radius in enumerate(radii):
        distances = norm(positions[birth, :, None] - taken[:birth])
        if not (fits := is_free[birth] & (distances > radius + radii[:birth]).all(axis=1)).any():
            break
        tries.append(int(fits.argmax()))
        taken[birth] = positions[birth, tries[-1]]
    return tries
