"""Locking baked motion, so that later bakes take it as animation and Clear leaves it alone."""

from collections.abc import Iterable
from typing import Any

from bpy.types import Object, Scene

from ..bake import record
from ..bake.read.members import compound_chain
from ..bake.restore.originals import baked_objects
from ..bake.write.curves import name_of
from ..bake.write.instancers import muted_instancers, name_at_bake
from ..bake.write.modifiers import PIECE_SKIN, ROPE_SKIN, modifiers_with_role
from ..bake.write.outputs import outputs_of
from ..bake.write.soft_playback import baked_soft_objects
from ..blender import custom_properties, marks
from ..blender.actions import curves_of
from ..blender.nodes import blocks_in

ANIMATED = "rigid_body.kinematic"


def lock(scene: Scene, chosen: Iterable[Object]) -> list[Object]:
    """Those of them that are baked, which it returns. Baked instances count as one with their source."""
    wanted = _wholes(chosen)
    bodies = [obj for obj in baked_objects(scene) if obj in wanted and obj.rigid_body]
    others = [
        obj for obj in (*baked_soft_objects(scene), *filter(record.is_rig, baked_objects(scene))) if obj in wanted
    ]
    sources = {name_at_bake(obj) or obj.name: obj for obj in muted_instancers(scene)}
    pairs = [
        (obj, (scene.objects if marks.is_emitted(obj) else sources).get(marks.source_of(obj)))
        for obj in outputs_of(scene)
    ]
    pairs = [(output, source) for output, source in pairs if source and wanted & {output, source}]
    for obj in bodies:  # Animated, for Blender's own solver
        playing = [curve for curve in _switches(obj) if not curve.mute]
        _mark(obj, kinematic=obj.rigid_body.kinematic, muted=" ".join(map(name_of, playing)))
        for curve in playing:
            curve.mute = True
        obj.rigid_body.kinematic = True
    for obj in others:
        _mark(obj)
    for output, source in pairs:
        _mark(output, source=source)
        if not marks.is_emitted(output):
            _mark(source)
    return [*bodies, *others, *(output for output, _ in pairs)]


def unlock(scene: Scene, chosen: Iterable[Object]) -> list[Object]:
    """They keep their motion until the next Bake or Clear. Returns them."""
    wanted = _wholes(chosen)
    locks = {obj: marks.lock_of(obj) for obj in scene.objects if marks.is_locked(obj) and obj.library is None}
    wanted |= {obj for obj, stored in locks.items() if stored.get("source") in wanted}
    sources = {locks[obj].get("source") for obj in wanted & locks.keys() if not marks.is_emitted(obj)}
    for obj in (obj for obj in locks if obj in wanted or obj in sources):
        custom_properties.put(obj, marks.LOCK, None)
        if "kinematic" in locks[obj] and obj.rigid_body:
            obj.rigid_body.kinematic = locks[obj]["kinematic"]
            for curve in _switches(obj):
                curve.mute = curve.mute and name_of(curve) not in locks[obj]["muted"].split()
        if marks.OUTPUT in obj:
            obj[marks.OUTPUT]["bake"] = (record.load(scene) or {}).get("trace", "")
    return [obj for obj in locks if obj in wanted and obj not in sources]


def _wholes(chosen: Iterable[Object]) -> set[Object]:
    """With the bodies that they are parts of, and the links or the pieces that bend them."""
    wholes = {whole for obj in chosen for whole in compound_chain(obj)}
    skins = [m.node_group for obj in wholes for role in (ROPE_SKIN, PIECE_SKIN) for m in modifiers_with_role(obj, role)]
    return wholes | {link for tree in skins for links in blocks_in(tree, "Collection") for link in links.objects}


def _switches(obj: Object) -> list[Any]:
    """The curves and drivers of its Animated tick box."""
    curves = (*curves_of(obj.animation_data), *(obj.animation_data.drivers if obj.animation_data else ()))
    return [curve for curve in curves if curve.data_path == ANIMATED]


def _mark(obj: Object, **values: Any) -> None:
    custom_properties.put(obj, marks.LOCK, {"version": marks.VERSION, **values})
