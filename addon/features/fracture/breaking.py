"""Selected objects as pieces that are Active rigid bodies."""

from contextlib import ExitStack
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Collection, Context, Material, Object, Scene
from mathutils import Matrix

import physcore as pc

from ...bake import record
from ...bake.read.conventions import Conventions, can_instance, own_settings
from ...bake.read.instance_tree import iter_instances
from ...bake.read.poses import pose_of, world_matrix
from ...bake.read.warnings import Warnings
from ...blender.objects import copy_appearance, is_editable
from ...common.errors import BakeError
from ...common.slices import READING, Work, counted
from ...worker.process import TaskRunner, in_blender
from . import originals
from .surfaces import Surface

INNER, INNER_COLOR = "Fracture Inside", (0.55, 0.5, 0.42, 1)
DENSITY = 1000  # kg/m³, of an object that was no rigid body
INHERITED = (
    *("friction", "restitution", "linear_damping", "angular_damping"),
    *("collision_collections", "use_deactivation", "use_start_deactivated"),
)
OWN_INHERITED = (
    *("material", "density", "rolling_resistance", "use_release_frame", "release_frame", "held", "angular_velocity"),
    *("follow", "guide", "follow_position", "follow_rotation", "follow_acceleration"),
    *("use_let_go_distance", "let_go_distance", "use_let_go_speed", "let_go_speed"),
)


class FractureSettings(NamedTuple):
    pieces: int
    seed: int
    impact: np.ndarray | None  # in the world
    impact_radius: float | None
    inner: str  # a material's name


class CutObject(NamedTuple):
    obj: Object
    frame: Matrix  # its pose, without its scale
    surface: Surface
    shards: list[pc.Shard]


def fracture(
    context: Context, objects: list[Object], settings: FractureSettings, run: TaskRunner = in_blender
) -> Work[tuple[int, list[str]]]:
    """Returns the number of pieces, and warnings. If one is refused, or the generator is closed, nothing changes."""
    scene, cut, meshes, made = context.scene, [], [], list[ID]()
    if settings.inner and settings.inner not in bpy.data.materials:
        raise BakeError(f"There is no material '{settings.inner}'. Choose another, or none.")
    for obj in objects:
        if record.exists(obj):
            raise BakeError(f"'{obj.name}' is baked. Clear the bake first.")
        originals.require_whole(obj)
    for obj, progress in counted(objects, READING):
        uncut, arguments = _read(obj, settings)
        cut.append(uncut)
        meshes.append((obj.name, arguments))
        yield progress
    with ExitStack() as cleanup:
        shards = yield from run("cut", (meshes,), "Cutting", cleanup)
        cut = [each._replace(shards=own) for each, own in zip(cut, shards, strict=True)]
    try:
        inner, groups = bpy.data.materials.get(settings.inner or INNER) or _new_inner(made), []
        for each in cut:
            groups.append((yield from _make_pieces(each, inner, made)))
    except BaseException:
        bpy.data.batch_remove(made)
        raise
    warnings = _warnings(context, objects)
    for each, pieces in zip(cut, groups, strict=True):
        _swap(scene, each, pieces)
    return sum(map(len, groups)), warnings


def _read(obj: Object, settings: FractureSettings) -> tuple[CutObject, dict[str, Any]]:
    """The object with no shards yet, and the arguments of `pc.fracture`."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    pose, shown = pose_of(obj, depsgraph), obj.evaluated_get(depsgraph)
    if not shown.data.polygons:
        advice = "If its nodes make instances, add Realize Instances" if can_instance(obj) else "Give it some"
        raise BakeError(f"Cannot fracture '{obj.name}': it has no faces. {advice}.")
    materials = [slot.material and slot.material.original for slot in shown.material_slots]
    surface = Surface(shown.data, obj.data, pose.axes.T @ world_matrix(obj, depsgraph)[:3, :3], materials)
    impact = None if settings.impact is None else (settings.impact - pose.position) @ pose.axes
    frame = Matrix.Translation(pose.position) @ Matrix(pose.axes).to_4x4()
    arguments = {"vertices": surface.vertices, "triangles": surface.triangles, "pieces": settings.pieces}
    options = {"seed": settings.seed, "impact": impact, "impact_radius": settings.impact_radius}
    return CutObject(obj, frame, surface, []), arguments | options


def _new_inner(made: list[ID]) -> Material:
    made.append(material := bpy.data.materials.new(INNER))
    material.diffuse_color, material.roughness = INNER_COLOR, 0.9
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value, node.inputs["Roughness"].default_value = INNER_COLOR, 0.9
    return material


def _make_pieces(cut: CutObject, inner: Material, made: list[ID]) -> Work[list[Object]]:
    pieces: list[Object] = []
    for shard, progress in counted(cut.shards, "Making pieces"):
        name = f"{cut.obj.name[:48]} {len(pieces) + 1:0{len(str(len(cut.shards)))}}"
        made.append(mesh := bpy.data.meshes.new(name))
        cut.surface.fill(mesh, shard, inner)
        made.append(piece := bpy.data.objects.new(name, mesh))
        copy_appearance(cut.obj, piece)
        piece.matrix_world = cut.frame @ Matrix.Translation(shard.position)
        pieces.append(piece)
        yield progress
    return pieces


def _swap(scene: Scene, cut: CutObject, pieces: list[Object]) -> None:
    obj = cut.obj
    if originals.original_of(obj) == obj:  # its earlier pieces were deleted, and it is still set aside for them
        originals.restore(obj, scene)
    collection = bpy.data.collections.new(f"{obj.name} Pieces")
    if scene.rigidbody_world is None:
        bpy.ops.rigidbody.world_add()
    if scene.rigidbody_world.collection is None:
        scene.rigidbody_world.collection = bpy.data.collections.new("RigidBodyWorld")
    for piece in pieces:
        piece[originals.PIECE_KEY] = obj
        collection.objects.link(piece)
        scene.rigidbody_world.collection.objects.link(piece)  # which makes it an Active body
    _give_settings(cut, pieces, Conventions.of(scene).unit)
    for parent in _parent_collections(obj, scene):
        parent.children.link(collection)
    originals.set_aside(obj, scene, collection)


def _parent_collections(obj: Object, scene: Scene) -> list[Collection]:
    """Those that the pieces' collection goes into, so that they are shown, instanced and glued as the whole was."""
    world = scene.rigidbody_world
    shown = {scene.collection, *scene.collection.children_recursive}
    known = (shown | {*world.collection.children_recursive}) - {world.collection, world.constraints}
    parents = [each for each in obj.users_collection if each in known and is_editable(each)]
    return parents if shown.intersection(parents) else [scene.collection, *parents]


def _give_settings(cut: CutObject, pieces: list[Object], unit: float) -> None:
    """Together they weigh and move as the whole did."""
    native, own = cut.obj.rigid_body, own_settings(cut.obj)
    volumes = np.array([shard.volume for shard in cut.shards])
    density = native.mass / volumes.sum() if native and native.type == "ACTIVE" else DENSITY * unit**3
    middle = np.average([piece.location for piece in pieces], axis=0, weights=volumes)
    for piece, shard in zip(pieces, cut.shards, strict=True):
        piece.rigid_body.collision_shape = "CONVEX_HULL" if shard.is_convex else "MESH"
        piece.rigid_body.mass = density * shard.volume
        for name in INHERITED if native else ():
            setattr(piece.rigid_body, name, getattr(native, name))
        for name in OWN_INHERITED:
            setattr(piece.physcore, name, getattr(own, name))
        swing = np.cross(own.angular_velocity, np.subtract(piece.location, middle))
        piece.physcore.linear_velocity = np.add(own.linear_velocity, swing)
        if own.material == "MASS" and piece.rigid_body.mass > 1.001 * density * shard.volume:  # Blender's least is 1 g
            piece.physcore.material, piece.physcore.density = "CUSTOM", density / unit**3


def _warnings(context: Context, objects: list[Object]) -> list[str]:
    warnings, joints = Warnings(), [obj for obj in context.scene.objects if obj.rigid_body_constraint]
    held = (
        obj for obj in joints if {obj.rigid_body_constraint.object1, obj.rigid_body_constraint.object2} & {*objects}
    )
    warnings.add("These constraints still name the original, so they hold nothing", held)
    moved = (obj for obj in objects if obj.animation_data or obj.parent or obj.constraints)
    warnings.add("Pieces start where the original is now, and do not follow its keys, parent or constraints", moved)
    owners = [obj for obj in objects if can_instance(obj)]
    instancing = {owner for owner, *_ in iter_instances(context.evaluated_depsgraph_get(), owners)} if owners else ()
    warnings.add("Instances are not cut, and are hidden with the original (add Realize Instances)", instancing)
    return warnings.lines()
