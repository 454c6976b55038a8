"""Operators, properties and the panel."""

import bpy

from .adding import PHYSCORE_OT_add_active, PHYSCORE_OT_add_passive
from .operators import PHYSCORE_OT_bake, PHYSCORE_OT_clear
from .panel import PHYSCORE_PT_bake
from .properties import PhyscoreArea, PhyscoreObject, PhyscoreScene, PhyscoreView
from .settings import PHYSCORE_PT_area, PHYSCORE_PT_body, PHYSCORE_PT_scene

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        PhyscoreArea,
        PhyscoreObject,
        PhyscoreScene,
        PhyscoreView,
        PHYSCORE_OT_add_active,
        PHYSCORE_OT_add_passive,
        PHYSCORE_OT_bake,
        PHYSCORE_OT_clear,
        PHYSCORE_PT_bake,
        PHYSCORE_PT_scene,
        PHYSCORE_PT_body,
        PHYSCORE_PT_area,
    )
)


def register() -> None:
    _register_classes()
    bpy.types.WindowManager.physcore = bpy.props.PointerProperty(type=PhyscoreView)
    bpy.types.Scene.physcore = bpy.props.PointerProperty(type=PhyscoreScene)
    bpy.types.Object.physcore = bpy.props.PointerProperty(type=PhyscoreObject)


def unregister() -> None:
    del bpy.types.WindowManager.physcore, bpy.types.Scene.physcore, bpy.types.Object.physcore
    _unregister_classes()
