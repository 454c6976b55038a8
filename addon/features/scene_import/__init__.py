"""A scene file as Blender's own objects and settings: `reading`, backwards. What Blender cannot say gets a warning."""
