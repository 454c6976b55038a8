"""What each bone is in a body: by its name where that tells, and else by the shape of the skeleton."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal

import numpy as np

from .._engine.state import NONE
from ..common.linalg import inner
from .skeleton import Skeleton

Role = Literal["spine", "neck", "head", "arm", "forearm", "hand", "thigh", "shin", "foot", "link", "other", "merged"]
ARM: tuple[Role, ...] = ("arm", "forearm", "hand")
LEG: tuple[Role, ...] = ("thigh", "shin", "foot")

FOREARM, SHIN = re.compile(r"fore ?arm|lower ?arm|elbow"), re.compile(r"\bshin|calf|lower ?leg|knee")
THIGH, TWIST = re.compile(r"thigh|up(per)? ?leg"), re.compile(r"twist|\broll")
# Shares of the skeleton's extent.
TINY = 0.045
MINOR = 0.15  # a shorter branch of a body that has arms or legs is flesh, such as a breast or an ear
FACE = 0.35  # a shorter branch of a head is a part of it
MIN_FOREARM = 0.08  # with its hand; a shorter bone of that name is a helper
MIN_LIMB = 0.2
FLOOR = 0.2  # from the lowest point, within which a limb ends if it is a leg
FACE_BONES = 3  # children, from which a bone of the neck is the head
# Shares of a limb's length.
MIRRORED = 0.1  # by which a pair may differ
MIN_SEGMENT = 0.25
DOWNWARD = 0.6


def find_roles(skeleton: Skeleton) -> dict[int, Role]:
    """Of the solid bones. A merged one is a part of its parent's body."""
    roles: dict[int, Role] = {}
    for names, rows in _named_limbs(skeleton):
        roles |= _limb_roles(skeleton, names, rows)
    for names, rows in _shaped_limbs(skeleton, roles):
        roles |= _limb_roles(skeleton, names, rows)
    for row in (row for row in skeleton.solid if not (row in roles or skeleton.children[row])):  # as a box figure has
        kinds = {"arm", "leg"} & {*skeleton.words[row].split()}
        if kinds and skeleton.lengths[row] > MIN_LIMB * skeleton.extent and skeleton.parents[row] not in roles:
            roles[row] = "arm" if "arm" in kinds else "thigh"
    roles = _trunk_roles(skeleton, roles) | roles
    return _with_small_bones_merged(skeleton, roles)


def _continues(skeleton: Skeleton, row: int) -> bool:
    """Whether it is a further segment of its parent, as "forearm.001" and "forearm twist" are."""
    parent, words = skeleton.parents[row], skeleton.words
    return parent != NONE and (words[row] == words[parent] or bool(TWIST.search(words[row])))


def _named_limbs(skeleton: Skeleton) -> Iterator[tuple[tuple[Role, ...], list[int]]]:
    for row in skeleton.solid:
        words, upper = skeleton.words[row], skeleton.parents[row]
        if upper == NONE or _continues(skeleton, row) or skeleton.reaches[row] < MIN_FOREARM * skeleton.extent:
            continue
        while _continues(skeleton, upper):
            upper = skeleton.parents[upper]
        is_shin = SHIN.search(words) or ("leg" in words.split() and THIGH.search(skeleton.words[upper]))
        if (is_shin or FOREARM.search(words)) and skeleton.longest_path(upper).count(row):
            ends = [each for each in skeleton.longest_path(row)[1:] if not _continues(skeleton, each)]
            yield LEG if is_shin else ARM, [upper, row, *ends[:1]]


def _shaped_limbs(skeleton: Skeleton, named: dict[int, Role]) -> Iterator[tuple[tuple[Role, ...], list[int]]]:
    """A limb has a twin of its length, and two long bones."""
    taken = {each for row in named for each in (row, *skeleton.ancestors(row))}
    reaches, lengths, lowest = skeleton.reaches, skeleton.lengths, skeleton.tails[skeleton.solid, 2].min()
    for children in skeleton.children.values():
        free = [row for row in children if row not in taken and not skeleton.bones[row]._is_link]
        long = [row for row in free if reaches[row] > MIN_LIMB * skeleton.extent]
        for row in long:
            path, gaps = skeleton.longest_path(row), abs(reaches[long] - reaches[row])
            is_long = (lengths[path] > MIN_SEGMENT * reaches[row]).tolist()
            first = next((i for i in range(len(path) - 1) if is_long[i] and is_long[i + 1]), None)
            forks = (child for each in path for child in skeleton.children[each][1:])
            if first is None or any(reaches[child] > MIN_LIMB * skeleton.extent for child in forks):
                continue
            if (gaps < MIRRORED * reaches[row]).sum() > 1:
                top, bottom = skeleton.heads[row, 2], skeleton.tails[path, 2].min()
                is_leg = top - bottom > DOWNWARD * reaches[row] and bottom - lowest < FLOOR * skeleton.extent
                yield LEG if is_leg else ARM, path[first : first + 3]


def _limb_roles(skeleton: Skeleton, names: tuple[Role, ...], rows: list[int]) -> dict[int, Role]:
    roles: dict[int, Role] = dict.fromkeys(skeleton.longest_path(rows[0]), "merged")
    return roles | dict(zip(rows, names, strict=False))


def _trunk_roles(skeleton: Skeleton, limbs: dict[int, Role]) -> dict[int, Role]:
    """The spine bears two limbs or more. A bone that bears one is a collarbone or a side of the pelvis."""
    tops = [row for row, role in limbs.items() if role in ("arm", "thigh")]
    borne = Counter(each for row in tops for each in skeleton.ancestors(row))
    roles: dict[int, Role] = {row: "spine" if count > 1 or len(tops) < 2 else "merged" for row, count in borne.items()}
    heads = [row for row in skeleton.solid if "head" in skeleton.words[row].split() and row not in borne]
    heads = heads or _shaped_heads(skeleton, limbs, roles)
    for head in heads[:1] if tops else ():
        roles[head] = "head"
        for row in skeleton.ancestors(head):
            roles.setdefault(row, "neck")
    return roles


def _shaped_heads(skeleton: Skeleton, limbs: dict[int, Role], trunk: dict[int, Role]) -> list[int]:
    """On the branch of the spine that ends highest, or on four legs farthest the way that the feet point."""
    branches = [row for each in trunk for row in skeleton.children[each] if trunk[each] == "spine"]
    paths = [skeleton.longest_path(row) for row in branches if row not in trunk and row not in limbs]
    paths = [path for path in paths if not skeleton.bones[path[0]]._is_link and "tail" not in skeleton.words[path[0]]]
    way = np.array([0, 0, 1.0])
    if "arm" not in limbs.values():
        toes = [skeleton.longest_path(row)[-1] for row, role in limbs.items() if role == "thigh"]
        way += np.sign(np.round(skeleton.directions[toes].sum(axis=0) * (1, 1, 0)))
    if not paths:
        return []
    path = max(paths, key=lambda path: inner(skeleton.tails[path], way).max())
    faces = [row for row in path if len(skeleton.children[row]) >= FACE_BONES]
    return faces[:1] or [max(path, key=lambda row: skeleton.lengths[row]) if "arm" in limbs.values() else path[-1]]


def _with_small_bones_merged(skeleton: Skeleton, known: dict[int, Role]) -> dict[int, Role]:
    roles: dict[int, Role] = {}
    carriers: dict[int, int] = {}
    for row in skeleton.solid:
        bone, role, parent = skeleton.bones[row], known.get(row, "other"), skeleton.parents[row]
        if bone._is_link:
            role = "link"
        elif parent == NONE or bone._wants_body:
            role = "other" if role == "merged" else role
        elif bone.shape == "merged" or _is_too_small(skeleton, row, role, carriers[parent], roles[carriers[parent]]):
            role = "merged"
        roles[row], carriers[row] = role, carriers[parent] if role == "merged" else row
    return roles


def _is_too_small(skeleton: Skeleton, row: int, role: Role, carrier: int, carrier_role: Role) -> bool:
    if role in (*ARM, *LEG, "head"):
        return False
    if carrier_role in ("hand", "foot", "link") or (role == "other" and TWIST.search(skeleton.words[row])):
        return True
    least = TINY if role != "other" or carrier_role == "other" else FACE if carrier_role == "head" else MINOR
    if skeleton.reaches[row] < least * skeleton.extent:
        return True
    apart = abs(skeleton.heads[row] - skeleton.heads[carrier]).max()
    return bool(role == carrier_role and apart < TINY * skeleton.extent)
