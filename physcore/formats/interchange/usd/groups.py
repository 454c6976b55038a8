"""A stage's collision groups. USD's own table takes a group that is not there for the first one."""

from __future__ import annotations

from typing import Any

from pxr import UsdPhysics

from .gprims import get

Names = frozenset[str]


class CollisionGroups:
    """Each is known by its path, or by the name under which it merges with others."""

    def __init__(self, prims: list[Any]) -> None:
        groups = [UsdPhysics.CollisionGroup(prim) for prim in prims if prim.IsA(UsdPhysics.CollisionGroup)]
        names = {
            each.GetPath(): get(each.GetPrim(), "physics:mergeGroup", "") or str(each.GetPath()) for each in groups
        }
        self._members = [
            (names[each.GetPath()], each.GetCollidersCollectionAPI().ComputeMembershipQuery()) for each in groups
        ]
        self._rules: dict[str, list[tuple[Names, bool]]] = {}  # the groups that each filters, and whether inversely
        for group in groups:
            filtered = frozenset(names[path] for path in group.GetFilteredGroupsRel().GetTargets() if path in names)
            is_inverted = get(group.GetPrim(), "physics:invertFilteredGroups", False)
            self._rules.setdefault(names[group.GetPath()], []).append((filtered, is_inverted))

    def of(self, collider: Any) -> Names:
        return frozenset(name for name, query in self._members if query.IsPathIncluded(collider.GetPath()))

    def collide(self, one: Names, other: Names) -> bool:
        return self._allows(one, other) and self._allows(other, one)

    def _allows(self, own: Names, others: Names) -> bool:
        return all(
            bool(filtered & others) == is_inverted for name in own for filtered, is_inverted in self._rules[name]
        )
