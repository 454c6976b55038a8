"""Which bones a bake must key, for all that shows to go with the simulated ones. The rest keep their animation."""

from collections.abc import Iterator, Mapping

from bpy.types import Object, PoseBone

from ...blender.actions import animated_paths, curves_of
from ...blender.bones import path_of, solved_chains, split_path, targets_of
from .skeletons import Skeleton

PLACING = ("location", "rotation", "scale")


def _handles_of(bone: PoseBone) -> Iterator[str]:
    """Of a bendy bone that deforms: the one at its start, and then the one at its end."""
    data = bone.bone
    for end in ("start", "end") if data.use_deform and data.bbone_segments > 1 else ():
        handle = getattr(data, f"bbone_custom_handle_{end}")
        if getattr(data, f"bbone_handle_type_{end}") != "AUTO" and handle:
            yield handle.name


def find_carriers(skeleton: Skeleton, places: Mapping[str, int]) -> dict[str, int | None]:
    """The limb of each bone that shows, by a mesh, a child or a bendy bone; and of their ancestors.

    `places` has those of the bones that are parts of simulated limbs.
    """
    bones = skeleton.obj.pose.bones

    def limb_of(row: int | None) -> int | None:
        return None if row is None else places.get(skeleton.names[row])

    found = {skeleton.names[row]: limb_of(row) for row in skeleton.chosen}
    handles = [(list(_handles_of(bones[name])), limb) for name, limb in found.items()]
    for end in (0, -1):
        found = {own[end]: limb for own, limb in handles if own} | found
    held = {child.parent_bone for child in skeleton.obj.children if child.parent_type == "BONE"} & skeleton.rows.keys()
    found = {name: limb_of(skeleton.stand_in(skeleton.rows[name])) for name in held} | found
    above = {ancestor.name for name in found for ancestor in bones[name].parent_recursive}
    for bone in (each for each in bones if each.name in above and each.name not in found):
        found[bone.name] = found[bone.parent.name] if bone.parent else None
    return found


def find_timers(skeleton: Skeleton, firsts: list[int], carriers: Mapping[str, int]) -> dict[str, int]:
    """For the first bone of each limb, and for those between that and its parent limb: the limb."""
    timers = {}
    for place, row in enumerate(firsts):
        timers[skeleton.names[row]], parent = place, skeleton.parents[row]
        while parent is not None and parent not in firsts:
            timers.setdefault(skeleton.names[parent], place)
            parent = skeleton.parents[parent]
    return {name: place for name, place in timers.items() if name in carriers}


def choose_keyed(obj: Object, carriers: Mapping[str, int | None], moving: set[str], frozen: set[str]) -> set[str]:
    """`carriers` has the simulated limb of each bone that matters, if it has one.

    `moving` are the limbs' own bones, and `frozen` lie between two limbs, so they stop animating when those are limp.
    """
    bones, animation = obj.pose.bones, obj.animation_data
    driven = {split_path(curve.data_path) for curve in animation.drivers if not curve.mute} if animation else set()
    is_driven = {bone for bone, rest in driven if rest.startswith(PLACING)}
    is_animated = {bone for bone, rest in map(split_path, animated_paths(obj)) if rest.startswith(PLACING)}
    keyed = set(moving)
    for name, limb in carriers.items():
        bone, path = bones[name], path_of(name)
        rides = (carriers[bone.parent.name] if bone.parent else None) == limb
        is_loose = bone.constraints or path in is_driven or not bone.bone.use_inherit_rotation
        if not rides or (limb is not None and (is_loose or (name in frozen and path in is_animated))):
            keyed.add(name)
    if animation and (animation.action_blend_type != "REPLACE" or animation.action_influence != 1):
        blended = {
            bone
            for bone, rest in (split_path(curve.data_path) for curve in curves_of(animation))
            if rest.startswith(PLACING)
        }
        keyed |= {bone.name for bone in bones if path_of(bone.name) in blended}

    chains = [{bone.name for bone in chain} for chain in solved_chains(obj)]
    sources = {
        bone.name: {name for each in bone.constraints for name in targets_of(each, obj)}
        | ({bone.parent.name} if bone.parent else set())
        for bone in bones
    }
    for chain in chains:
        shared = chain.union(*(sources[name] for name in chain))
        sources |= dict.fromkeys(chain, shared)
    while True:  # a parent's pose must be known, so one that keys would disturb is keyed itself
        above = {each.name for name in keyed for each in bones[name].parent_recursive}
        is_solved = set().union(*chains)
        more = {name for name in above & _dependents(sources, keyed) if bones[name].constraints or name in is_solved}
        more |= {name for name in above if path_of(name) in is_driven}
        more = more.union(*(chain for chain in chains if chain & keyed))
        if more <= keyed:
            return keyed
        keyed |= more


def _dependents(sources: Mapping[str, set[str]], changed: set[str]) -> set[str]:
    users: dict[str, list[str]] = {}
    for name, own in sources.items():
        for source in own:
            users.setdefault(source, []).append(name)
    found, seen = list(changed), set(changed)
    for name in found:  # which grows meanwhile
        found += [user for user in users.get(name, ()) if user not in seen]
        seen.update(users.get(name, ()))
    return seen
