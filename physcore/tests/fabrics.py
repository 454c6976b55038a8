"""Soft bodies for tests."""

import numpy as np

import physcore as pc


def border_of(vertices):
    return (abs(vertices[:, :2]) > abs(vertices[:, :2]).max(axis=0) - 1e-9).any(axis=1)


def hammock(world, resolution=16, size=2.0, height=1.0, **settings):
    """A level sheet that is pinned all round."""
    vertices, triangles = pc.sheet(size, resolution)
    sheet = pc.SoftBody(vertices, triangles, pins=border_of(vertices), position=(0, 0, height), **settings)
    return world.add_soft_body(sheet)


def rag(world, resolution=12, size=1.0, **settings):
    return world.add_soft_body(pc.SoftBody(*pc.sheet(size, resolution), **settings))


def curtain(world, resolution=(6, 16), size=(0.5, 2), **settings):
    """In the plane y = 0, pinned along its top."""
    vertices, triangles = pc.sheet(size, resolution)
    top = vertices[:, 1] == vertices[:, 1].max()
    return world.add_soft_body(pc.SoftBody(vertices[:, [0, 2, 1]], triangles, pins=top, **settings))


def globe(radius=0.5, levels=2):
    """An octahedron, cut up and blown out, so that its faces are much alike."""
    corners = np.vstack([np.eye(3), -np.eye(3)])
    faces = corners[[(0, 1, 2), (1, 3, 2), (3, 4, 2), (4, 0, 2), (1, 0, 5), (3, 1, 5), (4, 3, 5), (0, 4, 5)],]
    for _ in range(levels + 1):
        a, b, c = faces.swapaxes(0, 1)
        ab, bc, ca = ((u + v) / np.linalg.norm(u + v, axis=1, keepdims=True) for u, v in ((a, b), (b, c), (c, a)))
        faces = np.concatenate(
            [np.stack(each, axis=1) for each in ((a, ab, ca), (ab, b, bc), (ca, bc, c), (ab, bc, ca))]
        )
    vertices, places = np.unique(faces.reshape(-1, 3).round(12) + 0.0, axis=0, return_inverse=True)
    return radius * vertices, places.reshape(-1, 3)


def center_of(soft):
    return soft.masses @ soft.vertices / soft.mass


def momentum_of(soft):
    return soft.masses @ soft.velocities


def surface_points(soft, count=4):
    """Its vertices, and a grid on each face."""
    weights = [(i, j, count - i - j) for i in range(count + 1) for j in range(count + 1 - i)]
    return np.einsum("wc,fca->fwa", np.array(weights) / count, soft.vertices[soft.triangles]).reshape(-1, 3)


def fair(**options):
    """A world with one of everything that a file must hold of soft bodies."""
    world = pc.World(**options)
    world.frames, world.fps = 6, 30
    world.add_body(pc.Plane(), kind="static")
    net = hammock(world, 4, name="net", stiffness=0.4, layers=3)
    world.add_body(pc.Sphere(0.2), position=(0.1, 0, 1.21), mass=9)
    kite = rag(world, 3, position=(3, 0, 1), linear_velocity=(0, 1, 0), thickness=0.01, air_resistance=1)
    kite.pin(
        [0, 1], world.add_body(pc.Box((0.2, 0.2, 0.2)), position=(2.5, -0.5, 1), rotation=(1, 2, 3, 4), name="handle")
    )
    kite.follow([8], [0, 1], [[(3.5, 0.5, 1)], [(3.5, 1, 2)]])
    corners = [*np.eye(3), (0, 0, 0), (9, 9, 9)]
    pyramid = [(0, 1, 2), (0, 1, 3), (0, 2, 3), (1, 2, 3)]
    ball = world.add_soft_body(
        pc.SoftBody(corners, pyramid, position=(-3, 0, 0.1), pressure=50, volume=1.1, name="ball")
    )
    world.animate(ball, "volume", [0, 1], [1.1, 2])
    world.animate(net, "stiffness", [0, 1], [0.4, 0.5])
    world.remove_soft_body(rag(world, 2))
    return world


def soft_bits(world, steps=0):
    for _ in range(steps):
        world.step()
    return b"".join([world.positions.tobytes(), *(soft.vertices.tobytes() for soft in world.soft_bodies)])


def scrap(rng, resolution=12, size=1.0):
    """A sheet with uneven faces, whose vertices are in no order and whose faces point either way."""
    vertices, triangles = pc.sheet(size, resolution)
    vertices += rng.uniform(-0.3, 0.3, vertices.shape) * (1, 1, 0.05) * size / (resolution - 1)
    order = rng.permutation(len(vertices))
    triangles = np.where(rng.random((len(triangles), 1)) < 0.5, triangles, triangles[:, ::-1])
    return vertices[order], np.argsort(order)[triangles]


def strain_of(soft):
    """The greatest, of the sides of its whole triangles."""
    starts = soft.triangles[np.isinf(soft.tear_times)]
    ends = np.roll(starts, 1, axis=1)
    now, rest = (np.linalg.norm(each[starts] - each[ends], axis=2) for each in (soft.vertices, soft.rest_vertices))
    return (now / rest).max() - 1
