"""Selected objects as pieces that are Active rigid bodies."""

from contextlib import ExitStack
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Collection, Context, Material, Mesh, Object, Scene
from mathutils import Matrix, Vector

import physcore as pc

from ...bake import record
from ...bake.read.conventions import Conventions, can_instance, own_settings
from ...bake.read.instance_tree import iter_instances
from ...bake.read.members import GROUPS_KEY, PIECE_KEY
from ...bake.read.meshes import shown_mesh
from ...bake.read.poses import pose_of, world_matrix
from ...bake.read.timing import start_frame
from ...bake.read.warnings import Warnings
from ...bake.write import cracks
from ...blender.objects import copy_appearance, is_editable
from ...common.errors import BakeError
from ...common.materials import DENSITIES
from ...common.slices import READING, Work, counted
from ...worker.process import TaskRunner, in_blender
from . import originals, skins
from .motion import give_motion
from .surfaces import Surface, is_clear, uses_object_space

INHERITED = (
    *("friction", "restitution", "linear_damping", "angular_damping"),
    *("collision_collections", "use_deactivation", "use_start_deactivated"),
)
OWN_INHERITED = (
    *("material", "density", "rolling_resistance", "use_release_frame", "release_frame", "held", "angular_velocity"),
    *("follow", "guide", "follow_position", "follow_rotation", "follow_acceleration"),
    *("use_let_go_distance", "let_go_distance", "use_let_go_speed", "let_go_speed"),
)


class Pattern(NamedTuple):
    density: float  # kg/m³
    glue: str  # a preset
    inner: str  # a material's name
    color: tuple[float, ...]


PATTERNS = {
    "EVEN": Pattern(1000, "", "Fracture Inside", (0.55, 0.5, 0.42, 1)),
    "CONCRETE": Pattern(DENSITIES["CONCRETE"], "CONCRETE", "Concrete Inside", (0.42, 0.41, 0.38, 1)),
    "WOOD": Pattern(DENSITIES["PINE"], "WOOD", "Wood Inside", (0.75, 0.55, 0.3, 1)),
    "GLASS": Pattern(DENSITIES["GLASS"], "GLASS", "", (1, 1, 1, 1)),  # its inside is as its outside
    "BRICK": Pattern(DENSITIES["BRICK"], "MORTAR", "Mortar", (0.6, 0.58, 0.52, 1)),
    "METAL": Pattern(DENSITIES["STEEL"], "STEEL", "", (1, 1, 1, 1)),
}


class FractureSettings(NamedTuple):
    pieces: int
    seed: int
    impact: np.ndarray | None  # in the world
    impact_radius: float | None
    inner: str  # a material's name
    pattern: str = "EVEN"
    grain: tuple[float, ...] | None = None  # along the object's axes
    vertex_group: str = ""
    thickness: float | None = None
    rough: bool = True
    levels: int = 1
    skin: bool = False


class CutObject(NamedTuple):
    obj: Object
    frame: Matrix  # its pose, without its scale
    surface: Surface
    keeps_space: bool  # its pieces have its origin and scale, since a material depends on those
    shards: list[pc.Shard]
    skin: pc.Skin | None = None


class Group(NamedTuple):
    pieces: list[Object]
    skin: Object | None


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
        if skins.is_bound(obj):
            raise BakeError(f"'{obj.name}' belongs to a skin. Press Restore, and fracture the whole into more pieces.")
    for obj, progress in counted(objects, READING):
        uncut, arguments = _read(obj, settings)
        cut.append(uncut)
        meshes.append((obj.name, arguments, settings.skin))
        yield progress
    with ExitStack() as cleanup:
        results = yield from run("cut", (meshes,), "Cutting", cleanup)
        cut = [each._replace(shards=shards, skin=skin) for each, (shards, skin) in zip(cut, results, strict=True)]
    try:
        pattern, groups = PATTERNS[settings.pattern], []
        name = settings.inner or pattern.inner
        inner = bpy.data.materials.get(name) or _new_inner(pattern, made) if name else None
        for each in cut:
            groups.append((yield from _make_pieces(each, inner or each.surface.materials[0], made)))
            if settings.pattern == "GLASS" or is_clear(each.surface.materials):
                _hide_cracks(groups[-1], each, start_frame(scene), made)
    except BaseException:
        bpy.data.batch_remove(made)
        raise
    warnings = _warnings(context, objects)
    for each, group in zip(cut, groups, strict=True):
        _swap(scene, each, group, pattern)
    return sum(len(group.pieces) for group in groups), warnings


def _read(obj: Object, settings: FractureSettings) -> tuple[CutObject, dict[str, Any]]:
    """The object with no shards yet, and the arguments of `pc.fracture`."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    pose, shown = pose_of(obj, depsgraph), obj.evaluated_get(depsgraph)
    materials = [slot.material and slot.material.original for slot in shown.material_slots]
    with shown_mesh(obj, depsgraph) as mesh:
        if not (mesh and mesh.polygons):
            advice = "If its nodes make instances, add Realize Instances" if can_instance(obj) else "Give it some"
            raise BakeError(f"Cannot fracture '{obj.name}': it has no faces. {advice}.")
        surface = Surface(mesh, obj.data, pose.axes.T @ world_matrix(obj, depsgraph)[:3, :3], materials)
        weights = _weights(obj, mesh, settings.vertex_group) if settings.vertex_group else None
    impact = None if settings.impact is None else (settings.impact - pose.position) @ pose.axes
    frame = Matrix.Translation(pose.position) @ Matrix(pose.axes).to_4x4()
    arguments = {
        "vertices": surface.vertices,
        "triangles": surface.triangles,
        "pieces": settings.pieces,
        "seed": settings.seed,
        "impact": impact,
        "impact_radius": settings.impact_radius,
        "pattern": None if settings.pattern in ("EVEN", "METAL") else settings.pattern,
        "grain": settings.grain,
        "weights": weights,
        "thickness": settings.thickness,
        "rough": settings.rough and not settings.skin,
        "levels": settings.levels,
        "up": pose.axes[2],
    }
    keeps_space = uses_object_space(materials) and pose.scale.all() and not pose.sheared
    return CutObject(obj, frame, surface, bool(keeps_space), []), arguments


def _weights(obj: Object, mesh: Mesh, name: str) -> list[float]:
    if (index := obj.vertex_groups.find(name)) < 0:
        raise BakeError(f"'{obj.name}' has no vertex group '{name}'. Choose another, or none.")
    return [next((each.weight for each in vertex.groups if each.group == index), 0.0) for vertex in mesh.vertices]


def _new_inner(pattern: Pattern, made: list[ID]) -> Material:
    made.append(material := bpy.data.materials.new(pattern.inner))
    material.diffuse_color, material.roughness = pattern.color, 0.9
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value, node.inputs["Roughness"].default_value = pattern.color, 0.9
    return material


def _make_pieces(cut: CutObject, inner: Material | None, made: list[ID]) -> Work[Group]:
    def make(shard: pc.Shard, suffix: str) -> Object:
        made.append(mesh := bpy.data.meshes.new(name := f"{cut.obj.name[:48]} {suffix}"))
        cut.surface.fill(mesh, shard, inner, cut.keeps_space)
        made.append(piece := bpy.data.objects.new(name, mesh))
        copy_appearance(cut.obj, piece)
        piece.matrix_world = cut.frame @ Matrix.Translation(shard.position)
        if cut.keeps_space:
            piece.matrix_world, piece.scale = cut.frame, cut.surface.scale
        if shard.groups:
            piece[GROUPS_KEY] = shard.groups
        return piece

    pieces: list[Object] = []
    for shard, progress in counted(cut.shards, "Making pieces"):
        pieces.append(make(shard, f"{len(pieces) + 1:0{len(str(len(cut.shards)))}}"))
        yield progress
    return Group(pieces, make(cut.skin.surface, "Skin") if cut.skin else None)


def _hide_cracks(group: Group, cut: CutObject, frame: int, made: list[ID]) -> None:
    """Only in renders, so that what is edited and what collides is closed."""
    shown = list(zip(group.pieces, cut.shards, strict=True))
    if group.skin and cut.skin:
        shown.append((group.skin, cut.skin.surface))
    made.append(tree := cracks.crack_hider(len(shown), frame))
    for piece, shard in shown:
        piece.data.attributes.new(cracks.CUT, "BOOLEAN", "FACE").data.foreach_set("value", shard.is_cut)
        modifier = piece.modifiers.new(cracks.NAME, "NODES")
        modifier.node_group, modifier.show_viewport = tree, False


def _swap(scene: Scene, cut: CutObject, group: Group, pattern: Pattern) -> None:
    obj, pieces = cut.obj, group.pieces
    if originals.original_of(obj) == obj:  # its earlier pieces were deleted, and it is still set aside for them
        originals.restore(obj, scene)
    collection = bpy.data.collections.new(f"{obj.name} Pieces")
    if scene.rigidbody_world is None:
        bpy.ops.rigidbody.world_add()
    if scene.rigidbody_world.collection is None:
        scene.rigidbody_world.collection = bpy.data.collections.new("RigidBodyWorld")
    for piece in filter(None, (*pieces, group.skin)):
        piece[PIECE_KEY] = obj
    for piece in pieces:
        collection.objects.link(piece)
        scene.rigidbody_world.collection.objects.link(piece)  # which makes it an Active body
    _give_settings(cut, pieces, Conventions.of(scene).unit, pattern)
    if cut.skin:
        skins.bind(group.skin, cut.skin, pieces, collection)
    give_motion(obj, pieces)
    if pattern.glue:
        collection.physcore.glue.use, collection.physcore.glue.preset = True, pattern.glue
        collection.physcore.glue.to_passive = not pieces[0].rigid_body.kinematic and not _is_active(obj)
    for parent in _parent_collections(obj, scene):
        parent.children.link(collection)
        if group.skin and parent not in _world_collections(scene):
            parent.objects.link(group.skin)
    if group.skin and not group.skin.users_collection:
        scene.collection.objects.link(group.skin)
    originals.set_aside(obj, scene, collection)


def _parent_collections(obj: Object, scene: Scene) -> list[Collection]:
    """Those that the pieces' collection goes into, so that they are shown, instanced and glued as the whole was."""
    world = scene.rigidbody_world
    shown = {scene.collection, *scene.collection.children_recursive}
    known = (shown | {*world.collection.children_recursive}) - {world.collection, world.constraints}
    parents = [each for each in obj.users_collection if each in known and is_editable(each)]
    return parents if shown.intersection(parents) else [scene.collection, *parents]


def _world_collections(scene: Scene) -> list[Collection]:
    """An object in one of these becomes a rigid body."""
    return [scene.rigidbody_world.collection, *scene.rigidbody_world.collection.children_recursive]


def _is_active(obj: Object) -> bool:
    return obj.rigid_body is not None and obj.rigid_body.type == "ACTIVE"


def _give_settings(cut: CutObject, pieces: list[Object], unit: float, pattern: Pattern) -> None:
    """Together they move as the whole did. They weigh as it did too, unless the pattern is that of a material."""
    native, own = cut.obj.rigid_body, own_settings(cut.obj)
    volumes = np.array([shard.volume for shard in cut.shards])
    density = native.mass / volumes.sum() if _is_active(cut.obj) and not pattern.glue else pattern.density * unit**3
    centers = np.array([cut.frame @ Vector(shard.position) for shard in cut.shards])
    middle = np.average(centers, axis=0, weights=volumes)
    for piece, shard, center in zip(pieces, cut.shards, centers, strict=True):
        piece.rigid_body.collision_shape = "CONVEX_HULL" if shard.is_convex else "MESH"
        piece.rigid_body.mass = density * shard.volume
        for name in INHERITED if native else ():
            setattr(piece.rigid_body, name, getattr(native, name))
        for name in OWN_INHERITED:
            setattr(piece.physcore, name, getattr(own, name))
        swing = np.cross(own.angular_velocity, center - middle)
        piece.physcore.linear_velocity = np.add(own.linear_velocity, swing)
        if cut.keeps_space:
            piece.physcore.center, piece.physcore.center_of_mass = "CUSTOM", shard.position / cut.surface.scale
        if pattern.glue:
            piece.physcore.material = "MASS"
        is_too_light = piece.rigid_body.mass > 1.001 * density * shard.volume  # Blender's least is 1 g
        if is_too_light and piece.physcore.material == "MASS":
            piece.physcore.material, piece.physcore.density = "CUSTOM", density / unit**3


def _warnings(context: Context, objects: list[Object]) -> list[str]:
    warnings, joints = Warnings(), [obj for obj in context.scene.objects if obj.rigid_body_constraint]
    held = (
        obj for obj in joints if {obj.rigid_body_constraint.object1, obj.rigid_body_constraint.object2} & {*objects}
    )
    warnings.add("These constraints still name the original, so they hold nothing", held)
    owners = [obj for obj in objects if can_instance(obj)]
    instancing = {owner for owner, *_ in iter_instances(context.evaluated_depsgraph_get(), owners)} if owners else ()
    warnings.add("Instances are not cut, and are hidden with the original (add Realize Instances)", instancing)
    return warnings.lines()
