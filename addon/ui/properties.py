"""Settings that Blender itself lacks."""

from bpy.props import BoolProperty
from bpy.types import PropertyGroup


class PhyscoreView(PropertyGroup):
    """How Physcore shows itself in the viewport."""

    show_colliders: BoolProperty(  # type: ignore[valid-type]
        name="Show Colliders",
        description="Outline the shape each body collides with: green if simulated, yellow if animated, blue if still",
    )
