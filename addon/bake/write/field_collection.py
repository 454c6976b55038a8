"""Hiding the force fields from Blender's rigid body world, by giving it an empty Effector Collection.

A field on an active body, or on its child, is a dependency cycle in Blender, even with the world off. The body may
then be shown a frame late.
"""

import bpy
from bpy.types import Object

from ...blender import marks
from .transaction import Transaction

NAME = "Physcore: No Fields While Baked"


def hide_fields(transaction: Transaction) -> None:
    """If there is such a cycle."""
    weights = transaction.scene.rigidbody_world.effector_weights
    if any(_is_on_active_body(obj) for obj in transaction.scene.objects if obj.field and obj.field.type != "NONE"):
        empty = transaction.adopt(bpy.data.collections.new(NAME), NAME)
        marks.mark(empty, marks.STAND_IN, original=weights.collection)
        transaction.change(weights, "collection", empty)


def show_fields(transaction: Transaction) -> None:
    weights = transaction.scene.rigidbody_world and transaction.scene.rigidbody_world.effector_weights
    if weights and (original := marks.original_of(weights.collection)) != weights.collection:
        transaction.change(weights, "collection", original)


def _is_on_active_body(obj: Object | None) -> bool:
    return bool(obj and ((obj.rigid_body and obj.rigid_body.type == "ACTIVE") or _is_on_active_body(obj.parent)))
