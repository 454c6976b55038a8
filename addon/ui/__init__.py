"""Operators, properties and panels."""

import bpy

from . import (
    adding,
    check,
    cues,
    files,
    following,
    fracture,
    glue,
    instances,
    joints,
    operators,
    panel,
    preview,
    properties,
    ragdolls,
    report,
    result,
    settings,
    settle,
    soft,
    view,
)

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        properties.PhyscoreArea,
        instances.PhyscoreInstances,
        cues.PhyscoreEmitter,
        cues.PhyscoreTrigger,
        cues.PhyscoreBlast,
        glue.PhyscoreGlueFactor,
        soft.PhyscoreSoft,
        joints.PhyscoreJoint,
        ragdolls.PhyscoreRagdoll,
        properties.PhyscoreObject,
        properties.PhyscoreScene,
        fracture.PhyscoreFracture,
        glue.PhyscoreGlue,
        glue.PhyscoreCollection,
        view.PhyscoreProblem,
        view.PhyscoreView,
        adding.PHYSCORE_OT_add_active,
        adding.PHYSCORE_OT_add_passive,
        adding.PHYSCORE_OT_join_children,
        adding.PHYSCORE_OT_add_rope,
        ragdolls.PHYSCORE_OT_add_ragdoll,
        ragdolls.PHYSCORE_OT_add_bone_chain,
        operators.PHYSCORE_OT_bake,
        operators.PHYSCORE_OT_clear,
        files.PHYSCORE_OT_export_scene,
        files.PHYSCORE_OT_import_scene,
        files.PHYSCORE_OT_export_gltf,
        files.PHYSCORE_OT_import_gltf,
        fracture.PHYSCORE_OT_fracture,
        fracture.PHYSCORE_OT_unfracture,
        glue.PHYSCORE_OT_glue,
        glue.PHYSCORE_OT_key_glue,
        glue.PHYSCORE_OT_add_debris,
        following.PHYSCORE_OT_follow_guide,
        instances.PHYSCORE_OT_add_sparks,
        settle.PHYSCORE_OT_settle,
        settle.PHYSCORE_OT_start_from_frame,
        check.PHYSCORE_OT_check,
        check.PHYSCORE_OT_select_problem,
        check.PHYSCORE_OT_fix_problem,
        preview.PHYSCORE_OT_preview_start,
        preview.PHYSCORE_OT_preview_pause,
        preview.PHYSCORE_OT_preview_step,
        preview.PHYSCORE_OT_preview_stop,
        preview.PHYSCORE_OT_preview_keep,
        report.PHYSCORE_OT_show_finding,
        result.PHYSCORE_OT_lock,
        result.PHYSCORE_OT_unlock,
        result.PHYSCORE_OT_export_clip,
        panel.PHYSCORE_PT_setup,
        ragdolls.PHYSCORE_PT_ragdoll,
        ragdolls.PHYSCORE_PT_bone,
        instances.PHYSCORE_PT_instances,
        panel.PHYSCORE_PT_more,
        settings.PHYSCORE_PT_body,
        joints.PHYSCORE_PT_joint,
        joints.PHYSCORE_PT_joint_frames,
        soft.PHYSCORE_PT_soft,
        following.PHYSCORE_PT_follow,
        cues.PHYSCORE_PT_emitter,
        cues.PHYSCORE_PT_trigger,
        cues.PHYSCORE_PT_blast,
        settings.PHYSCORE_PT_area,
        settings.PHYSCORE_PT_scene,
        instances.PHYSCORE_PT_impacts,
        glue.PHYSCORE_PT_breaks,
        panel.PHYSCORE_PT_bake,
        result.PHYSCORE_PT_result,
        report.PHYSCORE_PT_report,
        panel.PHYSCORE_PT_tools,
        check.PHYSCORE_PT_check,
        preview.PHYSCORE_PT_preview,
        view.PHYSCORE_PT_overlays,
        settle.PHYSCORE_PT_settle,
        fracture.PHYSCORE_PT_fracture,
        glue.PHYSCORE_PT_glue,
        glue.PHYSCORE_PT_collection,
    )
)


def register() -> None:
    _register_classes()
    bpy.types.WindowManager.physcore = bpy.props.PointerProperty(type=view.PhyscoreView)
    bpy.types.Scene.physcore = bpy.props.PointerProperty(type=properties.PhyscoreScene)
    bpy.types.Object.physcore = bpy.props.PointerProperty(type=properties.PhyscoreObject, override=ragdolls.OVERRIDABLE)
    ragdolls.register()
    bpy.types.Collection.physcore = bpy.props.PointerProperty(type=glue.PhyscoreCollection)
    for menu, entry in files.MENU_ENTRIES:
        menu.append(entry)


def unregister() -> None:
    for menu, entry in files.MENU_ENTRIES:
        menu.remove(entry)
    del bpy.types.WindowManager.physcore, bpy.types.Scene.physcore, bpy.types.Object.physcore
    del bpy.types.Collection.physcore
    ragdolls.unregister()
    _unregister_classes()
