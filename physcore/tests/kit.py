"""Scene pieces and measures that the tests share."""

import numpy as np
from scipy.spatial.transform import Rotation

import physcore as pc
from physcore._engine import state
from physcore._engine.runtime.elementary import cos, sin

G = 9.81
CUBE = pc.Box((1, 1, 1))


def about(axis, angle):
    return np.array([cos(angle / 2), *sin(angle / 2) * np.divide(axis, np.sqrt(np.square(axis).sum()))])


def matrix(q):
    return Rotation.from_quat(np.roll(q, -1, axis=-1)).as_matrix()


def space(**options):
    return pc.World(gravity=(0, 0, 0), **options)


def with_floor(friction=0.5, restitution=0.0, side=200, **options):
    """A world whose body 0 is a slab with its top at z = 0."""
    world = pc.World(**options)
    slab = pc.Box((side, side, side / 100))
    world.add_body(slab, position=(0, 0, -side / 200), kind="static", friction=friction, restitution=restitution)
    return world


def slope(degrees):
    """Gravity in the frame of a floor that slopes down along +x."""
    return G * np.sin(np.radians(degrees)), 0, -G * np.cos(np.radians(degrees))


def run(world, seconds):
    for _ in range(round(seconds / world.timestep)):
        world.step()


def grid(cells, side, height=lambda x, y: 0 * x):
    x, y = np.meshgrid(*[np.linspace(-side / 2, side / 2, cells + 1)] * 2, indexing="ij")
    a = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).ravel()
    b, c, d = a + cells + 1, a + cells + 2, a + 1
    triangles = np.concatenate([np.stack([a, b, c], 1), np.stack([a, c, d], 1)])
    return pc.TriangleMesh(np.stack([x, y, height(x, y)], -1).reshape(-1, 3), triangles)


def uniform(rng, low, high, size):
    """Unlike numpy's own, it rounds the same way on every processor."""
    return np.add(low, np.subtract(high, low) * rng.random(size))


def rock(rng, radius=0.4, points=14):
    cloud = rng.normal(size=(points, 3))
    return pc.ConvexHull(cloud / np.linalg.norm(cloud, axis=1, keepdims=True) * radius * uniform(rng, 0.6, 1, 3))


def add_pile(world, count, seed=0, origin=(0, 0, 0), **properties):
    """Boxes, balls and rocks in a column above the origin."""
    rng = np.random.default_rng(seed)
    kinds = [pc.Box((0.5, 0.4, 0.3)), pc.Sphere(0.3), rock(rng), rock(rng)]
    columns = max(round((count / 8) ** 0.5), 1)
    cells = np.array([(i % columns, i // columns % columns, i // columns**2) for i in range(count)], float)
    places = (cells - ((columns - 1) / 2, (columns - 1) / 2, -1)) * 0.85 + uniform(rng, -0.02, 0.02, (count, 3))
    shapes = [kinds[i] for i in rng.integers(0, 4, count)]
    return world.add_bodies(shapes, positions=places + origin, rotations=rng.normal(size=(count, 4)), **properties)


def corners(body):
    return body.shape.outline().reshape(-1, 3) @ matrix(body.rotation).T + body.position


def center(body):
    return body.position + matrix(body.rotation) @ body.center_of_mass


def spin_momentum(body):
    turn = matrix(body.rotation)
    return turn @ body.inertia @ turn.T @ body.angular_velocity


def momentum(bodies):
    return sum(body.mass * body.linear_velocity for body in bodies)


def angular_momentum(bodies):
    return sum(spin_momentum(body) + body.mass * np.cross(center(body), body.linear_velocity) for body in bodies)


def energy(bodies, gravity=(0, 0, 0)):
    return sum(
        (body.mass * body.linear_velocity @ body.linear_velocity + spin_momentum(body) @ body.angular_velocity) / 2
        - body.mass * np.dot(gravity, center(body))
        for body in bodies
    )


def active_pairs(world):
    tables = world._storage.tables
    return tables["active"][: tables.head["active_count"]]


def manifolds(world):
    """(body A, body B, world normal, separations, color) of each manifold, as the last step found it."""
    tables = world._storage.tables
    for entry in active_pairs(world):
        index = entry["manifold"]
        while index != state.NONE:
            manifold, node = tables["manifolds"][index], tables["manifold_nodes"][index]
            points = tables["points"][state.MAX_POINTS * index :][: node["points"]]
            normal = matrix(manifold["frame"]) @ manifold["normal"]
            yield int(entry["body_a"]), int(entry["body_b"]), normal, points["separation"], int(node["color"])
            index = node["next"]
