"""What the viewport shows as a world, in which the chosen objects are dynamic and all else stands still."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from bpy.types import Context, Depsgraph, Object

import physcore as pc

from ...bake.read.conventions import Conventions, gravity_unit
from ...bake.read.fitting import fit
from ...bake.read.meshes import Geometry, arrays
from ...bake.read.poses import nearest_rotations, pose_of, quaternions
from ...bake.read.shape_choice import best_shape
from ...common.errors import BakeError
from ...common.slices import READING, Work, counted

MAX_SHOWN = 200_000  # objects and instances
MAX_TRIANGLES = 10_000_000  # in all their distinct meshes
DIGITS = 5  # to which two stretches must agree to share a shape


class Shown(NamedTuple):
    mesh: int  # a key of the geometries
    matrix: np.ndarray


class VisibleWorld(NamedTuple):
    world: pc.World
    objects: list[Object]  # of its first bodies
    unit: float


def read_visible(context: Context, chosen: list[Object], left_out: Collection[Object] = ()) -> Work[VisibleWorld]:
    """An object takes its instances along, and its children unless they are chosen too.

    Those that are `left_out` are for the caller to add.
    """
    scene, depsgraph = context.scene, context.evaluated_depsgraph_get()
    unit, geometries = Conventions.of(scene).unit, dict[int, Geometry]()
    groups = _groups(depsgraph, set(chosen), left_out, geometries)
    shapes = _Shapes(geometries, unit)
    world, objects = pc.World(gravity=np.multiply(scene.gravity, gravity_unit(scene, unit))), []
    bodies: list[tuple[pc.Shape, np.ndarray, np.ndarray]] = []
    for obj, progress in counted(chosen, READING, 0, 0.5):
        pose = pose_of(obj, depsgraph)
        if shape := shapes.of(groups[obj], pose.position, pose.axes, is_dynamic=True):
            objects.append(obj)
            bodies.append((shape, pose.position, pose.rotation))
        yield progress
    if not (objects or left_out):
        raise BakeError("Nothing that is selected shows a surface. Select some meshes that are not drawn as wire.")
    for shown, progress in counted(groups[None], READING, 0.5, 1):
        position, axes = shown.matrix[:3, 3], _axes_of(shown.matrix[:3, :3])
        if shape := shapes.of([shown], position, axes, is_dynamic=False):
            bodies.append((shape, position, quaternions(axes)))
        yield progress
    if len(bodies) == len(objects) and not left_out:
        raise BakeError("There is nothing visible to land on. Add a floor, or leave it out of the selection.")
    if bodies:
        made, positions, rotations = zip(*bodies, strict=True)
        kinds = ["dynamic"] * len(objects) + ["static"] * (len(bodies) - len(objects))
        world.add_bodies(made, positions=np.multiply(positions, unit), rotations=rotations, kinds=kinds)
    return VisibleWorld(world, objects, unit)


def _groups(
    depsgraph: Depsgraph, chosen: set[Object], left_out: Collection[Object], geometries: dict[int, Geometry]
) -> dict[Object, list[Shown]]:
    """By the chosen object that they move with, or None. Blender's iterator cannot be paused, so this is one slice."""
    groups, triangles = defaultdict(list), 0
    for count, (owner, obj, matrix) in enumerate(each for each in _surfaces(depsgraph) if each[0] not in left_out):
        if (mesh := obj.data.as_pointer()) not in geometries:
            geometries[mesh] = arrays(obj.data)
            triangles += len(geometries[mesh].triangles)
        if count >= MAX_SHOWN or triangles > MAX_TRIANGLES:
            raise BakeError(
                f"Over {MAX_SHOWN:,} objects or {MAX_TRIANGLES:,} triangles are visible. Hide what is not in the way."
            )
        groups[chosen_ancestor(owner, chosen)].append(Shown(mesh, matrix))
    return groups


def chosen_ancestor(obj: Object | None, chosen: set[Object]) -> Object | None:
    return obj if obj is None or obj in chosen else chosen_ancestor(obj.parent, chosen)


def _surfaces(depsgraph: Depsgraph) -> Iterator[tuple[Object, Object, np.ndarray]]:
    """A curve's or a text's surface is an instance of it. What is drawn as wires is a helper, and no obstacle."""
    for each in depsgraph.object_instances:
        owner = (each.parent if each.is_instance else each.object).original
        is_solid = each.object.type == "MESH" and each.show_self and owner.display_type not in ("WIRE", "BOUNDS")
        if is_solid and owner.visible_get():
            yield owner, each.object, np.array([row[:] for row in each.matrix_world])


def _axes_of(matrix: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(matrix, axis=0)
    return nearest_rotations(matrix / lengths * np.sign(np.linalg.det(matrix))) if np.linalg.det(matrix) else np.eye(3)


class _Shapes:
    def __init__(self, geometries: dict[int, Geometry], unit: float) -> None:
        self._geometries, self._unit = geometries, unit
        self._made: dict[object, pc.Shape | None] = {}

    def of(self, parts: list[Shown], position: np.ndarray, axes: np.ndarray, is_dynamic: bool) -> pc.Shape | None:
        """One for all the parts, in that frame."""
        placed = [(mesh, axes.T @ matrix[:3, :3], (matrix[:3, 3] - position) @ axes) for mesh, matrix in parts]
        key = (is_dynamic, *((mesh, _rounded(stretch), _rounded(offset)) for mesh, stretch, offset in placed))
        if parts and key not in self._made:
            vertices = [self._geometries[mesh].vertices @ stretch.T + offset for mesh, stretch, offset in placed]
            firsts = np.cumsum([0, *map(len, vertices)])
            triangles = [
                self._geometries[mesh].triangles + first for (mesh, _), first in zip(parts, firsts, strict=False)
            ]
            whole, scale = Geometry(np.concatenate(vertices), np.concatenate(triangles)), np.full(3, self._unit)
            self._made[key] = fit(best_shape(whole, scale) if is_dynamic else "MESH", whole, scale)
        return self._made.get(key)


def _rounded(values: np.ndarray) -> tuple[float, ...]:
    size = float(f"{np.abs(values).max():.{DIGITS}g}")
    return size, *np.round(values / (size or 1), DIGITS).ravel().tolist()
