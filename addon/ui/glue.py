"""Glue's settings, operator and panels. A file stores an enum's number, so those never change."""

# mypy: disable-error-code="valid-type"

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Collection, Context, Object, Operator, Panel, PropertyGroup, Scene, UILayout

from ..common.errors import BakeError
from .layouts import Section, Tool, paragraph, select_only, switched
from .sliced import fail, is_ready, require

PRESETS = [
    ("CUSTOM", "Custom", "A strength of your choice", 0),
    *(
        (name.upper(), name.title(), f"As strong as {name}", 1 + i)
        for i, name in enumerate(("mortar", "plaster", "concrete", "stone", "wood", "glass"))
    ),
    ("STEEL", "Steel", "Dents and bends, and stays so, before it tears", 7),
    ("REINFORCED_CONCRETE", "Reinforced Concrete", "Cracks, bends and hangs by its bars before it parts", 8),
]


class PhyscoreGlue(PropertyGroup):
    use: BoolProperty(name="Glue", description="Bond the Active bodies in this collection wherever they touch")
    preset: EnumProperty(name="Strength", items=PRESETS, default="CONCRETE")
    strength: FloatProperty(
        name="Megapascals", description="The pull that breaks it. Concrete takes 3", default=3, min=1e-9, max=1e9
    )
    ductility: FloatProperty(
        name="Ductility", description="The share by which it stretches before it parts. At 0 it snaps", min=0, max=1e3
    )
    reinforced: BoolProperty(
        name="Reinforced", description="It cracks, and hangs on by bars. Otherwise it bends and squashes, as metal does"
    )
    to_passive: BoolProperty(name="To Passive", description="Also bond them to the Passive bodies that they touch")
    gap: FloatProperty(
        name="Gap",
        description="The widest that it bridges. 0 stands for 4% of a piece's thickness",
        min=0,
        max=1e3,
        subtype="DISTANCE",
    )
    use_release_frame: BoolProperty(name="Release Frame", description="Let every bond go on a frame")
    release_frame: IntProperty(name="Release Frame", description="The last frame on which it holds", default=1)


class PhyscoreCollection(PropertyGroup):
    glue: PointerProperty(type=PhyscoreGlue)


class PhyscoreGlueFactor(PropertyGroup):
    """On the scene, since a collection cannot hold keys. Keys know one by its place in the list, so none is removed."""

    collection: PointerProperty(type=Collection)
    factor: FloatProperty(
        name="Strength Factor", description="Key this to weaken the glue", default=1, min=0, soft_max=1, max=1e9
    )


def _bodies(context: Context) -> list[Object]:
    from ..bake.read.conventions import own_settings

    return [obj for obj in context.selected_objects if obj.rigid_body or own_settings(obj).instances.use]


class PHYSCORE_OT_glue(Operator):
    """Link the selected bodies into a new collection, and glue it"""

    bl_idname = "physcore.glue"
    bl_label = "Glue Selected"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context) and require(cls, _bodies(context), "Select some rigid bodies")

    def execute(self, context: Context) -> set[str]:
        collection = bpy.data.collections.new("Glued")
        for obj in _bodies(context):
            collection.objects.link(obj)
        collection.physcore.glue.use = True
        context.scene.collection.children.link(collection)
        return {"FINISHED"}


class PHYSCORE_OT_key_glue(Operator):
    """Give this glue a Strength Factor, which can be keyed"""

    bl_idname = "physcore.key_glue"
    bl_label = "Animate Strength"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012

    collection: StringProperty(name="Collection")

    def execute(self, context: Context) -> set[str]:
        from ..bake.read.glues import factor_of

        try:
            collection = _named(self.collection)
        except BakeError as error:
            return fail(self, error)
        if factor_of(collection, context.scene) is None:
            context.scene.physcore.glue_factors.add().collection = collection
        return {"FINISHED"}


class PHYSCORE_OT_add_debris(Operator):
    """Add an emitter that sheds chips where this glue breaks, in a size and a material that suit its pieces"""

    bl_idname = "physcore.add_debris"
    bl_label = "Add Debris"
    bl_options = {"UNDO", "INTERNAL"}  # noqa: RUF012

    collection: StringProperty(name="Collection")

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_ready(cls, context) and require(cls, context.mode == "OBJECT", "Switch to Object Mode")

    def execute(self, context: Context) -> set[str]:
        from ..features.adding.debris import add_debris

        try:
            select_only(context, [add_debris(context.scene, _named(self.collection))])
        except BakeError as error:
            return fail(self, error)
        return {"FINISHED"}


def _named(name: str) -> Collection:
    if (collection := bpy.data.collections.get(name)) is None:
        raise BakeError(f"There is no collection '{name}'. Name a glued one.")
    return collection


class PHYSCORE_PT_breaks(Section, Panel):
    bl_label = "Breaks"

    def draw_header(self, context: Context) -> None:
        self.layout.prop(context.scene.physcore, "use_breaks", text="")

    def draw(self, context: Context) -> None:
        paragraph(
            self.layout, context, "A point for each bond of glue that breaks, with its frame, area and speed", "INFO"
        )


def _draw_settings(layout: UILayout, collection: Collection, scene: Scene) -> None:
    from ..bake.read.glues import factor_of

    form, settings = layout.column(), collection.physcore.glue
    form.use_property_split, form.use_property_decorate, form.active = True, False, settings.use
    form.prop(settings, "preset")
    for name in (
        ("strength", "ductility", *["reinforced"] * (settings.ductility > 0)) if settings.preset == "CUSTOM" else ()
    ):
        form.prop(settings, name)
    if keyed := factor_of(collection, scene):
        form.prop(keyed, "factor")
    else:
        form.operator("physcore.key_glue", icon="DECORATE_KEYFRAME").collection = collection.name
    form.prop(settings, "to_passive")
    form.prop(settings, "gap")
    switched(form, settings, "use_release_frame", "release_frame")
    form.operator("physcore.add_debris", icon="PARTICLES").collection = collection.name


def _collections_around(context: Context) -> list[Collection]:
    """Those in the scene that hold the active object, or else the active one."""
    own = set(context.object.users_collection) if context.object else {context.collection}
    return [each for each in dict.fromkeys(context.scene.collection.children_recursive) if each in own]


class PHYSCORE_PT_glue(Tool, Panel):
    bl_label = "Glue"

    def draw(self, context: Context) -> None:
        for collection in (collections := _collections_around(context)):
            self.layout.prop(collection.physcore.glue, "use", text=collection.name, translate=False)
            if collection.physcore.glue.use:
                _draw_settings(self.layout, collection, context.scene)
        if not collections:
            paragraph(self.layout, context, "Select a piece to see its collections", "INFO")
        self.layout.operator("physcore.glue", icon="LINKED")


class PHYSCORE_PT_collection(Panel):
    bl_label = "Physcore Glue"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "collection"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.collection not in (None, context.scene.collection)

    def draw_header(self, context: Context) -> None:
        self.layout.prop(context.collection.physcore.glue, "use", text="")

    def draw(self, context: Context) -> None:
        _draw_settings(self.layout, context.collection, context.scene)
