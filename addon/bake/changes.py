"""What has changed in a scene since it was baked."""

import base64
import json
import zlib
from collections import defaultdict

import bpy
from bpy.types import ID, Collection, NodeTree, Object, ParticleSettings, Scene, Texture

from ..blender import marks
from ..common.slices import Progress, Work
from ..common.wording import list_names
from . import record
from .descriptions import Description, describe
from .read.conventions import is_marked
from .read.drivers import used_by
from .read.glues import glued_collections
from .read.members import compound_chain, inside_world
from .read.props import absorption_of
from .read.skins import deformer_of

KEY = "settings"  # in the scene's record
KINDS = {
    Object: "objects",
    Collection: "collections",
    NodeTree: "node_groups",
    Texture: "textures",
    ParticleSettings: "particles",
}
COMPARING = Progress("Comparing")


def remember(scene: Scene) -> Work[None]:
    """Call it once the scene is baked."""
    yield COMPARING
    subjects = _subjects(scene)
    described = yield from _describe(scene, [*subjects, *used_by(subjects)], record.peek(scene)["frame_start"])
    text = json.dumps({"blender": bpy.app.version[:2], "subjects": sorted(map(_key, subjects)), "all": described})
    record.peek(scene)[KEY] = base64.b64encode(zlib.compress(text.encode(), 1)).decode()


def find(scene: Scene) -> Work[list[str]]:
    """A line for each kind of change. There is no telling for a bake from another version of Blender."""
    stored = record.peek(scene) if record.is_readable(scene) else {}
    before = json.loads(zlib.decompress(base64.b64decode(stored[KEY]))) if KEY in stored else None
    if before is None or tuple(before["blender"]) != bpy.app.version[:2]:
        return []
    subjects, old = _subjects(scene), before["all"]
    others = (block for group in KINDS.values() for block in getattr(bpy.data, group) if _key(block) in old)
    new = yield from _describe(scene, [*subjects, *others], stored["frame_start"])
    was, now = {*before["subjects"]} | (old.keys() - new.keys()), {*map(_key, subjects)}
    added, removed = _without_renamed({key: new[key] for key in now - was}, {key: old[key] for key in was - now})
    found: defaultdict[str, list[str]] = defaultdict(list, {"Added": added, "Removed": removed})
    for key in sorted(old.keys() & new.keys() - {*added, *removed}):
        for label in dict.fromkeys((*old[key], *new[key])) if old[key] != new[key] else ():
            if old[key].get(label) != new[key].get(label):
                found[label.strip()].append(key)
    names = {label: sorted({key.partition(":")[2] or scene.name for key in keys}) for label, keys in found.items()}
    return [f"{label}: {list_names(each)}" for label, each in names.items() if each]


def _subjects(scene: Scene) -> list[ID]:
    """What takes part in the simulation, and not merely through something else."""

    def takes_part(obj: Object) -> bool:
        has_field = obj.field is not None and obj.field.type != "NONE"
        is_part = obj.parent is not None and len(compound_chain(obj)) > 1
        is_part = is_part or bool((rig := deformer_of(obj)) and is_marked(rig))
        return any((has_field, is_part, is_marked(obj), absorption_of(obj)))

    members = inside_world(scene, "rigid_body") | inside_world(scene, "rigid_body_constraint")
    return [
        *members,
        *(obj for obj in scene.objects if obj not in members and takes_part(obj)),
        *glued_collections(scene),
    ]


def _key(block: ID) -> str:
    """Empty for a kind that is described as a part of another."""
    return next((f"{group}:{block.name_full}" for kind, group in KINDS.items() if isinstance(block, kind)), "")


def _describe(scene: Scene, blocks: list[ID], frame_start: int) -> Work[dict[str, Description]]:
    shapes: dict[ID, str] = {}
    is_at_start = scene.frame_current_final == frame_start
    described = {"scene": describe(scene, frame_start, is_at_start, shapes)}
    for block in dict.fromkeys(blocks):
        if _key(block) and marks.PART not in block and marks.OUTPUT not in block:
            described[_key(block)] = describe(block, frame_start, is_at_start, shapes)
            yield COMPARING
    return described


def _without_renamed(added: dict[str, Description], removed: dict[str, Description]) -> tuple[list[str], list[str]]:
    gone: defaultdict[str, list[str]] = defaultdict(list)
    for key, description in removed.items():
        gone[json.dumps(description)].append(key)
    new = [
        key for key, description in added.items() if not (gone[text := json.dumps(description)] and gone[text].pop())
    ]
    return new, [key for keys in gone.values() for key in keys]
