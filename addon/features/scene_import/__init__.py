"""A scene file as Blender's objects and settings: `bake.read`, backwards. What Blender cannot hold gets a warning."""
