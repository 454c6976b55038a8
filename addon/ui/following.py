"""The settings of Follow, and their panel. An operator's docstring is its tooltip."""
# mypy: disable-error-code="valid-type"

from bpy.props import BoolProperty, FloatProperty, PointerProperty
from bpy.types import Context, Object, Operator, Panel

from ..bake.read.conventions import own_settings
from .layouts import NOT_ANIMATABLE, Section, factor_property, switched
from .sliced import is_ready, require


class FollowSettings:
    follow: factor_property(
        "Follow", "Pull it towards its own animation. At 1 it keeps to that unless it is blocked", 0
    )
    follow_position: factor_property("Position", "The share of Follow that holds its position", 1)
    follow_rotation: factor_property("Rotation", "The share of Follow that holds its rotation", 1)
    follow_acceleration: FloatProperty(
        name="Hardest Pull", description="In m/s². Gravity is about 10", default=100, min=1e-3, max=1e6
    )
    guide: PointerProperty(
        name="Guide",
        description="An object that carries its goal along, and whose Guide Strength scales its Follow",
        type=Object,
        poll=lambda settings, obj: obj != settings.id_data,
    )
    guide_strength: factor_property(
        "Guide Strength", "Scales the Follow of all that have this object as their Guide", 1
    )
    use_let_go_distance: BoolProperty(
        name="Let Go When Far", description="Stop following once it is far from its goal", options=NOT_ANIMATABLE
    )
    let_go_distance: FloatProperty(name="Distance", default=1, min=1e-6, max=1e9, subtype="DISTANCE")
    use_let_go_speed: BoolProperty(
        name="Let Go When Hit", description="Stop following after a hit", options=NOT_ANIMATABLE
    )
    let_go_speed: FloatProperty(name="Speed", description="Of the hit", default=1, min=0, max=1e9, unit="VELOCITY")


def _can_follow(obj: Object) -> bool:
    return bool(obj.rigid_body and obj.rigid_body.type == "ACTIVE") or own_settings(obj).instances.use


def _followers(context: Context) -> list[Object]:
    return [obj for obj in context.selected_objects if obj != context.object and _can_follow(obj) and not obj.library]


class PHYSCORE_OT_follow_guide(Operator):
    """Have the selected bodies follow the active object"""

    bl_idname = "physcore.follow_guide"
    bl_label = "Guide Selected"
    bl_options = {"REGISTER", "UNDO"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Context) -> bool:
        followers = context.object and _followers(context)
        return is_ready(cls, context) and require(cls, followers, "Select some Active bodies, and then their guide")

    def execute(self, context: Context) -> set[str]:
        for obj in _followers(context):
            obj.physcore.guide, obj.physcore.follow = context.object, obj.physcore.follow or 1
        return {"FINISHED"}


class PHYSCORE_PT_follow(Section, Panel):
    bl_label = "Follow"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object is not None

    def draw(self, context: Context) -> None:
        form, settings = self.form(), context.object.physcore
        if _can_follow(context.object):
            for name in ("follow", "guide", "follow_position", "follow_rotation", "follow_acceleration"):
                form.prop(settings, name)
            switched(form, settings, "use_let_go_distance", "let_go_distance")
            switched(form, settings, "use_let_go_speed", "let_go_speed")
            form.separator()
        form.prop(settings, "guide_strength")
        form.operator("physcore.follow_guide", icon="CON_FOLLOWPATH")
