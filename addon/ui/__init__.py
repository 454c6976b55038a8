"""Operators, properties and the panel."""

import bpy

from .operators import PHYSCORE_OT_bake, PHYSCORE_OT_clear
from .panel import PHYSCORE_PT_bake
from .properties import PhyscoreView

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (PhyscoreView, PHYSCORE_OT_bake, PHYSCORE_OT_clear, PHYSCORE_PT_bake)
)


def register() -> None:
    _register_classes()
    bpy.types.WindowManager.physcore = bpy.props.PointerProperty(type=PhyscoreView)


def unregister() -> None:
    del bpy.types.WindowManager.physcore
    _unregister_classes()
