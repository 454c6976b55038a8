"""The accuracy suite: each scene has an answer known from mechanics."""

from collections.abc import Callable
from math import cos, radians, sin

import numpy as np

from .metrics import angular_momenta, drift, final_velocities, joint_gaps, matrices, nearest_neighbours
from .scene import DT, BallJoint, Body, Box, G, Metric, Scene, Sphere, Vec, cube, dropped, ground, height_field
from .speed import ball_pile

WEIGHTLESS = (0.0, 0.0, 0.0)


def tower(count: int = 40, side: float = 1.0, origin: Vec = (0, 0, 0)) -> Scene:
    """A column of cubes, each up to 2% off centre, stands for 20 s. Error: worst drift, in cubes."""
    jitter = np.random.default_rng(count).uniform(-0.02, 0.02, (count, 2))
    bodies = [ground(40 * side, 2 * side)]
    bodies += [cube(side, np.array([*jitter[i], i + 0.5]) * side, mass=1000 * side**3) for i in range(count)]
    for body in bodies:
        body.position = tuple(np.add(body.position, origin))
    return Scene(bodies, 1200, drift(side), 0.05)


def dice() -> Scene:
    """Ten 1 cm cubes stand in a column for 20 s. Error: worst drift, in cubes."""
    return tower(10, 0.01)


def far_away() -> Scene:
    """Ten 10 cm cubes stand in a column 100 km from the origin. Error: worst drift, in cubes."""
    return tower(10, 0.1, (1e5, 1e5, 0))


def heavy_on_light(ratio: float = 1000.0) -> Scene:
    """A 1,000 kg cube rests on three 1 kg cubes for 10 s. Error: worst drift, in cubes."""
    stack = [cube(1, (0, 0, i + 0.5), mass) for i, mass in enumerate((1, 1, 1, ratio))]
    return Scene([ground(), *stack], 600, drift(), 0.02)


def wrecking_ball(links: int = 30, ratio: float = 1000.0) -> Scene:
    """A 1,000 kg ball swings from level on thirty 1 kg links. Error: worst sum of joint gaps / length.

    A ball that does not swing across to 90% of its height scores at least 1.
    """
    pitch = 0.2
    bodies = [cube(0.02, (0, 0, 10), mass=0)]
    bodies += [Body(Box((0.12, 0.05, 0.05)), (0.1 + pitch * (i + 0.5), 0, 10)) for i in range(links)]
    bodies += [Body(Sphere(0.4), (0.6 + pitch * links, 0, 10), mass=ratio)]
    joints = [BallJoint(i, i + 1, (0.1 + pitch * i, 0, 10)) for i in range(links + 1)]

    def error(p: np.ndarray, q: np.ndarray) -> float:
        across = p[p[:, -1, 0] < 0, -1, 2]
        swung = len(across) and across.max() > 10 - 0.1 * links * pitch
        return float(max(joint_gaps(p, q, joints).sum(axis=1).max() / (links * pitch), not swung))

    return Scene(bodies, 300, error, 0.01, ball_joints=joints)


def bounce(restitution: float = 0.8, height: float = 2.0) -> Scene:
    """A ball dropped 2 m with e = 0.8 rebounds to e² h. Error: relative miss of that height."""

    def error(p: np.ndarray, q: np.ndarray) -> float:
        z = p[:, 1, 2] - 0.1
        rising = np.flatnonzero(np.diff(z) > 0)
        return float(abs(z[rising[0] :].max() / (restitution**2 * height) - 1)) if len(rising) else 1.0

    return Scene([ground(), Body(Sphere(0.1), (0, 0, height + 0.1))], 120, error, 0.02, restitution=restitution)


def cradle(count: int = 5, speed: float = 2.0) -> Scene:
    """An elastic ball hits four touching ones; only the last leaves. Error: worst speed miss / speed."""
    bodies = [Body(Sphere(0.1), (-0.5, 0, 0), velocity=(speed, 0, 0))]
    bodies += [Body(Sphere(0.1), (0.2 * i, 0, 0)) for i in range(count - 1)]
    expected = np.eye(count)[-1] * speed

    def error(p: np.ndarray, q: np.ndarray) -> float:
        return float(abs(final_velocities(p)[:, 0] - expected).max() / speed)

    return Scene(bodies, 20, error, 0.03, gravity=WEIGHTLESS, friction=0.0, restitution=1.0)


def on_slope(degrees: float, steps: int, error: Metric, limit: float) -> Scene:
    """Gravity is tilted along a diagonal, so a square friction limit shows."""
    along = G * sin(radians(degrees))
    gravity = (along * 0.8, along * 0.6, -G * cos(radians(degrees)))
    return Scene([ground(), Body(Box((1, 1, 0.4)), (0, 0, 0.2))], steps, error, limit, gravity=gravity, friction=0.5)


def slope_hold() -> Scene:
    """A slab with mu = 0.5 holds on a 25 degree slope for 10 s. Error: creep, in metres."""
    return on_slope(25, 600, drift(), 0.001)


def slope_slide(degrees: float = 35.0) -> Scene:
    """The slab slides on 35 degrees at g (sin - mu cos). Error: relative miss of the distance in 2 s."""
    expected = 0.5 * G * (sin(radians(degrees)) - 0.5 * cos(radians(degrees))) * 2.0**2
    return on_slope(degrees, 120, lambda p, q: float(abs(np.linalg.norm(p[-1, 1] - p[0, 1]) / expected - 1)), 0.01)


def bullets(speed: float = 300.0) -> Scene:
    """Ten 2 cm balls at 300 m/s hit free 1 cm plates and hand over their momentum. Error: worst relative miss."""
    bodies = [Body(Box((0.01, 1, 1)), (10 + 0.37 * i, 2 * i, 0), mass=50) for i in range(10)]
    bodies += [Body(Sphere(0.01), (0, 2 * i, 0), mass=0.03, velocity=(speed, 0, 0)) for i in range(10)]

    def error(p: np.ndarray, q: np.ndarray) -> float:
        return float(abs(final_velocities(p)[:10, 0] / (speed * 0.03 / 50.03) - 1).max())

    return Scene(bodies, 20, error, 0.05, gravity=WEIGHTLESS)


def near_miss(speed: float = 60.0) -> Scene:
    """Ten fast balls pass 5 mm beside cubes and fly on. Error: worst miss of the straight line, in metres."""
    bodies = [cube(0.5, (5 + 0.11 * i, 2 * i + 0.305, 0), mass=i % 2) for i in range(10)]
    bodies += [Body(Sphere(0.05), (0, 2 * i, 0), velocity=(speed, 0, 0)) for i in range(10)]

    def error(p: np.ndarray, q: np.ndarray) -> float:
        return float(abs(p[-1, 10:] - p[0, 10:] - (speed * 20 * DT, 0, 0)).max())

    return Scene(bodies, 20, error, 0.001, gravity=WEIGHTLESS)


def tumble(size: Vec = (0.2, 0.6, 1.0)) -> Scene:
    """A free box spun about its middle axis flips, and keeps its angular momentum. Error: worst relative change."""
    x, y, z = np.square(size)
    inertia = np.array([y + z, x + z, x + y]) / 12
    spin = (0.05, 5.0, 0.0)
    momentum = inertia * spin

    def error(p: np.ndarray, q: np.ndarray) -> float:
        turn = matrices(q[:, 0])
        flipped = turn[:, 1, 1].min() < -0.9
        change = np.linalg.norm(angular_momenta(turn, inertia) - momentum, axis=1).max() / np.linalg.norm(momentum)
        return float(change) if flipped else 1.0

    return Scene([Body(Box(tuple(size)), (0, 0, 0), spin=spin)], 600, error, 0.01, gravity=WEIGHTLESS)


def overlap(depth: float = 0.2) -> Scene:
    """27 cubes start 20% inside each other and part without flying off. Error: top final speed, m/s."""
    cells = np.indices((3, 3, 3)).reshape(3, -1).T * (1 - depth)

    def error(p: np.ndarray, q: np.ndarray) -> float:
        parted = nearest_neighbours(p[-1]).min() > 0.98
        return float(np.linalg.norm(final_velocities(p), axis=-1).max()) if parted else float("inf")

    return Scene([cube(1, cell) for cell in cells], 180, error, 0.05, gravity=WEIGHTLESS)


def seams(cells: int = 60) -> Scene:
    """A frictionless cube glides over a flat triangle mesh. Error: worst miss of the straight line, in metres."""
    glider = Body(Box((0.5, 0.5, 0.5)), (-10, -4, 0.25), velocity=(5.0, 2.0, 0.0))

    def error(p: np.ndarray, q: np.ndarray) -> float:
        line = p[0, 1] + np.arange(len(p))[:, None] * DT * glider.velocity
        return float(np.linalg.norm(p[:, 1] - line, axis=1).max())

    return Scene([height_field(cells, 30, lambda x, y: 0 * x), glider], 180, error, 0.01, friction=0.0)


def marbles(count: int = 1000, radius: float = 0.01) -> Scene:
    """1,000 marbles of 2 cm settle in a bin. Error: median overlap with the nearest neighbour, in diameters."""
    pile, shrink = ball_pile(count), radius / 0.4
    for body in pile.bodies:
        body.shape = Box(tuple(np.multiply(body.shape.size, shrink))) if isinstance(body.shape, Box) else Sphere(radius)
        body.position, body.mass = tuple(np.multiply(body.position, shrink)), body.mass * 0.01

    def error(p: np.ndarray, q: np.ndarray) -> float:
        spacing = np.median(nearest_neighbours(p[-1, -count:]))
        return float(abs(spacing / (2 * radius) - 1) + pile.error(p / shrink, q))

    return Scene(pile.bodies, 120, error, 0.02)


def load_by_pile(count: int = 1500) -> Scene:
    """The heavy_on_light stack holds while it shares a free slab with a big pile. Error: its sag, in cubes."""
    rubble = dropped([Box((0.5, 0.5, 0.5))] * count, 22, 1.6, 4)
    stack = [cube(1, (18, 0, i + 1.5), mass) for i, mass in enumerate((1, 1, 1, 1000))]
    slab = Body(Box((44, 44, 1)), (0, 0, 0.5), mass=2000)
    return Scene([ground(), slab, *stack, *rubble], 240, lambda p, q: drift()(p[:, 2:6], q), 0.02)


SCENES: list[Callable[..., Scene]] = [
    tower, dice, far_away, heavy_on_light, wrecking_ball, bounce, cradle, slope_hold, slope_slide,
    bullets, near_miss, tumble, overlap, seams, marbles, load_by_pile,
]  # fmt: skip
