"""Two shapes that just touch, made from a seed, and the ways in which their contacts differ from the oracle's."""

from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, product

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

import physcore as pc

from . import flawed, meshes, oracle
from .kit import space
from .references import Solid, turned, unit

ROUND = "sphere", "capsule", "cylinder", "cone"
MOVABLE = *ROUND, "box", "noisy", "duplicated", "slender", "flat", "dense", "convex mesh"
FIXED = "plane", "static mesh", "height field"
PAIRS = [*combinations_with_replacement(MOVABLE, 2), *product(FIXED, MOVABLE)]

SLOP = 0.005  # sizes, as are the next three
TOLERANCE = 2 * SLOP
PRECISION = SLOP / 20  # the oracle's
DEEPEST = 0.055
FAR = 1e4

ORIGIN, UPRIGHT = np.zeros(3), np.array([1.0, 0, 0, 0])
SQUARE_TURNS = Rotation.create_group("O")


def polyhedron(shape, corners):
    return Solid(shape, ORIGIN, UPRIGHT, np.array(corners, float))


def cloud(kind, rng):
    """The points of a hull, about 2 across."""
    stretch = rng.uniform(0.3, 1, 3)
    if kind == "slender":
        points = flawed.SIGNS if rng.random() < 0.7 else flawed.rings(6, (1, -1), (1, 1))[:, ::-1]
        return points * (1, 0.012, 0.012) + rng.normal(size=points.shape) * rng.choice([0, 1e-7, 1e-4])
    if kind == "flat":
        return flawed.rings(rng.choice([3, 4, 7, 24]), (1, 0)) * stretch
    if kind == "dense":
        return unit(rng.normal(size=(rng.choice([120, 300]), 3))) * stretch
    points = flawed.form(rng.choice(flawed.FORMS), rng) * stretch
    if kind == "duplicated":
        twins = points + rng.normal(size=points.shape) * 10 ** rng.uniform(-15, -6)
        between = (points + np.roll(points, 1, axis=0)) / 2
        return rng.permutation(np.vstack([points, points, twins, between]))
    return points + rng.normal(size=points.shape) * 10 ** rng.uniform(-7, -2)


def skin_of(points):
    """Their hull as a mesh."""
    hull = ConvexHull(points)
    a, b, c = points[hull.simplices].transpose(1, 0, 2)
    is_outward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) > 0
    return points, np.where(is_outward[:, None], hull.simplices, hull.simplices[:, ::-1])


def make(kind, rng, scale):
    """A solid about the origin. To the oracle a plane is a block too wide to get round."""
    if kind in (*ROUND, "box"):
        name = "frustum" if kind == "cone" and rng.random() < 0.3 else kind
        solid = Solid.random(rng, name, scale, spread=0)
        if kind == "box":
            return polyhedron(solid.shape, flawed.SIGNS * solid.shape.size / 2)
        return replace(solid, rotation=UPRIGHT)
    if kind == "plane":
        return polyhedron(pc.Plane(), (flawed.SIGNS - (0, 0, 1)) * 30 * scale)
    if kind == "height field":
        vertices, triangles = meshes.terrain(8 * scale, 5, rng.choice([1e-6, 0.05, 0.3]) * scale)
    elif kind == "static mesh" and rng.random() < 0.5:
        vertices, triangles = meshes.cube(rng.uniform(1, 3, 3) * scale, 3)
    elif kind.endswith("mesh"):
        vertices, triangles = skin_of(cloud("noisy", rng) * scale)
    else:
        points = cloud(kind, rng) * scale
        is_box = kind == "slender" and len(points) == 8 and rng.random() < 0.5
        if is_box:
            points = flawed.SIGNS * points.max(axis=0)
        return polyhedron(pc.Box(2 * points.max(axis=0)) if is_box else pc.ConvexHull(points, tolerance=0), points)
    return polyhedron(pc.TriangleMesh(vertices, triangles), vertices)


def size_of(solid):
    """Twice the inner radius, and at least a fifth of the bounding radius."""
    center = solid.shape.center_of_mass
    points = oracle.support(solid, oracle.SEEDS) if solid.corners is None else solid.corners
    return max(2 * oracle.to_surface(solid, center[None])[0], 0.2 * np.linalg.norm(points - center, axis=1).max())


def moved(solid, shift, turn=None):
    """Turned about the origin, and then shifted."""
    turn = Rotation.identity() if turn is None else turn
    rotation = np.roll((turn * Rotation.from_quat(np.roll(solid.rotation, -1))).as_quat(), 1)
    corners = None if solid.corners is None else turn.apply(solid.corners) + shift
    return replace(solid, position=turn.apply(solid.position) + shift, rotation=rotation, corners=corners)


def attitude(rng):
    """Of B on A: any at all, or one in which faces or edges are nearly parallel."""
    style = rng.choice(["any", "square", "twisted", "alike"])
    if style == "any":
        return Rotation.from_quat(rng.normal(size=4))
    tilt = Rotation.from_rotvec(unit(rng.normal(size=3)) * rng.choice([0, 1e-8, 1e-5, 1e-3, 1e-2, 0.05]))
    twist = Rotation.from_rotvec((0, 0, rng.uniform(0, np.pi) * (style == "twisted")))
    return tilt if style == "alike" else tilt * twist * SQUARE_TURNS[int(rng.integers(24))]


def triangles_of(solid):
    corners = turned(solid.rotation, solid.shape.vertices) + solid.position
    return [polyhedron(None, triangle) for triangle in corners[solid.shape.triangles]]


@dataclass
class Encounter:
    """The oracle works about the origin, and the engine at `offset` from it."""

    a: Solid
    b: Solid
    pieces: list[Solid]  # convex, and together A's surface
    is_fixed: bool
    size: float
    offset: np.ndarray
    bounds: tuple[float, float]  # on the signed distance, which a concave A leaves a little open

    @classmethod
    def random(cls, first, second, seed):
        """Odd seeds are far from the origin."""
        rng = np.random.default_rng([PAIRS.index((first, second)), seed])
        scale = 10 ** rng.uniform(-3, 2)
        a, b = make(first, rng, scale), make(second, rng, scale * rng.uniform(0.5, 1))
        size = size_of(b) if first in ("plane", "height field") else min(size_of(a), size_of(b))
        gap = size * rng.choice([rng.uniform(-DEEPEST, -TOLERANCE), -1.2 * SLOP, 0, 3 * SLOP], p=[0.7, 0.1, 0.1, 0.1])
        b = moved(b, ORIGIN, attitude(rng))
        if first == "height field":
            b = moved(b, np.array([*rng.uniform(-1.5, 1.5, 2), 0.4 + b.extent(np.array([0, 0, -1])) / scale]) * scale)
        else:
            reach = scale if first == "plane" else a.extent(np.eye(3)) + b.extent(np.eye(3))
            b = moved(b, rng.uniform(-1, 1, 3) * reach * rng.choice([0.3, 0.8]))
        turn = Rotation.from_quat(rng.normal(size=4)) if rng.random() < 0.75 else None
        a, b = moved(a, ORIGIN, turn), moved(b, ORIGIN, turn)

        pieces = triangles_of(a) if first == "height field" else [a]
        distance, normal = measure(pieces, b, size / 100)
        b = moved(b, normal * (gap - distance))
        distance = measure(pieces, b, size)[0]
        # Moving back would free it, so the whole overlap is no deeper than the gap, nor shallower than a triangle's.
        bounds = min(gap, distance) if len(pieces) > 1 else distance, distance
        offset = unit(rng.normal(size=3)) * FAR * size * (seed % 2)
        return cls(a, b, pieces, first in FIXED or rng.random() < 0.3 * (first != "convex mesh"), size, offset, bounds)

    def contacts(self):
        world = space(threads=1)
        for solid, kind in (self.a, "static" if self.is_fixed else "dynamic"), (self.b, "dynamic"):
            world.add_body(solid.shape, position=solid.position + self.offset, rotation=solid.rotation, kind=kind)
        return world.inspect(find_contacts=True).contacts

    def faults(self):
        """In words, with lengths in slops."""
        contacts, slop, tolerance = self.contacts(), SLOP * self.size, TOLERANCE * self.size
        low, high = self.bounds
        if not len(contacts):
            is_missed = high + tolerance < slop  # points are listed up to a slop apart
            return [f"no contact at a distance of {high / slop:.1f}"] if is_missed else []
        points, normals = contacts["point"].astype(float) - self.offset, contacts["normal"].astype(float)
        separations = contacts["separation"].astype(float)
        if not (np.isfinite([*points.ravel(), *separations]).all() and np.allclose((normals**2).sum(1), 1, 1e-4)):
            return ["a contact is not finite, or its normal is no unit vector"]

        # Beside a sharp edge, a triangle pushes along its own normal as well, which finds the overlap a little deeper.
        is_beside = (
            (2 * low < separations) & (separations < low - tolerance) & isinstance(self.a.shape, pc.TriangleMesh)
        )
        faults, least, pieces = [], separations[~is_beside].min(initial=np.inf), self.near(points)
        if not low - tolerance <= least <= high + tolerance:
            faults.append(f"the least separation is {least / slop:.1f}, not {high / slop:.1f}")

        allowed = np.abs(separations) / 2 + tolerance  # a point is midway between the surfaces
        to_pieces = np.array([oracle.to_surface(piece, points) for piece in pieces])
        for name, distances in ("A", to_pieces.min(axis=0)), ("B", oracle.to_surface(self.b, points)):
            if (distances > allowed).any():
                stray = (distances - allowed + tolerance).max()
                faults.append(f"a point is {stray / slop:.1f} farther from {name} than its separation allows")

        # A mesh gives several normals, and any of the deepest points may have the one that matters.
        is_touched = (to_pieces <= np.maximum(to_pieces.min(axis=0), allowed)) & (separations < least + slop)
        gap = max(oracle.along(pieces[i], self.b, unit(normals[k])) for i, k in np.argwhere(is_touched))
        if gap < low - tolerance:
            faults.append(f"the gap along the normal is {gap / slop:.1f}, and {low / slop:.1f} along the best")
        return faults

    def near(self, points):
        """The pieces that may be nearest to the points."""
        if len(self.pieces) == 1:
            return self.pieces
        middles = np.array([piece.corners.mean(axis=0) for piece in self.pieces])
        order = np.argsort(np.linalg.norm(middles[:, None] - points, axis=2), axis=0)
        return [self.pieces[i] for i in np.unique(order[:8])]


def measure(pieces, b, size):
    if len(pieces) == 1:
        return oracle.signed_distance(pieces[0], b, PRECISION * size)
    return oracle.to_pieces(pieces, b, PRECISION * size)


def misses(first, second, seeds):
    """A line for each seed at which the engine and the oracle disagree."""
    for seed in seeds:
        encounter = Encounter.random(first, second, seed)
        if faults := encounter.faults():
            yield f"seed {seed}: {first} and {second}, of size {encounter.size:.2g} m; in slops, " + "; ".join(faults)


def footprint(points, ground, depth, length):
    """The depth and the area spanned by the contacts of a hull that is `depth` into a floor."""
    world = space(threads=1)
    world.add_body(flawed.floor(ground, 12 * length), kind="static")
    world.add_body(pc.ConvexHull(points), position=(0.13 * length, 0.07 * length, -depth))
    contacts = world.inspect(find_contacts=True).contacts
    spots = contacts["point"][:, :2].astype(float)
    area = ConvexHull(spots, qhull_options="QJ").volume if len(spots) > 2 else 0
    return -contacts["separation"].min(initial=np.inf), area


def jumps(name, ground, seeds):
    """A line for each seed at which a rounding error in a resting hull's corners changes its contacts."""
    for seed in seeds:
        rng = np.random.default_rng([flawed.FORMS.index(name), flawed.FLOORS.index(ground), seed])
        length = 10 ** rng.uniform(-3, 2)
        points = flawed.form(name, rng)
        if name == "wedge":
            points[:, 2] = np.where(points[:, 2] < 0, -1, 2 * points[:, 2] - 1)  # to lie on a level face
        is_sole, size = points[:, 2] == -1, 0.3 * length
        points = (points + np.array([0, 0, 1])) * (1, rng.uniform(0.6, 0.9), 0.3) * length / 2
        points += rng.normal(size=points.shape) * size * (0, 1e-4, 1e-3)[seed % 3]
        sole, sunk = ConvexHull(points[is_sole, :2]).volume, 0.004 * size
        depth, area = footprint(points, ground, sunk, length)
        for error in 1e-9, 1e-7, 1e-5:
            shaken = points + rng.uniform(-1, 1, points.shape) * error * size
            new_depth, new_area = footprint(shaken, ground, sunk, length)
            # Four points can span 2/π of any convex face, and equally good sets of four differ a little.
            is_steady = abs(new_depth - depth) < SLOP * size / 4 and abs(new_area - area) < 0.2 * sole
            if not is_steady or new_area < 0.35 * sole:
                yield (
                    f"seed {seed}: {name} on a {ground}, shaken by {error:g}: the depth goes from "
                    f"{depth / size / SLOP:.2f} to {new_depth / size / SLOP:.2f} slops, and the contacts from "
                    f"{area / sole:.0%} to {new_area / sole:.0%} of the face"
                )
                break
