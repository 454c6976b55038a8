"""The cache of deforming meshes. A BVH has the shape of the pose that it was built in, and orders the contacts."""

from __future__ import annotations

import numpy as np

from ..._engine import state
from ..._engine.runtime.records import WIDTH
from ...common.arrays import Rows
from ...geometry.groups import ranges
from ...storage.storage import Storage
from .columns import Arrays, gather, require, scatter
from .layouts import CACHE


def capture(storage: Storage) -> Arrays:
    tables, bodies = storage.tables, np.array(sorted(storage.deformations), np.int64)
    rows = np.array([storage.deformations[body].shape for body in bodies], np.int64)
    shapes = tables["shapes"][rows]
    vertices, vertex_owners = ranges(shapes["first_vertex"], shapes["vertex_count"])
    nodes, node_owners = ranges(shapes["first_node"], shapes["node_count"])
    is_stale = np.isin(rows, list(storage.stale_meshes))
    return {
        "meshes": gather(tables, CACHE["meshes"], rows)
        | {"body": bodies, "body_radius": storage.bodies["radius"][bodies], "is_stale": is_stale},
        "mesh_vertices": gather(tables, CACHE["mesh_vertices"], vertices) | {"body": bodies[vertex_owners]},
        "mesh_nodes": {name: tables["mesh_nodes"][name][nodes] for name in ("children", "bounds")}
        | {"body": bodies[node_owners]},
    }


def restore(storage: Storage, arrays: Arrays) -> None:
    tables, meshes, vertices, nodes = storage.tables, *(arrays[f"mesh{end}"] for end in ("es", "_vertices", "_nodes"))
    bodies = meshes["body"]
    require(bodies.tolist() == sorted(storage.deformations), "its deforming meshes are not those of its scene")
    rows = np.array([storage.deformations[body].shape for body in bodies], np.int64)
    places, owners = ranges(tables["shapes"]["first_vertex"][rows], tables["shapes"]["vertex_count"][rows])
    require(np.array_equal(vertices["body"], bodies[owners]), "a mesh's vertices are not those of its scene")
    scatter(tables, CACHE["meshes"], rows, meshes)
    scatter(tables, CACHE["mesh_vertices"], places, vertices)
    storage.bodies["radius"][bodies] = meshes["body_radius"]
    tables["colliders"]["radius"][storage.bodies["first_collider"][bodies]] = meshes["radius"]
    storage.stale_meshes = set(rows[meshes["is_stale"]].tolist())
    for body, row in zip(bodies, rows, strict=True):
        if (is_own := nodes["body"] == body).any():
            shape = tables["shapes"][row]
            tree = _tree(nodes["children"][is_own], nodes["bounds"][is_own], shape["face_count"])
            shape["first_node"], shape["node_count"] = storage.append("mesh_nodes", "mesh_node_count", tree), len(tree)


def set_bounds(nodes: Rows, bounds: Rows) -> None:
    """A lane without a child gets the empty box, which no search enters."""
    empty = np.repeat([state.FAR, -state.FAR], 3)[:, None]
    nodes["bounds"] = np.where(nodes["children"][:, None] != 0, bounds, empty)


def _tree(children: Rows, bounds: Rows, triangles: int) -> Rows:
    """Each triangle is one leaf and each node the child of one earlier node, no deeper than a search's stack allows."""
    lanes, nodes = children.ravel(), np.zeros(len(children), state.BvhNode.dtype)
    inner, others = np.flatnonzero(lanes > 0), np.arange(1, len(nodes))
    parents = inner[np.argsort(lanes[inner])]
    is_tree = np.array_equal(lanes[parents], others) and (parents // WIDTH < others).all()
    require(is_tree and np.array_equal(np.sort(~lanes[lanes < 0]), np.arange(triangles)), "a mesh's tree is not one")
    nodes["children"], nodes["parent"] = children, np.append(state.NONE, parents)
    for _ in range(state.MAX_TREE_DEPTH):
        nodes["depth"][1:] = nodes["depth"][parents // WIDTH] + 1
    require(nodes["depth"] < state.MAX_TREE_DEPTH, "a mesh's tree is too deep")
    set_bounds(nodes, bounds)
    return nodes
